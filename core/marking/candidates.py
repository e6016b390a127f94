"""A candidate stands for all the calculations that a student may have made for one value.

Its `value` is what the likeliest gives, and the results of all the others lie between its `ends`. So a number outside
the ends rules them all out at once. Where they differ, there is a choice between `options`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product, starmap
from typing import Any

from handfit.core.formulas.formula import FAILURES, Formula, total
from handfit.core.formulas.rounding import Window

LARGEST = 1e100
Ends = tuple[Any, ...]


def between(low: float, high: float) -> Ends:
    """The ends of a range, and the numbers beside zero if it crosses that, where a root or a quotient turns."""
    if low < 0 < high:
        return low, max(low, -1 / LARGEST), min(high, 1 / LARGEST), high
    return (low, high) if low < high else (low,) if low == high else ()


class Candidate:
    """One number, column or way of rounding, or else a choice between `options`, the likeliest first.

    With no ends, there is no such calculation. `about` says what it is, for `search/calculations.py` to read.
    """

    options: Sequence[Candidate] = ()
    inputs: Sequence[Candidate] = ()

    def __init__(self, value: Any, about: object = None, ends: Ends | None = None) -> None:
        self.value, self.about = value, about
        self.ends = (value,) if ends is None else ends

    def value_from(self, inputs: Sequence[Any]) -> Any:
        """Its value, if its inputs have these values."""
        return self.value

    def ends_from(self, inputs: tuple[Ends, ...]) -> Ends:
        """Its ends, if its inputs have these ends."""
        return self.ends


NOTHING = Candidate(math.nan, ends=())


def choice(options: Sequence[Candidate], ends: Ends) -> Candidate:
    either = Candidate(options[0].value, None, ends)
    either.options = options
    return either


class Anywhere(Candidate):
    """Any number in a window, such as a wrong answer with digits that were not written down."""

    def __init__(self, window: Window, about: object) -> None:
        super().__init__((window.low + window.high) / 2, about, between(*window))

    @cached_property
    def options(self) -> Sequence[Candidate]:  # type: ignore[override]
        halves = Window(self.ends[0], self.value), Window(self.value, self.ends[-1])
        return [Anywhere(half, self.about) for half in halves if self.ends[0] < self.value < self.ends[-1]]


class Within(Candidate):
    """Those of some results that lie in a window."""

    def __init__(self, results: Candidate, window: Window) -> None:
        self.inputs, self.window, self.about = (results,), window, None
        self.value, self.ends = self.value_from([results.value]), self.ends_from((results.ends,))

    def value_from(self, inputs: Sequence[Any]) -> Any:
        return inputs[0] if self.window.holds(inputs[0]) else math.nan

    def ends_from(self, inputs: tuple[Ends, ...]) -> Ends:
        return between(max(inputs[0][0], self.window.low), min(inputs[0][-1], self.window.high)) if inputs[0] else ()


class Behind(Candidate):
    """The longer number behind a written answer: the `value` that is known, or else other `results` in its window.

    Those are worked out only if the known one does not serve.
    """

    def __init__(self, value: float, about: object, window: Window, results: Callable[[], Candidate]) -> None:
        self.value, self.about, self.ends, self.window, self.results = value, about, between(*window), window, results

    @cached_property
    def options(self) -> Sequence[Candidate]:  # type: ignore[override]
        return Candidate(self.value, self.about), Within(self.results(), self.window)


class Worked(Candidate):
    """A formula on candidates: first a way of rounding for each level of its cells, and then its inputs."""

    def __init__(self, formula: Formula, inputs: Sequence[Candidate], about: object, budget: Budget) -> None:
        self.formula, self.inputs, self.about, self.budget = formula, inputs, about, budget
        self.ends = budget.ends(formula, tuple([one.ends for one in inputs]))
        if len(self.ends) > 1:
            self.value = self.value_from([one.value for one in inputs])
        else:
            self.value = self.ends[0] if self.ends else math.nan

    def value_from(self, inputs: Sequence[Any]) -> Any:
        try:
            return self.formula.rounding(*inputs)
        except FAILURES:
            return math.nan

    def ends_from(self, inputs: tuple[Ends, ...]) -> Ends:
        return self.budget.ends(self.formula, inputs)


@dataclass
class Budget:
    """The formulas worked out for one problem. What is `left` of the budget is counted, and never timed."""

    left: int
    _known: dict[tuple[Formula, tuple[Ends, ...]], Ends] = field(default_factory=dict)

    def ends(self, formula: Formula, inputs: tuple[Ends, ...]) -> Ends:
        """The ends of a formula, from putting in those of its inputs. A sum takes them row by row."""
        self.left -= 1
        found = self._known.get((formula, inputs))
        if found is None:
            found = self._known[formula, inputs] = self._worked_out(formula, inputs)
        return found

    def one_of(self, numbers: Sequence[Candidate]) -> Candidate:
        """Any one of these. Of those that come to the same single number, the first stands for all."""
        kept: dict[object, Candidate] = {}
        for one in numbers:
            if one.ends:
                kept.setdefault(one.ends if len(one.ends) == 1 else one, one)
        options = [*kept.values()]
        if len(options) < 2:
            return options[0] if options else NOTHING
        return choice(options, self._joined([one.ends for one in options]))

    def _joined(self, ends: Sequence[Ends]) -> Ends:
        return between(min([some[0] for some in ends]), max([some[-1] for some in ends]))

    def _worked_out(self, formula: Formula, inputs: Sequence[Ends]) -> Ends:
        corners = [*product(*inputs)]
        try:
            if formula.terms and corners:
                rows = [*zip(*starmap(formula.terms, corners), strict=True)]
                self.left -= len(rows) * len(corners) * 2 // 5
                totals = total([*map(min, rows)]), total([*map(max, rows)])
                results = [formula.from_total(one, *corners[0]) for one in totals]
            else:
                results = [*starmap(formula.rounding, corners)]
        except FAILURES:
            return between(-LARGEST, LARGEST) if len(corners) > 1 else ()
        return between(max(min(results), -LARGEST), min(max(results), LARGEST)) if results else ()
