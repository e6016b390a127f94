"""What a worksheet says, for any format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from markupsafe import Markup

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.files.rendering import Format, Renderer
from handfit.core.formulas.distributions import COMPUTED, TABLE_COLUMNS, Distributions
from handfit.core.formulas.formula import formula
from handfit.core.formulas.rounding import EXTRA_IN_SCRATCH, fixed, minus
from handfit.core.formulas.typeset import Dialect, Printer
from handfit.core.model.method import DEFAULT_DECIMALS, Method
from handfit.core.model.printed_formulas import right_side
from handfit.core.model.problem import LETTERS, Problem
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Exercise, Side
from handfit.core.regression.meanings import option_texts
from handfit.core.regression.steps import FROM_A_TABLE, FROM_F_TABLE, FROM_T_TABLE, TABLES
from handfit.core.text.phrases import counted, listed
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.regression import plots

HEADINGS = {"table_fit": "y_hat", "table_res": "y - y_hat", "table_res2": "(y - y_hat)**2"}
F_AREAS = (0.1, 0.05, 0.025, 0.01)


def column_heading(method: Method, column: str, form: Format) -> Markup:
    tree = formula(HEADINGS.get(column) or method.steps[column].formula.text).tree
    symbols = method.symbols | {"y_hat": method.symbols["table_fit"]}
    return form.heading(lambda dialect: Printer(dialect, symbols, {})(tree))


def definition(method: Method, step: Step, form: Format) -> Markup:
    """`b = SP/SSx`, or just the symbol where the formula would only say it again."""

    def make(dialect: Dialect) -> str:
        if step.kind is Kind.LINE:
            line = formula("b * x + a" if method.notation.slope_first else "a + b * x")
            left, right = dialect.symbol(method.symbols["line_left"]), Printer(dialect, method.symbols, {})(line.tree)
        else:
            left, right = dialect.symbol(step.symbol), right_side(method, step, dialect)
        return left if step.id.startswith("sum_") else dialect.join(left, dialect.operator("="), right)

    return form.typeset(make)


def rounding_rule(exercise: Exercise) -> list[str]:
    """The rule that the grader applies, in plain sentences."""
    method = exercise.method
    usual = exercise.decimals.get("default", DEFAULT_DECIMALS)
    other: dict[int, list[str]] = {}
    for step in method.asked:
        if step.routes and not step.counts and method.decimals[step.id] != usual:
            other.setdefault(method.decimals[step.id], []).append(method.labels[step.id])
    exceptions = "; ".join(f"{listed(labels)} to {decimals}" for decimals, labels in other.items())
    sentences = [
        f"Give answers to {counted(usual, 'decimal place')}{f' ({exceptions})' * bool(other)}, and to at least two "
        "significant figures. On the way, keep at least that many digits; more never hurt.",
        f"If you take a shortcut through a value that this sheet does not ask for (such as {method.labels['r']}, a "
        f"standard deviation, or a sum of squares from rounded means or residuals), keep {EXTRA_IN_SCRATCH} more "
        "decimals there.",
    ]
    if any(step.kind is Kind.PROBABILITY for step in method.asked):
        sentences.append(
            "For a p-value you may give < .001, or the two neighbouring table columns that it lies between."
        )
    return sentences


def settings_note(exercise: Exercise) -> str:
    """The settings that a student needs and cannot guess."""
    needed, notes = exercise.method.needed, []
    if needed & FROM_A_TABLE:
        direction = (
            "in the direction of your slope" if exercise.side is Side.OWN else f"for a {exercise.side.value} slope"
        )
        tails = "two-tailed" if exercise.tails == 2 else f"one-tailed, {direction}"
        notes.append(f"Test at α = {exercise.alpha:g}, {tails}.")
    if needed & {"ci_b_low", "ci_b_high"}:
        notes.append(f"The confidence level is {100 - 100 * exercise.alpha:g}%.")
    if needed & {"sd_x", "sd_y", "cov"}:
        notes.append(f"Standard deviations and the covariance divide by {exercise.sd_divisor.replace('-', ' − ')}.")
    return " ".join(notes)


def working_columns(method: Method) -> list[list[str]]:
    """The columns of each working table, less those that no asked step needs."""
    unused = {"table_dyy": "ss_y", "table_yy": "ss_y"} if "table" not in method.exercise.steps else {}
    wanted = [c for c in method.table if c not in unused or {unused[c], "sum_yy"} & method.needed]
    return [columns for table in TABLES.values() if (columns := [c for c in table if c in wanted])]


def lookup_tables(exercises: Sequence[Exercise], distributions: Distributions) -> Iterator[dict[str, Any]]:
    """Tables of t and F, where a step needs one, with rows around the degrees of freedom that anyone can have."""
    for name, steps in (("t", FROM_T_TABLE), ("F", FROM_F_TABLE)):
        users = [exercise for exercise in exercises if exercise.method.needed & steps]
        degrees = sorted({df for e in users for df in range(max(1, e.n[0] - 4), e.n[1] + 1)})
        if name == "t" and users:
            areas = sorted(
                {*TABLE_COLUMNS[0], *(e.alpha / tails for e in users for tails in (e.tails, 2))}, reverse=True
            )
            head = [
                [title, *(f"{times * a:g}".lstrip("0") for a in areas)]
                for title, times in (("one tail", 1), ("two tails", 2))
            ]
            rows = [[f"df = {df}", *(fixed(distributions.t_point(a, df), 3) for a in areas)] for df in degrees]
            yield {"title": "Critical values of t", "head": head, "rows": rows}
        elif users:
            areas = sorted({*F_AREAS, *(e.alpha for e in users)}, reverse=True)
            rows = [[f"df = 1, {df}", *(fixed(distributions.f_point(a, df), 3) for a in areas)] for df in degrees]
            yield {
                "title": "Critical values of F",
                "head": [["α", *(f"{a:g}".lstrip("0") for a in areas)]],
                "rows": rows,
            }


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
            view | {"options": list(zip(LETTERS, option_texts(exercise, step, problem.options[step.id]), strict=True))}
            if step.id in problem.options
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
        method, form = exercise.method, self.render.format
        given: set[str] = set()
        steps = []
        for step in method.asked:
            scratch = [s for s in method.scratch(step) if s.id not in given]
            given |= {s.id for s in scratch}
            printed = (
                exercise.formulas
                and (step.routes or step.kind is Kind.LINE)
                and not step.id.startswith("sum_")
                and not step.in_words
            )
            steps.append({
                "id": step.id,
                "number": method.numbers.get(step.id),
                "kind": step.kind.name.lower(),
                "name": step.title,
                "label": self.assignment.label(index, step.id),
                "symbol": form.symbol(step.symbol) if step.routes else method.labels[step.id],
                "formula": definition(method, step, form) if printed and step.id != "n" else None,
                "scratch": [definition(method, s, form) for s in scratch] if exercise.formulas else [],
                "points": counted(method.points[step.id], "point"),
                "options": [],
            })  # fmt: skip
        tables = [
            [
                {
                    "id": c,
                    "name": method.steps[c].name,
                    "heading": column_heading(method, c, form),
                    "label": method.labels[c] * (c in method.asked_ids),
                }
                for c in columns
            ]
            for columns in working_columns(method)
        ]
        return {
            "number": index + 1,
            "title": exercise.title,
            "x": {
                "symbol": form.symbol(method.symbols["x"]),
                "heading": exercise.x.heading * (exercise.x.heading != "x"),
            },
            "y": {
                "symbol": form.symbol(method.symbols["y"]),
                "heading": exercise.y.heading * (exercise.y.heading != "y"),
            },
            "tables": tables,
            "table_points": counted(sum(method.points.get(c, 0) for c in method.table), "point")
            * ("table" in exercise.steps),
            "grid": plots.grid(exercise, index + 1, self.render.own),
            "rounding": " ".join(rounding_rule(exercise)),
            "settings": settings_note(exercise),
            "steps": steps,
        }


def _qr_code(link: str) -> plots.Picture:
    import segno

    svg = segno.make(link, error="m", micro=False, mask=2).svg_inline(omitsize=True, border=2, light="#fff")
    svg = svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="QR code" ', 1)
    return plots.Picture("qr-code.svg", "A QR code that opens this worksheet on the self-check page.", svg)
