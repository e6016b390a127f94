"""The ways in which people round, and which values a written number can stand for."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache
from math import trunc
from typing import NamedTuple

from handfit.core.formulas.exact import Real
from handfit.core.formulas.formula import NOISE

FIGURES = 2
"""Significant figures that an answer keeps, however few decimals are asked."""
EXTRA_IN_SCRATCH = 2
"""Further decimals that a route which magnifies rounding needs where the sheet does not show it."""
EXACT = 99
"""The `decimals` of a number that was written as a fraction."""
TWICE_ROUNDED = 0.55
"""How far below a number, in units of its last place, a value can lie and still reach it by rounding twice."""
SLACK = 1e-7
"""The share of its last place by which float arithmetic can have moved a value."""
DECADES = [10.0**power * (1 - 1e-12) for power in range(-300, 3)]


class RoundingMode(Enum):
    HALF_UP = "half up"
    HALF_EVEN = "half even"
    CUT = "cut off"


class Habit(NamedTuple):
    """A way of rounding, to `extra` more decimals than asked."""

    mode: RoundingMode
    extra: int = 0


UP, EVEN, CUT = Habit(RoundingMode.HALF_UP), Habit(RoundingMode.HALF_EVEN), Habit(RoundingMode.CUT)


def places(value: float, decimals: int, figures: int = FIGURES) -> int:
    """The asked precision of a value: `decimals`, or more if that would leave too few significant figures."""
    size = abs(value)
    if not figures or not size or (size >= 1 and decimals >= figures - 1):
        return decimals
    return max(decimals, figures - 1 - math.floor(math.log10(size) + 1e-12))


@cache
def rounder(habit: Habit, decimals: int, figures: int = FIGURES) -> Callable[[float], float]:
    """A function that rounds by this habit. Searches call it for every table cell, so each kind does the least."""
    push = SLACK if habit.mode is RoundingMode.CUT else 0.5 + SLACK
    usual, small = 10.0 ** (decimals + habit.extra), 10.0 ** (figures - 1 - decimals)

    def pushed(value: float, scale: float = usual) -> float:
        return trunc(value * scale + (push if value > 0 else -push)) / scale

    def to_even(value: float, scale: float = usual) -> float:
        units = value * scale
        return (2 * round(units / 2) if abs(units % 1 - 0.5) < SLACK else round(units)) / scale

    to_decimals = to_even if habit.mode is RoundingMode.HALF_EVEN else pushed

    scales: dict[int, float] = {}

    def to_figures(value: float) -> float:
        if value >= small or value <= -small:
            return to_decimals(value)
        decade = bisect(DECADES, abs(value))
        if decade not in scales:
            scales[decade] = 10.0 ** min(places(DECADES[decade] / 2, decimals, figures) + habit.extra, 300)
        return to_decimals(value, scales[decade])

    return to_figures if figures else to_decimals


class Window(NamedTuple):
    """The values, ends included, that a written number can stand for."""

    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def widened(self, by: float) -> Window:
        return Window(self.low - by, self.high + by)


class Written(NamedTuple):
    """A number as a student wrote it: its value, and how many decimals it shows."""

    value: float
    decimals: int

    def window(self, decimals: int, figures: int = FIGURES, cut: bool = True) -> Window:
        """What rounds or is cut off to this number at the asked precision. Further digits are rounded away first."""
        if not self.value and figures:
            return Window(0.0, 0.0)
        return self._around(places(self.value, decimals, figures), cut)

    def serves(self, decimals: int, fine: bool) -> bool:
        """Whether a student can go on with this very number, in work that may have to be `fine`."""
        return not fine or self.decimals >= decimals + EXTRA_IN_SCRATCH

    def is_short(self, decimals: int, figures: int) -> bool:
        """Whether it stops at the asked precision. Its writer then goes on with no other rounding but a longer one."""
        return self.decimals <= places(self.value, decimals, figures)

    def full_window(self, decimals: int, figures: int = FIGURES) -> Window:
        """What gives every digit of this number, further digits too."""
        return self._around(max(min(self.decimals, decimals + 8), places(self.value, decimals, figures)), True)

    def coarse_window(self, decimals: int, figures: int = FIGURES, whole: bool = False) -> Window | None:
        """What this number stands for if it has fewer digits than asked, but enough to be a rounding.

        Closing zeros of a whole number may be place-holders (9960 for 9963.64). Where the right value is `whole`,
        two figures are too few to tell that from a slip.
        """
        size, shown = abs(self.value), self.decimals
        if shown >= places(size, decimals, figures) or not size or shown < places(size, -EXACT):
            return None
        fewest = places(size, -EXACT, FIGURES + whole)
        while fewest < shown <= 0 and size % 10.0 ** (1 - shown) == 0:
            shown -= 1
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
    """A value rounded half up to so many decimals, in ASCII. `trim` drops closing zeros if nothing is lost."""
    over, under = (value if type(value) is Fraction else Decimal(f"{value:.15g}")).as_integer_ratio()
    units, rest = divmod(abs(over) * 10**decimals, under)
    digits = str(units + (2 * rest >= under)).zfill(decimals + 1)
    text = f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits
    if trim and decimals and not rest:
        text = text.rstrip("0").rstrip(".")
    return f"-{text}" if over < 0 and text.strip("0.") else text


def shown(value: Real, decimals: int, figures: int = FIGURES) -> str:
    """A value at its asked precision."""
    return fixed(value, places(float(value), decimals, figures), trim=True)


def minus(number: str) -> str:
    """A number with a typographic minus sign, for print."""
    return number.replace("-", "−")


def whole_scale(values: Collection[float], scales: Sequence[int]) -> int:
    """The first scale that makes every value whole, or else the last, for a service that takes only whole points."""
    return next((s for s in scales if all(abs(value * s - round(value * s)) < 1e-9 for value in values)), scales[-1])
