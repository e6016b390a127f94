"""What the readers of downloads, forms and loose files yield: attempts, each with who sent it and when."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import Enum, auto

from handfit.core.text.times import Moment
from handfit.grader.answers.sheets import Answer, Place, Sheet
from handfit.grader.results.records import Entry, Fate, Flag


@dataclass(frozen=True)
class File:
    """A kept file. `name` is its path from what was given, and `place` its path from the assignment folder.

    `source` is its name in reports, which is tagged if other files have that name too. `run` counts the runs of
    `grade`, and `sent_by` is the account that a service says it came from. `trouble` says why its
    content could not be taken, `passed` why it was not wanted, and `stamp` is its time in the zip that was given.
    """

    name: str
    digest: str
    size: int = 0
    read: Callable[[], bytes] = field(default=bytes, compare=False)
    trouble: str = ""
    passed: str = ""
    stamp: str = ""
    place: str = ""
    run: int = 0
    source: str = ""
    sent_by: str = ""


class Part(Enum):
    FILE = auto()
    """A file, or one tab of a workbook."""
    ROW = auto()
    LINES = auto()
    """The lines of a sheet that have no known label."""


@dataclass(frozen=True)
class Item:
    """One file, tab or row, as it was read. Decisions by hand are kept under its first key, and found under any.

    It has a `sheet`, or else the `reason` why not. Then `notes` has its lines if it is text, and `failure` says
    whether a reader broke down on it. An item that is nobody's answers, such as a heading, has its `fate` at once.
    """

    source: str
    keys: tuple[str, ...] = ()
    sheet: Sheet | None = None
    reason: str = ""
    notes: Sequence[Answer] | None = None
    failure: bool = False
    fate: Fate | None = None
    part: Part = Part.FILE
    file: File | None = None

    def settled(self, fate: Fate, reason: str) -> Item:
        return replace(self, fate=fate, reason=reason)

    def passed_over(self, reason: str) -> Item:
        return self.settled(Fate.PASSED_OVER, reason)

    def entry(self, fate: Fate, reason: str = "") -> Entry:
        return Entry(self.source, fate, reason)

    def look(self, reason: str) -> Entry:
        """A look that keeps the student's grade pending."""
        return Entry(self.source, Fate.NEEDS_A_LOOK, reason, costs_marks=True)


@dataclass(frozen=True)
class Sender:
    """An `account` of a service, with all that the service says of its owner."""

    service: str
    account: str
    identifiers: Mapping[str, str] = field(default_factory=dict, compare=False)
    name: str = field(default="", compare=False)


@dataclass(frozen=True)
class Attempt:
    """One handing in. With no `sender`, only what is typed in it, or what it is `named_for`, says whose it is.

    `order` places it among others by the same clock: a time, or a Canvas attachment number.
    `doubt` says why it is not known whether it came on time. `days_late` counts the days begun, where that is known.
    One that is `from_quiz` was worked on data that the quiz drew, even if it is not known which.
    """

    items: Sequence[Item]
    sender: Sender | None = None
    order: tuple[str, float] | None = None
    submitted: str | None = None
    late: bool = False
    doubt: str = ""
    named_for: str = ""
    days_late: int = 0
    from_quiz: bool = False

    @property
    def sheets(self) -> list[Sheet]:
        return [item.sheet for item in self.items if item.sheet]

    def timed(self, moments: Sequence[Moment], due: datetime | None, text: str) -> Attempt:
        """The attempt at the time that a service wrote as `text`, which can mean any of these moments."""
        days = (
            {days_begun(due, time) for moment in moments for time in (moment.earliest, moment.latest)} if due else {0}
        )
        if len(set(map(bool, days))) != 1:
            return replace(self, doubt=_why_unclear(moments, text))
        attempt = replace(self, late=any(days), days_late=min(days) if len(days) == 1 else 0)
        if len(moments) != 1:
            return attempt
        time = moments[0].likeliest
        return replace(attempt, order=("time", time.timestamp()), submitted=time.isoformat())


@dataclass(frozen=True)
class Submission:
    """An attempt that is filed under a student, with the sheet that counts in it, if it has one.

    `entries` account for its items as they stand if it counts, and `stray_lines` for its sheet's unlabelled lines.
    It is `vouched` for if a service or the instructor says whose it is, and `confirmed` if the instructor picked it.
    `keys` are those of its items, and `name` is the name of its sheet's file. The rest is as in `Attempt`.
    """

    source: str
    sheet: Sheet | None
    entries: tuple[Entry, ...] = ()
    stray_lines: Entry | None = None
    keys: frozenset[str] = frozenset()
    name: str = ""
    sender: Sender | None = None
    vouched: bool = False
    confirmed: bool = False
    order: tuple[str, float] | None = None
    submitted: str | None = None
    late: bool = False
    flags: tuple[Flag, ...] = ()
    days_late: int = 0
    from_quiz: bool = False

    @property
    def quiz_key(self) -> str:
        """What an attempt at a quiz is known by in every download. Other work has none."""
        return min(self.keys) if self.from_quiz else ""

    def hides(self, place: Place) -> bool:
        """Whether this is an attempt at a quiz whose report does not plainly show the answer to a step."""
        answer = self.sheet.answers[place[0]].get(place[1]) if self.sheet else None
        return self.from_quiz and (answer is None or bool(answer.doubt))


def days_begun(due: datetime, time: datetime) -> int:
    """How many periods of 24 hours have begun since the due time."""
    return max(0, math.ceil((time - due) / timedelta(days=1)))


def _why_unclear(moments: Sequence[Moment], text: str) -> str:
    if not moments:
        return f"its time, {text}, is not a time that can be read, so it may be late."
    if len(moments) > 1:
        return f"its time, {text}, could have the day or the month first, so it may be late."
    return f"its time, {text}, could be in more than one time zone, so it may be late."
