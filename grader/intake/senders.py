"""Whose each attempt is. A service's word comes first. A typed id serves only where it leaves no doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from handfit.core.assignments.assignment import Student
from handfit.core.assignments.directory import contradicts, distinct, names_agree
from handfit.core.text.phrases import listed
from handfit.core.text.safe import quote
from handfit.grader.answers.sheets import Sheet
from handfit.grader.intake.contents import Contents
from handfit.grader.students.attempts import Attempt, Sender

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
    """`owners` has the student of each account: first those that a service or the instructor names, then the rest."""

    def __init__(self, attempts: Iterable[Attempt], contents: Contents) -> None:
        self.contents, self.directory = contents, contents.directory
        self._attempts = _by_sender(attempts)
        self._candidates = {
            sender: self.directory.same_as(sender.identifiers, sender.name) for sender in self._attempts
        }
        self.owners = self._named()
        self.owners |= self._claimed([sender for sender in self._attempts if sender not in self.owners])

    def _named(self) -> dict[Sender, Owner]:
        """A name is enough only if it fits one student, and no other sender of the service has it."""
        fitting = Counter((s.service, student.id) for s, found in self._candidates.items() for student in found)
        owners = {}
        for sender, found in self._candidates.items():
            by_identifier = self.directory.matching(sender.identifiers)
            if len(found) != 1 or not (by_identifier or fitting[sender.service, found[0].id] == 1):
                found = self._chosen_by_hand(self._attempts[sender])
            if len(found) == 1:
                owners[sender] = Owner(found[0], vouched=True)
        return owners

    def _claimed(self, senders: Sequence[Sender]) -> dict[Sender, Owner]:
        taken = {(sender.service, owner.student.id) for sender, owner in self.owners.items() if owner.student}
        claims = {sender: self._claims(sender) for sender in senders}
        claimants = Counter((sender.service, student.id) for sender, found in claims.items() for student in found)
        owners = {}
        for sender, claimed in claims.items():
            possible = [
                student
                for student in self._candidates[sender] or claimed
                if (sender.service, student.id) not in taken and not contradicts(student, sender.identifiers, ACCOUNTS)
            ]
            contested = any(claimants[sender.service, student.id] > 1 for student in claimed)
            if doubt := self._doubt(sender, claimed, possible, contested):
                owners[sender] = Owner(None, doubt=doubt, suspects=possible)
            elif names_agree(sender.name, claimed[0].name):
                owners[sender] = Owner(claimed[0])
            else:
                owners[sender] = Owner(claimed[0], doubt=f"gives this student's id, but came from {_described(sender)}")
        return owners

    def _doubt(self, sender: Sender, claimed: Sequence[Student], possible: Sequence[Student], contested: bool) -> str:
        """Why the id that a sender typed does not serve, if it does not."""
        candidates, who = self._candidates[sender], _described(sender)
        if len(claimed) != 1:
            sheets = [sheet for one in self._attempts[sender] for sheet in one.sheets]
            is_named = sender.identifiers or any(one.from_quiz for one in self._attempts[sender])
            if is_named and not (claimed or candidates or any(sheet.id or sheet.name for sheet in sheets)):
                return _not_enrolled(sender)
            doubt = _why_not(claimed or candidates, sheets)
            return doubt if candidates else f"{who} is not known, and {doubt}"
        if claimed[0] not in possible:
            return f"it gives the id {quote(claimed[0].id)}, but {who} is not that student"
        return f"another sender gives the id {quote(claimed[0].id)} too" if contested else ""

    def owner(self, attempt: Attempt) -> Owner:
        if attempt.sender:
            return self.owners[attempt.sender]
        if len(chosen := self._chosen_by_hand([attempt])) == 1:
            return Owner(chosen[0], vouched=True)
        found, named_for = self.typed(attempt.sheets), self.directory.by("id", attempt.named_for)
        if named_for and (named_for[0] in found or (not any(sheet.ids for sheet in attempt.sheets) and not found)):
            return Owner(named_for[0])
        if named_for and found:
            doubt = f"it is named for {quote(attempt.named_for)}, but says that it is from {quote(found[0].id)}"
            return Owner(None, doubt=doubt, suspects=named_for)
        if len(found) == 1:
            return Owner(found[0])
        says_nothing = not attempt.sheets  # Then what it is matters more than whose.
        return Owner(None, doubt="" if says_nothing else _why_not(found, attempt.sheets), suspects=found or named_for)

    def typed(self, sheets: Iterable[Sheet]) -> list[Student]:
        """The students that sheets say they are from. A name serves where no id is typed, and must not be another's."""
        found = []
        for sheet in sheets:
            by_id = [student for id_ in sheet.ids for student in self.directory.typed(id_)]
            by_name = self.directory.typed(sheet.name) if by_id or not sheet.ids else []
            found += by_id if any(student in by_name for student in by_id) else by_id + by_name
        return distinct(found)

    def _chosen_by_hand(self, attempts: Iterable[Attempt]) -> list[Student]:
        return distinct(filter(None, (self.contents.given_to(item) for one in attempts for item in one.items)))

    def _claims(self, sender: Sender) -> list[Student]:
        """Who a sender says they are. Where they type nothing, the start of their address may be a login."""
        typed = self.typed(sheet for attempt in self._attempts[sender] for sheet in attempt.sheets)
        return typed or self.directory.matching({"login": sender.identifiers.get("email", "").partition("@")[0]})


def _by_sender(attempts: Iterable[Attempt]) -> dict[Sender, list[Attempt]]:
    """Where downloads say different things of one account, the fullest is kept as the key."""
    sent: dict[Sender, list[Attempt]] = defaultdict(list)
    fullest: dict[Sender, Sender] = {}
    for attempt in attempts:
        if sender := attempt.sender:
            sent[sender].append(attempt)
            fullest[sender] = max(sender, fullest.get(sender, sender), key=_detail)
    return {fullest[sender]: found for sender, found in sent.items()}


def _detail(sender: Sender) -> tuple[int, str, str]:
    return len(sender.identifiers), sender.name, repr(sender.identifiers)


def _described(sender: Sender) -> str:
    name = f" ({quote(sender.name)})" if sender.name else ""
    return f"the sender {quote(sender.account)}{name}"


def _not_enrolled(sender: Sender) -> str:
    given = sender.identifiers.get("id")
    with_id = f", with the id {quote(given)}," if given and given != sender.account else ""
    return (
        f"{_described(sender)}{with_id} matches nobody on the roster. To enrol them, add them to it and run "
        "`handfit generate` again. To leave this out, use `handfit assign --ignore`. Or it may be from a student "
        "whom the roster knows by another id"
    )


def _why_not(found: Sequence[Student], sheets: Sequence[Sheet]) -> str:
    if found:
        return f"it could be from {listed((quote(student.id) for student in found[:3]), 'or')}"
    typed = next((sheet.id or sheet.name for sheet in sheets if sheet.id or sheet.name), "")
    return f"the id {quote(typed)} is no student's" if typed else "it has no id"
