"""List what honest work can give for a step, for a quiz that must say beforehand which numbers it accepts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, product

from handfit.core.formulas.formula import FAILURES, Formula
from handfit.core.formulas.rounding import Precision
from handfit.core.marking.candidates import Budget, Candidate, Ends
from handfit.core.marking.search.accounts import FAULTLESS, Hypothesis
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.habits import CUT, PRINTED_RULE, UP, WHOLE, Habit, any_way, one_way
from handfit.core.marking.search.plans import Plan, Source
from handfit.core.model.steps import Step
from handfit.core.model.values import Values

MOST_COMBINATIONS = 64


class _AllResults(Budget):
    """Here the ends of a candidate are not only its extremes, but its results, the likeliest first."""

    def _joined(self, ends: Sequence[Ends]) -> Ends:
        return tuple(dict.fromkeys(chain(*ends)))

    def _worked_out(self, formula: Formula, inputs: Sequence[Ends]) -> Ends:
        sizes = [*map(len, inputs)]
        while math.prod(sizes) > MOST_COMBINATIONS and (longest := max(sizes[formula.levels :])) > 3:
            sizes[sizes.index(longest, formula.levels)] = max(longest * 3 // 4, 3)
        with suppress(*FAILURES):
            # Backwards, so that each rounding of the likeliest value comes before the next value.
            combinations = product(*reversed([*map(_spread, inputs, sizes)]))
            return tuple(dict.fromkeys(formula.rounding(*reversed(values)) for values in combinations))
        return ()


def _spread(values: Ends, size: int) -> Ends:
    """So many of some values: the likeliest, and then an even spread of the rest."""
    if len(values) <= size:
        return values
    kept = max(size // 2, min(size - 2, 3))
    rest, room = sorted(values[kept:]), size - kept
    return *values[:kept], *[rest[place * (len(rest) - 1) // (room - 1)] for place in range(room)]


@cache
def _whole_or_rounded(precision: Precision) -> Candidate:
    return any_way([WHOLE, one_way(UP, precision), one_way(CUT, precision)])


class Listing(Hypothesis):
    """The work of students who leave each value whole, or round or cut it off as an answer."""

    def __init__(self, truth: Values) -> None:
        super().__init__(Evidence(truth), FAULTLESS, Habit(PRINTED_RULE, as_answers=True), _AllResults(0))

    def every_result(self, step: Step) -> list[float]:
        return [value for results in self.results(Source(step.id)) for value in results.ends]

    def __missing__(self, source: Source) -> Candidate:
        """Scratch work with two more decimals is as good as exact. An answer may be used as it was written."""
        if not source.delicate:
            return super().__missing__(source)
        if source.name in self.method.asked_ids and not self.method.settings.has_first_rule:
            return self[source._replace(delicate=False)]
        return Candidate(self.evidence.truth[source.name])

    def _rounding(self, step: Step, source: Source) -> Candidate:
        return _whole_or_rounded(self.method.precision[step.id])

    def _cell_roundings(self, plan: Plan, level: int) -> Candidate:
        return WHOLE if plan.delicate else _whole_or_rounded(self.method.precision[plan.step])
