"""Get worksheets to students: on paper, by mail merge, or through Moodle."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from handfit.core import files
from handfit.core.assignment import ANSWERS, RESULTS, STUDENTS, Assignment, Student, feedback_file
from handfit.core.errors import HandfitError, counted, listed
from handfit.core.exported import Exported, destination
from handfit.core.files import PathLike, safe_name
from handfit.core.parallel import Progress, quietly, spread
from handfit.core.rendering import Renderer
from handfit.core.rosters import Directory, moodle_folder, read_roster, roster_layout
from handfit.core.tables import csv_bytes, read_table, xlsx_bytes
from handfit.generator.documents import Documents, check_fonts, font_notes, wording
from handfit.generator.pdf import compile_pdf, free_memory, needs_system_fonts
from handfit.generator.revising import enrol

PROBLEMS_IN_A_FILE = 100


def _packer(assignment: Assignment, own: Path | None) -> Callable[[Sequence[Student]], bytes]:
    documents, render = Documents(assignment, own), Renderer("pdf", own)

    def pack(students: Sequence[Student]) -> bytes:
        sheets = [render("worksheet.typ", **documents.values(student, "pdf")) for student in students]
        source = render("pack.typ", title=assignment.title, paper=assignment.paper, sheets=sheets)
        pdf = compile_pdf(source, needs_system_fonts(documents.text_of(*students)), own)
        free_memory()
        return pdf

    return pack


def export_pack(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """The class's worksheets for two-sided printing. Each student starts on a new leaf, up to 100 to a file."""
    assignment, target = Assignment.load(Path(folder)), destination(folder, out, "pack")
    check_fonts(wording(assignment))
    size = max(1, PROBLEMS_IN_A_FILE // len(assignment.exercises))
    groups = [assignment.students[start : start + size] for start in range(0, len(assignment.students), size)]
    make = partial(_packer, replace(assignment, students=(), replaced=()), Assignment.templates(Path(folder)))
    for number, pdf in enumerate(spread(make, groups, 2, "Printing", progress), 1):
        files.replace(target / f"class-pack-{number:03}.pdf", pdf)
    return Exported(target, [f"{counted(len(groups), 'file')}; print on both sides.", *font_notes(assignment.students)])


def export_entry(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A workbook for typing in paper hand-ins. Its cells are text, so that 3/4 does not become a date."""
    assignment, path = Assignment.load(Path(folder)), destination(folder, out, "entry.xlsx")
    if path.exists():
        raise HandfitError(
            "this workbook already exists, and may have answers in it. Give another name with --out.", path
        )
    rows = [["id", "name", *assignment.labels()], *([student.id, student.name] for student in assignment.students)]
    files.replace(path, xlsx_bytes({"Answers": rows}, as_text=True))
    return Exported(path, ["Type in the answers, then give the workbook to `handfit grade`."])


def _handout(folder: PathLike, student: Student) -> list[Path]:
    """A student's worksheet in the first format that was issued, and their answer sheet."""
    own = Path(folder).resolve() / STUDENTS / safe_name(student.id)
    worksheets = [path for form in ("pdf", "html", "md") if (path := own / f"worksheet.{form}").exists()]
    if not worksheets:
        raise HandfitError(f"{student.id} has no worksheet. Run `handfit generate` again with `--format pdf`.", folder)
    return [worksheets[0], own / ANSWERS]


def export_mailmerge(
    folder: PathLike, out: PathLike | None = None, *, emails: PathLike | None = None, pattern: str | None = None
) -> Exported:
    """A table of each student's address and files, for a mail merge.

    Where the roster had no addresses, they come from a second roster of `emails`, or from a `pattern` such as
    `{login}@example.edu`.
    """
    students: Sequence[Student] = Assignment.load(Path(folder)).students
    if pattern and not ("@" in pattern and ("{login}" in pattern or "{id}" in pattern)):
        raise HandfitError("the pattern must be like {login}@example.edu or {id}@example.edu.")
    if emails:
        students = enrol(students, read_roster(Path(emails)), add=False)
    rows = [["id", "name", "email", "worksheet", "answer_sheet", "feedback"]]
    for student in students:
        login = student.known_as.get("login", "")
        email = student.known_as.get("email") or (login if "@" in login else "")
        if not email and pattern and (login or "{login}" not in pattern):
            email = pattern.replace("{login}", login).replace("{id}", student.id)
        feedback = feedback_file(Path(folder).resolve() / RESULTS, student.id)
        rows.append(
            [student.id, student.name, email, *map(str, _handout(folder, student)), str(feedback) * feedback.exists()]
        )
    missing = [row[0] for row in rows if not row[2]]
    if len(missing) == len(students):
        raise HandfitError(
            "no student has an email address. Give a second roster with --emails, or --pattern {login}@example.edu."
        )
    files.replace(path := destination(folder, out, "mail-merge.csv"), csv_bytes(rows))
    return Exported(path, [f"No address for {listed(missing[:20])}."] if missing else [])


def export_moodle_worksheets(folder: PathLike, worksheet: PathLike, out: PathLike | None = None) -> Exported:
    """A feedback zip that gives each Moodle participant their worksheet. `worksheet` is Moodle's grading worksheet."""
    assignment, layout = Assignment.load(Path(folder)), roster_layout(read_table(Path(worksheet)))
    if "participant" not in layout.columns:
        raise HandfitError("there is no Identifier column. In Moodle, choose Download grading worksheet.", worksheet)
    contents, unknown = {}, []
    for row, student in Directory(assignment.students).listed_in(layout):
        if student is None:
            unknown.append(layout.name(row) or f"line {row.line}")
        for path in _handout(folder, student) if student else ():
            contents[f"{moodle_folder(layout.name(row), layout.identifiers(row)['participant'])}/{path.name}"] = (
                path.read_bytes()
            )
    files.replace(path := destination(folder, out, "moodle-worksheets.zip"), files.zipped(contents))
    return Exported(path, [f"Not on the roster, so left out: {listed(unknown[:20])}."] if unknown else [])
