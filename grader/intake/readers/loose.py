"""Loose files, which no service has named: answer sheets, response tables, quiz reports and grading worksheets."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from handfit.core.assignments.folder import ANSWERS, INSTRUCTOR, KEY, STUDENTS
from handfit.core.assignments.rosters import roster_layout
from handfit.core.errors import HandfitError
from handfit.core.tables.tables import HEADER_WITHIN, Table
from handfit.grader.answers.sheet_files import suffix
from handfit.grader.intake.contents import TABLES, Contents, unread
from handfit.grader.intake.quiz_questions import is_exported
from handfit.grader.intake.readers.canvas_quiz import NEW_QUIZZES, is_from_new_quizzes, student_analysis
from handfit.grader.intake.readers.forms import read_form
from handfit.grader.intake.readers.moodle import Participant, read_worksheet
from handfit.grader.intake.readers.moodle_quiz import responses_report
from handfit.grader.intake.readers.quizzes import Report, Taken, read_report
from handfit.grader.intake.responses import Responses
from handfit.grader.students.attempts import Attempt, File

AS_ISSUED = re.compile(rf"(?:.*/)?{STUDENTS}/[^/]+/{ANSWERS}")
NAMED_AS_THE_KEY = "it is named as the answer key is. If it holds students' work, rename it and give it again."
UNKNOWN_REPORT = (
    "it has questions from a quiz, but not the headings of Canvas's Student Analysis or Moodle's Responses report. "
    "Download that with the service set to English, and give it as it is."
)
Found = Attempt | Participant | Taken


def read_loose(file: File, contents: Contents) -> Iterator[Found]:
    item, owner = contents.item(file), _owner(PurePosixPath(file.name).stem, contents)
    tables: list[Table] = []
    if item.fate:
        pass
    elif PurePosixPath(file.name).name == KEY:  # The key as it is now is known by its content, when it is given.
        is_key = file.name.endswith(f"{INSTRUCTOR}/{KEY}") or not file.place
        item = item.passed_over("it is an answer key.") if is_key else replace(item, reason=NAMED_AS_THE_KEY)
    elif suffix(file.name) in TABLES:
        try:
            tables = contents.tables(file)
        except HandfitError as error:
            item = unread(item, error)
    else:
        (item,) = contents.items(file)
        tables = [] if item.sheet and not item.sheet.empty else _tables_in_text(file, contents)
        if item.sheet and item.sheet.empty and not item.sheet.strays and AS_ISSUED.fullmatch(file.name):
            item = item.passed_over("it lies where it was issued, with nothing typed in.")
    for table in tables:
        yield from _read_table(file, table, len(tables) > 1, owner, contents)
    if not tables:
        yield Attempt([item], named_for=owner)


def read_own_folder(name: str, files: Sequence[File], contents: Contents) -> Attempt | None:
    """A folder or zip that is named for one student is one attempt, unless its sheets are from a group of others."""
    owner = _owner(name.removesuffix(".zip"), contents)
    if not owner or all(file.passed or AS_ISSUED.fullmatch(file.name) for file in files):
        return None
    items = [item for file in files for item in contents.items(file)]
    ids = (id_ for item in items if item.sheet for id_ in item.sheet.ids)
    others = {student.id for id_ in ids for student in contents.directory.typed(id_)} - {owner}
    return Attempt(items, named_for=owner) if len(others) < 2 else None


def _owner(name: str, contents: Contents) -> str:
    """The student that a file or folder is named for. A name such as 1 or 02 is more likely just a count."""
    if name.isdigit() and len(name) < 3:
        return ""
    found = contents.directory.typed(name) or contents.directory.by("file_name", name)
    return found[0].id if len(found) == 1 else ""


def _tables_in_text(file: File, contents: Contents) -> list[Table]:
    """A spreadsheet saves its tables as .txt too."""
    with suppress(HandfitError):
        return [
            table
            for table in contents.tables(file)
            if _quiz_report(table, contents) or Responses.find(table, contents.assignment) or _is_worksheet(table)
        ]
    return []


def _quiz_report(table: Table, contents: Contents) -> Report | None:
    return student_analysis(table) or responses_report(table, contents.directory)


def _is_worksheet(table: Table) -> bool:
    return bool(table.rows) and "participant" in roster_layout(table).columns


def _read_table(file: File, table: Table, among_tabs: bool, owner: str, contents: Contents) -> Iterator[Found]:
    item = contents.item(file, table)
    if item.fate:
        yield Attempt([item])
    elif is_from_new_quizzes(table):
        yield Attempt([replace(item, reason=NEW_QUIZZES)])
    elif report := _quiz_report(table, contents):
        yield from read_report(report, table, file, item, contents)
    elif responses := Responses.find(table, contents.assignment):
        yield from read_form(responses, file, item, contents)
    elif _is_worksheet(table):
        yield from read_worksheet(table, file, item, contents)
    elif any(is_exported(cell) for row in table.rows[:HEADER_WITHIN] for cell in row.filled):
        yield Attempt([replace(item, reason=UNKNOWN_REPORT)])
    else:
        item = contents.table_as_sheet(file, table)
        if among_tabs and not item.sheet and not _may_hold_work(table, contents):
            item = item.passed_over("it names no student, and has no answers under their labels.")
        elif not item.sheet:
            item = replace(item, reason=f"{item.reason} A table of the class needs an id column beside them.")
        yield Attempt([item], named_for=owner)


def _may_hold_work(table: Table, contents: Contents) -> bool:
    """Whether a tab that was not understood has a row of numbers, or a student's id with something beside it."""
    return any(
        sum(bool(re.search(r"\d", cell)) for cell in row.filled) > 2
        or (len(row.filled) > 2 and any(contents.directory.typed(cell) for cell in row.filled[:3]))
        for row in table.rows
    )
