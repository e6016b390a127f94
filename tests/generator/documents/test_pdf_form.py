"""The fields of the PDF worksheet."""

import shutil
from pathlib import Path

import pypdf
import pypdfium2
import pytest
from filling import filled, issued
from helpers import results, scores, student, write

STEPS = "n: 5\ny_hat_at: [2.5, 2.75]\nsteps: [table, b, y_hat, anova, decision, meaning_b, {id: why, ask: 'Why (ü) \\ so?', by_hand: true, points: 0}]\n"


def fields(path="hw/students/s001/worksheet.pdf"):
    return pypdf.PdfReader(path, strict=True).get_fields() or {}


def pixels(pdf):
    """Each page as it is printed."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [bytes(page.render(scale=1.5, draw_annots=False).buffer) for page in document]


def test_each_answer_has_an_empty_field_named_for_its_step(issue):
    issue(STEPS, count=1, form="pdf")
    found, steps = fields(), student("s001")[0].methods[0].asked_ids
    columns = {step for step in steps if step.startswith("table_")}
    assert set(steps) - columns | {f"{column}-{row}" for column in columns for row in range(1, 6)} <= found.keys()
    assert [found[name]["/FT"] for name in ("y_hat(2.75)", "decision", "meaning_b")] == ["/Tx", "/Ch", "/Btn"]
    assert found["why"]["/TU"] == "15. Why (ü) \\ so?"
    assert not any(field.value for field in found.values())
    assert not any(mark in issued("s001") for mark in (b"/JavaScript", b"/JS", b"/AA", b"/OpenAction"))


def test_a_problem_set_numbers_its_fields(issue):
    issue("first-lines", count=1, form="pdf")
    assert {"1-b", "2-b", "3-b"} <= fields().keys()


@pytest.mark.parametrize("exercise", [STEPS, "midterm"])
def test_it_prints_as_the_pack_does_which_has_no_fields(run, issue, exercise):
    issue(exercise, count=1, form="pdf")
    run("export", "pack", "hw")
    pack = Path("hw/exports/pack/class-pack-001.pdf")
    assert pixels(issued("s001")) == pixels(pack.read_bytes())
    assert b"handfit:" not in pack.read_bytes() and not fields(pack)


def test_it_is_the_same_on_every_run(issue):
    issue(count=1, form="pdf")
    first = issued("s001")
    shutil.rmtree("hw")
    issue(count=1, form="pdf")
    assert issued("s001") == first


@pytest.mark.parametrize(
    ("template", "has_answer_page"),
    [
        ('{% extends "handfit/worksheet.typ" %}{% block instructions %}#v(5cm) In ink.{% endblock %}', False),
        ('{% extends "handfit/worksheet.typ" %}{% block steps %}Find the slope.{% endblock %}', True),
        ("= {{ title }}\nWork it all out.", True),
        (
            '{% import "fields.typ" as fields with context %}{% extends "handfit/worksheet.typ" %}{% block steps scoped %}'
            '{% for step in problem.steps if step.kind != "column" %}{{ step.name }} #{{ fields.answer_box(step) }}\n'
            "{% endfor %}{% endblock %}",
            False,
        ),
    ],
    ids=["another block", "own steps", "all its own", "own boxes"],
)
def test_an_own_template_can_be_filled_in_for_full_marks(run, issue, template, has_answer_page):
    write("mine/worksheet.typ", template)
    issue(STEPS, "--templates", "mine", count=1, form="pdf")
    text = "".join(page.extract_text() for page in pypdf.PdfReader("hw/students/s001/worksheet.pdf").pages)
    assert ("Answers to type" in text) is has_answer_page
    letter = student("s001")[1].problems[0].option_order["meaning_b"].index(0)
    run("grade", "hw", write("mine.pdf", filled("s001", "pdfium_flattened", **{"meaning_b-letter": "ABCD"[letter]})))
    assert scores()["s001"] == results()["s001"]["max_score"]
