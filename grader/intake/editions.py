"""A file that is corrected and given again from the same place replaces what it said before.

This is the one way in which the order of the runs matters. A file of the same name from elsewhere is another file.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from handfit.core.directory import fold
from handfit.grader.documents import suffix
from handfit.grader.intake.attempts import Attempt
from handfit.grader.intake.contents import TABLES, Contents
from handfit.grader.intake.readers.forms import SERVICE as FORM
from handfit.grader.intake.store import File
from handfit.grader.results import Fate

REPLACED = "the same file was given again later."


def with_editions_replaced(attempts: Sequence[Attempt], contents: Contents) -> list[Attempt]:
    loose = [(attempt, file) for attempt in attempts if (file := _loose_file(attempt))]
    known = {file.name: file.place for _, file in loose if file.place}  # Version 0.1.0 kept only names.
    editions: dict[str, dict[int, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
    for attempt, file in loose:
        editions[file.place or known.get(file.name, file.name)][file.run].append(attempt)
    replaced: set[int] = set()
    for by_run in (by_run for by_run in editions.values() if len(by_run) > 1):
        later: set[Hashable] = set()
        for age, run in enumerate(sorted(by_run, reverse=True)):
            replaced |= {id(attempt) for attempt in _replaced(by_run[run], later, contents)} if age else set()
            later |= {trait for attempt in by_run[run] for trait in _traits(attempt, contents)}
    return [_superseded(attempt) if id(attempt) in replaced else attempt for attempt in attempts]


def _loose_file(attempt: Attempt) -> File | None:
    items = [*attempt.items, *(item for item, _ in attempt.own_entries)]
    from_a_service = attempt.sender and attempt.sender.service != FORM
    return items[0].file if items and len(attempt.items) < 2 and not from_a_service else None


def _traits(attempt: Attempt, contents: Contents) -> set[Hashable]:
    """What shows that a later row is this one again: who it is, or else its answers, at the same time."""
    if not attempt.sheets:
        return set()
    sheet = attempt.sheets[0]
    account = attempt.sender.account if attempt.sender else ""
    who, answers = (account, *map(fold, sheet.ids or [sheet.name])), repr(sheet.typed)
    traits: set[Hashable] = {("whole", who, answers)}
    if attempt.items[0].is_row:
        traits.add(("who", attempt.submitted, who))
    if not sheet.empty and not all(exercise.data for exercise in contents.assignment.exercises):
        traits.add(("answers", attempt.submitted, answers))
    return traits


def _replaced(edition: Sequence[Attempt], later: set[Hashable], contents: Contents) -> list[Attempt]:
    """The attempts of one edition that later ones take the place of."""

    def is_again(attempt: Attempt) -> bool:
        kinds = ("who", "answers", "whole") if attempt.doubt else ("who", "answers")
        return any(isinstance(trait, tuple) and trait[0] in kinds for trait in _traits(attempt, contents) & later)

    rows = [attempt for attempt in edition if attempt.sheets and attempt.items[0].is_row]
    again = [attempt for attempt in rows if is_again(attempt)]
    if 2 * len(again) >= len(rows):  # It is the same table, so a row without a time that is gone was deleted.
        again += [attempt for attempt in rows if not attempt.submitted and not attempt.sender]
    for attempt in edition:
        file = _loose_file(attempt)
        if not attempt.sheets and file and suffix(file.name) in TABLES:
            again.append(attempt)
        elif attempt.sheets and not attempt.items[0].is_row and is_again(attempt):
            again += (
                [] if any(map(contents.directory.typed, attempt.sheets[0].ids)) else [attempt]
            )  # Its id was mended.
    return again


def _superseded(attempt: Attempt) -> Attempt:
    items = [*attempt.items, *(item for item, _ in attempt.own_entries)]
    return Attempt([], own_entries=[(item, item.entry(Fate.SUPERSEDED, REPLACED)) for item in items])
