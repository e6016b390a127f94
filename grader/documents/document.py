"""What a handed-in file holds, before any assignment says what that means."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from handfit.grader.answers.sheets import Answer

Rect = tuple[float, float, float, float]
"""Left, bottom, right and top, in the coordinates that the page's own content has, before any rotation."""


class Box(NamedTuple):
    """A box of the PDF form, under its field's name, on a page counted from 1.

    `texts` is what was entered, which is more than one if something was also typed over it. `doubt` says why that may
    not be all.
    """

    name: str
    page: int
    rect: Rect
    texts: tuple[str, ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class Document:
    """`text` has the lines of an answer sheet. A PDF form has its answers in `boxes`, and only its owner in `text`.

    `strays` is what stands elsewhere and may hold answers. One that cannot be read, such as a picture, has a `doubt`.
    """

    text: str
    boxes: tuple[Box, ...] = ()
    strays: tuple[Answer, ...] = ()
