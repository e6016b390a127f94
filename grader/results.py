"""The result record. Every report is a view of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from handfit.core.exercise import Verdict


class StepResult(NamedTuple):
    """`also` lists further mistakes that give the same number, and `cells` a table column's verdict in each row.

    `feedback` never holds a right answer that the student did not write. `override` is an instructor's comment
    on a score set by hand. A `borrowed` step rests on an earlier error. A `withheld` one has no verdict yet.
    """

    step: str
    label: str
    answer: str
    verdict: Verdict
    mistake: str | None
    score: float
    max_score: float
    feedback: str
    line: int | None = None
    also: tuple[str, ...] = ()
    cells: tuple[Verdict, ...] = ()
    override: str | None = None
    borrowed: bool = False
    withheld: bool = False

    @property
    def lost(self) -> bool:
        return self.score < self.max_score

    @property
    def outcome(self) -> str:
        """The verdict as a self-check shows it."""
        return "unchecked" if self.withheld else self.verdict.value

    def to_json(self) -> dict[str, Any]:
        record = dict(zip(self._fields[:8], self, strict=False))
        return record | {name: value for name, value in zip(self._fields[8:], self[8:], strict=True) if value}


class Flag(NamedTuple):
    """Something for the instructor's eyes only. `problem` counts from 1."""

    kind: str
    evidence: str
    problem: int | None = None


class Look(NamedTuple):
    """Input that needs the instructor's eye. If it `costs_marks`, it holds up the gradebook."""

    source: str
    reason: str
    student: str | None = None
    costs_marks: bool = False


@dataclass(frozen=True)
class ProblemResult:
    """`unexplained` counts the wrong answers with no known cause."""

    steps: tuple[StepResult, ...]
    flags: tuple[Flag, ...] = ()

    @property
    def unexplained(self) -> int:
        return sum(step.verdict is Verdict.WRONG and not step.mistake for step in self.steps)

    @property
    def score(self) -> float:
        return tidy_score(sum(step.score for step in self.steps))


@dataclass(frozen=True)
class StudentResult:
    """A student who handed in nothing has no `problems`, and no score."""

    id: str
    name: str
    max_score: float
    problems: tuple[ProblemResult, ...] = ()
    flags: tuple[Flag, ...] = ()
    source: str = ""
    submitted: str | None = None
    late: bool = False

    @property
    def score(self) -> float | None:
        return tidy_score(sum(problem.score for problem in self.problems)) if self.problems else None

    @property
    def status(self) -> str:
        return "missing" if not self.problems else "late" if self.late else "graded"

    @property
    def all_flags(self) -> list[Flag]:
        found = [flag._replace(problem=i) for i, problem in enumerate(self.problems, 1) for flag in problem.flags]
        return [*found, *self.flags]

    def labelled_steps(self) -> Iterator[tuple[str, StepResult]]:
        """Each step with its label on the answer sheet: `b`, or `2.b` in a problem set."""
        for number, problem in enumerate(self.problems, 1):
            for step in problem.steps:
                yield f"{number}.{step.label}" if len(self.problems) > 1 else step.label, step

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "status": self.status,
            "score": self.score,
            "max_score": self.max_score,
            "source": self.source,
            "submitted": self.submitted,
            "flags": [flag._asdict() for flag in self.all_flags],
            "problems": [{"score": p.score, "steps": [step.to_json() for step in p.steps]} for p in self.problems],
        }


def tidy_score(score: float) -> float:
    """A score without float noise, and as a whole number where it is one."""
    score = round(score, 4)
    return int(score) if score == int(score) else score
