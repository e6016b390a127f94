"""What bears on the whole of a student's work: a late penalty, and a total set by hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

from handfit.grader.results.records import Entry, Fate, Look, StudentResult, share_of, tidy_score
from handfit.grader.students.attempts import Submission
from handfit.grader.students.contenders import fingerprint
from handfit.grader.students.corrections import Ruling

TOTAL, LATE = "total", "late"
"""What `override` takes in place of a step."""
NAMES = {TOTAL: "total", LATE: "number of days late"}


def _digest(submission: Submission) -> str:
    return sha256(fingerprint(submission).encode(errors="replace")).hexdigest()[:12]


def tied(value: float, comment: str, submissions: Sequence[Submission]) -> Ruling:
    """A ruling on all that a student has handed in so far."""
    made_on = {key for one in submissions for key in one.keys} | {_digest(one) for one in submissions if one.sheet}
    return Ruling(value, comment, sorted(made_on))


def _unseen(ruling: Ruling, submissions: Sequence[Submission]) -> list[Submission]:
    """The work that a ruling was not made on. The same answers in another file are not new, unless more came too.

    Another attempt at a quiz is always new, since it may have answers that the report does not show.
    """
    if ruling.made_on is None:
        return []
    seen = set(ruling.made_on)
    return [
        one
        for one in submissions
        if not (one.keys and one.keys <= seen)
        and not (
            one.sheet
            and not one.from_quiz
            and _digest(one) in seen
            and all(entry.fate is not Fate.NEEDS_A_LOOK for entry in one.entries)
        )
    ]


def in_force(ruling: Ruling | None, submissions: Sequence[Submission]) -> Ruling | None:
    return ruling if ruling and not _unseen(ruling, submissions) else None


def outdated(word: str, ruling: Ruling | None, student: str, submissions: Sequence[Submission]) -> Iterator[Look]:
    if ruling and (new := _unseen(ruling, submissions)):
        reason = (
            f"it came after you set this student's {NAMES[word]} by hand. Set that again, or end it with "
            f"`handfit override DIR {student} {word} --remove`."
        )
        yield Look(new[0].source, reason, costs_marks=True)


def days_late(submission: Submission, submissions: Sequence[Submission]) -> int | None:
    """The days begun after the due time, or None if a service says only that it was late.

    Sending the same answers again does not make them later.
    """
    if not submission.late:
        return 0
    same = (one for one in submissions if one.late and fingerprint(one) == fingerprint(submission))
    return min((one.days_late for one in (submission, *same)), default=0) or None


def unknown_lateness(student: str, submission: Submission) -> Look:
    reason = (
        "it came late, but nothing says by how many days, so its penalty is not known. Give the days begun with "
        f"`handfit override DIR {student} {LATE} DAYS`."
    )
    return Look(submission.source, reason, costs_marks=True)


def with_total(result: StudentResult, entries: Sequence[Entry], total: Ruling) -> tuple[StudentResult, list[Entry]]:
    """A total set by hand is final: it has no penalty, and nothing in the work waits any longer."""
    problems = tuple(
        replace(problem, steps=tuple(step._replace(covered=True) for step in problem.steps))
        for problem in result.problems
    )
    settled = [
        Entry(entry.source, Fate.COUNTED, "you have set the total by hand.", result.id)
        if entry.fate is Fate.NEEDS_A_LOOK and entry.student
        else entry
        for entry in entries
    ]
    score = tidy_score(share_of(result.max_score, total.value))
    final = replace(result, problems=problems, pending=False, otherwise_settled=False, penalty=0)
    return replace(final, total_by_hand=score, comment=total.comment), settled
