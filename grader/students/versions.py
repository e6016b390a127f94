"""Which version a script is of: the one that is stated, or the only one that its numbers fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.versions import read_version
from handfit.core.model.steps import Kind
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import counted, listed
from handfit.core.text.safe import quote
from handfit.grader.answers.sheets import Place
from handfit.grader.results.records import ProblemResult, placed_steps

CLEAR_LEAD = 2
"""One number can fit another version by chance. So many more than fit its rival show a version."""
NO_CHANCE = 3
"""So many numbers from another version are no accident, whatever else the script holds."""
Marks = Sequence[ProblemResult]


class Placed(NamedTuple):
    """The version to mark a script on. If there is a `doubt`, it only serves until the instructor has settled that."""

    letter: str
    doubt: str = ""
    likelier: str = ""
    """The version that the numbers fit, if it is not `letter`."""


class VersionFinder:
    def __init__(self, assignment: Assignment) -> None:
        self.letters = assignment.version_letters
        self.differing = {
            (index, step.id)
            for index, method in enumerate(assignment.methods)
            for step in method.asked
            if step.kind.shows_whose_data or step.kind in (Kind.COLUMN, Kind.LINE)
        }
        self.lead = max(1, min(CLEAR_LEAD, len(self.differing)))

    def place(self, stated: Sequence[str], marks_on: Callable[[str], Marks]) -> Placed:
        """`stated` has each version as it was written. `marks_on` gives the script's marks on any one."""
        letters = sorted({read_version(text, self.letters) for text in stated})
        if len(letters) == 1 and letters[0]:
            return self._checked(letters[0], marks_on)
        right = {letter: self._right(marks_on(letter)) for letter in self.letters}
        best = max(right, key=lambda letter: len(right[letter]))
        sure = self._stands_alone(best, right)
        fit = f"its numbers fit version {best}" if sure else "its numbers do not show which it is"
        if not stated:
            return Placed(best, "" if sure else f"it states no version, and {fit}.")
        if letters[0]:
            return Placed(best, f"it states versions {listed(letters)}, and {fit}.")
        written = next(text for text in stated if not read_version(text, self.letters))
        return Placed(best, f"it gives {quote(written)}, which is not a version, and {fit}.")

    def _checked(self, letter: str, marks_on: Callable[[str], Marks]) -> Placed:
        """A stated version, with a doubt if the numbers plainly belong to another."""
        marks = marks_on(letter)
        own = self._right(marks)
        answered = {place for place, step in placed_steps(marks) if step.verdict is not Verdict.BLANK}
        if len((answered & self.differing) - own) < (self.lead if own else 1):
            return Placed(letter)
        others = {other: self._right(marks_on(other)) for other in self.letters if other != letter}
        for other, right in sorted(others.items(), key=lambda pair: -len(pair[1] - own)):
            if (right and not own) or self._contradicts(right - own, own - right):
                return Placed(
                    letter,
                    f"it is given as version {letter}, but has {counted(len(right - own), 'number')} of version "
                    f"{other} and {len(own - right)} of version {letter}. That may be a slip of the pen, or copying.",
                    other,
                )
        return Placed(letter)

    def belong_to_rival(self, marks: Marks, rival_marks: Marks) -> bool:
        """Whether the numbers of a script plainly fit other data better, given its marks on both."""
        own, theirs = self._right(marks), self._right(rival_marks)
        return self._contradicts(theirs - own, own - theirs)

    def problems_of_rival(self, marks: Marks, rival_marks: Marks) -> list[int]:
        """The indexes of the problems that were worked on other data, once it is known that some were.

        A problem that shows neither goes with the rest, unless those are divided.
        """
        leads = Counter(index for index, _ in self._right(rival_marks))
        leads.subtract(index for index, _ in self._right(marks))
        gains = [theirs.score - own.score for own, theirs in zip(marks, rival_marks, strict=True)]
        theirs = [index for index, gain in enumerate(gains) if leads[index] > 0 and gain >= 0]
        not_own = [index for index in range(len(marks)) if leads[index] >= 0]
        return theirs if theirs and len(not_own) < len(marks) else not_own

    def _right(self, marks: Marks) -> set[Place]:
        fitting = (Verdict.CORRECT, Verdict.IMPRECISE)
        return {
            place for place, step in placed_steps(marks) if step.verdict in fitting and not step.borrowed
        } & self.differing

    def _stands_alone(self, best: str, right: Mapping[str, set[Place]]) -> bool:
        own = right[best]
        return all(
            len(own - other) >= len(other - own) + self.lead and len(other - own) < CLEAR_LEAD
            for letter, other in right.items()
            if letter != best
        )

    def _contradicts(self, theirs: set[Place], own: set[Place]) -> bool:
        """Given the numbers that only a rival explains, and those that only the stated version does."""
        leads = Counter(problem for problem, _ in theirs)
        leads.subtract(problem for problem, _ in own)
        return len(theirs) >= NO_CHANCE or max([leads.total(), *leads.values()]) >= self.lead
