"""The PDF worksheet, filled in by the engines of real viewers, is marked as the typed sheet is."""

import io
import random
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pypdf
import pytest
import viewers
from filling import box, edited, filled, issued, values
from helpers import ROOT, key, results, scores, sheet, student, tree, write
from pypdf import annotations
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject
from students import MISTAKES, Stuck, Student

from handfit.core.assignments.answer_sheet import answer_sheet
from handfit.core.files.pdf import compile_pdf
from handfit.core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_PAGES
from handfit.grader.documents.opening import open_file
from handfit.grader.intake import readings

NUMBERS = ["mean_x", "mean_y", "ss_x", "sp", "b", "a", "ssr", "sse", "se_b", "t_b"]
EVERY_KIND = f"n: 6\ny_hat_at: [2.5, 2.75, -3]\nsteps: [table, {', '.join(NUMBERS)}, line, y_hat, anova, p_b, decision, meaning_b]\n"
PHOTO = '#image(bytes(range(16)), format: (encoding: "luma8", width: 4, height: 4), width: 1cm)'
SHORT = "n: 5\nlayout: compact\nsteps: [ss_x, sp, b, a, decision, meaning_b]\n"


@pytest.fixture
def engines(needs):
    needs(viewers.PDFJS.exists() and shutil.which("node"), "pdf.js")
    needs(shutil.which("pdftocairo"), "Poppler")
    bindings = [viewers.SYSTEM_PYTHON, "-c", "import gi; gi.require_version('Poppler', '0.18')"]
    needs(
        Path(viewers.SYSTEM_PYTHON).exists() and not subprocess.run(bindings, check=False).returncode,
        "Poppler's bindings",
    )


def simulated(assignment, who, rng):
    """A student's answers by label, with a known mistake, a blank and wrong choices now and then."""
    problem, answers = student(who)[1].problems[0], key(who)
    _, step, wrongly = rng.choice([mistake for mistake in MISTAKES if mistake[1] in NUMBERS])
    errors = rng.choice([{}, {step: lambda working, _: wrongly(working)}])
    with suppress(Stuck):
        worked = Student(problem.x, problem.y, NUMBERS, rng, errors).sheet()
        answers |= {assignment.label(0, step): text for step, text in worked.items()}
    answers |= {"decision": rng.choice(["reject", "do not reject"]), "meaning of slope": rng.choice("ABCD")}
    answers |= dict.fromkeys(rng.sample(sorted(answers), rng.choice([0, 0, 1, 3])), "")
    return {label: text.replace("-", rng.choice("-−")) for label, text in answers.items()}


def marks(folder):
    def steps(result):
        return [
            (step["step"], step["verdict"], step["mistake"], step["score"]) for step in result["problems"][0]["steps"]
        ]

    return {who: (result["status"], result["score"], steps(result)) for who, result in results(folder).items()}


def verdicts(who="s001"):
    """The steps that are not correct."""
    steps = results()[who]["problems"][0]["steps"]
    return {step["step"]: step["verdict"] for step in steps if step["verdict"] != "correct"}


def test_a_class_gets_the_marks_of_its_typed_sheets_from_every_viewer(run, issue, engines):
    issue(EVERY_KIND, count=8, form="pdf")
    assignment, rng = student("s001")[0], random.Random(17)
    work = {one: simulated(assignment, one, rng) for one in (student.id for student in assignment.students)}
    forms = [(issued(who), viewers.by_field(assignment, answers)) for who, answers in work.items()]
    for name, viewer in viewers.VIEWERS.items():
        shutil.copytree("hw", name)
        for number, pdf in enumerate(viewer(forms)):
            write(f"{name}-in/scan {number}.pdf", pdf)
        run("grade", name, f"{name}-in")
    for who, answers in work.items():
        write(f"typed/{who}.txt", answer_sheet(*student(who), answers))
    run("grade", "hw", "typed")
    assert {"correct", "carried", "wrong", "blank"} <= {step[1] for *_, steps in marks("hw").values() for step in steps}
    for name in viewers.VIEWERS:
        assert marks(name) == marks("hw"), name


def at(name, make, dx=0, dy=0):
    """An edit that adds the annotation which `make` builds from a box's rectangle, moved by dx and dy."""

    def edit(writer):
        page, (left, bottom, right, top) = box(issued("s001"), name)
        writer.add_annotation(page, make((left + dx, bottom + dy, right + dx, top + dy)))

    return edit


def text_box(text):
    return lambda rect: annotations.FreeText(text=text, rect=rect)


def ink(rect):
    stroke = [rect[0] + 9, rect[1] + 5, rect[0] + 20, rect[3] - 5, rect[0] + 30, rect[1] + 8]
    entries = {
        "/Subtype": NameObject("/Ink"),
        "/F": pypdf.generic.NumberObject(4),
        "/Rect": ArrayObject(map(FloatObject, rect)),
    }
    entries["/InkList"] = ArrayObject([ArrayObject(map(FloatObject, stroke))])
    return DictionaryObject({NameObject(name): value for name, value in entries.items()})


def scribble(rect):
    zigzag = [side for turn in range(12) for side in (rect[0] + 4 * turn, rect[1] + 6 + turn % 2 * 7)]
    return DictionaryObject({**ink(rect), NameObject("/InkList"): ArrayObject([ArrayObject(map(FloatObject, zigzag))])})


def highlight(rect):
    left, bottom, right, top = rect
    corners = ArrayObject(map(FloatObject, (left, top, right, top, left, bottom, right, bottom)))
    return annotations.Highlight(rect=rect, quad_points=corners)


def paste_photo(writer):
    writer.pages[0].merge_page(pypdf.PdfReader(io.BytesIO(compile_pdf(PHOTO, False, None))).pages[0])


def lose_value(writer):
    for field in (annotation.get_object() for page in writer.pages for annotation in page.annotations or ()):
        if field.get("/T") == "b":
            field[NameObject("/V")] = TextStringObject("")


def right(step):
    return values("s001")[step]


def other_letter():
    return "A" if right("meaning_b") != "A" else "B"


CASES = {
    "a letter typed, not ticked": (lambda: {"meaning_b": "", "meaning_b-letter": right("meaning_b").lower()}, None, {}),
    "a letter typed and ticked": (lambda: {"meaning_b-letter": right("meaning_b").lower()}, None, {}),
    "a letter against the tick": (lambda: {"meaning_b-letter": other_letter()}, None, {"meaning_b": "unreadable"}),
    "a decision in own words": (lambda: {"decision": {"reject": "Yes"}.get(right("decision"), "No")}, None, {}),
    "a blank box": (lambda: {"a": ""}, None, {"a": "blank"}),
    "scratch cells beside a blank": (lambda: {"a": "", "scratch-table_dx-1": "7", "scratch-x-sum": "9"}, None, {"a": "blank"}),
    "a box typed over another value": (dict, lambda: at("a", text_box("12345")), {"a": "unreadable"}),
    "a box typed over the same value": (dict, lambda: at("a", text_box(right("a"))), {}),
    "text beside a blank box": (lambda: {"a": ""}, lambda: at("a", text_box(right("a")), dx=-200), {"a": "unreadable"}),
    "working beside a full box": (dict, lambda: at("a", text_box("3 x 4 = 12"), dx=-200), {}),
    "a note on a blank box": (lambda: {"a": ""}, lambda: at("a", lambda rect: annotations.Text(text="12.5", rect=rect)), {"a": "unreadable"}),
    "ink in a blank box": (lambda: {"a": ""}, lambda: at("a", ink), {"a": "unreadable"}),
    "ink over an answer": (dict, lambda: at("a", ink), {"a": "unreadable"}),
    "ink beside a full box": (dict, lambda: at("a", ink, dx=-200), {}),
    "an option highlighted": (lambda: {"meaning_b": ""}, lambda: at("meaning_b-letter", highlight, dx=-300), {"meaning_b": "unreadable"}),
    "a highlight beside an answer": (lambda: {"ss_x": ""}, lambda: at("a", highlight, dx=-300), {"ss_x": "blank"}),
    "a photo pasted on": (lambda: {"a": ""}, lambda: paste_photo, {"a": "unreadable"}),
    "a value that was not saved": (dict, lambda: lose_value, {"b": "unreadable"}),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_what_is_in_doubt_waits_and_the_rest_is_marked(run, issue, case):
    changes, edit, expected = CASES[case]
    issue(SHORT, count=1, form="pdf")
    form = filled("s001", **changes())
    waits = "unreadable" in expected.values()
    run("grade", "hw", write("mine.pdf", edited(form, edit()) if edit else form), status=waits)
    assert verdicts() == expected
    assert results()["s001"]["status"] == ("pending" if waits else "graded")


@pytest.mark.parametrize(
    ("changes", "edit", "expected"),
    [
        ({"a": ""}, None, {"a": "blank"}),
        ({"a": "", "scratch-table_dx-1": "7"}, None, {"a": "blank"}),
        ({"a": ""}, at("a", ink), {"a": "unreadable"}),
        ({}, at("a", scribble), {"a": "unreadable"}),
        ({"a": ""}, at("a", ink, dx=-200), {"a": "unreadable"}),
        ({}, at("a", scribble, dx=-200), {}),
        ({"a": "1.23456789012345"}, None, {"a": "unreadable"}),
        ({}, lambda writer: [page.rotate(90) for page in writer.pages], {}),
        ({"a": ""}, lambda writer: [page.rotate(180) for page in writer.pages], {"a": "blank"}),
    ],
    ids=[
        "blank",
        "scratch",
        "ink",
        "crossed out",
        "ink beside a blank",
        "ink beside an answer",
        "cut off",
        "on its side",
        "upside down",
    ],
)
def test_a_printed_copy(run, issue, engines, changes, edit, expected):
    issue(SHORT, count=1, form="pdf")
    form = filled("s001", **changes)
    run("grade", "hw", write("mine.pdf", viewers.printed(edited(form, edit) if edit else form)), status=None)
    assert verdicts() == expected


@pytest.mark.parametrize("viewer", ["pdfium_flattened", "poppler_printed"])
def test_an_answer_that_overflows_its_box_is_read_whole(run, issue, engines, viewer):
    issue(SHORT, count=1, form="pdf")
    run(
        "grade",
        "hw",
        write("mine.pdf", filled("s001", viewer, b=f"{right('sp')} / {right('ss_x')} = SP / SSx = {right('b')}")),
    )
    assert verdicts() == {}


def test_a_column_keeps_its_rows_and_a_missing_page_waits(run, issue):
    issue(EVERY_KIND, count=3, form="pdf")
    write("in/1.pdf", filled("s001", **{"table_dx-2": ""}))
    write("in/2.pdf", filled("s002", **{"table_dx-1": "1; 2", "table_dx-6": ""}))
    write("in/3.pdf", edited(filled("s003"), lambda writer: writer.remove_page(1)))
    run("grade", "hw", "in", status=1)
    assert results()["s001"]["problems"][0]["steps"][0]["cells"] == ["correct", "blank", *["correct"] * 4]
    assert results()["s001"]["status"] == "graded"
    assert verdicts("s002") == {"table_dx": "unreadable"}
    assert set(verdicts("s003").values()) == {"unreadable"} and "mean_x" in verdicts("s003")


def test_an_untouched_form_is_blank_and_a_flat_one_waits(run, issue):
    issue(SHORT, count=3, form="pdf")
    write("in/1.pdf", issued("s001"))
    write("in/2.pdf", viewers.pdfium_flattened([(issued("s002"), {})])[0])
    write("in/s003/worksheet.pdf", issued("s003"))
    write("in/s003/answers.txt", sheet("s003"))
    assert "no typed answer is found" in run("grade", "hw", "in", status=1).out
    assert [(one["status"], one["score"]) for one in results().values()] == [
        ("graded", 0),
        ("pending", 0),
        ("graded", 6),
    ]


def test_a_version_with_no_name_is_known_by_what_is_typed_in_it(run, issue):
    issue("midterm", count=2, form="pdf")
    answers = values("s002", **{"student-id": "S001", "2-conclusion": "More rain, more hay."})
    write("exam.pdf", viewers.pdfium([(Path("hw/versions/B/worksheet.pdf").read_bytes(), answers)])[0])
    run("grade", "hw", "exam.pdf", status=1)
    result = results()["s001"]
    assert (result["version"], result["score"]) == ("B", 18)
    assert result["problems"][1]["steps"][-1]["answer"] == "More rain, more hay."
    assert "exam sheet" in run("check", "exam.pdf", status=2).err


@pytest.mark.parametrize("viewer", ["pdfium", "pdfium_flattened"])
def test_check_needs_only_the_pdf(run, issue, viewer):
    issue(SHORT, count=1, form="pdf")
    write("mine.pdf", filled("s001", viewer, a="999"))
    write("mine.txt", sheet("s001", a="999"))
    shutil.rmtree("hw")
    assert run("check", "mine.pdf", status=1).out == run("check", "mine.txt", status=1).out


def test_a_form_that_is_filled_in_where_it_was_issued_is_graded_and_never_lost(run, issue):
    issue(SHORT, count=2, form="pdf")
    form = write(Path("hw/students/s001/worksheet.pdf"), filled("s001")).read_bytes()
    run("grade", "hw", "hw/students")
    assert scores() == {"s001": 6, "s002": None}
    assert "students/s001/typed-1.pdf" in "".join(run("generate", "ex.yaml", "--out", "hw")[1:])
    assert [path.read_bytes() for path in Path("hw").rglob("typed-*")] == [form]
    assert not any(field.value for field in pypdf.PdfReader("hw/students/s001/worksheet.pdf").get_fields().values())


def many_pages(writer):
    for _ in range(MAX_DOCUMENT_PAGES):
        writer.add_blank_page()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda pdf: pdf[:-2000], "cut short"),
        (lambda pdf: b"%PDF-1.7\n" + bytes(range(256)) * 9 + b"%%EOF", "damaged"),
        (lambda pdf: edited(pdf, lambda writer: writer.encrypt("secret", algorithm="RC4-128")), "password"),
        (lambda pdf: edited(pdf, lambda writer: writer.encrypt("", "owner", algorithm="RC4-128")), "password"),
        (lambda pdf: pdf + bytes(MAX_DOCUMENT_BYTES), "larger than the limit"),
        (lambda pdf: edited(pdf, many_pages), "more pages than the limit"),
    ],
    ids=["cut short", "no PDF", "password", "owner's password", "too large", "too long"],
)
def test_a_bad_pdf_costs_only_its_sender_a_look(run, issue, spoil, words):
    issue(SHORT, count=2, form="pdf")
    write("in/s001.pdf", spoil(filled("s001")))
    write("in/s002.pdf", filled("s002"))
    assert words in " ".join(run("grade", "hw", "in", status=1).out.split())
    assert [(one["status"], one["score"]) for one in results().values()] == [("pending", None), ("graded", 6)]


def test_damage_to_the_last_save_never_takes_a_mark(run, issue):
    """A reader can fall back on the save before, which here has other answers."""
    issue(SHORT, count=12, form="pdf")
    rng = random.Random(17)
    for who in (one.id for one in student("s001")[0].students):
        before = filled(who, a="999", b="")
        writer = pypdf.PdfWriter(io.BytesIO(before), incremental=True)
        writer.update_page_form_field_values(None, {step: values(who)[step] for step in "ab"})
        writer.write(saved := io.BytesIO())
        pdf = saved.getvalue()
        start = rng.randrange(len(before), len(pdf) - 220)
        write(f"in/{who}.pdf", pdf[:start] + bytes(rng.choice([0, 200])) + pdf[start + 200 :])
    run("grade", "hw", "in", status=1)
    assert {one["score"] for one in results().values() if one["status"] != "pending"} <= {6}


def test_a_regrade_opens_no_document_again_unless_its_reading_is_lost_or_stale(run, issue, monkeypatch):
    issue(SHORT, count=1, form="pdf")
    run("grade", "hw", write("mine.pdf", edited(filled("s001", a=""), at("a", ink))), status=1)
    first, opened, kept = tree("hw/results"), [], Path("hw/results/readings.json")
    monkeypatch.setattr(readings, "isolated", lambda read, *arguments: opened.append(1) or read(*arguments))
    for content, times in (
        (kept.read_text(), 0),
        ("[1", 1),
        (kept.read_text().replace('"readers": "', '"readers": "0'), 2),
    ):
        kept.write_text(content)
        run("grade", "hw", status=1)
        assert (len(opened), tree("hw/results")["results.json"]) == (times, first["results.json"])


def test_pages_that_are_added_to_a_complete_form_are_read(run, issue):
    issue(SHORT, count=3, form="pdf")
    classmates = io.BytesIO(filled("s002", "pdfium_flattened"))
    write("in/s001.pdf", edited(filled("s001"), lambda writer: writer.append(classmates)))
    correction = io.BytesIO(compile_pdf(f"Correction: the intercept should be {values('s003')['a']}", False, None))
    write("in/s003.pdf", edited(filled("s003", a="999"), lambda writer: writer.append(correction)))
    run("grade", "hw", "in", status=1)
    assert results()["s001"]["status"] == "pending"
    assert verdicts("s003") == {"a": "unreadable"}
    run("export", "feedback", "hw")
    text = "".join(page.extract_text() for page in pypdf.PdfReader("hw/exports/feedback/s001.pdf").pages)
    assert "s002" not in text


def test_a_box_that_is_drawn_in_counts_beside_a_text_sheet(run, issue):
    issue(SHORT, count=1, form="pdf")
    write("s001/answers.txt", sheet("s001", a=""))
    write("s001/worksheet.pdf", edited(issued("s001"), at("a", ink)))
    run("grade", "hw", "s001", status=1)
    assert verdicts() == {"a": "unreadable"}


def test_a_programs_guess_at_handwriting_is_no_answer(run, issue):
    issue(SHORT, count=1, form="pdf")
    page, (left, bottom, _, _) = box(issued("s001"), "a")

    def write_by_hand(writer):
        content = writer.pages[page].get_contents()
        stroke = f"{left + 9} {bottom + 9} m {left + 30} {bottom + 12} l S"
        guess = f"BT 3 Tr /Helv 10 Tf {left + 9} {bottom + 6} Td (4.94) Tj ET"
        content.set_data(f"q {stroke} {guess} Q\n".encode() + content.get_data())
        writer.pages[page].replace_contents(content)

    run("grade", "hw", write("mine.pdf", edited(filled("s001", a=""), write_by_hand)), status=1)
    assert verdicts() == {"a": "unreadable"}


@pytest.mark.parametrize("ticked", ["", "A"])
def test_a_tick_by_pen_waits_on_a_printed_copy(run, issue, engines, ticked):
    issue(SHORT, count=1, form="pdf")
    form = filled("s001", meaning_b=ticked)
    last = pypdf.PdfReader(io.BytesIO(form)).get_fields()["meaning_b"]["/Kids"][-1].get_object()
    left, bottom, right, top = last["/Rect"]
    tick = ArrayObject([ArrayObject(map(FloatObject, (left, bottom + 4, left + 3, bottom, right + 3, top + 3)))])
    pen = DictionaryObject({**ink((left, bottom, right + 3, top + 3)), NameObject("/InkList"): tick})
    page = box(form, "meaning_b-letter")[0]
    run(
        "grade", "hw", write("mine.pdf", viewers.printed(edited(form, lambda w: w.add_annotation(page, pen)))), status=1
    )
    assert verdicts() == {"meaning_b": "unreadable"}


def test_a_logo_a_printed_plot_and_drawing_on_the_grid_leave_a_blank_blank(run, issue):
    write(
        "mine/worksheet.typ", '{% extends "handfit/worksheet.typ" %}{% block instructions %}' + PHOTO + "{% endblock %}"
    )
    issue("show: [table, scatter, grid]\nsteps: [b, a]\n", "--templates", "mine", count=1, form="pdf")
    form = edited(filled("s001", a=""), lambda writer: writer.add_annotation(0, ink((200, 100, 260, 130))))
    run("grade", "hw", write("mine.pdf", form))
    assert verdicts() == {"a": "blank"}


def test_the_worksheet_of_another_issue_waits(run, issue):
    issue(SHORT, count=1, form="pdf")
    write("mine.pdf", filled("s001"))
    run("generate", "ex.yaml", "--count", 1, "--seed", 2, "--out", "other", "--format", "none")
    assert "from another assignment" in " ".join(run("grade", "other", "mine.pdf", status=1).out.split())
    assert results("other")["s001"]["status"] == "pending"


@pytest.mark.parametrize("exercise", [path.stem for path in sorted((ROOT / "exercises").glob("*.yaml"))])
def test_each_bundled_worksheet_is_read_with_its_blanks_once_flattened(run, issue, exercise):
    """Nothing that a worksheet prints is taken for something that a student added."""
    issue(exercise, count=1, form="pdf")
    right = values("s001")
    kept = {name: text for number, (name, text) in enumerate(right.items()) if number == 2}
    document = open_file("mine.pdf", viewers.pdfium_flattened([(issued("s001"), kept)])[0])
    assert (document.strays, [box for box in document.boxes if box.doubt]) == ((), [])
    assert {box.name: box.texts[0] for box in document.boxes if box.texts} == kept
