"""Feedback handed back through Canvas."""

from collections import defaultdict

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, quietly
from handfit.core.files.rendering import Renderer
from handfit.grader.answers.sheet_files import kind_of, sheet_text, suffix
from handfit.grader.documents.opening import DOCUMENTS
from handfit.grader.exports._notes import PrintingNotes, left_out, still_pending
from handfit.grader.grading import Graded, grade
from handfit.grader.handback.owners import PDF, sent_by_another
from handfit.grader.handback.printer import singly
from handfit.grader.handback.typed_documents import WRITERS, typed_document
from handfit.grader.hosts import ci_reports
from handfit.grader.intake.contents import TABLES
from handfit.grader.intake.readers import canvas
from handfit.grader.reports.feedback_page import feedback_values
from handfit.grader.results.records import StudentResult
from handfit.grader.students.attempts import File, Submission


def export_canvas_feedback(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """Feedback as a zip for Canvas. Choose "Re-Upload Submissions" there.

    Canvas gives it the name of the student's own file, so each gets the kind of file that they handed in.
    """
    graded = grade(folder, progress=progress)
    uploads = {
        r.id: file for r in graded.students if _is_upload(graded.counted(r)) and (file := graded.counted_file(r))
    }
    if not uploads:
        raise HandfitError("no marked work is a file from a Canvas zip. Give `handfit grade` the downloaded zip.")
    from_others, printing = sent_by_another(graded) & uploads.keys(), PrintingNotes(graded.assignment)
    reached = [result for result in graded.students if result.id in uploads and result.id not in from_others]
    in_pdf = [result for result in reached if suffix(uploads[result.id].name) == PDF]
    made = {printed.students[0]: printing.taken(printed) for printed in singly(graded, in_pdf, progress)}
    files = {
        uploads[result.id].name.rpartition("/")[2]: made.get(result.id) or _typed(graded, result, uploads[result.id])
        for result in reached
    }
    disk.replace(path := destination(folder, out, "canvas-feedback.zip"), disk.zipped(files))
    skipped = [result.id for result in graded.students if result.has_score and result.id not in uploads]
    notes = left_out(skipped, "Canvas takes it only for an answer sheet, PDF or document that was uploaded there")
    notes += left_out(sorted(from_others), "their work came from a classmate's account, to which Canvas would send it")
    return Exported(path, [*notes, *still_pending(reached), *printing.notes])


def _typed(graded: Graded, result: StudentResult, file: File) -> str | bytes:
    """A text sheet with its marks written in, or else the feedback alone in a file of the kind that its name says."""
    if suffix(file.name) not in WRITERS and kind_of(file.name, content := file.read()) not in DOCUMENTS:
        return "\ufeff" + _annotated(sheet_text(file.name, content), result)
    values = feedback_values(graded.assignment, graded.worksheets[result.id], result)
    text = Renderer("text", Assignment.templates(graded.folder))("feedback.txt", **values)
    return typed_document(text, suffix(file.name)) if suffix(file.name) in WRITERS else "\ufeff" + text


def _is_upload(submission: Submission | None) -> bool:
    """Canvas sends a file back to whoever its name says, so that name must be the one that Canvas gave it."""
    if not (submission and submission.sheet and submission.sender and submission.order):
        return False
    name = canvas.NAME.fullmatch(submission.name.rpartition("/")[2])
    is_own = name and name["attachment"] and submission.sender.account in (name["user"], name["anonymous"])
    return bool(is_own) and submission.order[0] == canvas.NAMED and suffix(submission.name) not in TABLES


def _annotated(text: str, result: StudentResult) -> str:
    lines, notes = text.splitlines(), defaultdict(list)
    for label, step in result.labelled_steps():
        words = f"{step.feedback} {step.override or ''}".strip()
        notes[step.line or len(lines)].append(f"# >> {label}: {step.points}. {words}")
    marked = [part for number, line in enumerate(lines, 1) for part in (line, *notes[number])]
    return "\r\n".join([f"# >> {ci_reports.total(result)}", *marked, ""])
