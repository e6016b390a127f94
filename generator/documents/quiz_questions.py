"""The text of a quiz question, for any service: all that a student needs who has no worksheet."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.quiz_variants import Variant, code_line, steps_with_blanks, variants
from handfit.core.errors import HandfitError
from handfit.core.files.disk import PathLike
from handfit.core.files.rendering import Renderer
from handfit.core.formulas.distributions import COMPUTED
from handfit.core.formulas.formula import DATA
from handfit.core.model.choices import LETTERS
from handfit.core.model.method import Method, per_method
from handfit.core.model.options import option_texts
from handfit.core.model.printed_formulas import formula_text
from handfit.core.model.problem import Problem, sign_and_number
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Exercise
from handfit.core.text.phrases import listed
from handfit.generator.documents.formulas import on_the_way, prints_formula
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.regression.anova_table import anova_table
from handfit.generator.regression.givens import Block, given_blocks
from handfit.generator.regression.instructions import bounds_rule_in_words, rounding_rule, settings_note
from handfit.generator.regression.lookup_tables import LookupTables
from handfit.generator.regression.plots import Picture, printed_plots
from handfit.generator.regression.sizes import sample_size

BLANK = re.compile(r"<blank (\d+)>")
"""Where a template has put the blank of the step with that number. Users' text is escaped, so it cannot hold one."""
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class Question(NamedTuple):
    """`html` has a stand-in for each blank, and `steps` are in the order of those."""

    html: str
    steps: Mapping[int, Step]
    pictures: list[Picture]

    def with_blanks(self, blank: Callable[[Step], str], escapes: Mapping[str, str]) -> str:
        """The text in a service's syntax. `escapes` replace the characters that would start a blank elsewhere."""
        text = self.html.translate(str.maketrans(dict(escapes)))
        return BLANK.sub(lambda found: blank(self.steps[int(found[1])]), text)


class QuestionWriter:
    """Writes questions with one template. One of the instructor's `own` may put the blanks in any order."""

    def __init__(self, assignment: Assignment, template: str, own: Path | None) -> None:
        self.exercises, self.template, self.own = assignment.exercises, template, own
        self.render = Renderer("html", own)
        self.notes = [f"{rounding_rule(exercise.method)} {settings_note(exercise)}" for exercise in self.exercises]
        self.tables = [LookupTables([exercise], COMPUTED) for exercise in self.exercises]

    def __call__(self, variant: Variant) -> Question:
        exercise, problem = self.exercises[variant.index], variant.problem
        method, steps, scratch = exercise.method, steps_with_blanks(exercise.method), _scratch(exercise.method)
        blanks = {step.id: Markup(f"<blank {method.step_numbers[step.id]}>") for step in steps}
        plots = [
            plot._replace(name=f"{variant.code}-{plot.name}")
            for plot in printed_plots(exercise, problem, variant.index + 1, self.own)
        ]
        text = self.render(
            self.template, variant=variant.name,
            story=story_paragraphs(exercise, sample_size(exercise, problem)), note=self.notes[variant.index],
            headings=[f"{getattr(exercise, v).heading}, {method.labels[v]}" for v in DATA],
            rows=list(zip(problem.x, problem.y, strict=True)),
            steps=[(*step_heading(method, step), blanks[step.id]) for step in steps],
            numbers=[method.step_numbers[step.id] for step in steps],
            scratch=[scratch[step.id] for step in steps],
            choices=[_lettered_options(method, problem, step) for step in steps],
            asks_probability=asks_probability(method), bounds_rule=bounds_rule_in_words(),
            givens=[_given(method, block) for block in given_blocks(exercise, problem)],
            plots=[(plot.name, plot.description) for plot in plots],
            anova=_anova(exercise, problem, blanks),
            lookup_tables=self.tables[variant.index].of([problem]),
        )  # fmt: skip
        by_number = {method.step_numbers[step.id]: step for step in steps}
        printed = [int(number) for number in BLANK.findall(text)]
        if sorted(printed) != sorted(by_number):
            raise HandfitError(f"{self.template} must print the blank of each step just once.", self.own)
        heading = f"<p><small>{code_line(variant.code, printed)}</small></p>\n"
        return Question(xml_text(heading + text), {number: by_number[number] for number in printed}, plots)


def asks_probability(method: Method) -> bool:
    return any(step.kind is Kind.PROBABILITY for step in steps_with_blanks(method))


def xml_text(text: str) -> str:
    """XML cannot hold control characters."""
    return NOT_IN_XML.sub(" ", text)


@per_method
def step_heading(method: Method, step: Step) -> tuple[str, str]:
    """A step's name, and its formula or else its symbol."""
    label = method.labels[step.id] if step.routes else ""
    return step.title, formula_text(method, step) if prints_formula(method, step) else label


def _lettered_options(method: Method, problem: Problem, step: Step) -> list[tuple[str, str]]:
    if step.kind is not Kind.MEANING:
        return []
    texts = option_texts(Reference(method, problem), step, problem.option_order[step.id])
    return list(zip(LETTERS, texts, strict=False))


def _given(method: Method, block: Block) -> dict[str, Any]:
    """Values are stated in plain text, since a service's editor may strip MathML."""
    statements = [
        f"{method.labels[name]} {' '.join(sign_and_number(text))} ({method.steps[name].name})"
        for name, text in block.values
    ]
    text = "\n".join(block.lines)
    return {"title": block.title, "text": text, "table": block.rows, "head": block.head, "statements": statements}


@per_method
def _scratch(method: Method) -> dict[str, list[str]]:
    """The formulas that are needed on the way to each blank, by its step's id."""
    found = on_the_way(method, steps_with_blanks(method))
    return {name: [formula_text(method, step) for step in steps] for name, steps in found.items()}


def _anova(exercise: Exercise, problem: Problem, blanks: Mapping[str, str]) -> dict[str, Any] | None:
    """The table to fill in, with a blank in each asked cell. `blanks` are by step id."""
    method = exercise.method

    def cell(step: Step) -> dict[str, Any]:
        return {
            "id": step.id, "number": method.step_numbers[step.id],
            "blank": blanks[step.id], "scratch": _scratch(method)[step.id],
            "formula": formula_text(method, step) if prints_formula(method, step) else "",
        }  # fmt: skip

    table = anova_table(exercise, [cell(method.steps[name]) for name in blanks], compact=True)
    return table and table | {"given": problem.given}


def quiz_variants(assignment: Assignment, service: str, folder: PathLike) -> dict[int, list[Variant]]:
    """A variant for each distinct data set, by the index of each problem that has a blank."""
    found = {}
    for index, method in enumerate(assignment.methods):
        distinct: dict[object, Variant] = {}
        for variant in variants(assignment, index) if steps_with_blanks(method) else ():
            distinct.setdefault((variant.problem.points, *variant.problem.given.values()), variant)
        if distinct:
            found[index] = list(distinct.values())
    if not found:
        message = f"{service} can mark none of these steps. Ask for a number or a choice, with points."
        raise HandfitError(message, folder)
    return found


def left_out_notes(assignment: Assignment, service: str) -> list[str]:
    """What a quiz does not carry of this assignment."""
    notes = []
    columns = [(method, step) for method in assignment.methods for step in method.asked if step.kind is Kind.COLUMN]
    if any(method.points[step.id] for method, step in columns):
        notes.append(
            "The working table is left out, so every grade would wait for its score. "
            "Set `points: {table: 0}`, and run `handfit generate` again."
        )
    elif columns:
        notes.append("The working table is left out.")
    if by_hand := [assignment.label(*place) for place in assignment.by_hand]:
        notes.append(
            f"Parts marked by hand are left out ({listed(by_hand)}). Add each to the quiz as an essay question, "
            "and score it with `handfit override`."
        )
    if assignment.versions:
        notes.append("Each version is a question. A random one need not be the version that a student was issued.")
    if assignment.late_penalty:
        notes.append(f"The late penalty is left out of {service}'s own score. `handfit grade` applies it.")
    for number, method in enumerate(assignment.methods, 1):
        if not steps_with_blanks(method):
            notes.append(f"Problem {number} is left out, since {service} can mark none of it.")
    return notes
