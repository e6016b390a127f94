"""What the self-check and practice pages share: static HTML that runs the Python grader through Pyodide."""

from __future__ import annotations

import base64
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from handfit.core import files
from handfit.core.answer_sheet import answer_sheet, check_lines
from handfit.core.assignment import Assignment, Student
from handfit.core.axes import page_axes
from handfit.core.declarations import Kind
from handfit.core.errors import HandfitError
from handfit.core.exercise import Exercise
from handfit.core.exported import destination
from handfit.core.files import PathLike
from handfit.core.meanings import option_texts
from handfit.core.problem import Problem
from handfit.core.rendering import Renderer
from handfit.generator.exports._portable import grader_code, t_table
from handfit.generator.stories import tell
from handfit.generator.worksheets import Worksheets

PYODIDE_VERSION = "314.0.8"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
PYODIDE_FILES = ("pyodide.js", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
LocalPyodide = Annotated[PathLike | None, "Copy the Pyodide in this folder beside the page, in place of its CDN."]


def blank_form(assignment: Assignment, render: Renderer) -> dict[str, Any]:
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


def page_entry(assignment: Assignment, student: Student) -> dict[str, Any]:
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


def write_page(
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


def page_path(folder: PathLike, out: PathLike | None, name: str) -> Path:
    target = destination(folder, out, name)
    return target if target.suffix == ".html" else target / "index.html"
