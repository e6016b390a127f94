import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DWARFS, key, results, scores, sheet, tree, write
from pypdf import PdfReader

from handfit.core.assignments.form_fields import TAG
from handfit.core.files import pdf
from handfit.core.regression.notations import NOTATIONS
from handfit.core.regression.steps import ASKABLE
from handfit.generator.regression.software import programs

MARKUP = '<script>x</script> #panic("no") *b* $x$ [l](u) | \\ " {{ 7*7 }} `c` @ref // end'


def pages(path):
    return [
        " ".join(re.sub(r"(?s)\{\{handfit:.*?\}\}", "", TAG.sub("", page.extract_text())).split())
        for page in PdfReader(path).pages
    ]


def text_of(path):
    return " ".join(pages(path)) if str(path).endswith(".pdf") else Path(path).read_text("utf-8")


@pytest.mark.parametrize("form", ["pdf", "html", "md"])
def test_a_worksheet_has_every_part_and_no_answer(issue, form):
    record = issue("commute-and-satisfaction", count=2, form=form)
    text = text_of(f"hw/students/s001/worksheet.{form}")
    for words in (
        "9 workers gave",
        "working table",
        "Plot",
        "Rounding.",
        "Error mean square",
        "Critical values of t",
        "2.365",
    ):
        assert words in text
    assert all(y in text for y in record["students"][0]["problems"][0]["y"])
    assert "s002" not in text and not re.search(rf"\b{re.escape(key('s001')['SSE'])}\b", text)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_every_step_in_every_notation_prints_and_marks(run, issue, notation):
    issue(
        f"notation: {notation}\nsteps: {list(ASKABLE)}\ntable: [raw, deviations, residuals]\nn: 12\n",
        "--solutions",
        "pdf,md",
        count=1,
        form="pdf,html",
    )
    run("grade", "hw", write("a.txt", sheet("s001")))
    assert scores()["s001"] == results()["s001"]["max_score"] == len(ASKABLE) + 9


def test_a_relabelled_step_reaches_every_document(run, issue):
    issue("labels: {ss_x: Q_uu}\nsteps: [ss_x, b]\n", count=1, form="html")
    run("grade", "hw", write("a.txt", sheet("s001", b="999")))
    assert "\nQuu: \n" in text_of("hw/students/s001/answers.txt") and "SP/Quu" in text_of(
        "hw/results/feedback/s001.html"
    )
    for path in ("hw/students/s001/worksheet.html", "hw/instructor/solutions/s001.html"):
        assert '<msub><mi>Q</mi><mi mathvariant="normal">uu</mi></msub>' in text_of(path)


def test_an_exam_has_no_formulas_on_letter_paper(issue):
    issue("formulas: false\npaper: letter\n", count=1, form="pdf,html")
    reader = PdfReader("hw/students/s001/worksheet.pdf")
    assert reader.pages[0].mediabox.width == 612 and "/StructTreeRoot" in reader.trailer["/Root"]
    assert "<mfrac>" not in text_of("hw/students/s001/worksheet.html")


def test_a_solution_teaches(issue):
    issue("schooling-and-income", count=1, form="html")
    assert "extends the line beyond them" in text_of("hw/instructor/solutions/s001.html")
    shutil.rmtree("hw")
    issue("dwarfs", count=1, form="html")
    page = text_of("hw/instructor/solutions/s001.html")
    for words in (
        "predicted size is about 1.22 higher",
        "81.6% of the variation",
        "lies inside the shaded area",
        "Put y (Size) under Dependent",
    ):
        assert words in page
    assert page.count('role="img"') == 3 and "extends the line" not in page


def test_names_and_stories_stay_text(run, issue):
    quoted = "'" + MARKUP + "'"
    write("r.csv", 'id,name\n../../evil,"' + MARKUP.replace('"', '""') + '"\nCON,=1+1\n')
    story = quoted.replace("{{ 7*7 }}", "")
    exercise = f"title: {quoted}\nstory: {story}\nx: {{name: '#a <b>', unit: '$ ]'}}\nlabels: {{b: '\"#$<i>_]'}}\n"
    issue(exercise, "--roster", "r.csv", "--solutions", "pdf,html", form="pdf,html,md")
    assert sorted(path.name for path in Path().iterdir()) == ["ex.yaml", "hw", "r.csv"]
    (folder,) = Path("hw/students").glob("*evil")
    assert text_of(folder / "worksheet.pdf").count(MARKUP) >= 2
    assert r"\<script\>x\</script\> \#panic" in text_of(folder / "worksheet.md")
    run("grade", "hw", write("a.txt", "id: ../../evil\na: <script>y</script>"), status=1)
    run("export", "selfcheck", "hw")
    assert not [
        name
        for name, content in tree("hw").items()
        if name.endswith(".html") and re.search(b"<script>[xy]|<i>_", content)
    ]
    assert b"CON,'=1+1" in Path("hw/results/grades.csv").read_bytes()


def test_a_name_that_no_font_draws_prints_the_id(run, monkeypatch):
    draws = pdf._draws
    monkeypatch.setattr(pdf, "_draws", lambda text, system: draws(text, False))
    write("r.csv", "id,name\n1,模拟 学生\n2,Simulated Łukasz Ωmega Я\n")
    assert "The PDFs of 1 show only the id" in run("generate", "dwarfs", "--roster", "r.csv", "--out", "hw").err
    assert "ID 1" in text_of("hw/students/1/worksheet.pdf") and "Łukasz" in text_of("hw/students/2/worksheet.pdf")


def test_each_student_starts_on_a_new_leaf_of_the_pack(run, issue, monkeypatch):
    monkeypatch.setattr("handfit.generator.exports.pack.PROBLEMS_IN_A_FILE", 2)
    issue("commute-and-satisfaction")
    run("export", "pack", "hw")
    first, second = (pages(path) for path in sorted(Path("hw/exports/pack").iterdir()))
    starts = [number for number, page in enumerate(first) if "ID s00" in page]
    assert len(starts) == 2 and starts[1] % 2 == 0 and "ID s003" in second[0]


def test_own_templates_override_a_block_or_a_whole_file(run, issue):
    write(
        "mine/worksheet.html",
        '{% extends "handfit/worksheet.html" %}{% block instructions %}Ink only, {{ student.id }}{% endblock %}',
    )
    write("mine/worksheet.typ", '#read("word.txt") {{ title }}')
    write("mine/word.txt", "Just")
    write("mine/feedback.html", "Got {{ score }}")
    issue("dwarfs", "--templates", "mine", count=1, form="html,pdf")
    assert "Ink only, s001" in text_of("hw/students/s001/worksheet.html") and "Rounding" in text_of(
        "hw/students/s001/worksheet.html"
    )
    assert pages("hw/students/s001/worksheet.pdf")[0] == "Just Food and size of dwarfs"
    run("grade", "hw", write("a.txt", sheet("s001")))
    assert text_of("hw/results/feedback/s001.html") == "Got 17"


@pytest.mark.parametrize(
    ("name", "template", "words"),
    [
        ("html", "\n{% if %}", "worksheet.html, line 2"), ("html", "\n\n{{ nothing }}", "line 3: the template failed"),
        ("html", "{{ title.__class__.__mro__ }}", "unsafe"), ("html", '{% include "../r.csv" %}', "the template failed"),
        ("typ", '#read("/r.csv")', "Typst could not"), ("typ", "#oops(", "Typst could not"),
    ],
)  # fmt: skip
def test_a_bad_template_is_refused(run, name, template, words):
    write(f"mine/worksheet.{name}", template)
    write("r.csv", "private")
    assert (
        words
        in run(
            "generate", "dwarfs", "--count", 1, "--out", "hw", "--format", "html,pdf", "--templates", "mine", status=2
        ).err
    )
    assert not Path("hw").exists()


@pytest.mark.parametrize(
    ("name", "command", "numbers"),
    [
        ("Python", [sys.executable], ["1.21666", "2.02222", "0.000846"]),
        ("R", ["Rscript"], ["1.2167", "2.0222", "0.2186", "5.565", "0.000846", "88.817", "20.072", "0.8157"]),
        ("SPSS", ["pspp"], ["1.22", "2.02", "5.57", "88.82", "20.07", "30.97"]),
    ],
)
def test_the_software_lines_give_the_hand_results(needs, tmp_path, name, command, numbers):
    needs(shutil.which(command[0]), command[0])
    script = write(tmp_path / "script.txt", programs(DWARFS)[name] + "\n")
    output = subprocess.run([*command, script], capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    assert [number for number in numbers if number not in output] == []
