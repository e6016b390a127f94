"""Read the answers that are words: a test's decision, and the letter of an option."""

from __future__ import annotations

import re

from handfit.core.problem import LETTERS
from handfit.grader.numbers import Unreadable, tidy

ALTERNATIVE = r"(?:the )?(?:h ?_?[1a]\b|alternat)"
NOT = r"\b(?:not|no|non|cannot|cant|dont|doesnt|isnt|wont|never|fails?|failed|failure|unable|insufficient)\b"
CLAIMS = (
    (
        re.compile(
            rf"\b(?:accept|support)\w* {ALTERNATIVE}|\b{ALTERNATIVE}\w*(?: hypothesis)? (?:is )?(?:not )?accept"
        ),
        True,
    ),
    (re.compile(rf"\breject\w* {ALTERNATIVE}|\b{ALTERNATIVE}\w*(?: hypothesis)? (?:is )?(?:not )?reject"), False),
    (re.compile(r"\breject"), True),
    (re.compile(r"\b(?:retain|accept|keep|kept)|\b(?:in|non)significant|^(?:ns|n s|ftr|dnr)$"), False),
    (re.compile(r"\bsig(?:nificant\w*)?\b"), True),
)


def read_decision(text: str) -> bool:
    """Whether the text rejects the null hypothesis. Each of its clauses must say the same.

    >>> read_decision("Fail to reject H0: the slope is not significant")
    False
    """
    text = re.sub(r"'|(?<=\b[ns])\.(?=s|$)", "", tidy(text)).replace("-", " ")
    if re.search(r"\b(?:or|maybe|either|perhaps)\b|/|\?", re.sub(r"\d ?/ ?\d|than or equal", "", text)):
        raise Unreadable("it holds more than one answer")
    said, short = set(), set()
    for clause in map(
        str.strip, re.split(r"[,;:()!]|\.(?!\d)|\b(?:so|because|since|and|but|therefore|as|thus)\b", text)
    ):
        if clause in ("yes", "no", "y", "n"):
            short.add(clause[0] == "y")
        for pattern, rejects in CLAIMS:
            if claim := pattern.search(clause):
                said.add(rejects != (len(re.findall(NOT, clause[: claim.end()])) % 2 == 1))
                break
    if len(said := said | short) != 1:
        raise Unreadable("it says both" if said else "it does not say whether the null hypothesis is rejected")
    return said.pop()


def read_letter(text: str, options: list[str]) -> int:
    """The place of the chosen option, from its letter, its words, or both."""
    text = tidy(text)
    wordings = [tidy(option[:200]).rstrip(".") for option in options]
    if text.rstrip(".") in wordings:
        return wordings.index(text.rstrip("."))
    match = re.fullmatch(r"(?:option |answer |choice )?[(\[]?([a-d])(?:[)\].:]+ ?| -? ?|$)(.*?)\.?", text)
    if match:
        place = LETTERS.index(match[1].upper())
        if not match[2] or (len(match[2]) > 3 and (not wordings or wordings[place].startswith(match[2]))):
            return place
    raise Unreadable("it is not the letter of one option")
