"""Read what was typed for one step, whatever its kind, and set aside the notes around the answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from handfit.core.formulas.rounding import Written
from handfit.core.model.labels import step_named
from handfit.core.model.method import Method
from handfit.core.model.problem import Problem
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Exercise
from handfit.core.regression.meanings import option_texts
from handfit.grader.answers.choices import read_decision, read_letter
from handfit.grader.answers.equations import Line, read_line
from handfit.grader.answers.numbers import (
    HEDGE,
    PLAIN,
    Unreadable,
    before_comparison,
    other_meanings,
    read_bound,
    read_number,
    split_cells,
    tidy,
)

CLAUSE_END = re.compile(
    r"(?:;\s*|,\s+|,(?=[^\W\d])|\s(?:with|where|at|for|when|since|because|so)\s"
    r"|(?<=[\d%)])\s?[|&.:]?\s(?=(?:df|n|p|α|alpha|se) ?[=<>]))(?![^()]*\))"
)
"""What parts one remark from the next, outside brackets."""
NAMED_VALUE = re.compile(r"([^\W\d][^=<>≈:()]{0,24}?(?:\([^()]*\))?)\s*((?:[=<>≈:]).*\d.*)")
"""A remark such as `df = 7`, `t(7) = 5.57` or `p < .05`: its name, and the rest."""
BRACKETED_NOTE = re.compile(r"(?<=[\w%]) ?[(\[]([^\W\d][^\[\]]*[=<>][^\[\]]*)[)\]]\.?$")
REMARK = re.compile(
    r"(?:so |and )?(?:(?:one|two|1|2)[- ](?:tailed|sided)(?: test)?|\d+ (?:df|degrees of freedom)|n\.?s\.?"
    r"|(?:not |non-?)?(?:statistically )?significant"
    r"|(?:we )?(?:do not |fail to )?reject(?: h0| the null(?: hypothesis)?)?)\.?"
)
CLOSE = 0.01
PROBABILITY = Kind.PROBABILITY


def read_answer(exercise: Exercise, step: Step, text: str, problem: Problem) -> Any:
    """The readings of a number or a line, a bound on p, a decision, the place of an option, or a column's cells."""
    if step.numeric:
        if not PLAIN.fullmatch(text):
            text = without_notes(text, step, exercise.method)
        if step.kind is PROBABILITY:
            return read_bound(text) or read_number(before_comparison(text), step.kind)
        readings = read_number(text, step.kind, (exercise.x.unit, exercise.y.unit))
        if text[0] == "(" and "-" not in text and step.bounds[0] >= 0:  # No sum of squares is a loss in accounts.
            return [Written(abs(value), decimals) for value, decimals in readings]
        return readings
    if step.kind is Kind.LINE:
        return read_line(text, exercise)
    if step.kind is Kind.DECISION:
        return read_decision(text, f"{exercise.x.heading} {exercise.y.heading}")
    if step.kind is Kind.MEANING:
        return read_letter(text, option_texts(exercise, step, problem.options.get(step.id, ())))
    return split_cells(text, len(problem.x))


def without_notes(text: str, step: Step, method: Method) -> str:
    """A number without the remarks and other values beside it, as in `5.57 (df = 7)` or `F(1, 7) = 30.97, p < .05`."""
    text = re.sub(r"^(?:the |my )?(?:answer|result|slope|intercept|mean) is | ?[✓✔]$", "", tidy(text))
    if HEDGE.search(re.sub("[,;]", "", text)):
        return text
    notes = []
    if (noted := BRACKETED_NOTE.search(text)) and re.search(r"\d", text[: noted.start()]):
        text, notes = text[: noted.start()], CLAUSE_END.split(noted[1])
    text = re.sub(rf" \((?:{REMARK.pattern}|[<>] ?[\d.]+|1, \d+)\)$", "", text)
    clauses = [clause for clause in CLAUSE_END.split(text) if clause and not REMARK.fullmatch(clause)]
    own = [clause for clause in clauses if _may_be_answer(clause, step, method)]
    if any(_may_be_answer(note, step, method) and not REMARK.fullmatch(note) for note in notes) or len(own) > 1:
        raise Unreadable("it holds more than one answer")
    return own[0] if own else text


def _may_be_answer(clause: str, step: Step, method: Method) -> bool:
    """Any clause may be, unless it gives the value of something else that a student would mention."""
    named = NAMED_VALUE.fullmatch(clause)
    if not named:
        return True
    other = step_named(named[1], method)
    if other is None:
        return named[1] not in ("x", "y", "α", "alpha", "se", "sd", "m", "β", "sig", "sig.")
    return other == step.id or step.id.startswith(f"{named[1].partition('(')[0]}_")  # A plain t serves for any t.


def further_answers(text: str, method: Method) -> list[tuple[str, str]]:
    """The values that a line gives after its first, by step, as in `b = 1.22, a = 2.02`."""
    named = filter(None, map(NAMED_VALUE.fullmatch, CLAUSE_END.split(text)[1:]))
    return [(step, found[2].lstrip("=: ")) for found in named if (step := step_named(found[1], method))]


def check_meaning(text: str, readings: Sequence[Written], right: float) -> None:
    """Refuse a number that is far out as it is usually read, but right as some people would mean it."""
    for other in other_meanings(text, readings):
        if is_near(other, right) and not any(is_near(written, right) for written in readings):
            raise Unreadable(f"it could mean {readings[0].value:.10g} or {other.value:.10g}")


def is_near(written: Written, right: float) -> bool:
    return abs(written.value - right) <= CLOSE * abs(right) + 0.5 * 10.0 ** -max(written.decimals, 2)


def alike(one: Any, other: Any) -> bool:
    """Whether two readings of one step say the same, closing zeros apart."""
    if isinstance(one, list) and not isinstance(one[0], str | Line):
        return bool(one[0].value == other[0].value) if isinstance(other, list) else False
    return bool(one == other)


def try_reading(exercise: Exercise, step: str, text: str) -> Any:
    """A reading that needs no student's data, to compare sheets by. None if the text cannot be read."""
    declared = exercise.method.steps[step]
    with suppress(Unreadable):
        if declared.kind is Kind.COLUMN:
            return tuple(re.findall(r"-?[\d.]+", text)) or None
        return read_answer(exercise, declared, text, Problem((), ()))
    return None
