"""The page of practice problems."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from secrets import token_hex

from handfit.core.assignment import Assignment, Student
from handfit.core.errors import MAX_FIXED_POINTS, HandfitError
from handfit.core.exercise import Exercise, Mode
from handfit.core.exported import Exported
from handfit.core.files import PathLike
from handfit.core.problem import Problem, Reference
from handfit.core.rendering import Renderer
from handfit.generator.drawing import Drawer, Impossible
from handfit.generator.exercise_files import read_exercise
from handfit.generator.exports._pages import (
    LocalPyodide,
    blank_form,
    page_entry,
    page_path,
    write_page,
)
from handfit.generator.solutions import Solution

POOL = 20
PRACTICE = ("sleep-and-mood", "study-time", "used-car-prices", "commute-and-satisfaction", "fertiliser-yield")
OWN_DATA = Exercise(
    title="My own data", n=(3, MAX_FIXED_POINTS), mode=Mode.PRACTICE,
    steps=("mean_x", "mean_y", "ss_x", "ss_y", "sp", "r", "b", "a", "line", "ssr", "sse", "r2", "mse", "se_est", "se_b",
           "t_b", "p_b", "f", "t_crit", "decision"),
)  # fmt: skip


def _practice_page(
    path: Path,
    render: Renderer,
    sources: Sequence[tuple[Exercise, Sequence[Problem]]],
    seed: str,
    pyodide: PathLike | None,
) -> Exported:
    """Each source is an exercise, and the data already issued for it, which the pool must not repeat."""
    forms, pool = [], []
    for index, (exercise, issued) in enumerate(sources):
        assignment = Assignment(exercise.title, (replace(exercise, mode=Mode.PRACTICE),))
        forms.append(blank_form(assignment, render))
        names = [f"practice\n{seed}\n{index}\n{number}" for number in range(1 if exercise.data else POOL)]
        for problem in Drawer(exercise, issued).draw_all(names):
            values = {"problems": [Solution(Reference(exercise, problem), render).values()], "stem": ""}
            solution = render("selfcheck/solution.html", **values)
            pool.append(
                page_entry(assignment, Student("", problems=(problem,))) | {"form": index, "solution": solution}
            )
    forms.append(blank_form(Assignment(OWN_DATA.title, (OWN_DATA,)), render))
    data = {"forms": forms, "pool": pool, "ownExercise": OWN_DATA.to_json()}
    write_page(path, render, "Regression practice", data, [OWN_DATA], pyodide)
    return Exported(path)


def export_practice(folder: PathLike, out: PathLike | None = None, *, pyodide: LocalPyodide = None) -> Exported:
    """A page of fresh problems like the assignment's, with solutions. Fixed data is left out."""
    assignment = Assignment.load(Path(folder))
    sources = [
        (exercise, [student.problems[index] for student in assignment.students])
        for index, exercise in enumerate(assignment.exercises)
        if not exercise.data
    ]
    render = Renderer("html", Assignment.templates(Path(folder)))
    return _practice_page(
        page_path(folder, out, "practice"), render, sources or _sources(PRACTICE), assignment.seed, pyodide
    )


def _sources(names: Sequence[PathLike]) -> list[tuple[Exercise, Sequence[Problem]]]:
    return [(exercise, ()) for name in names for exercise in read_exercise(name).assignment.exercises]


def practice(
    *exercises: PathLike, out: PathLike = "handfit-practice.html", pyodide: PathLike | None = None
) -> Exported:
    """A practice page with new problems from these exercises, or from a few bundled ones."""
    try:
        return _practice_page(
            page_path("", out, ""), Renderer("html"), _sources(exercises or PRACTICE), token_hex(8), pyodide
        )
    except Impossible as error:
        raise HandfitError(error.message) from None
