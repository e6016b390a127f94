"""Notice a sheet that fits a classmate's data and not its own, in time that does not grow with the class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from handfit.core.assignments.assignment import Student
from handfit.core.assignments.quiz_variants import Variant
from handfit.core.feedback import sentences
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.model.method import HasMethod
from handfit.core.model.problem import Problem
from handfit.core.model.steps import Step
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict
from handfit.grader.answers.numbers import Unreadable, read_number
from handfit.grader.answers.sheets import Answer
from handfit.grader.results.records import Flag, FlagKind, ProblemResult
from handfit.grader.results.scoring import mark_problem, without_carry

VOTES = 1500
"""The most classmates whose answers are compared with one sheet. The rarest answers are looked up first."""
MARKED_AGAIN = 3
FEWEST_ANSWERS = 3


def name_in_quiz(worksheet: Student) -> str:
    return f"version {worksheet.version}" if worksheet.version else worksheet.id


class Classmates:
    """One problem's data for the whole class, by student id. It is empty where all share the same data."""

    def __init__(
        self, exercise: HasMethod, problems: Mapping[str, Problem], distributions: Distributions = COMPUTED
    ) -> None:
        self.exercise, self.problems, self.distributions = exercise, problems, distributions
        self.method = exercise.method
        # A number that is looked up in a table is the same for much of the class.
        self.steps = [s for s in self.method.asked if s.kind.shows_whose_data and not s.formula.table]

    def _key(self, step: Step, value: float) -> tuple[str, float]:
        return step.id, round(value, self.method.precision[step.id].fewest_places(value))

    @cached_property
    def _index(self) -> dict[tuple[str, float], list[str]]:
        index = defaultdict(list)
        for student, problem in self.problems.items():
            truth = Values.of(self.method, problem, self.distributions)
            for step in self.steps:
                # A value that is cut off, or rounded up from a half, is found under the next number down or up.
                unit = 10.0 ** -self.method.precision[step.id].fewest_places(truth[step.id])
                for key in {self._key(step, truth[step.id] + shift * unit) for shift in (-0.499, 0.499)}:
                    index[key].append(student)
        return index

    def checked(self, student: str, answers: Mapping[str, Answer], result: ProblemResult) -> ProblemResult:
        """The result as it stands, or flagged and without carried credit if the work is a classmate's."""
        if result.unexplained < 2:
            return result
        own_right, answered = (
            self._count(result, Verdict.CORRECT),
            self._count(result, *Verdict) - self._count(result, Verdict.BLANK, Verdict.UNREADABLE),
        )
        own_errors = self._count(result, Verdict.WRONG)
        for other in self._likeliest(student, answers):
            theirs = mark_problem(self.exercise, self.problems[other], answers, self.distributions, budget=0)
            right, errors = self._count(theirs, Verdict.CORRECT), self._count(theirs, Verdict.WRONG)
            if right >= max(own_right + 2, FEWEST_ANSWERS) and errors <= min((answered + 2) // 5, own_errors - 2):
                evidence = sentences.FITS_CLASSMATE.format(right=right, answered=answered, other=other, own=own_right)
                withdrawn = without_carry(self.method, result)
                return replace(withdrawn, flags=(Flag(FlagKind.COPIED, evidence), *withdrawn.flags), fits=other)
        return result

    def checked_in_quiz(self, drawn: Variant, answers: Mapping[str, Answer], result: ProblemResult) -> ProblemResult:
        """Anyone can draw any data set, so answers that fit another say nothing of whose work they are."""
        checked = self.checked(name_in_quiz(drawn.worksheet), answers, result)
        if not checked.fits:
            return checked
        evidence = sentences.FITS_VARIANT.format(other=checked.fits, drawn=drawn.name)
        return replace(checked, flags=(Flag(FlagKind.COPIED, evidence), *checked.flags[1:]), fits="")

    def _count(self, result: ProblemResult, *verdicts: Verdict) -> int:
        numeric = {step.id for step in self.steps}
        return sum(step.verdict in verdicts and step.step in numeric for step in result.steps)

    def _likeliest(self, student: str, answers: Mapping[str, Answer]) -> Sequence[str]:
        groups = []
        for step in self.steps:
            with suppress(Unreadable, KeyError):
                written = read_number(answers[step.id].text, step.kind)[-1]
                groups.append(self._index.get(self._key(step, written.value), []))
        votes: Counter[str] = Counter()
        room = VOTES
        for group in sorted(groups, key=len):
            if (room := room - len(group)) < 0 and votes:
                break
            votes.update(group[:VOTES])
        del votes[student]
        return [other for other, count in votes.most_common(MARKED_AGAIN) if count >= 2]
