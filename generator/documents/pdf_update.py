"""Add to a PDF by appending to it, as a viewer's incremental save does (ISO 32000, 7.5.6).

pypdf's own writer first copies every object of the file, which takes longer than Typst takes to make it.
"""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from handfit.core.assignments.form_fields import AS_ISSUED


def pdf_text(text: str) -> str:
    """Any text as a PDF string."""
    return f"<{text.encode('ascii').hex() if text.isascii() else 'feff' + text.encode('utf-16-be', 'replace').hex()}>"


def _written(value: Any) -> str:
    stream = BytesIO()
    value.write_to_stream(stream)
    return stream.getvalue().decode("latin-1")


def _with(dictionary: Any, entries: Mapping[str, str]) -> str:
    """One of the file's dictionaries, with these entries added or replaced."""
    merged = {key: _written(value) for key, value in dictionary.items() if key not in entries} | dict(entries)
    return f"<< {' '.join(f'{key} {value}' for key, value in merged.items())} >>"


class Update:
    """New objects are given in PDF's own syntax. A reference to one is a text such as `12 0 R`."""

    def __init__(self, pdf: bytes) -> None:
        from pypdf import PdfReader

        self._pdf, self._reader = pdf, PdfReader(BytesIO(pdf))
        self.pages: list[Any] = list(self._reader.pages)
        self._size: int = self._reader.trailer.raw_get("/Size")
        self._objects: dict[int, str] = {}

    def reserve(self) -> int:
        """The number of an object that is still to be `put`."""
        self._size += 1
        return self._size - 1

    def put(self, number: int, body: str) -> None:
        self._objects[number] = body

    def add(self, body: str) -> str:
        self.put(number := self.reserve(), body)
        return f"{number} 0 R"

    def add_stream(self, content: str, entries: str = "") -> str:
        return self.add(f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream")

    def reference(self, page: int) -> str:
        return f"{self.pages[page].indirect_reference.idnum} 0 R"

    def pictures_on(self, index: int) -> int:
        drawn = self.pages[index]["/Resources"].get("/XObject", {})
        return sum(one.get_object()["/Subtype"] == "/Image" for one in drawn.values())

    def add_to_catalog(self, entries: Mapping[str, str]) -> None:
        self.put(self._reader.trailer.raw_get("/Root").idnum, _with(self._reader.root_object, entries))

    def draw_beneath(self, index: int, content: str, fonts: Mapping[str, str]) -> None:
        page = self.pages[index]
        resources = _with(page["/Resources"], {"/Font": _with(page["/Resources"].get("/Font", {}), fonts)})
        contents = f"[{self.add_stream(content)} {_written(page.raw_get('/Contents'))}]"
        self.put(page.indirect_reference.idnum, _with(page, {"/Resources": resources, "/Contents": contents}))

    def saved(self) -> bytes:
        added, table = "\n", "xref\n0 1\n0000000000 65535 f \n"
        for number, body in sorted(self._objects.items()):
            table += f"{number} 1\n{len(self._pdf) + len(added):010} 00000 n \n"
            added += f"{number} 0 obj\n{body}\nendobj\n"
        earlier = int(self._pdf.rpartition(b"startxref")[2].split()[0])
        trailer = _with(self._reader.trailer, {"/Size": str(self._size), "/Prev": str(earlier)})
        end = f"{AS_ISSUED.decode()}startxref\n{len(self._pdf) + len(added)}\n%%EOF\n"
        return self._pdf + f"{added}{table}trailer\n{trailer}\n{end}".encode("latin-1")
