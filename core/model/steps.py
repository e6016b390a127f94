"""What a step is made of. The steps themselves are declared in `handfit.core.regression.steps`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from functools import cached_property

from handfit.core.formulas.formula import Formula, formula
from handfit.core.formulas.rounding import FIGURES


class Kind(Enum):
    NUMBER = auto()
    COUNT = auto()
    PROPORTION = auto()
    PROBABILITY = auto()
    CRITICAL = auto()
    CELL = auto()
    COLUMN = auto()
    LINE = auto()
    DECISION = auto()
    MEANING = auto()


CHOICES = (Kind.DECISION, Kind.MEANING)


class Shown(Flag):
    """What the sheet must ask before a route that magnifies rounding is replayed at the asked precision."""

    ALWAYS = 0
    BY_INPUT = auto()
    """The r, SD or covariance that the route goes through."""
    BY_STEP = auto()
    """The step that the route arrives at."""


@dataclass(frozen=True, eq=False)
class Route:
    """A textbook way to a step. A `raw` route is the one printed in courses that work from raw sums.

    A route that `needs` steps is open only on a sheet that asks them all. A `rare` one is not searched thoroughly:
    it would let more slips through than it finds honest answers. Of two `tied` inputs, the second is worked out from
    the first, and their rounding errors all but cancel on this route: they must be searched as a pair.
    """

    text: str
    shown: Shown = Shown.ALWAYS
    raw: bool = False
    needs: tuple[str, ...] = ()
    rare: bool = False
    tied: tuple[str, ...] = ()

    @cached_property
    def formula(self) -> Formula:
        return formula(self.text)


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong method: the formula that it amounts to, and what to tell the student.

    `advice` and `says` name symbols as `{ss_x}`. `says` describes a formula that reads better in words. `others`
    are further ways to make the same mistake, and `drags` gives the other steps that it spoils along with this one.
    A mistake that is not `separable` gives the right number on much ordinary data, whatever the generator does.
    """

    id: str
    text: str
    advice: str
    says: str = ""
    others: tuple[str, ...] = ()
    drags: Mapping[str, str] = field(default_factory=dict)
    separable: bool = True

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        return tuple(Route(text) for text in (self.text, *self.others))


@dataclass(frozen=True)
class Option:
    """One answer to a meaning question. The first option of a step is the right one, and has no `advice`."""

    id: str
    text: str
    advice: str = ""


@dataclass(frozen=True, eq=False)
class Step:
    """One step of the calculation. Its first route defines it.

    `words` are further labels that students use. A step is `from_data` if it shows that the student worked on
    their own data. `magnifies` names the steps that, if asked, let this one be used at the asked precision on a
    `Shown.BY_INPUT` route. `bounds` are the values that it can take at all. `family` is the id that an exercise
    uses for all copies of a repeated step. A decision's `tests` are its pairs of statistic and yardstick.
    `in_words` is printed in place of a formula that would be the answer itself.
    """

    id: str
    name: str
    symbol: str
    routes: tuple[Route, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    kind: Kind = Kind.NUMBER
    words: tuple[str, ...] = ()
    from_data: bool = False
    magnifies: tuple[str, ...] = ()
    bounds: tuple[float, float] = (float("-inf"), float("inf"))
    family: str = ""
    askable: bool = True
    tests: tuple[tuple[str, str], ...] = ()
    options: tuple[Option, ...] = ()
    in_words: str = ""

    @cached_property
    def formula(self) -> Formula:
        return self.routes[0].formula

    @cached_property
    def title(self) -> str:
        """The name at the start of a line. A symbol, as in `p-value`, keeps its case."""
        return self.name if self.name[1] in " -" else self.name[0].upper() + self.name[1:]

    @cached_property
    def numeric(self) -> bool:
        """Whether its answer is one number."""
        return bool(self.routes) and self.kind is not Kind.COLUMN

    @cached_property
    def counts(self) -> bool:
        """Whether it is a count, which is never rounded."""
        return self.kind is Kind.COUNT

    @cached_property
    def figures(self) -> int:
        """Significant figures that the step keeps. Table cells and p go by decimals alone."""
        return 0 if self.kind in (Kind.PROBABILITY, Kind.CELL, Kind.COLUMN, Kind.COUNT) else FIGURES

    def rewritten(self, change: Callable[[str], str]) -> Step:
        """This step with the text of every formula changed."""
        return replace(
            self,
            routes=tuple(replace(route, text=change(route.text)) for route in self.routes),
            mistakes=tuple(
                replace(mistake, text=change(mistake.text), others=tuple(map(change, mistake.others)))
                for mistake in self.mistakes
            ),
        )
