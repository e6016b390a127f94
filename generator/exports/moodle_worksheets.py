"""Worksheets handed out through Moodle."""

from __future__ import annotations

from pathlib import Path

from handfit.core import files
from handfit.core.assignment import Assignment
from handfit.core.errors import HandfitError, listed
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.core.rosters import Directory, moodle_folder, roster_layout
from handfit.core.tables import read_table
from handfit.generator.exports._handouts import handout


def export_moodle_worksheets(folder: PathLike, worksheet: PathLike, out: PathLike | None = None) -> Exported:
    """Each student's worksheet in a Moodle feedback zip. WORKSHEET is Moodle's grading worksheet."""
    assignment, layout = Assignment.load(Path(folder)), roster_layout(read_table(Path(worksheet)))
    if "participant" not in layout.columns:
        raise HandfitError("there is no Identifier column. In Moodle, choose Download grading worksheet.", worksheet)
    contents, unknown = {}, []
    for row, student in Directory(assignment.students).listed_in(layout):
        if student is None:
            unknown.append(layout.name(row) or f"line {row.line}")
        for path in handout(folder, student) if student else ():
            contents[f"{moodle_folder(layout.name(row), layout.identifiers(row)['participant'])}/{path.name}"] = (
                path.read_bytes()
            )
    files.replace(path := destination(folder, out, "moodle-worksheets.zip"), files.zipped(contents))
    return Exported(path, [f"Not on the roster, so left out: {listed(unknown[:20])}."] if unknown else [])
