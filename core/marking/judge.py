"""Judge a student's numbers one at a time, in calculation order, and keep track of what each error leads to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from handfit.core.formulas.rounding import Written, places
from handfit.core.marking.causes import WrongMethod
from handfit.core.marking.diagnosis import diagnose
from handfit.core.marking.findings import NumberFinding
from handfit.core.marking.search.efforts import CUTTING, LIKELY, WIDE
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.pools import LARGEST, Pool, Span, ends
from handfit.core.marking.search.replay_search import Match
from handfit.core.marking.search.search_order import SearchOrder
from handfit.core.marking.shared_causes import shared_cause
from handfit.core.model.steps import Kind, Step
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict

CORRECT = Verdict.CORRECT  # Before Python 3.12, looking a member up is slow enough to show in every step.
SHARED_CAUSES_TRIED = 3
KEPT_BACK = 150
"""Evaluations for each row, kept out of the budget for the likely calculations that go on after it is spent."""
SLACK = 0.002
"""Routes that agree on right values scatter on wrong ones, and magnify rounding far more. So after an error, a
number this close to a replayed one shows the right method well enough."""


class Judge:
    """`honest` searches the work as it should have gone, and `own` what follows from the student's errors.

    Each further error with no known cause uses up some of the budget: such a sheet repays little searching.
    """

    def __init__(self, truth: Values, budget: int) -> None:
        self.evidence = Evidence(truth, budget=max(0, budget - KEPT_BACK * len(truth.x)))
        self.method = truth.method
        self.findings: dict[str, NumberFinding] = {}
        self.searches = SearchOrder(self.evidence)
        self.honest, self.own = self.searches.honest, self.searches.own

    def note(self, step: Step, meanings: Sequence[Written]) -> None:
        """Take note of an answer before any is judged, since a step can be reached by way of a later one."""
        if len(meanings) > 1:
            right = self.evidence.truth[step.id]
            meanings = sorted(meanings, key=lambda written: _distance(written.value, right))
        self.evidence.written[step.id] = meanings[0]

    def judge(self, step: Step, meanings: Sequence[Written]) -> NumberFinding:
        evidence = self.evidence
        right = evidence.truth[step.id]
        for written in meanings:
            low, high = evidence.window(step, written)
            if low <= right <= high:
                return self._right(step, written, right)
        if len(meanings) > 1:
            meanings = sorted(meanings, key=evidence.written[step.id].__ne__)
        for attempt in (self._follows, self._imprecise, self._nearly_follows):
            for written in meanings:
                if finding := attempt(step, written):
                    return finding
        return self._wrong(step, meanings)

    def review(self) -> None:
        """Look again at each wrong answer that can be reached from a later one, such as SSR from SSE."""
        for name, finding in self.findings.items() if self.own.seeds else ():
            step = self.method.steps[name]
            if finding.verdict is Verdict.WRONG and any(
                later in self.findings for route in step.routes for later in self.method.ahead(step, route)
            ):
                self.own.forget_from(name)
                if match := self.searches.carried(step, self.evidence.window(step, finding.written)):
                    self._carried(step, finding.written, match)

    def _right(self, step: Step, written: Written, behind: float) -> NumberFinding:
        self.evidence.unrounded[step.id] = behind
        return self._record(step, NumberFinding(CORRECT, written))

    def _record(self, step: Step, finding: NumberFinding) -> NumberFinding:
        self.evidence.written[step.id], self.findings[step.id] = finding.written, finding
        return finding

    def _follows(self, step: Step, written: Written) -> NumberFinding | None:
        found = self.searches.explain(step, written.value, self.evidence.window(step, written))
        if isinstance(found, Match):
            return self._carried(step, written, found)
        return self._right(step, written, found[0]) if found else None

    def _nearly_follows(self, step: Step, written: Written) -> NumberFinding | None:
        """Close enough to what a replay found, where it cannot have found everything."""
        window = self.evidence.window(step, written)
        if self.own.seeds and step.kind is Kind.NUMBER:
            wider = window.widened(SLACK * abs(written.value))
            if match := self.own.find(step, wider, WIDE):
                return self._carried(step, written, match)
        return self._right(step, written, written.value) if self.searches.habits.in_crowd(step, window) else None

    def _carried(self, step: Step, written: Written, match: Match, verdict: Verdict = Verdict.CARRIED) -> NumberFinding:
        blame = next(iter(match.values.values()))
        self._sow(step, written, {written.value: blame} | self.own.replay(LIKELY).behind(step, written, match.values))
        return self._record(step, NumberFinding(verdict, written, blame, route=match.route))

    def _imprecise(self, step: Step, written: Written) -> NumberFinding | None:
        right = self.evidence.truth[step.id]
        window = written.coarse_window(self.method.decimals[step.id], step.figures, whole=right == round(right))
        if window is None or step.is_count:
            return None
        needs_no_rounding = step.from_data and round(right, written.decimals) == right
        if window.holds(right) or (not needs_no_rounding and self.honest.find(step, window, [CUTTING])):
            self._sow(step, written, {written.value: frozenset([step.id])})
            return self._record(step, NumberFinding(Verdict.IMPRECISE, written))
        if self.own.seeds and (match := self.own.find(step, window, [CUTTING])):
            return self._carried(step, written, match, Verdict.IMPRECISE)
        return None

    def _wrong(self, step: Step, meanings: Sequence[Written]) -> NumberFinding:
        written = self.evidence.written[step.id] = meanings[0]
        if shared := self._with_earlier_error(step, written):
            return shared
        options = [(meaning, diagnose(self.own, step, meaning)) for meaning in meanings]
        written, diagnoses = max(options, key=lambda option: any(isinstance(d.cause, WrongMethod) for d in option[1]))
        causes = [diagnosis.cause for diagnosis in diagnoses]
        if not causes and any(f.verdict is Verdict.WRONG and not f.causes for f in self.findings.values()):
            self.evidence.spent += self.evidence.budget // 4
        blame = frozenset([step.id])
        values: Pool = {written.value: blame}
        if not step.is_count and not (diagnoses and diagnoses[0].certain):
            decimals = max(
                places(written.value, self.method.decimals[step.id], step.figures), min(written.decimals, 12)
            )
            values[Span(*written.window(decimals, step.figures))] = blame
        self._sow(step, written, values)
        for diagnosis in diagnoses if written.value else ():
            self._sow_all(diagnosis.seeds)
        return self._record(step, NumberFinding(Verdict.WRONG, written, causes=causes))

    def _with_earlier_error(self, step: Step, written: Written) -> NumberFinding | None:
        wrong = [name for name, finding in self.findings.items() if finding.verdict is Verdict.WRONG]
        if step.kind is Kind.CELL or not written.value or len(wrong) > SHARED_CAUSES_TRIED:
            return None
        for name in wrong:
            earlier, finding = self.method.steps[name], self.findings[name]
            if earlier.kind is Kind.CELL or not finding.written.value or self.own.exhausted:
                continue
            named = any(isinstance(cause, WrongMethod) for cause in finding.causes)
            if shared := shared_cause(self.own, earlier, step, named):
                self._sow_all(shared.seeds)
                if shared.cause:
                    self.findings[name] = finding._replace(causes=[shared.cause])
                self.own.sow(step.id, {written.value: frozenset([name])})
                return self._record(step, NumberFinding(Verdict.CARRIED, written, frozenset([name]), same_error=True))
        return None

    def _sow(self, step: Step, written: Written, values: Pool) -> None:
        """Let later steps follow from these values, unless they are zero, which would make those steps trivial."""
        if 1 / LARGEST < abs(written.value) < LARGEST or (step.kind is Kind.CELL and not written.value):
            self.own.sow(step.id, values)

    def _sow_all(self, seeds: Mapping[str, Pool]) -> None:
        for name, values in seeds.items():
            self.own.sow(name, {v: blame for v, blame in values.items() if type(v) is tuple or any(ends(v))})


def _distance(value: float, right: float) -> float:
    """How far apart two numbers are in size, as a ratio."""
    small, large = sorted((abs(value), abs(right)))
    return large / small if small else 1e300
