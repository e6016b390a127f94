"""Students' names and ids as a PDF can print them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from handfit.core.assignments.assignment import Student
from handfit.core.files.disk import safe_name
from handfit.core.files.pdf import drawable, needs_system_fonts
from handfit.core.text.phrases import some_of


def as_printed(student: Student) -> Student:
    """A PDF leaves out a name that no font can draw."""
    if drawable(student.name + student.id):
        return student
    return replace(student, name="", id=student.id if drawable(student.id) else safe_name(student.id))


def font_notes(students: Sequence[Student]) -> list[str]:
    """Say whose names the bundled fonts cannot draw, and what the PDFs show in their place."""
    unusual = [student for student in students if needs_system_fonts(student.name + student.id)]
    notes = []
    for drawn, note in (
        (True, "The PDFs of {students} use this computer's fonts for the name."),
        (False, "The PDFs of {students} show only the id, since no font here draws the name."),
    ):
        if ids := [student.id for student in unusual if drawable(student.name + student.id) is drawn]:
            notes.append(note.format(students=some_of(ids, 10)))
    return notes
