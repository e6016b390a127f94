"""A step's formula, and a mistake's, as worksheets, hints and feedback print them."""

from __future__ import annotations

from collections.abc import Mapping

from handfit.core.formulas.formula import Formula
from handfit.core.formulas.typeset import TEXT, Dialect, Printer
from handfit.core.model.method import Method, per_method
from handfit.core.model.problem import equation
from handfit.core.model.steps import Kind, Mistake, Step


def right_side(method: Method, step: Step, dialect: Dialect) -> str:
    """A step's formula in symbols."""
    return in_symbols(method, method.printed_route(step).formula, dialect)


@per_method
def in_symbols(method: Method, what: Formula, dialect: Dialect) -> str:
    return Printer(dialect, method.symbols, {})(what.tree)


def rule(method: Method, step: Step, numbers: Mapping[str, str] = {}) -> str:
    """A step's formula as plain text, such as `b = SP/SSx`, with any of these numbers put in."""
    if step.kind is Kind.LINE:
        return equation(method, method.labels["b"], method.labels["a"])
    label, printed = method.labels[step.id], right_side(method, step, TEXT)
    if step.in_words and step.id in method.asked_ids:
        return f"{label} = {step.in_words}"
    if numbers:
        printed = Printer(TEXT, method.symbols, numbers)(method.printed_route(step).formula.tree)
    return f"{label} = the total of the {printed[1:]} column" if step.id.startswith("sum_") else f"{label} = {printed}"


def use_formula(method: Method, step: Step) -> str:
    """`Use b = SP/SSx.`, or nothing where the exercise keeps its formulas back."""
    return f"Use {rule(method, step)}." if method.exercise.formulas else ""


def described(method: Method, mistake: Mistake) -> str:
    """What a mistake's number is, such as `SSx/SP`."""
    return mistake.says or in_symbols(method, mistake.routes[0].formula, TEXT)


def remedy(method: Method, step: Step, mistake: Mistake) -> str:
    return f"{mistake.advice.format_map(method.labels)}: {rule(method, step)}."
