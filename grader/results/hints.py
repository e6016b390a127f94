"""Hints for one step, weakest first, as far as the exercise's mode allows."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from handfit.core.formulas.formula import is_column
from handfit.core.formulas.rounding import Written
from handfit.core.formulas.typeset import TEXT, Printer
from handfit.core.model.method import Method
from handfit.core.model.printed_formulas import rule
from handfit.core.model.problem import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.worked_steps import chain, stated, work_out
from handfit.core.regression.exercise import Mode
from handfit.core.text.phrases import listed
from handfit.grader.answers.reading import try_reading
from handfit.grader.answers.sheets import Answer
from handfit.grader.results.feedback import decision_rule, number


def hints(reference: Reference, step: Step, answers: Mapping[str, Answer]) -> list[str]:
    """What to look at, the formula, and the formula with the student's own numbers. Practice ends with the answer."""
    method, exercise = reference.method, reference.exercise
    if step.kind is Kind.DECISION:
        test = method.asked_test(step)
        found = [f"Look at your {method.labels[test[0]]}.", decision_rule(method, *test)]
    elif step.kind is Kind.MEANING:
        found = ["Look at how it is worked out, and at its units. Does each option claim more than that?"]
    else:
        inputs = ("b", "a") if step.kind is Kind.LINE else method.printed_route(step).formula.inputs
        names = [
            f"the {method.labels[n]} column" if is_column(n) else method.labels[n] for n in inputs if n in method.labels
        ]
        found = [f"You need {listed(names)}."] if names else []
        if exercise.formulas:
            found += [_formula(method, step, inputs), *_with_own_numbers(reference, step, answers)]
    if exercise.mode is Mode.PRACTICE:
        found.append(f"Answer: {_answer(reference, step)}")
    return found or ["This step has no hint."]


def _formula(method: Method, step: Step, inputs: Sequence[str]) -> str:
    """The step's formula, with those of its own inputs that the sheet does not ask for."""
    unasked = [rule(method, other) for other in method.scratch(step) if other.id in inputs]
    return f"{rule(method, step)}, where {listed(unasked)}." if unasked else f"{rule(method, step)}."


def _answer(reference: Reference, step: Step) -> str:
    if step.numeric:
        return "".join(chain(reference, step, work_out(reference, step), TEXT))
    return stated(reference, step)


def _with_own_numbers(reference: Reference, step: Step, answers: Mapping[str, Answer]) -> list[str]:
    """Only the data and what the student has typed go in, so no other step's answer is given away."""
    method, problem = reference.method, reference.problem
    if not step.routes or step.id == "n":
        return []
    formula = method.printed_route(step).formula
    numbers = {"n": str(len(problem.x))} if "n" not in method.asked_ids else {}
    for name in answers.keys() & formula.inputs:
        match try_reading(reference.exercise, name, answers[name].text):
            case [Written() as written, *_]:
                numbers[name] = number(written).replace("−", "-")
    numbers |= {f"{v}[{row}]": value for v in "xy" for row, value in enumerate(getattr(problem, v))}
    if formula.sums or step.kind is Kind.COLUMN:
        term = formula.tree.args[0] if isinstance(formula.tree, ast.Call) else formula.tree
        terms = [Printer(TEXT, method.symbols, numbers | {"x": problem.x[i], "y": problem.y[i]})(term) for i in (0, 1)]
        return [f"With your numbers: {(' + ' if formula.sums else '; ').join([*terms, '…'])}"]
    filled = rule(method, step, numbers)
    return [f"With your numbers: {filled}"] if numbers.keys() & formula.inputs else []
