"""What is known of one student's work on one problem, which every search reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from handfit.core.formulas.rounding import Window, Written, places
from handfit.core.marking.search.efforts import Effort, variants
from handfit.core.marking.search.plans import Plan
from handfit.core.model.steps import Step, Summary
from handfit.core.model.values import Values

GRAIN = 300
"""Two values count as one if they differ by less than this fraction of the last place of any later answer."""
BUDGET = 177_000
"""Evaluations that searches may spend on one problem. Past it, only likely calculations are tried."""


class OutOfBudget(Exception):
    """A thorough search has done as much work as one problem is allowed."""


@dataclass
class Evidence:
    """`written` has the numbers on the sheet, and `unrounded` the value behind each that is right. `columns`
    has the working-table columns that are right throughout. `spent` counts evaluations, to bound the search.
    """

    truth: Values
    written: dict[str, Written] = field(default_factory=dict)
    unrounded: dict[str, float] = field(default_factory=dict)
    columns: dict[str, tuple[float, ...]] = field(default_factory=dict)
    spent: int = 0
    budget: int = BUDGET

    def spend(self, evaluations: int) -> None:
        """Charge for work that is about to be done, or refuse it."""
        if self.spent + evaluations > self.budget:
            raise OutOfBudget
        self.spent += evaluations

    @contextmanager
    def allowing(self, evaluations: int) -> Iterator[None]:
        """Let a search make just so many evaluations, whatever is left of the budget."""
        whole, self.budget = self.budget, self.spent + evaluations
        try:
            yield
        finally:
            self.budget = whole

    def window(self, step: Step, written: Written) -> Window:
        if step.is_count:
            return Window(written.value, written.value)
        return written.window(self.truth.method.decimals[step.id], step.figures)

    def variants(self, plan: Plan, effort: Effort, honest: bool = True) -> list[Callable[..., float]]:
        """A route's formula, with each way of rounding its cells that could make a difference.

        Work that is not `honest` may have other data or means than the right ones.
        """
        formula, typical = plan.formula, plan.decimals
        if formula.sums:
            if honest and typical > 1 and self.unroundable.issuperset(formula.inputs):
                return [formula.plain]
            typical = places(self.truth[plan.step] / len(self.truth.x), typical)
        return variants(formula, effort, plan.decimals, typical, plan.fine_cells)

    @cached_property
    def unroundable(self) -> set[str]:
        """The data and means that end within one decimal, and the raw sums of them. No honest rounding moves these."""
        truth, method, decimals = self.truth, self.truth.method, self.truth.method.decimals
        short = {name for name, column in (("x", truth.x), ("y", truth.y)) if not any(v * 10 % 1 for v in column)}
        sums = {s.id for s in method.summaries[Summary.TOTAL] if decimals[s.id] > 1 and short >= set(s.formula.inputs)}
        means = {s.id for s in method.summaries[Summary.MEAN] if decimals[s.id] and not truth[s.id] * 10 % 1}
        return short | sums | means

    @cached_property
    def grain(self) -> dict[str, float]:
        """For each step, the relative difference that is too small to show in it or in any later answer."""
        method, finest, found = self.truth.method, 1e-5, {}
        for name, step in reversed(method.steps.items()):
            if name in self.written and (value := abs(self.written[name].value)) and not step.is_count:
                finest = min(finest, 10.0 ** -min(places(value, method.decimals[name]), 300) / value / GRAIN)
            found[name] = max(finest, 1e-12)
        return found
