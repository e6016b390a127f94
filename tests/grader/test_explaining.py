"""`handfit explain`, and the same calculation on the feedback page."""

import random
import re
from pathlib import Path

import pytest
from helpers import CLEAN, MARKS, sheet, tree, write
from printed import Reader
from students import LONG, MISTAKES, SHORT, THREE_TO_SEVEN_FIGURES, Student

import handfit
from handfit.core.regression.exercise import Exercise


@pytest.fixture
def graded(run, issue):
    data = f"data: {{x: [{', '.join(CLEAN.x)}], y: [{', '.join(CLEAN.y)}]}}\n"
    issue(data + "steps: [ss_x, sp, b, a, r2, t_b]\n", count=2)
    answers = {"b": "0.27", "a": "48.38", "R²": "0.71", "t": ""}
    run("grade", "hw", write("a.txt", sheet("s001", **answers)))


@pytest.mark.parametrize(("step", "lines"), [
    ("slope", ["wrong, 0/1", "A calculation that gives this answer:", "  b = SSx/SP = 72/270 ≈ 0.26666667", "  b = SP/SSx = 270/72 = 3.75"]),
    ("a", ["carried, 1/1", "  a = ȳ − b·x̄ = 50 − 0.27 × 6 = 48.38"]),
    ("r2", ["No calculation was found that gives this answer. The nearest:", "  R² = SSR/SSy = 1012.5/1272 ≈ 0.79599057"]),
    ("SP", ["SP: 270", "correct, 1/1"]),
    ("t", ["t: (no answer)", "blank, 0/1"]),
])  # fmt: skip
def test_it_shows_the_calculation_and_changes_nothing(run, graded, step, lines):
    before = tree("hw")
    assert set(lines) <= set(run("explain", "hw", "s001", step).out.splitlines())
    assert tree("hw") == before


def test_the_feedback_page_has_the_same_lines_and_a_self_check_has_none(run, graded):
    heading, *lines = handfit.explain("hw", "s001", "r2").result.calculation
    page = Path("hw/results/feedback/s001.html").read_text("utf-8")
    assert heading in page and all(f"<li>{line}</li>" in page for line in lines)
    assert "1012.5" not in run("check", "a.txt", status=1).out


@pytest.mark.parametrize(
    ("student", "step", "words"),
    [("s002", "b", "no work of 's002'"), ("s001", "mse", "not a step"), ("nobody", "b", "nobody")],
)
def test_it_says_what_it_cannot_explain(run, graded, student, step, words):
    assert words in run("explain", "hw", student, step, status=2).err


def test_each_line_of_numbers_gives_its_own_result():
    rng, checked = random.Random(1), 0
    for _, name, wrongly in MISTAKES:
        asked = rng.choice([SHORT, LONG])
        errors = {name: lambda student, _, wrongly=wrongly: wrongly(student)}
        answers = Student(MARKS.x, MARKS.y, asked, rng, errors, scratch=THREE_TO_SEVEN_FIGURES).sheet()
        for step in handfit.mark_problem(Exercise(steps=tuple(asked)), MARKS, answers, explain=True).steps:
            for line in step.calculation[1:]:
                numbers = re.search(r"= ([−\d.()/×+² ]+) [=≈] (−?[\d.]+)$", line)
                if numbers:
                    checked += 1
                    result = float(numbers[2].replace("−", "-"))
                    assert float(Reader(numbers[1], {"x": 0}).value()) == pytest.approx(result, rel=1e-4), line
    assert checked > 100
