"""The instructor's decisions by hand. Each is tied to the work that it was made on, and regrades at once."""

from __future__ import annotations

import re
from pathlib import Path

from handfit.core.assignments.directory import Directory
from handfit.core.errors import HandfitError
from handfit.core.files.disk import PathLike
from handfit.core.text.phrases import some_of
from handfit.core.text.safe import quote
from handfit.grader.answers.numbers import Unreadable, is_blank
from handfit.grader.answers.reading import read_answer
from handfit.grader.grading import Graded, regrade
from handfit.grader.intake.placing import Intake
from handfit.grader.results.records import Fate
from handfit.grader.students.attempts import Item, Part
from handfit.grader.students.corrections import Corrections, Override
from handfit.grader.students.marker import Marker, work_digest
from handfit.grader.students.overrides import tied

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
        index, name = place = assignment.place_of(step)
        points = assignment.methods[index].points[name]
        if score is not None and not 0 <= score <= points:
            raise HandfitError(f"the score for {step} must be from 0 to {points:g}.")
        marker, submissions = Marker(assignment, corrections), intake.submissions.get(who.id, [])
        if answer and not is_blank(answer):
            try:
                method = assignment.methods[index]
                read_answer(method, method.steps[name], answer, marker.worksheet(who).problems[index])
            except Unreadable as reason:
                raise HandfitError(f"{quote(answer)} cannot be read: {reason}. Type the answer alone.") from None
        share = None if score is None else score / (points or 1)
        usual = "I set this mark by hand." if score is not None else "I typed this answer in for you."
        new = Override(who.id, index + 1, name, comment or usual, share, answer)
        # A score is for the step, whichever sheet counts. A retyped answer is for the one text that was retyped.
        new = tied(new, marker.mark(who, submissions).marked, submissions, to_all=answer is None)
        removing = score is None and answer is None
        corrections.overrides = [
            o
            for o in corrections.overrides
            if (o.student, o.place) != (who.id, place) or (not removing and _is_for_another_sheet(o, new))
        ] + ([] if removing else [new])

    return regrade(Path(folder), decide=decide)


def _is_for_another_sheet(old: Override, new: Override) -> bool:
    return not set(old.made_on or ()) & set(new.made_on or ()) and set(new.beside) <= set(old.beside)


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

    Of several worksheets from `before_redraw`, the one that fits their answers best is taken.
    """

    def decide(intake: Intake, corrections: Corrections) -> None:
        who, owner = map(Directory(intake.assignment.students).one, (student, worksheet))
        if before_redraw and not owner.redraws:
            raise HandfitError(f"{quote(owner.id)} was never redrawn.")
        marker = Marker(intake.assignment, corrections)
        marked = marker.mark(who, intake.submissions.get(who.id, [])).marked
        draw = marker.best_fit(who, marked, marker.draws_of(owner)[1:]) if before_redraw else owner
        corrections.worked[who.id], corrections.worked_on[who.id] = (draw.id, draw.redraws), work_digest(who, marked)
        if draw is who:
            del corrections.worked[who.id]

    return regrade(Path(folder), decide=decide)
