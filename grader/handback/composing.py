"""Build the PDF that goes back: each of the student's pages, made flat, with a margin of notes beside it.

Only what a page draws is carried over, so the result has no fields, scripts, links or attachments. The file is a
student's, so run this isolated.
"""

import io
from collections.abc import Sequence
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    RectangleObject,
    StreamObject,
)

from handfit.core.errors import HandfitError
from handfit.grader.documents.document import Rect
from handfit.grader.documents.pdf_pages import HIDDEN
from handfit.grader.handback.frames import Matrix, transformed
from handfit.grader.handback.surveying import Page

SAME: Matrix = (1, 0, 0, 1, 0, 0)
PRINTED_AND_LOCKED = 4 | 64 | 128
DRAWN_BY_VIEWERS = frozenset([
    "/Text", "/Ink", "/Line", "/Square", "/Circle", "/Polygon", "/PolyLine", "/Highlight", "/Underline", "/Squiggly",
    "/StrikeOut",
])  # fmt: skip
THEIR_ENTRIES = (
    "/Type", "/Subtype", "/Rect", "/Contents", "/Name", "/C", "/IC", "/CA", "/BS", "/Border", "/InkList", "/L", "/LE",
    "/Vertices", "/QuadPoints",
)  # fmt: skip


def compose(content: bytes, pages: Sequence[Page], notes: bytes) -> bytes:
    """`notes` has a page to lay over each of the student's, and then any pages to put at the end."""
    theirs, ours, writer = PdfReader(io.BytesIO(content)), PdfReader(io.BytesIO(notes)), PdfWriter()
    if len(theirs.pages) != len(pages) or len(ours.pages) < len(pages):
        raise HandfitError("its pages cannot be matched with their notes.")
    for page, source, overlay in zip(pages, theirs.pages, ours.pages, strict=False):
        _add_page(writer, page, source, overlay)
    for last in ours.pages[len(pages) :]:
        writer.add_page(last, excluded_keys=["/StructParents"])
    _keep_layers(writer, theirs)
    writer.metadata = {"/Title": (ours.metadata and ours.metadata.title) or ""}
    writer.pdf_header = "%PDF-1.7"
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def _keep_layers(writer: PdfWriter, theirs: PdfReader) -> None:
    """A hidden layer stays hidden, and one that is shown is printed too."""
    _copy(writer, theirs.root_object, writer.root_object, ["/OCProperties"])
    for layer in _entry(_entry(writer.root_object, "/OCProperties"), "/OCGs", ()):
        if isinstance(settings := layer.get_object(), DictionaryObject):
            settings.pop("/Usage", None)


def _add_page(writer: PdfWriter, page: Page, source: PageObject, overlay: PageObject) -> None:
    made = writer.add_blank_page(1, 1)
    made.mediabox = RectangleObject(page.frame.with_margin)
    made[NameObject("/Rotate")] = NumberObject(page.frame.turn)
    _copy(writer, source, made, ["/Group", "/UserUnit"])
    theirs = [(_as_object(writer, source, page.frame.shown), SAME)]
    kept = ArrayObject()
    for annotation in (one.get_object() for one in source.annotations or ()):
        if not isinstance(annotation, DictionaryObject) or _entry(annotation, "/F", 0) & HIDDEN:
            continue
        kind, looks = _entry(annotation, "/Subtype"), _appearance(annotation)
        if kind in DRAWN_BY_VIEWERS and (looks is None or kind == "/Text"):  # A sticky note's words are not on show.
            copy = DictionaryObject({NameObject("/F"): NumberObject(PRINTED_AND_LOCKED)})
            _copy(writer, annotation, copy, THEIR_ENTRIES)
            kept.append(writer._add_object(copy))
        elif looks is not None and _is_kept_as_it_looks(annotation, page):
            theirs += _flattened(writer, looks, _rect(annotation["/Rect"]))
    drawn = [*theirs, (_as_object(writer, overlay, _rect(overlay.mediabox)), page.frame.matrix)]
    names = DictionaryObject({NameObject(f"/X{place}"): one for place, (one, _) in enumerate(drawn)})
    made[NameObject("/Resources")] = DictionaryObject({NameObject("/XObject"): names})
    calls = [f"q {_numbers(matrix)} cm /X{place} Do Q" for place, (_, matrix) in enumerate(drawn)]
    made[NameObject("/Contents")] = writer._add_object(_stream("\n".join(calls).encode()))
    if kept:
        made[NameObject("/Annots")] = kept


def _as_object(writer: PdfWriter, page: PageObject, shown: Rect) -> IndirectObject:
    """A page as one object to draw. Nothing in it can then spill over, or change how the rest is drawn."""
    contents = page.get_contents()
    stream = _stream(b"" if contents is None else contents.get_data())
    stream[NameObject("/Subtype")] = NameObject("/Form")
    stream[NameObject("/BBox")] = RectangleObject(shown)
    _copy(writer, page, stream, ["/Resources"])
    return writer._add_object(stream)


def _appearance(annotation: DictionaryObject) -> StreamObject | None:
    looks = _entry(_entry(annotation, "/AP"), "/N")
    if not isinstance(looks, StreamObject):
        looks = _entry(looks, _entry(annotation, "/AS"))
    return looks if isinstance(looks, StreamObject) and "/BBox" in looks else None


def _is_kept_as_it_looks(annotation: DictionaryObject, page: Page) -> bool:
    if _entry(annotation, "/Subtype") == "/Widget":
        rect = _rect(annotation["/Rect"])
        return any(all(abs(a - b) < 0.01 for a, b in zip(rect, other, strict=True)) for other in page.as_shown)
    return _entry(annotation, "/Subtype") not in ("/Link", "/Popup")


def _flattened(writer: PdfWriter, looks: StreamObject, rect: Rect) -> list[tuple[IndirectObject, Matrix]]:
    """An appearance, with the matrix that fits it into its annotation's rectangle."""
    a, b, c, d, e, f = (float(number.get_object()) for number in _entry(looks, "/Matrix") or map(NumberObject, SAME))
    left, bottom, right, top = transformed(_rect(looks["/BBox"]), (a, b, c, d, e, f))
    if right == left or top == bottom:
        return []
    across, up = (rect[2] - rect[0]) / (right - left), (rect[3] - rect[1]) / (top - bottom)
    copy = looks.clone(writer)
    copy[NameObject("/Subtype")] = NameObject("/Form")
    return [(writer._add_object(copy), (across, 0, 0, up, rect[0] - across * left, rect[1] - up * bottom))]


def _copy(writer: PdfWriter, source: DictionaryObject, target: DictionaryObject, names: Sequence[str]) -> None:
    target.update({NameObject(name): source.raw_get(name).clone(writer) for name in names if name in source})


def _entry(holder: object, name: str, otherwise: Any = None) -> Any:
    return holder[name] if isinstance(holder, DictionaryObject) and name in holder else otherwise


def _rect(sides: Any) -> Rect:
    left, bottom, right, top = (float(side.get_object()) for side in sides)
    return transformed((left, bottom, right, top), SAME)


def _numbers(matrix: Matrix) -> str:
    return " ".join(f"{number:.6f}" for number in matrix)


def _stream(content: bytes) -> StreamObject:
    stream = DecodedStreamObject()
    stream.set_data(content)
    return stream.flate_encode()
