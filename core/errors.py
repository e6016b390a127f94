"""The error that users see, and the one that closes a match on every case."""

from __future__ import annotations

from typing import NoReturn


class HandfitError(Exception):
    """Input that handfit cannot work with. The message says what was found and what to change."""

    def __init__(self, message: str, file: object = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = ", ".join(str(part) for part in (self.file, self.line and f"line {self.line}") if part)
        return f"{place}: {self.message}" if place else self.message


def assert_never(case: NoReturn) -> NoReturn:
    """End a `match` with this, and mypy reports any case that it leaves out. `typing` has it only from Python 3.11."""
    raise AssertionError(f"unhandled case: {case!r}")
