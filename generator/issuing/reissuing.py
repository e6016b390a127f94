"""Move a new issue into an assignment folder, so that nothing stale is left there even if the run is killed.

Old files go first, then the record changes, and then the new files come. At any moment a file is right or missing.
"""

import filecmp
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import count
from pathlib import Path
from pkgutil import iter_modules

from handfit.core.assignments.answer_sheet import is_untouched, replace_check_line
from handfit.core.assignments.folder import (
    ANSWERS,
    EXPORTS,
    FORM,
    HANDED_OUT,
    INSTRUCTOR,
    KEY,
    RECORD,
    STUDENTS,
    VERSIONS,
)
from handfit.core.assignments.form_fields import was_saved_again
from handfit.core.files import disk
from handfit.core.text.phrases import counted, listed, some_of
from handfit.generator import exports

ISSUED = re.compile(
    rf"{HANDED_OUT}|(?:{STUDENTS}|{VERSIONS})/[^/]+/{ANSWERS}"
    rf"|{INSTRUCTOR}/(?:{KEY}|solutions/[^/]+\.(?:pdf|html|md|svg))"
)
"""The files that `generate` writes, by their paths in the assignment folder."""


def adopt(draft: Path, folder: Path, redrawn: Sequence[str], moved: Sequence[str] = ()) -> list[str]:
    """Put a finished draft in the folder's place, and say what was kept and what was removed.

    `moved` has the students who now have another version. A sheet that one has typed into still names the old one.
    """
    set_aside = _set_typed_forms_aside(folder)
    new, old = (
        _files(draft),
        [name for name in _files(folder, STUDENTS, VERSIONS, INSTRUCTOR) if ISSUED.fullmatch(name)],
    )
    typed = {name for name in old if name.endswith(ANSWERS) and not is_untouched((folder / name).read_bytes())}
    outdated = {id_: name for id_ in redrawn if (name := f"{STUDENTS}/{disk.safe_name(id_)}/{ANSWERS}") in typed}
    stale_exports = _remove_exports(folder / EXPORTS) if redrawn or moved else []
    for name in outdated.values():
        replace_check_line(folder / name, "")
    for name in old:
        if name not in typed and not (name in new and filecmp.cmp(draft / name, folder / name, shallow=False)):
            disk.remove(folder / name)
    disk.move(draft / RECORD, folder / RECORD)
    for name in new.keys() - typed - {RECORD}:
        disk.move(draft / name, folder / name)
    for name in outdated.values():
        replace_check_line(folder / name, (draft / name).read_text("utf-8"))
    notes = [f"The roster gives another version to {some_of(moved)}."] if moved else []
    if set_aside:
        notes.append(f"Kept {counted(len(set_aside), 'worksheet')} that may be typed in, as in {min(set_aside)}.")
    dropped = [name for name in old if name not in new]
    return [*notes, *_notes(len(typed), list(outdated), dropped, stale_exports, [*redrawn, *moved])]


def _set_typed_forms_aside(folder: Path) -> list[str]:
    """Give a name of its own to each PDF worksheet that was saved where it was issued, and return those names."""
    names = []
    for path in [path for within in (STUDENTS, VERSIONS) for path in (folder / within).glob(f"*/{FORM}")]:
        if was_saved_again(path.read_bytes()):
            kept = next(free for n in count(1) if not (free := path.with_name(f"typed-{n}.pdf")).exists())
            disk.move(path, kept)
            names.append(kept.relative_to(folder).as_posix())
    return names


def _files(folder: Path, *within: str) -> dict[str, Path]:
    paths = (path for name in within or [""] for path in (folder / name).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _remove_exports(folder: Path) -> list[str]:
    """Remove the files that each kind of export declares as `HOLDS_DATA`, and name the kinds that had any."""
    kinds = []
    for name in (module.name for module in iter_modules(exports.__path__) if not module.name.startswith("_")):
        patterns = getattr(import_module(f"{exports.__name__}.{name}"), "HOLDS_DATA", ())
        paths = [path for pattern in patterns for path in folder.glob(pattern)]
        for path in paths:
            if path.name == ANSWERS and not is_untouched(path.read_bytes()):
                replace_check_line(path, "")
            else:
                disk.remove(path)
        kinds += [name.replace("_", "-")] if paths else []
    return kinds


def _notes(
    typed: int, outdated: Sequence[str], dropped: Sequence[str], stale_exports: Sequence[str], redrawn: Sequence[str]
) -> Iterator[str]:
    if typed:
        yield f"Kept {counted(typed, 'answer sheet')} in {STUDENTS}/, since answers are typed there."
    if outdated:
        yield f"The answers typed for {some_of(outdated)} are from before the redraw. `check` now uses the new data."
    if dropped:
        yield f"Removed {counted(len(dropped), 'file')} in formats that are no longer issued, such as {min(dropped)}."
    if stale_exports:
        yield f"Removed the exports that held the old data: {listed(stale_exports)}. Export them again."
    if redrawn:
        yield "Whatever you have sent, posted or exported with --out still has the old data."
