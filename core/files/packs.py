"""Many students' documents as one PDF for two-sided printing."""

from __future__ import annotations

from collections.abc import Sequence

from handfit.core.files.pdf import compile_pdf, free_memory
from handfit.core.files.rendering import Renderer


def pack(render: Renderer, title: str, paper: str, sheets: Sequence[str], system_fonts: bool) -> bytes:
    """`sheets` has the Typst source for each student. Each starts on a new leaf."""
    pdf = compile_pdf(render("pack.typ", title=title, paper=paper, sheets=sheets), system_fonts, render.own)
    free_memory()
    return pdf
