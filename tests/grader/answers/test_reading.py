from contextlib import suppress

import pytest
from helpers import CLEAN, DWARFS, mark
from hypothesis import example, given, settings
from hypothesis import strategies as st

from handfit.core.model.settings import Variable
from handfit.core.model.steps import Kind
from handfit.core.model.values import Values
from handfit.core.regression.exercise import Exercise
from handfit.grader.answers.choices import read_decision, read_letter
from handfit.grader.answers.equations import read_line
from handfit.grader.answers.numbers import Unreadable, read_bound, read_number, split_cells
from handfit.grader.answers.reading import read_answer, sure_reading
from handfit.grader.answers.sheet_reading import read_sheet
from handfit.grader.answers.strays import with_blanks_queried

STORY = Exercise(
    x=Variable("Study time", "hours"), y=Variable("Mark"), steps=("mean_x", "ss_x", "b", "a", "line", "r2", "t_b")
)

# fmt: off
NUMBERS = {
    -0.6: ["-0.6", "−0.6", "–.6", "- 0,6", "‑0.60", "-0.6\u202c", "\u200b-6e-1", "-6×10^-1", "-6 x 10⁻¹", "-3/5", "3/-5", "－０．６",
           "minus 0.6", "(0.6)", "($.60)", "-0·6", "−·6", "b = -6/10 = -0.6", "(-0.6)", "-0.6.", "-$0.60", "$-0.6", "**-0.6**", "-٠٫٦"],
    9963.64: ["9,963.64", "9.963,64", "9 963,64", "9\u202f963.64", "9'963.64", "9.96364E3", "+9963.64", "≈ 9963.64", "about 9963.64", "9,963·64", "9·96364·10^3"],
    1.25: ["1 1/4", "1¼", "5/4", "1.25 cm", "1.25cm²", "1.25 points per hour", "1.25 kg/m^2", "1.25 (2 dp)", "1.25 to 2 d.p.",
           "t(7) = 1.25", "F(1, 7) = 1.25", "1.25...", "5/4 (1.25)", "1.25 °C", "1.25 L/100 km", "1.25%", "1.25 (rounded)", "5/4 or 1.25", "1.25 = b"],
    1234567: ["1,234,567", "1.234.567", "12,34,567"],
    0.123: ["0,123", ".123"],
}
UNREADABLE = [
    "1.22 or 0.82", "1.22, 0.82", "1.22 0.82", "5/4 or 0.82", "1.22/0.82", "1.22 (0.82)", "b = 1.22 or b = 0.82", "1.2-1.3", "1.2 to 1.3",
    "337.27/12.55", "2+2", "2*3", "2^3", "2²", "sqrt(4)", "√4", "1/0", "nan", "inf", "1e301", "1e-960000000", "1.2.3", "1,23,4",
    "--1", "±1.2", "1.2 ± 0.1", "not 1.22", "1.22?", "5.57 df = 7", "4.55 -> 30", "5.57 > t = 2.3", "1.22 decrease", "12k", "2 million", "__import__('os')", "9" * 201, "=", "1 2", "< 3",
]
LINES = [
    "y = 2.02 + 1.22x", "ŷ=1.22x+2.02", "Y' = 1.22(X) + 2.02", "y-hat = 2,02 + 1,22·x", "2.02 + 1.22 * x", "1.22x + 2.02 = y",
    "Mark = 2.02 + 1.22 × Study time", "predicted mark = 2.02 + 1.22 (hours)", "y = a + bx = 2.02 + 1.22x", "y = 2.02 - -1.22x",
    "y - 6.9 = 1.22(x - 4)", "y = 6.9 + 1.22(x − 4)", "y = 2.02 + (61/50)x", "f(x) = x*1.22 + 2.02", "y - 1.22x = 2.02",
    "y^ = 2.02 + 1.22x.", "y\u0302 = 2.02 + 1.22x", "yhat = 2.02 + 1.22 x", "Y = (1.22)(X) + (2.02)", "y = 2.02 + 1.22x + e",
    "mark-hat = 2.02 + 1.22 × hours of study", "mark = 2.02 + 1.22 study time (in hours)", "y = 1.22 * hour + 2.02",
]
DECISIONS = {
    True: ["reject", "Reject H0", "REJECT the null hypothesis.", "significant", "yes", "p < .05, so reject H₀", "accept H1",
           "The slope is statistically significant", "rejected", "reject H0, the slope is not zero", "Reject Ho and accept Ha",
           "The null hypothesis of no relationship is rejected", "The null hypothesis that there is no effect can be rejected",
           "significant result / reject H0", "Reject H0 in favour of the alternative", "There is sufficient evidence to reject the null at the 5% level"],
    False: ["do not reject", "Fail to reject H0", "don’t reject", "not significant", "non-significant", "insignificant", "retain H0",
            "accept the null", "no", "n.s.", "cannot reject", "H0 is not rejected", "not enough evidence to reject", "fail-to-reject",
            "No, it is not significant", "The null hypothesis of no relationship cannot be rejected", "reject H1",
            "t(7) = 1.2, p = .27, so we fail to reject", "There is no significant linear relationship between x and y"],
}
# fmt: on


@pytest.mark.parametrize(("text", "value"), [(text, value) for value, texts in NUMBERS.items() for text in texts])
def test_numbers_as_people_type_them(text, value):
    assert [written.value for written in read_number(text, units=["L/100 km"])] == [value]


@pytest.mark.parametrize("text", UNREADABLE)
def test_hedges_and_expressions_are_unreadable(text):
    with pytest.raises(Unreadable):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "kind", "values"),
    [
        ("1,234", Kind.NUMBER, [1.234, 1234]),
        ("81.6 %", Kind.PROPORTION, [0.816]),
        ("0.816 (81.6%)", Kind.PROPORTION, [0.816]),
        ("0.816 or 81.6%", Kind.PROPORTION, [0.816]),
        ("81.6", Kind.PROPORTION, [81.6, 0.816]),
        ("9.3%", Kind.PROBABILITY, [0.093]),
        ("±2.365", Kind.CRITICAL, [2.365]),
        ("+/- 2.365", Kind.CRITICAL, [2.365]),
        ("(±) 2.365", Kind.CRITICAL, [2.365]),
    ],
)
def test_readings_that_depend_on_the_step(text, kind, values):
    assert [written.value for written in read_number(text, kind)] == pytest.approx(values)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("< .001", (0, 0.001)), ("p<0,001", (0, 0.001)), ("p ≤ 0.1%", (0, 0.001)), ("less than .001", (0, 0.001)),
        ("p = < .001", (0, 0.001)), (".01 < p < .02", (0.01, 0.02)), (".02 > p > .01", (0.01, 0.02)), ("p > .5", (0.5, 1)),
        ("between 0.01 and 0.02", (0.01, 0.02)), (".01-.02", (0.01, 0.02)), ("0.03 < 0.05", None), ("p = 0.03", None), ("8.5e-4", None),
    ],
)  # fmt: skip
def test_bounds_on_p(text, bound):
    assert read_bound(text) == bound


@pytest.mark.parametrize(
    ("step", "text", "verdict"),
    [
        ("t_b", "5.57 (df = 7)", "correct"), ("t_b", "t(7) = 5.57, p < .001", "correct"), ("t_b", "df = 7, t = 5.57", "correct"),
        ("t_b", "5.57 with 7 df", "correct"), ("t_b", "5.57 (p < .05, two-tailed)", "correct"), ("t_b", "5.57, so reject H0", "correct"),
        ("p_b", "t(7) = 5.57, p < .001", "correct"), ("p_b", "0.001 (two-tailed)", "correct"), ("f", "F(1,7) = 30.97, p < .05", "correct"),
        ("mean_x", "4 (n = 9)", "correct"), ("b", "b = 1.22, SE = 0.22", "correct"), ("ss_x", "(60)", "correct"),
        ("r2", "0.82 per 1000", "correct"), ("t_b", "7 (df = 7)", "wrong"), ("b", "-1.22", "wrong"), ("b", "(3.5)", "wrong"),
        ("b", "(1.22)", "unreadable"), ("r", "90.3%", "unreadable"), ("sum_yy", "0.536", "wrong"), ("b", "0.82 (b = 1.22)", "unreadable"),
        ("b", "0.82, b = 1.22", "unreadable"), ("p_b", "5.57, p < .001", "unreadable"), ("t_b", "5.57 (or t = 3)", "unreadable"),
    ],
)  # fmt: skip
def test_notes_beside_an_answer_never_take_its_place(step, text, verdict):
    assert mark(DWARFS, {step: text}, y=Variable("Rate", "per 1000"))[step].verdict == verdict


def test_a_point_that_may_group_thousands_is_asked_about():
    assert mark(CLEAN, {"ss_y": "1.272"})["ss_y"].verdict == "unreadable"


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Σx: 45\nσx: 2.7", {"sum_x": "45", "sd_x": "2.7"}),
        ("# Sum of x\nSx: 45\n# Predicted y at x = 16\n?(16): 9", {"sum_x": "45", "y_hat": "9"}),
        ("decision:\nreject\nmeaning of slope:\nB", {"decision": "reject", "meaning_b": "B"}),
        ("1. 45\n4. do not reject\n5. a", {"sum_x": "45", "decision": "do not reject", "meaning_b": "a"}),
        ("Σx = 45, sx = 2.7", {"sum_x": "45, sx = 2.7", "sd_x": "2.7"}),
        ("Σx: 45; sx: 2.7\ndecision:\nThanks!", {"sum_x": "45; sx: 2.7", "sd_x": "2.7"}),
        ("decision:\np < .05, so reject", {"decision": "p < .05, so reject"}),
        ("1. 45\n9. 3", {}),
        ("Σx: 45\n1. 3", {"sum_x": "45"}),
    ],
)
def test_where_a_line_belongs(text, answers):
    exercise = Exercise(steps=("sum_x", "sd_x", "y_hat", "decision", "meaning_b"), y_hat_at=("16",))
    assert read_sheet(text, [exercise.method]).typed == [answers]


@pytest.mark.parametrize("text", LINES)
def test_a_line_in_any_usual_arrangement(text):
    assert [written.value for written in read_line(text, STORY.method)[0]] == pytest.approx([1.22, 2.02])


@pytest.mark.parametrize(
    "text",
    [
        "y = a + bx",
        "y = 3",
        "y = 2 + 3x^2",
        "y = 1 + 2 + 3x",
        "y = 2x*x",
        "x = 3",
        "y = (2x",
        "y = 2x or 3x",
        "y = 2 + 3 apples",
        "y = 2x + hours",
    ],
)
def test_what_is_no_line(text):
    with pytest.raises(Unreadable):
        read_line(text, STORY.method)


@pytest.mark.parametrize(("text", "rejects"), [(text, value) for value, texts in DECISIONS.items() for text in texts])
def test_decisions(text, rejects):
    assert read_decision(text) is rejects


@pytest.mark.parametrize(
    "text",
    [
        "reject or not",
        "reject / do not reject",
        "reject / not sure",
        "reject, not significant",
        "42",
        "maybe reject",
        "yes, not significant",
        "Rejecting H0 is not justified",
        "hardly significant",
        "We do not, therefore, reject H0",
        "There is insufficient evidence (p = .3) to reject H0",
        "There is no strong and significant relationship",
        "The evidence is too weak to reject H0",
        "we would reject if p were smaller",
        "significant: no",
        "reject the claim that revision matters",
        "accept that there is a relationship",
        "It is not true that we cannot reject",
    ],
)
def test_a_hedged_decision_is_unreadable(text):
    with pytest.raises(Unreadable):
        read_decision(text)


def test_letters():
    options = ["It is one.", "It is two.", "It is three.", "It is four."]
    assert {
        read_letter(text, options, in_order=True)
        for text in ("B", "b)", "(b)", "option B", "The answer is B", "B. It is two.", "it is two")
    } == {1}
    for text in ("A or B", "A, B", "AB", "E", "a slope", "B. It is three."):
        with pytest.raises(Unreadable):
            read_letter(text, options, in_order=True)


@pytest.mark.parametrize("text", ["-2; 0,5; 3", "-2 0,5 3", "-2, 0,5, 3", "[-2 | 0,5 | 3]", "-2;0,5;3;"])
def test_cells(text):
    assert split_cells(text, 3) == ["-2", "0,5", "3"]


@pytest.mark.parametrize(
    ("line", "step", "value"),
    [
        ("x̄: 4", "mean_x", "4"), ("X-bar = 4", "mean_x", "4"), ("Mean of X:4 # checked", "mean_x", "4"), ("ss_X\t60", "ss_x", "60"),
        ("Sxx： 60", "ss_x", "60"), ("- **Slope**: 1.2", "b", "1.2"), ("3. slope (b) = 73/60 = 1.2", "b", "73/60 = 1.2"),
        ("R^2: .8", "r2", ".8"), ("r squared = .8", "r2", ".8"), ("b:\n  1.2", "b", "1.2"), ("b:\nb: 1.2", "b", "1.2"),
        ("line: y = 2 + x", "line", "y = 2 + x"), ("ŷ = 2 + 3x", "line", "ŷ = 2 + 3x"), ("y = 2 + 3x", "line", "y = 2 + 3x"),
        ("line:\ny = 2 + 3x", "line", "y = 2 + 3x"), ("Slope\n1.2", "b", "1.2"), ("3. 1.2", "b", "1.2"), ("Q3)\n1.2", "b", "1.2"),
        ("t(7) = 5.57", "t_b", "5.57"), ("b is 1.2", "b", "1.2"), ("b -1.2", "b", "-1.2"), ("b: 6/5\n= 1.2", "b", "6/5 = 1.2"),
        ("b:\nSP/SSx = 1.2", "b", "SP/SSx = 1.2"), ("# Mean of x\nx?: 4", "mean_x", "4"), ("x̄ (hours): 4", "mean_x", "4"),
    ],
)  # fmt: skip
def test_labels(line, step, value):
    sheet = read_sheet(f"# A title\nStudent ID: #007\n{line}\n", [STORY.method])
    assert (sheet.id, {name: answer.text for name, answer in sheet.answers[0].items()}, sheet.strays) == (
        "007",
        {step: value},
        [],
    )


@pytest.mark.parametrize(
    ("notation", "a", "b"),
    [("sociology", "a", "b"), ("ib", "b", "a"), ("algebra", "b", "m"), ("business", "b0", "b_1")],
)
def test_a_label_is_read_in_the_exercises_own_notation(notation, a, b):
    answers = read_sheet(f"{a}: 1\n{b}: 2", [Exercise(notation=notation).method]).answers[0]
    assert (answers["a"].text, answers["b"].text) == ("1", "2")


def test_a_lone_number_under_the_next_steps_comment_is_not_taken_for_this_step():
    sheet = read_sheet("b:\n# Intercept\n12\na:", [STORY.method])
    assert sheet.empty and [stray.text for stray in sheet.strays] == ["12"]


def test_problem_sets_by_prefix_or_heading():
    sheet = read_sheet("2.b: 5\nb: 9\nProblem 1\nb: 1\n# Problem 2: Cars\n6. a: 7\n1.a = 3", [Exercise().method] * 2)
    assert [{name: a.text for name, a in answers.items()} for answers in sheet.answers] == [
        {"b": "1", "a": "3"},
        {"b": "5", "a": "7"},
    ]
    assert [stray.text for stray in sheet.strays] == ["b: 9"]
    assert read_sheet("2b: 5\nQ1\nb: 1\nPart 2\n6. 7\nQ1 a: 3", [Exercise().method] * 2).typed == [
        {"b": "1", "a": "3"},
        {"b": "5", "a": "7"},
    ]


WAITS = "waits"
USUAL = Exercise(steps=("mean_x", "mean_y", "ss_x", "sp", "b", "a", "ssr", "r2", "t_b", "decision")).method


def check_outcomes(text, expected):
    """Each step's number, or that it waits. The steps that are not named are blank, or all wait if `rest` does."""
    answers = with_blanks_queried(read_sheet(text, [USUAL]), [USUAL]).answers[0]
    found = {}
    for step in USUAL.asked:
        try:
            reading = step.id in answers and sure_reading(step, answers[step.id], DWARFS, Values.of(USUAL, DWARFS))
            found[step.id] = reading.meanings[0].value if reading and step.numeric else reading and "read"
        except Unreadable:
            found[step.id] = WAITS
    assert found == {
        step.id: expected.get(step.id, step.numeric and expected.get("rest", False)) for step in USUAL.asked
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"{letter} x̄ = 8", {"mean_x": 8}) for letter in ("a.", "a)", "(a)", "A.", "B)", "iv.", "b.\t")),
        ("a. b = 1.75\nb. a: 46\nc. Mean of y:\n60", {"b": 1.75, "a": 46, "mean_y": 60}),
        ("a. 8\nb. 60", {"rest": WAITS}), ("a) 8\nb)\t60", {"rest": WAITS}), ("a)\n8", {"rest": WAITS}),
        ("(b): 1.75", {"b": 1.75}), ("t. crit = 2.4\nd. f. = 6", {}),
    ],
)  # fmt: skip
def test_the_letter_of_a_list_is_no_label(text, expected):
    check_outcomes(text, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b:\n| 2.45 |", {"b": 2.45}), ("Slope\n|2.45|\na: 3", {"b": 2.45, "a": 3}), ("b:\n| a = 3 |\nb: 2", {"b": 2, "a": 3}),
        ("b:\n| 2.45 | 3 |", {"rest": WAITS}), ("b:\n| 2.45 |\n| 3 |", {"rest": WAITS}), ("b: 2\n| 2.45 |", {"b": 2, "rest": WAITS}),
        ("|t|: 4.44", {"t_b": 4.44}), ("|t| = 4.44", {"t_b": 4.44}), ("| a | 49.75 | marks |", {"a": 49.75}),
    ],
)  # fmt: skip
def test_bars(text, expected):
    check_outcomes(text, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5. b = SP/SSx\nb = 84/48\nb = 1.75", {"b": 1.75}), ("b = 84/48\nb = 7/4\nslope: 1.8", {"b": 1.8}),
        ("a = ȳ − b x̄\na = 60 – 1.75(8)\na = 60 - 14\n\na = 46", {"a": 46}), ("a = 60 - 14\na = 45", {"a": 45}),
        ("a = 60 - 1.75 x 8\n= 60 - 14\na ≈ 46", {"a": 46}), ("b:\nSP/SSx\nb = 84/48 = 1.75", {"b": 1.75}),
        ("R² = r²\nR² = 0.88²\nR² = 78%", {"r2": 0.78}), ("R² = 147/188\nR² = 78%", {"r2": 0.78}),
        ("t = 1.75/0.377\nt = 4.64, p < .05", {"t_b": 4.64}), ("b = 84/48\nb:", {"b": 1.75}),
        ("b = 1.75\nb = 1.8", {"b": WAITS}), ("b = 0\nb = 0.4", {"b": WAITS}), ("b = 84/48\nb = 48/84", {"b": WAITS}),
        ("b = 1/2\nb = 0.7", {"b": WAITS}), ("b = 84/48\nb = 1.75\nb = 2", {"b": WAITS}), ("b = 1.75?\nb = 2", {"b": WAITS}),
        ("b = 84/48 = 1.75\nb = 2", {"b": WAITS}), ("b = 2\nb = SP/SSx\nb = 1.75", {"b": WAITS}),
        ("b = 1 or 3/2\nb = 2", {"b": WAITS}), ("a = 46\na = 60 - 14", {"a": WAITS}), ("b = 1.75 marks/hour\nb = 2", {"b": WAITS}),
        ("a = 60 - 14\nb = 2\na = 46", {"a": WAITS, "b": 2}), ("b = SP/SSx\nb = 8.4/4.8", {"b": WAITS}),
    ],
)  # fmt: skip
def test_working_on_lines_that_follow_each_other(text, expected):
    check_outcomes(text, expected)


PROSE = (
    "The mean of x is 8 and the mean of y is 60. SSx = 48 and SP = 84, so the slope is b = 1.75 and the intercept is "
    "a = 46. R² = 0.78, and t = 4.64."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"x̄ = 8{joint}ȳ = 60", {"mean_x": 8, "mean_y": 60}) for joint in (", ", "     ", "\t", " ", " and ", ", and ", ". ")),
        (PROSE, {"mean_x": 8, "mean_y": 60, "ss_x": 48, "sp": 84, "b": 1.75, "a": 46, "r2": 0.78, "t_b": 4.64}),
        ("a: 46 marks\tSlope: 84/48 = 1.75", {"a": 46, "b": 1.75}), ("b\t1.75\ta\t46", {"a": 46, "b": 1.75}),
        ("x̄ = 8, ȳ = 60 and SSx = 48", {"mean_x": 8, "mean_y": 60, "ss_x": 48}),
        ("x̄ = 64/8   ȳ = 480/8\n= 60", {"mean_x": 8, "mean_y": 60}), ("b = 84/48\nb = 1.75   a = 46", {"b": 1.75, "a": 46}),
        ("decision: reject    t = 4.64", {"decision": "read", "t_b": 4.64}), ("t: df = 6, t = 4.64", {"t_b": 4.64}),
        ("x̄ = 8   ȳ = 60\nSSx = 48   ȳ = 61", {"mean_x": 8, "mean_y": WAITS, "ss_x": 48}),
        ("b: b = 1.75", {"b": 1.75}), ("a = 60 - 1.75 x̄ = 46", {"a": 46}), ("SSR = b SP = 147", {"ssr": 147}), ("x̄ = ȳ = 8\nȳ = 8", {"mean_x": 8, "mean_y": 8}),
    ],
)  # fmt: skip
def test_several_answers_on_a_line(text, expected):
    check_outcomes(text, expected)


@pytest.mark.parametrize(
    "text",
    [
        "SSR = 1.75 SP = 147", "ȳ = 60 x̄ = 8", "b: SP = 84 and SSx = 48", "b = 1.75 and b = 2", "x̄ = 8   ȳ = 60 or 61",
        "x̄ = 8 60", "x̄ = 8 and 60", "x̄ = 8, 60", "x̄ = 8 / ȳ = 60", "x̄=8ȳ=60", "x̄ = 8, the other mean 60", "1. 8   2. 60",
        "x̄ =     ȳ = 60", "x̄ = ?   ȳ = 60", "x̄ = ___\tȳ: 60", "x̄ = unsure, y mean 60", "x̄ = unsure   ȳ = 60", "x̄ = 7\nx̄ = 8   ȳ = 60",
        "x̄ = 7\nx̄ = 8, ȳ = 60\nx̄ = 9", "b = 84/48   a = 60 - 14\nb = 1.75", "x̄ = 64/8\n= 8 then 60",
    ],
)  # fmt: skip
def test_blank_steps_wait_for_what_an_unreadable_answer_may_have_swallowed(text):
    check_outcomes(text, {"rest": WAITS})


@pytest.mark.parametrize(
    "text", ["1.22 or 0.82", "337.27/12.55", "60 - 1.75 x 8", "no idea", "1.22 decrease", "sqrt(4)"]
)
def test_a_hedge_or_a_calculation_holds_up_no_other_step(text):
    check_outcomes(f"b = {text}", {"b": WAITS})


pieces = st.sampled_from(
    [*"0123456789.,-+/()=<>% exyp:#;²¼±−\n", "or", "1e300", "10^", "b", "line", "reject", "2.", "((((((((("]
)


@settings(max_examples=1500)
@given(st.one_of(st.text(max_size=250), st.lists(pieces, max_size=25).map("".join)))
@example("(" * 199)
@example("-" * 198 + "x")
@example("y=1e300(1e300(x+1))")
@example("9" * 190 + "e300")
def test_no_text_crashes_a_reader(text):
    readers = [
        read_bound,
        read_decision,
        lambda t: read_line(t, STORY.method),
        lambda t: split_cells(t, 3),
        lambda t: read_letter(t, ["b", "It is a."], in_order=True),
        lambda t: read_answer(STORY.method, STORY.method.steps["t_b"], t or "1", DWARFS),
        lambda t: read_answer(STORY.method, STORY.method.steps["p_b"], t or "1", DWARFS),
    ]
    for reader in readers:
        with suppress(Unreadable):
            reader(text)
    with suppress(Unreadable):
        assert all(abs(written.value) < 1e302 for written in read_number(text, Kind.PROPORTION))
    assert len(read_sheet(text, [STORY.method] * 2).answers) == 2
