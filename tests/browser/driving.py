"""A page as a student uses it."""

import time
from pathlib import Path

from browsers import COURSE, MODULES, PAGES
from helpers import write
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

ROSTER = "id,name,login,email\nAB0071,Simulated One,o'sim,one@example.edu\nAB0072,Simulated Two,two,two@example.edu\n"
ONE, TWO = "AB0071", "AB0072"
EXERCISE = (
    "title: Homework 1\nstory: '{{ n }} cases.'\nn: 5\nslope: [-6, -2]\n"
    "steps: [mean_x, table, ss_x, b, a, line, t_b, decision, meaning_b]\n"
)
SELFCHECK = "hw/exports/selfcheck/index.html"
VIEWPORT = '<meta name="viewport" content="width=device-width">'
WATCH = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => document.body.dataset.grader === "ready" && errors.push(String(event.reason)));
"""


def selfcheck(run, issue, exercise=EXERCISE, *options):
    """Issue an exercise, and return the address of its posted page."""
    issue(exercise, "--roster", write("r.csv", ROSTER))
    run("export", "selfcheck", "hw", *options)
    return PAGES + SELFCHECK


def as_file(address):
    return Path(address.removeprefix(PAGES)).resolve().as_uri()


def until(condition, seconds=60):
    """Wait for a condition, and return its value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never came about"
        time.sleep(0.03)
    return value


class Page:
    def __init__(self, driver):
        self.driver, self.errors = driver, []

    def js(self, script, *values):
        return self.driver.execute_script(script, *values)

    def _note_errors(self):
        self.errors += self.js("return window.errors ?? []")

    def visit(self, address):
        """Come to an address anew, as by a link from elsewhere."""
        self._note_errors()
        self.driver.get("about:blank")
        self.driver.get(address)
        self.js(WATCH)

    def reload(self):
        self._note_errors()
        self.driver.refresh()
        self.js(WATCH)

    def visit_framed(self, address, sandbox=""):
        """Come to a page of another site that shows this one in a frame."""
        frame = f'<iframe src="{address}" width="360" height="560" style="border: 0" {sandbox}></iframe>'
        self.visit(COURSE + write("course.html", f'<!doctype html>{VIEWPORT}<body style="margin: 0">{frame}'))
        self.driver.switch_to.frame(0)
        self.js(WATCH)
        self.click("h1")  # WebKit gives a frame no focus until it is touched.

    def new_tab(self):
        """Go to a new tab, and return the old one."""
        old = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        return old

    def to_tab(self, tab):
        left = self.driver.current_window_handle
        self.driver.switch_to.window(tab)
        return left

    def finish(self):
        """Leave the browser with one empty tab and nothing stored. Returns the scripts' errors."""
        tabs = self.driver.window_handles
        for tab in tabs:
            if len(tabs) > 1:
                self.driver.switch_to.window(tab)
            self._note_errors()
            self.js("try { unkept.clear(); localStorage.clear() } catch (error) {}")
            if tab != tabs[-1]:
                self.driver.close()
        self.driver.get("about:blank")
        return self.errors

    def find(self, selector):
        element = until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]
        self.js("arguments[0].scrollIntoView({block: 'center', inline: 'end'})", element)
        return element

    def texts(self, selector):
        """The text of each element that is on show."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((found) => found.getClientRects().length)"
        return self.js(f"return {shown}.map((found) => found.textContent.trim().replace(/\\s+/g, ' '))", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def says(self, selector, words):
        """Wait until an element says something, and return all that it says."""
        try:
            until(lambda: words in self.text(selector))
        except AssertionError:
            raise AssertionError(f"{selector} says {self.text(selector)!r}, not {words!r}") from None
        return self.text(selector)

    def click(self, selector):
        self.find(selector).click()

    def type(self, selector, text):
        field = self.find(selector)
        self.js("arguments[0].focus(); arguments[0].select()", field)
        field.send_keys(text or Keys.BACKSPACE)

    def paste(self, selector, text):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))"
        self.js(script, self.find(selector), text)

    def press(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def answer(self, **answers):
        for step, text in answers.items():
            self.type(f'[name="p1-{step}"]', text)

    def answers(self):
        """What is typed or chosen, by field."""
        filled = "(field) => field.type === 'radio' ? field.checked : field.value"
        return self.js(
            f"return Object.fromEntries([...document.querySelectorAll('#work input')].filter({filled})"
            ".map((field) => [field.name.replace('p1-', ''), field.value]))"
        )

    def open(self, who):
        self.type("#id", who)
        self.click("#start button")
        self.says("#owner", who)

    def ready(self):
        self.find("body[data-grader=ready]")

    def check(self):
        self.click("#check")
        return self.says("#status", " points")

    def settled(self):
        until(lambda: not self.js("return document.querySelector('.changing')"))

    def said(self, step):
        self.settled()
        return self.text(f'[data-step="{step}"] .said')

    def hints(self, step, presses=0):
        self.ready()
        self.settled()
        for _ in range(presses):
            self.click(f'[data-step="{step}"] button')
        return self.texts(f'[data-step="{step}"] .hints p')

    def saved(self):
        """Press Save, and return the name and the text of the file that the browser is given."""
        self.js("""
            URL.createObjectURL = (blob) => { window.given = blob; return "#" };
            HTMLAnchorElement.prototype.click = function () { window.givenAs = this.download };
        """)
        self.click("#save")
        return self.js("return given.text().then((text) => [givenAs, text])")

    def assert_accessible(self):
        """axe-core finds nothing at all, and the page is no wider than the screen."""
        self.js((MODULES / "axe-core/axe.min.js").read_text("utf-8"))
        found = self.js("return axe.run().then((found) => found.violations.map((v) => [v.id, v.nodes[0].html]))")
        assert found == []
        assert self.js("return document.documentElement.scrollWidth - document.documentElement.clientWidth") <= 0
