"""What to tell a student about a step, whatever number they wrote. Feedback, hints and quizzes share it."""

from __future__ import annotations

from handfit.core.errors import assert_never
from handfit.core.feedback import sentences
from handfit.core.model.choices import LETTERS, Criterion, Option, Region
from handfit.core.model.method import Method
from handfit.core.model.printed_formulas import equation_text, formula_text
from handfit.core.model.steps import Kind, Mistake, Step
from handfit.core.text.phrases import paragraph
from handfit.core.text.safe import quote


def mistake_name(method: Method, mistake: str) -> str:
    """What a teacher would call the mistake with this id."""
    return method.mistake_names.get(mistake) or sentences.MISTAKE_NAMES[mistake]


def use_formula(method: Method, step: Step) -> str:
    """`Use b = SP/SSx.`, or nothing where the exercise keeps its formulas back."""
    if step.given:
        return sentences.HINT_GIVEN
    return sentences.USE_FORMULA.format(formula=formula_text(method, step)) if method.shows_formula(step) else ""


def remedy(method: Method, step: Step, mistake: Mistake) -> str:
    return sentences.REMEDY.format(advice=mistake.advice.format_map(method.labels), formula=formula_text(method, step))


def option_advice(method: Method, option: Option) -> str:
    return option.advice.format_map(method.labels)


def decision_rule(method: Method, criterion: Criterion) -> str:
    match criterion.region:
        case Region.SMALL_P:
            sentence = sentences.REJECT_BY_P
        case Region.UPPER_TAIL:
            sentence = sentences.REJECT_ABOVE
        case Region.LOWER_TAIL:
            sentence = sentences.REJECT_BELOW
        case Region.BOTH_TAILS | Region.OWN_TAIL | Region.LARGE_SQUARE:
            sentence = sentences.REJECT_BEYOND
        case _:
            assert_never(criterion.region)
    statistic, critical = method.labels[criterion.statistic], method.labels[criterion.threshold]
    return sentence.format(statistic=statistic, critical=critical, alpha=method.settings.alpha)


def on_blank(method: Method, step: Step) -> str:
    return paragraph(sentences.BLANK, use_formula(method, step) if step.routes else "")


def on_unreadable(method: Method, step: Step, typed: str, reason: str, advice: str = "") -> str:
    """`advice` takes the place of the usual words on how to type the answer."""
    sentence = sentences.UNREADABLE if typed else sentences.STEP_UNREADABLE
    return paragraph(sentence.format(typed=quote(typed), reason=reason), advice or _how_to_type(method, step))


def _how_to_type(method: Method, step: Step) -> str:
    match step.kind:
        case Kind.NUMBER | Kind.PROPORTION | Kind.CRITICAL | Kind.CELL:
            return sentences.TYPE_NUMBER
        case Kind.COUNT:
            return sentences.TYPE_COUNT
        case Kind.PROBABILITY:
            return sentences.TYPE_PROBABILITY
        case Kind.COLUMN:
            return sentences.TYPE_COLUMN
        case Kind.LINE:
            return sentences.TYPE_LINE.format(example=equation_text(method, "6.78", "123.45", left=method.labels["y"]))
        case Kind.DECISION:
            return sentences.TYPE_DECISION
        case Kind.MEANING:
            return sentences.TYPE_LETTER.format(last=LETTERS[len(step.options) - 1])
        case Kind.BY_HAND:
            return sentences.MARKED_BY_HAND
        case _:
            assert_never(step.kind)
