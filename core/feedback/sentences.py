"""Every sentence that says why an answer got its mark, or hints at how to find it.

A slot holds a number, a label, a list of those, or one of the phrases below. Nothing changes a sentence once its slots
are filled. What belongs to one step, such as a mistake's name and advice, is declared with it.
"""

from __future__ import annotations

from typing import NamedTuple

from handfit.core.marking import findings
from handfit.core.marking.causes import DataSlip, PenSlip


class ByCount(NamedTuple):
    """A sentence whose form depends on how many things it speaks of."""

    one: str
    several: str

    def of(self, count: int) -> str:
        return self.one if count == 1 else self.several


# Phrases for the slot {answer}, which starts a sentence.
YOUR_NUMBER = "Your {value}"
YOUR_CELL = "In row {row}: your {value}"
YOUR_COEFFICIENT = "The {coefficient} in your equation, {number},"

# Phrases for the slot {earlier}, and for the items of its list.
YOUR_VALUES = "your {values}"
YOUR_UNWRITTEN_VALUES = "your earlier values"
YOUR_BOUND = "your bound on {step}"
YOUR_INTERVAL = "your confidence interval"
IN_A_ROW = "{value} in {row}"
IN_THE_EQUATION = "{value} in the equation"
OTHER_VALUES = "others"

# Right answers.
CORRECT = "Correct."
DRIFTED = "Rounding on the way has moved it far from the exact value: keep more digits as you work."
READ_AS_PERCENTAGE = "It was read as a percentage: add the % sign."
WRONG_AS_PERCENTAGE = "It was read as a percentage."
ROUNDED_ACROSS = "It follows from {earlier}, though rounding has carried that across the line."

# Answers that follow from an earlier error.
FOLLOWS_CORRECTLY = "{answer} follows correctly from {earlier}."
SAME_ERROR = "{answer} comes from the same error as {earlier}."
EQUATION_USES_OWN = "Your equation correctly uses your own {value}."
FOLLOWS = "This follows from {earlier}."
CAUSE_LIES_IN = "The cause lies in {earlier}."
FULL_CREDIT = "You lose no further marks for it."
PART_CREDIT = "On this assignment, an answer that follows from an error earns {percent:g}% of the credit."
NO_CREDIT = "On this assignment, an answer that follows from an error earns no credit."
NO_CREDIT_FEW_RIGHT = (
    "An answer that follows from an error earns no credit while so few of your means and sums are right. "
    "Work them again from the data on your worksheet."
)
NO_CREDIT_BLANK = ByCount(
    "An answer that follows from an error earns no credit while {steps} is blank.",
    "An answer that follows from an error earns no credit while {steps} are blank.",
)

# Too few digits.
RIGHT_BUT_SHORT = "{answer} is right as far as it goes, but has too few digits."
CARRIED_BUT_SHORT = "{answer} follows from {earlier}, but has too few digits."
TOO_SHORT_TO_MARK = "It has too few digits to mark."
GIVE_FIGURES = "Give at least {figures} significant figures."
GIVE_DECIMALS = ByCount("Give {decimals} decimal place.", "Give {decimals} decimal places.")
ROUNDED_EARLY = "{answer} comes from rounding {step} too early."
ROUNDED_IN_WORKING = "{answer} comes from rounding too early in working it out."
COARSE = "It comes from working that was rounded early, which did little harm here."
KEEP_FIGURES = "Keep {figures} significant figures on the way."

# Wrong, for no known cause.
NOT_RIGHT = "{answer} is not right."
NOT_NEGATIVE = "{step} can never be negative."
NOT_BELOW = "{step} can never be below {limit}."
NOT_ABOVE = "{step} can never be above {limit}."
USE_FORMULA = "Use {formula}."
INPUTS_RIGHT = ByCount("Your {steps} is right.", "Your {steps} are right.")
DOES_NOT_FOLLOW = "It does not follow from {earlier} either."
FROM_ZERO = "Work that starts from {earlier} earns no credit, since a zero leaves nothing to work out."
EQUATION_TAKES = "The equation takes its {coefficient} from your {value}."

# Wrong, for a known cause.
WRONG_FORMULA = "{answer} is {formula}."
WRONG_IN_SCRATCH = "{answer} comes from working in which {step} is {formula}."
WRONG_TWICE_IN_SCRATCH = "{answer} comes from working in which {step} is {formula}, and {twin} likewise."
KNOWN_MISTAKE = "{answer} comes from a known mistake: {mistake}."
REMEDY = "{advice}: {formula}."
OTHER_MISTAKES = ByCount(
    "Another mistake gives the same number: {mistakes}.", "Other mistakes give the same number: {mistakes}."
)
WRONG_SIGN = "{answer} has the right size but the wrong sign."
DECIMAL_POINT = "{answer} has the right digits, but the decimal point is in the wrong place."
TRANSPOSED = "{answer} has two neighbouring digits the wrong way round."
SWAPPED = "{answer} is what you get with {x} and {y} the other way round."
ROW_OMITTED = "{answer} is what you get if row {rows} is left out."
MISREAD = "{answer} is what you get if {column} in row {rows} is read as {value}."
MISREAD_SOMEHOW = "{answer} is what you get if one value in row {rows} is misread."
MISCOUNTED = "{answer} is what you get if the rows are counted as {count}."
EXCHANGED = "The slope and intercept have changed places."

# The plain names of the mistakes that no step declares, by their ids.
MISTAKE_NAMES = {
    PenSlip.SIGN.id: "the wrong sign",
    PenSlip.DECIMAL_POINT.id: "a misplaced decimal point",
    PenSlip.TRANSPOSED.id: "two digits swapped",
    DataSlip.ROW_OMITTED.value: "a row of the data left out",
    DataSlip.MISREAD.value: "a value of the data misread",
    DataSlip.MISCOUNTED.value: "the rows miscounted",
    DataSlip.SWAPPED.value: "the two variables swapped",
    findings.BOUND_TOO_LOOSE: "too loose a bound on the p-value",
    findings.DECISION_REVERSED: "a decision against the student's own statistic",
}

# Tests.
BOUND_TOO_LOOSE = "That bound is too loose. Give {step} itself, < .001, or the two table columns on either side of it."
BOUND_WRONG = "{step} does not lie there. Find your t in the row for your degrees of freedom."
REJECT_BY_P = (
    "Reject the null hypothesis, and call the result significant, only if {statistic} is at most α = {alpha:g}."
)
REJECT_BEYOND = (
    "Reject the null hypothesis, and call the result significant, only if {statistic} lies beyond {critical}."
)
REJECT_ABOVE = "Reject the null hypothesis only if {statistic} is positive and lies beyond {critical}."
REJECT_BELOW = "Reject the null hypothesis only if {statistic} is negative and lies beyond {critical}."

# The working table.
ROWS = ByCount("Row {rows}: {verdict}.", "Rows {rows}: {verdict}.")
SUM_UNREADABLE = "It could not be read: {reason}."
SUM_WRONG = "This is not the total of the column."
SUM_CARRIED = "This is the total of your own column, but not of the right one."

# Nothing to mark. A {reason} is one of `handfit.grader.answers.reasons`.
BLANK = "No answer."
UNREADABLE = "{typed} could not be read: {reason}."
STEP_UNREADABLE = "This step could not be read: {reason}."
TYPE_NUMBER = "Type one number, such as -12.34."
TYPE_COUNT = "Type one whole number."
TYPE_PROBABILITY = "Type one number, such as 0.456, or a bound from the table, such as 0.10 < p < 0.20."
TYPE_COLUMN = "Type the rows in order, with semicolons between them, such as -2; 0.5; 1.5."
TYPE_LINE = "Type it like this, with your own numbers: {example}."
TYPE_COEFFICIENTS = "Type the intercept in the first blank and the slope in the second, each as one number."
TYPE_DECISION = "Type either 'reject' or 'do not reject'."
TYPE_LETTER = "Type one letter, from A to {last}."

# The calculation behind a mark.
GIVES_IT = "A calculation that gives this answer"
ALL_BUT_GIVES_IT = "A calculation that comes so near this answer that further rounding can explain the rest"
COMES_NEAREST = "No calculation was found that gives this answer. The nearest"
TAKEN_AS = "{step} is taken as {value}"
LONGER_NUMBER = "{step} is {value} before it is rounded for the sheet"
ROUNDED_TO = "{step} is rounded to {value}"
CUT_OFF_TO = "{step} is cut off to {value}"
WITH = "{line}, with {rounded}"
WITH_EACH_ROW = "{line}, with {rounded} in each row"
PARTS_ROUNDED = "{parts} {how}"
ROUNDED_AT = "rounded to {digits}"
CUT_OFF_AT = "cut off at {digits}"
AT_LEAST = "{decimals} but at least {figures}"
MULTIPLES_OF = "multiples of {size}"

# Beside the marking.
WITHHELD = "A choice is marked only after you hand in."
MARKED_BY_HAND = "Your instructor marks this part."
SET_BY_HAND = "Your instructor set this mark."
FORMULA_IS = "The formula is {formula}."

# In a quiz that marks each blank alone.
QUIZ_WRONG_FORMULA = "This is {formula}."
QUIZ_KNOWN_MISTAKE = "This comes from a known mistake: {mistake}."
QUIZ_NOT_RIGHT = "This is not right."
QUIZ_TOO_SHORT = "Too few digits."

# Hints.
HINT_STATISTIC = "Look at your {statistic}."
HINT_MEANING = "Take each option in turn. Does it claim more than these data can show?"
HINT_GIVEN = "Read it from the values that you are given."
HINT_INPUTS = "You need {inputs}."
A_COLUMN = "the {column} column"
HINT_FORMULA = "{formula}."
HINT_FORMULAS = "{formula}, where {others}."
HINT_NUMBERS = "With your numbers: {working}"
HINT_ANSWER = "Answer: {working}"
NO_HINT = "This step has no hint."

# Totals.
TOTAL = "{score} of {most} points."
TOTAL_PENDING = "{score} of {most} so far. It is not final until your instructor has looked at it."
LEAVES_OUT = "That leaves out {points} for answers that are not marked here."
STILL_TO_DO = ByCount("{count} step still to do.", "{count} steps still to do.")

# The evidence for a flag, which only the instructor sees.
FEW_RIGHT = "Only {sound} of {reached} answers that come straight from the data are right or explained."
LEFT_BLANK = "Left blank, though later steps are answered: {count}."
FITS_CLASSMATE = "{right} of {answered} numbers are right for the data of {other}, and {own} for the student's own."
FITS_VARIANT = (
    "The quiz drew variant {drawn}, but the answers fit the one with the data of {other}. Any student may have drawn "
    "that, this one too in another attempt."
)
