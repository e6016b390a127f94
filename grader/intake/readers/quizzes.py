"""What the readers of quiz reports share: each row as an attempt, with a sheet and the data that were drawn for it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.rosters import Layout
from handfit.core.errors import HandfitError
from handfit.core.model.steps import Kind
from handfit.core.tables.tables import HEADER_WITHIN, Row, Table, heading_key
from handfit.core.text.phrases import counted, paragraph
from handfit.core.text.safe import quote
from handfit.grader.answers import reasons
from handfit.grader.answers.sheets import Answer, Sheet
from handfit.grader.intake.contents import Contents
from handfit.grader.intake.quiz_questions import Question, Questions, answers_by_step, earns_its_marks, may_be_cut
from handfit.grader.intake.readers.forms import REPLACED, row_item, row_source
from handfit.grader.intake.responses import read_times
from handfit.grader.intake.store import key
from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Attempt, File, Item, Part, Sender

NO_QUESTION = "it has no question that `handfit export` wrote."


class Response(NamedTuple):
    """One question of an attempt: its text, and the cell that holds all that was typed into it."""

    question: str
    cell: str


class Sitting(NamedTuple):
    """A row of a report that is an attempt. `started` is as the report has it, if it does."""

    row: Row
    sender: Sender | None
    responses: Sequence[Response]
    finished: bool = True
    started: str = ""


class Report(NamedTuple):
    """A service's report. `split` gives what each blank of a question holds, from its cell.

    The rows of the `layout` that are no `sittings` are passed over. With a `trouble`, no row's answers can be read.
    """

    name: str
    layout: Layout
    sittings: Sequence[Sitting]
    split: Callable[[Question, str], list[Answer]]
    trouble: str = ""


class Taken(NamedTuple):
    """An attempt at a quiz. `when` is the same for it in every download."""

    attempt: Attempt
    file: File
    when: tuple[str, ...]
    finished: bool


def possible_headings(table: Table) -> Iterator[tuple[int, list[str]]]:
    """The place and the keys of each row that has only titles above it. Further down, a student may have typed it."""
    for start, row in enumerate(table.rows[:HEADER_WITHIN]):
        yield start, [heading_key(cell) for cell in row.cells]
        if len(row.filled) > 2:
            return


def not_told_apart(cell: str) -> Answer:
    """Stands for each answer that cannot be picked out of its cell."""
    return Answer(cell, doubt=reasons.NOT_TOLD_APART)


def cut_short(question: Question, sure: Sequence[Answer], cell: str) -> list[Answer]:
    """The answers of a cell that ends at a typed `<`. Those in the blanks before that one are `sure`."""
    return [*sure, *[Answer(cell, doubt=reasons.AFTER_A_BOUND)] * (len(question.blanks) - len(sure))]


def read_report(report: Report, table: Table, file: File, item: Item, contents: Contents) -> Iterator[Attempt | Taken]:
    assignment, layout = contents.assignment, report.layout
    sittings = {sitting.row.line: sitting for sitting in report.sittings}
    times = read_times(layout, assignment.zone, assignment.due_time)
    reader = _Reader(report, assignment)
    taken = []
    for row in (row for row in table.rows if row is not layout.header):
        source = row_source(item, table, row)
        if not (sitting := sittings.get(row.line)):
            yield Attempt([row_item(file, source, row).passed_over("it is no attempt at the quiz.")])
            continue
        time = row.get(layout.columns.get("time"))
        when = tuple(" ".join(text.split()) for text in (sitting.started, time))
        own = reader.read(sitting, Item(source, part=Part.ROW, file=file))
        attempt = Attempt([replace(own, keys=(_key(sitting, when, own.sheet),))], sitting.sender, from_quiz=True)
        if sitting.finished:
            attempt = attempt.timed(times.get(row.line, ()), assignment.due_time, quote(time))
        taken.append(Taken(attempt, file, when, sitting.finished))
    if taken and all(one.attempt.items[0].reason == NO_QUESTION for one in taken):
        yield Attempt([replace(item, reason=f"it is {report.name}, but {NO_QUESTION}")])
        return
    others = "Its other questions were not marked." if reader.met_other_questions else ""
    yield Attempt(
        [item.settled(Fate.COUNTED, paragraph(f"{report.name}, of {counted(len(taken), 'attempt')}.", others))]
    )
    yield from taken


def _key(sitting: Sitting, when: tuple[str, ...], sheet: Sheet | None) -> str:
    """A decision on an attempt holds in a later download, whatever its place or the service's score for it."""
    codes = sorted(variant.code for variant in sheet.drawn.values()) if sheet else []
    cells = sorted(response.cell for response in sitting.responses)
    described = repr((sitting.sender and sitting.sender.account, when, codes, cells))
    return key("attempt", sha256(described.encode(errors="replace")).hexdigest())


class _Reader:
    """Reads the attempts of one report, and notes whether they have questions of the instructor's own."""

    def __init__(self, report: Report, assignment: Assignment) -> None:
        self.report, self.assignment, self.questions = report, assignment, Questions(assignment)
        self.met_other_questions = False

    def read(self, sitting: Sitting, item: Item) -> Item:
        try:
            return replace(item, sheet=self._sheet(sitting))
        except HandfitError as error:
            return replace(item, reason=error.message)

    def _sheet(self, sitting: Sitting) -> Sheet:
        if self.report.trouble:
            raise HandfitError(self.report.trouble)
        assert self.report.layout.header
        if "".join(sitting.row.cells[len(self.report.layout.header.cells) :]).strip():
            raise HandfitError("it has more cells than the heading. Download the report again, and give it as it is.")
        sheet = Sheet.blank(len(self.assignment.exercises))
        for text, cell in sitting.responses:
            if not (question := self.questions.recognised(text)):
                self.met_other_questions = True
                continue
            index = question.variant.index
            if index in sheet.drawn:
                raise HandfitError(f"it has two questions for problem {index + 1}, and only one can be marked.")
            sheet.drawn[index] = question.variant
            sheet.answers[index] = self._answers(question, cell, sitting.finished)
        if not sheet.drawn:
            raise HandfitError(NO_QUESTION)
        for method, answers in zip(self.assignment.methods, sheet.answers, strict=True):
            for step in (step for step in method.asked if step.id not in answers and step.kind is not Kind.BY_HAND):
                has_points = method.points[step.id]
                answers[step.id] = Answer("", doubt=reasons.NO_BLANK) if has_points else Answer("", left_out=True)
        return sheet

    def _answers(self, question: Question, cell: str, finished: bool) -> dict[str, Answer]:
        """Both services take `<` for the start of a tag. If it was in the last blank, no count of blanks shows that."""
        blanks = question.blanks
        if not finished:
            return answers_by_step(question, [Answer("", doubt=reasons.NOT_SUBMITTED)] * len(blanks))
        typed = self.report.split(question, cell)
        answers, step, last = answers_by_step(question, typed), blanks[-1], typed[-1]
        is_attempted = len(typed) == 1 or any(answer.text for answer in typed)
        may_be_bound = step.kind is Kind.PROBABILITY and not last.doubt and may_be_cut(step, last.text)
        if is_attempted and may_be_bound and not earns_its_marks(question, step, answers):
            answers[step.id] = last._replace(doubt=reasons.BOUND_LOST)
        return answers


def across_downloads(taken: Iterable[Taken]) -> Iterator[Attempt]:
    """Each attempt, unless another row of the same sender leaves no need for it."""
    by_sender: dict[Sender, list[Taken]] = defaultdict(list)
    for one in taken:
        if one.attempt.sender:
            by_sender[one.attempt.sender].append(one)
        else:
            yield one.attempt
    for own in by_sender.values():
        for one in own:
            settled = next(filter(None, (_settled_by(one, other) for other in own)), None)
            yield Attempt([settled]) if settled else one.attempt


def _settled_by(one: Taken, other: Taken) -> Item | None:
    (item,) = one.attempt.items
    if other.finished and not one.finished:
        return item.passed_over("it was not submitted, and another attempt was.")
    if one.when != other.when or one.file.digest == other.file.digest:
        return None
    if other.attempt.sheets and not item.sheet:
        return item.settled(Fate.SUPERSEDED, "another download has this attempt with its questions.")
    given_again = one.file.place == other.file.place and one.file.run < other.file.run
    return item.settled(Fate.SUPERSEDED, REPLACED) if given_again and other.attempt.sheets else None
