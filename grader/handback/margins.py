"""Which marks go beside which page of a handed-in form, and at what height."""

from collections.abc import Sequence
from typing import Any

from handfit.core.model.method import Method
from handfit.grader.documents.as_sheets import boxes_by_step
from handfit.grader.handback.frames import MARGIN
from handfit.grader.handback.legible import legible
from handfit.grader.handback.surveying import Form


def margin_values(form: Form, methods: Sequence[Method], problems: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The values that marked_form.typ has beyond the feedback's own. Lengths are points on the upright page."""
    pages: list[dict[str, Any]] = [
        {"size": frame.size, "typed": [(legible(one.text), frame.area(one.rect)) for one in typed], "notes": []}
        for frame, typed, _ in form.pages
    ]
    by_step = boxes_by_step(form.document, methods)
    for index, problem in enumerate(problems):
        for step, mark in zip(methods[index].asked, problem["marks"], strict=True):
            if not (boxes := by_step.get((index, step.id))):
                continue
            box = next((box for box in boxes if box.texts), boxes[0])
            frame = form.pages[box.page - 1].frame
            area = frame.area(box.rect)
            if 0 <= area.top + area.height / 2 <= frame.size[1]:  # Or it was cropped off, and its note goes at the end.
                areas = [frame.area(one.rect) for one in boxes if one.page == box.page]
                foot = max(one.top + one.height for one in areas)
                pages[box.page - 1]["notes"].append({"problem": index, "mark": mark, "box": area, "foot": foot})
    for page in pages:
        page["notes"].sort(key=lambda note: (round(note["box"].top), note["box"].left))
    return {"pages": pages, "margin": MARGIN}
