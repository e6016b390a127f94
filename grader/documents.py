"""The text of a handed-in answer sheet, or the reason why the file is not one."""

from __future__ import annotations

from html.parser import HTMLParser
from pathlib import PurePosixPath

from handfit.core.errors import MAX_SHEET_BYTES, HandfitError
from handfit.core.files import check_size, decode

NOT_TEXT = {
    "a picture": ".jpg .jpeg .png .heic .heif .gif .webp .tif .tiff .bmp",
    "a word-processor file": ".doc .docx .odt .pages .rtf",
    "a PDF": ".pdf",
    "an archive": ".zip .rar .7z .gz .tar",
}
STARTS = {b"%PDF": ".pdf", b"{\\rtf": ".rtf", b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"PK\x03\x04": ".zip"}


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def sheet_text(name: str, content: bytes) -> str:
    endings = [suffix(name), *(ending for start, ending in STARTS.items() if content.startswith(start))]
    for ending in endings:
        for what, known in NOT_TEXT.items():
            if ending in known.split():
                raise HandfitError(f"it is {what}, and an answer sheet must be plain text.", name)
    check_size(len(content), MAX_SHEET_BYTES, name)
    text = decode(content, name)[0]
    return _PageText.of(text) if suffix(name) in (".html", ".htm") else text


class _PageText(HTMLParser):
    """The lines of a text box, which learning management systems hand over as HTML."""

    BREAKS = frozenset(["p", "br", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4"])
    UNSEEN = frozenset(["script", "style", "title"])

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = False

    @classmethod
    def of(cls, page: str) -> str:
        parser = cls()
        parser.feed(page)
        parser.close()
        return "".join(parser.parts).replace("\xa0", " ")

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden = tag in self.UNSEEN
        self.parts.append("\n" if tag in self.BREAKS else "\t" if tag == "td" else "^" if tag == "sup" else "")

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        self.parts.append("\n" * (tag in self.BREAKS))

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self.hidden else data)
