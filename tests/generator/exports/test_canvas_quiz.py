"""The package is read back as Canvas would read it."""

import html
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from helpers import key, student, write
from quizzes import CANVAS_BLANK, canvas_questions

from handfit.generator.exports import canvas_quiz

PACKAGE = Path("hw/exports/canvas-quiz.zip")


def exported(run):
    """The questions of each group, and what the command said."""
    said = run("export", "canvas-quiz", "hw").err
    return canvas_questions(PACKAGE), said


def document(ending):
    with zipfile.ZipFile(PACKAGE) as package:
        return ElementTree.fromstring(package.read(next(n for n in package.namelist() if re.search(ending, n))))


def test_each_problem_is_a_group_that_draws_one_question_of_blanks(run, issue):
    issue(
        "problems:\n  - {steps: [b, line, decision], points: {b: 1.5}}\n  - {steps: [r], show: [scatter, data]}",
        count=5,
    )
    _, said = exported(run)
    quiz = document(r"handfit\w+\.xml")
    groups = quiz.findall("{*}assessment/{*}section/{*}section")
    assert [(g.findtext(".//{*}selection_number"), g.findtext(".//{*}points_per_item"), len(g.findall("{*}item"))) for g in groups] == [("1", "3.5", 5), ("1", "1", 5)]  # fmt: skip
    items = quiz.findall(".//{*}item")
    assert len({item.get("ident") for item in items}) == 10
    for item in items:
        assert item.findtext(".//{*}fieldentry") == "fill_in_multiple_blanks_question"
        names = CANVAS_BLANK.findall(item.findtext("{*}presentation/{*}material/{*}mattext"))
        blanks = item.findall(".//{*}response_lid")
        assert [(b.get("ident"), b.findtext("{*}material/{*}mattext")) for b in blanks] == [(f"response_{n}", n) for n in names]  # fmt: skip
        scored = [(one.get("respident"), one.text) for one in item.iterfind(".//{*}varequal")]
        assert scored == [(b.get("ident"), b.find(".//{*}response_label").get("ident")) for b in blanks]
    assert document("assessment_meta").findtext("{*}hide_results") == "always" and "grade of record" in said


def test_the_manifest_lists_every_file_and_each_question_has_its_own_plot(run, issue):
    issue("show: [scatter]\nsteps: [outlier]\npattern: outlier")
    ((*questions,),), _ = exported(run)
    with zipfile.ZipFile(PACKAGE) as package:
        listed = {file.get("href") for file in document("imsmanifest").iterfind(".//{*}file")}
        assert listed == set(package.namelist()) - {"imsmanifest.xml"}
        sources = [unquote(re.search(r'src="(.*?)"', question.html)[1]) for question in questions]
        assert len({package.read(source.removeprefix("$IMS-CC-FILEBASE$/")) for source in sources}) == 3


@pytest.mark.parametrize(
    ("exercise", "printed"),
    [
        ("output: r\nsteps: [t_b, decision, meaning_b]", ["<pre>Call:", "Critical values of t", "type “reject” or “do not reject”", "(type the letter)", "<p>(D) "]),
        ("output: excel\ngiven: [n, ssr, ss_y]\nsteps: [anova, f_crit]", ["Observations", "Complete the analysis", "<td>[blank002]</td>", "Critical values of F"]),
        ("steps: [line, p_b]", ["intercept [blank001] slope [blank002]", "two neighbouring table columns"]),
        ("steps: [{id: gain, ask: 'What do three more add?', formula: 3 * b}]", ["What do three more add? gain: [blank001]"]),
    ],
)  # fmt: skip
def test_a_question_has_all_that_a_student_needs(run, issue, exercise, printed):
    issue(exercise, count=1)
    ((question,),), _ = exported(run)
    assert [words for words in printed if words not in question.html] == []


def test_brackets_and_markup_in_any_text_stay_text(run, issue):
    issue(
        """
title: "A & B <i>"
story: "See [blank001] and [note], <blank 1> and <b>this</b>."
x: {name: "Dose [mg]"}
steps: [{step: b, ask: "Slope [b]?"}, {id: cause, ask: "Why [so]?", options: ["[yes]", "[no]"]}]
""",
        count=1,
    )
    ((question,),), _ = exported(run)
    assert CANVAS_BLANK.findall(html.unescape(question.html)) == ["blank001", "blank002"]
    shown = html.unescape(question.html).replace("\u2060", "")
    assert "See [blank001] and [note], <blank 1>" in shown and "Dose [mg]" in shown and "<b>this" not in question.html


def test_canvas_is_given_the_usual_spellings_of_the_key(run, issue):
    issue("given: {ss_x: 20, ss_y: 45, sp: -10}\nsteps: [b]", count=4)
    ((_,),), _ = exported(run)
    spellings = {one.text for one in document(r"handfit\w+\.xml").iterfind(".//{*}response_label//{*}mattext")}
    assert spellings == {"-0.5", "-0.50", "-.5", "-.50", "−0.5", "−0.50", "−.5", "−.50"}


def test_versions_give_a_question_each_and_what_is_left_out_is_named(run, issue):
    issue("title: T\nversions: 3\nsteps: [table, b, {id: plot, ask: Plot it., by_hand: true}]", count=10)
    (questions,), said = exported(run)
    assert [question.name for question in questions] == ["T 1-A", "T 1-B", "T 1-C"]
    assert questions[0].key == (key("s001")["b"],) and student("s001")[1].version == "A"
    assert "points: {table: 0}" in said and "left out (plot)" in said


def test_a_large_class_shares_a_limited_number_of_questions(run, issue, monkeypatch):
    monkeypatch.setattr(canvas_quiz, "MOST_QUESTIONS", 2)
    issue()
    (questions,), said = exported(run)
    assert len(questions) == 2 and "first 2 data sets" in said


def test_a_redraw_removes_the_export(run, issue):
    issue()
    exported(run)
    assert "canvas-quiz" in run("generate", "study-time", "--out", "hw", "--redraw", "s001").err
    assert not PACKAGE.exists()


def test_a_template_that_drops_a_blank_is_refused(run, issue):
    issue()
    write("hw/templates/canvas.html", "{{ steps[0][2] }}")
    assert "must print the blank of each step" in run("export", "canvas-quiz", "hw", status=2).err
