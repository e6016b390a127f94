"""The table of grades, as grades.csv and grades.xlsx hold it."""

from __future__ import annotations

from collections.abc import Sequence

from handfit.core.assignments.assignment import Assignment
from handfit.grader.results.records import StudentResult


def grade_rows(assignment: Assignment, results: Sequence[StudentResult]) -> list[list[str | float | None]]:
    """A row for each student. One who handed in nothing has no score."""
    labels = assignment.labels()
    rows: list[list[str | float | None]] = [["id", "name", "score", "max_score", "percent", "status", "flags", *labels]]
    for result in results:
        score, flags = result.score, " ".join(dict.fromkeys(flag.kind.value for flag in result.all_flags))
        percent = None if score is None or not result.max_score else round(100 * score / result.max_score, 1)
        steps: list[str | float | None] = [step.score for problem in result.problems for step in problem.steps]
        steps = steps or [None] * len(labels)
        rows.append([result.id, result.name, score, result.max_score, percent, result.status, flags, *steps])
    return rows
