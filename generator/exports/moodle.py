"""A Moodle question bank: a cloze question for each data set, whose blanks accept the honest roundings."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from markupsafe import Markup

from handfit.core import files
from handfit.core.assignment import Assignment
from handfit.core.declarations import Kind, Step
from handfit.core.efforts import Effort
from handfit.core.exercise import Verdict
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.core.meanings import option_texts
from handfit.core.parallel import Progress, quietly, spread
from handfit.core.problem import Estimate, Problem
from handfit.core.rendering import Renderer
from handfit.core.replay import Replay
from handfit.core.rounding import CUT, EXACT, UP, Window, fixed, places
from handfit.core.suspects import suspects
from handfit.core.work import Work
from handfit.core.workings import described, remedy, rule
from handfit.generator.stories import tell
from handfit.generator.worksheets import rounding_rule, settings_note

ROUNDINGS = Effort((UP, CUT), 8, 24)
BRIDGED = 2
"""Honest values this many units apart have others between them, which a short replay does not list."""
SECONDS_EACH = 0.004
WEIGHT_SCALES = (1, 2, 4, 10, 100)


@lru_cache(maxsize=1024)
def _text(text: str) -> str:
    """Feedback or an option inside a blank. Moodle decodes it once, and then shows it as HTML."""
    twice = html.escape(html.escape(text, quote=False), quote=False)
    return re.sub(r"[{}~#\\]|^[=%]", lambda match: f"&amp;#{ord(match[0])};".replace("#", "\\#"), twice)


class Cloze:
    """The blanks of one data set."""

    def __init__(self, assignment: Assignment, index: int, problem: Problem) -> None:
        self.exercise, self.problem = assignment.exercises[index], problem
        self.method, self.truth = self.exercise.method, Estimate.of(self.exercise, problem)
        self.replay = Replay(Work(self.truth), ROUNDINGS)
        points = [
            value / (1 + (step == "line")) for e in assignment.exercises for step, value in e.method.points.items()
        ]
        self.scale = next((s for s in WEIGHT_SCALES if all(abs(p * s - round(p * s)) < 1e-9 for p in points)), 100)
        self.asked = frozenset(step.id for step in self.method.asked if step.numeric)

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
            yield (
                step.title,
                shown or method.labels[step.id] * bool(step.routes),
                Markup(blank),
            )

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

    def _number(self, step: Step, weight: int) -> str:
        """The key comes first, since Moodle prints it in review and takes the first alternative that matches."""
        method, right = self.method, self.truth[step.id]
        decimals = places(right, method.decimals[step.id], step.figures)
        unit = 0 if step.counts else 10.0**-decimals
        honest = [right, *(value for _, results in self.replay.results(step) for value in results)]
        honest += [-right] * (step.kind is Kind.CRITICAL)
        alternatives = [f"={fixed(right, decimals)}:{fixed(unit / 2, decimals + 1)}"]
        alternatives += [f"={_range(window, decimals)}" for window in _windows(honest, unit)] if unit else []
        if step.kind is Kind.PROPORTION:
            alternatives += [f"={_range(Window(100 * w.low, 100 * w.high), decimals)}" for w in _windows([right], unit)]
        share = round(100 * method.credit[Verdict.IMPRECISE])
        for fewer in range(max(0, places(right, -EXACT)), decimals if share and right else 0):
            alternatives.append(f"%{share}%{fixed(right, fewer)}:0#Too few digits.")
        formula = _text(rule(method, step))
        for suspect in suspects(method, step, self.asked):
            if not suspect.routes:
                mistake = suspect.mistake
                words = _text(f"This is {described(method, mistake)}. {remedy(method, step, mistake)}")
                wrong = [value for route in mistake.routes for value in self.replay.follow(step, route)]
                alternatives += [f"{_range(window, decimals)}#{words}" for window in _windows(wrong, unit)[:6]]
        return f"{{{weight}:NUMERICAL:{'~'.join(alternatives)}~*#Use {formula}}}"


def _windows(values: Iterable[float], unit: float) -> list[Window]:
    """The typed numbers that round to what some value becomes when it is rounded or cut off."""
    if not unit:
        return [Window(value, value) for value in sorted(set(values))]
    units = sorted({round(end) for value in values for end in (value / unit, int(value / unit * (1 + 1e-12)))})
    starts = [u for i, u in enumerate(units) if i == 0 or u - units[i - 1] > BRIDGED]
    stops = [u for i, u in enumerate(units) if i == len(units) - 1 or units[i + 1] - u > BRIDGED]
    return [Window((start - 0.5) * unit, (stop + 0.5) * unit) for start, stop in zip(starts, stops, strict=True)]


def _range(window: Window, decimals: int) -> str:
    middle, half = (window.low + window.high) / 2, (window.high - window.low) / 2
    return f"{middle:.{decimals + 1}f}:{half:.{decimals + 1}f}"


def _writer(assignment: Assignment, own: Path | None) -> Callable[[tuple[int, int, Problem]], str]:
    render = Renderer("html", own)
    notes = [" ".join([*rounding_rule(exercise)[:2], settings_note(exercise)]) for exercise in assignment.exercises]

    def question(job: tuple[int, int, Problem]) -> str:
        index, number, problem = job
        exercise = assignment.exercises[index]
        text = render(
            "moodle.html", story=tell(exercise, len(problem.x)), note=notes[index], variant=f"{index + 1}-{number:03}",
            headings=[f"{getattr(exercise, v).heading}, {exercise.method.labels[v]}" for v in "xy"],
            rows=list(zip(problem.x, problem.y, strict=True)), steps=list(Cloze(assignment, index, problem).rows()),
        )  # fmt: skip
        name = _xml(f"{exercise.title} {index + 1}-{number:03}")
        return (
            f'<question type="cloze">\n<name><text>{name}</text></name>\n'
            f'<questiontext format="html"><text>{_xml(text)}</text></questiontext>\n</question>\n'
        )

    return question


def _xml(text: str) -> str:
    return html.escape(re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text), quote=False)


def export_moodle(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """A Moodle question bank, with a cloze question for each data set.

    Each problem has a category. Draw one random question from each category into a quiz.
    """
    assignment = Assignment.load(Path(folder))
    make = partial(_writer, replace(assignment, students=(), replaced=()), Assignment.templates(Path(folder)))
    parts = ['<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n']
    for index, exercise in enumerate(assignment.exercises):
        names = [assignment.title, *[f"Problem {index + 1}"] * (len(assignment.exercises) > 1)]
        category = _xml("/".join(["$course$/top", *(name.replace("/", "-") for name in names)]))
        parts.append(f'<question type="category"><category><text>{category}</text></category></question>\n')
        students = assignment.students[: 1 if exercise.data else None]
        jobs = [(index, number, student.problems[index]) for number, student in enumerate(students, 1)]
        parts += spread(make, jobs, SECONDS_EACH, "Writing questions", progress)
    files.replace(path := destination(folder, out, "moodle.xml"), "".join(parts) + "</quiz>\n")
    notes = ["Moodle marks each blank alone, so it gives no credit for following from an earlier error."]
    return Exported(
        path, notes + ["The working table is left out."] * any("table" in e.steps for e in assignment.exercises)
    )
