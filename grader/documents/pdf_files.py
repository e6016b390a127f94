"""Open a PDF: it is the worksheet's form, or else typed text."""

from __future__ import annotations

import logging

import playa

from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_DOCUMENT_PAGES
from handfit.grader.documents.document import Document
from handfit.grader.documents.pdf_forms import read_form
from handfit.grader.documents.pdf_text import read_text

logging.getLogger("playa").addHandler(logging.NullHandler())  # Or its remarks on odd files reach the terminal.


def read_pdf(content: bytes) -> Document:
    # A reader would fall back on an earlier save, which may lack the last answers.
    if not content.rstrip(b"\0\t\n\r ").endswith(b"%%EOF"):
        raise HandfitError("the PDF is cut short or damaged. Save it again.")
    locked = HandfitError("the PDF is locked with a password. Save a copy without one.")
    try:
        pdf = playa.parse(content, space="default")
    except playa.exceptions.PDFEncryptionError:
        raise locked from None
    with pdf:
        if pdf.encryption:
            raise locked
        if len(pdf.pages) > MAX_DOCUMENT_PAGES:
            raise HandfitError(f"the PDF has more pages than the limit of {MAX_DOCUMENT_PAGES}.")
        return read_form(pdf) or read_text(pdf)
