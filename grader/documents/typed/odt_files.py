"""The paragraphs and tables of an OpenDocument text, as they stand once its tracked changes are accepted."""

from __future__ import annotations

import io
from collections.abc import Iterator
from xml.etree import ElementTree

import odfdo
from odfdo import Element

from handfit.grader.answers.sheet_layout import Unread
from handfit.grader.documents.typed.blocks import PLAIN, Block, Body, Look, Paragraph, Run, Table
from handfit.grader.documents.typed.equations import mathml_equation
from handfit.grader.documents.typed.lists import Counters, letter

CHARACTERS = {"text:tab": "\t", "text:line-break": "\n", "text:s": " "}
NOT_SHOWN = frozenset(["text:tracked-changes", "text:note-citation", "text:placeholder", "text:number"])
NOTES = frozenset(["text:note", "office:annotation"])
PARAGRAPHS = frozenset(["text:p", "text:h"])
HEIGHTS = {"super": "1", "sub": "-1"}
MOST_REPEATS = 256
MOST_ANCESTORS = 20


def read_odt(content: bytes) -> Body:
    document = odfdo.Document(io.BytesIO(content))
    common, own = document.styles.root, document.content.root
    margins = common.get_elements("//office:master-styles/style:master-page/*")
    in_margins = _Reader(document, [common])
    return Body(
        _Reader(document, [common, own]).blocks(document.body),
        [block for part in margins if _get(part, "style:display") != "false" for block in in_margins.blocks(part)],
    )


def _get(element: Element, name: str) -> str:
    return element.get_attribute_string(name) or ""


def _repeated(elements: list[Element], count: str) -> Iterator[Element]:
    for element in elements:
        yield from [element] * min(int(_get(element, count) or 1), MOST_REPEATS)


class _Reader:
    """Of the `parts` that hold styles, the last has the say."""

    def __init__(self, document: odfdo.Document, parts: list[Element]) -> None:
        self.document, self.counters = document, Counters()
        self.styles = {
            (_get(style, "style:family") or style.tag, _get(style, "style:name")): style
            for part in parts
            for style in part.get_elements("*/style:style | */text:list-style | */style:font-face")
        }
        # Which list each one counts on from, by its id and by its style.
        self.lists: dict[str, object] = {}

    def blocks(self, parent: Element, depth: int = 0, within: tuple[object, str] = (None, "")) -> list[Block]:
        """`within` is the list that they stand in, and its style."""
        blocks: list[Block] = []
        for element in parent.children:
            if element.tag in PARAGRAPHS or element.tag.startswith("draw:"):
                blocks.append(self._paragraph(element))
            elif element.tag == "table:table":
                rows = element.get_elements("table:table-row | *[not(self::table:table-row)]/table:table-row")
                blocks.append(Table([self._cells(row) for row in _repeated(rows, "table:number-rows-repeated")]))
            elif element.tag == "text:list":
                blocks += self._list(element, depth, within)
            elif element.tag not in NOT_SHOWN and _get(element, "text:display") != "none":
                blocks += self.blocks(element)
        return blocks

    def _cells(self, row: Element) -> list[list[Block]]:
        cells = _repeated(row.get_elements("table:table-cell"), "table:number-columns-repeated")
        return [self.blocks(cell) for cell in cells]

    def _paragraph(self, element: Element) -> Paragraph:
        paragraph = Paragraph()
        if element.tag in PARAGRAPHS:
            self._fill(paragraph, element, self._look(element, "paragraph", PLAIN))
        else:
            self._drawing(paragraph, element)
        return paragraph

    def _fill(self, paragraph: Paragraph, parent: Element, look: Look) -> None:
        paragraph.runs.append(Run(parent.text.replace("\n", " "), look))
        for element in parent.children:
            if element.tag in CHARACTERS:
                paragraph.runs.append(Run(CHARACTERS[element.tag], look))
            elif element.tag in NOTES:
                paragraph.notes += self.blocks(element)
            elif element.tag.startswith("draw:"):
                self._drawing(paragraph, element)
            elif element.tag not in NOT_SHOWN and _get(element, "loext:showing-place-holder") != "true":
                self._fill(paragraph, element, self._look(element, "text", look))
            paragraph.runs.append(Run((element.tail or "").replace("\n", " "), look))

    def _look(self, element: Element, family: str, look: Look) -> Look:
        """The look that an element's style, with those that it is based on, makes of the one around it."""
        name, settings = _get(element, "text:style-name"), []
        for _ in range(MOST_ANCESTORS):
            if (style := self.styles.get((family, name))) is None:
                break
            settings += style.get_elements("style:text-properties")
            name = _get(style, "style:parent-style-name")
        for setting in reversed(settings):
            if position := _get(setting, "style:text-position").partition(" ")[0]:
                shift = float(HEIGHTS.get(position, position).removesuffix("%"))
                look = look._replace(height=(shift > 0) - (shift < 0))
            if line := _get(setting, "style:text-line-through-style"):
                look = look._replace(struck=line != "none")
            if display := _get(setting, "text:display"):
                look = look._replace(hidden=display == "none")
            if font := _get(setting, "style:font-name"):
                face = self.styles.get(("style:font-face", font))
                look = look._replace(font=font if face is None else _get(face, "svg:font-family"))
        return look

    def _drawing(self, paragraph: Paragraph, element: Element) -> None:
        is_inline = _get(element, "text:anchor-type") == "as-char"
        boxes = element.get_elements("draw:text-box | self::*[text:p[string()]]")
        embedded = element.get_elements("draw:object | draw:object-ole")
        if boxes:
            paragraph.boxes += [block for box in boxes for block in self.blocks(box)]
        elif is_inline:
            paragraph.runs.append(Run(self._embedded(embedded[0]) if embedded else Unread.PICTURE.sign))
        else:
            paragraph.floating.append(Unread.OBJECT if embedded else Unread.PICTURE)

    def _embedded(self, element: Element) -> str:
        path = f"{_get(element, 'xlink:href').removeprefix('./').rstrip('/')}/content.xml"
        if not self.document.container or path not in self.document.parts:
            return Unread.OBJECT.sign
        root = ElementTree.fromstring(self.document.container.get_part(path) or "")
        return mathml_equation(root) if root.tag.endswith("}math") else Unread.OBJECT.sign

    def _list(self, element: Element, depth: int, within: tuple[object, str]) -> list[Block]:
        which, style = within[0], _get(element, "text:style-name") or within[1]
        if not depth:
            goes_on = style if _get(element, "text:continue-numbering") == "true" else ""
            which = self.lists.get(_get(element, "text:continue-list") or goes_on, object())
            self.lists |= dict.fromkeys(filter(None, (_get(element, "xml:id"), style)), which)
        found = self.styles.get(("text:list-style", style))
        levels = [] if found is None else found.get_elements(f"*[@text:level='{depth + 1}']")
        blocks: list[Block] = []
        for item in element.children:
            is_marked = item.tag == "text:list-item" and any(inner.tag in PARAGRAPHS for inner in item.children[:1])
            marker = self._marker(item, levels[0], which, depth) if is_marked and levels else ""
            inside = self.blocks(item, depth + 1, (which, style))
            if marker and isinstance(first := inside[0], Paragraph):
                first.marker, first.depth = marker, depth
            blocks += inside
        return blocks

    def _marker(self, item: Element, level: Element, which: object, depth: int) -> str:
        start = _get(item, "text:start-value")
        number = self.counters.next(which, depth, int(start or _get(level, "text:start-value") or 1), bool(start))
        if not (style := _get(level, "style:num-format")):
            return _get(level, "text:bullet-char")
        shown = str(number) if style == "1" else letter(number)
        return _get(level, "style:num-prefix") + shown + _get(level, "style:num-suffix")
