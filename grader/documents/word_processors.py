"""Read a Word, OpenDocument or RTF file.

The libraries that turn such files into text run a superscript into its number, or keep hidden and struck-out digits. So
each format is opened as it is, and walked with its formatting.
"""

from __future__ import annotations

import io
from zipfile import ZipFile

from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_DOCUMENT_BYTES, MAX_SHEET_BYTES
from handfit.grader.documents.document import Document
from handfit.grader.documents.typed.blocks import Body
from handfit.grader.documents.typed.writing import as_document

MOST_MARKUP = 20 * MAX_SHEET_BYTES
MOST_UNPACKED = 4 * MAX_DOCUMENT_BYTES
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How a .doc file starts, and a .docx file once it has a password."""
LOCKED = "the document is locked with a password. Save a copy without one."


def read_typed(content: bytes, kind: str) -> Document:
    """`kind` is `.docx`, `.odt` or `.rtf`."""
    if content.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise HandfitError(LOCKED)
        raise HandfitError("it is in Word's old .doc format, whatever its name. Save it as a .docx file.")
    if kind == ".rtf":
        from handfit.grader.documents.typed.rtf_files import read_rtf

        return as_document(read_rtf(content))
    try:
        return as_document(_read_zipped(content))
    except ImportError:
        raise HandfitError(f"a {kind} file cannot be read here. Hand in plain text or a PDF.") from None


def _read_zipped(content: bytes) -> Body:
    """Its parts say which format a file has, since students change the ending of its name."""
    with ZipFile(io.BytesIO(content)) as archive:
        sizes = [(part.filename, part.file_size) for part in archive.infolist()]
        markup = sum(size for name, size in sizes if name.endswith((".xml", ".rels")))
        if markup > MOST_MARKUP or sum(size for _, size in sizes) > MOST_UNPACKED:
            raise HandfitError("it unpacks to far more than an answer sheet holds. Hand in only the answers.")
        is_open_document = "META-INF/manifest.xml" in archive.namelist()
        if is_open_document and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise HandfitError(LOCKED)
    if is_open_document:
        from handfit.grader.documents.typed.odt_files import read_odt

        return read_odt(content)
    from handfit.grader.documents.typed.docx_files import read_docx

    return read_docx(content)
