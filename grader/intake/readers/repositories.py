"""Repositories: a folder for each student, named as in `hw1-anovak`. Only the answer sheet of each is read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from handfit.core.assignment import ANSWERS
from handfit.grader.intake.attempts import Attempt, Item, Sender
from handfit.grader.intake.contents import Contents
from handfit.grader.intake.readers.folders import entries_of, inside, items_of, with_accounts
from handfit.grader.intake.store import File

SERVICE = "repository"
MARKS = frozenset([".git", ".github", ".handfit"])


def read_repositories(entries: Mapping[str, Sequence[File]], depth: int, contents: Contents) -> dict[str, Attempt]:
    """The entries that are students' repositories. An instructor may keep a folder of sheets under git too."""
    found = {}
    for name, files in entries.items():
        within = entries_of(inside(files, depth), depth + 1)
        if not MARKS & within.keys():
            continue
        sheet = next((same[0] for entry, same in within.items() if entry.lower() == ANSWERS), None)
        endings = (name.split("-", cuts)[-1] for cuts in range(name.count("-") + 1))
        if sheet or ".handfit" in within or any(map(contents.directory.typed, endings)):
            sender = Sender(SERVICE, name)
            items = items_of(sender, [sheet], contents) if sheet else [_no_sheet(files[0], depth, contents)]
            found[name] = Attempt([*items, *(_unread(file, contents) for file in files if file is not sheet)], sender)
    return found


def _unread(file: File, contents: Contents) -> Item:
    return replace(contents.item(file), passed=True, reason=file.passed or f"only a repository's {ANSWERS} is read.")


def _no_sheet(file: File, depth: int, contents: Contents) -> Item:
    name = "/".join(file.name.split("/")[: depth + 1])
    item = contents.item(File(name, sha256().hexdigest(), source=name))
    return item if item.passed else replace(item, reason=f"it has no {ANSWERS}.")


def with_owners(attempts: Sequence[Attempt], contents: Contents) -> list[Attempt]:
    return list(with_accounts(attempts, SERVICE, "-", ("github", "login", "id", "file_name"), contents.directory))
