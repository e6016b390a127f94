"""The blanks of a Moodle cloze question. Each is marked alone, so it accepts what any honest working can give."""

import html
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from handfit.core.assignments.quiz_variants import blanks_of, steps_with_blanks
from handfit.core.errors import assert_never
from handfit.core.feedback import sentences
from handfit.core.feedback.advice import option_advice, remedy, use_formula
from handfit.core.formulas.formula import FAILURES
from handfit.core.formulas.rounding import (
    EXACT,
    LEAST_PRECISION,
    RoundingMode,
    Window,
    fixed,
    rounder,
    shown_places,
    whole_scale,
)
from handfit.core.marking.search.listing import Listing
from handfit.core.model.method import Method, per_method
from handfit.core.model.options import option_texts
from handfit.core.model.printed_formulas import mistake_text
from handfit.core.model.problem import Problem, is_bound
from handfit.core.model.reference import SMALLEST_P, Reference
from handfit.core.model.steps import Kind, Route, Step
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import paragraph

BRIDGED = 2
DENSE = 0.004
"""Results within `BRIDGED` units and this share of each other have others between them, which are not listed."""
MISTAKEN_DENSE = 0.03
FURTHEST = 0.1
"""A blank cannot see the earlier answers that led to it, so it takes no result further than this from the key."""
SCRATCH = 0.0005
"""The share by which keeping four figures in scratch work usually moves a result."""
WEIGHT_SCALES = (1, 2, 4, 10, 100)
DECISIONS = {True: "Reject the null hypothesis", False: "Do not reject the null hypothesis"}


@lru_cache(maxsize=1024)
def _inside_blank(text: str) -> str:
    """Feedback or an option inside a blank. Moodle decodes it once, and then shows it as HTML."""
    twice = html.escape(html.escape(text, quote=False), quote=False)
    return re.sub(r"[{}~#\\]|^[=%]", lambda match: f"&amp;#{ord(match[0])};".replace("#", "\\#"), twice)


class _Rounded(Values):
    """Each step's exact value, rounded as asked. A given keeps its digits."""

    def __init__(self, truth: Values, mode: RoundingMode) -> None:
        super().__init__(truth.method, truth.x, truth.y, truth.distributions, truth.printed)
        self.truth, self.mode = truth, mode

    def __missing__(self, name: str) -> float:
        if name in self.method.given:
            return self.truth[name]
        value = self[name] = rounder(self.mode, self.method.precision[name])(self.truth[name])
        return value


def _points_a_blank(method: Method, step: Step) -> float:
    """A line has a blank for each coefficient, and they share its points."""
    return method.points[step.id] / (len(step.coefficients) or 1)


def weight_scale(methods: Sequence[Method]) -> int:
    """What the points are multiplied by, since Moodle's weights are whole."""
    points = [_points_a_blank(method, step) for method in methods for step in steps_with_blanks(method)]
    return whole_scale(points, WEIGHT_SCALES)


class Cloze:
    """The blanks of one data set. Their weights are the steps' points times `scale`."""

    def __init__(self, method: Method, problem: Problem, scale: int) -> None:
        self.method, self.problem, self.scale = method, problem, scale
        self.truth = Values.of(method, problem)
        self.honest = Listing(self.truth)
        self.inputs = (self.truth, _Rounded(self.truth, RoundingMode.HALF_UP), _Rounded(self.truth, RoundingMode.CUT))

    def blank(self, step: Step) -> str:
        """A step's blank, or a line's two, in Moodle's syntax."""
        weight = max(1, round(_points_a_blank(self.method, step) * self.scale))
        match step.kind:
            case Kind.PROBABILITY if is_bound(self.problem.given.get(step.id, "")):
                return self._below_bound(step, weight)
            case Kind.NUMBER | Kind.COUNT | Kind.PROPORTION | Kind.PROBABILITY | Kind.CRITICAL:
                return self._number(step, weight)
            case Kind.LINE:
                parts = blanks_of(self.method, step)
                return " ".join(f"{part.name} {self._number(part, weight)}" for part in parts)
            case Kind.DECISION:
                right = self.truth.rejects(step)
                return _choice(
                    weight, [f"={text}" if rejects == right else text for rejects, text in DECISIONS.items()]
                )
            case Kind.MEANING:
                return _choice(weight, self._options(step))
            case Kind.COLUMN | Kind.CELL | Kind.BY_HAND:
                raise ValueError("the working table and parts marked by hand have no blanks")
            case _:
                assert_never(step.kind)

    def _options(self, step: Step) -> list[str]:
        order, options = self.problem.option_order[step.id], []
        texts = option_texts(Reference(self.method, self.problem), step, order)
        for place, (index, text) in enumerate(zip(order, texts, strict=True)):
            shown, advice = _inside_blank(text), _inside_blank(option_advice(self.method, step.options[index]))
            options.append(f"={shown}" if place == self.problem.right_place(step.id) else f"{shown}#{advice}")
        return options

    def _below_bound(self, step: Step, weight: int) -> str:
        """A blank takes no `<`, so any number from 0 to the bound will do."""
        half = fixed(max(self.truth[step.id], SMALLEST_P) / 2, 6, trim=True)
        return f"{{{weight}:NUMERICAL:=0:0~={half}:{half}~*#{_feedback(self.method, step)[-1]}}}"

    def _steadily(self, routes: Iterable[Route]) -> list[float]:
        """What these routes give from exact inputs, from rounded ones, and from ones that are cut off."""
        found: list[float] = []
        for route in routes:
            with suppress(*FAILURES):
                found += [inputs.by(route) for inputs in self.inputs]
        return found

    def _number(self, step: Step, weight: int) -> str:
        """The key comes first, since Moodle prints it in review and takes the first alternative that matches."""
        method, right = self.method, self.truth[step.id]
        asked = method.precision[step.id]
        decimals = shown_places(right, asked)
        near = asked.near(right, FURTHEST, 2).shared_with(Window(*step.bounds))
        honest = [right, *filter(near.holds, self.honest.every_result(step))]
        honest += [] if step.from_data else [value * (1 + side * SCRATCH) for value in honest for side in (-1, 1)]
        honest += [-right] if step.kind is Kind.CRITICAL else []
        accepted = [f"{fixed(right, decimals)}:{'0' if step.is_count else fixed(10.0**-decimals / 2, decimals + 1)}"]
        fewest = min(decimals, asked.fewest_places(right))
        if not step.is_count:
            accepted += _ranges(honest, decimals, 0 if step.from_data else DENSE, fewest=fewest)
        accepted += _ranges([right], decimals, scale=100) if step.kind is Kind.PROPORTION else []
        alternatives = [f"={answer}" for answer in accepted]
        share = round(100 * method.credit[Verdict.IMPRECISE])
        for fewer in range(
            max(0, min(LEAST_PRECISION.places(right), EXACT if asked.by_figures else asked.decimals)),
            fewest if share and right else 0,
        ):
            alternatives.append(f"%{share}%{fixed(right, fewer)}:0#{sentences.QUIZ_TOO_SHORT}")
        for mistake, feedback in zip(step.mistakes, _feedback(method, step), strict=False):
            if wrong := self._steadily(mistake.routes):
                alternatives += [f"{answer}#{feedback}" for answer in _ranges(wrong, decimals, MISTAKEN_DENSE)]
        return f"{{{weight}:NUMERICAL:{'~'.join(alternatives)}~*#{_feedback(method, step)[-1]}}}"


def _choice(weight: int, options: Sequence[str]) -> str:
    return f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}"


@per_method
def _feedback(method: Method, step: Step) -> list[str]:
    """The words for each known mistake, and last for any other number."""
    known = [
        paragraph(
            sentences.QUIZ_WRONG_FORMULA.format(formula=mistake_text(method, mistake)), remedy(method, step, mistake)
        )
        if method.settings.shows_formulas
        else sentences.QUIZ_KNOWN_MISTAKE.format(mistake=mistake.name)
        for mistake in step.mistakes
    ]
    return list(map(_inside_blank, [*known, use_formula(method, step) or sentences.QUIZ_NOT_RIGHT]))


def _ranges(
    values: Iterable[float], decimals: int, dense: float = 0, scale: int = 1, fewest: int | None = None
) -> list[str]:
    """Moodle's `middle:tolerance` for the typed numbers that round to what some value is rounded or cut off to.

    If a number may stop at the `fewest` places, all that lies between it and the value is taken too.
    """
    per_unit = 10.0**decimals * (1 + 1e-12)
    scaled = [value * per_unit for value in values]
    spans = {(units, units) for units in (*map(round, scaled), *map(int, scaled))}
    if fewest is not None and (size := 10 ** (decimals - fewest)) > 1:
        stops = ((units, stop(units / size) * size) for units, _ in spans for stop in (round, int))
        spans = {(min(ends), max(ends)) for ends in stops}
    (first, last), *rest = sorted(spans)
    runs = []
    for low, high in rest:
        if low - last > BRIDGED + dense * abs(low):
            runs.append((first, last))
            first = low
        last = max(last, high)
    runs.append((first, last))
    form, half = ":".join([f"%.{max(decimals + 1, 0)}f"] * 2), scale / 2 / 10.0**decimals
    return [form % ((first + last) * half, (last - first + 1) * half) for first, last in runs]
