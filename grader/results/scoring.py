"""Mark one problem. No I/O, and only the standard library: this also runs in the browser."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.marking.judge import CORRECT, Finding, Judge
from handfit.core.marking.own_work import weigh
from handfit.core.marking.search.evidence import BUDGET
from handfit.core.marking.search.pools import BLAMELESS, Blame
from handfit.core.marking.significance import Outcome, judge_bound, judge_decision
from handfit.core.model.method import Method, cell_id
from handfit.core.model.printed_formulas import use_formula
from handfit.core.model.problem import Problem, Values
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Exercise, Verdict
from handfit.core.text.safe import quote
from handfit.grader.answers.equations import Line
from handfit.grader.answers.numbers import Bound, Unreadable, is_blank, read_number
from handfit.grader.answers.reading import alike, check_meaning, read_answer
from handfit.grader.answers.sheets import Answer
from handfit.grader.results import feedback
from handfit.grader.results.records import Flag, ProblemResult, StepResult, share_of

NO_ANSWER = Answer("")
PROPORTION = Kind.PROPORTION
RIGHT = Outcome(CORRECT, feedback.CORRECT)


class Part(NamedTuple):
    """One number of a table column or an equation. It has `readings`, or else a `verdict` already."""

    step: Step
    readings: list[Any]
    verdict: Verdict | None = None


def mark_problem(
    exercise: Exercise,
    problem: Problem,
    answers: Mapping[str, Answer | str],
    distributions: Distributions = COMPUTED,
    budget: int = BUDGET,
) -> ProblemResult:
    """Mark typed answers, given by step id. `budget` bounds the search for rare ways of rounding.

    >>> from handfit.core.regression.exercise import Exercise
    >>> data = Problem(("1", "2", "3", "4", "5"), ("5", "4", "5", "4", "2"))
    >>> result = mark_problem(Exercise(steps=("b", "a")), data, {"b": "-0.6", "a": "2.2"})
    >>> result.steps[1].feedback
    'Your a = 2.2 is ȳ + b·x̄. Subtract instead: a = ȳ − b·x̄.'
    """
    typed = {name: Answer(answer) if isinstance(answer, str) else answer for name, answer in answers.items()}
    return _Marking(exercise, problem, typed, Judge(Values.of(exercise, problem, distributions), budget)).result()


def without_carry(exercise: Exercise, result: ProblemResult) -> ProblemResult:
    """The same result, with each answer that follows from an earlier error marked wrong."""
    steps = []
    for step in result.steps:
        if step.borrowed:
            step = step._replace(verdict=Verdict.WRONG, cells=_uncarried(step.cells))
            step = _without_credit(exercise.method, step, feedback.TOO_FEW_RIGHT)
        steps.append(step)
    return replace(result, steps=tuple(steps))


def _without_credit(method: Method, step: StepResult, reason: str) -> StepResult:
    score = _score(method, step.step, _uncarried(step.cells) or (Verdict.WRONG,))
    return step._replace(score=score, feedback=feedback.no_carry(step.cells, reason))


def _uncarried(cells: Sequence[Verdict]) -> tuple[Verdict, ...]:
    return tuple(Verdict.WRONG if cell is Verdict.CARRIED else cell for cell in cells)


def _score(method: Method, step: str, verdicts: Sequence[Verdict]) -> float:
    credit = method.credit
    share = credit[verdicts[0]] if len(verdicts) == 1 else sum(credit[verdict] for verdict in verdicts) / len(verdicts)
    return share_of(method.points[step], share)


class _Marking:
    def __init__(self, exercise: Exercise, problem: Problem, answers: Mapping[str, Answer], judge: Judge) -> None:
        self.exercise, self.method, self.problem, self.answers = exercise, exercise.method, problem, answers
        self.judge, self.words = judge, feedback.Feedback(judge)
        self.read: dict[str, Any] = {}
        self.outcomes: dict[str, Outcome] = {}
        self.parts: dict[str, list[Part]] = {}

    def result(self) -> ProblemResult:
        steps = self.method.in_order
        for step in steps:
            self._read(step)
        for step in steps:
            if step.id in self.read:
                self._judge(step, self.read[step.id])
        self.judge.review()
        results = tuple(map(self._step_result, self.method.asked))
        all_right = len(self.judge.evidence.unrounded) == len(self.judge.findings)
        return ProblemResult(results) if all_right else self._with_carry_earned(results)

    def _with_carry_earned(self, results: tuple[StepResult, ...]) -> ProblemResult:
        """Carried credit needs work on the student's own data. If that is only unfinished, the verdicts stand."""
        own = weigh(self.judge, {step.step for step in results if step.verdict is Verdict.BLANK})
        if own.enough or (own.only_unfinished and not any(step.borrowed for step in results)):
            return ProblemResult(results)
        flags = (Flag("no_own_work", own.evidence),)
        if not own.only_unfinished:
            return without_carry(self.exercise, ProblemResult(results, flags))
        reason = feedback.still_blank(self.method, own.skipped)
        return ProblemResult(
            tuple(_without_credit(self.method, s, reason) if s.borrowed else s for s in results), flags
        )

    def _read(self, step: Step) -> None:
        answer = self.answers.get(step.id, NO_ANSWER)
        if is_blank(answer.text) and not answer.doubt:
            self.outcomes[step.id] = Outcome(Verdict.BLANK, feedback.blank(self.method, step))
            return
        try:
            if answer.doubt:
                raise Unreadable(answer.doubt)
            read = read_answer(self.exercise, step, answer.text, self.problem)
            if answer.rival and not alike(read, read_answer(self.exercise, step, answer.rival, self.problem)):
                raise Unreadable(f"the sheet also gives {quote(answer.rival)} for this step")
            if step.numeric and type(read) is not Bound:
                check_meaning(answer.text, read, self.judge.evidence.truth[step.id])
                self.judge.note(step, read)
        except Unreadable as reason:
            words = feedback.unreadable(self.method, step, answer.text, str(reason))
            self.outcomes[step.id] = Outcome(Verdict.UNREADABLE, words)
            return
        self.read[step.id] = read

    def _judge(self, step: Step, read: Any) -> None:
        if type(read) is Bound:
            self.outcomes[step.id] = judge_bound(self.judge, step, read)
        elif step.numeric:
            self.judge.judge(step, read)
        elif step.kind is Kind.COLUMN:
            self._judge_column(step, read)
        elif step.kind is Kind.LINE:
            self._judge_line(step, read)
        elif step.kind is Kind.DECISION:
            self.outcomes[step.id] = judge_decision(self.judge, step, read, self.read, self.outcomes)
        else:
            self.outcomes[step.id] = self._meaning(step, read)

    def _meaning(self, step: Step, place: int) -> Outcome:
        if step.id not in self.problem.options:
            return Outcome(Verdict.BLANK, "")
        option = step.options[self.problem.options[step.id][place]]
        if not option.advice:
            return RIGHT
        return Outcome(Verdict.WRONG, option.advice.format_map(self.method.labels), option.id)

    def _judge_line(self, step: Step, lines: list[Line]) -> None:
        """Each coefficient is a copy of b or a. Where those are not written, the equation stands in for them."""
        steps, judge = self.method.steps, self.judge
        self.parts[step.id] = []
        for name, readings in zip("ba", zip(*lines, strict=True), strict=True):
            part = Part(steps[f"line_{name}" if name in judge.findings else name], list(readings))
            judge.note(part.step, part.readings)
            finding = judge.judge(part.step, part.readings)
            if part.step.id != name and finding.verdict is not CORRECT and finding.written.value:
                judge.own.sow(name, {finding.written.value: finding.blame or frozenset([part.step.id])})
            self.parts[step.id].append(part)
        if self._changed_places(*(judge.findings[part.step.id] for part in self.parts[step.id])):
            words = f"The slope and intercept have changed places. {use_formula(self.method, step)}".strip()
            self.outcomes[step.id] = Outcome(Verdict.WRONG, words, "slope_intercept_exchanged")

    def _changed_places(self, slope: Finding, intercept: Finding) -> bool:
        """Whether an equation has the student's own a for its slope, and their b for its intercept."""
        if not (slope.verdict is intercept.verdict is Verdict.WRONG) or slope.written.value == intercept.written.value:
            return False
        evidence = self.judge.evidence
        return all(
            name in self.read
            and evidence.window(self.method.steps[name], found.written).holds(evidence.written[name].value)
            for name, found in (("a", slope), ("b", intercept))
        )

    def _judge_column(self, step: Step, cells: list[str]) -> None:
        judge = self.judge
        parts = self.parts[step.id] = [
            self._cell(self.method.steps[cell_id(step.id, i)], text) for i, text in enumerate(cells)
        ]
        findings = []
        for part in parts:
            if part.readings:
                judge.note(part.step, part.readings)
                findings.append(judge.judge(part.step, part.readings))
        if len(findings) == len(parts) and any(finding.written.value for finding in findings):
            column = tuple(finding.written.value for finding in findings)
            if blame := BLAMELESS.union(*map(_blame, (part.step.id for part in parts), findings)):
                judge.own.sow(step.id, {column: blame})
            else:
                judge.evidence.columns[step.id] = column

    def _cell(self, step: Step, text: str) -> Part:
        if is_blank(text):
            return Part(step, [], Verdict.BLANK)
        try:
            check_meaning(text, readings := read_number(text), self.judge.evidence.truth[step.id])
        except Unreadable:
            return Part(step, [], Verdict.UNREADABLE)
        return Part(step, readings)

    def _step_result(self, step: Step) -> StepResult:
        answer = self.answers.get(step.id, NO_ANSWER)
        cells: tuple[Verdict, ...] = ()
        if step.id in self.outcomes:
            outcome = self.outcomes[step.id]
        elif step.id in self.parts:
            outcome, cells = self._combined(step)
        else:
            outcome = self._outcome(step)
            if step.kind is PROPORTION and self._is_bare_percentage(step, answer.text):
                outcome = outcome._replace(words=f"{outcome.words} It was read as a percentage: add the % sign.")
        score = _score(self.method, step.id, cells or (outcome.verdict,))
        return StepResult(
            step.id, self.method.labels[step.id], answer.text, outcome.verdict, outcome.mistake,
            score, self.method.points[step.id], outcome.words, answer.line, outcome.also, cells, None, outcome.borrowed,
        )  # fmt: skip

    def _is_bare_percentage(self, step: Step, text: str) -> bool:
        as_typed, as_marked = self.read[step.id][0], self.judge.findings[step.id].written
        return "%" not in text and "cent" not in text.lower() and as_typed.value > 1 >= as_marked.value

    def _outcome(self, step: Step, in_equation: bool = False) -> Outcome:
        finding = self.judge.findings[step.id]
        if finding.verdict is CORRECT:
            return Outcome(CORRECT, feedback.DRIFTED) if self.words.drifted(step, finding.written) else RIGHT
        named = [cause.id for cause in finding.causes] if finding.verdict is Verdict.WRONG else []
        words = self.words.on_coefficient(step, finding) if in_equation else self.words.on(step, finding)
        return Outcome(finding.verdict, words, named[0] if named else None, tuple(named[1:]), bool(finding.blame))

    def _combined(self, step: Step) -> tuple[Outcome, tuple[Verdict, ...]]:
        """A column earns its cells' average. An equation takes the verdict of its worse coefficient."""
        parts = self.parts[step.id]
        outcomes = [
            Outcome(p.verdict, "") if p.verdict else self._outcome(p.step, step.kind is Kind.LINE) for p in parts
        ]
        worst = min(outcomes, key=lambda outcome: feedback.WORST_FIRST.index(outcome.verdict))
        if step.kind is Kind.LINE:
            return worst, ()
        cells = tuple(outcome.verdict for outcome in outcomes)
        notes = feedback.on_rows(cells)
        if notes and worst.words:
            notes.append(f"In row {outcomes.index(worst) + 1}: {worst.words[0].lower()}{worst.words[1:]}")
        words, borrowed = " ".join(notes) or feedback.CORRECT, any(outcome.borrowed for outcome in outcomes)
        return worst._replace(words=words, borrowed=borrowed), cells


def _blame(name: str, finding: Finding) -> Blame:
    return finding.blame or (BLAMELESS if finding.verdict is CORRECT else frozenset([name]))
