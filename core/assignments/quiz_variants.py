"""The data sets that a quiz draws from, and the line by which a service's report shows which one was drawn.

That line heads each question, as in `Data set 3fa1c29b07d4 (steps 1-3, 6, 4)`. It says all that is needed to read the
answers, so an export leaves no record behind, and a quiz can be marked after a redraw or a change of points.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.model.method import Method
from handfit.core.model.problem import Problem
from handfit.core.model.steps import Kind, Step

CODED = (
    "steps", "y_hat_at", "x_hat_at", "residual_rows", "confidence", "alpha", "tails", "side", "slope_null",
    "sd_divisor", "notation",
)  # fmt: skip
"""The settings that go into a code. None can change after issue. Posted quizzes rest on this list, so it stays."""
CODE_LINE = re.compile(r"Data\s+set\s+([0-9a-f]{12})\s+\(steps\s+((?:\d{1,3}(?:-|,\s+))*\d{1,3})\)")


@dataclass(frozen=True)
class Variant:
    """The problem at `index` of one worksheet. Its `name` is for people, as `1-003`, and its `code` for reports."""

    index: int
    name: str
    code: str
    worksheet: Student

    @property
    def problem(self) -> Problem:
        return self.worksheet.problems[self.index]


def variants(assignment: Assignment, index: int, replaced: bool = False) -> Iterator[Variant]:
    """A problem's variant for each worksheet, and if asked for each worksheet that a redraw has `replaced`."""
    numbers = {worksheet.id: number for number, worksheet in enumerate(assignment.worksheets, 1)}
    record = assignment.exercises[index].to_json()
    settings = json.dumps([assignment.seed, index, *(record[key] for key in CODED)], default=lambda kind: kind.value)
    for worksheet in (*assignment.worksheets, *(assignment.replaced if replaced else ())):
        problem = worksheet.problems[index]
        drawn = json.dumps([worksheet.version or worksheet.id, problem.points, sorted(problem.given.items())])
        name = f"{index + 1}-{worksheet.version or format(numbers[worksheet.id], '03')}"
        yield Variant(index, name, sha256((settings + drawn).encode()).hexdigest()[:12], worksheet)


def drawn_worksheet(student: Student, drawn: Mapping[int, Variant]) -> Student:
    """A student with the problems that a quiz drew for them. They have a version only if it is that of them all."""
    problems = tuple(drawn[index].problem if index in drawn else own for index, own in enumerate(student.problems))
    versions = {variant.worksheet.version for variant in drawn.values()}
    return replace(student, problems=problems, version=versions.pop() if len(versions) == 1 else "")


def steps_with_blanks(method: Method) -> list[Step]:
    """The numbered steps that carry points, and that a quiz can take an answer to."""
    steps = (method.steps[name] for name in method.step_numbers if method.points[name])
    return [step for step in steps if step.kind is not Kind.BY_HAND]


def blanks_of(method: Method, step: Step) -> list[Step]:
    """What each of a step's blanks holds. A line has one for its intercept, and then one for its slope."""
    return [method.steps[part.step] for part in reversed(step.coefficients)] or [step]


def code_line(code: str, numbers: Sequence[int]) -> str:
    """The line that heads a question. `numbers` are those of the steps with blanks, in the order of the blanks.

    >>> code_line("3fa1c29b07d4", [1, 2, 3, 6, 4])
    'Data set 3fa1c29b07d4 (steps 1-3, 6, 4)'
    """
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    steps = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Data set {code} (steps {steps})"


def read_code_line(text: str) -> tuple[str, list[int]] | None:
    """The code and the steps' numbers, from the first such line in a question's text.

    >>> read_code_line("512: Data set 3fa1c29b07d4 (steps 1-3, 6)8 students noted")
    ('3fa1c29b07d4', [1, 2, 3, 6])
    """
    if not (found := CODE_LINE.search(text)):
        return None
    runs = re.findall(r"(\d+)(?:-(\d+))?", found[2])
    return found[1], [number for first, last in runs for number in range(int(first), int(last or first) + 1)]
