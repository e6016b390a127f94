"""A PDF that is not the worksheet's form: an answer sheet, or a student's own document, that was saved as one."""

from __future__ import annotations

import base64
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timezone
from typing import NamedTuple

import playa
from playa.utils import decode_text

from handfit.core.errors import HandfitError
from handfit.core.files.pdf import TIMESTAMP
from handfit.core.limits import MAX_SHEET_BYTES
from handfit.grader.answers.sheet_layout import APART, NO_PROBLEM, WRAPPED, Unread, table_row
from handfit.grader.answers.sheets import Answer
from handfit.grader.documents.document import Document
from handfit.grader.documents.typed.pdf_letters import Drawn, drawn_on
from handfit.grader.documents.typed.pdf_lines import Line, lines_on, with_rows
from handfit.grader.documents.typed.writing import PAGE_NUMBER, TOO_MUCH_TEXT, Writer, not_answers

OWN_DATE = f"D:{datetime.fromtimestamp(TIMESTAMP, timezone.utc):%Y%m%d%H%M%S}"
"""handfit gives every PDF this date, so that the same assignment always has the same bytes."""
MARGIN, RIM = 0.13, 0.04
"""The shares of a page's height, at its top and foot, in which there may be a header, and there is nothing else."""
FAR = 2.7
"""In ems, more than there is from a label down to its answer, even with an empty line between them."""
ASIDE = 6
"""In ems, more than an answer is indented past the end of its label."""
FULL = 0.7
"""The share of a page's width that its text must reach before any line is taken to be wrapped."""
CHECK_START = re.compile(r".*handfit-check:\s*([\w=-]*)", re.IGNORECASE)
STARTS_WITH_NUMBER = re.compile(r"[^\w=≈#]*\d")
LETTERED = re.compile(r"(\([a-z]\)|[a-z][.)]) +(.*)")


class _Page(NamedTuple):
    number: int
    drawn: Drawn
    lines: list[Line]

    def from_edge(self, line: Line) -> float:
        _, bottom, _, top = self.drawn.page
        return min(top - line.base, line.base - bottom) / (top - bottom)

    def repeats_as(self, line: Line) -> tuple[str, int]:
        """What a header has the same on every page."""
        return re.sub(rf"(?<![\d.,]){self.number}(?![\d.,])", "", line.text), round(line.base / 3)


def read_text(pdf: playa.Document) -> Document:
    if _is_own(pdf):
        raise not_answers("a worksheet with no form, a worked solution or another PDF that handfit made")
    pages, letters = [], 0
    for number, page in enumerate(pdf.pages, 1):
        drawn = drawn_on(page)
        if (letters := letters + len(drawn.letters)) > MAX_SHEET_BYTES:
            raise HandfitError(TOO_MUCH_TEXT)
        pages.append(_Page(number, drawn, lines_on(drawn)))
    if not any(page.lines or page.drawn.annotations.typed for page in pages):
        raise HandfitError("it is a PDF with no typed text, such as a scan or a photo.")
    margins = _take_margins(pages)
    writer = Writer()
    _write(pages, writer)
    writer.add(NO_PROBLEM)
    for typed in (typed for page in pages for typed in page.drawn.annotations.typed):
        writer.add(table_row([[typed.text]]))  # It could stand anywhere, so it counts only if it has its own label.
    return writer.finished(margins)


def _is_own(pdf: playa.Document) -> bool:
    about = playa.resolve(pdf.trailer.get("Info"))
    if not isinstance(about, dict):
        return False
    creator, date = (playa.resolve(about.get(key)) for key in ("Creator", "CreationDate"))
    if not isinstance(creator, bytes) or not isinstance(date, bytes):
        return False
    return decode_text(creator).startswith("Typst") and decode_text(date).startswith(OWN_DATE)


def _take_margins(pages: Sequence[_Page]) -> list[str]:
    """Take the headers, footers and page numbers out of the pages, and return their text."""
    outer = [(page, line) for page in pages for line in page.lines if page.from_edge(line) < MARGIN]
    counts = Counter(page.repeats_as(line) for page, line in outer)
    taken = [
        line
        for page, line in outer
        if line.in_margin
        or page.from_edge(line) < RIM
        or counts[page.repeats_as(line)] >= max(2, len(pages) - 1)
        or _is_page_number(line, page)
    ]
    for page in pages:
        page.lines[:] = [line for line in page.lines if not any(line is one for one in taken)]
    return [line.text for line in taken]


def _is_page_number(line: Line, page: _Page) -> bool:
    """An answer can be the same number, but it stands close under its label, which has no answer beside it."""
    found = PAGE_NUMBER.fullmatch(line.text)
    if not found or re.fullmatch(r"[-–—] ?\d+", line.text):
        return False
    if int(found[1]) != page.number or line is not page.lines[-1] or len(page.lines) < 2:
        return False
    above = page.lines[-2]
    is_far = above.base - line.base > 2 * FAR * line.size
    return (
        is_far or not re.fullmatch(r"[\d/]+", line.text) or (above.text[-1:].isdigit() and not above.text[0].isdigit())
    )


def _write(pages: Sequence[_Page], writer: Writer) -> None:
    widest = max((line.cells[-1].right for page in pages for line in page.lines if len(line.cells) == 1), default=0)
    above: Line | None = None
    for page in pages:
        left, _, right, _ = page.drawn.page
        for place, line in enumerate(with_rows(page.lines, page.drawn.rules)):
            if line.is_row:
                if above and above.is_row and above.borders != line.borders:
                    writer.add(APART)
                writer.add(table_row([cell.text] for cell in line.cells))
            elif line.cells and not _ends_check_line(writer, line.text):
                is_far = bool(above and place and above.base - line.base > FAR * line.size)
                may_wrap = widest - left > FULL * (right - left) and not is_far
                if may_wrap and above and _is_full(above, line, widest):
                    writer.add(WRAPPED + line.text)
                else:
                    is_aside = bool(
                        above and above.cells and line.cells[0].left - above.cells[-1].right > ASIDE * line.size
                    )
                    _write_line(writer, line.text, is_far or is_aside or not place, page.from_edge(line) < MARGIN)
            writer.aside(line.withdrawn)
            above = line
        _write_beside(page, writer)


def _is_full(above: Line, line: Line, widest: float) -> bool:
    """Whether a line's first word had no room on the one above."""
    return not above.is_row and bool(above.cells) and above.cells[-1].right + line.first_word + line.size / 2 > widest


def _write_line(writer: Writer, text: str, is_apart: bool, is_outer: bool) -> None:
    """A number that stands apart, or at the edge of a page, may be a footnote or a page's number."""
    if writer.lines and ((is_apart and STARTS_WITH_NUMBER.match(text)) or (is_outer and PAGE_NUMBER.fullmatch(text))):
        writer.add(APART)
    lettered = LETTERED.fullmatch(text)
    writer.add(table_row([[lettered[1]], [lettered[2]]]) if lettered else text)


def _ends_check_line(writer: Writer, text: str) -> bool:
    """Add a line to the check line above it, if that is not yet whole."""
    found = CHECK_START.fullmatch(writer.lines[-1]) if writer.lines else None
    if not found or not re.fullmatch(r"[\w=-]+", text, re.ASCII) or _is_whole(found[1]):
        return False
    writer.extend(text if found[1] else f" {text}")
    return True


def _is_whole(token: str) -> bool:
    """A token is compressed data, which says where it ends. An exam's is only a word."""
    unpacker = zlib.decompressobj()
    try:
        unpacker.decompress(base64.urlsafe_b64decode(token), MAX_SHEET_BYTES)
    except ValueError:
        return False
    except zlib.error:
        return True
    return unpacker.eof


def _write_beside(page: _Page, writer: Writer) -> None:
    """Comments, fields that are not the worksheet's, and pictures."""
    notes = page.drawn.annotations
    for text in (page.drawn.askew, *notes.notes, *(value for field in notes.fields for value in field.values)):
        writer.aside(text)
    if page.drawn.pictures or notes.marks:
        doubt = Unread.PICTURE.doubt(f"page {page.number}")
        writer.strays.append(Answer(Unread.PICTURE.sign, page.number, doubt=doubt, on_page=True))
