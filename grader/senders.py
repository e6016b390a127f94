"""What a service's own naming says of a file: who sent it, when, and whether it came late."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from handfit.core.assignment import Student
from handfit.core.files import safe_name
from handfit.core.rosters import Directory, Layout
from handfit.grader.store import Received

CANVAS = re.compile(r"[^_]*(?:_[^_\d]+){0,5}?_(?P<late>LATE_)?(?P<user>\d+)_(?:(?P<attachment>\d+)_.+|text\.html)")
MOODLE = re.compile(
    r"(?:.*/)?(?P<folder>(?P<name>[^_/]*)_(?P<participant>\d+)_assignsubmission_(?:file|onlinetext)_?).*"
)


def canvas_name(path: str) -> re.Match[str] | None:
    return CANVAS.fullmatch(path.rpartition("/")[2])


class Sender(NamedTuple):
    """`students` are those that the service can mean. `doubt` says why it names someone who is not among them."""

    students: Sequence[Student] = ()
    doubt: str = ""
    late: bool = False
    attachment: int | None = None
    moment: datetime | None = None


class Senders:
    def __init__(self, students: Sequence[Student], directory: Directory) -> None:
        self.directory = directory
        self.participants: dict[str, Student] = {}
        self._moments: dict[tuple[int, str], datetime] = {}
        self._knows_canvas = any("lms_id" in student.known_as for student in students)
        self._students = students

    def learn(self, batch: int, worksheet: Layout, times: Mapping[int, datetime]) -> None:
        """Moodle's grading worksheet says who each participant is, and when the files given with it were handed in."""
        for row, student in self.directory.listed_in(worksheet):
            if student and (number := worksheet.identifiers(row).get("participant")):
                self.participants[number] = student
                if row.line in times:
                    self._moments[batch, number] = times[row.line]

    def of(self, file: Received) -> Sender | None:
        """None for a file that no service has named."""
        by = self.directory.by
        if file.repository:
            doubt = "the repository's name does not end in a student's GitHub name or id."
            return Sender(self._owners(file.repository), doubt)
        if moodle := MOODLE.fullmatch(file.name):
            number = moodle["participant"]
            found = [self.participants[number]] if number in self.participants else by("participant", number)
            return Sender(found or by("name", moodle["name"]), moment=self._moments.get((file.batch, number)))
        if canvas := canvas_name(file.name):
            doubt = f"Canvas user {canvas['user']} is not on the roster." * self._knows_canvas
            attachment = int(canvas["attachment"]) if canvas["attachment"] else None
            return Sender(by("lms_id", canvas["user"]), doubt, bool(canvas["late"]), attachment)
        return None

    def _owners(self, repository: str) -> Sequence[Student]:
        """The longest ending wins, so that hw1-sim-one is not taken for the repository of `one`."""
        parts = repository.split("-")
        for ending in ("-".join(parts[start:]) for start in range(len(parts))):
            for kind in ("github", "login", "id"):
                if found := self.directory.by(kind, ending):
                    return found
        return [student for student in self._students if repository.endswith(f"-{safe_name(student.id)}")]
