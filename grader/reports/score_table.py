"""The workbook in which parts are marked by hand: its rows as they are written, and as they are read back."""

import re
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from handfit.core.errors import HandfitError
from handfit.core.tables.tables import HEADER_WITHIN, Table, heading_key, read_tables
from handfit.core.text.safe import quote
from handfit.grader.answers.sheets import NO_ANSWER, Place
from handfit.grader.reports.parts_by_hand import PartByHand
from handfit.grader.students.attempts import Submission
from handfit.grader.students.overrides import SCORED

NEEDED = ("id", "step", "score")
SCORE = re.compile(r"\d{1,9}(?:[.,]\d*)?|[.,]\d+")


class ScoreRow(NamedTuple):
    """`code` stands for the answer that the score was given for, and is empty in an instructor's own table."""

    table: str
    line: int
    student: str
    step: str
    score: float
    comment: str
    code: str


def typed_answer(submission: Submission | None, place: Place) -> str:
    sheet = submission.sheet if submission else None
    return sheet.answers[place[0]].get(place[1], NO_ANSWER).as_typed if sheet else ""


def answer_code(student: str, submission: Submission | None, place: Place) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number.

    An answer that a quiz's report does not show is known by its attempt.
    """
    answer = submission.quiz_key if submission and submission.hides(place) else typed_answer(submission, place)
    return "k" + sha256(repr((student, answer)).encode(errors="replace")).hexdigest()[:7]


def marking_rows(part: PartByHand, counted: Mapping[str, Submission | None]) -> list[list[object]]:
    """A row for each student, with any score that they have already. `counted` has each one's work, by id."""
    rows: list[list[object]] = [
        ["id", "name", "answer", "score", "out of", "comment", "step", "version", "section", "code"]
    ]
    for result, found in part.results:
        score, comment = (found.score, found.override) if found.set_by_hand else (None, "")
        work = counted[result.id]
        rows.append([
            result.id, result.name, typed_answer(work, part.place), score, part.points,
            "" if comment == SCORED else comment, part.label, result.version, result.section,
            answer_code(result.id, work, part.place),
        ])  # fmt: skip
    unused = [
        c for c, heading in enumerate(rows[0]) if heading in ("version", "section") and not any(r[c] for r in rows[1:])
    ]
    return [[cell for column, cell in enumerate(row) if column not in unused] for row in rows]


def read_scores(path: Path) -> list[ScoreRow]:
    """Each row that has a score, in every tab."""
    tables = read_tables(path)
    if tables[0].uncalculated:
        raise HandfitError("it has formulas that were never worked out. Open it in a spreadsheet, and save it.", path)
    if not (rows := [row for table in tables for row in _scores(table)]):
        raise HandfitError("there are no scores in it. Fill in a table with the columns id, step and score.", path)
    return rows


def _scores(table: Table) -> Iterator[ScoreRow]:
    headings = [list(map(heading_key, row.cells)) for row in table.rows[:HEADER_WITHIN]]
    if (start := next((place for place, keys in enumerate(headings) if "score" in keys), None)) is None:
        return
    columns = {key: column for column, key in enumerate(headings[start])}
    if lacking := [key for key in NEEDED if key not in columns]:
        message = f"no column is headed {quote(lacking[0])}. A table of scores needs id, step and score."
        raise HandfitError(message, table.name, table.rows[start].line)
    for row in table.rows[start + 1 :]:
        student, step, score, comment, code = (row.get(columns.get(key)) for key in (*NEEDED, "comment", "code"))
        if "".join(row.cells[len(headings[start]) :]).strip():
            raise HandfitError("this row has more cells than the heading. Write 1.5, not 1,5.", table.name, row.line)
        if score and not SCORE.fullmatch(score):
            raise HandfitError(f"{quote(score)} is not a score. Give a number, or nothing.", table.name, row.line)
        if score:
            yield ScoreRow(table.name, row.line, student, step, float(score.replace(",", ".")), comment, code)
