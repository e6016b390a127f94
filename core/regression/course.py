"""The steps as one course has them: its settings filled in, repeated steps spelt out, its own symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from handfit.core.formulas.formula import TABLE_COLUMN
from handfit.core.model.cells import cell_id, cell_step
from handfit.core.model.choices import Region
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.notations import NOTATIONS, Notation
from handfit.core.regression.steps import STEPS


class Side(str, Enum):
    OWN = "own"
    POSITIVE = "positive"
    NEGATIVE = "negative"


SETTING = re.compile(r"\b[A-Z_]{2,}\b")


@dataclass(frozen=True)
class Course:
    """The settings of an exercise that change the steps themselves. `symbols` are the notation's, and its own."""

    notation: Notation
    symbols: Mapping[str, str]
    asked: tuple[str, ...]
    marked_columns: tuple[str, ...]
    most_rows: int
    y_hat_at: tuple[str, ...]
    residual_rows: tuple[int, ...]
    tails: int
    side: Side
    sd_divisor: str

    def steps(self) -> Iterator[Step]:
        for declared in STEPS:
            symbol = self.symbols.get(declared.id if declared.askable else declared.family, declared.symbol)
            for step in self._spelt_out(replace(declared, symbol=symbol)):
                others = tuple(other.symbols[step.id] for other in NOTATIONS.values() if step.id in other.symbols)
                yield replace(step, other_symbols=others) if others else step

    def _spelt_out(self, step: Step) -> Iterator[Step]:
        if step.id == "y_hat":
            for at in self.y_hat_at:
                copy = _copy(step, at, len(self.y_hat_at), f"predicted y at x = {at}", f"{step.symbol}({at})")
                yield self._filled(copy, AT=f"({at})")
        elif step.id == "residual":
            for row in self.residual_rows:
                copy = _copy(step, str(row), len(self.residual_rows), f"residual of row {row}", f"{step.symbol}_{row}")
                fitted = cell_id("table_fit", row - 1) if "table_fit" in self.marked_columns else "table_fit"
                yield self._filled(copy, ROW=str(row - 1), FITTED=fitted)
        elif step.kind is Kind.COLUMN:
            if step.id in self.marked_columns:
                yield from (cell_step(step, row) for row in range(self.most_rows))
            yield replace(step, routes=step.routes[:1], askable=step.id in self.marked_columns)
        elif step.equation:
            left = self.symbols.get("line_left", self.symbols.get("y_hat", "ŷ"))
            yield replace(step, equation=step.equation._replace(left=left, slope_first=self.notation.slope_first))
        elif step.id == "decision" and self.tails == 1:
            by_t, *others = step.criteria
            region = {Side.OWN: Region.OWN_TAIL, Side.POSITIVE: Region.UPPER_TAIL, Side.NEGATIVE: Region.LOWER_TAIL}
            yield replace(step, criteria=(by_t._replace(region=region[self.side]), *others), interval=())
        else:
            yield self._filled(step)

    @cached_property
    def _settings(self) -> dict[str, str]:
        """What each name in capitals stands for in the declared formulas."""
        divisor, other_divisor = ("n", "(n - 1)") if self.sd_divisor == "n" else ("(n - 1)", "n")
        factor, other_factor = ("2 * ", "") if self.tails == 2 else ("", "2 * ")
        area, other_area = ("alpha / 2", "alpha") if self.tails == 2 else ("alpha", "alpha / 2")
        side = self.side if self.tails == 1 else Side.OWN
        return {
            "DIVISOR": divisor,
            "OTHER_DIVISOR": other_divisor,
            "TAILS": factor,
            "OTHER_TAILS": other_factor,
            "TAIL_AREA": area,
            "OTHER_TAIL_AREA": other_area,
            "TOWARDS_SIDE": {Side.OWN: "abs(t_b)", Side.POSITIVE: "t_b", Side.NEGATIVE: "-t_b"}[side],
            "T_INTERVAL": "t_crit" if self.tails == 2 else "t_ci",
        }

    def _filled(self, step: Step, **more: str) -> Step:
        """Fill in the settings, and drop the routes that need steps or table columns which are not asked."""
        settings = self._settings | more
        step = step.rewritten(lambda text: SETTING.sub(lambda match: settings[match[0]], text))
        routes = tuple(
            replace(route, printed=False) if route.printed and not self.notation.raw else route
            for route in step.routes
            if all(name in self.asked for name in route.needs)
            and all(name in self.marked_columns for name in route.formula.inputs if name.startswith(TABLE_COLUMN))
        )
        return replace(step, routes=routes)


def _copy(step: Step, tag: str, copies: int, name: str, symbol: str) -> Step:
    """A repeated step keeps its plain id where the exercise has just one of it."""
    if copies == 1:
        return replace(
            step,
            name=name,
            symbol=symbol,
            other_labels=(*step.other_labels, step.name, step.symbol, f"{step.id}({tag})"),
        )
    return replace(step, id=f"{step.id}({tag})", name=name, symbol=symbol, other_labels=(f"{step.id} at {tag}",))
