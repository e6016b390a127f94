"""Hints for one step, weakest first, as far as the exercise's mode allows."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from contextlib import suppress

from handfit.core.declarations import Kind, Step
from handfit.core.errors import listed
from handfit.core.exercise import Mode
from handfit.core.problem import Reference
from handfit.core.rounding import minus
from handfit.core.typeset import TEXT, Printer
from handfit.core.workings import chain, rule, work_out
from handfit.grader.feedback import decision_rule, number
from handfit.grader.numbers import Unreadable, read_number
from handfit.grader.sheets import Answer


def hints(reference: Reference, step: Step, answers: Mapping[str, Answer]) -> list[str]:
    """What to look at, the formula, and the formula with the student's own numbers. Practice ends with the answer."""
    method, exercise = reference.method, reference.exercise
    if step.kind is Kind.DECISION:
        found = [f"Look at your {method.labels[step.tests[0][0]]}.", decision_rule(method, *step.tests[0])]
    elif step.kind is Kind.MEANING:
        found = ["Look at how it is worked out, and at its units. Does each option claim more than that?"]
    else:
        inputs = ("b", "a") if step.kind is Kind.LINE else method.printed_route(step).formula.inputs
        names = [
            f"the {method.labels[n]} column" if n in "xy" else method.labels[n] for n in inputs if n in method.labels
        ]
        found = [f"You need {listed(names)}."] if names else []
        if exercise.formulas:
            scratch = method.scratch(step)
            way = listed(rule(method, s) for s in scratch) if scratch and step.kind is not Kind.LINE else ""
            found.append(f"{rule(method, step)}{f', where {way}' * bool(way)}.")
            found += _with_own_numbers(reference, step, answers)
    if exercise.mode is Mode.PRACTICE:
        worked = step.numeric
        answer = (
            "".join(chain(reference, step, work_out(reference, step), TEXT))
            if worked
            else minus(reference.answer(step))
        )
        found.append(f"Answer: {answer}")
    return found


def _with_own_numbers(reference: Reference, step: Step, answers: Mapping[str, Answer]) -> list[str]:
    """Only the data and what the student has typed go in, so no other step's answer is given away."""
    method, problem = reference.method, reference.problem
    if not step.routes or step.id == "n":
        return []
    formula = method.printed_route(step).formula
    numbers = {"n": str(len(problem.x))} if "n" not in method.asked_ids else {}
    for name in answers.keys() & formula.inputs:
        with suppress(Unreadable):
            numbers[name] = number(read_number(answers[name].text, method.steps[name].kind)[0]).replace("−", "-")
    numbers |= {f"{v}[{row}]": value for v in "xy" for row, value in enumerate(getattr(problem, v))}
    if formula.sums or step.kind is Kind.COLUMN:
        term = formula.tree.args[0] if isinstance(formula.tree, ast.Call) else formula.tree
        terms = [Printer(TEXT, method.symbols, numbers | {"x": problem.x[i], "y": problem.y[i]})(term) for i in (0, 1)]
        return [f"With your numbers: {(' + ' if formula.sums else '; ').join([*terms, '…'])}"]
    filled = rule(method, step, numbers)
    return [f"With your numbers: {filled}"] if numbers.keys() & formula.inputs else []
