"""Canvas's Student Analysis of a Classic Quiz.

Each question that anyone drew has two columns: the answers, under `ID: TEXT`, and the points. Both are empty in the row
of a student who drew another.
"""

import re

from handfit.core.assignments.rosters import Layout
from handfit.core.tables.tables import Row, Table
from handfit.grader.answers.sheets import Answer
from handfit.grader.intake.quiz_questions import Question, may_be_cut
from handfit.grader.intake.readers.canvas import NAMED
from handfit.grader.intake.readers.quizzes import (
    Report,
    Response,
    Sitting,
    cut_short,
    not_told_apart,
    possible_headings,
)
from handfit.grader.students.attempts import Sender

QUESTION = re.compile(r"\s*\d+:")
SEPARATOR = re.compile(r"(?<!\\),")
KINDS = {"name": "name", "id": "lms_id", "sisid": "id", "submitted": "time"}
NEW_QUIZZES = (
    "it is a report of Canvas's New Quizzes, whose way of listing several blanks is not documented, so it cannot be "
    "read safely. Import the quiz as a Classic Quiz."
)


def is_from_new_quizzes(table: Table) -> bool:
    return any({"itemid", "itemtype", "earnedpoints"} <= set(keys) for _, keys in possible_headings(table))


def student_analysis(table: Table) -> Report | None:
    for start, keys in possible_headings(table):
        header, body = table.rows[start], table.rows[start + 1 :]
        questions = [column for column, cell in enumerate(header.cells) if QUESTION.match(cell)]
        if {"submitted", "ncorrect"} <= set(keys) or (questions and {"sectionid", "submitted"} <= set(keys)):
            layout = Layout(header, {kind: keys.index(key) for key, kind in KINDS.items() if key in keys}, body)
            rows = (row for row in body if row.cells != header.cells)
            sittings = [sitting for row in rows if (sitting := _sitting(row, header, layout, questions)).responses]
            return Report("Canvas's Student Analysis", layout, sittings, _split)
    return None


def _sitting(row: Row, header: Row, layout: Layout, questions: list[int]) -> Sitting:
    """The points are filled in for a drawn question even if nothing was typed."""
    identifiers, name = layout.identifiers(row), layout.name(row)
    account = identifiers.get("lms_id") or identifiers.get("id")
    responses = [
        Response(header.get(column), row.get(column)) for column in questions if row.get(column) or row.get(column + 1)
    ]
    return Sitting(row, Sender(NAMED, account, identifiers, name) if account else None, responses)


def _split(question: Question, cell: str) -> list[Answer]:
    """Commas part the answers, and a typed comma has a backslash before it. A typed backslash has no escape.

    So an answer that ends in one swallows a comma. Then there are too few answers, and none has a sure place.
    There are too few also if the cell ends at a `<`, but then those before it are in their places.
    """
    count = len(question.blanks)
    is_untouched = not cell and not may_be_cut(question.blanks[0], cell)
    texts = [""] * count if is_untouched else SEPARATOR.split(cell.removeprefix("'"))
    answers = [Answer(text.replace("\\,", ",").strip()) for text in texts]
    if len(answers) == count:
        return answers
    lacks_more_than_commas = len(answers) + cell.count("\\,") < count
    if lacks_more_than_commas and may_be_cut(question.blanks[len(answers) - 1], answers[-1].text):
        return cut_short(question, answers[:-1], cell)
    return [not_told_apart(cell)] * count
