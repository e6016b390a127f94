"""The tables of t and F that a worksheet prints, where a step needs one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from handfit.core.formulas.distributions import TABLE_COLUMNS, Distributions
from handfit.core.formulas.rounding import fixed
from handfit.core.regression.exercise import Exercise

F_AREAS = (0.1, 0.05, 0.025, 0.01)


class LookupTable(NamedTuple):
    title: str
    head: list[list[str]]
    rows: list[list[str]]


def lookup_tables(exercises: Sequence[Exercise], distributions: Distributions) -> Iterator[LookupTable]:
    if users := [exercise for exercise in exercises if "t" in exercise.method.tables_needed]:
        areas = sorted({*TABLE_COLUMNS[0], *(e.alpha / tails for e in users for tails in (e.tails, 2))}, reverse=True)
        head = [_heading("one tail", areas), _heading("two tails", [2 * area for area in areas])]
        rows = [[f"df = {df}", *(fixed(distributions.t_point(a, df), 3) for a in areas)] for df in _degrees(users)]
        yield LookupTable("Critical values of t", head, rows)
    if users := [exercise for exercise in exercises if "F" in exercise.method.tables_needed]:
        areas = sorted({*F_AREAS, *(e.alpha for e in users)}, reverse=True)
        rows = [[f"df = 1, {df}", *(fixed(distributions.f_point(a, df), 3) for a in areas)] for df in _degrees(users)]
        yield LookupTable("Critical values of F", [_heading("α", areas)], rows)


def _heading(title: str, areas: Sequence[float]) -> list[str]:
    return [title, *(f"{area:g}".lstrip("0") for area in areas)]


def _degrees(exercises: Sequence[Exercise]) -> list[int]:
    """The degrees of freedom that anyone can have, and two on either side, so as not to give them away."""
    return sorted({df for exercise in exercises for df in range(max(1, exercise.n[0] - 4), exercise.n[1] + 1)})
