"""How a handed-in page lies, so that a margin can be set out upright whatever its size and rotation."""

import math
from typing import NamedTuple

from handfit.grader.documents.document import Rect
from handfit.grader.documents.pdf_pages import around

Matrix = tuple[float, float, float, float, float, float]
LONG_SIDE = 842
"""Every page is laid out as if it were as long as A4, so that the notes grow and shrink with it."""
MARGIN = 200
DIRECTIONS = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}


class Area(NamedTuple):
    """A rectangle on the upright page, measured from its top left corner."""

    left: float
    top: float
    width: float
    height: float


class Frame(NamedTuple):
    """`shown` is the part of a page that viewers show. Turning it clockwise by `turn` degrees sets it upright."""

    shown: Rect
    turn: int

    @property
    def matrix(self) -> Matrix:
        """From the upright page, measured from its bottom left corner, to the page's own coordinates."""
        left, bottom, right, top = self.shown
        x, y = {0: (left, bottom), 90: (right, bottom), 180: (right, top), 270: (left, top)}[self.turn]
        across, up = (part * max(right - left, top - bottom) / LONG_SIDE for part in DIRECTIONS[self.turn])
        return across, up, -up, across, x, y

    @property
    def size(self) -> tuple[float, float]:
        """The upright page's width and height, without the margin."""
        left, bottom, right, top = transformed(self.shown, _inverse(self.matrix))
        return right - left, top - bottom

    @property
    def with_margin(self) -> Rect:
        width, height = self.size
        return transformed((0, 0, width + MARGIN, height), self.matrix)

    def area(self, rect: Rect) -> Area:
        left, bottom, right, top = transformed(rect, _inverse(self.matrix))
        return Area(left, self.size[1] - top, right - left, top - bottom)


def turn_of(across: float, up: float) -> int:
    """The turn that makes text level, if it runs this way."""
    return round(math.degrees(math.atan2(up, across)) / 90) * 90 % 360


def transformed(rect: Rect, matrix: Matrix) -> Rect:
    """The smallest rectangle around the image of this one."""
    a, b, c, d, e, f = matrix
    return around((a * x + c * y + e, b * x + d * y + f) for x in rect[::2] for y in rect[1::2])


def _inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    det = a * d - b * c
    return d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det
