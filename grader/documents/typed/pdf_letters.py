"""The letters, rules and pictures on a page of a PDF, turned so that its text reads from left to right."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from playa import Page, resolve
from playa.content import GlyphObject, ImageObject, PathObject, TextObject
from playa.utils import decode_text

from handfit.grader.answers.sheet_layout import Unread
from handfit.grader.documents import pdf_pages
from handfit.grader.documents.document import Rect
from handfit.grader.documents.pdf_pages import UNKNOWN, UNPAINTED, Point, around
from handfit.grader.documents.typed.blocks import Look, Run, shown_text

THIN = 2.5
"""In points, the most that a rule is thick."""
DOT = 6
"""In points, the most that a bullet measures."""
SCANNED = 0.7
"""The share of a page that a picture covers if it is the page."""
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
PRIVATE_BULLETS = "\uf0b7\uf0a7"


@dataclass(frozen=True)
class Letter:
    """It stands on the line `base`. One that is `in_margin` belongs to a header or footer, by the file's own word."""

    text: str
    left: float
    right: float
    base: float
    size: float
    in_margin: bool = False
    struck: bool = False

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def lies_in(self, rect: Rect) -> bool:
        return pdf_pages.holds(rect, (self.middle, self.base + 0.3 * self.size))


class Drawn(NamedTuple):
    """`rules` lie along the text and `borders` across it. `askew` is the text that runs another way."""

    page: Rect
    letters: list[Letter]
    askew: str
    rules: list[Rect]
    borders: list[Rect]
    pictures: list[Rect]
    annotations: pdf_pages.Annotations


def drawn_on(page: Page) -> Drawn:
    glyphs: list[tuple[Letter, Point]] = []
    lines: list[Rect] = []
    pictures: list[Rect] = []
    for one in page.flatten():
        if isinstance(one, TextObject) and one.gstate.render_mode not in UNPAINTED:
            glyphs += _letters(one)
        elif isinstance(one, PathObject):
            for rect, is_straight in _strokes(one):
                (lines if is_straight else pictures).append(rect)
        elif isinstance(one, ImageObject) and one.bbox:
            pictures.append(one.bbox)
    way = Counter(way for _, way in glyphs).most_common(1)[0][0] if glyphs else (1, 0)

    def turned(rect: Rect) -> Rect:
        return around([_turned(rect[:2], way), _turned(rect[2:], way)])

    whole, notes = turned(page.mediabox), pdf_pages.annotations_of(page)
    lines, pictures = list(map(turned, lines)), list(map(turned, pictures))
    is_scan = any(_area(picture) > SCANNED * _area(whole) for picture in pictures)
    return Drawn(
        whole,
        [] if is_scan else _accented([letter for letter, own in glyphs if own == way]),
        "".join(letter.text for letter, own in glyphs if own != way),
        [line for line in lines if line[3] - line[1] <= THIN < line[2] - line[0]],
        [line for line in lines if line[2] - line[0] <= THIN < line[3] - line[1]],
        [picture for picture in pictures if max(picture[2] - picture[0], picture[3] - picture[1]) > DOT],
        notes._replace(
            marks=list(map(turned, notes.marks)), typed=[one._replace(rect=turned(one.rect)) for one in notes.typed]
        ),
    )


def _turned(point: Point, way: Point) -> Point:
    return point[0] * way[0] + point[1] * way[1], point[1] * way[0] - point[0] * way[1]


def _area(rect: Rect) -> float:
    return (rect[2] - rect[0]) * (rect[3] - rect[1])


def _letters(text: TextObject) -> Iterator[tuple[Letter, Point]]:
    """Each letter, with the way in which it runs."""
    along, up = text.matrix[:2]
    length = abs(complex(along, up)) or 1
    way = round(along / length, 1), round(up / length, 1)
    size, font = text.size, text.fontbase
    in_margin = any(mark.tag == "Artifact" and "Pagination" in str(mark.props.get("Type")) for mark in text.mcstack)
    # Where a file gives the text of a cluster such as x̄, its glyphs may have none of their own.
    actual = resolve(text.mcstack[-1].props.get("ActualText")) if text.mcstack else None
    for glyph in text:
        assert isinstance(glyph, GlyphObject)
        (left, base), width = _turned(glyph.origin, way), _turned(glyph.displacement, way)[0]
        meant = (glyph.text or "").strip("\0")
        if not meant and isinstance(actual, bytes):
            meant = decode_text(actual)[-1:]
        yield Letter(_plain(meant or UNKNOWN, font), left, left + width, base, size, in_margin), way


def _plain(text: str, font: str) -> str:
    """A soft hyphen that is painted is a hyphen. A symbol font's letters are already what they look like."""
    if text.isascii():
        return text
    if text in PRIVATE_BULLETS:
        return "•"
    return shown_text([Run(text.translate(LIGATURES).replace("\xad", "-"), Look(font=font if text > "\xff" else ""))])


def _accented(letters: list[Letter]) -> list[Letter]:
    """Put each accent on its letter, and drop a letter that is printed twice over to look bold."""
    kept: dict[tuple[str, int, int], Letter] = {}
    last = None
    for letter in letters:
        if last and letter.text and unicodedata.combining(letter.text[0]):
            kept[last] = replace(kept[last], text=kept[last].text + letter.text)
        elif letter.text and letter.size:
            kept[last := (letter.text, round(letter.left), round(letter.base))] = letter
    return list(kept.values())


def _strokes(path: PathObject) -> Iterator[tuple[Rect, bool]]:
    """Each straight side of a path. A curve or a slant makes all of it a picture, as handwriting is."""
    sides: list[Rect] = []
    start = at = (0.0, 0.0)
    for operator, points in path.segments:
        to = points[-1] if points else start
        if operator == "m":
            start = to
        elif operator in ("c", "v", "y") or min(abs(to[0] - at[0]), abs(to[1] - at[1])) > THIN:
            yield path.bbox, False
            return
        else:
            sides.append(around([at, to]))
        at = to
    for side in sides:
        yield side, True


def unread_at(what: Unread, rect: Rect, beside: Letter) -> Letter:
    """A sign that holds the place of something on a letter's line."""
    return Letter(what.sign, rect[0], rect[2], beside.base, beside.size)
