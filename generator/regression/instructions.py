"""What a worksheet tells the student about rounding, and about the settings that they cannot guess."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from handfit.core.formulas.rounding import Precision
from handfit.core.marking.search.habits import EXTRA_DECIMALS
from handfit.core.model.method import Method
from handfit.core.model.steps import Kind
from handfit.core.regression.exercise import Exercise
from handfit.core.text.phrases import counted, in_words, listed, paragraph
from handfit.generator.regression.hypotheses import stated_tests

SCRATCH_RULE = (
    "You may go on with any answer as you wrote it. "
    "If you round anything else on the way, keep at least {figures} significant figures."
)
KEEP_MORE = "Here, keep at least {figures} significant figures on the way."
FIRST_RULE = (
    "On the way, keep at least that many digits; more never hurt. If you take a shortcut through a value that this "
    "sheet does not ask for (such as {r}, a standard deviation, or a sum of squares from rounded means or residuals), "
    "keep {extra} more decimals there."
)
"""The rule of an assignment that version 0.1.0 issued."""
BOUNDS_RULE = "For a p-value you may give {smallest}, or the two neighbouring table columns that it lies between."
BOUNDS_IN_WORDS = (
    "Type those as in “between 0.005 and 0.01”. If it is above every column, type “more than” and the largest. "
    "Use words, and no less-than sign."
)
LIMITS = {"ci_b_low", "ci_b_high", "ci_a_low", "ci_a_high", "ci_y_low", "ci_y_high", "pi_low", "pi_high", "t_ci"}


class Rounding(NamedTuple):
    """The rules that hold for a whole worksheet, and what each problem adds to them."""

    shared: str
    own: list[str]


def rounding_rule(method: Method) -> str:
    """The rule that the grader applies, in plain sentences. There is none if no answer is a number."""
    return paragraph(_precision_rule(method), _scratch_rule(method)) if _has_numbers(method) else ""


def whole_rule(method: Method) -> str:
    return paragraph(rounding_rule(method), _bounds_rule(method))


def shared_rounding(methods: Sequence[Method]) -> Rounding:
    """The rules of several problems, with what they have in common said once."""
    ruled = list(filter(_has_numbers, methods))

    def if_same(rule: Callable[[Method], str]) -> str:
        rules = set(map(rule, ruled))
        return rules.pop() if len(rules) == 1 else ""

    precision, usual = if_same(_precision_rule), if_same(_usual_rule)
    scratch = min(ruled, key=lambda method: method.settings.scratch_figures or 0, default=None)

    def own(method: Method) -> str:
        figures = method.settings.scratch_figures
        keeps_more = scratch and figures != scratch.settings.scratch_figures
        return paragraph(
            "" if precision else _exceptions_rule(method) if usual else _precision_rule(method),
            KEEP_MORE.format(figures=in_words(figures)) if figures and keeps_more else "",
        )

    shared = paragraph(precision or usual, _scratch_rule(scratch) if scratch else "", max(map(_bounds_rule, methods)))
    return Rounding(shared, [own(m) if m in ruled else "" for m in methods])


def _has_numbers(method: Method) -> bool:
    return any(step.equation or (step.routes and not step.is_count) for step in method.asked)


def _scratch_rule(method: Method) -> str:
    if figures := method.settings.scratch_figures:
        return SCRATCH_RULE.format(figures=in_words(figures))
    return FIRST_RULE.format(r=method.labels["r"], extra=EXTRA_DECIMALS)


def _exceptions(method: Method) -> dict[Precision, list[str]]:
    """The labels of the steps that are not given to the usual precision, under their own."""
    found: dict[Precision, list[str]] = {}
    for step in method.asked:
        asked = method.precision[step.id]
        if step.routes and not step.is_count and _digits(asked) != _digits(method.usual_precision):
            alike = next((other for other in found if _digits(other) == _digits(asked)), asked)
            found.setdefault(alike, []).append(method.labels[step.id])
    return found


def _precision_rule(method: Method) -> str:
    exceptions = []
    for asked, labels in _exceptions(method).items():
        in_same_units = asked.by_figures == method.usual_precision.by_figures
        exceptions.append(f"{listed(labels)} to {_digits(asked).split()[0] if in_same_units else _digits(asked)}")
    return _usual_rule(method, f" ({'; '.join(exceptions)})" if exceptions else "")


def _usual_rule(method: Method, exceptions: str = "") -> str:
    usual = method.usual_precision
    if usual.by_figures:
        return f"Give answers to {_digits(usual)}{exceptions}."
    enough = f"For an answer, {in_words(usual.enough)} significant figures are always enough." if usual.enough else ""
    return paragraph(f"Give answers to {_digits(usual)}{exceptions}, and to at least two significant figures.", enough)


def _exceptions_rule(method: Method) -> str:
    exceptions = [f"{listed(labels)} to {_digits(asked)}" for asked, labels in _exceptions(method).items()]
    return f"In this problem, give {'; '.join(exceptions)}." if exceptions else ""


def _digits(asked: Precision) -> str:
    return (
        counted(asked.figures, "significant figure") if asked.by_figures else counted(asked.decimals, "decimal place")
    )


def _bounds_rule(method: Method) -> str:
    if any(step.kind is Kind.PROBABILITY for step in method.asked):
        return BOUNDS_RULE.format(smallest="< .001")
    return ""


def bounds_rule_in_words() -> str:
    """For a quiz, whose report can lose all that follows a less-than sign."""
    return paragraph(BOUNDS_RULE.format(smallest="“less than 0.001”"), BOUNDS_IN_WORDS)


def settings_note(exercise: Exercise) -> str:
    return paragraph(*settings_notes(exercise))


def settings_notes(exercise: Exercise) -> list[str]:
    """A paragraph for each test, and one for the other settings."""
    method, tests, notes = exercise.method, stated_tests(exercise), []
    needed = [method.steps[name] for name in method.needed]
    if not tests and any("alpha" in method.printed_inputs(step) for step in needed):
        notes.append(f"Use α = {exercise.alpha:g}, {'two' if exercise.tails == 2 else 'one'}-tailed.")
    if LIMITS & {step.family or step.id for step in needed}:
        notes.append(f"The confidence level is {100 * (exercise.confidence or 1 - exercise.alpha):g}%.")
    divisor = "n" if exercise.sd_divisor == "n" else "n − 1"
    if method.needed & {"var_x", "var_y"}:
        notes.append(f"Variances, standard deviations and the covariance divide by {divisor}.")
    elif method.needed & {"sd_x", "sd_y", "cov"}:
        notes.append(f"Standard deviations and the covariance divide by {divisor}.")
    return [*tests, paragraph(*notes)] if notes else tests
