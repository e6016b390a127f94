"""The program inside each CI bundle. It needs no package index, and never fails because of what a student sent."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.directory import Directory
from handfit.core.assignments.folder import ANSWERS, FORM
from handfit.core.assignments.hashed_ids import hashed_id
from handfit.core.errors import HandfitError
from handfit.core.files.disk import write
from handfit.core.formulas.distributions import Distributions, Tabulated
from handfit.core.formulas.typeset import markdown_text
from handfit.core.model.settings import Mode
from handfit.core.text.phrases import listed, paragraph
from handfit.core.text.safe import printable, quote
from handfit.grader.answers.sheets import Sheet
from handfit.grader.documents.as_sheets import as_sheet
from handfit.grader.documents.opening import open_path
from handfit.grader.hosts import ci_reports
from handfit.grader.hosts.checking import check_sheet
from handfit.grader.results.records import StudentResult
from handfit.grader.students.attempts import Item, Submission, days_begun
from handfit.grader.students.choosing import Choice, choose
from handfit.grader.students.corrections import Corrections
from handfit.grader.students.marker import Marker

MOST_FILES = 200


def _in_repository(assignment: Assignment) -> tuple[str, Sheet]:
    """The name and the answers of the answer sheet, or the PDF form, of the repository that this runs in."""
    if not (names := [Path(name) for name in (ANSWERS, FORM) if Path(name).is_file() and not Path(name).is_symlink()]):
        raise HandfitError(f"the file is missing. Hand in your answer sheet under the name {ANSWERS}.", ANSWERS)
    chosen = _chosen([_item(Path(), name, assignment) for name in names], assignment)
    if not chosen.sheet:
        raise HandfitError(chosen.item.reason, chosen.item.source)
    return chosen.item.source, chosen.sheet


def _item(folder: Path, name: Path, assignment: Assignment) -> Item:
    try:
        if (folder / name).is_symlink():
            raise HandfitError("it is a link, not a file.")
        sheet = as_sheet(open_path(folder / name), assignment.methods)
    except HandfitError as error:
        return Item(name.as_posix(), reason=error.message)
    return Item(name.as_posix(), sheet=sheet if sheet.is_one else None, reason="it has no answers.", notes=sheet.strays)


def _chosen(items: Sequence[Item], assignment: Assignment) -> Choice:
    """The answer sheet among the files, chosen as `grade` chooses it."""
    chosen = choose(items, assignment.methods)
    sheets = {item.source for item in items if item.sheet and not item.sheet.empty}
    if rivals := [entry.source for entry in chosen.entries if entry.costs_marks and entry.source in sheets]:
        raise HandfitError(f"There are different answers in {listed(rivals[:5])}. Hand in just one answer sheet.")
    return chosen


def repository(bundle: Path, distributions: Distributions, junit: str = "") -> int:
    """Check the answer sheet of a student's repository, on GitHub, on GitLab or on their own computer."""
    assignment, on_github = Assignment.load(bundle), os.environ.get("GITHUB_ACTIONS") == "true"
    try:
        file, sheet = _in_repository(assignment)
        checked = check_sheet(assignment, sheet, distributions)
    except HandfitError as error:
        print(ci_reports.annotation("error", ANSWERS, None, "No answer sheet", str(error)) if on_github else error)
        return 1
    print(*ci_reports.plain_lines(checked.result), sep="\n")
    if on_github:
        ci_reports.report_to_github(assignment.title, checked.result, file)
    if junit:
        write(Path(junit), ci_reports.junit(assignment.title, [checked.result]))
    return 0 if checked.full_marks else 1


def classroom50(bundle: Path, distributions: Distributions) -> int:
    record = json.loads((bundle / "class.json").read_bytes())
    login = os.environ.get("OWNER") or os.environ.get("USERNAME", "")
    entry = record["students"].get(hashed_id(login, record["salt"]))
    result, notes = StudentResult(login, "", 0), []
    if entry is None:
        notes.append(markdown_text(f"No worksheet is issued to the GitHub name {quote(login)}. Tell your instructor."))
    else:
        assignment = Assignment.from_json(
            {**record["assignment"], "students": [{"id": "", "problems": entry["problems"]}]}
        )
        try:
            _, sheet = _in_repository(assignment)
        except HandfitError as error:
            sheet = Sheet.blank(len(assignment.exercises))
            notes.append(markdown_text(str(error)))
        result = check_sheet(assignment, sheet, distributions).result
        if not sheet.empty:
            notes.append(ci_reports.markdown_summary(assignment.title, result))
        notes.append(entry["worksheet"])
    write(Path("result.json"), json.dumps(ci_reports.classroom50(result, os.environ), indent=1))
    write(Path("release-body.md"), "\n\n".join(notes))
    return 0


def gradescope(bundle: Path, distributions: Distributions, root: str = "/autograder") -> int:
    assignment = Assignment.load(bundle)
    try:
        metadata, corrections = _metadata(Path(root) / "submission_metadata.json"), _corrections(bundle)
        student = _submitter(metadata.get("users") or [], assignment)
        try:
            submissions = [_timed(_submitted(Path(root) / "submission", assignment), metadata, assignment)]
        except HandfitError:
            if student.id not in corrections.totals:
                raise
            submissions = []
        result, _, looks, _ = Marker(assignment, corrections, distributions).mark(student, submissions)
        hidden = [
            assignment.label(index, step.id)
            for index, exercise in enumerate(assignment.exercises)
            for step in exercise.method.asked
            if exercise.mode is Mode.EXAM or (exercise.mode is Mode.GRADED and step.kind.is_choice)
        ]
        sheet = f"version {result.version}" if result.version else f"the worksheet of {student.id}"
        notes = [f"Marked on {sheet}." if result.version or not assignment.versions else "", result.adjustment]
        if hidden:
            notes.append("Some steps show only once grades are published.")
        if result.otherwise_settled:
            notes.append("This score is not final: your instructor has still to mark a part by hand.")
        elif result.pending:
            notes.append(
                "This score is not final: part of your sheet could not be marked. Mend it, or tell your instructor."
            )
        report = ci_reports.gradescope(result, paragraph(*notes), hidden)
        for look in looks:
            print(printable(f"pending: {look.reason}"))
        for flag in result.all_flags:  # Only staff see standard output.
            print(printable(f"{flag.kind}: {flag.evidence}"))
    except HandfitError as error:
        report = ci_reports.gradescope(None, str(error))
    write(Path(root) / "results" / "results.json", json.dumps(report | {"stdout_visibility": "hidden"}, indent=1))
    return 0


def _metadata(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _corrections(bundle: Path) -> Corrections:
    """A decision made with no work in the assignment folder was made on the work that Gradescope has."""
    corrections = Corrections.load(bundle)
    corrections.overrides = [
        replace(o, made_on=o.made_on if any(o.made_on or ()) else None) for o in corrections.overrides
    ]
    for rulings in (corrections.totals, corrections.days_late):
        rulings |= {student: replace(ruling, made_on=None) for student, ruling in rulings.items() if not ruling.made_on}
    return corrections


def _timed(submission: Submission, metadata: Mapping[str, Any], assignment: Assignment) -> Submission:
    """The submission with its days late, where those cost points. Gradescope gives its time with an offset."""
    if not (assignment.late_penalty and assignment.due_time):
        return submission
    try:
        days = days_begun(assignment.due_time, datetime.fromisoformat(metadata["created_at"].replace("Z", "+00:00")))
    except (KeyError, AttributeError, ValueError, TypeError):
        return submission
    return replace(submission, late=bool(days), days_late=days)


def _submitter(users: Sequence[Mapping[str, object]], assignment: Assignment) -> Student:
    directory = Directory(assignment.students)
    for user in users:
        email, sid = str(user.get("email") or ""), str(user.get("sid") or "")
        found = directory.matching({"email": email}) or directory.matching(
            {"id": sid, "login": email.partition("@")[0]}
        )
        if len(found) == 1:
            return found[0]
    who = (
        listed(quote(str(user.get("email"))) for user in users) if users else "this submission, which names no student"
    )
    raise HandfitError(f"No worksheet is issued to {who}. Ask your instructor to add you to the roster.")


def _submitted(folder: Path, assignment: Assignment) -> Submission:
    """The answer sheet among the files handed in, whatever its name."""
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    names = [name for name in paths if not any(part.startswith((".", "__")) for part in name.parts)]
    items = [_item(folder, name, assignment) for name in names[:MOST_FILES]]
    chosen = _chosen(items, assignment) if items else None
    if not chosen or not chosen.sheet or chosen.sheet.empty:
        reasons = "".join(f" {item.source}: {item.reason}" for item in items[:5])
        raise HandfitError(f"No answers were found. Hand in your filled {ANSWERS} or {FORM}.{reasons}")
    return Submission(chosen.item.source, chosen.sheet)


def main(arguments: Sequence[str], bundle: Path, t_table: str) -> int:
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    kind, *rest = arguments or ["repository"]
    hosts: dict[str, Callable[..., int]] = {
        "repository": repository,
        "classroom50": classroom50,
        "gradescope": gradescope,
    }
    return hosts[kind](bundle, Tabulated(json.loads(t_table)), *rest)
