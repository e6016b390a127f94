"""Which of a student's submissions may count. The best scored of those does."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import Enum

from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Sender, Submission

THE_STUDENT = Sender("", "")
"""Stands for every account that is known to be the student's."""


class DropReason(str, Enum):
    """Why a submission does not count, as the account words it."""

    SET_ASIDE = "you picked another."
    LATE = "it came late, and work that was on time counts."
    EARLIER = "a later attempt counts."
    BLANK = "it is blank, and another is not."
    SAME = "another has the same answers."
    LOWER = "another has a better score."


Dropped = dict[int, DropReason]
"""The submissions that cannot count, by their places in the list."""


def dropped(submissions: Sequence[Submission], set_aside: Collection[str] = ()) -> Dropped:
    """Of one author's work, only the latest on time is kept. An id typed by somebody else never lowers a grade."""
    left = dict(enumerate(submissions))
    why: Dropped = {}

    def drop(reason: DropReason, places: Collection[int]) -> None:
        if len(places) < len(left):
            for place in places:
                why[place] = reason
                del left[place]

    drop(DropReason.SET_ASIDE, [place for place, s in left.items() if s.keys and s.keys <= set(set_aside)])
    on_time = {_author(s) for s in left.values() if not s.late and not _is_blank(s)} - {None}
    drop(DropReason.LATE, [place for place, s in left.items() if s.late and on_time & {THE_STUDENT, _author(s)}])
    drop(DropReason.EARLIER, _earlier(left))
    drop(DropReason.BLANK, [place for place, s in left.items() if _is_blank(s)])
    drop(DropReason.SAME, _copies(left))
    return why


def _author(submission: Submission) -> Sender | None:
    """One author's submissions can supersede each other. A typed id has no author, since anyone can type it."""
    return THE_STUDENT if submission.vouched else submission.sender


def _earlier(submissions: dict[int, Submission]) -> list[int]:
    timed = [
        (place, (_author(s), s.order[0]), s.order[1]) for place, s in submissions.items() if s.order and _author(s)
    ]
    latest = {clock: time for _, clock, time in sorted(timed, key=lambda found: found[2])}
    return [place for place, clock, time in timed if time < latest[clock]]


def _copies(submissions: dict[int, Submission]) -> list[int]:
    """Of sheets with the same answers, the surest is kept."""
    kept: dict[str, int] = {}
    sheets = {place: s for place, s in submissions.items() if s.sheet}
    for place, s in sorted(
        sheets.items(), key=lambda p: (_needs_a_look(p[1]), not p[1].vouched, p[1].late, p[1].days_late, p[1].source)
    ):
        kept.setdefault(fingerprint(s), place)
    return sorted(sheets.keys() - set(kept.values()))


def _is_blank(submission: Submission) -> bool:
    sheet = submission.sheet
    return sheet is not None and sheet.empty and not submission.stray_lines and not _needs_a_look(submission)


def _needs_a_look(submission: Submission) -> bool:
    return any(entry.fate is Fate.NEEDS_A_LOOK for entry in submission.entries)


def fingerprint(submission: Submission) -> str:
    """All on a sheet that bears on its marks."""
    if (sheet := submission.sheet) is None:
        return ""
    answers = [(i, step, a.text, a.rival, a.doubt) for i, own in enumerate(sheet.answers) for step, a in own.items()]
    lines = [line.text for line in (*sheet.strays, *sheet.asides)] + list(sheet.versions)
    lines += sorted(variant.code for variant in sheet.drawn.values())
    return repr((sorted(answer for answer in answers if any(answer[2:])), lines))
