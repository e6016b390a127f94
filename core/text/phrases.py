"""Counts, lists and suggestions in words. The English rules for plurals and lists are here alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def counted(number: float, noun: str) -> str:
    return f"{number:,g} {noun}" if number == 1 else f"{number:,g} {noun}s"


def in_words(number: int) -> str:
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return words[number] if number < len(words) else str(number)


def listed(words: Iterable[str], joint: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def some_of(words: Sequence[str], most: int = 20) -> str:
    """A list in words that counts those it has no room for."""
    return listed([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words)


def suggest(word: str, known: Iterable[str]) -> str:
    """Name the likeliest correction of a misspelt word, or else all the choices."""
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(word[:100].lower(), choices, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(choices)}."


def paragraph(*sentences: str) -> str:
    """Sentences one after another. Empty ones are left out."""
    return " ".join(filter(None, sentences))


def capitalised(text: str) -> str:
    """Text as it stands at the start of a line. Unlike `str.capitalize`, it leaves all but the first letter alone."""
    return text[:1].upper() + text[1:]
