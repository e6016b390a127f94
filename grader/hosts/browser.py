"""What the self-check page calls, inside Pyodide. Text goes in, and JSON comes out."""

from __future__ import annotations

import json
from collections.abc import Mapping

from handfit.core.assignments.answer_sheet import read_token
from handfit.core.assignments.assignment import Assignment
from handfit.core.feedback import sentences
from handfit.core.formulas.distributions import Tabulated
from handfit.core.formulas.formula import is_column
from handfit.core.marking.readings import Lines, Number, Reading
from handfit.core.model.method import Method
from handfit.core.model.reference import Reference
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import paragraph
from handfit.grader.answers.numbers import is_blank
from handfit.grader.answers.reading import try_reading
from handfit.grader.answers.sheet_reading import read_sheet
from handfit.grader.answers.sheets import Answer
from handfit.grader.hosts.checking import check_sheet
from handfit.grader.results.hints import hints
from handfit.grader.results.working_table import Remark, check_table


class Page:
    def __init__(self, t_table: str) -> None:
        self.distributions = Tabulated(json.loads(t_table))
        self._opened: tuple[str, Assignment] | None = None

    def _assignment(self, sheet: str) -> Assignment:
        token = sheet.rstrip().rpartition("\n")[2]
        if not self._opened or self._opened[0] != token:
            self._opened = token, read_token(token)
        return self._opened[1]

    def check(self, text: str, tables: str = "[]") -> str:
        """Each step's verdict and feedback, as `handfit check` gives them, and a remark on each piece of scratch work.

        `tables` has what is typed into each problem's working table, as `check_table` takes it.
        """
        assignment = self._assignment(text)
        sheet = read_sheet(text, assignment.methods)
        result = check_sheet(assignment, sheet, self.distributions).result
        remarks = [
            {s.step: Remark(s.outcome, s.explanation, s.cells) for s in found.steps} for found in result.problems
        ]
        for index, fields in enumerate(json.loads(tables)):
            exercise, problem = assignment.exercises[index], assignment.students[0].problems[index]
            scratch = {name: text for name, text in fields.items() if name not in exercise.method.asked_ids}
            if typed := {name: text for name, text in scratch.items() if not is_blank(text)}:
                whole = exercise.with_whole_table
                remarks[index] |= check_table(whole, problem, sheet.answers[index], typed, self.distributions)
        steps = list(result.labelled_steps())
        blank = sum(
            step.verdict is Verdict.BLANK and not step.withheld and not is_column(step.step) for _, step in steps
        )
        to_do = sentences.STILL_TO_DO.of(blank).format(count=blank) if blank else ""
        return json.dumps({
            "total": paragraph(result.total, to_do),
            "unreadable": [label for label, step in steps if step.in_doubt],
            "problems": [{name: remark._asdict() for name, remark in problem.items()} for problem in remarks],
        })  # fmt: skip

    def hints(self, text: str, index: int, step: str) -> str:
        assignment = self._assignment(text)
        method, answers = assignment.methods[index], read_sheet(text, assignment.methods).answers[index]
        reference = Reference(method, assignment.students[0].problems[index], self.distributions)
        return json.dumps(hints(reference, method.steps[step], answers))

    def lines(self, text: str) -> str:
        """The student's own slope and intercept in each problem, or null."""
        methods = self._assignment(text).methods
        return json.dumps(list(map(_own_line, methods, read_sheet(text, methods).answers)))


def _own_line(method: Method, answers: Mapping[str, Answer]) -> list[float] | None:
    """From the equation, or else from the two coefficients."""

    def reading(name: str) -> Reading | None:
        return try_reading(method, name, answers[name].text) if name in answers else None

    if not method.line:
        return None
    if isinstance(equation := reading(method.line.id), Lines):
        return [written.value for written in equation.meanings[0]]
    coefficients = (reading(coefficient.step) for coefficient in method.line.coefficients)
    values = [number.meanings[0].value for number in coefficients if isinstance(number, Number)]
    return values if len(values) == 2 else None
