"""Whether a sheet shows enough work on the student's own data for carried answers to earn credit."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from handfit.core.marking.judge import Judge
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Verdict


class OwnWork(NamedTuple):
    """The asked steps that come straight from the data: sums, means, and sums of squares and of products.

    `sound` ones are right or explained, and `unsound` ones are wrong for no known reason. Blank ones are `skipped` if
    an answer can rest on them by any route, and otherwise `to_come`.
    """

    sound: int = 0
    unsound: int = 0
    skipped: tuple[Step, ...] = ()
    to_come: int = 0

    @property
    def enough(self) -> bool:
        return self.unsound + len(self.skipped) <= max(self.sound + self.to_come, 1)

    @property
    def only_unfinished(self) -> bool:
        """Whether there would be enough, were the skipped steps filled in rightly."""
        return self._replace(skipped=(), to_come=self.to_come + len(self.skipped)).enough

    @property
    def evidence(self) -> str:
        reached = self.sound + self.unsound + len(self.skipped)
        words = f"Only {self.sound} of {reached} answers that come straight from the data are right or explained."
        return f"{words} Left blank, though later steps are answered: {len(self.skipped)}." if self.skipped else words


def weigh(judge: Judge, blank: Collection[str]) -> OwnWork:
    """An answer that is only built from wrong ones counts neither way."""
    method, findings = judge.method, judge.findings
    steps = [step for step in method.asked if step.from_data]
    sound = unsound = 0
    for finding in (findings[step.id] for step in steps if step.id in findings):
        if finding.verdict is Verdict.WRONG and not finding.causes:
            unsound += 1
        elif not finding.route or any(_is_sound_input(judge, name) for name in finding.route.formula.inputs):
            sound += 1
    blanks = [step for step in steps if step.id in blank]
    if not blanks or _sums_were_worked(judge):
        return OwnWork(sound, unsound)
    passed = frozenset().union(*(method.sources[name] for name in findings))
    skipped = tuple(step for step in blanks if step.id in passed)
    return OwnWork(sound, unsound, skipped, len(blanks) - len(skipped))


def _sums_were_worked(judge: Judge) -> bool:
    """Whether a later right answer shows it, though they are not written down."""
    method = judge.method
    right = (method.steps[name] for name in judge.evidence.unrounded)
    return any(not step.from_data and step.kind is not Kind.CELL and "y" in method.sources[step.id] for step in right)


def _is_sound_input(judge: Judge, name: str) -> bool:
    finding = judge.findings.get(name)
    return name != "n" and not name.startswith("table_") and (finding is None or finding.verdict is Verdict.CORRECT)
