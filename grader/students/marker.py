"""Mark one student of a class: choose among their submissions, apply decisions by hand, and say what is in doubt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import listed
from handfit.core.text.safe import quote
from handfit.grader.answers.sheets import Answer, Sheet
from handfit.grader.answers.strays import overlooked, with_blanks_queried
from handfit.grader.results.records import Entry, Fate, Look, ProblemResult, StudentResult, tidy_score
from handfit.grader.results.scoring import mark_problem
from handfit.grader.students import contenders, overrides
from handfit.grader.students.accounting import Marked, account, choice_flags
from handfit.grader.students.attempts import Submission
from handfit.grader.students.copying import Classmates
from handfit.grader.students.corrections import Corrections, Override

BY_HAND = "entered by hand"


class MarkedStudent(NamedTuple):
    """`entries` account for the student's submissions, and `looks` are about single answers.

    `marked` has the submissions that contended, with the one that counts first.
    """

    result: StudentResult
    entries: list[Entry]
    looks: list[Look]
    marked: list[Marked]


def work_digest(student: Student, marked: Sequence[Marked]) -> str:
    """What a decision on which worksheet a student worked is made on: their answers, and their draws so far."""
    work = sorted(contenders.fingerprint(one.submission) for one in marked)
    return sha256(repr((student.redraws, work)).encode(errors="replace")).hexdigest()[:12]


class Marker:
    """`handed_in` has the ids of the students who have any work, where that is known."""

    def __init__(
        self, assignment: Assignment, corrections: Corrections, distributions: Distributions = COMPUTED,
        handed_in: Collection[str] | None = None,
    ) -> None:  # fmt: skip
        self.assignment, self.corrections, self.distributions = assignment, corrections, distributions
        self.handed_in = handed_in
        self.draws = {(s.id, s.redraws): s for s in (*assignment.replaced, *assignment.students)}
        self.classmates = [
            Classmates(
                exercise, {} if exercise.data else {s.id: s.problems[index] for s in assignment.students}, distributions
            )
            for index, exercise in enumerate(assignment.exercises)
        ]
        self.overrides: dict[str, list[Override]] = defaultdict(list)
        for override in corrections.overrides:
            self.overrides[override.student].append(override)

    def worksheet(self, student: Student) -> Student:
        """Whose data a student is marked on: their own, unless the instructor says that they worked another sheet."""
        return self.draws.get(self.corrections.worked.get(student.id, ("", 0)), student)

    def mark(self, student: Student, submissions: Sequence[Submission]) -> MarkedStudent:
        result = StudentResult(student.id, student.name, tidy_score(self.assignment.max_score))
        own_overrides = self.overrides.get(student.id, [])
        dropped = contenders.dropped(submissions, self.corrections.set_aside.get(student.id, ()))
        marked = [
            self._marked(student, s, self.worksheet(student)) for s in self._to_mark(student, submissions, dropped)
        ]
        # A sheet in doubt that could come out best is shown first, so that the instructor settles it.
        marked.sort(key=lambda one: (-round(one.score + one.at_stake, 4), one.at_stake, one.submission.late))
        chosen = marked[0] if marked else None
        entries = account(
            submissions, dropped, chosen, overrides.marked_by_hand(own_overrides, chosen) if chosen else set()
        )
        looks: list[Look] = []
        if chosen:
            submission, problems = chosen.submission, chosen.problems
            looks = [*self._unreadable(chosen), *overrides.outdated(self.assignment, own_overrides, chosen)]
            if other := self._other_worksheet(student, marked):
                looks.append(Look(submission.source, other, costs_marks=True))
                problems = tuple(replace(problem, flags=()) for problem in problems)
            result = replace(
                result, problems=problems, flags=(*submission.flags, *choice_flags(marked, submissions, dropped)),
                source=submission.source, submitted=submission.submitted, late=submission.late,
            )  # fmt: skip
        misfiled = {entry.source: entry for entry in self._misfiled(student, marked)}
        entries = [misfiled.get(entry.source) or entry._replace(student=student.id) for entry in entries]
        pending = bool(looks) or any(entry.costs_marks for entry in entries)
        return MarkedStudent(
            replace(result, pending=pending), entries, [k._replace(student=student.id) for k in looks], marked
        )

    def _to_mark(
        self, student: Student, submissions: Sequence[Submission], dropped: contenders.Dropped
    ) -> list[Submission]:
        """The contenders. While none can be read, the best that can be is shown, or what was entered by hand."""
        contending = [s for place, s in enumerate(submissions) if place not in dropped]
        if readable := [s for s in contending if s.sheet]:
            return readable
        if readable := [s for s in submissions if s.sheet]:
            return self._to_mark(student, readable, contenders.dropped(readable))
        if student.id not in self.overrides:
            return []
        by_hand = Submission(BY_HAND, Sheet.blank(len(student.problems)))
        return [replace(by_hand, late=contending[0].late, submitted=contending[0].submitted) if contending else by_hand]

    def _marked(self, student: Student, submission: Submission, worksheet: Student) -> Marked:
        assert submission.sheet
        sheet = with_blanks_queried(submission.sheet, self.assignment.methods)
        found = [self._problem(student, worksheet, index, sheet) for index in range(len(sheet.answers))]
        doubts = {(index, step): answer for index, (_, more) in enumerate(found) for step, answer in more.items()}
        return Marked(submission, sheet, doubts, tuple(problem for problem, _ in found))

    def _problem(
        self, student: Student, worksheet: Student, index: int, sheet: Sheet
    ) -> tuple[ProblemResult, dict[str, Answer]]:
        """A problem's marks, and the doubts that marking it has raised."""
        exercise, problem, typed = self.assignment.exercises[index], worksheet.problems[index], sheet.answers[index]
        in_force = overrides.in_force(self.overrides.get(student.id, ()), index, typed)
        answers = typed | {step: Answer(o.answer) for step, o in in_force.items() if o.answer is not None}
        result = mark_problem(exercise, problem, answers, self.distributions, explain=True)
        lost = [
            exercise.method.steps[s.step] for s in result.steps if s.lost and not s.in_doubt and s.step not in in_force
        ]
        doubts = overlooked(sheet, index, lost, Values.of(exercise.method, problem, self.distributions)) if lost else {}
        if doubts:
            answers |= doubts
            result = mark_problem(exercise, problem, answers, self.distributions, explain=True)
        result = self.classmates[index].checked(worksheet.id, answers, result)
        if in_force:
            result = replace(result, steps=tuple(overrides.overridden(step, in_force) for step in result.steps))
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
                reason = f"{label}: {quote(answer.as_typed)} cannot be read. Settle it with `handfit override`."
                yield Look(marked.submission.source, reason, costs_marks=True)
        for doubt, labels in by_doubt.items():
            reason = f"{listed(labels)} cannot be marked: {doubt}. Mend that, or settle it with `handfit override`."
            yield Look(marked.submission.source, reason, costs_marks=True)

    def _misfiled(self, student: Student, marked: Sequence[Marked]) -> Iterator[Entry]:
        """Work that only a typed id puts here, and that fits the data of a classmate who has handed in nothing."""
        for one in marked:
            fits = next((problem.fits for problem in one.problems if problem.fits), "")
            if fits and not one.submission.vouched and self.handed_in is not None and fits not in self.handed_in:
                reason = (
                    f"it gives the id {quote(student.id)}, but its answers fit the data of {quote(fits)}, who handed "
                    "in nothing. Say whose it is with `handfit assign`."
                )
                counts = one is marked[0]
                yield Entry(one.submission.source, Fate.NEEDS_A_LOOK, reason, student.id if counts else None, counts)

    def _other_worksheet(self, student: Student, marked: Sequence[Marked]) -> str:
        """Say so if the answers fit another of the student's own worksheets better than the one they are marked on."""
        used = self.worksheet(student)
        if (used is student and not student.redraws) or self.corrections.worked_on.get(student.id) == work_digest(
            student, marked
        ):
            return ""
        best = self.best_fit(student, marked, [used, *self.draws_of(student)])
        if best is used:
            return ""
        if best is student:
            fits = "the answers fit this student's worksheet as it is now."
        else:
            fits = "the answers fit this student's worksheet from before the redraw."
        return (
            f"{fits} Say which one to mark them on: "
            f"`handfit worked DIR {student.id} {student.id}`, with --before-redraw for the old one."
        )

    def draws_of(self, student: Student) -> list[Student]:
        """All the worksheets that a student was issued, the latest first."""
        return [self.draws[student.id, redraws] for redraws in range(student.redraws, -1, -1)]

    def best_fit(self, student: Student, marked: Sequence[Marked], worksheets: Sequence[Student]) -> Student:
        """The first of these worksheets on which a student's sheets have the most numbers right."""
        methods = self.assignment.methods

        def right(submission: Submission, worksheet: Student) -> int:
            steps = self._marked(student, submission, worksheet).steps()
            return sum(
                step.verdict is Verdict.CORRECT and bool(methods[i].steps[name].routes) for (i, name), step in steps
            )

        return max(worksheets, key=lambda sheet: max((right(one.submission, sheet) for one in marked), default=0))
