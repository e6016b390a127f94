"""File each attempt under its student. What cannot be placed is listed with the reason, and never guessed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from handfit.core.assignment import Assignment, Student
from handfit.core.errors import counted, quote
from handfit.grader.intake.attempts import Attempt, Item, Submission
from handfit.grader.intake.choosing import choose
from handfit.grader.intake.contents import LEFT_OUT, Contents
from handfit.grader.intake.editions import with_editions_replaced
from handfit.grader.intake.readers import moodle
from handfit.grader.intake.recognising import read_attempts
from handfit.grader.intake.senders import Owner, Senders
from handfit.grader.intake.store import File, key
from handfit.grader.results import Entry, Fate, Flag
from handfit.grader.strays import possible_answers


class Intake:
    """`submissions` has each student's work by their id, and `entries` the account of all that is nobody's.

    `keys` has, for each source, the keys that decisions on it are kept under. `participants` has the student of each
    of Moodle's participant numbers.
    """

    def __init__(
        self, assignment: Assignment, deliveries: Iterable[Sequence[File]], assigned: Mapping[str, str | None]
    ) -> None:
        self.assignment, self._contents = assignment, Contents(assignment, assigned)
        self.submissions: dict[str, list[Submission]] = defaultdict(list)
        self.entries: list[Entry] = []
        self.keys: dict[str, tuple[str, ...]] = {}
        attempts = with_editions_replaced(read_attempts(deliveries, self._contents), self._contents)
        attempts = [attempt for attempt in map(self._without_passed, attempts) if attempt.items]
        self._senders = Senders(attempts, self._contents)
        self.participants = {
            sender.account: owner.student
            for sender, owner in self._senders.owners.items()
            if sender.service == moodle.SERVICE and owner.student
        }
        for attempt in sorted(attempts, key=lambda attempt: attempt.items[0].source):
            self._place(attempt)

    def _without_passed(self, attempt: Attempt) -> Attempt:
        """Account for the items that are nobody's work, and go on with the rest."""
        self.keys |= {item.source: item.keys for item in (*attempt.items, *(item for item, _ in attempt.own_entries))}
        self.entries += [entry for _, entry in attempt.own_entries]
        items = []
        for item in sorted(attempt.items, key=lambda item: item.source):
            if item.passed or self._contents.decision(item) is None:
                self.entries.append(item.entry(Fate.PASSED_OVER, item.reason if item.passed else LEFT_OUT))
            else:
                items.append(item)
        only_hidden = attempt.sender and not items and all(item.file and item.file.passed for item in attempt.items)
        if only_hidden and self._contents.decision(attempt.items[0]) is not None:
            items = [replace(attempt.items[0], reason="this student handed in nothing else, and it was not read.")]
        return attempt if items == attempt.items else replace(attempt, items=items)

    def _place(self, attempt: Attempt) -> None:
        """An item that the instructor gave to another student than the sender is that student's own attempt."""
        owner = self._senders.owner(attempt)
        own = []
        for item in attempt.items:
            chosen = self._contents.directory.by("id", self._contents.decision(item) or "")
            if chosen and chosen[0] is not owner.student:
                self._file(replace(attempt, items=[item]), Owner(chosen[0], vouched=True), chosen[0])
            else:
                own.append(item)
        if own and owner.student:
            self._file(replace(attempt, items=own), owner, owner.student)
        elif own:
            self._leave_unplaced(own, owner)

    def _leave_unplaced(self, items: Sequence[Item], owner: Owner) -> None:
        whose = f"{owner.doubt}. Say whose it is with `handfit assign`."
        anonymous = owner.doubt == "it has no id"
        entries = [
            Entry(
                item.source,
                Fate.NEEDS_A_LOOK,
                item.reason if anonymous and not item.sheet else f"{item.reason} {whose}".strip(),
            )
            for item in items
        ]
        self.entries += [] if owner.suspects else entries
        for student in owner.suspects:
            waiting = tuple(entry._replace(costs_marks=True) for entry in entries)
            self.submissions[student.id].append(Submission(items[0].source, None, waiting, placed=False))

    def _file(self, attempt: Attempt, owner: Owner, student: Student) -> None:
        picked = [item for item in attempt.items if self._contents.decision(item)]
        item, sheet, entries = choose(attempt.items, self.assignment.exercises, picked)
        if attempt.doubt and not picked:
            reason = f"{attempt.doubt} Count it as on time with `handfit assign`, or leave it out with --ignore."
            entries = [item.look(reason) if entry.source == item.source and sheet else entry for entry in entries]
        stray_lines = None
        if sheet and (strays := possible_answers(sheet, self.assignment.exercises)):
            source = f"{item.source}, line {strays[0].line}"
            digest = sha256(repr([stray.text for stray in strays]).encode(errors="replace")).hexdigest()
            self.keys[source] = (key(f"lines of {student.id}", digest),)
            more = f", and {counted(len(strays) - 1, 'more line')}," if strays[1:] else ""
            stray_lines = Entry(source, Fate.PASSED_OVER, f"{quote(strays[0].text)}{more} under no known label.")
            if self._contents.decision(Item(source, self.keys[source])) is None:
                sheet, stray_lines = replace(sheet, strays=[]), stray_lines._replace(reason=LEFT_OUT)
        self.submissions[student.id].append(
            Submission(
                item.source, sheet, tuple(entries), stray_lines, name=item.file.name if item.file else "",
                sender=attempt.sender, vouched=owner.vouched, confirmed=bool(picked), order=attempt.order,
                submitted=attempt.submitted, late=attempt.late,
                flags=() if picked else self._mismatch(item, owner, student),
            )
        )  # fmt: skip

    def _mismatch(self, item: Item, owner: Owner, student: Student) -> tuple[Flag, ...]:
        if owner.doubt:
            return (Flag("id_mismatch", f"{item.source} {owner.doubt}."),)
        if owner.vouched and item.sheet and item.sheet.ids:
            typed = self._senders.typed([item.sheet])
            if student not in typed and (typed or "@" not in item.sheet.id):
                evidence = f"{item.source} came from this student, but gives the id {quote(item.sheet.id)}."
                return (Flag("id_mismatch", evidence),)
        return ()
