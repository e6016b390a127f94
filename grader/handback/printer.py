"""Each student's feedback as a PDF: their own form with marks in its margin, or else pages of its own."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.printed_names import as_printed
from handfit.core.errors import HandfitError
from handfit.core.files.isolated import isolated
from handfit.core.files.packs import pack
from handfit.core.files.parallel import Progress, in_parallel
from handfit.core.files.pdf import compile_pdf, needs_system_fonts
from handfit.core.files.rendering import Renderer, forget_templates
from handfit.grader.grading import Graded
from handfit.grader.handback.composing import compose
from handfit.grader.handback.legible import NO_LETTER, legible
from handfit.grader.handback.margins import margin_values
from handfit.grader.handback.owners import own_pdfs
from handfit.grader.handback.surveying import survey
from handfit.grader.intake import store
from handfit.grader.reports.feedback_page import feedback_values
from handfit.grader.results.records import StudentResult
from handfit.grader.students.attempts import File

SECONDS_EACH, SECONDS_FOR_A_FORM = 0.02, 0.1
PROBLEMS_IN_A_PART = 50
TASK = "Printing"


class Job(NamedTuple):
    """`file` has the name and digest of a PDF to mark up. Only its worker reads it, since files can be large."""

    result: StudentResult
    worksheet: Student
    file: tuple[str, str] | None = None


class Printed(NamedTuple):
    """The PDF of some `students`, and the ids of those whose text `lacks_letters`, or whose form is `not_marked_up`."""

    pdf: bytes
    students: list[str]
    lacks_letters: list[str]
    not_marked_up: Sequence[str] = ()


def singly(graded: Graded, results: Sequence[StudentResult], progress: Progress) -> Iterator[Printed]:
    """A PDF for each result, in order."""
    files, withheld = own_pdfs(graded, results)
    jobs = [
        Job(result, graded.worksheets[result.id], (file.name, file.digest) if (file := files.get(result.id)) else None)
        for result in results
    ]
    seconds = len(graded.assignment.exercises) * (SECONDS_EACH + SECONDS_FOR_A_FORM * len(files) / max(1, len(jobs)))
    make = partial(_single_printer, graded.assignment.without_class(), graded.folder)
    for printed in in_parallel(make, jobs, seconds, TASK, progress):
        yield printed._replace(not_marked_up=printed.students) if printed.students[0] in withheld else printed


def in_packs(graded: Graded, results: Sequence[StudentResult], progress: Progress) -> Iterator[Printed]:
    """The parts of one pack, in order. Nobody's own form is in it, so that all its pages are of one size."""
    jobs = [Job(result, graded.worksheets[result.id]) for result in results]
    size = max(1, PROBLEMS_IN_A_PART // len(graded.assignment.exercises))
    groups = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    make = partial(_pack_printer, graded.assignment.without_class(), graded.folder)
    return in_parallel(make, groups, SECONDS_EACH * PROBLEMS_IN_A_PART, TASK, progress)


def _single_printer(assignment: Assignment, folder: Path) -> Callable[[Job], Printed]:
    return _Printer(assignment, folder).single


def _pack_printer(assignment: Assignment, folder: Path) -> Callable[[Sequence[Job]], Printed]:
    return _Printer(assignment, folder).packed


class _Printer:
    def __init__(self, assignment: Assignment, folder: Path) -> None:
        self.assignment, self.folder = assignment, folder
        self.render = Renderer("pdf", Assignment.templates(folder))
        if self.render.own:
            forget_templates()

    def single(self, job: Job) -> Printed:
        values, who = self._values(job), [job.result.id]
        file = self._files[job.file] if job.file else None
        content = file.read() if file else b""
        try:
            form = isolated(survey, content, file.name) if file else None
        except HandfitError:
            return self._compiled("feedback.typ", values, who)._replace(not_marked_up=who)
        if not form:
            return self._compiled("feedback.typ", values, who)
        margins = margin_values(form, self.assignment.methods, values["problems"])
        notes = self._compiled("marked_form.typ", values | margins, who)
        try:
            return notes._replace(pdf=isolated(compose, content, form.pages, notes.pdf))
        except HandfitError:
            return self._compiled("feedback.typ", values, who)._replace(not_marked_up=who)

    def packed(self, jobs: Sequence[Job]) -> Printed:
        sheets = {job.result.id: self.render("feedback.typ", **self._values(job)) for job in jobs}
        title, system_fonts = legible(self.assignment.title), any(map(needs_system_fonts, sheets.values()))
        pdf = pack(self.render, title, self.assignment.paper, list(sheets.values()), system_fonts)
        return Printed(pdf, list(sheets), [who for who, source in sheets.items() if NO_LETTER in source])

    @cached_property
    def _files(self) -> dict[tuple[str, str], File]:
        return {(file.name, file.digest): file for delivery in store.kept(self.folder) for file in delivery}

    def _values(self, job: Job) -> dict[str, Any]:
        assignment, named = self.assignment, as_printed(Student(job.result.id, job.result.name))
        values: dict[str, Any] = legible(feedback_values(assignment, job.worksheet, job.result))
        student = {"id": named.id, "name": named.name}
        return values | {"student": student, "paper": assignment.paper, "compact": assignment.compact}

    def _compiled(self, template: str, values: dict[str, Any], who: list[str]) -> Printed:
        source = self.render(template, **values)
        pdf = compile_pdf(source, needs_system_fonts(source), self.render.own)
        return Printed(pdf, who, who if NO_LETTER in source else [])
