"""Find the x and y columns of a table, as exact decimal text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from handfit.core.digits import normalised, ungrouped
from handfit.core.errors import MAX_DATA_DIGITS, MAX_FIXED_POINTS, HandfitError, listed, quote
from handfit.core.tables import HEADER_WITHIN, Row, Table, heading_key

PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
NUMERIC = re.compile(r"(\()?([-+]?) ?[$€£¥]? ?(-?)([.,]?\d[\d.,' ]*?)(?:e([-+]?\d{1,3}))? ?[%$€£¥]?(?(1)\))")
SUMMARY = re.compile(r"(?:grand |sub)?(?:totals?|sums?|means?|averages?|σ):?", re.IGNORECASE)
SPACED_DECIMALS = re.compile(r"\s*-?\d+,\d+\s+-?\d+,\d+\s*")


class DataSet(NamedTuple):
    x: tuple[str, ...]
    y: tuple[str, ...]
    x_name: str
    y_name: str


def readings(text: str) -> list[str]:
    """The plain decimals that a datum can mean: none, one, or two for the likes of 1,234."""
    if PLAIN.fullmatch(text):
        return [text]
    match = NUMERIC.fullmatch(normalised(text).lstrip("'")) if len(text) < 100 else None
    if not match:
        return []
    sign = "-" if match[1] or "-" in (match[2], match[3]) else ""
    found = [f"{Decimal(f'{sign}0{digits}e{match[5] or 0}'):f}" for digits in ungrouped(match[4])]
    return [value for value in found if len(value) <= MAX_DATA_DIGITS]


def find_data(table: Table, limit: int, x: str | None = None, y: str | None = None) -> DataSet:
    """The columns named `x` and `y`, else the two that hold numbers. Titles, notes and totals are passed over."""
    rows = table.rows
    spaced = any(SPACED_DECIMALS.fullmatch(",".join(row.cells)) for row in rows[:HEADER_WITHIN] if len(row.cells) == 3)
    if spaced or all(len(row.cells) == 1 for row in rows):
        rows = [Row(row.line, ",".join(row.cells).split()) for row in rows]
    rows = [row for row in rows if not _is_summary(row)]
    start = next((i for i, row in enumerate(rows[: 2 * HEADER_WITHIN]) if len(_numeric(row)) >= 2), None)
    if start is None:
        raise HandfitError("no row holds two numbers. Give x and y in two columns.", table.name)
    while start and _numeric(rows[start - 1]) and len(rows[start - 1].cells) > 1:
        start -= 1  # A row with only one number is data with a value missing, not a heading.
    header = rows[start - 1] if start and not (_is_note(rows[start - 1]) and rows[start - 1].get(0)) else Row(0, [])
    body = [row for row in rows[start:] if row.cells != header.cells]
    while _is_note(body[-1]) and not _numeric(body[-1]):
        body.pop()
    if len(body) > limit:
        raise HandfitError(f"there are more rows than the limit of {limit:,}.", table.name)
    columns = _choose(table, header, body, x, y)
    values = _values(table.name, body, columns)
    names = [header.get(column) or default for column, default in zip(columns, "xy", strict=True)]
    return DataSet(values[0], values[1], *names)


def read_lists(x: str, y: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Data typed as two lists, with spaces, semicolons or commas between the values."""
    columns = [
        re.split(r",?[\s;]+" if re.search(r"\d,?[\s;]+\S", text) else ",", text.strip(" \n\t,;")) for text in (x, y)
    ]
    if len(columns[0]) != len(columns[1]) or len(columns[0]) > MAX_FIXED_POINTS:
        counts = f"there are {len(columns[0])} values of x and {len(columns[1])} of y"
        raise HandfitError(f"{counts}. Give as many of each, up to the limit of {MAX_FIXED_POINTS}.")
    xs, ys = _values("", [Row(0, list(pair)) for pair in zip(*columns, strict=True)], (0, 1))
    return xs, ys


def _numeric(row: Row) -> list[int]:
    return [column for column in range(len(row.cells)) if readings(row.get(column))]


def _is_note(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row.cells) == 1


def _is_summary(row: Row) -> bool:
    return bool(SUMMARY.fullmatch(row.get(0))) and bool(_numeric(row))


def _choose(table: Table, header: Row, body: Sequence[Row], x: str | None, y: str | None) -> list[int]:
    keys = [heading_key(cell) for cell in header.cells]
    for wanted in filter(None, (x, y)):
        if heading_key(wanted) not in keys:
            raise HandfitError(f"no column is headed {quote(wanted)}.", table.name, header.line)
    named = [keys.index(key) if (key := heading_key(name)) in keys else None for name in (x or "x", y or "y")]
    numeric = sorted({column for row in body[:50] for column in _numeric(row)})
    if len(numeric) > 2 and numeric[0] < len(keys) and keys[numeric[0]] in ("", "id", "row", "no", "case", "obs"):
        numeric.pop(0)
    spare = [column for column in numeric if column not in named]
    if len(spare) != named.count(None) and None in named:
        found = listed(quote(header.get(column) or f"column {column + 1}") for column in numeric[:6])
        remedy = "Head the two that you want x and y, or name them with --x and --y."
        if header.cells and max(numeric) >= len(header.cells):
            remedy = "The rows have more cells than the heading: with decimal commas, separate columns by semicolons."
        raise HandfitError(f"{found} all hold numbers. {remedy}", table.name, body[0].line)
    if header.cells and (wide := next((r for r in body if "".join(r.cells[len(header.cells) :]).strip()), None)):
        message = "this row has more cells than the heading. Put numbers that hold commas in quotation marks."
        raise HandfitError(message, table.name, wide.line)
    return [spare.pop(0) if column is None else column for column in named]


def _values(name: str, body: Sequence[Row], columns: Sequence[int]) -> list[tuple[str, ...]]:
    """Read each cell. The rest of the table settles whether 1,234 or 1.234 holds a decimal mark."""
    cells = [[(row.line, text := row.get(column), readings(text)) for row in body] for column in columns]
    marks = {
        "," if text.rfind(",") > text.rfind(".") else "."
        for column in cells
        for _, text, found in column
        if len(found) == 1 and "." in found[0] and not re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text)
    }

    def value(line: int, text: str, found: list[str]) -> str:
        if not found:
            what = (
                f"{quote(text)} is not a number of at most {MAX_DATA_DIGITS} digits" if text else "a value is missing"
            )
            raise HandfitError(f"{what}. Correct it, or delete the row.", name, line)
        if len(found) == 1:
            return (
                text.replace(".", "") if marks == {","} and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else found[0]
            )
        if len(marks) != 1:
            message = f"{quote(text)} could be {found[0]} or {found[1]}. Use a decimal point, and no digit grouping."
            raise HandfitError(message, name, line)
        return found["." in marks]

    return [tuple(value(*cell) for cell in column) for column in cells]
