"""Look for a calculation that gives a written number: the likeliest first, and harder only where it could pay."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from handfit.core.formulas.rounding import Window
from handfit.core.marking.search.efforts import BOUNDING, LIKELY, Effort
from handfit.core.marking.search.evidence import Evidence, OutOfBudget
from handfit.core.marking.search.pools import Pool, extent, within
from handfit.core.marking.search.replay import Replay
from handfit.core.model.steps import Route, Step

MARGIN = 0.1


class Match(NamedTuple):
    route: Route
    values: Pool


class ReplaySearch:
    """The replays of one piece of work, one for each effort, made as they are needed."""

    def __init__(self, evidence: Evidence, base: ReplaySearch | None = None, seeds: Mapping[str, Pool] = {}) -> None:
        self.evidence, self.base, self.seeds = evidence, base, dict(seeds)
        self._replays: dict[Effort, Replay] = {}

    def replay(self, effort: Effort) -> Replay:
        if effort not in self._replays:
            self._replays[effort] = Replay(
                self.evidence, effort, self.base.replay(effort) if self.base else None, self.seeds
            )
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
        return self.evidence.spent > self.evidence.budget

    def match(self, step: Step, window: Window, effort: Effort = LIKELY) -> Match | None:
        """The first route that reaches the window at this effort."""
        if step.id in self.seeds and (found := sound(step, within(self.seeds[step.id], window))):
            return Match(step.routes[0], found)
        for route, results in self.replay(effort).results(step):
            if results and (found := sound(step, within(results, window))):
                return Match(route, found)
        return None

    def match_thoroughly(self, step: Step, window: Window, efforts: Sequence[Effort]) -> Match | None:
        """Try rarer habits in turn, until the budget is spent."""
        if (not self.exhausted or efforts[0] in self._replays) and self.in_reach(step, window):
            with suppress(OutOfBudget):
                return next(filter(None, (self.match(step, window, effort) for effort in efforts)), None)
        return None

    def find(self, step: Step, window: Window, efforts: Sequence[Effort]) -> Match | None:
        """The likely calculations, and failing those the rarer ones."""
        return self.match(step, window) or self.match_thoroughly(step, window, efforts)

    def in_reach(self, step: Step, window: Window) -> bool:
        """Whether the window lies between, or close to, the extremes that rounding can reach on some route."""
        return any(results and near(results, window) for _, results in self.replay(BOUNDING).results(step))


def near(results: Pool, window: Window) -> bool:
    low, high = extent(results)
    margin = MARGIN * (high - low)
    return window.low <= high + margin and window.high >= low - margin


def sound(step: Step, pool: Pool) -> Pool:
    """A step cannot follow from its own error."""
    return {value: blame for value, blame in pool.items() if step.id not in blame}
