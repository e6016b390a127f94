"""Replay a hand calculation: the values that each step can honestly take, given what the student wrote.

A `Replay` holds a *pool* for each step: the values that the student may have gone on with. A step's pool comes from
its routes applied to the pools of their inputs, each result kept whole or rounded. Where the student wrote the
step down, only results that give the written number stay, which keeps the replay consistent with the sheet.

A replay with a `base` is a branch. It holds only the values that descend from its `seeds` (wrong values, a
mistaken formula, misread data), each with the steps to blame for it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice, product, starmap
from typing import Any, NamedTuple

from handfit.core.declarations import Kind, Route, Shown, Step
from handfit.core.formula import Formula
from handfit.core.method import Method
from handfit.core.problem import Estimate
from handfit.core.rounding import CUT, EVEN, EXTRA_IN_SCRATCH, UP, Habit, Mode, Window, Written, rounder

FAILURES = (ArithmeticError, ValueError, IndexError)
Blame = frozenset[str]
Pool = dict[Any, Blame]
BLAMELESS: Blame = frozenset()


class Span(NamedTuple):
    """A value whose last digits are unknown, by its two ends. Spans from one slip move together, end for end."""

    first: float
    last: float


def ends(value: float | Span) -> tuple[float, float]:
    return (min(value), max(value)) if isinstance(value, Span) else (value, value)


def within(pool: Pool, window: Window) -> Pool:
    low, high = window
    return {
        value: blame
        for value, blame in pool.items()
        if (min(value) <= high and max(value) >= low if type(value) is Span else low <= value <= high)
    }


@dataclass(frozen=True, eq=False)
class Effort:
    """How hard a replay tries: its rounding habits, and the most values in a pool and combinations on a route.

    A `thorough` replay works a written step out again to find the unrounded values behind it, and mixes rounded
    with unrounded cells. A `bounding` one finds the extremes, not values that a student would reach.
    """

    habits: tuple[Habit, ...]
    pool_size: int
    combinations: int
    thorough: bool = False
    bounding: bool = False


LIKELY = Effort((UP,), 6, 36)
BOUNDING = Effort((UP, CUT), 3, 27, bounding=True)
STEADY = tuple(
    Effort(habits, 14, 100, thorough=True)
    for habits in [(UP, EVEN), (CUT,), *[(Habit(mode, more),) for more in (1, 2) for mode in (Mode.HALF_UP, Mode.CUT)]]
)
MIXED = Effort((UP, CUT, EVEN, *[Habit(m, more) for more in (1, 2, 3) for m in (Mode.HALF_UP, Mode.CUT)]), 48, 900, True)


@dataclass
class Work:
    """What is known of one student's work on one problem.

    `written` has the numbers on the sheet, and `behind` the unrounded value found for each that is right. `columns`
    has the working-table columns that are right throughout. `spent` counts evaluations, to bound the search.
    """

    truth: Estimate
    written: dict[str, Written] = field(default_factory=dict)
    behind: dict[str, float] = field(default_factory=dict)
    columns: dict[str, tuple[float, ...]] = field(default_factory=dict)
    spent: int = 0

    def window(self, step: Step, written: Written, cut: bool = True) -> Window:
        if step.kind is Kind.COUNT:
            return Window(written.value, written.value)
        return written.window(self.truth.method.decimals[step.id], step.figures, cut)


class Replay:
    def __init__(self, work: Work, effort: Effort, base: Replay | None = None, seeds: Mapping[str, Pool] = {}) -> None:
        self.work, self.effort, self.base, self.seeds = work, effort, base, seeds
        self.method = work.truth.method
        self._pools: dict[tuple[str, bool, str], Pool] = {}

    def results(self, step: Step, fine: bool = False, unseen: str = "") -> Iterator[tuple[Route, Pool]]:
        """The unrounded results of each route to a step, likeliest first.

        `fine` asks for work done with two more decimals. `unseen` names a step that is being reached by way of a
        later one (SSR from SSE): what was written for it is ignored, and no further route may look ahead.
        """
        for route in step.routes:
            if not (unseen and _looks_ahead(route, step, self.method.rank)):
                yield route, self.follow(step, route, fine, unseen)

    def follow(self, step: Step, route: Route, fine: bool = False, unseen: str = "", whole: bool = False) -> Pool:
        """The results of one route. `whole` asks a branch for the blameless results too."""
        plan = _plan(self.method, step, route, fine, unseen)
        if self.base is None:
            return self._apply(step, route, plan.fine_cells, [self.pool(*key) for key in plan.inputs])
        own = [self.pool(*key) for key in plan.inputs]
        found = self.base.follow(step, route, fine, unseen, whole=True) if whole else {}
        if any(own):
            others = [self.base.everything(*key) for key in plan.inputs]
            both = [{**mine, **other, **mine} for mine, other in zip(own, others, strict=True)]
            for i in (i for i, mine in enumerate(own) if mine):
                found = self._apply(step, route, plan.fine_cells, [*others[:i], own[i], *both[i + 1 :]]) | found
        return found

    def forget_from(self, name: str) -> None:
        """Drop the pools that a new seed at this step makes stale."""
        rank, start = self.method.rank, self.method.rank.get(name, -1)
        self._pools = {key: pool for key, pool in self._pools.items() if rank.get(key[0], -1) < start}

    def everything(self, name: str, fine: bool = False, unseen: str = "") -> Pool:
        own = self.pool(name, fine, unseen)
        return {**own, **self.base.everything(name, fine, unseen), **own} if self.base else own

    def pool(self, name: str, fine: bool = False, unseen: str = "") -> Pool:
        key = name, fine, unseen
        if key not in self._pools:
            found = self._fill(name, fine, unseen)
            if name in self.seeds:
                found = {value: blame for value, blame in self.seeds[name].items() if unseen not in blame} | found
            self._pools[key] = found
        return self._pools[key]

    def _fill(self, name: str, fine: bool, unseen: str) -> Pool:
        step, work = self.method.steps.get(name), self.work
        if step is None or step.kind is Kind.COLUMN:
            if self.base or (step and name not in work.columns):
                return {}
            return {work.columns[name] if step else work.truth[name]: BLAMELESS}
        if self.base and self.method.sources[name].isdisjoint(self.seeds):
            return {}
        written = work.written.get(name) if name != unseen else None
        if written is None or step.kind is Kind.COUNT:
            return self.with_roundings(step, self._gathered(step, fine, unseen), fine)
        if self.base is None and not self.effort.thorough and not unseen:
            return self._as_marked(step, written, fine)
        results = self._gathered(step, fine, unseen)
        window = work.window(step, written)
        fitting = within(results, window)
        if fitting and written.decimals > self.method.decimals[name]:
            fitting = within(fitting, written.full_window(self.method.decimals[name], step.figures)) or fitting
        if self.base:
            return self.with_roundings(step, fitting if name in _KEPT_WIDE else _clipped(fitting, window), fine)
        if not fitting:
            return self._as_marked(step, written, fine) | self.with_roundings(step, results, fine)
        as_written = {} if fine and written.decimals < self._fine_decimals(step) else {written.value: BLAMELESS}
        return as_written | self.with_roundings(step, fitting, fine)

    def _fine_decimals(self, step: Step) -> int:
        return self.method.decimals[step.id] + EXTRA_IN_SCRATCH

    def _as_marked(self, step: Step, written: Written, fine: bool) -> Pool:
        """The pool of a written step, from how it was marked and without working it out again."""
        work = self.work
        try:
            values = [work.truth[step.id]]
        except FAILURES:
            values = []
        if step.id in work.behind and not (fine and written.decimals < self._fine_decimals(step)):
            values = [written.value, work.behind[step.id], *values]
            if self.effort.bounding and values[0] != values[-1]:
                values += work.window(step, written)
        return self.with_roundings(step, dict.fromkeys(values, BLAMELESS), fine)

    def _gathered(self, step: Step, fine: bool, unseen: str) -> Pool:
        found: Pool = {}
        for _, results in self.results(step, fine, unseen):
            found = {**found, **results, **found}
        return found

    def with_roundings(self, step: Step, values: Pool, fine: bool = False) -> Pool:
        """Values with what they become when rounded, thinned to the size of a pool."""
        if step.kind is Kind.COUNT or not values:
            return values
        size = self.effort.pool_size
        values = _thinned(values, size)
        rounded: Pool = {}
        for round_ in _rounders(self.effort, self.method.decimals[step.id], step.figures, fine):
            for value, blame in values.items():
                rounded.setdefault(_span(*map(round_, value)) if type(value) is Span else round_(value), blame)
        lead = dict(islice(values.items(), 1)) | dict(islice(rounded.items(), 1))
        return _thinned({**lead, **rounded, **values}, size, keep=1 if self.effort.bounding else size // 2)

    def _apply(self, step: Step, route: Route, fine_cells: bool, pools: list[Pool]) -> Pool:
        """One route on every combination of its inputs, and every way of rounding its cells."""
        if not all(pools):
            return {}
        formula, effort = route.formula, self.effort
        functions = _variants(formula, effort, self.method.decimals[step.id], fine_cells)
        rows = len(self.work.truth["x"]) if "S(" in formula.text else 1
        room = effort.combinations * 8 // max(8, rows) if effort.thorough else effort.combinations
        combinations = list(product(*_trimmed(pools, room, effort.bounding)))
        if len(functions) > 1 and rows > 1:
            tried = max(2, room // len(functions))
            calls = [(functions[0], combinations), *[(function, combinations[:tried]) for function in functions[1:]]]
        else:
            calls = [(function, combinations) for function in functions]
        self.work.spent += sum(len(inputs) for _, inputs in calls) * rows + 10
        found: Pool = {}
        for function, inputs in calls:
            if self.base is None:
                try:
                    found |= dict.fromkeys(starmap(function, inputs), BLAMELESS)
                    continue
                except FAILURES:
                    pass
            for combination in inputs:
                _record(found, function, combination, pools, route)
        return found


_KEPT_WIDE = ("a", "b", "mean_x", "mean_y")
"""Steps whose spans meet again on a route that magnifies rounding, where they must still move together."""


def _record(found: Pool, function: Callable[..., float], inputs: Sequence[Any], pools: list[Pool], route: Route) -> None:
    blames = list(map(dict.__getitem__, pools, inputs))
    try:
        if Span in map(type, inputs):
            if route.shown is Shown.BY_STEP and any(b and type(v) is float for v, b in zip(inputs, blames, strict=True)):
                return
            first = function(*[value.first if type(value) is Span else value for value in inputs])
            value = _span(first, function(*[value.last if type(value) is Span else value for value in inputs]))
        else:
            value = function(*inputs)
    except FAILURES:
        return
    if value not in found:
        found[value] = BLAMELESS.union(*blames)


def _span(first: float, last: float) -> float | Span:
    return first if first == last else Span(first, last)


def _clipped(pool: Pool, window: Window) -> Pool:
    def clip(end: float) -> float:
        return min(max(end, window.low), window.high)

    return {_span(*map(clip, value)) if type(value) is Span else value: blame for value, blame in pool.items()}


def _thinned(pool: Pool, size: int, keep: int = 1) -> Pool:
    """At most `size` values: the first `keep`, then the extremes, then an even spread. Near twins count as one."""
    if len(pool) == 1:
        return pool
    spans = [value for value in pool if type(value) is Span]
    points = [value for value in pool if type(value) is not Span and math.isfinite(value)]
    if points:
        scale = 1e10 / (max(map(abs, points)) + 1e-200)
        firsts: dict[int, float] = {}
        for value in points:
            firsts.setdefault(round(value * scale), value)
        points = list(firsts.values())
    return {value: pool[value] for group in (points, spans) for value in _spread(group, size, keep)}


def _spread(values: list[Any], size: int, keep: int) -> list[Any]:
    if len(values) <= size:
        return values
    rest, room = sorted(values[keep:]), size - keep
    return values[:keep] + [rest[i * (len(rest) - 1) // (room - 1)] for i in range(room)]


def _trimmed(pools: list[Pool], combinations: int, bounding: bool) -> Sequence[Any]:
    """Shorten the longest pools until there are few enough combinations."""
    sizes = list(map(len, pools))
    if math.prod(sizes) <= combinations:
        return pools
    if bounding:
        return [pool if len(pool) < 3 else {min(pool, key=ends), max(pool, key=ends)} for pool in pools]
    while math.prod(sizes) > combinations and max(sizes) > 2:
        longest = sizes.index(max(sizes))
        sizes[longest] = sizes[longest] * 7 // 8
    return [_first(pool, size) for pool, size in zip(pools, sizes, strict=True)]


def _first(pool: Pool, size: int) -> list[Any]:
    """The likeliest values of a pool, among them its likeliest span."""
    return [*islice(pool, size), *islice((value for value in islice(pool, size, None) if type(value) is Span), 1)]


@cache
def _rounders(effort: Effort, decimals: int, figures: int, fine: bool) -> list[Callable[[float], float]]:
    habits = [Habit(mode, max(extra, EXTRA_IN_SCRATCH)) if fine else Habit(mode, extra) for mode, extra in effort.habits]
    return [rounder(habit, decimals, figures) for habit in dict.fromkeys(habits)]


@cache
def _variants(formula: Formula, effort: Effort, decimals: int, fine: bool) -> list[Callable[..., float]]:
    """A formula with its cells and roots left whole, and rounded in each way that the effort tries."""
    functions = [formula.plain]
    # A table is filled in to so many decimals, whatever the size of the cell.
    for figures in (0, 2) if "S(" in formula.text and effort.thorough else (0,) if "S(" in formula.text else (2,):
        for round_ in _rounders(effort, decimals, figures, fine) if formula.levels else ():
            mixes = product((round_, float), repeat=formula.levels)
            count = 2**formula.levels - 1 if effort.thorough else 1
            functions += [partial(formula.rounding, *mix) for mix in islice(mixes, count)]
    return functions


class _Plan(NamedTuple):
    inputs: list[tuple[str, bool, str]]
    fine_cells: bool


def _looks_ahead(route: Route, step: Step, rank: Mapping[str, int]) -> bool:
    return any(rank.get(name, -1) > rank[step.id] for name in route.formula.inputs)


def _plan(method: Method, step: Step, route: Route, fine: bool, unseen: str) -> _Plan:
    """Which pool feeds each input of a route. This is the rule for routes that magnify rounding."""
    key = step, route, fine, unseen
    if key not in method.plans:
        asked, rank = method.asked_ids, method.rank
        hidden = bool(route.shown) and not (Shown.BY_STEP in route.shown and step.id in asked)
        throughout = hidden and route.shown is Shown.BY_STEP
        inputs = []
        for name in route.formula.inputs:
            other = method.steps.get(name)
            if other is None or other.kind in (Kind.COUNT, Kind.COLUMN):
                inputs.append((name, False, ""))
                continue
            if other.magnifies:
                finer = (fine or hidden) and asked.isdisjoint(other.magnifies)
            else:
                finer = throughout or (fine and not step.magnifies)
            ignored = step.id if rank[name] > rank[step.id] else unseen
            inputs.append((name, finer, ignored if ignored and rank[name] >= rank[ignored] else ""))
        method.plans[key] = _Plan(inputs, fine or throughout)
    plan: _Plan = method.plans[key]
    return plan
