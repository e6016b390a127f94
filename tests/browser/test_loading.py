"""Pyodide's CDN fails, stalls and comes late."""

import pytest
from driving import ONE, selfcheck
from helpers import key

from handfit.generator.bundles.pages import PYODIDE_FILES

FAULTS = [*((name, "missing") for name in PYODIDE_FILES), ("pyodide.asm.wasm", "cut short")]


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_a_failure_is_said_without_waiting_and_the_sheet_can_still_be_saved(run, issue, page, web, name, fault):
    web.faults[name] = fault
    page.visit(f"{selfcheck(run, issue)}#{ONE}")
    page.answer(b="-2")
    page.click("#check")
    page.says("#status", "could not load")
    assert "could not load" in page.text("#checker") and "\nb: -2\n" in page.saved()[1]


def test_a_stall_is_said_and_a_late_checker_marks_the_sheet_as_it_is_by_then(run, issue, page, web):
    web.faults["pyodide.asm.wasm"] = "held"
    page.visit(f"{selfcheck(run, issue)}#{ONE}")
    page.answer(b="77")
    page.click("#check")
    page.says("#checker", "slow to arrive")
    assert "slow to arrive" in page.text("#status")
    page.answer(b=key(ONE)["b"])
    web.release.set()
    page.says("#status", "1 of 13 points.")
    assert page.said("b") == "Correct." and page.text("#checker") == ""
