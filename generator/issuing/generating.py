"""Issue an assignment: draw each student's data, and write the assignment folder."""

import re
import secrets
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.directory import Directory, fold
from handfit.core.assignments.enrolling import enrol_all
from handfit.core.assignments.folder import (
    EXPORTS,
    INSTRUCTOR,
    KEY,
    OWN_TEMPLATES,
    RECORD,
    SOLUTIONS,
    VERSIONS,
    version_solution,
)
from handfit.core.assignments.printed_names import font_notes
from handfit.core.assignments.rosters import Roster, read_roster
from handfit.core.assignments.versions import given_out
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.limits import MAX_STUDENTS
from handfit.core.model.problem import Problem
from handfit.core.model.reference import Reference
from handfit.core.tables.tables import csv_bytes
from handfit.core.text.phrases import listed
from handfit.core.text.safe import quote
from handfit.generator.authoring.exercise_files import ExerciseFile, read_exercise
from handfit.generator.data.drawing import Drawer, Impossible
from handfit.generator.data.scratch_rule import with_scratch_rule
from handfit.generator.data.screening import Screen
from handfit.generator.data.versions import draw_versions
from handfit.generator.documents.student_files import Documents, check_fonts, instructors_text
from handfit.generator.issuing.reissuing import adopt
from handfit.generator.issuing.revising import checked_edits, with_letters_kept

FORMS = ("pdf", "html", "md")
SECONDS = {"pdf": 0.025, "html": 0.002, "md": 0.002}
DRIFT_SAMPLE = 10
DRIFTING = (
    "Going on with rounded answers can move {labels} more than 10% from the exact value. "
    "It will be marked right; raise `decimals` or `figures` to prevent it."
)
BLURRED = (
    "The asked digits of {labels} are too few to show the margin, so a wrong t could earn the mark. "
    "Raise `decimals` or `figures`, and issue to a new folder."
)


@dataclass(frozen=True)
class Issued:
    """What `generate` did. `drawn` has the ids that got new data, and `notes` what the instructor should know."""

    assignment: Assignment
    folder: Path
    drawn: list[str]
    notes: list[str]


def generate(
    exercise: PathLike,
    out: PathLike,
    *,
    roster: PathLike | Sequence[PathLike] = (),
    count: int | None = None,
    seed: str | int | None = None,
    formats: Sequence[str] | None = None,
    solutions: Sequence[str] | None = None,
    redraw: Sequence[str] = (),
    templates: PathLike | None = None,
    url: str | None = None,
    progress: Progress = quietly,
) -> Issued:
    """Issue an exercise, given by path or bundled name, to a `roster` or to `count` numbered students.

    If `out` already holds the assignment, new students are added, edits that are safe apply, and nobody's data
    changes except those named in `redraw`. Further rosters add identifiers to the students of the first, unless
    they are other sections. An exercise with versions needs no students yet.
    `formats` and `solutions` are any of pdf, html and md. `url` is where the self-check page is posted.
    """
    source, folder = read_exercise(exercise), Path(out)
    rosters = [
        read_roster(Path(path), source.assignment.version_letters)
        for path in ([roster] if not isinstance(roster, Sequence) or isinstance(roster, str) else roster)
    ]
    again = (folder / RECORD).exists()
    has_versions = bool(source.assignment.version_count)
    if (rosters and count is not None) or not (rosters or count is not None or again or has_versions):
        raise HandfitError("give either a class list with --roster FILE, or a number of students with --count N.")
    if redraw and has_versions:
        raise HandfitError(
            "students share their versions, so nobody can be redrawn. To move a student, give a roster with a column "
            "`version`. For new data, issue a new assignment with another --out."
        )
    if count is not None and not 0 < count <= MAX_STUDENTS:
        raise HandfitError(f"--count must be from 1 to the limit of {MAX_STUDENTS:,} students.")
    if not again and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise HandfitError(
            "this is not an assignment folder, and it is not empty. Give a new folder with --out.", folder
        )
    if templates and not Path(templates).is_dir():
        raise HandfitError("there is no such folder of templates.", templates)
    lists = rosters or [Roster("--count", [Student(f"s{number:03}") for number in range(1, (count or 0) + 1)], [])]

    def issue(source: ExerciseFile, earlier: Assignment, draft: Path) -> Issued:
        assignment = _settled(earlier, source.assignment, seed, formats, solutions, url)
        students, roster_notes = enrol_all(earlier.students, lists)
        if len(students) > MAX_STUDENTS:
            raise HandfitError(f"the class would pass the limit of {MAX_STUDENTS:,} students.")
        assignment = replace(assignment, students=tuple(students))
        assignment, drawn = (
            _with_versions(assignment, source) if has_versions else _drawn(assignment, source, redraw, progress)
        )
        if not again:
            problems = zip(*(holder.problems for holder in assignment.worksheets), strict=True)
            assignment = replace(
                assignment, exercises=tuple(map(with_scratch_rule, assignment.exercises, problems, strict=True))
            )
        if templates:
            shutil.copytree(templates, draft / OWN_TEMPLATES, ignore=shutil.ignore_patterns(".*"))
        notes = _write(assignment, draft, Assignment.templates(draft) or Assignment.templates(folder), progress)
        return Issued(assignment, folder, drawn, [*source.notes, *roster_notes, *_precision_notes(assignment), *notes])

    if not again:
        with disk.new_folder(folder) as draft:
            first = replace(source.assignment, seed=secrets.token_hex(16) if seed is None else str(seed))
            return issue(source, first, draft)
    with disk.locked(folder), disk.scratch(folder / ".draft") as draft:
        earlier = Assignment.load(folder)
        if earlier.timezone != source.assignment.timezone:  # The zone was fixed at issue, wherever this is run.
            source = read_exercise(exercise, earlier.timezone)
        source = checked_edits(earlier, source)
        issued = issue(source, with_letters_kept(earlier, source.assignment), draft)
        redrawn = [student.id for student in issued.assignment.replaced[len(earlier.replaced) :]]
        before = {student.id: student.version for student in earlier.students}
        moved = [s.id for s in issued.assignment.students if before.get(s.id, s.version) != s.version]
        issued.notes.extend(adopt(draft, folder, redrawn, moved))
        if issued.assignment.exercises != earlier.exercises and any((folder / EXPORTS).glob("*")):
            issued.notes.append(f"What is in {EXPORTS}/ is from before this edit. Export it again.")
        return issued


def _settled(
    earlier: Assignment, edited: Assignment, seed: str | int | None,
    formats: Sequence[str] | None, solutions: Sequence[str] | None, url: str | None,
) -> Assignment:  # fmt: skip
    """The assignment with this run's options, and the earlier run's where none are given."""
    if seed is not None and str(seed) != earlier.seed:
        raise HandfitError(
            "the assignment was issued with another seed. Leave out --seed, or give a new folder with --out."
        )
    if unknown := [form for form in (*(formats or ()), *(solutions or ())) if form not in FORMS]:
        raise HandfitError(f"{quote(unknown[0])} is not a format. Use any of {listed(FORMS)}, or else none.")
    if url and not re.fullmatch(r"https?://[^\s<>\"#\\]{1,300}", url):
        raise HandfitError(f"{quote(url)} is not a web address. Give the self-check page's, starting with https://.")
    if solutions is None and formats is not None and bool(formats) != bool(earlier.formats):
        solutions = ("html",) if formats else ()
    return replace(
        edited, seed=earlier.seed, replaced=earlier.replaced, versions=earlier.versions, url=url or earlier.url,
        first_title=earlier.first_title or earlier.title,
        formats=earlier.formats if formats is None else tuple(dict.fromkeys(formats)),
        solutions=earlier.solutions if solutions is None else tuple(dict.fromkeys(solutions)),
    )  # fmt: skip


def _drawn(
    assignment: Assignment, source: ExerciseFile, redraw: Sequence[str], progress: Progress
) -> tuple[Assignment, list[str]]:
    """Give data to each student who has none, or who is to be redrawn."""
    students = {student.id: student for student in assignment.students}
    directory = Directory(assignment.students if redraw else ())
    replaced = [students[id_] for id_ in dict.fromkeys(directory.one(name).id for name in redraw)]
    for student in replaced:
        students[student.id] = replace(student, problems=(), redraws=student.redraws + 1)
    waiting = sorted((student for student in students.values() if not student.problems), key=lambda student: student.id)
    problems: dict[str, list[Problem]] = {student.id: [] for student in waiting}
    for index, exercise in enumerate(assignment.exercises if waiting else ()):
        issued = (s.problems[index] for s in (*assignment.students, *assignment.replaced) if s.problems)
        names = [f"{assignment.seed}\n{index}\n{fold(student.id)}\n{student.redraws}" for student in waiting]
        try:
            for student, problem in zip(waiting, Drawer(exercise, issued).draw_all(names, progress), strict=True):
                problems[student.id].append(problem)
        except Impossible as error:
            raise source.error(index, error.key, error.message) from None
    students |= {student.id: replace(student, problems=tuple(problems[student.id])) for student in waiting}
    return replace(assignment, students=tuple(students.values()), replaced=(*assignment.replaced, *replaced)), list(
        problems
    )


def _with_versions(assignment: Assignment, source: ExerciseFile) -> tuple[Assignment, list[str]]:
    """Draw the versions, unless they are issued already, and give one to each student who has none."""
    versions, letters = assignment.versions, assignment.version_letters
    if not versions:
        problems = []
        for index, exercise in enumerate(assignment.exercises):
            names = [f"{assignment.seed}\n{index}\nversion {letter}" for letter in letters]
            try:
                problems.append(draw_versions(exercise, names))
            except Impossible as error:
                raise source.error(index, error.key, error.message) from None
        versions = tuple(
            Student("", problems=own, version=letter)
            for letter, own in zip(letters, zip(*problems, strict=True), strict=True)
        )
    new = [student.id for student in assignment.students if not student.problems]
    return replace(assignment, versions=versions, students=tuple(given_out(assignment.students, versions))), new


def _writer(assignment: Assignment, draft: Path, own: Path | None) -> Callable[[Student], list[str]]:
    """Students who share a version share its solution too."""
    documents = Documents(replace(assignment, solutions=()) if assignment.versions else assignment, own)

    def write(student: Student) -> list[str]:
        """Write the files of a student or of a version, and return their row of the key."""
        references = [Reference(*pair) for pair in zip(assignment.methods, student.problems, strict=True)]
        files, letter = documents.files(student, references), student.version
        if not student.id:
            files = {f"{VERSIONS}/{letter}/{Path(path).name}": content for path, content in files.items()}
            for form in assignment.solutions:
                stem = f"{INSTRUCTOR}/{SOLUTIONS}/{version_solution(letter)}"
                files |= documents.solution(student, references, form, stem)
        for path, content in files.items():
            disk.write(draft / path, content)
        who = [student.id or letter, student.name, letter] if letter else [student.id, student.name]
        return [*who, *(key.answer(step) for key in references for step in key.method.asked)]

    return write


def _write(assignment: Assignment, draft: Path, own: Path | None, progress: Progress) -> list[str]:
    printed = "pdf" in (*assignment.formats, *assignment.solutions)
    if printed:
        check_fonts(instructors_text(assignment))
    seconds = 0.0004 + sum(SECONDS[form] for form in (*assignment.formats, *assignment.solutions * 2))
    make = partial(_writer, assignment.without_class(), draft, own)
    holders = (*assignment.versions, *assignment.students)
    rows = list(in_parallel(make, holders, seconds * len(assignment.exercises), "Writing", progress))
    if assignment.formats or assignment.solutions:
        headings = ["id", "name", *(["version"] if assignment.versions else []), *assignment.labels()]
        # The versions stand in for the students until there are any.
        disk.write(draft / INSTRUCTOR / KEY, csv_bytes([headings, *(rows[len(assignment.versions) :] or rows)]))
    disk.replace(draft / RECORD, assignment.dumps())
    return font_notes(assignment.students) if printed else []


def _precision_notes(assignment: Assignment) -> Iterator[str]:
    """Say where the asked digits are too few for over a third of a sample of the class."""
    for index, exercise in enumerate(assignment.exercises):
        screens = [Screen(exercise, holder.problems[index]) for holder in assignment.worksheets[:DRIFT_SAMPLE]]
        for find, note in ((Screen.drifting, DRIFTING), (Screen.blurred, BLURRED)):
            counts = Counter(step for screen in screens for step in find(screen))
            if steps := [step.id for step in exercise.method.asked if 3 * counts[step.id] > len(screens)]:
                yield note.format(labels=listed(quote(assignment.label(index, step)) for step in steps))
