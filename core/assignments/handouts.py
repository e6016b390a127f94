"""The files that a student is handed."""

from __future__ import annotations

from pathlib import Path

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.folder import ANSWERS, STUDENTS
from handfit.core.errors import HandfitError
from handfit.core.files.disk import PathLike, safe_name


def handout(folder: PathLike, assignment: Assignment, student: Student) -> list[Path]:
    """A student's worksheet in the first format that was issued, and their answer sheet."""
    own = Path(folder).resolve() / STUDENTS / safe_name(student.id)
    worksheets = [own / f"worksheet.{form}" for form in ("pdf", "html", "md") if form in assignment.formats]
    if not (worksheets and worksheets[0].exists() and (own / ANSWERS).exists()):
        raise HandfitError(f"{student.id} has no worksheet. Run `handfit generate` again with `--format pdf`.", folder)
    if worksheets[0].suffix == ".md" and any(exercise.shows_points for exercise in assignment.exercises):
        message = (
            "a Markdown worksheet would arrive without its plots. Run `handfit generate` again with `--format pdf`."
        )
        raise HandfitError(message, folder)
    return [worksheets[0], own / ANSWERS]
