"""Turn worksheets and solutions into files."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from handfit.core.assignments.answer_sheet import answer_sheet, check_lines
from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.folder import ANSWERS, INSTRUCTOR, SOLUTIONS, STUDENTS
from handfit.core.assignments.hashed_ids import public_salt
from handfit.core.assignments.printed_names import as_printed
from handfit.core.errors import HandfitError
from handfit.core.files.disk import safe_name
from handfit.core.files.pdf import compile_pdf, drawable, needs_system_fonts
from handfit.core.files.rendering import Renderer, forget_templates
from handfit.core.model.reference import Reference
from handfit.core.model.settings import Mode
from handfit.core.text.safe import printable
from handfit.generator.documents import pdf_form
from handfit.generator.documents.page_parts import blank_sheet, saved_as
from handfit.generator.documents.solutions import solution_values
from handfit.generator.documents.worksheets import Worksheets
from handfit.generator.regression.plots import Picture
from handfit.generator.regression.software import data_csv

Files = dict[str, str | bytes]


def _pictures(problems: Sequence[dict[str, Any]], *more: object) -> Iterator[Picture]:
    values = (value for problem in problems for value in (*problem.values(), *problem["plots"]))
    return (value for value in (*more, *values) if isinstance(value, Picture))


def document(render: Renderer, template: str, stem: str, values: dict[str, Any], text: str = "") -> Files:
    """A rendered template as files. Markdown has its pictures beside it. `text` is the users' text in it."""
    source = render(template, **values, stem=Path(stem).name)
    if render.form == "pdf":
        return {f"{stem}.pdf": compile_pdf(source, needs_system_fonts(text), render.own)}
    pictures = _pictures(values["problems"], values.get("qr_code")) if render.form == "md" else ()
    return {f"{stem}.{render.format.suffix}": source, **{f"{stem}-{picture.name}": picture.svg for picture in pictures}}


def instructors_text(assignment: Assignment) -> str:
    """All the instructor's own text that a PDF prints."""
    texts = [assignment.title]
    for e in assignment.exercises:
        texts += [e.title, e.story, e.x.heading, e.y.heading, *e.labels.values(), *e.wording.values()]
        texts += [text for part in e.own_parts for text in (part.id, part.guide, *part.options)]
    return " ".join(texts).replace("\n", " ")


def check_fonts(text: str) -> None:
    if not drawable(text):
        raise HandfitError(
            "no font on this computer draws all the letters of the text. Install one, or use `--format html`."
        )


class Documents:
    """Everything that is written for each student of an assignment."""

    def __init__(self, assignment: Assignment, own: Path | None = None) -> None:
        self.assignment, self.own = assignment, own
        if own:
            forget_templates()
        self.worksheets = cache(lambda form: Worksheets(assignment, Renderer(form, own)))

    @cached_property
    def _letters(self) -> str:
        return "".join(set(instructors_text(self.assignment)))

    def files(self, student: Student, references: Sequence[Reference]) -> Files:
        """A student's files by their paths in the assignment folder."""
        assignment, name = self.assignment, safe_name(student.id)
        files: Files = {f"{STUDENTS}/{name}/{ANSWERS}": answer_sheet(assignment, student)}
        for form in assignment.formats:
            files |= self.worksheet(student, form, f"{STUDENTS}/{name}/worksheet")
        if assignment.formats and assignment.mode is not Mode.EXAM:  # `solve` would answer an exam from the file.
            for number, problem in enumerate(student.problems, 1):
                stem = f"data-{number}" if len(student.problems) > 1 else "data"
                if problem.x:
                    files[f"{STUDENTS}/{name}/{stem}.csv"] = data_csv(problem)
        for form in assignment.solutions:
            files |= self.solution(student, references, form, f"{INSTRUCTOR}/{SOLUTIONS}/{name}")
        return files

    def values(self, student: Student, form: str) -> dict[str, Any]:
        url = self.assignment.url
        values = self.worksheets(form).values(_shown(student, form), url and f"{url}#{quote(student.id, safe='')}")
        return values | {"answer_sheet": self._to_fill_in(student)} if form == "html" else values

    def _to_fill_in(self, student: Student) -> dict[str, Any]:
        """What the HTML worksheet's script needs to keep a student's answers and save them as a sheet."""
        assignment = self.assignment
        owner = f"{public_salt(assignment.seed)} {student.id}"
        entry = {"check": check_lines(assignment, student), "savedAs": saved_as(assignment, student, owner)}
        return {"sheet": self._blank_sheet, "entry": entry, "id": student.id}

    @cached_property
    def _blank_sheet(self) -> dict[str, Any]:
        return blank_sheet(self.assignment)

    def text_of(self, *students: Student) -> str:
        return self._letters + "".join(s.name + s.id for s in map(as_printed, students))

    def worksheet(self, student: Student, form: str, stem: str) -> Files:
        render, values = Renderer(form, self.own), self.values(student, form)
        if form != "pdf":
            return document(render, f"worksheet.{render.format.suffix}", stem, values)
        owner = f"id: {printable(student.id)}\n{check_lines(self.assignment, student)}"
        system_fonts = needs_system_fonts(self.text_of(student))
        return {f"{stem}.pdf": pdf_form.worksheet(render, values | {"stem": Path(stem).name}, owner, system_fonts)}

    def solution(self, student: Student, references: Sequence[Reference], form: str, stem: str) -> Files:
        render, assignment, shown = Renderer(form, self.own), self.assignment, _shown(student, form)
        values = {
            "title": assignment.title,
            "subtitle": f"Worked solution for {_whose(shown)}",
            "paper": assignment.paper,
            **solution_values(assignment.exercises, references, render, assignment.compact),
        }
        return document(render, "solution.jinja", stem, values, self.text_of(student) if form == "pdf" else "")


def _whose(student: Student) -> str:
    person = f"{student.name} ({student.id})" if student.name else student.id
    return ", ".join(filter(None, [person, student.version and f"version {student.version}"]))


def _shown(student: Student, form: str) -> Student:
    return as_printed(student) if form == "pdf" else student
