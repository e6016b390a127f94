"""An override belongs to the answer that it was made on, and comes back for a look if that answer changes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from handfit.core.assignments.assignment import Assignment
from handfit.core.model.verdicts import Verdict
from handfit.core.text.safe import quote
from handfit.grader.answers.sheets import NO_ANSWER, Sheet
from handfit.grader.results.records import Look, StepResult, share_of
from handfit.grader.students.accounting import Marked
from handfit.grader.students.attempts import Submission
from handfit.grader.students.corrections import Override

SCORED = "I set this mark by hand."
"""The comment on a score that was given without one."""


def tied(override: Override, marked: Sequence[Marked], submissions: Sequence[Submission], to_all: bool) -> Override:
    """The override as made on the sheet that counts now, or on all the sheets that contend."""
    answers = [one.answer(override.place).as_typed for one in marked] or [""]
    unread = sorted(key for submission in submissions if not submission.sheet for key in submission.keys)
    drawn = marked[0].sheet.drawn_code(override.place[0]) if marked else ""
    attempts = [one.submission.quiz_key for one in (marked if to_all else marked[:1]) if one.submission.from_quiz]
    return replace(
        override, made_on=answers if to_all else answers[:1], beside=[*answers, *unread], drawn=drawn,
        attempts=attempts, seen=sorted({one.quiz_key for one in submissions if one.from_quiz}),
    )  # fmt: skip


def in_force(overrides: Sequence[Override], problem: int, sheet: Sheet, submission: Submission) -> dict[str, Override]:
    """The overrides that hold for one problem's answers, by step."""
    typed = sheet.answers[problem]
    return {
        o.step: o
        for o in overrides
        if o.problem == problem + 1
        and (o.made_on is None or typed.get(o.step, NO_ANSWER).as_typed in o.made_on)
        and not _is_for_other_data(o, sheet)
        and not _is_for_another_attempt(o, submission)
    }


def _is_for_other_data(override: Override, sheet: Sheet) -> bool:
    return override.drawn not in ("", sheet.drawn_code(override.place[0]))


def _is_for_another_attempt(override: Override, submission: Submission) -> bool:
    if override.attempts is None or not submission.hides(override.place):
        return False
    return submission.quiz_key not in override.attempts


def _has_newer_attempt(override: Override, submissions: Sequence[Submission]) -> bool:
    hiding = (one for one in submissions if one.hides(override.place))
    return override.attempts is not None and any(one.quiz_key not in override.seen for one in hiding)


def overridden(step: StepResult, overrides: Mapping[str, Override]) -> StepResult:
    """A score set by hand keeps the diagnosis of a wrong answer only while that still loses marks."""
    override = overrides.get(step.step)
    if not override:
        return step
    if override.share is None:
        return step._replace(override=override.comment)
    step = step._replace(score=share_of(step.max_score, override.share), override=override.comment, set_by_hand=True)
    if step.verdict is Verdict.PENDING:
        return step._replace(verdict=Verdict.WRONG if step.score < step.max_score else Verdict.CORRECT, explanation="")
    if step.verdict is Verdict.WRONG and step.lost and not step.borrowed:
        return step
    return step._replace(explanation="", mistake=None, also=())


def outdated(
    assignment: Assignment, overrides: Sequence[Override], chosen: Marked, submissions: Sequence[Submission]
) -> Iterator[Look]:
    for override in overrides:
        now = chosen.answer(override.place).as_typed
        if override.made_on is not None and now not in override.beside:
            then, now = (quote(text) if text else "blank" for text in (override.made_on[0], now))
            reason = (
                f"your override of {assignment.label(*override.place)} was made when the answer was {then}, and now "
                f"it is {now}. Make it again, or end it with `handfit override --remove`."
            )
            yield Look(chosen.submission.source, reason, costs_marks=True)
        elif _is_for_other_data(override, chosen.sheet):
            reason = (
                f"your override of {assignment.label(*override.place)} was made on an attempt with other data. "
                "Make it again, or end it with `handfit override --remove`."
            )
            yield Look(chosen.submission.source, reason, costs_marks=True)
        elif (now in (override.made_on or ()) and _is_for_another_attempt(override, chosen.submission)) or (
            chosen.submission.hides(override.place) and _has_newer_attempt(override, submissions)
        ):
            reason = (
                f"there is another attempt than the one on which you overrode {assignment.label(*override.place)}, and "
                "the report does not show that answer. Read it in the quiz, in the attempt that is named here. Then "
                "make the override again, or end it with `handfit override --remove`."
            )
            yield Look(chosen.submission.source, reason, costs_marks=True)


def marked_by_hand(overrides: Sequence[Override], chosen: Marked) -> set[str]:
    """The keys of the unread files that were there when every step was given its mark by hand."""
    if not overrides or not all(step.override or not step.max_score for _, step in chosen.steps()):
        return set()
    return set.intersection(*(set(override.beside) for override in overrides))
