"""Check the cells of a working table that carry no points: its sums, and the columns that are not asked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from handfit.core.feedback import sentences
from handfit.core.formulas.distributions import Distributions
from handfit.core.formulas.rounding import Written
from handfit.core.model.method import HasMethod
from handfit.core.model.problem import Problem
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Step
from handfit.core.model.verdicts import Verdict
from handfit.grader.answers.numbers import Unreadable, read_number
from handfit.grader.answers.sheets import Answer
from handfit.grader.results.scoring import mark_problem

SUM = "-sum"


class Remark(NamedTuple):
    """What the page shows for a step, a column or a sum. `cells` has the verdict of each cell of the table."""

    outcome: str
    explanation: str
    cells: Sequence[Verdict] = ()


def check_table(
    whole: HasMethod, problem: Problem, answers: Mapping[str, Answer], typed: Mapping[str, str],
    distributions: Distributions,
) -> dict[str, Remark]:  # fmt: skip
    """`typed` has a column's cells under its id, such as `table_dx`, and its sum under the likes of `table_dx-sum`.

    They are marked on the `whole` exercise, which asks for them too, so they follow the same rounding and carry the
    same errors.
    """
    steps = {name: whole.method.total_of(name.removesuffix(SUM)) if name.endswith(SUM) else name for name in typed}
    sheet = {**answers, **{step: Answer(typed[name]) for name, step in steps.items() if step}}
    marked = {step.step: step for step in mark_problem(whole, problem, sheet, distributions).steps}
    remarks = {}
    for name, step in steps.items():
        if step:
            found = marked[step]
            remarks[name] = Remark(found.outcome, found.explanation, found.cells or (found.verdict,))
        else:
            column = marked[name.removesuffix(SUM)]
            reference = Reference(whole.method, problem, distributions)
            verdict, words = _plain_sum(reference, whole.method.steps[column.step], column.answer, typed[name])
            remarks[name] = Remark(verdict.value, words, (verdict,))
    return remarks


def _plain_sum(reference: Reference, column: Step, cells: str, typed: str) -> tuple[Verdict, str]:
    """Judge a sum that is no step, such as that of the deviations, by the exact one and by the cells as typed."""
    try:
        totals = read_number(typed)
    except Unreadable as reason:
        return Verdict.UNREADABLE, sentences.SUM_UNREADABLE.format(reason=reason)
    method, exact = reference.method, float(reference.column(column.id).total())
    unit = 10.0 ** -reference.decimals(column.id)
    # Each row can be out by a unit for its own rounding and for each value that it uses. A slope's is multiplied by x.
    uses_slope = method.equation and method.equation.slope.step in column.formula.inputs
    drift = unit * sum(2 + (abs(float(x)) if uses_slope else 0) for x in reference.problem.x)
    try:
        own = sum(read_number(cell)[0].value for cell in cells.split(";"))
    except Unreadable:
        own, allowed = exact, drift
    else:
        allowed = unit
    if any(_within(total, exact, unit) for total in totals):
        return Verdict.CORRECT, ""
    if not any(_within(total, own, allowed) for total in totals):
        return Verdict.WRONG, sentences.SUM_WRONG
    if abs(own - exact) <= drift:
        return Verdict.CORRECT, ""
    return Verdict.CARRIED, sentences.SUM_CARRIED


def _within(written: Written, value: float, distance: float) -> bool:
    return abs(written.value - value) < distance * (1 - 1e-6)
