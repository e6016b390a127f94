"""How to check a hand calculation in SPSS, R, Python and a spreadsheet.

The code calls the variables x and y, so that no name of the user's ends up in a command.
"""

from __future__ import annotations

from textwrap import fill

from handfit.core.limits import MAX_FIXED_POINTS
from handfit.core.model.problem import Problem
from handfit.core.regression.exercise import Exercise
from handfit.core.tables.tables import csv_bytes

# Where each result appears: in SPSS, in R's summary, on Python's result, and in the block that LINEST fills.
PLACES = {
    "b": ("Coefficients: x, B", "x: Estimate", "fit.slope", "D1"),
    "a": ("Coefficients: (Constant), B", "(Intercept): Estimate", "fit.intercept", "E1"),
    "ssr": ("ANOVA: Regression", "anova, x: Sum Sq", "", "D5"),
    "sse": ("ANOVA: Residual", "anova, Residuals: Sum Sq", "", "E5"),
    "r2": ("Model Summary: R Square", "Multiple R-squared", "fit.rvalue**2", "D3"),
    "mse": ("ANOVA: Residual, Mean Square", "anova, Residuals: Mean Sq", "", "E5/E4"),
    "f": ("ANOVA: F", "F-statistic", "", "D4"),
    "se_b": ("Coefficients: x, Std. Error", "x: Std. Error", "fit.stderr", "D2"),
    "t_b": ("Coefficients: x, t", "x: t value", "fit.slope / fit.stderr", "D1/D2"),
    "p_b": ("Coefficients: x, Sig.", "x: Pr(>|t|)", "fit.pvalue", "TDIST(ABS(D1/D2), E4, 2)"),
}


def data_csv(problem: Problem) -> bytes:
    return csv_bytes([("x", "y"), *zip(problem.x, problem.y, strict=True)])


def _wrapped(text: str) -> str:
    return fill(text, 76, subsequent_indent="  ", break_on_hyphens=False)


def programs(problem: Problem) -> dict[str, str]:
    x, y = ", ".join(problem.x), ", ".join(problem.y)
    pairs = fill("  ".join(map("\0".join, zip(problem.x, problem.y, strict=True))), 76, break_on_hyphens=False)
    last = len(problem.x) + 1
    return {
        "SPSS": (
            f"SET DECIMAL=DOT.\nDATA LIST FREE /x y.\nBEGIN DATA\n{pairs.replace(chr(0), ' ')}\nEND DATA.\n"
            "REGRESSION /VARIABLES=x /STATISTICS=COEFF R ANOVA /DEPENDENT=y /METHOD=ENTER."
        ),
        "R": f"{_wrapped(f'x <- c({x})')}\n{_wrapped(f'y <- c({y})')}\nfit <- lm(y ~ x)\nsummary(fit)\nanova(fit)",
        "Python": (
            f"from scipy.stats import linregress\n{_wrapped(f'x = [{x}]')}\n{_wrapped(f'y = [{y}]')}\n"
            "fit = linregress(x, y)\nprint(fit)"
        ),
        "Spreadsheet": f"=LINEST(B2:B{last}, A2:A{last}, TRUE, TRUE)",
    }


def software(exercise: Exercise, problem: Problem) -> dict[str, object] | None:
    if len(problem.x) > MAX_FIXED_POINTS:
        return None
    method = exercise.method
    leads = {
        "SPSS": (
            f"Choose Analyze > Regression > Linear. Put y ({exercise.y.name}) under Dependent and "
            f"x ({exercise.x.name}) under Independent(s). Or run this syntax, which also works in PSPP:"
        ),
        "Spreadsheet": "With headings in row 1, x in column A and y in column B, type this in D1. It fills D1:E5.",
    }
    rows = [
        [method.labels[name], *(place or "–" for place in places)]
        for name, places in PLACES.items()
        if name in method.needed
    ]
    return {
        "programs": [
            {"name": name, "lead": leads.get(name, ""), "code": code} for name, code in programs(problem).items()
        ],
        "places": [["Result", "SPSS", "R", "Python", "Spreadsheet"], *rows] if rows else None,
        "note": "All four give a two-tailed p." if exercise.tails == 1 and "p_b" in method.needed else "",
    }
