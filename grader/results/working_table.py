"""Check the cells of a working table that carry no points: its sums, and the columns that are not asked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from handfit.core.formulas.distributions import Distributions
from handfit.core.formulas.rounding import Written
from handfit.core.model.method import Method, per_method
from handfit.core.model.problem import Problem, Reference
from handfit.core.model.steps import Step
from handfit.core.regression.exercise import Exercise, Verdict
from handfit.grader.answers.numbers import Unreadable, is_blank, read_number
from handfit.grader.answers.sheets import Answer
from handfit.grader.results.feedback import CORRECT
from handfit.grader.results.scoring import mark_problem

SUM = "-sum"


class Remark(NamedTuple):
    """What the page shows for a step, a column or a sum. `cells` has the verdict of each cell of the table."""

    outcome: str
    feedback: str
    cells: Sequence[Verdict] = ()


def check_table(
    exercise: Exercise, problem: Problem, answers: Mapping[str, Answer], typed: Mapping[str, str],
    distributions: Distributions,
) -> dict[str, Remark]:  # fmt: skip
    """`typed` has a column's cells under its id, such as `table_dx`, and its sum under the likes of `table_dx-sum`.

    They are marked as if the sheet asked for them, so they follow the same rounding and carry the same errors.
    """
    typed = {name: text for name, text in typed.items() if not is_blank(text) and name not in exercise.method.asked_ids}
    if not typed:
        return {}
    whole = _with_whole_table(exercise.method)
    steps = {name: _total_of(whole.method, name.removesuffix(SUM)) if name.endswith(SUM) else name for name in typed}
    sheet = {**answers, **{step: Answer(typed[name]) for name, step in steps.items() if step}}
    marked = {step.step: step for step in mark_problem(whole, problem, sheet, distributions).steps}
    remarks = {}
    for name, step in steps.items():
        if step:
            found = marked[step]
            remarks[name] = Remark(found.outcome, found.feedback, found.cells or (found.verdict,))
        else:
            column = marked[name.removesuffix(SUM)]
            reference = Reference(whole, problem, distributions)
            verdict, words = _plain_sum(reference, whole.method.steps[column.step], column.answer, typed[name])
            remarks[name] = Remark(verdict.value, words, (verdict,))
    return remarks


def _total_of(method: Method, column: str) -> str | None:
    """The step that a column's sum is, if any."""
    totals = (step.id for step in method.steps.values() for route in step.routes if route.text == f"S({column})")
    return next(totals, None)


@per_method
def _with_whole_table(method: Method) -> Exercise:
    """The exercise as it would be if it asked for every column and sum too."""
    tabled = replace(method.exercise, steps=tuple(dict.fromkeys((*method.exercise.steps, "table"))))
    totals = filter(None, map(partial(_total_of, tabled.method), ("x", "y", *method.table)))
    return replace(tabled, steps=tuple(dict.fromkeys((*tabled.steps, *totals))))


def _plain_sum(reference: Reference, column: Step, cells: str, typed: str) -> tuple[Verdict, str]:
    """Judge a sum that is no step, such as that of the deviations, by the exact one and by the cells as typed."""
    try:
        totals = read_number(typed)
    except Unreadable as reason:
        return Verdict.UNREADABLE, f"It could not be read: {reason}."
    method, exact = reference.method, float(reference[column.id].total())
    unit = 10.0 ** -method.decimals[column.id]
    # Each row can be out by a unit for its own rounding and for each value that it uses. A slope's is multiplied by x.
    drift = unit * sum(2 + abs(float(x)) * ("b" in column.formula.inputs) for x in reference.problem.x)
    try:
        own = sum(read_number(cell)[0].value for cell in cells.split(";"))
    except Unreadable:
        own, allowed = exact, drift
    else:
        allowed = unit
    if any(_within(total, exact, unit) for total in totals):
        return Verdict.CORRECT, CORRECT
    if not any(_within(total, own, allowed) for total in totals):
        return Verdict.WRONG, "This is not the total of the column."
    if abs(own - exact) <= drift:
        return Verdict.CORRECT, CORRECT
    return Verdict.CARRIED, "This is the total of your own column, but not of the right one."


def _within(written: Written, value: float, distance: float) -> bool:
    return abs(written.value - value) < distance * (1 - 1e-6)
