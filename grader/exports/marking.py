"""A workbook in which to score the parts that are marked by hand."""

from collections.abc import Sequence

from handfit.core.assignments.exported import Exported, destination
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.tables.tables import xlsx_bytes
from handfit.grader.grading import grade
from handfit.grader.reports.parts_by_hand import parts_by_hand
from handfit.grader.reports.score_table import marking_rows

LONGEST_TAB_NAME = 31


def export_marking(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A workbook for scoring the parts that are marked by hand. It has a tab for each, with every student's answer."""
    if (path := destination(folder, out, "marking.xlsx")).exists():
        raise HandfitError(
            "this workbook already exists, and may have scores in it. Give another name with --out.", path
        )
    graded = grade(folder)
    if not (parts := [part for part in parts_by_hand(graded.assignment, graded.students) if part.points]):
        raise HandfitError("no part with points is marked by hand, so there is nothing to score.", folder)
    if not parts[0].results:
        raise HandfitError("no work has been marked yet. Give it to `handfit grade` first.", folder)
    tabs: dict[str, Sequence[Sequence[object]]] = {}
    for number, part in enumerate(parts, 1):
        counted = {result.id: graded.counted(result) for result, _ in part.results}
        tabs[f"{number} {part.step.id}"[:LONGEST_TAB_NAME]] = marking_rows(part, counted)
    tabs["Guides"] = [
        ["step", "points", "question", "guide"],
        *([part.label, part.points, part.step.title, part.step.guide] for part in parts),
    ]
    disk.replace(path, xlsx_bytes(tabs, prose=("answer", "comment", "question", "guide")))
    return Exported(path, [f"Fill in the scores, then run: handfit override {folder} --scores {path}"])
