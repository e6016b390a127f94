"""Screen data sets: no method mistake may be marked right, and no decision may hang on rounding."""

from __future__ import annotations

from functools import cached_property

from handfit.core.formulas.rounding import UP, Window, Written, places, rounder, shown
from handfit.core.marking.search.efforts import CUTTING, LIKELY
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.replay_search import ReplaySearch
from handfit.core.marking.search.suspects import suspects
from handfit.core.model.choices import Region
from handfit.core.model.problem import Problem
from handfit.core.model.steps import Kind, Step, Summary
from handfit.core.model.values import Values
from handfit.core.regression.exercise import Exercise

DECISION_MARGIN = 1.12
"""How many times larger or smaller than its critical value a t must be. Cutting off a standard error moves it 10%."""
OUT_OF_REACH = 0.3
FAR_DRIFT = 0.1


class Screen:
    """The work of a student who gets every asked step right on this data."""

    def __init__(self, exercise: Exercise, problem: Problem) -> None:
        self.method = exercise.method
        self.truth = Values.of(exercise.method, problem)
        self.steps = [step for step in self.method.in_order if step.numeric]

    @cached_property
    def search(self) -> ReplaySearch:
        evidence = Evidence(self.truth)
        for step in self.steps:
            value = evidence.unrounded[step.id] = self.truth[step.id]
            decimals = self.method.decimals[step.id]
            written = rounder(UP, decimals, step.figures)(value)
            evidence.written[step.id] = Written(written, places(value, decimals, step.figures))
        return ReplaySearch(evidence)

    def is_decisive(self) -> bool:
        """Whether each asked decision is far enough from its critical value that no rounding can turn it."""
        ratios = [
            abs(self.truth[statistic] / self.truth[threshold]) ** (0.5 if region is Region.LARGE_SQUARE else 1)
            for statistic, threshold, region in {step.criteria[0] for step in self.method.asked if step.criteria}
        ]
        return not any(1 / DECISION_MARGIN < ratio < DECISION_MARGIN for ratio in ratios)

    def exposes_mistakes(self, thoroughly: bool) -> bool:
        """Whether no known mistake could earn credit.

        `thoroughly` also screens mistakes in scratch work, and those that much ordinary data cannot tell apart.
        """
        asked = frozenset(step.id for step in self.steps)
        doubtful: list[tuple[Step, float]] = []
        known: dict[str, float] = {}
        for step in self.steps:
            right = self.truth[step.id]
            unit = 10.0 ** -places(right, self.method.decimals[step.id], step.figures)
            for suspect in suspects(self.method, step, asked):
                direct = not suspect.routes
                if not thoroughly and not (direct and suspect.mistake.separable):
                    continue
                if not direct and (suspect.routes[0] is not step.routes[0] or not suspect.mistake.separable):
                    continue
                for value in suspect._replace(routes=suspect.routes[:1]).values(known, self.truth):
                    if abs(value - right) < (0.5 if step.is_count else 2) * unit:
                        return False
                    reach = 10 * unit if step.summary is Summary.MEAN else OUT_OF_REACH * abs(right)
                    if direct and not step.is_count and abs(value - right) < reach:
                        doubtful.append((step, value))
            known[step.id] = right
        return not any(self._passes(step, value) for step, value in doubtful)

    def _passes(self, step: Step, value: float) -> bool:
        """Whether a mistake's number, however it is rounded, could earn any credit."""
        decimals = self.method.decimals[step.id]
        text = shown(value, decimals, step.figures).rstrip("0") if value % 1 else str(int(value))
        coarse = Written(float(text), len(text.partition(".")[2])).coarse_window(decimals, step.figures)
        unit = 10.0 ** -places(value, decimals, step.figures)
        near = Window(value - 1.5 * unit, value + 1.5 * unit)
        if coarse and coarse.holds(self.truth[step.id]):
            return True
        # Rounding what a proportion comes from moves it by only a few units of the coarsest place.
        coarsest = max([unit, *(10.0 ** -self.method.decimals[name] for name in step.search.moved_most_by)])
        far = step.kind is Kind.PROPORTION and abs(value - self.truth[step.id]) > 5 * coarsest
        return not far and self.search.in_reach(step, near)

    def drifting(self) -> list[str]:
        """The asked steps that honest rounding, on the usual route, can move far from the exact value."""
        found = []
        for step in self.steps:
            right, unit = self.truth[step.id], 10.0 ** -self.method.decimals[step.id]
            route = self.method.printed_route(step)
            reached = [
                value for effort in (LIKELY, CUTTING) for value in self.search.replay(effort).follow(step, route)
            ]
            if any(abs(value - right) > max(FAR_DRIFT * abs(right), 3 * unit) for value in reached):
                found.append(step.id)
        return found
