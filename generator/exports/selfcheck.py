"""The page on which students get and check their worksheets."""

from __future__ import annotations

from pathlib import Path

from handfit.core.assignment import Assignment
from handfit.core.exported import Exported
from handfit.core.files import PathLike
from handfit.core.lookup import ITERATIONS, public_salt
from handfit.core.parallel import Progress, quietly
from handfit.core.rendering import Renderer
from handfit.generator.exports._pages import (
    LocalPyodide,
    blank_form,
    page_entry,
    page_path,
    write_page,
)
from handfit.generator.exports._portable import lookup_keys, refuse_exam

HOLDS_DATA = ("selfcheck/index.html",)


def export_selfcheck(
    folder: PathLike, out: PathLike | None = None, *, pyodide: LocalPyodide = None, progress: Progress = quietly
) -> Exported:
    """One static page on which every student gets and checks their worksheet.

    A student types their id. The page holds no name, readable id, seed or key.
    """
    assignment = Assignment.load(Path(folder))
    refuse_exam(assignment)
    render, salt = Renderer("html", Assignment.templates(Path(folder))), public_salt(assignment.seed)
    keys = lookup_keys([student.id for student in assignment.students], salt, progress)
    students = {key: page_entry(assignment, student) for key, student in zip(keys, assignment.students, strict=True)}
    data = {
        "forms": [blank_form(assignment, render)],
        "students": dict(sorted(students.items())),
        "salt": salt,
        "iterations": ITERATIONS,
    }
    write_page(
        path := page_path(folder, out, "selfcheck"), render, assignment.title, data, assignment.exercises, pyodide
    )
    note = "Once it is posted, run `handfit generate` again with --url ADDRESS to put a QR code on each worksheet."
    return Exported(path, [] if assignment.url else [note])
