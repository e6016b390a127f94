"""An account of a student's errors, and the candidates for each step that follow from it and a habit of rounding."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from handfit.core.formulas.formula import formula
from handfit.core.formulas.rounding import Precision, Window
from handfit.core.marking.candidates import NOTHING, Anywhere, Behind, Budget, Candidate, Within, Worked
from handfit.core.marking.causes import BLAMELESS, Blame
from handfit.core.marking.findings import NumberFinding
from handfit.core.marking.search.calculations import Role
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.habits import EXTRA_DECIMALS, WHOLE, Habit, anew, any_way, roundings
from handfit.core.marking.search.plans import Plan, Source, plan_of, plans
from handfit.core.model.steps import Kind, ReplayedIf, Route, Step
from handfit.core.model.values import Floats
from handfit.core.model.verdicts import Verdict

ROUNDED = formula("cell(value)")


@dataclass(frozen=True)
class Instead:
    """What a student had in place of a step or a column: the result of other `routes`, or one of these `values`.

    The routes start from the right values if they are `from_right`, and otherwise from the student's own.
    """

    blame: Blame
    routes: tuple[Route, ...] = ()
    values: tuple[float | Floats | Window, ...] = ()
    from_right: bool = False


@dataclass(frozen=True, eq=False)
class Account:
    """One consistent story of what went wrong. An account that `follows` errors goes on with each wrong number on
    the sheet, but for those that were only `miscopied`. In a `plain` one, scratch work takes only the usual routes.
    """

    follows: bool = True
    miscopied: Blame = BLAMELESS
    instead: Mapping[str, Instead] = field(default_factory=dict)
    plain: bool = False

    def supposing(self, instead: Mapping[str, Instead], plain: bool = False) -> Account:
        return replace(self, instead={**self.instead, **instead}, plain=plain)

    def goes_on_with(self, errors: Blame) -> bool:
        return not errors or (self.follows and self.miscopied.isdisjoint(errors))


FAULTLESS, AS_WRITTEN = Account(follows=False), Account()


class Hypothesis(dict[Source, Candidate]):
    """One hypothesis: the values that a student with this account and habit may have gone on with, by step."""

    def __init__(self, evidence: Evidence, account: Account, habit: Habit, budget: Budget) -> None:
        self.evidence, self.account, self.habit, self.budget = evidence, account, habit, budget
        self.method = evidence.truth.method

    def results(self, source: Source, most: int | None = None) -> Iterator[Candidate]:
        """A step's results by each route in turn, or by at `most` so many, before they are rounded."""
        if not (instead := self.account.instead.get(source.name)):
            yield from map(self._by, filter(self._takes, plans(self.method, source)[:most]))
            return
        hypothesis = Hypothesis(self.evidence, FAULTLESS, self.habit, self.budget) if instead.from_right else self
        for route in instead.routes if not source.excluded else ():
            yield hypothesis._by(plan_of(self.method, source, route), instead.blame)
        role = Role(source.name, blame=instead.blame)
        for value in instead.values:
            yield Anywhere(value, role) if isinstance(value, Window) else Candidate(value, role)

    def _takes(self, plan: Plan) -> bool:
        """A steady habit keeps to the usual routes: none that magnifies rounding, and no needless detour."""
        if plan.route.rare:
            return not self.habit.rounds
        if not self.habit.steady or self.habit.lawful or not plan.route.replayed_if:
            return True
        if ReplayedIf.STEP_ASKED in plan.route.replayed_if:
            return False
        usual_inputs = self.method.steps[plan.step].formula.inputs
        return not any(source.delicate for source in plan.inputs) or not self.evidence.written.keys() >= {*usual_inputs}

    def _by(self, plan: Plan, blame: Blame = BLAMELESS) -> Candidate:
        route, inputs = plan.route, [self[source] for source in plan.inputs]
        if levels := route.formula.levels:
            inputs = [*(anew(self._cell_roundings(plan, level)) for level in range(levels)), *inputs]
        return Worked(route.formula, inputs, Role(plan.step, route, blame), self.budget)

    def _cell_roundings(self, plan: Plan, level: int) -> Candidate:
        """A column is filled in cell by cell, or else all to the decimals that a typical cell needs.

        Level 0 is the column that is added up. Those that it is made from have other sizes. Rounding them is the
        slowest work of all, so it ends with the budget.
        """
        asked = self.method.precision[plan.step]
        precisions = self.habit.precisions(asked if asked.figures else self.method.usual_precision, plan.delicate)
        if not precisions or not plan.route.formula.terms:
            return roundings(self.habit.steady, precisions, bool(self.habit.steady))
        if self.budget.left <= 0:
            return WHOLE
        typical = self.evidence.truth[plan.step] / len(self.evidence.truth.x)
        decimals = max(asked.decimals, min(precision.places(typical) for precision in precisions))
        if level == 0 or (self.habit.as_answers and not asked.by_figures):
            precisions = (*precisions, Precision(decimals))
        return roundings(self.habit.steady, precisions, True)

    def __missing__(self, source: Source) -> Candidate:
        if source.delicate and not (self.habit.as_answers or self.method.settings.has_first_rule):
            return self[source._replace(delicate=False)]
        found = self[source] = self._went_on_with(source)
        return found

    def _went_on_with(self, source: Source) -> Candidate:
        name, evidence, account = source.name, self.evidence, self.account
        step = self.method.steps.get(name)
        if step is None:
            return next(self.results(source)) if name in account.instead else Candidate(evidence.truth.givens[name])
        if step.kind is Kind.COLUMN:
            cells, errors = evidence.columns.get(name, ((), BLAMELESS))
            return Candidate(cells, Role(name, blame=errors)) if cells and account.goes_on_with(errors) else NOTHING
        if (finding := evidence.findings.get(name)) and self._uses_answer(step, source, finding):
            return self._from_answer(step, source, finding)
        results, rounding = self._scratch(source), self._rounding(step, source)
        if name not in evidence.findings and (written := evidence.written.get(name)):
            # A later answer is not judged yet, so it counts only as far as some calculation gives it.
            results = Within(results, evidence.window(step, written))
            rounding = any_way([rounding, Candidate(lambda value: value if math.isnan(value) else written.value)])
        return self._rounded(step, results, rounding)

    def _uses_answer(self, step: Step, source: Source, finding: NumberFinding) -> bool:
        """Nothing follows from a wrong zero, which would make later steps trivial, or from its own error."""
        errors, instead = finding.errors(step.id), self.account.instead.get(step.id)
        if (instead and not instead.blame <= errors) or source.excluded in errors:
            return False
        return self.account.goes_on_with(errors) and bool(finding.written.value or not errors or step.kind is Kind.CELL)

    def _from_answer(self, step: Step, source: Source, finding: NumberFinding) -> Candidate:
        """The number as it was written, or the longer one behind it."""
        role, truth = Role(step.id, blame=finding.errors(step.id)), self.evidence.truth[step.id]
        written = Candidate(finding.written.value, role)
        # An exact sum has no further digits. Nor has any exact answer, for a student whose rounding is steady.
        if step.is_count or (written.value == truth and (step.from_data or self.habit.steady is not None)):
            return written
        window, known = self.evidence.window(step, finding.written), finding.calculation
        if finding.verdict is Verdict.IMPRECISE:
            window = finding.written.coarse_window(self.method.precision[step.id]) or window
        longer: Candidate
        if not self.habit.rounds:
            longer = NOTHING if finding.verdict is Verdict.WRONG else Candidate(known.value if known else truth, role)
        elif finding.verdict is Verdict.WRONG:
            longer = Anywhere(finding.written.full_window(self.method.precision[step.id]), role)
        elif source.delicate:
            longer = self._scratch(source)
        else:
            longer = Behind(
                known.value if known else truth,
                role,
                window,
                partial(self._scratch, source._replace(excluded=source.excluded or step.id)),
            )
        longer = self._rounded(step, longer, self._rounding(step, source))
        return longer if self._is_too_short(step, source, finding) else self.budget.one_of([written, longer])

    def _is_too_short(self, step: Step, source: Source, finding: NumberFinding) -> bool:
        """Under the first rule, a route that magnifies rounding needs more decimals than a right answer may show."""
        if not (source.delicate and self.method.settings.has_first_rule and finding.verdict is Verdict.CORRECT):
            return False
        return finding.written.decimals < self.method.precision[step.id].decimals + EXTRA_DECIMALS

    def _scratch(self, source: Source) -> Candidate:
        return self.budget.one_of([*self.results(source, 1 if self.account.plain else self.habit.routes)])

    def _rounding(self, step: Step, source: Source) -> Candidate:
        precisions = self.habit.precisions(self.method.precision[step.id], source.delicate)
        return roundings(self.habit.steady, precisions, False)

    def _rounded(self, step: Step, value: Candidate, rounding: Candidate) -> Candidate:
        if step.is_count or rounding is WHOLE:
            return value
        return Worked(ROUNDED, [anew(rounding), value], Role(step.id), self.budget)
