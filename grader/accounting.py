"""What became of each of a student's submissions, once the one that counts is known."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from handfit.core.errors import listed
from handfit.grader.contenders import EARLIER, LATE, Dropped
from handfit.grader.intake.attempts import Submission
from handfit.grader.marking import NO_ANSWER
from handfit.grader.results import Entry, Fate, Flag, ProblemResult, StepResult, tidy_score
from handfit.grader.sheets import Answer, Place, Sheet


class Marked(NamedTuple):
    """One submission with its marks. `sheet` is as it was before any answer was retyped.

    `doubts` are the steps that would lose marks although their right value stands somewhere else on the sheet.
    """

    submission: Submission
    sheet: Sheet
    doubts: Mapping[Place, Answer]
    problems: tuple[ProblemResult, ...]

    def steps(self) -> Iterator[tuple[Place, StepResult]]:
        return (((index, step.step), step) for index, problem in enumerate(self.problems) for step in problem.steps)

    def answer(self, place: Place) -> Answer:
        return self.sheet.answers[place[0]].get(place[1], NO_ANSWER)

    @property
    def score(self) -> float:
        return tidy_score(sum(step.score for _, step in self.steps()))

    @property
    def at_stake(self) -> float:
        return sum(step.max_score - step.score for _, step in self.steps() if step.in_doubt)

    @property
    def left_to_strays(self) -> list[Place]:
        """The steps in doubt because of a line with no known label."""
        lines = {stray.line for stray in self.sheet.strays} if self.submission.stray_lines else set()
        answers = ((place, self.doubts.get(place, self.answer(place))) for place, step in self.steps() if step.in_doubt)
        return [place for place, answer in answers if answer.doubt and answer.line in lines]


def account(submissions: Sequence[Submission], dropped: Dropped, chosen: Marked | None) -> list[Entry]:
    entries: list[Entry] = []
    by_hand = chosen is not None and all(step.override or not step.max_score for _, step in chosen.steps())
    for place, submission in enumerate(submissions):
        if chosen and submission is chosen.submission:
            earlier = [s for other, s in enumerate(submissions) if dropped.get(other) == EARLIER]
            entries += _of_the_chosen(chosen, earlier)
            continue
        for entry in (*submission.entries, *filter(None, [submission.stray_lines])):
            if entry.fate is Fate.COUNTED or (entry.fate is Fate.NEEDS_A_LOOK and place in dropped):
                entry = Entry(entry.source, Fate.SUPERSEDED, dropped.get(place, "another has a better score."))
            elif entry.fate is Fate.NEEDS_A_LOOK and by_hand and submission.placed:
                entry = Entry(entry.source, Fate.PASSED_OVER, "you have marked every step by hand.")
            entries.append(entry)
    return entries


def _of_the_chosen(chosen: Marked, earlier: Sequence[Submission]) -> Iterator[Entry]:
    """A last attempt with few answers may be notes, or one correction, and not meant to replace the whole sheet."""
    submission = chosen.submission
    answered = len(submission.sheet.filled) if submission.sheet else 0
    fuller = [s.source for s in earlier if s.sheet and len(s.sheet.filled) > 2 * answered and not submission.confirmed]
    for entry in submission.entries:
        if fuller and entry.source == submission.source:
            reason = (
                f"it is the latest, but {fuller[-1]} has far more answers. "
                "Count it with `handfit assign`, or leave it out with --ignore."
            )
            entry = Entry(entry.source, Fate.NEEDS_A_LOOK, reason, costs_marks=True)
        yield entry
    if lines := submission.stray_lines:
        waiting = chosen.left_to_strays
        if labels := [step.label for place, step in chosen.steps() if place in waiting]:
            reason = (
                f"{lines.reason} It may answer {listed(labels, 'or')}. Enter the answers with `handfit override`, "
                "or if it holds none, leave it out with `handfit assign --ignore`."
            )
            lines = Entry(lines.source, Fate.NEEDS_A_LOOK, reason, costs_marks=True)
        yield lines


def choice_flags(marked: Sequence[Marked], submissions: Sequence[Submission], dropped: Dropped) -> Iterator[Flag]:
    chosen = marked[0].submission
    assert chosen.sheet
    if len(marked) > 1:
        scores = [f"{one.submission.source} ({one.score:g}{', late' if one.submission.late else ''})" for one in marked]
        yield Flag(
            "repeated", f"Nothing reliable says which is the last word, so the best score counts: {listed(scores)}."
        )
    late = [s for place, s in enumerate(submissions) if dropped.get(place) == LATE and s is not chosen]
    if late := [s for s in late if not s.sheet or s.sheet.typed != chosen.sheet.typed]:
        yield Flag("late_not_counted", f"{late[-1].source} came late, so the work that was on time counts.")
    if chosen.entries and chosen.sheet.empty and not marked[0].at_stake:
        yield Flag("blank", f"{chosen.source} was handed in with no answers.")
