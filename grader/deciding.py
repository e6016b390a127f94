"""The instructor's decisions by hand. Each is tied to the work that it was made on, and regrades at once."""

from __future__ import annotations

import re
from pathlib import Path

from handfit.core.directory import Directory
from handfit.core.errors import HandfitError, quote, some_of, suggest
from handfit.core.files import PathLike
from handfit.core.labels import place_label
from handfit.grader.corrections import Corrections, Override
from handfit.grader.grading import Graded, regrade
from handfit.grader.intake.placing import Intake
from handfit.grader.results import Fate
from handfit.grader.students import Marker, as_typed, work_digest

TAG = re.compile(r"@[0-9a-f]{6}(?=$|, (?:tab|line) )")


def override(
    folder: PathLike,
    student: str,
    step: str,
    score: float | None = None,
    *,
    comment: str = "",
    answer: str | None = None,
) -> Graded:
    """Set a step's `score` by hand, or retype its `answer`, and regrade. With neither, remove the override.

    It holds for the answer as it is now. If the student hands in another, it comes back for a look.
    """

    def decide(intake: Intake, corrections: Corrections) -> None:
        assignment = intake.assignment
        who = Directory(assignment.students).one(student)
        index, name = place = place_label(step, assignment.exercises) or (0, "")
        if (points := assignment.exercises[index].method.points.get(name)) is None:
            raise HandfitError(f"{quote(step)} is not a step of this assignment. {suggest(step, assignment.labels())}")
        if score is not None and not 0 <= score <= points:
            raise HandfitError(f"the score for {step} must be from 0 to {points:g}.")
        marked = Marker(assignment, corrections).mark(who, intake.submissions.get(who.id, [])).marked
        made_on, *on_other_sheets = [as_typed(one.answer(place)) for one in marked] or [""]
        removing = score is None and answer is None
        corrections.overrides = [
            o
            for o in corrections.overrides
            if (o.student, o.problem, o.step) != (who.id, index + 1, name)
            or (not removing and o.made_on != made_on and o.made_on in on_other_sheets)
        ]
        if not removing:
            share = None if score is None else score / (points or 1)
            words = comment or "Set by the instructor."
            corrections.overrides.append(Override(who.id, index + 1, name, words, share, answer, made_on))

    return regrade(Path(folder), decide=decide)


def assign(folder: PathLike, source: str, student: str | None) -> Graded:
    """Say whose a listed file or row is, and that it is the sheet to count. With None, leave it out. Then regrade.

    A whole zip, folder or workbook can be left out too.
    """

    def decide(intake: Intake, corrections: Corrections) -> None:
        who = student and Directory(intake.assignment.students).one(student).id
        sources = _sources(intake, source, whole=student is None)
        if who and intake.keys[sources[0]][0].startswith("lines of "):
            raise HandfitError("this is a line of a sheet. Enter its answer with `handfit override`, or give --ignore.")
        for found in sources:
            for key in intake.keys[found]:
                if key in corrections.assigned or key == intake.keys[found][0]:
                    corrections.assigned[key] = who

    return regrade(Path(folder), decide=decide)


def _sources(intake: Intake, given: str, whole: bool) -> list[str]:
    """The source that is meant. The end of its name serves, if only one fits or only one of those needs a look."""
    given = given.replace("\\", "/").removeprefix("./").rstrip("/")
    names = {source: f"/{TAG.sub('', source)}" for source in intake.keys}
    found = (
        [given]
        if given in names
        else [s for s, name in names.items() if name.endswith(f"/{given}") or s.endswith(f"/{given}")]
    )
    if len(found) > 1:
        entries = [*intake.entries, *(e for own in intake.submissions.values() for s in own for e in s.entries)]
        waiting = {entry.source for entry in entries if entry.fate is Fate.NEEDS_A_LOOK}
        if len(meant := [source for source in found if source in waiting]) != 1:
            choices = some_of([quote(source, 200) for source in sorted(found)], 5)
            raise HandfitError(f"{quote(given, 200)} fits {choices}. Give one of them in full.")
        return meant
    if not found and whole:
        found = [source for source, name in names.items() if f"/{given}/" in name or f"/{given}, tab " in name]
    if not found:
        raise HandfitError(
            f"{quote(given, 200)} is not one of the files or rows handed in. Give it as `grade` lists it."
        )
    return found


def worked(folder: PathLike, student: str, worksheet: str, *, before_redraw: bool = False) -> Graded:
    """Mark a student on the `worksheet` of the student with that id, and regrade. Their own id undoes it."""

    def decide(intake: Intake, corrections: Corrections) -> None:
        who, owner = map(Directory(intake.assignment.students).one, (student, worksheet))
        if before_redraw and not owner.redraws:
            raise HandfitError(f"{quote(owner.id)} was never redrawn.")
        corrections.worked[who.id] = (owner.id, owner.redraws - before_redraw)
        if who is owner and not before_redraw:
            del corrections.worked[who.id]
        outcome = Marker(intake.assignment, corrections).mark(who, intake.submissions.get(who.id, []))
        corrections.worked_on[who.id] = work_digest(outcome.marked)

    return regrade(Path(folder), decide=decide)
