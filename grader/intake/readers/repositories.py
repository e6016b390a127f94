"""Repositories: a folder for each student, named as in `hw1-anovak`. Only its answer sheet and form count."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from handfit.core.assignments.folder import ANSWERS, FORM
from handfit.grader.answers.sheet_files import suffix
from handfit.grader.documents.opening import DOCUMENTS
from handfit.grader.intake.contents import TABLES, Contents
from handfit.grader.intake.readers.folders import entries_of, inside, items_of, sent, with_accounts
from handfit.grader.students.attempts import Attempt, File, Item, Sender

SERVICE = "repository"
MARKS = frozenset([".git", ".github", ".handfit"])


def read_repositories(entries: Mapping[str, Sequence[File]], depth: int, contents: Contents) -> dict[str, Attempt]:
    found = {}
    for name, files in entries.items():
        within = entries_of(inside(files, depth), depth + 1)
        if MARKS & within.keys() and _is_a_students(name, within.keys(), contents):
            sender = Sender(SERVICE, name)
            sheets = [same[0] for entry, same in within.items() if entry.lower() in (ANSWERS, FORM)]
            items = items_of(sender, sheets, contents) if sheets else [_no_sheet(files[0], depth, contents)]
            is_blank = all(item.sheet and item.sheet.empty for item in items)
            others = [_other(sent(sender, file), is_blank, contents) for file in files if file not in sheets]
            found[name] = Attempt([*items, *others], sender)
    return found


def _is_a_students(name: str, within: Collection[str], contents: Contents) -> bool:
    """An instructor may keep a whole folder of hand-ins under git too."""
    endings = (name.split("-", cuts)[-1] for cuts in range(name.count("-") + 1))
    if ".handfit" in within or any(map(contents.directory.typed, endings)):
        return True
    return [entry.lower() for entry in within if suffix(entry) in (".txt", ".zip", *TABLES)] == [ANSWERS]


def _other(file: File, sheet_is_blank: bool, contents: Contents) -> Item:
    item, reason = contents.item(file), f"only a repository's {ANSWERS} and {FORM} are marked."
    may_be_typed = suffix(file.name) in (".txt", *DOCUMENTS)
    if sheet_is_blank and may_be_typed and any(i.sheet and i.sheet.filled for i in contents.items(file)):
        return replace(item, reason=f"this one has answers, but {reason}")
    return item if item.fate else item.passed_over(reason)


def _no_sheet(file: File, depth: int, contents: Contents) -> Item:
    name = "/".join(file.name.split("/")[: depth + 1])
    item = contents.item(File(name, sha256().hexdigest(), source=name))
    return item if item.fate else replace(item, reason=f"it has no {ANSWERS}.")


def with_owners(attempts: Sequence[Attempt], contents: Contents) -> list[Attempt]:
    return list(with_accounts(attempts, SERVICE, "-", ("github", "login", "id", "file_name"), contents.directory))
