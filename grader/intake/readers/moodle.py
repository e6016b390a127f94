"""Moodle: `Ada Novak_4711_assignsubmission_file/`. Its grading worksheet says who 4711 is, and when they handed in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from handfit.core.errors import quote
from handfit.core.rosters import Layout
from handfit.core.times import Moment
from handfit.grader.intake.attempts import Attempt, Item, Sender
from handfit.grader.intake.contents import Contents
from handfit.grader.intake.readers.folders import Claimed, Service, items_of
from handfit.grader.intake.readers.forms import row_item
from handfit.grader.intake.responses import read_times
from handfit.grader.intake.store import File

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


def read_worksheet(layout: Layout, file: File, table: Item, contents: Contents) -> Iterator[Participant]:
    times = read_times(layout, contents.assignment.zone, contents.assignment.due_time)
    for row in layout.body:
        identifiers, status = layout.identifiers(row), row.get(layout.column("status")).lower()
        number = identifiers.pop("participant", "")
        sender = Sender(SERVICE, number, identifiers or {"participant": number}, layout.name(row))
        item = row_item(file, table, row)
        yield Participant(item, sender, row.get(layout.columns.get("time")), times.get(row.line), status)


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
    versions = _versions(attempts)
    stamps = {stamp for stamp, _ in versions}
    in_order = len(versions) == 1 or (len(versions) == len(times) == len(stamps) and "" not in stamps)
    for place, (_, copies) in enumerate(versions):
        for attempt in copies:
            yield _timed(
                replace(attempt, sender=sender), times[place : place + 1] if in_order else times, in_order, contents
            )
    for row in times[len(versions) :]:
        if row.status.startswith("submitted") and contents.decision(row.item) is not None:
            reason = (
                f"Moodle has work from {quote(row.time)} that no zip holds. Download the submissions, and give them."
            )
            yield _timed(Attempt([replace(row.item, reason=reason)], sender), [row], True, contents)


def _versions(attempts: Sequence[Attempt]) -> list[tuple[str, list[Attempt]]]:
    """A participant's different submissions with their copies, in the order of the times that Moodle's zips give."""
    copies: dict[frozenset[str], list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        copies[frozenset(item.file.digest for item in attempt.items if item.file and not item.file.passed)].append(
            attempt
        )
    stamps = [min(max(item.file.stamp for item in a.items if item.file) for a in same) for same in copies.values()]
    return sorted(zip(stamps, copies.values(), strict=True), key=lambda version: version[0])


def _timed(attempt: Attempt, rows: Sequence[Participant], paired: bool, contents: Contents) -> Attempt:
    due = contents.assignment.due_time
    options = [attempt.timed(row.moments or (), due, quote(row.time)) for row in rows]
    if paired and options:
        return options[0] if due else replace(options[0], late=bool(re.search(r"\blate\b", rows[0].status)))
    if any(option.late or option.doubt for option in options):
        return replace(attempt, doubt="Moodle's zips hold different work from this student, and some of it came late.")
    return attempt
