"""The error that users see, and the limits past which input is refused."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

MAX_GENERATED_POINTS = 30
MAX_FIXED_POINTS = 200
MAX_PROBLEMS = 50
MAX_STUDENTS = 100_000
MAX_SOLVE_ROWS = 100_000
MAX_ANSWER_CHARACTERS = 200
MAX_EXPONENT = 300
MAX_DATA_DIGITS = 30
MAX_SHEET_BYTES = 10**6
MAX_TABLE_BYTES = 10**8
MAX_ZIP_BYTES = 2 * 10**9


class HandfitError(Exception):
    """Input that handfit cannot work with. The message says what was found and what to change."""

    def __init__(self, message: str, file: object = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = ", ".join(str(part) for part in (self.file, self.line and f"line {self.line}") if part)
        return f"{place}: {self.message}" if place else self.message


def suggest(word: str, known: Iterable[str]) -> str:
    """Name the likeliest correction of a misspelt word, or else all the choices."""
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(word[:100].lower(), choices, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(choices)}."


def quote(text: str, limit: int = 60) -> str:
    """Users' text, shortened and made safe to show on one line of a terminal or log."""
    return f"'{printable(text[:limit])}{'…' * (len(text) > limit)}'"


def printable(text: str) -> str:
    """Replace line breaks and control characters, which could forge or hide terminal output.

    The two joiners stay: Persian and Indic names are spelt with them.
    """
    return text if text.isprintable() else "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def loggable(text: str) -> str:
    """Printable text that a CI runner will not take for its legacy `##[` command either."""
    return printable(text).replace("##[", "## [")


def counted(number: float, noun: str) -> str:
    return f"{number:,g} {noun}{'s' * (number != 1)}"


def listed(words: Iterable[str], joint: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def some_of(words: Sequence[str], most: int = 20) -> str:
    """A list in words that counts those it has no room for."""
    return listed([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words)
