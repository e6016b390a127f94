"""Read what was typed for one step, whatever its kind, and set aside the notes around the answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile, islice

from handfit.core.errors import assert_never
from handfit.core.formulas.rounding import EXACT, Written
from handfit.core.limits import MAX_ANSWER_CHARACTERS
from handfit.core.marking.readings import Cell, Cells, Choice, Decision, Lines, Number, Reading, Words
from handfit.core.model.cells import cell_id
from handfit.core.model.labels import step_named
from handfit.core.model.method import Method
from handfit.core.model.options import option_texts
from handfit.core.model.problem import Problem
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.values import Values
from handfit.core.text.safe import quote
from handfit.grader.answers import reasons
from handfit.grader.answers.choices import read_decision, read_letter
from handfit.grader.answers.equations import read_line
from handfit.grader.answers.intervals import read_interval
from handfit.grader.answers.numbers import (
    HEDGE,
    PLAIN,
    RESULT_FOLLOWS,
    Unreadable,
    before_comparison,
    is_blank,
    other_meanings,
    read_both_ends,
    read_bound,
    read_number,
    split_cells,
    tidy,
)
from handfit.grader.answers.sheets import Answer

CLAUSE_END = re.compile(
    r"(?:;\s*|,\s+|,(?=[^\W\d])|\s(?:with|where|at|for|when|since|because|so)\s"
    r"|(?<=[\d%)])\s?[|&.:]?\s(?=(?:df|n|p|α|alpha|se) ?[=<>]))(?![^()]*\))"
)
"""What parts one remark from the next, outside brackets."""
NAMED_VALUE = re.compile(r"([^\W\d][^=<>≈:()]{0,24}?(?:\([^()]*\))?)\s*((?:[=<>≈:]).*\d.*)")
"""A remark such as `df = 7`, `t(7) = 5.57` or `p < .05`: its name, and the rest."""
LEAD_IN = re.compile(r"(?:the |my )?(\w+) is ")
"""As in `the slope is 1.22`."""
BRACKETED_NOTE = re.compile(r"(?<=[\w%]) ?[(\[]([^\W\d][^\[\]]*[=<>][^\[\]]*)[)\]]\.?$")
REMARK = re.compile(
    r"(?:so |and )?(?:(?:one|two|1|2)[- ](?:tailed|sided)(?: test)?|\d+ (?:df|degrees of freedom)|n\.?s\.?"
    r"|(?:not |non-?)?(?:statistically )?significant"
    r"|(?:we )?(?:do not |fail to )?reject(?: h0| the null(?: hypothesis)?)?)\.?"
)
UNFINISHED = re.compile(r"^[^<>\d]+$|[\w)\u0304] ?[-+*/×÷·^]|\d\(|\d x [\d(]|√|sqrt")
"""A formula, or a calculation."""
NEXT_ANSWER = re.compile(
    r"(?:(?<=[\d%)])(?:[,;.]? +(?:and|so) |\. +|(?P<space> {1,2}))|(?<=\S)(?: *\t\s*| {3,}))"
    r"(?=(?P<name>(?P<label>[^\W\d][^=:≈\t]{0,40}?)(?:\s*[=:≈]|\t| is )))"
)
"""What parts an answer from the label of the next, where no comma does."""
MOST_JOINTS = 16
LONE_VALUE = re.compile(r"(?:.*(?:\t|   )|[\W_]*[\d.,]*) ?([^\W\d_][^=:≈]{0,40})[=:≈][^=;<>]*")
OVERRUNS = re.compile(
    r"\d[%).]?[\s,;|&]+[-−]?[.\d]|(?:\d|[^\W\d]{2}[,;\s]|\?)\W*(?!or\b|x\s)\b[^\W\d].*\d|\d[^\W\d]\S* ?[=:]"
)
"""Two numbers side by side, or a word with a number after it."""
CLOSE = 0.01


def read_answer(method: Method, step: Step, text: str, problem: Problem) -> Reading:
    """What the text says. Raises `Unreadable` if that is not plain."""
    match step.kind:
        case Kind.NUMBER | Kind.COUNT | Kind.PROPORTION | Kind.CRITICAL | Kind.CELL:
            if step.limit and (ends := read_interval(text)):
                return Number(read_number(ends[step.limit.is_upper]))
            text = without_notes(text, step, method)
            meanings = read_number(text, step.kind, (method.settings.x.unit, method.settings.y.unit))
            if text[0] == "(" and "-" not in text and step.bounds[0] >= 0:
                # Brackets mean minus in accounting, but this step cannot be negative.
                meanings = [Written(abs(value), decimals) for value, decimals in meanings]
            return Number(meanings)
        case Kind.PROBABILITY:
            if bound := read_both_ends(text):
                return bound
            text = without_notes(text, step, method)
            return read_bound(text) or Number(read_number(before_comparison(text), step.kind))
        case Kind.COLUMN:
            return Cells([_read_cell(cell) for cell in split_cells(text, len(problem.x))])
        case Kind.LINE:
            return Lines(read_line(text, method))
        case Kind.DECISION:
            return Decision(read_decision(text, f"{method.settings.x.heading} {method.settings.y.heading}"))
        case Kind.MEANING:
            order = problem.option_order.get(step.id)
            options = option_texts(Reference(method, problem), step, order or range(len(step.options)))
            return Choice(read_letter(text, options, in_order=bool(order)))
        case Kind.BY_HAND:
            return Words(text)
        case _:
            assert_never(step.kind)


def _read_cell(text: str) -> Cell:
    if is_blank(text):
        return Cell(text, blank=True)
    try:
        return Cell(text, read_number(text))
    except Unreadable:
        return Cell(text)


def sure_reading(step: Step, answer: Answer, problem: Problem, truth: Values) -> Reading:
    """The reading of an answer, unless anything on the sheet or in its size leaves a doubt. Raises `Unreadable`."""
    if answer.doubt:
        raise Unreadable(answer.doubt)
    reading = read_answer(truth.method, step, answer.text, problem)
    if answer.rival and not alike(reading, read_answer(truth.method, step, answer.rival, problem)):
        raise Unreadable(reasons.RIVAL.format(other=quote(answer.rival)))
    if isinstance(reading, Number) and (other := _right_otherwise(answer.text, reading.meanings, truth[step.id])):
        raise Unreadable(reasons.TWO_MEANINGS.format(usual=reading.meanings[0].value, other=other.value))
    if isinstance(reading, Cells):
        for row, cell in enumerate(reading.rows):
            if cell.meanings and _right_otherwise(cell.text, cell.meanings, truth[cell_id(step.id, row)]):
                reading.rows[row] = Cell(cell.text)
    return reading


def without_notes(text: str, step: Step, method: Method) -> str:
    """A number without the remarks and other values beside it, as in `5.57 (df = 7)` or `F(1, 7) = 30.97, p < .05`."""
    if PLAIN.fullmatch(text):
        return text
    text = re.sub(" ?[✓✔]$", "", tidy(text))
    if (lead := LEAD_IN.match(text)) and lead[1] in ("answer", "result", *step.name.lower().split()):
        text = text[lead.end() :]
    if HEDGE.search(re.sub("[,;]", "", text)):
        return text
    notes = []
    if (noted := BRACKETED_NOTE.search(text)) and re.search(r"\d", text[: noted.start()]):
        text, notes = text[: noted.start()], CLAUSE_END.split(noted[1])
    text = re.sub(rf" \((?:{REMARK.pattern}|[<>] ?[\d.]+|1, \d+)\)$", "", text)
    clauses = [clause for clause in CLAUSE_END.split(text) if clause and not REMARK.fullmatch(clause)]
    own = [clause for clause in clauses if _may_be_answer(clause, step, method)]
    if any(_may_be_answer(note, step, method) and not REMARK.fullmatch(note) for note in notes) or len(own) > 1:
        raise Unreadable(reasons.SEVERAL_ANSWERS)
    return own[0] if own else text


def _may_be_answer(clause: str, step: Step, method: Method) -> bool:
    """Any clause may be, unless it gives the value of something else that a student would mention."""
    named = NAMED_VALUE.fullmatch(clause)
    if not named:
        return True
    other = step_named(named[1], method)
    if other is None:
        return named[1] not in ("x", "y", "α", "alpha", "se", "sd", "m", "β", "sig", "sig.")
    return other == step.id or named[1].partition("(")[0] == step.short_label


def further_answers(text: str, method: Method) -> list[tuple[str, str]]:
    """The values that a line gives after its first, by step, as in `b = 1.22, a = 2.02`."""
    if len(text) > MAX_ANSWER_CHARACTERS or not ("," in text or ";" in text):
        return []
    named = filter(None, map(NAMED_VALUE.fullmatch, CLAUSE_END.split(text)[1:]))
    return [(step, found[2].lstrip("=: ")) for found in named if (step := step_named(found[1], method))]


def answers_in_turn(text: str, step: str, method: Method) -> list[tuple[str, str]]:
    """A step's answer and those that follow it, as in `8 and ȳ = 60`. The text stays whole unless each one is plain."""
    steps, texts, start = [step], [], 0
    for joint in islice(NEXT_ANSWER.finditer(text, 0, 3 * MAX_ANSWER_CHARACTERS), MOST_JOINTS):
        other = step_named(joint["label"], method) if joint.start() >= start else None
        if other and method.steps[other].kind is not Kind.BY_HAND:
            # After a mere space, an earlier step may be a factor, as in `SSR = 1.75 SP = 147`.
            later = dropwhile(lambda one: one.id != steps[-1], method.asked)
            if not joint["space"] or any(one.id == other for one in later):
                steps.append(other)
                texts.append(text[start : joint.start()].strip())
                start = joint.end("name")
    if not texts:
        return [(step, text)]
    parts = list(zip(steps, [*texts, text[start:].strip()], strict=True))
    is_plain = len(set(steps)) == len(steps) and all(
        try_reading(method, name, part)
        and _may_be_answer(tidy(part[:MAX_ANSWER_CHARACTERS]), method.steps[name], method)
        for name, part in parts
    )
    return parts if is_plain else [(step, text)]


def named_instead(text: str, method: Method) -> str | None:
    """The asked step whose label would pass for working, as in `x̄ = ?  ȳ = 60`, where x̄ would be read as 60."""
    named = LONE_VALUE.fullmatch(text[:MAX_ANSWER_CHARACTERS])
    step = step_named(named[1], method) if named else None
    return step if step in method.asked_ids else None


def overruns(text: str, step: Step) -> bool:
    """Whether an unreadable answer may hold another step's too. A calculation or a hedge does not."""
    if step.kind is Kind.COLUMN:
        return ":" in text or "=" in text
    if step.kind.is_choice:
        return bool(re.search(r"[\d:=]", text))
    return step.kind is not Kind.BY_HAND and (len(text) > MAX_ANSWER_CHARACTERS or bool(OVERRUNS.search(text)))


def leads_to(working: str, text: str, kind: Kind) -> bool:
    """Whether `working` has yet to come to a result. A fraction is one already, so it leads only to its own value."""
    try:
        read_number(f"{working} = 0")  # It holds no result, hedge or remark on the way.
        if kind is Kind.PROBABILITY and read_bound(working):
            return False
    except Unreadable:
        return False
    last = RESULT_FOLLOWS.split(tidy(working))[-1]
    with suppress(Unreadable):
        reached, results = read_number(last, kind)[0], read_number(text, kind)
        return reached.decimals == EXACT and any(
            abs(value - reached.value) < 10.0 ** -min(decimals, 12) for value, decimals in results
        )
    return bool(UNFINISHED.search(last))


def _right_otherwise(text: str, meanings: Sequence[Written], right: float) -> Written | None:
    """What a few people would mean by a number, if that is right and its usual meanings are far out."""
    for other in other_meanings(text, meanings):
        if is_near(other, right) and not any(is_near(written, right) for written in meanings):
            return other
    return None


def is_near(written: Written, right: float) -> bool:
    return abs(written.value - right) <= CLOSE * abs(right) + 0.5 * 10.0 ** -max(written.decimals, 2)


def alike(one: Reading, other: Reading) -> bool:
    """Whether two readings of one step say the same, closing zeros apart."""
    if isinstance(one, Number) and isinstance(other, Number):
        return one.meanings[0].value == other.meanings[0].value
    return one == other


def try_reading(method: Method, step: str, text: str) -> Reading | None:
    """A reading that needs no student's data, to compare sheets by. None if the text cannot be read."""
    declared = method.steps[step]
    if declared.kind is Kind.COLUMN:
        cells = re.findall(r"-?[\d.]+", text)
        return Cells([Cell(cell) for cell in cells]) if cells else None
    try:
        return read_answer(method, declared, text, Problem((), ()))
    except Unreadable:
        return None
