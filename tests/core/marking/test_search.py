"""The parts of the search, each on its own."""

import math

import pytest
from helpers import CLEAN, MARKS
from hypothesis import given
from hypothesis import strategies as st

from handfit.core.formulas.formula import formula
from handfit.core.formulas.rounding import Precision, RoundingMode, Window, Written, rounder
from handfit.core.marking.candidates import NOTHING, Anywhere, Budget, Candidate, Within, Worked
from handfit.core.marking.findings import NumberFinding
from handfit.core.marking.search.accounts import AS_WRITTEN, FAULTLESS, ROUNDED, Instead
from handfit.core.marking.search.calculations import Role, most_harmful_rounding, unrounded
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.habits import UP, anew, forgiven, lawful, one_way, roundings
from handfit.core.marking.search.hypotheses import Search
from handfit.core.marking.search.listing import Listing
from handfit.core.marking.search.narrowing import approaching
from handfit.core.model.steps import Route
from handfit.core.model.values import Values
from handfit.core.model.verdicts import Verdict
from handfit.core.regression.exercise import Exercise

FOUR_OR_MORE = (Precision(figures=4),)
MODES = st.sampled_from([RoundingMode.HALF_UP, RoundingMode.HALF_EVEN, RoundingMode.CUT])
sizes = st.floats(0.001, 1e6)


def gives(candidate, value, within=1e-9):
    return any(not gap for gap, _ in approaching([candidate], Window.around(value, within * abs(value)), Budget(0)))


def kept(value, budget):
    return Worked(ROUNDED, [anew(roundings(None, FOUR_OR_MORE, False)), Candidate(value)], Role("kept"), budget)


@given(sizes, sizes, MODES, MODES, st.integers(4, 8), st.integers(4, 8))
def test_any_rounding_by_the_rule_lies_between_the_ends_and_is_found(top, bottom, one, other, many, more):
    budget = Budget(0)
    quotient = Worked(formula("top / bottom"), [kept(top, budget), kept(bottom, budget)], None, budget)
    result = rounder(one, Precision(figures=many))(top) / rounder(other, Precision(figures=more))(bottom)
    assert quotient.ends[0] * (1 - 1e-9) <= result <= quotient.ends[-1] * (1 + 1e-9)
    assert gives(quotient, result, 1e-8)


@pytest.mark.parametrize(
    ("value", "found"), [(1234, True), (1235, True), (1234.6, True), (1234.8, False), (1230, False)]
)
def test_only_a_real_rounding_is_found_between_the_ends(value, found):
    assert gives(kept(1234.567, Budget(0)), value) is found


def test_a_value_that_needs_no_rounding_has_no_error():
    assert kept(1200.0, Budget(0)).ends == (1200.0,)


def test_a_choice_holds_wherever_its_value_is_used():
    budget = Budget(0)
    either = budget.one_of([Candidate(1.0), Candidate(3.0)])
    total = Worked(formula("one + other"), [either, either], None, budget)
    assert [gives(total, value) for value in (2, 4, 6)] == [True, False, True]


def test_ends_allow_for_a_turn_at_zero():
    square = Worked(formula("value**2"), [Anywhere(Window(-1, 2), Role("value"))], None, Budget(0))
    assert square.ends[0] < 1e-9 and square.ends[-1] == 4 and gives(square, 0.01, 1e-3)


def test_what_cannot_be_worked_out_has_no_ends():
    budget = Budget(0)
    assert not Worked(formula("1 / value"), [Candidate(0.0)], None, budget).ends
    assert not Worked(formula("S(column)"), [NOTHING], None, budget).ends
    assert not Within(Candidate(2.0), Window(3, 4)).ends


def test_the_rounding_that_did_most_harm_is_named():
    budget = Budget(0)
    top, bottom = (
        Worked(ROUNDED, [one_way(UP, Precision(2)), Candidate(value, Role(name))], Role(name), budget)
        for name, value in (("b", 1.216), ("se", 0.0449))
    )
    t = Worked(formula("b / se"), [top, bottom], Role("t"), budget)
    assert (t.value, most_harmful_rounding(t)) == (30.5, "se") and math.isclose(unrounded(t), 1.216 / 0.0449)


@pytest.fixture
def after_a_wrong_sp():
    method = Exercise(steps=("sp", "b")).method
    evidence = Evidence(Values.of(method, CLEAN), {"sp": Written(288, 0)})
    evidence.findings["sp"] = NumberFinding(Verdict.WRONG, Written(288, 0))
    return Search(evidence), method.steps["b"], lawful(method)


def test_only_an_account_that_follows_an_error_gives_what_follows_from_it(after_a_wrong_sp):
    search, b, habits = after_a_wrong_sp
    assert search.explain(b, Written(4, 0), habits, [FAULTLESS]) is None
    assert search.explain(b, Written(4, 0), habits, [FAULTLESS, AS_WRITTEN]).blame == {"sp"}


def test_a_mistake_is_an_account_like_any_other(after_a_wrong_sp):
    search, b, habits = after_a_wrong_sp
    upside_down = AS_WRITTEN.supposing({"b": Instead(frozenset(["b"]), (Route("ss_x / sp"),))})
    assert search.explain(b, Written(0.25, 2), habits, [upside_down]).blame == {"sp", "b"}


def test_the_cheapest_habit_is_taken():
    method = Exercise(steps=("t_b",), scratch_figures=5).method
    search, t = Search(Evidence(Values.of(method, CLEAN))), method.steps["t_b"]
    found = [search.explain(t, Written(value, 2), (*forgiven(method), *lawful(method))) for value in (4.84, 4.87)]
    assert [(one.habit.cost, one.habit.as_answers) for one in found] == [(0, False), (4, True)]


def test_a_listing_has_what_written_answers_lead_to():
    method = Exercise(steps=("ss_x", "sp", "b")).method
    listed = Listing(Values.of(method, MARKS)).every_result(method.steps["b"])
    assert {26.87, 26.88, 26.89} <= {round(value, 2) for value in listed} and all(26 < value < 28 for value in listed)
