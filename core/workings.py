"""Formulas with their numbers put in, to enough digits that each line can be reproduced from what it shows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from handfit.core.declarations import Kind, Mistake, Step
from handfit.core.exact import Real
from handfit.core.formula import Formula, formula
from handfit.core.method import Method, per_method
from handfit.core.problem import Reference, equation
from handfit.core.rounding import fixed, places
from handfit.core.typeset import TEXT, Dialect, Printer

SMALLEST_P = 1e-6
MOST_TERMS = 12
MOST_EXTRA_DIGITS = 14


class Working(NamedTuple):
    """The digits shown for a step's inputs, or the terms of its sum, and for its result, with the sign before it."""

    numbers: dict[str, str]
    terms: list[str]
    result: str
    sign: str


def digits(value: Real, decimals: int) -> str:
    return fixed(value, places(float(value), decimals), trim=True)


def work_out(reference: Reference, step: Step) -> Working:
    method, value = reference.method, reference[step.id]
    route = method.printed_route(step).formula
    decimals = places(float(value), method.decimals[step.id], step.figures)
    if step.kind is Kind.PROBABILITY and value < SMALLEST_P:
        return Working(next(_substitutions(reference, step)(0))[0], [], f"{SMALLEST_P:f}", "<")
    if step.kind is Kind.PROBABILITY:
        decimals = places(float(value), decimals)
    attempts = _sums(reference, route.text) if route.sums else _substitutions(reference, step)
    # A result that lies just on a half may not be reached from rounded inputs: then it is shown one digit further.
    for shown in (decimals, decimals + 1):
        result = fixed(value, shown, trim=True)
        for numbers, terms, again in attempts(min(method.decimals[step.id], 4)):
            if again is None or float(fixed(again, shown)) == float(result):
                exact = isinstance(value, Fraction) and Fraction(result) == value
                return Working(numbers, terms, result, "=" if exact else "≈")
    return Working(numbers, terms, result, "≈")


Attempts = Callable[[int], Iterator[tuple[dict[str, str], list[str], Any]]]


def _sums(reference: Reference, text: str) -> Attempts:
    def attempts(decimals: int) -> Iterator[tuple[dict[str, str], list[str], Any]]:
        if len(reference["x"]) > MOST_TERMS:
            yield {}, [], None
            return
        cells = list(formula(text[1:]).exactly(reference))
        for extra in range(MOST_EXTRA_DIGITS):
            terms = [fixed(cell, decimals + extra, trim=True) for cell in cells]
            yield {}, terms, sum(map(Fraction, terms))

    return attempts


def _substitutions(reference: Reference, step: Step) -> Attempts:
    method = reference.method
    route = method.printed_route(step).formula
    names = [name for name in route.inputs if name in method.steps or name == "alpha"]
    data = {
        f"{c}[{row}]": getattr(reference.problem, c)[int(row)] for c, row in re.findall(r"([xy])\[(\d+)]", route.text)
    }

    def attempts(_: int) -> Iterator[tuple[dict[str, str], list[str], Any]]:
        for extra in range(MOST_EXTRA_DIGITS):
            numbers = {name: digits(reference[name], method.decimals.get(name, 8) + extra) for name in names}
            values = {name: Fraction(numbers[name]) if name in numbers else reference[name] for name in route.inputs}
            try:
                yield numbers | data, [], route.exactly(values)
            except (ZeroDivisionError, ValueError):
                continue

    return attempts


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
    if numbers:
        printed = Printer(TEXT, method.symbols, numbers)(method.printed_route(step).formula.tree)
    return f"{label} = the total of the {printed[1:]} column" if step.id.startswith("sum_") else f"{label} = {printed}"


def described(method: Method, mistake: Mistake) -> str:
    """What a mistake's number is, such as `SSx/SP`."""
    return mistake.says or in_symbols(method, mistake.routes[0].formula, TEXT)


def remedy(method: Method, step: Step, mistake: Mistake) -> str:
    return f"{mistake.advice.format_map(method.labels)}: {rule(method, step)}."


def chain(reference: Reference, step: Step, working: Working, dialect: Dialect) -> list[str]:
    """The links of `b = SP/SSx = 73/60 ≈ 1.22`, each but the first starting with its sign."""
    method = reference.method
    printer = Printer(dialect, method.symbols, working.numbers)
    symbol, result = dialect.symbol(step.symbol), dialect.numeral(working.result)
    middle = [] if step.id.startswith("sum_") or step.id in ("n", "df_reg") else [right_side(method, step, dialect)]
    first, *terms = printer.terms(working.terms) if working.terms else [result]
    middle.append(printer(method.printed_route(step).formula.tree) if working.numbers else first)
    links = [dialect.join(dialect.operator("="), link) for link in middle if link != result or terms]
    return [symbol, *links, *terms, dialect.join(dialect.operator(working.sign), result)]
