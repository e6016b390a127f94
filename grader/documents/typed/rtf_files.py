"""The paragraphs and tables of an RTF file, as they stand once its tracked changes are accepted.

striprtf drops formatting, so that 5² becomes 52, and keeps deleted text. rtfparse needs libraries under the GPL.
"""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, field, replace

from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_SHEET_BYTES
from handfit.grader.answers.sheet_layout import Unread
from handfit.grader.documents.typed.blocks import FIELD_WITHOUT_TEXT, PLAIN, Block, Body, Look, Paragraph, Run, Table
from handfit.grader.documents.typed.writing import TOO_MUCH_TEXT

TOKEN = re.compile(
    rb"(?P<word>\\[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|(?P<escaped>(?:\\'[0-9a-fA-F]{2}[\r\n]*)+)"
    rb"|(?P<sign>\\.|[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
MOST_DEPTH = 200


def _words(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


CHARACTERS = {
    r"\tab": "\t", r"\line": "\n", r"\emdash": "—", r"\endash": "–", r"\bullet": "•", r"\lquote": "‘", r"\rquote": "’",
    r"\ldblquote": "“", r"\rdblquote": "”", r"\emspace": " ", r"\enspace": " ", r"\qmspace": " ", r"\~": " ",
    r"\_": "-", r"\-": "\xad", "\\\\": "\\", r"\{": "{", r"\}": "}", r"\nestcell": "\t", r"\nestrow": "\n",
}  # fmt: skip
PARAGRAPH_ENDS = frozenset([r"\par", r"\sect", r"\page", "\\\n", "\\\r"])
UNREAD = {
    r"\pict": Unread.PICTURE, r"\shppict": Unread.PICTURE, r"\NeXTGraphic": Unread.PICTURE, r"\do": Unread.PICTURE,
    r"\object": Unread.OBJECT, r"\mmath": Unread.EQUATION, r"\moMath": Unread.EQUATION,
}  # fmt: skip
SKIPPED = _words("colortbl stylesheet info listtable listoverridetable revtbl nonshppict shprslt sp nonesttables xe tc")
MARGINS = _words("header headerl headerr headerf footer footerl footerr footerf")
NOTES, MARKERS = _words("footnote annotation"), _words("listtext pntext")
CODE_PAGES = {
    77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254", 163: "cp1258",
    177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250", 0: "cp1252", 2: "latin-1",
}  # fmt: skip
"""By a font's character set."""


@dataclass
class _Flow:
    """The blocks of the body, or of a note, header or text box, as far as they have come."""

    blocks: list[Block]
    paragraph: Paragraph = field(default_factory=Paragraph)
    in_table: bool = False
    cell: list[Block] = field(default_factory=list)
    row: list[list[Block]] = field(default_factory=list)

    def end_paragraph(self) -> None:
        (self.cell if self.in_table else self.blocks).append(self.paragraph)
        self.paragraph = Paragraph()

    def end_cell(self) -> None:
        self.row.append([*self.cell, self.paragraph])
        self.cell, self.paragraph = [], Paragraph()

    def end_row(self) -> None:
        if not self.blocks or not isinstance(table := self.blocks[-1], Table):
            self.blocks.append(table := Table())
        table.rows.append(self.row)
        self.row = []

    def end(self) -> None:
        self.blocks += [*(block for cell in self.row for block in cell), *self.cell, self.paragraph]


@dataclass
class _Group:
    """What holds between a pair of braces. `purpose` is the word that began it, where its text is not the page's."""

    flow: _Flow
    look: Look = PLAIN
    font: int | None = None
    deleted: bool = False
    fallback: int = 1
    purpose: str = ""
    skipped: bool = False


def read_rtf(content: bytes) -> Body:
    if not content.startswith(b"{\\rtf"):
        raise HandfitError("it is named as an RTF file, but is not one. Save it again.")
    reader = _Reader()
    at = 0
    while token := TOKEN.search(content, at):
        at = token.end() + (max(int(token["number"] or 0), 0) if token["word"] == rb"\bin" else 0)
        reader.take(token)
        if len(reader.groups) == 1:
            reader.group.flow.end()
            if not content[at:].strip(b"\0\t\n\r\x1a }"):
                return reader.body
            break
    raise HandfitError("the RTF file is cut short or damaged. Save it again.")


class _Reader:
    def __init__(self) -> None:
        self.body = Body([], [])
        self.groups = [_Group(_Flow(self.body.blocks))]
        self.code_page = "cp1252"
        self.usual_font = 0
        self.font_names: dict[int, str] = {}
        self.font_code_pages: dict[int, str] = {}
        # Bytes wait to be decoded, since one character may take several tokens.
        self.waiting = b""
        # How many characters are yet to come that only stand in for the last Unicode one.
        self.stand_ins = 0
        self.is_optional = False
        self.size = 0

    @property
    def group(self) -> _Group:
        return self.groups[-1]

    @property
    def font(self) -> int:
        return self.usual_font if self.group.font is None else self.group.font

    def take(self, token: re.Match[bytes]) -> None:
        if written := token["text"] or token["escaped"]:
            if not self.group.skipped:
                written = re.sub(rb"[\r\n]", b"", written)
                data = written if token["text"] else bytes.fromhex(written.replace(b"\\'", b"").decode())
                self.waiting += data[self.stand_ins :]
                self.stand_ins = max(self.stand_ins - len(data), 0)
            return
        if self.waiting:
            self._decode()
        word = (token["word"] or token["sign"]).decode("latin-1")
        if word in "{}":
            self._brace(word)
        elif self.stand_ins:
            self.stand_ins -= 1
        elif not self.group.skipped:
            is_optional, self.is_optional = self.is_optional, word == r"\*"
            if not self._begins(word, is_optional):
                self._control(word, int(token["number"] or 1))

    def _brace(self, brace: str) -> None:
        self.stand_ins = 0
        if brace == "{":
            self.groups.append(replace(self.group))
            if len(self.groups) > MOST_DEPTH:
                raise HandfitError("the RTF file is damaged. Save it again.")
        elif (ended := self.groups.pop()).flow is not self.group.flow:
            ended.flow.end()

    def _decode(self) -> None:
        data, self.waiting = self.waiting, b""
        self._write(data.decode(self.font_code_pages.get(self.font, self.code_page), errors="replace"))

    def _write(self, text: str) -> None:
        group, paragraph = self.group, self.group.flow.paragraph
        self.size += len(text)
        if self.size > MAX_SHEET_BYTES:
            raise HandfitError(TOO_MUCH_TEXT)
        if group.purpose == r"\fonttbl":
            self.font_names[self.font] = text.partition(";")[0].strip() or self.font_names.get(self.font, "")
        elif group.purpose in MARKERS:
            paragraph.marker += text
        elif group.purpose == r"\fldinst":
            if FIELD_WITHOUT_TEXT.match(text):
                paragraph.runs.append(Run(Unread.OBJECT.sign))
        elif not group.deleted:
            if paragraph.runs and "\udc00" <= text[:1] <= "\udfff":  # The second half of a character.
                text = (paragraph.runs.pop().text + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            paragraph.runs.append(Run(text, group.look._replace(font=self.font_names.get(self.font, ""))))

    def _begins(self, word: str, is_optional: bool) -> bool:
        """Take a word that says what the rest of its group is. One that is optional and unknown is passed over."""
        group, paragraph = self.group, self.group.flow.paragraph
        if word in UNREAD:
            self._write(UNREAD[word].sign)
            group.skipped = True
        elif word in MARGINS or word in NOTES or word == r"\shptxt":
            into = self.body.margins if word in MARGINS else paragraph.notes if word in NOTES else paragraph.boxes
            if word == r"\shptxt" and paragraph.floating:
                paragraph.floating.pop()
            group.flow, group.look, group.purpose = _Flow([] if group.deleted else into), PLAIN, ""
        elif word == r"\shpinst":
            paragraph.floating.append(Unread.PICTURE)  # Until it turns out to be a text box.
        elif word in MARKERS or word in (r"\fonttbl", r"\fldinst"):
            group.purpose = word
            paragraph.marker = "" if word in MARKERS else paragraph.marker
        elif word in SKIPPED or (is_optional and word != r"\nesttableprops"):
            group.skipped = True
        else:
            return False
        return True

    def _control(self, word: str, number: int) -> None:
        group, flow = self.group, self.group.flow
        if word in CHARACTERS:
            self._write(CHARACTERS[word])
        elif word == r"\u":
            self._write(chr(number % 0x10000))
            self.stand_ins = group.fallback
        elif word == r"\uc":
            group.fallback = max(number, 0)
        elif word in PARAGRAPH_ENDS and not group.deleted:
            flow.end_paragraph()
        elif word == r"\cell":
            flow.end_cell()
        elif word == r"\row":
            flow.end_row()
        elif word in (r"\pard", r"\intbl") and not group.purpose:
            flow.in_table = word == r"\intbl"
        elif word == r"\ilvl":
            flow.paragraph.depth = number
        elif word in (r"\deleted", r"\mvf"):
            group.deleted = bool(number)
        elif word == r"\plain":
            group.look, group.font, group.deleted = PLAIN, None, False
        else:
            self._font(word, number)
            group.look = _changed(group.look, word, number)

    def _font(self, word: str, number: int) -> None:
        if word == r"\f":
            self.group.font = number
        elif word == r"\deff":
            self.usual_font = number
        elif word == r"\fcharset" and number in CODE_PAGES:
            self.font_code_pages[self.font] = CODE_PAGES[number]
        elif word == r"\mac" or (word == r"\ansicpg" and number == 10000):
            self.code_page = "mac_roman"
        elif word == r"\ansicpg" and number:
            self.code_page = codecs.lookup(f"cp{number}").name


def _changed(look: Look, word: str, number: int) -> Look:
    """A word with the number 0 switches its effect off."""
    if word in (r"\super", r"\up", r"\sub", r"\dn", r"\nosupersub"):
        height = 0 if word == r"\nosupersub" or not number else 1 if word in (r"\super", r"\up") else -1
        is_reset = word in (r"\up", r"\dn") and not number and look.height == (-1 if word == r"\up" else 1)
        return look if is_reset else look._replace(height=height)
    if word in (r"\strike", r"\striked"):
        return look._replace(struck=bool(number))
    return look._replace(hidden=bool(number)) if word == r"\v" else look
