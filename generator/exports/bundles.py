"""Homework graded by CI: a Gradescope autograder, starter repositories, and a Classroom 50 bundle."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from pathlib import Path

from handfit.core import files
from handfit.core.answer_sheet import answer_sheet, public_record
from handfit.core.assignment import ANSWERS, CORRECTIONS, RECORD, Assignment, Student
from handfit.core.errors import HandfitError, counted, quote
from handfit.core.exported import Exported, destination, write_all
from handfit.core.files import PathLike, safe_name
from handfit.core.lookup import public_salt
from handfit.core.parallel import Progress, quietly
from handfit.core.rendering import TEMPLATES
from handfit.generator.documents import Documents
from handfit.generator.exports.portable import checker, lookup_keys, refuse_exam

CHECKER = "checker.pyz"


def _script(name: str, **values: str) -> str:
    """A file of `templates/ci`, with Unix line endings whatever the checkout had."""
    text = (TEMPLATES / "ci" / name).read_text("utf-8")
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1].lower()], text)


def _github_name(student: Student) -> str:
    return student.known_as.get("github", student.id)


def export_gradescope(folder: PathLike, out: PathLike | None = None) -> Exported:
    """A zip to upload as a Gradescope autograder. It holds the roster, so it is for staff only."""
    assignment = Assignment.load(Path(folder))
    contents: dict[str, str | bytes] = {
        "setup.sh": _script("gradescope-setup.sh"),
        "run_autograder": _script("gradescope-run.sh"),
        CHECKER: checker(assignment),
        RECORD: replace(assignment, seed="").dumps(),
    }
    if (Path(folder) / CORRECTIONS).exists():
        contents[CORRECTIONS] = (Path(folder) / CORRECTIONS).read_bytes()
    files.replace(path := destination(folder, out, "gradescope.zip"), files.zipped(contents))
    unmailed = sum("email" not in student.known_as for student in assignment.students)
    note = f"{counted(unmailed, 'student')} with no email on the roster will be matched by student id or login."
    return Exported(path, [note] if unmailed else [])


def export_github(folder: PathLike, out: PathLike | None = None, *, prefix: str | None = None) -> Exported:
    """A starter repository for each student, named PREFIX-GITHUBNAME, with scripts to publish and collect them."""
    assignment, target = Assignment.load(Path(folder)), destination(folder, out, "github")
    refuse_exam(assignment)
    prefix = prefix or re.sub(r"[^A-Za-z0-9_]+", "-", Path(folder).resolve().name).strip("-") or "homework"
    if not re.fullmatch(r"\w[\w.-]{0,50}", prefix, re.ASCII):
        raise HandfitError(f"{quote(prefix)} cannot start a repository's name. Use letters, digits and hyphens.")
    program, documents = checker(assignment), Documents(assignment, Assignment.templates(Path(folder)))
    workflow, instructions = _script("check.yml"), _script("handing-in.md")
    for student in assignment.students:
        contents = documents.worksheet(student, "md", "README")
        contents |= {
            "README.md": f"{contents['README.md']!s}\n{instructions}",
            ".github/workflows/check.yml": workflow,
            f".handfit/{CHECKER}": program,
            f".handfit/{RECORD}": json.dumps(public_record(assignment, student)),
        }
        repository = target / f"{prefix}-{safe_name(_github_name(student))}"
        if not (repository / ANSWERS).exists():
            contents[ANSWERS] = answer_sheet(assignment, student)
        write_all(repository, contents)
    write_all(
        target,
        {name: _script(name, prefix=prefix) for name in ("publish.sh", "collect.sh", "grade.yml", "gitlab-ci.yml")},
    )
    unnamed = sum("github" not in student.known_as for student in assignment.students)
    notes = [f"{counted(unnamed, 'student')} with no GitHub name on the roster: the id stands in for it."] * bool(
        unnamed
    )
    return Exported(target, [*notes, "Publish them with: bash publish.sh YOUR-ORGANISATION"])


def export_classroom50(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """A Classroom 50 autograder and its template repository. Both are public, so students are found by a hash."""
    assignment, target = Assignment.load(Path(folder)), destination(folder, out, "classroom50")
    refuse_exam(assignment)
    salt, documents = (
        public_salt(assignment.seed),
        Documents(replace(assignment, url=None), Assignment.templates(Path(folder))),
    )
    keys = lookup_keys([_github_name(student) for student in assignment.students], salt, progress)
    entries = {}
    for key, student in sorted(zip(keys, assignment.students, strict=True), key=lambda pair: pair[0]):
        worksheet = str(
            documents.worksheet(replace(student, id="as on GitHub", name=""), "md", "worksheet")["worksheet.md"]
        )
        problems = public_record(assignment, student)["students"][0]["problems"]
        entries[key] = {"problems": problems, "worksheet": re.sub(r"(?m)^!\[.*\n", "", worksheet)}
    shared = public_record(assignment, assignment.students[0])
    del shared["students"]
    write_all(target, {
        "autograder/autograder.py": _script("classroom50.py.txt"),
        f"autograder/{CHECKER}": checker(assignment),
        "autograder/class.json": json.dumps({"salt": salt, "assignment": shared, "students": entries}),
        f"template/{ANSWERS}": answer_sheet(assignment, Student(""), token=False),
        "template/README.md": _script("classroom50.md"),
    })  # fmt: skip
    return Exported(
        target, ["Copy the files of autograder/ to CLASSROOM/autograders/ASSIGNMENT/, and make template/ the starter."]
    )
