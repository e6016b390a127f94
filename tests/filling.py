"""Fill in the PDF worksheets of the assignment in hw/."""

import io
from pathlib import Path

import pypdf
import viewers
from helpers import key, student


def issued(who):
    return Path(f"hw/students/{who}/worksheet.pdf").read_bytes()


def values(who, **changes):
    """A student's right answers by field name, but for the changes, which are by field name too."""
    return viewers.by_field(student(who)[0], key(who)) | changes


def filled(who, viewer="pdfium", **changes):
    return viewers.VIEWERS[viewer]([(issued(who), values(who, **changes))])[0]


def edited(pdf, edit):
    """A PDF after `edit` has changed it in pypdf."""
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    edit(writer)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def box(pdf, name):
    """The index of a text field's page, and its rectangle."""
    pages = enumerate(pypdf.PdfReader(io.BytesIO(pdf)).pages)
    return next(
        (index, list(field["/Rect"]))
        for index, page in pages
        for field in (annotation.get_object() for annotation in page.annotations or ())
        if field.get("/T") == name
    )
