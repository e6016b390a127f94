"""What the practice page works out for itself, inside Pyodide. Text goes in, and JSON comes out."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from handfit.core.assignments.answer_sheet import read_token
from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.errors import HandfitError
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.distributions import Distributions
from handfit.core.formulas.rounding import minus
from handfit.core.limits import MAX_FIXED_POINTS
from handfit.core.model.problem import Problem, Reference
from handfit.core.regression.exercise import Exercise, Mode, Variable
from handfit.core.tables.datasets import DataSet
from handfit.core.tables.pasted import read_pasted
from handfit.core.text.phrases import counted, listed
from handfit.generator.documents.page_parts import blank_form, page_entry
from handfit.generator.documents.solutions import Solution

OWN_DATA = Exercise(
    title="My own data", n=(2, MAX_FIXED_POINTS), mode=Mode.PRACTICE,
    steps=("mean_x", "mean_y", "ss_x", "ss_y", "sp", "r", "b", "a", "line", "ssr", "sse", "r2", "mse", "se_est", "se_b",
           "t_b", "p_b", "f", "t_crit", "decision"),
)  # fmt: skip


def solution_html(reference: Reference, render: Renderer) -> str:
    """A worked solution to stand under its problem, which has told the story already."""
    values: dict[str, Any] = Solution(reference, render).values() | {"story": []}
    return render("pages/solution.html", problems=[values], stem="")


class Practice:
    def __init__(self, distributions: Distributions) -> None:
        self.distributions, self.render = distributions, Renderer("html")

    def solution(self, check_lines: str) -> str:
        assignment = read_token(check_lines)
        reference = Reference(assignment.exercises[0], assignment.students[0].problems[0], self.distributions)
        return json.dumps(solution_html(reference, self.render))

    def own_data(self, first: str, second: str, chosen: int = -1) -> str:
        """A problem from pasted data, or the `readings` of which one must be `chosen`, or an `error`."""
        try:
            readings, sure = read_pasted(first, second)
            if chosen < 0 and not sure:
                return json.dumps({"readings": list(map(_shown_back, readings))})
            return json.dumps(self._problem(readings[max(chosen, 0)]))
        except HandfitError as error:
            place = f"Line {error.line}: " if error.line else ""
            return json.dumps({"error": place + error.message[0].upper() + error.message[1:]})

    def _problem(self, data: DataSet) -> dict[str, Any]:
        problem, size = Problem(data.x, data.y), len(data.x)
        exercise = replace(
            OWN_DATA, x=Variable(data.x_name[:60]), y=Variable(data.y_name[:60]), data=(data.x, data.y), n=(size, size)
        )
        reference, notes = Reference(exercise, problem, self.distributions), list(data.notes)
        if reason := reference.why_not("a"):
            raise HandfitError(f"these data cannot be worked through: {reason}.")
        if impossible := [step for step in exercise.steps if reference.why_not(step)]:
            labels = listed(exercise.method.labels[step] for step in impossible)
            notes.append(f"Left out, because {reference.why_not(impossible[-1])}: {labels}.")
            exercise = replace(exercise, steps=tuple(step for step in exercise.steps if step not in impossible))
        assignment = Assignment(exercise.title, (exercise,))
        return {
            "form": blank_form(assignment, self.render, self.distributions),
            "entry": page_entry(assignment, Student("", problems=(problem,))),
            "shownBack": [*_shown_back(data), *notes],
        }


def _shown_back(data: DataSet) -> list[str]:
    lists = (("x", data.x_name, data.x), ("y", data.y_name, data.y))
    return [
        f"{counted(len(data.x), 'point')}.",
        *(f"{v if name.lower() == v else f'{v}, {name}'}: {minus('; '.join(values))}" for v, name, values in lists),
    ]
