"""Read CSV, TSV and workbook tables as text, and write tables in which text stays text."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from handfit.core.errors import MAX_TABLE_BYTES, HandfitError
from handfit.core.files import ZIP_DATE, check_size, decode, read_bytes

DELIMITERS = "\t;|,"
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
NUMERAL = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
HEADER_WITHIN = 30
MOST_CELLS = 20_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    def get(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """The rows that hold anything. `delimiter`, `encoding` and `text` say how a text table was saved."""

    name: str
    rows: list[Row]
    delimiter: str = ","
    encoding: str = "utf_8"
    text: str = ""
    workbook: bool = False


def read_table(path: Path, most_rows: int | None = None) -> Table:
    return parse_table(read_bytes(path, MAX_TABLE_BYTES), str(path), most_rows)


def parse_table(content: bytes, name: str, most_rows: int | None = None) -> Table:
    """Past `most_rows`, and a few more for headings, the rest is not read: the caller is about to refuse it."""
    stop = most_rows and most_rows + 2 * HEADER_WITHIN
    if content.startswith(WORKBOOK_STARTS):
        return Table(name, list(islice(_workbook_rows(content, name), stop)), workbook=True)
    whole, encoding = decode(content, name)
    text = whole
    declared = re.match(r"sep=(.)\s*?[\r\n]", text, re.IGNORECASE)
    if declared:
        text = text[declared.end(1) :]
    try:
        delimiter = declared[1] if declared else max(DELIMITERS, key=lambda d: _regularity(text[:20_000], d))
        rows = list(islice(_text_rows(text, delimiter), stop))
    except csv.Error as error:
        raise HandfitError(
            f"the table cannot be read ({error}). Look for a quotation mark that is not closed.", name
        ) from None
    return Table(name, rows, delimiter, encoding, whole)


def _text_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    line = 1
    for cells in reader:
        if "".join(cells).strip():
            yield Row(line, cells)
        line = reader.line_num + 1


def _regularity(text: str, delimiter: str) -> float:
    """How many rows a delimiter splits into the same number of cells. A comma, the usual one, wins only outright."""
    widths = Counter(len(row.cells) for row in _text_rows(text, delimiter))
    del widths[1]
    return max(widths.values(), default=0.5 * (delimiter == ","))


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """The reader lays out the whole rectangle of a sheet, so one far cell could use up all memory."""
    check_size(sum(entry.file_size for entry in archive.infolist()), 5 * MAX_TABLE_BYTES, f"{name}, unpacked")
    for entry in (entry for entry in archive.namelist() if entry.endswith(".xml")):
        cells = re.findall(rb"""\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]{0,200}>""", archive.read(entry))
        last = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
        if width * max((int(row) for _, row in cells), default=0) > MOST_CELLS:
            raise HandfitError(f"a sheet spans more than the limit of {MOST_CELLS:,} cells. Delete stray cells.", name)


def _workbook_rows(content: bytes, name: str) -> Iterator[Row]:
    """The fullest sheet of a workbook."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                _check_extent(archive, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        with warnings.catch_warnings():
            # Later readers warn of a default for merged cells, which the reader for Python 3.10 cannot be told.
            warnings.simplefilter("ignore", DeprecationWarning)
            sheet = max(map(book.get_sheet_by_name, book.sheet_names), key=lambda sheet: sheet.height * sheet.width)
    except (CalamineError, zipfile.BadZipFile, zlib.error, ValueError) as error:
        message = f"this is not a workbook that can be read ({error}). Save it as xlsx or CSV."
        raise HandfitError(message, name) from None
    for line, values in enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1):
        if "".join(cells := [_cell_text(value) for value in values]).strip():
            yield Row(line, cells)


def _cell_text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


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


def with_column(table: Table, column: int, cells: Mapping[int, str]) -> bytes:
    """A table with new cells in one column, given by line. In a text table every other byte stays as it was."""
    if table.workbook:
        rows: list[list[object]] = [[*row.cells] for row in table.rows]
        for row, values in zip(table.rows, rows, strict=True):
            values[column] = float(cells[row.line].replace(",", ".")) if row.line in cells else values[column]
        return xlsx_bytes({"Grades": rows})
    lines = io.StringIO(table.text, newline="").readlines()
    gap = re.escape(table.delimiter)
    cell = rf'"(?:[^"]|"")*"|[^{gap}\r\n]*'
    for row, after in zip(table.rows, [*(row.line for row in table.rows[1:]), len(lines) + 1], strict=True):
        if row.line in cells:
            record = "".join(lines[row.line - 1 : after - 1])
            record = re.sub(r"(?=[\r\n]*\Z)", table.delimiter * (column + 1 - len(row.cells)), record, count=1)
            found = list(re.finditer(rf"(?:^|(?<={gap}))({cell})(?:{gap}|[\r\n]|$)", record))[column]
            quoted = found[1].startswith('"') or table.delimiter in cells[row.line]
            new = f'"{cells[row.line]}"' if quoted else cells[row.line]
            lines[row.line - 1 : after - 1] = [
                record[: found.start(1)] + new + record[found.end(1) :],
                *[""] * (after - row.line - 1),
            ]
    return "".join(lines).encode(table.encoding)


def xlsx_bytes(sheets: Mapping[str, Sequence[Sequence[object]]], as_text: bool = False) -> bytes:
    """A workbook with a frozen heading row. With `as_text`, what is typed into it later stays as typed."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(buffer, options) as book:
        book.set_properties({"created": datetime(*ZIP_DATE)})
        bold, text = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "@"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 2)
            for column, heading in enumerate(rows[0]):
                width = 24 if heading == "name" else max(11, len(str(heading)) + 2)
                sheet.set_column(column, column, width, text if as_text else None)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    put = sheet.write_string if isinstance(cell, str) and cell else sheet.write
                    put(number, column, cell, bold if number == 0 else text if as_text else None)
    return buffer.getvalue()
