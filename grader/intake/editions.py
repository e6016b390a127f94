"""A file that is corrected and given again from the same place replaces what it said before.

This is the one way in which the order of the runs matters. A file of the same name from elsewhere is another file.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from handfit.core.assignments.directory import fold
from handfit.grader.answers.reading import try_reading
from handfit.grader.answers.sheet_files import suffix
from handfit.grader.answers.sheets import Sheet
from handfit.grader.intake.contents import TABLES, Contents
from handfit.grader.intake.readers.forms import REPLACED
from handfit.grader.intake.readers.forms import SERVICE as FORM
from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Attempt, File, Part

Edition = list[Attempt]
"""What one run brought from one place: a file, or the tabs and rows of a table. Each attempt has one item."""


def with_editions_replaced(attempts: Sequence[Attempt], contents: Contents) -> list[Attempt]:
    found: list[Attempt] = []
    loose: list[tuple[Attempt, File]] = []
    for attempt in attempts:
        file = attempt.items[0].file if len(attempt.items) == 1 else None
        if file and (not attempt.sender or attempt.sender.service == FORM):
            loose.append((attempt, file))
        else:
            found.append(attempt)
    places = {file.name: file.place for _, file in loose if file.place}  # Version 0.1.0 kept only names.
    editions: dict[str, dict[int, Edition]] = defaultdict(lambda: defaultdict(list))
    for attempt, file in loose:
        editions[file.place or places.get(file.name, file.name)][file.run].append(attempt)
    for by_run in editions.values():
        latest, *earlier = (by_run[run] for run in sorted(by_run, reverse=True))
        found += latest
        if earlier:
            later = _Later(contents)
            for newer, edition in zip([latest, *earlier], earlier, strict=False):
                later.add(newer)
                found += later.replacing(edition)
    return found


def _who(attempt: Attempt, sheet: Sheet) -> tuple[str, ...]:
    return attempt.sender.account if attempt.sender else "", *map(fold, sheet.ids or [sheet.name])


class _Later:
    """What the later editions of one file hold."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.people: set[tuple[str | None, tuple[str, ...]]] = set()
        self.answers: set[tuple[str | None, str]] = set()
        self.whole: set[tuple[tuple[str, ...], str]] = set()
        # On data that everyone shares, the same answers need not be the same student's.
        assignment = contents.assignment
        self.own_data = not assignment.versions and not all(exercise.is_fixed for exercise in assignment.exercises)

    def add(self, edition: Edition) -> None:
        for attempt in edition:
            for sheet in attempt.sheets:
                self.people.add((attempt.submitted, _who(attempt, sheet)))
                self.whole.add((_who(attempt, sheet), repr(sheet.typed)))
                if self.own_data and not sheet.empty:
                    self.answers.add((attempt.submitted, repr(sheet.typed)))

    def replacing(self, edition: Edition) -> Iterator[Attempt]:
        """An earlier edition, with what has been replaced marked as superseded."""
        rows = [attempt for attempt in edition if attempt.sheets and attempt.items[0].part is Part.ROW]
        same_table = 2 * sum(self._has_row(row, row.sheets[0]) for row in rows) >= len(rows)
        for attempt in edition:
            item = attempt.items[0]
            if item.part is Part.FILE:
                replaced = self._mends_file(attempt)
            else:
                deleted = same_table and not (attempt.submitted or attempt.sender) and item.file and item.file.place
                replaced = bool(item.sheet and (deleted or self._has_row(attempt, item.sheet)))
            yield Attempt([item.settled(Fate.SUPERSEDED, REPLACED)]) if replaced else attempt

    def _has_row(self, attempt: Attempt, sheet: Sheet) -> bool:
        """Whether a later row is this one again, with its answers, its id or an unclear time corrected."""
        who, answers = _who(attempt, sheet), repr(sheet.typed)
        if (attempt.submitted, who) in self.people or (attempt.submitted, answers) in self.answers:
            return True
        return bool(attempt.doubt) and (who, answers) in self.whole

    def _mends_file(self, attempt: Attempt) -> bool:
        """A sound sheet is never replaced: one student's answers.txt may simply be saved over another's."""
        item = attempt.items[0]
        if not item.sheet:
            return bool(attempt.named_for) or suffix(item.file.name if item.file else "") in TABLES
        if not any(map(self.contents.directory.typed, item.sheet.ids)):
            return (None, repr(item.sheet.typed)) in self.answers
        methods, answers = self.contents.assignment.methods, item.sheet.filled.items()
        unclear = item.sheet.strays or any(try_reading(methods[i], step, a.text) is None for (i, step), a in answers)
        return bool(unclear) and (None, _who(attempt, item.sheet)) in self.people
