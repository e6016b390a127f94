"""Write paragraphs and tables as the lines of an answer sheet, and keep aside what only stands near them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from handfit.core.assignments.rosters import column_kind
from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_SHEET_BYTES
from handfit.grader.answers.sheet_layout import APART, Unread, table_row, unread_in
from handfit.grader.answers.sheets import Answer
from handfit.grader.documents.document import Document
from handfit.grader.documents.typed.blocks import Block, Body, Paragraph, Table, shown_text, withdrawn_text

TOO_MUCH_TEXT = f"its text is larger than the limit of {MAX_SHEET_BYTES / 10**6:g} MB."
LIST_NUMBER = re.compile(r"(?:\(|q|question |step )?(\d+)[.):]?", re.IGNORECASE)
LOST_HASH = re.compile(r"^(?:\d+[.)] )?(?=handfit-check:)", re.IGNORECASE)
PAGE_NUMBER = re.compile(r"[-–— ]*(?:page |p\. ?)?(\d{1,3})(?: ?(?:of|/) ?\d{1,3})?[-–— ]*", re.IGNORECASE)
PRINTED_BY_BROWSER = re.compile(r"(?:file|https?)://.*|\d+[/.-]\d+[/.-]\d+,? \d+:\d\d(?:\s?[AP]M)?|\S+\.(?:txt|html?)")
STATEMENT = re.compile(r"\b((?:student )?\w+) ?[:=#] ?(.+?)(?=\s+(?:student )?\w+ ?[:=#]|\s*[|·;,]|$)", re.IGNORECASE)
STEP_HEADING = re.compile(r"^[| ]*\d+[ |]+[^\d:=|\n]{4,80}(?<! by)(?<! about) \d+ points?[| ]*$", re.MULTILINE)
"""As in `5 Slope 1 point`, but not `3 The mark rises by 2 points`."""
OWN_DOCUMENTS = {
    re.compile(r"\bWorked solution for |^Worked solution$|· Key · not for students", re.MULTILINE): "a worked solution",
    re.compile(r"\w on .{1,80}: [\d,]+ points from \S"): "a solution from `handfit solve`",
    re.compile(r"\bFeedback for .{1,200}?\W+[\d.]+ of \d|· Feedback\b"): "feedback on marked work",
    re.compile(r"\bRounding\.\W+Give answers to |\bTo hand in, type your answers "): "a worksheet with no form",
    STEP_HEADING: "a page of a worksheet with no form",
}
"""What handfit prints has formulas and worked values under the very labels that answers have."""


def as_document(body: Body) -> Document:
    writer = Writer()
    writer.write(body.blocks)
    return writer.finished(_plain_lines(body.margins))


def not_answers(what: str) -> HandfitError:
    return HandfitError(f"it is {what}, so it is not read as answers.")


class Writer:
    """Gathers the `lines` of a sheet, and the `strays` beside them."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.strays: list[Answer] = []
        self.size = 0

    def add(self, line: str) -> None:
        self._count(line)
        self.lines.append(LOST_HASH.sub("# ", " ".join(line.splitlines())))
        if unread := unread_in(line):
            self.unread(unread)

    def extend(self, text: str) -> None:
        """Go on with the last line."""
        self._count(text)
        self.lines[-1] += text

    def aside(self, text: str) -> None:
        """Keep text that is never an answer by itself, but may be where a missing one is."""
        self._count(text)
        if unread := unread_in(text):
            self.unread(unread)
        elif text.strip():
            self.strays.append(Answer(" ".join(text.split()), max(len(self.lines), 1)))

    def unread(self, what: Unread) -> None:
        line = max(len(self.lines), 1)
        self.strays.append(Answer(what.sign, line, doubt=what.doubt(f"line {line}")))

    def write(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                self._paragraph(block)
                continue
            for row in block.rows:
                if len(row) == 1 or any(isinstance(inner, Table) for cell in row for inner in cell):
                    self._frames(row)
                else:
                    self.add(table_row(_plain_lines(cell, tied=False) for cell in row))
                    self._beside([inner for cell in row for inner in cell if isinstance(inner, Paragraph)])
            self.add(APART)

    def finished(self, margins: Iterable[str]) -> Document:
        """Headers and footers may say whose the work is. Nothing in them is an answer."""
        stated, margins = [], list(margins)
        for piece in dict.fromkeys(piece.strip() for line in margins for piece in line.split("\t")):
            if PAGE_NUMBER.fullmatch(piece) or PRINTED_BY_BROWSER.fullmatch(piece):
                continue
            for found in STATEMENT.finditer(piece):
                if column_kind(found[1]) or found[1].lower() == "version":
                    stated.append(f"{found[1]}: {found[2]}")
                    piece = piece.replace(found[0], "")
            self.aside(piece)
        text = "\n".join([*self.lines, APART, *(line for line in dict.fromkeys(stated) if line not in self.lines)])
        for sign, what in OWN_DOCUMENTS.items():
            if any(map(sign.search, (text, *margins))):
                raise not_answers(what)
        return Document(text, strays=tuple(self.strays))

    def _count(self, text: str) -> None:
        self.size += len(text) + 1
        if self.size > MAX_SHEET_BYTES:
            raise HandfitError(TOO_MUCH_TEXT)

    def _frames(self, cells: list[list[Block]]) -> None:
        """Cells that only frame their contents, as a box drawn round an answer does."""
        for cell in cells:
            if len(cells) > 1:
                self.add(APART)
            self.write(cell)

    def _paragraph(self, paragraph: Paragraph) -> None:
        marker, lines = _marked_lines(paragraph)
        if marker:  # A letter such as a) is no label, although it is spelt like one.
            self.add(table_row([[marker], lines]))
        else:
            for line in lines:
                self.add(line)
        self._beside([paragraph])

    def _beside(self, paragraphs: Iterable[Paragraph]) -> None:
        """A text box could stand anywhere on the page, so only its labelled lines count."""
        for paragraph in paragraphs:
            for text in (withdrawn_text(paragraph.runs), *_plain_lines(paragraph.notes)):
                self.aside(text)
            for what in paragraph.floating:
                self.unread(what)
            for box in paragraph.boxes:
                self.add(APART)
                if isinstance(box, Table):
                    self.write([box])
                else:
                    self.add(table_row([_plain_lines([box], tied=False)]))
                    self._beside([box])


def _marked_lines(paragraph: Paragraph) -> tuple[str, list[str]]:
    """A paragraph's lines, with its number if that may be a step's. Any other number or letter is given apart."""
    first, *rest = shown_text(paragraph.runs).splitlines() or [""]
    marker = paragraph.marker.strip()
    if (number := LIST_NUMBER.fullmatch(marker)) and not paragraph.depth:
        return "", [f"{number[1]}. {first}", *rest]
    if re.search(r"[A-Za-z\d]", marker) and marker != "o":
        return marker if re.fullmatch(r"\(?[a-zA-Z][.)]", marker) else "◦", [first, *rest]
    if marker and marker in "-–—−\uf02d" and re.match(r"\s*[.,]?\d", first):
        first = Unread.DASH.sign + first  # Autocorrect makes a list of a line that starts with a minus and a space.
    return "", [first, *rest]


def _plain_lines(blocks: Iterable[Block], tied: bool = True) -> Iterator[str]:
    """The text of blocks, and perhaps of the boxes that are `tied` to them."""
    for block in blocks:
        if isinstance(block, Table):
            yield from ("\t".join(line for cell in row for line in _plain_lines(cell)) for row in block.rows)
        else:
            marker, lines = _marked_lines(block)
            yield from [f"{marker} {lines[0]}".strip(), *lines[1:]]
            yield from _plain_lines(block.boxes if tied else [])
