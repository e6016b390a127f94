"""What the self-check page calls, inside Pyodide. Text goes in, and JSON comes out."""

from __future__ import annotations

import json
from collections.abc import Mapping

from handfit.core.assignments.answer_sheet import read_token
from handfit.core.assignments.assignment import Assignment
from handfit.core.formulas.distributions import Tabulated
from handfit.core.formulas.formula import is_column
from handfit.core.model.problem import Reference
from handfit.core.regression.exercise import Exercise, Verdict
from handfit.core.text.phrases import counted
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
        sheet = read_sheet(text, assignment.exercises)
        result = check_sheet(assignment, sheet, self.distributions).result
        remarks = [{s.step: Remark(s.outcome, s.feedback, s.cells) for s in found.steps} for found in result.problems]
        for index, typed in enumerate(json.loads(tables)):
            exercise, problem = assignment.exercises[index], assignment.students[0].problems[index]
            remarks[index] |= check_table(exercise, problem, sheet.answers[index], typed, self.distributions)
        steps = list(result.labelled_steps())
        blank = sum(
            step.verdict is Verdict.BLANK and not step.withheld and not is_column(step.step) for _, step in steps
        )
        return json.dumps({
            "total": result.total + (f" {counted(blank, 'step')} still to do." if blank else ""),
            "unreadable": [label for label, step in steps if step.in_doubt],
            "problems": [{name: remark._asdict() for name, remark in problem.items()} for problem in remarks],
        })  # fmt: skip

    def hints(self, text: str, index: int, step: str) -> str:
        assignment = self._assignment(text)
        exercise, answers = assignment.exercises[index], read_sheet(text, assignment.exercises).answers[index]
        reference = Reference(exercise, assignment.students[0].problems[index], self.distributions)
        return json.dumps(hints(reference, exercise.method.steps[step], answers))

    def lines(self, text: str) -> str:
        """The student's own slope and intercept in each problem, or null."""
        exercises = self._assignment(text).exercises
        return json.dumps(list(map(_own_line, exercises, read_sheet(text, exercises).answers)))


def _own_line(exercise: Exercise, answers: Mapping[str, Answer]) -> list[float] | None:
    line, slope, intercept = (
        try_reading(exercise, name, answers[name].text) if name in answers else None for name in ("line", "b", "a")
    )
    if line:
        return [written.value for written in line[0]]
    return [slope[0].value, intercept[0].value] if slope and intercept else None
