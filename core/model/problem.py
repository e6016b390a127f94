"""One student's problem, and its reference values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.formulas.exact import Column
from handfit.core.formulas.rounding import fixed, shown
from handfit.core.model.method import Method
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Exercise, Side

LETTERS = "ABCD"
REJECT, RETAIN = "reject", "do not reject"


@dataclass(frozen=True)
class Problem:
    """The data as issued. `options` gives, for each meaning question, the options in this student's order."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    options: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {"x": self.x, "y": self.y} | ({"options": self.options} if self.options else {})

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Problem:
        options = {name: tuple(order) for name, order in record.get("options", {}).items()}
        return cls(tuple(record["x"]), tuple(record["y"]), options)


class Values(dict[str, Any]):
    """Values in floats, each worked out by its first route when it is first looked up."""

    def __init__(self, method: Method, known: Mapping[str, Any]) -> None:
        super().__init__(known)
        self.method = method

    @classmethod
    def of(cls, exercise: Exercise, problem: Problem, distributions: Distributions = COMPUTED) -> Values:
        x, y = tuple(map(float, problem.x)), tuple(map(float, problem.y))
        return cls(exercise.method, {"x": x, "y": y, "alpha": exercise.alpha, "distributions": distributions})

    @property
    def givens(self) -> dict[str, Any]:
        return {name: self[name] for name in ("x", "y", "alpha", "distributions")}

    def __missing__(self, name: str) -> float:
        step = self.method.steps[name]
        if step.tests:
            return _decision(self.method.exercise, step, self)
        formula = step.formula
        value = self[name] = formula.plain(*map(self.__getitem__, formula.inputs))
        return value


def _decision(exercise: Exercise, step: Step, values: Mapping[str, Any]) -> bool:
    statistic, yardstick = step.tests[0]
    return rejects(exercise, statistic, values[statistic], values[yardstick])


def rejects(exercise: Exercise, statistic: str, value: float, yardstick: float) -> bool:
    """Whether a t or F beside its critical value, or a p beside alpha, rejects the null hypothesis."""
    if statistic.startswith("p_"):
        return value <= yardstick
    if statistic == "t_b" and exercise.tails == 1 and exercise.side is not Side.OWN:
        return (value if exercise.side is Side.POSITIVE else -value) >= abs(yardstick)
    return abs(value) >= abs(yardstick)


class Reference(dict[str, Any]):
    """The key: each step's value, as a `Fraction` wherever it is rational. Table columns are `Column`s.

    >>> from handfit.core.regression.exercise import Exercise
    >>> Reference(Exercise(), Problem(("1", "2", "4"), ("2", "3", "9")))["b"]
    Fraction(17, 7)
    """

    def __init__(self, exercise: Exercise, problem: Problem, distributions: Distributions = COMPUTED) -> None:
        alpha = Fraction(str(exercise.alpha))
        super().__init__(x=Column.of(problem.x), y=Column.of(problem.y), alpha=alpha, distributions=distributions)
        self.exercise, self.method, self.problem = exercise, exercise.method, problem

    def __missing__(self, name: str) -> Any:
        step = self.method.steps[name]
        if step.kind is Kind.DECISION:
            value: Any = _decision(self.exercise, step, self)
        else:
            value = step.formula.exactly(self)
            value = Fraction(value) if isinstance(value, int) else value
        self[name] = value
        return value

    def why_not(self, name: str) -> str:
        """Why a step has no value for these data, in a plain phrase. Empty if it has one."""
        step = self.method.steps[name]
        try:
            if len(self["x"]) < 3 and (name == "df" or self.method.steps["df"] in self.method.on_the_way(name)):
                raise ZeroDivisionError
            if step.kind is not Kind.MEANING:
                self["a" if step.kind is Kind.LINE else name]
        except (ZeroDivisionError, ValueError):
            return self._obstacle()
        return ""

    def _obstacle(self) -> str:
        if len(self["x"]) < 2:
            return "one point has no spread and fixes no line"
        if not self["ss_x"]:
            return "every x is the same, so no line can be fitted"
        if not self["ss_y"]:
            return "every y is the same, so there is no variation to explain"
        if len(self["x"]) < 3:
            return "two points leave no degrees of freedom to estimate the error"
        return "the points lie exactly on the line, so there is no error to test against"

    def answer(self, step: Step) -> str:
        """The right answer to a step, as a student would type it."""
        decimals = self.method.decimals[step.id]
        match step.kind:
            case Kind.LINE:
                steps = self.method.steps
                return equation(self.method, self.answer(steps["b"]), self.answer(steps["a"]))
            case Kind.DECISION:
                return REJECT if self[step.id] else RETAIN
            case Kind.MEANING:
                return LETTERS[self.problem.options[step.id].index(0)]
            case Kind.COLUMN:
                return "; ".join(fixed(cell, decimals, trim=True) for cell in self[step.id])
            case Kind.PROBABILITY if self[step.id] < 0.001:
                return "< 0.001"
        return shown(self[step.id], decimals, step.figures)


def equation(method: Method, slope: str, intercept: str) -> str:
    """The line in the course's arrangement, with numbers or symbols for its coefficients."""
    terms = [intercept, slope + method.labels["x"]]
    first, second = reversed(terms) if method.notation.slope_first else terms
    return f"{method.labels['line_left']} = {first} + {second}".replace("+ -", "- ")
