"""Grade an assignment folder, and make corrections by hand."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from handfit.core import files
from handfit.core.assignment import FEEDBACK, RESULTS, Assignment, Student, feedback_file
from handfit.core.errors import HandfitError, quote, suggest
from handfit.core.files import PathLike
from handfit.core.labels import place_label
from handfit.core.parallel import Progress, quietly, spread
from handfit.core.rendering import Renderer
from handfit.core.rosters import Directory
from handfit.core.tables import csv_bytes, xlsx_bytes
from handfit.grader import store
from handfit.grader.corrections import Corrections, Override
from handfit.grader.intake import Intake, Submission
from handfit.grader.reports import class_report, feedback_page, grade_rows
from handfit.grader.results import Look, StudentResult
from handfit.grader.students import Marker

WRITTEN = ("results.json", "grades.csv", "grades.xlsx", "report.html", FEEDBACK)
SECONDS_EACH = 0.003
Change = tuple[str, float | None, float | None]


@dataclass(frozen=True)
class Graded:
    """What `grade` found. `changes` has the id, old score and new score of each student whose score moved."""

    assignment: Assignment
    folder: Path
    students: list[StudentResult]
    looks: list[Look]
    changes: list[Change]
    participants: dict[str, Student]

    def feedback_path(self, student: str) -> Path:
        return feedback_file(self.folder / RESULTS, student)


def grade(folder: PathLike, *paths: PathLike, progress: Progress = quietly) -> Graded:
    """Mark sheets, tables, folders and zips, along with all that the assignment folder was given before."""
    return _graded(Path(folder), [Path(path) for path in paths], progress)


def _graded(
    folder: Path,
    paths: Sequence[Path],
    progress: Progress,
    correct: Callable[[Assignment, Corrections], None] | None = None,
) -> Graded:
    Assignment.check_folder(folder)
    with files.locked(folder):
        assignment, corrections = Assignment.load(folder), Corrections.load(folder)
        if correct:
            correct(assignment, corrections)
            corrections.save(folder)
        if paths:
            store.keep(folder, store.gather(paths, folder))
        intake = Intake(assignment, store.kept(folder), corrections.assigned)
        with files.drafted(folder / RESULTS) as draft:
            before = _earlier_scores(folder / RESULTS / "results.json")
            results, looks = _mark_class(assignment, corrections, intake, draft, Assignment.templates(folder), progress)
            _keep_strangers(folder / RESULTS, draft)
    changes = [(r.id, before[r.id], r.score) for r in results if before.get(r.id, r.score) != r.score]
    return Graded(assignment, folder, results, looks, changes, intake.senders.participants)


Job = tuple[Student, list[Submission]]
Marked = tuple[StudentResult, list[Look], str]


def _worker(assignment: Assignment, corrections: Corrections, draft: Path, own: Path | None) -> Callable[[Job], Marked]:
    marker, render = Marker(assignment, corrections), Renderer("html", own)

    def mark(job: Job) -> Marked:
        student, submissions = job
        try:
            result, looks = marker.mark(student, submissions)
        except Exception as error:  # A fault of ours on one sheet must not stop the class, nor pass for a mark.
            reason = f"handfit failed to mark it ({error!r}). Please report this, and mark it by hand."
            result = StudentResult(student.id, student.name, assignment.max_score)
            looks = [Look(submissions[-1].source if submissions else "", reason, student.id)]
        if result.problems:
            page = feedback_page(render, assignment, marker.worksheet(student), result)
            files.write(feedback_file(draft, result.id), page)
        return result, looks, json.dumps(result.to_json())

    return mark


def _mark_class(
    assignment: Assignment, corrections: Corrections, intake: Intake, draft: Path, own: Path | None, progress: Progress
) -> tuple[list[StudentResult], list[Look]]:
    jobs = [(student, intake.submissions.get(student.id, [])) for student in assignment.students]
    seconds = SECONDS_EACH * len(assignment.exercises) * (len(intake.submissions) + 1) / len(jobs)
    results: list[StudentResult] = []
    looks: list[Look] = []
    with (draft / "results.json").open("w", encoding="utf-8", newline="\n") as record:
        record.write(f'{{"format": 1, "title": {json.dumps(assignment.title)}, "students": [')
        for result, more, line in spread(
            partial(_worker, assignment, corrections, draft, own), jobs, seconds, "Marking", progress
        ):
            record.write(f"{',' * bool(results)}\n{line}")
            results.append(result)
            looks += more
        looks = intake.looks + looks
        record.write(f'\n], "needs_a_look": {json.dumps([look._asdict() for look in looks], indent=1)}}}\n')
    rows = grade_rows(assignment, results)
    files.write(draft / "grades.csv", csv_bytes(rows))
    files.write(draft / "grades.xlsx", xlsx_bytes({"Grades": rows}))
    files.write(draft / "report.html", class_report(Renderer("html", own), assignment, results, looks))
    return results, looks


def _earlier_scores(path: Path) -> dict[str, float | None]:
    """The last run's scores, unless its record is spoilt. It has a student to a line, with the id and score first."""
    with suppress(FileNotFoundError, ValueError, KeyError), path.open(encoding="utf-8") as lines:
        heads = (line.partition(', "max_score": ')[0] + "}" for line in lines if line.startswith('{"id": '))
        return {head["id"]: head["score"] for head in map(json.loads, heads)}
    return {}


def _keep_strangers(results: Path, draft: Path) -> None:
    """Carry over what the instructor has put among the results."""
    for path in results.iterdir() if results.exists() else ():
        if path.name not in WRITTEN:
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, draft / path.name)


def override(
    folder: PathLike,
    student: str,
    step: str,
    score: float | None = None,
    *,
    comment: str = "",
    answer: str | None = None,
) -> Graded:
    """Set a step's `score` by hand, or retype its `answer`, and regrade. With neither, remove the override."""

    def correct(assignment: Assignment, corrections: Corrections) -> None:
        who = Directory(assignment.students).one(student).id
        index, name = place_label(step, assignment.exercises) or (0, "")
        if (points := assignment.exercises[index].method.points.get(name)) is None:
            raise HandfitError(f"{quote(step)} is not a step of this assignment. {suggest(step, assignment.labels())}")
        if score is not None and not 0 <= score <= points:
            raise HandfitError(f"the score for {step} must be from 0 to {points:g}.")
        corrections.overrides = [
            o for o in corrections.overrides if (o.student, o.problem, o.step) != (who, index + 1, name)
        ]
        if score is not None or answer is not None:
            share = None if score is None else score / (points or 1)
            corrections.overrides.append(
                Override(who, index + 1, name, comment or "Set by the instructor.", share, answer)
            )

    return _graded(Path(folder), (), quietly, correct)


def assign(folder: PathLike, source: str, student: str | None) -> Graded:
    """Say whose a listed file or row is, or with None leave it out, and regrade."""

    def correct(assignment: Assignment, corrections: Corrections) -> None:
        keys = Intake(assignment, store.kept(Path(folder)), corrections.assigned).keys
        found = [keys[source]] if source in keys else [key for name, key in keys.items() if name.endswith(f"/{source}")]
        if len(found) != 1:
            raise HandfitError(
                f"{quote(source, 200)} is not one of the files or rows handed in. Give it as `grade` lists it."
            )
        corrections.assigned[found[0]] = student and Directory(assignment.students).one(student).id

    return _graded(Path(folder), (), quietly, correct)


def worked(folder: PathLike, student: str, worksheet: str, *, before_redraw: bool = False) -> Graded:
    """Mark a student on the `worksheet` of the student with that id, and regrade. Their own id undoes it."""

    def correct(assignment: Assignment, corrections: Corrections) -> None:
        who, owner = map(Directory(assignment.students).one, (student, worksheet))
        if before_redraw and not owner.redraws:
            raise HandfitError(f"{quote(owner.id)} was never redrawn.")
        corrections.worked[who.id] = (owner.id, owner.redraws - before_redraw)
        if who is owner and not before_redraw:
            del corrections.worked[who.id]

    return _graded(Path(folder), (), quietly, correct)
