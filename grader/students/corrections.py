"""An instructor's decisions by hand. They are kept in the assignment folder, and apply on every regrade."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from handfit.core.assignments.folder import CORRECTIONS
from handfit.core.errors import HandfitError
from handfit.core.files import disk


@dataclass(frozen=True)
class Override:
    """`share` is the part of the step's points to give, so that it follows a change of points. `answer` is marked
    in place of what was typed.

    It holds only for the answers that it was `made_on`, which version 0.1.0 did not keep. `beside` has the other
    answers that the student had given by then, and the keys of their files that could not be read. If it was made on a
    quiz, it holds only for the data that were `drawn`, which are given by their code.

    A quiz's report does not show every answer, so the text cannot always tell that an answer is new. Then it holds only
    for the `attempts` that it was made on, and comes back if any comes that was not `seen`. Both hold their keys.
    """

    student: str
    problem: int
    step: str
    comment: str
    share: float | None = None
    answer: str | None = None
    made_on: Sequence[str] | None = None
    beside: Sequence[str] = ()
    drawn: str = ""
    attempts: Sequence[str] | None = None
    seen: Sequence[str] = ()

    @property
    def place(self) -> tuple[int, str]:
        return self.problem - 1, self.step


@dataclass(frozen=True)
class Ruling:
    """A decision on the whole of a student's work: their total as a share of the points, or how many days late it was.

    It holds only for the work that it was `made_on`, or for any if that is None.
    """

    value: float
    comment: str = ""
    made_on: Sequence[str] | None = None


@dataclass
class Corrections:
    """`assigned` maps an item's key to its student, or to None to leave it out. The rest are by student.

    `set_aside` has the keys of the work that lost when the instructor picked another sheet. `worked` has the id and
    the number of redraws of the worksheet that they worked, and `worked_on` a digest of the answers at that time.
    Where there are versions, it has the version's letter in place of an id.
    """

    overrides: list[Override] = field(default_factory=list)
    assigned: dict[str, str | None] = field(default_factory=dict)
    worked: dict[str, tuple[str, int]] = field(default_factory=dict)
    worked_on: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, list[str]] = field(default_factory=dict)
    totals: dict[str, Ruling] = field(default_factory=dict)
    days_late: dict[str, Ruling] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> Corrections:
        if not (path := folder / CORRECTIONS).exists():
            return cls()
        try:
            record = json.loads(path.read_bytes())
            worked = {student: (other, draw) for student, (other, draw) in record["worked"].items()}
            overrides = [Override(**override) for override in record["overrides"]]
            totals, days_late = (
                {student: Ruling(**ruling) for student, ruling in record.get(name, {}).items()}
                for name in ("totals", "days_late")
            )
            worked_on, set_aside = record.get("worked_on", {}), record.get("set_aside", {})
            return cls(overrides, record["assigned"], worked, worked_on, set_aside, totals, days_late)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise HandfitError(
                f"the file is damaged ({error}). Mend it, or restore it.", path, getattr(error, "lineno", None)
            ) from None

    def save(self, folder: Path) -> None:
        disk.replace(folder / CORRECTIONS, json.dumps({"format": 1, **asdict(self)}, indent=1) + "\n")
