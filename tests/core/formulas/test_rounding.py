from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handfit.core.formulas.rounding import Precision, RoundingMode, Written, rounder, shown

TWO_DECIMALS, THREE_FIGURES = Precision(2, 2, enough=4), Precision(figures=3)
MODES = {RoundingMode.HALF_UP: ROUND_HALF_UP, RoundingMode.HALF_EVEN: ROUND_HALF_EVEN, RoundingMode.CUT: ROUND_DOWN}


def written(text):
    return Written(float(text), len(text.partition(".")[2]))


@given(st.integers(-(10**7), 10**7), st.integers(-9, 4), st.integers(2, 6), st.sampled_from(list(MODES)))
def test_rounding_to_figures_agrees_with_decimal_arithmetic(digits, power, figures, mode):
    value = Decimal(digits).scaleb(power)
    right = Context(prec=figures, rounding=MODES[mode]).plus(value)
    assert rounder(mode, Precision(figures=figures))(float(value)) == pytest.approx(float(right), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("value", "asked", "text"),
    [(12345.6, THREE_FIGURES, "12300"), (1272, THREE_FIGURES, "1272"), (0.012345, THREE_FIGURES, "0.0123"),
     (-9.996, THREE_FIGURES, "-10.00"), (0.0231, TWO_DECIMALS, "0.023"), (251206.437, TWO_DECIMALS, "251206.44")],
)  # fmt: skip
def test_right_answers_are_printed_at_the_asked_precision(value, asked, text):
    assert shown(value, asked) == text


@pytest.mark.parametrize(("right", "asked", "text", "verdict"), [
    (251206.437, TWO_DECIMALS, "251206.4", "enough"), (251206.437, TWO_DECIMALS, "251200", "enough"),
    (251206.437, TWO_DECIMALS, "251206.7", "wrong"), (251206.437, TWO_DECIMALS, "251000", "short"),
    (251206.437, Precision(2, 2), "251206.4", "short"),
    (1200, TWO_DECIMALS, "1201", "wrong"), (1.636, TWO_DECIMALS, "1.6", "short"), (1.636, TWO_DECIMALS, "1.60", "wrong"),
    (0.0948, TWO_DECIMALS, "0.09", "short"), (0.0948, TWO_DECIMALS, "0.095", "enough"), (1.636, TWO_DECIMALS, "2", "wrong"),
    (12345.6, THREE_FIGURES, "12300", "enough"), (12345.6, THREE_FIGURES, "12346", "enough"),
    (12345.6, THREE_FIGURES, "12318", "wrong"), (12345.6, THREE_FIGURES, "12000", "short"),
    (0.012345, THREE_FIGURES, "0.012", "short"), (0.012345, THREE_FIGURES, "0.01", "wrong"),
])  # fmt: skip
def test_what_a_written_number_stands_for(right, asked, text, verdict):
    coarse = written(text).coarse_window(asked)
    found = (
        "enough" if written(text).window(asked).holds(right) else "short" if coarse and coarse.holds(right) else "wrong"
    )
    assert found == verdict
