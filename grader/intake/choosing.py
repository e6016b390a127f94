"""An attempt is all of its files. The answer sheet among them counts, and the rest is accounted for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from handfit.core.errors import quote
from handfit.core.exercise import Exercise
from handfit.grader.answers import alike, understood
from handfit.grader.intake.attempts import Item
from handfit.grader.results import Entry, Fate
from handfit.grader.sheets import Answer, Place, Sheet

BESIDE = "it lies beside the answer sheet."


class Choice(NamedTuple):
    """The `item` that counts, its `sheet` with what the other items add, and an entry for each of the items."""

    item: Item
    sheet: Sheet | None
    entries: list[Entry]


def choose(items: Sequence[Item], exercises: Sequence[Exercise], picked: Sequence[Item] = ()) -> Choice:
    """Choose among an attempt's items, which are not yet passed over. The instructor may have `picked` one."""
    with_sheets = [(item, item.sheet) for item in items if item.sheet]
    if not with_sheets:
        return Choice(items[0], None, [item.look() for item in items])
    filled = [(item, sheet) for item, sheet in with_sheets if not sheet.empty]
    if len(items) > 1:
        filled.sort(
            key=lambda pair: (not pair[1].has_check_line, -len(_understood(pair[1], exercises)), pair[0].source)
        )
    by_hand = [pair for pair in filled if pair[0] in picked]
    proper = [pair for pair in filled if len(filled) == 1 or _is_answer_sheet(pair[1], exercises)]
    (first, sheet), *more = by_hand or proper or filled or [max(with_sheets, key=lambda pair: len(pair[1].strays))]
    entries = {item.source: _beside(item, sheet) for item in items}
    entries[first.source] = first.entry(Fate.COUNTED)
    for item, other in more:
        if clash := _disagreement(sheet, other, exercises):
            reason = f"two answer sheets disagree on {clash}. Say which counts with `handfit assign`."
            entries |= {first.source: first.look(reason), item.source: item.look(reason)}
        elif added := {place: a._replace(line=None) for place, a in other.filled.items() if not sheet.has(*place)}:
            sheet, entries[item.source] = sheet.with_answers(added), item.entry(Fate.COUNTED)
    for item, notes in [] if by_hand else filled:
        doubt = f"it is answered only in {quote(item.source.rpartition('/')[2])}, beside the sheet"
        lone = {place: text for place, text in _understood(notes, exercises).items() if not sheet.has(*place)}
        sheet = (
            sheet.with_answers({place: Answer(text, doubt=doubt) for place, text in lone.items()}) if lone else sheet
        )
    return Choice(first, sheet, list(entries.values()))


def _beside(item: Item, sheet: Sheet) -> Entry:
    """Beside a blank sheet, a photo or a page of numbers is likely to be the work itself."""
    if sheet.empty and not item.sheet:
        return item.look(f"the answer sheet is blank, and {item.reason}")
    if item.failure:
        return item.entry(Fate.NEEDS_A_LOOK, f"{item.reason} The answer sheet beside it was marked.")
    return item.entry(Fate.PASSED_OVER, BESIDE)


def _understood(sheet: Sheet, exercises: Sequence[Exercise]) -> dict[Place, str]:
    return {
        (problem, step): answer.text
        for (problem, step), answer in sheet.filled.items()
        if step in exercises[problem].method.asked_ids and understood(exercises[problem], step, answer.text) is not None
    }


def _is_answer_sheet(sheet: Sheet, exercises: Sequence[Exercise]) -> bool:
    """Notes have no id, and answer few of the steps."""
    steps = sum(len(exercise.method.asked) for exercise in exercises)
    return sheet.has_check_line or bool(sheet.ids) or 2 * len(_understood(sheet, exercises)) > steps


def _disagreement(one: Sheet, other: Sheet, exercises: Sequence[Exercise]) -> str:
    """The label of the first asked step that two sheets answer differently, if there is one."""
    for (problem, step), answer in other.filled.items():
        exercise = exercises[problem]
        if step in exercise.method.asked_ids and one.has(problem, step):
            texts = one.answers[problem][step].text, answer.text
            first, second = (understood(exercise, step, text) for text in texts)
            if texts[0] != texts[1] and (first is None or second is None or not alike(first, second)):
                return exercise.method.labels[step]
    return ""
