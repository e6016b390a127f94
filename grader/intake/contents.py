"""What a file holds: answer sheets, tables, or neither. Whose it is plays no part."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial

from handfit.core.assignments.answer_sheet import read_token
from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.directory import Directory
from handfit.core.errors import HandfitError
from handfit.core.files.disk import check_size, decode
from handfit.core.files.isolated import ReaderFailure, safely
from handfit.core.limits import MAX_SHEET_BYTES, MAX_STUDENTS
from handfit.core.tables.tables import Table, parse_tables
from handfit.core.text.phrases import listed
from handfit.core.text.safe import quote
from handfit.grader.answers import reasons
from handfit.grader.answers.sheet_files import check_text_file, page_text, suffix
from handfit.grader.answers.sheet_reading import read_sheet
from handfit.grader.answers.sheets import Sheet
from handfit.grader.documents.as_sheets import as_sheet
from handfit.grader.documents.opening import check_file, open_file
from handfit.grader.intake.readings import ReadDocuments
from handfit.grader.intake.responses import Responses
from handfit.grader.intake.store import key
from handfit.grader.students.attempts import File, Item

TEXT_TABLES = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (*TEXT_TABLES, *WORKBOOKS)
MOST_RESPONSES = 5 * MAX_STUDENTS
MOST_OWN_WORKBOOK = 10 * MAX_SHEET_BYTES
LEFT_OUT = "you left it out."


class Contents:
    """Reads files for one assignment, each content only once. `assigned` has the decisions made by hand, by key."""

    def __init__(self, assignment: Assignment, assigned: Mapping[str, str | None], readings: ReadDocuments) -> None:
        self._readings = readings
        self.assignment, self.assigned, self.directory = assignment, assigned, Directory(assignment.students)
        self._sheets: dict[tuple[str, str], Sheet | HandfitError] = {}
        self._tables: dict[tuple[str, str], list[Table] | HandfitError] = {}

    def _decision(self, item: Item) -> str | None:
        return next((self.assigned[key] for key in item.keys if key in self.assigned), "")

    def is_left_out(self, item: Item) -> bool:
        return self._decision(item) is None

    def given_to(self, item: Item) -> Student | None:
        """The student that the instructor has said an item is from."""
        return next(iter(self.directory.by("id", self._decision(item) or "")), None)

    def item(self, file: File, table: Table | None = None) -> Item:
        """A file, or one of its tabs, before it is read."""
        tab = table.name if table else ""
        names = [name + part for name in (file.sent_by, file.name) if name for part in dict.fromkeys((tab, ""))]
        item = Item(file.source + tab, tuple(key(name, file.digest) for name in names), file=file)
        reason = LEFT_OUT if self.is_left_out(item) else file.passed
        return item.passed_over(reason) if reason else item

    def items(self, file: File) -> list[Item]:
        """One student's file as answer sheets: one for each tab, if it is a workbook."""
        item = self.item(file)
        if item.fate:
            return [item]
        try:
            if suffix(file.name) not in TABLES:
                return [self._with_sheet(item, self._sheet(file))]
            check_size(file.size, MOST_OWN_WORKBOOK if suffix(file.name) in WORKBOOKS else MAX_SHEET_BYTES, None)
            return [self.table_as_sheet(file, table) for table in self.tables(file)]
        except HandfitError as error:
            return [unread(item, error)]

    def page(self, file: File, typed_part: Callable[[str], str]) -> Item:
        """A text box's HTML, as the part of a file of the service's own that the student typed."""
        item = self.item(file)
        return item if item.fate else self._from_text(item, lambda: page_text(typed_part(self.text(file))))

    def _from_text(self, item: Item, text: Callable[[], str]) -> Item:
        try:
            return self._with_sheet(item, safely(read_sheet, text(), self.assignment.methods))
        except HandfitError as error:
            return unread(item, error)

    def text(self, file: File) -> str:
        _check_taken(file)
        check_size(file.size, MAX_SHEET_BYTES, None)
        return decode(file.read(), None)[0]

    def table_as_sheet(self, file: File, table: Table) -> Item:
        """A table of one student's answers: a row under the labels, or a sheet that a spreadsheet has saved."""
        item = self.item(file, table)
        if item.fate:
            return item
        if responses := Responses.find(table, self.assignment, needs_ids=False):
            rows = responses.layout.body
            if len(rows) == 1 and not responses.overflows(rows[0]):
                return replace(item, sheet=responses.sheet(rows[0]))
            if len(responses.places) > 1:
                return replace(item, reason="it should hold one row of answers, with a cell under each heading.")
        whole_lines = table.text and ":" in table.text and not table.text.lstrip().startswith('"')
        text = table.text if whole_lines else "\n".join("\t".join(row.filled) for row in table.rows)
        return self._from_text(item, lambda: text)

    def _with_sheet(self, item: Item, sheet: Sheet) -> Item:
        if sheet.is_one:
            return replace(item, sheet=sheet)
        if sheet.unseen:
            return replace(item, reason=f"it has no typed answers, and {sheet.unseen}.")
        labels = listed(map(quote, self.assignment.labels()[:2]))
        return replace(item, reason=f"it has no answers under labels such as {labels}.", notes=sheet.strays)

    def _sheet(self, file: File) -> Sheet:
        _check_taken(file)
        check_file(file.name, file.size)
        return _once(self._sheets, file, partial(self._opened, file.name))

    def _opened(self, name: str, content: bytes) -> Sheet:
        document = open_file(name, content, self._readings.read)
        sheet = as_sheet(document, self.assignment.methods)
        if document.boxes and not self._was_issued(document.text):
            doubts = {place: one._replace(doubt=reasons.OTHER_WORKSHEET) for place, one in sheet.filled.items()}
            return sheet.with_answers(doubts)
        return sheet

    def _was_issued(self, lines: str) -> bool:
        """Whether a form has data of this assignment. An exam's form does not say, and is taken to."""
        try:
            (holder,) = read_token(lines).students
        except HandfitError, ValueError:
            return True
        return _numbers(holder) in self._issued

    @cached_property
    def _issued(self) -> set[str]:
        assignment = self.assignment
        return set(map(_numbers, (*assignment.students, *assignment.replaced, *assignment.versions)))

    def tables(self, file: File) -> list[Table]:
        """A file's tables. Each is named only by its tab, if there are several, to follow the name of the file."""
        _check_taken(file)
        check_text_file(file.name, 0)
        tables = _once(self._tables, file, lambda content: parse_tables(content, "", MOST_RESPONSES))
        if any(len(table.rows) > MOST_RESPONSES for table in tables):
            raise HandfitError(f"it has more rows than the limit of {MOST_RESPONSES:,}.")
        if tables[0].uncalculated:
            raise HandfitError("it has formulas that were never worked out. Open it in a spreadsheet, and save it.")
        return tables


def _numbers(holder: Student) -> str:
    return repr([(problem.x, problem.y, sorted(problem.given.items())) for problem in holder.problems])


def unread(item: Item, error: HandfitError) -> Item:
    reason = f"line {error.line}: {error.message}" if error.line else error.message
    return replace(item, reason=reason, failure=isinstance(error, ReaderFailure))


def _check_taken(file: File) -> None:
    if file.trouble:
        raise HandfitError(file.trouble)


def _once[T](known: dict[tuple[str, str], T | HandfitError], file: File, read: Callable[[bytes], T]) -> T:
    same_content = file.digest, suffix(file.name)
    if same_content not in known:
        try:
            known[same_content] = safely(read, file.read())
        except HandfitError as error:
            known[same_content] = type(error)(error.message, line=error.line)
    if isinstance(found := known[same_content], HandfitError):
        raise type(found)(found.message, line=found.line)
    return found
