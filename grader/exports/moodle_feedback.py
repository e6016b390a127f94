"""Feedback handed back through Moodle."""

from handfit.core.assignments.exported import MOODLE_ORDER, Exported, destination, moodle_folder
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, quietly
from handfit.grader.exports._notes import PrintingNotes, left_out, still_pending
from handfit.grader.grading import grade
from handfit.grader.handback.owners import is_pdf
from handfit.grader.handback.printer import singly
from handfit.grader.intake.readers import moodle
from handfit.grader.students.attempts import Submission


def export_moodle_feedback(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """Feedback as a zip for Moodle. Choose "Upload multiple feedback files in a zip" there.

    A student who handed in a PDF gets a PDF: their own with marks on it, if it is the form. The rest get a web page.
    """
    graded = grade(folder, progress=progress)
    numbers = {s.id: s.known_as.get("participant") for s in graded.assignment.students}
    numbers |= {student.id: number for number, student in graded.intake.participants.items()}
    files, folders, skipped, in_pdf = {}, {}, [], []
    for result in (result for result in graded.students if result.has_score):
        if not (number := numbers[result.id]):
            skipped.append(result.id)
            continue
        folders[result.id] = _downloaded_folder(graded.counted(result), number) or moodle_folder(result.name, number)
        if (file := graded.counted_file(result)) and is_pdf(file):
            in_pdf.append(result)
        else:
            files[f"{folders[result.id]}/feedback.html"] = graded.feedback_path(result.id).read_bytes()
    if not folders:
        raise HandfitError("no marked work came from Moodle. Give `handfit grade` its zip or its grading worksheet.")
    printing = PrintingNotes(graded.assignment)
    for result, printed in zip(in_pdf, singly(graded, in_pdf, progress), strict=True):
        files[f"{folders[result.id]}/feedback.pdf"] = printing.taken(printed)
    disk.replace(path := destination(folder, out, "moodle-feedback.zip"), disk.zipped(files))
    notes = left_out(skipped, "their Moodle participant number is not known") + still_pending(graded.students)
    return Exported(path, [*notes, *printing.notes, MOODLE_ORDER])


def _downloaded_folder(submission: Submission | None, participant: str) -> str:
    names = filter(None, map(moodle.NAME.fullmatch, submission.name.split("/") if submission else ()))
    return next((name["folder"] for name in names if name["participant"] == participant), "")
