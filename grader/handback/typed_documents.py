"""Write plain paragraphs as a docx, odt or rtf file, for a service that hands back only the kind that was handed in."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

lazy import docx
lazy import odfdo

BOLD = "# "


class Paragraph(NamedTuple):
    text: str
    bold: bool


def typed_document(text: str, kind: str) -> bytes:
    """Each line is a paragraph, in bold if it starts with `# `. `kind` is a suffix among the `WRITERS`."""
    return WRITERS[kind]([Paragraph(line.removeprefix(BOLD), line.startswith(BOLD)) for line in text.splitlines()])


def _docx(paragraphs: Sequence[Paragraph]) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for text, bold in paragraphs:
        document.add_paragraph().add_run(text).bold = bold
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _odt(paragraphs: Sequence[Paragraph]) -> bytes:
    document = odfdo.Document("text")
    document.body.clear()
    document.insert_style(odfdo.Style("paragraph", name="Bold", area="text", bold=True), automatic=True)
    for text, bold in paragraphs:
        document.body.append(odfdo.Paragraph(text, style="Bold" if bold else None))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _rtf(paragraphs: Sequence[Paragraph]) -> bytes:
    body = "".join(rf"{{\b{int(bold)} {''.join(map(_in_rtf, text))}}}\par" + "\n" for text, bold in paragraphs)
    return (r"{\rtf1\ansi\uc1\deff0{\fonttbl{\f0\froman Times New Roman;}}\fs22 " + body + "}").encode("ascii")


def _in_rtf(character: str) -> str:
    if character.isascii():
        return f"\\{character}" if character in "\\{}" else character
    return "".join(rf"\u{unit}?" for unit in memoryview(character.encode("utf-16")).cast("h")[1:])


WRITERS: dict[str, Callable[[Sequence[Paragraph]], bytes]] = {".docx": _docx, ".odt": _odt, ".rtf": _rtf}
