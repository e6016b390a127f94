"""Data as students paste them into the practice page."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handfit.core.errors import HandfitError
from handfit.core.formulas.distributions import COMPUTED
from handfit.core.tables.pasted import read_pasted
from handfit.generator.documents.practice_page import Practice

Y = "5 4 7"


def shown(data):
    return f"{' '.join(data.x)} / {' '.join(data.y)}"


# fmt: off
LISTS = [
    ("1, 2,3", "1 2 3"), ("1,2,3", "1 2 3"), ("1, 2,\n3", "1 2 3"), ("1,2,\n3", "1 2 3"), ("1;2;3;", "1 2 3"), ("1 ,2 ,3.", "1 2 3"),
    ("x: 43, 21, 25", "43 21 25"), ("X = {1, 2, 3}", "1 2 3"), ("x <- c(1, 2, 3)", "1 2 3"), ("[1.5,2.5,-3]", "1.5 2.5 -3"),
    ("np.array([1, 2, 3])", "1 2 3"), ("Hours\n1\n2\n3", "1 2 3"), ("Sales in 2020\r\n1\r\n2\r\n3\r\n", "1 2 3"), ("x1: 1 2 3", "1 2 3"),
    ("Hours (x)\t1\t2\t3", "1 2 3"), ("1, 2 and 3", "1 2 3"), ("1\n\n2\n\n3", "1 2 3"), ("−1\xa0–2 +3", "-1 -2 3"), ("１，２，３", "1 2 3"),
    ("10% 20 % 5%", "10 20 5"), ("$12,500, $13,000, $900", "12500 13000 900"), ("£ 1,250 £980 £2,100.50", "1250 980 2100.50"),
    ("1,5 2,5 3", "1.5 2.5 3"), ("1,5; 2,25; 3", "1.5 2.25 3"), ("12 000; 13 500; 900", "12000 13500 900"), ("1,200,000 900,000 1,000", "1200000 900000 1000"),
    ("(1) 2 (3)", "-1 2 -3"), (".5 1e2 3", "0.5 100 3"),
]
TABLES = [
    "1\t5\n2\t4\n3\t7", "1,5\n2,4\n3,7", "1 5\n2 4\n3 7", "Hours;Mark\n1;5\n2;4\n3;7\n\n", "y,x\n5,1\n4,2\n7,3",
    "Table 3. Marks\nHours\tMark\n1\t5\n2\t4\n3\t7\nTotal\t6\t16", "Name,Hours,Mark\nA,1,5\nB,2,4\nC,3,7", "| x | y |\n|---|---|\n| 1 | 5 |\n| 2 | 4 |\n| 3 | 7 |",
    "(1, 5), (2, 4), (3, 7)", "{(1,5),(2,4),(3,7)}", "(x, y): (1; 5)\n(2; 4)\n(3; 7)", "[[1, 5], [2, 4], [3, 7]]",
    "x: 1, 2, 3\ny: 5, 4, 7", "y: 5, 4, 7\nx: 1, 2, 3", "x: 1, 2,\n3\ny: 5,\n4, 7", "x = 1,2,3 y = 5,4,7", "1 2 3\n5 4 7", "Hours\t1\t2\t3\nMark\t5\t4\t7",
    "x\n1\n2\n3\ny\n5\n4\n7", "| x | 1 | 2 | 3 |\n|---|---|---|---|\n| y | 5 | 4 | 7 |", "1\t5\n2\t4\n9\t\n3\t7", "x <- c(1, 2, 3)\ny <- c(5, 4, 7)",
    "Exam 1\t1\t2\t3\nExam 2\t5\t4\t7", "Exam 1 1 2 3\nExam 2 5 4 7", "Student 1 2 3\nx 1 2 3\ny 5 4 7", "y: 5 4 7\n1 2 3", "Student A B C\nHours 1 2 3\nMark 5 4 7",
    "Marks in 2026,\n,\nHours,Mark\n1,5\n2,4\n3,7", "Sales, y\tAds, x\n5\t1\n4\t2\n7\t3", "Sales, y 5 4 7\nAds, x 1 2 3", "Age x 1 2 3 Price y 5 4 7", "CO2 (ppm) 1 2 3\nHeat 5 4 7",
]
QUESTIONS = [
    ("1 2 3 6", "5 4 7 16", ["1 2 3 6 / 5 4 7 16", "1 2 3 / 5 4 7"]),
    ("1, 2, 3,4", Y, ["1 2 3.4 / 5 4 7"]),
    ("1, 2, 3,4", "5, 4, 7,1", ["1 2 3.4 / 5 4 7.1", "1 2 3 4 / 5 4 7 1"]),
    ("1,200 1,350 980", Y, ["1200 1350 980 / 5 4 7", "1.200 1.350 980 / 5 4 7"]),
    ("1\t1,200\n2\t1,350\n3\t980", "", ["1 2 3 / 1200 1350 980", "1 2 3 / 1.200 1.350 980"]),
]
REFUSALS = [
    ("1 2 3 4", Y, "4 values of x and 3 of y"), ("x: 1, 2, 3,4", "5 4", "4 values of x and 2 of y"), ("1 kg, 2 kg, 3 kg", Y, "'kg', among the values of x"),
    ("1 2 3", "5 four 7", "'four', among the values of y"), ("1 2 3", "", "only one list"), (" ", "", "paste your data first"),
    ("1\t5\n2\t4\n3\t7", Y, "two columns"), ("1\n\n2\n3", "5\n4\n\n7", "value of x is missing"), ("(1, 5), (2), (3, 7)", "", "pair 2"),
    ("1 5 9\n2 4 9\n3 7 8", "", "paste only those two"), ("1 " * 201, "2 " * 201, "limit of 200"), ("1 " * 20_000, "", "limit of 20,000"),
    ("x: 1 2 3\ny: 5 4", "", "3 values of x and 2 of y"), ("1\n2\n3", "", "only one list"), ("1, 2, 3,\n4, 5, 6", "", "only one list"),
    ("x\t1\t2\t\t4\ny\t5\t\t6\t9", "", "value of x is missing"), ("1, 2, , 4", Y, "value of x is missing"), ("1. 10\n2. 20\n3. 35", "1. 5\n2. 4\n3. 7", "two columns"),
    ("12 000 13 500 15 000", "1 200 1 300 1 700", "where each value of x ends"), ("10² 2 3", Y, "'10²', among"), ("1", "2", "at least two"),
    ("x y x y\n1 5 3 7\n2 4 4 9\n5 1 6 2", "", "side by side"), ("Month\tSales\nJan\t2\nFeb\t4\nMar\t5", "", "must be numbers"),
]
# fmt: on


@pytest.mark.parametrize(("text", "values"), LISTS)
def test_a_list_in_each_box(text, values):
    (as_x, sure), (as_y, _) = read_pasted(text, Y), read_pasted(Y, text.replace("x", "y").replace("X", "Y"))
    assert sure and (shown(as_x[0]), shown(as_y[0])) == (f"{values} / {Y}", f"{Y} / {values}")


@pytest.mark.parametrize("text", TABLES)
def test_all_the_data_in_one_box(text):
    readings, sure = read_pasted(text)
    assert sure and shown(readings[0]) == f"1 2 3 / {Y}"


@pytest.mark.parametrize(("first", "second", "choices"), QUESTIONS)
def test_what_is_ambiguous_is_asked(first, second, choices):
    readings, sure = read_pasted(first, second)
    assert not sure and list(map(shown, readings)) == choices


@pytest.mark.parametrize(("first", "second", "cause"), REFUSALS, ids=[case[2] for case in REFUSALS])
def test_a_refusal_names_its_cause(first, second, cause):
    with pytest.raises(HandfitError, match=cause):
        read_pasted(first, second)


values = st.integers(-99, 2000).map(str) | st.integers(-999, 9999).map(lambda tenths: str(tenths / 10))


@given(st.lists(st.tuples(values, values), min_size=3, max_size=9), st.randoms(use_true_random=False))
def test_however_a_list_is_spaced_and_wrapped_it_is_read_rightly_or_asked_about(points, rng):
    x, y = zip(*points, strict=True)
    texts = ["".join(value + rng.choice([", ", ", ", ",", ",\n", " , "]) for value in column) for column in (x, y)]
    readings, _ = read_pasted(*texts)
    assert (x, y) in [(data.x, data.y) for data in readings]


@given(st.text("0123456789,.; \t\n()xy:-$", max_size=40), st.text("0123456789,. \n", max_size=20))
def test_any_text_gives_a_problem_a_question_or_a_message(first, second):
    assert json.loads(Practice(COMPUTED).own_data(first, second)).keys() & {"entry", "readings", "error"}


def test_a_price_has_no_decimal_comma_unless_the_table_has():
    assert shown(read_pasted("1,5;£1,250\n2,5;£1,37\n3,1;£1,9").readings[0]) == "1.5 2.5 3.1 / 1.250 1.37 1.9"
    assert not read_pasted("1,250;$1,200\n2,500;$900\n3,125;$800").sure
