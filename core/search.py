"""Look for a calculation that gives a written number: the likeliest first, and harder only where it could pay."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from handfit.core.declarations import Route, Step
from handfit.core.replay import BOUNDING, LIKELY, MIXED, STEADY, Effort, Pool, Replay, Work, ends, within
from handfit.core.rounding import Window

BUDGET = 60_000
"""Evaluations that fruitless searches may spend on one problem. Past it, only likely calculations are tried."""
THOROUGH = (*STEADY, MIXED)
MARGIN = 0.3


class Match(NamedTuple):
    route: Route
    values: Pool


class Search:
    """The replays of one piece of work, one for each effort, made as they are needed."""

    def __init__(self, work: Work, base: Search | None = None, seeds: Mapping[str, Pool] = {}) -> None:
        self.work, self.base, self.seeds = work, base, dict(seeds)
        self._replays: dict[Effort, Replay] = {}

    def replay(self, effort: Effort) -> Replay:
        if effort not in self._replays:
            self._replays[effort] = Replay(self.work, effort, self.base and self.base.replay(effort), self.seeds)
        return self._replays[effort]

    def sow(self, name: str, values: Pool) -> None:
        """Add values that the student may have gone on with."""
        self.seeds[name] = self.seeds.get(name, {}) | values
        self.forget_from(name)

    def forget_from(self, name: str) -> None:
        for replay in self._replays.values():
            replay.forget_from(name)

    @property
    def exhausted(self) -> bool:
        return self.work.spent > BUDGET

    def match(self, step: Step, window: Window, effort: Effort = LIKELY) -> Match | None:
        """The first route that reaches the window at this effort. A step cannot follow from its own error."""
        if step.id in self.seeds and (found := _sound(step, within(self.seeds[step.id], window))):
            return Match(step.routes[0], found)
        for route, results in self.replay(effort).results(step):
            if results and (found := _sound(step, within(results, window))):
                return Match(route, found)
        return None

    def match_thoroughly(self, step: Step, window: Window, efforts: Iterable[Effort] = THOROUGH) -> Match | None:
        if self.exhausted or not self.in_reach(step, window):
            return None
        before = self.work.spent
        for effort in efforts:
            if found := self.match(step, window, effort):
                self.work.spent = before + (self.work.spent - before) // 4
                return found
        return None

    def in_reach(self, step: Step, window: Window) -> bool:
        """Whether the window lies between, or close to, the extremes that rounding can reach on some route."""
        for _, results in self.replay(BOUNDING).results(step):
            if results:
                reached = [end for value in results for end in ends(value)]
                low, high = min(reached), max(reached)
                margin = MARGIN * (high - low)
                if window.low <= high + margin and window.high >= low - margin:
                    return True
        return False


def _sound(step: Step, pool: Pool) -> Pool:
    return {value: blame for value, blame in pool.items() if step.id not in blame}


def solve(function: Callable[[float], float], target: float, start: float) -> float:
    """Where a smooth function reaches a target, by secants from a nearby start. Raises `ArithmeticError` if not."""
    before, after = start, start * 1.01 + 1e-9
    miss = function(before) - target
    for _ in range(12):
        miss, earlier = function(after) - target, miss
        if abs(miss) <= 1e-9 * abs(target):
            return after
        before, after = after, after - miss * (after - before) / (miss - earlier)
    raise ArithmeticError("no solution nearby")
