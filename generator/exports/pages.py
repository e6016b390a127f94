"""The self-check page and the practice page: static HTML that runs the Python grader through Pyodide."""

from __future__ import annotations

import base64
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from typing import Any

from handfit.core import files
from handfit.core.answer_sheet import answer_sheet, check_lines
from handfit.core.assignment import Assignment, Student
from handfit.core.axes import page_axes
from handfit.core.declarations import Kind
from handfit.core.errors import MAX_FIXED_POINTS, HandfitError
from handfit.core.exercise import Exercise, Mode
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.core.lookup import ITERATIONS, public_salt
from handfit.core.meanings import option_texts
from handfit.core.parallel import Progress, quietly
from handfit.core.problem import Problem, Reference
from handfit.core.rendering import Renderer
from handfit.generator.drawing import Drawer
from handfit.generator.exercise_files import read_exercise
from handfit.generator.exports.portable import grader_code, lookup_keys, refuse_exam, t_table
from handfit.generator.solutions import Solution
from handfit.generator.stories import tell
from handfit.generator.worksheets import Worksheets

PYODIDE_VERSION = "314.0.8"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
PYODIDE_FILES = ("pyodide.js", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
POOL = 20
PRACTICE = ("sleep-and-mood", "study-time", "used-car-prices", "commute-and-satisfaction", "fertiliser-yield")
OWN_DATA = Exercise(
    title="My own data", n=(3, MAX_FIXED_POINTS), mode=Mode.PRACTICE,
    steps=("mean_x", "mean_y", "ss_x", "ss_y", "sp", "r", "b", "a", "line", "ssr", "sse", "r2", "mse", "se_est", "se_b",
           "t_b", "p_b", "f", "t_crit", "decision"),
)  # fmt: skip


def _form(assignment: Assignment, render: Renderer) -> dict[str, Any]:
    """What every student's page shares: the fields, and the blank answer sheet."""
    worksheets = Worksheets(assignment, render)
    sizes = [range(e.n[0], e.n[1] + 1) if e.story else () for e in assignment.exercises]
    return {
        "html": render("selfcheck/form.html", problems=worksheets.common, **worksheets.shared),
        "title": assignment.title,
        "sheet": answer_sheet(assignment, Student(""), token=False),
        "problems": [
            {
                "labels": {step.id: assignment.label(index, step.id) for step in exercise.method.asked},
                "stories": {n: tell(exercise, n) for n in sizes[index]},
                "axes": page_axes(exercise),
            }
            for index, exercise in enumerate(assignment.exercises)
        ],
    }


def _entry(assignment: Assignment, student: Student) -> dict[str, Any]:
    def data(exercise: Exercise, problem: Problem) -> dict[str, Any]:
        questions = [step for step in exercise.method.asked if step.kind is Kind.MEANING]
        return {
            "x": problem.x,
            "y": problem.y,
            "options": {s.id: option_texts(exercise, s, problem.options[s.id]) for s in questions},
        }

    return {
        "check": check_lines(assignment, student),
        "problems": list(map(data, assignment.exercises, student.problems)),
    }


def _write_page(
    path: Path,
    render: Renderer,
    title: str,
    data: dict[str, Any],
    exercises: Sequence[Exercise],
    pyodide: PathLike | None,
) -> None:
    if pyodide:
        if missing := [name for name in PYODIDE_FILES if not (Path(pyodide) / name).is_file()]:
            raise HandfitError(f"there is no {missing[0]} here. Give the folder of Pyodide {PYODIDE_VERSION}.", pyodide)
        (path.parent / "pyodide").mkdir(parents=True, exist_ok=True)
        for name in PYODIDE_FILES if Path(pyodide).resolve() != (path.parent / "pyodide").resolve() else ():
            shutil.copyfile(Path(pyodide) / name, path.parent / "pyodide" / name)
    data |= {
        "pyodide": "pyodide/" if pyodide else PYODIDE_CDN,
        "grader": base64.b64encode(files.zipped(grader_code())).decode(),
        "tTable": t_table(exercises),
    }
    source = "" if pyodide else PYODIDE_CDN
    files.replace(path, render("selfcheck/page.html", title=title, data=data, practice="pool" in data, source=source))


def _page_path(folder: PathLike, out: PathLike | None, name: str) -> Path:
    target = destination(folder, out, name)
    return target if target.suffix == ".html" else target / "index.html"


def export_selfcheck(
    folder: PathLike, out: PathLike | None = None, *, pyodide: PathLike | None = None, progress: Progress = quietly
) -> Exported:
    """One page for the whole class, on which a student types their id. It holds no name, readable id, seed or key.

    It loads Pyodide from its public CDN, unless `pyodide` names a local copy to put beside the page.
    """
    assignment = Assignment.load(Path(folder))
    refuse_exam(assignment)
    render, salt = Renderer("html", Assignment.templates(Path(folder))), public_salt(assignment.seed)
    keys = lookup_keys([student.id for student in assignment.students], salt, progress)
    students = {key: _entry(assignment, student) for key, student in zip(keys, assignment.students, strict=True)}
    data = {
        "forms": [_form(assignment, render)],
        "students": dict(sorted(students.items())),
        "salt": salt,
        "iterations": ITERATIONS,
    }
    _write_page(
        path := _page_path(folder, out, "selfcheck"), render, assignment.title, data, assignment.exercises, pyodide
    )
    note = "Once it is posted, run `handfit generate` again with --url ADDRESS to put a QR code on each worksheet."
    return Exported(path, [] if assignment.url else [note])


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
        forms.append(_form(assignment, render))
        names = [f"practice\n{seed}\n{index}\n{number}" for number in range(1 if exercise.data else POOL)]
        for problem in Drawer(exercise, issued).draw_all(names):
            values = {"problems": [Solution(Reference(exercise, problem), render).values()], "stem": ""}
            solution = render("selfcheck/solution.html", **values)
            pool.append(_entry(assignment, Student("", problems=(problem,))) | {"form": index, "solution": solution})
    forms.append(_form(Assignment(OWN_DATA.title, (OWN_DATA,)), render))
    data = {"forms": forms, "pool": pool, "ownExercise": OWN_DATA.to_json()}
    _write_page(path, render, "Regression practice", data, [OWN_DATA], pyodide)
    return Exported(path)


def export_practice(folder: PathLike, out: PathLike | None = None, *, pyodide: PathLike | None = None) -> Exported:
    """A practice page, with fresh problems like the assignment's and their solutions. Fixed data is left out."""
    assignment = Assignment.load(Path(folder))
    sources = [
        (exercise, [student.problems[index] for student in assignment.students])
        for index, exercise in enumerate(assignment.exercises)
        if not exercise.data
    ]
    render = Renderer("html", Assignment.templates(Path(folder)))
    return _practice_page(
        _page_path(folder, out, "practice"), render, sources or _sources(PRACTICE), assignment.seed, pyodide
    )


def _sources(names: Sequence[PathLike]) -> list[tuple[Exercise, Sequence[Problem]]]:
    return [(exercise, ()) for name in names for exercise in read_exercise(name).assignment.exercises]


def practice(
    *exercises: PathLike, out: PathLike = "handfit-practice.html", pyodide: PathLike | None = None
) -> Exported:
    """A practice page with new problems from these exercises, or from a few bundled ones."""
    from handfit.generator.drawing import Impossible

    try:
        return _practice_page(
            _page_path("", out, ""), Renderer("html"), _sources(exercises or PRACTICE), token_hex(8), pyodide
        )
    except Impossible as error:
        raise HandfitError(error.message) from None
