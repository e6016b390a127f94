"""Which of a student's submissions may count. The best scored of those does."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from handfit.grader.intake.attempts import Submission
from handfit.grader.results import Fate

LATE = "it came late, and work that was on time counts."
EARLIER = "a later attempt counts."
SAME = "another has the same answers."
BLANK = "it is blank, and another is not."
Dropped = dict[int, str]
"""Why each submission that cannot count does not, by its place in the list."""


def _author(submission: Submission) -> Hashable:
    """One author's submissions can supersede each other. A typed id has no author, since anyone can type it."""
    return "the student" if submission.vouched else submission.sender


def _is_blank(submission: Submission) -> bool:
    sheet = submission.sheet
    return sheet is not None and sheet.empty and not submission.stray_lines and not _needs_a_look(submission)


def _needs_a_look(submission: Submission) -> bool:
    return any(entry.fate is Fate.NEEDS_A_LOOK for entry in submission.entries)


def dropped(submissions: Sequence[Submission]) -> Dropped:
    """Of one author's work, only the latest on time is kept. An id typed by somebody else never lowers a grade."""
    why: Dropped = {}
    on_time = {_author(s) for s in submissions if s.placed and not s.late and not _is_blank(s)} - {None}
    for place, submission in enumerate(submissions):
        if submission.late and on_time & {"the student", _author(submission)}:
            why[place] = LATE
    latest: dict[Hashable, float] = {}
    ordered = [
        (place, (_author(s), s.order[0]), s.order[1]) for place, s in enumerate(submissions) if s.order and _author(s)
    ]
    for place, clock, time in ordered:
        if place not in why:
            latest[clock] = max(time, latest.get(clock, time))
    why |= {place: EARLIER for place, clock, time in ordered if place not in why and time < latest[clock]}
    left = [(place, s) for place, s in enumerate(submissions) if place not in why and s.sheet]
    seen = set()
    for place, submission in sorted(left, key=lambda pair: _preference(pair[1])):
        if _is_blank(submission) and not all(_is_blank(other) for _, other in left):
            why[place] = BLANK
        elif (content := fingerprint(submission)) in seen:
            why[place] = SAME
        else:
            seen.add(content)
    return why


def _preference(submission: Submission) -> tuple[bool, bool, bool, str]:
    return _needs_a_look(submission), not submission.vouched, submission.late, submission.source


def fingerprint(submission: Submission) -> str:
    """All on a sheet that bears on its marks."""
    sheet = submission.sheet
    if sheet is None:
        return ""
    answers = [
        (i, step, a.text, a.rival, a.doubt) for i, found in enumerate(sheet.answers) for step, a in found.items()
    ]
    return repr((sorted(answer for answer in answers if any(answer[2:])), [stray.text for stray in sheet.strays]))
