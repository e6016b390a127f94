"""What was read from each PDF and typed document, kept among the results so that a regrade need not open them again."""

import json
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
lazy from importlib.metadata import version

from handfit import core
from handfit.core.files import disk
from handfit.core.files.isolated import isolated
from handfit.grader import answers, documents
from handfit.grader.answers.sheets import Answer
from handfit.grader.documents.document import Box, Document
from handfit.grader.documents.opening import Reader

READINGS = "readings.json"
LIBRARIES = ("playa-pdf", "python-docx", "odfdo")


@cache
def _readers() -> str:
    """A digest of the code that reads. Once that changes, as in an upgrade, every file is read afresh."""
    paths = (path for package in (core, documents, answers) for path in sorted(Path(*package.__path__).rglob("*.py")))
    versions = " ".join(map(version, LIBRARIES))
    return sha256(b"".join(path.read_bytes() for path in paths) + versions.encode()).hexdigest()


class ReadDocuments:
    """Those of the last run in `results`, and any new ones. A file that could not be read is tried on every run."""

    def __init__(self, results: Path | None = None) -> None:
        self._earlier: dict[str, Document] = {}
        self._used: dict[str, Document] = {}
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            record = json.loads((results / READINGS).read_bytes()) if results else {}
            if record["readers"] == _readers():
                self._earlier = {key: _document(*fields) for key, fields in record["documents"].items()}

    def read(self, read: Reader, content: bytes, kind: str) -> Document:
        if (key := sha256(content).hexdigest() + kind) not in self._used:
            self._used[key] = self._earlier.get(key) or isolated(read, content, kind)
        return self._used[key]

    def save(self, results: Path) -> None:
        if self._used:
            found = {key: (one.text, one.boxes, one.strays) for key, one in sorted(self._used.items())}
            disk.write(results / READINGS, json.dumps({"readers": _readers(), "documents": found}))


def _document(text: str, boxes: list[list[Any]], strays: list[list[Any]]) -> Document:
    return Document(
        text,
        tuple(Box(name, page, tuple(rect), tuple(texts), doubt) for name, page, rect, texts, doubt in boxes),
        tuple(Answer(*stray) for stray in strays),
    )
