"""What is on one page of a PDF: its fields, its annotations, and the text and drawing of the page itself."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from playa import Page, resolve
from playa.content import GlyphObject, ImageObject, PathObject, TextObject
from playa.page import Annotation
from playa.pdftypes import ContentStream, PSLiteral, literal_name
from playa.utils import decode_text

from handfit.core.assignments.form_fields import TAG, TICK
from handfit.grader.documents.document import Rect

Point = tuple[float, float]
WORKSHEET_FONTS = re.compile("Libertinus|NewCM|NewComputerModern|DejaVuSansMono")
"""Typst's own fonts. Text in any other was not printed by handfit."""
SHOWS_TEXT = re.compile(rb"(?:\(\s*[^\s)][^)]*\)|<[0-9A-Fa-f]+>)[^\n]{0,20}?T[jJ]")
HIGHLIGHTS = ("Highlight", "Underline", "Squiggly")
NOT_DRAWING = ("Widget", "Link", "Popup", "FreeText", "Text", *HIGHLIGHTS)
HIDDEN = 2 | 32
"""The flags of an annotation that is hidden, or not shown on a screen."""
UNPAINTED = (3, 7)
"""The modes in which text is not painted, as where a program has guessed at handwriting."""
BUTTON = re.compile(r"(?:ml{2,5}h?)+")
"""The segments of the filled shapes from which a viewer draws a list's button: its face, bevels and arrow."""
SLANT = 0.5
"""In points, how far a line must be from level and from upright to be slanted."""
DEEPEST_FIELD = 10
UNKNOWN = "\ufffd"


def _value(entry: Any) -> Any:
    """An entry of a PDF dictionary, which may be given by reference. What type it has is up to the file."""
    return resolve(entry)


class Field(NamedTuple):
    """A widget. A tick box is named for its option. A field `shows_text` that it may not hold, if badly saved."""

    name: str
    rect: Rect
    values: tuple[str, ...]
    shows_text: bool


class Typed(NamedTuple):
    """A piece of text. `last` is where its last letter starts, and `after` where a further letter would end."""

    text: str
    rect: Rect
    in_worksheet_font: bool = False
    last: Point | None = None
    after: Point | None = None


class Annotations(NamedTuple):
    """`marks` are the places that were drawn on. `notes` are comments, which have no place of their own."""

    fields: list[Field]
    typed: list[Typed]
    notes: list[str]
    marks: list[Rect]
    highlights: list[Rect]


class Content(NamedTuple):
    """`tags` has each tag with where it starts. `points` are those that anything is drawn through.

    `pen` has the place of each curve and slanted line. Outside its plots, a worksheet has none.
    """

    tags: list[tuple[str, Point]]
    typed: list[Typed]
    points: list[Point]
    pen: list[Rect]
    pictures: list[Rect]


def around(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def holds(rect: Rect, point: Point) -> bool:
    return rect[0] <= point[0] <= rect[2] and rect[1] <= point[1] <= rect[3]


def is_hidden(annotation: Annotation) -> bool:
    return bool(_value(annotation.props.get("F", 0)) & HIDDEN)


def annotations_of(page: Page) -> Annotations:
    found = Annotations([], [], [], [], [])
    for one in page.annotations:
        rect = around([one.rect[:2], one.rect[2:]])
        if one.type == "Widget":
            found.fields.append(_field(one, rect))
        elif one.type in ("Link", "Popup") or is_hidden(one):
            continue
        elif (text := _text(one.props.get("Contents"))) and one.type == "FreeText":
            found.typed.append(Typed(text, rect))
        elif text:
            found.notes.append(text)
        elif one.type == "FreeText" and _shows_text(one):
            found.marks.append(rect)
        if one.type not in NOT_DRAWING:
            found.marks.extend(_strokes(one) or [rect])
        elif one.type in HIGHLIGHTS:
            found.highlights.append(rect)
    return found


def _strokes(ink: Annotation) -> list[Rect]:
    """One annotation can hold all that was written with a pen on a page, so each stroke counts by itself."""
    strokes = [_value(stroke) for stroke in _value(ink.props.get("InkList", []))]
    return [around(zip(stroke[::2], stroke[1::2], strict=True)) for stroke in strokes if stroke]


def _field(widget: Annotation, rect: Rect) -> Field:
    """A widget has part of its name, and perhaps its value, from the fields that hold it."""
    family = [widget.props]
    while len(family) < DEEPEST_FIELD and isinstance(parent := _value(family[-1].get("Parent")), dict):
        family.append(parent)
    name = ".".join(_text(one["T"]) for one in reversed(family) if "T" in one)
    value = _text(next((one["V"] for one in family if "V" in one), None))
    looks = _appearance(widget)
    if not isinstance(looks, dict) or len(states := looks.keys() - {"Off"}) != 1:
        return Field(name, rect, (value,) if value else (), not value and _shows_text(widget))
    chosen = {value.lstrip("/"), _text(widget.props.get("AS"))} - {"", "Off"}
    return Field(name + TICK + states.pop(), rect, tuple(sorted(chosen)), False)


def _appearance(annotation: Annotation) -> Any:
    return _value((_value(annotation.props.get("AP")) or {}).get("N"))


def _shows_text(annotation: Annotation) -> bool:
    looks = _appearance(annotation)
    return isinstance(looks, ContentStream) and bool(SHOWS_TEXT.search(looks.buffer[:10_000]))


def _text(value: Any) -> str:
    """A value of any type that PDF allows for text, on one line."""
    value = _value(value)
    if isinstance(value, list):
        return " / ".join(map(_text, value))
    if isinstance(value, PSLiteral):
        return literal_name(value)
    if isinstance(value, ContentStream):
        value = value.buffer
    return "" if value is None else " ".join((decode_text(value) if isinstance(value, bytes) else str(value)).split())


def first_tag(page: Page) -> str | None:
    """It is drawn first, so the rest of a worksheet's page need not be read."""
    text = ""
    for one in page.texts:
        text += (letters := one.chars)
        if "}" in letters and (found := TAG.search(text)):
            return found[1]
    return None


def content(page: Page) -> Content:
    glyphs: list[GlyphObject] = []
    points: list[Point] = []
    pen: list[Rect] = []
    pictures: list[Rect] = []
    for one in page.flatten():
        if isinstance(one, TextObject) and one.gstate.render_mode not in UNPAINTED:
            glyphs += (glyph.finalize() for glyph in one)  # type: ignore[misc]
        elif isinstance(one, PathObject) and not _is_button(one):
            points += (point for segment in one.segments for point in segment.points)
            pen += _freehand(one)
        elif isinstance(one, ImageObject) and one.bbox:
            pictures.append(one.bbox)
    owners = [glyph for glyph in glyphs for _ in glyph.text or UNKNOWN]
    found = list(TAG.finditer("".join(glyph.text or UNKNOWN for glyph in glyphs)))
    in_tags = {id(glyph) for tag in found for glyph in owners[tag.start() : tag.end()]}
    tags = [(tag[1], owners[tag.start()].origin) for tag in found]
    return Content(tags, list(_pieces([glyph for glyph in glyphs if id(glyph) not in in_tags])), points, pen, pictures)


def _is_button(path: PathObject) -> bool:
    return not path.stroke and bool(BUTTON.fullmatch("".join(segment.operator for segment in path.segments)))


def _freehand(path: PathObject) -> Iterator[Rect]:
    segments = [segment for segment in path.segments if segment.points]
    for before, segment in pairwise(segments):
        left, bottom, right, top = rect = around([before.points[-1], *segment.points])
        if segment.operator != "m" and (segment.operator != "l" or min(right - left, top - bottom) > SLANT):
            yield rect


def _pieces(glyphs: Sequence[GlyphObject]) -> Iterator[Typed]:
    """Join the letters that follow each other on a line, whichever way the page is turned."""
    piece: list[GlyphObject] = []
    text, end = "", (0.0, 0.0)
    for glyph in glyphs:
        origin, width = glyph.origin, glyph.displacement
        gap = math.dist(end, origin) / (math.hypot(*glyph.matrix[2:4]) or 1)
        if piece and (gap > 0.7 or _in_worksheet_font(glyph) != _in_worksheet_font(piece[0])):
            yield from _piece(text, piece)
            piece, text = [], ""
        piece.append(glyph)
        text += (" " if gap > 0.2 else "") + (glyph.text or UNKNOWN)
        end = origin[0] + width[0], origin[1] + width[1]
    yield from _piece(text, piece)


def _in_worksheet_font(glyph: GlyphObject) -> bool:
    return bool(WORKSHEET_FONTS.search(glyph.fontname))


def _piece(text: str, glyphs: Sequence[GlyphObject]) -> Iterator[Typed]:
    if shown := [glyph for glyph in glyphs if (glyph.text or UNKNOWN).strip()]:
        first, last = shown[0], shown[-1]
        (x, y), (dx, dy), (up_x, up_y) = last.origin, last.displacement, last.matrix[2:4]
        rect = around([first.origin, (x + dx + 0.7 * up_x, y + dy + 0.7 * up_y)])
        yield Typed(" ".join(text.split()), rect, _in_worksheet_font(first), (x, y), (x + 2 * dx, y + 2 * dy))
