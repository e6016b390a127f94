"""What a page that takes answers is given: the fields, the blank sheet, and each student's data.

This also runs in the browser, for a student's own data.
"""

from __future__ import annotations

import json
from hashlib import sha256
from typing import Any

from handfit.core.assignments.answer_sheet import answer_sheet, check_lines
from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.model.problem import Problem
from handfit.core.model.steps import Kind
from handfit.core.regression.exercise import Exercise
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.documents.worksheets import Worksheets
from handfit.generator.regression import plots


def blank_sheet(assignment: Assignment) -> dict[str, Any]:
    """The answer sheet without an id or a check line, and the name of the field that fills each of its labels."""
    fields = {
        assignment.label(index, step.id): f"p{index + 1}-{step.id}"
        for index, exercise in enumerate(assignment.exercises)
        for step in exercise.method.asked
    }
    return {"text": answer_sheet(assignment, Student(""), token=False), "fields": fields}


def saved_as(assignment: Assignment, student: Student, owner: str) -> str:
    """The name under which a browser keeps one student's answers to one assignment.

    Nothing in it can be edited after issue, so only a redraw changes it. `owner` tells apart students who share data,
    and must not give their id away.
    """
    steps = [sorted(exercise.steps) for exercise in assignment.exercises]
    data = [(problem.x, problem.y) for problem in student.problems]
    parts = [assignment.first_title or assignment.title, steps, owner, data]
    return sha256(json.dumps(parts).encode()).hexdigest()[:24]


def blank_form(assignment: Assignment, render: Renderer, distributions: Distributions = COMPUTED) -> dict[str, Any]:
    """What every student's page shares."""
    worksheets = Worksheets(assignment, render, distributions)
    frames = [plots.page_plot(exercise, render.own) for exercise in assignment.exercises]
    return {
        "html": render("pages/form.html", problems=worksheets.common, plots=frames, **worksheets.shared),
        "title": assignment.title,
        "sheet": blank_sheet(assignment),
        "problems": [
            {
                "stories": {n: story_paragraphs(e, n) for n in range(e.n[0], e.n[1] + 1) if e.story},
                "axes": frame["axes"],
            }
            for e, frame in zip(assignment.exercises, frames, strict=True)
        ],
    }


def page_entry(assignment: Assignment, student: Student, owner: str = "") -> dict[str, Any]:
    def data(exercise: Exercise, problem: Problem) -> dict[str, Any]:
        questions = [step for step in exercise.method.asked if step.kind is Kind.MEANING]
        return {
            "x": problem.x,
            "y": problem.y,
            "options": {s.id: exercise.method.option_texts(s, problem.option_order[s.id]) for s in questions},
        }

    return {
        "check": check_lines(assignment, student),
        "savedAs": saved_as(assignment, student, owner),
        "problems": list(map(data, assignment.exercises, student.problems)),
    }
