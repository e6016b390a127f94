"""Every equation that a solution, a hint or a page of feedback prints is true as printed, or says ≈."""

import html
import random
import re
from fractions import Fraction

import numpy as np
import pytest
from helpers import CLEAN, DWARFS
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from printed import NUMBER, Reader, check_chain, half_unit
from students import LONG, MISTAKES, Stuck, Student

import handfit
from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.assignment import Student as Enrolled
from handfit.core.files.rendering import Renderer
from handfit.core.model.problem import Problem
from handfit.core.model.reference import Reference
from handfit.core.model.settings import Mode
from handfit.core.regression.exercise import Exercise
from handfit.core.regression.notations import NOTATIONS
from handfit.generator.data.drawing import Drawer
from handfit.generator.documents.solutions import Solution
from handfit.generator.solving import EVERY_STEP
from handfit.grader.answers.sheets import Answer
from handfit.grader.reports.feedback_page import feedback_page
from handfit.grader.results.hints import hints
from handfit.grader.results.records import StudentResult


@st.composite
def messy(draw):
    size = draw(st.integers(4, 14))

    def column():
        decimals, most = draw(st.integers(0, 3)), draw(st.sampled_from([9, 99, 5000]))
        units = draw(st.lists(st.integers(-most // 3, most), min_size=size, max_size=size))
        return tuple(f"{unit / 10**decimals:.{decimals}f}" for unit in units)

    return Problem(column(), column())


def drawn(name):
    drawer = Drawer(handfit.read_exercise(name).assignment.exercises[0])
    return st.integers().map(lambda number: drawer.draw(str(number), remember=False))


problems = messy() | drawn("study-time") | drawn("cricket-chirps")


def solved(problem, **settings):
    exercise = Exercise(n=(len(problem.x),) * 2, mode=Mode.PRACTICE, **settings)
    reference = Reference(exercise.method, problem)
    assume(not reference.why_not("t_b"))
    return exercise, reference


def symbols(reference):
    """The exact value of each symbol. test_solve.py checks those values against scipy and R."""
    method, labels = reference.method, reference.method.labels
    known = {labels[step.id]: reference[step.id] for step in method.steps.values() if step.numeric and step.askable}
    for name in "xy":
        column = known[labels[name]] = np.array(list(reference[name]))
        known |= {f"{labels[name]}{row}": value for row, value in enumerate(column, 1)}
    size = len(reference.problem.x)
    words = {"number of rows": size, "the number of predictors": 1, labels["t_ci"]: reference["t_ci"]}
    return known | words | {"α": reference["alpha"]}


def statements(text, known):
    """Each `symbol = number` or `symbol ≈ number` in running text, but for those that quote the student."""
    labels = "|".join(map(re.escape, sorted((s for s in known if np.ndim(known[s]) == 0), key=len, reverse=True)))
    return re.findall(rf"(?<![\w|])(?:{labels}) [=≈<] −?{NUMBER}(?=[:,]|\.?$| [a-z]|\.\s)", text)


def check_line(text, reference):
    """The coefficients are exact, or else the line says ≈ and they are rounded rightly."""
    sign, right = re.fullmatch(r"\S+ ([=≈]) (.*)", text).groups()
    x = reference.method.labels["x"]
    at_0, at_1 = (Reader(right, {x: Fraction(value)}).value() for value in (0, 1))
    errors = abs(at_0 - reference["a"]), abs(at_1 - at_0 - reference["b"])
    assert max(errors) <= (0 if sign == "=" else max(map(half_unit, re.findall(NUMBER, right)))), text


def hinted_equations(reference, known):
    """The formulas and the answer of each step. The formula with the student's own, very long, numbers is checked here."""
    steps = [step for step in reference.method.asked if step.numeric]
    answers = {step.id: Answer(f"{float(reference[step.id]):.10f}") for step in steps}
    for step in steps:
        for hint in hints(reference, step, answers):
            kind, _, text = hint.rpartition(": ")
            if kind == "With your numbers" and "…" not in text:
                own = Reader(text.partition(" = ")[2], known).value()
                assert float(own) == pytest.approx(float(reference[step.id]), rel=1e-2, abs=1e-4), text
            elif not kind and " = " in text and "column" not in text:
                yield from re.split(", where |, | and ", text.removesuffix("."))
            elif kind == "Answer":
                yield text


def cell_value(cell):
    return Fraction(cell.removeprefix("≈ ").replace("−", "-"))


@settings(max_examples=120)
@given(problems, st.sampled_from(list(NOTATIONS)), st.integers(0, 4), st.sampled_from([1, 2]))
@example(DWARFS, "methods", 2, 2)
def test_solutions_and_hints(problem, notation, decimals, tails):
    exercise, reference = solved(
        problem, steps=(*EVERY_STEP, "y_hat", "residual"), y_hat_at=("22",), notation=notation,
        decimals={"default": decimals}, tails=tails, table=("deviations", "raw"),
    )  # fmt: skip
    known, values = symbols(reference), Solution(exercise, reference, Renderer("text")).values()
    chains = ["".join(step["links"]) for step in values["steps"] if step["links"]]
    hinted = list(hinted_equations(reference, known))
    pictures = [html.unescape(re.sub("<[^>]*>", ", ", values[name].svg)) for name in ("variation", "t_curve")]
    prose = [*values["words"], *(step["note"] for step in values["steps"]), *pictures]
    stated = [statement for text in prose for statement in statements(text, known)]
    assert len(chains) > 35 and len(stated) >= 11
    for text in (*chains, *hinted, *stated):
        check_chain(text, known)
    check_line(next(step["note"] for step in values["steps"] if "Equation" in step["name"]), reference)

    for table in values["tables"]:
        for *cells, total in list(zip(*table[1:], strict=True))[1:]:
            assert total[0] == "≈" or sum(map(cell_value, cells)) == cell_value(total)
    anova, coefficients = values["anova"], values["coefficients"]
    tabled = {"ssr": anova[1][1], "msr": anova[1][3], "f": anova[1][4], "sse": anova[2][1], "mse": anova[2][3]}
    tabled |= {"ss_y": anova[3][1], **dict(zip(("b", "se_b", "t_b"), coefficients[2][1:], strict=False))}
    for name, cell in tabled.items():
        assert abs(cell_value(cell) - reference[name]) <= (half_unit(cell) * (1 + 1e-6) if cell[0] == "≈" else 0)


@given(problems, st.sampled_from(list(NOTATIONS)), st.sampled_from(MISTAKES), st.randoms(use_true_random=False))
@example(CLEAN, "sociology", MISTAKES[0], random.Random(1))
def test_feedback(problem, notation, mistake, rng):
    (exercise, reference), (_, name, wrongly) = (
        solved(problem, steps=tuple(LONG), notation=notation, decimals={"default": 2}),
        mistake,
    )
    known = symbols(reference)
    try:
        answers = Student(problem.x, problem.y, LONG, rng, {name: lambda student, _: wrongly(student)}).sheet()
    except Stuck:
        assume(False)
    answers[rng.choice(LONG)] = ""
    marked = handfit.mark_problem(exercise, problem, answers)
    result = StudentResult("", "", len(LONG), (marked,))
    page = feedback_page(Renderer("html"), Assignment("", (exercise,)), Enrolled("", problems=(problem,)), result)
    page = html.unescape(page)
    rules = [rule for rule in re.findall(r"(?:Use|[a-z]:) ([^:.<]* = [^:<]*?)\.(?: |<)", page) if "column" not in rule]
    right_answers = re.findall(r"From your data: (.*?)</small>", page)
    assert rules and right_answers
    for text in (*rules, *right_answers):
        check_chain(text, known)
    typed = {
        reference.method.labels[step]: float(text) for step, text in answers.items() if re.fullmatch(r"-?[\d.]+", text)
    }
    for label, number in re.findall(rf"(?:[Yy]our|,|and) ({'|'.join(map(re.escape, typed))}) = (−?{NUMBER})[ ,]", page):
        assert float(cell_value(number)) in (pytest.approx(typed[label]), pytest.approx(typed[label] / 100))


@pytest.mark.parametrize("false", ["a = −9.147 + 6.734 × 22 = 139", "a ≈ 138.9", "a = √19321.1 = 139", "a < 139"])
def test_the_check_of_an_equation_can_fail(false):
    check_chain("a ≈ −9.147 + 6.734 × 22 ≈ 139", {"a": Fraction(139)})
    with pytest.raises(AssertionError):
        check_chain(false, {"a": Fraction(139)})
