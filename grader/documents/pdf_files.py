"""Open a PDF: it is the worksheet's form, or else typed text."""

from __future__ import annotations

import logging
from dataclasses import replace

import playa
from playa.exceptions import PDFEncryptionError

from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_DOCUMENT_PAGES
from handfit.grader.answers import reasons
from handfit.grader.answers.sheets import Answer
from handfit.grader.documents.document import Document
from handfit.grader.documents.pdf_forms import read_form
from handfit.grader.documents.pdf_text import read_text

LOCKED = "the PDF is protected by a password, for opening or for editing. Save a copy without one."
STRUCTURE = ("playa.document", "playa.page", "playa.parser", "playa.pdftypes", "playa.xref")
"""The parts of playa that warn of a damaged file. The others warn of odd fonts and colours."""


class _Damage(logging.Handler):
    """playa reads what it can of a damaged file, which may be an earlier save, and says so only in its log."""

    found = False

    def emit(self, record: logging.LogRecord) -> None:
        self.found = self.found or record.name in STRUCTURE


def read_pdf(content: bytes) -> Document:
    if not content.rstrip(b"\0\t\n\r ").endswith(b"%%EOF"):
        raise HandfitError("the PDF is cut short or damaged. Save it again.")
    log, damage = logging.getLogger("playa"), _Damage()
    log.setLevel(logging.WARNING)
    log.addHandler(damage)
    try:
        document = _read(content)
    finally:
        log.removeHandler(damage)
    if not damage.found:
        return document
    return replace(document, strays=(Answer("", 1, doubt=reasons.DAMAGED, on_page=True), *document.strays))


def _read(content: bytes) -> Document:
    try:
        pdf = playa.parse(content, space="default")
    except PDFEncryptionError:
        raise HandfitError(LOCKED) from None
    with pdf:
        if pdf.encryption:
            raise HandfitError(LOCKED)
        if len(pdf.pages) > MAX_DOCUMENT_PAGES:
            raise HandfitError(f"the PDF has more pages than the limit of {MAX_DOCUMENT_PAGES}.")
        return read_form(pdf) or read_text(pdf)
