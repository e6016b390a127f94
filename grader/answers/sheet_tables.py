"""Turn a table of answers into lines of a sheet. A cell whose step is not plain is left as a stray."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, Protocol

from handfit.core.assignments.rosters import column_kind
from handfit.core.model.labels import LONGEST_LABEL
from handfit.core.model.steps import Kind, Step
from handfit.grader.answers.numbers import is_blank
from handfit.grader.answers.sheet_layout import NEW_PARAGRAPH

STEP_NUMBER = re.compile(r"(q|question|step|\()? ?(\d{1,2})([.):]?)", re.IGNORECASE)
LIST_LETTER = re.compile(r"\(?[a-z]\)|[a-z]\.|\(?[ivx]+[.)]|[•◦]", re.IGNORECASE)
ANSWER_HEADING = re.compile(r"(?:my |your |final )?(?:answer|result|value)s?\W*", re.IGNORECASE)
NUMBER_HEADING = re.compile(r"(?:step|question|q)(?: ?(?:number|no|#))?\W*", re.IGNORECASE)
POINTS_HEADING = re.compile(r"(?:points|marks|pts|out of)\W*", re.IGNORECASE)
TOTAL = re.compile(r"\W*(?:sums?|totals?|means?|averages?|[Σ∑])(?:\W.*)?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Line(NamedTuple):
    """A line to read. One that `is_stray` may hold an answer, but nothing says to which step."""

    number: int
    text: str
    is_stray: bool = False


class Labels(Protocol):
    """What the sheet's reader knows, under the heading that it has come to."""

    def step_under(self, label: str) -> Step | None: ...

    def stands_alone(self, line: str) -> bool: ...


def table_lines(rows: Sequence[Row], labels: Labels) -> Iterator[Line]:
    """Labels may stand beside their answers or above them. Each line is to be read before the next is asked for."""
    table = _Table(labels)
    rows = [row for row in rows if not all(re.fullmatch(r":?-+:?", cell) for cell in row.cells)]
    rows = table.with_ends_joined(_without_points(rows))
    heading: Row | None = None
    at = 0
    while at < len(rows):
        row, at = rows[at], at + 1
        if body := table.body_under(row, rows[at:]):
            yield from table.across(row, body)
            at += len(body)
        elif len(row.cells) > 1 and _answer_column(row) and not any(re.search(r"\d", cell) for cell in row.cells):
            heading = row
        elif heading and len(heading.cells) == len(row.cells):
            yield from table.under_heading(heading, row)
        elif heading and len(heading.cells) > 2:  # Which of its cells is the answer?
            yield from table.unplaced(row.line, row.cells)
        else:
            yield from table.along(row)


def _without_points(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows without a column of the points on offer, which would pass for the answer where that is blank."""
    heading = rows[0].cells if rows else []
    kept = [column for column, cell in enumerate(heading) if not (column and POINTS_HEADING.fullmatch(cell))]
    if not 2 <= len(kept) < len(heading) or re.search(r"\d", "".join(heading)):
        return rows
    return [Row(row.line, [row.cells[at] for at in kept]) if len(row.cells) == len(heading) else row for row in rows]


def _answer_column(heading: Row) -> int:
    """The one column that is headed as the answers. It is never the first, so 0 means none."""
    found = [column for column, cell in enumerate(heading.cells) if ANSWER_HEADING.fullmatch(cell)]
    return found[0] if len(found) == 1 else 0


class _Table:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def with_ends_joined(self, rows: Sequence[Row]) -> list[Row]:
        """An answer may go on in a row with no label, under a merged cell or over the end of a page."""
        joined: list[Row] = []
        for row in rows:
            above = joined[-1].cells if joined else []
            goes_on = len(above) == len(row.cells) > 1 and row.cells[-1] and not any(row.cells[:-1])
            is_answer = goes_on and above[-1] and self._step(above[-2]) and not self._is_label(above[-1])
            if is_answer and not self.labels.stands_alone(row.cells[-1]):
                joined[-1] = Row(joined[-1].line, [*above[:-1], above[-1] + NEW_PARAGRAPH + row.cells[-1]])
            else:
                joined.append(row)
        return joined

    def body_under(self, heading: Row, below: Sequence[Row]) -> list[Row]:
        """The rows of answers under a row of labels, if it is one."""
        steps = list(map(self._step, heading.cells))
        named = {
            step.id if step else cell for step, cell in zip(steps, heading.cells, strict=True) if self._is_label(cell)
        }
        if len(named) < 2 and not any(step and step.kind is Kind.COLUMN for step in steps):
            return []
        if any(re.fullmatch(r"[-−–+\d.,;% ]+", cell) for cell in heading.cells):
            return []
        is_choice = [bool(step and step.kind.is_choice) for step in steps]
        if any(
            chosen and re.fullmatch("[A-Ha-h]", cell)
            for chosen, cell in zip(is_choice, heading.cells[1:], strict=False)
        ):
            return []

        def has_only_answers(row: Row) -> bool:
            cells = (cell for column, cell in enumerate(row.cells) if not any(is_choice[column : column + 1]))
            return not any(map(self._is_label, cells))

        body = list(takewhile(has_only_answers, below))
        return body if body and len(body[0].cells) == len(heading.cells) else []

    def across(self, heading: Row, body: Sequence[Row]) -> Iterator[Line]:
        """A column takes a cell from each row. Any other step is answered only where there is a single row."""
        rows: list[Row] = []
        for row in body:
            if len(row.cells) != len(heading.cells) or any(map(TOTAL.fullmatch, row.cells)):
                yield from _strays(row.line, row.cells)
            elif not all(map(is_blank, row.cells)):
                rows.append(row)
        for column, label in enumerate(heading.cells if rows else ()):
            step, cells = self._step(label), [row.cells[column] for row in rows]
            if (step and step.kind is Kind.COLUMN) or (len(rows) == 1 and self._is_label(label)):
                yield self._answer(rows[0].line, label, cells)
            else:
                yield from _strays(rows[0].line, cells)

    def under_heading(self, heading: Row, row: Row) -> Iterator[Line]:
        """A row of a table that has a column headed `Answer`. Its other cells may hold working."""
        column = _answer_column(heading)
        before, answer = row.cells[:column], row.cells[column]
        number = STEP_NUMBER.fullmatch(before[0])
        names = [self._with_number(cell, before[0]) for cell in before]
        found = [name for name in names if self._is_label(name) and not LIST_LETTER.fullmatch(name)]
        if found and all(self._step(name) is self._step(found[0]) for name in found):
            yield self._answer(row.line, found[0], [answer])
            others = [cell for cell, name in zip(before, names, strict=True) if name not in found]
            yield from _strays(row.line, [*others[bool(number) :], *row.cells[column + 1 :]])
        elif number and column == 1 and (number[1] or number[3] or NUMBER_HEADING.fullmatch(heading.cells[0])):
            yield Line(row.line, f"{number[2]}. {_joined(answer, None)}")
            yield from _strays(row.line, row.cells[2:])
        else:
            yield from self.unplaced(row.line, row.cells)

    def along(self, row: Row) -> Iterator[Line]:
        """A row in which each label is followed by its answer, perhaps after the step's number."""
        first, *cells = row.cells
        number = STEP_NUMBER.fullmatch(first)
        if number and len(cells) == 1 and (number[1] or number[3]):
            yield Line(row.line, f"{number[2]}. {_joined(cells[0], None)}")
            return
        cells = [self._with_number(cells[0], first), *cells[1:]] if number and cells else row.cells
        if not any(map(self._is_label, cells[:-1])) or LIST_LETTER.fullmatch(first):
            cells = row.cells[1:] if LIST_LETTER.fullmatch(first) and any(map(self._is_label, cells[1:-1])) else []
        if not cells:
            yield from self.unplaced(row.line, row.cells)
            return
        label = ""
        values: list[str] = []
        for cell in cells:
            if self._ends_answer(label, values, cell):
                yield self._answer(row.line, label, values)
                label, values = "", []
            if not label and self._is_label(cell):
                label = cell
            elif not label:
                yield from self.unplaced(row.line, [cell])
            elif values or not (cell == "=" or ((step := self._step(cell)) and step is self._step(label))):
                values.append(cell)
        if label:
            yield self._answer(row.line, label, values) if values else Line(row.line, label, is_stray=True)

    def _ends_answer(self, label: str, values: Sequence[str], cell: str) -> bool:
        """The cell after a label is its answer, even where it looks like a label, as the option B does."""
        if not label or not (self._is_label(cell) or self.labels.stands_alone(cell)):
            return False
        step = self._step(label)
        if values:
            return not step or step is not self._step(cell.partition("=")[0])
        if step and step.numeric and self._is_label(cell):
            return self._step(cell) is not step
        return label[-1] in ":=" and bool(re.match(r"[^=]*:", cell) or (step and step.numeric))

    def unplaced(self, number: int, cells: Sequence[str]) -> Iterator[Line]:
        """Cells with no label beside them count only where they are whole lines, as `b = 1.22` is."""
        parts = [part.strip() for cell in cells for part in cell.split(NEW_PARAGRAPH)]
        whole = [part for part in parts if self.labels.stands_alone(part)]
        rest = [part for part in parts if part not in whole and not is_blank(part)]
        if len(whole) == 1 and rest and parts.index(whole[0]) < parts.index(rest[-1]) and "#" not in whole[0]:
            # What follows a lone labelled line may be the rest of its answer.
            start = parts.index(whole[0])
            whole, rest = [" | ".join(filter(None, parts[start:]))], parts[:start]
        yield from (Line(number, part) for part in whole)
        yield from _strays(number, rest)

    def _answer(self, number: int, label: str, cells: Sequence[str]) -> Line:
        step = self._step(label)
        values = [_joined(cell, step) for cell in cells]
        if step and step.kind is Kind.COLUMN:
            value = "" if all(map(is_blank, values)) else "; ".join(value or "-" for value in values)
        elif step and step.numeric and len(values) == 2 and values[0] and values[1].isalpha():  # A unit.
            value = " ".join(values)
        else:  # Several cells make the answer unreadable, unless they are one calculation.
            value = " | ".join(values).rstrip("| ")
        return Line(number, f"{_as_label(label)}: {value}")

    def _with_number(self, label: str, first: str) -> str:
        """In a problem set, the number that starts a row may be what says whose label follows."""
        number = STEP_NUMBER.fullmatch(first)
        numbered = f"{number[2]}. {label}" if number else label
        return numbered if not self._step(label) and self._step(numbered) else label

    def _step(self, cell: str) -> Step | None:
        """A cell with an answer in it is no label, although `b = 1` is spelt much as b₁ is."""
        label = _as_label(cell)
        if len(label) > LONGEST_LABEL or not re.search(r"[^\W\d]", label):
            return None
        return None if self.labels.stands_alone(label) else self.labels.step_under(label)

    def _is_label(self, cell: str) -> bool:
        label = _as_label(cell)[:LONGEST_LABEL]
        return bool(self._step(cell) or column_kind(label) or label.lower() == "version")


def _as_label(cell: str) -> str:
    return cell.replace(NEW_PARAGRAPH, " ").rstrip(":=≈ ")


def _joined(cell: str, step: Step | None) -> str:
    """A cell's paragraphs as one answer. Two numbers stay two, unless one is the working for the other."""
    if step and not step.numeric and step.kind is not Kind.COLUMN:
        return cell.replace(NEW_PARAGRAPH, " ")
    cell = re.sub(rf"(?<=[=≈;]){NEW_PARAGRAPH}|{NEW_PARAGRAPH}(?=[=≈]|or )", " ", cell)
    return cell.replace(NEW_PARAGRAPH, "; ")


def _strays(number: int, cells: Sequence[str]) -> Iterator[Line]:
    if filled := [cell.replace(NEW_PARAGRAPH, "; ") for cell in cells if not is_blank(cell)]:
        yield Line(number, " | ".join(filled), is_stray=True)
