"""An attempt is all of its files. The answer sheet among them counts, and the rest is accounted for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from handfit.core.model.method import Method
from handfit.core.text.safe import quote
from handfit.grader.answers import reasons
from handfit.grader.answers.reading import alike, try_reading
from handfit.grader.answers.sheets import Answer, Place, Sheet
from handfit.grader.results.records import Entry, Fate
from handfit.grader.students.attempts import Item

HANDED_OUT = re.compile(r".*(?:worksheet|data(?:-\d+)?)(?:[- ]\(?\d\)?)?\.(?:pdf|html|md|csv)")
BY_HAND = "Enter its answers with `handfit override`, or leave it out with `handfit assign --ignore`."
MOST_ASIDES = 200
UNCLEAR_BOXES = (reasons.DRAWN_IN, reasons.SHOWN_NOT_SAVED, reasons.ACROSS_BOXES)


class Choice(NamedTuple):
    """The `item` that counts, its `sheet` with what the other items add, and an entry for each of the items."""

    item: Item
    sheet: Sheet | None
    entries: list[Entry]


def choose(items: Sequence[Item], methods: Sequence[Method], picked: Sequence[Item] = ()) -> Choice:
    """Choose among an attempt's items. A sheet that the instructor has `picked` counts alone."""
    sheets = _answer_sheets(items, methods, picked)
    if not sheets:
        return Choice(items[0], None, [item.look(f"{item.reason} {BY_HAND}") for item in items])
    (first, sheet), *more = sheets
    entries = {first.source: first.entry(Fate.COUNTED)}
    for item, other in more:
        if clash := _disagreement(sheet, other, methods):
            reason = f"two answer sheets disagree on {clash}. Say which counts with `handfit assign`."
            entries |= {first.source: first.look(reason), item.source: item.look(reason)}
        elif added := {place: a._replace(line=None) for place, a in other.filled.items() if not sheet.has(*place)}:
            sheet, entries[item.source] = sheet.with_answers(added), item.entry(Fate.COUNTED)
    if versions := tuple(dict.fromkeys(stated for _, one in sheets for stated in one.versions)):
        sheet = replace(sheet, versions=versions)
    others = [item for item in items if item is not first]
    for item in (item for item in others if item.source not in entries):
        entries[item.source] = _beside(item, sheet, methods)
    if others and first not in picked:
        sheet = _with_notes(sheet, others, methods)
    return Choice(first, sheet, list(entries.values()))


def _answer_sheets(
    items: Sequence[Item], methods: Sequence[Method], picked: Sequence[Item]
) -> list[tuple[Item, Sheet]]:
    """The items that are answer sheets and not notes, the fullest first."""
    sheets = [(item, item.sheet) for item in items if item.sheet]
    if len(sheets) < 2:
        return sheets
    filled = [(item, sheet) for item, sheet in sheets if not sheet.empty]
    if not filled:
        return [max(sheets, key=lambda pair: (pair[1].has_check_line, len(pair[1].strays)))]
    if by_hand := [(item, sheet) for item, sheet in filled if item in picked]:
        return by_hand
    answered = {item.source: len(_understood(sheet, methods)) for item, sheet in filled}
    filled.sort(key=lambda pair: (not pair[1].has_check_line, -answered[pair[0].source], pair[0].source))
    # Notes have no id, and answer few of the steps. They count only where there is nothing else.
    half = _steps(methods) / 2
    return [
        (i, sheet) for i, sheet in filled if sheet.has_check_line or sheet.ids or answered[i.source] > half
    ] or filled


def _steps(methods: Sequence[Method]) -> int:
    return sum(len(method.asked) for method in methods)


def _beside(item: Item, sheet: Sheet, methods: Sequence[Method]) -> Entry:
    """Beside a sheet that is mostly blank, a photo or a PDF may well be the work itself."""
    unread = not item.sheet and item.notes is None
    mostly_blank = 2 * len(sheet.filled) < _steps(methods)
    if sheet.empty and not item.sheet:
        return item.look(f"the answer sheet beside it is blank, and {item.reason} {BY_HAND}")
    if mostly_blank and item.sheet and item.sheet.unseen:
        return item.look(f"the answer sheet beside it is mostly blank, and {item.sheet.unseen}. {BY_HAND}")
    if mostly_blank and unread and not HANDED_OUT.fullmatch(item.source):
        return item.look(f"the answer sheet beside it is mostly blank, and {item.reason} {BY_HAND}")
    if item.failure:
        return item.entry(Fate.NEEDS_A_LOOK, f"{item.reason} The answer sheet beside it was marked.")
    return item.entry(Fate.PASSED_OVER, "it lies beside the answer sheet.")


def _with_notes(sheet: Sheet, others: Sequence[Item], methods: Sequence[Method]) -> Sheet:
    """The sheet with a doubt on each blank step that another file answers, and with those files' other lines."""
    doubts: dict[Place, Answer] = {}
    asides = []
    for item in others:
        file = quote(item.source.rpartition("/")[2])
        read = _understood(item.sheet, methods) if item.sheet else {}
        doubts |= {
            p: Answer(text, doubt=reasons.ANSWERED_BESIDE.format(file=file))
            for p, text in read.items()
            if not sheet.has(*p)
        }
        for index, answers in enumerate(item.sheet.answers if item.sheet else ()):
            unclear = (step for step, answer in answers.items() if answer.doubt in UNCLEAR_BOXES)
            doubt = Answer("", doubt=reasons.UNCLEAR_BESIDE.format(file=file))
            doubts |= {(index, step): doubt for step in unclear if not sheet.has(index, step)}
        if not HANDED_OUT.fullmatch(item.source):
            unread = [answer for place, answer in item.sheet.filled.items() if place not in read] if item.sheet else []
            lines = [*unread, *(item.sheet.strays if item.sheet else item.notes or ())]
            asides += [Answer(line.text[:200], doubt=reasons.RIGHT_VALUE_BESIDE.format(file=file)) for line in lines]
    return replace(sheet.with_answers(doubts), asides=asides[:MOST_ASIDES])


def _understood(sheet: Sheet, methods: Sequence[Method]) -> dict[Place, str]:
    return {
        (problem, step): answer.text
        for (problem, step), answer in sheet.filled.items()
        if step in methods[problem].asked_ids and try_reading(methods[problem], step, answer.text) is not None
    }


def _disagreement(one: Sheet, other: Sheet, methods: Sequence[Method]) -> str:
    """The label of the first asked step that two sheets answer differently, if there is one."""
    for (problem, step), answer in other.filled.items():
        method = methods[problem]
        if step in method.asked_ids and one.has(problem, step):
            texts = one.answers[problem][step].text, answer.text
            first, second = (try_reading(method, step, text) for text in texts)
            if texts[0] != texts[1] and (first is None or second is None or not alike(first, second)):
                return method.labels[step]
    return ""
