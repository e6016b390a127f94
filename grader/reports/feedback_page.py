"""The page of feedback that each student gets."""

from __future__ import annotations

from contextlib import suppress

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.rounding import minus
from handfit.core.model.printed_formulas import rule
from handfit.core.model.problem import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.worked_steps import lettered, stated
from handfit.core.regression.exercise import Verdict
from handfit.grader.answers.numbers import Unreadable
from handfit.grader.answers.reading import read_answer
from handfit.grader.results.feedback import CORRECT
from handfit.grader.results.records import StepResult, StudentResult, shown_score
from handfit.grader.students.overrides import SET_BY_HAND


def feedback_page(render: Renderer, assignment: Assignment, worksheet: Student, result: StudentResult) -> str:
    """`steps` and `score` are given for an instructor's own template."""
    problems = []
    for exercise, problem, marked in zip(assignment.exercises, worksheet.problems, result.problems, strict=True):
        method, key = exercise.method, Reference(exercise, problem)
        steps = [_row(key, step, found) for step, found in zip(method.asked, marked.steps, strict=True)]
        problems.append({
            "title": exercise.title,
            "data": [[method.labels[v], *map(minus, getattr(problem, v))] for v in "xy"],
            "steps": steps,
            "numbered": [(method.numbers.get(step.id), row) for step, row in zip(method.asked, steps, strict=True)],
        })  # fmt: skip
    return render(
        "feedback.html", title=assignment.title, student={"id": result.id, "name": result.name},
        score=result.score, shown_score=shown_score(result.score or 0), max_score=result.max_score, late=result.late,
        pending=result.pending, problems=problems,
    )  # fmt: skip


def _row(key: Reference, step: Step, found: StepResult) -> tuple[str, str, str, str, str, str, str | None, str]:
    """A step's name, label, answer, verdict, points, feedback, instructor's comment and right answer."""
    answer, words = found.answer[:400], found.feedback.removeprefix(CORRECT).removesuffix(SET_BY_HAND).strip()
    if step.kind is Kind.MEANING and found.verdict in (Verdict.CORRECT, Verdict.WRONG):
        with suppress(Unreadable):
            answer = lettered(key, step, read_answer(key.exercise, step, found.answer, key.problem))
    is_right = found.verdict is Verdict.CORRECT or (found.set_by_hand and not found.lost)
    if step.routes and not is_right and not key.exercise.formulas:
        words += f" The formula is {rule(key.method, step)}."
    right = "" if is_right else stated(key, step)
    return (
        step.title,
        found.label if step.routes else "",
        answer,
        found.outcome,
        found.points,
        words,
        found.override,
        right,
    )
