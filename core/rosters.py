"""Read class lists, plain or as a learning management system exports them, and find students by any identifier."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from handfit.core.assignment import Student
from handfit.core.errors import MAX_STUDENTS, HandfitError, printable, quote
from handfit.core.tables import HEADER_WITHIN, Row, Table, heading_key, read_table

IDENTIFIERS = ("id", "login", "email", "github", "lms_id", "participant")
"""In order of preference for a student's id."""
HEADINGS = {
    "id": "id studentid sisuserid idnumber orgdefinedid studentnumber studentno sid matricnumber matriculationnumber "
          "yourid yourstudentid yourstudentnumber candidatenumber",
    "login": "login username sisloginid loginid userid netid",
    "email": "email emailaddress mail studentemail",
    "github": "github githubname githubusername githublogin githubid",
    "participant": "identifier",
    "name": "name student fullname studentname yourname",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "time": "timestamp completiontime submitted submittedat lastmodifiedsubmission",
}  # fmt: skip
KINDS = {heading: kind for kind, headings in HEADINGS.items() for heading in headings.split()}
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "manualposting"}
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
LONGEST = 200


def fold(identifier: str) -> str:
    """An identifier as it is compared. The self-check page does the same in JavaScript."""
    return unicodedata.normalize("NFKC", identifier).strip().lstrip("#'").lower()


@dataclass(frozen=True)
class Layout:
    """Which column of a table holds each identifier, name or time. `header` is None for a bare list."""

    header: Row | None
    columns: Mapping[str, int]
    body: Sequence[Row]

    @classmethod
    def under(cls, table: Table, start: int) -> Layout:
        """The layout of a table whose heading is its row `start`."""
        header, body = table.rows[start], table.rows[start + 1 :]
        keys = [heading_key(cell) for cell in header.cells]
        columns: dict[str, int] = {}
        for column, key in enumerate(keys):
            kind = KINDS.get(key)
            if key == "id" and "section" in keys and {"sisloginid", "sisuserid", "lastname", "student"} & set(keys):
                kind = "lms_id"
            elif key == "id" and "starttime" in keys and column < keys.index("starttime"):
                kind = None  # Microsoft Forms counts its responses in a column headed ID.
            elif key in ("id2", "id1"):
                kind = "id"
            if kind:
                columns.setdefault(kind, column)
        if "email" not in columns and (found := _email_column(body)) is not None:
            columns["email"] = found
        return cls(header, columns, body)

    def identifiers(self, row: Row) -> dict[str, str]:
        found = {kind: row.get(self.columns.get(kind)).lstrip("#'") for kind in IDENTIFIERS}
        if found["participant"] and (number := re.fullmatch(r"\D+ (\d+)", found["participant"])):
            found["participant"] = number[1]
        return {kind: value for kind, value in found.items() if value and value.lower() not in ("-", "anonymous")}

    def name(self, row: Row) -> str:
        parts = [row.get(self.columns.get(kind)) for kind in ("first", "last")]
        whole = row.get(self.columns.get("name"))
        if "lms_id" in self.columns and whole.count(", ") == 1:
            parts = whole.split(", ")[::-1]
        return " ".join(printable(" ".join(parts) if all(parts) else whole or "".join(parts)).split())

    def students(self) -> Iterator[tuple[Row, Student]]:
        """Each row that is a student, without the points rows and test students that services add."""
        for row in self.body:
            identifiers, name = self.identifiers(row), self.name(row)
            added = heading_key(name) in NOT_STUDENTS or heading_key(row.get(0)) in NOT_STUDENTS
            if (added and ("lms_id" in self.columns or not identifiers)) or identifiers.get("login", "").endswith(
                "_previewuser"
            ):
                continue
            if self.header and (row.cells == self.header.cells or ("lms_id" in self.columns and not identifiers)):
                continue
            if heading_key(name + "".join(identifiers.values())):
                known_as = {kind: value for kind, value in identifiers.items() if kind != "id"}
                yield row, Student(printable(next(iter(identifiers.values()), name)), name, known_as)


def _email_column(rows: Sequence[Row]) -> int | None:
    sample = rows[:20]
    columns = range(max((len(row.cells) for row in sample), default=0))
    return next(
        (c for c in columns if 2 * sum(bool(EMAIL.fullmatch(row.get(c))) for row in sample) > len(sample)), None
    )


def roster_layout(table: Table) -> Layout:
    rows = table.rows
    known = [sum(heading_key(cell) in KINDS for cell in row.cells) for row in rows[:HEADER_WITHIN]]
    if any(known):
        return Layout.under(table, known.index(max(known)))
    width = max((len(row.cells) for row in rows), default=0)
    while width > 1 and sum(map(bool, rows[0].cells)) == 1 < sum(map(bool, rows[-1].cells)):
        rows = rows[1:]
    if len(rows) > 1 and (email := _email_column(rows[1:])) is not None and "@" not in rows[0].get(email):
        # A heading in another language. Moodle puts the first and last names first.
        names = {"first": 0, "last": 1} if email >= 2 else {"name": 0} if email else {}
        return Layout(rows[0], {"email": email, **names}, rows[1:])
    return _bare_layout(rows, width)


def _bare_layout(rows: Sequence[Row], width: int) -> Layout:
    """With no heading, ids are told from names by having no spaces, and a digit or no capital."""
    columns = {} if (email := _email_column(rows)) is None else {"email": email}
    spare = [column for column in range(width) if column != email and any(row.get(column) for row in rows)]
    for column in spare:
        cells = [row.get(column) for row in rows]
        if all(" " not in cell and (cell.islower() or re.search(r"\d", cell)) for cell in cells):
            columns["id"] = column
            spare.remove(column)
            break
    if len(spare) >= 2 and not columns:
        return Layout(
            None, {"name": 0}, [Row(row.line, [", ".join(filter(None, map(row.get, spare)))]) for row in rows]
        )
    return Layout(
        None, columns | dict(zip(("first", "last") if len(spare) > 1 else ("name",), spare, strict=False)), rows
    )


def read_roster(path: Path) -> list[Student]:
    table = read_table(path, MAX_STUDENTS)
    layout = roster_layout(table)
    seen: dict[str, tuple[Row, Student]] = {}
    for row, student in layout.students():
        if max(len(student.id), len(student.name)) > LONGEST:
            raise HandfitError(f"an id or name is longer than the limit of {LONGEST} characters.", path, row.line)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
            raise HandfitError(
                f"a spreadsheet has turned an id into {quote(student.id)}. Download the list again.", path, row.line
            )
        first, same = seen.setdefault(fold(student.id), (row, student))
        if first is not row and (same != student or student.id == student.name):
            raise HandfitError(
                f"{quote(student.id)} is also on line {first.line}. Give each student an id of their own.",
                path,
                row.line,
            )
    if not 0 < len(seen) <= MAX_STUDENTS:
        raise HandfitError(f"a roster needs from 1 student to the limit of {MAX_STUDENTS:,}, one to a row.", path)
    return [student for _, student in seen.values()]


def _name_key(name: str) -> str:
    return " ".join(sorted(re.findall(r"\w+", fold(name))))


class Directory:
    """The students of a class, by each of their identifiers."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._known: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            for kind, value in {**student.known_as, "id": student.id}.items():
                self._known[kind, fold(value)].append(student)
            self._known["unpadded", fold(student.id).lstrip("0")].append(student)
            self._known["name", _name_key(student.name)].append(student)

    def by(self, kind: str, value: str) -> list[Student]:
        key = _name_key(value) if kind == "name" else fold(value).lstrip("0") if kind == "unpadded" else fold(value)
        return self._known.get((kind, key), []) if key else []

    def typed(self, value: str) -> list[Student]:
        """Who an identifier of unknown kind can be. A spreadsheet may have dropped its leading zeros."""
        kinds = ("id", "login", "email", "github", "unpadded", "lms_id", "name")
        return next(filter(None, (self.by(kind, value) for kind in kinds)), [])

    def matching(self, identifiers: Mapping[str, str]) -> list[Student]:
        """Who a row of identifiers is. Participant numbers differ from one Moodle assignment to the next."""
        found = [self.by(kind, value) for kind, value in identifiers.items()]
        found += [self.by("id", value) for kind, value in identifiers.items() if kind not in ("lms_id", "participant")]
        found += [self.by("unpadded", identifiers.get("id", "")), self.by("login", identifiers.get("id", ""))]
        if "participant" in identifiers and len(identifiers) > 1:
            del found[list(identifiers).index("participant")]
        return next((students for students in found if len(students) == 1), next(filter(None, found), []))

    def same_as(self, listed: Student) -> list[Student]:
        """Who an entry of another list is. A name is enough only where there is nothing else to compare."""
        identifiers = _identifiers(listed)
        found = self.matching(identifiers) or self.by("name", listed.name)
        return [student for student in found if _compatible(_identifiers(student), identifiers)]

    def one(self, value: str) -> Student:
        if len(found := self.typed(value)) != 1:
            raise HandfitError(
                f"{quote(value)} is {'more than one' if found else 'no'} student of this assignment. Give an id."
            )
        return found[0]

    def listed_in(self, layout: Layout) -> Iterator[tuple[Row, Student | None]]:
        """Each student row of another table, with who it is."""
        for row, listed in layout.students():
            found = self.same_as(listed)
            yield row, found[0] if len(found) == 1 else None


def _identifiers(student: Student) -> dict[str, str]:
    borrowed = student.id in (student.name, *student.known_as.values())
    return {**({} if borrowed else {"id": student.id}), **student.known_as}


def _compatible(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """Two entries can be one person unless every kind of identifier that both have differs."""
    shared = one.keys() & other.keys() - {"participant"}
    return not shared or any(fold(one[kind]).lstrip("0") == fold(other[kind]).lstrip("0") for kind in shared)


def moodle_folder(name: str, participant: str) -> str:
    """The folder by which Moodle knows a participant's files in an uploaded zip."""
    words = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
    return f"{words}_{participant}_assignsubmission_file_"
