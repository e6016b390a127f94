"""Lines of a sheet that could not be placed. A step that one of them might answer is unreadable, not blank or wrong."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from handfit.core.formulas.rounding import Written
from handfit.core.limits import MAX_ANSWER_CHARACTERS
from handfit.core.model.method import Method
from handfit.core.model.steps import Kind, Step
from handfit.core.model.values import Values
from handfit.core.text.digits import normalised
from handfit.grader.answers import reasons
from handfit.grader.answers.numbers import Unreadable, read_number
from handfit.grader.answers.reading import is_near
from handfit.grader.answers.sheets import Answer, Sheet

NUMBER = re.compile(r"(?<![\w.,])-?(?:\d+|[.,]\d+)(?:[.,]\d+)*(?: ?%)?(?![\d_]|[a-z]+\d)")
WORDS = {
    Kind.DECISION: re.compile(r"reject|significan|accept|retain|null|\bh ?[01oa]\b|^(?:yes|no)\b"),
    Kind.MEANING: re.compile(
        r"(?:^|[(:=.] ?|is )[a-h](?:$|[).])|\b(?:option|meaning|answer|it is|predicted|chance|share)\b"
    ),
}


def might_answer(stray: Answer, step: Step) -> bool:
    """A stray with a doubt of its own, such as a picture, could hold anything."""
    if step.kind is Kind.BY_HAND:
        return False
    return bool(stray.doubt or WORDS.get(step.kind, NUMBER).search(normalised(stray.text)))


def possible_answers(sheet: Sheet, methods: Sequence[Method]) -> list[Answer]:
    """The strays that might answer some step."""
    steps = {step.kind: step for method in methods for step in method.asked}.values() if sheet.strays else ()
    return [stray for stray in sheet.strays if any(might_answer(stray, step) for step in steps)]


def with_blanks_queried(sheet: Sheet, methods: Sequence[Method]) -> Sheet:
    """The sheet, with a doubt on each blank step that a stray might answer."""
    if not sheet.strays:
        return sheet
    by_kind: dict[Kind, Answer | None] = {}
    doubts = {}
    for problem, method in enumerate(methods):
        for step in (step for step in method.asked if not sheet.has(problem, step.id)):
            if step.kind not in by_kind:
                by_kind[step.kind] = next((stray for stray in sheet.strays if might_answer(stray, step)), None)
            if stray := by_kind[step.kind]:
                doubts[problem, step.id] = _as_doubt(stray)
    return sheet.with_answers(doubts)


def overlooked(sheet: Sheet, problem: int, lost: Sequence[Step], truth: Values) -> dict[str, Answer]:
    """A doubt for each `lost` step whose right value stands on a stray line, or under a label that is not asked.

    For a blank step, the other files that came with the sheet are searched too. A damaged file takes no mark.
    """
    if damage := next((stray for stray in sheet.strays if stray.doubt == reasons.DAMAGED), None):
        return {step.id: damage._replace(text=sheet.answers[problem].get(step.id, damage).text) for step in lost}
    unasked = [answer for step, answer in sheet.answers[problem].items() if step not in truth.method.asked_ids]
    lost = [step for step in lost if step.numeric and not step.is_count]
    blank = [step for step in lost if not sheet.has(problem, step.id)]
    found: dict[str, Answer] = {}
    for lines, steps in (([*map(_as_doubt, (*sheet.strays, *unasked))], lost), (sheet.asides, blank)):
        for line in lines if steps else ():
            numbers = _numbers(line.text)
            for step in steps:
                if any(is_near(number, truth[step.id]) for number in numbers):
                    found.setdefault(step.id, line)
    return found


def _numbers(text: str) -> list[Written]:
    numbers = []
    for typed in NUMBER.findall(normalised(text)):
        with suppress(Unreadable):
            numbers += read_number(typed, Kind.PROPORTION if "%" in typed else Kind.NUMBER)
    return numbers


def _as_doubt(stray: Answer) -> Answer:
    doubt = stray.doubt or (reasons.OUTSIDE_BOXES if stray.on_page else reasons.UNLABELLED).format(line=stray.line)
    return Answer(stray.text[:MAX_ANSWER_CHARACTERS], stray.line, doubt=doubt, on_page=stray.on_page)
