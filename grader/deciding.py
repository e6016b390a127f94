"""The instructor's decisions by hand. Each is tied to the work that it was made on, and regrades at once."""

import re
from pathlib import Path

from handfit.core.assignments.directory import Directory
from handfit.core.assignments.versions import read_version
from handfit.core.errors import HandfitError
from handfit.core.files.disk import PathLike
from handfit.core.text.phrases import listed, some_of
from handfit.core.text.safe import quote
from handfit.grader.grading import Graded, regrade
from handfit.grader.intake.placing import Intake
from handfit.grader.overriding import Overrider
from handfit.grader.reports.score_table import read_scores
from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Item, Part
from handfit.grader.students.corrections import Corrections
from handfit.grader.students.marker import Marker, work_digest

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
    In place of a step, `total` scores the whole of their work, and `late` says how many days late it was.
    """

    def decide(intake: Intake, corrections: Corrections) -> None:
        Overrider(intake, corrections).set(student, step, score, comment, answer)

    return regrade(Path(folder), decide=decide)


def override_many(folder: PathLike, table: PathLike) -> Graded:
    """Set each score in a table with the columns id, step and score, such as `export_marking` writes, and regrade.

    A row with no score is passed over. If any row is refused, none is taken.
    """
    rows = read_scores(Path(table))

    def decide(intake: Intake, corrections: Corrections) -> None:
        overrider = Overrider(intake, corrections)
        for row in rows:
            try:
                overrider.set_from(row)
            except HandfitError as error:
                raise HandfitError(error.message, row.table, row.line) from None

    return regrade(Path(folder), decide=decide)


def assign(folder: PathLike, source: str, student: str | None) -> Graded:
    """Say whose a listed file or row is, or with None leave it out, and regrade.

    If it is known to be that student's already, it becomes the sheet that counts, in place of all their others so far.
    A whole zip, folder or workbook can be left out too.
    """

    def decide(intake: Intake, corrections: Corrections) -> None:
        given = source.replace("\\", "/").removeprefix("./").rstrip("/")
        item = _item(intake, given)
        if item is None:
            within = [one for one in intake.items.values() if _lies_in(one, given)] if student is None else []
            if not within:
                message = f"{quote(given, 200)} is not one of the files or rows handed in. Give it as `grade` lists it."
                raise HandfitError(message)
            # A file's last key holds for that one copy, so that the same work in another download still counts.
            corrections.assigned |= dict.fromkeys(one.keys[-1] for one in within)
            return
        who = student and Directory(intake.assignment.students).one(student).id
        if who and item.part is Part.LINES:
            raise HandfitError("this is a line of a sheet. Enter its answer with `handfit override`, or give --ignore.")
        corrections.assigned[item.keys[0]] = who
        own = intake.submissions.get(who, []) if who else []
        if who and (picked := [submission for submission in own if item.keys[0] in submission.keys]):
            others = {key for submission in own for key in submission.keys} - {item.keys[0]}
            corrections.set_aside[who] = sorted(others) if picked[0].sheet else []

    return regrade(Path(folder), decide=decide)


def _lies_in(item: Item, container: str) -> bool:
    name = f"/{TAG.sub('', item.source)}"
    return item.part is Part.FILE and (f"/{container}/" in name or f"/{container}, tab " in name)


def _item(intake: Intake, given: str) -> Item | None:
    """The item that is meant. The end of its name serves, if only one fits or only one of those needs a look."""
    if given in intake.items:
        return intake.items[given]
    names = {source: (f"/{source}", f"/{TAG.sub('', source)}") for source in intake.items}
    found = [source for source, forms in names.items() if any(form.endswith(f"/{given}") for form in forms)]
    if not found and not any(_lies_in(item, given) for item in intake.items.values()):
        found = [source for source, forms in names.items() if any(form.endswith(given) for form in forms)]
    if len(found) > 1:
        entries = [*intake.entries, *(e for own in intake.submissions.values() for s in own for e in s.entries)]
        waiting = {entry.source for entry in entries if entry.fate is Fate.NEEDS_A_LOOK}
        if len(meant := [source for source in found if source in waiting]) != 1:
            choices = some_of([quote(source, 200) for source in sorted(found)], 5)
            raise HandfitError(f"{quote(given, 200)} fits {choices}. Give one of them in full.")
        found = meant
    return intake.items[found[0]] if found else None


def worked(folder: PathLike, student: str, worksheet: str, *, before_redraw: bool = False) -> Graded:
    """Mark a student on the `worksheet` of the student with that id, and regrade. Their own id undoes it.

    Where there are versions, `worksheet` is a version's letter.
    Of several worksheets from `before_redraw`, the one that fits their answers best is taken. Of a quiz, a problem
    whose answers fit the data that it drew stays on those.
    """

    def decide(intake: Intake, corrections: Corrections) -> None:
        if intake.assignment.versions:
            _set_version(intake, corrections, student, worksheet, before_redraw)
            return
        who, owner = map(Directory(intake.assignment.students).one, (student, worksheet))
        if before_redraw and not owner.redraws:
            raise HandfitError(f"{quote(owner.id)} was never redrawn.")
        marker = Marker(intake.assignment, corrections)
        marked = marker.mark(who, intake.submissions.get(who.id, [])).marked
        draw = marker.best_fit(who, marked, marker.draws_of(owner)[1:]) if before_redraw else owner
        corrections.worked[who.id] = draw.id, draw.redraws
        corrections.worked_on[who.id] = work_digest(who, (one.submission for one in marked))
        if draw is who:
            del corrections.worked[who.id]

    return regrade(Path(folder), decide=decide)


def _set_version(intake: Intake, corrections: Corrections, student: str, version: str, before_redraw: bool) -> None:
    directory, letters = Directory(intake.assignment.students), intake.assignment.version_letters
    who = directory.one(student)
    if before_redraw:
        raise HandfitError("versions are never redrawn. Leave out --before-redraw.")
    if letter := read_version(version, letters):
        marked = Marker(intake.assignment, corrections).mark(who, intake.submissions.get(who.id, [])).marked
        corrections.worked[who.id] = letter, 0
        corrections.worked_on[who.id] = work_digest(who, (one.submission for one in marked))
    elif directory.typed(version) == [who]:
        corrections.worked.pop(who.id, None)
        corrections.worked_on.pop(who.id, None)
    else:
        remedy = f"Give {listed(letters, 'or')}, or the student's own id to undo your earlier word."
        raise HandfitError(f"{quote(version)} is not a version. {remedy}")
