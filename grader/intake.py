"""Work out whose each kept file or row is. What cannot be placed is listed with the reason, and never guessed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

from handfit.core.assignment import Assignment, Student
from handfit.core.errors import HandfitError, listed, quote
from handfit.core.rosters import Directory, roster_layout
from handfit.core.tables import WORKBOOK_STARTS, Table, parse_table
from handfit.core.times import zone
from handfit.grader.documents import sheet_text, suffix
from handfit.grader.responses import Responses, read_times
from handfit.grader.results import Flag, Look
from handfit.grader.sheets import Sheet, read_sheet
from handfit.grader.store import Received

CANVAS = re.compile(r"[^_/]*(?:_[^_/\d]+)*?_(?P<late>LATE_)?(?P<user>\d+)_(?:(?P<attachment>\d+)_.+|text\.html)")
MOODLE = re.compile(
    r"(?:.*/)?(?P<folder>(?P<name>[^_/]*)_(?P<participant>\d+)_assignsubmission_(?:file|onlinetext)_?).*"
)
TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")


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
    """`assigned` maps a source to the student whose it is by the instructor's word, or to None to leave it out."""

    def __init__(
        self, assignment: Assignment, received: Iterable[Received], assigned: Mapping[str, str | None] = {}
    ) -> None:
        self.assignment, self.assigned = assignment, assigned
        self.directory = Directory(assignment.students)
        self.due = datetime.fromisoformat(assignment.due) if assignment.due else None
        self.submissions: dict[str, list[Submission]] = defaultdict(list)
        self.looks: list[Look] = []
        self.sources: set[str] = set()
        self.participants: dict[str, Student] = {}
        self._handed_in: dict[tuple[int, str], datetime] = {}
        sheets: list[tuple[Received, Sheet]] = []
        for file in received:
            if file.name in self.sources:
                self.looks = [look for look in self.looks if not _is_from(look.source, file.name)]
            self.sources.add(file.name)
            try:
                if assigned.get(file.name, "") is not None and (sheet := self._read(file)):
                    sheets.append((file._replace(content=b""), sheet))
            except HandfitError as error:
                where = f"{file.name}, line {error.line}" if error.line else file.name
                senders = self._vouched(file)[0]
                self.looks.append(Look(where, error.message, senders[0].id if len(senders) == 1 else None))
        for file, sheet in sheets:
            self._place_sheet(file, sheet)

    def _read(self, file: Received) -> Sheet | None:
        """A file's answer sheet, unless it is a table, which is taken in here."""
        if file.trouble:
            raise HandfitError(file.trouble)
        exercises = self.assignment.exercises
        text = None
        if suffix(file.name) not in TABLES:
            text = sheet_text(file.name, file.content)
            if not (sheet := read_sheet(text, exercises)).empty or sheet.id:
                return sheet
        table = parse_table(file.content, file.name)
        if responses := Responses.find(table, exercises):
            self._take_rows(file, responses)
        elif not self._take_participants(file, table):
            if text is None and (sheet := read_sheet(_as_lines(table, file), exercises)) and not sheet.empty:
                return sheet
            labels = listed(map(quote, self.assignment.labels()[:2]))
            raise HandfitError(
                f"it has no answers under labels such as {labels}" + (", beside an id column." if text is None else ".")
            )
        return None

    def _take_participants(self, file: Received, table: Table) -> bool:
        """Moodle's grading worksheet says who each participant number is, and when they handed in."""
        layout = roster_layout(table) if table.rows else None
        if not layout or "participant" not in layout.columns:
            return False
        times = read_times(table, layout, zone(self.assignment.timezone), self.due)
        for row, student in self.directory.listed_in(layout):
            if student and (number := layout.identifiers(row).get("participant")):
                self.participants[number] = student
                if row.line in times:
                    self._handed_in[file.batch, number] = times[row.line]
        return True

    def _take_rows(self, file: Received, responses: Responses) -> None:
        layout, assignment = responses.layout, self.assignment
        times = read_times(responses.table, layout, zone(assignment.timezone), self.due)
        if responses.unknown and len(set(responses.places.values())) < len(assignment.labels()):
            headings = listed(map(quote, responses.unknown[:5]))
            self.looks.append(
                Look(file.name, f"no step is labelled {headings}. Head each column as on the answer sheet.")
            )
        handed_in_by_student = self._is_from_service(file)
        for row, sheet in responses.sheets(len(assignment.exercises)):
            source, identifiers = f"{file.name}, line {row.line}", layout.identifiers(row)
            self.sources.add(source)
            collected = identifiers.get("email", "") if "time" in layout.columns else ""
            sheet.id = next((v for v in identifiers.values() if v != collected), "") or collected or layout.name(row)
            if responses.overflows(row):
                self.looks.append(
                    Look(source, "the row has more cells than the heading. Put decimal commas in quotation marks.")
                )
            elif handed_in_by_student:
                self._place_sheet(file, sheet)
            else:
                submission = self._timed(Submission(source, sheet), times.get(row.line))
                vouched = (
                    self.directory.matching({"email": collected, "login": collected.partition("@")[0]})
                    if collected
                    else []
                )
                typed = self.directory.typed(sheet.id) or self.directory.matching(identifiers)
                self._place(submission, vouched, typed, replaces=None if times else (file.name, file.batch))

    def _timed(self, submission: Submission, moment: datetime | None) -> Submission:
        if moment is None:
            return submission
        late = self.due is not None and moment > self.due
        return replace(submission, order=("time", moment.timestamp()), submitted=moment.isoformat(), late=late)

    def _is_from_service(self, file: Received) -> bool:
        return bool(file.repository or MOODLE.fullmatch(file.name) or self._vouched(file)[0])

    def _vouched(self, file: Received) -> tuple[list[Student], str]:
        """Who a service says that a file is from, or else why it cannot be told."""
        directory = self.directory
        if file.repository:
            parts = file.repository.split("-")
            for ending in ("-".join(parts[start:]) for start in range(len(parts))):
                if (
                    found := directory.by("github", ending)
                    or directory.by("login", ending)
                    or directory.by("id", ending)
                ):
                    return found, ""
            return directory.by_file_name(
                file.repository
            ), "the repository's name does not end in a student's GitHub name or id."
        if moodle := MOODLE.fullmatch(file.name):
            number = moodle["participant"]
            found = [self.participants[number]] if number in self.participants else directory.by("participant", number)
            return found or directory.by("name", moodle["name"]), ""
        if (canvas := CANVAS.fullmatch(file.name.rpartition("/")[2])) and self._knows_canvas:
            return directory.by("lms_id", canvas["user"]), f"Canvas user {canvas['user']} is not on the roster."
        return [], ""

    @cached_property
    def _knows_canvas(self) -> bool:
        return any("lms_id" in student.known_as for student in self.assignment.students)

    def _place_sheet(self, file: Received, sheet: Sheet) -> None:
        vouched, doubt = self._vouched(file)
        if sheet.empty and not sheet.strays:
            return
        submission = Submission(file.name, sheet)
        if canvas := CANVAS.fullmatch(file.name.rpartition("/")[2]):
            order = ("canvas", float(canvas["attachment"])) if canvas["attachment"] else None
            submission = replace(submission, late=bool(canvas["late"]), order=order)
        elif moodle := MOODLE.fullmatch(file.name):
            submission = self._timed(submission, self._handed_in.get((file.batch, moodle["participant"])))
        if doubt and not vouched and file.name not in self.assigned:
            self.looks.append(Look(file.name, doubt))
            return
        path = PurePosixPath(file.name)
        typed = (
            self.directory.typed(sheet.id)
            if sheet.id
            else self.directory.by("id", path.stem) or self.directory.by("id", path.parent.name)
        )
        self._place(submission, vouched, typed)

    def _place(
        self,
        submission: Submission,
        vouched: Sequence[Student],
        typed: Sequence[Student],
        replaces: tuple[str, int] | None = None,
    ) -> None:
        """File a submission under its student. A new copy of a table with no times `replaces` the old rows."""
        source, typed_id = submission.source, submission.sheet.id
        if source in self.assigned:
            if (chosen := self.assigned[source]) is None:
                return
            vouched = typed = self.directory.by("id", chosen)
        found = [s for s in vouched if s in typed] or vouched or typed
        if len(found) != 1:
            who = f"could be {listed((quote(s.id) for s in found[:3]), 'or')}" if found else "is no student's"
            reason = (
                f"the id {quote(typed_id)} {who}."
                if typed_id and not vouched
                else f"it {who}."
                if found
                else "it has no id."
            )
            self.looks.append(Look(source, f"{reason} Say whose it is with `handfit assign`."))
            return
        student = found[0]
        if submission.sheet.empty:
            self.looks.append(
                Look(source, f"no line has a known label: {quote(submission.sheet.strays[0].text)}.", student.id)
            )
            return
        if vouched and typed_id and student not in typed:
            flag = Flag("id_mismatch", f"{source} came from this student, but gives the id {quote(typed_id)}.")
            submission = replace(submission, flags=(flag,))
        earlier = self.submissions[student.id]
        if replaces:
            earlier[:] = [s for s in earlier if not _is_from(s.source, replaces[0]) or s.batch == replaces[1]]
        earlier.append(replace(submission, verified=len(vouched) == 1, batch=replaces[1] if replaces else 0))


def _is_from(source: str, name: str) -> bool:
    return source == name or source.startswith(f"{name}, line ")


def _as_lines(table: Table, file: Received) -> str:
    """An answer sheet that was opened in a spreadsheet and saved from there."""
    if not file.content.startswith(WORKBOOK_STARTS) and ":" in table.text:
        return table.text
    return "\n".join("\t".join(filter(None, row.cells)) for row in table.rows)
