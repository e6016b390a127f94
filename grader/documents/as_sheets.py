"""A document as the answer sheet of one assignment."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from handfit.core.assignments.form_fields import LETTER, SCRATCH, TICK, field_name
from handfit.core.model.method import Method
from handfit.core.model.steps import Kind
from handfit.grader.answers import reasons
from handfit.grader.answers.sheet_reading import read_sheet
from handfit.grader.answers.sheets import Answer, Place, Sheet
from handfit.grader.documents.document import Box, Document


def as_sheet(document: Document, methods: Sequence[Method]) -> Sheet:
    sheet = read_sheet(document.text, methods)
    sheet.strays += document.strays
    if document.boxes:
        for (index, step), boxes in boxes_by_step(document, methods).items():
            is_column = methods[index].steps[step].kind is Kind.COLUMN
            for text in [_column(boxes)] if is_column else [text for box in boxes for text in box.texts]:
                sheet.put(index, step, Answer(text))
    return sheet


def boxes_by_step(document: Document, methods: Sequence[Method]) -> dict[Place, list[Box]]:
    """The boxes of each asked step: one, or a column's cells from the top, or a choice's box and its ticks."""
    return {}
