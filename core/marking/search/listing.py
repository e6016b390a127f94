"""List what honest work can give for a step, for a quiz that must say beforehand which numbers it accepts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, product, starmap

from handfit.core.formulas.formula import FAILURES, Formula
from handfit.core.formulas.rounding import Precision
from handfit.core.marking.search.accounts import FAULTLESS, Working
from handfit.core.marking.search.candidates import Candidate, Ends, Work
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.habits import CUT, PRINTED_RULE, UP, WHOLE, Habit, any_way, one_way
from handfit.core.marking.search.plans import Plan, Source
from handfit.core.model.steps import Step
from handfit.core.model.values import Values

MOST_COMBINATIONS = 48


class _AllResults(Work):
    """Here the ends of a candidate are not only its extremes, but its results, the likeliest first."""

    def _joined(self, ends: Sequence[Ends]) -> Ends:
        return tuple(dict.fromkeys(chain(*ends)))

    def _worked_out(self, formula: Formula, inputs: Sequence[Ends]) -> Ends:
        sizes = [*map(len, inputs)]
        while math.prod(sizes) > MOST_COMBINATIONS and (longest := max(sizes[formula.levels :])) > 3:
            sizes[sizes.index(longest, formula.levels)] = max(longest * 3 // 4, 3)
        with suppress(*FAILURES):
            return tuple(dict.fromkeys(starmap(formula.rounding, product(*map(_spread, inputs, sizes)))))
        return ()


def _spread(values: Ends, size: int) -> Ends:
    """So many of some values: the likeliest, and then an even spread from the least to the greatest."""
    if len(values) <= size:
        return values
    ordered = sorted(values)
    return values[0], *[ordered[place * (len(values) - 1) // (size - 2)] for place in range(size - 1)]


@cache
def _whole_or_rounded(precision: Precision) -> Candidate:
    return any_way([WHOLE, one_way(UP, precision), one_way(CUT, precision)])


class Listing(Working):
    """The work of students who leave each value whole, or round or cut it off as an answer."""

    def __init__(self, truth: Values) -> None:
        super().__init__(Evidence(truth), FAULTLESS, Habit(PRINTED_RULE, as_answers=True), _AllResults(0))

    def every_result(self, step: Step) -> list[float]:
        return [value for results in self.results(Source(step.id)) for value in results.ends]

    def __missing__(self, source: Source) -> Candidate:
        """Scratch work with two more decimals is as good as exact. An answer may be used as it was written."""
        if not source.delicate:
            return super().__missing__(source)
        if source.name in self.method.asked_ids and self.method.settings.scratch_figures:
            return self[source._replace(delicate=False)]
        return Candidate(self.evidence.truth[source.name])

    def _rounding(self, step: Step, source: Source) -> Candidate:
        return _whole_or_rounded(self.method.precision[step.id])

    def _cell_roundings(self, plan: Plan) -> Candidate:
        return WHOLE if plan.delicate else _whole_or_rounded(self.method.precision[plan.step])
