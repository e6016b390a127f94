"""Read the text of an answer sheet, line by line. A line that cannot be placed is kept as a stray."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice

from handfit.core.answer_sheet import CHECK_LINE, hint
from handfit.core.declarations import CHOICES, Kind, Step
from handfit.core.exercise import Exercise
from handfit.core.labels import LONGEST_LABEL, issued_places, label_key, place_label
from handfit.core.method import Method, per_method
from handfit.core.rosters import IDENTIFIERS, column_kind
from handfit.grader.answers import further_answers, understood
from handfit.grader.numbers import is_blank
from handfit.grader.sheets import Answer, Place, Sheet

IGNORED_LABELS = frozenset(["date", "class", "course", "section", "group", "instructor", "due"])
SPARE_LINES = 500
LONGEST_LINE = 7000
"""Enough for a table column of the longest answers."""
SEPARATORS = (
    re.compile("[:：]"),
    re.compile("[=≈＝\t]"),
    re.compile(r"(?=[<>≤≥])|\s(?:is|was|equals)\s+(?=[-−]?[.\d])|(?<![-−–])\s+(?=[-−]?[.\d][\d.,]*\s*$)"),
)
COMMENT = re.compile(r"(?:^|\s)#(.*)")
PROBLEM_HEADING = re.compile(r"[#\[*\s]*(?:problem|question|exercise) ?(\d{1,3})\b(?!\.\S)", re.IGNORECASE)
TITLE = re.compile(r"\W*(?:homework|hw|assignment|problem|exercise|page|week) ?#?\d+\W*", re.IGNORECASE)
NUMBERED = re.compile(r"[-*(\s]*(?:(?:q|question|step) ?)?(\d{1,2})(?:[):]\s*|\.(?:\s+|$))(.*)", re.IGNORECASE)
EQUATION = re.compile(r"\s*\W?[yŷYŶ]\S*\s*=.*[xX]")
DIGIT = re.compile(r"\d")


def read_sheet(text: str, exercises: Sequence[Exercise]) -> Sheet:
    """Read `label: value` and `label = value` lines, values on the line below, and the worksheet's step numbers."""
    reader = _Reader(text, exercises)
    room = SPARE_LINES + 4 * sum(len(exercise.method.asked) for exercise in exercises)
    for number, line in enumerate(text.splitlines(), 1):
        if not line or line.isspace():
            continue
        if (room := room - 1) < 0:
            reader.sheet.strays.insert(0, Answer(f"(the sheet is too long, and was read up to line {number})", number))
            break
        reader.read(line[:LONGEST_LINE], number)
    return reader.finished()


@per_method
def _hinted(method: Method) -> dict[str, Step]:
    """The step under each comment of the issued sheet."""
    return {hint(step): step for step in method.asked}


class _Reader:
    """`waiting` is a step whose label stood alone, and `last` the step that the line above answered.

    `hinted` is the step that the comment above announces. `spare` answers count only for steps that get no other.
    """

    def __init__(self, text: str, exercises: Sequence[Exercise]) -> None:
        self.text, self.exercises, self.sheet = text, exercises, Sheet.blank(len(exercises))
        self.section = 0 if len(exercises) == 1 else None
        self.issued = issued_places(exercises[0].method) if len(exercises) == 1 else {}
        self.waiting: Place | None = None
        self.last: Place | None = None
        self.hinted: Step | None = None
        self.id_follows = False
        self.numbered = Sheet.blank(len(exercises))
        self.numbers_fit = True
        self.spare: list[tuple[Place, Answer]] = []
        self.target = self.sheet
        self.lone_labels: dict[int, str] = {}
        self.waiting_on_line = 0

    def read(self, whole: str, number: int) -> None:
        if whole.lstrip()[0] == "#":
            self._comment(whole.strip(), number)
            return
        line = COMMENT.sub("", whole) if "#" in whole else whole
        label, colon, value = line.partition(":")
        place = self.issued.get(label) if colon else None
        if not place:
            place, value = self._labelled(line)
            if place and self._step(place).numeric and self._is_decision(line):
                place = None
        if place:
            self._answer(self.sheet, place, value.strip(), line, number)
            if line != whole and not value.strip():
                self._stray(whole, number)
        else:
            self._unlabelled(whole, line.strip(), number)
        self.hinted = None

    def finished(self) -> Sheet:
        for place, answer in self.numbered.filled.items():
            if self.numbers_fit and not self.sheet.has(*place):
                self.sheet.put(*place, answer)
            else:
                self.sheet.strays.append(answer)
        for place, answer in self.spare:
            if not self.sheet.has(*place):
                self.sheet.put(*place, answer)
        for number, line in self.lone_labels.items():  # B with nothing under it may be a choice, and not the slope.
            self._stray(line, number)
        return self.sheet

    def _comment(self, line: str, number: int) -> None:
        """A comment is passed over, unless an answer may have been typed into it."""
        self.waiting, self.last, self.id_follows = None, None, False
        hints = _hinted(self.exercises[self.section or 0].method)
        self.hinted = hints.get(line)
        if self.hinted or self._starts_problem(line) or number == 1 or line.startswith("# >>"):
            return
        if CHECK_LINE.match(line):
            self.sheet.has_check_line = True
        elif DIGIT.search(line) or line.startswith(tuple(hints)) or self._labelled(line)[0]:
            self._stray(line.removeprefix(max(filter(line.startswith, hints), key=len, default="#")), number)

    def _starts_problem(self, line: str) -> bool:
        heading = PROBLEM_HEADING.match(line) if len(self.exercises) > 1 else None
        if heading:
            self.section = int(heading[1]) - 1 if 0 < int(heading[1]) <= len(self.exercises) else None
            self.waiting = self.last = None
        return bool(heading)

    def _labelled(self, line: str) -> tuple[Place | None, str]:
        """The step that a line names, and the rest of the line."""
        label, colon, value = line.partition(":")
        if colon and self.hinted and self._is_garbled(label.strip(), self.hinted):
            return (self.section or 0, self.hinted.id), value
        for separator in SEPARATORS:
            for match in islice(separator.finditer(line, 0, LONGEST_LABEL), 2):
                if place := place_label(line[: match.start()], self.exercises, self.section):
                    return place, line[match.end() :]
        return None, ""

    def _is_decision(self, line: str) -> bool:
        """Whether a line such as `p < .05, so reject` stands where a decision is due, and does not give p."""
        numbered = NUMBERED.fullmatch(line)
        step = self._at(int(numbered[1])) if numbered else self.waiting and self._step(self.waiting)
        if not step or step.kind is not Kind.DECISION:
            return False
        return understood(self.exercises[self.section or 0], step.id, numbered[2] if numbered else line) is not None

    def _at(self, position: int) -> Step | None:
        """The step that the worksheet gives this number. The working table has none."""
        asked = self.exercises[self.section].method.asked if self.section is not None else ()
        steps = [step for step in asked if step.kind is not Kind.COLUMN]
        return steps[position - 1] if 0 < position <= len(steps) else None

    def _is_garbled(self, label: str, step: Step) -> bool:
        """Whether a label is this step's, as it comes out when saved in an encoding that lacks its letters."""
        labels = self.exercises[self.section or 0].method.labels
        issued, label = labels[step.id], re.sub(r"^\d+\.", "", label)
        if issued.isascii() or f"{issued}:" in self.text or label in labels.values():
            return False
        return bool(re.fullmatch("".join(re.escape(c) if c.isascii() else ".{0,3}" for c in issued), label))

    def _answer(self, sheet: Sheet, place: Place, value: str, line: str, number: int) -> None:
        problem, step = place
        exercise = self.exercises[problem]
        if step.startswith("y_hat") and _is_equation(value, exercise):
            place, value = (problem, "line"), line.strip()
        sheet.put(*place, Answer(value, number))
        self.target, self.id_follows, self.waiting_on_line = sheet, False, number
        self.waiting, self.last = (None, place) if value else (place, None)
        if "," in value or ";" in value:
            self.spare += [((problem, s), Answer(text, number)) for s, text in further_answers(value, exercise.method)]

    def _unlabelled(self, whole: str, line: str, number: int) -> None:
        id_follows, self.id_follows = self.id_follows, False
        if id_follows and " " not in line and ":" not in line and not is_blank(line):
            self.sheet.ids.append(line)
        elif is_blank(line) or self._starts_problem(line) or self._identity(whole):
            return
        elif numbered := NUMBERED.fullmatch(line):
            self._numbered(int(numbered[1]), numbered[2], line, number)
        elif self.waiting and self._is_value(line, self.waiting):
            self.lone_labels.pop(self.waiting_on_line, None)
            self._answer(self.target, self.waiting, line, line, number)
        elif place := place_label(line, self.exercises, self.section):
            self._answer(self.sheet, place, "", line, number)
            self.lone_labels[number] = line
        elif EQUATION.match(line[:LONGEST_LABEL]) and _is_equation(line, self.exercises[self.section or 0]):
            self._answer(self.sheet, (self.section or 0, "line"), line, line, number)
        elif not (self.last and self._continues(line, self.last)):
            self._stray(line, number)
            self.waiting = self.last = None

    def _identity(self, line: str) -> bool:
        """Take a line such as `id: s001` or `name: Sam`, and pass over a date or a title."""
        label, value = [*re.split("[:=：\t]", line, maxsplit=1), ""][:2]
        kind, value = column_kind(label[:LONGEST_LABEL]), COMMENT.sub("", value.strip().lstrip("#")).strip()
        if kind in IDENTIFIERS:
            self.sheet.ids += [value] if value else []
            self.id_follows = not value
        elif kind == "name":
            self.sheet.name = value
        elif not kind and label_key(label[:LONGEST_LABEL]) not in IGNORED_LABELS and not TITLE.fullmatch(line):
            return False
        self.waiting = self.last = None
        return True

    def _numbered(self, position: int, value: str, line: str, number: int) -> None:
        """An answer under the number of its step. One number that no step has shows that they count something else."""
        step = self._at(position)
        self.numbers_fit = self.numbers_fit and step is not None
        if step and step.kind not in CHOICES and (place := place_label(value, self.exercises, self.section)):
            self._answer(self.sheet, place, "", line, number)
        elif step and (not value or step.kind in CHOICES or DIGIT.search(value)):
            self._answer(self.numbered, (self.section or 0, step.id), value, value, number)
        else:
            self._stray(line, number)
            self.waiting = self.last = None

    def _step(self, place: Place) -> Step:
        return self.exercises[place[0]].method.steps[place[1]]

    def _is_value(self, line: str, waiting: Place) -> bool:
        """Whether a line is the answer to the label above it, and has no label of its own, known or not."""
        kind = self._step(waiting).kind
        if kind in CHOICES or kind is Kind.LINE:
            return True
        has_label = re.match(r"[^\W\d][\w ]*[:=]", line[:LONGEST_LABEL])
        return not has_label and not place_label(line, self.exercises, self.section)

    def _continues(self, line: str, last: Place) -> bool:
        """Add a line to the answer above it, if it goes on with the working or with the rows of a column."""
        if line[0] in "=≈":
            joint = " "
        elif self._step(last).kind is Kind.COLUMN and re.fullmatch(r"[-−+\d.,; ]+", line):
            joint = "; "
        else:
            return False
        answers = self.target.answers[last[0]]
        answers[last[1]] = answers[last[1]]._replace(text=answers[last[1]].text.rstrip("; ") + joint + line)
        return True

    def _stray(self, line: str, number: int) -> None:
        if not is_blank(line):
            self.sheet.strays.append(Answer(line.strip(), number))


def _is_equation(value: str, exercise: Exercise) -> bool:
    result = value.rpartition("=")[2]
    return "line" in exercise.method.asked_ids and bool(re.search(r"(?<![a-z])x(?![a-z]| ?\d)", result.lower()))
