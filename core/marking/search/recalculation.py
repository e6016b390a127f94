"""Work a problem again from its data, as a student with certain habits would, in search of a written number.

It keeps no account of errors, so a step's values are plain numbers, likeliest first. That makes it several times
quicker than a `Replay`, and lets it go further.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product, starmap
from math import prod
from typing import Any

from handfit.core.formulas.formula import FAILURES
from handfit.core.formulas.rounding import EXTRA_IN_SCRATCH, Window, Written
from handfit.core.marking.search.efforts import Effort, rounders
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.plans import Plan, Source, plans, ways_to
from handfit.core.marking.search.pools import LARGEST, in_turn, spread_out, trimmed
from handfit.core.model.steps import Kind, Step

ANYTHING = Window(-LARGEST, LARGEST)
SET_UP = 20
"""The work of setting a route or a rounding up, in evaluations."""
FINE_SHARE = 4
"""Work done with two more decimals varies so little that this many values, or this share of them, stand for it."""


class Recalculation(dict[Source, Sequence[Any]]):
    """The values that each step may have been carried on with. A written step keeps those that give its number."""

    __slots__ = ("effort", "evidence", "pinned", "wrong")

    def __init__(
        self, evidence: Evidence, effort: Effort, wrong: Mapping[str, list[Any]] = {}, pinned: bool = False
    ) -> None:
        """`wrong` has values to go on with in place of a step's own. A `pinned` recalculation follows one value of
        an earlier step, and so may find that nothing fits."""
        self.evidence, self.effort, self.wrong, self.pinned = evidence, effort, wrong, pinned

    def first(self, routes: Sequence[Plan], window: Window) -> list[float]:
        """Results in the window, from the first route and the first way of rounding its cells that have any."""
        low, high = window
        for plan in routes:
            for results in self._batches(plan, window):
                for value in results:
                    if low <= value <= high:
                        return [*filter(window.holds, results)] if len(results) > 1 else results
        return []

    def every(self, plan: Plan, window: Window = ANYTHING) -> list[float]:
        low, high = window
        return [value for results in self._batches(plan, window) for value in results if low <= value <= high]

    def _batches(self, plan: Plan, window: Window) -> Iterator[list[float]]:
        """A route's results with its cells whole, and then with each way of rounding them that could matter."""
        formula, effort = plan.formula, self.effort
        if not effort.single and plan.route.rare:
            return
        if effort.tied and plan.route.tied and not self.pinned:
            yield self._tied(plan, window)
            return
        pools: Sequence[Any] = [*map(self.__getitem__, plan.inputs)]
        functions = self.evidence.variants(plan, effort, not self.wrong) if formula.levels else (formula.plain,)
        few = pools
        if not effort.single:
            pools, few = self._afforded(plan, pools, len(functions))
        elif formula.sums:
            self.evidence.spent += len(functions) * len(self.evidence.truth.x)
        for function in functions:
            try:
                results = [*starmap(function, product(*pools))]
            except FAILURES:
                continue
            yield results
            if plan.table and function is formula.plain and not any(map(self._by_cells(plan, window).holds, results)):
                return
            pools = few

    def _afforded(self, plan: Plan, pools: Sequence[Any], variants: int) -> tuple[Sequence[Any], Sequence[Any]]:
        """The inputs for a route with its cells whole, and the fewer for each way of rounding them."""
        rows = len(self.evidence.truth.x) + 3 if plan.formula.sums else 1
        allowed = self.effort.combinations // rows // (FINE_SHARE if plan.table and plan.fine_cells else 1)
        pools = few = trimmed(pools, max(4, allowed))
        if variants > 2:
            few = trimmed(pools, max(4, 2 * allowed // variants))
        rounded = prod(map(len, few)) * (variants - 1) * (1 + plan.formula.levels)
        self.evidence.spend(SET_UP + rows * (prod(map(len, pools)) + rounded) * 2 // 3 + rounded // 3)
        return pools, few

    def _by_cells(self, plan: Plan, window: Window) -> Window:
        """The totals that rounding a table's cells can move into the window. A sum of squares moves the most."""
        extra = max(self.effort.habits[0].extra, EXTRA_IN_SCRATCH * plan.fine_cells)
        rows = len(self.evidence.truth.x)
        return window.widened(10.0 ** -(plan.decimals + extra) * (rows + 4 * (rows * abs(window.high)) ** 0.5))

    def _tied(self, plan: Plan, window: Window) -> list[float]:
        lead, follower = (next(source for source in plan.inputs if source.name == name) for name in plan.route.tied)
        needed = [
            *plan.inputs,
            *(source for way in plans(self.evidence.truth.method, follower) for source in way.inputs),
        ]
        shared = {source: self[source] for source in needed if source != follower}
        found = []
        for value in self[lead][: FINE_SHARE if lead.fine else self.effort.tied]:
            pinned = Recalculation(self.evidence, self.effort, pinned=True)
            pinned.update(shared | {lead: (value,)})
            found.append(pinned.every(plan, window))
        return in_turn(found)

    def __missing__(self, source: Source) -> Sequence[Any]:
        name, evidence = source.name, self.evidence
        step = evidence.truth.method.steps.get(name)
        values: Sequence[Any]
        if name in self.wrong:
            values = self.wrong[name]
            if step and step.numeric and not step.is_count:
                values = [*dict.fromkeys([*values, *self._with_roundings(step, values, source.fine)])]
        elif step is None:
            values = (evidence.truth.givens[name],)
        elif step.is_count:
            values = (evidence.truth[name],)
        elif written := evidence.written.get(name):
            values = self._behind(step, source, written)
        elif step.kind is Kind.COLUMN:
            values = (evidence.columns[name],) if name in evidence.columns else ()
        elif name in evidence.unroundable and not self.wrong:
            values = (evidence.truth[name],)
        else:
            values = self._with_roundings(step, self._results(source), source.fine)
        self[source] = values
        return values

    def _results(self, source: Source, window: Window = ANYTHING) -> list[float]:
        """Scratch work takes every route. For a written step, slower ones count only if no quicker one fits."""
        quick, tables, ahead = ways_to(self.evidence.truth.method, source)
        if self.effort.single:
            return self.first(quick, window) or self.first(tables + ahead, window)
        for routes in (quick + tables,) if window is ANYTHING else (quick, tables, ahead):
            if found := in_turn([self.every(plan, window) for plan in routes]):
                return found
        return []

    def _behind(self, step: Step, source: Source, written: Written) -> Sequence[float]:
        """What a student may go on with, who wrote this number. It is worked afresh if it is wrong, or too short."""
        evidence, effort = self.evidence, self.effort
        right, decimals = step.id in evidence.unrounded, evidence.truth.method.decimals[step.id]
        own = [written.value] if written.serves(decimals, source.fine) else []
        exact = step.from_data and written.value == evidence.truth[step.id]
        if right and not effort.whole and (exact or (own and not effort.habits[0].extra)):
            return (written.value,)
        unjudged = bool(source.excluded)
        fitting = self._results(source, evidence.window(step, written)) if right or unjudged else []
        if not fitting and self.pinned:
            return own
        if not fitting and not (right and own):
            return self._with_roundings(step, self._results(source), source.fine)
        if written.decimals > decimals:
            fitting = [*filter(written.full_window(decimals, step.figures).holds, fitting)] or fitting
        longer = written.is_short(decimals, step.figures)
        carried = self._with_roundings(step, fitting or [evidence.unrounded[step.id]], source.fine, longer)
        return (carried or own) if effort.single else own + carried

    def _with_roundings(self, step: Step, values: Sequence[float], fine: bool, longer: bool = False) -> list[float]:
        effort, evidence = self.effort, self.evidence
        ways = rounders(effort, evidence.truth.method.decimals[step.id], step.figures, fine, longer)
        if len(values) == len(ways) == 1 and not effort.whole:
            return [ways[0](values[0])]
        size, grain = effort.pool_size, evidence.grain[step.id]
        if effort.whole:
            values = spread_out(values, size, grain)
        if not effort.single:
            evidence.spend(SET_UP + len(values) * (len(ways) + 1))
        rounded = [value for round_ in ways for value in map(round_, values)]
        return spread_out([*values[:1], *rounded, *values] if effort.whole else rounded, size, grain)
