"""The result record. Every report is a view of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from handfit.core.assignments.quiz_variants import Variant
from handfit.core.feedback import sentences
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import counted, paragraph
from handfit.grader.answers.sheets import Place

OVERRIDDEN = "overridden"
UNMARKED = "unmarked"
TOTAL_BY_HAND = "Your instructor set this total."
PENALTY = "The score is after a penalty of {points} for {days} late."
NOT_MARKED = "This part is not marked on its own."
STEP_KEYS = ("step", "label", "answer", "verdict", "mistake", "score", "max_score", "feedback")
OPTIONAL_STEP_KEYS = ("line", "also", "cells", "override", "borrowed", "withheld", "set_by_hand")
"""These are in a step's JSON only where they apply."""


class StepResult(NamedTuple):
    """`also` lists further mistakes that give the same number, and `cells` a table column's verdict in each row.

    `explanation` stands beside the verdict, and never holds a right answer that the student did not write. `override`
    is an instructor's comment on a decision by hand, and the score is `set_by_hand` unless they only retyped the
    answer. A `borrowed` step rests on an earlier error. A `withheld` one has no verdict yet. One that is
    `covered` by a total set by hand waits for nothing.

    `calculation` is a heading, and then the lines that give the student's number or come nearest. They can hold right
    answers, so only graded work has them.
    """

    step: str
    label: str
    answer: str
    verdict: Verdict
    mistake: str | None
    score: float
    max_score: float
    explanation: str
    line: int | None = None
    also: tuple[str, ...] = ()
    cells: tuple[Verdict, ...] = ()
    override: str | None = None
    borrowed: bool = False
    withheld: bool = False
    set_by_hand: bool = False
    calculation: tuple[str, ...] = ()
    covered: bool = False

    @property
    def feedback(self) -> str:
        """The words on this step, for a place that does not show its verdict beside them."""
        if self.set_by_hand:
            return paragraph(self.explanation, sentences.SET_BY_HAND)
        if self.outcome == UNMARKED:
            return NOT_MARKED
        return paragraph(sentences.CORRECT, self.explanation) if self.verdict is Verdict.CORRECT else self.explanation

    @property
    def lost(self) -> bool:
        return self.score < self.max_score and self.verdict is not Verdict.PENDING

    @property
    def waits(self) -> bool:
        """Whether it is a part to mark by hand that still needs its score."""
        return self.verdict is Verdict.PENDING and bool(self.max_score) and not self.covered

    @property
    def is_open(self) -> bool:
        """Whether it has neither passed nor failed."""
        return self.withheld or self.verdict is Verdict.PENDING

    @property
    def points(self) -> str:
        return f"{'–' if self.verdict is Verdict.PENDING else shown_score(self.score)}/{shown_score(self.max_score)}"

    @property
    def in_doubt(self) -> bool:
        """Whether marks hang on text that was not understood, and that the instructor has not settled."""
        unreadable = self.verdict is Verdict.UNREADABLE or Verdict.UNREADABLE in self.cells
        return unreadable and bool(self.max_score) and self.override is None and not self.covered

    @property
    def outcome(self) -> str:
        """The word that stands beside the mark. It is the verdict, unless that did not decide the mark."""
        if self.set_by_hand:
            return OVERRIDDEN
        return "unchecked" if self.withheld else self._verdict_word

    @property
    def _verdict_word(self) -> str:
        needs_no_mark = self.verdict is Verdict.PENDING and not self.waits and not self.withheld
        return UNMARKED if needs_no_mark else self.verdict.value

    def to_json(self) -> dict[str, object]:
        always = {name: getattr(self, name) for name in STEP_KEYS} | {"verdict": self._verdict_word}
        return always | {name: value for name in OPTIONAL_STEP_KEYS if (value := getattr(self, name))}


class FlagKind(str, Enum):
    COPIED = "copied"
    NO_OWN_WORK = "no_own_work"
    ID_MISMATCH = "id_mismatch"
    REPEATED = "repeated"
    LATE_NOT_COUNTED = "late_not_counted"
    BLANK = "blank"
    OTHER_VERSION = "other_version"

    def __str__(self) -> str:
        return self.value


class Flag(NamedTuple):
    """Something for the instructor's eyes only. `problem` counts from 1."""

    kind: FlagKind
    evidence: str
    problem: int | None = None


class Look(NamedTuple):
    """Input that needs the instructor's eye. If it `costs_marks`, the student's grade is pending."""

    source: str
    reason: str
    student: str | None = None
    costs_marks: bool = False


class Fate(str, Enum):
    """In order of weight, where a file was given twice."""

    NEEDS_A_LOOK = "needs a look"
    COUNTED = "counted"
    SUPERSEDED = "superseded"
    PASSED_OVER = "passed over"


class Entry(NamedTuple):
    """What became of one file, tab, row or line. A look that `costs_marks` leaves the student's grade pending."""

    source: str
    fate: Fate
    reason: str = ""
    student: str | None = None
    costs_marks: bool = False

    def to_json(self) -> dict[str, object]:
        return {"source": self.source, "fate": self.fate.value, "student": self.student, "reason": self.reason}

    @property
    def look(self) -> Look:
        return Look(self.source, self.reason, self.student, self.costs_marks)


@dataclass(frozen=True)
class ProblemResult:
    """`unexplained` counts the wrong answers with no known cause. `fits` is the classmate whose data they fit."""

    steps: tuple[StepResult, ...]
    flags: tuple[Flag, ...] = ()
    fits: str = ""

    @property
    def unexplained(self) -> int:
        return sum(step.verdict is Verdict.WRONG and not step.mistake for step in self.steps)

    @property
    def score(self) -> float:
        return tidy_score(sum(step.score for step in self.steps))


@dataclass(frozen=True)
class StudentResult:
    """A student with nothing marked has no `problems`, and no score unless there is a `total_by_hand`.

    A `pending` score waits for the instructor, perhaps for no more than the parts to mark by hand: then it is
    `otherwise_settled`. `penalty` is the points taken off for `days_late`. `version` is empty while it is in doubt.
    A self-check leaves the `unchecked` points out of both the score and `max_score`. `drawn` has the variants of a quiz
    that the work was marked on.
    """

    id: str
    name: str
    max_score: float
    problems: tuple[ProblemResult, ...] = ()
    flags: tuple[Flag, ...] = ()
    source: str = ""
    submitted: str | None = None
    late: bool = False
    pending: bool = False
    unchecked: float = 0
    otherwise_settled: bool = False
    total_by_hand: float | None = None
    comment: str = ""
    days_late: int = 0
    penalty: float = 0
    version: str = ""
    section: str = ""
    drawn: tuple[Variant, ...] = ()

    @property
    def score(self) -> float | None:
        if self.total_by_hand is not None or not self.problems:
            return self.total_by_hand
        steps = (step for problem in self.problems for step in problem.steps)
        return tidy_score(max(0, sum(step.score for step in steps) - self.penalty))

    @property
    def has_score(self) -> bool:
        return bool(self.problems) or self.total_by_hand is not None

    @property
    def in_figures(self) -> bool:
        """Whether the marks so far are sure enough to count in the class's figures."""
        return self.has_score and (self.otherwise_settled or not self.pending)

    @property
    def adjustment(self) -> str:
        """Why the score is not the sum of the steps, if it is not."""
        if self.total_by_hand is not None:
            return paragraph(TOTAL_BY_HAND, self.comment)
        if self.penalty:
            return PENALTY.format(points=counted(self.penalty, "point"), days=counted(self.days_late, "day"))
        return ""

    @property
    def status(self) -> str:
        if self.pending:
            return "pending"
        return "missing" if not self.has_score else "late" if self.late else "graded"

    @property
    def total(self) -> str:
        """The score in words, with what it leaves open."""
        slots = {"score": shown_score(self.score or 0), "most": shown_score(self.max_score)}
        if self.pending:
            return paragraph(sentences.TOTAL_PENDING.format(**slots), self.adjustment)
        left_out = sentences.LEAVES_OUT.format(points=counted(self.unchecked, "point")) if self.unchecked else ""
        return paragraph(sentences.TOTAL.format(**slots), self.adjustment, left_out)

    @property
    def all_flags(self) -> list[Flag]:
        found = [flag._replace(problem=i) for i, problem in enumerate(self.problems, 1) for flag in problem.flags]
        return [*found, *self.flags]

    def labelled_steps(self) -> Iterator[tuple[str, StepResult]]:
        """Each step with its label on the answer sheet: `b`, or `2.b` in a problem set."""
        for number, problem in enumerate(self.problems, 1):
            for step in problem.steps:
                yield f"{number}.{step.label}" if len(self.problems) > 1 else step.label, step

    def to_json(self) -> dict[str, object]:
        optional = {
            "section": self.section,
            "version": self.version,
            "variants": [variant.name for variant in self.drawn],
            "days_late": self.days_late,
            "late_penalty": self.penalty,
            "set_by_hand": self.total_by_hand is not None,
            "override": self.comment,
        }
        return {
            "id": self.id,
            "name": self.name,
            "status": self.status,
            "score": self.score,
            "max_score": self.max_score,
            "source": self.source,
            "submitted": self.submitted,
            **{name: value for name, value in optional.items() if value},
            "flags": [flag._asdict() for flag in self.all_flags],
            "problems": [{"score": p.score, "steps": [step.to_json() for step in p.steps]} for p in self.problems],
        }


def placed_steps(problems: Sequence[ProblemResult]) -> Iterator[tuple[Place, StepResult]]:
    return (((index, step.step), step) for index, problem in enumerate(problems) for step in problem.steps)


def tidy_score(score: float) -> float:
    """A total to four decimals, and as a whole number where it is one."""
    return _plain(round(round(score, 9), 4))


@lru_cache(maxsize=1024)
def shown_score(score: float) -> str:
    """A score to two decimals, or to four where two would make part of a point look whole."""
    rounded = round(score, 2)
    return f"{tidy_score(score) if rounded == int(rounded) else rounded:.10g}"


def share_of(points: float, share: float) -> float:
    """A step's score. It is not rounded as totals are, or full marks might not add up to the maximum."""
    return points if share == 1 else _plain(round(points * share, 9))


def _plain(score: float) -> float:
    return int(score) if score == int(score) else score
