"""Mark one student of a class: choose among their submissions, apply decisions by hand, and say what is in doubt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from handfit.core.assignment import Assignment, Student
from handfit.core.distributions import COMPUTED, Distributions
from handfit.core.errors import listed, quote
from handfit.core.exercise import Verdict
from handfit.core.problem import Estimate
from handfit.grader import contenders
from handfit.grader.accounting import Marked, account, choice_flags
from handfit.grader.copying import Classmates
from handfit.grader.corrections import Corrections, Override
from handfit.grader.intake.attempts import Submission
from handfit.grader.marking import NO_ANSWER, mark_problem
from handfit.grader.results import Entry, Look, ProblemResult, StepResult, StudentResult, share_of, tidy_score
from handfit.grader.sheets import Answer, Sheet
from handfit.grader.strays import overlooked, with_blanks_queried

BY_HAND = "entered by hand"


class Outcome(NamedTuple):
    """`entries` account for the student's submissions, and `looks` are about single answers.

    `marked` has the submissions that contended, with the one that counts first.
    """

    result: StudentResult
    entries: list[Entry]
    looks: list[Look]
    marked: list[Marked]


def as_typed(answer: Answer) -> str:
    """What an override is made on."""
    return f"{answer.text} / {answer.rival}" if answer.rival else answer.text


def work_digest(marked: Sequence[Marked]) -> str:
    """What a decision on which worksheet a student worked is made on."""
    return sha256(repr(sorted(contenders.fingerprint(one.submission) for one in marked)).encode()).hexdigest()[:12]


class Marker:
    def __init__(
        self, assignment: Assignment, corrections: Corrections, distributions: Distributions = COMPUTED
    ) -> None:
        self.assignment, self.corrections, self.distributions = assignment, corrections, distributions
        self.draws = {(s.id, s.redraws): s for s in (*assignment.replaced, *assignment.students)}
        self.classmates = [
            Classmates(
                exercise, {student.id: student.problems[index] for student in assignment.students}, distributions
            )
            for index, exercise in enumerate(assignment.exercises)
        ]
        self.overrides: dict[str, list[Override]] = defaultdict(list)
        for override in corrections.overrides:
            self.overrides[override.student].append(override)

    def worksheet(self, student: Student) -> Student:
        """Whose data a student is marked on: their own, unless the instructor says that they worked another sheet."""
        return self.draws.get(self.corrections.worked.get(student.id, ("", 0)), student)

    def mark(self, student: Student, submissions: Sequence[Submission]) -> Outcome:
        result = StudentResult(student.id, student.name, tidy_score(self.assignment.max_score))
        dropped = contenders.dropped(submissions)
        marked = [
            self._marked(student, s, self.worksheet(student)) for s in self._to_mark(student, submissions, dropped)
        ]
        # A sheet in doubt that could come out best is shown first, so that the instructor settles it.
        marked.sort(key=lambda one: (-round(one.score + one.at_stake, 4), one.at_stake, one.submission.late))
        entries = account(submissions, dropped, marked[0] if marked else None)
        looks: list[Look] = []
        if marked:
            chosen, problems = marked[0].submission, marked[0].problems
            looks = [*self._unreadable(marked[0]), *self._stale_overrides(student, marked)]
            flags = [*chosen.flags, *choice_flags(marked, submissions, dropped)]
            if other := self._other_worksheet(student, marked):
                looks.append(Look(chosen.source, other, costs_marks=True))
                problems = tuple(replace(problem, flags=()) for problem in problems)
            result = replace(
                result, problems=problems, flags=tuple(flags), source=chosen.source, submitted=chosen.submitted,
                late=chosen.late,
            )  # fmt: skip
        pending = bool(looks) or any(entry.costs_marks for entry in entries)
        unplaced = {entry.source for s in submissions if not s.placed for entry in s.entries}
        entries = [entry if entry.source in unplaced else entry._replace(student=student.id) for entry in entries]
        looks = [look._replace(student=student.id) for look in looks]
        return Outcome(replace(result, pending=pending), entries, looks, marked)

    def _to_mark(
        self, student: Student, submissions: Sequence[Submission], dropped: contenders.Dropped
    ) -> list[Submission]:
        """The contenders. While none of them can be read, the best that can be is shown."""
        if readable := [s for place, s in enumerate(submissions) if s.sheet and place not in dropped]:
            return readable
        if readable := [s for s in submissions if s.sheet]:
            return self._to_mark(student, readable, contenders.dropped(readable))
        return [Submission(BY_HAND, Sheet.blank(len(student.problems)))] if student.id in self.overrides else []

    def _marked(self, student: Student, submission: Submission, worksheet: Student) -> Marked:
        assert submission.sheet
        sheet = with_blanks_queried(submission.sheet, self.assignment.exercises)
        found = [self._problem(student, worksheet, index, sheet) for index in range(len(sheet.answers))]
        doubts = {(index, step): answer for index, (_, more) in enumerate(found) for step, answer in more.items()}
        return Marked(submission, sheet, doubts, tuple(problem for problem, _ in found))

    def _problem(
        self, student: Student, worksheet: Student, index: int, sheet: Sheet
    ) -> tuple[ProblemResult, dict[str, Answer]]:
        """A problem's marks, and the doubts that marking it has raised."""
        exercise, problem, typed = self.assignment.exercises[index], worksheet.problems[index], sheet.answers[index]
        overrides = {
            o.step: o
            for o in self.overrides.get(student.id, ())
            if o.problem == index + 1 and o.made_on in (None, as_typed(typed.get(o.step, NO_ANSWER)))
        }
        answers = typed | {step: Answer(o.answer) for step, o in overrides.items() if o.answer is not None}
        result = mark_problem(exercise, problem, answers, self.distributions)
        lost = [
            exercise.method.steps[s.step] for s in result.steps if s.lost and not s.in_doubt and s.step not in overrides
        ]
        doubts = overlooked(sheet, index, lost, Estimate.of(exercise, problem, self.distributions)) if lost else {}
        if doubts:
            answers |= doubts
            result = mark_problem(exercise, problem, answers, self.distributions)
        result = self.classmates[index].checked(worksheet.id, answers, result)
        if overrides:
            result = replace(result, steps=tuple(_overridden(step, overrides) for step in result.steps))
        return result, doubts

    def _unreadable(self, marked: Marked) -> Iterator[Look]:
        """A look for each answer that cannot be read, and one for all the steps that have the same doubt."""
        by_doubt: dict[str, list[str]] = defaultdict(list)
        for place, step in marked.steps():
            label, answer = self.assignment.label(*place), marked.answer(place)
            if not step.in_doubt or place in marked.left_to_strays:
                continue
            if doubt := marked.doubts.get(place, answer).doubt:
                by_doubt[doubt].append(label)
            else:
                reason = f"{label}: {quote(as_typed(answer))} cannot be read. Settle it with `handfit override`."
                yield Look(marked.submission.source, reason, costs_marks=True)
        for doubt, labels in by_doubt.items():
            reason = f"{listed(labels)} cannot be marked: {doubt}. Mend that, or settle it with `handfit override`."
            yield Look(marked.submission.source, reason, costs_marks=True)

    def _stale_overrides(self, student: Student, marked: Sequence[Marked]) -> Iterator[Look]:
        for override in self.overrides.get(student.id, ()):
            place = override.problem - 1, override.step
            if override.made_on not in (None, *(as_typed(one.answer(place)) for one in marked)):
                then, now = (
                    quote(text) if text else "blank" for text in (override.made_on, marked[0].answer(place).text)
                )
                reason = (
                    f"your override of {self.assignment.label(*place)} was made when the answer was {then}, and now it "
                    f"is {now}. Make it again, or end it with `handfit override --remove`."
                )
                yield Look(marked[0].submission.source, reason, costs_marks=True)

    def _other_worksheet(self, student: Student, marked: Sequence[Marked]) -> str:
        """Say so if the answers fit another of the student's own worksheets better than the one they are marked on."""
        used = self.worksheet(student)
        others = [
            draw for n in range(student.redraws + 1) if (draw := self.draws.get((student.id, n), used)) is not used
        ]
        if not others or self.corrections.worked_on.get(student.id) == work_digest(marked):
            return ""
        best = max(map(self._right_numbers, marked))
        for draw in reversed(others):
            if any(self._right_numbers(self._marked(student, one.submission, draw)) > best for one in marked):
                which = "from before the redraw" if draw is not student else "as it is now"
                return (
                    f"the answers fit this student's worksheet {which}. Say which one to mark them on: "
                    f"`handfit worked DIR {student.id} {student.id}`, with --before-redraw for the old one."
                )
        return ""

    def _right_numbers(self, marked: Marked) -> int:
        methods = [exercise.method for exercise in self.assignment.exercises]
        return sum(
            step.verdict is Verdict.CORRECT and bool(methods[i].steps[name].routes)
            for (i, name), step in marked.steps()
        )


def _overridden(step: StepResult, overrides: Mapping[str, Override]) -> StepResult:
    if override := overrides.get(step.step):
        score = step.score if override.share is None else share_of(step.max_score, override.share)
        return step._replace(score=score, override=override.comment)
    return step
