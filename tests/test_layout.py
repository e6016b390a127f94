"""The rules of the layout that import-linter cannot see."""

import ast
import re
from collections import Counter
from string import Formatter

import pytest
from helpers import ROOT, modules

from handfit.core.feedback import sentences
from handfit.core.regression.exercise import Exercise
from handfit.core.regression.steps import STEPS
from handfit.generator.authoring.exercise_files import EXERCISE_KEYS
from handfit.grader.answers import reasons

MAY_NAME_STEPS = (".regression.", "handfit.cli.demo")
NAMES_KEYS = ("handfit.generator.authoring.", "handfit.generator.data.", "handfit.generator.documents.stories")
"""These speak of the keys of an exercise file, of which `n` and `r2` are spelt like steps."""
LOOK_ALIKES = {
    "handfit.core.formulas.formula": {"table_", "r"},  # The language's own prefix for a column, and a table's name.
    "handfit.generator.authoring.exercise_files": {"mean"},  # A key of a variable.
    "handfit.generator.documents.pdf_form": {"decision"},  # A kind of step.
    "handfit.generator.exports._cloze": {"f"},  # The end of a format for a float.
    "handfit.grader.answers.choices": {"n"},  # Typed for no.
    "handfit.grader.hosts.ci_reports": {"a"},  # A file is opened to append.
    "handfit.grader.results.records": {"line"},  # A key of results.json.
}
IDS = {step.id for step in STEPS} | Exercise().method.mistake_names.keys()
PARTS_OF_IDS = {"mean", "_x", "_y", "ab", "ba"} | {name[: name.index("_") + 1] for name in IDS if "_" in name}


def strings(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    formats = {
        part
        for node in nodes
        if isinstance(node, ast.FormattedValue)
        for part in getattr(node.format_spec, "values", ())
    }
    return {node.value for node in nodes if isinstance(node, ast.Constant) and node not in formats}


def test_only_the_regression_folders_name_a_step_or_its_mistakes():
    named = {}
    for name, path in modules().items():
        allowed = LOOK_ALIKES.get(name, set()) | set(EXERCISE_KEYS if name.startswith(NAMES_KEYS) else ())
        if found := strings(path) & (IDS | PARTS_OF_IDS) - allowed:
            named[name] = found
    assert "handfit.core.regression.steps" in named
    assert {name: found for name, found in named.items() if not any(part in name for part in MAY_NAME_STEPS)} == {}


def test_no_folder_has_much_more_than_a_dozen_modules():
    sizes = Counter(path.parent for path in modules().values() if path.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 13} == {}


def test_the_architecture_page_has_every_folder_and_no_other():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    folders = {f"{path.parent.relative_to(ROOT).as_posix()}/" for path in modules().values()}
    assert set(re.findall(r"`((?:cli|core|generator|grader)/(?:\w+/)*)`", page)) == folders
    assert [name for name in re.findall(r"`([\w/]+/\w+\.py)`", page) if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("catalogue", [sentences, reasons])
def test_each_sentence_is_used_and_has_only_named_slots(catalogue):
    source = "".join(path.read_text("utf-8") for path in modules().values())
    for name, entry in vars(catalogue).items():
        if name.isupper() and not isinstance(entry, dict):
            assert re.search(rf"\b{catalogue.__name__.rpartition('.')[2]}\.{name}\b", source), name
            for text in [entry] if isinstance(entry, str) else entry:
                assert all(slot is None or slot.isidentifier() for _, slot, _, _ in Formatter().parse(text)), name
