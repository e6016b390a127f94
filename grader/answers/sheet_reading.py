"""Read the text of an answer sheet, line by line. A line that cannot be placed is kept as a stray."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice

from handfit.core.assignments.answer_sheet import CHECK_LINE, HOW_TO_ANSWER, LEAVE_AS_IT_IS, hint
from handfit.core.assignments.rosters import IDENTIFIERS, column_kind
from handfit.core.model.labels import LONGEST_LABEL, issued_places, label_key, place_label
from handfit.core.model.method import Method, per_method
from handfit.core.model.steps import Kind, Step
from handfit.grader.answers import reasons
from handfit.grader.answers.numbers import is_blank
from handfit.grader.answers.reading import (
    answers_in_turn,
    further_answers,
    leads_to,
    named_instead,
    overruns,
    try_reading,
)
from handfit.grader.answers.sheet_layout import NEW_PARAGRAPH, NO_PROBLEM, WRAPPED, row_cells, unread_in
from handfit.grader.answers.sheet_tables import LIST_LETTER, Line, Row, table_lines
from handfit.grader.answers.sheets import Answer, Place, Sheet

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
PROBLEM_HEADING = re.compile(
    r"[#\[*\s]*(?:problem|question|exercise|part|q) ?(\d{1,3})\b(?![.)_]?\s?\w*[=:] ?[-\d]|\.\S)", re.IGNORECASE
)
TITLE = re.compile(r"\W*(?:homework|hw|assignment|problem|exercise|page|week) ?#?\d+\W*", re.IGNORECASE)
NUMBERED = re.compile(
    r"[-*(\s]*(?:(q|question|step) ?)?(\d{1,2})(?:[):]\s*|\.(?:\s+|$)|(?(1)$|(?!)))(.*)", re.IGNORECASE
)
EQUATION = re.compile(r"\s*\W?[yŷYŶ]\S*\s*=.*[xX]")
CORRECTION = re.compile(r"\b(?:correction|should be|i meant?|actually|instead)\b.*\d", re.IGNORECASE)
SIGN_OFF = re.compile(r"(?:many )?thanks?\b\D*|(?:best|kind|regards|cheers|sent from)\b\D*", re.IGNORECASE)
ANSWER = re.compile(r"^(?:my |final )?(?:answer|ans|result)\s*[:=]\s*", re.IGNORECASE)
VERSION = re.compile(r"[-*|\s]*(?:(?:exam|test|paper) )?version\**(?:\s*[:=：\t|](.*)|\s+(\w\W*))", re.IGNORECASE)
SENTENCE = re.compile(r"(?:\b[^\W\d]{2,20}[,.]? ){4}")
LONGEST_STRAY = 300
MOST_CELLS = 10_000
"""In all of a sheet's tables. Any further rows are strays, so that one sheet cannot hold up the class."""
TABLE_ROW = re.compile(r"\|(?!\w+\|\s*[:=≈])")
"""A line that starts with a bar, unless that is for an absolute value, as in `|t| = 4.44`."""
GOES_ON = re.compile(r"[-−–+×*/÷·^=≈)\]%,;]|or ")
LIST_MARKER = re.compile(r"^(?:\d+[.)] )?")
LETTERED = re.compile(rf"^(?:{LIST_LETTER.pattern})\s+(?!\w\.)(?=[^\W\d].{{0,40}}[:=≈])", re.IGNORECASE)
DIGIT = re.compile(r"\d")


def read_sheet(text: str, methods: Sequence[Method]) -> Sheet:
    """Read `label: value` and `label = value` lines, values on the line below, step numbers, and tables."""
    reader = _Reader(text, methods)
    room = SPARE_LINES + 4 * sum(len(method.asked) for method in methods)
    filled = ((number, kept) for number, line in enumerate(text.splitlines(), 1) if (kept := line.lstrip()))
    lines = [(number, line[:LONGEST_LINE]) for number, line in islice(filled, room)]
    if WRAPPED in text:
        lines = list(reader.unwrapped(lines))
    for is_table, group in groupby(lines, key=lambda one: one[1][0] == "|" and bool(TABLE_ROW.match(one[1]))):
        if is_table:
            reader.read_table(list(group))
        else:
            for number, line in group:
                reader.read(line, number)
    if beyond := next(filled, None):
        number = beyond[0]
        reader.sheet.strays.insert(0, Answer(f"(the sheet is too long, and was read up to line {number})", number))
    return reader.finished()


@per_method
def _hinted(method: Method) -> dict[str, Step]:
    """The step under each comment of the issued sheet."""
    return {hint(step): step for step in method.asked}


@dataclass(slots=True)
class Above:
    """The step that the line above was for, and the sheet that it went into. It `waits` if it had no value.

    It is `as_issued` if it stands under its comment on the issued sheet, so that no other step starts before the next.
    """

    sheet: Sheet
    place: Place
    waits: bool
    lone_label: bool = False
    as_issued: bool = False


class _Reader:
    def __init__(self, text: str, methods: Sequence[Method]) -> None:
        self.text, self.methods, self.sheet = text, methods, Sheet.blank(len(methods))
        self.issued = issued_places(methods[0]) if len(methods) == 1 else {}
        self.hints = [_hinted(method) for method in methods]
        # The problem under whose heading the line stands.
        self.section = 0 if len(methods) == 1 else None
        # What the line above was: a step's, the issued comment over a step, or an `id:` with nothing after it.
        self.above: Above | None = None
        self.hinted: Step | None = None
        self.id_follows = False
        # Answers that count only for steps that get no other: under a step's number, or second on their line.
        self.numbered = Sheet.blank(len(methods))
        self.second: list[tuple[Place, Answer]] = []
        # One number that no step has shows that the numbers count something else.
        self.numbers_fit = True
        self.cells = 0
        # A word processor may turn the # of each issued comment into a list's number, or a heading.
        self.lost_hashes = HOW_TO_ANSWER[2:] in text and HOW_TO_ANSWER not in text

    @cached_property
    def comments(self) -> set[str]:
        """Those of the issued sheet."""
        return {HOW_TO_ANSWER, LEAVE_AS_IT_IS}.union(*self.hints)

    def unwrapped(self, lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        """Join each line that may have been wrapped to the one above, unless it starts something of its own."""
        start, whole = lines[0]
        for number, line in lines[1:]:
            rest = line.removeprefix(WRAPPED).strip() or line
            joined = whole + rest if whole.endswith("-") else f"{whole} {rest}"
            is_comment = line[0] == WRAPPED and any(comment.startswith(joined) for comment in self.comments)
            if is_comment or (line[0] == WRAPPED and self._may_run_on(whole, rest)):
                whole = joined[:LONGEST_LINE]
            else:
                yield start, whole
                start, whole = number, rest
        yield start, whole

    def _may_run_on(self, line: str, rest: str) -> bool:
        """A number's working that has come to a result goes on only with a sign. Anything else is new working."""
        place = self._labelled(line, None)[0] if line[-1].isdigit() and line[0] != "#" else None
        if place and self._step(place).numeric and not GOES_ON.match(rest):
            return False
        return not self.stands_alone(rest) and not self.step_under(rest)

    def read_table(self, lines: Sequence[tuple[int, str]]) -> None:
        """No answer runs on into a table, or out of one. A lone cell only frames the answer to the label above."""
        rows = [Row(number, row_cells(line)) for number, line in lines]
        if self.above and self.above.waits and len(rows) == len(rows[0].cells) == 1 and rows[0].cells[0]:
            self.read(rows[0].cells[0], rows[0].line)
            return
        self.cells += sum(line.count("|") + line.count(NEW_PARAGRAPH) for _, line in lines)
        found = table_lines(rows, self) if self.cells <= MOST_CELLS else (Line(*line, is_stray=True) for line in lines)
        for number, line, is_stray in found:
            self.above, self.id_follows = None, False
            if is_stray:
                self._stray(line, number)
            else:
                self.read(line[:LONGEST_LINE], number)
        self.above, self.id_follows = None, False

    def step_under(self, label: str) -> Step | None:
        place = place_label(label, self.methods, self.section)
        return self._step(place) if place else None

    def stands_alone(self, line: str) -> bool:
        """Whether a line says what it is, wherever it stands: a comment, a heading, or a label with what follows."""
        numbered, label = NUMBERED.fullmatch(line), re.match("[^:=：]*(?=[:=：])", line[:LONGEST_LABEL])
        return bool(
            line.startswith("#")
            or (numbered and numbered[3] and not self.step_under(line))
            or (label and (column_kind(label[0]) or VERSION.fullmatch(line[:LONGEST_LABEL])))
            or PROBLEM_HEADING.match(line)
            or (re.search("[:=≈：＝<>≤≥]", line) and self._labelled(self._unlettered(line), None)[0])
        )

    def read(self, whole: str, number: int) -> None:
        above, hinted, id_follows = self.above, self.hinted, self.id_follows
        self.above, self.hinted, self.id_follows = None, None, False
        if self.lost_hashes:
            whole = self._with_hash(whole, number)
        if whole[0] == "#":
            self._comment(whole.strip(), number)
            return
        line, *comment = COMMENT.split(whole, 1) if "#" in whole else [whole]
        label, colon, value = line.partition(":")
        place = self.issued.get(label) if colon else None
        if not place and (version := VERSION.fullmatch(line[:LONGEST_LABEL])):
            stated = (version[1] or version[2] or "").strip()
            self.sheet.versions += () if is_blank(stated) else (stated,)
            return
        if not place:
            place, value = self._labelled(line := self._unlettered(line), hinted)
            if place and self._step(place).numeric and self._is_decision(line, above):
                place = None
            if above and self._goes_on_writing(whole, number, place, value, above):
                return
        if place:
            if above and above.place == place and self._is_worked_on(above, value.strip()):
                self._add(above, f" = {value.strip()}")
            else:
                self._answer(self.sheet, place, value.strip(), line, number)
            if self.above and hinted is self._step(place):
                self.above.as_issued = True
            if comment and self._step(place).kind is Kind.BY_HAND and self.above:
                self._add(self.above, f" #{comment[0]}")
            elif comment and (DIGIT.search(comment[0]) or not value.strip()):
                self._stray(comment[0], number)
        elif is_blank(line):
            self.above = above
        elif id_follows and re.fullmatch(r"[^\s:]+", line):
            self.sheet.ids.append(line)
        elif not self._starts_problem(line, number) and not self._identity(whole):
            self._unlabelled(line, number, above)

    def finished(self) -> Sheet:
        for place, answer in self.numbered.filled.items():
            if self.numbers_fit and not self.sheet.has(*place):
                self.sheet.put(*place, answer)
            else:
                self._stray(answer.text, answer.line or 0)
        longer = [
            (problem, name)
            for problem, answers in enumerate(self.sheet.answers)
            for name, answer in answers.items()
            if (answer.rival or answer.text.strip("-.0123456789"))
            and self._step((problem, name)).kind is not Kind.BY_HAND
        ]
        for place in longer:
            self._part_answers(place)
        for place, answer in [second for second in self.second if not self.sheet.has(*second[0])]:
            self.sheet.put(*place, answer)
            longer.append(place)
        if longer and not all(
            self.sheet.has(at, name) for at, one in enumerate(self.methods) for name in one.asked_ids
        ):
            for place in dict.fromkeys(longer):
                self._keep_what_is_swallowed(place)
        if unread_in(self.text):
            self._doubt_what_is_partly_read()
        return self.sheet

    def _part_answers(self, place: Place) -> None:
        """Take the answers that stand after a step's own on its line."""
        problem, name = place
        method, answer = self.methods[problem], self.sheet.answers[problem][name]
        parts = [(name, answer.text)] if answer.rival else answers_in_turn(answer.text, name, method)
        if len(parts) > 1:
            self.sheet.answers[problem][name] = answer._replace(text=parts[0][1])
        further = [one for _, text in (*parts, (name, answer.rival)) for one in further_answers(text, method)]
        self.second += [((problem, step), Answer(text, answer.line)) for step, text in (*parts[1:], *further)]

    def _keep_what_is_swallowed(self, place: Place) -> None:
        """What may answer a blank step is a stray too, so that it still waits once this step is settled."""
        problem, name = place
        method, step, answer = self.methods[problem], self._step(place), self.sheet.answers[problem][name]
        if step.numeric and (other := named_instead(answer.text, method)) and not self.sheet.has(problem, other):
            self.sheet.answers[problem][name] = answer._replace(doubt=reasons.SEVERAL_ANSWERS)
            self._stray(answer.text, answer.line or 0)
            return
        for text in (answer.text, answer.rival):
            is_unsure = answer.rival or answer.doubt or step.kind is Kind.COLUMN
            if overruns(text, step) and (is_unsure or not try_reading(method, name, text)):
                self._stray(text, answer.line or 0)

    def _doubt_what_is_partly_read(self) -> None:
        """Only the working before a number may be unread, or a part that a person will mark."""
        for (problem, name), answer in self.sheet.filled.items():
            step = self.methods[problem].steps[name]
            results = [text.rpartition("=")[2] if step.numeric else text for text in (answer.text, answer.rival)]
            if step.kind is not Kind.BY_HAND and (unread := unread_in(" ".join(results))):
                self.sheet.answers[problem][name] = answer._replace(doubt=unread.doubt(answer.where))

    def _with_hash(self, line: str, number: int) -> str:
        """A line as it was issued, if it is the title, a problem's heading or another comment."""
        comment = LIST_MARKER.sub("# ", line.strip())
        is_title = number == 1 and not self.stands_alone(comment[2:])
        return comment if is_title or comment in self.comments or PROBLEM_HEADING.match(comment) else line

    def _comment(self, line: str, number: int) -> None:
        """A comment is passed over, unless an answer may have been typed into it."""
        if line == NO_PROBLEM and len(self.methods) > 1:
            self.section = None
        hints = self.hints[self.section or 0]
        self.hinted = hints.get(line)
        if self.hinted or line in (HOW_TO_ANSWER, LEAVE_AS_IT_IS):
            return
        if self._starts_problem(line, number) or number == 1 or line.startswith("# >>"):
            return
        if CHECK_LINE.match(line):
            self.sheet.has_check_line = True
        elif DIGIT.search(line) or line.startswith(tuple(hints)) or self._labelled(line, None)[0]:
            self._stray(line.removeprefix(max(filter(line.startswith, hints), key=len, default="#")), number)

    def _starts_problem(self, line: str, number: int) -> bool:
        heading = PROBLEM_HEADING.match(line) if len(self.methods) > 1 else None
        if heading:
            self.section = int(heading[1]) - 1 if 0 < int(heading[1]) <= len(self.methods) else None
            if re.search(r"[-=:.] ?\d", line[heading.end() :]):  # There is more on it than a title.
                self._stray(line[heading.end() :], number)
        return bool(heading)

    def _unlettered(self, line: str) -> str:
        """A line without the letter of its list, as in `c. SSx = 60`, if it has a label of its own."""
        rest = LETTERED.sub("", line := line.strip())
        return (
            rest if rest != line and (EQUATION.match(rest[:LONGEST_LABEL]) or self._labelled(rest, None)[0]) else line
        )

    def _labelled(self, line: str, hinted: Step | None) -> tuple[Place | None, str]:
        """The step that a line names, and the rest of the line."""
        label, colon, value = line.partition(":")
        if colon and hinted and self._is_garbled(label.strip(), hinted):
            return (self.section or 0, hinted.id), value
        for separator in SEPARATORS:
            for match in islice(separator.finditer(line, 0, LONGEST_LABEL), 2):
                is_letter = not match[0].strip() and LIST_LETTER.fullmatch(
                    line[: match.start()].strip()
                )  # As in `a) 8`.
                if not is_letter and (place := place_label(line[: match.start()], self.methods, self.section)):
                    return place, line[match.end() :]
        return None, ""

    def _is_decision(self, line: str, above: Above | None) -> bool:
        """Whether a line such as `p < .05, so reject` stands where a decision is due, and does not give p."""
        numbered = NUMBERED.fullmatch(line)
        step = self._at(int(numbered[2])) if numbered else self._step(above.place) if above and above.waits else None
        if not step or step.kind is not Kind.DECISION:
            return False
        return try_reading(self.methods[self.section or 0], step.id, numbered[3] if numbered else line) is not None

    def _at(self, position: int) -> Step | None:
        """The step that the worksheet gives this number. The working table has none."""
        if self.section is None:
            return None
        method = self.methods[self.section]
        return next((method.steps[name] for name, number in method.step_numbers.items() if number == position), None)

    def _is_garbled(self, label: str, step: Step) -> bool:
        """Whether a label is this step's, as it comes out when saved in an encoding that lacks its letters."""
        labels = self.methods[self.section or 0].labels
        issued, label = labels[step.id], re.sub(r"^\d+\.", "", label)
        if issued.isascii() or f"{issued}:" in self.text or label in labels.values():
            return False
        return bool(re.fullmatch("".join(re.escape(c) if c.isascii() else ".{0,3}" for c in issued), label))

    def _answer(self, sheet: Sheet, place: Place, value: str, line: str, number: int) -> None:
        problem, step = place
        method = self.methods[problem]
        if _is_prediction(method, step) and (equation := _as_equation(value, method)):
            place, value = (problem, equation), line.strip()
        earlier = sheet.answers[problem].get(place[1])
        if earlier and earlier.rival and overruns(earlier.rival, self._step(place)):  # This takes the rival's place.
            self._stray(earlier.rival, earlier.line or 0)
        sheet.put(*place, Answer(value, number))
        self.above = Above(sheet, place, not value)

    def _unlabelled(self, line: str, number: int, above: Above | None) -> None:
        if numbered := NUMBERED.fullmatch(line):
            self._numbered(int(numbered[2]), numbered[3], line, number)
        elif above and above.waits and self._is_value(value := ANSWER.sub("", line), above.place):
            if above.lone_label:
                self.sheet.strays.pop()
            self._answer(above.sheet, above.place, value, value, number)
        elif not LIST_LETTER.fullmatch(line) and (place := place_label(line, self.methods, self.section)):
            self._answer(self.sheet, place, "", line, number)
            self._stray(line, number)  # Until a value follows: B with nothing under it may be a choice, not the slope.
            self.above = Above(self.sheet, place, waits=True, lone_label=True)
        elif EQUATION.match(line[:LONGEST_LABEL]) and (equation := _as_equation(line, self.methods[self.section or 0])):
            self._answer(self.sheet, (self.section or 0, equation), line, line, number)
        elif not (above and self._continues(line, above)):
            self._stray(line, number)
            if CORRECTION.search(line[:LONGEST_STRAY]):
                self._corrected(line, number, above)

    def _identity(self, line: str) -> bool:
        """Take a line such as `id: s001` or `name: Sam`, and pass over a date, a title or a sign-off."""
        label, value = [*re.split("[:=：\t]", line, maxsplit=1), ""][:2]
        kind, value = column_kind(label[:LONGEST_LABEL]), COMMENT.sub("", value.strip().lstrip("#")).strip()
        if kind in IDENTIFIERS:
            self.sheet.ids += [value] if value else []
            self.id_follows = not value
        elif kind == "name":
            self.sheet.name = value
        ignored = label_key(label[:LONGEST_LABEL]) in IGNORED_LABELS
        return bool(kind or ignored or TITLE.fullmatch(line) or SIGN_OFF.fullmatch(line.strip()))

    def _numbered(self, position: int, value: str, line: str, number: int) -> None:
        step = self._at(position)
        self.numbers_fit = self.numbers_fit and step is not None
        if step and not step.kind.is_choice and (place := place_label(value, self.methods, self.section)):
            self._answer(self.sheet, place, "", line, number)
        elif step and (not value or step.kind.is_choice or step.kind is Kind.BY_HAND or DIGIT.search(value)):
            self._answer(self.numbered, (self.section or 0, step.id), value, value, number)
        else:
            self._stray(line, number)

    def _corrected(self, line: str, number: int, above: Above | None) -> None:
        """A line such as `Correction: b should be 0.17` puts in doubt the step that it names, or else the one above."""
        names = re.findall(r"(\S+) (?:should|is|was|=)", line[:LONGEST_STRAY])
        places = [place for name in names if (place := place_label(name, self.methods, self.section))]
        for problem, step in places or ([above.place] if above else []):
            if answer := self.sheet.answers[problem].get(step):
                self.sheet.answers[problem][step] = answer._replace(doubt=reasons.CORRECTED.format(line=number))

    def _step(self, place: Place) -> Step:
        return self.methods[place[0]].steps[place[1]]

    def _is_value(self, line: str, waiting: Place) -> bool:
        """Whether a line is the answer to the label above it, and has no label of its own, known or not."""
        kind = self._step(waiting).kind
        if kind.is_choice or kind is Kind.LINE:
            return True
        has_label = re.match(r"[^\W\d][\w ]*[:=]", line[:LONGEST_LABEL])
        return not has_label and not place_label(line, self.methods, self.section)

    def _continues(self, line: str, above: Above) -> bool:
        """Add a line to the answer above it, if it goes on with the working, a hedge or the rows of a column."""
        if line[0] in "=≈" or line.lower().startswith("or "):
            joint = " "
        elif self._step(above.place).kind is Kind.COLUMN and re.fullmatch(r"[-−+\d.,; ]+", line):
            joint = "; "
        else:
            return False
        self._add(above, joint + line)
        return True

    def _is_worked_on(self, above: Above, value: str) -> bool:
        """Whether a value takes the working above it further, as `b = 1.75` does after `b = 84/48`."""
        step, earlier = self._step(above.place), above.sheet.answers[above.place[0]][above.place[1]]
        return step.numeric and not earlier.rival and not is_blank(value) and leads_to(earlier.text, value, step.kind)

    def _goes_on_writing(self, line: str, number: int, named: Place | None, value: str, above: Above) -> bool:
        """Add a line to the part above it, if that is marked by hand. Say whether that is all that the line can be."""
        if self._step(above.place).kind is not Kind.BY_HAND:
            return False
        is_sentence = bool(SENTENCE.search(line))
        if named:
            # Prose may begin with a label, as in `b = 2 means that`. It answers that step if nothing else does.
            is_prose = is_sentence or (above.as_issued and ":" not in line)
            if not is_prose or not (self._step(named).numeric or self.sheet.has(*named)):
                return False
            self.second.append((named, Answer(value.strip(), number)))
        elif ":" in line and self._identity(line):
            return True
        starts = (
            NUMBERED.fullmatch(line) or PROBLEM_HEADING.match(line) or place_label(line, self.methods, self.section)
        )
        may_start_another = bool(starts) and not named and not above.as_issued
        if is_sentence or not may_start_another:
            self._add(above, f" {line.strip()}")
        if not is_sentence and not may_start_another and not named:  # It may be another step's answer, with no label.
            self._stray(line, number)
        return not may_start_another

    def _add(self, above: Above, text: str) -> None:
        answers, step = above.sheet.answers[above.place[0]], above.place[1]
        answers[step] = answers[step]._replace(text=(answers[step].text.rstrip("; ") + text).strip()[:LONGEST_LINE])
        self.above = above

    def _stray(self, line: str, number: int) -> None:
        line = line.strip()
        if len(line) > LONGEST_STRAY:  # The count is a number, so the rest is never taken to hold none.
            line = f"{line[:LONGEST_STRAY]} (and {len(line) - LONGEST_STRAY} more characters)"
        if not is_blank(line):
            self.sheet.strays.append(Answer(line, number))


def _is_prediction(method: Method, step: str) -> bool:
    """Whether a step's label is the left side of the line's equation, as ŷ is."""
    return bool(method.equation and method.steps[step].family == method.equation.prediction)


def _as_equation(value: str, method: Method) -> str | None:
    """The id of the step that asks for the line, if the sheet has it and this value still holds an x."""
    has_x = re.search(r"(?<![a-z])x(?![a-z]| ?\d)", value.rpartition("=")[2].lower())
    return method.line.id if has_x and method.line and method.line.id in method.asked_ids else None
