"""The answers on paper, for marking by hand."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.exported import Exported, destination
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.pdf import compile_pdf, drawable, needs_system_fonts
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.rounding import minus
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.worked_steps import stated
from handfit.core.text.phrases import counted
from handfit.generator.documents.student_files import check_fonts, instructors_text

HOLDS_DATA = ("key.pdf",)
MOST_STUDENTS = 5000
CHARACTERS_ACROSS = 175
"""The room for answers in a student's row. Further steps go into another table."""
VERSIONS_UPRIGHT = 5


def export_key(folder: PathLike, out: PathLike | None = None) -> Exported:
    """The answers as a PDF to print. Versions stand side by side, and students with their own data get a row each."""
    assignment, own = Assignment.load(Path(folder)), Assignment.templates(Path(folder))
    by_student = not assignment.versions and not all(exercise.is_fixed for exercise in assignment.exercises)
    if by_student and len(assignment.students) > MOST_STUDENTS:
        raise HandfitError(f"a printed key has a limit of {MOST_STUDENTS:,} students. Use instructor/key.csv.", folder)
    problems = [_problem(assignment, index) for index in range(len(assignment.exercises))]
    guides = (part["guide"] for problem in problems for part in problem["by_hand"])
    check_fonts(" ".join([instructors_text(assignment), *guides]).replace("\n", " "))
    source = Renderer("pdf", own)(
        "key.typ", title=assignment.title, paper=assignment.paper, points=counted(assignment.max_score, "point"),
        problems=problems, by_student=by_student, sideways=by_student or assignment.version_count > VERSIONS_UPRIGHT,
    )  # fmt: skip
    disk.replace(path := destination(folder, out, "key.pdf"), compile_pdf(source, needs_system_fonts(source), own))
    return Exported(path, ["It has the answers. Keep it from students."])


def _problem(assignment: Assignment, index: int) -> dict[str, Any]:
    exercise, holders = assignment.exercises[index], assignment.worksheets
    method = exercise.method
    keys = [Reference(method, holder.problems[index]) for holder in holders]
    steps = [step for step in method.asked if step.kind is not Kind.BY_HAND]
    view: dict[str, Any] = {
        "title": exercise.title, "across": [], "rows": [], "tables": [],
        "by_hand": [_named(keys[0], step) | {"guide": step.guide} for step in method.asked if step not in steps],
    }  # fmt: skip
    if assignment.versions:
        rows = [_named(keys[0], step) | {"answers": [minus(key.answer(step)) for key in keys]} for step in steps]
        return view | {"across": assignment.version_letters, "rows": rows}
    if exercise.is_fixed:
        rows = [_named(keys[0], step) | {"answers": [_shared_answer(keys, step)]} for step in steps]
        return view | {"across": ["Answer"], "rows": rows}
    return view | {"tables": _tables(holders, keys, steps)}


def _named(key: Reference, step: Step) -> dict[str, str]:
    method = key.method
    return {
        "number": str(method.step_numbers.get(step.id, "")), "name": step.title,
        "label": method.labels[step.id] if step.routes else "", "points": f"{method.points[step.id]:g}",
    }  # fmt: skip


def _shared_answer(keys: Sequence[Reference], step: Step) -> str:
    """Students with the same data can still have the options in another order. Then only the words are the same."""
    if step.kind is not Kind.MEANING:
        return minus(keys[0].answer(step))
    lettered = stated(keys[0], step)
    if len({key.answer(step) for key in keys}) == 1:
        return lettered
    return f"{lettered.partition('. ')[2]} (Its letter differs by student.)"


def _tables(students: Sequence[Student], keys: Sequence[Reference], steps: Sequence[Step]) -> list[list[list[str]]]:
    """Tables with a row for each student, and as many steps in each as the page has room for."""
    method, room = keys[0].method, 0
    who = [["Id", *(_printed(s.id, "?") for s in students)]]
    who += [["Name", *(_printed(s.name, "") for s in students)]] if any(s.name for s in students) else []
    tables: list[list[list[str]]] = []
    for step in steps:
        number, label = method.step_numbers.get(step.id), method.labels[step.id]
        column = [f"{number}. {label}" if number else label, *(minus(key.answer(step)) for key in keys)]
        width = max(map(len, column)) + 2
        if width > room:
            tables.append(list(who))
            room = CHARACTERS_ACROSS
        tables[-1].append(column)
        room -= width
    return [[list(row) for row in zip(*columns, strict=True)] for columns in tables]


def _printed(text: str, otherwise: str) -> str:
    return text if drawable(text) else otherwise
