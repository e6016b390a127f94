"""What a worksheet tells the student about rounding, and about the settings that they cannot guess."""

from __future__ import annotations

from handfit.core.formulas.rounding import Precision
from handfit.core.marking.search.habits import EXTRA_DECIMALS
from handfit.core.model.method import Method
from handfit.core.model.steps import Kind
from handfit.core.regression.course import Side
from handfit.core.regression.exercise import Exercise
from handfit.core.text.phrases import counted, in_words, listed, paragraph

SCRATCH_RULE = (
    "You may go on with any answer as you wrote it. "
    "If you round anything else on the way, keep at least {figures} significant figures."
)
FIRST_RULE = (
    "On the way, keep at least that many digits; more never hurt. If you take a shortcut through a value that this "
    "sheet does not ask for (such as {r}, a standard deviation, or a sum of squares from rounded means or residuals), "
    "keep {extra} more decimals there."
)
"""The rule of an assignment that version 0.1.0 issued."""
TWO_TAILED = "Test at α = {alpha:g}, two-tailed."
ONE_TAILED = {
    Side.OWN: "Test at α = {alpha:g}, one-tailed, in the direction of your slope.",
    Side.POSITIVE: "Test at α = {alpha:g}, one-tailed, for a positive slope.",
    Side.NEGATIVE: "Test at α = {alpha:g}, one-tailed, for a negative slope.",
}


def rounding_rule(method: Method) -> str:
    """The rule that the grader applies, in plain sentences."""
    figures = method.settings.scratch_figures
    if not figures:
        return paragraph(_precision_rule(method), FIRST_RULE.format(r=method.labels["r"], extra=EXTRA_DECIMALS))
    return paragraph(_precision_rule(method), SCRATCH_RULE.format(figures=in_words(figures)))


def _precision_rule(method: Method) -> str:
    usual, numbers = method.usual_precision, [step for step in method.asked if step.routes and not step.is_count]
    other: dict[str, list[str]] = {}
    for step in numbers:
        asked = method.precision[step.id]
        if _digits(asked) != _digits(usual):
            shorter = asked.by_figures == usual.by_figures
            other.setdefault(_digits(asked).split()[0] if shorter else _digits(asked), []).append(
                method.labels[step.id]
            )
    precision = _digits(usual)
    if other:
        exceptions = "; ".join(f"{listed(labels)} to {digits}" for digits, labels in other.items())
        precision = f"{precision} ({exceptions})"
    if usual.by_figures:
        return f"Give answers to {precision}."
    enough = f"For an answer, {in_words(usual.enough)} significant figures are always enough." if usual.enough else ""
    return paragraph(f"Give answers to {precision}, and to at least two significant figures.", enough)


def _digits(asked: Precision) -> str:
    return (
        counted(asked.figures, "significant figure") if asked.by_figures else counted(asked.decimals, "decimal place")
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
