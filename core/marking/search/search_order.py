"""Decide which searches to run for a number that is not the exact one, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from handfit.core.formulas.rounding import Window
from handfit.core.marking.causes import BLAMELESS, Blame
from handfit.core.marking.search.efforts import LOOSE, SINGLE, STRICT, WIDE
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.habit_search import HabitSearch
from handfit.core.marking.search.pools import LARGEST, Pool
from handfit.core.marking.search.replay_search import Match, ReplaySearch, sound
from handfit.core.marking.search.suspects import scratch_behind
from handfit.core.model.method import Method, per_method
from handfit.core.model.steps import Route, Step
from handfit.core.model.verdicts import Verdict

VERY_NEAR = 0.005
NEAR = 0.03
"""This close to the exact value, rounding is so likely a cause that some is tried without a check of its reach."""
FAR = 0.25
"""This far from the exact value, an earlier error is a likelier cause than rounding."""

Explanation = list[float] | Match | None
"""The honest results behind a number, or else how it follows from an error."""


class Sought(NamedTuple):
    """`gap` is how far the number lies from the exact one, as a share of itself."""

    step: Step
    window: Window
    gap: float


@per_method
def _laid_out(method: Method, step: Step) -> bool:
    """Whether the sheet asks for nearly all that leads to a step, which keeps every pool on the way small."""
    return sum(not other.is_count for other in method.scratch(step)) < 2


class SearchOrder:
    """`honest` replays the work as it should have gone, and `own` what follows from the student's errors."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.method = evidence, evidence.truth.method
        self.honest = ReplaySearch(evidence)
        self.own = ReplaySearch(evidence, self.honest)

    @cached_property
    def habits(self) -> HabitSearch:
        return HabitSearch(self.evidence)

    def explain(self, step: Step, value: float, window: Window) -> Explanation:
        """Cheap searches come first. Where both earn the same, a carried value is taken before a rare rounding."""
        sought = Sought(step, window, abs(value - self.evidence.truth[step.id]) / (abs(value) or 1 / LARGEST))
        if not self.own.seeds:
            return self._likely(sought) or self._steady(sought) or self._rare(sought)
        credit = self.method.credit
        order: tuple[Callable[[Sought], Explanation], ...]
        if credit[Verdict.CARRIED] < credit[Verdict.CORRECT]:
            order = (self._likely, self._steady, self._rare, self._carried, self._rarely_carried)
        elif sought.gap > FAR:
            order = (self._carried, self._rarely_carried, self._likely, self._steady, self._rare)
        else:
            order = (self._likely, self._carried, self._steady, self._rarely_carried, self._rare)
        return next(filter(None, (search(sought) for search in order)), None)

    def carried(self, step: Step, window: Window) -> Match | None:
        sought = Sought(step, window, 0)
        return self._carried(sought) or self._rarely_carried(sought)

    def _likely(self, sought: Sought) -> Explanation:
        step, window, gap = sought
        found = self.habits.likeliest(step, window)
        if not found and gap < NEAR:
            tiers = [SINGLE]
            if not self.own.seeds and _laid_out(self.method, step):
                tiers.append(LOOSE)
            if not self.own.seeds and gap < VERY_NEAR:
                tiers.append(STRICT)
            found = self.habits.common(step, window, *tiers)
        if not found and (match := self.honest.match(step, window)):
            found = [*match.values]
        return found

    def _steady(self, sought: Sought) -> Explanation:
        return self.habits.common(sought.step, sought.window, SINGLE, STRICT) if self._in_reach(sought) else None

    def _rare(self, sought: Sought) -> Explanation:
        return self.habits.rare(sought.step, sought.window) if self._in_reach(sought) else None

    def _in_reach(self, sought: Sought) -> bool:
        """A sum has so little behind it that searching costs no more than finding its extremes."""
        return (sought.step.from_data and sought.gap < NEAR) or self.honest.in_reach(sought.step, sought.window)

    def _carried(self, sought: Sought) -> Match | None:
        return self.own.match(sought.step, sought.window)

    def _rarely_carried(self, sought: Sought) -> Match | None:
        step, window, _ = sought
        upstream = {
            name: sound(step, pool) for name, pool in self.own.seeds.items() if name in self.method.sources[step.id]
        }
        errors = {name: pool for name, pool in upstream.items() if pool}
        if errors and (astray := self.habits.astray(step, window, errors)):
            route, values = astray
            if blame := self._blame(route, errors):
                return Match(route, dict.fromkeys(values, blame))
        return self.own.match_thoroughly(step, window, WIDE)

    def _blame(self, route: Route, errors: Mapping[str, Pool]) -> Blame:
        """The errors that reach a route by the usual way through scratch work, or else by any way."""
        steps, scratch = self.method.steps, scratch_behind(self.method, route, self.evidence.written)
        usual = {*route.formula.inputs, *(name for step in scratch for name in steps[step].formula.inputs)}
        any_way = {name for step in scratch for name in self.method.sources[step]}
        met = usual & errors.keys() or any_way & errors.keys()
        return BLAMELESS.union(*(next(iter(errors[name].values())) for name in met))
