"""Hand results back to a learning management system: its own gradebook filled in, and feedback to upload."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path

from handfit.core import files
from handfit.core.errors import HandfitError, counted, listed, quote
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.core.rosters import Directory, Layout, moodle_folder, roster_layout
from handfit.core.tables import Table, heading_key, read_table, with_column
from handfit.grader import ci_reports, store
from handfit.grader.documents import sheet_text, suffix
from handfit.grader.grading import Graded, grade
from handfit.grader.intake import TABLES
from handfit.grader.results import StudentResult, tidy_score
from handfit.grader.senders import MOODLE, canvas_name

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
    column: str | None = None,
    anyway: bool = False,
) -> Exported:
    """Fill the grades into a copy of a Canvas, Moodle, Blackboard or Brightspace export, and change nothing else.

    `column` names the grade item, if that is not the assignment's title. Scores are scaled to the item's points.
    While some answer is unreadable this refuses, unless told to go on `anyway`.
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


def _left_out(students: list[str], why: str) -> list[str]:
    return (
        [f"No feedback for {listed(students[:20])}{' and others' * (len(students) > 20)}: {why}."] if students else []
    )


def export_moodle_feedback(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A zip for Moodle's "Upload multiple feedback files in a zip"."""
    graded = grade(folder)
    numbers = {s.id: s.known_as.get("participant") for s in graded.assignment.students}
    numbers |= {student.id: number for number, student in graded.participants.items()}
    pages, skipped = {}, []
    for result in (result for result in graded.students if result.problems):
        if sent := MOODLE.fullmatch(result.source):
            pages[f"{sent['folder']}/feedback.html"] = graded.feedback_path(result.id).read_bytes()
        elif number := numbers[result.id]:
            pages[f"{moodle_folder(result.name, number)}/feedback.html"] = graded.feedback_path(result.id).read_bytes()
        else:
            skipped.append(result.id)
    if not pages:
        raise HandfitError("no marked work came from Moodle. Give `handfit grade` its zip or its grading worksheet.")
    files.replace(path := destination(folder, out, "moodle-feedback.zip"), files.zipped(pages))
    return Exported(path, _left_out(skipped, "their Moodle participant number is not known"))


def export_canvas_feedback(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A zip for Canvas's "Re-Upload Submissions": each answer sheet under its downloaded name, with feedback in it."""
    graded = grade(folder)
    sent = {
        result.source: result
        for result in graded.students
        if (name := canvas_name(result.source)) and name["attachment"] and suffix(result.source) not in TABLES
    }
    if not sent:
        raise HandfitError("no marked work is a file from a Canvas zip. Give `handfit grade` the downloaded zip.")
    sheets = {
        file.name.rpartition("/")[2]: "\ufeff" + _annotated(sheet_text(file.name, file.content), sent[file.name])
        for file in store.kept(graded.folder)
        if file.name in sent
    }
    files.replace(path := destination(folder, out, "canvas-feedback.zip"), files.zipped(sheets))
    skipped = [result.id for result in graded.students if result.problems and result.source not in sent]
    return Exported(path, _left_out(skipped, "Canvas takes it only for an uploaded answer sheet"))


def _annotated(text: str, result: StudentResult) -> str:
    lines, notes = text.splitlines(), defaultdict(list)
    for label, step in result.labelled_steps():
        words = f"{step.feedback} {step.override or ''}".strip()
        notes[step.line or len(lines)].append(f"# >> {label}: {step.score:g}/{step.max_score:g}. {words}")
    marked = [part for number, line in enumerate(lines, 1) for part in (line, *notes[number])]
    return "\r\n".join([f"# >> {ci_reports.total(result)}", *marked, ""])


def export_junit(folder: PathLike, out: PathLike | None = None) -> Exported:
    """The whole class's results as JUnit XML: a suite for each student, and a case for each step."""
    graded: Graded = grade(folder)
    marked = [result for result in graded.students if result.problems]
    files.replace(path := destination(folder, out, "junit.xml"), ci_reports.junit(graded.assignment.title, marked))
    return Exported(path)
