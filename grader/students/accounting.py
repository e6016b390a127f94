"""What became of each of a student's submissions, once the one that counts is known."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from handfit.core.assignments.assignment import Student
from handfit.core.assignments.quiz_variants import Variant
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import listed
from handfit.grader.answers.sheets import NO_ANSWER, Answer, Place, Sheet
from handfit.grader.results.records import (
    Entry,
    Fate,
    Flag,
    FlagKind,
    ProblemResult,
    StepResult,
    StudentResult,
    placed_steps,
    tidy_score,
)
from handfit.grader.students.attempts import Submission
from handfit.grader.students.contenders import Dropped, DropReason


class Marked(NamedTuple):
    """One submission with its marks. `sheet` is as it was before any answer was retyped.

    `doubts` are the steps that would lose marks although their right value stands somewhere else on the sheet.
    `worksheet` is whose data, or which version, it was marked on. If the version is not sure, `version_doubt` says why,
    and `other_version_gain` is how much more another would give. `days_late` is None where it is not known.
    `drawn` has the variants of a quiz that the worksheet is made of.
    """

    submission: Submission
    sheet: Sheet
    doubts: Mapping[Place, Answer]
    problems: tuple[ProblemResult, ...]
    worksheet: Student
    version_doubt: str = ""
    other_version_gain: float = 0
    days_late: int | None = 0
    penalty: float = 0
    drawn: tuple[Variant, ...] = ()

    def steps(self) -> Iterator[tuple[Place, StepResult]]:
        return placed_steps(self.problems)

    def answer(self, place: Place) -> Answer:
        return self.sheet.answers[place[0]].get(place[1], NO_ANSWER)

    def labels(self, places: Collection[Place]) -> list[str]:
        """The labels of these steps on the answer sheet."""
        labelled = StudentResult("", "", 0, self.problems).labelled_steps()
        return [label for (place, _), (label, _) in zip(self.steps(), labelled, strict=True) if place in places]

    @property
    def score(self) -> float:
        return tidy_score(sum(step.score for _, step in self.steps()))

    @property
    def after_penalty(self) -> float:
        """It can be below 0, since marks that are in doubt may yet be added to it."""
        return tidy_score(self.score - self.penalty)

    @property
    def at_stake(self) -> float:
        unread = sum(step.max_score - step.score for _, step in self.steps() if step.in_doubt)
        return unread + self.other_version_gain

    @property
    def left_to_strays(self) -> list[Place]:
        """The steps in doubt because of a line with no known label."""
        lines = {stray.line for stray in self.sheet.strays} if self.submission.stray_lines else set()
        answers = ((place, self.doubts.get(place, self.answer(place))) for place, step in self.steps() if step.in_doubt)
        return [place for place, answer in answers if answer.doubt and answer.line in lines]


def account(
    submissions: Sequence[Submission], dropped: Dropped, chosen: Marked | None, by_hand: set[str]
) -> list[Entry]:
    """`by_hand` has the keys of unread files that the instructor has marked."""
    entries: list[Entry] = []
    for place, submission in enumerate(submissions):
        if chosen and submission is chosen.submission:
            rivals = [s for other, s in enumerate(submissions) if dropped.get(other) in (None, DropReason.EARLIER)]
            entries += _of_the_chosen(chosen, rivals)
            continue
        for entry in (*submission.entries, *filter(None, [submission.stray_lines])):
            if entry.fate is Fate.COUNTED or (entry.fate is Fate.NEEDS_A_LOOK and place in dropped):
                entry = Entry(entry.source, Fate.SUPERSEDED, dropped.get(place, DropReason.LOWER).value)
            elif entry.fate is Fate.NEEDS_A_LOOK and submission.keys <= by_hand:
                entry = Entry(entry.source, Fate.COUNTED, "you have marked every step by hand.")
            entries.append(entry)
    return entries


def _answered_in(other: Sheet, blank: Sequence[Place], sheet: Sheet) -> list[Place]:
    """The `blank` steps of a sheet that another answers. A retake on other data is whole if it has half as many."""

    def is_retaken(index: int) -> bool:
        codes = {sheet.drawn_code(index), other.drawn_code(index)}
        here, there = (sum(one.has(index, step) for step in one.answers[index]) for one in (sheet, other))
        return len(codes - {""}) == 2 and 2 * here >= there

    # A column is blank if any of its cells is, and then the same column adds nothing.
    differing = [
        (i, step)
        for i, step in blank
        if other.has(i, step) and other.answers[i][step].text != sheet.answers[i].get(step, NO_ANSWER).text
    ]
    return [place for place in differing if not is_retaken(place[0])]


def _of_the_chosen(chosen: Marked, rivals: Sequence[Submission]) -> Iterator[Entry]:
    """A sheet that leaves blank what another answers may be one part of the work, or only a correction."""
    submission = chosen.submission
    blank = [
        place for place, step in chosen.steps() if step.verdict is Verdict.BLANK and step.lost and not step.override
    ]
    fuller = next((s for s in rivals if s.sheet and _answered_in(s.sheet, blank, chosen.sheet)), None)
    for entry in submission.entries:
        if fuller and fuller.sheet and entry.source == submission.source and not submission.confirmed:
            places = _answered_in(fuller.sheet, blank, chosen.sheet)
            reason = f"it leaves {listed(chosen.labels(places))} blank, which {fuller.source} answers"
            if all(fuller.sheet.drawn_code(index) == chosen.sheet.drawn_code(index) for index, _ in places):
                reason += ". Pick one with `handfit assign`, or add the answers with `handfit override`."
            else:
                reason += ", but not on the same draw of data. Pick the one that counts with `handfit assign`."
            entry = Entry(entry.source, Fate.NEEDS_A_LOOK, reason, costs_marks=True)
        yield entry
    if lines := submission.stray_lines:
        if waiting := chosen.left_to_strays:
            reason = (
                f"{lines.reason} It may answer {listed(chosen.labels(waiting), 'or')}. Enter the answers with "
                "`handfit override`, or if it holds none, leave it out with `handfit assign --ignore`."
            )
            lines = Entry(lines.source, Fate.NEEDS_A_LOOK, reason, costs_marks=True)
        yield lines


def choice_flags(marked: Sequence[Marked], submissions: Sequence[Submission], dropped: Dropped) -> Iterator[Flag]:
    chosen = marked[0].submission
    assert chosen.sheet
    if len(marked) > 1:
        scores = [
            f"{one.submission.source} ({max(0, one.after_penalty):g}{', late' if one.submission.late else ''})"
            for one in marked
        ]
        yield Flag(
            FlagKind.REPEATED,
            f"Nothing reliable says which is the last word, so the best score counts: {listed(scores)}.",
        )
    late = [s for place, s in enumerate(submissions) if dropped.get(place) is DropReason.LATE and s is not chosen]
    if late := [s for s in late if not s.sheet or s.sheet.typed != chosen.sheet.typed]:
        yield Flag(FlagKind.LATE_NOT_COUNTED, f"{late[-1].source} came late, so the work that was on time counts.")
    if chosen.entries and chosen.sheet.empty and not marked[0].at_stake:
        yield Flag(FlagKind.BLANK, f"{chosen.source} was handed in with no answers.")
