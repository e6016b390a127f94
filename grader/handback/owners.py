"""Whether a handed-in file is a student's own, so that one student's work never goes to another."""

from collections import defaultdict
from collections.abc import Sequence

from handfit.core.assignments.directory import Directory
from handfit.grader.answers.sheet_files import kind_of, suffix
from handfit.grader.grading import Graded
from handfit.grader.intake.contents import TABLES
from handfit.grader.results.records import StudentResult
from handfit.grader.students.attempts import File, Sender

PDF = ".pdf"


def own_pdfs(graded: Graded, results: Sequence[StudentResult]) -> tuple[dict[str, File], set[str]]:
    """The PDF that each student was marked on, by id, and the ids of those whose PDF bears a classmate's id."""
    directory, files, withheld = Directory(graded.assignment.students), {}, set()
    for result in results:
        submission, file = graded.counted(result), graded.counted_file(result)
        if submission and submission.sheet and file and is_pdf(file):
            if any(one.id != result.id for typed in submission.sheet.ids for one in directory.typed(typed)):
                withheld.add(result.id)
            else:
                files[result.id] = file
    return files, withheld


def is_pdf(file: File) -> bool:
    return suffix(file.name) not in TABLES and kind_of(file.name, file.read()) == PDF


def sent_by_another(graded: Graded) -> set[str]:
    """The students whose counted work came from an account that is, or may be, a classmate's.

    That happens when the instructor gives one student's upload to another.
    """
    directory = Directory(graded.assignment.students)
    users: dict[Sender, set[str]] = defaultdict(set)
    for student, submissions in graded.intake.submissions.items():
        for sender in (one.sender for one in submissions if one.sender):
            users[sender].add(student)
    found = set()
    for result in graded.students:
        if (submission := graded.counted(result)) and submission.sender:
            named = {one.id for one in directory.same_as(submission.sender.identifiers, submission.sender.name)}
            is_anothers = bool(named) and result.id not in named
            if is_anothers or (not named and len(users[submission.sender]) > 1):
                found.add(result.id)
    return found
