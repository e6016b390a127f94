"""Views of the results for people: the grade table, a student's feedback page, and the class report."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from handfit.core.assignment import Assignment, Student
from handfit.core.exercise import Verdict
from handfit.core.problem import Reference
from handfit.core.rendering import Renderer
from handfit.core.rounding import minus
from handfit.grader.results import Entry, Fate, Look, StepResult, StudentResult

BANDS = 10
MOST_NAMES = 60
MOST_LISTED = 2000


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
    problems = []
    for exercise, problem, marked in zip(assignment.exercises, worksheet.problems, result.problems, strict=True):
        key = (
            Reference(exercise, problem) if any(step.verdict is not Verdict.CORRECT for step in marked.steps) else None
        )
        steps = [
            (
                step.title, found.label if step.routes else "", found.answer[:400], found.verdict.value,
                f"{found.score:g}/{found.max_score:g}", found.feedback.removeprefix("Correct.").strip(), found.override,
                minus(key.answer(step)) if key and found.verdict is not Verdict.CORRECT else "",
            )
            for step, found in zip(exercise.method.asked, marked.steps, strict=True)
        ]  # fmt: skip
        data = [[exercise.method.labels[v], *map(minus, getattr(problem, v))] for v in "xy"]
        problems.append({"title": exercise.title, "data": data, "steps": steps})
    return render(
        "feedback.html", title=assignment.title, student={"id": result.id, "name": result.name},
        score=result.score, max_score=result.max_score, late=result.late, pending=result.pending, problems=problems,
    )  # fmt: skip


class Mistaken(NamedTuple):
    """A mistake at a step, with who made it, and the feedback that one of them got."""

    label: str
    mistake: str
    example: str
    students: list[StudentResult]


def commonest_mistakes(results: Sequence[StudentResult]) -> list[Mistaken]:
    found: dict[tuple[str, str], Mistaken] = {}
    for result in results:
        for label, step in result.labelled_steps():
            if step.mistake:
                found.setdefault(
                    (label, step.mistake), Mistaken(label, step.mistake, step.feedback, [])
                ).students.append(result)
    return sorted(found.values(), key=lambda mistaken: -len(mistaken.students))


def first_errors(results: Sequence[StudentResult]) -> Counter[str]:
    """How many students lost their first mark of a problem at each step."""
    firsts: Counter[str] = Counter()
    for result in results:
        for number, problem in enumerate(result.problems, 1):
            if lost := next((step for step in problem.steps if step.lost), None):
                firsts[f"{number}.{lost.label}" if len(result.problems) > 1 else lost.label] += 1
    return firsts


def _who(students: Sequence[StudentResult]) -> str:
    names = ", ".join(f"{s.name} ({s.id})" if s.name else s.id for s in students[:MOST_NAMES])
    return names + f", and {len(students) - MOST_NAMES:,} more" * (len(students) > MOST_NAMES)


def _by_step(assignment: Assignment, marked: Sequence[StudentResult]) -> list[dict[str, Any]]:
    found: dict[str, list[StepResult]] = defaultdict(list)
    for result in marked:
        for label, step in result.labelled_steps():
            found[label].append(step)
    firsts = first_errors(marked)
    names = [step.name for exercise in assignment.exercises for step in exercise.method.asked]
    return [
        {
            "label": label, "name": name, "first": firsts[label],
            "success": round(100 * sum(step.score == step.max_score for step in steps) / len(steps)),
            "verdicts": list(map(Counter(step.verdict for step in steps).__getitem__, Verdict)),
        }
        for name, (label, steps) in zip(names, found.items(), strict=False)
    ]  # fmt: skip


def _by_fate(account: Sequence[Entry]) -> list[dict[str, Any]]:
    groups = {fate: [entry for entry in account if entry.fate is fate] for fate in Fate}
    return [
        {
            "fate": fate.value, "count": len(entries), "unlisted": max(0, len(entries) - MOST_LISTED),
            "rows": [[entry.source, entry.student or "", entry.reason] for entry in entries[:MOST_LISTED]],
        }
        for fate, entries in groups.items()
        if entries
    ]  # fmt: skip


def class_report(
    render: Renderer,
    assignment: Assignment,
    results: Sequence[StudentResult],
    looks: Sequence[Look],
    account: Sequence[Entry],
) -> str:
    marked = [result for result in results if result.problems and not result.pending]
    scores = [result.score or 0 for result in marked]
    bands = Counter(min(int(BANDS * score / (assignment.max_score or 1) + 1e-9), BANDS - 1) for score in scores)
    steps = _by_step(assignment, marked)
    flags = [[_who([r]), flag.kind.replace("_", " "), flag.evidence] for r in results for flag in r.all_flags]
    return render(
        "report.html", title=assignment.title, students=len(results), marked=len(marked),
        max_score=assignment.max_score,
        mean=round(fmean(scores), 2) if scores else None, median=median(scores) if scores else None,
        bands=[(f"{100 * band // BANDS}–{100 * (band + 1) // BANDS}%", bands[band]) for band in range(BANDS)],
        steps=steps, verdicts=[verdict.value for verdict in Verdict],
        reteach=sorted((step for step in steps if step["first"]), key=lambda step: -step["first"])[:3],
        mistakes=[
            {"label": m.label, "id": m.mistake, "example": m.example, "count": len(m.students), "who": _who(m.students)}
            for m in commonest_mistakes(marked)
        ],
        flags=flags[:MOST_LISTED], looks=[[k.source, k.student or "", k.reason] for k in looks[:MOST_LISTED]],
        unlisted=max(0, len(flags) - MOST_LISTED) + max(0, len(looks) - MOST_LISTED),
        missing=_who([r for r in results if r.status == "missing"]), late=_who([r for r in marked if r.late]),
        pending=_who([r for r in results if r.pending]), account=_by_fate(account),
    )  # fmt: skip
