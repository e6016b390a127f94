"""Feedback handed back through Moodle."""

from __future__ import annotations

from handfit.core import files
from handfit.core.errors import HandfitError
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike
from handfit.core.rosters import moodle_folder
from handfit.grader.exports._notes import left_out
from handfit.grader.grading import grade
from handfit.grader.senders import MOODLE


def export_moodle_feedback(folder: PathLike, out: PathLike | None = None) -> Exported:
    """Feedback pages as a zip for Moodle. Choose "Upload multiple feedback files in a zip" there."""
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
    return Exported(path, left_out(skipped, "their Moodle participant number is not known"))
