"""Where an export goes, and what it reports."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from handfit.core.assignments.folder import EXPORTS
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike

MOODLE_ORDER = (
    "In Moodle, upload the grading worksheet before any zip of feedback files, or download it again afterwards. "
    "Otherwise Moodle skips every grade, unless you allow it to update records that were modified more recently."
)


class Exported(NamedTuple):
    """An export is not `complete` if something in it waits for the instructor, as its `notes` then say."""

    path: Path
    notes: Sequence[str] = ()
    complete: bool = True


def destination(folder: PathLike, out: PathLike | None, name: str) -> Path:
    """The path that was asked for, or else `name` among the assignment's exports."""
    if out is None:
        return Path(folder) / EXPORTS / name
    return Path(out) / name if Path(name).suffix and Path(out).is_dir() else Path(out)


def write_all(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    """Write files into a folder that may hold others, such as a repository's history."""
    if folder.exists() and not folder.is_dir():
        raise HandfitError("this export is a folder, and a file has that name. Give another with --out.", folder)
    for name, content in contents.items():
        disk.write(folder / name, content)


def moodle_folder(name: str, participant: str) -> str:
    """The folder by which Moodle knows a participant's files in an uploaded zip."""
    words = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
    return f"{words}_{participant}_assignsubmission_file_"
