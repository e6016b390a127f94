"""What each student's feedback says, in whatever format, and its HTML page."""

from contextlib import suppress
from typing import Any, NamedTuple

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.feedback import sentences
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.formula import DATA
from handfit.core.formulas.rounding import minus
from handfit.core.marking.readings import Choice
from handfit.core.model.printed_formulas import formula_text
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.verdicts import Verdict
from handfit.core.model.worked_steps import lettered, stated
from handfit.core.text.phrases import paragraph
from handfit.grader.answers.numbers import Unreadable
from handfit.grader.answers.reading import read_answer
from handfit.grader.results.records import OVERRIDDEN, UNMARKED, StepResult, StudentResult, shown_score

NOT_FINAL = "This score is not final. Your instructor has still to look at part of your work."
VERDICT_WORDS = {OVERRIDDEN: "instructor’s mark", Verdict.PENDING.value: "waiting"}


class StepRow(NamedTuple):
    """One step on the page. An instructor's own template may unpack it, so the order of its fields is fixed."""

    name: str
    label: str
    answer: str
    verdict: str
    points: str
    explanation: str
    comment: str | None
    right_answer: str


class Mark(NamedTuple):
    """One step in the words that every format prints. A column of the working table has no `number`.

    `style` is the verdict that gives `verdict` its colour. `calculation` is a heading, and then its lines.
    """

    step: str
    number: int | None
    question: str
    label: str
    answer: str
    verdict: str
    style: str
    points: str
    explanation: str
    right_answer: str
    calculation: tuple[str, ...]
    comment: str


def feedback_page(render: Renderer, assignment: Assignment, worksheet: Student, result: StudentResult) -> str:
    return render("feedback.html", **feedback_values(assignment, worksheet, result))


def feedback_values(assignment: Assignment, worksheet: Student, result: StudentResult) -> dict[str, Any]:
    """A feedback template's values, some only for an instructor's own. A total set by hand may have no problems."""
    problems = []
    for exercise, problem, marked in zip(assignment.exercises, worksheet.problems, result.problems, strict=False):
        method, key = exercise.method, Reference(exercise.method, problem)
        steps = [_row(key, step, found) for step, found in zip(method.asked, marked.steps, strict=True)]
        given = [(_label(method.steps[name], key), minus(text)) for name, text in problem.given.items()]
        problems.append({
            "title": exercise.title,
            "data": [[method.labels[v], *map(minus, getattr(problem, v))] for v in DATA if problem.x],
            "given": given,
            "given_in_words": _in_words(given),
            "marks": [_mark(key, found, row) for found, row in zip(marked.steps, steps, strict=True)],
            "steps": steps,
        })  # fmt: skip
    return {
        "title": assignment.title, "student": {"id": result.id, "name": result.name}, "problems": problems,
        "score": result.score, "shown_score": shown_score(result.score or 0), "max_score": result.max_score,
        "late": result.late, "pending": result.pending, "version": result.version, "adjustment": result.adjustment,
        "after_score": _after_score(result),
        "notices": [text for text in (NOT_FINAL if result.pending else "", result.adjustment) if text],
    }  # fmt: skip


def _after_score(result: StudentResult) -> str:
    so_far = " so far" if result.pending else ""
    version = f" · version {result.version}" if result.version else ""
    return so_far + version + (" · handed in late" if result.late else "")


def _in_words(given: list[tuple[str, str]]) -> str:
    statements = [f"{label}\xa0{value}" if value.startswith("<") else f"{label}\xa0= {value}" for label, value in given]
    return f"You were given: {'; '.join(statements)}." if given else ""


def _mark(key: Reference, found: StepResult, row: StepRow) -> Mark:
    number = key.method.step_numbers.get(found.step)
    if row.name[-1] in ".?!:":
        question = f"{row.name} {row.label}:" if row.label else row.name
    else:
        question = f"{row.name}, {row.label}:" if row.label else f"{row.name}:"
    source = "From your data" if key.problem.x else "From the values given"
    return Mark(
        step=found.step,
        number=number,
        question=question if number else f"Table: {question}",
        label=row.label,
        answer=row.answer,
        verdict=VERDICT_WORDS.get(row.verdict, row.verdict),
        style="unchecked" if row.verdict in (Verdict.PENDING.value, UNMARKED) else row.verdict,
        points=row.points,
        explanation=row.explanation,
        right_answer=row.right_answer and f"{source if row.label else 'The right answer'}: {row.right_answer}",
        calculation=found.calculation,
        comment=f"Your instructor: {row.comment}" if row.comment else "",
    )


def _label(given: Step, key: Reference) -> str:
    """A value that is never asked has a symbol that no student has met."""
    return key.method.labels[given.id] if given.askable else given.name


def _row(key: Reference, step: Step, found: StepResult) -> StepRow:
    method, answer, explanation = key.method, found.answer[:400], found.explanation
    if step.kind is Kind.MEANING and found.verdict in (Verdict.CORRECT, Verdict.WRONG):
        with suppress(Unreadable):
            if isinstance(choice := read_answer(method, step, found.answer, key.problem), Choice):
                answer = lettered(key, step, choice.place)
    if step.kind is Kind.BY_HAND:
        return StepRow(
            step.title,
            "",
            found.answer,
            found.outcome,
            found.points,
            "" if found.set_by_hand else found.feedback,
            found.override,
            "",
        )
    is_right = found.verdict is Verdict.CORRECT or (found.set_by_hand and not found.lost)
    if step.routes and not is_right and not method.shows_formula(step):
        explanation = paragraph(explanation, sentences.FORMULA_IS.format(formula=formula_text(method, step)))
    label, right = found.label if step.routes else "", "" if is_right else stated(key, step)
    return StepRow(step.title, label, answer, found.outcome, found.points, explanation, found.override, right)
