"""The cells of a marked column of the working table. Each is a step of its own."""

from __future__ import annotations

import re
from dataclasses import replace

from handfit.core.formulas.formula import DATA, NAME, TABLE_COLUMN, is_column
from handfit.core.model.steps import Kind, Step


def cell_id(column: str, row: int) -> str:
    """The id of a cell. Rows count from 0."""
    return f"cell_{column.removeprefix(TABLE_COLUMN)}_{row}"


def cell_step(column: Step, row: int) -> Step:
    """A column's step for one row: `x - mean_x` becomes `x[2] - mean_x`."""

    def in_row(match: re.Match[str]) -> str:
        name = match[0]
        if name in DATA:
            return f"{name}[{row}]"
        return cell_id(name, row) if is_column(name) else name

    cell = column.rewritten(lambda text: NAME.sub(in_row, text))
    return replace(cell, id=cell_id(column.id, row), name=f"row {row + 1}", kind=Kind.CELL, askable=False)
