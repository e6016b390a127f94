"""Moodle's Responses report: a row for each attempt, with the columns `Question 1` and `Response 1` for each slot."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from handfit.core.assignments.directory import Directory, fold
from handfit.core.assignments.rosters import Layout
from handfit.core.tables.tables import Row, Table
from handfit.grader.answers.sheets import Answer
from handfit.grader.intake.quiz_questions import Question, chosen_option, may_be_cut
from handfit.grader.intake.readers.quizzes import (
    Report,
    Response,
    Sitting,
    cut_short,
    not_told_apart,
    possible_headings,
)
from handfit.grader.students.attempts import Sender

SERVICE = "Moodle quiz"
SLOT = re.compile(r"(question|response|rightanswer)(\d\w*)")
FIRST_LABEL = re.compile(r"([^\d;:]{0,30})1([^\d;:]{0,20}:)")
"""As `part 1:`. It is in the language that the student used, so it can differ from row to row."""
NOTHING = ("", "-", "'-")
NO_TEXT = (
    "the report does not say which data were drawn. Under Results > Responses in Moodle, tick 'question text' and "
    "'response', choose Show report, and download it again."
)


def responses_report(table: Table, directory: Directory) -> Report | None:
    for start, keys in possible_headings(table):
        slots = {(found[1], found[2]): column for column, key in enumerate(keys) if (found := SLOT.fullmatch(key))}
        if not (slots and "completed" in keys and {"status", "state"} & set(keys)):
            continue
        layout = Layout.under(table, start, without=slots.values())
        layout = replace(layout, columns={**layout.columns, "time": keys.index("completed")})
        started = next((column for column, key in enumerate(keys) if key in ("started", "startedon")), None)
        pairs = [
            (slots.get(("question", slot)), slots.get(("response", slot)))
            for slot in dict.fromkeys(slot for _, slot in slots)
        ]
        sittings = []
        for row in layout.body:
            responses = [Response(row.get(question), row.get(response)) for question, response in pairs]
            completed = _has_digit(row.get(layout.columns["time"]))
            has_text = any(text not in NOTHING for response in responses for text in response)
            if (completed or has_text or _has_digit(row.get(started))) and row.cells != table.rows[start].cells:
                # An attempt that is submitted has no responses until Moodle has graded it.
                finished = completed and any(response.cell not in NOTHING for response in responses)
                sittings.append(Sitting(row, _sender(row, layout, directory), responses, finished, row.get(started)))
        trouble = NO_TEXT if any(None in pair for pair in pairs) else ""
        return Report("Moodle's Responses report", layout, sittings, _split, trouble)
    return None


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _sender(row: Row, layout: Layout, directory: Directory) -> Sender | None:
    """A site may show no identifier. Then the rows of namesakes must not be taken for one person's."""
    identifiers, name = layout.identifiers(row), layout.name(row)
    account = identifiers.get("email") or next(iter(identifiers.values()), name)
    if not identifiers and len(directory.named(name)) > 1:
        account = f"{name}, {row.get(layout.columns['time'])}, line {row.line}"
    return Sender(SERVICE, fold(account), identifiers, name) if account else None


def _split(question: Question, cell: str) -> list[Answer]:
    """A cell reads `part 1: 3.5; part 2: ; part 3: 4`, and Moodle escapes nothing that is typed.

    So a label may be a student's. An answer is sure only if it lies between the same two labels whether the earliest
    that fit are taken, or the latest.
    """
    steps = question.blanks
    doubtful = [not_told_apart(cell)] * len(steps)
    if not (first := FIRST_LABEL.match(cell)):
        return doubtful
    labels = list(re.finditer(rf"(?:^|;\s*){re.escape(first[1])}(\d{{1,4}}){re.escape(first[2])}", cell))
    if _is_cut_at_a_bound(question, labels, cell):
        sure = _between(labels, cell)[:-1]
        kept = [
            chosen_option(question, step, Answer(cell[own].strip())) for step, own in zip(steps, sure, strict=False)
        ]
        return cut_short(question, kept, cell)
    numbers = range(1, len(steps) + 1)
    earliest = _fitted(labels, numbers)
    latest = [*labels[:1], *reversed(_fitted(reversed(labels), numbers[:0:-1]))]
    if len(earliest) < len(steps) or any(int(label[1]) == len(steps) + 1 for label in labels):
        return doubtful  # The cell was cut short, or blanks were added to the question or taken out.
    answers = []
    for step, own, other, doubt in zip(steps, _between(earliest, cell), _between(latest, cell), doubtful, strict=True):
        is_sure = own == other and not any(own.start <= label.start() < own.stop for label in labels)
        answers.append(chosen_option(question, step, Answer(cell[own].strip())) if is_sure else doubt)
    return answers


def _is_cut_at_a_bound(question: Question, labels: Sequence[re.Match[str]], cell: str) -> bool:
    """Moodle strips tags from a download, and takes all from `<0.001` to the end of the cell for one."""
    steps, numbers = question.blanks, [int(label[1]) for label in labels]
    if not 0 < len(labels) < len(steps) or numbers != list(range(1, len(labels) + 1)):
        return False
    return may_be_cut(steps[len(labels) - 1], cell[labels[-1].end() :].strip())


def _fitted(labels: Iterable[re.Match[str]], numbers: Sequence[int]) -> list[re.Match[str]]:
    """The first labels that have these numbers in turn, as far as they go."""
    found: list[re.Match[str]] = []
    for label in labels:
        if len(found) < len(numbers) and int(label[1]) == numbers[len(found)]:
            found.append(label)
    return found


def _between(labels: Sequence[re.Match[str]], cell: str) -> list[slice]:
    ends = [*(label.start() for label in labels[1:]), len(cell)]
    return [slice(label.end(), end) for label, end in zip(labels, ends, strict=True)]
