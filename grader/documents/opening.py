"""Open a handed-in file of any kind."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from handfit.core.errors import HandfitError
from handfit.core.files.disk import check_size, read_bytes
from handfit.core.files.isolated import safely
from handfit.core.limits import MAX_DOCUMENT_BYTES
from handfit.grader.answers.sheet_files import check_text_file, kind_of, sheet_text, suffix
from handfit.grader.documents.document import Document

DOCUMENTS = (".pdf", ".docx", ".odt", ".rtf")
Reader = Callable[[bytes, str], Document]
Guard = Callable[[Reader, bytes, str], Document]


def check_file(name: str, size: int) -> None:
    """Refuse a file by its name and size alone, so that it is never loaded."""
    if suffix(name) in DOCUMENTS:
        check_size(size, MAX_DOCUMENT_BYTES, name)
    else:
        check_text_file(name, size)


def open_file(name: str, content: bytes, guard: Guard = safely) -> Document:
    """`guard` runs the reader of a document. The default suits a student's own check, where a hang stops no one."""
    check_file(name, len(content))
    if (kind := kind_of(name, content)) not in DOCUMENTS:
        return Document(sheet_text(name, content))
    try:
        return guard(_read, content, kind)
    except HandfitError as error:
        raise type(error)(error.message, name) from None


def open_path(path: Path) -> Document:
    return open_file(str(path), read_bytes(path, MAX_DOCUMENT_BYTES))


def _read(content: bytes, kind: str) -> Document:
    # Each library is loaded only for its own kind of file.
    if kind == ".pdf":
        from handfit.grader.documents.pdf_files import read_pdf

        return read_pdf(content)
    from handfit.grader.documents.word_processors import read_typed

    return read_typed(content, kind)
