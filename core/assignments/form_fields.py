"""What the PDF worksheet and its reader agree on: the names of the fields, and the tags hidden in the pages.

A tag is text too small and pale to see. Tags say whose the worksheet is and where each box lies, and unlike the fields
they outlast flattening and printing to PDF.
"""

from __future__ import annotations

import base64
import re

SCRATCH = "scratch-"
"""Starts the name of a table cell that is not marked."""
LETTER = "-letter"
"""Ends the name of the box in which a choice can be typed, not ticked."""
TICK = "="
"""Joins a choice's name to one option's letter, to name that option's tick box."""
OWN_NAME, OWN_ID = "student-name", "student-id"
"""The blank lines at the top of a worksheet that is not issued by name."""
TAG = re.compile(r"\{\{([^{}\s]+)\}\}")
OWN_PICTURE = "own-picture"
"""A page has this tag once for each picture that it was issued with, such as a logo. Any more were pasted on."""
PAGE_TAG = "handfit:"
"""Starts the first tag of each page. The lines of the answer sheet that say whose it is follow it."""


def field_name(problems: int, index: int, step: str) -> str:
    """`ss_x`, or `2-ss_x` in a problem set. The cells of a table column add their row, from `table_dx-1` on."""
    return f"{index + 1}-{step}" if problems > 1 else step


def step_field(name: str) -> str:
    """The field of the step that a box answers. Only a choice has boxes under other names."""
    return name.partition(TICK)[0].removesuffix(LETTER)


def tag(text: str) -> str:
    return "{{" + text + "}}"


def page_tag(lines: str) -> str:
    return tag(PAGE_TAG + base64.b64encode(lines.encode()).decode())


def lines_in(tagged: str) -> str:
    """The lines that a page's tag holds."""
    return base64.b64decode(tagged.removeprefix(PAGE_TAG)).decode()


AS_ISSUED = b"% As issued by handfit\n"
ENDS_AS_ISSUED = re.compile(re.escape(AS_ISSUED) + rb"startxref\n\d+\n%%EOF\n\Z")


def was_saved_again(pdf: bytes) -> bool:
    """Whether a viewer has saved a worksheet since it was issued. A viewer adds to the end of a file, or rewrites it.

    A worksheet from before there were forms is Typst's own file, saved once.
    """
    if ENDS_AS_ISSUED.search(pdf[-100:]):
        return False
    signs = (b"/AcroForm", b"/ObjStm", b"/FreeText")
    return b"Typst" not in pdf or pdf.count(b"%%EOF") > 1 or any(sign in pdf for sign in signs)
