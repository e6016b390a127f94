"""Each student's marks, for people to read: the table of grades, and a page of feedback."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from handfit.core.assignment import Assignment, Student
from handfit.core.declarations import Kind, Step
from handfit.core.exercise import Verdict
from handfit.core.problem import Reference
from handfit.core.rendering import Renderer
from handfit.core.rounding import minus
from handfit.core.wording import rule
from handfit.core.workings import lettered, stated
from handfit.grader.answers import read_answer
from handfit.grader.feedback import CORRECT
from handfit.grader.numbers import Unreadable
from handfit.grader.overrides import SET_BY_HAND
from handfit.grader.results import StepResult, StudentResult, shown_score


def grade_rows(assignment: Assignment, results: Sequence[StudentResult]) -> list[list[Any]]:
    """A row for each student. One who handed in nothing has no score."""
    labels = assignment.labels()
    rows: list[list[Any]] = [["id", "name", "score", "max_score", "percent", "status", "flags", *labels]]
    for result in results:
        score, flags = result.score, " ".join(dict.fromkeys(flag.kind for flag in result.all_flags))
        percent = None if score is None or not result.max_score else round(100 * score / result.max_score, 1)
        steps: list[Any] = [step.score for problem in result.problems for step in problem.steps]
        steps = steps or [None] * len(labels)
        rows.append([result.id, result.name, score, result.max_score, percent, result.status, flags, *steps])
    return rows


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
