"""How the lines of a sheet show what a document has beyond plain text: tables, wrapped lines and unread parts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum

WRAPPED = "↪"
"""It starts a line of a PDF that may go on from the line above, since that one was full."""
APART = "#"
"""An empty comment, which keeps what follows from being the answer to a label above."""
NO_PROBLEM = "# >> Under no heading"
"""It ends the last problem of a set, so that a label after it must say which problem it is for."""
NEW_PARAGRAPH = "<br>"


class Unread(Enum):
    """What cannot be read. Its `sign` holds its place, so that the rest of an answer is never taken for the whole."""

    PICTURE = "a picture"
    EQUATION = "an equation"
    OBJECT = "an embedded object"
    SYMBOL = "an unknown symbol"
    DASH = "a dash that may be a minus sign"
    DRAWN_OVER = "text that is drawn over"

    @property
    def sign(self) -> str:
        return f"[{self.value}]"

    def doubt(self, where: str) -> str:
        return f"{where} has {self.value}, which cannot be read"


def unread_in(text: str) -> Unread | None:
    return next((unread for unread in Unread if unread.sign in text), None) if "[" in text else None


def table_row(cells: Iterable[Iterable[str]]) -> str:
    """A row as Markdown has it, from the paragraphs of each cell.

    >>> table_row([["Slope", "b"], [], ["1.22"]])
    '| Slope<br>b |  | 1.22 |'
    """
    texts = (NEW_PARAGRAPH.join(filter(None, map(str.strip, cell))).replace("|", "\\|") for cell in cells)
    return f"| {' | '.join(texts)} |"


def row_cells(line: str) -> list[str]:
    """The cells of a line that starts with a bar."""
    cells = re.split(r"(?<!\\)\|", re.sub(r"(?<!\\)\|$", "", line.strip()[1:]))
    return [cell.strip().replace("\\|", "|") for cell in cells]
