"""Find the step that a label names, however it is typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from handfit.core.model.method import Method, per_method
from handfit.core.model.steps import Step
from handfit.core.text.digits import DASHES

LONGEST_LABEL = 120
NUMBERED = re.compile(r"[-*\s]*(?:problem |q)?(\d{1,3})(?: ?[.):_ -]\s*|(?=[^\W\d]))(.+)", re.IGNORECASE | re.DOTALL)
BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]\W*", re.DOTALL)
"""A label and the note in brackets after it."""
SPELLINGS = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "σ": "sigma", "∑": "sum", "Σ": "sum"}


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """A label without what does not matter: case, spacing, punctuation, and how x̄, ŷ, Σ and ² are typed."""
    text = unicodedata.normalize("NFKD", label).translate(DASHES)
    text = re.sub(r"(?<![A-Za-z0-9])-(?=[\d.])", "minus", re.sub(r"(?<=\d)[.,](?=\d)", "point", text))
    return "".join(SPELLINGS.get(c, c if c.isalnum() else "") for c in text).lower()


def _labels_of(step: Step, tier: int) -> Iterator[str]:
    if tier == 0:
        yield step.symbol
    elif tier == 1:
        yield from (step.id, f"{step.name} {step.symbol}", f"{step.symbol} {step.name}", step.name, *step.other_labels)
        yield " ".join(word for word in step.name.split(" ") if word != "the")
    else:
        yield from step.other_symbols


@per_method
def label_table(method: Method) -> dict[str, str]:
    """Step ids by label. The exercise's own symbols come first, then ids and words, then other books' symbols."""
    unasked = [step for step in method.steps.values() if step.askable and step.id not in method.asked_ids]
    table: dict[str, str] = {}
    for tier in range(3):
        for step in (*method.asked, *unasked):
            for label in filter(None, _labels_of(step, tier)):
                table.setdefault(label_key(label), step.id)
    return table


@per_method
def issued_places(method: Method) -> dict[str, tuple[int, str]]:
    """The labels of a lone problem just as they are issued, which spares most look-ups the normalising."""
    return {method.labels[step.id]: (0, step.id) for step in method.asked}


def step_named(label: str, method: Method) -> str | None:
    """The step that a label names. Degrees of freedom, points or a unit in brackets may follow it, as in t(7)."""
    table = label_table(method)
    if step := table.get(label_key(label)) or table.get(label_key(re.sub(r"(?i)^\s*the ", "", label))):
        return step
    if (noted := BRACKETED.fullmatch(label)) and (step := table.get(label_key(noted[1]))):
        units = (method.settings.x.unit.lower(), method.settings.y.unit.lower())
        counts = re.search(r"\d", noted[2]) and not method.steps[step].family  # ŷ(5) is not ŷ(9).
        return step if counts or noted[2].lower() in units else None
    return None


def place_label(label: str, methods: Sequence[Method], section: int | None = None) -> tuple[int, str] | None:
    """The problem and step that a label names. `section` is the problem under whose heading it stands."""
    if len(methods) == 1 and (place := issued_places(methods[0]).get(label)):
        return place
    if len(label) > LONGEST_LABEL:
        return None
    problems: Sequence[int] = range(len(methods)) if section is None else [section]
    if label.lstrip("-* ")[:1] in "0123456789pPqQ" and (numbered := NUMBERED.fullmatch(label)):
        label = numbered[2]
        numbers_a_step = section is not None and re.match(r"\W*\d+\W*\s", numbered[0])  # As in `6. a`.
        if len(methods) > 1 and not numbers_a_step:
            problems = [int(numbered[1]) - 1] if 0 < int(numbered[1]) <= len(methods) else []
    found = [(i, step) for i in problems if (step := step_named(label, methods[i]))]
    if len(found) > 1:
        found = [(i, step) for i, step in found if step in methods[i].asked_ids]
    return found[0] if len(found) == 1 else None
