"""File each attempt under its student. What cannot be placed is listed with the reason, and never guessed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.text.phrases import counted
from handfit.core.text.safe import quote
from handfit.grader.answers.sheets import Sheet
from handfit.grader.answers.strays import possible_answers
from handfit.grader.intake.contents import LEFT_OUT, Contents
from handfit.grader.intake.editions import with_editions_replaced
from handfit.grader.intake.readers import moodle
from handfit.grader.intake.readings import ReadDocuments
from handfit.grader.intake.recognising import read_attempts
from handfit.grader.intake.senders import Owner, Senders
from handfit.grader.intake.store import key
from handfit.grader.results.records import Entry, Fate, Flag, FlagKind
from handfit.grader.students.attempts import Attempt, File, Item, Part, Submission
from handfit.grader.students.choosing import choose


class Intake:
    """`submissions` has each student's work by their id, and `entries` the account of all that is not filed there.

    `waiting` has the ids of students whose work may be among that. `items` has everything that can be decided on, by
    source, and `participants` the student of each of Moodle's participant numbers.
    """

    def __init__(
        self,
        assignment: Assignment,
        deliveries: Iterable[Sequence[File]],
        assigned: Mapping[str, str | None],
        readings: ReadDocuments,
    ) -> None:
        self.assignment, self._contents = assignment, Contents(assignment, assigned, readings)
        self.submissions: dict[str, list[Submission]] = defaultdict(list)
        self.entries: list[Entry] = []
        self.waiting: set[str] = set()
        attempts = with_editions_replaced(read_attempts(deliveries, self._contents), self._contents)
        self.items = {item.source: item for attempt in attempts for item in attempt.items}
        attempts = [attempt for attempt in map(self._without_settled, attempts) if attempt.items]
        self._senders = Senders(attempts, self._contents)
        self.participants = {
            sender.account: owner.student
            for sender, owner in self._senders.owners.items()
            if sender.service == moodle.SERVICE and owner.student
        }
        for attempt in sorted(attempts, key=lambda attempt: attempt.items[0].source):
            self._place(attempt)

    def _without_settled(self, attempt: Attempt) -> Attempt:
        """Account for the items whose fate is known, and go on with the rest."""
        items, left_out = [], False
        for item in sorted(attempt.items, key=lambda item: item.source):
            if self._contents.is_left_out(item):
                item, left_out = item.passed_over(LEFT_OUT), True
            if item.fate:
                self.entries.append(item.entry(item.fate, item.reason))
            else:
                items.append(item)
        if attempt.sender and not items and not left_out:
            first = attempt.items[0]
            items = [replace(first, reason=f"{first.reason} It shows a hand-in, but no other file came with it.")]
        return attempt if items == attempt.items else replace(attempt, items=items)

    def _place(self, attempt: Attempt) -> None:
        """An item that the instructor gave to another student than the sender is that student's own attempt."""
        owner = self._senders.owner(attempt)
        own = []
        for item in attempt.items:
            if (chosen := self._contents.given_to(item)) and chosen is not owner.student:
                self._file(replace(attempt, items=[item]), Owner(chosen, vouched=True), chosen)
            else:
                own.append(item)
        if own and owner.student:
            self._file(replace(attempt, items=own), owner, owner.student)
        elif own:
            whose = f"{owner.doubt}. Say whose it is with `handfit assign`." if owner.doubt else ""
            self.waiting |= {student.id for student in owner.suspects}
            for item in own:
                reason = f"{item.reason} {whose or 'If it is no work, leave it out with `handfit assign --ignore`.'}"
                self.entries.append(Entry(item.source, Fate.NEEDS_A_LOOK, reason.strip(), None, bool(owner.suspects)))

    def _file(self, attempt: Attempt, owner: Owner, student: Student) -> None:
        picked = [item for item in attempt.items if self._contents.given_to(item)]
        item, sheet, entries = choose(attempt.items, self.assignment.methods, picked)
        if attempt.doubt and sheet and not picked:
            reason = f"{attempt.doubt} Count it, as on time, with `handfit assign`, or leave it out with --ignore."
            entries = [item.look(reason) if entry.source == item.source else entry for entry in entries]
        stray_lines = sheet and self._stray_lines(item, sheet, student)
        if sheet and stray_lines and self._contents.is_left_out(stray_lines):
            sheet, stray_lines = replace(sheet, strays=[]), stray_lines.passed_over(LEFT_OUT)
        submission = Submission(
            item.source, sheet, tuple(entries),
            stray_lines=stray_lines.entry(Fate.PASSED_OVER, stray_lines.reason) if stray_lines else None,
            keys=frozenset(one.keys[0] for one in attempt.items), name=item.file.name if item.file else "",
            sender=attempt.sender, vouched=owner.vouched, confirmed=bool(picked),
            order=attempt.order, submitted=attempt.submitted, late=attempt.late, days_late=attempt.days_late,
            flags=() if picked else self._mismatch(item, owner, student), from_quiz=attempt.from_quiz,
        )  # fmt: skip
        self.submissions[student.id].append(submission)

    def _stray_lines(self, item: Item, sheet: Sheet, student: Student) -> Item | None:
        """A sheet's unlabelled lines that might hold answers, as one item that the instructor can leave out."""
        if not (strays := possible_answers(sheet, self.assignment.methods)):
            return None
        source = f"{item.source}, {strays[0].where}"
        digest = sha256(repr([stray.text for stray in strays]).encode(errors="replace")).hexdigest()
        where = "outside the boxes" if strays[0].on_page else "under no known label"
        if strays[0].doubt:
            reason = f"{strays[0].doubt}."
        elif more := len(strays) - 1:
            reason = f"{quote(strays[0].text)}, and {counted(more, 'more line')}, {where}."
        else:
            reason = f"{quote(strays[0].text)} {where}."
        self.items[source] = Item(source, (key(student.id, digest),), reason=reason, part=Part.LINES)
        return self.items[source]

    def _mismatch(self, item: Item, owner: Owner, student: Student) -> tuple[Flag, ...]:
        if owner.doubt:
            return (Flag(FlagKind.ID_MISMATCH, f"{item.source} {owner.doubt}."),)
        if owner.vouched and item.sheet and item.sheet.ids:
            typed = self._senders.typed([item.sheet])
            if student not in typed and (typed or "@" not in item.sheet.id):
                evidence = f"{item.source} came from this student, but gives the id {quote(item.sheet.id)}."
                return (Flag(FlagKind.ID_MISMATCH, evidence),)
        return ()
