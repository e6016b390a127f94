"""Each test that takes `page` runs in Chromium and in WebKit, on a phone's screen. All students are simulated."""

import json
from pathlib import Path

import pytest
from browsers import MODULES, PROGRAMS, is_installed, small_web, started
from driving import Page

from handfit.generator.bundles.pages import PYODIDE_VERSION


@pytest.fixture(scope="session")
def web(needs):
    needs((MODULES / "pyodide").exists(), "npm's pyodide")
    assert json.loads((MODULES / "pyodide/package.json").read_bytes())["version"] == PYODIDE_VERSION
    with small_web() as web:
        yield web


@pytest.fixture(scope="module", params=PROGRAMS)
def engine(request, needs):
    needs(is_installed(request.param), " or ".join(PROGRAMS[request.param]))
    return request.param


@pytest.fixture(scope="module")
def browser(engine, web):
    with started(engine, web) as driver:
        yield driver


@pytest.fixture
def page(browser, web, run):
    """The sites serve the folder in which `run` works."""
    web.folder, web.faults, web.requests = Path.cwd(), {}, []
    web.release.clear()
    page = Page(browser)
    yield page
    web.release.set()
    assert page.finish() == []
