"""Read an answer sheet: whose it is, and what was typed for each step."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from handfit.core.exercise import Exercise
from handfit.core.labels import LONGEST_LABEL, issued_places, label_key, place_label
from handfit.grader.numbers import is_blank

ID_LABELS = frozenset(["id", "studentid", "studentnumber", "studentno", "sid"])
IGNORED_LABELS = frozenset(["name", "student", "studentname", "date", "class", "course", "section"])
SPARE_LINES = 500
LONGEST_LINE = 7000
"""Enough for a table column of the longest answers."""
SEPARATORS = (re.compile("[:：]"), re.compile("[=≈＝\t]"))
COMMENT = re.compile(r"(?:^|\s)#.*")
PROBLEM_HEADING = re.compile(r"[#\[*\s]*(?:problem|question|exercise) ?(\d{1,3})\b(?!\.\S)", re.IGNORECASE)


class Answer(NamedTuple):
    """What was typed, and on which line. `rival` is a different answer given to the same step."""

    text: str
    line: int | None = None
    rival: str = ""


@dataclass
class Sheet:
    """`answers` has a mapping from step id for each problem. `strays` are lines that could not be placed."""

    answers: list[dict[str, Answer]]
    id: str = ""
    strays: list[Answer] = field(default_factory=list)

    @property
    def empty(self) -> bool:
        return all(is_blank(answer.text) for answers in self.answers for answer in answers.values())

    @property
    def typed(self) -> list[dict[str, str]]:
        """The answers alone, to compare one sheet with another."""
        return [{step: answer.text for step, answer in answers.items() if answer.text} for answers in self.answers]

    def put(self, problem: int, step: str, answer: Answer) -> None:
        earlier = self.answers[problem].get(step)
        if earlier is None or is_blank(earlier.text):
            self.answers[problem][step] = answer
        elif not is_blank(answer.text) and answer.text != earlier.text:
            self.answers[problem][step] = earlier._replace(rival=answer.text)


def read_sheet(text: str, exercises: Sequence[Exercise]) -> Sheet:
    """Read `label: value` and `label = value` lines. A value may also stand alone on the line after its label."""
    sheet = Sheet([{} for _ in exercises])
    alone = len(exercises) == 1
    section: int | None = None
    waiting: tuple[int, str] | None = None
    issued = issued_places(exercises[0].method) if alone else {}
    room = SPARE_LINES + 4 * sum(len(exercise.method.asked) for exercise in exercises)
    for number, whole in enumerate(text.splitlines(), 1):
        if not whole or whole.isspace():
            continue
        if whole[0] == "#":
            waiting = None
            if alone:
                continue
        if (room := room - 1) < 0:
            sheet.strays.insert(0, Answer(f"(the sheet is too long, and was read only up to line {number})", number))
            break
        whole = whole[:LONGEST_LINE]
        line = COMMENT.sub("", whole) if "#" in whole else whole
        label, colon, value = line.partition(":")
        place = issued.get(label) if colon else None
        place, value = (place, value.strip()) if place else _split(line, exercises, section)
        if place is None and not alone and (heading := PROBLEM_HEADING.match(whole)):
            section, waiting = int(heading[1]) - 1 if 0 < int(heading[1]) <= len(exercises) else None, None
        elif waiting and _is_value(line, place, waiting):
            sheet.put(*waiting, Answer(line.strip(), number))
            waiting = None
        elif place:
            problem, step = place
            if step.startswith("y_hat") and _is_equation(value, exercises[problem]):
                step, value = "line", line.strip()
            sheet.put(problem, step, Answer(value, number))
            waiting = None if value else place
        elif not is_blank(line):
            label, value = [*re.split("[:=：\t]", whole, maxsplit=1), ""][:2]
            if (key := label_key(label[:LONGEST_LABEL])) in ID_LABELS:
                sheet.id = COMMENT.sub("", value.strip().lstrip("#")).strip() or sheet.id
            elif _is_equation(value, exercises[section or 0]) and key in ("y", "yhat"):
                sheet.put(section or 0, "line", Answer(line.strip(), number))
            elif key not in IGNORED_LABELS:
                sheet.strays.append(Answer(line.strip(), number))
            waiting = None
    return sheet


def _split(line: str, exercises: Sequence[Exercise], section: int | None) -> tuple[tuple[int, str] | None, str]:
    for separator in SEPARATORS:
        for match in islice(separator.finditer(line, 0, LONGEST_LABEL), 2):
            if place := place_label(line[: match.start()], exercises, section):
                return place, line[match.end() :].strip()
    return None, ""


def _is_value(line: str, place: tuple[int, str] | None, waiting: tuple[int, str]) -> bool:
    if waiting[1] == "line":
        return bool(re.match(r"\s*[yŷYŶ]\S*\s*=.*[xX]", line[:LONGEST_LABEL]))
    return place is None and bool(re.fullmatch(r"\s*[-−<.,]*\s?\d[^:=]*", line[: 10 * LONGEST_LABEL]))


def _is_equation(value: str, exercise: Exercise) -> bool:
    result = value.rpartition("=")[2]
    return "line" in exercise.method.asked_ids and bool(re.search(r"(?<![a-z])x(?![a-z]| ?\d)", result.lower()))
