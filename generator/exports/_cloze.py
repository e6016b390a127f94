"""The blanks of a Moodle cloze question. Each is marked alone, so it accepts what any honest working can give."""

from __future__ import annotations

import html
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from markupsafe import Markup, escape

from handfit.core.assignment import Assignment
from handfit.core.declarations import Kind, Mistake, Step
from handfit.core.efforts import SINGLE, Effort
from handfit.core.exercise import Verdict
from handfit.core.formula import FAILURES
from handfit.core.meanings import option_texts
from handfit.core.method import Method, per_method
from handfit.core.plans import Plan, Source, plan_of, plans
from handfit.core.problem import Estimate, Problem
from handfit.core.reworking import ANYTHING, Reworking
from handfit.core.rounding import CUT, EXACT, UP, Window, fixed, places
from handfit.core.suspects import evaluate
from handfit.core.work import Work
from handfit.core.workings import described, remedy, rule

ROUNDINGS = Effort((UP, CUT), 32, 32)
BRIDGED = 2
DENSE = 0.004
"""Results within `BRIDGED` units and this share of each other have others between them, which are not listed."""
MISTAKEN_DENSE = 0.03
WEIGHT_SCALES = (1, 2, 4, 10, 100)


@lru_cache(maxsize=1024)
def words(text: str) -> Markup:
    """Text outside a blank, in which a brace must not start one."""
    return escape(text).replace("{", Markup("&#123;"))


@lru_cache(maxsize=1024)
def _text(text: str) -> str:
    """Feedback or an option inside a blank. Moodle decodes it once, and then shows it as HTML."""
    twice = html.escape(html.escape(text, quote=False), quote=False)
    return re.sub(r"[{}~#\\]|^[=%]", lambda match: f"&amp;#{ord(match[0])};".replace("#", "\\#"), twice)


class _Remembering(Reworking):
    """A step's results serve its own blank, and then the steps that follow from it."""

    def __init__(self, work: Work) -> None:
        super().__init__(work, ROUNDINGS)
        self.results: dict[int, list[float]] = {}

    def every(self, plan: Plan, window: Window = ANYTHING) -> list[float]:
        if id(plan) not in self.results:
            self.results[id(plan)] = super().every(plan)
        return self.results[id(plan)]


class Cloze:
    """The blanks of one data set."""

    def __init__(self, assignment: Assignment, index: int, problem: Problem) -> None:
        self.exercise, self.problem = assignment.exercises[index], problem
        self.method, self.truth = self.exercise.method, Estimate.of(self.exercise, problem)
        work = Work(self.truth, budget=sys.maxsize)
        self.honest, self.steady = _Remembering(work), [Reworking(work, e) for e in SINGLE if not e.habits[0].extra]
        points = [
            value / (1 + (step == "line")) for e in assignment.exercises for step, value in e.method.points.items()
        ]
        self.scale = next((s for s in WEIGHT_SCALES if all(abs(p * s - round(p * s)) < 1e-9 for p in points)), 100)

    def rows(self) -> Iterator[tuple[str, str, Markup]]:
        """The name, formula and blank of each step that carries points."""
        method = self.method
        for step in (step for step in method.asked if step.kind is not Kind.COLUMN and method.points[step.id]):
            weight = max(1, round(method.points[step.id] * self.scale / (1 + (step.kind is Kind.LINE))))
            shown = rule(method, step) if self.exercise.formulas and (step.routes or step.kind is Kind.LINE) else ""
            if step.kind is Kind.LINE:
                blank = " ".join(f"{method.steps[c].name} {self._number(method.steps[c], weight)}" for c in "ab")
            else:
                blank = self._number(step, weight) if step.routes else self._choice(step, weight)
            yield words(step.title), words(shown or method.labels[step.id] * bool(step.routes)), Markup(blank)

    def _choice(self, step: Step, weight: int) -> str:
        if step.kind is Kind.DECISION:
            rejected = self.truth[step.id]
            options = [
                f"{'=' * rejected}Reject the null hypothesis",
                f"{'=' * (not rejected)}Do not reject the null hypothesis",
            ]
        else:
            order = self.problem.options[step.id]
            options = [
                f"{_text(text)}#{_text(step.options[place].advice.format_map(self.method.labels))}"
                if place
                else f"={_text(text)}"
                for place, text in zip(order, option_texts(self.exercise, step, order), strict=True)
            ]
        return f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}"

    def _steadily(self, routes: Iterable[Plan]) -> list[float]:
        """What each route gives to one student who rounds as told, and to one who cuts off."""
        return [value for plan in routes for run in self.steady for value in run.first([plan], ANYTHING)]

    def _number(self, step: Step, weight: int) -> str:
        """The key comes first, since Moodle prints it in review and takes the first alternative that matches."""
        method, right = self.method, self.truth[step.id]
        decimals = places(right, method.decimals[step.id], step.figures)
        unit = 0 if step.counts else 10.0**-decimals
        routes = plans(method, Source(step.id))
        honest = [right, *chain(*map(self.honest.every, routes)), *self._steadily(p for p in routes if p.route.rare)]
        honest += [-right] * (step.kind is Kind.CRITICAL)
        alternatives = [f"={fixed(right, decimals)}:{fixed(unit / 2, decimals + 1)}"]
        accepted = _windows(honest, unit, 0 if step.from_data else DENSE) if unit else []
        alternatives += [f"={_range(window, decimals)}" for window in accepted]
        if step.kind is Kind.PROPORTION:
            alternatives += [f"={_range(Window(100 * w.low, 100 * w.high), decimals)}" for w in _windows([right], unit)]
        share = round(100 * method.credit[Verdict.IMPRECISE])
        for fewer in range(max(0, places(right, -EXACT)), decimals if share and right else 0):
            alternatives.append(f"%{share}%{fixed(right, fewer)}:0#Too few digits.")
        for mistake, ways, feedback in _mistakes(method, step):
            wrong = self._steadily(ways)
            with suppress(*FAILURES):
                wrong += [evaluate(route, self.truth) for route in mistake.routes]
            alternatives += [f"{_range(w, decimals)}#{feedback}" for w in _windows(wrong, unit, MISTAKEN_DENSE)]
        return f"{{{weight}:NUMERICAL:{'~'.join(alternatives)}~*#Use {_text(rule(method, step))}}}"


@per_method
def _mistakes(method: Method, step: Step) -> list[tuple[Mistake, list[Plan], str]]:
    return [
        (
            mistake,
            [plan_of(method, Source(step.id), route) for route in mistake.routes],
            _text(f"This is {described(method, mistake)}. {remedy(method, step, mistake)}"),
        )
        for mistake in step.mistakes
    ]


def _windows(values: Iterable[float], unit: float, dense: float = 0) -> list[Window]:
    """The typed numbers that round to what some value becomes when it is rounded or cut off."""
    if not unit:
        return [Window(value, value) for value in sorted(set(values))]
    scaled = [value / unit * (1 + 1e-12) for value in values]
    runs: list[list[int]] = []
    for units in sorted({*map(round, scaled), *map(int, scaled)}):
        if runs and units - runs[-1][1] <= BRIDGED + dense * abs(units):
            runs[-1][1] = units
        else:
            runs.append([units, units])
    return [Window((start - 0.5) * unit, (stop + 0.5) * unit) for start, stop in runs]


def _range(window: Window, decimals: int) -> str:
    middle, half = (window.low + window.high) / 2, (window.high - window.low) / 2
    return f"{middle:.{decimals + 1}f}:{half:.{decimals + 1}f}"
