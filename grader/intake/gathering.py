"""List every file under a path that is given to `grade`, opening folders and zips. Nothing here says whose it is."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from handfit.core.assignments.folder import (
    CORRECTIONS,
    EXPORTS,
    FORM,
    HANDED_OUT,
    INSTRUCTOR,
    OWN_TEMPLATES,
    RECORD,
    RESULTS,
    SUBMISSIONS,
)
from handfit.core.assignments.form_fields import was_saved_again
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.isolated import isolated
from handfit.core.limits import MAX_STUDENTS, MAX_TABLE_BYTES, MAX_ZIP_BYTES

NOT_HANDED_IN = (INSTRUCTOR, SUBMISSIONS, RESULTS, EXPORTS, OWN_TEMPLATES, RECORD, CORRECTIONS)
WAS_HANDED_OUT = re.compile(rf"(?:.*/)?{HANDED_OUT}")
CLUTTER = frozenset(["__macosx", "thumbs.db", "desktop.ini"])
MOST_FILES = 5 * MAX_STUDENTS
MOST_INNER_FILES = 10_000
DEEPEST_ZIP = 3
STREAMED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""The methods that zipfile unpacks a piece at a time. With any other, a few bytes can fill the memory."""


class Received(NamedTuple):
    """One file. `name` is its path from what was given, and `stamp` its time in the zip that was given.

    `trouble` says why its content could not be taken, and `passed` why it was not wanted.
    """

    name: str
    content: bytes = b""
    trouble: str = ""
    passed: str = ""
    stamp: str = ""


class Member(NamedTuple):
    """A file that is not yet read. It has a `path` if it lies on the disk."""

    parts: tuple[str, ...]
    read: Callable[[], bytes]
    stamp: str = ""
    path: Path | None = None


@dataclass
class Room:
    """What a zip, with all the zips inside it, may still unpack to."""

    size: int
    count: int

    def take(self, size: int, count: int) -> None:
        if size > self.size or count > self.count:
            raise HandfitError(
                f"the zip holds more than the limit of {disk.size_text(self.size)} or {self.count:,} files."
            )
        self.size, self.count = self.size - size, self.count - count


def gather(path: Path, alone: bool) -> Iterator[Received]:
    """A file that is given `alone` stops the run if it cannot be taken. Among others, it is only listed."""
    name = (Path(os.path.abspath(path)).name,)  # noqa: PTH100  A link keeps the name that it was given by.
    if (path.absolute().parent / RECORD).is_file() and name[0] in NOT_HANDED_IN:
        yield Received(name[0], passed="it is part of an assignment folder.")
    elif path.is_dir():
        yield from _received(name, list(_on_disk(path, name)))
    else:
        member = Member(name, partial(disk.read_bytes, path, MAX_TABLE_BYTES), path=path)
        for received in _received(name, [member]):
            if alone and received.trouble and received.name == name[0]:
                raise HandfitError(received.trouble, path)
            yield received


def _is_clutter(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in CLUTTER


def _refuse(message: str) -> bytes:
    raise HandfitError(message)


def _on_disk(folder: Path, parts: tuple[str, ...]) -> Iterator[Member]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Member(parts, partial(_refuse, f"the folder cannot be opened ({error.strerror})."))
        return
    for entry in entries:
        path, inner = Path(entry), (*parts, entry.name)
        if entry.is_dir(follow_symlinks=False) and not _is_clutter(entry.name):
            yield from _on_disk(path, inner)
        elif entry.is_file(follow_symlinks=False):
            yield Member(inner, partial(disk.read_bytes, path, MAX_TABLE_BYTES), path=path)
        else:
            yield Member(inner, partial(_refuse, "it is a link, not a file. Give the file itself."))


def _received(
    top: tuple[str, ...], members: Sequence[Member], depth: int = 0, room: Room | None = None
) -> Iterator[Received]:
    """Read the members of the folder or zip `top`, which lies inside `depth` zips, counting itself."""
    if not members:
        yield Received("/".join(top), trouble="it holds no files.")
    assignments = {member.parts[:-1] for member in members if member.parts[-1] == RECORD}
    listed = set()
    for member in members:
        name = "/".join(member.parts)
        if unwanted := _unwanted(member.parts, len(top), assignments):
            if unwanted not in listed:
                listed.add(unwanted)
                yield unwanted
            continue
        try:
            if name.lower().endswith(".zip"):
                yield from _unzipped(member, depth, room)
            elif WAS_HANDED_OUT.fullmatch(name) and not (name.endswith(FORM) and was_saved_again(member.read())):
                yield Received(name, passed="it was handed out.")
            else:
                yield Received(name, member.read(), stamp=member.stamp)
        except HandfitError as error:
            yield Received(name, trouble=error.message, stamp=member.stamp)


def _unwanted(parts: tuple[str, ...], start: int, assignments: set[tuple[str, ...]]) -> Received | None:
    """The file, or the whole folder around it, if that is nobody's work."""
    for end in range(start, len(parts)):
        if _is_clutter(parts[end]):
            return Received("/".join(parts[: end + 1]), passed="it is hidden, or the system's own.")
        if parts[end] in NOT_HANDED_IN and parts[:end] in assignments:
            return Received("/".join(parts[: end + 1]), passed="it is part of an assignment folder.")
    return None


def _unzipped(member: Member, depth: int, room: Room | None) -> Iterator[Received]:
    """A zip on the disk is read a file at a time. One inside a zip is unpacked whole, and within smaller limits."""
    if member.path:
        with _opened(member.path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
            Room(MAX_ZIP_BYTES, MOST_FILES).take(sum(entry.file_size for entry in entries), len(entries))
            if all(entry.compress_type in STREAMED for entry in entries):
                members = [
                    Member(
                        _inside(member, e.filename),
                        partial(_read, archive, e),
                        "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*e.date_time),
                    )
                    for e in entries
                ]
                yield from _received(member.parts, members, 1)
                return
    if depth >= DEEPEST_ZIP:
        raise HandfitError(f"zips are packed inside each other more than the limit of {DEEPEST_ZIP} deep.")
    room = room or Room(MAX_TABLE_BYTES, MOST_INNER_FILES)
    contents = isolated(_unpack, member.read(), room)
    room.take(sum(len(content) for _, content in contents), len(contents))
    members = [Member(_inside(member, name), partial(bytes, content), member.stamp) for name, content in contents]
    yield from _received(member.parts, members, depth + 1, room)


def _inside(archive: Member, name: str) -> tuple[str, ...]:
    return (*archive.parts, *(PurePosixPath(name.replace("\\", "/").lstrip("/")).parts or ["."]))


def _opened(source: Path | io.BytesIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except Exception as error:  # A damaged zip can raise nearly anything.
        raise HandfitError(f"the zip cannot be opened ({error}). Download it again.") from None


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    disk.check_size(entry.file_size, MAX_TABLE_BYTES, None)
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except Exception:
        raise HandfitError("it is damaged, or locked with a password.") from None


def _unpack(content: bytes, room: Room) -> list[tuple[str, bytes]]:
    with _opened(io.BytesIO(content)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        room.take(sum(entry.file_size for entry in entries), len(entries))
        return [(entry.filename, _read(archive, entry)) for entry in entries]
