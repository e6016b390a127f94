"""An answer sheet as it was read: whose it says it is, what was typed for each step, and what could not be placed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from handfit.core.assignments.quiz_variants import Variant
from handfit.grader.answers import reasons
from handfit.grader.answers.numbers import is_blank

Place = tuple[int, str]
"""The index of a problem, and the id of a step."""


class Answer(NamedTuple):
    """What was typed, and on which line. `rival` is a different answer given to the same step.

    `doubt` says why the text may or may not be the answer to this step. Such an answer is never marked.
    A step is `left_out` if a quiz did not ask it, and it has no points. That is no blank to hold against the student.
    What is `on_page` of a PDF form has that page's number for its `line`.
    """

    text: str
    line: int | None = None
    rival: str = ""
    doubt: str = ""
    on_page: bool = False
    left_out: bool = False

    @property
    def where(self) -> str:
        return f"page {self.line}" if self.on_page else f"line {self.line}"

    @property
    def as_typed(self) -> str:
        return f"{self.text} / {self.rival}" if self.rival else self.text


NO_ANSWER = Answer("")


@dataclass
class Sheet:
    """`answers` has a mapping from step id for each problem. `strays` are lines that could not be placed.

    `ids`, `name` and `versions` are as typed. A sheet `has_check_line` if it began as an issued one. `asides` are the
    lines of other files that were handed in with it. `drawn` has the data that a quiz drew, by each problem's index.
    """

    answers: list[dict[str, Answer]]
    ids: list[str] = field(default_factory=list)
    name: str = ""
    strays: list[Answer] = field(default_factory=list)
    has_check_line: bool = False
    asides: Sequence[Answer] = ()
    versions: tuple[str, ...] = ()
    drawn: dict[int, Variant] = field(default_factory=dict)

    @classmethod
    def blank(cls, problems: int) -> Sheet:
        return cls([{} for _ in range(problems)])

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else ""

    @property
    def is_one(self) -> bool:
        """Whether anything shows the text to be an answer sheet, even a blank one."""
        return any(self.answers) or bool(self.ids) or self.has_check_line

    @property
    def empty(self) -> bool:
        return all(is_blank(answer.text) for answers in self.answers for answer in answers.values())

    @property
    def unseen(self) -> str:
        """Why some part of the file could not be read at all, as a picture cannot, if there is such a part."""
        return next((stray.doubt for stray in self.strays if stray.doubt), "")

    @property
    def typed(self) -> list[dict[str, str]]:
        """The answers alone, to compare one sheet with another."""
        return [{step: answer.text for step, answer in answers.items() if answer.text} for answers in self.answers]

    @property
    def filled(self) -> dict[Place, Answer]:
        return {
            (problem, step): answer
            for problem, answers in enumerate(self.answers)
            for step, answer in answers.items()
            if not is_blank(answer.text)
        }

    def drawn_code(self, problem: int) -> str:
        """The code of the data that a quiz drew for a problem, if it drew any."""
        return self.drawn[problem].code if problem in self.drawn else ""

    def has(self, problem: int, step: str) -> bool:
        answer = self.answers[problem].get(step)
        return answer is not None and not is_blank(answer.text)

    def put(self, problem: int, step: str, answer: Answer) -> None:
        earlier = self.answers[problem].get(step)
        if earlier is None or is_blank(earlier.text):
            self.answers[problem][step] = answer
        elif not is_blank(answer.text) and answer.text != earlier.text:
            if earlier.rival and answer.text != earlier.rival:
                earlier = earlier._replace(doubt=reasons.ANSWERED_THRICE)
            self.answers[problem][step] = earlier._replace(rival=answer.text)

    def with_answers(self, answers: dict[Place, Answer]) -> Sheet:
        """A copy in which these answers take the place of its own."""
        changed = [dict(own) for own in self.answers]
        for (problem, step), answer in answers.items():
            changed[problem][step] = answer
        return replace(self, answers=changed)
