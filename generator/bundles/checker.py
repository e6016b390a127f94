"""The grader, packed to run where handfit is not installed: in a browser, or on a CI runner."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.hashed_ids import SECONDS_EACH, hashed_id
from handfit.core.errors import HandfitError
from handfit.core.files import disk
from handfit.core.files.parallel import Progress, in_parallel
from handfit.core.formulas.distributions import TABLE_DF, Tabulated
from handfit.core.model.settings import Mode
from handfit.core.regression.exercise import Exercise

PACKAGE = Path(__file__).parents[2]
SPARE_DF = 30
"""Rows past the largest n, so that a miscounted df is carried just as on a computer."""
CHECKER_FOLDERS = ("core", "grader/answers", "grader/documents", "grader/results", "grader/students", "grader/hosts")
PRACTICE_FOLDERS = ("generator/documents", "generator/regression")
"""These go in whole. The import rules in pyproject.toml keep them from needing any other folder."""
CHECKER_LIBRARIES = ("charset_normalizer", "playa-pdf", "mypy-extensions")
MAIN = """\
import sys
from pathlib import Path
from zipfile import ZipFile

if sys.version_info < (3, 10):
    sys.exit("The checker needs Python 3.10 or later.")

from handfit.grader.hosts.autograder import main

checker = Path(__file__).parent
with ZipFile(checker) as archive:
    t_table = archive.read("t-table.json").decode()
sys.exit(main(sys.argv[1:], checker.parent, t_table))
"""


@cache
def grader_code() -> dict[str, bytes]:
    return _own_files([PACKAGE / "__init__.py", PACKAGE / "grader/__init__.py", *_modules(CHECKER_FOLDERS)])


def practice_code() -> dict[str, bytes]:
    """The grader, and what it takes to render a worksheet and a solution."""
    paths = [PACKAGE / "generator/__init__.py", *_modules(PRACTICE_FOLDERS)]
    paths += [p for p in sorted((PACKAGE / "templates").rglob("*")) if p.suffix in (".html", ".jinja", ".svg")]
    return grader_code() | _own_files(paths) | _library("jinja2") | _library("markupsafe")


def _modules(folders: Iterable[str]) -> list[Path]:
    return [path for folder in folders for path in sorted((PACKAGE / folder).rglob("*.py"))]


def _own_files(paths: Iterable[Path]) -> dict[str, bytes]:
    return {f"handfit/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes() for path in paths}


def _library(name: str) -> dict[str, bytes]:
    """An installed library's Python files, with its licence."""
    return {
        (f"licences/{name}/{path.name}" if "LICENSE" in path.name else path.as_posix()): path.read_binary()
        for path in distribution(name).files or ()
        if "LICENSE" in path.name or path.suffix == ".py"
    }


def t_table(exercises: Sequence[Exercise]) -> str:
    """The t distribution as JSON, or no rows if no step needs it. Givens can have any n, so they get every row."""
    users = [e for e in exercises if e.method.tables_needed or any(step.criteria for step in e.method.asked)]
    sizes = [TABLE_DF if exercise.given else exercise.n[1] for exercise in users]
    return json.dumps(Tabulated.make_rows(max(sizes) + SPARE_DF) if sizes else [], separators=(",", ":"))


def checker(assignment: Assignment) -> bytes:
    """A program in one zip. It carries the libraries that read text in any encoding, and PDFs."""
    program = {"__main__.py": MAIN, "t-table.json": t_table(assignment.exercises)}
    libraries = {path: code for name in CHECKER_LIBRARIES for path, code in _library(name).items()}
    return disk.zipped({**program, **grader_code(), **libraries})


def refuse_exam(assignment: Assignment) -> None:
    if assignment.mode is Mode.EXAM:
        raise HandfitError(
            "an exercise with `mode: exam` has no self-check. Change its mode and run `handfit generate` again."
        )


def _hasher(salt: str) -> Callable[[str], str]:
    return partial(hashed_id, salt=salt)


def hashed_ids(identifiers: Sequence[str], salt: str, progress: Progress) -> list[str]:
    return list(in_parallel(partial(_hasher, salt), identifiers, SECONDS_EACH, "Hashing ids", progress))
