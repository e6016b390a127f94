"""Put a finding into words, in the student's own numbers and the course's notation.

Nothing here states a right value that the student did not write, so the same words serve a self-check.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from handfit.core.formulas.rounding import EXACT, Written, fixed, minus, places
from handfit.core.marking.diagnosis import Cause
from handfit.core.marking.judge import Finding, Judge
from handfit.core.model.method import Method
from handfit.core.model.printed_formulas import described, remedy, use_formula
from handfit.core.model.problem import equation
from handfit.core.model.steps import Kind, Step
from handfit.core.regression.exercise import Verdict
from handfit.core.regression.mistake_names import MISTAKE_NAMES
from handfit.core.text.phrases import counted, listed
from handfit.core.text.safe import quote

CORRECT = "Correct."
DRIFTED = f"{CORRECT} Rounding on the way has moved it far from the exact value: keep more digits as you work."
TOO_FEW_RIGHT = "while so few of your means and sums are right. Work them again from the data on your worksheet."
WORST_FIRST = (Verdict.WRONG, Verdict.UNREADABLE, Verdict.BLANK, Verdict.IMPRECISE, Verdict.CARRIED, Verdict.CORRECT)
DRIFT = 0.02
COEFFICIENTS = {"b": "slope", "a": "intercept"}
SLIPS = {
    "sign_flipped": "has the right size but the wrong sign",
    "decimal_point_slipped": "has the right digits, but the decimal point is in the wrong place",
    "digits_transposed": "has two neighbouring digits the wrong way round",
    "slope_two_points": "is the slope through just two of the points, but the fitted line uses every point",
}
EXAMPLES = {
    Kind.PROBABILITY: "one number, such as 0.456, or a bound from the table, such as 0.10 < p < 0.20",
    Kind.COUNT: "one whole number",
    Kind.COLUMN: "the rows in order, with semicolons between them, such as -2; 0.5; 1.5",
    Kind.DECISION: "either 'reject' or 'do not reject'",
    Kind.MEANING: "one letter, from A to D",
}


def number(written: Written) -> str:
    if abs(written.value) >= 1e15 or written.decimals > 10:
        return minus(f"{written.value:.6g}")
    return minus(fixed(written.value, max(written.decimals, 0)))


def as_written(label: str, written: Written) -> str:
    """`b = 0.82`, with ≈ where the number had to be shortened."""
    text = number(written)
    return f"{label} {'=' if math.isclose(float(text.replace('−', '-')), written.value, rel_tol=1e-12) else '≈'} {text}"


def carried_credit(method: Method) -> str:
    """The end of a sentence that says what an answer follows from."""
    share = method.credit[Verdict.CARRIED]
    if share == 1:
        return "so it is not charged again"
    if share == 0:
        return "but on this assignment an answer that follows from an error earns no credit"
    return f"and on this assignment an answer that follows from an error earns {100 * share:g}% of the credit"


def on_rows(cells: Sequence[Verdict]) -> list[str]:
    """A sentence for each verdict in a column, other than `correct`."""
    return [
        f"{'Rows' if len(rows) > 1 else 'Row'} {listed(rows)}: {verdict.value}."
        for verdict in WORST_FIRST[:-1]
        if (rows := [str(row) for row, cell in enumerate(cells, 1) if cell is verdict])
    ]


def no_carry(cells: Sequence[Verdict], reason: str) -> str:
    """Why an answer, or a column with these `cells`, earns nothing for following from an error."""
    if cells:
        return " ".join([*on_rows(cells), f"A row earns no credit for following from your earlier values {reason}"])
    return f"This follows from your earlier values, but it earns no credit for that {reason}"


def still_blank(method: Method, skipped: Sequence[Step]) -> str:
    labels = listed(method.labels[step.id] for step in skipped)
    return f"while {labels} are blank." if len(skipped) > 1 else f"while {labels} is blank."


def decision_rule(method: Method, statistic: str, yardstick: str) -> str:
    labels = method.labels
    test = f"is at most α = {method.exercise.alpha:g}" if yardstick == "alpha" else f"lies beyond {labels[yardstick]}"
    return f"Reject the null hypothesis, and call the result significant, only if {labels[statistic]} {test}."


def blank(method: Method, step: Step) -> str:
    return f"No answer. {use_formula(method, step)}".strip() if step.routes else "No answer."


def unreadable(method: Method, step: Step, typed: str, reason: str) -> str:
    form = EXAMPLES.get(step.kind, "one number, such as -12.34")
    if step.kind is Kind.LINE:
        form = f"it like this, with your own numbers: {equation(method, '6.78', '123.45').replace('ŷ', 'y')}"
    return f"{quote(typed) if typed else 'This step'} could not be read: {reason}. Type {form}."


class Feedback:
    def __init__(self, judge: Judge) -> None:
        self.method, self.findings, self.truth = judge.method, judge.findings, judge.evidence.truth
        self.labels = self.method.labels

    def on(self, step: Step, finding: Finding, subject: str = "") -> str:
        """The words for a finding other than `correct`."""
        yours = subject or f"Your {as_written(self.labels[step.id], finding.written)}"
        if finding.verdict is Verdict.CARRIED:
            how = "comes from the same error as" if finding.causes else "is worked rightly from"
            impossible = self._impossible(step, finding.written)
            cause = f" The cause lies in {self.blamed(finding.blame, values=False)}." if impossible else ""
            return f"{yours} {how} {self.blamed(finding.blame)}, {carried_credit(self.method)}.{impossible}{cause}"
        if finding.verdict is Verdict.IMPRECISE:
            basis = f"follows from {self.blamed(finding.blame)}" if finding.blame else "is right as far as it goes"
            return f"{yours} {basis}, but has too few digits. Give {self._precision(step, finding.written)}."
        if not finding.causes:
            guidance = self._guidance(step, finding).strip()
            return f"{yours} is not right.{self._impossible(step, finding.written)} {guidance}".strip()
        first, *others = finding.causes
        also = "".join(f" The same number also {self._happened(step, cause)}." for cause in others)
        return f"{yours} {self._happened(step, first)}.{self._remedy(first)}{also.replace(' also is ', ' is also ')}"

    def on_coefficient(self, step: Step, finding: Finding) -> str:
        """The words for the slope or intercept in an equation. One that has a step of its own is a copy of that."""
        name = step.family or step.id
        subject = f"The {COEFFICIENTS[name]} in your equation, {number(finding.written)},"
        if step.id == name:
            return self.on(step, finding, subject)
        original = self.findings[name]
        own = as_written(self.labels[name], original.written)
        if finding.verdict is Verdict.CARRIED and finding.written.value == original.written.value:
            return f"Your equation rightly uses your own {own}, {carried_credit(self.method)}."
        if finding.verdict is Verdict.WRONG and not finding.causes:
            return f"{subject} is not right. The equation takes its {COEFFICIENTS[name]} from your {own}."
        return self.on(step, finding, subject)

    def blamed(self, blame: Iterable[str], values: bool = True) -> str:
        def one(name: str) -> str:
            step, words = self.method.steps[name], self.labels[name]
            if values and name in self.findings:
                words = as_written(words, self.findings[name].written)
            if step.kind is Kind.CELL:
                return f"{words} in {step.name}"
            return f"{words} in the equation" if step.family in COEFFICIENTS else words

        names = sorted(blame, key=self.method.rank.__getitem__)
        return "your " + listed([*map(one, names[:3]), *["others"] * (len(names) > 3)])

    def drifted(self, step: Step, written: Written) -> bool:
        right = self.truth[step.id]
        gap = abs(written.value - right)
        return bool(
            gap > DRIFT * abs(right) and gap > 2 * 10.0 ** -places(right, self.method.decimals[step.id], step.figures)
        )

    def _precision(self, step: Step, written: Written) -> str:
        decimals = self.method.decimals[step.id]
        needs_figures = places(written.value, decimals, step.figures) > decimals
        return "at least two significant figures" if needs_figures else counted(decimals, "decimal place")

    def _impossible(self, step: Step, written: Written) -> str:
        low, high = step.bounds
        if low <= written.value <= high:
            return ""
        limit = f"above {high:g}" if written.value > high else "negative" if low == 0 else minus(f"below {low:g}")
        return f" But {self.labels[step.id]} cannot be {limit}."

    def _guidance(self, step: Step, finding: Finding) -> str:
        """With no known cause: the formula, and which of its inputs were right."""
        written, right = finding.written, self.truth[step.id]
        one_figure = not step.counts and 0 <= written.decimals < places(right, -EXACT)
        if one_figure and abs(written.value - right) <= 0.5 * 10.0**-written.decimals:
            return f"It has too few digits to mark: give {self._precision(step, Written(right, 0))}."
        inputs = [name for name in self.method.printed_route(step).formula.inputs if name in self.findings]
        sound = [self.labels[name] for name in inputs if self.findings[name].verdict is Verdict.CORRECT]
        unsound = [name for name in inputs if self.findings[name].verdict is not Verdict.CORRECT]
        text = use_formula(self.method, step)
        if sound:
            text += f" Your {listed(sound)} {'are' if len(sound) > 1 else 'is'} right."
        return text + (f" It does not follow from {self.blamed(unsound)} either." if unsound else "")

    def _happened(self, step: Step, cause: Cause) -> str:
        """What the number is, to follow `Your b = 0.82`."""
        if cause.suspect is None:
            return SLIPS.get(cause.id) or f"is what you get {self._data_error(cause)}"
        if not self.method.exercise.formulas:
            return f"comes from a known mistake: {MISTAKE_NAMES[cause.id]}"
        what = described(self.method, cause.suspect.mistake)
        if cause.suspect.step is step:
            return f"is {what}"
        twin = "".join(f", and {self.labels[place.id]} likewise" for place, _ in cause.suspect.made[1:])
        return f"comes from working in which {self.labels[cause.suspect.step.id]} is {what}{twin}"

    def _data_error(self, cause: Cause) -> str:
        if cause.id == "x_y_swapped":
            return f"with {self.labels['x']} and {self.labels['y']} the other way round"
        rows = listed((str(row + 1) for row in sorted({detail[0] for detail in cause.detail})), "or")
        if cause.id == "row_omitted":
            return f"if row {rows} is left out"
        if len(set(cause.detail)) > 1 and len({detail[1:] for detail in cause.detail}) > 1:
            return f"if one value in row {rows} is misread"
        _, name, read = cause.detail[0]
        return f"if {self.labels[name]} in row {rows} is read as {minus(f'{read:.12g}')}"

    def _remedy(self, cause: Cause) -> str:
        if not cause.suspect or not self.method.exercise.formulas:
            return ""
        return f" {remedy(self.method, cause.suspect.step, cause.suspect.mistake)}"
