"""The rounding habits that a search tries, and how many values it keeps while it does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, partial
from itertools import islice, permutations, product

from handfit.core.formulas.formula import Formula
from handfit.core.formulas.rounding import CUT, EVEN, EXTRA_IN_SCRATCH, FIGURES, UP, Habit, rounder

CELL_HABITS = 5
"""How many of an effort's habits are tried on cells. The rest are too fine to show."""


class CellRounding(IntEnum):
    """How freely the cells and roots inside one formula are rounded. Each level allows those before it."""

    ALIKE = auto()
    SOME_WHOLE = auto()
    SMALL_TO_FIGURES = auto()
    """Below this level a column is filled in to the decimals that a typical cell needs, however small one cell is."""
    EACH_ITS_OWN = auto()


@dataclass(frozen=True, eq=False)
class Effort:
    """How hard a search tries: its rounding habits, and the most values in a pool and combinations on a route.

    It goes on with `whole` values as well as rounded ones. A `single` effort makes just one calculation. `tied` is
    how many values it follows one by one on a route with tied inputs.
    """

    habits: tuple[Habit, ...]
    pool_size: int
    combinations: int
    cells: CellRounding = CellRounding.ALIKE
    whole: bool = True
    single: bool = False
    tied: int = 0


UP_1, UP_2, UP_3 = (Habit(UP.mode, extra) for extra in (1, 2, 3))
CUT_1, CUT_2, CUT_3 = (Habit(CUT.mode, extra) for extra in (1, 2, 3))

# For `Replay`, which also follows errors.
LIKELY = Effort((UP,), 6, 24)
CUTTING = Effort((CUT,), 6, 24)
LONGER = Effort((UP_1, CUT_1), 6, 24)
WIDE = tuple(Effort((habit,), 30, 120) for habit in (UP, CUT))
BOUNDING = Effort((UP, CUT), 3, 16)
"""It finds the extremes, not values that a student would reach."""

# For `Recalculation`, in tiers.
STRICT = tuple(
    Effort(habits, 30, 200, CellRounding.SMALL_TO_FIGURES, whole=False)
    for habits in [(UP, EVEN), (UP_1,), (UP_2,), (CUT,), (CUT_1,), (CUT_2,)]
)
"""A student who always rounds, and always alike."""
SINGLE = tuple(Effort(effort.habits[:1], 1, 1, CellRounding.SOME_WHOLE, whole=False, single=True) for effort in STRICT)
LOOSE = (Effort((UP, UP_1, UP_2, CUT, CUT_1, CUT_2), 16, 100),)
"""A quick look for a student whose rounding changes from step to step. The next two look harder."""
MIXED = (Effort((UP, CUT, EVEN, UP_1, CUT_1, UP_2, CUT_2, UP_3, CUT_3), 32, 400, CellRounding.EACH_ITS_OWN, tied=24),)
DEEP = (Effort((UP, CUT, UP_1, UP_2), 150, 3000, CellRounding.SOME_WHOLE, tied=48),)


@cache
def rounders(
    effort: Effort, decimals: int, figures: int, fine: bool, longer: bool = False
) -> list[Callable[[float], float]]:
    """`fine` work keeps two more decimals. `longer` leaves out the habits that round to the asked precision."""
    habits = [Habit(mode, max(extra, EXTRA_IN_SCRATCH * fine)) for mode, extra in effort.habits]
    return [rounder(habit, decimals, figures) for habit in dict.fromkeys(habits) if habit.extra or not longer]


@cache
def variants(formula: Formula, effort: Effort, decimals: int, typical: int, fine: bool) -> list[Callable[..., float]]:
    """A formula with its cells and roots left whole, and rounded in each way that the effort tries.

    `typical` is the number of decimals that a typical cell of its table needs.
    """
    functions, cells = [formula.plain], CellRounding.ALIKE if fine and formula.sums else effort.cells
    some = 2**formula.levels - 1 if cells >= CellRounding.SOME_WHOLE else min(formula.levels, 1)
    for figures in (FIGURES,) if not formula.sums else (0, FIGURES) if cells >= CellRounding.SMALL_TO_FIGURES else (0,):
        ways = rounders(effort, decimals if figures else typical, figures, fine)[
            : 2 if cells is CellRounding.ALIKE else CELL_HABITS
        ]
        mixes = [mix for way in ways for mix in islice(product((way, float), repeat=formula.levels), some)]
        if cells is CellRounding.EACH_ITS_OWN and formula.levels == 2:
            mixes += permutations(ways, 2)
        functions += [partial(formula.rounding, *mix) for mix in mixes]
    return functions
