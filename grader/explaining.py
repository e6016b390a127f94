"""Show the calculation behind one mark, for an instructor who has a dispute to settle."""

from dataclasses import dataclass
from pathlib import Path

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.directory import Directory
from handfit.core.assignments.folder import RESULTS
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.model.reference import Reference
from handfit.core.model.worked_steps import worked_answer
from handfit.core.text.safe import quote
from handfit.grader.intake import store
from handfit.grader.intake.placing import Intake
from handfit.grader.intake.readings import ReadDocuments
from handfit.grader.results.records import StepResult
from handfit.grader.students.corrections import Corrections
from handfit.grader.students.marker import Marker


@dataclass(frozen=True)
class Explained:
    """A student's `result` at one step, from the file `source`. The `right_answer` is worked from their data."""

    student: str
    name: str
    source: str
    result: StepResult
    right_answer: str


def explain(folder: PathLike, student: str, step: str) -> Explained:
    """Mark one student's step as `grade` does, with the calculation that gives their number. It changes nothing."""
    folder = Path(folder)
    Assignment.check_folder(folder)
    with disk.locked(folder):
        assignment, corrections = Assignment.load(folder), Corrections.load(folder)
        who, (index, name) = Directory(assignment.students).one(student), assignment.place_of(step)
        intake = Intake(assignment, store.kept(folder), corrections.assigned, ReadDocuments(folder / RESULTS))
        marker = Marker(assignment, corrections, handed_in=set(intake.submissions))
        marked, _, _, contenders = marker.mark(who, intake.submissions.get(who.id, []))
    if not marked.problems:
        raise HandfitError(f"no work of {quote(who.id)} has been marked. Give it to `handfit grade` first.")
    method = assignment.methods[index]
    result = next(found for found in marked.problems[index].steps if found.step == name)
    key = Reference(method, contenders[0].worksheet.problems[index])
    return Explained(who.id, who.name, marked.source, result, worked_answer(key, method.steps[name]))
