"""How precise a number must be, the ways in which people round, and which values a written number can stand for."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from math import trunc
from typing import NamedTuple

from handfit.core.formulas.exact import Real
from handfit.core.formulas.formula import NOISE

FEWEST_FIGURES = 2
"""Significant figures that an answer keeps, however few decimals are asked."""
EXACT = 99
"""The `decimals` of a number that was written as a fraction."""
TWICE_ROUNDED = 0.55
"""How far below a number, in units of its last place, a value can lie and still reach it by rounding twice."""
SLACK = 1e-7
"""The share of its last place by which float arithmetic can have moved a value."""
DECADES = [10.0**power * (1 - 1e-12) for power in range(-150, 150)]


class Precision(NamedTuple):
    """At least so many `decimals`, and at least so many significant `figures`. Either may be left out.

    If `enough` is set, an answer may stop at that many significant figures, even before the decimals.

    >>> Precision(decimals=2, figures=2).places(0.0231), Precision(figures=3).places(12345.6)
    (3, -2)
    """

    decimals: int = -EXACT
    figures: int = 0
    enough: int = 0

    @property
    def by_figures(self) -> bool:
        """Whether it names no number of decimals."""
        return self.decimals == -EXACT

    def places(self, value: float) -> int:
        """The decimal place to which a value is rounded. Tens are place -1."""
        decimals, figures, _ = self
        size = abs(value)
        if not figures or (size >= 1 and decimals >= figures - 1):
            return decimals
        if not size:
            return max(decimals, 0)
        return max(decimals, figures - 1 - math.floor(math.log10(size) + 1e-12))

    def longer(self, digits: int) -> Precision:
        decimals = self.decimals if self.by_figures else self.decimals + digits
        return Precision(decimals, self.figures + digits if self.figures else 0)

    def fewest_places(self, value: float) -> int:
        """The place at which an answer may stop."""
        return min(self.places(value), Precision(figures=self.enough).places(value) if self.enough else EXACT)

    def unit(self, value: float) -> float:
        """The size of a value's last place."""
        return 10.0 ** -self.places(value)

    def near(self, value: float, share: float, units: float) -> Window:
        """What lies within a share of a value, or within so many units of its last place if that is further."""
        return Window.around(value, max(share * abs(value), units * self.unit(value)))


LEAST_PRECISION = Precision(figures=FEWEST_FIGURES)


class RoundingMode(Enum):
    HALF_UP = "half up"
    HALF_EVEN = "half even"
    CUT = "cut off"
    AWAY = "away from zero"
    """Nobody rounds like this. With `CUT`, it bounds what the other ways can give."""


@cache
def rounder(mode: RoundingMode, *precisions: Precision) -> Callable[[float], float]:
    """A function that rounds in this way, to the coarsest of the precisions. Searches call it for every table cell."""
    push = {RoundingMode.CUT: SLACK, RoundingMode.AWAY: 1 - SLACK}.get(mode, 0.5 + SLACK)
    scales: dict[int, float] = {}

    @lru_cache(maxsize=256)
    def rounded(value: float) -> float:
        decade = bisect(DECADES, abs(value))
        if decade not in scales:
            scales[decade] = 10.0 ** min(one.places(DECADES[decade - 1] * 2) for one in precisions)
        scale = scales[decade]
        units = value * scale
        if mode is RoundingMode.HALF_EVEN and abs(units % 1 - 0.5) < SLACK:
            return 2 * round(units / 2) / scale
        return trunc(units + push if units > 0 else units - push) / scale

    return rounded


class Window(NamedTuple):
    """The values, ends included, that a written number can stand for."""

    low: float
    high: float

    @classmethod
    def around(cls, value: float, distance: float) -> Window:
        return cls(value - distance, value + distance)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def widened(self, by: float) -> Window:
        return Window(self.low - by, self.high + by)

    def shared_with(self, other: Window) -> Window:
        """The values that lie in both. If there are none, its ends are the wrong way round."""
        return Window(max(self.low, other.low), min(self.high, other.high))


EMPTY = Window(1, 0)


class Written(NamedTuple):
    """A number as a student wrote it: its value, and how many decimals it shows."""

    value: float
    decimals: int

    @classmethod
    def rounded(cls, value: float, asked: Precision) -> Written:
        """A value as it is written at the asked precision."""
        return cls(rounder(RoundingMode.HALF_UP, asked)(value), max(asked.places(value), 0))

    @property
    def last_place(self) -> int:
        """The place of its last digit. Closing zeros of a whole number may only hold places, as in 9960 for 9963.64."""
        place = self.decimals
        while -15 < place <= 0 and self.value and self.value % 10.0 ** (1 - place) == 0:
            place -= 1
        return place

    def is_one_figure_of(self, value: float) -> bool:
        """Whether it is that value, rounded until fewer than two significant figures are left."""
        return (
            0 <= self.decimals < LEAST_PRECISION.places(value) and abs(self.value - value) <= 0.5 * 10.0**-self.decimals
        )

    def checked_places(self, asked: Precision) -> int:
        """The place up to which it must be right. Digits before the point are checked even if fewer are asked."""
        places = asked.places(self.value)
        if places < 0:
            return max(places, min(self.last_place, 0))
        if asked.enough and (self.decimals < places or not self.decimals):
            return min(places, max(self.last_place, asked.fewest_places(self.value)))
        return places

    def window(self, asked: Precision) -> Window:
        """What rounds or is cut off to this number at the asked precision. Further digits are rounded away first."""
        if not self.value and asked.figures:
            return Window(0.0, 0.0)
        return self._around(self.checked_places(asked), cut=True)

    def full_window(self, asked: Precision, cut: bool = True) -> Window:
        """What gives every digit of this number, up to four more than are asked."""
        if not self.value:
            return self.window(asked)
        places = self.checked_places(asked)
        return self._around(max(min(self.last_place, places + 4), places), cut)

    def rounded_from(self, asked: Precision, mode: RoundingMode) -> Window:
        """What gives every digit of this number when it is rounded once, in that way."""
        if mode is not RoundingMode.CUT:
            return self.full_window(asked, cut=False)
        low, high = self.full_window(asked)
        near = self.value * (1 - NOISE)
        return Window(near, high) if self.value > 0 else Window(low, near)

    def coarse_window(self, asked: Precision, whole: bool = False) -> Window | None:
        """What this number stands for if it has fewer digits than asked, but enough to be a rounding.

        That takes two significant figures, or the asked decimals. Where the right value is `whole`, closing zeros
        hold places only after three figures: with fewer it cannot be told from a slip.
        """
        size = abs(self.value)
        fewest = Precision(figures=FEWEST_FIGURES + whole).places(size)
        shown = max(self.last_place, min(fewest, self.decimals))
        if not size or shown >= self.checked_places(asked):
            return None
        if shown < LEAST_PRECISION.places(size) and (asked.by_figures or shown < asked.decimals):
            return None
        near, own = self._around(shown, cut=False), self._around(self.decimals, cut=True)
        return Window(min(near.low, own.low), max(near.high, own.high))

    def _around(self, decimals: int, cut: bool) -> Window:
        value, shown = self
        unit, size = 10.0**-decimals if decimals < 300 else 1e-300, abs(value)
        slack = unit * SLACK if unit * SLACK > size * NOISE else size * NOISE
        lower = upper = size
        if shown > decimals and size < unit * 1e15:
            lower, upper = (size / unit + 0.5 - SLACK) // 1 * unit, (size / unit + 0.5 + SLACK) // 1 * unit
        if not cut:
            low, high = lower - unit / 2 - slack, upper + unit / 2 + slack
        else:
            low, high = lower - TWICE_ROUNDED * unit - slack, upper + unit - slack
            high = high if high > size + slack else size + slack
        if not lower:
            low = -high
        return Window(low, high) if value >= 0 else Window(-high, -low)


def fixed(value: Real, decimals: int, trim: bool = False) -> str:
    """A value rounded half up to a decimal place, in ASCII. `trim` drops closing zeros if nothing is lost."""
    over, under = (value if type(value) is Fraction else Decimal(f"{value:.15g}")).as_integer_ratio()
    zeros, decimals = max(-decimals, 0), max(decimals, 0)
    units, rest = divmod(abs(over) * 10**decimals, under * 10**zeros)
    digits = str((units + (2 * rest >= under * 10**zeros)) * 10**zeros).zfill(decimals + 1)
    text = f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits
    if trim and decimals and not rest:
        text = text.rstrip("0").rstrip(".")
    return f"-{text}" if over < 0 and text.strip("0.") else text


def shown_places(value: Real, asked: Precision) -> int:
    """The place to which a right answer is printed. A whole number is printed in full."""
    places = asked.places(float(value))
    return max(places, 0) if value % 1 == 0 else places


def shown(value: Real, asked: Precision) -> str:
    """A value at its asked precision."""
    return fixed(value, shown_places(value, asked), trim=True)


def minus(number: str) -> str:
    """A number with a typographic minus sign, for print."""
    return number.replace("-", "−")


def whole_scale(values: Collection[float], scales: Sequence[int]) -> int:
    """The first scale that makes every value whole, or else the last, for a service that takes only whole points."""
    return next((s for s in scales if all(abs(value * s - round(value * s)) < 1e-9 for value in values)), scales[-1])
