"""The words for the causes of a wrong number."""

from __future__ import annotations

from collections.abc import Sequence

from handfit.core.errors import assert_never
from handfit.core.feedback import sentences
from handfit.core.feedback.advice import mistake_name, remedy
from handfit.core.formulas.rounding import minus
from handfit.core.marking.causes import Cause, DataSlip, PenSlip, WrongData, WrongMethod
from handfit.core.model.method import Method
from handfit.core.model.printed_formulas import mistake_text
from handfit.core.model.steps import JointMistake, Step
from handfit.core.text.phrases import listed, paragraph


def on_causes(method: Method, step: Step, answer: str, causes: Sequence[Cause]) -> str:
    """The likeliest cause in full, and any others by name. `answer` is a phrase such as `Your b = 0.82`."""
    # A method that gives the right size with the wrong sign is not a second mistake beside the wrong sign.
    likeliest, others = causes[0], [cause for cause in causes[1:] if cause is not PenSlip.SIGN]
    names = "; ".join(mistake_name(method, cause.id) for cause in others)
    further = sentences.OTHER_MISTAKES.of(len(others)).format(mistakes=names) if others else ""
    return paragraph(_on_cause(method, step, answer, likeliest), further)


def _on_cause(method: Method, step: Step, answer: str, cause: Cause) -> str:
    match cause:
        case WrongMethod():
            return _on_wrong_method(method, step, answer, cause)
        case WrongData():
            return _on_wrong_data(method, answer, cause)
        case JointMistake():
            return cause.sentence.format(answer=answer)
        case PenSlip.SIGN:
            return sentences.WRONG_SIGN.format(answer=answer)
        case PenSlip.DECIMAL_POINT:
            return sentences.DECIMAL_POINT.format(answer=answer)
        case PenSlip.TRANSPOSED:
            return sentences.TRANSPOSED.format(answer=answer)
        case _:
            assert_never(cause)


def _on_wrong_method(method: Method, step: Step, answer: str, cause: WrongMethod) -> str:
    if not method.settings.shows_formulas:
        return sentences.KNOWN_MISTAKE.format(answer=answer, mistake=cause.mistake.name)
    made_at, *twins = cause.steps
    slots = {"answer": answer, "step": method.labels[made_at.id], "formula": mistake_text(method, cause.mistake)}
    if made_at is step:
        what = sentences.WRONG_FORMULA.format(**slots)
    elif twins:
        what = sentences.WRONG_TWICE_IN_SCRATCH.format(**slots, twin=listed(method.labels[twin.id] for twin in twins))
    else:
        what = sentences.WRONG_IN_SCRATCH.format(**slots)
    return paragraph(what, remedy(method, made_at, cause.mistake))


def _on_wrong_data(method: Method, answer: str, cause: WrongData) -> str:
    match cause.slip:
        case DataSlip.SWAPPED:
            return sentences.SWAPPED.format(answer=answer, x=method.labels["x"], y=method.labels["y"])
        case DataSlip.ROW_OMITTED:
            return sentences.ROW_OMITTED.format(answer=answer, rows=_rows(cause))
        case DataSlip.MISCOUNTED:
            return sentences.MISCOUNTED.format(answer=answer, count=cause.changes[0].row)
        case DataSlip.MISREAD:
            if len({(change.column, change.read_as) for change in cause.changes}) > 1:
                return sentences.MISREAD_SOMEHOW.format(answer=answer, rows=_rows(cause))
            _, column, read_as = cause.changes[0]
            value = minus(f"{read_as:.12g}")
            return sentences.MISREAD.format(answer=answer, column=method.labels[column], rows=_rows(cause), value=value)
        case _:
            assert_never(cause.slip)


def _rows(cause: WrongData) -> str:
    return listed((str(row + 1) for row in sorted({change.row for change in cause.changes})), "or")
