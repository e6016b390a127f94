"""Homework graded by Gradescope."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from handfit.core import files
from handfit.core.assignment import CORRECTIONS, RECORD, Assignment
from handfit.core.errors import counted
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.generator.exports._ci import CHECKER, script
from handfit.generator.exports._portable import checker

HOLDS_DATA = ("gradescope.zip",)


def export_gradescope(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A zip to upload as a Gradescope autograder. It holds the roster, so it is for staff only."""
    assignment = Assignment.load(Path(folder))
    contents: dict[str, str | bytes] = {
        "setup.sh": script("gradescope-setup.sh"),
        "run_autograder": script("gradescope-run.sh"),
        CHECKER: checker(assignment),
        RECORD: replace(assignment, seed="").dumps(),
    }
    if (Path(folder) / CORRECTIONS).exists():
        contents[CORRECTIONS] = (Path(folder) / CORRECTIONS).read_bytes()
    files.replace(path := destination(folder, out, "gradescope.zip"), files.zipped(contents))
    unmailed = sum("email" not in student.known_as for student in assignment.students)
    note = f"{counted(unmailed, 'student')} with no email on the roster will be matched by student id or login."
    return Exported(path, [note] if unmailed else [])
