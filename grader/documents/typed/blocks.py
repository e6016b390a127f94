"""Paragraphs and tables, as every word processor has them, and the text that formatted characters stand for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from handfit.grader.answers.sheet_layout import Unread, unread_in

RAISED = str.maketrans("0123456789-−–‑", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁻")
SYMBOL_FONT = {
    **{chr(code): chr(code) for code in range(0x20, 0x3F) if chr(code) not in "\"$'"},
    **dict(zip("abcdefghijklmnopqrstuwxyz", "αβχδεφγηιϕκλμνοπθρστυωξψζ", strict=True)),
    **dict(zip("DPS[]_|~\xa3\xae\xb0\xb1\xb3\xb4\xb7\xb8", "ΔΠΣ[]_|~≤→°±≥×•÷", strict=True)),
    **dict(zip("\xb9\xbb\xd6\xd7\xde\xe5", "≠≈√⋅⇒∑", strict=True)),
}
WINGDINGS = {"\xe0": "→", "\xe8": "⇒", "\xfc": "✓", " ": " "}
"""Word's autocorrect makes the first two from --> and ==>."""
PICTURE_FONTS = {"symbol": SYMBOL_FONT, "symbolmt": SYMBOL_FONT, "wingdings": WINGDINGS}
PRIVATE_BASE = 0xF000
FIELD_WITHOUT_TEXT = re.compile(r"\s*(?:EQ|SYMBOL|FORMDROPDOWN|FORMCHECKBOX)\b")
"""Word stores no text for what these fields show."""
SOFT_MINUS = re.compile(r"(?<![^\W_eE])\xad(?= ?[.,]?\d)")


class Look(NamedTuple):
    """`height` is 1 for a superscript and -1 for a subscript. Struck-out and hidden text is no part of an answer."""

    height: int = 0
    struck: bool = False
    hidden: bool = False
    font: str = ""


PLAIN = Look()


class Run(NamedTuple):
    text: str
    look: Look = PLAIN


@dataclass
class Paragraph:
    """`marker` is what a list puts before it, at a `depth` counted from 0.

    Tied to it are text `boxes`, `notes` such as comments and footnotes, and the unread things that are `floating`.
    """

    runs: list[Run] = field(default_factory=list)
    marker: str = ""
    depth: int = 0
    boxes: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    floating: list[Unread] = field(default_factory=list)


@dataclass
class Table:
    """Each row is a list of cells, and each cell a list of blocks."""

    rows: list[list[list[Block]]] = field(default_factory=list)


Block = Paragraph | Table


class Body(NamedTuple):
    """`margins` are the headers and footers."""

    blocks: list[Block]
    margins: list[Block]


def shown_text(runs: Iterable[Run]) -> str:
    """What the reader of the page sees.

    >>> shown_text([Run("2 × 10"), Run("-3", Look(height=1)), Run("7", Look(struck=True))])
    '2 × 10⁻³'
    """
    text = ""
    seen = (run for run in runs if not run.look.struck and not run.look.hidden)
    for height, group in groupby(seen, key=lambda run: run.look.height):
        piece = "".join(map(_characters, group))
        if height > 0:
            piece = raised(piece)
        elif height < 0 and text[-1:].isdigit() and piece[:1].strip():
            piece = f"_{piece}"
        text += piece
    return SOFT_MINUS.sub(Unread.DASH.sign, text).replace("\xad", "")


def withdrawn_text(runs: Iterable[Run]) -> str:
    """What is struck out or hidden."""
    groups = groupby(runs, key=lambda run: run.look.struck or run.look.hidden)
    return " ".join("".join(map(_characters, group)) for is_withdrawn, group in groups if is_withdrawn).strip()


def raised(text: str) -> str:
    if re.fullmatch(r"[-−–‑]?[0-9]*\s*", text):
        return text.translate(RAISED)
    return text if text.isspace() else f"^{text}"


def _characters(run: Run) -> str:
    """A font of symbols has its own meaning for each code, and files often move those codes to a private area."""
    font = PICTURE_FONTS.get(run.look.font.strip("'\"").lower())
    if font is None and run.text.isascii():
        return run.text

    def meant(character: str) -> str:
        code = ord(character)
        if font and (0x20 <= code < 0x100 or 0 <= code - PRIVATE_BASE < 0x100) and character not in "\xa0\xad":
            return font.get(chr(code % 0x100), Unread.SYMBOL.sign)
        if character == "\ufffd" or unicodedata.category(character) in ("Co", "Cs"):
            return Unread.SYMBOL.sign
        return {"\xa0": " ", "\ufffc": Unread.OBJECT.sign}.get(character, character)

    return run.text if font and unread_in(run.text) else "".join(map(meant, run.text))
