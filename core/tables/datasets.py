"""Find the x and y columns of a table, as exact decimal text. Whatever is left out is reported."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_DATA_DIGITS
from handfit.core.tables.tables import HEADER_WITHIN, SUMMARY, Row, Table, heading_key, read_tables
from handfit.core.text.digits import normalised, ungrouped
from handfit.core.text.phrases import counted, listed, some_of
from handfit.core.text.safe import quote

PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
NUMERIC = re.compile(r"(\()?([-+]?) ?[$€£¥]? ?(-?)([.,]?\d[\d.,' ]*?)(?:e([-+]?\d{1,3}))? ?[%$€£¥]?(?(1)\))")
MISSING = re.compile(r"|[-–—.?*]+|#?n\.?/?a\.?|nan|null|none|missing", re.IGNORECASE)
EXTREME = re.compile(r"(?:min|max)(?:imum|\.)?:?|range:?", re.IGNORECASE)
SPACED_DECIMALS = re.compile(r"\s*-?\d+,\d+\s+-?\d+,\d+\s*")
POINT_OR_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
ROW_NAMES = ("", "id", "row", "rownames", "no", "case", "obs", "index", "unnamed0")
NO_HEADER = Row(0, [])


class Ambiguous(HandfitError):
    """A value such as 1,234, in a table that does not show which decimal mark it uses."""


class DataSet(NamedTuple):
    x: tuple[str, ...]
    y: tuple[str, ...]
    x_name: str = "x"
    y_name: str = "y"
    notes: Sequence[str] = ()


class Wanted(NamedTuple):
    """The headings of the columns and the name of the tab, where they are chosen.

    `how` says how this user can choose the columns. `names` are headings that settle it where nothing else does.
    `mark` is the decimal mark, where the user has said it.
    """

    how: str
    x: str | None = None
    y: str | None = None
    tab: str | None = None
    names: Sequence[str] = ()
    mark: str = ""


class Block(NamedTuple):
    """The rows of a table that hold its data, and the rows of totals and notes among or below them."""

    table: Table
    header: Row
    body: list[Row]
    totals: list[Row]
    remarks: list[Row]

    def column(self, heading: str) -> int | None:
        """The column with this heading, or with this after its own, as in `Hours (x)` or `Hours, x`."""
        cells = list(enumerate(cell.strip().lower() for cell in self.header.cells))
        found = [column for column, cell in cells if heading_key(cell) == heading_key(heading)]
        endings = f"({heading.lower()})", f", {heading.lower()}"
        return next(iter(found or [column for column, cell in cells if cell.endswith(endings)]), None)

    def heading(self, column: int) -> str:
        return quote(self.header.get(column) or f"column {column + 1}")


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


def is_price(text: str) -> bool:
    """Whether a datum is like $12,500, where a comma seldom marks decimals."""
    return bool(re.match(r"\D*[$£¥]", text))


def read_data(path: Path, limit: int, wanted: Wanted) -> DataSet:
    return data_in(read_tables(path, limit), path, limit, wanted)


def data_in(tables: Sequence[Table], path: Path | str, limit: int, wanted: Wanted) -> DataSet:
    """The wanted columns, else those headed x and y, else the two that hold numbers, from the fullest table."""
    if wanted.tab:
        tables = [table for table in tables if heading_key(table.tab or "") == heading_key(wanted.tab)]
        if not tables:
            raise HandfitError(f"no tab with anything in it is called {quote(wanted.tab)}.", path)
    blocks = [block for table in tables if (block := _block(table))]
    if not blocks:
        raise HandfitError("no row holds two numbers. Give x and y in two columns.", path)
    headings = wanted.x or "x", wanted.y or "y"
    block = max(blocks, key=lambda block: (None not in map(block.column, headings), len(block.body)))
    name = block.table.name
    if len(block.body) > limit:
        raise HandfitError(f"there are more rows than the limit of {limit:,}.", name)
    columns, unused = _choose(block, wanted)
    incomplete = [row for row in block.body if any(MISSING.fullmatch(row.get(column)) for column in columns)]
    gaps = {row.line for row in incomplete}
    complete = [row for row in block.body if row.line not in gaps]
    if not complete:
        raise HandfitError("no row has both an x and a y.", name)
    x, y = column_values(name, complete, columns, wanted.mark)
    if place := row_of_sums(x, y):
        message = (
            "this row holds the sums of the rows above it. "
            "Delete it if it is a total, or move it to the top if it is a point of the data."
        )
        raise HandfitError(message, name, complete[place].line)
    notes = list(_left_out(block, incomplete))
    if unused or (block.header.cells and columns != [block.column(heading) for heading in headings]):
        x_heading, y_heading = map(block.heading, columns)
        others = f" Did not use {some_of([block.heading(column) for column in unused], 6)}." if unused else ""
        notes.append(f"{name}: x is {x_heading} and y is {y_heading}.{others}")
    if other_tabs := [quote(other.table.tab or "") for other in blocks if other is not block]:
        notes.append(f"{name} is the only tab that was read. There are numbers in {some_of(other_tabs)} too.")
    return DataSet(x, y, block.header.get(columns[0]) or "x", block.header.get(columns[1]) or "y", notes)


def _numeric(row: Row) -> list[int]:
    return [column for column in range(len(row.cells)) if readings(row.get(column))]


def _block(table: Table) -> Block | None:
    """Pass over titles above the data, and find its heading."""
    rows, top = table.rows, table.rows[: 3 * HEADER_WITHIN]
    spaced = any(SPACED_DECIMALS.fullmatch(",".join(row.cells)) for row in top if len(row.cells) == 3)
    if spaced or not any(len(_numeric(row)) >= 2 for row in top):
        rows = _split_at_spaces(table)
    totals = [row for row in rows if SUMMARY.fullmatch(row.filled[0]) and _numeric(row)]
    extremes = [row for row in rows if EXTREME.fullmatch(row.filled[0]) and _numeric(row)]
    totals = sorted(totals + extremes) if len(totals + extremes) > 1 else totals  # Max alone may be a name.
    lines = {row.line for row in totals}
    rows = [row for row in rows if row.line not in lines]
    start = next((i for i, row in enumerate(rows[: len(top)]) if len(_numeric(row)) >= 2), None)
    if start is None:
        return None
    while start and _is_incomplete(rows[start - 1]):
        start -= 1
    header = rows[start - 1] if start and not _is_remark(rows[start - 1]) else NO_HEADER
    body = [row for row in rows[start:] if row.cells != header.cells]
    remarks: list[Row] = []
    while not _numeric(body[-1]) and not _is_incomplete(body[-1]):
        remarks.insert(0, body.pop())
    return Block(table, header, body, totals, remarks)


def _split_at_spaces(table: Table) -> list[Row]:
    """Columns that only spaces keep apart. Any prose above them may hold numbers too, and is dropped."""
    rows = [Row(row.line, table.delimiter.join(row.cells).split()) for row in table.rows]
    numbers = (i for i, row in enumerate(rows[: 3 * HEADER_WITHIN]) if 2 <= len(_numeric(row)) == len(row.cells))
    if not (start := next(numbers, 0)):
        return rows
    while start > 1 and _is_incomplete(rows[start - 1]) and len(rows[start - 1].cells) <= len(rows[start].cells):
        start -= 1
    line, heading = rows[start - 1]
    if heading[0].endswith(":") and len(heading) == len(rows[start].cells) + 1:  # As in `Data: y x`.
        heading = heading[1:]
    return [Row(line, heading), *rows[start:]] if len(heading) == len(rows[start].cells) else rows[start:]


def _is_incomplete(row: Row) -> bool:
    """Whether a row above the first pair of numbers is data with a value missing, and not a heading or title."""
    has_number = _numeric(row) or any(re.fullmatch(r"[<>~≈] ?[\d.,]+", cell) for cell in row.filled)
    return len(row.cells) > 1 and (bool(has_number) or all(MISSING.fullmatch(cell) for cell in row.filled))


def _is_remark(row: Row) -> bool:
    return len(row.filled) == 1 and bool(row.get(0)) and not _numeric(row)


def _choose(block: Block, wanted: Wanted) -> tuple[list[int], list[int]]:
    """The columns of x and y, and the other columns of numbers."""
    header, name = block.header, block.table.name
    for heading in filter(None, (wanted.x, wanted.y)):
        if block.column(heading) is None:
            known = f" There are {some_of([quote(cell) for cell in header.filled])}." if header.cells else ""
            raise HandfitError(f"no column is headed {quote(heading)}.{known}", name, header.line)
    numeric = sorted({column for row in block.body[:50] for column in _numeric(row)})
    if header.cells and (wide := next((r for r in block.body if "".join(r.cells[len(header.cells) :]).strip()), None)):
        message = (
            "this row has more cells than the heading. "
            "With decimal commas, separate the columns by semicolons, or put the numbers in quotation marks."
        )
        raise HandfitError(message, name, wide.line)
    if len(numeric) > 2 and header.cells and heading_key(header.get(numeric[0])) in ROW_NAMES:
        numeric.pop(0)
    named = [block.column(wanted.x or "x"), block.column(wanted.y or "y")]
    if len(numeric) > 2 and wanted.names:
        named = [block.column(n) if column is None else column for column, n in zip(named, wanted.names, strict=True)]
    spare = [column for column in numeric if column not in named]
    if None in named and len(spare) != named.count(None):
        message = f"{listed(map(block.heading, numeric[:6]))} all hold numbers."
        raise HandfitError(f"{message} Head the two that you want x and y, or {wanted.how}.", name, block.body[0].line)
    return [spare.pop(0) if column is None else column for column in named], spare


def row_of_sums(x: Sequence[str], y: Sequence[str]) -> int | None:
    """The place of a pair near the end that holds the sums of all those before it."""
    for place in range(max(3, len(x) - 3), len(x)):
        sums = [(float(values[place]), math.fsum(map(float, values[:place]))) for values in (x, y)]
        if all(math.isclose(*pair, rel_tol=1e-6) for pair in sums) and any(total for _, total in sums):
            return place
    return None


def _left_out(block: Block, incomplete: Sequence[Row]) -> Iterator[str]:
    for rows, why in ((incomplete, "with a value missing"), (block.totals, "of totals"), (block.remarks, "of text")):
        if rows:
            lines = some_of([f"line {row.line}" for row in rows], 10)
            yield f"{block.table.name}: left out {counted(len(rows), 'row')} {why}: {lines}."


def column_values(name: str, body: Sequence[Row], columns: Sequence[int], mark: str = "") -> list[tuple[str, ...]]:
    """Read each cell. The decimal `mark`, or else the rest of the table, settles what 1,234 or 1.234 means."""
    cells = [[(row.line, text := row.get(column), readings(text)) for row in body] for column in columns]
    marks = set(mark) or {_mark_shown(text, found) for column in cells for _, text, found in column} - {""}

    def value(line: int, text: str, found: list[str]) -> str:
        if not found:
            what = (
                f"{quote(text)} is not a number of at most {MAX_DATA_DIGITS} digits" if text else "a value is missing"
            )
            raise HandfitError(f"{what}. Correct it, or delete the row.", name, line)
        if len(found) == 1:
            return text.replace(".", "") if marks == {","} and POINT_OR_THOUSANDS.fullmatch(text) else found[0]
        if not marks and is_price(text):
            return found[1]
        if len(marks) != 1:
            message = f"{quote(text)} could be {found[0]} or {found[1]}. Use a decimal point, and no digit grouping."
            raise Ambiguous(message, name, line)
        return found["." in marks]

    return [tuple(value(*cell) for cell in column) for column in cells]


def _mark_shown(text: str, found: list[str]) -> str:
    """The decimal mark that a cell shows the table to use, if any. Two commas in one number show a point."""
    if len(found) != 1 or POINT_OR_THOUSANDS.fullmatch(text):
        return ""
    if "." in found[0]:
        return "," if text.rfind(",") > text.rfind(".") else "."
    return "." if text.count(",") > 1 else ""
