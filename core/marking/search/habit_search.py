"""Try rounding habits on a written number: the commonest first, and the rarer while the budget lasts."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress

from handfit.core.formulas.rounding import Window
from handfit.core.marking.search.efforts import DEEP, MIXED, SINGLE, STRICT, Effort
from handfit.core.marking.search.evidence import Evidence, OutOfBudget
from handfit.core.marking.search.plans import Source, ways_to
from handfit.core.marking.search.pools import Pool, Span
from handfit.core.marking.search.recalculation import Recalculation
from handfit.core.model.steps import Route, Step

Tier = tuple[Effort, ...]

NARROW = 0.0015
"""A window this narrow beside its number is seldom met by chance, so it can be sought among far more results."""
SHARE = 0.75
"""How much of the remaining budget a long search for one answer may take from those after it."""
CLOSE = 0.008
CROWD = 100
CROWDED = 0.003
"""A crowd is `CROWD` results or more, with neighbours this close. It counts only `CLOSE` to the exact value."""
RECOUNT = 15_000
"""Evaluations for listing a crowd, which may be needed after the budget is spent."""


class HabitSearch:
    """One sheet's recalculations. Within a tier, the habit that explained the last answer is tried first."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.method = evidence, evidence.truth.method
        self._likeliest = Recalculation(evidence, SINGLE[0])
        self._tiers: dict[Tier, list[Recalculation]] = {}
        self._failed: set[tuple[Tier, str, Window]] = set()

    def likeliest(self, step: Step, window: Window) -> list[float]:
        """Results in the window, by the quick routes and the one likeliest habit."""
        return self._likeliest.first(ways_to(self.method, Source(step.id)).quick, window)

    def common(self, step: Step, window: Window, *tiers: Tier) -> list[float]:
        """The same by every route, for the habits of each tier in turn."""
        with suppress(OutOfBudget):
            for tier in tiers:
                if found := self._tried(tier, step, window):
                    return found
        return []

    def rare(self, step: Step, window: Window) -> list[float]:
        """The same for any mix of habits, with a share of the budget."""
        narrow = window.high - window.low < NARROW * abs(window.high)
        with self._rationed():
            return self.common(step, window, MIXED, DEEP) if narrow else self.common(step, window, MIXED)

    def _rationed(self) -> AbstractContextManager[None]:
        return self.evidence.allowing(round(SHARE * (self.evidence.budget - self.evidence.spent)))

    def _tried(self, tier: Tier, step: Step, window: Window) -> list[float]:
        if (tier, step.id, window) in self._failed:
            return []
        if tier not in self._tiers:
            self._tiers[tier] = [self._likeliest if e is SINGLE[0] else Recalculation(self.evidence, e) for e in tier]
        recalculations = self._tiers[tier]
        for routes in filter(None, ways_to(self.method, Source(step.id))):
            for place, recalculation in enumerate(recalculations):
                if found := recalculation.first(routes, window):
                    recalculations.insert(0, recalculations.pop(place))
                    self._likeliest = self._tiers[SINGLE][0]
                    return found
        self._failed.add((tier, step.id, window))
        return []

    def astray(self, step: Step, window: Window, errors: Mapping[str, Pool]) -> tuple[Route, list[float]] | None:
        """A route and its results in the window, for a steady student who goes on with all of these wrong values."""
        wrong = {name: found for name, pool in errors.items() if (found := [v for v in pool if type(v) is not Span])}
        routes = [plan for plans in ways_to(self.method, Source(step.id)) for plan in plans]
        with suppress(OutOfBudget), self._rationed():
            for effort in STRICT:
                recalculation = Recalculation(self.evidence, effort, wrong)
                for plan in routes:
                    if found := recalculation.first([plan], window):
                        return plan.route, found
        return None

    def in_crowd(self, step: Step, window: Window) -> bool:
        """Whether a number is near the exact one and between close neighbours, among more than can be listed."""
        if step.from_data or not window.widened(CLOSE * abs(window.low)).holds(self.evidence.truth[step.id]):
            return False
        quick, reached = ways_to(self.method, Source(step.id)).quick, set()
        with suppress(OutOfBudget), self.evidence.allowing(RECOUNT):
            for recalculation in (one for tier in self._tiers.values() for one in tier):
                for plan in (plan for plan in quick if all(source in recalculation for source in plan.inputs)):
                    reached.update(recalculation.every(plan))
        ordered = sorted(reached)
        place = bisect(ordered, window.low)
        if len(ordered) < CROWD or not 0 < place < len(ordered):
            return False
        return ordered[place] - ordered[place - 1] <= CROWDED * abs(window.low)
