"""Whose each attempt is. A service's word comes first. A typed id serves only where it leaves no doubt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from handfit.core.assignment import Student
from handfit.core.directory import contradicts, distinct, names_agree
from handfit.core.errors import listed, quote
from handfit.grader.intake.attempts import Attempt, Sender
from handfit.grader.intake.contents import Contents
from handfit.grader.sheets import Sheet

ACCOUNTS = ("id", "login", "github", "lms_id")
"""The identifiers that a student has only one of. They can have several addresses, and several spellings of a name."""


class Owner(NamedTuple):
    """The `student` whose work it is, who is `vouched` for unless only a typed id says so.

    Without one, `doubt` says why, and the grades of the `suspects` wait. With one, it is something to flag.
    """

    student: Student | None
    vouched: bool = False
    doubt: str = ""
    suspects: Sequence[Student] = ()


class Senders:
    def __init__(self, attempts: Iterable[Attempt], contents: Contents) -> None:
        self.contents, self.directory = contents, contents.directory
        sent: dict[Sender, list[Attempt]] = defaultdict(list)
        for attempt in attempts:
            if attempt.sender:
                sent[attempt.sender].append(attempt)
        # Of two copies of a sender, the one that the service says more about is kept.
        sent = {max((a.sender or s for a in found), key=_detail): found for s, found in sent.items()}
        self._candidates = {sender: self.directory.same_as(sender.identifiers, sender.name) for sender in sent}
        namesakes = Counter((s.service, student.id) for s, found in self._candidates.items() for student in found)
        self.owners: dict[Sender, Owner] = {}
        for sender, found in self._candidates.items():
            if len(found) == 1 and (
                namesakes[sender.service, found[0].id] == 1 or self.directory.matching(sender.identifiers)
            ):
                self.owners[sender] = Owner(found[0], vouched=True)
            elif len(chosen := self._chosen_by_hand(sent[sender])) == 1:
                self.owners[sender] = Owner(chosen[0], vouched=True)
        self._taken = {(sender.service, owner.student.id) for sender, owner in self.owners.items() if owner.student}
        claims = {sender: self._claims(sender, found) for sender, found in sent.items() if sender not in self.owners}
        self._claimed = Counter((sender.service, student.id) for sender, found in claims.items() for student in found)
        self.owners |= {sender: self._by_claim(sender, found, sent[sender]) for sender, found in claims.items()}

    def owner(self, attempt: Attempt) -> Owner:
        if attempt.sender:
            return self.owners[attempt.sender]
        if len(chosen := self._chosen_by_hand([attempt])) == 1:
            return Owner(chosen[0], vouched=True)
        found = self.typed(attempt.sheets)
        if attempt.named_for and not any(sheet.ids for sheet in attempt.sheets):
            found = distinct([*found, *self.directory.by("id", attempt.named_for)])
        if len(found) != 1:
            return Owner(None, doubt=_why_not(found, attempt.sheets), suspects=found)
        if attempt.named_for not in ("", found[0].id):
            return Owner(found[0], doubt=f"is named for {quote(attempt.named_for)}, but gives this student's id")
        return Owner(found[0])

    def typed(self, sheets: Iterable[Sheet]) -> list[Student]:
        """The students that sheets say they are from. A name serves where no id is typed, and must not be another's."""
        found = []
        for sheet in sheets:
            by_id = [student for id_ in sheet.ids for student in self.directory.typed(id_)]
            by_name = self.directory.typed(sheet.name) if by_id or not sheet.ids else []
            found += by_id if any(student in by_name for student in by_id) else by_id + by_name
        return distinct(found)

    def _chosen_by_hand(self, attempts: Iterable[Attempt]) -> list[Student]:
        decisions = (self.contents.decision(item) for attempt in attempts for item in attempt.items)
        return distinct(student for id_ in decisions if id_ for student in self.directory.by("id", id_))

    def _claims(self, sender: Sender, attempts: Sequence[Attempt]) -> list[Student]:
        """Who a sender says they are. Where they type nothing, the start of their address may be a login."""
        typed = self.typed(sheet for attempt in attempts for sheet in attempt.sheets)
        return typed or self.directory.matching({"login": sender.identifiers.get("email", "").partition("@")[0]})

    def _by_claim(self, sender: Sender, claims: Sequence[Student], attempts: Sequence[Attempt]) -> Owner:
        candidates, who = self._candidates[sender], _described(sender)
        possible = [
            student
            for student in (candidates or claims)
            if (sender.service, student.id) not in self._taken
            and not contradicts(student, sender.identifiers, ACCOUNTS)
        ]
        if len(claims) != 1:
            doubt = _why_not(claims or candidates, [sheet for attempt in attempts for sheet in attempt.sheets])
            return Owner(None, doubt=doubt if candidates else f"{who} is not known, and {doubt}", suspects=possible)
        (student,) = claims
        if student not in possible:
            return Owner(
                None, doubt=f"it gives the id {quote(student.id)}, but {who} is not that student", suspects=possible
            )
        if self._claimed[sender.service, student.id] > 1:
            return Owner(None, doubt=f"another sender gives the id {quote(student.id)} too", suspects=possible)
        if not names_agree(sender.name, student.name):
            return Owner(student, doubt=f"gives this student's id, but came from {who}")
        return Owner(student)


def _detail(sender: Sender) -> tuple[int, str, str]:
    return len(sender.identifiers), sender.name, repr(sender.identifiers)


def _described(sender: Sender) -> str:
    name = f" ({quote(sender.name)})" if sender.name else ""
    return f"the sender {quote(sender.account)}{name}"


def _why_not(found: Sequence[Student], sheets: Sequence[Sheet]) -> str:
    if found:
        return f"it could be from {listed((quote(student.id) for student in found[:3]), 'or')}"
    typed = next((sheet.id or sheet.name for sheet in sheets if sheet.id or sheet.name), "")
    return f"the id {quote(typed)} is no student's" if typed else "it has no id"
