"""Make any text fit to print: whatever a student typed must show, and must not disturb what stands around it."""

import re
import unicodedata
from functools import cache
from typing import Any

from handfit.core.files.pdf import drawable
from handfit.core.text.safe import printable

NO_LETTER = "\ufffd"
"""Stands for a letter that no font on this computer draws."""
LONG_WORD = re.compile(r"[^ \n]{25,}")
LETTERS_BETWEEN_BREAKS = 5
MOST_ACCENTS = 6
MAY_BREAK = "\u200b"


def legible(value: Any) -> Any:
    """A template's values, with each text among them fit to print."""
    if isinstance(value, str):
        return _legible_text(value)
    if isinstance(value, dict):
        return {name: legible(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return getattr(value, "_make", type(value))(map(legible, value))
    return value


def _legible_text(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = "".join(map(_shown, text.replace("\r\n", "\n")))
    return LONG_WORD.sub(_breakable, text)


@cache
def _shown(character: str) -> str:
    if character in "\n\xa0":
        return character
    return printable(character) if drawable(printable(character)) else NO_LETTER


def _breakable(word: re.Match[str]) -> str:
    """A word too long for a line may break anywhere, but not before an accent. A heap of accents is cut down."""
    parts, letters, accents = [], 0, 0
    for character in word[0]:
        accents = accents + 1 if unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") else 0
        if not accents:
            if letters and letters % LETTERS_BETWEEN_BREAKS == 0:
                parts.append(MAY_BREAK)
            letters += 1
        if accents <= MOST_ACCENTS:
            parts.append(character)
    return "".join(parts)
