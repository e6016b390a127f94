"""What an assignment folder was given to mark: gathered from files, folders and zips, and kept for every regrade.

Each run that brings something new adds one zip to `submissions/`. Nothing there is ever rewritten.
"""

from __future__ import annotations

import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from handfit.core import files
from handfit.core.assignment import (
    ANSWERS,
    CORRECTIONS,
    EXPORTS,
    INSTRUCTOR,
    OWN_TEMPLATES,
    RECORD,
    RESULTS,
    STUDENTS,
    SUBMISSIONS,
)
from handfit.core.errors import MAX_STUDENTS, MAX_TABLE_BYTES, MAX_ZIP_BYTES, HandfitError, printable

NOT_HANDED_IN = (INSTRUCTOR, SUBMISSIONS, RESULTS, EXPORTS, OWN_TEMPLATES, RECORD, CORRECTIONS)
MANIFEST = "manifest.json"
CLUTTER = frozenset(["__macosx", "thumbs.db", "desktop.ini"])
REPOSITORY_MARKS = frozenset([".git", ".github", ".handfit"])
MOST_FILES = 5 * MAX_STUDENTS
ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError, ValueError)


class Received(NamedTuple):
    """One file. `name` is its path from what was named on the command line, and `batch` the run that brought it.

    `trouble` says why its content could not be taken. `repository` names the repository that it was found in.
    """

    name: str
    content: bytes = b""
    trouble: str = ""
    repository: str = ""
    batch: int = 0


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in CLUTTER


def gather(paths: Sequence[Path], folder: Path) -> Iterator[Received]:
    for path in paths:
        if not path.exists():
            raise HandfitError("there is no such file or folder. Check the path.", path)
    for path in paths:
        name = path.resolve().name
        yield from _from_folder(path, name, folder.resolve()) if path.is_dir() else _from_file(path, name, named=True)


def _from_folder(path: Path, name: str, assignment: Path) -> Iterator[Received]:
    """Of a repository, only the answer sheet counts. Of the assignment folder, only sheets filled in place."""
    entries = {entry.name: entry for entry in sorted(os.scandir(path), key=lambda entry: entry.name)}
    resolved = path.resolve()
    if REPOSITORY_MARKS & entries.keys() and resolved not in (assignment, *assignment.parents):
        sheet = next((entry for key, entry in entries.items() if key.lower() == ANSWERS), None)
        if sheet or ".handfit" in entries:
            found = (
                _from_file(Path(sheet), f"{name}/{ANSWERS}")
                if sheet
                else [Received(name, trouble=f"it has no {ANSWERS}.")]
            )
            yield from (received._replace(repository=resolved.name) for received in found)
            return
    for entry in entries.values():
        if _is_clutter(entry.name) or (resolved == assignment and entry.name in NOT_HANDED_IN):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _from_folder(Path(entry), f"{name}/{entry.name}", assignment)
        elif resolved.parent != assignment / STUDENTS or not entry.name.startswith(("worksheet", "data")):
            yield from _from_file(Path(entry), f"{name}/{entry.name}")


def _from_file(path: Path, name: str, named: bool = False) -> Iterator[Received]:
    """A file that was `named` on the command line stops the run if it is past a limit. Any other is only listed."""
    try:
        if not named and (path.is_symlink() or not path.is_file()):
            raise HandfitError("it is a link, not a file. Give the file itself.", path)
        if path.suffix.lower() == ".zip":
            yield from _from_zip(path, name)
        else:
            yield Received(name, files.read_bytes(path, MAX_TABLE_BYTES))
    except HandfitError as error:
        if named:
            raise
        yield Received(name, trouble=error.message)


def _from_zip(path: Path, name: str) -> Iterator[Received]:
    try:
        archive = zipfile.ZipFile(path)
    except ZIP_FAILURES as error:
        raise HandfitError(f"the zip cannot be opened ({error}). Download it again.", path) from None
    with archive:
        entries = [(entry, PurePosixPath(entry.filename.replace("\\", "/")).parts) for entry in archive.infolist()]
        if sum(entry.file_size for entry, _ in entries) > MAX_ZIP_BYTES or len(entries) > MOST_FILES:
            raise HandfitError(
                f"the zip holds more than the limit of {files.size_text(MAX_ZIP_BYTES)} or {MOST_FILES:,} files.", path
            )
        repositories = {parts[:i] for _, parts in entries for i, part in enumerate(parts) if part in REPOSITORY_MARKS}
        for entry, parts in entries:
            inside = any(parts[:i] in repositories for i in range(1, len(parts)))
            sheet = parts[:-1] in repositories and parts[-1].lower() == ANSWERS
            if entry.is_dir() or any(_is_clutter(part) for part in parts if part != "..") or (inside and not sheet):
                continue
            member = Received("/".join([name, *parts]), repository=parts[-2] if inside else "")
            try:
                files.check_size(entry.file_size, MAX_TABLE_BYTES, None)
                with archive.open(entry) as file:
                    yield member._replace(content=file.read(entry.file_size + 1))
            except HandfitError as error:
                yield member._replace(trouble=error.message)
            except ZIP_FAILURES:
                yield member._replace(trouble="it is damaged, or locked with a password.")


def _batches(folder: Path) -> list[Path]:
    return sorted((folder / SUBMISSIONS).glob("[0-9]*[0-9].zip"))


def _manifest(archive: zipfile.ZipFile) -> list[dict[str, str]]:
    entries: list[dict[str, str]] = json.loads(archive.read(MANIFEST))["files"]
    return entries


def keep(folder: Path, received: Iterable[Received]) -> None:
    """Add a batch with each file that differs from the last one kept under its name."""
    batches = _batches(folder)
    latest: dict[str, str] = {}
    for batch in batches:
        with _opened(batch) as archive:
            latest |= {entry["name"]: entry["sha256"] for entry in _manifest(archive)}
    manifest: list[dict[str, str]] = []
    with files.scratch(folder / ".incoming") as incoming:
        with zipfile.ZipFile(incoming / "batch.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content, trouble, repository, _ in received:
                name, digest = printable(name), sha256(content).hexdigest()
                if latest.get(name) != digest:
                    latest[name] = digest
                    stored = f"{len(manifest) + 1}-{files.safe_name(name.rpartition('/')[2][-60:])}"
                    archive.writestr(stored, content)
                    manifest.append(
                        {"name": name, "stored": stored, "sha256": digest, "trouble": trouble, "repository": repository}
                    )
            archive.writestr(MANIFEST, json.dumps({"format": 1, "files": manifest}, indent=0))
        if manifest:
            files.settle(
                incoming / "batch.zip", folder / SUBMISSIONS / f"{int(batches[-1].stem) + 1 if batches else 1:05}.zip"
            )


def _opened(batch: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(batch)
    except ZIP_FAILURES as error:
        raise HandfitError(
            f"this batch of submissions is damaged ({error}). Restore it from a backup.", batch
        ) from None


def kept(folder: Path) -> Iterator[Received]:
    """Every file that the assignment was ever given, oldest first."""
    for batch in _batches(folder):
        with _opened(batch) as archive:
            for entry in _manifest(archive):
                yield Received(
                    entry["name"], archive.read(entry["stored"]), entry["trouble"], entry["repository"], int(batch.stem)
                )
