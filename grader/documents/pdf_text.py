"""A PDF that is not the worksheet's form."""

from __future__ import annotations

import playa

from handfit.core.errors import HandfitError
from handfit.grader.documents.document import Document


def read_text(pdf: playa.Document) -> Document:
    raise HandfitError("it is a PDF, but not the worksheet's form.")
