"""The paragraphs and tables of a Word file, as they stand once its tracked changes are accepted."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn

from handfit.grader.answers.sheet_layout import Unread
from handfit.grader.documents.typed.blocks import FIELD_WITHOUT_TEXT, Block, Body, Look, Paragraph, Run, Table
from handfit.grader.documents.typed.equations import office_equation
from handfit.grader.documents.typed.lists import Counters, letter

Node = Any
"""An element of lxml, which has no types."""
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
    qn("w:softHyphen"): "\xad",
}
NOT_SHOWN = frozenset([qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:sdtPr"), f"{COMPATIBILITY}Fallback"])
DRAWINGS = frozenset(map(qn, ["w:drawing", "w:pict", "w:object", "w:contentPart"]))
NOTES = {qn(f"w:{kind}Reference"): qn(f"w:{kind}") for kind in ("footnote", "endnote", "comment")}
NOTE_PARTS = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES, RELATIONSHIP_TYPE.COMMENTS)
HEIGHTS = {"superscript": 1, "subscript": -1}
RAISED_BY_HAND = 4
"""In half points. Text that is moved further than this reads as a superscript or a subscript."""
MOST_ANCESTORS = 20


def read_docx(content: bytes) -> Body:
    document = docx.Document(io.BytesIO(content))
    links = [link for link in document.part.rels.values() if not link.is_external]

    def parts(*kinds: str) -> list[Node]:
        return [parse_xml(link.target_part.blob) for link in links if link.reltype in kinds]

    reader = _Reader(document.styles.element, parts(RELATIONSHIP_TYPE.NUMBERING), parts(*NOTE_PARTS))
    margins = parts(RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)
    return Body(reader.blocks(document.element.body), [block for part in margins for block in reader.blocks(part)])


def _value(node: Node, path: str, name: str = "w:val") -> str | None:
    """An element with no value is a switch that is on."""
    found = None if node is None else node.find(path, nsmap)
    return None if found is None else str(found.get(qn(name), "on" if name == "w:val" else ""))


def _first(nodes: list[Node], path: str, name: str = "w:val") -> str:
    return next(filter(None, (_value(node, path, name) for node in nodes)), "")


def _shown(parent: Node, *names: str) -> Iterator[Node]:
    """The elements of these kinds, through whatever wraps them, such as a content control or a tracked insertion."""
    tags = set(map(qn, names))
    for node in parent:
        if node.tag in tags:
            yield node
        elif node.tag not in NOT_SHOWN and _value(node, "w:sdtPr/w:showingPlcHdr") in (None, "0", "false"):
            yield from _shown(node, *names)


class _Reader:
    def __init__(self, styles: Node, numbering: list[Node], notes: list[Node]) -> None:
        self.styles = {style.get(qn("w:styleId")): style for style in styles.findall("w:style", nsmap)}
        self.notes = {(note.tag, note.get(qn("w:id"))): note for part in notes for note in part}
        self.lists = {
            (node.tag, node.get(qn("w:numId")) or node.get(qn("w:abstractNumId"))): node
            for part in numbering
            for node in part
        }
        self.counters = Counters()
        self.begun: set[tuple[str, int]] = set()

    def blocks(self, parent: Node) -> list[Block]:
        blocks: list[Block] = []
        paragraph = Paragraph()
        for node in _shown(parent, "w:p", "w:tbl", "w:altChunk"):
            if node.tag == qn("w:tbl"):
                rows = [row for row in _shown(node, "w:tr") if _value(row, "w:trPr/w:del") is None]
                blocks.append(Table([self._cells(row) for row in rows]))
            elif node.tag == qn("w:altChunk"):
                blocks.append(Paragraph([Run(Unread.OBJECT.sign)]))
            else:
                styles = self._style(_value(node, "w:pPr/w:pStyle"))
                self._fill(paragraph, node, styles)
                # A paragraph whose end was deleted runs on into the next.
                if not (_value(node, "w:pPr/w:rPr/w:del") or _value(node, "w:pPr/w:rPr/w:moveFrom")):
                    paragraph.marker, paragraph.depth = self._marker([node, *styles])
                    blocks.append(paragraph)
                    paragraph = Paragraph()
        return [*blocks, paragraph] if paragraph.runs else blocks

    def _cells(self, row: Node) -> list[list[Block]]:
        return [self.blocks(cell) for cell in _shown(row, "w:tc")]

    def _style(self, name: str | None) -> list[Node]:
        """A style, and those that it is based on."""
        found: list[Node] = []
        while name in self.styles and len(found) < MOST_ANCESTORS:
            found.append(self.styles[name])
            name = _value(found[-1], "w:basedOn")
        return found

    def _look(self, run: Node, styles: list[Node]) -> Look:
        nodes = [node for node in (run, *self._style(_value(run, "w:rPr/w:rStyle")), *styles) if len(node)]

        def is_on(name: str) -> bool:
            return _first(nodes, f"w:rPr/{name}") in ("on", "1", "true")

        shift = float(_first(nodes, "w:rPr/w:position").removesuffix("pt") or 0)
        height = HEIGHTS.get(_first(nodes, "w:rPr/w:vertAlign")) or (shift > RAISED_BY_HAND) - (shift < -RAISED_BY_HAND)
        font = _first(nodes, "w:rPr/w:rFonts", "w:ascii")
        return Look(height, is_on("w:strike") or is_on("w:dstrike"), is_on("w:vanish"), font)

    def _fill(self, paragraph: Paragraph, parent: Node, styles: list[Node]) -> None:
        for run in _shown(parent, "w:r", "m:oMath"):
            if run.tag == qn("m:oMath"):
                paragraph.runs += [Run(office_equation(run)), Run("\n" * (run.getparent().tag == qn("m:oMathPara")))]
                continue
            look = self._look(run, styles)
            for node in run:
                self._add(paragraph, node, look)

    def _add(self, paragraph: Paragraph, node: Node, look: Look) -> None:
        if node.tag == qn("w:t") or node.tag in CHARACTERS:
            paragraph.runs.append(Run(CHARACTERS.get(node.tag) or node.text or "", look))
        elif node.tag == qn("w:sym"):
            symbol = chr(int(node.get(qn("w:char")), 16))
            paragraph.runs.append(Run(symbol, look._replace(font=node.get(qn("w:font"), ""))))
        elif node.tag in NOTES:
            paragraph.notes += self.blocks(self.notes.pop((NOTES[node.tag], node.get(qn("w:id"))), ()))
        elif node.tag in DRAWINGS:
            self._drawing(paragraph, node, look)
        elif node.tag == qn("w:instrText") and FIELD_WITHOUT_TEXT.match(node.text or ""):
            paragraph.runs.append(Run(Unread.OBJECT.sign, look))
        elif node.tag not in NOT_SHOWN and node.tag != qn("w:rPr"):
            for inner in node:
                self._add(paragraph, inner, look)

    def _drawing(self, paragraph: Paragraph, node: Node, look: Look) -> None:
        boxes = list(_shown(node, "w:txbxContent"))
        paragraph.boxes += [block for box in boxes for block in self.blocks(box)]
        if boxes and not any(inner.tag.endswith(("}blip", "}imagedata")) for inner in node.iter("{*}*")):
            return
        what = Unread.OBJECT if node.tag == qn("w:object") else Unread.PICTURE
        if node.find("wp:anchor", nsmap) is None:
            paragraph.runs.append(Run(what.sign, look._replace(height=0)))
        else:
            paragraph.floating.append(what)

    def _marker(self, nodes: list[Node]) -> tuple[str, int]:
        """Lists that share a definition count on from each other, unless one says where it starts."""
        name, depth = _first(nodes, "w:pPr/w:numPr/w:numId"), int(_first(nodes, "w:pPr/w:numPr/w:ilvl") or 0)
        own = self.lists.get((qn("w:num"), name))
        shared = self.lists.get((qn("w:abstractNum"), _value(own, "w:abstractNumId")))
        if own is None or shared is None:
            return "", 0
        override = own.find(f"w:lvlOverride[@w:ilvl='{depth}']", nsmap)
        levels = [node.find(f"w:lvl[@w:ilvl='{depth}']", nsmap) for node in (override, shared) if node is not None]
        start = _value(override, "w:startOverride")
        restarts = start is not None and (name, depth) not in self.begun
        self.begun.add((name, depth))
        number = self.counters.next(shared, depth, int(start or _first(levels, "w:start") or 0), restarts)
        style, pattern = _first(levels, "w:numFmt") or "decimal", _first(levels, "w:lvlText")
        if style in ("bullet", "none"):
            return pattern if style == "bullet" else "", depth
        return re.sub(r"%\d", str(number) if style.startswith("decimal") else letter(number), pattern), depth
