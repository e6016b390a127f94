"""What a worksheet says, for any format."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.folder import ANSWERS
from handfit.core.assignments.form_fields import LETTER, OWN_ID, OWN_NAME, SCRATCH, TICK, field_name
from handfit.core.files.rendering import Format, Renderer
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.formulas.formula import formula
from handfit.core.formulas.rounding import minus
from handfit.core.model.choices import LETTERS
from handfit.core.model.method import Method
from handfit.core.model.options import option_texts
from handfit.core.model.printed_formulas import in_symbols
from handfit.core.model.problem import Problem
from handfit.core.model.reference import Reference
from handfit.core.model.settings import Mode, Variable
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Exercise, Shown
from handfit.core.text.phrases import counted
from handfit.generator.documents.formulas import on_the_way, prints_formula
from handfit.generator.documents.layout import data_strips, lines_of_room
from handfit.generator.documents.shown import shown
from handfit.generator.regression import plots
from handfit.generator.regression.anova_table import anova_table, cells_to_fill
from handfit.generator.regression.instructions import (
    Rounding,
    settings_note,
    settings_notes,
    shared_rounding,
    whole_rule,
)
from handfit.generator.regression.lookup_tables import LookupTables


def column_heading(method: Method, column: str, form: Format) -> Markup:
    step = method.steps[column]
    return form.heading(partial(in_symbols, method, formula(step.heading or step.formula.text)))


def definition(method: Method, step: Step, form: Format) -> Markup:
    """A step's formula, such as `b = SP/SSx`, typeset."""
    if equation := step.equation:
        slope, intercept = equation.slope.step, equation.intercept.step
        left = equation.left
        right = formula(f"{slope} * x + {intercept}" if equation.slope_first else f"{intercept} + {slope} * x")
    else:
        left, right = step.symbol, method.printed_route(step).formula
    return form.typeset(lambda d: d.join(d.symbol(left), d.operator("="), in_symbols(method, right, d)))


def due_text(assignment: Assignment) -> str:
    due = assignment.due_time
    return f"{due.day} {due:%B %Y, %H:%M} ({assignment.timezone or due.tzname()})" if due else ""


def how_to_hand_in(assignment: Assignment, form: str) -> str:
    where = f"this PDF or {ANSWERS}" if form == "pdf" else ANSWERS
    if assignment.mode is Mode.PRACTICE:
        if assignment.url:
            return "This is practice, with nothing to hand in. Check your answers on the self-check page."
        return (
            f"This is practice, with nothing to hand in. Type your answers into {where}, and run handfit check on it."
        )
    if form == "html":
        return "Type each answer in its box. Then save your answer sheet, below the last step, and hand that in."
    if assignment.mode is Mode.EXAM and form == "pdf":
        return "Write or type each answer in the space beside its question, and hand in this paper or the saved PDF."
    if assignment.mode is Mode.EXAM:
        return "Write each answer in the space beside its question, and hand in this paper."
    if assignment.url:
        return f"To hand in, type your answers on the self-check page or into {where}, and submit the saved file."
    if form == "pdf":
        return f"To hand in, type your answers into the boxes of {where}, save that file, and submit it."
    return f"To hand in, type your answers into your answer sheet, {ANSWERS}, and submit that file."


class Worksheets:
    """An assignment's worksheets in one format. What the whole class shares is worked out once."""

    def __init__(self, assignment: Assignment, render: Renderer, distributions: Distributions = COMPUTED) -> None:
        self.assignment, self.render, self.distributions = assignment, render, distributions
        self.tables = LookupTables(assignment.exercises, distributions)

    def values(self, student: Student, link: str | None = None) -> dict[str, Any]:
        """What the worksheet template is given."""
        return self.shared | {
            "student": {"id": student.id, "name": student.name},
            "version": f"Version {student.version}" if student.version else "",
            "problems": [self.problem(i, problem) for i, problem in enumerate(student.problems)],
            "lookup_tables": self.tables.of(student.problems),
            "link": link,
            "qr_code": _qr_code(link) if link else None,
        }

    def problem(self, index: int, problem: Problem) -> dict[str, Any]:
        exercise, common = self.assignment.exercises[index], self.common[index]
        options = self._options(exercise.method, problem)
        steps = [
            view | {"options": list(zip(LETTERS, options[view["id"]], strict=False))} if view["id"] in options else view
            for view in common["steps"]
        ]
        rows = [(str(i), minus(x), minus(y)) for i, (x, y) in enumerate(zip(problem.x, problem.y, strict=True), 1)]
        own: dict[str, Any] = {"rows": rows, "strips": [] if common["tables"] else data_strips(rows), "steps": steps}
        own["given"] = {name: minus(text) for name, text in problem.given.items()}
        return common | shown(exercise, problem, index + 1, self.render) | own

    def _options(self, method: Method, problem: Problem) -> dict[str, list[str]]:
        """The options of each question, in one student's words and order."""
        if not (questions := [step for step in method.asked if step.options]):
            return {}
        reference = Reference(method, problem, self.distributions)
        return {step.id: option_texts(reference, step, problem.option_order[step.id]) for step in questions}

    @cached_property
    def shared(self) -> dict[str, Any]:
        assignment = self.assignment
        return {
            "title": assignment.title,
            "paper": assignment.paper,
            "compact": assignment.compact,
            "due": due_text(assignment),
            "total": counted(assignment.max_score, "point"),
            "hand_in": how_to_hand_in(assignment, self.render.form),
            "rounding": self._rounding.shared,
            "own_fields": {"name": OWN_NAME, "id": OWN_ID},
        }

    @cached_property
    def _rounding(self) -> Rounding:
        methods = self.assignment.methods
        return shared_rounding(methods) if self.assignment.compact else Rounding("", list(map(whole_rule, methods)))

    @cached_property
    def common(self) -> list[dict[str, Any]]:
        return [self._common(index, exercise) for index, exercise in enumerate(self.assignment.exercises)]

    def _common(self, index: int, exercise: Exercise) -> dict[str, Any]:
        method = exercise.method
        table_points = sum(method.points.get(column, 0) for column in exercise.columns)
        has_table = exercise.shows_data and (Shown.TABLE in exercise.show or exercise.marks_table)
        tables, steps = exercise.working_tables if has_table else [], list(self._steps(index, exercise))
        return {
            "number": index + 1,
            "title": exercise.title,
            "points": counted(sum(method.points.values()), "point"),
            "x": self._variable(index, "x", exercise.x),
            "y": self._variable(index, "y", exercise.y),
            "tables": [[self._column(index, column) for column in table] for table in tables],
            "table_points": counted(table_points, "point") if exercise.marks_table else "",
            "grid": plots.grid(exercise, index + 1, self.render.own) if Shown.GRID in exercise.show else None,
            "rounding": whole_rule(method),
            "own_rounding": self._rounding.own[index],
            "notes": settings_notes(exercise),
            "settings": settings_note(exercise),
            "steps": steps,
            "anova": anova_table(exercise, steps, self.assignment.compact),
            "given": {},
        }

    def _field(self, index: int, step: str) -> str:
        return field_name(len(self.assignment.exercises), index, step)

    def _variable(self, index: int, name: str, variable: Variable) -> dict[str, str]:
        return {
            "name": variable.heading,
            "symbol": self.render.format.symbol(self.assignment.methods[index].symbols[name]),
            "heading": "" if variable.heading == name else variable.heading,
            "sum_field": f"{SCRATCH}{self._field(index, name)}-sum",
        }

    def _column(self, index: int, column: str) -> dict[str, str]:
        method, field = self.assignment.methods[index], self._field(index, column)
        return {
            "field": field if column in method.asked_ids else SCRATCH + field,
            "sum_field": f"{SCRATCH}{field}-sum",
            "id": column,
            "name": method.steps[column].name,
            "heading": column_heading(method, column, self.render.format),
            "label": method.labels[column] if column in method.asked_ids else "",
        }

    def _steps(self, index: int, exercise: Exercise) -> Iterator[dict[str, object]]:
        method, form = exercise.method, self.render.format
        scratch, in_anova = on_the_way(method, method.asked), cells_to_fill(exercise)
        for step in method.asked:
            field = self._field(index, step.id)
            yield {
                "id": step.id,
                "field": field + LETTER if step.kind is Kind.MEANING else field,
                "ticks": {letter: field + TICK + letter for letter in LETTERS[: len(step.options)]},
                "number": method.step_numbers.get(step.id),
                "kind": step.kind.name.lower(),
                "name": step.title,
                "label": self.assignment.label(index, step.id),
                "symbol": form.symbol(step.symbol) if step.routes else method.labels[step.id],
                "formula": definition(method, step, form) if prints_formula(method, step) else None,
                "scratch": [definition(method, other, form) for other in scratch[step.id]],
                "points": counted(method.points[step.id], "point"),
                "options": [],
                "in_anova": step.id in in_anova,
                "room": lines_of_room(exercise, step, self.assignment.compact),
            }


def _qr_code(link: str) -> plots.Picture:
    import segno

    svg = segno.make(link, error="m", micro=False, mask=2).svg_inline(omitsize=True, border=2, light="#fff")
    svg = svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="QR code" ', 1)
    return plots.Picture("qr-code.svg", "A QR code that opens this worksheet on the self-check page.", svg)
