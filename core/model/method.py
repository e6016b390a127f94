"""The steps as one exercise has them: its settings filled in, repeated steps spelt out, its own symbols."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from handfit.core.formulas.formula import NAME, is_column
from handfit.core.model.steps import Kind, Route, Step
from handfit.core.regression.exercise import DEFAULT_CREDIT, Exercise, Side, Verdict
from handfit.core.regression.notations import NOTATIONS, plain
from handfit.core.regression.steps import STEPS, TABLES

P = ParamSpec("P")
T = TypeVar("T")
DEFAULT_DECIMALS = 2
P_DECIMALS = 3
SETTING = re.compile(r"\b[A-Z_]{2,}\b")


def cell_id(column: str, row: int) -> str:
    """The id of a working-table cell. Rows count from 0."""
    return f"{column.replace('table_', 'cell_')}_{row}"


def per_method(function: Callable[Concatenate[Method, P], T]) -> Callable[Concatenate[Method, P], T]:
    """Remember a function's results for as long as the method that it is given, since they hold for a whole class."""

    @wraps(function)
    def remembered(method: Method, /, *arguments: P.args, **options: P.kwargs) -> T:
        key = function, arguments
        try:
            found: T = method._remembered[key]
        except KeyError:
            found = method._remembered[key] = function(method, *arguments, **options)
        return found

    return remembered


class Method:
    """`steps` holds every step in calculation order, and `asked` those on the sheet, in the sheet's order.

    `numbers` has each asked step's number on the worksheet. The columns of the working table have none.
    """

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.notation = NOTATIONS[exercise.notation]
        tables = exercise.table or ("raw" if self.notation.raw else "deviations",)
        self.table = tuple(column for table in TABLES if table in tables for column in TABLES[table])
        self._marked_columns = self.table if "table" in exercise.steps else ()
        self._chosen_symbols = {**self.notation.symbols, **exercise.labels}
        self.steps = {step.id: step for declared in STEPS for step in self._spelt_out(declared)}
        self.rank = {name: rank for rank, name in enumerate(self.steps)}
        self.asked = tuple(
            step
            for name in exercise.steps
            for step in self.steps.values()
            if step.askable and name == (step.family or step.id) and (name != "table" or step.id in self.table)
        )
        self.asked_ids = frozenset(step.id for step in self.asked)
        numbered = (step.id for step in self.asked if step.kind is not Kind.COLUMN)
        self.numbers = {name: number for number, name in enumerate(numbered, 1)}
        self.in_order = sorted(self.asked, key=lambda step: self.rank[step.id])
        self.symbols = {name: self._chosen_symbols.get(name, name) for name in ("x", "y")} | {"alpha": "α"}
        self.symbols |= {step.id: step.symbol for step in self.steps.values()}
        self.symbols["line_left"] = self._chosen_symbols.get("line_left", self._chosen_symbols.get("y_hat", "ŷ"))
        self.labels = {name: plain(symbol) for name, symbol in self.symbols.items()}
        self.decimals = {step.id: self._decimals(step) for step in self.steps.values()}
        self.points = {
            step.id: _setting(exercise.points, step, exercise.points.get("default", 1)) for step in self.asked
        }
        self._remembered: dict[tuple[Any, ...], Any] = {}
        self.credit = {v: exercise.credit.get(v.value, DEFAULT_CREDIT.get(v, 0.0)) for v in Verdict}

    def printed_route(self, step: Step) -> Route:
        """The route that this course's worksheets and solutions print."""
        return next((route for route in step.routes if route.raw and self.notation.raw), step.routes[0])

    def asked_test(self, step: Step) -> tuple[str, str]:
        """The statistic and yardstick of a decision: the first pair whose statistic is asked, or else the usual one."""
        return next((test for test in step.tests if test[0] in self.asked_ids), step.tests[0])

    def on_the_way(self, name: str) -> list[Step]:
        """The steps that the printed route to a step rests on, in calculation order."""
        return [self.steps[other] for other in sorted(self._rests_on[name], key=self.rank.__getitem__)]

    def scratch(self, step: Step) -> list[Step]:
        """The steps on the way that are not asked, and whose formulas a student may need."""
        unasked = (other for other in self.on_the_way(step.id) if other.id not in self.asked_ids)
        return [other for other in unasked if other.id != "n" and not other.id.startswith("sum_")]

    @cached_property
    def _rests_on(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for step in self.steps.values():
            if step.routes:
                inputs = set(self.printed_route(step).formula.inputs)
            elif step.tests:
                inputs = set(self.asked_test(step))
            else:
                inputs = {"a", "b"} if step.kind is Kind.LINE else set()
            inputs &= found.keys()
            found[step.id] = inputs.union(*(found[name] for name in inputs))
        return found

    @cached_property
    def needed(self) -> frozenset[str]:
        """The asked steps and all that they rest on."""
        return self.asked_ids.union(*(self._rests_on[name] for name in self.asked_ids))

    @cached_property
    def sources(self) -> dict[str, frozenset[str]]:
        """For each step, every step or given that can affect it by some route."""
        direct = {name: {i for route in step.routes for i in route.formula.inputs} for name, step in self.steps.items()}
        found = {}
        for name, inputs in direct.items():
            reached, new = set(inputs), inputs
            while new := set().union(*(direct.get(other, ()) for other in new)) - reached:
                reached |= new
            found[name] = frozenset(reached)
        return found

    def ahead(self, step: Step, route: Route) -> list[str]:
        """The later steps that a route starts from, as SSR = SSy − SSE does."""
        return [name for name in route.formula.inputs if self.rank.get(name, -1) > self.rank[step.id]]

    def _decimals(self, step: Step) -> int:
        if step.counts:
            return 0
        usual = self.exercise.decimals.get("default", DEFAULT_DECIMALS)
        return int(_setting(self.exercise.decimals, step, P_DECIMALS if step.kind is Kind.PROBABILITY else usual))

    def _spelt_out(self, step: Step) -> Iterator[Step]:
        exercise = self.exercise
        step = replace(step, symbol=self._chosen_symbols.get(step.id if step.askable else step.family, step.symbol))
        if step.id == "y_hat":
            for at in exercise.y_hat_at:
                copy = _copy(step, at, len(exercise.y_hat_at), f"predicted y at x = {at}", f"{step.symbol}({at})")
                yield self._filled(copy, AT=f"({at})")
        elif step.id == "residual":
            for row in exercise.residual_rows:
                copy = _copy(
                    step, str(row), len(exercise.residual_rows), f"residual of row {row}", f"{step.symbol}_{row}"
                )
                fitted = cell_id("table_fit", row - 1) if "table_fit" in self._marked_columns else "table_fit"
                yield self._filled(copy, ROW=str(row - 1), FITTED=fitted)
        elif step.kind is Kind.COLUMN:
            if step.id in self._marked_columns:
                yield from (_cell(step, row) for row in range(exercise.n[1]))
            yield replace(step, routes=step.routes[:1])
        else:
            yield self._filled(step)

    @cached_property
    def _settings(self) -> dict[str, str]:
        exercise = self.exercise
        divisors = ("n", "(n - 1)") if exercise.sd_divisor == "n" else ("(n - 1)", "n")
        side = exercise.side if exercise.tails == 1 else Side.OWN
        return {
            "DIVISOR": divisors[0],
            "OTHER_DIVISOR": divisors[1],
            "TAILS": str(exercise.tails),
            "OTHER_TAILS": str(3 - exercise.tails),
            "TOWARDS_SIDE": {Side.OWN: "abs(t_b)", Side.POSITIVE: "t_b", Side.NEGATIVE: "-t_b"}[side],
            "T_INTERVAL": "t_crit" if exercise.tails == 2 else "t_ci",
        }

    def _filled(self, step: Step, **more: str) -> Step:
        """Fill in the settings, and drop the routes that need steps or table columns which are not asked."""
        settings = self._settings | more

        def fill(text: str) -> str:
            filled = SETTING.sub(lambda match: settings[match[0]], text)
            return filled.replace("1 * t_above", "t_above").replace("1 * z_above", "z_above").replace(" / 1,", ",")

        step = step.rewritten(fill)
        routes = tuple(
            route
            for route in step.routes
            if all(name in self.exercise.steps for name in route.needs)
            and all(name in self._marked_columns for name in route.formula.inputs if name.startswith("table_"))
        )
        return replace(step, routes=routes)


def _setting(values: Mapping[str, float], step: Step, default: float) -> float:
    return values.get(step.id, values.get(step.family, default))


def _copy(step: Step, tag: str, copies: int, name: str, symbol: str) -> Step:
    """A repeated step keeps its plain id where the exercise has just one of it."""
    if copies == 1:
        return replace(step, name=name, symbol=symbol, words=(*step.words, step.name, step.symbol, f"{step.id}({tag})"))
    return replace(step, id=f"{step.id}({tag})", name=name, symbol=symbol, words=(f"{step.id} at {tag}",))


def _cell(column: Step, row: int) -> Step:
    def in_row(match: re.Match[str]) -> str:
        name = match[0]
        return cell_id(name, row) if name.startswith("table_") else f"{name}[{row}]" if is_column(name) else name

    cell = column.rewritten(lambda text: NAME.sub(in_row, text))
    return replace(cell, id=cell_id(column.id, row), name=f"row {row + 1}", kind=Kind.CELL, askable=False)
