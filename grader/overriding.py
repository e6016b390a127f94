"""Check each score that an instructor gives by hand, and tie it to the work that it was given for."""

from handfit.core.assignments.assignment import Student
from handfit.core.assignments.directory import Directory
from handfit.core.errors import HandfitError
from handfit.core.text.safe import quote
from handfit.grader.answers.numbers import Unreadable, is_blank
from handfit.grader.answers.reading import read_answer
from handfit.grader.answers.sheets import Place
from handfit.grader.intake.placing import Intake
from handfit.grader.reports.score_table import ScoreRow, answer_code, typed_answer
from handfit.grader.students import whole_work
from handfit.grader.students.accounting import Marked
from handfit.grader.students.corrections import Corrections, Override, Ruling
from handfit.grader.students.marker import Marker
from handfit.grader.students.overrides import SCORED, tied
from handfit.grader.students.whole_work import LATE, TOTAL

MOST_DAYS = 10_000


class Overrider:
    """Changes `corrections`. Each student is marked once, as they stood before any of the changes."""

    def __init__(self, intake: Intake, corrections: Corrections) -> None:
        self.assignment, self.submissions, self.corrections = intake.assignment, intake.submissions, corrections
        self.directory, self.marker = Directory(self.assignment.students), Marker(self.assignment, corrections)
        self._marked: dict[str, list[Marked]] = {}
        self._from_rows: dict[tuple[str, Place | str], ScoreRow] = {}

    def set(self, student: str, step: str, score: float | None, comment: str, answer: str | None) -> None:
        """With neither a score nor an answer, remove the override."""
        who, target = self.directory.one(student), self._target(step)
        if not isinstance(target, str):
            self._set_step(who, target, score, comment, answer)
        elif answer is not None:
            raise HandfitError(f"`{target}` is not a step, so it has no answer. Give a number in place of --answer.")
        else:
            rulings = self.corrections.totals if target == TOTAL else self.corrections.days_late
            if score is None:
                rulings.pop(who.id, None)
            else:
                value = _share(score, self.assignment.max_score, "the total") if target == TOTAL else self._days(score)
                handed_in = self.submissions.get(who.id, [])
                is_extension = target == LATE and not handed_in
                rulings[who.id] = (
                    Ruling(value, comment, None) if is_extension else whole_work.tied(value, comment, handed_in)
                )

    def set_from(self, row: ScoreRow) -> None:
        """A score in an exported workbook is for the answer that the workbook showed, which may have changed since."""
        who, target = self.directory.one(row.student), self._target(row.step)
        first = self._from_rows.setdefault((who.id, target), row)
        if first.score != row.score:
            raise HandfitError(f"{quote(who.id)} has another score for {row.step} on line {first.line}. Keep just one.")
        if row.code and not isinstance(target, str):
            work = next((one.submission for one in self._marks(who)), None)
            if row.code != answer_code(who.id, work, target):
                now = "that of another attempt at the quiz" if work and work.hides(target) else ""
                raise HandfitError(
                    f"the answer of {quote(who.id)} is not the one that this row was exported with: it is now "
                    f"{now or quote(typed_answer(work, target), 200)}. Mark that, and empty the row's `code`."
                )
        self.set(row.student, row.step, row.score, row.comment, None)

    def _target(self, step: str) -> Place | str:
        """A step's place, or one of the words for the whole work. A part with that very id keeps it."""
        word = step.strip().lower()
        return (
            word if word in (TOTAL, LATE) and word not in self.assignment.labels() else self.assignment.place_of(step)
        )

    def _days(self, days: float) -> int:
        if not self.assignment.late_penalty:
            raise HandfitError("there is no late penalty. Set `late_penalty`, and run `handfit generate` again.")
        if not (0 <= days <= MOST_DAYS and days == int(days)):
            raise HandfitError("give the days begun after the due time as a whole number, or 0 for no penalty.")
        return int(days)

    def _marks(self, who: Student) -> list[Marked]:
        if who.id not in self._marked:
            self._marked[who.id] = self.marker.mark(who, self.submissions.get(who.id, [])).marked
        return self._marked[who.id]

    def _set_step(self, who: Student, place: Place, score: float | None, comment: str, answer: str | None) -> None:
        index, name = place
        points, label = self.assignment.methods[index].points[name], self.assignment.label(*place)
        share = None if score is None else _share(score, points, f"the score for {label}")
        if answer is not None:
            self._check_answer(who, place, answer)
        usual = SCORED if score is not None else "I typed this answer in for you."
        new = Override(who.id, index + 1, name, comment or usual, share, answer)
        # A score is for the step, whichever sheet counts. A retyped answer is for the one text that was retyped.
        new = tied(new, self._marks(who), self.submissions.get(who.id, []), to_all=answer is None)
        removing = score is None and answer is None
        self.corrections.overrides = [
            o
            for o in self.corrections.overrides
            if o.student != who.id or o.place != place or (not removing and _is_for_another_sheet(o, new))
        ] + ([] if removing else [new])

    def _check_answer(self, who: Student, place: Place, answer: str) -> None:
        if place in self.assignment.by_hand:
            raise HandfitError(f"{self.assignment.label(*place)} is marked by hand. Give a score in place of --answer.")
        if is_blank(answer):
            return
        handed_in = self.submissions.get(who.id, [])
        data_is_known = who.id in self.corrections.worked_on or any(one.sheet for one in handed_in)
        if not data_is_known and any(one.from_quiz for one in handed_in):
            raise HandfitError(
                f"it is not known which data the quiz drew for {quote(who.id)}. Give a score in place of --answer, "
                "or first say whose worksheet has those data with `handfit worked`."
            )
        (index, name), worksheet = place, next((one.worksheet for one in self._marks(who)), self.marker.worksheet(who))
        method = self.assignment.methods[index]
        try:
            read_answer(method, method.steps[name], answer, worksheet.problems[index])
        except Unreadable as reason:
            raise HandfitError(f"{quote(answer)} cannot be read: {reason}. Type the answer alone.") from None


def _share(score: float, points: float, what: str) -> float:
    if not 0 <= score <= round(points, 9):
        raise HandfitError(f"{what} must be from 0 to {points:g}.")
    return min(1, score / (points or 1))


def _is_for_another_sheet(old: Override, new: Override) -> bool:
    return not set(old.made_on or ()) & set(new.made_on or ()) and set(new.beside) <= set(old.beside)
