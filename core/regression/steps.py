"""Every step, declared once and in calculation order: label, formula, other routes and known mistakes.

Formulas are in the language of `handfit.core.formulas.formula`. Names in capitals stand for what the exercise sets, and
are filled in by `handfit.core.regression.course`.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING, TypedDict

from handfit.core.formulas.rounding import Window
from handfit.core.model.choices import Criterion, Region
from handfit.core.model.steps import (
    Coefficient,
    Equation,
    JointMistake,
    Kind,
    Mistake,
    ReplayedIf,
    Route,
    SearchHints,
    Step,
    Summary,
)
from handfit.core.regression.meanings import MEANINGS

if TYPE_CHECKING:
    from typing_extensions import Unpack

NOT_NEGATIVE = (0.0, float("inf"))


class Traits(TypedDict, total=False):
    """The fields of `Step` that `step` passes on as they are."""

    kind: Kind
    summary: Summary
    bounds: tuple[float, float]
    fewest_rows: int
    askable: bool
    family: str
    search: SearchHints
    joint_mistakes: tuple[JointMistake, ...]
    in_words: str
    heading: str
    equation: Equation
    criteria: tuple[Criterion, ...]
    interval: tuple[str, ...]


def step(
    id: str, name: str, symbol: str, *parts: str | Route | Mistake, words: str = "", **traits: Unpack[Traits]
) -> Step:
    """A step from its routes and mistakes, in any order. `words` has commas between its labels."""
    routes = tuple(Route(part) if isinstance(part, str) else part for part in parts if not isinstance(part, Mistake))
    mistakes = tuple(part for part in parts if isinstance(part, Mistake))
    labels = tuple(filter(None, words.split(", ")))
    short_label = id.partition("_")[0] if "_" in id else ""
    return Step(id, name, symbol, routes, mistakes, other_labels=labels, short_label=short_label, **traits)


def via(text: str) -> Route:
    """A route by way of r, an SD or the covariance."""
    return Route(text, ReplayedIf.INPUT_ASKED)


def delicate(text: str) -> Route:
    """A route that magnifies the rounding of all its inputs."""
    return Route(text, ReplayedIf.STEP_ASKED)


def raw(text: str) -> Route:
    """The route that is printed in courses which work from raw sums."""
    return Route(text, printed=True)


def column(id: str, name: str, symbol: str, *routes: str, heading: str = "") -> Step:
    return step(f"table_{id}", name, symbol, *routes, kind=Kind.COLUMN, family="table", heading=heading)


def sum_of_raw_squares(v: str) -> Step:
    return step(
        f"sum_{v}{v}", f"sum of the squares of {v}", f"Σ{v}²", f"S({v}**2)", f"S(table_{v}{v})",
        Mistake("sum_then_squared", "adding before squaring", f"sum_{v}**2", "Square each value first, then add"),
        words=f"sum of {v} squared, sum {v} squared", summary=Summary.TOTAL, bounds=NOT_NEGATIVE,
    )  # fmt: skip


def mean(v: str) -> Step:
    return step(
        f"mean_{v}", f"mean of {v}", f"{v}\u0304", f"sum_{v} / n",
        Mistake("mean_over_n_minus_1", "a mean divided by one too few",
                f"sum_{v} / (n - 1)", "A mean divides by all {n} values"),
        Mistake("mean_wrong_n", "a mean divided by one too many", f"sum_{v} / (n + 1)", "Count the rows again"),
        Mistake("mean_is_sum", "the sum given for the mean", f"sum_{v}", "Divide the sum by {n}"),
        words=f"{v} mean, average of {v}, average {v}", summary=Summary.MEAN,
        search=SearchHints(twins="means"),
    )  # fmt: skip


def sum_of_squares(v: str, words: str = "") -> Step:
    deviation = f"cell({v} - mean_{v})"
    return step(
        f"ss_{v}", f"sum of squares of {v}", f"SS_{v}",
        f"S({deviation}**2)",
        raw(f"sum_{v}{v} - cell(sum_{v}**2 / n)"),
        delicate(f"sum_{v}{v} - n * cell(mean_{v}**2)"),
        Route(f"DIVISOR * cell(sd_{v}**2)", ReplayedIf.INPUT_ASKED | ReplayedIf.STEP_ASKED),
        f"S(table_d{v}{v})", f"S(table_d{v}**2)",
        Mistake("ss_uncentred", "raw squares in place of squared deviations",
                f"sum_{v}{v}", "That measures from zero, not from the mean"),
        Mistake("ss_is_variance", "a variance given for a sum of squares",
                f"S({deviation}**2) / (n - 1)", "That is the variance, not the sum"),
        Mistake("ss_is_variance", "a variance given for a sum of squares",
                f"S({deviation}**2) / n", "That is a variance, not the sum"),
        Mistake("ss_wrong_correction", "the wrong correction term in a sum of squares",
                f"sum_{v}{v} - sum_{v}{v} / n", "The term to take off squares the sum"),
        Mistake("sum_then_squared", "adding before squaring",
                f"sum_{v}**2 - sum_{v}**2 / n", "In the first term, square first and then add"),
        Mistake("ss_absolute_deviations", "deviations not squared", f"S(abs({deviation}))", "Square the deviations"),
        words=f"sum of squares {v}, {words}", summary=Summary.ABOUT_MEANS, bounds=NOT_NEGATIVE,
        search=SearchHints(twins="sums of squares"),
    )  # fmt: skip


def standard_deviation(v: str) -> Step:
    return step(
        f"sd_{v}", f"standard deviation of {v}", f"s_{v}", f"sqrt(cell(ss_{v} / DIVISOR))",
        f"sqrt(cell(sum_{v}{v} / DIVISOR) - cell(sum_{v}**2 / (n * DIVISOR)))",
        Mistake("sd_other_divisor", "a standard deviation with another course's divisor",
                f"sqrt(ss_{v} / OTHER_DIVISOR)", "This course uses the other divisor"),
        Mistake("sd_is_variance", "a variance given for a standard deviation",
                f"ss_{v} / DIVISOR", "That is the variance. Take its root"),
        words=f"sd of {v}, sd {v}, σ{v}", bounds=NOT_NEGATIVE,
        search=SearchHints(shown_by=(f"sd_{v}",), twins="standard deviations"),
    )  # fmt: skip


def t_statistic(c: str, of: str, *routes: str | Route, words: str = "") -> Step:
    return step(
        f"t_{c}", f"t statistic for the {of}", "t" if c == "b" else "t_a", f"{c} / se_{c}", *routes,
        Mistake("t_inverted", "t upside down", f"se_{c} / {c}", "The estimate goes on top"),
        words=f"t {of}, t for the {of}, {words}",
    )  # fmt: skip


def p_value(c: str, of: str, statistic: str, words: str = "") -> Step:
    return step(
        f"p_{c}", f"p-value for the {of}", "p" if c == "b" else "p_a", f"TAILS(t_above({statistic}, df))",
        Mistake("p_wrong_tails", "a p-value with the wrong number of tails",
                f"OTHER_TAILS(t_above({statistic}, df))", "Check how many tails the test has", separable=False),
        Mistake("z_for_t", "the normal table in place of the t table",
                f"TAILS(z_above({statistic}))", "Use the t distribution",
                in_words="an area under the normal curve", separable=False),
        kind=Kind.PROBABILITY, words=f"p {of}, {words}", bounds=(0, 1),
    )  # fmt: skip


def critical_t(id: str, name: str, area: str, other_area: str, words: str = "", askable: bool = True) -> Step:
    return step(
        id, name, "t_crit" if id == "t_crit" else "t*", f"t_point({area}, df)",
        Mistake("t_crit_wrong_tails", "a critical value with the wrong number of tails",
                f"t_point({other_area}, df)", "Check how many tails are needed"),
        Mistake("z_for_t", "the normal table in place of the t table",
                f"z_point({area})", "Use the t table", in_words="the value for the normal curve"),
        kind=Kind.CRITICAL, words=words, askable=askable,
    )  # fmt: skip


def by_t_or_p(c: str) -> tuple[Criterion, ...]:
    return Criterion(f"t_{c}", "t_crit", Region.BOTH_TAILS), Criterion(f"p_{c}", "alpha", Region.SMALL_P)


def intercepts_through_two_points(x: Sequence[float], y: Sequence[float], slope: float, window: Window) -> list[float]:
    """The intercept of each line through two points that has the written slope, from that slope exact or rounded."""
    return [
        y_at - used * x_at
        for (x1, y1), (x2, y2) in combinations(zip(x, y, strict=True), 2)
        if x1 != x2 and window.holds(exact := (y2 - y1) / (x2 - x1))
        for used in (exact, slope)
        for x_at, y_at in ((x1, y1), (x2, y2))
    ]


# Any two points give so many slopes that the intercept must bear the mistake out.
THROUGH_TWO_POINTS = JointMistake(
    "slope_two_points",
    "a slope through just two points",
    "b",
    intercepts_through_two_points,
    "{answer} is the slope through just two of the points, but the fitted line uses every point.",
)
SLOPE_FOR_INTERCEPT = Mistake(
    "slope_intercept_exchanged", "the slope and intercept swapped", "mean_y - cell(sp / ss_x) * mean_x",
    "The slope is the number that multiplies {x}", in_words="the intercept", also_spoils={"a": "b"},
)  # fmt: skip
BY_F = Criterion("f", "f_crit", Region.LARGE_SQUARE)
PRODUCT = "cell(x - mean_x) * cell(y - mean_y)"
RAW_TOP = "(n * sum_xy - sum_x * sum_y)"
RAW_X = "(n * sum_xx - sum_x**2)"
RAW_Y = "(n * sum_yy - sum_y**2)"

# fmt: off
STEPS: tuple[Step, ...] = (
    step("n", "number of pairs", "n", "count(x)", kind=Kind.COUNT, summary=Summary.ROW_COUNT, words="sample size"),
    column("xx", "squares of x", "x²", "x**2"),
    column("yy", "squares of y", "y²", "y**2"),
    column("xy", "products of x and y", "xy", "x * y"),
    step("sum_x", "sum of x", "Σx", "S(x)", summary=Summary.TOTAL),
    step("sum_y", "sum of y", "Σy", "S(y)", summary=Summary.TOTAL),
    sum_of_raw_squares("x"),
    sum_of_raw_squares("y"),
    step(
        "sum_xy", "sum of the products xy", "Σxy", "S(x * y)", "S(table_xy)",
        Mistake("product_of_sums", "adding before multiplying",
                "sum_x * sum_y", "Multiply within each row first, then add"),
        summary=Summary.TOTAL,
    ),
    mean("x"),
    mean("y"),
    column("dx", "deviations of x", "dx", "x - mean_x"),
    column("dy", "deviations of y", "dy", "y - mean_y"),
    column("dxx", "squared deviations of x", "dx²", "(x - mean_x)**2", "table_dx**2"),
    column("dyy", "squared deviations of y", "dy²", "(y - mean_y)**2", "table_dy**2"),
    column("dxy", "products of the deviations", "dx·dy", "(x - mean_x) * (y - mean_y)", "table_dx * table_dy"),
    sum_of_squares("x"),
    sum_of_squares("y", words="total sum of squares, ss total, tss"),
    step(
        "sp", "sum of products", "SP",
        f"S({PRODUCT})",
        raw("sum_xy - cell(sum_x * sum_y / n)"),
        delicate("sum_xy - n * cell(mean_x * mean_y)"),
        "S(table_dxy)", "S(table_dx * table_dy)",
        Mistake("sp_uncentred", "raw products in place of products of deviations",
                "sum_xy", "That measures from zero, not from the means"),
        Mistake("sp_correction_only", "the correction term given for the sum of products",
                "sum_x * sum_y / n", "That is only the term to take from {sum_xy}"),
        Mistake("sp_signs_ignored", "the signs of the products ignored",
                f"S(abs({PRODUCT}))", "Keep the sign of each product", separable=False),
        Mistake("sp_is_covariance", "a covariance given for the sum of products",
                f"S({PRODUCT}) / (n - 1)", "That is the covariance, not the sum"),
        Mistake("sp_is_covariance", "a covariance given for the sum of products",
                f"S({PRODUCT}) / n", "That is a covariance, not the sum"),
        words="sum of cross products", summary=Summary.ABOUT_MEANS,
    ),
    standard_deviation("x"),
    standard_deviation("y"),
    step(
        "cov", "covariance", "cov", "sp / DIVISOR",
        Mistake("cov_other_divisor", "a covariance with another course's divisor",
                "sp / OTHER_DIVISOR", "This course uses the other divisor"),
        words="cov xy", search=SearchHints(shown_by=("cov",)),
    ),
    step(
        "r", "correlation", "r",
        "sp / sqrt(ss_x * ss_y)",
        "sp / (sqrt(ss_x) * sqrt(ss_y))",
        raw(f"{RAW_TOP} / sqrt({RAW_X} * {RAW_Y})"),
        f"{RAW_TOP} / (sqrt({RAW_X}) * sqrt({RAW_Y}))",
        "cov / (sd_x * sd_y)",
        delicate("S(cell((x - mean_x) / sd_x) * cell((y - mean_y) / sd_y)) / DIVISOR"),
        Route("sign(sp) * sqrt(r2)", needs=("r",)),
        Mistake("r2_for_r", "the coefficient of determination given for the correlation",
                "sp**2 / (ss_x * ss_y)", "That is {r2}. Take its root"),
        Mistake("r_mixed_divisors", "mixed divisors in the correlation", "cell(sp / OTHER_DIVISOR) / (sd_x * sd_y)",
                "The covariance and the SDs need the same divisor", separable=False),
        Mistake("r_no_root", "a root left out of the correlation",
                "sp / (ss_x * ss_y)", "Take the root of the denominator"),
        Mistake("r_wrong_sign", "a correlation with the wrong sign",
                "-sp / sqrt(ss_x * ss_y)", "{r} has the sign of the slope",
                in_words="right in size, but has the wrong sign"),
        words="correlation coefficient, pearson r", bounds=(-1, 1),
        search=SearchHints(shown_by=("r",), common_detour=True),
    ),
    step(
        "b", "slope", "b",
        "sp / ss_x", raw(f"{RAW_TOP} / {RAW_X}"), via("r * sd_y / sd_x"), via("cov / sd_x**2"),
        Mistake("slope_inverted", "the slope upside down", "ss_x / sp", "Divide the other way round"),
        Mistake("slope_over_ss_y", "the slope found from the wrong variable's spread",
                "sp / ss_y", "Divide by the spread of {x}, not of {y}"),
        Mistake("slope_sds_inverted", "the standard deviations swapped in the slope",
                "r * sd_x / sd_y", "{sd_y} goes on top"),
        Mistake("slope_is_r", "the correlation given for the slope",
                "r", "The correlation has no units, but the slope has"),
        SLOPE_FOR_INTERCEPT,
        Mistake(THROUGH_TWO_POINTS.id, THROUGH_TWO_POINTS.name,
                "chord(x, y, lowest(x), highest(x))", "The fitted line uses every point",
                in_words="the slope through just two of the points", separable=False, only_if_far=True,
                others=("chord(x, y, 0, -1)", "chord(x, y, 0, 1)")),
        words="gradient, regression coefficient",
    ),
    step(
        "a", "intercept", "a",
        "mean_y - cell(b * mean_x)", "(sum_y - b * sum_x) / n", f"(sum_y * sum_xx - sum_x * sum_xy) / {RAW_X}",
        Mistake("intercept_plus", "adding in place of subtracting for the intercept",
                "mean_y + b * mean_x", "Subtract instead", others=("(sum_y + b * sum_x) / n",)),
        Mistake("intercept_means_swapped", "the means swapped in the intercept",
                "mean_x - b * mean_y", "The two means have changed places"),
        Mistake("intercept_not_divided", "sums in place of means for the intercept",
                "sum_y - b * sum_x", "Use the means, or divide that by {n}"),
        Mistake("intercept_without_mean_x", "a mean left out of the intercept",
                "mean_y - b", "Multiply the slope by {mean_x} first"),
        joint_mistakes=(THROUGH_TWO_POINTS,), words="y intercept, constant",
    ),
    step("line", "equation of the line", "line", kind=Kind.LINE,
         words="equation, regression line, regression equation",
         equation=Equation(Coefficient("b", "line_b"), Coefficient("a", "line_a"),
                           swapped=SLOPE_FOR_INTERCEPT, prediction="y_hat")),
    step("line_b", "slope in the equation", "b", "b", askable=False, family="b"),
    step("line_a", "intercept in the equation", "a", "a", askable=False, family="a"),
    step(
        "y_hat", "predicted y", "ŷ", "a + cell(b * AT)", "mean_y + b * (AT - mean_x)",
        words="prediction, predicted value, fitted value", family="y_hat",
    ),
    column("fit", "fitted values", "ŷ", "a + b * x", heading="table_fit"),
    column("res", "residuals", "e", "y - (a + b * x)", "y - table_fit", heading="y - table_fit"),
    column("res2", "squared residuals", "e²", "(y - (a + b * x))**2", "table_res**2", heading="(y - table_fit)**2"),
    step(
        "residual", "residual", "e", "y[ROW] - cell(a + b * x[ROW])", "y[ROW] - FITTED",
        Mistake("residual_reversed", "a residual taken the wrong way round",
                "cell(a + b * x[ROW]) - y[ROW]", "A residual is observed minus predicted"),
        family="residual",
    ),
    step(
        "ssr", "regression sum of squares", "SSR",
        "sp**2 / ss_x", "b * sp", "b**2 * ss_x", delicate("S(cell(cell(a + b * x) - mean_y)**2)"), "ss_y - sse",
        Route("r2 * ss_y", needs=("r2", "ssr")),
        Mistake("ssr_sse_swapped", "explained and unexplained variation swapped",
                "ss_y - cell(sp**2 / ss_x)", "That is the part which the line leaves unexplained",
                others=("sse",), also_spoils={"sse": "ssr"}),
        Mistake("ssr_not_squared", "a square left out of the explained variation", "sp / ss_x", "Square {sp}"),
        words="ss regression, ss reg, explained sum of squares", bounds=NOT_NEGATIVE,
    ),
    step(
        "sse", "error sum of squares", "SSE",
        "ss_y - ssr", "ss_y - b * sp", "(ss_x * ss_y - sp**2) / ss_x", "ss_y - b**2 * ss_x",
        "S(table_res2)", "S(table_res**2)", "S((y - table_fit)**2)",
        delicate("S(cell(y - cell(a + b * x))**2)"),
        delicate("sum_yy - a * sum_y - b * sum_xy"),
        via("(1 - r**2) * ss_y"), via("(1 - r2) * ss_y"), Route("(1 - r2) * ss_y", needs=("r2", "sse")),
        Mistake("ssr_sse_swapped", "explained and unexplained variation swapped",
                "ssr", "That is the part which the line explains"),
        words="ss error, ss residual, ss res, residual sum of squares, rss", bounds=NOT_NEGATIVE,
    ),
    step(
        "r2", "coefficient of determination", "R²",
        "ssr / ss_y", "sp**2 / (ss_x * ss_y)", "b * sp / ss_y", "(ss_y - sse) / ss_y", "r**2",
        "cell(ssr / DIVISOR) / cell(ss_y / DIVISOR)",
        Mistake("r_for_r2", "the correlation given for the coefficient of determination",
                "r", "Square it", others=("abs(r)", "sqrt(ssr / ss_y)")),
        Mistake("r2_unexplained", "the unexplained share given for the explained one",
                "sse / ss_y", "That is the share which the line leaves unexplained"),
        Mistake("r2_slope_squared", "the slope squared for the coefficient of determination",
                "b**2", "Square the correlation, not the slope"),
        kind=Kind.PROPORTION, words="r squared, r square, rsq", bounds=(0, 1),
        search=SearchHints(shown_by=("r",)),
    ),
    step(
        "df", "error degrees of freedom", "df", "n - 2",
        Mistake("df_n_minus_1", "one degree of freedom too many",
                "n - 1", "The line uses up two degrees of freedom"),
        kind=Kind.COUNT, fewest_rows=3, words="degrees of freedom, df error, df residual",
    ),
    step("df_reg", "regression degrees of freedom", "df_reg", "1", kind=Kind.COUNT, words="df regression",
         in_words="the number of predictors"),
    step("df_total", "total degrees of freedom", "df_total", "n - 1", kind=Kind.COUNT),
    step("msr", "regression mean square", "MSR", "ssr / df_reg", "(ss_y - sse) / df_reg",
         words="ms regression", bounds=NOT_NEGATIVE),
    step(
        "mse", "error mean square", "MSE", "sse / df",
        Mistake("mse_over_n_minus_1", "one degree of freedom too many in the error mean square",
                "sse / (n - 1)", "The line uses up two degrees of freedom",
                also_spoils={"df": "n - 1"}),
        Mistake("mse_over_n", "the error mean square divided by the number of pairs",
                "sse / n", "Divide by the degrees of freedom, {n} − 2", also_spoils={"df": "n"}),
        Mistake("mse_is_variance_of_y", "the whole variance given for the error mean square",
                "ss_y / (n - 1)", "That is the variance of {y}. Use only the unexplained part"),
        words="mean square error, mean squared error, ms error, error variance", bounds=NOT_NEGATIVE,
    ),
    step(
        "se_est", "standard error of the estimate", "s_est", "sqrt(mse)",
        Mistake("se_est_no_root", "a root left out of the standard error of the estimate", "mse", "Take the root"),
        words="s_e, standard error of estimate, residual standard error", bounds=NOT_NEGATIVE,
    ),
    step(
        "se_b", "standard error of the slope", "SE_b",
        "sqrt(mse / ss_x)", "se_est / sqrt(ss_x)", delicate("sqrt(cell(mse / ss_x))"),
        Route("se_est / (sd_x * sqrt(DIVISOR))", ReplayedIf.INPUT_ASKED | ReplayedIf.STEP_ASKED),
        Mistake("se_no_root", "a root left out of the slope's standard error", "mse / ss_x", "Take the root"),
        Mistake("se_double_root", "a root too many in the slope's standard error",
                "sqrt(mse / sqrt(ss_x))", "One root covers the whole fraction",
                others=("se_est / sqrt(sqrt(ss_x))",)),
        Mistake("se_from_sse", "a sum of squares in place of a mean square in the slope's standard error",
                "sqrt(sse / ss_x)", "Divide {sse} by its degrees of freedom first"),
        Mistake("se_is_se_est", "the standard error of the estimate given for that of the slope",
                "se_est", "That is the scatter about the line. Allow for the spread of {x}"),
        Mistake("se_over_ss_x", "a root over only part of the slope's standard error",
                "se_est / ss_x", "The root covers {ss_x} too"),
        Mistake("se_over_root_n", "the standard error of a mean given for that of the slope",
                "se_est / sqrt(n)", "That is the standard error of a mean"),
        words="se slope, standard error of slope", bounds=NOT_NEGATIVE,
    ),
    t_statistic(
        "b", "slope", "b / (se_est / sqrt(ss_x))", via("r * sqrt(df / (1 - r**2))"),
        Route("r * sqrt(df / (1 - r2))", ReplayedIf.INPUT_ASKED, rare=True),
        Route("sign(b) * sqrt(r2 * df / (1 - r2))", needs=("r2",), rare=True),
        words="t statistic, t value",
    ),
    p_value("b", "slope", "TOWARDS_SIDE", words="p value"),
    step(
        "f", "F ratio", "F", "msr / mse", "t_b**2", "ssr / mse",
        Mistake("f_total_over_mse", "the total variation used for F",
                "ss_y / mse", "Only the explained part goes on top"),
        Mistake("f_inverted", "F upside down", "mse / msr", "Divide the other way round"),
        Mistake("f_from_sums", "sums of squares in place of mean squares in F",
                "ssr / sse", "Divide each sum by its degrees of freedom first"),
        words="f statistic, f value", bounds=NOT_NEGATIVE,
    ),
    step("f_crit", "critical value of F", "F_crit", "f_point(alpha, df)", words="critical f, f critical"),
    step(
        "se_a", "standard error of the intercept", "SE_a",
        "sqrt(mse * (1 / n + mean_x**2 / ss_x))", "se_est * sqrt(1 / n + mean_x**2 / ss_x)",
        "se_b * sqrt(sum_xx / n)", delicate("sqrt(mse * (cell(1 / n) + cell(mean_x**2 / ss_x)))"),
        words="se intercept, standard error of intercept", bounds=NOT_NEGATIVE,
    ),
    t_statistic("a", "intercept"),
    p_value("a", "intercept", "abs(t_a)"),
    critical_t("t_crit", "critical value of t", "TAIL_AREA", "OTHER_TAIL_AREA",
               words="critical t, t critical, critical value"),
    critical_t("t_ci", "t for the interval", "alpha / 2", "alpha", askable=False),
    step("ci_b_low", "lower confidence limit of the slope", "CI_low", "b - cell(T_INTERVAL * se_b)",
         words="lower limit"),
    step("ci_b_high", "upper confidence limit of the slope", "CI_high", "b + cell(T_INTERVAL * se_b)",
         words="upper limit"),
    step("decision", "decision on the slope", "decision", kind=Kind.DECISION, words="conclusion",
         criteria=(*by_t_or_p("b"), BY_F), interval=("ci_b_low", "ci_b_high")),
    step("decision_a", "decision on the intercept", "decision_intercept", kind=Kind.DECISION, criteria=by_t_or_p("a")),
    step("decision_f", "decision from F", "decision_F", kind=Kind.DECISION, criteria=(BY_F,)),
    *MEANINGS,
)
# fmt: on

ASKABLE = tuple(dict.fromkeys(step.family or step.id for step in STEPS if step.askable))


TABLES = {
    "deviations": ("table_dx", "table_dy", "table_dxx", "table_dyy", "table_dxy"),
    "raw": ("table_xx", "table_yy", "table_xy"),
    "residuals": ("table_fit", "table_res", "table_res2"),
}
