"""A Moodle question bank: a cloze question for each data set, whose blanks accept the honest roundings."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.formula import DATA
from handfit.core.model.problem import Problem
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.exports._cloze import Cloze, outside_blank, weight_scale
from handfit.generator.regression.instructions import rounding_rule, settings_note

HOLDS_DATA = ("moodle.xml",)
SECONDS_EACH = 0.004

Job = tuple[int, str, Problem]
"""The index of a problem, the name of a variant of it, and its data."""


def _writer(assignment: Assignment, own: Path | None) -> Callable[[Job], str]:
    render, scale = Renderer("html", own), weight_scale(assignment.methods)
    notes = [f"{rounding_rule(exercise.method)} {settings_note(exercise)}" for exercise in assignment.exercises]

    def question(job: Job) -> str:
        index, variant, problem = job
        exercise = assignment.exercises[index]
        cloze = Cloze(exercise.method, problem, scale)
        headings = [f"{getattr(exercise, v).heading}, {exercise.method.labels[v]}" for v in DATA]
        return render(
            "moodle.html", variant=variant,
            story=list(map(outside_blank, story_paragraphs(exercise, len(problem.x)))),
            note=outside_blank(notes[index]),
            headings=list(map(outside_blank, headings)),
            rows=list(zip(problem.x, problem.y, strict=True)), steps=list(cloze.rows()),
            numbers=[exercise.method.step_numbers[step.id] for step in cloze.steps],
        )  # fmt: skip

    return question


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    """Moodle wraps each text in an element of its own. XML cannot hold control characters."""
    wrapper = ElementTree.SubElement(ElementTree.SubElement(parent, tag, attributes), "text")
    wrapper.text = re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text)


def export_moodle(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """A Moodle question bank, with a cloze question for each data set.

    Each problem has a category. Draw one random question from each category into a quiz.
    """
    assignment = Assignment.load(Path(folder))
    make = partial(_writer, replace(assignment, students=(), replaced=()), Assignment.templates(Path(folder)))
    quiz = ElementTree.Element("quiz")
    for index, exercise in enumerate(assignment.exercises):
        names = [assignment.title, f"Problem {index + 1}"] if len(assignment.exercises) > 1 else [assignment.title]
        category = "/".join(["$course$/top", *(name.replace("/", "-") for name in names)])
        _add_text(ElementTree.SubElement(quiz, "question", type="category"), "category", category)
        students = assignment.students[: 1 if exercise.data else None]
        jobs = [(index, f"{index + 1}-{number:03}", s.problems[index]) for number, s in enumerate(students, 1)]
        texts = in_parallel(make, jobs, SECONDS_EACH, "Writing questions", progress)
        for (_, variant, _), text in zip(jobs, texts, strict=True):
            question = ElementTree.SubElement(quiz, "question", type="cloze")
            _add_text(question, "name", f"{exercise.title} {variant}")
            _add_text(question, "questiontext", text, format="html")
    ElementTree.indent(quiz)
    path = destination(folder, out, "moodle.xml")
    disk.replace(path, ElementTree.tostring(quiz, "UTF-8", xml_declaration=True))
    notes = ["Moodle marks each blank alone, so it gives no credit for following from an earlier error."]
    if any(exercise.marks_table for exercise in assignment.exercises):
        notes.append("The working table is left out.")
    return Exported(path, notes)
