"""Worksheets and feedback by mail merge."""

from pathlib import Path
from typing import Annotated

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.enrolling import enrol
from handfit.core.assignments.exported import Exported, destination
from handfit.core.assignments.folder import RESULTS, feedback_file
from handfit.core.assignments.handouts import handout
from handfit.core.assignments.rosters import Roster, read_roster
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.tables.tables import csv_bytes
from handfit.core.text.phrases import some_of


def export_mailmerge(
    folder: PathLike,
    out: PathLike | None = None,
    *,
    emails: Annotated[PathLike | None, "A second roster that has the addresses."] = None,
    pattern: Annotated[str | None, "How to make an address, such as {login}@example.edu."] = None,
) -> Exported:
    """A table of each student's address and files, for a mail merge."""
    assignment = Assignment.load_with_class(Path(folder))
    if pattern and not ("@" in pattern and ("{login}" in pattern or "{id}" in pattern)):
        raise HandfitError("the pattern must be like {login}@example.edu or {id}@example.edu.")
    students, notes = enrol(assignment.students, read_roster(Path(emails)) if emails else Roster("", [], []), add=False)
    rows = [["id", "name", "email", "worksheet", "answer_sheet", "feedback"]]
    for student in students:
        login = student.known_as.get("login", "")
        email = student.known_as.get("email") or (login if "@" in login else "")
        if not email and pattern and (login or "{login}" not in pattern):
            email = pattern.replace("{login}", login).replace("{id}", student.id)
        feedback = feedback_file(Path(folder).resolve() / RESULTS, student.id)
        rows.append(
            [
                student.id,
                student.name,
                email,
                *map(str, handout(folder, assignment, student)),
                str(feedback) if feedback.exists() else "",
            ]
        )
    missing = [row[0] for row in rows if not row[2]]
    if len(missing) == len(students):
        raise HandfitError(
            "no student has an email address. Give a second roster with --emails, or --pattern {login}@example.edu."
        )
    disk.replace(path := destination(folder, out, "mail-merge.csv"), csv_bytes(rows))
    return Exported(path, [*notes, f"No address for {some_of(missing)}."] if missing else notes)
