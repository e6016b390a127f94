"""Users' text, made safe to show in a message, a terminal or a log."""

from __future__ import annotations


def quote(text: str, limit: int = 60) -> str:
    """Users' text, shortened and made safe to show on one line of a terminal or log."""
    return f"'{printable(text[:limit])}{'…' if len(text) > limit else ''}'"


def printable(text: str) -> str:
    """Replace line breaks and control characters, which could forge or hide terminal output.

    The two joiners stay: Persian and Indic names are spelt with them.
    """
    return text if text.isprintable() else "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def loggable(text: str) -> str:
    """Printable text that a CI runner will not take for its legacy `##[` command either."""
    return printable(text).replace("##[", "## [")
