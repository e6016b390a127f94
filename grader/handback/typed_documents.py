"""Write plain paragraphs as a docx, odt or rtf file, for a service that hands back only the kind that was handed in."""

import io
import zipfile
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from handfit.core.files import disk

BOLD = "# "
XML = '<?xml version="1.0" encoding="UTF-8"?>'
OPEN_XML = "http://schemas.openxmlformats.org"
OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"
ODT_TYPE = "application/vnd.oasis.opendocument.text"


class Paragraph(NamedTuple):
    text: str
    bold: bool


def typed_document(text: str, kind: str) -> bytes:
    """Each line is a paragraph, in bold if it starts with `# `. `kind` is a suffix among the `WRITERS`."""
    return WRITERS[kind]([Paragraph(line.removeprefix(BOLD), line.startswith(BOLD)) for line in text.splitlines()])


def _docx(paragraphs: Sequence[Paragraph]) -> bytes:
    body = "".join(
        f'<w:p><w:r><w:rPr><w:b w:val="{int(bold)}"/></w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'
        for text, bold in paragraphs
    )
    return disk.zipped({
        "[Content_Types].xml": f'{XML}<Types xmlns="{OPEN_XML}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Override PartName="/word/document.xml" '
        'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
        "_rels/.rels": f'{XML}<Relationships xmlns="{OPEN_XML}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{OPEN_XML}/officeDocument/2006/relationships/officeDocument" '
        'Target="word/document.xml"/></Relationships>',
        "word/document.xml": f'{XML}<w:document xmlns:w="{OPEN_XML}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>",
    })  # fmt: skip


def _odt(paragraphs: Sequence[Paragraph]) -> bytes:
    body = "".join(
        f'<text:p text:style-name="Bold">{escape(text)}</text:p>' if bold else f"<text:p>{escape(text)}</text:p>"
        for text, bold in paragraphs
    )
    files = {
        "mimetype": ODT_TYPE,
        "META-INF/manifest.xml": f'{XML}<m:manifest xmlns:m="{OPEN_DOCUMENT}:manifest:1.0" m:version="1.2">'
        f'<m:file-entry m:full-path="/" m:version="1.2" m:media-type="{ODT_TYPE}"/>'
        '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>',
        "content.xml": f'{XML}<office:document-content xmlns:office="{OPEN_DOCUMENT}:office:1.0" '
        f'xmlns:text="{OPEN_DOCUMENT}:text:1.0" xmlns:style="{OPEN_DOCUMENT}:style:1.0" '
        f'xmlns:fo="{OPEN_DOCUMENT}:xsl-fo-compatible:1.0" office:version="1.2"><office:automatic-styles>'
        '<style:style style:name="Bold" style:family="paragraph"><style:text-properties fo:font-weight="bold"/>'
        "</style:style></office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:  # The format has its first file uncompressed.
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, disk.ZIP_DATE), content)
    return buffer.getvalue()


def _rtf(paragraphs: Sequence[Paragraph]) -> bytes:
    body = "".join(rf"{{\b{int(bold)} {''.join(map(_in_rtf, text))}}}\par" + "\n" for text, bold in paragraphs)
    return (r"{\rtf1\ansi\uc1\deff0{\fonttbl{\f0\froman Times New Roman;}}\fs22 " + body + "}").encode("ascii")


def _in_rtf(character: str) -> str:
    if character.isascii():
        return f"\\{character}" if character in "\\{}" else character
    return "".join(rf"\u{unit}?" for unit in memoryview(character.encode("utf-16")).cast("h")[1:])


WRITERS: dict[str, Callable[[Sequence[Paragraph]], bytes]] = {".docx": _docx, ".odt": _odt, ".rtf": _rtf}
