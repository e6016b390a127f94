"""Answers handed in as Word, OpenDocument, RTF and PDF files. LibreOffice and Chromium save the documents."""

import base64
import io
import random
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import pypdf
import pytest
from browsers import COURSE, is_installed, small_web, started
from helpers import CLEAN, key, results, sheet, student, write, write_zip
from pypdf.annotations import FreeText, Rectangle, Text
from students import LONG, MISTAKES, Stuck, Student

from handfit.core.assignments.answer_sheet import answer_sheet

KINDS = ["docx", "odt", "rtf", "pdf"]
RIGHT, BLANK, WAITS = "correct", "blank", "unreadable"
# Everyone has the same data: x̄ 6, SSx 72, SP 270, b 3.75, a 27.5, R² 0.796, p 0.0029.
EXERCISE = f"""
title: One data set
data: {{x: [{", ".join(CLEAN.x)}], y: [{", ".join(CLEAN.y)}]}}
steps: [table, mean_x, ss_x, sp, b, a, r2, p_b, decision, meaning_b]
"""
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYGAAAAAEAAH2FzhVAAAAAElFTkSuQmCC"
OASIS = {"office": "office", "style": "style", "text": "text", "table": "table", "draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}  # fmt: skip
LOOKS = {
    "up": 'style:text-position="super 58%"',
    "down": 'style:text-position="sub 58%"',
    "struck": 'style:text-line-through-style="solid"',
    "lined": 'style:text-underline-style="solid"',
    "hidden": 'text:display="none"',
    "symbol": 'style:font-name="Symbol"',
}


def flat_document(body, header="", footer='<text:page-number text:select-page="current"/>'):
    """An OpenDocument text in one file, for LibreOffice to save in each format."""
    spaces = " ".join(f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for short, name in OASIS.items())  # fmt: skip
    looks = "".join(f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>' for name, look in LOOKS.items())  # fmt: skip
    indent = '<style:list-level-properties text:min-label-width="0.8cm"/>'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:font-face-decls><style:font-face style:name="Symbol" svg:font-family="Symbol" style:font-charset="x-symbol"/></office:font-face-decls>
<office:styles>{looks}</office:styles>
<office:automatic-styles><style:page-layout style:name="page"/>
<style:style style:name="break" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/></style:style>
<style:style style:name="ruled" style:family="table-cell"><style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="1mm"/></style:style>
<text:list-style style:name="numbers"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix=".">{indent}</text:list-level-style-number></text:list-style>
<text:list-style style:name="letters"><text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")">{indent}</text:list-level-style-number></text:list-style>
<text:list-style style:name="dashes"><text:list-level-style-bullet text:level="1" text:bullet-char="-">{indent}</text:list-level-style-bullet></text:list-style>
<text:list-style style:name="bullets"><text:list-level-style-bullet text:level="1" text:bullet-char="•">{indent}</text:list-level-style-bullet></text:list-style>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header>{p(header)}</style:header><style:footer>{p(footer)}</style:footer></style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""


def p(*lines):
    return "".join(f"<text:p>{line}</text:p>" for line in lines)


def look(name, text):
    return f'<text:span text:style-name="{name}">{text}</text:span>'


def items(style, *lines):
    return f'<text:list text:style-name="{style}">{"".join(f"<text:list-item>{p(line)}</text:list-item>" for line in lines)}</text:list>'


def table(*rows, style="ruled"):
    """Each row has bars between its cells, and each cell a line break between its paragraphs."""
    cell = f'<table:table-cell table:style-name="{style}">{{}}</table:table-cell>'
    cells = [[cell.format(p(*text.split("\n"))) for text in row.split("|")] for row in rows]
    columns = f'<table:table-column table:number-columns-repeated="{len(cells[0])}"/>'
    return f"<table:table>{columns}{''.join(f'<table:table-row>{"".join(row)}</table:table-row>' for row in cells)}</table:table>"


def frame(inside, anchor="as-char", width=1, height=0.4):
    place = "" if anchor == "as-char" else 'svg:x="9cm" svg:y="3cm"'
    return f'<draw:frame text:anchor-type="{anchor}" {place} svg:width="{width}cm" svg:height="{height}cm">{inside}</draw:frame>'


def picture(anchor="as-char"):
    return frame(f"<draw:image><office:binary-data>{DOT}</office:binary-data></draw:image>", anchor)


def box(text):
    return frame(f"<draw:text-box>{p(text)}</draw:text-box>", "paragraph", 5, 1.5)


def equation(markup):
    return frame(f'<draw:object><math xmlns="http://www.w3.org/1998/Math/MathML">{markup}</math></draw:object>')


def typed(text, **margins):
    return flat_document(p(*map(escape, text.splitlines())), **margins)


@pytest.fixture(scope="module")
def save_as(needs, tmp_path_factory):
    """Have LibreOffice save documents, given by file name, into a folder named for their kind."""
    needs(shutil.which("soffice"), "LibreOffice")
    profile = tmp_path_factory.mktemp("libreoffice").as_uri()

    def save(kind, documents):
        paths = [write(f"drafts/{name}", text) for name, text in documents.items()]
        command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", kind, "--outdir", kind]
        subprocess.run([*command, *paths], check=True, capture_output=True, timeout=600)
        assert len(list(Path(kind).iterdir())) == len(documents)
        return kind

    return save


def steps(who, folder="hw"):
    return [step for problem in results(folder)[who]["problems"] for step in problem["steps"]]


def check_cases(run, folder, expected):
    """Grade a file for each case, and compare the verdicts. A step that a case does not name has no wrong mark."""
    run("grade", "hw", folder, status=None)
    found = {}
    for name, verdicts in expected.items():
        found[name] = {
            step["step"]: step["verdict"]
            for step in steps(name)
            if step["step"] in verdicts or step["verdict"] not in (BLANK, WAITS)
        }
    assert found == expected, {name: one for name, one in found.items() if one != expected[name]}


def issue_to(issue, names, exercise=EXERCISE, **options):
    return issue(exercise, "--roster", write("class.csv", "\n".join(["id", *names])), **options)


def simulated_sheets(count):
    """Each student's sheet: some are faultless, and the rest have a mistake, a slip or blanks."""
    rng, sheets = random.Random(1), {}
    for number in range(count):
        assignment, who = student(f"s{number + 1:03}")
        _, step, mistake = rng.choice([one for one in MISTAKES if one[1] in LONG])
        errors = [{}, {step: lambda s, _, mistake=mistake: mistake(s)}, {step: lambda _, right: -1.3 * right}, {}][number % 4]  # fmt: skip
        answers = {}
        with suppress(Stuck):
            answers = Student(who.problems[0].x, who.problems[0].y, LONG, rng, errors).sheet()
        kept = {assignment.label(0, step): text for step, text in answers.items() if number % 4 < 3 or rng.random() < 0.6}  # fmt: skip
        sheets[who.id] = answer_sheet(assignment, who, kept)
    return sheets


def marks(folder):
    return {who: (found["status"], [(s["verdict"], s["score"]) for s in steps(who, folder)]) for who, found in results(folder).items()}  # fmt: skip


@pytest.fixture
def simulated_class(run, issue):
    """The sheets of a class, and the marks that they get as plain text. hw/ has no work in it yet."""
    issue(f"title: A simulated class\nx: {{range: [1, 12]}}\ny: {{range: [20, 95]}}\nsteps: [{', '.join(LONG)}]", count=24)  # fmt: skip
    sheets = simulated_sheets(24)
    shutil.copytree("hw", "plain")
    run("grade", "plain", write_zip("plain.zip", {f"{who}.txt": text for who, text in sheets.items()}))
    assert {RIGHT, BLANK, "wrong"} <= {verdict for _, found in marks("plain").values() for verdict, _ in found}
    return sheets, marks("plain")


@pytest.mark.parametrize("kind", KINDS)
def test_a_class_gets_the_marks_of_its_typed_sheets(run, simulated_class, save_as, kind):
    sheets, expected = simulated_class
    drafts = {}
    for number, (who, text) in enumerate(sheets.items()):
        rows = [escape(line).replace(": ", "|") for line in text.splitlines() if line and line[0] != "#"]
        laid_out = [typed(text), flat_document(table("Step|Answer", *rows[1:]), header=f"ID: {who}")]
        drafts |= {f"work{number}.txt": "\ufeff" + text} if number % 3 == 2 else {f"work{number}.fodt": laid_out[number % 3]}  # fmt: skip
    run("grade", "hw", save_as(kind, drafts))
    assert marks("hw") == expected
    for number in (0, 2):
        checked = run("check", write("answers.txt", sheets[f"s{number + 1:03}"]), status=None)
        assert run("check", f"{kind}/work{number}.{kind}", status=None) == checked


def test_a_class_printed_by_chromium_gets_the_marks_of_its_typed_sheets(run, simulated_class, needs):
    needs(is_installed("chromium"), "Chromium")
    sheets, expected = simulated_class
    with small_web() as web, started("chromium", web) as browser:
        web.folder = Path.cwd()
        for number, (who, text) in enumerate(sheets.items()):
            rows = (escape(line).replace(": ", "<td>") for line in text.splitlines() if line and line[0] != "#")
            page = f"<meta charset=utf-8><title>Answers</title><table border={number % 4 // 2}><tr><td>{'<tr><td>'.join(rows)}</table>"
            name = write(f"{who}.html", page) if number % 2 else write(f"{who}.txt", "\ufeff" + text)
            browser.get(COURSE + name)
            printed = browser.execute_cdp_cmd("Page.printToPDF", {"displayHeaderFooter": True})
            write(f"in/work{number}.pdf", base64.b64decode(printed["data"]))
    run("grade", "hw", "in")
    assert marks("hw") == expected
    assert run("check", "in/work0.pdf", status=None) == run("check", "s001.txt", status=None)


DELETION = """<text:tracked-changes><text:changed-region text:id="gone"><text:deletion><office:change-info><dc:creator>A</dc:creator>
<dc:date>2020-01-01T00:00:00</dc:date></office:change-info><text:p>9</text:p></text:deletion></text:changed-region></text:tracked-changes>"""
FOOTNOTE = '<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body><text:p>{}</text:p></text:note-body></text:note>'
DEVIATIONS = ["-4", "-3", "-2", "-1", "0", "1", "4", "5"]
LONG_WORDS = "since the p-value is a good deal smaller than the level that was set for this test, we"
# What is typed; the verdicts; and, by kind, those that differ where the saved file no longer says enough.
CASES = {
    "deleted": (DELETION + p('b: 3.<text:change text:change-id="gone"/>75'), {"b": RIGHT}),
    "struck": (p(f"b: {look('struck', '4.1')} 3.75", f"a: 2{look('struck', '9')}7.5"), {"b": RIGHT, "a": RIGHT}),
    "only-struck": (p(f"b: {look('struck', '4.1')}", "a: 27.5"), {"b": WAITS, "a": RIGHT}),
    "underlined": (p(f"b: {look('lined', '3.75')}", "a: 27.5"), {"b": RIGHT, "a": RIGHT, "sp": BLANK}),
    "hidden": (p(f"b: {look('hidden', '1')}3.75"), {"b": RIGHT}),
    "powers": (p(f"p: 2.9 × 10{look('up', '-3')}", f"R{look('up', '2')}: 0.80", f"SS{look('down', 'x')} = 72"), {"p_b": RIGHT, "r2": RIGHT, "ss_x": RIGHT}),
    "run-together": (p(f"SSx: 7{look('up', '2')}", f"SP: 27{look('down', '0')}"), {"ss_x": WAITS, "sp": WAITS}),
    "picture": (p(f"b: 3{picture()}", f"a: {picture()}", "SP: 270", f"decision: {picture()} reject"), {"b": WAITS, "a": WAITS, "sp": RIGHT, "decision": WAITS, "ss_x": WAITS}),
    "plot": (p(f"b: 3.75{picture('paragraph')}", "a:"), {"b": RIGHT, "a": WAITS}),
    "fraction": (p("a:", f"b = {equation('<mfrac><mn>270</mn><mn>72</mn></mfrac>')}", f"SP = {equation('<mfrac><mn>540</mn><mn>2</mn></mfrac>')} = 270"), {"b": RIGHT, "sp": RIGHT}, {"rtf": {"b": WAITS}, "pdf": {"b": WAITS}}),
    "mixed-number": (p(f"a = 27{equation('<mfrac><mn>1</mn><mn>2</mn></mfrac>')}"), {"a": RIGHT}, {"rtf": {"a": WAITS}, "pdf": {"a": WAITS}}),
    "root": (p(f"b = {equation('<mroot><mn>52.7</mn><mn>3</mn></mroot>')}"), {"b": WAITS}),
    "boxes": (p(f"a:{box('27.5')}", *[""] * 12, f"SP: 270{box('b = 3.75')}"), {"a": WAITS, "sp": RIGHT, "b": RIGHT}),
    "comment": (p(f"b: 3.75<office:annotation>{p('a: 12')}</office:annotation>", "a:"), {"b": RIGHT, "a": WAITS}, {"pdf": {"a": BLANK}}),
    "footnote": (p(f"b: 3.75{FOOTNOTE.format('by calculator')}", "a:"), {"b": RIGHT, "a": BLANK}, {"pdf": {"b": WAITS, "a": WAITS}}),
    "numbers": (items("numbers", "6", "", "270", "b = 3.75", "27.5"), {"mean_x": RIGHT, "ss_x": BLANK, "sp": RIGHT, "b": RIGHT, "a": RIGHT}),
    "letters": (items("letters", "6", "72", "SP = 270"), {"a": WAITS, "b": WAITS, "sp": RIGHT}),
    "typed-letters": (p("a. x̄ = 6", "b. SSx = 72", "c. b = 3.75"), {"mean_x": RIGHT, "ss_x": RIGHT, "b": RIGHT, "a": BLANK}),
    "bare-letters": (p("a) 6", "b) 72"), {"a": WAITS, "b": WAITS}),
    "bullets": (items("bullets", "b: 3.75", "a = 27.5"), {"b": RIGHT, "a": RIGHT, "sp": BLANK}),
    "minus-as-bullet": (p("b:") + items("dashes", "3.75"), {"b": WAITS}),
    "autocorrect": (p("B: 3¾", "A:\xa027½", "Decision: “Don’t reject”", "dx: –4; −3; ‑2; -1; 0; 1; 4; 5"), {"b": RIGHT, "a": RIGHT, "decision": "wrong", "table_dx": RIGHT}),
    "soft-hyphen": (p("b: \xad3.75"), {"b": WAITS}, {"pdf": {"b": RIGHT}}),
    "symbols": (p(f"dx: {look('symbol', '&#xF02D;')}4; -3; -2; -1; 0; 1; 4; 5", f"b {look('symbol', '&#xF0BB;')} 3.75"), {"table_dx": RIGHT, "b": RIGHT}, {"pdf": {"table_dx": WAITS, "b": WAITS}}),
    "line-breaks": (p("b: 3.75<text:line-break/>a:<text:line-break/>27.5"), {"b": RIGHT, "a": RIGHT}),
    "tabs": (p("b<text:tab/>3.75", "Sum of products<text:tab/><text:tab/>270", "a:<text:tab/>27.5"), {"b": RIGHT, "sp": RIGHT, "a": RIGHT}),
    "one-line": (p("x̄ = 6<text:tab/>SSx = 72", "b = 3.75 and a = 27.5"), {"mean_x": RIGHT, "ss_x": RIGHT, "b": RIGHT, "a": RIGHT, "sp": BLANK}),
    "swallowed": (p("b = 3.75 and then 27.5"), {"b": WAITS, "a": WAITS}),
    "wrapped": (p(f"decision: {LONG_WORDS} reject the null hypothesis", "b: 3.75"), {"decision": RIGHT, "b": RIGHT}),
    "new-working": (p(f"SP = {'1 + ' * 25}245 = 270", "270000/72000 = 3.75"), {"sp": RIGHT, "b": WAITS}),
    "working": (p("b = SP/SSx", "b = 270/72", "b = 3.75", "a = 50 – 22.5", "a = 27.5"), {"b": RIGHT, "a": RIGHT, "sp": BLANK}),
    "prose": (p("b: 3.75", "Feedback for last week helped", "1 more hour raises the mark by 4 points"), {"b": RIGHT}),
    "unit": (table("b|3.75|marks"), {"b": RIGHT}),
    "page-numbers": (p("SP: 270", "b:") + '<text:p text:style-name="break">a:</text:p>', {"sp": RIGHT, "b": BLANK, "a": BLANK}),
    "page-number": (p("SP: 270", "b:"), {"sp": RIGHT, "b": BLANK}),
    "beside": (table("x̄|6", "SSx|", "Slope|3.75", "meaning of slope|", "a =|27.5"), {"mean_x": RIGHT, "ss_x": BLANK, "b": RIGHT, "a": RIGHT}),
    "numbered-rows": (table("1|x̄|6", "2|SSx|", "4|b|270/72\n= 3.75"), {"mean_x": RIGHT, "ss_x": BLANK, "b": RIGHT}),
    "headed": (table("Step|Label|Working|Answer|Points", "4|b|270/72|3.75|1", "5|a|||1"), {"b": RIGHT}),
    "points-on-offer": (table("Label|Points|Mine", "b|1|3.75", "a|1|"), {"b": RIGHT, "a": BLANK}),
    "by-number": (table("Question|Answer", "1|6", "4|3.75"), {"mean_x": RIGHT, "b": RIGHT, "a": BLANK}),
    "pairs": (table("SSx|72|SP|270", "b||a|27.5"), {"ss_x": RIGHT, "sp": RIGHT, "b": BLANK, "a": RIGHT}),
    "whole-lines": (table("SSx = 72|SP = 270", "b = 3.75|a = 27.5", style=""), {"ss_x": RIGHT, "sp": RIGHT, "b": RIGHT, "a": RIGHT}),
    "across": (table("SSx|SP|b|a", "72||3.75|27.5"), {"ss_x": RIGHT, "sp": BLANK, "b": RIGHT, "a": RIGHT}),
    "across-unruled": (table("SSx|SP|b|a", "72||3.75|27.5", style=""), {"ss_x": RIGHT, "sp": BLANK, "b": RIGHT, "a": RIGHT}),
    "column": (table("x|dx", *map("|".join, zip(CLEAN.x, DEVIATIONS, strict=True)), "Sum|0"), {"table_dx": RIGHT}),
    "column-along": (table("|".join(["dx", *DEVIATIONS])), {"table_dx": RIGHT}),
    "data": (p("b:") + table("x|y", "2|25", "3|43", "4|44"), {"b": WAITS, "ss_x": WAITS, "sp": WAITS}),
    "two-numbers": (table("b|3|750", "a|27\n5"), {"b": WAITS, "a": WAITS}),
    "anova": (p("b: 3.75") + table("Source|df|F|p", "Regression|1|23.4|0.003", "Error|6||"), {"b": RIGHT, "p_b": WAITS}),
    "wrapped-cell": (table(f"decision|{LONG_WORDS} reject the null hypothesis", "b|3.75"), {"decision": RIGHT, "b": RIGHT}),
    "goes-on": (table("b|270/72", "|= 3.75", "a|27.5", "|or 28"), {"b": RIGHT, "a": WAITS}),
    "framed": (p("b:") + table("3.75") + p("a: 27.5"), {"b": RIGHT, "a": RIGHT}),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
def test_what_a_word_processor_adds_is_read_rightly_or_waits(run, issue, save_as, needs, kind):
    needs(shutil.which("lomath"), "LibreOffice Math")
    issue_to(issue, CASES)
    drafts = {f"{number}.fodt": flat_document(case[0], header=f"Name: A student<text:tab/>ID: {name}") for number, (name, case) in enumerate(CASES.items())}  # fmt: skip
    expected = {name: verdicts | (others[0].get(kind, {}) if others else {}) for name, (_, verdicts, *others) in CASES.items()}  # fmt: skip
    check_cases(run, save_as(kind, drafts), expected)


@pytest.mark.parametrize("kind", KINDS)
def test_a_problem_set_whose_comments_became_a_list(run, issue, save_as, kind):
    issue("first-lines", count=1)
    text = sheet("s001", **{"3.b": ""})
    lines = [escape(line) for line in text.splitlines()]
    body = "".join(items("numbers", line[2:]).replace(">", ' text:continue-numbering="true">', 1) if line[:1] == "#" else p(line) for line in lines)  # fmt: skip
    save_as(kind, {"work.fodt": flat_document(body)})
    shutil.copytree("hw", "plain")
    run("grade", "plain", write("answers.txt", text))
    run("grade", "hw", kind)
    assert marks("hw") == marks("plain")
    assert run("check", f"{kind}/work.{kind}", status=None).status == run("check", "answers.txt", status=None).status


def as_word_writes(who, body):
    """A Word file with markup that LibreOffice does not write."""
    document = docx.Document()
    document.add_paragraph(f"id: {who}")
    for element in docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w', 'm')}>{body}</w:body>"):
        document.element.body.sectPr.addprevious(element)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def w(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def m(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


NUMBERED = '<w:p><w:pPr><w:pStyle w:val="ListNumber"/>{}</w:pPr>{}</w:p>'
WORD_CASES = {
    "control": (f"<w:sdt><w:sdtContent><w:p>{w('b: ')}<w:sdt><w:sdtContent>{w('3.75')}</w:sdtContent></w:sdt></w:p></w:sdtContent></w:sdt>", {"b": RIGHT}),
    "placeholder": (f"<w:p>{w('b: ')}<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{w('0.00')}</w:sdtContent></w:sdt></w:p>", {"b": BLANK}),
    "moved": (f"<w:p>{w('b: ')}<w:moveFrom>{w('1')}</w:moveFrom><w:ins>{w('3.75')}</w:ins></w:p>", {"b": RIGHT}),
    "joined": (f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{w('b: 3.')}</w:p><w:p>{w('75')}</w:p>", {"b": RIGHT}),
    "deleted-item": (NUMBERED.format("", w("6")) + NUMBERED.format("<w:rPr><w:del/></w:rPr>", f"<w:del>{w('9')}</w:del>") + NUMBERED.format("", w("72")), {"mean_x": RIGHT, "ss_x": RIGHT}),
    "unstruck": (f"<w:p>{w('b: 3.75', '<w:strike w:val="0"/>')}{w('1', '<w:dstrike/>')}</w:p>", {"b": RIGHT}),
    "symbol": (f'<w:p>{w("p: 2.9e")}<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>{w("3")}</w:p><w:p>{w("b: ")}<w:r><w:sym w:font="Webdings" w:char="F02D"/></w:r>{w("3.75")}</w:p>', {"p_b": RIGHT, "b": WAITS}),
    "field": (f"<w:p>{w('a: 27')}<w:r><w:instrText>EQ \\f(1,2)</w:instrText></w:r></w:p>", {"a": WAITS}),
    "equations": (f'<w:p><m:oMathPara><m:oMath><m:acc><m:accPr><m:chr m:val="\u0305"/></m:accPr><m:e>{m("x")}</m:e></m:acc>{m("=6")}</m:oMath><m:oMath><m:sSup><m:e>{m("R")}</m:e><m:sup>{m("2")}</m:sup></m:sSup>{m("=0.80")}</m:oMath></m:oMathPara></w:p>', {"mean_x": RIGHT, "r2": RIGHT}),
    "matrix": (f"<w:p>{w('b: ')}<m:oMath><m:m><m:mr><m:e>{m('3.75')}</m:e></m:mr></m:m></m:oMath></w:p>", {"b": WAITS}),
}  # fmt: skip
TEXTEDIT = "{{\\rtf1\\ansi\\ansicpg1252\\cocoartf2761\n{{\\fonttbl\\f0\\fswiss\\fcharset0 Helvetica;\\f1\\fnil\\fcharset77 Geneva;\\f2\\fnil\\fcharset128 Hiragino;}}\n{{\\*\\expandedcolortbl;;}}\n\\pard\\f0\\fs24 id: {}\\\n{}}}"
WORDPAD = "{{\\rtf1\\ansi\\ansicpg1251\\deff0{{\\fonttbl{{\\f0\\fnil\\fcharset204 Calibri;}}{{\\f1\\fnil\\fcharset2 Symbol;}}{{\\f2\\fnil\\fcharset0 Calibri;}}}}\r\n{{\\*\\generator Riched20 10.0}}\\uc1\\pard id: {}\\par\r\n{}\\par\r\n}}\r\n\0"
RTF_CASES = {
    "no-stand-ins": (TEXTEDIT, "x\\uc0\\u772 : 6\\\nR\\'b2: 0.80\\u8232 p: 2.9e\\u8722 3", {"mean_x": RIGHT, "r2": RIGHT, "p_b": RIGHT}),
    "fonts": (TEXTEDIT, "b \\f1 \\'c5\\f0  3.75\\\na\\f2 \\'81\\'81\\f0 27.5", {"b": RIGHT, "a": RIGHT}),
    "two-halves": (TEXTEDIT, "\\uc0\\u55349 \\u56399 : 3.75", {"b": RIGHT}),
    "raised": (TEXTEDIT, "p: 2.9\\'d710\\super -3\\nosupersub \\\nb: \\strike \\strikec0 1\\strike0\\striked0 3.75", {"p_b": RIGHT, "b": RIGHT}),
    "stand-ins": (WORDPAD, "x\\u772?: 6\\par p: 2.9e\\u8722\\'2d3\\par R\\f2\\'b2\\f0 : 0.80", {"mean_x": RIGHT, "p_b": RIGHT, "r2": RIGHT}),
    "symbol-font": (WORDPAD, "b \\f1\\'bb\\f0  3.75\\par p: 2.9\\f2\\'d710\\up8\\endash 3\\up0 ", {"b": RIGHT, "p_b": RIGHT}),
    "list": (WORDPAD, "{\\pntext\\f0 1.\\tab}{\\*\\pn\\pnlvlbody\\pndec{\\pntxta.}}6\\par{\\pntext\\f0 2.\\tab}72", {"mean_x": RIGHT, "ss_x": RIGHT}),
    "binary": (WORDPAD, "b: 3{\\pict\\bin3 }}}}\\par a: 27.5", {"b": WAITS, "a": RIGHT}),
}  # fmt: skip


def test_what_word_textedit_and_wordpad_write(run, issue):
    issue_to(issue, [*WORD_CASES, *RTF_CASES])
    for name, (body, _) in WORD_CASES.items():
        write(f"in/{name}.docx", as_word_writes(name, body))
    for name, (start, body, _) in RTF_CASES.items():
        write(f"in/{name}.rtf", start.format(name, body))
    check_cases(run, "in", {name: case[-1] for name, case in (WORD_CASES | RTF_CASES).items()})


def test_annotations_and_turned_pages(run, issue, save_as):
    over_all, clear = (40, 600, 300, 830), (300, 300, 500, 330)
    cases = {
        "labelled": (FreeText(text="a = 27.5", rect=clear), {"b": RIGHT, "a": RIGHT}),
        "bare": (FreeText(text="27.5", rect=clear), {"b": RIGHT, "a": WAITS}),
        "note": (Text(text="a = 27.5", rect=clear), {"b": RIGHT, "a": WAITS}),
        "covered": (Rectangle(rect=over_all, interior_color="ffffff"), {"b": WAITS, "a": WAITS}),
        "turned": (None, {"b": RIGHT, "a": BLANK}),
    }
    issue_to(issue, cases)
    save_as("pdf", {f"{name}.fodt": flat_document(p("b: 3.75", "a:", *[""] * 20, f"id: {name}")) for name in cases})
    for name, (annotation, _) in cases.items():
        pdf = pypdf.PdfWriter(clone_from=f"pdf/{name}.pdf")
        if annotation:
            pdf.add_annotation(0, annotation)
        else:
            pdf.pages[0].rotate(90).transfer_rotation_to_content()
        pdf.write(f"pdf/{name}.pdf")
    check_cases(run, "pdf", {name: verdicts for name, (_, verdicts) in cases.items()})


def test_what_handfit_prints_is_never_read_as_answers(run, issue, save_as):
    issue("study-time", count=8, form="html")
    run("export", "pack", "hw")
    run("solve", "hw/students/s002/data.csv", "--out", "solved.pdf")
    shutil.copytree("hw", "plain")
    run("grade", "plain", write("answers.txt", sheet("s005")))
    pages = {"s003": "hw/students/s003/worksheet.html", "s004": "hw/instructor/solutions/s004.html", "s005": "plain/results/feedback/s005.html"}  # fmt: skip
    save_as("pdf", {f"{who}.html": Path(path).read_bytes() for who, path in pages.items()})
    run("export", "feedback", "plain")
    feedback = shutil.copy(next(Path("plain/exports").rglob("*.pdf")), "pdf/s007.pdf")
    pages = {"s001": ("hw/exports/pack/class-pack-001.pdf", 2), "s006": ("solved.pdf", 1), "s008": (feedback, 0)}
    for who, (whole, number) in pages.items():
        one_page = pypdf.PdfWriter()
        one_page.add_page(pypdf.PdfReader(whole).pages[number])
        one_page.write(f"pdf/{who}.pdf")
    shutil.copy("solved.pdf", "pdf/s002.pdf")
    assert run("grade", "hw", "pdf", status=1).out.count("so it is not read as answers") == 8
    assert {found["status"] for found in results().values()} == {"pending"}


def test_a_file_that_cannot_be_read_costs_only_its_sender_a_look(run, issue, save_as):
    good = as_word_writes("good", f"<w:p>{w('b: 3.75')}</w:p>")
    with zipfile.ZipFile(io.BytesIO(good)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def zipped(members):
        return Path(write_zip("made.zip", members)).read_bytes()

    compound = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1016)
    scan = frame(f"<draw:image><office:binary-data>{DOT}</office:binary-data></draw:image>", width=17, height=22)
    save_as("pdf", {"scan.fodt": flat_document(p(scan), footer="")})
    files = {
        "cut.docx": (good[: len(good) // 2], "it is damaged"),
        "garbled.docx": (zipped(parts | {"word/document.xml": "<w:document"}), "it is damaged"),
        "locked.docx": (compound + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        "old.docx": (compound, "old .doc format"),
        "bomb.docx": (zipped(parts | {"word/document.xml": " " * 30_000_000}), "unpacks to far more"),
        "long.docx": (as_word_writes("long", f"<w:p>{w('word ' * 250_000)}</w:p>"), "limit of 1 MB"),
        "secret.odt": (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "locked with a password"),
        "empty.odt": (zipped({"META-INF/manifest.xml": ""}), "it is damaged"),
        "short.rtf": (WORDPAD.format("short", "b: 3.75")[:-15], "cut short"),
        "deep.rtf": ("{\\rtf1" + "{" * 100_000, "damaged"),
        "wordy.rtf": (WORDPAD.format("wordy", "word " * 250_000), "limit of 1 MB"),
        "scan.pdf": (Path("pdf/scan.pdf").read_bytes(), "no typed text, such as a scan"),
    }
    issue_to(issue, ["good", *(Path(name).stem for name in files)])
    for name, (content, _) in files.items():
        write(f"in/{name}", content)
    write("in/good.docx", good)
    listed = run("grade", "hw", "in", status=1).out.splitlines()
    assert [name for name, (_, why) in files.items() if not any(name in line and why in line for line in listed)] == []
    assert {who for who, found in results().items() if found["status"] != "pending"} == {"good"}
    assert results()["good"]["score"] == 1


def test_without_its_library_a_word_file_is_refused_plainly(run, issue, monkeypatch):
    issue(count=1)
    write("answers.docx", as_word_writes("s001", f"<w:p>{w(f'b: {key("s001")["b"]}')}</w:p>"))
    monkeypatch.delitem(sys.modules, "handfit.grader.documents.typed.docx_files", raising=False)
    monkeypatch.setitem(sys.modules, "docx", None)
    assert "Hand in plain text or a PDF" in run("check", "answers.docx", status=2).err
