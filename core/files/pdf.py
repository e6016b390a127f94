"""Compile Typst source to PDF: the same bytes on every run, and no empty boxes for missing letters."""

from __future__ import annotations

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from handfit.core.errors import HandfitError
from handfit.core.formulas.typeset import typst_string

TIMESTAMP = 1_577_836_800
SURELY_BUNDLED = "\u017f"
"""The bundled fonts draw every letter up to this one."""


@cache
def _compiler(system_fonts: bool, own: Path | None = None) -> Any:
    """One compiler, used again and again. A template can read only the files in the instructor's `own` templates."""
    import typst

    with tempfile.TemporaryDirectory() as empty:
        return typst.Compiler(root=str(own or empty), ignore_system_fonts=not system_fonts)


def compile_pdf(source: str, system_fonts: bool, own: Path | None) -> bytes:
    import typst

    try:
        made: bytes = _compiler(system_fonts, own).compile(
            source.encode(errors="replace"), format="pdf", timestamp=TIMESTAMP
        )
    except typst.TypstError as error:
        raise HandfitError(f"Typst could not make the PDF: {error}. Check your own .typ templates.") from None
    return made


def free_memory() -> None:
    """Typst keeps the layouts of its last ten documents. After a long one, ten empty ones make it let go."""
    for _ in range(11):
        compile_pdf("", False, None)


@cache
def _draws(text: str, system_fonts: bool) -> bool:
    """PDF/A forbids missing glyphs, so exporting to it is a test of the fonts."""
    import typst

    try:
        source = f"#{typst_string(text)}".encode(errors="replace")
        _compiler(system_fonts).compile(source, format="pdf", timestamp=TIMESTAMP, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


def needs_system_fonts(text: str) -> bool:
    return any(not _draws(character, False) for character in set(text) if character > SURELY_BUNDLED)


def drawable(text: str) -> bool:
    return not needs_system_fonts(text) or _draws(text, True)
