"""Axes with round ends, for printed pictures and for the plot on the self-check page."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from handfit.core.exercise import Exercise
from handfit.core.rounding import minus


class Axis(NamedTuple):
    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float, ticks: int) -> Axis:
        """Round ends that hold the values, from zero if that wastes little room."""
        low, high = min(values), max(values)
        low = 0 if 0 < low < high / 4 else low
        rough = (high - low or abs(high) or 1) / ticks
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.999)
        first = math.floor(low / step + 1e-9)
        return cls(first * step, max(math.ceil(high / step - 1e-9), first + 1) * step, step, start, end)

    def at(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low or 1) * (self.end - self.start), 1)

    def marks(self, parts: int = 1) -> list[float]:
        count = round((self.high - self.low) / self.step) * parts
        return [self.low + i * self.step / parts for i in range(count + 1)]

    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(value), minus(f"{round(value / self.step) * self.step:.10g}")) for value in self.marks()]


def extents(exercise: Exercise) -> tuple[Sequence[float], Sequence[float]]:
    if exercise.data:
        return [float(v) for v in exercise.data[0]], [float(v) for v in exercise.data[1]]
    return exercise.x.range or (0, 1), exercise.y.range or (0, 1)


def page_axes(exercise: Exercise) -> list[dict[str, object]]:
    """The x and y axes of a problem on the self-check page. Ticks are placed in thousandths of the axis."""
    axes = [Axis.around(values, 0, 1000, 6) for values in extents(exercise)]
    names = exercise.x.heading, exercise.y.heading
    return [
        {"low": a.low, "high": a.high, "ticks": a.ticks(), "name": name} for a, name in zip(axes, names, strict=True)
    ]
