"""The text of a handed-in answer sheet, or the reason why the file is not one."""

from __future__ import annotations

import html
import re
from pathlib import PurePosixPath

from handfit.core.errors import HandfitError
from handfit.core.files.disk import check_size, decode
from handfit.core.limits import MAX_SHEET_BYTES

NOT_TEXT = {
    "a picture": ".jpg .jpeg .png .heic .heif .gif .webp .tif .tiff .bmp",
    "a word-processor file": ".doc .docx .odt .pages .rtf",
    "a PDF": ".pdf",
    "an archive": ".zip .rar .7z .gz .tar",
}
STARTS = {b"%PDF": ".pdf", b"{\\rtf": ".rtf", b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"PK\x03\x04": ".zip"}
ZIPPED = (".docx", ".odt")
TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]{0,9}|!)[^<>]*>")
LONG_REFERENCE = re.compile(r"&#\w{10,}")
BREAKS = frozenset(["p", "br", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4"])
UNSEEN = frozenset(["script", "style", "title"])
IN_PLACE_OF = {"td": "\t", "sup": "^"}


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def kind_of(name: str, content: bytes) -> str:
    """The suffix that a file should have. Its first bytes are surer than its name."""
    shown = next((ending for mark, ending in STARTS.items() if content.startswith(mark)), None)
    return suffix(name) if shown is None or (shown == ".zip" and suffix(name) in ZIPPED) else shown


def check_text_file(name: str, size: int, start: bytes = b"") -> None:
    """Refuse a file that its name, its size or its first bytes show to be no text."""
    for ending in (kind_of(name, start), suffix(name)):
        for what, known in NOT_TEXT.items():
            if ending in known.split():
                raise HandfitError(
                    f"it is {what}, and answers must be typed in a text, PDF, docx, odt or rtf file.", name
                )
    check_size(size, MAX_SHEET_BYTES, name)


def sheet_text(name: str, content: bytes) -> str:
    check_text_file(name, len(content), content)
    text = decode(content, name)[0]
    return page_text(text) if suffix(name) in (".html", ".htm") else text


def page_text(page: str) -> str:
    """The lines of a text box, which learning management systems hand over as HTML.

    The standard library's parser takes quadratic time on unclosed tags, so one file could stall the class.
    """
    text, *pieces = TAG.split(page)
    parts = [text]
    for closing, tag, after in zip(pieces[::3], map(str.lower, pieces[1::3]), pieces[2::3], strict=True):
        parts.append("\n" if tag in BREAKS else "" if closing else IN_PLACE_OF.get(tag, ""))
        parts.append(after if closing or tag not in UNSEEN else "")
    return html.unescape(LONG_REFERENCE.sub("", "".join(parts))).replace("\xa0", " ")
