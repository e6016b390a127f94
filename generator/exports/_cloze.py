"""The blanks of a Moodle cloze question. Each is marked alone, so it accepts what any honest working can give."""

from __future__ import annotations

import html
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any

from markupsafe import Markup, escape

from handfit.core.formulas.formula import FAILURES
from handfit.core.formulas.rounding import CUT, EXACT, UP, Habit, Window, fixed, places, rounder, whole_scale
from handfit.core.marking.search.efforts import Effort
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.plans import Plan, Source, plans
from handfit.core.marking.search.recalculation import ANYTHING, Recalculation
from handfit.core.marking.search.suspects import evaluate
from handfit.core.model.method import Method, per_method
from handfit.core.model.printed_formulas import described, remedy, rule, use_formula
from handfit.core.model.problem import Problem, Values
from handfit.core.model.steps import Kind, Route, Step
from handfit.core.regression.exercise import Exercise, Verdict
from handfit.core.regression.meanings import option_texts
from handfit.core.regression.mistake_names import MISTAKE_NAMES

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


class _Remembering(Recalculation):
    """A step's results serve its own blank, and then the steps that follow from it."""

    def __init__(self, work: Evidence) -> None:
        super().__init__(work, ROUNDINGS)
        self.results: dict[int, list[float]] = {}

    def every(self, plan: Plan, window: Window = ANYTHING) -> list[float]:
        if id(plan) not in self.results:
            self.results[id(plan)] = [*chain.from_iterable(self._batches(plan, ANYTHING))]
        return self.results[id(plan)]

    def __missing__(self, source: Source) -> Sequence[Any]:
        """A step reached by way of a later one takes all that the later one's blank accepts."""
        return self[source._replace(excluded="")] if source.excluded else super().__missing__(source)


class _Rounded(dict[str, Any]):
    """Each step's exact value, rounded as asked."""

    def __init__(self, truth: Values, habit: Habit) -> None:
        super().__init__(truth.givens)
        self.truth, self.habit = truth, habit

    def __missing__(self, name: str) -> float:
        method = self.truth.method
        value = self[name] = rounder(self.habit, method.decimals[name], method.steps[name].figures)(self.truth[name])
        return value


def weight_scale(exercises: Sequence[Exercise]) -> int:
    """Moodle's weights are whole. The line has two blanks, which share its points."""
    points = [value / (1 + (step == "line")) for e in exercises for step, value in e.method.points.items()]
    return whole_scale(points, WEIGHT_SCALES)


class Cloze:
    """The blanks of one data set. Their weights are the steps' points times `scale`."""

    def __init__(self, exercise: Exercise, problem: Problem, scale: int) -> None:
        self.exercise, self.problem, self.scale = exercise, problem, scale
        self.method, self.truth = self.exercise.method, Values.of(self.exercise, problem)
        self.steps = [self.method.steps[name] for name in self.method.numbers if self.method.points[name]]
        self.honest = _Remembering(Evidence(self.truth, budget=sys.maxsize))
        self.inputs = (self.truth, _Rounded(self.truth, UP), _Rounded(self.truth, CUT))

    def rows(self) -> Iterator[tuple[str, str, Markup]]:
        """The name, formula and blank of each step that carries points."""
        method = self.method
        for step in self.steps:
            weight = max(1, round(method.points[step.id] * self.scale / (1 + (step.kind is Kind.LINE))))
            if step.kind is Kind.LINE:
                blank = " ".join(f"{method.steps[c].name} {self._number(method.steps[c], weight)}" for c in "ab")
            else:
                blank = self._number(step, weight) if step.routes else self._choice(step, weight)
            yield *_heading(method, step), Markup(blank)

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

    def _steadily(self, routes: Iterable[Route]) -> list[float]:
        """What these routes give from exact inputs, from rounded ones, and from ones that are cut off."""
        found: list[float] = []
        for route in routes:
            with suppress(*FAILURES):
                found += [evaluate(route, inputs) for inputs in self.inputs]
        return found

    def _number(self, step: Step, weight: int) -> str:
        """The key comes first, since Moodle prints it in review and takes the first alternative that matches."""
        method, right = self.method, self.truth[step.id]
        decimals = places(right, method.decimals[step.id], step.figures)
        routes = plans(method, Source(step.id))
        rare = [plan.route for plan in routes if plan.route.rare and not any(source.fine for source in plan.inputs)]
        honest = [right, *chain(*map(self.honest.every, routes)), *self._steadily(rare)]
        honest += [-right] * (step.kind is Kind.CRITICAL)
        accepted = [f"{fixed(right, decimals)}:{'0' if step.counts else '0.' + '0' * decimals + '5'}"]
        accepted += [] if step.counts else _ranges(honest, decimals, 0 if step.from_data else DENSE)
        accepted += _ranges([right], decimals, scale=100) if step.kind is Kind.PROPORTION else []
        alternatives = [f"={answer}" for answer in accepted]
        share = round(100 * method.credit[Verdict.IMPRECISE])
        for fewer in range(max(0, places(right, -EXACT)), decimals if share and right else 0):
            alternatives.append(f"%{share}%{fixed(right, fewer)}:0#Too few digits.")
        for mistake, feedback in zip(step.mistakes, _feedback(method, step), strict=False):
            if wrong := self._steadily(mistake.routes):
                alternatives += [f"{answer}#{feedback}" for answer in _ranges(wrong, decimals, MISTAKEN_DENSE)]
        return f"{{{weight}:NUMERICAL:{'~'.join(alternatives)}~*#{_feedback(method, step)[-1]}}}"


@per_method
def _heading(method: Method, step: Step) -> tuple[Markup, Markup]:
    shown = method.exercise.formulas and (step.routes or step.kind is Kind.LINE)
    return words(step.title), words(rule(method, step) if shown else method.labels[step.id] * bool(step.routes))


@per_method
def _feedback(method: Method, step: Step) -> list[str]:
    """The words for each known mistake, and last for any other number."""
    known = [
        f"This is {described(method, mistake)}. {remedy(method, step, mistake)}"
        if method.exercise.formulas
        else f"This comes from a known mistake: {MISTAKE_NAMES[mistake.id]}."
        for mistake in step.mistakes
    ]
    return list(map(_text, [*known, use_formula(method, step) or "This is not right."]))


def _ranges(values: Iterable[float], decimals: int, dense: float = 0, scale: int = 1) -> list[str]:
    """Moodle's `middle:tolerance` for the typed numbers that round to what some value is rounded or cut off to."""
    per_unit, runs = 10.0**decimals * (1 + 1e-12), []
    scaled = [value * per_unit for value in values]
    first, *rest = sorted({*map(round, scaled), *map(int, scaled)})
    last = first
    for units in rest:
        if units - last > BRIDGED + dense * abs(units):
            runs.append((first, last))
            first = units
        last = units
    runs.append((first, last))
    form, half = f"%.{decimals + 1}f:%.{decimals + 1}f", scale / 2 / 10**decimals
    return [form % ((first + last) * half, (last - first + 1) * half) for first, last in runs]
