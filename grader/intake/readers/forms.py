"""Each row of a response table as an attempt."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256

from handfit.core.assignments.directory import fold
from handfit.core.tables.tables import Row, Table
from handfit.core.text.phrases import counted, paragraph, some_of
from handfit.core.text.safe import quote
from handfit.grader.answers import reasons
from handfit.grader.answers.sheets import Answer, Sheet
from handfit.grader.intake.contents import Contents
from handfit.grader.intake.responses import Responses, read_times
from handfit.grader.intake.store import key
from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Attempt, File, Item, Part, Sender

SERVICE = "form"
REPLACED = "the same file was given again later."


def _heading(responses: Responses, item: Item, contents: Contents) -> Item:
    """The table as a whole, with the columns that it lacks and those that were not used."""
    layout = responses.layout
    assert layout.header
    unused = [quote(layout.header.get(c), 30) for c in responses.unknown if any(row.get(c) for row in layout.body)]
    if responses.lacking:
        labels = some_of([quote(contents.assignment.label(*place)) for place in responses.lacking], 5)
        if unused:
            trouble = f"no column is headed {labels}, and no step is labelled {some_of(unused, 5)}."
        else:
            trouble = f"no column is headed {labels}."
        remedy = "Mend the headings and give the table again, or give those steps 0 points."
        return item.settled(Fate.NEEDS_A_LOOK, paragraph(trouble, remedy))
    ignored = f"Did not use {some_of(unused, 8)}." if unused else ""
    return item.settled(Fate.COUNTED, paragraph(f"a table of {counted(len(layout.body), 'row')}.", ignored))


def row_source(whole: Item, table: Table, row: Row) -> str:
    return f"{whole.source}, line {table.row_numbers[row.line]}"


def row_item(file: File, source: str, row: Row, sheet: Sheet | None = None) -> Item:
    """A decision on a row holds for its cells, wherever they stand. Version 0.1.0 kept it by line and answers."""
    keys = [key("row", sha256(repr(row.filled).encode(errors="replace")).hexdigest())]
    if sheet:
        keys.append(key(f"{file.name}, line {row.line}", sha256(repr(sheet.typed).encode()).hexdigest()))
    return Item(source, tuple(keys), sheet, part=Part.ROW, file=file)


def read_form(responses: Responses, file: File, table: Item, contents: Contents) -> Iterator[Attempt]:
    layout, assignment = responses.layout, contents.assignment
    assert layout.header
    times = read_times(layout, assignment.zone, assignment.due_time)
    yield Attempt([_heading(responses, table, contents)])
    for row in responses.table.rows:
        source = row_source(table, responses.table, row)
        if row.line < layout.header.line or (row is not layout.header and row.filled == layout.header.filled):
            yield Attempt([row_item(file, source, row).passed_over("it is a title or a heading.")])
        elif row is not layout.header:
            sheet = responses.sheet(row)
            item, collected = row_item(file, source, row, sheet), responses.collected.identifiers(row)
            if responses.overflows(row):
                doubts = {
                    place: Answer(row.get(column), doubt=reasons.OVERFLOWS)
                    for column, place in responses.places.items()
                }
                item = replace(item, sheet=sheet.with_answers(doubts))
            elif sheet.empty and row.line not in times and not collected:
                item = item.passed_over("no answers are entered in it.")
            email = collected.get("email")
            sender = Sender(SERVICE, fold(email), collected, responses.collected.name(row)) if email else None
            attempt = Attempt([item], sender)
            if row.line in times:
                attempt = attempt.timed(times[row.line], assignment.due_time, quote(row.get(layout.columns["time"])))
            yield attempt
