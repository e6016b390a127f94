"""Which value of each input a route is given. This is the rule for routes that magnify rounding."""

from __future__ import annotations

from typing import NamedTuple

from handfit.core.formulas.formula import Formula
from handfit.core.model.method import Method, per_method
from handfit.core.model.steps import Kind, ReplayedIf, Route, Summary


class Source(NamedTuple):
    """Which values of a step a route takes as its input. Each source has a pool of its own.

    `Source("b")` is b as the student may have gone on with it. `Source("b", fine=True)` is b worked with two more
    decimals. `Source("sse", excluded="ssr")` is SSE found without SSR, for when SSR is to be found from it.
    """

    name: str
    fine: bool = False
    excluded: str = ""


class Plan(NamedTuple):
    """A route to a step, with the source of each input. `ahead` has those inputs that are later steps."""

    step: str
    route: Route
    inputs: list[Source]
    ahead: list[str]
    decimals: int
    fine_cells: bool
    formula: Formula
    table: bool
    """Whether it works through the rows again, after the sums that come straight from the data."""


@per_method
def plans(method: Method, source: Source) -> list[Plan]:
    every = [plan_of(method, source, route) for route in method.steps[source.name].routes]
    if not source.excluded:
        return every
    return [plan for plan in every if not plan.ahead and source.excluded not in plan.formula.inputs]


@per_method
def plan_of(method: Method, source: Source, route: Route) -> Plan:
    step, asked, rank = method.steps[source.name], method.asked_ids, method.rank
    hidden = bool(route.replayed_if) and not (ReplayedIf.STEP_ASKED in route.replayed_if and step.id in asked)
    throughout = hidden and route.replayed_if is ReplayedIf.STEP_ASKED
    inputs = []
    for name in route.formula.inputs:
        other = method.steps.get(name)
        if other is None or other.kind in (Kind.COUNT, Kind.COLUMN):
            inputs.append(Source(name))
            continue
        if other.search.shown_by:
            finer = (source.fine or hidden) and asked.isdisjoint(other.search.shown_by)
        else:
            is_sum = other.summary in (Summary.TOTAL, Summary.ABOUT_MEANS)
            finer = throughout or (source.fine and not is_sum)
        excluded = step.id if rank[name] > rank[step.id] else source.excluded
        inputs.append(Source(name, finer, excluded if excluded and rank[name] > rank[excluded] else ""))
    ahead = method.ahead(step, route)
    table = route.formula.sums and not step.from_data
    return Plan(
        step.id, route, inputs, ahead, method.decimals[step.id], source.fine or throughout, route.formula, table
    )


class Ways(NamedTuple):
    """A step's routes: the quick ones, those by a table, and those by way of a later step."""

    quick: list[Plan]
    tables: list[Plan]
    ahead: list[Plan]


@per_method
def ways_to(method: Method, source: Source) -> Ways:
    every = plans(method, source)
    quick = [plan for plan in every if not plan.ahead and not plan.table]
    return Ways(quick, [plan for plan in every if plan.table], [plan for plan in every if plan.ahead])
