"""Mark one problem from its typed answers: read them, have the engine judge them, then score and word each.

It does no I/O, and needs only the standard library, since it also runs in the browser.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from handfit.core.feedback import sentences
from handfit.core.feedback.advice import on_blank, on_unreadable
from handfit.core.feedback.on_calculations import calculation_lines
from handfit.core.feedback.on_findings import Explanations, on_own_work, on_unearned_credit
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.marking.engine import mark_readings
from handfit.core.marking.findings import ColumnFinding, Finding, NumberFinding, OwnWork, Unmarked
from handfit.core.marking.readings import Number, Reading
from handfit.core.marking.search.hypotheses import BUDGET
from handfit.core.model.method import HasMethod, Method
from handfit.core.model.problem import Problem
from handfit.core.model.steps import Kind, Step
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import paragraph
from handfit.grader.answers import reasons
from handfit.grader.answers.intervals import with_both_limits
from handfit.grader.answers.numbers import Unreadable, is_blank
from handfit.grader.answers.reading import sure_reading
from handfit.grader.answers.sheets import NO_ANSWER, Answer
from handfit.grader.results.records import Flag, FlagKind, ProblemResult, StepResult, share_of


def mark_problem(
    exercise: HasMethod,
    problem: Problem,
    answers: Mapping[str, Answer | str],
    distributions: Distributions = COMPUTED,
    budget: int = BUDGET,
    explain: bool = False,
) -> ProblemResult:
    """Mark typed answers, given by step id. `budget` bounds the search for rare ways of rounding.

    With `explain`, each answer that is not simply right has the `calculation` behind its mark.

    >>> from handfit.core.regression.exercise import Exercise
    >>> data = Problem(("1", "2", "3", "4", "5"), ("5", "4", "5", "4", "2"))
    >>> result = mark_problem(Exercise(steps=("b", "a")), data, {"b": "-0.6", "a": "2.2"})
    >>> result.steps[1].feedback
    'Your a = 2.2 is ȳ + b·x̄. Subtract instead: a = ȳ − b·x̄.'
    """
    method = exercise.method
    typed = {name: Answer(answer) if isinstance(answer, str) else answer for name, answer in answers.items()}
    typed, truth = with_both_limits(typed, method), Values.of(method, problem, distributions)
    readings, results = _read(typed, problem, truth)
    blank = {name for name, result in results.items() if result.verdict is Verdict.BLANK}
    findings = mark_readings(truth, problem, readings, blank, budget)
    explanations = Explanations(findings)
    for name, finding in findings.steps.items():
        step, answer = method.steps[name], typed[name]
        explanation = explanations.on(step, finding)
        if step.kind is Kind.PROPORTION and _is_bare_percentage(answer.text, readings[name], finding):
            note = sentences.WRONG_AS_PERCENTAGE if finding.verdict is Verdict.WRONG else sentences.READ_AS_PERCENTAGE
            explanation = paragraph(explanation, note)
        results[name] = _step_result(method, step, answer, finding, explanation)
        if explain:
            results[name] = results[name]._replace(calculation=tuple(calculation_lines(findings, step, finding)))
    return _with_credit_earned(method, tuple(results[step.id] for step in method.asked), findings.own_work)


def _read(
    typed: Mapping[str, Answer], problem: Problem, truth: Values
) -> tuple[dict[str, Reading], dict[str, StepResult]]:
    """The reading of each answer that has one, and the result of each step that is blank or unreadable."""
    method = truth.method
    readings, unmarked = {}, {}
    for step in method.asked:
        answer = typed.get(step.id, NO_ANSWER)
        if answer.left_out:
            unmarked[step.id] = _step_result(method, step, answer, Unmarked(Verdict.PENDING), "")
            continue
        if step.kind is Kind.BY_HAND:  # Even with nothing typed, since it may be on paper.
            unmarked[step.id] = _step_result(method, step, answer, Unmarked(Verdict.PENDING), sentences.MARKED_BY_HAND)
            continue
        if is_blank(answer.text) and not answer.doubt:
            unmarked[step.id] = _step_result(method, step, answer, Unmarked(Verdict.BLANK), on_blank(method, step))
            continue
        try:
            readings[step.id] = sure_reading(step, answer, problem, truth)
        except Unreadable as reason:
            advice = sentences.TYPE_COEFFICIENTS if answer.doubt == reasons.HALF_A_LINE else ""
            explanation = on_unreadable(method, step, answer.text, str(reason), advice)
            unmarked[step.id] = _step_result(method, step, answer, Unmarked(Verdict.UNREADABLE), explanation)
    return readings, unmarked


def _is_bare_percentage(text: str, reading: Reading, finding: Finding) -> bool:
    """Whether a number such as 81.6 was marked as 0.816, though nothing says that it is a percentage."""
    if not (isinstance(reading, Number) and isinstance(finding, NumberFinding)):
        return False
    return "%" not in text and "cent" not in text.lower() and reading.meanings[0].value > 1 >= finding.written.value


def _step_result(method: Method, step: Step, answer: Answer, finding: Finding, explanation: str) -> StepResult:
    verdict, mistakes = finding.verdict, finding.mistakes
    cells = finding.cells if isinstance(finding, ColumnFinding) else ()
    return StepResult(
        step.id, method.labels[step.id], answer.text, verdict, mistakes[0] if mistakes else None,
        _score(method, step.id, cells or (verdict,)), method.points[step.id], explanation,
        answer.line, mistakes[1:], cells, borrowed=finding.borrowed,
    )  # fmt: skip


def _score(method: Method, step: str, verdicts: Sequence[Verdict]) -> float:
    """A column earns the average of its cells."""
    credit = method.credit
    share = credit[verdicts[0]] if len(verdicts) == 1 else sum(credit[verdict] for verdict in verdicts) / len(verdicts)
    return share_of(method.points[step], share)


def _with_credit_earned(method: Method, results: tuple[StepResult, ...], own: OwnWork) -> ProblemResult:
    """Carried credit needs work on the student's own data. If that is only unfinished, the verdicts stand."""
    if own.enough or (own.only_unfinished and not any(step.borrowed for step in results)):
        return ProblemResult(results)
    flags = (Flag(FlagKind.NO_OWN_WORK, on_own_work(own)),)
    if not own.only_unfinished:
        return without_carry(method, ProblemResult(results, flags))
    return ProblemResult(tuple(_without_credit(method, s, own.skipped) if s.borrowed else s for s in results), flags)


def without_carry(method: Method, result: ProblemResult) -> ProblemResult:
    """The same result, with each answer that follows from an earlier error marked wrong."""
    steps = []
    for step in result.steps:
        if step.borrowed:
            step = _without_credit(method, step._replace(verdict=Verdict.WRONG, cells=_uncarried(step.cells)))
        steps.append(step)
    return replace(result, steps=tuple(steps))


def _without_credit(method: Method, step: StepResult, skipped: Sequence[Step] = ()) -> StepResult:
    score = _score(method, step.step, _uncarried(step.cells) or (Verdict.WRONG,))
    return step._replace(score=score, explanation=on_unearned_credit(method, step.cells, skipped))


def _uncarried(cells: Sequence[Verdict]) -> tuple[Verdict, ...]:
    return tuple(Verdict.WRONG if cell is Verdict.CARRIED else cell for cell in cells)
