"""Feedback as PDFs, to send or to print."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from pypdf import PdfWriter

from handfit.core.assignments.directory import Directory
from handfit.core.assignments.exported import Exported, destination
from handfit.core.assignments.folder import FEEDBACK
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, quietly
from handfit.core.text.phrases import counted
from handfit.grader.exports._notes import PrintingNotes, left_out, still_pending
from handfit.grader.grading import Graded, grade
from handfit.grader.handback.printer import in_packs, singly
from handfit.grader.results.records import StudentResult

MOST_IN_A_PACK = 5000
STAMP = b"% Feedback by handfit\n"
"""A comment near the end of each single PDF, by which a later export tells it from the instructor's own files."""


def export_feedback(
    folder: PathLike,
    out: PathLike | None = None,
    *,
    pack: Annotated[bool, "Write one PDF for two-sided printing, in which each student starts on a new leaf."] = False,
    student: Annotated[Sequence[str], "Only this student. Give it again for each further one."] = (),
    progress: Progress = quietly,
) -> Exported:
    """Each student's feedback as a PDF. One who handed in the PDF form gets it back, with marks beside the boxes."""
    graded = grade(folder, progress=progress)
    directory = Directory(graded.assignment.students)
    picked = {directory.one(who).id for who in ([student] if isinstance(student, str) else student)}
    asked = [result for result in graded.students if not picked or result.id in picked]
    results = [result for result in asked if result.has_score]
    printing = PrintingNotes(graded.assignment)
    if not results:
        whose = "none of these students has" if picked else "no student has"
        raise HandfitError(f"{whose} a score yet. Give their work to `handfit grade` first.", folder)
    if pack:
        if len(results) > MOST_IN_A_PACK:
            raise HandfitError(f"a pack has a limit of {MOST_IN_A_PACK:,} students. Leave out --pack.", folder)
        path = destination(folder, out, "feedback-pack.pdf")
        disk.replace(path, _joined(map(printing.taken, in_packs(graded, results, progress))))
        notes = [f"It has the feedback of {counted(len(results), 'student')}; print on both sides."]
    else:
        path = destination(folder, out, FEEDBACK)
        earlier = _earlier_files(path, results, is_ours=out is None)
        staying = earlier & _names(_others(graded, picked)) if picked else set()
        _write(path, results, map(printing.taken, singly(graded, results, progress)), earlier - staying)
        notes = [f"{counted(len(results), 'PDF')}. They show the right answers, so return them after the deadline."]
        if staying:
            notes.append(f"The folder also has {counted(len(staying), 'PDF')} of an earlier export, not made afresh.")
    notes += left_out([result.id for result in asked if not result.has_score], "they have no score")
    return Exported(path, [*notes, *still_pending(results), *printing.notes])


def _others(graded: Graded, picked: set[str]) -> list[StudentResult]:
    return [result for result in graded.students if result.has_score and result.id not in picked]


def _name(result: StudentResult) -> str:
    return f"{disk.safe_name(result.id)}.pdf"


def _names(results: Iterable[StudentResult]) -> set[str]:
    return set(map(_name, results))


def _earlier_files(folder: Path, results: Sequence[StudentResult], is_ours: bool) -> set[str]:
    """The names of an earlier export's files. In a folder of the instructor's choice, no other file is ever touched."""
    if folder.exists() and not folder.is_dir():
        raise HandfitError("this export is a folder, and a file has that name. Give another with --out.", folder)
    earlier = {path.name for path in folder.glob("*.pdf") if path.is_file() and (is_ours or _is_stamped(path))}
    for name in sorted(_names(results) - earlier):
        if (folder / name).exists():
            raise HandfitError("feedback would replace this file. Give another folder with --out.", folder / name)
    return earlier


def _is_stamped(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 100))
        return STAMP in file.read()


def _write(folder: Path, results: Sequence[StudentResult], pdfs: Iterable[bytes], stale: set[str]) -> None:
    """All are made before any old file goes, and all old files go before any new one comes."""
    with disk.scratch(folder / ".feedback.part") as draft:
        for result, pdf in zip(results, pdfs, strict=True):
            body, last, end = pdf.rpartition(b"startxref")
            disk.write(draft / _name(result), body + STAMP + last + end)
        for name in stale:
            disk.remove(folder / name)
        for name in _names(results):
            disk.move(draft / name, folder / name)


def _joined(parts: Iterable[bytes]) -> bytes:
    """The parts of a pack as one file, each starting on a new leaf."""
    first, *more = parts
    if not more:
        return first
    writer = PdfWriter()
    for part in (first, *more):
        if len(writer.pages) % 2:
            writer.add_blank_page()
        writer.append(io.BytesIO(part), import_outline=False)
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()
