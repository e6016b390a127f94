"""Grade an assignment folder: take in what is given, mark every student, and write the results."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.folder import FEEDBACK, INSTRUCTOR, KEY, RESULTS, feedback_file
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.files.rendering import Renderer
from handfit.core.tables.tables import csv_bytes, xlsx_bytes
from handfit.grader.intake import store
from handfit.grader.intake.placing import Intake
from handfit.grader.intake.readings import READINGS, ReadDocuments
from handfit.grader.reports import results_file
from handfit.grader.reports.class_report import class_report
from handfit.grader.reports.feedback_page import feedback_page
from handfit.grader.reports.grade_table import grade_rows
from handfit.grader.reports.parts_by_hand import waiting_parts
from handfit.grader.results.records import Entry, Fate, Look, StudentResult
from handfit.grader.students.attempts import File, Submission
from handfit.grader.students.corrections import Corrections
from handfit.grader.students.marker import MarkedStudent, Marker
from handfit.grader.students.overrides import tied

WRITTEN = (results_file.NAME, READINGS, "grades.csv", "grades.xlsx", "report.html", FEEDBACK)
SECONDS_EACH = 0.003
ScoreChange = tuple[str, float | None, float | None]


@dataclass(frozen=True)
class Graded:
    """What `grade` found. `account` says what became of every file, tab and row, and `looks` what waits for a person.

    `worksheets` has the data that each student was marked on, by id. They may be a version's, or a classmate's.
    `changes` has the id, old score and new score of each student whose score moved. A `trial` stored nothing.
    """

    assignment: Assignment
    folder: Path
    students: list[StudentResult]
    looks: list[Look]
    account: list[Entry]
    intake: Intake
    worksheets: Mapping[str, Student]
    changes: list[ScoreChange] = field(default_factory=list)
    trial: bool = False

    def feedback_path(self, student: str) -> Path:
        return feedback_file(self.folder / RESULTS, student)

    def counted(self, result: StudentResult) -> Submission | None:
        """The submission that a student's result comes from."""
        return next((s for s in self.intake.submissions.get(result.id, ()) if s.source == result.source), None)

    def counted_file(self, result: StudentResult) -> File | None:
        """The file that holds that submission's sheet. It may be a table with the whole class in it."""
        item = self.intake.items.get(result.source) if self.counted(result) else None
        return item.file if item else None


def grade(folder: PathLike, *paths: PathLike, progress: Progress = quietly) -> Graded:
    """Mark sheets, tables, folders and zips, along with all that the assignment folder was given before.

    The assignment's own answer key, given alone, is a trial: it is marked, and nothing is stored.
    """
    folder, given = Path(folder), [Path(path) for path in paths]
    Assignment.check_folder(folder)
    for path in given:
        if not path.exists():
            raise HandfitError("there is no such file or folder. Check the path.", path)
    if len(given) == 1 and given[0].is_file() and store.is_key(folder, given[0]):
        return _trial(folder, given[0].read_bytes(), progress)
    return regrade(folder, given, progress=progress)


def _trial(folder: Path, key: bytes, progress: Progress) -> Graded:
    assignment = Assignment.load(folder)
    stand_ins = tuple(replace(version, id=version.version) for version in assignment.versions)
    assignment = replace(assignment, students=assignment.students or stand_ins)
    file = File("trial.csv", sha256(key).hexdigest(), len(key), lambda: key, source=f"{INSTRUCTOR}/{KEY}")
    graded = _mark_class(
        folder, assignment, Corrections(), Intake(assignment, [[file]], {}, ReadDocuments()), None, progress
    )
    return replace(graded, trial=True)


def regrade(
    folder: Path,
    paths: Sequence[Path] = (),
    decide: Callable[[Intake, Corrections], None] | None = None,
    progress: Progress = quietly,
) -> Graded:
    """Let `decide` change the corrections, take in the paths, and write all results afresh."""
    Assignment.check_folder(folder)
    with disk.locked(folder):
        assignment, corrections = Assignment.load_with_class(folder), Corrections.load(folder)
        intake, assigned, readings = None, dict(corrections.assigned), ReadDocuments(folder / RESULTS)
        if decide or any(override.made_on is None for override in corrections.overrides):
            intake = Intake(assignment, store.kept(folder), assigned, readings)
            _tie_overrides(intake, corrections)
            if decide:
                decide(intake, corrections)
            corrections.save(folder)
        if paths:
            store.keep(folder, paths)
        if paths or not intake or corrections.assigned != assigned:
            intake = Intake(assignment, store.kept(folder), corrections.assigned, readings)
        with disk.drafted(folder / RESULTS) as draft:
            before = results_file.earlier_scores(folder / RESULTS)
            graded = _mark_class(folder, assignment, corrections, intake, draft, progress)
            _write_results(graded, corrections, draft)
            readings.save(draft)
            _keep_strangers(folder / RESULTS, draft)
    moved = [(r.id, before[r.id], r.score) for r in graded.students if before.get(r.id, r.score) != r.score]
    return replace(graded, changes=moved)


def _tie_overrides(intake: Intake, corrections: Corrections) -> None:
    """Tie each override from version 0.1.0 to the answers that it stands on now."""
    marker = Marker(intake.assignment, corrections)
    students = {student.id: student for student in intake.assignment.students}
    for place, override in enumerate(corrections.overrides):
        if override.made_on is None:
            submissions = intake.submissions.get(override.student, [])
            marked = marker.mark(students[override.student], submissions).marked
            corrections.overrides[place] = tied(override, marked, submissions, to_all=True)


Job = tuple[Student, list[Submission], bool]
"""A student, their submissions, and whether work that is not yet placed may be theirs."""


class Done(NamedTuple):
    """One student's outcome, as a worker sends it back. `other_worksheet` is None if they were marked on their own."""

    result: StudentResult
    entries: list[Entry]
    looks: list[Look]
    other_worksheet: Student | None


def _worker(
    assignment: Assignment, corrections: Corrections, handed_in: set[str], draft: Path | None, own: Path | None
) -> Callable[[Job], Done]:
    marker, render = Marker(assignment, corrections, handed_in=handed_in), Renderer("html", own)

    def mark(job: Job) -> Done:
        student, submissions, waiting = job
        try:
            marked = marker.mark(student, submissions)
        except Exception as error:  # A fault of ours on one sheet must not stop the class, nor pass for a mark.
            reason = f"handfit failed to mark it ({error!r}). Please report this, and mark it by hand."
            sources = [entry.source for submission in submissions for entry in submission.entries]
            entries = [Entry(source, Fate.NEEDS_A_LOOK, reason, student.id, True) for source in sources or [student.id]]
            failed = MarkedStudent(replace(marker.no_marks(student), pending=True), entries, [], [])
            marked = marker.with_any_total(failed, submissions)
        result, entries, looks, contenders = marked
        result = replace(result, pending=True, otherwise_settled=False) if waiting else result
        worksheet = contenders[0].worksheet if contenders else student
        if result.has_score and draft:
            disk.write(feedback_file(draft, result.id), feedback_page(render, assignment, worksheet, result))
        return Done(result, entries, looks, None if worksheet is student else worksheet)

    return mark


def _mark_class(
    folder: Path,
    assignment: Assignment,
    corrections: Corrections,
    intake: Intake,
    draft: Path | None,
    progress: Progress,
) -> Graded:
    """Mark every student, and write their feedback pages into `draft`."""
    jobs = [
        (student, intake.submissions.get(student.id, []), student.id in intake.waiting)
        for student in assignment.students
    ]
    seconds = SECONDS_EACH * len(assignment.exercises) * (len(intake.submissions) + 1) / len(jobs)
    seconds *= max(1, 2 * assignment.version_count)  # A script with slips is tried on every version.
    make = partial(_worker, assignment, corrections, set(intake.submissions), draft, Assignment.templates(folder))
    done = list(in_parallel(make, jobs, seconds, "Marking", progress))
    account = _account([*intake.entries, *(entry for one in done for entry in one.entries)])
    looks = [entry.look for entry in account if entry.fate is Fate.NEEDS_A_LOOK]
    looks += [look for one in done for look in one.looks]
    results = [one.result for one in done]
    looks += waiting_parts(assignment, results)
    worksheets = {s.id: one.other_worksheet or s for s, one in zip(assignment.students, done, strict=True)}
    return Graded(assignment, folder, results, looks, account, intake, worksheets)


def _account(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each source. A file that was given twice has the fate of the copy that matters most."""
    rank = {fate: place for place, fate in enumerate(Fate)}
    kept: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda e: (rank[e.fate], not e.costs_marks, e.reason, e.student or "")):
        kept.setdefault(entry.source, entry)
    return sorted(kept.values(), key=_in_reading_order)


def _in_reading_order(entry: Entry) -> tuple[str, int, str]:
    file, _, line = entry.source.rpartition(", line ")
    return (file, len(line), line) if file else (line, 0, "")


def _write_results(graded: Graded, corrections: Corrections, draft: Path) -> None:
    assignment = graded.assignment
    disk.write(
        draft / results_file.NAME,
        results_file.results_json(assignment.title, graded.students, graded.looks, graded.account),
    )
    rows = grade_rows(assignment, graded.students)
    disk.write(draft / "grades.csv", csv_bytes(rows))
    disk.write(draft / "grades.xlsx", xlsx_bytes({"Grades": rows}))
    render = Renderer("html", Assignment.templates(graded.folder))
    current = {(student.id, student.redraws) for student in assignment.students}  # Only these draws have a solution.
    worksheets = {student: draw[0] if draw in current else None for student, draw in corrections.worked.items()}
    report = class_report(render, assignment, graded.students, graded.looks, graded.account, worksheets)
    disk.write(draft / "report.html", report)


def _keep_strangers(results: Path, draft: Path) -> None:
    """Carry over what the instructor has put among the results, but not the lock files that Excel keeps there."""
    for path in results.iterdir() if results.exists() else ():
        if path.name not in WRITTEN and not path.name.startswith("~$"):
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, draft / path.name)
