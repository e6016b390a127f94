"""The grader, packed to run where handfit is not installed: in a browser, or on a CI runner."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path

from handfit.core import files
from handfit.core.assignment import Assignment
from handfit.core.distributions import Tabulated
from handfit.core.errors import HandfitError
from handfit.core.exercise import Exercise, Mode
from handfit.core.lookup import SECONDS_EACH, lookup_key
from handfit.core.parallel import Progress, spread
from handfit.core.steps import FROM_A_TABLE

PACKAGE = Path(__file__).parent.parent.parent
SPARE_DF = 30
"""Rows past the largest n, so that a miscounted df is carried just as on a computer."""
LEFT_OUT = ("parallel.py", "rendering.py", "grading.py", "deciding.py", "reports.py", "class_report.py")
OF_THE_INTAKE = ("__init__.py", "attempts.py", "choosing.py")
FOR_PRACTICE = ("__init__", "page_parts", "plots", "practising", "software", "solutions", "stories", "worksheets")
"""The generator's modules that set and solve a problem from a student's own data."""
MAIN = """\
import sys
from pathlib import Path
from zipfile import ZipFile

if sys.version_info < (3, 10):
    sys.exit("The checker needs Python 3.10 or later.")

from handfit.grader.autograder import main

checker = Path(__file__).parent
with ZipFile(checker) as archive:
    t_table = archive.read("t-table.json").decode()
sys.exit(main(sys.argv[1:], checker.parent, t_table))
"""


@cache
def grader_code() -> dict[str, bytes]:
    paths = [PACKAGE / "__init__.py", *sorted(PACKAGE.glob("core/*.py")), *sorted(PACKAGE.glob("grader/*.py"))]
    paths += [PACKAGE / "grader/intake" / name for name in OF_THE_INTAKE]
    return _own_files(path for path in paths if path.name not in LEFT_OUT)


def practice_code() -> dict[str, bytes]:
    """The grader, and what it takes to render a worksheet and a solution."""
    paths = [PACKAGE / "core/rendering.py", *(PACKAGE / f"generator/{name}.py" for name in FOR_PRACTICE)]
    paths += [p for p in sorted((PACKAGE / "templates").rglob("*")) if p.suffix in (".html", ".jinja", ".svg")]
    return grader_code() | _own_files(paths) | _library("jinja2") | _library("markupsafe")


def _own_files(paths: Iterable[Path]) -> dict[str, bytes]:
    return {f"handfit/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes() for path in paths}


def _library(name: str) -> dict[str, bytes]:
    """An installed library's Python files, with its licence."""
    return {
        (f"{name}/{path.name}" if "LICENSE" in path.name else path.as_posix()): path.read_binary()
        for path in distribution(name).files or ()
        if "LICENSE" in path.name or (path.suffix == ".py" and path.parent.name == name)
    }


def t_table(exercises: Sequence[Exercise]) -> str:
    """The t distribution as JSON, or no rows if no step needs it."""
    sizes = [e.n[1] for e in exercises if e.method.needed & FROM_A_TABLE or any(step.tests for step in e.method.asked)]
    return json.dumps(Tabulated.make_rows(max(sizes) + SPARE_DF) if sizes else [], separators=(",", ":"))


def checker(assignment: Assignment) -> bytes:
    """A program in one zip. It carries charset-normalizer, with its licence, to read a sheet in any encoding."""
    program = {"__main__.py": MAIN, "t-table.json": t_table(assignment.exercises)}
    return files.zipped({**program, **grader_code(), **_library("charset_normalizer")})


def refuse_exam(assignment: Assignment) -> None:
    if assignment.mode is Mode.EXAM:
        raise HandfitError(
            "an exercise with `mode: exam` has no self-check. Change its mode and run `handfit generate` again."
        )


def _hasher(salt: str) -> Callable[[str], str]:
    return partial(lookup_key, salt=salt)


def lookup_keys(identifiers: Sequence[str], salt: str, progress: Progress) -> list[str]:
    return list(spread(partial(_hasher, salt), identifiers, SECONDS_EACH, "Hashing ids", progress))
