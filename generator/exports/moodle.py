"""A Moodle question bank: a cloze question for each data set, whose blanks accept the honest roundings."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.files.rendering import Renderer
from handfit.core.model.problem import Problem
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.documents.worksheets import rounding_rule, settings_note
from handfit.generator.exports._cloze import Cloze, weight_scale, words

HOLDS_DATA = ("moodle.xml",)
SECONDS_EACH = 0.004


def _writer(assignment: Assignment, own: Path | None) -> Callable[[tuple[int, int, Problem]], str]:
    render, scale = Renderer("html", own), weight_scale(assignment.exercises)
    notes = [" ".join([*rounding_rule(exercise)[:2], settings_note(exercise)]) for exercise in assignment.exercises]

    def question(job: tuple[int, int, Problem]) -> str:
        index, number, problem = job
        exercise = assignment.exercises[index]
        cloze = Cloze(exercise, problem, scale)
        text = render(
            "moodle.html", variant=f"{index + 1}-{number:03}",
            story=list(map(words, story_paragraphs(exercise, len(problem.x)))), note=words(notes[index]),
            headings=[words(f"{getattr(exercise, v).heading}, {exercise.method.labels[v]}") for v in "xy"],
            rows=list(zip(problem.x, problem.y, strict=True)), steps=list(cloze.rows()),
            numbers=[exercise.method.numbers[step.id] for step in cloze.steps],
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
        parts += in_parallel(make, jobs, SECONDS_EACH, "Writing questions", progress)
    disk.replace(path := destination(folder, out, "moodle.xml"), "".join(parts) + "</quiz>\n")
    notes = ["Moodle marks each blank alone, so it gives no credit for following from an earlier error."]
    return Exported(
        path, notes + ["The working table is left out."] * any("table" in e.steps for e in assignment.exercises)
    )
