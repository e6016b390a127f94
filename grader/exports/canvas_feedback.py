"""Feedback handed back through Canvas."""

from __future__ import annotations

from collections import defaultdict

from handfit.core import files
from handfit.core.errors import HandfitError
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.grader import ci_reports, store
from handfit.grader.documents import sheet_text, suffix
from handfit.grader.exports._notes import left_out
from handfit.grader.grading import grade
from handfit.grader.intake import TABLES
from handfit.grader.results import StudentResult
from handfit.grader.senders import canvas_name


def export_canvas_feedback(folder: PathLike, out: PathLike | None = None) -> Exported:
    """Marked answer sheets as a zip for Canvas. Choose "Re-Upload Submissions" there."""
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
    return Exported(path, left_out(skipped, "Canvas takes it only for an uploaded answer sheet"))


def _annotated(text: str, result: StudentResult) -> str:
    lines, notes = text.splitlines(), defaultdict(list)
    for label, step in result.labelled_steps():
        words = f"{step.feedback} {step.override or ''}".strip()
        notes[step.line or len(lines)].append(f"# >> {label}: {step.score:g}/{step.max_score:g}. {words}")
    marked = [part for number, line in enumerate(lines, 1) for part in (line, *notes[number])]
    return "\r\n".join([f"# >> {ci_reports.total(result)}", *marked, ""])
