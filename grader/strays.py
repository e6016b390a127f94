"""Lines of a sheet that could not be placed. A step that one of them might answer is unreadable, not blank or wrong."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from handfit.core.declarations import Kind, Step
from handfit.core.digits import normalised
from handfit.core.exercise import Exercise
from handfit.core.problem import Estimate
from handfit.grader.answers import is_near
from handfit.grader.numbers import Unreadable, read_number
from handfit.grader.sheets import Answer, Sheet

NUMBER = re.compile(r"(?<![\w.,])-?\d*[.,]?\d+(?:[.,]\d+)*(?: ?%)?(?![\d_]|[a-z]+\d)")
WORDS = {
    Kind.DECISION: re.compile(r"reject|significan|accept|retain|null|\bh ?[01oa]\b|^(?:yes|no)\b"),
    Kind.MEANING: re.compile(
        r"(?:^|[(:=.] ?|is )[a-d](?:$|[).])|\b(?:option|meaning|answer|it is|predicted|chance|share)\b"
    ),
}
LONGEST_SHOWN = 200


def might_answer(stray: Answer, step: Step) -> bool:
    return bool(WORDS.get(step.kind, NUMBER).search(normalised(stray.text)))


def possible_answers(sheet: Sheet, exercises: Sequence[Exercise]) -> list[Answer]:
    """The strays that might answer some step."""
    steps = (
        {step.kind: step for exercise in exercises for step in exercise.method.asked}.values() if sheet.strays else ()
    )
    return [stray for stray in sheet.strays if any(might_answer(stray, step) for step in steps)]


def with_blanks_queried(sheet: Sheet, exercises: Sequence[Exercise]) -> Sheet:
    """The sheet, with a doubt on each blank step that a stray might answer."""
    if not sheet.strays:
        return sheet
    by_kind: dict[Kind, Answer | None] = {}
    doubts = {}
    for problem, exercise in enumerate(exercises):
        for step in (step for step in exercise.method.asked if not sheet.has(problem, step.id)):
            if step.kind not in by_kind:
                by_kind[step.kind] = next((stray for stray in sheet.strays if might_answer(stray, step)), None)
            if stray := by_kind[step.kind]:
                doubts[problem, step.id] = _as_doubt(stray)
    return sheet.with_answers(doubts)


def overlooked(sheet: Sheet, problem: int, lost: Sequence[Step], truth: Estimate) -> dict[str, Answer]:
    """Each `lost` step whose right value stands on a stray line, or under the label of a step that is not asked."""
    asked = truth.method.asked_ids
    unasked = [answer for step, answer in sheet.answers[problem].items() if step not in asked]
    found: dict[str, Answer] = {}
    for stray in (*sheet.strays, *unasked):
        numbers = []
        for text in NUMBER.findall(normalised(stray.text[:LONGEST_SHOWN])):
            with suppress(Unreadable):
                numbers += read_number(text, Kind.PROPORTION if "%" in text else Kind.NUMBER)[-1:]
        for step in lost:
            if step.numeric and not step.counts and any(is_near(number, truth[step.id]) for number in numbers):
                found.setdefault(step.id, _as_doubt(stray))
    return found


def _as_doubt(stray: Answer) -> Answer:
    doubt = f"line {stray.line} may answer it, but is not labelled for it"
    return Answer(stray.text[:LONGEST_SHOWN], stray.line, doubt=doubt)
