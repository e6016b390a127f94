"""Worksheets on paper."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.exported import Exported, destination
from handfit.core.assignments.printed_names import font_notes
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.packs import pack
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.files.pdf import needs_system_fonts
from handfit.core.files.rendering import Renderer
from handfit.core.text.phrases import counted
from handfit.generator.documents.student_files import Documents, check_fonts, instructors_text

HOLDS_DATA = ("pack/class-pack-*.pdf",)
PROBLEMS_IN_A_FILE = 100


def _packer(assignment: Assignment, own: Path | None) -> Callable[[Sequence[Student]], bytes]:
    documents, render = Documents(assignment, own), Renderer("pdf", own)

    def packed(students: Sequence[Student]) -> bytes:
        sheets = [render("worksheet.typ", **documents.values(student, "pdf")) for student in students]
        return pack(
            render, assignment.title, assignment.paper, sheets, needs_system_fonts(documents.text_of(*students))
        )

    return packed


def export_pack(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """The class's worksheets for two-sided printing. Each student starts on a new leaf, up to 100 to a file.

    Versions that have no students yet are printed once each, with blank lines for a name and an id.
    """
    assignment, target = Assignment.load(Path(folder)), destination(folder, out, "pack")
    check_fonts(instructors_text(assignment))
    size = max(1, PROBLEMS_IN_A_FILE // len(assignment.exercises))
    holders = assignment.students or assignment.versions
    groups = [holders[start : start + size] for start in range(0, len(holders), size)]
    make = partial(_packer, assignment.without_class(), Assignment.templates(Path(folder)))
    for number, pdf in enumerate(in_parallel(make, groups, 2, "Printing", progress), 1):
        disk.replace(target / f"class-pack-{number:03}.pdf", pdf)
    notes = [f"{counted(len(groups), 'file')}; print on both sides.", *font_notes(assignment.students)]
    if not assignment.students:
        notes.append("It has each version once. Print it collated, so that neighbours get different versions.")
    return Exported(target, notes)
