"""Render Jinja templates. They are sandboxed, and whatever they print is escaped for the format at hand."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup, escape

from handfit.core.errors import HandfitError
from handfit.core.formulas.rounding import minus
from handfit.core.formulas.typeset import LATEX, MATHML, TEXT, TYPST, Dialect, markdown_text, typst_string
from handfit.core.text.phrases import capitalised
from handfit.core.text.safe import printable

TEMPLATES = Path(__file__).parents[2] / "templates"


@dataclass(frozen=True)
class Format:
    """`maths` wraps a formula, given in the dialect and as plain text."""

    suffix: str
    dialect: Dialect
    escape: Callable[[str], str]
    maths: Callable[[str, str], str]

    def typeset(self, make: Callable[[Dialect], str]) -> Markup:
        return Markup(self.maths(make(self.dialect), make(TEXT) if self.dialect is TYPST else ""))

    def heading(self, make: Callable[[Dialect], str]) -> Markup:
        """Maths that heads a column. It has a name in plain text, for a screen reader to repeat in each cell."""
        named = f'<math aria-label="{escape(make(TEXT))}" '
        return Markup(str(self.typeset(make)).replace("<math ", named, self.dialect is MATHML))

    def symbol(self, symbol: str) -> Markup:
        return self.heading(lambda dialect: dialect.symbol(symbol))


FORMATS = {
    "pdf": Format(
        "typ", TYPST, lambda text: f"#{typst_string(text)};",
        lambda maths, words: f"#math.equation(alt: {typst_string(words)}, $display({maths})$.body);",
    ),
    "html": Format("html", MATHML, escape, lambda maths, _: f'<math displaystyle="true">{maths}</math>'),
    "md": Format("md", LATEX, markdown_text, lambda maths, _: f"${maths}$"),
    "text": Format("txt", TEXT, printable, lambda maths, _: printable(maths)),
}  # fmt: skip


def aligned(rows: list[list[str]], left: int = 1) -> Markup:
    """Rows of plain text as lines, in columns. The first `left` columns are aligned left, and the rest right."""

    def width(cell: str) -> int:
        return len(cell) - sum("\u0300" <= c < "\u0370" for c in cell)

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(
            cell + " " * (size - width(cell)) if i < left else " " * (size - width(cell)) + cell
            for i, (cell, size) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    ]
    lines.insert(1, "─" * (sum(widths) + 2 * len(widths) - 2))
    return Markup("\n".join(lines))


@cache
def _environment(form: str, own: Path | None) -> ImmutableSandboxedEnvironment:
    escaped = FORMATS[form].escape
    bundled = FileSystemLoader(TEMPLATES)
    environment = ImmutableSandboxedEnvironment(
        loader=ChoiceLoader([*([FileSystemLoader(own)] if own else []), bundled, PrefixLoader({"handfit": bundled})]),
        autoescape=True,
        finalize=None
        if form == "html"
        else lambda value: value if isinstance(value, Markup) else Markup(escaped(str(value))),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        comment_start_string="{##",
        comment_end_string="##}",
    )
    environment.filters |= {
        "literal": lambda value: Markup(typst_string(str(value))),
        "number": lambda value: minus(f"{value:g}"),
        "aligned": aligned,
        "capitalised": capitalised,
    }
    return environment


@dataclass(frozen=True)
class Renderer:
    """Renders in one format. Templates in the `own` folder take the place of bundled ones of the same name."""

    form: str
    own: Path | None = None

    @property
    def format(self) -> Format:
        return FORMATS[self.form]

    def __call__(self, template: str, /, **values: Any) -> str:
        try:
            return _environment(self.form, self.own).get_template(template).render(values, suffix=self.format.suffix)
        except TemplateSyntaxError as error:
            raise HandfitError(f"the template cannot be read: {error.message}", error.filename, error.lineno) from None
        except Exception as error:
            frames = [
                f
                for f in traceback.extract_tb(error.__traceback__)
                if self.own and self.own in Path(f.filename).parents
            ]
            if not frames:
                raise
            message = f"the template failed: {error or type(error).__name__}."
            raise HandfitError(message, frames[-1].filename, frames[-1].lineno) from None


def forget_templates() -> None:
    """Read templates afresh from here on: an instructor may have edited them since the last run in this process."""
    _environment.cache_clear()
