"""Judge a p-value given as a bound, and the decision of a test."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from handfit.core.formulas.distributions import TABLE_COLUMNS
from handfit.core.formulas.rounding import Window
from handfit.core.marking.judge import Judge
from handfit.core.marking.search.efforts import LIKELY, WIDE
from handfit.core.marking.search.plans import Source
from handfit.core.marking.search.pools import BLAMELESS, Blame, ends
from handfit.core.model.problem import rejects
from handfit.core.model.steps import Step
from handfit.core.regression.exercise import Verdict
from handfit.grader.answers.numbers import Bound
from handfit.grader.results.feedback import CORRECT, Feedback, as_written, carried_credit, decision_rule

SMALLEST_P = 0.001


class Outcome(NamedTuple):
    """A verdict in words. `borrowed` says that it rests on an earlier error."""

    verdict: Verdict
    words: str
    mistake: str | None = None
    also: tuple[str, ...] = ()
    borrowed: bool = False


def _between_columns(bound: Bound, tails: int) -> bool:
    """Whether a bound is as tight as a table allows."""
    if bound.high <= SMALLEST_P:
        return True
    gaps = [gap for columns in TABLE_COLUMNS for gap in pairwise((0, *(tails * area for area in columns), 1))]
    gaps = [gap for gap in gaps if gap[0]]
    return any(low - 1e-12 <= bound.low and bound.high <= high + 1e-12 for low, high in gaps)


def judge_bound(judge: Judge, step: Step, bound: Bound) -> Outcome:
    window, label = Window(*bound), judge.method.labels[step.id]
    # Whether a loose bound is true is not said, since `< .05` would then give the decision away.
    if bound.low >= bound.high or not _between_columns(bound, judge.method.exercise.tails):
        words = (
            f"That is too loose to mark. Give {label} itself, < .001, or the two table columns on either side of it."
        )
        return Outcome(Verdict.WRONG, words, "p_bound_too_loose")
    honest = window.holds(judge.evidence.truth[step.id]) or judge.honest.match(step, window)
    carried = None if honest else judge.own.match(step, window)
    if not honest and not carried:
        honest = judge.honest.match_thoroughly(step, window, WIDE)
        carried = None if honest else judge.own.match_thoroughly(step, window, WIDE)
    if not honest and not carried:
        return Outcome(
            Verdict.WRONG, f"{label} does not lie there. Find your t in the row for your degrees of freedom."
        )
    if carried:
        blamed = Feedback(judge).blamed(next(iter(carried.values.values())))
        return Outcome(Verdict.CARRIED, f"This follows from {blamed}, {carried_credit(judge.method)}.", borrowed=True)
    return Outcome(Verdict.CORRECT, CORRECT)


def judge_decision(
    judge: Judge, step: Step, rejected: bool, read: Mapping[str, Any], outcomes: Mapping[str, Outcome]
) -> Outcome:
    if rejected == judge.evidence.truth[step.id]:
        return Outcome(Verdict.CORRECT, CORRECT)
    for says, blame, basis in _own_decisions(judge, step, read, outcomes):
        if says == rejected and blame:
            words = f"This follows from your {basis}, {carried_credit(judge.method)}."
            return Outcome(Verdict.CARRIED, words, borrowed=True)
        if says == rejected:
            words = f"{CORRECT} It follows from your {basis}, though rounding has carried that across the line."
            return Outcome(Verdict.CORRECT, words)
    statistic, yardstick = next((test for test in step.tests if test[0] in read), step.tests[0])
    words = decision_rule(judge.method, statistic, yardstick)
    return Outcome(Verdict.WRONG, words, "decision_reversed" if statistic in read else None)


def _own_decisions(
    judge: Judge, step: Step, read: Mapping[str, Any], outcomes: Mapping[str, Outcome]
) -> Iterator[tuple[bool, Blame, str]]:
    """What the student's own t, F, p or interval says, with any errors behind it."""
    exercise, labels = judge.method.exercise, judge.method.labels
    written = [test for test in step.tests if test[0] in read]
    for statistic, yardstick in written or step.tests[:1]:
        if isinstance(bound := read.get(statistic), Bound):
            blame = BLAMELESS if outcomes[statistic].verdict is Verdict.CORRECT else frozenset([statistic])
            if not bound.low < exercise.alpha < bound.high:
                yield bound.high <= exercise.alpha, blame, f"bound on {labels[statistic]}"
            continue
        for value, blame in _values(judge, statistic):
            for limit, more in _values(judge, yardstick):
                shown = [as_written(labels[n], judge.findings[n].written) for n in (statistic, yardstick) if n in read]
                if value:
                    yield (
                        rejects(exercise, statistic, value, limit),
                        blame | more,
                        " and ".join(shown) or "earlier values",
                    )
    if step.id == "decision" and exercise.tails == 2 and {"ci_b_low", "ci_b_high"} <= judge.findings.keys():
        (low, blame), (high, more) = (_values(judge, name)[0] for name in ("ci_b_low", "ci_b_high"))
        if low < high:
            yield not low <= 0 <= high, blame | more, "confidence interval"


def _values(judge: Judge, name: str) -> list[tuple[float, Blame]]:
    """The student's number for a step: the one written, or else what their written numbers lead to."""
    if finding := judge.findings.get(name):
        return [(finding.written.value, BLAMELESS if finding.verdict is Verdict.CORRECT else frozenset([name]))]
    astray = judge.own.replay(LIKELY).pool(Source(name))
    return [
        (judge.evidence.truth[name], BLAMELESS),
        *((ends(value)[0], blame) for value, blame in list(astray.items())[:2]),
    ]
