"""Replay a hand calculation: the values that each step can honestly take, given what the student wrote.

A `Replay` holds a *pool* for each step: the values that the student may have gone on with. A step's pool comes from
its routes applied to the pools of their inputs, each result kept whole or rounded. Where the student wrote the
step down, only results that give the written number stay, which keeps the replay consistent with the sheet.

A replay with a `base` is a branch. It holds only the values that descend from its `seeds` (wrong values, a
mistaken formula, misread data), each with the steps to blame for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import islice, permutations, product, starmap
from typing import Any, NamedTuple

from handfit.core.declarations import Kind, Route, Shown, Step
from handfit.core.formula import Formula
from handfit.core.method import Method, per_method
from handfit.core.pools import BLAMELESS, Pool, Span, clipped, interleaved, span, thinned, trimmed, within
from handfit.core.problem import Estimate
from handfit.core.rounding import CUT, EVEN, EXTRA_IN_SCRATCH, UP, Habit, Window, Written, places, rounder

FAILURES = (ArithmeticError, ValueError, IndexError)
GRAIN = 300
"""Two values count as one if they differ by less than this fraction of the last place of any later answer."""
KEPT_WIDE = ("a", "b", "mean_x", "mean_y")
"""Steps whose spans meet again on a route that magnifies rounding, where they must still move together."""
BUDGET = 125_000
"""Evaluations that fruitless searches may spend on one problem. Past it, only likely calculations are tried."""
USUAL_ROUTES = 2
LARGEST = 1e100
CALL_COST = 40
"""The work of setting a route up, in evaluations."""


@dataclass(frozen=True, eq=False)
class Effort:
    """How hard a replay tries: its rounding habits, and the most values in a pool and combinations on a route.

    A `thorough` replay works a written step out again to find the unrounded values behind it, and mixes rounded
    with unrounded cells. A `bounding` one finds the extremes, not values that a student would reach.
    One that `always` rounds never goes on with a whole value, so its pools stay small enough to list in full.
    """

    habits: tuple[Habit, ...]
    pool_size: int
    combinations: int
    thorough: bool = False
    bounding: bool = False
    always: bool = False


def _finer(*extras: int) -> tuple[Habit, ...]:
    return tuple(Habit(habit.mode, extra) for extra in extras for habit in (UP, CUT))


LIKELY = Effort((UP,), 6, 24)
CUTTING = Effort((CUT,), 6, 24)
LONGER = Effort(_finer(1), 6, 24)
BOUNDING = Effort((UP, CUT), 3, 16, bounding=True)
STRICT = tuple(
    Effort(habits, 30, 200, thorough=True, always=True) for habits in [(UP, EVEN), (CUT,), *zip(_finer(1, 2))]
)
STEADY = tuple(Effort(habits, 12, 60, thorough=True) for habits in [(UP, EVEN), (CUT,), _finer(1)])
WIDE = tuple(Effort((habit,), 30, 120) for habit in (UP, CUT))
MIXED = Effort((UP, CUT, EVEN, *_finer(1, 2, 3)), 32, 400, thorough=True)


class OutOfBudget(Exception):
    """A thorough replay has done as much work as one problem is allowed."""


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
    budget: int = BUDGET

    def window(self, step: Step, written: Written) -> Window:
        if step.kind is Kind.COUNT:
            return Window(written.value, written.value)
        return written.window(self.truth.method.decimals[step.id], step.figures)

    @cached_property
    def grain(self) -> dict[str, float]:
        """For each step, the relative difference that is too small to show in it or in any later answer."""
        method, finest, found = self.truth.method, 1e-5, {}
        for name, step in reversed(method.steps.items()):
            if name in self.written and (value := abs(self.written[name].value)) and step.kind is not Kind.COUNT:
                finest = min(finest, 10.0 ** -min(places(value, method.decimals[name]), 300) / value / GRAIN)
            found[name] = max(finest, 1e-12)
        return found


class Replay:
    def __init__(
        self,
        work: Work,
        effort: Effort,
        base: Replay | None = None,
        seeds: Mapping[str, Pool] = {},
        unaware: bool = False,
    ) -> None:
        """An `unaware` branch follows a mistake in scratch work. The student then has no right value to fall back on,
        and is taken to go by the usual routes: with every route, any number would find a cause."""
        self.work, self.effort, self.base, self.seeds, self.unaware = work, effort, base, seeds, unaware
        self.method = work.truth.method
        self._pools: dict[Source, Pool] = {}
        self._everything: dict[Source, Pool] = {}
        self._results: dict[Route, Pool] = {}

    def results(self, step: Step) -> Iterator[tuple[Route, Pool]]:
        """The unrounded results of each route to a step, likeliest first."""
        for plan in _plans(self.method, Source(step.id)):
            if plan.route not in self._results:
                self._results[plan.route] = self._follow(plan)
            yield plan.route, self._results[plan.route]

    def found(self, step: Step) -> Iterator[Pool]:
        """The results that are already worked out for a step."""
        return (self._results[route] for route in step.routes if route in self._results)

    def straight(self, step: Step) -> Iterator[float]:
        """The result of each route whose inputs are all on the sheet and right, taken just as they are written."""
        work = self.work
        for plan in _plans(self.method, Source(step.id)):
            if plan.writable is not None and all(name in work.behind for name in plan.writable):
                values = [work.written[n].value if n in plan.writable else work.truth[n] for n, _, _ in plan.inputs]
                with suppress(*FAILURES):
                    yield plan.route.formula.plain(*values)

    def follow(self, step: Step, route: Route, whole: bool = False) -> Pool:
        """The results of one route. `whole` asks a branch for the results of its base too."""
        plan = _plan(self.method, Source(step.id), route)
        return self._follow(plan) | (self.base.follow(step, route, whole) if whole and self.base else {})

    def forget_from(self, name: str) -> None:
        """Drop the pools that a new seed at this step makes stale."""
        rank, start = self.method.rank, self.method.rank.get(name, -1)
        self._pools = {key: pool for key, pool in self._pools.items() if rank.get(key.name, -1) < start}
        self._everything, self._results = {}, {}

    def pool(self, source: Source) -> Pool:
        found = self._pools.get(source)
        if found is None:
            found = self._fill(source)
            if source.name in self.seeds:
                found = {
                    value: blame for value, blame in self.seeds[source.name].items() if source.shunned not in blame
                } | found
            self._pools[source] = found
        return found

    def everything(self, source: Source) -> Pool:
        """A branch's own values, and those of its base."""
        if self.base is None:
            return self.pool(source)
        if source not in self._everything:
            self._everything[source] = interleaved([self.pool(source), self.base.everything(source)])
        return self._everything[source]

    def _follow(self, plan: _Plan) -> Pool:
        own = list(map(self.pool, plan.inputs))
        if self.base is None:
            return self._apply(plan, own)
        if not any(own):
            return {}
        if self.unaware:
            return self._apply(
                plan, [mine or self.base.everything(s) for mine, s in zip(own, plan.inputs, strict=True)]
            )
        others, both = list(map(self.base.everything, plan.inputs)), list(map(self.everything, plan.inputs))
        found: Pool = {}
        for i in (i for i, mine in enumerate(own) if mine):
            found = {**found, **self._apply(plan, [*others[:i], own[i], *both[i + 1 :]]), **found}
        return found

    def _fill(self, source: Source) -> Pool:
        name, fine, shunned = source
        step, work = self.method.steps.get(name), self.work
        if step is None or step.kind is Kind.COLUMN:
            if self.base or (step and name not in work.columns):
                return {}
            return {work.columns[name] if step else work.truth[name]: BLAMELESS}
        if self.base and self.method.sources[name].isdisjoint(self.seeds):
            return {}
        written = work.written.get(name)
        if written is None or step.kind is Kind.COUNT or (fine and self.base):
            return self.with_roundings(step, self._gathered(source), fine)
        decimals = self.method.decimals[name]
        usable = not fine or written.decimals >= decimals + EXTRA_IN_SCRATCH
        if self.base and self.effort is LIKELY and not shunned and not self.unaware:
            return {}
        if self.effort.always and usable and name in work.behind and not self.effort.habits[0].extra:
            return {written.value: BLAMELESS}
        again = self.effort.thorough or shunned or (self.effort.bounding and name not in work.behind)
        if self.base is None and not again:
            return self._as_marked(step, written if usable else None, fine)
        results, window = self._gathered(source), work.window(step, written)
        fitting = within(results, window)
        if fitting and written.decimals > decimals:
            fitting = within(fitting, written.full_window(decimals, step.figures)) or fitting
        if self.base:
            return self.behind(step, written, fitting)
        if fitting or name in work.behind:
            fitting = fitting or {work.behind[name]: BLAMELESS}
            return ({written.value: BLAMELESS} if usable else {}) | self.with_roundings(step, fitting, fine, written)
        return self.with_roundings(step, results, fine)

    def behind(self, step: Step, written: Written, fitting: Pool) -> Pool:
        """What a student may go on with, whose results on a branch give the written number."""
        window = written.coarse_window(self.method.decimals[step.id], step.figures) or self.work.window(step, written)
        return self.with_roundings(step, fitting if step.id in KEPT_WIDE else clipped(fitting, window), written=written)

    def _as_marked(self, step: Step, written: Written | None, fine: bool) -> Pool:
        """The pool of a written step, from how it was marked and without working it out again."""
        work = self.work
        if step.id not in work.behind or written is None:
            return self.with_roundings(step, {work.truth[step.id]: BLAMELESS}, fine)
        behind = work.behind[step.id]
        if step.from_data and behind == written.value == work.truth[step.id]:
            return {behind: BLAMELESS}
        if self.effort.bounding:
            return dict.fromkeys([written.value, *work.window(step, written)], BLAMELESS)
        return {written.value: BLAMELESS} | self.with_roundings(step, {behind: BLAMELESS}, fine, written)

    def _gathered(self, source: Source) -> Pool:
        """The results of every route. One that looks ahead counts only from a later step that is settled."""
        settled = self.seeds if self.base else self.work.behind
        plans = _plans(self.method, source)[: USUAL_ROUTES if self.unaware else None]
        return interleaved([self._follow(plan) for plan in plans if all(name in settled for name in plan.ahead)])

    def with_roundings(self, step: Step, values: Pool, fine: bool = False, written: Written | None = None) -> Pool:
        """Values with what they become when rounded, thinned to the size of a pool.

        Someone who has `written` a value at the asked precision does not go on with another rounding of it to the
        same precision.
        """
        if step.kind is Kind.COUNT or not values:
            return values
        effort, grain = self.effort, self.work.grain[step.id]
        if not effort.always:
            values = thinned(values, effort.pool_size, effort.pool_size // 2, grain)
        rounded: Pool = {}
        decimals = self.method.decimals[step.id]
        longer = written is not None and written.decimals <= places(written.value, decimals, step.figures)
        for round_ in _rounders(effort, decimals, step.figures, fine, longer):
            for value, blame in values.items():
                rounded.setdefault(span(*map(round_, value)) if type(value) is Span else round_(value), blame)
        if effort.always:
            return thinned(rounded, effort.pool_size, effort.pool_size // 2, grain)
        first = next(iter(values))
        return thinned({first: values[first], **rounded, **values}, effort.pool_size, effort.pool_size // 2, grain)

    def _apply(self, plan: _Plan, pools: list[Pool]) -> Pool:
        """One route on every combination of its inputs, and every way of rounding its cells."""
        if not all(pools) or (plan.route.rare and self.effort.thorough):
            return {}
        formula, effort, work = plan.route.formula, self.effort, self.work
        rows = len(work.truth["x"]) if formula.sums else 1
        decimals = places(work.truth[plan.step] / rows, plan.decimals) if formula.sums else plan.decimals
        functions = _variants(formula, effort, decimals, plan.fine_cells)
        combinations = list(product(*trimmed(pools, max(4, effort.combinations * 2 // (rows + 1)), effort.bounding)))
        few = combinations
        if len(functions) > 2 and not effort.bounding:
            few = list(product(*trimmed(pools, max(4, len(combinations) * 3 // len(functions)), False)))
        work.spent += (len(combinations) + len(few) * (len(functions) - 1) * 3) * rows * (
            3 if self.base else 1
        ) + CALL_COST
        if work.spent > work.budget:
            if effort.thorough or effort in WIDE:
                raise OutOfBudget
            functions, combinations = functions[:1], combinations[: 3 if formula.sums else 12]
        found: Pool = {}
        for function in functions:
            try:
                if self.base is None:
                    found |= dict.fromkeys(starmap(function, combinations), BLAMELESS)
                else:
                    _each(found, function, combinations, pools, plan.route)
            except FAILURES:
                _each(found, function, combinations, pools, plan.route)
            combinations = few
        return found


def _each(
    found: Pool, function: Callable[..., float], combinations: Sequence[Any], pools: list[Pool], route: Route
) -> None:
    """Evaluate combinations one by one, passing on their blame and spans, and skipping those that have no value."""
    for inputs in combinations:
        try:
            if Span not in map(type, inputs):
                value: float | Span = function(*inputs)
            elif route.shown is Shown.BY_STEP and any(
                p[v] and type(v) is float for v, p in zip(inputs, pools, strict=True)
            ):
                continue
            else:
                first = function(*[value.first if type(value) is Span else value for value in inputs])
                value = span(first, function(*[value.last if type(value) is Span else value for value in inputs]))
        except FAILURES:
            continue
        if value not in found and (abs(value[0]) + abs(value[1]) if isinstance(value, Span) else abs(value)) < LARGEST:
            found[value] = BLAMELESS.union(*map(dict.__getitem__, pools, inputs))


@cache
def _rounders(
    effort: Effort, decimals: int, figures: int, fine: bool, longer: bool = False
) -> list[Callable[[float], float]]:
    habits = [
        Habit(mode, max(extra, EXTRA_IN_SCRATCH)) if fine else Habit(mode, extra) for mode, extra in effort.habits
    ]
    return [rounder(habit, decimals, figures) for habit in dict.fromkeys(habits) if habit.extra or not longer]


@cache
def _variants(formula: Formula, effort: Effort, decimals: int, fine: bool) -> list[Callable[..., float]]:
    """A formula with its cells and roots left whole, and rounded in each way that the effort tries."""
    functions = [formula.plain]
    # Most people fill a whole column in to the decimals that a typical cell needs, however small one cell is.
    for figures in (2,) if not formula.sums else (0, 2) if effort in STRICT else (0,):
        for round_ in _rounders(effort, decimals, figures, fine) if formula.levels else ():
            mixes = product((round_, float), repeat=formula.levels)
            count = 2**formula.levels - 1 if effort.thorough else 1
            functions += [partial(formula.rounding, *mix) for mix in islice(mixes, count)]
    if effort is MIXED and formula.levels == 2 and not fine:
        usual = _rounders(effort, decimals, 0 if formula.sums else 2, fine)[:5]
        functions += [partial(formula.rounding, *mix) for mix in permutations(usual, 2)]
    return functions


class Source(NamedTuple):
    """A pool's name. `fine` asks for work done with two more decimals. `shunned` names a step that is being
    reached by way of this later one (SSR from SSE), and so cannot be among its inputs."""

    name: str
    fine: bool = False
    shunned: str = ""


class _Plan(NamedTuple):
    step: str
    route: Route
    inputs: list[Source]
    ahead: list[str]
    decimals: int
    fine_cells: bool
    writable: list[str] | None
    """The inputs that are rounded steps, unless the route cannot take them as they are written."""


@per_method
def _plans(method: Method, source: Source) -> list[_Plan]:
    plans = [_plan(method, source, route) for route in method.steps[source.name].routes]
    if not source.shunned:
        return plans
    return [plan for plan in plans if not plan.ahead and source.shunned not in plan.route.formula.inputs]


@per_method
def _plan(method: Method, source: Source, route: Route) -> _Plan:
    """Which pool feeds each input of a route. This is the rule for routes that magnify rounding."""
    step, asked, rank = method.steps[source.name], method.asked_ids, method.rank
    hidden = bool(route.shown) and not (Shown.BY_STEP in route.shown and step.id in asked)
    throughout = hidden and route.shown is Shown.BY_STEP
    inputs = []
    for name in route.formula.inputs:
        other = method.steps.get(name)
        if other is None or other.kind in (Kind.COUNT, Kind.COLUMN):
            inputs.append(Source(name))
            continue
        if other.magnifies:
            finer = (source.fine or hidden) and asked.isdisjoint(other.magnifies)
        else:
            is_sum = other.from_data and not name.startswith("mean")
            finer = throughout or (source.fine and not is_sum)
        shunned = step.id if rank[name] > rank[step.id] else source.shunned
        inputs.append(Source(name, finer, shunned if shunned and rank[name] > rank[shunned] else ""))
    ahead = method.ahead(step, route)
    kinds = {name: method.steps[name].kind for name, _, _ in inputs if name in method.steps}
    direct = not any(source.fine for source in inputs) and Kind.COLUMN not in kinds.values()
    writable = [name for name, kind in kinds.items() if kind is not Kind.COUNT] if direct else None
    return _Plan(step.id, route, inputs, ahead, method.decimals[step.id], source.fine or throughout, writable)
