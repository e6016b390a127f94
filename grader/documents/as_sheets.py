"""A document as the answer sheet of one assignment."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from handfit.core.assignments.form_fields import field_name, step_field
from handfit.core.model.method import Method
from handfit.core.model.steps import Kind
from handfit.grader.answers import reasons
from handfit.grader.answers.sheet_reading import LONGEST_LINE, read_sheet
from handfit.grader.answers.sheets import Answer, Place, Sheet
from handfit.grader.documents.document import Box, Document

CELL = re.compile(r"(.+)-(\d{1,4})")


def as_sheet(document: Document, methods: Sequence[Method]) -> Sheet:
    sheet = read_sheet(document.text, methods)
    sheet.strays += document.strays
    if not document.boxes:
        return sheet
    by_step = boxes_by_step(document, methods)
    for (index, step), boxes in by_step.items():
        sheet.put(index, step, _answer(methods[index].steps[step].kind, boxes))
    placed = {box.name for boxes in by_step.values() for box in boxes}
    unknown = (box for box in document.boxes if box.name not in placed)
    sheet.strays += [Answer(text, box.page, on_page=True) for box in unknown for text in box.texts]
    return sheet


def boxes_by_step(document: Document, methods: Sequence[Method]) -> dict[Place, list[Box]]:
    """The boxes of each asked step: one, or a column's cells, or a choice's box and its ticks, or none."""
    named: dict[str, list[Box]] = defaultdict(list)
    for box in document.boxes:
        named[cell[1] if (cell := CELL.fullmatch(box.name)) else step_field(box.name)].append(box)
    return {
        (index, step.id): named[field_name(len(methods), index, step.id)]
        for index, method in enumerate(methods)
        for step in method.asked
    }


def _answer(kind: Kind, boxes: Sequence[Box]) -> Answer:
    texts = list(dict.fromkeys(text[:LONGEST_LINE] for box in boxes for text in box.texts))
    if kind is Kind.BY_HAND:
        return Answer(" ".join(text for box in boxes for text in box.texts)[:LONGEST_LINE])
    if not boxes:
        return Answer("", doubt=reasons.NO_BOX)
    doubt = next((box.doubt for box in boxes if box.doubt), "")
    if kind is Kind.COLUMN and texts:
        return _column(boxes, doubt)
    if len(texts) > 2 or any(len(box.texts) > 1 for box in boxes):
        return Answer(" / ".join(texts)[:LONGEST_LINE], doubt=doubt or reasons.SEVERAL_ANSWERS)
    text, rival = [*texts, "", ""][:2]
    return Answer(text, rival=rival, doubt=doubt)


def _column(boxes: Sequence[Box], doubt: str) -> Answer:
    """The cells as an answer sheet has them. Nothing typed in one cell may move the others."""
    rows: dict[int, set[str]] = defaultdict(set)
    for box in boxes:
        rows[int(cell[2]) if (cell := CELL.fullmatch(box.name)) else 0].update(box.texts)
    cells = [" / ".join(sorted(rows[row])) for row in sorted(rows)]
    if sorted(rows) != list(range(1, len(rows) + 1)):
        doubt = reasons.NO_BOX
    elif any(len(texts) > 1 for texts in rows.values()) or re.search("[;|]", "".join(cells)):
        doubt = reasons.SEVERAL_IN_A_CELL
    return Answer("; ".join(cells)[:LONGEST_LINE], doubt=doubt)
