"""The causes that can be found for a wrong number. Each has the `id` that results.json gives as its mistake."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from handfit.core.model.steps import JointMistake, Mistake, Step

Blame = frozenset[str]
"""The ids of the steps whose errors a value follows from."""
BLAMELESS: Blame = frozenset()


class WrongMethod(NamedTuple):
    """A declared mistake, and the step at which it was made. With a second step, it was made alike at both."""

    mistake: Mistake
    steps: tuple[Step, ...]

    @property
    def id(self) -> str:
        return self.mistake.id


class PenSlip(Enum):
    """A slip in writing a number down, which can happen at any step."""

    SIGN = "sign_flipped"
    DECIMAL_POINT = "decimal_point_slipped"
    TRANSPOSED = "digits_transposed"

    @property
    def id(self) -> str:
        return self.value


class DataSlip(Enum):
    SWAPPED = "x_y_swapped"
    ROW_OMITTED = "row_omitted"
    MISREAD = "datum_misread"
    MISCOUNTED = "rows_miscounted"


class Change(NamedTuple):
    """A row of the data, counted from 0. If it was misread, its `column` was `read_as` this value.

    If the rows were miscounted, `row` is how many were counted.
    """

    row: int
    column: str = ""
    read_as: float = 0


class WrongData(NamedTuple):
    """Right work on data that were taken down wrongly. Any one of the `changes` would give the student's numbers."""

    slip: DataSlip
    changes: tuple[Change, ...] = ()

    @property
    def id(self) -> str:
        return self.slip.value


Cause = WrongMethod | JointMistake | PenSlip | WrongData
