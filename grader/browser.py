"""What the self-check page calls, inside Pyodide. Text goes in, and JSON comes out."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from handfit.core.answer_sheet import check_lines, read_token
from handfit.core.assignment import Assignment, Student
from handfit.core.axes import page_axes
from handfit.core.datasets import read_lists
from handfit.core.distributions import Tabulated
from handfit.core.errors import HandfitError
from handfit.core.exercise import Exercise
from handfit.core.problem import Problem, Reference
from handfit.grader.checking import check_sheet
from handfit.grader.equations import read_line
from handfit.grader.hints import hints
from handfit.grader.numbers import Unreadable, read_number
from handfit.grader.sheet_reading import read_sheet
from handfit.grader.sheets import Answer


class Page:
    def __init__(self, t_table: str) -> None:
        self.distributions = Tabulated(json.loads(t_table))
        self._opened: tuple[str, Assignment] | None = None

    def _assignment(self, sheet: str) -> Assignment:
        token = sheet.rstrip().rpartition("\n")[2]
        if not self._opened or self._opened[0] != token:
            self._opened = token, read_token(token)
        return self._opened[1]

    def check(self, text: str) -> str:
        """Each step's verdict and feedback, exactly as `handfit check` gives them."""
        assignment = self._assignment(text)
        result = check_sheet(assignment, read_sheet(text, assignment.exercises), self.distributions).result
        problems = [
            {
                step.step: {"outcome": step.outcome, "feedback": step.feedback, "cells": step.cells}
                for step in problem.steps
            }
            for problem in result.problems
        ]
        return json.dumps({"score": result.score, "most": result.max_score, "problems": problems})

    def hints(self, text: str, index: int, step: str) -> str:
        assignment = self._assignment(text)
        exercise, answers = assignment.exercises[index], read_sheet(text, assignment.exercises).answers[index]
        reference = Reference(exercise, assignment.students[0].problems[index], self.distributions)
        return json.dumps(hints(reference, exercise.method.steps[step], answers))

    def lines(self, text: str) -> str:
        """The student's own slope and intercept in each problem, or null."""
        exercises = self._assignment(text).exercises
        return json.dumps(list(map(_own_line, exercises, read_sheet(text, exercises).answers)))

    def own_data(self, exercise: str, x: str, y: str) -> str:
        """A problem from typed data, or the reason why there is none."""
        try:
            problem = Problem(*read_lists(x, y))
            fixed = replace(
                Exercise.from_json(json.loads(exercise)), data=(problem.x, problem.y), n=(len(problem.x),) * 2
            )
            if reason := Reference(fixed, problem, self.distributions).why_not("t_b"):
                raise HandfitError(f"these data cannot be worked through: {reason}.")
        except HandfitError as error:
            return json.dumps({"error": error.message[0].upper() + error.message[1:]})
        check = check_lines(Assignment(fixed.title, (fixed,)), Student("", problems=(problem,)))
        return json.dumps(
            {"check": check, "problems": [{"x": problem.x, "y": problem.y, "options": {}, "axes": page_axes(fixed)}]}
        )


def _own_line(exercise: Exercise, answers: Mapping[str, Answer]) -> list[Any] | None:
    with suppress(KeyError, Unreadable):
        return [written.value for written in read_line(answers["line"].text, exercise)[0]]
    with suppress(KeyError, Unreadable):
        return [read_number(answers[name].text)[0].value for name in "ba"]
    return None
