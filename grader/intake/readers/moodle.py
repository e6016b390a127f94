"""Moodle: `Ada Novak_4711_assignsubmission_file/`. Its grading worksheet says who 4711 is, and when they handed in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from handfit.core.assignments.rosters import roster_layout
from handfit.core.tables.tables import Table
from handfit.core.text.phrases import counted
from handfit.core.text.safe import quote
from handfit.core.text.times import Moment
from handfit.grader.intake.contents import Contents
from handfit.grader.intake.readers.folders import Claimed, Service, items_of
from handfit.grader.intake.readers.forms import row_item, row_source
from handfit.grader.intake.responses import read_times
from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Attempt, File, Item, Sender

SERVICE = "Moodle"
NAME = re.compile(r"(?P<folder>(?P<name>[^_]*)_(?P<participant>\d+)_assignsubmission_[a-z]+_?).*")


def _read(claimed: Claimed, contents: Contents) -> Iterator[Attempt]:
    items: dict[Sender, list[Item]] = defaultdict(list)
    for match, files in claimed:
        name = "" if match["name"] == "Participant" else match["name"]
        sender = Sender(SERVICE, match["participant"], {"participant": match["participant"]}, name)
        items[sender] += items_of(sender, files, contents)
    return (Attempt(found, sender) for sender, found in items.items())


MOODLE = Service(NAME, _read)


class Participant(NamedTuple):
    """A row of a grading worksheet. `moments` is None where it gives no `time`."""

    item: Item
    sender: Sender
    time: str
    moments: Sequence[Moment] | None
    status: str


def read_worksheet(table: Table, file: File, item: Item, contents: Contents) -> Iterator[Attempt | Participant]:
    layout = roster_layout(table)
    times = read_times(layout, contents.assignment.zone, contents.assignment.due_time)
    yield Attempt([item.settled(Fate.COUNTED, f"Moodle's grading worksheet, of {counted(len(layout.body), 'row')}.")])
    rows = {
        row.line: row_item(file, row_source(item, table, row), row) for row in table.rows if row is not layout.header
    }
    yield from (Attempt([row.settled(Fate.COUNTED, "it says who and when.")]) for row in rows.values())
    for row in layout.body:
        identifiers, status = layout.identifiers(row), row.get(layout.column("status")).lower()
        number = identifiers.pop("participant", "")
        sender = Sender(SERVICE, number, identifiers or {"participant": number}, layout.name(row))
        if not contents.is_left_out(rows[row.line]):
            yield Participant(rows[row.line], sender, row.get(layout.columns.get("time")), times.get(row.line), status)


def with_worksheets(attempts: Sequence[Attempt], rows: Sequence[Participant], contents: Contents) -> list[Attempt]:
    """All attempts, Moodle's with what the worksheets say. A row of work that no zip holds becomes an attempt too."""
    listed: dict[Sender, list[Participant]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.item.source):
        listed[row.sender].append(row)
    downloaded: dict[Sender, list[Attempt]] = defaultdict(list)
    found: list[Attempt] = []
    for attempt in attempts:
        (downloaded[attempt.sender] if attempt.sender in listed else found).append(attempt)
    for same_participant in listed.values():
        found += _participant(downloaded[same_participant[0].sender], same_participant, contents)
    return found


def _participant(attempts: Sequence[Attempt], rows: Sequence[Participant], contents: Contents) -> Iterator[Attempt]:
    """A zip holds only the current submission, and a worksheet only its time. Several of each are paired in order."""
    senders = [*(row.sender for row in rows), *(attempt.sender for attempt in attempts if attempt.sender)]
    sender = max(senders, key=lambda sender: ("participant" not in sender.identifiers, bool(sender.name)))
    timed = [row for row in rows if row.moments] or [row for row in rows if row.moments is not None]
    times = sorted({tuple(row.moments or ()): row for row in timed}.values(), key=lambda row: tuple(row.moments or ()))
    if not attempts and times and times[-1].status.startswith("submitted"):
        reason = f"Moodle has work from {quote(times[-1].time)} that no zip holds. Give `handfit grade` the zip."
        yield _at(Attempt([replace(times[-1].item, reason=reason)], sender), times[-1], contents)
    versions = _versions(attempts)
    stamps = {stamp for stamp, _ in versions if stamp}
    one_piece_of_work = len(versions) == 1 and len(attempts) >= len(times) > 0
    for place, (_, copies) in enumerate(versions):
        for attempt in (replace(copy, sender=sender) for copy in copies):
            if one_piece_of_work or len(versions) == len(times) == len(stamps):
                yield _at(attempt, times[place], contents)
            elif len(times) > len(versions):
                yield replace(
                    attempt, doubt="Moodle's worksheets show more hand-ins from this student than the zips hold."
                )
            elif any(option.late or option.doubt for option in (_at(attempt, row, contents) for row in times)):
                yield replace(
                    attempt, doubt="this student handed in late too, and Moodle does not say which work that was."
                )
            else:
                yield attempt


def _versions(attempts: Sequence[Attempt]) -> list[tuple[str, list[Attempt]]]:
    """A participant's different submissions with their copies, in the order of the times that Moodle's zips give."""
    copies: dict[frozenset[str], list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        copies[frozenset(item.file.digest for item in attempt.items if item.file and not item.file.passed)].append(
            attempt
        )
    stamps = [min(max(item.file.stamp for item in a.items if item.file) for a in same) for same in copies.values()]
    return sorted(zip(stamps, copies.values(), strict=True), key=lambda version: version[0])


def _at(attempt: Attempt, row: Participant, contents: Contents) -> Attempt:
    """With no due time of the assignment's own, Moodle's word on lateness serves."""
    due = contents.assignment.due_time
    attempt = attempt.timed(row.moments or (), due, quote(row.time))
    return attempt if due else replace(attempt, late=bool(re.search(r"\blate\b", row.status)))
