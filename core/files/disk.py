"""Read files within their limits, and write them so that a failure leaves the last good state."""

from __future__ import annotations

import io
import os
import re
import shutil
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from handfit.core.errors import HandfitError

ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
"""What editors and spreadsheets save, in order of preference where several fit."""
RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")
ZIP_DATE = (2020, 1, 1, 0, 0, 0)
PathLike = str | os.PathLike[str]


def size_text(size: int) -> str:
    return f"{size / 10**9:g} GB" if size >= 10**9 else f"{size / 10**6:g} MB"


def check_size(size: int, limit: int, name: object) -> None:
    if size > limit:
        raise HandfitError(f"the file is larger than the limit of {size_text(limit)}.", name)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        check_size(path.stat().st_size, limit, path)
        with path.open("rb") as file:
            content = file.read() if path.is_file() else file.read(limit + 1)
    except OSError as error:
        raise HandfitError(f"cannot be read ({error.strerror}). Check the path.", path) from None
    check_size(len(content), limit, path)
    return content


def decode(content: bytes, name: object) -> tuple[str, str]:
    """The text of a file, and its encoding."""
    from charset_normalizer import from_bytes

    fits = from_bytes(
        content, steps=1, chunk_size=32, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    best = min(fits, key=lambda fit: ENCODINGS.index(fit.encoding), default=None)
    if best is None or "\0" in str(best):
        raise HandfitError("this is not a plain text file. Save it as text or CSV, in UTF-8.", name)
    return str(best).lstrip("\ufeff"), "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path)[0]


def safe_name(text: str) -> str:
    """A file name that is safe on every system. Where it cannot be the text itself, a hash keeps it distinct."""
    name = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9@+._-]+", "_", name).strip("._-")[:64]
    if name == text and name and not RESERVED.match(name.lower()):
        return name
    from hashlib import sha256

    return f"{sha256(text.encode(errors='replace')).hexdigest()[:8]}-{name}".rstrip("-.")


def write(path: Path, content: str | bytes) -> None:
    """Write a file in a folder that nobody reads yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def replace(path: Path, content: str | bytes) -> None:
    """Write a file whole, or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        write(draft, content)
        settle(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def settle(draft: Path, path: Path) -> None:
    """Put a finished file in its place, once it is safely on the disk."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    move(draft, path)


def move(draft: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _naming_open_files(path):
        draft.replace(path)


def remove(path: Path) -> None:
    with _naming_open_files(path):
        path.unlink(missing_ok=True)


@contextmanager
def _naming_open_files(path: Path) -> Iterator[None]:
    """Windows will not replace a file that Excel has open, nor rename a folder that holds one."""
    try:
        yield
    except PermissionError:
        held = next(filter(_is_held, path.iterdir()), None) if path.is_dir() else path
        if held:
            message = "it cannot be replaced. Close it in any program that has it open, and run the command again."
        else:
            message = "it cannot be replaced. Close any file in it, such as grades.xlsx, and run the command again."
        raise HandfitError(message, held or path) from None


def _is_held(path: Path) -> bool:
    try:
        if path.is_file():
            path.open("rb+").close()
    except PermissionError:
        return True
    return False


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """An empty folder that is gone afterwards. One that a killed run left behind is cleared first."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """An empty folder that takes this one's place once all of it is written."""
    folder = folder.resolve()
    recover(folder)
    with scratch(folder.with_name(f".{folder.name}.part")) as draft:
        yield draft
        try:
            if folder.exists():
                with _naming_open_files(folder):
                    folder.rename(folder.with_name(f".{folder.name}.old"))
            draft.rename(folder)
        finally:
            recover(folder)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A draft of a folder that is missing or empty. It appears whole, or not at all."""
    folder = folder.resolve()
    with scratch(folder.with_name(f".{folder.name}.{os.getpid()}.part")) as draft:
        yield draft
        if not folder.exists():
            draft.rename(folder)
        elif any(folder.iterdir()):
            raise HandfitError("another run has written this folder meanwhile. Run the command again.", folder)
        else:  # It may be somebody's working directory, so it is filled and not replaced.
            for path in sorted(draft.iterdir(), key=Path.is_file):
                path.rename(folder / path.name)


def recover(folder: Path) -> None:
    """Finish or undo a swap of folders that was cut short."""
    old = folder.with_name(f".{folder.name}.old")
    if old.exists() and not folder.exists():
        old.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other run is changing this assignment folder."""
    from filelock import FileLock

    with FileLock(folder / ".lock"):
        yield


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    """A zip that is the same on every run. A file that starts with `#!` is executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, ZIP_DATE)
            entry.create_system = 3
            entry.external_attr = (0o100755 if content[:2] in ("#!", b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
