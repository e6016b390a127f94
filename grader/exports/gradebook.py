"""A learning management system's own gradebook, with the grades filled in."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated

from handfit.core import files
from handfit.core.errors import HandfitError, counted, listed, quote
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.core.rosters import Directory, Layout, roster_layout
from handfit.core.tables import Table, heading_key, read_table, with_column
from handfit.grader.grading import grade
from handfit.grader.results import tidy_score

ITEM_NAME = re.compile(
    r"(?:Assignment: |Quiz: )?(.*?)(?: \(\d+\)| \(Real\)| \[Total Pts:.*| Points Grade.*)?", re.DOTALL
)
ITEM_MOST = re.compile(r"(?:Total Pts: (?:up to )?|MaxPoints:)(\d+(?:[.,]\d+)?)")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
EXCUSED = ("ex", "excused", "exempt")


def export_gradebook(
    folder: PathLike,
    gradebook: PathLike,
    out: PathLike | None = None,
    *,
    column: Annotated[str | None, "The grade item, if it is not called as the assignment is."] = None,
    anyway: Annotated[bool, "Go on although unreadable answers cost marks."] = False,
) -> Exported:
    """Your LMS's gradebook with the grades filled in.

    GRADEBOOK is a Canvas, Moodle, Blackboard or Brightspace export. Scores are scaled to the item's points, and nothing
    else in the copy is changed.
    """
    graded, table = grade(folder), read_table(Path(gradebook))
    if not anyway and (costly := [look for look in graded.looks if look.costs_marks]):
        raise HandfitError(
            f"{counted(len(costly), 'answer')} cannot be read, and would cost marks: `handfit grade` lists them. "
            "Settle each with `handfit override`, or add --anyway."
        )
    layout = roster_layout(table)
    if layout.header is None:
        raise HandfitError("this is not a gradebook export: no row heads its columns.", gradebook)
    place = _grade_column(table, layout, column or graded.assignment.title)
    most, own_most = _item_points(layout, place), graded.assignment.max_score
    scale = most / own_most if most and own_most else 1
    comma = any(re.fullmatch(r"\d+,\d\d?", cell) for row in layout.body for cell in row.cells)
    scores = {result.id: result.score for result in graded.students if result.score is not None}
    cells: dict[int, str] = {}
    for row, student in Directory(graded.assignment.students).listed_in(layout):
        if student and (score := scores.pop(student.id, None)) is not None and row.get(place).lower() not in EXCUSED:
            cells[row.line] = f"{tidy_score(round(score * scale, 2))}".replace(".", "," if comma else ".")
    notes = [f"Filled {counted(len(cells), 'grade')} into {quote(layout.header.get(place))}."]
    notes += [f"Scaled from {own_most:g} points to the item's {most:g}."] * (scale != 1) if most else []
    notes += [f"Graded, but not in the gradebook: {listed(list(scores)[:20])}."] if scores else []
    name = Path(gradebook).with_suffix(".xlsx").name if table.workbook else Path(gradebook).name
    path = destination(folder, out, name)
    if path.resolve() == Path(gradebook).resolve():
        raise HandfitError("this is the export itself. Give another name with --out.", path)
    files.replace(path, with_column(table, place, cells))
    return Exported(path, notes)


def _grade_column(table: Table, layout: Layout, name: str) -> int:
    assert layout.header
    headings = layout.header.cells
    keys = [heading_key(heading) for heading in headings]
    if "participant" in layout.columns and "grade" in keys:
        return keys.index("grade")
    items = {c: ITEM_NAME.fullmatch(h.strip())[1] for c, h in enumerate(headings) if c not in layout.columns.values()}  # type: ignore[index]
    found = [c for c in items if keys[c] == heading_key(name)] or [
        c for c in items if heading_key(items[c]) == heading_key(name)
    ]
    if len(found) != 1:
        known = [quote(item if not found else headings[c]) for c, item in items.items() if item != headings[c].strip()]
        choices = f" It has {listed(known[:12])}." if known else ""
        message = f"{'more than one' if found else 'no'} grade item is called {quote(name)}.{choices}"
        raise HandfitError(
            f"{message} Name one with --column, or create it and export again.", table.name, layout.header.line
        )
    return found[0]


def _item_points(layout: Layout, place: int) -> float | None:
    """What the grade item is out of, where the export says."""
    assert layout.header
    keys = [heading_key(heading) for heading in layout.header.cells]
    stated = [row.get(place) for row in layout.body[:3] if heading_key(row.get(0)) == "pointspossible"]
    stated += ITEM_MOST.findall(layout.header.get(place))
    stated += [row.get(keys.index("maximumgrade")) for row in layout.body[:1]] if "maximumgrade" in keys else []
    return next((float(text.replace(",", ".")) for text in stated if NUMBER.fullmatch(text)), None)
