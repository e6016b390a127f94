"""Read the tabs of a workbook as text. The reader is native code, so it is run through `isolated`."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from handfit.core.errors import HandfitError
from handfit.core.files.disk import check_size
from handfit.core.limits import MAX_TABLE_BYTES

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_CELLS = 20_000_000
NO_RESULT = re.compile(rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')


class Tab(NamedTuple):
    """`rows` has the number and the cells of each row that holds anything. The cells start at `first_column`.

    Its workbook is `uncalculated` if it has formulas with no stored result, which are read as empty cells.
    """

    name: str
    first_column: int
    rows: list[tuple[int, list[str]]]
    uncalculated: bool


def read_tabs(content: bytes, most_rows: int | None) -> list[Tab]:
    """Every tab that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    tabs = []
    try:
        uncalculated = False
        for xml in _parts(content) if content.startswith(b"PK") else ():
            _check_extent(xml)
            uncalculated = uncalculated or bool(NO_RESULT.search(xml))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
            sheet = book.get_sheet_by_name(name)
            first_row, first_column = sheet.start or (0, 0)
            lines = enumerate(([_cell_text(value) for value in row] for row in sheet.to_python()), first_row + 1)
            if rows := list(islice(((line, cells) for line, cells in lines if "".join(cells).strip()), most_rows)):
                tabs.append(Tab(name, first_column, rows, uncalculated))
    except (CalamineError, zipfile.BadZipFile, zlib.error, ValueError) as error:
        raise HandfitError(f"this is not a workbook that can be read ({error}). Save it as xlsx or CSV.") from None
    return tabs


def _parts(content: bytes) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()), 5 * MAX_TABLE_BYTES, None)
        yield from (archive.read(entry) for entry in archive.namelist() if entry.endswith(".xml"))


def _check_extent(xml: bytes) -> None:
    """The reader lays out the whole rectangle of a tab, so one far cell could use up all memory."""
    cells = re.findall(rb"""\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]{0,200}>""", xml)
    last = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if width * max((int(row) for _, row in cells), default=0) > MOST_CELLS:
        raise HandfitError(f"a tab spans more than the limit of {MOST_CELLS:,} cells. Delete stray cells.")


def _cell_text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
