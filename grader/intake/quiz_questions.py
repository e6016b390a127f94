"""Which data set a quiz question had, and what its blanks answer. Only the question's own text can say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.quiz_variants import Variant, blanks_of, read_code_line, variants
from handfit.core.errors import HandfitError
from handfit.core.model.choices import LETTERS
from handfit.core.model.method import Method
from handfit.core.model.options import option_texts
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.verdicts import Verdict
from handfit.grader.answers import reasons
from handfit.grader.answers.sheets import Answer
from handfit.grader.intake.quiz_lines import line_of
from handfit.grader.results.scoring import mark_problem

FIRST_FOOTER = re.compile(r"Variant (\d{1,2}-\d{3,6})$")
"""How version 0.1.0 ended a Moodle question. It had no line with a code."""
TABLED_LEVEL = re.compile(r"0?[.,]0*(?:1|15|2|25|3|4|5)")
BEFORE_A_SIGN = re.compile(r"(?:\b(?:[ptf]|value)|\|t\||[.,]\d+)$", re.IGNORECASE)
OTHER_DATA = (
    "its question has data that this assignment never issued. It may be from another assignment, or from a folder "
    "that was made again. Give the report to the folder that the quiz was exported from."
)
OTHER_STEPS = "its question does not word the steps as this assignment now does, so its blanks cannot be placed."


class Question(NamedTuple):
    """`steps` are those that have blanks, in the order of the blanks. `text` is as the report has it."""

    variant: Variant
    method: Method
    steps: Sequence[Step]
    text: str

    @property
    def blanks(self) -> list[Step]:
        """The step that each blank belongs to. A line has two."""
        return [step for step in self.steps for _ in blanks_of(self.method, step)]


def is_exported(text: str) -> bool:
    """Whether a text is that of a question which handfit wrote, for whatever assignment."""
    return bool(read_code_line(text) or FIRST_FOOTER.search(_spaced(text[-100:])))


class Questions:
    """All that an assignment's quizzes can have asked, before any redraw too."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment

    @cached_property
    def _variants(self) -> dict[str, list[Variant]]:
        """By code, and by name."""
        found = defaultdict(list)
        for index in range(len(self.assignment.exercises)):
            for variant in variants(self.assignment, index, replaced=True):
                found[variant.code].append(variant)
                found[variant.name].append(variant)
        return found

    def recognised(self, text: str) -> Question | None:
        """None for a question that handfit did not write. One on other data is an error."""
        if not (line := read_code_line(text)):
            return self._from_first_version(_spaced(text))
        code, numbers = line
        for variant in self._variants.get(code, ()):
            method = self.assignment.methods[variant.index]
            steps = {number: method.steps[name] for name, number in method.step_numbers.items()}
            if steps.keys() >= set(numbers):
                return Question(variant, method, [steps[number] for number in numbers], text)
        raise HandfitError(OTHER_DATA)

    def _from_first_version(self, text: str) -> Question | None:
        """A name is only a place in some class list, so the table of data must agree. Each step is a list item."""
        if not (footer := FIRST_FOOTER.search(text)):
            return None
        for variant in self._variants.get(footer[1], ()):
            method, problem = self.assignment.methods[variant.index], variant.problem
            table = " ".join(cell for row in zip(problem.x, problem.y, strict=True) for cell in row)
            if table and (found := re.search(rf"[^\d ] {re.escape(table)} (?=[^\d-])", text)):
                items = text[found.end() :].split(" * ")[1:]
                if not len(steps := list(_titled(items, method))) == len(items) > 0:
                    raise HandfitError(OTHER_STEPS)
                return Question(variant, method, steps, text)
        raise HandfitError(OTHER_DATA)


def _titled(items: Sequence[str], method: Method) -> Iterator[Step]:
    """The step whose title starts each item. A step with no points had none."""
    steps = (method.steps[name] for name in method.step_numbers)
    for item in items:
        if step := next((step for step in steps if re.match(rf"{re.escape(_spaced(step.title))}[,:]", item)), None):
            yield step


def _spaced(text: str) -> str:
    return " ".join(text.split())


def answers_by_step(question: Question, typed: Sequence[Answer]) -> dict[str, Answer]:
    """What was `typed` in each blank, as it would stand on an answer sheet."""
    found: dict[str, list[Answer]] = defaultdict(list)
    for step, answer in zip(question.blanks, typed, strict=True):
        found[step.id].append(answer)
    return {
        step.id: line_of(question.method, step, *found[step.id]) if step.coefficients else found[step.id][0]
        for step in question.steps
    }


def chosen_option(question: Question, step: Step, answer: Answer) -> Answer:
    """An option that a report gives by its words, as its letter. The options may have been reworded since."""
    if step.kind is not Kind.MEANING or not answer.text:
        return answer
    problem, chosen = question.variant.problem, _spaced(answer.text)
    now = list(map(_spaced, option_texts(Reference(question.method, problem), step, problem.option_order[step.id])))
    options = now if chosen in now else _options_as_asked(question, step)
    if len(options) == len(now) and options.count(chosen) == 1:
        return Answer(f"({LETTERS[options.index(chosen)]})")
    return answer._replace(doubt=reasons.NO_SUCH_OPTION)


def _options_as_asked(question: Question, step: Step) -> list[str]:
    """Moodle's text of a question has the options of each choice in turn, as `{Yes; No}`."""
    choices = [one for one in question.steps if one.kind.is_choice]
    listed: list[str] = re.findall(r"\{([^{}]*)}", _spaced(question.text))
    return listed[choices.index(step)].split("; ") if len(listed) == len(choices) else []


def may_be_cut(step: Step, text: str) -> bool:
    """Whether a text could be all that is left of an answer, once the rest from a `<` onwards is taken for a tag.

    That is of a bound such as `<0.001` or `0.01<p<0.02`, or of a decision such as `reject, as p<.05`.
    """
    if step.kind is Kind.DECISION:
        return bool(BEFORE_A_SIGN.search(text))
    return step.kind is Kind.PROBABILITY and (bool(TABLED_LEVEL.fullmatch(text)) or not any(map(str.isdigit, text)))


def earns_its_marks(question: Question, step: Step, answers: Mapping[str, Answer]) -> bool:
    """Whether an answer is right as it stands, or follows from the student's other `answers`."""
    marked = mark_problem(question, question.variant.problem, answers)
    return any(one.step == step.id and one.verdict in (Verdict.CORRECT, Verdict.CARRIED) for one in marked.steps)
