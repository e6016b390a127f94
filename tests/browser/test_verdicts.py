"""What the self-check page says is true of the sheet as it stands."""

import random
import statistics
from pathlib import Path

from browsers import MODULES, PAGES
from driving import ONE, as_file, selfcheck, until
from helpers import key, scores, student, write
from selenium.webdriver import Keys
from students import LONG, MISTAKES, Stuck, Student

from handfit.core.assignments.answer_sheet import answer_sheet
from handfit.core.assignments.assignment import Assignment
from handfit.generator.bundles.pages import PYODIDE_CDN
from handfit.grader.hosts.checking import check_text

# Means 6 and 50; SSx 72, SP 270; b 3.75, a 27.5.
FIXED = "data: {x: [2, 3, 4, 5, 6, 7, 10, 11], y: [25, 43, 44, 53, 54, 52, 57, 72]}\n"


def test_a_students_whole_path_by_keyboard_from_a_file(run, issue, page, web):
    page.visit(as_file(selfcheck(run, issue)))
    right = key(ONE)
    page.find("#id").send_keys(ONE, Keys.ENTER)
    assert page.says(".story", "cases") == "5 cases."
    labels = {"mean_x": "x̄", "ss_x": "SSx", "b": "b", "a": "a", "line": "line", "t_b": "t"}
    typed = {f"p1-{name}": right[label].replace("ŷ", "y") for name, label in labels.items()}
    for column, label in {"dx": "dx", "dy": "dy", "dxx": "dx²", "dyy": "dy²", "dxy": "dx·dy"}.items():
        typed |= {f"p1-table_{column}-{row}": cell for row, cell in enumerate(right[label].split("; "), 1)}
    choices = {"p1-decision": right["decision"] != "reject", "p1-meaning_b": "ABCD".index(right["meaning of slope"])}
    for _ in range(100):
        if (focused := page.js("return document.activeElement.name || document.activeElement.id")) == "check":
            break
        keys = [Keys.SPACE, *[Keys.DOWN] * choices[focused]] if focused in choices else [typed.get(focused, "")]
        page.press(*keys, Keys.TAB)
    page.press(Keys.ENTER)
    total = "11 of 11 points. That leaves out 2 points for answers that are not marked here."
    assert page.says("[role=status]", "points") == total
    assert "marked only after you hand in" in page.said("meaning_b") and len(page.texts(".own-line")) == 1
    assert right["b"].startswith("-") and not page.texts("input[inputmode], input[type=number]")
    page.assert_accessible()
    name, text = page.saved()
    run("grade", "hw", write(name, text))
    assert scores()[ONE] == 13 and total in run("check", name).out
    assert {(method, address.rpartition("/")[0] + "/") for method, address in web.requests} == {("GET", PYODIDE_CDN)}


def test_verdicts_and_hints_last_only_while_they_are_true(run, issue, page):
    page.visit_framed(selfcheck(run, issue, FIXED + "steps: [mean_x, mean_y, ss_x, sp, b, a, t_b]"))
    page.open(ONE)
    page.answer(mean_x="6.4", ss_x="73.28")
    assert page.check() == "1 of 7 points. 5 steps still to do."
    assert page.said("ss_x").startswith("Carried. Your SSx = 73.28 follows correctly from your x̄ = 6.4")
    page.answer(mean_x="6")
    assert page.said("mean_x") == page.said("ss_x") == page.text("#status") == ""

    page.answer(mean_y="50", ss_x="72", sp="270", b="4", a="26")
    page.check()
    assert page.said("a").startswith("Carried.") and page.hints("a", 3)[2] == "With your numbers: a = 50 − 4 × 6"
    assert page.hints("t_b", 2) == ["You need b and SEb.", "t = b/SEb, where SEb = √(MSE/SSx)."]
    typing = "const b = $('[name=p1-b]'); b.value = '3.75'; b.dispatchEvent(new Event('input', {bubbles: true}));"
    assert (
        page.js(f"{typing} return $('[data-step=a] .said').innerText + $('[data-step=a] .hints').innerText").strip()
        == ""
    )
    assert page.said("a") == "" and page.hints("a") == [] and page.text('[data-step="a"] button') == "Hint"
    assert page.said("sp") == "Correct." and len(page.hints("t_b")) == 2

    page.answer(a="<img src=x onerror=alert()>")
    page.saved()
    page.says("#status", "your answer for a cannot be read")
    assert "<img src=x" in page.said("a") and page.js("return document.images.length") == 0


def test_scratch_cells_and_sums_are_marked(run, issue, page):
    page.visit(f"{selfcheck(run, issue, FIXED + 'steps: [ss_x, b]')}#{ONE}")
    cells = {f"table_dx-{row}": str(int(x) - 6) for row, x in enumerate(student(ONE)[1].problems[0].x, 1)}
    page.answer(
        **cells, **{"x-sum": "48", "y-sum": "999", "table_dx-sum": "0", "table_dxx-1": "17", "table_dxx-sum": "999"}
    )
    assert page.check() == "0 of 2 points. 2 steps still to do."
    marked = page.js("return Object.fromEntries($$('.fill input').map((cell) => [cell.name.slice(3), cell.className]))")
    assert {name for name, verdict in marked.items() if verdict == "correct"} == {*cells, "x-sum", "table_dx-sum"}
    assert page.js("return $$('[aria-invalid=true]').map((cell) => cell.name)") == [
        "p1-table_dxx-1", "p1-y-sum", "p1-table_dxx-sum"
    ]  # fmt: skip
    assert page.said("y-sum").startswith("Sum of y (no points): Wrong. Your Σy = 999")
    page.assert_accessible()
    page.answer(**{"table_dx-1": "-3"})
    until(lambda: page.said("table_dx") == "")


def test_the_same_verdicts_as_the_command_line_from_a_self_hosted_page(run, issue, page, web):
    steps = [*LONG, "t_crit"]
    page.visit(
        selfcheck(run, issue, f"clean: none\nsteps: {steps}\nr2: [0.3, 0.9]\n", "--pyodide", MODULES / "pyodide")
    )
    page.ready()
    assert all(address.startswith(PAGES) for _, address in web.requests)
    assignment, rng, sheets = Assignment.load(Path("hw")), random.Random(6), []
    while len(sheets) < 300:
        who, (_, name, wrongly) = rng.choice(assignment.students), rng.choice(MISTAKES)
        errors = rng.choice(
            [{}, {name: lambda s, _, wrongly=wrongly: wrongly(s)}, {name: lambda _, right: right * 1.03}]
        )
        try:
            answers = Student(who.problems[0].x, who.problems[0].y, steps, rng, errors).sheet()
        except Stuck:
            continue
        sheets.append(answer_sheet(assignment, who, dict(zip(assignment.labels(), answers.values(), strict=True))))
    theirs = page.js("return arguments[0].map((sheet) => Object.values(ask('check', sheet).problems[0]))", sheets)
    ours = [[step for _, step in check_text(sheet).result.labelled_steps()] for sheet in sheets]
    assert [[(s["outcome"], s["explanation"]) for s in steps] for steps in theirs] == [
        [(s.outcome, s.explanation) for s in steps] for steps in ours
    ]
    assert 0.5 < statistics.mean(any(s.outcome != "correct" for s in steps) for steps in ours) < 0.8
