"""Mark one student of a class: choose among their submissions, apply decisions by hand, and say what is in doubt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import product
from typing import NamedTuple

from handfit.core.assignments.assignment import Assignment, Student
from handfit.core.assignments.quiz_variants import Variant, drawn_worksheet, variants
from handfit.core.assignments.versions import read_version
from handfit.core.formulas.distributions import COMPUTED, Distributions
from handfit.core.marking.search.hypotheses import BUDGET
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import listed
from handfit.core.text.safe import quote
from handfit.grader.answers import reasons
from handfit.grader.answers.numbers import is_blank
from handfit.grader.answers.sheets import Answer, Sheet
from handfit.grader.answers.strays import overlooked, with_blanks_queried
from handfit.grader.results.records import Entry, Fate, Flag, FlagKind, Look, ProblemResult, StudentResult, tidy_score
from handfit.grader.results.scoring import mark_problem
from handfit.grader.students import contenders, overrides, whole_work
from handfit.grader.students.accounting import Marked, account, choice_flags
from handfit.grader.students.attempts import Submission
from handfit.grader.students.copying import Classmates, name_in_quiz
from handfit.grader.students.corrections import Corrections, Override
from handfit.grader.students.versions import VersionFinder

BY_HAND = "entered by hand"
MEND = "Mend that, or settle it with `handfit override`."
READ_THE_QUIZ = "Read the attempt in the quiz, and enter what was typed with `handfit override --answer`."


class MarkedStudent(NamedTuple):
    """`entries` account for the student's submissions, and `looks` are about single answers.

    `marked` has the submissions that contended, with the one that counts first.
    """

    result: StudentResult
    entries: list[Entry]
    looks: list[Look]
    marked: list[Marked]


def work_digest(student: Student, submissions: Iterable[Submission]) -> str:
    """What a decision on which worksheet a student worked is made on: their answers, and their draws so far."""
    work = sorted(map(contenders.fingerprint, submissions))
    return sha256(repr((student.redraws, work)).encode(errors="replace")).hexdigest()[:12]


class Marker:
    """`handed_in` has the ids of the students who have any work, where that is known."""

    def __init__(
        self, assignment: Assignment, corrections: Corrections, distributions: Distributions = COMPUTED,
        handed_in: Collection[str] | None = None,
    ) -> None:  # fmt: skip
        self.assignment, self.corrections, self.distributions = assignment, corrections, distributions
        self.handed_in = handed_in
        self.draws = {(s.id, s.redraws): s for s in (*assignment.replaced, *assignment.students)}
        self.versions, self.finder = {one.version: one for one in assignment.versions}, VersionFinder(assignment)
        self.classmates = [
            Classmates(
                exercise,
                {} if exercise.is_fixed else {name_in_quiz(one): one.problems[index] for one in assignment.worksheets},
                distributions,
            )
            for index, exercise in enumerate(assignment.exercises)
        ]
        self.overrides: dict[str, list[Override]] = defaultdict(list)
        for override in corrections.overrides:
            self.overrides[override.student].append(override)

    def worksheet(self, student: Student) -> Student:
        """Whose data a student is marked on: their own, unless the instructor says that they worked another sheet."""
        return self.draws.get(self.corrections.worked.get(student.id, ("", 0)), student)

    def mark(self, student: Student, submissions: Sequence[Submission]) -> MarkedStudent:
        return self.with_any_total(self._by_steps(student, submissions), submissions)

    def no_marks(self, student: Student) -> StudentResult:
        return StudentResult(student.id, student.name, tidy_score(self.assignment.max_score), section=student.section)

    def with_any_total(self, marked: MarkedStudent, submissions: Sequence[Submission]) -> MarkedStudent:
        """A student's marks under the total that was set by hand, or with a look if that was for other work."""
        result = marked.result
        if not (total := self.corrections.totals.get(result.id)):
            return marked
        if looks := list(whole_work.outdated(whole_work.TOTAL, total, result.id, submissions)):
            looks = [*marked.looks, *(look._replace(student=result.id) for look in looks)]
            return marked._replace(result=replace(result, pending=True, otherwise_settled=False), looks=looks)
        return MarkedStudent(*whole_work.with_total(result, marked.entries, total), [], marked.marked)

    def _by_steps(self, student: Student, submissions: Sequence[Submission]) -> MarkedStudent:
        result = self.no_marks(student)
        own_overrides = self.overrides.get(student.id, [])
        dropped = contenders.dropped(submissions, self.corrections.set_aside.get(student.id, ()))
        contending = self._to_mark(student, submissions, dropped)
        marked = [self._on_its_data(student, submission, contending) for submission in contending]
        if self.assignment.late_penalty:
            marked = [self._with_penalty(student, one, submissions) for one in marked]
        # A sheet in doubt that could come out best is shown first, so that the instructor settles it.
        marked.sort(
            key=lambda one: (
                -round(one.after_penalty + one.at_stake, 4), one.at_stake, bool(one.version_doubt), one.submission.late
            )
        )  # fmt: skip
        chosen = marked[0] if marked else None
        entries = account(
            submissions, dropped, chosen, overrides.marked_by_hand(own_overrides, chosen) if chosen else set()
        )
        looks: list[Look] = []
        if chosen:
            submission, problems = chosen.submission, chosen.problems
            looks = [
                *self._unreadable(chosen),
                *overrides.outdated(self.assignment, own_overrides, chosen, submissions),
            ]
            looks += [*self._on_lateness(student, chosen, submissions), *self._other_words(marked)]
            if other := chosen.version_doubt or self._other_worksheet(student, marked):
                looks.append(Look(submission.source, other, costs_marks=True))
                problems = tuple(replace(problem, flags=()) for problem in problems)
            flags = (*submission.flags, *choice_flags(marked, submissions, dropped), *self._moved(student, chosen))
            result = replace(
                result, problems=problems, flags=flags, source=submission.source, submitted=submission.submitted,
                late=chosen.days_late != 0 if self.assignment.late_penalty else submission.late,
                days_late=chosen.days_late or 0, penalty=min(chosen.penalty, chosen.score),
                version="" if chosen.version_doubt else chosen.worksheet.version, drawn=chosen.drawn,
            )  # fmt: skip
        misfiled = {entry.source: entry for entry in self._misfiled(student, marked)}
        entries = [misfiled.get(entry.source) or entry._replace(student=student.id) for entry in entries]
        in_doubt = bool(looks) or any(entry.costs_marks for entry in entries)
        to_mark = any(step.waits for problem in result.problems for step in problem.steps)
        result = replace(result, pending=in_doubt or to_mark, otherwise_settled=to_mark and not in_doubt)
        return MarkedStudent(result, entries, [look._replace(student=student.id) for look in looks], marked)

    def _on_its_data(self, student: Student, submission: Submission, contending: Sequence[Submission]) -> Marked:
        """A quiz is marked on what it drew, unless the instructor has said otherwise of this very work."""
        assert submission.sheet
        if drawn := submission.sheet.drawn:
            if not self._is_decided(student, contending):
                return self._on_what_was_drawn(student, submission)
            decided = self.corrections.worked.get(student.id, ("", 0))[0]
            worksheet = self.versions.get(decided) or self.worksheet(student)
            if len(moved := self._worked_on(student, submission, worksheet)) < len(drawn):
                drawn = drawn | {index: self._variant(worksheet, index) for index in moved}
                return self._marked(student, submission, drawn_worksheet(student, drawn), drawn=drawn)
        if self.versions:
            return self._on_its_version(student, submission, contending)
        return self._marked(student, submission, self.worksheet(student))

    def _is_decided(self, student: Student, submissions: Iterable[Submission]) -> bool:
        """Whether the instructor has said which worksheet this work was done on."""
        decided_on = self.corrections.worked_on.get(student.id)
        return decided_on is not None and decided_on == work_digest(student, submissions)

    def _on_what_was_drawn(self, student: Student, submission: Submission) -> Marked:
        """A student who was handed a worksheet too may have typed its answers into the quiz."""
        assert submission.sheet
        drawn = submission.sheet.drawn
        marked = self._marked(student, submission, drawn_worksheet(student, drawn), drawn=drawn)
        if submission.confirmed or not any(problem.unexplained for problem in marked.problems):
            return marked
        own = self._marked(student, submission, student, budget=0)
        if not self.finder.belong_to_rival(marked.problems, own.problems):
            return marked
        moved = self._worked_on(student, submission, student)
        numbers = listed([str(index + 1) for index in moved])
        which = f" to {'problems' if len(moved) > 1 else 'problem'} {numbers}" if 0 < len(moved) < len(drawn) else ""
        doubt = (
            f"the answers{which} fit this student's own worksheet, and not the data that the quiz drew. Mark "
            f"{'just those' if which else 'them'} on the "
            f"worksheet with `handfit worked DIR {student.id} {student.version or student.id}`, or as they stand by "
            "giving this row to the student with `handfit assign`."
        )
        gain = sum(own.problems[index].score - marked.problems[index].score for index in moved)
        return marked._replace(version_doubt=doubt, other_version_gain=max(0, gain))

    def _worked_on(self, student: Student, submission: Submission, worksheet: Student) -> list[int]:
        """The indexes of a quiz's problems whose answers belong to a worksheet, given that some do."""
        assert submission.sheet
        drawn = submission.sheet.drawn
        as_drawn, on_worksheet = (
            self._marked(student, submission, data, budget=0).problems
            for data in (drawn_worksheet(student, drawn), worksheet)
        )
        return [index for index in self.finder.problems_of_rival(as_drawn, on_worksheet) if index in drawn]

    def _variant(self, worksheet: Student, index: int) -> Variant:
        return next(one for one in variants(self.assignment, index, replaced=True) if one.worksheet == worksheet)

    def _on_its_version(self, student: Student, submission: Submission, contending: Sequence[Submission]) -> Marked:
        """The instructor's word on this work is final. After it come the sheet's, an earlier word, and the roster's."""
        assert submission.sheet
        decided = self.corrections.worked.get(student.id, ("", 0))[0]
        if decided and self._is_decided(student, contending):
            return self._marked(student, submission, self.versions[decided])
        standing = decided or (student.version if student.version_fixed else "")
        stated = submission.sheet.versions or ((standing,) if standing else ())
        on = cache(lambda letter: self._marked(student, submission, self.versions[letter], budget=0))
        letter, doubt, likelier = self.finder.place(stated, lambda letter: on(letter).problems)
        marked = self._marked(student, submission, self.versions[letter])
        if not doubt:
            return marked
        steps = (step for _, step in marked.steps())
        if all(is_blank(step.answer) or step.set_by_hand or step.verdict is Verdict.PENDING for step in steps):
            return self._marked(student, submission, replace(student, version=""))  # No mark hangs on the version.
        command = f"handfit worked DIR {student.id} {likelier or letter}"
        return marked._replace(
            version_doubt=f"{doubt} Say which version to mark it on, as in `{command}`.",
            other_version_gain=max(0, max(on(other).score for other in self.versions) - marked.score),
        )

    def _moved(self, student: Student, chosen: Marked) -> Iterator[Flag]:
        """A flag if a script is of another version than the roster's, unless the instructor has said so."""
        assert chosen.submission.sheet
        letter, stated = chosen.worksheet.version, chosen.submission.sheet.versions
        if not student.version_fixed or chosen.version_doubt or student.id in self.corrections.worked:
            return
        if stated and student.version != letter == read_version(stated[0], self.finder.letters):
            evidence = f"The roster gives version {student.version}, but the script is of version {letter}."
            yield Flag(FlagKind.OTHER_VERSION, evidence)

    def _with_penalty(self, student: Student, marked: Marked, submissions: Sequence[Submission]) -> Marked:
        ruling = whole_work.in_force(self.corrections.days_late.get(student.id), submissions)
        days = int(ruling.value) if ruling else whole_work.days_late(marked.submission, submissions)
        penalty = tidy_score(self.assignment.max_score * self.assignment.late_penalty * (days or 0))
        return marked._replace(days_late=days, penalty=penalty)

    def _on_lateness(self, student: Student, chosen: Marked, submissions: Sequence[Submission]) -> list[Look]:
        ruling = self.corrections.days_late.get(student.id) if self.assignment.late_penalty else None
        outdated = list(whole_work.outdated(whole_work.LATE, ruling, student.id, submissions))
        return outdated or (
            [whole_work.unknown_lateness(student.id, chosen.submission)] if chosen.days_late is None else []
        )

    def _to_mark(
        self, student: Student, submissions: Sequence[Submission], dropped: contenders.Dropped
    ) -> list[Submission]:
        """The contenders. While none can be read, the best that can be is shown, or what was entered by hand."""
        contending = [s for place, s in enumerate(submissions) if place not in dropped]
        if readable := [s for s in contending if s.sheet]:
            return readable
        if readable := [s for s in submissions if s.sheet]:
            return self._to_mark(student, readable, contenders.dropped(readable))
        if student.id not in self.overrides:
            return []
        by_hand = Submission(BY_HAND, Sheet.blank(len(student.problems)))
        for unread in contending[:1]:
            by_hand = replace(by_hand, late=unread.late, days_late=unread.days_late, submitted=unread.submitted)
        return [by_hand]

    def _marked(
        self, student: Student, submission: Submission, worksheet: Student, budget: int = BUDGET,
        drawn: Mapping[int, Variant] = {},
    ) -> Marked:  # fmt: skip
        """`drawn` has those of the worksheet's problems that a quiz drew."""
        assert submission.sheet
        sheet = with_blanks_queried(submission.sheet, self.assignment.methods)
        found = [
            self._problem(student, submission, worksheet, index, sheet, budget, drawn.get(index))
            for index in range(len(sheet.answers))
        ]
        doubts = {(index, step): answer for index, (_, more) in enumerate(found) for step, answer in more.items()}
        problems = tuple(problem for problem, _ in found)
        return Marked(submission, sheet, doubts, problems, worksheet, drawn=tuple(drawn[i] for i in sorted(drawn)))

    def _problem(
        self, student: Student, submission: Submission, worksheet: Student, index: int, sheet: Sheet, budget: int,
        drawn: Variant | None,
    ) -> tuple[ProblemResult, dict[str, Answer]]:  # fmt: skip
        """A problem's marks, and the doubts that marking it has raised."""
        exercise, problem, typed = self.assignment.exercises[index], worksheet.problems[index], sheet.answers[index]
        in_force = overrides.in_force(self.overrides.get(student.id, ()), index, sheet, submission)
        answers = typed | {step: Answer(o.answer) for step, o in in_force.items() if o.answer is not None}
        result = mark_problem(exercise, problem, answers, self.distributions, budget, explain=bool(budget))
        lost = [
            exercise.method.steps[s.step] for s in result.steps if s.lost and not s.in_doubt and s.step not in in_force
        ]
        doubts = overlooked(sheet, index, lost, Values.of(exercise.method, problem, self.distributions)) if lost else {}
        if doubts:
            answers |= doubts
            result = mark_problem(exercise, problem, answers, self.distributions, budget, explain=bool(budget))
        classmates = self.classmates[index]
        if drawn:
            result = classmates.checked_in_quiz(drawn, answers, result)
        elif not self.versions:  # A script with another version's numbers is the `VersionFinder`'s to query.
            result = classmates.checked(worksheet.id, answers, result)
        if in_force:
            result = replace(result, steps=tuple(overrides.overridden(step, in_force) for step in result.steps))
        return result, doubts

    def _unreadable(self, marked: Marked) -> Iterator[Look]:
        """A look for each answer that cannot be read, and one for all the steps that have the same doubt."""
        by_doubt: dict[str, list[str]] = defaultdict(list)
        for place, step in marked.steps():
            label, answer = self.assignment.label(*place), marked.answer(place)
            if not step.in_doubt or place in marked.left_to_strays:
                continue
            if doubt := marked.doubts.get(place, answer).doubt:
                by_doubt[doubt].append(f"{label} ({quote(answer.text)})" if doubt == reasons.HALF_A_LINE else label)
            else:
                reason = f"{label}: {quote(answer.as_typed)} cannot be read. Settle it with `handfit override`."
                yield Look(marked.submission.source, reason, costs_marks=True)
        for doubt, labels in by_doubt.items():
            cause = ", as happens after a typed < or \\" if doubt == reasons.NOT_TOLD_APART else ""
            remedy = READ_THE_QUIZ if doubt in reasons.ONLY_IN_THE_QUIZ else MEND
            reason = f"{listed(labels)} cannot be marked: {doubt}{cause}. {remedy}"
            yield Look(marked.submission.source, reason, costs_marks=True)

    def _other_words(self, marked: Sequence[Marked]) -> Iterator[Look]:
        """Scores cannot choose between sheets that differ in a part which is marked by hand."""
        chosen, *others = marked
        for other, place in product(others, self.assignment.by_hand):
            if not is_blank(words := other.answer(place).text) and words != chosen.answer(place).text:
                reason = (
                    f"its answer to {self.assignment.label(*place)}, {quote(words, 200)}, is not that of "
                    f"{chosen.submission.source}. Say which sheet counts with `handfit assign`."
                )
                yield Look(other.submission.source, reason, costs_marks=True)

    def _misfiled(self, student: Student, marked: Sequence[Marked]) -> Iterator[Entry]:
        """Work that only a typed id puts here, and that fits the data of a classmate who has handed in nothing."""
        for one in marked:
            fits = next((problem.fits for problem in one.problems if problem.fits), "")
            if fits and not one.submission.vouched and self.handed_in is not None and fits not in self.handed_in:
                reason = (
                    f"it gives the id {quote(student.id)}, but its answers fit the data of {quote(fits)}, who handed "
                    "in nothing. Say whose it is with `handfit assign`."
                )
                counts = one is marked[0]
                yield Entry(one.submission.source, Fate.NEEDS_A_LOOK, reason, student.id if counts else None, counts)

    def _other_worksheet(self, student: Student, marked: Sequence[Marked]) -> str:
        """Say so if the answers fit another of the student's own worksheets better than the one they are marked on."""
        used = self.worksheet(student)
        if marked[0].drawn or (used is student and not student.redraws):
            return ""
        if self._is_decided(student, (one.submission for one in marked)):
            return ""
        best = self.best_fit(student, marked, [used, *self.draws_of(student)])
        if best is used:
            return ""
        if best is student:
            fits = "the answers fit this student's worksheet as it is now."
        else:
            fits = "the answers fit this student's worksheet from before the redraw."
        return (
            f"{fits} Say which one to mark them on: "
            f"`handfit worked DIR {student.id} {student.id}`, with --before-redraw for the old one."
        )

    def draws_of(self, student: Student) -> list[Student]:
        """All the worksheets that a student was issued, the latest first."""
        return [self.draws[student.id, redraws] for redraws in range(student.redraws, -1, -1)]

    def best_fit(self, student: Student, marked: Sequence[Marked], worksheets: Sequence[Student]) -> Student:
        """The first of these worksheets on which a student's sheets have the most numbers right."""
        methods = self.assignment.methods

        def right(submission: Submission, worksheet: Student) -> int:
            steps = self._marked(student, submission, worksheet).steps()
            return sum(
                step.verdict is Verdict.CORRECT and bool(methods[i].steps[name].routes) for (i, name), step in steps
            )

        return max(worksheets, key=lambda sheet: max((right(one.submission, sheet) for one in marked), default=0))
