"""What the feedback exports say of the students whom they cannot reach, or cannot serve in full."""

from collections.abc import Sequence

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.printed_names import font_notes
from handfit.core.text.phrases import some_of
from handfit.grader.handback.printer import Printed
from handfit.grader.results.records import StudentResult


def left_out(students: list[str], why: str) -> list[str]:
    return [f"No feedback for {some_of(students)}: {why}."] if students else []


def still_pending(results: Sequence[StudentResult]) -> list[str]:
    pending = [result.id for result in results if result.pending and result.has_score]
    return [f"The feedback of {some_of(pending)} says that it is not final: they are pending."] if pending else []


class PrintingNotes:
    """Gathers what went amiss as PDFs are made, so that the PDFs themselves need not be kept."""

    def __init__(self, assignment: Assignment) -> None:
        self._class = assignment.students
        self._students: set[str] = set()
        self._lacks_letters: list[str] = []
        self._not_marked_up: list[str] = []

    def taken(self, printed: Printed) -> bytes:
        self._students.update(printed.students)
        self._lacks_letters += printed.lacks_letters
        self._not_marked_up += printed.not_marked_up
        return printed.pdf

    @property
    def notes(self) -> list[str]:
        notes = font_notes([student for student in self._class if student.id in self._students])
        if self._lacks_letters:
            notes.append(
                f"The feedback of {some_of(self._lacks_letters)} has letters that no font here draws. "
                "A question mark in a diamond stands for each."
            )
        if self._not_marked_up:
            notes.append(
                f"The PDF handed in by {some_of(self._not_marked_up)} could not be marked up, or bears a classmate's "
                "id. They get the ordinary feedback PDF."
            )
        return notes
