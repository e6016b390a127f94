"""Homework graded by Gradescope."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.assignments.folder import CORRECTIONS, RECORD
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.text.phrases import counted
from handfit.generator.bundles.checker import checker
from handfit.generator.bundles.ci_scripts import CHECKER, script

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
    disk.replace(path := destination(folder, out, "gradescope.zip"), disk.zipped(contents))
    unmailed = sum("email" not in student.known_as for student in assignment.students)
    note = f"{counted(unmailed, 'student')} with no email on the roster will be matched by student id or login."
    return Exported(path, [note] if unmailed else [])
