"""Mark one student of a class: choose among their submissions, check for copying, and apply overrides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from handfit.core.assignment import Assignment, Student
from handfit.core.distributions import COMPUTED, Distributions
from handfit.core.errors import listed, quote
from handfit.core.exercise import Verdict
from handfit.core.problem import Problem
from handfit.grader.copying import Classmates
from handfit.grader.corrections import Corrections, Override
from handfit.grader.intake import Submission
from handfit.grader.marking import mark_problem
from handfit.grader.results import Flag, Look, ProblemResult, StudentResult, tidy_score
from handfit.grader.sheets import Answer, Sheet


def contenders(submissions: Sequence[Submission]) -> list[Submission]:
    """The submissions that may count, of which the best scored does.

    Of those that a service vouches for, only the latest on time is kept. Late work contends only if no such work
    was on time, so an id typed by somebody else can never lower a grade.
    """
    safe = any(s.verified and not s.late for s in submissions)
    pool = [s for s in submissions if not (safe and s.late)]
    latest: dict[str, Submission] = {}
    for submission in sorted((s for s in pool if s.verified and s.order), key=lambda s: s.order or ("", 0)):
        latest[(submission.order or ("", 0))[0]] = submission
    distinct: list[Submission] = []
    for submission in sorted(
        [*latest.values(), *(s for s in pool if not (s.verified and s.order))], key=lambda s: s.late
    ):
        if all(submission.sheet.typed != other.sheet.typed for other in distinct):
            distinct.append(submission)
    return distinct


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

    def mark(self, student: Student, submissions: Sequence[Submission]) -> tuple[StudentResult, list[Look]]:
        result = StudentResult(student.id, student.name, tidy_score(self.assignment.max_score))
        if not submissions and student.id in self.overrides:
            submissions = [Submission("entered by hand", Sheet([{} for _ in student.problems]))]
        if not submissions:
            return result, []
        marked = [(submission, self._problems(student, submission.sheet)) for submission in contenders(submissions)]
        chosen, problems = max(marked, key=lambda pair: sum(problem.score for problem in pair[1]))
        flags = [*chosen.flags, *_repeat_flags(chosen, marked, submissions)]
        result = replace(
            result,
            problems=problems,
            flags=tuple(flags),
            source=chosen.source,
            submitted=chosen.submitted,
            late=chosen.late,
        )
        return result, list(_looks(result, chosen.sheet))

    def _problems(self, student: Student, sheet: Sheet) -> tuple[ProblemResult, ...]:
        worked = self.worksheet(student)
        return tuple(
            self._problem(student, worked.id, index, problem, answers)
            for index, (problem, answers) in enumerate(zip(worked.problems, sheet.answers, strict=True))
        )

    def _problem(
        self, student: Student, owner: str, index: int, problem: Problem, answers: dict[str, Answer]
    ) -> ProblemResult:
        overrides = {o.step: o for o in self.overrides.get(student.id, ()) if o.problem == index + 1}
        answers = answers | {step: Answer(o.answer) for step, o in overrides.items() if o.answer is not None}
        result = mark_problem(self.assignment.exercises[index], problem, answers, self.distributions)
        result = self.classmates[index].checked(owner, answers, result)
        if not overrides:
            return result
        steps = list(result.steps)
        for place, step in enumerate(steps):
            if override := overrides.get(step.step):
                score = step.score if override.share is None else tidy_score(override.share * step.max_score)
                steps[place] = step._replace(score=score, override=override.comment)
        return replace(result, steps=tuple(steps))


def _repeat_flags(
    chosen: Submission, marked: Sequence[tuple[Submission, Sequence[ProblemResult]]], submissions: Sequence[Submission]
) -> Iterator[Flag]:
    if len(marked) > 1:
        scores = [f"{s.source} ({sum(p.score for p in problems):g}{', late' * s.late})" for s, problems in marked]
        yield Flag(
            "repeated", f"Nothing reliable says which is the last word, so the best score counts: {listed(scores)}."
        )
    contending = [submission for submission, _ in marked]
    if not chosen.late and (
        late := [s for s in submissions if s.late and s not in contending and s.sheet.typed != chosen.sheet.typed]
    ):
        yield Flag("late_not_counted", f"{late[-1].source} came late, so the work that was on time counts.")


def _looks(result: StudentResult, sheet: Sheet) -> Iterator[Look]:
    """Marks that would be lost to how something was typed."""
    steps = [(label, step) for label, step in result.labelled_steps() if step.override is None]
    for label, step in steps:
        if Verdict.UNREADABLE in (step.verdict, *step.cells):
            yield Look(
                result.source,
                f"{label}: {quote(step.answer)} cannot be read. Settle it with `handfit override`.",
                result.id,
                True,
            )
    strays = [stray for stray in sheet.strays if any(map(str.isdigit, stray.text))]
    if strays and any(step.verdict is Verdict.BLANK for _, step in steps):
        reason = f"some steps are blank, and line {strays[0].line} has no known label: {quote(strays[0].text)}."
        yield Look(result.source, reason, result.id)
