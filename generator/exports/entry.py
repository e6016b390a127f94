"""Paper hand-ins, typed in by staff."""

from __future__ import annotations

from pathlib import Path

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.tables.tables import xlsx_bytes


def export_entry(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A workbook for typing in paper hand-ins. Its cells are text, so that 3/4 does not become a date."""
    assignment, path = Assignment.load(Path(folder)), destination(folder, out, "entry.xlsx")
    if path.exists():
        raise HandfitError(
            "this workbook already exists, and may have answers in it. Give another name with --out.", path
        )
    rows = [["id", "name", *assignment.labels()], *([student.id, student.name] for student in assignment.students)]
    disk.replace(path, xlsx_bytes({"Answers": rows}, as_text=True))
    return Exported(path, ["Type in the answers, then give the workbook to `handfit grade`."])
