"""What a worksheet says, for any format."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.files.rendering import Format, Renderer
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.formulas.formula import formula
from handfit.core.formulas.rounding import minus
from handfit.core.model.choices import LETTERS
from handfit.core.model.method import Method
from handfit.core.model.printed_formulas import in_symbols
from handfit.core.model.problem import Problem
from handfit.core.model.settings import Variable
from handfit.core.model.steps import Step
from handfit.core.regression.exercise import Exercise
from handfit.core.text.phrases import counted, paragraph
from handfit.generator.documents.lookup_tables import lookup_tables
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.regression import plots
from handfit.generator.regression.instructions import bounds_rule, rounding_rule, settings_note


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


class Worksheets:
    """An assignment's worksheets in one format. What the whole class shares is worked out once."""

    def __init__(self, assignment: Assignment, render: Renderer, distributions: Distributions = COMPUTED) -> None:
        self.assignment, self.render, self.distributions = assignment, render, distributions

    def values(self, student: Student, link: str | None = None) -> dict[str, Any]:
        """What the worksheet template is given."""
        problems = [self.problem(i, problem) for i, problem in enumerate(student.problems)]
        return self.shared | {
            "student": {"id": student.id, "name": student.name},
            "problems": problems,
            "link": link,
            "qr_code": _qr_code(link) if link else None,
        }

    def problem(self, index: int, problem: Problem) -> dict[str, Any]:
        exercise, common = self.assignment.exercises[index], self.common[index]
        steps = [
            view
            | {
                "options": list(
                    zip(LETTERS, exercise.method.option_texts(step, problem.option_order[step.id]), strict=True)
                )
            }
            if step.id in problem.option_order
            else view
            for step, view in zip(exercise.method.asked, common["steps"], strict=True)
        ]
        rows = [(str(i), minus(x), minus(y)) for i, (x, y) in enumerate(zip(problem.x, problem.y, strict=True), 1)]
        return common | {"story": story_paragraphs(exercise, len(rows)), "rows": rows, "steps": steps}

    @cached_property
    def shared(self) -> dict[str, Any]:
        assignment = self.assignment
        return {
            "title": assignment.title,
            "paper": assignment.paper,
            "due": due_text(assignment),
            "total": counted(assignment.max_score, "point"),
            "lookup_tables": list(lookup_tables(assignment.exercises, self.distributions)),
        }

    @cached_property
    def common(self) -> list[dict[str, Any]]:
        return [self._common(index, exercise) for index, exercise in enumerate(self.assignment.exercises)]

    def _common(self, index: int, exercise: Exercise) -> dict[str, Any]:
        method = exercise.method
        table_points = sum(method.points.get(column, 0) for column in exercise.columns)
        return {
            "number": index + 1,
            "title": exercise.title,
            "x": self._variable(method, "x", exercise.x),
            "y": self._variable(method, "y", exercise.y),
            "tables": [[self._column(method, column) for column in table] for table in exercise.working_tables],
            "table_points": counted(table_points, "point") if exercise.marks_table else "",
            "grid": plots.grid(exercise, index + 1, self.render.own),
            "rounding": paragraph(rounding_rule(method), bounds_rule(method)),
            "settings": settings_note(exercise),
            "steps": list(self._steps(index, method)),
        }

    def _variable(self, method: Method, name: str, variable: Variable) -> dict[str, str]:
        heading = "" if variable.heading == name else variable.heading
        return {"symbol": self.render.format.symbol(method.symbols[name]), "heading": heading}

    def _column(self, method: Method, column: str) -> dict[str, str]:
        return {
            "id": column,
            "name": method.steps[column].name,
            "heading": column_heading(method, column, self.render.format),
            "label": method.labels[column] if column in method.asked_ids else "",
        }

    def _steps(self, index: int, method: Method) -> Iterator[dict[str, object]]:
        """Each formula of the scratch work is printed once, at the first step that needs it."""
        form, shows_formulas = self.render.format, method.settings.shows_formulas
        given: set[Step] = set()
        for step in method.asked:
            scratch = [other for other in method.scratch(step) if other not in given]
            given.update(scratch)
            has_formula = (step.routes or step.equation) and not step.speaks_for_itself and not step.in_words
            yield {
                "id": step.id,
                "number": method.step_numbers.get(step.id),
                "kind": step.kind.name.lower(),
                "name": step.title,
                "label": self.assignment.label(index, step.id),
                "symbol": form.symbol(step.symbol) if step.routes else method.labels[step.id],
                "formula": definition(method, step, form) if shows_formulas and has_formula else None,
                "scratch": [definition(method, other, form) for other in scratch] if shows_formulas else [],
                "points": counted(method.points[step.id], "point"),
                "options": [],
            }


def _qr_code(link: str) -> plots.Picture:
    import segno

    svg = segno.make(link, error="m", micro=False, mask=2).svg_inline(omitsize=True, border=2, light="#fff")
    svg = svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="QR code" ', 1)
    return plots.Picture("qr-code.svg", "A QR code that opens this worksheet on the self-check page.", svg)
