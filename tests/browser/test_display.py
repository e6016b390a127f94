"""Pages and plots on a phone, in the dark, in print, and with large numbers."""

import base64
import io
from pathlib import Path

import pytest
from browsers import PAGES, started
from driving import ONE, ROSTER, SELFCHECK, Page, selfcheck
from helpers import sheet, write
from pypdf import PdfReader

DEMO_PAGES = (
    "students/s001/worksheet.html",
    "instructor/solutions/s001.html",
    "results/feedback/s003.html",
    "results/report.html",
)
PRICES = (
    "x: {name: Year, range: [2004, 2023]}\n"
    "y: {name: Median price of a terraced house sold in the district, unit: pounds, range: [280000, 330000], step: 500}\n"
)
SCALES = {
    "prices by year": PRICES,
    "prices across": "data: {x: [298000, 299500, 301000, 303500, 305000], y: [-0.0012, -0.0031, -0.002, -0.005, -0.0046]}\n",
    "millions": "data: {x: [12000000, 25000000, 31000000, 48000000], y: [1000000, 2700000, 2900000, 5000000]}\n",
}
FAULTS_OF_PICTURES = """
const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
return [...document.querySelectorAll("figure > svg")].map((svg) => {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  return labels.flatMap(([text, box], place) => [
    ...(box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1 ? [`${text} is clipped`] : []),
    ...labels.slice(0, place).filter(([, other]) => overlap(box, other)).map(([other]) => `${text} overprints ${other}`),
  ]);
});
"""
BRIGHTNESS = """
const style = getComputedStyle(document.querySelector(arguments[0]));
return style[arguments[1]].match(/[\\d.]+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0);
"""


@pytest.mark.parametrize("dark", [False, True])
def test_every_page_is_accessible_and_readable(run, engine, web, dark):
    run("demo", "hw")
    web.folder, web.faults = Path.cwd(), {}
    with started(engine, web, dark) as driver:
        page = Page(driver)
        for path in (*DEMO_PAGES, "exports/selfcheck/index.html#s002"):
            page.visit(f"{PAGES}hw/{path}")
            if "selfcheck" in path:
                page.answer(b="1", a="?", mean_x="1", **{"table_dx-1": "99"})
                page.check()
                page.hints("b", 1)
            page.assert_accessible()
            assert (page.js(BRIGHTNESS, "body", "backgroundColor") < 0.5) == dark
            if page.texts("figure text"):
                assert (page.js(BRIGHTNESS, "figure text", "fill") > 0.5) == dark
            if page.texts("figure .paper"):
                assert (page.js(BRIGHTNESS, "figure .paper", "fill") < 0.5) == dark
        assert page.finish() == []


@pytest.mark.parametrize("scale", SCALES)
def test_labels_of_large_numbers_neither_overprint_nor_are_clipped(run, issue, page, web, scale):
    web.faults["pyodide.js"] = "missing"
    issue(SCALES[scale] + "notation: psychology", "--roster", write("r.csv", ROSTER), form="html")
    run("export", "selfcheck", "hw")
    for path in (f"hw/students/{ONE}/worksheet.html", f"hw/instructor/solutions/{ONE}.html", f"{SELFCHECK}#{ONE}"):
        page.visit(PAGES + path)
        page.find("figure")
        pictures = page.js(FAULTS_OF_PICTURES)
        assert pictures and not any(pictures)
    gaps = page.js("""
        const frame = $(".marks").viewBox.baseVal;
        return $$(".marks circle").flatMap(({cx: {baseVal: x}, cy: {baseVal: y}}) => [
          x.value - frame.x, frame.x + frame.width - x.value, y.value - frame.y, frame.y + frame.height - y.value]);
    """)
    assert min(gaps) > 5


@pytest.mark.parametrize("path", [f"{SELFCHECK}#{ONE}", f"hw/students/{ONE}/worksheet.html"])
def test_a_wide_table_keeps_its_data_in_view(run, issue, page, web, path):
    web.faults["pyodide.js"] = "missing"
    issue(PRICES + "steps: [table, t_b, t_crit]", "--roster", write("r.csv", ROSTER), form="html")
    run("export", "selfcheck", "hw")
    page.visit_framed(PAGES + path)
    page.find(".fill input")
    page.js(
        "$$('details').forEach((part) => (part.open = true)); $$('.scroll').forEach((part) => (part.scrollLeft = 999))"
    )
    page.js("return new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    assert all(page.js("return $$('.scroll').map((part) => part.scrollLeft)"))
    boxes = "return $$(arguments[0]).map((cell) => cell.getBoundingClientRect().toJSON())"
    row, x, y, *_, last = page.js(boxes, ".fill tbody tr:first-child > *")
    assert 0 <= row["left"] < row["right"] <= x["left"] + 1 < x["right"] <= y["left"] + 1 < y["right"] <= last["left"]
    assert last["right"] <= 360 and min(box["height"] for box in page.js(boxes, "#work input:not([type=radio])")) >= 44
    assert all(box["left"] >= 0 for box in page.js(boxes, ".figures tbody th"))
    page.answer(**{"table_dyy-1": "1563250090000", "t_b": "-1234567.891234"})
    assert page.js("return $$('#work input').every((field) => field.scrollWidth <= field.clientWidth + 1)")


@pytest.mark.parametrize("engine", ["chromium"], indirect=True)  # WebKitGTK's driver cannot print.
def test_pages_print_their_answers_and_none_of_their_buttons(run, issue, engine, web):
    address = selfcheck(run, issue)
    run("grade", "hw", write("a.txt", sheet(ONE, b="1")))
    web.folder, web.faults = Path.cwd(), {"pyodide.js": "missing"}
    with started(engine, web, dark=True) as driver:
        page = Page(driver)

        def printed():
            pdf = PdfReader(io.BytesIO(base64.b64decode(driver.print_page())))
            return " ".join(" ".join(leaf.extract_text() for leaf in pdf.pages).split())

        page.visit(f"{address}#{ONE}")
        page.answer(b="-987.25")
        text = printed()
        assert "-987.25" in text and ONE in text and not any(word in text for word in ("Hint", "Erase", "Hand in"))
        page.visit(f"{PAGES}hw/results/report.html")
        assert "a.txt" in printed()
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        assert page.js(BRIGHTNESS, "body", "color") < 0.5 and page.js(BRIGHTNESS, "small", "color") < 0.5
