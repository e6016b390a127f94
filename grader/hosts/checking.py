"""A student's own check: the same marking as `grade`, without giving the answers away."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from handfit.core.assignments.answer_sheet import read_token
from handfit.core.assignments.assignment import Assignment
from handfit.core.errors import HandfitError
from handfit.core.feedback import sentences
from handfit.core.files.disk import PathLike
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.model.method import Method
from handfit.core.model.reference import Reference
from handfit.core.model.settings import Mode
from handfit.core.model.verdicts import Verdict
from handfit.grader.answers.numbers import is_blank
from handfit.grader.answers.sheets import Answer, Sheet
from handfit.grader.answers.strays import with_blanks_queried
from handfit.grader.documents.as_sheets import as_sheet
from handfit.grader.documents.document import Document
from handfit.grader.documents.opening import open_path
from handfit.grader.results.records import ProblemResult, StepResult, StudentResult, tidy_score
from handfit.grader.results.scoring import mark_problem

UNWORKABLE = (ArithmeticError, LookupError, ValueError, TypeError, AttributeError)


@dataclass(frozen=True)
class Checked:
    """`assignment` holds just this student. `strays` are the lines of the sheet that have no known label."""

    assignment: Assignment
    result: StudentResult
    strays: list[Answer]

    @property
    def full_marks(self) -> bool:
        return self.result.score == self.result.max_score

    def answers(self) -> list[str]:
        """The right answer to each step. Only a practice sheet gives them."""
        if self.assignment.mode is not Mode.PRACTICE:
            raise HandfitError("this sheet is graded, so its answers are not shown. Only a practice sheet shows them.")
        pairs = zip(self.assignment.methods, self.assignment.students[0].problems, strict=True)
        return [key.answer(step) for key in (Reference(*pair) for pair in pairs) for step in key.method.asked]


def check(sheet: PathLike) -> Checked:
    """Check an answer sheet or a PDF worksheet that handfit issued. It carries all that is needed."""
    return _check_document(open_path(Path(sheet)), COMPUTED, sheet)


def check_text(text: str, distributions: Distributions = COMPUTED, name: object = None) -> Checked:
    return _check_document(Document(text), distributions, name)


def _check_document(document: Document, distributions: Distributions, name: object) -> Checked:
    assignment = read_token(document.text, name)
    try:
        return check_sheet(assignment, as_sheet(document, assignment.methods), distributions)
    except UNWORKABLE as error:
        if _is_sound(assignment):
            raise
        raise HandfitError(f"the `# handfit-check:` line has been changed ({error}). Copy it again.", name) from None


def _is_sound(assignment: Assignment) -> bool:
    """Whether a sheet's own record can be worked at all, so that a failure to mark it is handfit's fault."""
    try:
        pairs = zip(assignment.methods, assignment.students[0].problems, strict=True)
        return not any(Reference(m, p).why_not(step.id) or len(p.x) != len(p.y) for m, p in pairs for step in m.asked)
    except UNWORKABLE:
        return False


def check_sheet(assignment: Assignment, sheet: Sheet, distributions: Distributions = COMPUTED) -> Checked:
    """Check a sheet against an assignment of one student."""
    sheet = with_blanks_queried(sheet, assignment.methods)
    problems = tuple(
        _for_student(exercise.method, mark_problem(exercise, problem, answers, distributions))
        for exercise, problem, answers in zip(
            assignment.exercises, assignment.students[0].problems, sheet.answers, strict=True
        )
    )
    most = tidy_score(sum(step.max_score for problem in problems for step in problem.steps))
    unchecked = tidy_score(assignment.max_score - most)
    return Checked(assignment, StudentResult(sheet.id, "", most, problems, unchecked=unchecked), sheet.strays)


def _for_student(method: Method, result: ProblemResult) -> ProblemResult:
    """No flags, and outside practice no verdict on a choice, which would be its answer.

    A part that is marked by hand is left out of the score.
    """

    def shown(step: StepResult) -> StepResult:
        answered = step.verdict is not Verdict.UNREADABLE and not is_blank(step.answer)
        if step.verdict is Verdict.PENDING:
            return step._replace(max_score=0, withheld=True)
        if method.settings.mode is Mode.PRACTICE or not method.steps[step.step].kind.is_choice or not answered:
            return step
        return StepResult(
            step.step, step.label, step.answer, Verdict.BLANK, None, 0, 0, sentences.WITHHELD, step.line, withheld=True
        )

    return replace(result, steps=tuple(map(shown, result.steps)), flags=())
