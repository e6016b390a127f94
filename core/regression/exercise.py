"""The record of one exercise: its story, what is wished of its data, and what is asked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from handfit.core.regression.notations import DEFAULT_NOTATION

if TYPE_CHECKING:
    from handfit.core.model.method import Method


class Clean(str, Enum):
    NONE = "none"
    LINE = "line"
    R2 = "r2"
    T = "t"
    ALL = "all"


class Mode(str, Enum):
    PRACTICE = "practice"
    GRADED = "graded"
    EXAM = "exam"


class Side(str, Enum):
    OWN = "own"
    POSITIVE = "positive"
    NEGATIVE = "negative"


class Verdict(str, Enum):
    """In order of preference, where several fit."""

    __hash__ = str.__hash__  # Enum's own is slow, and verdicts are looked up at every step.

    CORRECT = "correct"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"


DEFAULT_CREDIT = {Verdict.CORRECT: 1.0, Verdict.CARRIED: 1.0, Verdict.IMPRECISE: 0.5}
DEFAULT_STEPS = ("mean_x", "mean_y", "ss_x", "sp", "b", "a", "r2", "t_b")
DRAWING = ("n", "slope", "r2", "clean", "significant", "data")
"""The settings that decide the data, with the range and step of each variable."""


@dataclass(frozen=True)
class Variable:
    name: str
    unit: str = ""
    range: tuple[float, float] | None = None
    step: str = "1"

    @property
    def heading(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def in_sentence(self) -> str:
        """The name in the middle of a sentence. One that starts like `BMI` or `pH` stays as it is."""
        first = self.name.split(" ")[0]
        return self.name[0].lower() + self.name[1:] if len(first) > 1 and first.istitle() else self.name


@dataclass(frozen=True)
class Exercise:
    """`decimals` and `points` map step ids to values, and `default` to the value for the rest."""

    title: str = "Simple linear regression"
    story: str = ""
    x: Variable = Variable("x")
    y: Variable = Variable("y")
    n: tuple[int, int] = (8, 8)
    slope: tuple[float, float] | None = None
    r2: tuple[float, float] = (0.5, 0.95)
    clean: Clean = Clean.LINE
    significant: float | None = None
    data: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    steps: tuple[str, ...] = DEFAULT_STEPS
    y_hat_at: tuple[str, ...] = ()
    residual_rows: tuple[int, ...] = (1,)
    table: tuple[str, ...] = ()
    decimals: Mapping[str, int] = field(default_factory=dict)
    points: Mapping[str, float] = field(default_factory=dict)
    credit: Mapping[str, float] = field(default_factory=dict)
    alpha: float = 0.05
    tails: int = 2
    side: Side = Side.OWN
    sd_divisor: str = "n-1"
    notation: str = DEFAULT_NOTATION
    labels: Mapping[str, str] = field(default_factory=dict)
    formulas: bool = True
    mode: Mode = Mode.GRADED

    @cached_property
    def method(self) -> Method:
        from handfit.core.model.method import Method

        return Method(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "method"}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Exercise:
        values = {key: _frozen(value) for key, value in record.items()}
        for key, kind in (("clean", Clean), ("side", Side), ("mode", Mode)):
            if key in values:
                values[key] = kind(values[key])
        for key in values.keys() & {"x", "y"}:
            values[key] = Variable(**values[key])
        return cls(**values)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
