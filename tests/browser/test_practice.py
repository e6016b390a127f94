"""The practice page: fresh problems, solutions, and a student's own data."""

import json
from pathlib import Path

from browsers import MODULES, PAGES
from driving import as_file, until

from handfit.generator.exports import practice

PAGE = "handfit-practice.html"


def new_problem(page):
    page.click("#start button")
    return page.text(".fill tbody")


def use(page, first, second=""):
    page.paste("#own-x", first)
    page.paste("#own-y", second)
    page.click("#own button")


def test_problems_and_solutions_need_no_checker_and_come_back_after_a_reload(run, page, web):
    web.faults["pyodide.js"] = "missing"
    run("practice", "study-time", "dwarfs", "sleep-and-mood", "--no-open")
    page.visit(as_file(PAGE))
    assert "save" not in page.says("#checker", "could not load").lower()
    page.js("$('#topic').value = 2")
    data = new_problem(page)
    page.click("#solve")
    assert "Have a go first" in page.text("#status") and page.text("#solution") == ""
    page.answer(b="1")
    page.reload()
    assert (page.text(".fill tbody"), page.answers()) == (data, {"b": "1"})
    assert page.find("#topic").get_property("value") == "2"
    page.click("#solve")
    page.says("#solution", "Working table")
    page.js("$('#topic').value = 1")
    new_problem(page)
    page.answer(b="2")
    new_problem(page)
    assert "only this problem" in page.text("#about") and page.answers() == {"b": "2"}


def test_problems_stay_fresh_past_those_solved_ahead(run, page, monkeypatch):
    monkeypatch.setattr(practice, "POOL", 23)
    assert "web server" in run("practice", "study-time", "--pyodide", MODULES / "pyodide").err
    page.visit(PAGES + PAGE)
    seen = [new_problem(page)]
    page.answer(b="1")
    page.reload()
    seen += [new_problem(page) for _ in range(22)]
    assert len(set(seen)) == 23 and page.answers() == {}
    page.answer(b="1")
    page.click("#solve")
    page.says("#solution", "Analysis of variance")
    page.assert_accessible()
    assert new_problem(page) == seen[0] and page.answers() == {} and "seen all 23" in page.text("#about")


def test_own_data_are_queried_shown_back_marked_and_solved(run, page):
    run("practice", "study-time", "--no-open")
    page.visit(as_file(PAGE))
    page.click("summary")
    use(page, "1 2 3 4 5", "5, 4, 5, 4")
    page.says("[role=alert]", "5 values of x and 4 of y")
    use(page, "1, 2, 3, 4, 5,6", "5, 4, 5, 4, 2,1")
    readings = until(lambda: page.texts("#readings button"))
    assert readings[1] == "6 points. x: 1; 2; 3; 4; 5; 6 y: 5; 4; 5; 4; 2; 1" and page.text("#work") == ""
    page.assert_accessible()
    page.click("#readings button:last-child")
    page.says("#about", "6 points.")
    page.answer(b="−0,77")
    page.reload()
    page.says("#about", "6 points.")
    page.check()
    assert page.said("b") == "Correct." and "df = 4" in page.js("return $('#problems details').textContent")
    page.click("#solve")
    page.says("#solution", "Analysis of variance")
    names = [name for name in page.texts("#solution dt") if name[0].isdigit()]
    assert names[:3] == ["1. Mean of x", "2. Mean of y", "3. Sum of squares of x"] and len(names) == 20
    page.assert_accessible()

    use(page, "Hours\t<b>Pay</b>\n1\t$12,500\n2\t$13,500\n3\t$14,500")
    about = page.says("#about", "exactly on the line")
    assert "y, <b>Pay</b>: 12500; 13500; 14500" in about and not page.texts("#work b:is(#about *, th *)")
    page.answer(b="1000", sse="0", r2="1")
    assert page.check().startswith("3 of 16 points")


def test_a_practice_page_for_a_class_never_shows_issued_data(run, issue):
    record = issue("problems: [study-time, dwarfs]", count=30)
    run("export", "practice", "hw")
    text = Path("hw/exports/practice/index.html").read_text("utf-8")
    assert "dwarf" not in text and not any(json.dumps(s["problems"][0]["y"]) in text for s in record["students"])
