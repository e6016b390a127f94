"""Replay a hand calculation and what its errors lead to: the values that each step can take, given what was written.

A `Replay` holds a *pool* for each step: the values that the student may have gone on with. A step's pool comes from
its routes applied to the pools of their inputs, each result kept whole or rounded. Where the student wrote the
step down, only results that give the written number stay, which keeps the replay consistent with the sheet.

A replay with a `base` is a branch. It holds only the values that descend from its `seeds` (wrong values, a
mistaken formula, misread data), each with the steps to blame for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product, starmap
from typing import Any

from handfit.core.formulas.formula import FAILURES
from handfit.core.formulas.rounding import Written
from handfit.core.marking.causes import BLAMELESS
from handfit.core.marking.search.efforts import BOUNDING, LIKELY, WIDE, Effort, rounders
from handfit.core.marking.search.evidence import Evidence, OutOfBudget
from handfit.core.marking.search.plans import Plan, Source, plan_of, plans
from handfit.core.marking.search.pools import LARGEST, Pool, Span, clipped, interleaved, span, thinned, trimmed, within
from handfit.core.model.steps import Kind, ReplayedIf, Route, Step

USUAL_ROUTES = 2
CALL_COST = 40
"""The work of setting a route up, in evaluations."""


class Replay:
    def __init__(
        self,
        evidence: Evidence,
        effort: Effort,
        base: Replay | None = None,
        seeds: Mapping[str, Pool] = {},
        unaware: bool = False,
    ) -> None:
        """An `unaware` branch follows a mistake in scratch work. The student then has no right value to fall back on,
        and is taken to go by the usual routes: with every route, any number would find a cause."""
        self.evidence, self.effort, self.base, self.seeds, self.unaware = evidence, effort, base, seeds, unaware
        self.method = evidence.truth.method
        self._pools: dict[Source, Pool] = {}
        self._everything: dict[Source, Pool] = {}
        self._results: dict[Route, Pool] = {}

    def results(self, step: Step) -> Iterator[tuple[Route, Pool]]:
        """The unrounded results of each route to a step, likeliest first."""
        for plan in plans(self.method, Source(step.id)):
            if plan.route not in self._results:
                self._results[plan.route] = self._follow(plan)
            yield plan.route, self._results[plan.route]

    def follow(self, step: Step, route: Route, whole: bool = False) -> Pool:
        """The results of one route. `whole` asks a branch for the results of its base too."""
        plan = plan_of(self.method, Source(step.id), route)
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
                    value: blame for value, blame in self.seeds[source.name].items() if source.excluded not in blame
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

    def _follow(self, plan: Plan) -> Pool:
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
        name, fine, excluded = source
        step, evidence = self.method.steps.get(name), self.evidence
        if step is None or step.kind is Kind.COLUMN:
            if self.base or (step and name not in evidence.columns):
                return {}
            return {evidence.columns[name] if step else evidence.truth.givens[name]: BLAMELESS}
        if self.base and self.method.sources[name].isdisjoint(self.seeds):
            return {}
        written = evidence.written.get(name)
        if written is None or step.is_count or (fine and self.base):
            return self.with_roundings(step, self._gathered(source), fine)
        decimals = self.method.decimals[name]
        usable = written.serves(decimals, fine)
        if self.base and self.effort is LIKELY and not excluded and not self.unaware:
            return {}
        again = excluded or (self.effort is BOUNDING and name not in evidence.unrounded)
        if self.base is None and not again:
            return self._as_marked(step, written if usable else None, fine)
        results, window = self._gathered(source), evidence.window(step, written)
        fitting = within(results, window)
        if fitting and written.decimals > decimals:
            fitting = within(fitting, written.full_window(decimals, step.figures)) or fitting
        if self.base:
            return self.behind(step, written, fitting)
        if fitting or name in evidence.unrounded:
            fitting = fitting or {evidence.unrounded[name]: BLAMELESS}
            return ({written.value: BLAMELESS} if usable else {}) | self.with_roundings(step, fitting, fine, written)
        return self.with_roundings(step, results, fine)

    def behind(self, step: Step, written: Written, fitting: Pool) -> Pool:
        """What a student may go on with, whose results on a branch give the written number."""
        window = written.coarse_window(self.method.decimals[step.id], step.figures) or self.evidence.window(
            step, written
        )
        return self.with_roundings(
            step, fitting if step.search.errors_cancel else clipped(fitting, window), written=written
        )

    def _as_marked(self, step: Step, written: Written | None, fine: bool) -> Pool:
        """The pool of a written step, from how it was marked and without working it out again."""
        evidence = self.evidence
        if step.id not in evidence.unrounded or written is None:
            return self.with_roundings(step, {evidence.truth[step.id]: BLAMELESS}, fine)
        behind = evidence.unrounded[step.id]
        if step.from_data and behind == written.value == evidence.truth[step.id]:
            return {behind: BLAMELESS}
        if self.effort is BOUNDING:
            return dict.fromkeys([written.value, *evidence.window(step, written)], BLAMELESS)
        return {written.value: BLAMELESS} | self.with_roundings(step, {behind: BLAMELESS}, fine, written)

    def _gathered(self, source: Source) -> Pool:
        """The results of every route. One that looks ahead counts only from a later step that is settled."""
        settled = self.seeds if self.base else self.evidence.unrounded
        usual = plans(self.method, source)[: USUAL_ROUTES if self.unaware else None]
        return interleaved([self._follow(plan) for plan in usual if all(name in settled for name in plan.ahead)])

    def with_roundings(self, step: Step, values: Pool, fine: bool = False, written: Written | None = None) -> Pool:
        """Values with what they become when rounded, thinned to the size of a pool."""
        if step.is_count or not values:
            return values
        effort, grain = self.effort, self.evidence.grain[step.id]
        values = thinned(values, effort.pool_size, grain)
        rounded: Pool = {}
        decimals = self.method.decimals[step.id]
        longer = written is not None and written.is_short(decimals, step.figures)
        for round_ in rounders(effort, decimals, step.figures, fine, longer):
            for value, blame in values.items():
                rounded.setdefault(span(*map(round_, value)) if type(value) is Span else round_(value), blame)
        first = next(iter(values))
        return thinned({first: values[first], **rounded, **values}, effort.pool_size, grain)

    def _apply(self, plan: Plan, pools: list[Pool]) -> Pool:
        """One route on every combination of its inputs, and every way of rounding its cells."""
        if not all(pools):
            return {}
        formula, effort, evidence = plan.formula, self.effort, self.evidence
        rows = len(evidence.truth.x) if formula.sums else 1
        functions = evidence.variants(plan, effort, self.base is None)
        combinations = list(product(*trimmed(pools, max(4, effort.combinations * 2 // (rows + 1)), effort is BOUNDING)))
        few = combinations
        if len(functions) > 2 and effort is not BOUNDING:
            few = list(product(*trimmed(pools, max(4, len(combinations) * 3 // len(functions)), False)))
        evidence.spent += (len(combinations) + len(few) * (len(functions) - 1) * 3) * rows * (
            3 if self.base else 1
        ) + CALL_COST
        if evidence.spent > evidence.budget:
            if effort in WIDE:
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
            elif route.replayed_if is ReplayedIf.STEP_ASKED and any(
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
