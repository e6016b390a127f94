"""Judge a p-value given as a bound, and the decision of a test."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from typing import NamedTuple

from handfit.core.formulas.distributions import TABLE_COLUMNS
from handfit.core.formulas.rounding import Window
from handfit.core.marking.causes import BLAMELESS, Blame
from handfit.core.marking.findings import BoundFinding, DecisionFinding, Finding, Grounds
from handfit.core.marking.judge import Judge
from handfit.core.marking.readings import Bound, Reading
from handfit.core.marking.search.efforts import LIKELY, WIDE
from handfit.core.marking.search.plans import Source
from handfit.core.marking.search.pools import ends
from handfit.core.model.choices import Criterion
from handfit.core.model.reference import SMALLEST_P
from handfit.core.model.steps import Step
from handfit.core.model.verdicts import Verdict


def _between_columns(bound: Bound, tails: int) -> bool:
    """Whether a bound is as tight as a table allows."""
    if bound.high <= SMALLEST_P:
        return True
    gaps = [gap for columns in TABLE_COLUMNS for gap in pairwise((0, *(tails * area for area in columns), 1))]
    gaps = [gap for gap in gaps if gap[0]]
    return any(low - 1e-12 <= bound.low and bound.high <= high + 1e-12 for low, high in gaps)


def judge_bound(judge: Judge, step: Step, bound: Bound) -> BoundFinding:
    # Whether a loose bound is true is not looked into, since `< .05` would then give the decision away.
    if bound.low >= bound.high or not _between_columns(bound, judge.method.settings.tails):
        return BoundFinding(Verdict.WRONG, too_loose=True)
    window = Window(*bound)
    honest = window.holds(judge.evidence.truth[step.id]) or judge.honest.match(step, window)
    carried = None if honest else judge.own.match(step, window)
    if not honest and not carried:
        honest = judge.honest.match_thoroughly(step, window, WIDE)
        carried = None if honest else judge.own.match_thoroughly(step, window, WIDE)
    if carried:
        return BoundFinding(Verdict.CARRIED, next(iter(carried.values.values())))
    return BoundFinding(Verdict.CORRECT if honest else Verdict.WRONG)


class _OwnDecision(NamedTuple):
    """What the student's own work at these `steps` says, with any errors behind it."""

    rejects: bool
    blame: Blame
    grounds: Grounds
    steps: tuple[str, ...]


def judge_decision(
    judge: Judge, step: Step, rejects: bool, readings: Mapping[str, Reading], found: Mapping[str, Finding]
) -> DecisionFinding:
    """`found` has the findings on the steps before it."""
    written = [criterion for criterion in step.criteria if criterion.statistic in readings]
    criteria = written or step.criteria[:1]
    if rejects == judge.evidence.truth.rejects(step):
        return DecisionFinding(Verdict.CORRECT, criteria[0])
    by_statistic = (own for criterion in criteria for own in _by_statistic(judge, criterion, readings, found))
    for own in chain(by_statistic, _by_interval(judge, step.interval)):
        if own.rejects == rejects:
            verdict = Verdict.CARRIED if own.blame else Verdict.CORRECT
            return DecisionFinding(verdict, criteria[0], own.grounds, own.steps)
    return DecisionFinding(Verdict.WRONG, criteria[0], reversed=bool(written))


def _by_statistic(
    judge: Judge, criterion: Criterion, readings: Mapping[str, Reading], found: Mapping[str, Finding]
) -> Iterator[_OwnDecision]:
    statistic, threshold, _ = criterion
    if isinstance(bound := readings.get(statistic), Bound):
        alpha = judge.method.settings.alpha
        blame = BLAMELESS if found[statistic].verdict is Verdict.CORRECT else frozenset([statistic])
        if not bound.low < alpha < bound.high:
            yield _OwnDecision(bound.high <= alpha, blame, Grounds.BOUND, (statistic,))
        return
    written = tuple(name for name in (statistic, threshold) if name in readings)
    for value, blame in _values(judge, statistic):
        for limit, more in _values(judge, threshold):
            if value:
                yield _OwnDecision(criterion.rejects(value, limit), blame | more, Grounds.NUMBERS, written)


def _by_interval(judge: Judge, limits: tuple[str, ...]) -> Iterator[_OwnDecision]:
    if limits and all(name in judge.findings for name in limits):
        (low, blame), (high, more) = (_values(judge, name)[0] for name in limits)
        if low < high:
            yield _OwnDecision(not low <= 0 <= high, blame | more, Grounds.INTERVAL, limits)


def _values(judge: Judge, name: str) -> list[tuple[float, Blame]]:
    """The student's number for a step: the one written, or else what their written numbers lead to."""
    if finding := judge.findings.get(name):
        return [(finding.written.value, BLAMELESS if finding.verdict is Verdict.CORRECT else frozenset([name]))]
    astray = judge.own.replay(LIKELY).pool(Source(name))
    return [
        (judge.evidence.truth[name], BLAMELESS),
        *((ends(value)[0], blame) for value, blame in list(astray.items())[:2]),
    ]
