"""Work out whose each kept file or row is. What cannot be placed is listed with the reason, and never guessed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from pathlib import PurePosixPath

from handfit.core.assignment import Assignment, Student
from handfit.core.errors import MAX_STUDENTS, HandfitError, listed, quote
from handfit.core.rosters import Directory, roster_layout
from handfit.core.tables import WORKBOOK_STARTS, Table, parse_table
from handfit.core.times import zone
from handfit.grader.documents import sheet_text, suffix
from handfit.grader.responses import Responses, read_times
from handfit.grader.results import Flag, Look
from handfit.grader.senders import Sender, Senders, canvas_name
from handfit.grader.sheets import Sheet, read_sheet
from handfit.grader.store import Received

TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
MOST_RESPONSES = 5 * MAX_STUDENTS
READING_FAILURES = (ValueError, LookupError, ArithmeticError, AssertionError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Submission:
    """One set of answers. It is `verified` if a service, and not only a typed id, says whose it is.

    `order` places it among others by the same clock: a time, or a Canvas attachment number.
    """

    source: str
    sheet: Sheet
    verified: bool = False
    order: tuple[str, float] | None = None
    submitted: str | None = None
    late: bool = False
    flags: tuple[Flag, ...] = ()
    batch: int = 0


class Intake:
    """`assigned` holds the instructor's word on single sources, by key: whose one is, or None to leave it out.

    `keys` gives each source's key, which covers its content too: a later file of the same name is another matter.
    """

    def __init__(
        self, assignment: Assignment, received: Iterable[Received], assigned: Mapping[str, str | None]
    ) -> None:
        self.assignment, self.assigned = assignment, assigned
        self.directory = Directory(assignment.students)
        self.senders = Senders(assignment.students, self.directory)
        self.due = datetime.fromisoformat(assignment.due) if assignment.due else None
        self.submissions: dict[str, list[Submission]] = defaultdict(list)
        self.keys: dict[str, str] = {}
        self._looks: dict[str, list[Look]] = defaultdict(list)
        # Sheets wait until every table is read, since a later one may say who sent them. A sheet with an unknown id
        # gives way to the same sheet with the id mended.
        sheets: dict[tuple[str, str], tuple[Received, str, Sheet]] = {}
        for file in received:
            key = self.keys[file.name] = _key(file.name, file.content)
            self._looks.pop(file.name, None)
            if assigned.get(key, "") is not None and (sheet := self._try_reading(file, key)):
                sheets.pop((file.name, repr(sheet.typed)), None)
                sheets[file.name, repr(sheet.typed) + sheet.id * bool(self.directory.typed(sheet.id))] = (
                    file._replace(content=b""),
                    key,
                    sheet,
                )
        for file, key, sheet in sheets.values():
            self._place_sheet(file, key, sheet)

    @property
    def looks(self) -> list[Look]:
        return [look for looks in self._looks.values() for look in looks]

    def _try_reading(self, file: Received, key: str) -> Sheet | None:
        try:
            return self._read(file)
        except HandfitError as error:
            where, reason = f"{file.name}, line {error.line}" if error.line else file.name, error.message
        except READING_FAILURES as error:
            where, reason = file.name, f"handfit failed to read it ({type(error).__name__}). Mark it by hand."
        self.keys[where] = key
        senders = (self.senders.of(file) or Sender()).students
        self._looks[file.name].append(Look(where, reason, senders[0].id if len(senders) == 1 else None))
        return None

    def _read(self, file: Received) -> Sheet | None:
        """A file's answer sheet, unless it is a table, which is taken in here."""
        if file.trouble:
            raise HandfitError(file.trouble)
        exercises, is_table = self.assignment.exercises, suffix(file.name) in TABLES
        if not is_table and (
            not (sheet := read_sheet(sheet_text(file.name, file.content), exercises)).empty or sheet.id
        ):
            return sheet
        table = parse_table(file.content, file.name, MOST_RESPONSES)
        if len(table.rows) > MOST_RESPONSES:
            raise HandfitError(f"it has more rows than the limit of {MOST_RESPONSES:,}.")
        if responses := Responses.find(table, exercises):
            return self._take_rows(file, responses)
        if table.rows and "participant" in (layout := roster_layout(table)).columns:
            self.senders.learn(file.batch, layout, read_times(table, layout, zone(self.assignment.timezone), self.due))
            return None
        if is_table and not (sheet := read_sheet(_as_lines(table, file), exercises)).empty:
            return sheet
        labels = listed(map(quote, self.assignment.labels()[:2]))
        raise HandfitError(f"it has no answers under labels such as {labels}{', beside an id column' * is_table}.")

    def _take_rows(self, file: Received, responses: Responses) -> Sheet | None:
        """File each row under its student. A table that one student sent through a service is just their sheet."""
        layout, assignment, looks = responses.layout, self.assignment, self._looks[file.name]
        rows = list(responses.sheets(len(assignment.exercises)))
        if (sender := self.senders.of(file)) and sender.students:
            if len(rows) != 1 or responses.overflows(rows[0][0]):
                raise HandfitError("it should hold one row of answers, with a cell under each heading.")
            return rows[0][1]
        times = read_times(responses.table, layout, zone(assignment.timezone), self.due)
        if lacking := responses.lacking(assignment):
            unknown = (
                f", and no step is labelled {listed(map(quote, responses.unknown[:5]))}" if responses.unknown else ""
            )
            looks.append(Look(file.name, f"no column is headed {listed(map(quote, lacking[:5]))}{unknown}."))
        for row, sheet in rows:
            source, identifiers = f"{file.name}, line {row.line}", layout.identifiers(row)
            key = self.keys[source] = _key(source, repr(sheet.typed).encode())
            collected = identifiers.get("email", "") if "time" in layout.columns else ""
            sheet.id = next((v for v in identifiers.values() if v != collected), "") or collected or layout.name(row)
            if responses.overflows(row) and self.assigned.get(key, "") is not None:
                looks.append(
                    Look(source, "the row has more cells than the heading. Put decimal commas in quotation marks.")
                )
                continue
            vouched = self.directory.matching({"email": collected})
            typed = self.directory.typed(sheet.id) or self.directory.matching(
                {"login": collected.partition("@")[0]} | identifiers
            )
            submission = self._timed(Submission(source, sheet, batch=file.batch), times.get(row.line))
            if (student := self._place(submission, key, vouched, typed, looks)) and not times:
                # The instructor's own table, given again, corrects its earlier rows.
                filed = self.submissions[student.id]
                filed[:] = [s for s in filed if s.batch == file.batch or not s.source.startswith(f"{file.name}, line ")]
        return None

    def _timed(self, submission: Submission, moment: datetime | None) -> Submission:
        if moment is None:
            return submission
        late = self.due is not None and moment > self.due
        return replace(submission, order=("time", moment.timestamp()), submitted=moment.isoformat(), late=late)

    def _place_sheet(self, file: Received, key: str, sheet: Sheet) -> None:
        if sheet.empty and not sheet.strays:
            return
        sender, looks = self.senders.of(file) or Sender(), self._looks[file.name]
        order = ("canvas", sender.attachment) if sender.attachment else None
        submission = self._timed(Submission(file.name, sheet, order=order, late=sender.late), sender.moment)
        if sender.doubt and not sender.students and key not in self.assigned:
            looks.append(Look(file.name, sender.doubt))
        elif sheet.id:
            self._place(submission, key, sender.students, self.directory.typed(sheet.id), looks)
        else:
            path, canvas = PurePosixPath(file.name), canvas_name(file.name)
            named = (
                self.directory.by("id", name)
                for name in (path.stem, path.parent.name, canvas["user"] if canvas else "")
            )
            self._place(submission, key, sender.students, next(filter(None, named), []), looks)

    def _place(
        self, submission: Submission, key: str, vouched: Sequence[Student], typed: Sequence[Student], looks: list[Look]
    ) -> Student | None:
        """File a submission under the student that a service `vouched` for, or else under the id that was `typed`."""
        source, sheet = submission.source, submission.sheet
        if key in self.assigned:
            if (chosen := self.assigned[key]) is None:
                return None
            vouched = typed = self.directory.by("id", chosen)
        found = [student for student in vouched if student in typed] or vouched or typed
        if len(found) != 1 or sheet.empty:
            self.keys[source] = key
            looks.append(Look(source, _why_unplaced(sheet, found), found[0].id if len(found) == 1 else None))
            return None
        if vouched and sheet.id and found[0] not in typed and (typed or "@" not in sheet.id):
            flag = Flag("id_mismatch", f"{source} came from this student, but gives the id {quote(sheet.id)}.")
            submission = replace(submission, flags=(flag,))
        self.submissions[found[0].id].append(replace(submission, verified=len(vouched) == 1))
        return found[0]


def _key(source: str, content: bytes) -> str:
    return f"{source} #{sha256(content).hexdigest()[:12]}"


def _why_unplaced(sheet: Sheet, found: Sequence[Student]) -> str:
    if len(found) == 1:
        return f"no line has a known label: {quote(sheet.strays[0].text)}."
    if found:
        reason = f"it could be from {listed((quote(student.id) for student in found[:3]), 'or')}."
    else:
        reason = f"the id {quote(sheet.id)} is no student's." if sheet.id else "it has no id."
    return f"{reason} Say whose it is with `handfit assign`."


def _as_lines(table: Table, file: Received) -> str:
    """An answer sheet that was opened in a spreadsheet and saved from there."""
    if not file.content.startswith(WORKBOOK_STARTS) and ":" in table.text:
        return table.text
    return "\n".join("\t".join(filter(None, row.cells)) for row in table.rows)
