"""Work a problem again from its data, as a student with certain habits would, in search of a written number.

It keeps no account of errors, so a step's values are plain numbers, likeliest first.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product, starmap
from math import prod
from typing import Any, NamedTuple

from handfit.core.declarations import Kind, Step
from handfit.core.efforts import Effort, rounders
from handfit.core.formula import FAILURES
from handfit.core.method import Method, per_method
from handfit.core.plans import Plan, Source, plans
from handfit.core.pools import LARGEST, in_turn, spread_out, trimmed
from handfit.core.rounding import EXTRA_IN_SCRATCH, Window, Written, places
from handfit.core.work import Work

ANYTHING = Window(-LARGEST, LARGEST)
SET_UP = 20
"""The work of setting a route or a rounding up, in evaluations."""


class Ways(NamedTuple):
    """A step's routes: the quick ones, those by a table beyond the sums, and those by way of a later step."""

    quick: list[Plan]
    tables: list[Plan]
    ahead: list[Plan]


@per_method
def ways_to(method: Method, name: str, fine: bool = False, shunned: str = "") -> Ways:
    every = plans(method, Source(name, fine, shunned))
    ahead = [plan for plan in every if plan.ahead]
    tables = [plan for plan in every if plan.table]
    return Ways([plan for plan in every if not plan.ahead and not plan.table], tables, ahead)


class Reworking(dict[Source, Sequence[Any]]):
    """The values that each step may have been carried on with. A written step keeps those that give its number."""

    __slots__ = ("effort", "given", "missed", "pinned", "work")

    def __init__(self, work: Work, effort: Effort, given: Mapping[str, list[Any]] = {}, pinned: bool = False) -> None:
        """`given` has wrong values to go on with. A `pinned` reworking follows one value of an earlier step, and so
        may find that nothing fits. `missed` gathers the results of each step that were not the number sought."""
        self.work, self.effort, self.given, self.pinned = work, effort, given, pinned
        self.missed: list[tuple[str, list[float]]] = []

    def passed(self, name: str) -> Iterator[float]:
        return chain.from_iterable(results for step, results in self.missed if step == name)

    def first(self, routes: list[Plan], window: Window) -> list[float]:
        """The results in the window of the first route that has any."""
        for plan in routes:
            if found := self.follow(plan, window, True):
                return found
        return []

    def follow(self, plan: Plan, window: Window = ANYTHING, hasty: bool = False) -> list[float]:
        """One route's results in the window. If `hasty`, the first way of rounding its cells that has any will do."""
        formula, effort = plan.formula, self.effort
        if not effort.single and (plan.route.rare or (plan.route.tied and effort.tied and not self.pinned)):
            return [] if plan.route.rare else self._follow_tied(plan, window)
        pools = few = [*map(self.__getitem__, plan.inputs)]
        functions = self.work.variants(plan, effort, not self.given) if formula.levels else (formula.plain,)
        if not effort.single:
            pools, few = self._afforded(plan, pools, len(functions))
        low, high = window
        found: list[float] = []
        for function in functions:
            try:
                results = [*starmap(function, product(*pools))]
            except FAILURES:
                continue
            for value in results:
                if low <= value <= high:
                    found.append(value)
            if found:
                if hasty:
                    break
            elif (
                plan.table
                and pools is not None
                and function is formula.plain
                and self._beyond_cells(plan, results, window)
            ):
                break
            self.missed.append((plan.step, results))
            pools = few
        return found

    def _afforded(self, plan: Plan, pools: Sequence[Any], variants: int) -> tuple[Sequence[Any], Sequence[Any]]:
        """The inputs for a route with its cells whole, and the fewer for each way of rounding them."""
        rows = len(self.work.truth["x"]) + 3 if plan.formula.sums else 1
        allowed = self.effort.combinations // rows // (4 if plan.table and plan.fine_cells else 1)
        pools = few = trimmed(pools, max(4, allowed))
        if variants > 2:
            few = trimmed(pools, max(4, 2 * allowed // variants))
        rounded = prod(map(len, few)) * (variants - 1) * (1 if plan.formula.sums else 1 + plan.formula.levels)
        self.work.spend(SET_UP + rows * (prod(map(len, pools)) * 2 // 3 + rounded))
        return pools, few

    def _beyond_cells(self, plan: Plan, results: list[float], window: Window) -> bool:
        """Whether rounding a table's cells cannot move its total, a sum of squares at worst, into the window."""
        extra = max(self.effort.habits[0].extra, EXTRA_IN_SCRATCH * plan.fine_cells)
        rows = len(self.work.truth["x"])
        reach = window.widened(10.0 ** -(plan.decimals + extra) * (rows + 4 * (rows * abs(window.high)) ** 0.5))
        return not any(map(reach.holds, results))

    def _follow_tied(self, plan: Plan, window: Window) -> list[float]:
        lead, follower = (next(source for source in plan.inputs if source.name == name) for name in plan.route.tied)
        needed = [*plan.inputs, *(source for way in plans(self.work.truth.method, follower) for source in way.inputs)]
        shared = {source: self[source] for source in needed if source != follower}
        found = []
        for value in self[lead][: 4 if lead.fine else self.effort.tied]:
            pinned = Reworking(self.work, self.effort, pinned=True)
            pinned.update(shared | {lead: (value,)})
            found.append(pinned.follow(plan, window))
        return in_turn(found)

    def _results(self, source: Source, window: Window = ANYTHING) -> list[float]:
        """Scratch work takes every route. For a written step, slower ones count only if no quicker one fits."""
        quick, tables, ahead = ways_to(self.work.truth.method, *source)
        if self.effort.single:
            return self.first(quick, window) or self.first(tables + ahead, window)
        for routes in (quick + tables,) if window is ANYTHING else (quick, tables, ahead):
            if found := in_turn([self.follow(plan, window) for plan in routes]):
                return found
        return []

    def __missing__(self, source: Source) -> Sequence[Any]:
        name, work = source.name, self.work
        step = work.truth.method.steps.get(name)
        if name in self.given:
            values: Sequence[Any] = self.given[name]
            if step and step.kind not in (Kind.COUNT, Kind.COLUMN):
                values = [*dict.fromkeys([*values, *self._with_roundings(step, self.given[name], source.fine)])]
        elif step is None or step.kind is Kind.COUNT:
            values = (work.truth[name],)
        elif step.kind is Kind.COLUMN:
            values = (work.columns[name],) if name in work.columns else ()
        elif written := work.written.get(name):
            values = self._behind(step, source, written)
        else:
            values = self._with_roundings(step, self._results(source), source.fine)
        self[source] = values
        return values

    def _behind(self, step: Step, source: Source, written: Written) -> Sequence[float]:
        work, effort = self.work, self.effort
        right, decimals = step.id in work.behind, work.truth.method.decimals[step.id]
        own = [written.value] if not source.fine or written.decimals >= decimals + EXTRA_IN_SCRATCH else []
        as_written = (own and not effort.habits[0].extra) or (step.from_data and written.value == work.truth[step.id])
        if right and as_written and not effort.whole:
            return (written.value,)
        fitting = self._results(source, work.window(step, written))
        if not fitting and self.pinned:
            return own
        if not fitting and not (right and own):
            return self._with_roundings(step, self._results(source), source.fine)
        if written.decimals > decimals:
            fitting = [*filter(written.full_window(decimals, step.figures).holds, fitting)] or fitting
        longer = written.decimals <= places(written.value, decimals, step.figures)
        carried = self._with_roundings(step, fitting or [work.behind[step.id]], source.fine, longer)
        return carried or own if effort.single else own + carried

    def _with_roundings(self, step: Step, values: list[float], fine: bool, longer: bool = False) -> list[float]:
        """Someone who wrote a value at the asked precision goes on with no other rounding of it but a `longer` one."""
        effort, work = self.effort, self.work
        ways = rounders(effort, work.truth.method.decimals[step.id], step.figures, fine, longer)
        if effort.single:
            return [ways[0](values[0])] if ways and values else []
        size, grain = effort.pool_size, work.grain[step.id]
        if effort.whole:
            values = spread_out(values, size, grain)
        work.spend(SET_UP + len(values) * len(ways))
        rounded = [value for round_ in ways for value in dict.fromkeys(map(round_, values))]
        return spread_out([*values[:1], *rounded, *values] if effort.whole else rounded, size, grain)
