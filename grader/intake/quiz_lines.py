"""The equation of a line, from the two blanks in which a quiz asks for its intercept and its slope."""

import re
from contextlib import suppress

from handfit.core.assignments.quiz_variants import blanks_of
from handfit.core.marking.readings import Line, Number
from handfit.core.model.labels import step_named
from handfit.core.model.method import Method
from handfit.core.model.printed_formulas import equation_text
from handfit.core.model.steps import Step
from handfit.core.text.digits import normalised
from handfit.grader.answers import reasons
from handfit.grader.answers.equations import read_line
from handfit.grader.answers.numbers import Unreadable, is_blank, read_number
from handfit.grader.answers.reading import try_reading
from handfit.grader.answers.sheets import Answer

COEFFICIENT = re.compile(r"-?[\d.,]+(?:/\d+)?")
VARIABLE_FOLLOWS = re.compile(r"\d.*(?<![^\W\d])[xy](?![^\W\d])")


def line_of(method: Method, step: Step, intercept: Answer, slope: Answer) -> Answer:
    """Only bare numbers are put into the equation, since anything else could change it."""
    if doubtful := next((answer for answer in (intercept, slope) if answer.doubt), None):
        return doubtful
    if is_blank(intercept.text) and is_blank(slope.text):
        return Answer("")
    first, second = blanks_of(method, step)
    constant = "" if _as_line(method, intercept.text) else _number(method, first, second, intercept.text)
    factor = _number(method, second, first, slope.text)
    if constant and factor:
        return Answer(equation_text(method, factor, constant))
    for whole, other, number, place in ((intercept, slope, factor, 0), (slope, intercept, constant, 1)):
        if (line := _as_line(method, whole.text)) and line[1].value:
            repeats = _as_line(method, other.text) == line or _has_value(number, line[place].value)
            if repeats or is_blank(other.text):
                return Answer(whole.text)
    return Answer(f"{intercept.text}; {slope.text}", doubt=reasons.HALF_A_LINE)


def _as_line(method: Method, text: str) -> Line | None:
    with suppress(Unreadable):
        return read_line(text, method)[0]
    return None


def _has_value(number: str, value: float) -> bool:
    with suppress(Unreadable):
        return any(written.value == value for written in read_number(number))
    return False


def _number(method: Method, step: Step, other: Step, typed: str) -> str:
    """A coefficient without its label, working, unit or x. It is empty if in doubt, or if labelled as the `other`."""
    text = re.sub(r"^([-+]) ", r"\1", normalised(typed)).removeprefix("+")
    if COEFFICIENT.fullmatch(text):
        return text
    if any(step_named(word, method) == other.id for word in re.split(r" ?[=≈:] ?", text)[:-1]):
        return ""
    if line := _as_line(method, text):
        meanings = [] if line[1].value else [line[0]]
    else:
        reading = None if VARIABLE_FOLLOWS.search(text) or is_blank(text) else try_reading(method, step.id, text)
        meanings = list(reading.meanings[:1]) if isinstance(reading, Number) else []
    numbers: list[str] = COEFFICIENT.findall(text)
    return next((one for one in reversed(numbers) if meanings and _has_value(one, meanings[0].value)), "")
