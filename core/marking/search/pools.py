"""A pool: the values that a student may hold for one step, likeliest first, each with the errors to blame for it."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from handfit.core.formulas.rounding import Window
from handfit.core.marking.causes import Blame

Pool = dict[Any, Blame]
"""A value is a float or a `Span`. For a column it is a tuple of floats, and for a given, whatever that is."""
LARGEST = 1e100


class Span(NamedTuple):
    """A value whose last digits are unknown, by its two ends. Spans from one slip move together, end for end."""

    first: float
    last: float


def span(first: float, last: float) -> float | Span:
    return first if first == last else Span(first, last)


def ends(value: float | Span) -> tuple[float, float]:
    return (min(value), max(value)) if isinstance(value, Span) else (value, value)


def extent(pool: Pool) -> Window:
    reached = [end for value in pool for end in (value if type(value) is Span else (value,))]
    return Window(min(reached), max(reached))


def within(pool: Pool, window: Window) -> Pool:
    low, high = window
    return {
        value: blame
        for value, blame in pool.items()
        if (min(value) <= high and max(value) >= low if type(value) is Span else low <= value <= high)
    }


def interleaved(pools: Sequence[Pool]) -> Pool:
    """One pool from several, taken in turn."""
    filled = list(filter(None, pools))
    if len(filled) == 1:
        return filled[0]
    merged: Pool = {}
    for pool in reversed(filled):
        merged |= pool
    return {value: merged[value] for value in in_turn(filled)}


def in_turn(groups: Sequence[Collection[Any]]) -> list[Any]:
    """The likeliest value of each group, then the next of each, and so on."""
    if len(groups) == 1:
        return [*groups[0]]
    return [value for row in zip_longest(*groups) for value in row if value is not None]


def clipped(pool: Pool, window: Window) -> Pool:
    def clip(end: float) -> float:
        return min(max(end, window.low), window.high)

    return {span(*map(clip, value)) if type(value) is Span else value: blame for value, blame in pool.items()}


def thinned(pool: Pool, size: int, grain: float) -> Pool:
    """At most `size` numbers and half as many spans."""
    if len(pool) == 1:
        return pool
    points = [value for value in pool if type(value) is not Span]
    spans = [value for value in pool if type(value) is Span] if len(points) < len(pool) else []
    return {value: pool[value] for value in spread_out(points, size, grain) + _spread(spans, max(3, size // 2), 1)}


def spread_out(numbers: Sequence[float], size: int, grain: float) -> list[float]:
    """At most `size` numbers: the likeliest for half of them, then the extremes and an even spread.

    Numbers that differ by less than a relative `grain` count as one.
    """
    if len(numbers) < 2:
        return [*numbers]
    start = numbers[0]
    unit = abs(start) * grain or 1e-13
    firsts: dict[float, float] = {}
    for value in dict.fromkeys(numbers):
        if (place := ((value - start) / unit + 0.5) // 1) not in firsts:
            firsts[place] = value
    return _spread([*firsts.values()], size, size // 2)


def _spread(values: list[Any], size: int, keep: int) -> list[Any]:
    if len(values) <= size:
        return values
    rest, room = sorted(values[keep:]), size - keep
    return values[:keep] + [rest[i * (len(rest) - 1) // (room - 1)] for i in range(room)]


def trimmed(pools: Sequence[Collection[Any]], combinations: int, to_extremes: bool = False) -> Sequence[Any]:
    """Shorten the longest pools until there are few enough combinations."""
    sizes = tuple(map(len, pools))
    if math.prod(sizes) <= combinations:
        return pools
    if to_extremes:
        return [pool if len(pool) < 3 else dict.fromkeys((min(pool, key=ends), max(pool, key=ends))) for pool in pools]
    return list(map(_first, pools, _shortened(sizes, combinations)))


@lru_cache(maxsize=8192)
def _shortened(sizes: tuple[int, ...], combinations: int) -> list[int]:
    left = list(sizes)
    while math.prod(left) > combinations and (longest := max(left)) > 2:
        left[left.index(longest)] = longest * 7 // 8
    return left


def _first(pool: Collection[Any], size: int) -> list[Any]:
    """The likeliest values of a pool, among them its likeliest span. A plain list has no spans."""
    if isinstance(pool, list):
        return pool[:size]
    return [*islice(pool, size), *islice((value for value in islice(pool, size, None) if type(value) is Span), 1)]
