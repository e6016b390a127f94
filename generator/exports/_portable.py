"""The grader, packed to run where handfit is not installed: in a browser, or on a CI runner."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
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
LEFT_OUT = ("parallel.py", "rendering.py", "grading.py", "deciding.py", "reports.py")
OF_THE_INTAKE = ("__init__.py", "attempts.py", "choosing.py")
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
    return {f"handfit/{p.relative_to(PACKAGE).as_posix()}": p.read_bytes() for p in paths if p.name not in LEFT_OUT}


def t_table(exercises: Sequence[Exercise]) -> str:
    """The t distribution as JSON, or no rows if no step needs it."""
    sizes = [e.n[1] for e in exercises if e.method.needed & FROM_A_TABLE or any(step.tests for step in e.method.asked)]
    return json.dumps(Tabulated.make_rows(max(sizes) + SPARE_DF) if sizes else [], separators=(",", ":"))


def checker(assignment: Assignment) -> bytes:
    """A program in one zip. It carries charset-normalizer, with its licence, to read a sheet in any encoding."""
    library = distribution("charset-normalizer")
    carried = {
        (f"charset_normalizer/{path.name}" if "LICENSE" in path.name else path.as_posix()): path.read_binary()
        for path in library.files or ()
        if "LICENSE" in path.name or (path.suffix == ".py" and path.parent.name == "charset_normalizer")
    }
    return files.zipped(
        {"__main__.py": MAIN, "t-table.json": t_table(assignment.exercises), **grader_code(), **carried}
    )


def refuse_exam(assignment: Assignment) -> None:
    if assignment.mode is Mode.EXAM:
        raise HandfitError(
            "an exercise with `mode: exam` has no self-check. Change its mode and run `handfit generate` again."
        )


def _hasher(salt: str) -> Callable[[str], str]:
    return partial(lookup_key, salt=salt)


def lookup_keys(identifiers: Sequence[str], salt: str, progress: Progress) -> list[str]:
    return list(spread(partial(_hasher, salt), identifiers, SECONDS_EACH, "Hashing ids", progress))
