"""Read CSV, TSV and workbook tables as text, and write tables in which text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from handfit.core.errors import HandfitError
from handfit.core.files.disk import ZIP_DATE, decode, read_bytes
from handfit.core.files.isolated import isolated
from handfit.core.limits import MAX_TABLE_BYTES
from handfit.core.tables.workbooks import WORKBOOK_STARTS, read_tabs
from handfit.core.text.safe import printable

DELIMITERS = "\t;|,"
OPENS_A_CELL = re.compile(f'[{DELIMITERS}]"')
"""Inside a cell, it shows that the row was split at the wrong delimiter."""
FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
NUMERAL = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
SUMMARY = re.compile(
    r"(?:grand |sub|column |class |overall )?"
    r"(?:totals?|sums?|means?|averages?|avg|count|median|sd|st(?:d\.? ?)?dev|[σ∑])"
    r"(?: values?| ?\([^()]*\))? ?[:=]?",
    re.IGNORECASE,
)
"""The label of a row that sums up the rows above it."""
LINE_BREAK = re.compile(r"\r\n?|\n")
HEADER_WITHIN = 30
SAMPLED_ROWS = 200
SAMPLED_CHARACTERS = 2 * 10**7
"""Enough for the heading of a Canvas quiz's report, which has the text of every question."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def get(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


@dataclass(frozen=True)
class Table:
    """The rows that hold anything, of a text file or of one `tab` of a workbook.

    `name` says where it is, with the tab if there are several. `delimiter`, `encoding` and `text` say how a text table
    was saved, and the rest is as in `Tab`.
    """

    name: str
    rows: list[Row]
    delimiter: str = ","
    encoding: str = "utf_8"
    text: str = ""
    tab: str | None = None
    first_column: int = 0
    uncalculated: bool = False

    @cached_property
    def row_numbers(self) -> dict[int, int]:
        """The number that a spreadsheet shows for each row, by its line. A row with line breaks in it counts once."""
        numbers, breaks = {}, 0
        for row in self.rows:
            numbers[row.line] = row.line - breaks
            breaks += len(LINE_BREAK.findall(",".join(row.cells))) if self.tab is None else 0
        return numbers


def read_tables(path: Path, most_rows: int | None = None) -> list[Table]:
    return parse_tables(read_bytes(path, MAX_TABLE_BYTES), str(path), most_rows)


def parse_tables(content: bytes, name: str, most_rows: int | None = None) -> list[Table]:
    """A file's tables: at least one, which may be empty.

    Past `most_rows`, and a few more for headings, the rest is not read: the caller is about to refuse it.
    """
    stop = most_rows and most_rows + 3 * HEADER_WITHIN
    if not content.startswith(WORKBOOK_STARTS):
        text, encoding = decode(content, name)
        return [replace(text_table(text, name, stop), encoding=encoding)]
    try:
        tabs = isolated(read_tabs, content, stop)
    except HandfitError as error:
        raise type(error)(error.message, name) from None
    return [
        Table(
            f"{name}, tab {printable(tab.name)}" if len(tabs) > 1 else name,
            [Row(*row) for row in tab.rows],
            tab=tab.name,
            first_column=tab.first_column,
            uncalculated=tab.uncalculated,
        )
        for tab in tabs
    ] or [Table(name, [], tab="")]


def text_table(whole: str, name: str, stop: int | None = None) -> Table:
    declared = re.match(r"sep=(.)\s*?[\r\n]", whole, re.IGNORECASE)
    text = whole[declared.end(1) :] if declared else whole
    sample = text[:SAMPLED_CHARACTERS]
    delimiter = declared[1] if declared else max(DELIMITERS, key=lambda delimiter: _regularity(sample, delimiter))
    return Table(name, list(islice(_text_rows(text, delimiter, name), stop)), delimiter, text=whole)


def _text_rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    # An empty line is added at the end. A quotation mark that is still open there has swallowed the rows after it.
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if reader.line_num > len(lines):
                if not cells:
                    return
                break
            if "".join(cells).strip():
                yield Row(line, cells)
            line = reader.line_num + 1
    raise HandfitError("a quotation mark is opened here and not closed. Close it, or delete it.", name, line)


def _regularity(text: str, delimiter: str) -> float:
    """How many lines a delimiter splits into the same number of cells. A comma, the usual one, wins only outright.

    A row in which the delimiter does not fit the quotation marks does not count. One with line breaks inside
    quotation marks counts for all its lines, or those could outvote it.
    """
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    widths: Counter[int] = Counter()
    with suppress(StopIteration):
        for _ in range(SAMPLED_ROWS):
            with suppress(csv.Error):
                before, cells = reader.line_num, next(reader)
                if len(cells) > 1 and "".join(cells).strip() and not any(map(OPENS_A_CELL.search, cells)):
                    widths[len(cells)] += reader.line_num - before
    return max(widths.values(), default=0) or 0.5 * (delimiter == ",")


def heading_key(heading: str) -> str:
    return "".join(filter(str.isalnum, heading[:200].casefold()))


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if FORMULA_START.match(text) and not NUMERAL.fullmatch(text) else text


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file for a spreadsheet. Excel needs a byte order mark to read anything but ASCII."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return buffer.getvalue().encode("utf_8" if buffer.getvalue().isascii() else "utf_8_sig", errors="replace")


def xlsx_bytes(
    sheets: Mapping[str, Sequence[Sequence[object]]], as_text: bool = False, prose: Collection[str] = ()
) -> bytes:
    """A workbook with a frozen heading row. With `as_text`, what is typed into it later stays as typed.

    The columns with a heading in `prose` are wide, and their text wraps.
    """
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(buffer, options) as book:
        book.set_properties({"created": datetime(*ZIP_DATE)})
        bold, text = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "@"})
        wrapped = book.add_format({"num_format": "@", "text_wrap": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 2)
            for column, heading in enumerate(rows[0]):
                width = 24 if heading == "name" else max(11, len(str(heading)) + 2)
                if heading in prose:
                    sheet.set_column(column, column, 50, wrapped)
                else:
                    sheet.set_column(column, column, width, text if as_text else None)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    put = sheet.write_string if isinstance(cell, str) and cell else sheet.write
                    put(number, column, cell, bold if number == 0 else text if as_text else None)
    return buffer.getvalue()
