"""Recognise each thing that was given, once and as a whole, and have its reader turn it into attempts.

An entry that a reader claims belongs to one attempt with all that lies inside it. So nothing that a student uploads is
ever taken for a download, a form, a grading worksheet or a classmate's work.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from handfit.grader.intake.contents import Contents
from handfit.grader.intake.readers.blackboard import BLACKBOARD, with_logins
from handfit.grader.intake.readers.brightspace import BRIGHTSPACE
from handfit.grader.intake.readers.canvas import CANVAS
from handfit.grader.intake.readers.folders import Claimed, Service, entries_of, inside
from handfit.grader.intake.readers.loose import Found, read_loose, read_own_folder
from handfit.grader.intake.readers.moodle import MOODLE, Participant, with_worksheets
from handfit.grader.intake.readers.quizzes import Taken, across_downloads
from handfit.grader.intake.readers.repositories import read_repositories, with_owners
from handfit.grader.students.attempts import Attempt, File

SERVICES = (MOODLE, BRIGHTSPACE, CANVAS, BLACKBOARD)
"""Where names fit two equally, the first is taken: a student can add to the end of a name, but not to its start."""
DEEPEST = 40


def read_attempts(deliveries: Iterable[Sequence[File]], contents: Contents) -> list[Attempt]:
    found = [one for files in _regrouped(deliveries) for one in _read_folder(files, 0, contents)]
    attempts = [one for one in found if isinstance(one, Attempt)]
    attempts += across_downloads(one for one in found if isinstance(one, Taken))
    attempts = with_worksheets(attempts, [one for one in found if isinstance(one, Participant)], contents)
    return with_owners(with_logins(attempts, contents), contents)


def _regrouped(deliveries: Iterable[Sequence[File]]) -> Iterator[Sequence[File]]:
    """Put a download together again whose entries were given one by one, as in `submissions/*`.

    Where a later run gives an entry again with other contents, the folder is a new download from then on.
    """
    folders: dict[str, dict[str, Sequence[File]]] = defaultdict(dict)
    renewed_in: dict[str, int] = {}
    for files in deliveries:
        name, run = files[0].name.partition("/")[0], files[0].run
        if not files[0].place or not any(service.pattern.fullmatch(name) for service in SERVICES):
            yield files
            continue
        beside = files[0].place.removesuffix(files[0].name)
        if name in folders[beside] and renewed_in.get(beside) != run:
            renewed_in[beside] = run
            yield [file for entry in folders[beside].values() for file in entry]
        folders[beside][name] = files
    yield from ([file for entry in folder.values() for file in entry] for folder in folders.values())


def _read_folder(files: Sequence[File], depth: int, contents: Contents) -> Iterator[Found]:
    entries = entries_of(files, depth)
    while attempts := _read_download(entries, depth, contents):
        yield from attempts
    for entry, attempt in read_repositories(entries, depth, contents).items():
        del entries[entry]
        yield attempt
    for entry, found in entries.items():
        below = inside(found, depth) if depth < DEEPEST else []
        if below and (own := read_own_folder(entry, below, contents)):
            yield own
        elif below:
            yield from _read_folder(below, depth + 1, contents)
        for file in (file for file in found if not below or file.name.count("/") == depth):
            yield from read_loose(file, contents)


def _read_download(entries: dict[str, list[File]], depth: int, contents: Contents) -> list[Attempt]:
    """Take out the entries of the service that has the most of them.

    If that is under half of the folder, it is no download, and anyone could have named the files. Their names then
    say neither whose they are nor which came last.
    """
    shown = sum(not all(file.passed for file in files) for files in entries.values())

    def fitting(service: Service) -> Claimed:
        return [(match, files) for name, files in entries.items() if (match := service.pattern.fullmatch(name))]

    def sure(service: Service) -> Claimed:
        return [
            (m, files)
            for m, files in fitting(service)
            if service.is_sure(m, shown > 1 and depth > 0, contents.directory)
        ]

    service, claimed = max(((service, sure(service)) for service in SERVICES), key=lambda found: len(found[1]))
    if not claimed:
        return []
    is_download = 2 * len(claimed) >= shown
    claimed = fitting(service) if is_download else claimed
    for match, _ in claimed:
        del entries[match[0]]
    attempts = list(service.read(claimed, contents))
    if not is_download:
        return [replace(attempt, sender=None, order=None) for attempt in attempts]
    own = [contents.item(file).passed_over("the service adds it.") for file in entries.pop(service.own_file, [])]
    return [*attempts, Attempt(own)]
