"""What a worksheet tells the student about rounding, and about the settings that they cannot guess."""

from __future__ import annotations

from handfit.core.formulas.rounding import EXTRA_IN_SCRATCH
from handfit.core.model.method import DEFAULT_DECIMALS, Method
from handfit.core.model.steps import Kind
from handfit.core.regression.course import Side
from handfit.core.regression.exercise import Exercise
from handfit.core.text.phrases import counted, listed, paragraph

TWO_TAILED = "Test at α = {alpha:g}, two-tailed."
ONE_TAILED = {
    Side.OWN: "Test at α = {alpha:g}, one-tailed, in the direction of your slope.",
    Side.POSITIVE: "Test at α = {alpha:g}, one-tailed, for a positive slope.",
    Side.NEGATIVE: "Test at α = {alpha:g}, one-tailed, for a negative slope.",
}


def rounding_rule(method: Method) -> str:
    """The rule that the grader applies, in plain sentences."""
    usual = method.settings.decimals.get("default", DEFAULT_DECIMALS)
    other: dict[int, list[str]] = {}
    for step in method.asked:
        if step.routes and not step.is_count and method.decimals[step.id] != usual:
            other.setdefault(method.decimals[step.id], []).append(method.labels[step.id])
    precision = counted(usual, "decimal place")
    if other:
        exceptions = "; ".join(f"{listed(labels)} to {decimals}" for decimals, labels in other.items())
        precision = f"{precision} ({exceptions})"
    return paragraph(
        f"Give answers to {precision}, and to at least two significant figures.",
        "On the way, keep at least that many digits; more never hurt.",
        f"If you take a shortcut through a value that this sheet does not ask for (such as {method.labels['r']}, a "
        f"standard deviation, or a sum of squares from rounded means or residuals), keep {EXTRA_IN_SCRATCH} more "
        "decimals there.",
    )


def bounds_rule(method: Method) -> str:
    if any(step.kind is Kind.PROBABILITY for step in method.asked):
        return "For a p-value you may give < .001, or the two neighbouring table columns that it lies between."
    return ""


def settings_note(exercise: Exercise) -> str:
    method, notes = exercise.method, []
    if method.tables_needed:
        test = ONE_TAILED[exercise.side] if exercise.tails == 1 else TWO_TAILED
        notes.append(test.format(alpha=exercise.alpha))
    if method.needed & {"ci_b_low", "ci_b_high"}:
        notes.append(f"The confidence level is {100 - 100 * exercise.alpha:g}%.")
    if method.needed & {"sd_x", "sd_y", "cov"}:
        divisor = "n" if exercise.sd_divisor == "n" else "n − 1"
        notes.append(f"Standard deviations and the covariance divide by {divisor}.")
    return paragraph(*notes)
