"""The many spellings of signs and digits, for typed answers and data files alike."""

from __future__ import annotations

import re
import unicodedata

DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−﹘﹣－⁻₋˗➖"), "-")
SIGNS = DASHES | {0x2044: "/", 0x2215: "/", 0x66B: ".", 0x66C: ",", 0x2019: "'", 0x2264: "<", 0x2265: ">", 0x2A7D: "<"}
RAISED_POINT = re.compile(r"(?<![\w.,)])(\d{1,3}(?:,\d{3})+|\d*)[·⋅∙•](?=\d)(?!10 ?\^|\d+[.,]\d)")
"""As in 0·944. Beside another decimal mark, or before a power of ten, the same sign multiplies."""


def normalised(text: str) -> str:
    """One spelling for each sign and digit, in lower case, without invisible characters or runs of spaces."""
    if not text.isascii():
        text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", text))
        text = unicodedata.normalize("NFKC", text).translate(SIGNS)
        text = "".join(str(unicodedata.decimal(c, c)) for c in text if not invisible(c))
        text = RAISED_POINT.sub(r"\1.", text)
    return " ".join(text.lower().split())


def invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


def ungrouped(digits: str) -> list[str]:
    """The plain decimals that digits with commas, points, spaces or apostrophes can mean.

    A single point is always a decimal point. A single comma before three digits can be either mark.
    """
    digits = digits.removesuffix(".")
    found = []
    for point, groupers in ((",", ". '"), (".", ", '")):
        whole, _, part = digits.partition(point)
        grouped = re.fullmatch(
            rf"\d*|[1-9]\d{{0,2}}([{groupers}])(?:\d{{3}}\1)*\d{{3}}|[1-9]\d?(?:,\d\d)+,\d{{3}}", whole
        )
        if grouped and re.fullmatch(r"\d*|(?:\d{3} )+\d{1,3}", part) and (point in digits or whole.count(".") != 1):
            found.append(re.sub(r"\D", "", whole) + ("." + part.replace(" ", "") if part else ""))
    return list(dict.fromkeys(found))
