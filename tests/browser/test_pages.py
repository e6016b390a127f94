"""The self-check and practice pages in real Chromium, on a phone's screen. Pyodide is served in place of its CDN."""

import json
import random
import shutil
import statistics
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from helpers import key, scores, write
from playwright.sync_api import expect, sync_playwright
from students import LONG, MISTAKES, Stuck, Student

from handfit.core.answer_sheet import answer_sheet
from handfit.core.assignment import Assignment
from handfit.generator.exports._pages import PYODIDE_CDN, PYODIDE_VERSION
from handfit.grader.checking import check_text

MODULES = Path(__file__).parent / "node_modules"
ROSTER = "id,name\nQx-0071,Simulated One\nQx-0072,Simulated Two\n"
EXERCISE = "title: Homework 1\nstory: '{{ n }} cases.'\nn: 5\nsteps: [mean_x, table, ss_x, b, a, line, t_b, decision, meaning_b]\nslope: [-6, -2]\n"


@pytest.fixture(scope="module")
def browser(needs):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    needs(chromium, "Chromium")
    needs((MODULES / "pyodide").exists(), "npm's pyodide")
    assert json.loads((MODULES / "pyodide/package.json").read_bytes())["version"] == PYODIDE_VERSION
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A page that can reach only files and this computer. `page.sent` lists every request."""
    context = browser.new_context(
        viewport={"width": 360, "height": 740}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, errors = context.new_page(), []
    page.sent, page.offline = [], False

    def serve(route):
        url = route.request.url
        page.sent.append((route.request.method, url))
        if url.startswith(PYODIDE_CDN) and not page.offline:
            route.fulfill(
                path=MODULES / "pyodide" / url.removeprefix(PYODIDE_CDN), headers={"Access-Control-Allow-Origin": "*"}
            )
        elif url.startswith(("file:", "http://127.0.0.1:")):
            route.continue_()
        else:
            route.abort()

    context.route("**/*", serve)
    page.on("pageerror", lambda error: errors.append(error))
    page.set_default_timeout(60_000)
    yield page
    context.close()
    assert errors == []


def ready(page):
    page.wait_for_selector("body[data-grader=ready]")


def selfcheck(run, issue, exercise=EXERCISE, *options):
    issue(exercise, "--roster", write("r.csv", ROSTER))
    run("export", "selfcheck", "hw", *options)
    return Path("hw/exports/selfcheck/index.html").resolve().as_uri()


def step(page, name):
    return page.locator(f'[data-step="{name}"]')


def assert_accessible(page):
    page.evaluate((MODULES / "axe-core/axe.min.js").read_text("utf-8"))
    violations = page.evaluate("axe.run().then(r => r.violations.map(v => [v.id, v.nodes[0].html]))")
    assert violations == [] and page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_students_whole_path_by_keyboard(run, issue, page):
    page.goto(selfcheck(run, issue))
    right = key("Qx-0071")
    page.keyboard.press("Tab")
    page.keyboard.type("Qx-007\n")
    expect(page.get_by_role("alert")).to_contain_text("no worksheet for the id")
    assert_accessible(page)
    page.keyboard.type("1 \n")
    expect(page.locator(".story")).to_have_text("5 cases.")

    typed = {
        f"p1-{name}": right[label]
        for name, label in {"mean_x": "x̄", "ss_x": "SSx", "b": "b", "a": "a", "line": "line", "t_b": "t"}.items()
    }
    for column, label in {"dx": "dx", "dy": "dy", "dxx": "dx²", "dyy": "dy²", "dxy": "dx·dy"}.items():
        typed |= {f"p1-table_{column}-{row}": cell for row, cell in enumerate(right[label].split("; "), 1)}
    choices = {"p1-decision": right["decision"] != "reject", "p1-meaning_b": "ABCD".index(right["meaning of slope"])}
    while (focused := page.evaluate("document.activeElement.name || document.activeElement.id")) != "check":
        if focused in choices:
            for press in ("Space", *["ArrowDown"] * choices[focused]):
                page.keyboard.press(press)
        page.keyboard.type(typed.get(focused, ""))
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("11 of 11 points.", timeout=60_000)
    expect(step(page, "meaning_b")).to_contain_text("marked only after you hand in")
    expect(page.locator(".own-line")).to_have_count(1)
    assert right["b"].startswith("-") and page.locator("input[inputmode], input[type=number]").count() == 0
    assert_accessible(page)

    page.reload()
    expect(page.locator("[name=p1-b]")).to_have_value(right["b"])
    page.locator("#copy").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Copied")
    run("grade", "hw", write("pasted.txt", page.evaluate("navigator.clipboard.readText()")))
    with page.expect_download() as download:
        page.locator("#save").press("Enter")
    download.value.save_as("answers.txt")
    run("grade", "hw", "answers.txt")
    assert scores()["Qx-0071"] == 13 and "Score: 11 of 11" in run("check", "answers.txt").out
    assert all(
        method == "GET" and url.startswith(("file:", PYODIDE_CDN)) and "0071" not in url for method, url in page.sent
    )


def test_hints_and_markup_and_what_the_page_holds(run, issue, page):
    address = selfcheck(run, issue)
    source = Path("hw/exports/selfcheck/index.html").read_text("utf-8")
    assert not any(secret in source for secret in ("Qx-007", "qx-007", "Simulated", '"seed"'))
    page.goto(address + "#qx-0072")
    page.fill("[name=p1-ss_x]", "777")
    page.fill("[name=p1-a]", "<img src=x onerror=alert(1)>")
    page.locator("#check").click()
    expect(step(page, "a").locator(".said")).to_contain_text("<img src=x", timeout=60_000)
    assert page.locator("img").count() == 0
    for count in (1, 2, 3, 3):
        step(page, "b").get_by_role("button").click()
        expect(step(page, "b").locator(".hints p")).to_have_count(count)
    hints = step(page, "b").locator(".hints p").all_inner_texts()
    assert hints[0] == "You need SP and SSx." and hints[2] == "With your numbers: b = SP/777"


def test_the_form_works_when_the_grader_cannot_load(run, issue, page):
    page.offline = True
    page.goto(selfcheck(run, issue) + "#Qx-0071")
    page.fill("[name=p1-b]", "-2")
    page.locator("#check").click()
    expect(page.get_by_role("status")).to_contain_text("could not load")
    with page.expect_download() as download:
        page.locator("#save").click()
    assert "\nb: -2\n" in Path(download.value.path()).read_text("utf-8")


def test_the_same_verdicts_as_the_command_line_from_a_self_hosted_page(run, issue, page):
    selfcheck(
        run, issue, f"clean: none\nsteps: {[*LONG, 't_crit']}\nr2: [0.3, 0.9]\n", "--pyodide", MODULES / "pyodide"
    )
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(handler, directory=Path("hw/exports/selfcheck").resolve())
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        ready(page)
        server.shutdown()
    assert not any(url.startswith(PYODIDE_CDN) for _, url in page.sent)
    assignment, rng, sheets = Assignment.load(Path("hw")), random.Random(6), []
    while len(sheets) < 300:
        who, (_, name, wrongly) = rng.choice(assignment.students), rng.choice(MISTAKES)
        errors = rng.choice(
            [{}, {name: lambda s, _, wrongly=wrongly: wrongly(s)}, {name: lambda _, right: right * 1.03}]
        )
        try:
            answers = Student(who.problems[0].x, who.problems[0].y, [*LONG, "t_crit"], rng, errors).sheet()
        except Stuck:
            continue
        sheets.append(answer_sheet(assignment, who, dict(zip(assignment.labels(), answers.values(), strict=True))))
    theirs = page.evaluate(
        "sheets => sheets.map(sheet => Object.values(JSON.parse(grader.check(sheet)).problems[0]))", sheets
    )
    ours = [[step for _, step in check_text(sheet).result.labelled_steps()] for sheet in sheets]
    assert [[(s["outcome"], s["feedback"]) for s in steps] for steps in theirs] == [
        [(s.outcome, s.feedback) for s in steps] for steps in ours
    ]
    assert 0.5 < statistics.mean(any(s.outcome != "correct" for s in steps) for steps in ours) < 0.8


def test_practice_with_fresh_problems_and_own_data(run, page):
    run("practice", "study-time", "--no-open")
    page.goto(Path("handfit-practice.html").resolve().as_uri())
    page.get_by_role("button", name="New problem").click()
    first = page.locator(".fill tbody").inner_text()
    page.get_by_role("button", name="New problem").click()
    assert page.locator(".fill tbody").inner_text() != first
    page.locator("#solve").click()
    expect(page.locator("#solution")).to_contain_text("Have a go first")
    page.fill("[name=p1-b]", "1")
    page.locator("#check").click()
    expect(page.get_by_role("status")).to_contain_text("0 of 8", timeout=60_000)
    page.locator("#solve").click()
    expect(page.locator("#solution")).to_contain_text("Analysis of variance")
    assert_accessible(page)

    page.get_by_text("My own data").click()
    page.fill("#own-x", "1 2 3 4 5")
    page.fill("#own-y", "5, 4, 5, 4")
    page.get_by_role("button", name="Use these data").click()
    expect(page.get_by_role("alert")).to_contain_text("5 values of x and 4 of y")
    page.fill("#own-y", "5, 4, 5, 4, 2")
    page.get_by_role("button", name="Use these data").click()
    expect(page.locator("h1")).to_have_text("My own data")
    page.fill("[name=p1-b]", "−0,6")
    page.locator("#check").click()
    expect(step(page, "b")).to_contain_text("Correct.")
    page.locator("#solve").click()
    expect(page.locator("#solution")).to_contain_text("b = SP/SSx = (−6)/10 = −0.6")


def test_the_other_pages_are_accessible(run, page):
    run("demo", "hw")
    for path in (
        "students/s001/worksheet.html",
        "instructor/solutions/s001.html",
        "results/feedback/s003.html",
        "results/report.html",
    ):
        page.goto(Path("hw", path).resolve().as_uri())
        assert_accessible(page)


def test_a_practice_page_for_a_class_never_shows_issued_data(run, issue):
    record = issue("problems: [study-time, dwarfs]", count=30)
    run("export", "practice", "hw")
    text = Path("hw/exports/practice/index.html").read_text("utf-8")
    assert "dwarf" not in text and not any(json.dumps(s["problems"][0]["y"]) in text for s in record["students"])
