"""Typed answers are kept, for one assignment and one student, and come out as a sheet that `grade` takes."""

import json
from pathlib import Path

import pytest
from browsers import PAGES
from driving import EXERCISE, ONE, ROSTER, SELFCHECK, TWO, as_file, selfcheck, until
from helpers import key, scores, student, write
from selenium.webdriver import Keys

SEVEN = {"mean_x": "1", "ss_x": "2", "b": "-3", "a": "4", "t_b": "5", "table_dx-1": "6", "table_dx-sum": "7"}


@pytest.fixture(autouse=True)
def no_checker(page, web):
    """None of this may depend on the checker."""
    web.faults["pyodide.js"] = "missing"


@pytest.mark.parametrize("place", ["posted", "file"])
def test_two_tabs_keep_each_others_answers(run, issue, page, place):
    address = selfcheck(run, issue)
    link = f"{as_file(address) if place == 'file' else address}#{ONE}"
    page.visit(link)
    page.says("#owner", ONE)
    old = page.new_tab()
    page.visit(link)
    page.answer(**SEVEN)
    page.click('[name="p1-decision"]')
    new = page.to_tab(old)
    until(lambda: page.answers() == SEVEN | {"decision": "reject"})
    page.answer(line="y = 4", b="")
    everything = {name: text for name, text in SEVEN.items() if name != "b"} | {"decision": "reject", "line": "y = 4"}
    page.to_tab(new)
    until(lambda: page.answers() == everything)
    page.reload()
    until(lambda: page.answers() == everything)


def test_work_belongs_to_one_assignment_and_lasts_through_its_edits(run, issue, page):
    fixed = "data: {x: [1, 2, 3, 5], y: [2, 5, 4, 9]}\nsteps: [b, a]\ntitle: "
    address = selfcheck(run, issue, fixed + "Homework")
    run("generate", write("resit.yaml", fixed + "Resit"), "--out", "resit", "--seed", 1, "--roster", "r.csv")
    run("export", "selfcheck", "resit")
    for link, expected, typed in (
        (f"{address}#{ONE}", {}, "1"),
        (f"{PAGES}resit/exports/selfcheck/index.html#{ONE}", {}, "2"),
        (f"{address}#{TWO}", {}, "3"),
        (f"{address}#{ONE}", {"b": "1"}, "4"),
    ):
        page.visit(link)
        page.says("#owner", "AB007")
        assert page.answers() == expected
        page.answer(b=typed)
    selfcheck(run, issue, fixed + "Homework, renamed\npoints: 2")
    page.reload()
    assert page.says("h1", "renamed") and until(page.answers) == {"b": "4"}


def test_the_next_student_never_meets_the_last_ones_work(run, issue, page):
    address = selfcheck(run, issue)
    page.visit(f"{address}#{ONE}")
    page.answer(b="77")
    assert ONE in page.text(".dock") and "#" not in page.js("return location.href")
    page.type("#id", TWO)  # And Open is not pressed.
    assert page.answers() == {} and page.text("#save") == ""
    page.open(TWO)
    assert page.answers() == {} and TWO in page.text(".dock")
    page.open(ONE)
    page.visit(address)
    assert page.text("#work") == ""
    page.open(ONE)
    assert page.answers() == {"b": "77"}
    page.click("#leave")
    page.reload()
    assert page.text("#work") == "" and page.find("#id").get_property("value") == ""
    page.open(ONE)
    page.click(".erase summary")
    page.click("#erase")
    assert page.answers() == {} and "77" not in page.js("return Object.values(localStorage)")


def test_every_spelling_opens_one_record_and_saves_a_sheet_that_is_graded(run, issue, page):
    page.visit(selfcheck(run, issue))
    source = Path(SELFCHECK).read_text("utf-8").lower()
    assert not any(secret in source for secret in ("ab007", "o'sim", "example.edu", "simulated", '"seed"'))
    page.open(ONE)
    page.answer(b=key(ONE)["b"])
    for spelling, name in (
        ("ab 0071", "answers-ab0071.txt"),
        ("O’Sim", "answers-OSim.txt"),
        ("One@Example.edu", "answers-One@Example.edu.txt"),
    ):
        page.paste("#id", spelling)
        page.click("#start button")
        page.says("#owner", spelling)
        saved_as, text = page.saved()
        assert saved_as == name and ONE not in text
        run("grade", "hw", write(name, text))
        assert scores() == {ONE: 1, TWO: None}
        next(Path("hw/submissions").glob("*.zip")).unlink()
    page.type("#id", "AB007")
    page.click("#start button")
    page.says("[role=alert]", "no worksheet for the id “AB007”")
    page.assert_accessible()


@pytest.mark.parametrize("engine", ["chromium"], indirect=True)  # They are allowed through its own commands.
def test_a_real_download_and_the_real_clipboard_hold_the_sheet(run, issue, page):
    page.visit(f"{selfcheck(run, issue)}#{ONE}")
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(Path.cwd())})
    page.driver.set_permissions("clipboard-read", "granted")
    page.answer(b=key(ONE)["b"])
    page.find("#copy").send_keys(Keys.ENTER)
    page.says("#status", "Copied")
    page.find("#save").send_keys(Keys.ENTER)
    until((saved := Path(f"answers-{ONE}.txt")).exists)
    assert page.js("return navigator.clipboard.readText()") == saved.read_text("utf-8")
    run("grade", "hw", saved)
    assert scores()[ONE] == 1


def test_in_another_sites_frame_the_box_to_copy_from_is_always_current(run, issue, page):
    def box():
        return page.js("return document.querySelector('#by-hand textarea').value")

    page.visit_framed(selfcheck(run, issue))
    assert "forget your answers" in page.text("#framed")
    page.js("navigator.clipboard.writeText = () => Promise.reject()")  # WebKit would allow it.
    page.open(ONE)
    page.answer(b="1")
    page.click("#copy")
    page.says("#status", "Copy the text in the box")
    assert "\nb: 1\n" in box()
    page.answer(b="2")
    assert "\nb: 2\n" in box()
    page.open(TWO)
    assert box() == "" and page.text("#by-hand") == ""
    page.open(ONE)
    assert page.answers() == {"b": "2"} and page.text("#not-kept") == ""


def test_blocked_storage_is_said_at_once_and_loses_nothing_while_the_page_is_open(run, issue, page):
    page.visit_framed(f"{selfcheck(run, issue)}#{ONE}", 'sandbox="allow-scripts allow-forms"')
    page.says(".dock", "not keeping your answers")
    page.answer(b="1")
    page.open(TWO)
    page.open(ONE)
    assert "\nb: 1\n" in page.saved()[1]


def test_storage_that_fills_up_is_said_at_once(run, issue, page):
    page.visit(f"{selfcheck(run, issue)}#{ONE}")
    page.answer(b="1")
    assert page.text("#not-kept") == ""
    page.js("""
        for (let size = 2 ** 22, count = 0; size >= 1; ) {
          try { localStorage.setItem(count++, "x".repeat(size)) } catch (error) { size /= 2 }
        }
    """)
    page.answer(a="2")
    assert "not keeping" in page.text("#not-kept")
    assert page.js("return !dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_answers_kept_by_the_first_version_are_still_there(run, issue, page):
    page.visit(selfcheck(run, issue))
    problem = student(ONE)[1].problems[0]
    name = json.dumps([ONE.lower(), [[problem.x, problem.y]]], separators=(",", ":"))
    page.js("localStorage.setItem(...arguments)", f"handfit {name}", '{"p1-b": "5", "p1-table_dx-2": "-1"}')
    page.open("one@example.edu")
    page.answer(b="6")
    page.open(ONE)
    assert page.answers() == {"b": "6", "table_dx-2": "-1"}


def test_a_spelling_that_could_be_a_classmates_opens_nothing(run, issue, page):
    roster = "id,name,login\n071,Simulated Leeson,simulatedlee\n71,Simulated Lee,slee\n학생 7,Simulated Three,three\n"
    issue(EXERCISE, "--roster", write("r.csv", roster))
    run("export", "selfcheck", "hw")
    page.visit(PAGES + SELFCHECK)
    for spelling, whose in (
        ("071", "071"),
        ("71", "71"),
        ("SimulatedLee", "071"),
        ("s lee", "71"),
        ("학생7", "학생 7"),
    ):
        page.open(spelling)
        assert page.texts(".fill td:nth-child(3)")[:5] == list(student(whose)[1].problems[0].y)
    for spelling in ("Simulated Lee", "0071"):
        page.type("#id", spelling)
        page.click("#start button")
        page.says("[role=alert]", f"no worksheet for the id “{spelling}”")


@pytest.mark.parametrize("mode", ["graded", "exam"])
def test_the_html_worksheet_keeps_and_saves_its_answers(run, issue, page, mode):
    issue(f"{EXERCISE}mode: {mode}", "--roster", write("r.csv", ROSTER), form="html")
    right = key(ONE)
    page.visit(as_file(f"hw/students/{ONE}/worksheet.html"))
    page.answer(b=right["b"], **{f"table_dx-{row}": cell for row, cell in enumerate(right["dx"].split("; "), 1)})
    page.click(f'[name="p1-meaning_b"][value={right["meaning of slope"]}]')
    page.visit(as_file(f"hw/students/{TWO}/worksheet.html"))
    assert page.answers() == {}
    page.visit(as_file(f"hw/students/{ONE}/worksheet.html"))
    name, text = page.saved()
    run("grade", "hw", write(name, text))
    assert name == f"answers-{ONE}.txt" and scores()[ONE] == 3
    assert run("check", name, status=None).status == (2 if mode == "exam" else 1)
