"""Which known mistakes could show at a step, and roughly what number each would give there."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from handfit.core.formulas.formula import FAILURES
from handfit.core.model.method import Method, per_method
from handfit.core.model.problem import Values
from handfit.core.model.steps import Kind, Mistake, Route, Step


class Suspect(NamedTuple):
    """A mistake, made at one step or alike at twin steps (both means), and the routes that bring it into view."""

    made: tuple[tuple[Step, Mistake], ...]
    routes: tuple[Route, ...] = ()

    @property
    def step(self) -> Step:
        return self.made[0][0]

    @property
    def mistake(self) -> Mistake:
        return self.made[0][1]

    def values(self, known: Mapping[str, Any], usual: Values) -> Iterator[float]:
        """What the mistake gives, with no rounding, from the `known` values. `usual` has the rest, worked rightly."""
        for way in range(len(self.mistake.routes)):
            try:
                wrong = {step.id: evaluate(mistake.routes[way], usual) for step, mistake in self.made}
                if not self.routes:
                    yield wrong[self.step.id]
                astray = Values(usual.method, {**known, **wrong})
                for route in self.routes:
                    yield evaluate(route, astray)
            except FAILURES:
                continue


def evaluate(route: Route, values: Mapping[str, Any]) -> float:
    return route.formula.plain(*map(values.__getitem__, route.formula.inputs))


def scratch_behind(method: Method, route: Route, written: Collection[str]) -> set[str]:
    """The unwritten steps between the written ones and this route, going by each step's first route."""
    found: set[str] = set()
    waiting = list(route.formula.inputs)
    while waiting:
        name = waiting.pop()
        step = method.steps.get(name)
        if step and step.kind is not Kind.COLUMN and name not in written and name not in found:
            found.add(name)
            waiting += step.formula.inputs
    return found


def suspects(method: Method, step: Step, written: frozenset[str]) -> list[Suspect]:
    """The step's own mistakes, then those in the scratch work behind it, nearest first."""
    return _suspects(method, step, frozenset(name for name in written if method.rank[name] < method.rank[step.id]))


@per_method
def _suspects(method: Method, step: Step, written: frozenset[str]) -> list[Suspect]:
    forward = [route for route in step.routes if not method.ahead(step, route)]
    behind = {route: scratch_behind(method, route, written) for route in forward}
    # Off the usual way, only r is worked out often enough for its mistakes to be more likely than a chance slip.
    places = behind[forward[0]] | behind[method.printed_route(step)] | ({"r"} & set().union(*behind.values()))
    single = [
        (method.steps[name], mistake)
        for name in sorted(places, key=method.rank.__getitem__, reverse=True)
        for mistake in method.steps[name].mistakes
    ]
    twins: dict[str, list[tuple[Step, Mistake]]] = {}
    for place, mistake in single:
        if place.id.endswith(("_x", "_y")):
            twins.setdefault(f"{place.id[:-1]}{place.mistakes.index(mistake)}", []).append((place, mistake))
    groups = [*zip(single), *(tuple(pair) for pair in twins.values() if len(pair) > 1)]
    return [Suspect(((step, mistake),)) for mistake in step.mistakes] + [
        Suspect(group, tuple(route for route in forward if group[0][0].id in behind[route])) for group in groups
    ]
