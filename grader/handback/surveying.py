"""Find all that marking up a handed-in form needs to know of it. The file is a student's, so run this isolated."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import playa

from handfit.core.assignments.form_fields import TICK
from handfit.core.errors import HandfitError
from handfit.grader.documents import pdf_pages
from handfit.grader.documents.document import Document, Rect
from handfit.grader.documents.opening import open_file
from handfit.grader.handback.frames import LONG_SIDE, MARGIN, Frame, turn_of

TICKED = "●"
"""Beside marks, a cross would read as wrong and a tick as right."""
TEXTS_SAMPLED = 30
LONGEST_TYPED = 3000
MOST_TYPED = 500_000
"""The limit on a form's characters to print, where each box counts for at least `LEAST_COUNTED`."""
LEAST_COUNTED = 50
LARGEST_PAGE = 14_400


class Entry(NamedTuple):
    """Text that is to be printed on the page, since the field or note that holds it will be gone."""

    text: str
    rect: Rect


class Page(NamedTuple):
    """`as_shown` has the places of the fields that show a text but hold none. They are kept as they look."""

    frame: Frame
    typed: list[Entry]
    as_shown: list[Rect]


class Form(NamedTuple):
    document: Document
    pages: list[Page]


def survey(content: bytes, name: str) -> Form | None:
    """None if the PDF is not the form."""
    document = open_file(name, content)
    if not document.boxes:
        return None
    with_boxes = {box.page for box in document.boxes}
    with playa.parse(content, space="default") as pdf:
        pages = [_page(page, number in with_boxes) for number, page in enumerate(pdf.pages, 1)]
    if sum(max(LEAST_COUNTED, len(typed.text)) for page in pages for typed in page.typed) > MOST_TYPED:
        raise HandfitError("too much is typed in it.")
    return Form(document, pages)


def _page(page: playa.Page, has_boxes: bool) -> Page:
    """A field is printed from its value, which is what was marked. Viewers differ on how it looks, or do not say."""
    fields = pdf_pages.annotations_of(page).fields
    typed = list(_not_on_page([typed for field in fields for typed in _entered(field)], page))
    for note in page.annotations:
        is_shown = note.type == "FreeText" and not pdf_pages.is_hidden(note)
        if is_shown and not note.props.get("AP") and note.contents:
            typed.append(Entry(note.contents, pdf_pages.around([note.rect[:2], note.rect[2:]])))
    if not all(abs(side) < 10**6 for one in typed for side in one.rect):
        raise HandfitError("a field lies far off its page.")
    return Page(
        _frame(page, has_boxes),
        [one._replace(text=one.text[:LONGEST_TYPED]) for one in typed],
        [field.rect for field in fields if field.shows_text],
    )


def _entered(field: pdf_pages.Field) -> list[Entry]:
    if letter := field.name.partition(TICK)[2]:
        return [Entry(TICKED, field.rect)] if letter in field.values else []
    return [Entry(text, field.rect) for text in field.values]


def _not_on_page(entered: list[Entry], page: playa.Page) -> Iterator[Entry]:
    """Some programs flatten a form and leave its fields as well. They draw each as an object of its own."""
    flattened = pdf_pages.content(page).typed if entered and playa.resolve(page.resources.get("XObject")) else []
    for text, rect in entered:
        middles = ((one.text, (one.rect[0] + one.rect[2]) / 2, (one.rect[1] + one.rect[3]) / 2) for one in flattened)
        if not any(shown == text and pdf_pages.holds(rect, (x, y)) for shown, x, y in middles):
            yield Entry(text, rect)


def _frame(page: playa.Page, has_boxes: bool) -> Frame:
    """A page of the worksheet is upright when its text is. Any other page stays as the student turned it."""
    media, crop = (pdf_pages.around([box[:2], box[2:]]) for box in (page.mediabox, page.cropbox))
    shown = max(media[0], crop[0]), max(media[1], crop[1]), min(media[2], crop[2]), min(media[3], crop[3])
    sides = shown[2] - shown[0], shown[3] - shown[1]
    if not (all(map(math.isfinite, shown)) and min(sides) > max(3, max(sides) * MARGIN / LONG_SIDE)):
        raise HandfitError("a page has no room for a margin.")
    if max(sides) * (1 + MARGIN / LONG_SIDE) > LARGEST_PAGE:
        raise HandfitError("a page is too large to be given a margin.")
    turns = Counter(turn_of(*text.matrix[:2]) for text in islice(page.texts, TEXTS_SAMPLED if has_boxes else 0))
    return Frame(shown, turns.most_common(1)[0][0] if turns else page.rotate // 90 * 90 % 360)
