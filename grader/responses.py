"""Read a response table: a row for each student, from a form or from the instructor's own spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from handfit.core.assignment import Assignment
from handfit.core.errors import HandfitError, quote
from handfit.core.exercise import Exercise
from handfit.core.labels import place_label
from handfit.core.rosters import KINDS, Layout
from handfit.core.tables import HEADER_WITHIN, Row, Table, heading_key
from handfit.core.times import read_time
from handfit.grader.sheets import Answer, Sheet

FORM_COLUMNS = re.compile(
    r".*\[(?:score|feedback)]|(?:points|feedback) - .*|total (?:score|points)|score|quiz feedback|start time"
    r"|last modified time|id|name\d|section|group|comments?|notes?|",
    re.IGNORECASE | re.DOTALL,
)
Place = tuple[int, str]


@dataclass(frozen=True)
class Responses:
    """`places` gives the problem and step of each answer column. `unknown` are headings that name nothing."""

    table: Table
    layout: Layout
    places: dict[int, Place]
    unknown: list[str]

    @classmethod
    def find(cls, table: Table, exercises: Sequence[Exercise]) -> Responses | None:
        """The table as responses, if some row heads both answers and who gave them."""
        for start, row in enumerate(table.rows[:HEADER_WITHIN]):
            if not any(heading_key(cell) in KINDS for cell in row.cells) and len(row.cells) < 3:
                continue
            layout = Layout.under(table, start)
            free = [column for column in range(len(row.cells)) if column not in layout.columns.values()]
            named = {c: _place(row.get(c), exercises) for c in free if not FORM_COLUMNS.fullmatch(row.get(c))}
            places = {
                c: place for c, place in named.items() if place and place[1] in exercises[place[0]].method.asked_ids
            }
            if places and layout.columns.keys() - {"time"}:
                return cls(table, layout, places, [row.get(c) for c, place in named.items() if not place])
        return None

    def sheets(self, problems: int) -> Iterator[tuple[Row, Sheet]]:
        assert self.layout.header
        for row in self.layout.body:
            sheet = Sheet([{} for _ in range(problems)])
            for column, place in self.places.items():
                sheet.put(*place, Answer(row.get(column).removeprefix("'")))
            if not sheet.empty and row.cells != self.layout.header.cells:
                yield row, sheet

    def lacking(self, assignment: Assignment) -> list[str]:
        """The labels of the asked steps that have no column."""
        asked = [(i, step.id) for i, exercise in enumerate(assignment.exercises) for step in exercise.method.asked]
        return [assignment.label(*place) for place in asked if place not in self.places.values()]

    def overflows(self, row: Row) -> bool:
        """Whether a row has more cells than the heading, as when decimal commas are not quoted."""
        assert self.layout.header
        return bool("".join(row.cells[len(self.layout.header.cells) :]).strip())


def _place(heading: str, exercises: Sequence[Exercise]) -> Place | None:
    """A heading is a label, perhaps with a note in brackets after it, or a question with its label in brackets."""
    inner = re.fullmatch(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]\W*", heading[:300], re.DOTALL)
    options = [heading, *(inner.groups() if inner else ()), heading.partition(":")[0]]
    return next(filter(None, (place_label(option, exercises) for option in options)), None)


def read_times(table: Table, layout: Layout, local: tzinfo | None, near: datetime | None) -> dict[int, datetime]:
    """When each row was handed in, by its line. The whole column settles whether day or month comes first.

    Where it cannot, the reading within a fortnight of `near` (the due time) is taken.
    """
    column = layout.columns.get("time")
    found = {row.line: moments for row in layout.body if (moments := read_time(row.get(column), local))}
    if near and (
        odd := next((r for r in layout.body if r.line not in found and re.search(r"\d", r.get(column))), None)
    ):
        message = f"{quote(odd.get(column))} is not a time that can be read. Format that column as 2027-03-04 17:00."
        raise HandfitError(message, table.name, odd.line)
    orders = {0, -1}
    for row in layout.body:
        numbers = re.match(r"(\d\d?)[/.-](\d\d?)[/.-]", row.get(column))
        if numbers and max(map(int, numbers.groups())) > 12:
            orders &= {-1 if int(numbers[1]) > 12 else 0}
    doubtful = [row for row in layout.body if len(found.get(row.line, ())) > 1]
    if doubtful and len(orders) != 1 and near:
        orders = {order for order in (0, -1) if all(abs((found[row.line][order] - near).days) < 14 for row in doubtful)}
    if doubtful and len(orders) != 1:
        if not near and len({tuple(sorted(found, key=lambda line: found[line][order])) for order in (0, -1)}) == 1:
            return {line: moments[0] for line, moments in found.items()}
        message = f"{quote(doubtful[0].get(column))} could have the day or the month first."
        message += " Format that column as 2027-03-04 17:00."
        raise HandfitError(message, table.name, doubtful[0].line)
    return {line: moments[min(orders, default=0)] for line, moments in found.items()}
