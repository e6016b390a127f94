"""Read the PDF worksheet, however it was saved: with its fields, flattened, printed to PDF, or typed over."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import playa

from handfit.core.assignments.form_fields import (
    OWN_ID,
    OWN_NAME,
    OWN_PICTURE,
    PAGE_TAG,
    SCRATCH,
    TICK,
    lines_in,
    step_field,
)
from handfit.grader.answers import reasons
from handfit.grader.answers.sheets import Answer
from handfit.grader.documents import pdf_pages
from handfit.grader.documents.document import Box, Document, Rect
from handfit.grader.documents.pdf_pages import Annotations, Content, Point, Typed, around, holds

EDGE = 0.2
"""The share of a box's height, at each of its sides, in which its own border may be drawn."""
INSIDE, TOUCHING = 0.4, 0.2
"""The shares of a text's area, or of a smaller box's, at which the text lies in the box, and at which it might."""
TICK_MARKS = frozenset("xX×✓✔✗✘☑☒●•■48l\ufffd")
"""The last four are how a symbol font's tick, cross and dot can be read."""
BESIDE = 40
"""In points, how far above or below a box the writing beside it may be."""
MOST_STRAYS = 500


def read_form(pdf: playa.Document) -> Document | None:
    """None if the PDF is not a worksheet with a form."""
    tags = [pdf_pages.first_tag(page) or "" for page in pdf.pages]
    if not (owners := [tag for tag in tags if tag.startswith(PAGE_TAG)]):
        return None
    pages = [_FormPage(number, pdf_pages.annotations_of(page)) for number, page in enumerate(pdf.pages, 1)]
    is_complete = _is_complete([box for page in pages for box in page.boxes])
    for page, tag, source in zip(pages, tags, pdf.pages, strict=True):
        if not (is_complete and page.boxes and tag):
            owners += page.add_content(pdf_pages.content(source))
    for page in pages:
        page.add_annotations()
    boxes = [box for page in pages for box in page.boxes if not box.name.startswith(SCRATCH)]
    labels = {OWN_ID: "id", OWN_NAME: "name"}
    lines = [f"{labels[box.name]}: {text}" for box in boxes if box.name in labels for text in box.texts]
    strays = [stray for page in pages for stray in page.strays]
    answers = tuple(box for box in boxes if box.name not in labels)
    is_touched = any(box.doubt for box in answers) or any(page.annotations.marks for page in pages)
    surely_blank = any(page.annotations.fields for page in pages) and not is_touched
    if not surely_blank and not any(box.texts for box in answers):
        strays.insert(0, Answer("", 1, doubt=reasons.NOTHING_TYPED, on_page=True))
    owned = [line for tag in owners for line in lines_in(tag).splitlines()]
    return Document("\n".join(dict.fromkeys([*owned, *lines])), answers, tuple(strays[:MOST_STRAYS]))


def _is_wanted(box: Box) -> bool:
    return box.name != OWN_NAME and not box.name.startswith(SCRATCH)


def _is_complete(boxes: Sequence[Box]) -> bool:
    """Whether every answer is in its field, which hides whatever the page has beneath it."""
    wanted = {step_field(box.name) for box in boxes if _is_wanted(box)}
    return bool(wanted) and wanted <= {step_field(box.name) for box in boxes if box.texts}


class _FormPage:
    """One page's `boxes`, with what has been found in them, and the `strays` outside them."""

    def __init__(self, number: int, annotations: Annotations) -> None:
        self.number, self.annotations = number, annotations
        self.strays: list[Answer] = []
        self.boxes = [
            Box(field.name, number, field.rect, field.values, reasons.SHOWN_NOT_SAVED if field.shows_text else "")
            for field in annotations.fields
        ]

    def add_content(self, content: Content) -> list[str]:
        """Take in the boxes that have lost their fields, and all that is on the page. Return the page's own tags."""
        own_tags = [tag for tag, _ in content.tags if tag.startswith(PAGE_TAG)]
        corners: dict[str, list[Point]] = defaultdict(list)
        for tag, point in content.tags:
            corners[tag].append(point)
        known = {*own_tags, OWN_PICTURE, *(box.name for box in self.boxes)}
        for name, points in corners.items():
            if name not in known:
                pairs = zip(points[::2], points[1::2], strict=False)
                self.boxes += [Box(name, self.number, around(pair)) for pair in pairs]
        for typed in content.typed:
            self._put(typed, is_stray=not (typed.in_worksheet_font and own_tags))
        for place, box in enumerate(self.boxes):
            if _is_drawn_in(box, content):
                self._doubt(place, reasons.DRAWN_IN)
        is_added = not own_tags and content.points
        is_pasted_on = len(content.pictures) > len(corners[OWN_PICTURE])
        if is_added or is_pasted_on or any(_is_level(box, content.pen, BESIDE) for box in self._unanswered()):
            self._stray("", reasons.DRAWN_ON.format(page=self.number))
        return own_tags

    def add_annotations(self) -> None:
        for typed in self.annotations.typed:
            self._put(typed, is_stray=True)
        for note in self.annotations.notes:
            self._stray(note)
        for mark in self.annotations.marks:
            for place, box in enumerate(self.boxes):
                if _shared(mark, box.rect) >= TOUCHING:
                    self._doubt(place, reasons.DRAWN_IN)
        # Drawing on a page whose steps are all answered, as on the grid for a plot, answers nothing else.
        unanswered = self._unanswered()
        is_highlighted = any(_is_level(box, self.annotations.highlights, 0) for box in unanswered)
        if is_highlighted or (self.annotations.marks and (unanswered or not self.boxes)):
            self._stray("", reasons.DRAWN_ON.format(page=self.number))

    def _unanswered(self) -> list[Box]:
        answered = {step_field(box.name) for box in self.boxes if box.texts}
        return [box for box in self.boxes if _is_wanted(box) and step_field(box.name) not in answered]

    def _put(self, typed: Typed, is_stray: bool) -> None:
        """A text is taken whole or not at all, so that a minus sign just outside a box is never lost."""
        shares = {place: _shared(typed.rect, box.rect) for place, box in enumerate(self.boxes)}
        touched = [
            place for place, share in shares.items() if share >= (INSIDE if typed.in_worksheet_font else TOUCHING)
        ]
        starts_in = [place for place in touched if typed.last and holds(self.boxes[place].rect, typed.rect[:2])]
        if len(touched) == 1 and (shares[touched[0]] >= INSIDE or starts_in):
            self._enter(touched[0], typed)
            return
        for place in touched:
            self._doubt(place, reasons.ACROSS_BOXES)
        if is_stray and not (touched and all(self.boxes[place].name.startswith(SCRATCH) for place in touched)):
            is_tick = typed.text in TICK_MARKS and not typed.text.isdigit()
            self._stray(typed.text, reasons.TICK_OUTSIDE.format(page=self.number) if is_tick else "")

    def _enter(self, place: int, typed: Typed) -> None:
        box, text = self.boxes[place], typed.text
        if letter := box.name.partition(TICK)[2]:
            if text not in TICK_MARKS:
                self._doubt(place, reasons.ACROSS_BOXES)
                return
            text = letter
        self.boxes[place] = box._replace(texts=tuple(dict.fromkeys([*box.texts, text])))
        is_cut = typed.last and typed.after and holds(box.rect, typed.last) and not holds(box.rect, typed.after)
        if is_cut and not letter and text not in box.texts:
            self._doubt(place, reasons.CUT_OFF)

    def _doubt(self, place: int, doubt: str) -> None:
        self.boxes[place] = self.boxes[place]._replace(doubt=doubt)

    def _stray(self, text: str, doubt: str = "") -> None:
        self.strays.append(Answer(text[:300], self.number, doubt=doubt, on_page=True))


def _shared(one: Rect, other: Rect) -> float:
    """The share of the narrower rectangle's width that is in the other, times the same for their heights."""
    share = 1.0
    for low, high in ((0, 2), (1, 3)):
        overlap = min(one[high], other[high]) - max(one[low], other[low])
        if overlap < 0:
            return 0
        share *= overlap / size if (size := min(one[high] - one[low], other[high] - other[low])) else 1
    return share


def _is_drawn_in(box: Box, content: Content) -> bool:
    """In a box that has text, only a pen's strokes count. A viewer may draw its own dot in a box that is ticked."""
    left, bottom, right, top = box.rect
    edge = EDGE * min(right - left, top - bottom)
    inner = left + edge, bottom + edge, right - edge, top - edge
    if any(_shared(inner, stroke) for stroke in content.pen):
        return not (box.texts and TICK in box.name)
    if box.texts:
        return False
    return any(holds(inner, point) for point in content.points) or any(_shared(inner, one) for one in content.pictures)


def _is_level(box: Box, places: Sequence[Rect], reach: float) -> bool:
    """Whether anything is within `reach` of being level with a box. On a page that is turned, a box stands on end."""
    left, bottom, right, top = box.rect
    if right - left > 0.9 * (top - bottom):
        return any(one[1] <= top + reach and bottom - reach <= one[3] for one in places)
    return any(one[0] <= right + reach and left - reach <= one[2] for one in places)
