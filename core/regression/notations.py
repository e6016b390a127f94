"""The symbols of different textbooks. A preset lists only what it changes.

In a symbol, `_` starts a subscript: `SS_x` prints as SSx in plain text.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notation:
    """`slope_first` writes the line as bx + a. A `raw` course works from Σx² and Σxy rather than deviations.

    A course with `figures` gives answers to so many significant figures, unless an exercise says otherwise.
    """

    symbols: Mapping[str, str] = field(default_factory=dict)
    slope_first: bool = False
    raw: bool = False
    figures: int = 0


def _coefficients(slope: str, intercept: str) -> dict[str, str]:
    def under(symbol: str, coefficient: str) -> str:
        return f"{symbol}_{coefficient.replace('_', '')}"

    tests = {f"{step}_a": under(step, intercept) for step in ("t", "p")}
    return {"b": slope, "a": intercept, "se_b": under("SE", slope), "se_a": under("SE", intercept), **tests}


def _sums(sp: str, ss_x: str, ss_y: str) -> dict[str, str]:
    return {"sp": sp, "ss_x": ss_x, "ss_y": ss_y}


_CAPITALS = {
    "x": "X", "y": "Y", "y_hat": "Ŷ", "table_fit": "Ŷ", "sd_x": "s_X", "sd_y": "s_Y", "mean_x": "M_X", "mean_y": "M_Y",
    "sum_x": "ΣX", "sum_y": "ΣY", "sum_xx": "ΣX²", "sum_yy": "ΣY²", "sum_xy": "ΣXY",
}  # fmt: skip

NOTATIONS: Mapping[str, Notation] = {
    "sociology": Notation(),
    "methods": Notation({**_sums("SSXY", "SSX", "SSY"), "mse": "s²", "se_est": "s", "line_left": "y"}),
    "psychology": Notation(
        {
            **_CAPITALS,
            **_sums("SP", "SS_X", "SS_Y"),
            "ssr": "SS_regression",
            "sse": "SS_residual",
            "msr": "MS_regression",
            "mse": "MS_residual",
            "r2": "r²",
        },
        slope_first=True,
    ),
    "a-level": Notation({**_sums("S_xy", "S_xx", "S_yy"), "r2": "r²", "line_left": "y"}, raw=True, figures=3),
    "business": Notation({**_sums("SS_xy", "SS_xx", "SST"), **_coefficients("b_1", "b_0")}),
    "ib": Notation({**_coefficients("a", "b"), "r2": "r²", "line_left": "y"}, slope_first=True, figures=3),
    "algebra": Notation({**_coefficients("m", "b"), "r2": "r²"}, slope_first=True, raw=True),
}
DEFAULT_NOTATION = "sociology"
