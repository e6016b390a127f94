"""Worksheets handed out through Moodle."""

from collections import Counter
from pathlib import Path

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.directory import Directory
from handfit.core.assignments.exported import Exported, destination, moodle_folder
from handfit.core.assignments.handouts import handout
from handfit.core.assignments.rosters import roster_layout
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.tables.tables import read_tables
from handfit.core.text.phrases import some_of

HOLDS_DATA = ("moodle-worksheets.zip",)


def export_moodle_worksheets(folder: PathLike, worksheet: PathLike, out: PathLike | None = None) -> Exported:
    """Each student's worksheet in a Moodle feedback zip. WORKSHEET is Moodle's grading worksheet."""
    assignment = Assignment.load_with_class(Path(folder))
    layouts = [layout for layout in map(roster_layout, read_tables(Path(worksheet))) if "participant" in layout.columns]
    if not layouts:
        raise HandfitError("there is no Identifier column. In Moodle, choose Download grading worksheet.", worksheet)
    directory, rows = Directory(assignment.students), [(layout, row) for layout in layouts for row in layout.students()]
    matches = [directory.same_as(layout.identifiers(row), layout.name(row)) for layout, row in rows]
    claims = Counter(student.id for found in matches for student in found)
    contents: dict[str, bytes] = {}
    unknown = []
    for (layout, row), found in zip(rows, matches, strict=True):
        number = layout.identifiers(row).get("participant")
        if number and len(found) == 1 and claims[found[0].id] == 1:
            name = moodle_folder(layout.name(row), number)
            contents |= {f"{name}/{path.name}": path.read_bytes() for path in handout(folder, assignment, found[0])}
        else:
            unknown.append(layout.name(row) or f"line {row.line}")
    if not contents:
        raise HandfitError("no row is a student of this assignment. It needs their names or addresses.", worksheet)
    disk.replace(path := destination(folder, out, "moodle-worksheets.zip"), disk.zipped(contents))
    notes = [f"Not on the roster, or not told apart, so left out: {some_of(unknown)}."] if unknown else []
    return Exported(
        path, [*notes, "Once the work is in, download the grading worksheet again: this one will be stale."]
    )
