"""The PDF worksheet as a form. Typst makes no fields, so it marks their places with links, which become fields here."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from handfit.core.assignments.form_fields import OWN_ID, OWN_NAME, OWN_PICTURE, SCRATCH, TICK, page_tag, tag
from handfit.core.errors import HandfitError
from handfit.core.files.pdf import compile_pdf
from handfit.core.files.rendering import Renderer
from handfit.core.text.safe import quote
from handfit.generator.documents.pdf_update import Update, pdf_text

LINK = "handfit:"
FONT = "/Helv 10 Tf 0 0 0.5 rg"
HELVETICA = (
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica "
    "/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [129 /minus 141 /lessequal 143 /greaterequal] >> >>"
)
"""A viewer may leave out a sign that the font does not list, such as a pasted minus."""
KINDS = {
    "text": "/FT /Tx /Ff 4194304",  # No spelling check.
    "by_hand": "/FT /Tx /Ff 4096",  # Several lines.
    "decision": "/FT /Ch /Ff 393216 /Opt [(reject) (do not reject)]",  # A list to pick from, or to type in.
    "tick": "/FT /Btn /Ff 32768",  # One of a group.
}
TICK_SIZE = 9
MARGIN = 2.5
"""Points between a box's side and its text, or a minus sign would run into the border."""
TAG_SIZE, TAG_LINE = 0.5, 500
"""The size of a tag's letters in points, and how many of them go on a line."""


class Box(NamedTuple):
    """A place that a worksheet can have. Without one that is `needed`, the form could not earn full marks."""

    field: str
    kind: str
    description: str
    needed: bool = False


class Place(NamedTuple):
    """Where Typst put a box. `number` is its link's object in the PDF, and `tagged` its place in the reading order."""

    box: Box
    page: int
    rect: Sequence[float]
    number: int
    tagged: str


def worksheet(render: Renderer, values: dict[str, Any], owner: str, system_fonts: bool) -> bytes:
    """`owner` has the lines of the answer sheet that say whose it is, and that let `check` work alone.

    The first of them, with the id, goes on every page, so that a classmate's page is noticed.
    """
    source, boxes = render("worksheet.typ", **values, is_form=True), {box.field: box for box in _boxes(values)}
    pdf = Update(compile_pdf(source, system_fonts, render.own))
    places = list(_places(pdf, boxes))
    placed = {place.box for place in places}
    if lacking := [box for box in boxes.values() if box.needed and box not in placed]:
        source += render("answer_page.typ", boxes=lacking, is_form=True)
        pdf = Update(compile_pdf(source, system_fonts, render.own))
        places = list(_places(pdf, boxes))
    font = pdf.add(HELVETICA)
    _add_fields(pdf, places, font)
    for index in range(len(pdf.pages)):
        lines = owner.partition("\n")[0] if index else owner
        own = page_tag(lines) + tag(OWN_PICTURE) * pdf.pictures_on(index)
        tags = _tags(own, [place for place in places if place.page == index])
        pdf.draw_beneath(index, tags, {"/Helv": font})
    return pdf.saved()


def _boxes(values: Mapping[str, Any]) -> Iterator[Box]:
    yield from (Box(OWN_NAME, "text", "Your name"), Box(OWN_ID, "text", "Your ID"))
    for problem in values["problems"]:
        lead = f"Problem {problem['number']}: " if len(values["problems"]) > 1 else ""
        columns = [column for table in problem["tables"] for column in table]
        for column in columns:
            field, is_marked = column["field"], not column["field"].startswith(SCRATCH)
            for row, _, _ in problem["rows"]:
                yield Box(f"{field}-{row}", "text", f"{lead}{column['name']}, row {row}", is_marked)
        for column in (problem["x"], problem["y"], *columns):
            yield Box(column["sum_field"], "text", f"{lead}{column['name']}, sum")
        for step in (step for step in problem["steps"] if step["kind"] != "column"):
            description = f"{lead}{step['number']}. {step['name']}"
            yield Box(step["field"], step["kind"], description, step["kind"] != "by_hand")
            yield from (Box(step["ticks"][letter], "tick", f"{letter}. {text}") for letter, text in step["options"])


def _places(pdf: Update, boxes: Mapping[str, Box]) -> Iterator[Place]:
    for index, page in enumerate(pdf.pages):
        for reference in page.annotations or ():
            link = reference.get_object()
            if not (address := link.get("/A", {}).get("/URI", "")).startswith(LINK):
                continue
            if not (box := boxes.get(name := address.removeprefix(LINK))):
                raise HandfitError(f"your own worksheet.typ places a field {quote(name)}, which the worksheet lacks.")
            left, bottom, right, top = link["/Rect"]
            margin = 0 if box.kind == "tick" else MARGIN
            tagged = f"/StructParent {link['/StructParent']}" if "/StructParent" in link else ""
            yield Place(box, index, (left + margin, bottom, right - margin, top), reference.idnum, tagged)


def _add_fields(pdf: Update, places: Sequence[Place], font: str) -> None:
    """Each link becomes a widget. A point in a name means a field inside another, so `y_hat(2.5)` is built as two."""
    ticks = _Ticks(pdf, font)
    kids: dict[str, list[str]] = {"": []}
    settings: dict[str, str] = {}
    numbers: dict[str, int] = {}

    def joined(name: str, number: int) -> str:
        """Put a field in the one that holds it, and return the entries that say so."""
        outer, _, last = name.rpartition(".")
        return f"/T {pdf_text(last)} {inside(outer, number)}"

    def inside(outer: str, number: int) -> str:
        if outer not in kids:
            kids[outer], numbers[outer] = [], pdf.reserve()
            settings[outer] = joined(outer, numbers[outer])
        kids[outer].append(f"{number} 0 R")
        return f"/Parent {numbers[outer]} 0 R" if outer else ""

    for place in places:
        group, _, letter = place.box.field.partition(TICK)
        kind = KINDS.get(place.box.kind, KINDS["text"])
        if letter:
            own = f"{inside(group, place.number)} {ticks.appearance(letter)}"
            settings[group] += f" {kind}" if len(kids[group]) == 1 else ""
        else:
            own = f"{joined(place.box.field, place.number)} {kind} /DA ({FONT})"
        rect = " ".join(f"{side:.2f}" for side in place.rect)
        page = pdf.reference(place.page)
        common = f"/Type /Annot /Subtype /Widget /F 4 /P {page} /Rect [{rect}] /TU {pdf_text(place.box.description)}"
        pdf.put(place.number, f"<< {common} {place.tagged} {own} >>")
    for name, number in numbers.items():
        pdf.put(number, f"<< {settings[name]} /Kids [{' '.join(kids[name])}] >>")
    form = f"<< /Fields [{' '.join(kids[''])}] /DA ({FONT}) /DR << /Font << /Helv {font} >> >> >>"
    pdf.add_to_catalog({"/AcroForm": form, **ticks.catalog_entries})


class _Ticks:
    """How a tick box looks. Its empty square is on a layer that is shown and not printed."""

    def __init__(self, pdf: Update, font: str) -> None:
        self.pdf, self.font = pdf, font
        self.catalog_entries: dict[str, str] = {}
        self.on = self.off = ""

    def appearance(self, letter: str) -> str:
        if not self.on:
            self._draw()
        return f"/AS /Off /MK << /CA (8) >> /AP << /N << /{letter} {self.on} /Off {self.off} >> >>"

    def _draw(self) -> None:
        layer = self.pdf.add("<< /Type /OCG /Name (Tick boxes) /Usage << /Print << /PrintState /OFF >> >> >>")
        usage = f"/AS [<< /Event /Print /Category [/Print] /OCGs [{layer}] >>]"
        self.catalog_entries["/OCProperties"] = f"<< /OCGs [{layer}] /D << {usage} >> >>"
        square = f"0.3 G 0.6 w 0.3 0.3 {TICK_SIZE - 0.6} {TICK_SIZE - 0.6} re S"
        resources = f"/Resources << /Font << /Helv {self.font} >> /Properties << /Screen {layer} >> >>"
        entries = f"/Type /XObject /Subtype /Form /BBox [0 0 {TICK_SIZE} {TICK_SIZE}] {resources}"
        # The cross is a letter, so that it can still be read once the form is flattened.
        self.on = self.pdf.add_stream(f"{square} 0 0 0.5 rg BT /Helv 8 Tf 1.8 1.6 Td (X) Tj ET", entries)
        self.off = self.pdf.add_stream(f"/OC /Screen BDC {square} EMC", entries)


def _tags(own: str, places: Sequence[Place]) -> str:
    """A page's own tags, then each box's at two opposite corners. Screen readers and copying pass over them."""
    texts = [(line, 50.0, 50 - row * TAG_SIZE) for row, line in enumerate(wrap(own, TAG_LINE))]
    for place in places:
        left, bottom, right, top = place.rect
        texts += [(tag(place.box.field), left, bottom), (tag(place.box.field), right, top)]
    shown = "\n".join(f"1 0 0 1 {x:.2f} {y:.2f} Tm {pdf_text(text)} Tj" for text, x, y in texts)
    return f"/Artifact BMC /Span << /ActualText () >> BDC q 1 g BT /Helv {TAG_SIZE} Tf\n{shown}\nET Q EMC EMC"
