import html
import io
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import viewers
from helpers import key, results, scores, sheet, student, tree, write, write_zip
from pypdf import PdfReader, PdfWriter, Transformation
from pypdf.annotations import FreeText, Rectangle
from pypdf.generic import (
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    RectangleObject,
    TextStringObject,
    read_object,
)
from scipy.ndimage import binary_dilation

from handfit.grader.documents.as_sheets import as_sheet
from handfit.grader.documents.opening import open_file

LINE = "title: Lines\nx: {range: [1, 12]}\ny: {range: [10, 90]}\nn: 6\nsteps: [mean_x, mean_y, ss_x, sp, b, a]\n"
IN_WORDS = LINE.replace("a]", "a, {id: why, ask: 'Why?', by_hand: true, points: 2, guide: Secret guide.}]")
ROSTER = "id,name\ns001,Ada Simulated\ns002,Bo Simulated\ns003,Cy Simulated\n"
CANVAS = 'Student,ID,SIS User ID,Section\n"Simulated, Ada",311,s001,A\n"Simulated, Bo",312,s002,A\n"Simulated, Cy",313,s003,A\n'
MARKUP = '#panic("no") *b* $x$ [l](u) \\ " {{ 7*7 }} `c` @ref // <b>end</b>'
MARGIN = 200


def pages(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def text_of(pdf):
    return " ".join(pages(pdf))


def squeezed(text):
    """Without what a line break can change. PDFium finds a letter twice if its bar is a glyph of its own."""
    return re.sub(r"(.\u0304)\1", r"\1", re.sub(r"[\s\u200b\ufffe-]", "", text))


def feedback(who="s001"):
    return Path(f"hw/exports/feedback/{who}.pdf").read_bytes()


def exported():
    return sorted(path.name for path in Path("hw/exports/feedback").iterdir())


def unzipped(service):
    with zipfile.ZipFile(f"hw/exports/{service}-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def form(who="s001", viewer=viewers.pdfium, **changes):
    """A student's PDF worksheet, filled in rightly but for the changes."""
    values = viewers.by_field(student(who)[0], key(who) | changes)
    return viewer([(Path(f"hw/students/{who}/worksheet.pdf").read_bytes(), values)])[0]


def changed(pdf, change):
    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    change(writer)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def slips(who):
    """Every third number is wrong."""
    return {label: "987.65" for label, answer in list(key(who).items())[1::3] if re.fullmatch(r"-?[\d.]+", answer)}


def sayings(who):
    """Each run of text on a student's feedback page."""
    page = Path(f"hw/results/feedback/{who}.html").read_text("utf-8").partition("<main>")[2]
    return [squeezed(html.unescape(run)) for run in re.split(r"<[^>]*>", page) if run.strip(" :\n")]


def unsaid(who, text):
    text = squeezed(text)
    return [saying for saying in sayings(who) if saying not in text]


@pytest.mark.parametrize("exercise", ["study-time", "midterm", "sleep-and-mood", "support-and-burnout", "floor-area-and-rent"])  # fmt: skip
def test_a_pdf_says_all_that_the_page_says_and_nothing_of_a_classmate(run, issue, exercise):
    issue(exercise, "--roster", write("class.csv", ROSTER))
    run("grade", "hw", write("a.txt", sheet("s001", **slips("s001"))), write("b.txt", sheet("s002")), status=None)
    assert "No feedback for s003: they have no score" in run("export", "feedback", "hw").err
    assert exported() == ["s001.pdf", "s002.pdf"]
    assert len(sayings("s001")) > 30 and unsaid("s001", text_of(feedback())) == []
    assert not re.search("s002|Bo Sim", text_of(feedback())) and "987.65" not in text_of(feedback("s002"))


def test_it_says_what_is_pending_late_or_set_by_hand(run, issue):
    issue(IN_WORDS, "--roster", write("class.csv", CANVAS))
    run("grade", "hw", write_zip("in.zip", {"simulatedada_LATE_311_900_a.txt": sheet("s001", why="Because.")}), status=None)  # fmt: skip
    run("override", "hw", "s002", "total", "3", "--comment", "Seen on paper.", status=None)
    assert "feedback of s001 says that it is not final" in run("export", "feedback", "hw").err
    assert "6 of 8 so far · handed in late" in text_of(feedback()) and "Why? Because. waiting" in text_of(feedback())
    assert "3 of 8 Your instructor set this total. Seen on paper." in text_of(feedback("s002"))
    run("override", "hw", "s001", "why", "1", "--comment", "Say more.")
    run("export", "feedback", "hw")
    assert "instructor’s mark 1/2 Your instructor: Say more." in text_of(feedback())
    assert not re.search("final|Secret", text_of(feedback()))


def test_the_right_answers_are_of_the_worksheet_that_was_marked_and_no_flag_shows(run, issue):
    issue(LINE)
    run("grade", "hw", write("a.txt", sheet("s001", **key("s002") | {"a": "987.65"})), write("b.txt", sheet("s002")), status=None)  # fmt: skip
    run("export", "feedback", "hw")
    assert results()["s001"]["flags"] and "s002" not in text_of(feedback())
    run("worked", "hw", "s001", "s002")
    run("export", "feedback", "hw")
    assert re.search(f"From your data: a [=≈] {key('s002')['a']}", text_of(feedback()))


@pytest.mark.parametrize("typed", [MARKUP, "W" * 3000, "word " * 1200 + "last", "a\u202eb\x07c", "e" + "\u0301" * 3000])
def test_odd_text_stays_text_and_on_the_page(run, issue, typed):
    issue(IN_WORDS, count=1)
    run("grade", "hw", write("a.txt", sheet("s001", why=typed, b=typed)), status=None)
    run("export", "feedback", "hw")
    assert "waiting –/2" in text_of(feedback())
    assert not typed.isascii() or squeezed(typed)[-60:] in squeezed(text_of(feedback()))
    for page in pictures_by_pdfium(feedback()):
        assert page[:, -40:].min() == page[:25].min() == page[-15:].min() == 255


def test_letters_that_no_font_draws_are_named(run, issue):
    issue(IN_WORDS, "--roster", write("class.csv", "id,name\ns001,Zoë Ελένη\ns002,Bo \U00030000\n"))
    run("grade", "hw", write("a.txt", sheet("s001", why="so \U00030000")), write("b.txt", sheet("s002")), status=None)
    said = run("export", "feedback", "hw").err
    assert "PDFs of s002 show only the id" in said and "feedback of s001 has letters that no font" in said
    assert "Zoë Ελένη" in text_of(feedback()) and "so \ufffd" in text_of(feedback())
    assert "Bo" not in text_of(feedback("s002"))


@pytest.fixture
def graded(run, issue):
    issue(LINE)
    run("grade", "hw", *(write(f"{who}.txt", sheet(who)) for who in ("s001", "s002", "s003")))


@pytest.mark.parametrize("part", [2, 50])
def test_a_pack_starts_each_student_on_a_new_leaf(run, graded, monkeypatch, part):
    monkeypatch.setattr("handfit.grader.handback.printer.PROBLEMS_IN_A_PART", part)
    run("export", "feedback", "hw", "--pack")
    owners = [set(re.findall(r"s00\d", page)) for page in pages("hw/exports/feedback-pack.pdf")]
    assert owners == [{"s001"}, set(), {"s002"}, set(), {"s003"}]


def test_students_can_be_picked(run, graded):
    run("export", "feedback", "hw", "--student", "s003", "--student", "S001")
    assert exported() == ["s001.pdf", "s003.pdf"]
    assert "also has 2 PDFs of an earlier export" in run("export", "feedback", "hw", "--student", "s002").err
    run("export", "feedback", "hw", "--pack", "--student", "s002")
    assert set(re.findall(r"s00\d", text_of("hw/exports/feedback-pack.pdf"))) == {"s002"}
    assert "'s009' is no student" in run("export", "feedback", "hw", "--student", "s009", status=2).err


def test_nothing_is_written_before_there_is_a_score(run, issue):
    issue(LINE)
    assert "no student has a score yet" in run("export", "feedback", "hw", status=2).err
    assert not Path("hw/exports").exists()


def test_stale_files_go_and_the_instructors_own_stay(run, graded):
    write("mine/notes.pdf", "mine")
    run("export", "feedback", "hw")
    run("export", "feedback", "hw", "--out", "mine")
    run("assign", "hw", "s002.txt", "--ignore")
    run("export", "feedback", "hw")
    run("export", "feedback", "hw", "--out", "mine")
    assert exported() == ["s001.pdf", "s003.pdf"] and list(tree("mine")) == ["notes.pdf", *exported()]
    write("in/s001.pdf", "handed in")
    assert "would replace this file" in run("export", "feedback", "hw", "--out", "in", status=2).err
    assert tree("in") == {"s001.pdf": b"handed in"}


def test_an_own_template_serves_and_a_broken_one_leaves_the_last_export(run, graded):
    write("hw/templates/feedback.typ", '{% extends "handfit/feedback.typ" %}{% block footer %}Ask me, {{ student.id }}{% endblock %}')  # fmt: skip
    run("export", "feedback", "hw")
    assert "Ask me, s001" in text_of(feedback())
    before = tree("hw/exports")
    write("hw/templates/feedback.typ", "#oops(")
    assert "Typst could not" in run("export", "feedback", "hw", status=2).err
    assert tree("hw/exports") == before


def test_grading_does_not_load_typst(graded):
    script = "import sys, handfit; handfit.grade('hw'); print({'typst', 'pypdf'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def pictures_by_pdfium(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.render(grayscale=True).to_numpy().squeeze().copy() for page in document]


def pictures_by(pdf, *command):
    write("drawn/a.pdf", pdf)
    subprocess.run(command, check=True)
    files = [path.read_bytes().split(b"\n", 3) for path in sorted(Path("drawn").glob("*.pgm"))]
    shutil.rmtree("drawn")
    return [np.frombuffer(dots, np.uint8).reshape(-1, int(size.split()[0])) for _, size, _, dots in files]


def unmatched(one, other):
    """The number of dark pixels in one picture that have no ink near them in the other."""
    rows, columns = np.minimum(one.shape, other.shape)
    return np.sum((one[:rows, :columns] < 120) & ~binary_dilation(other[:rows, :columns] < 235, iterations=2))


def in_margin(pdf, words, page=0):
    """How far down its page the words are in the margin, and the same for each other place where they stand."""
    with pypdfium2.PdfDocument(pdf) as document:
        text, (width, height) = document[page].get_textpage(), document[page].get_size()
        search, places = text.search(words, match_case=True), []
        while found := search.get_next():
            left, bottom, _, _ = text.get_charbox(found[0])
            places.append((left > width - MARGIN, height - bottom))
        return [y for beside, y in places if beside], [y for beside, y in places if not beside]


def turned_on_screen(writer):
    for page in writer.pages:
        page.rotate(90)


def turned_on_paper(writer):
    for page in writer.pages:
        width, height = page.mediabox.width, page.mediabox.height
        page.add_transformation(Transformation().rotate(90).translate(height + 50, 70))
        page.mediabox = page.cropbox = RectangleObject([50, 70, height + 50, width + 70])


def without_appearances(writer):
    for widget in (one.get_object() for page in writer.pages for one in page.annotations or ()):
        if widget.get("/FT") == "/Tx":
            widget.pop("/AP", None)


def then(viewer, change):
    return lambda forms: [changed(pdf, change) for pdf in viewer(forms)]


SAVED = viewers.VIEWERS | {
    "turned_on_screen": then(viewers.pdfium, turned_on_screen),
    "turned_on_paper": then(viewers.pdfium_flattened, turned_on_paper),
    "without_appearances": then(viewers.pdfium, without_appearances),
    "printed_on_a5": lambda forms: [viewers.printed(pdf, "-paperw", "420", "-paperh", "595") for pdf in viewers.poppler(forms)],
}  # fmt: skip


@pytest.fixture
def all_viewers(needs):
    needs(viewers.PDFJS.exists() and shutil.which("node"), "pdf.js")
    bindings = [viewers.SYSTEM_PYTHON, "-c", "import gi; gi.require_version('Poppler', '0.18')"]
    needs(shutil.which("pdftoppm") and subprocess.run(bindings, capture_output=True).returncode == 0, "Poppler")


@pytest.mark.parametrize("saved", SAVED)
def test_a_form_comes_back_flat_and_alike_in_every_viewer(run, issue, all_viewers, saved):
    issue(LINE.replace("a]", "a, meaning_b]"), count=1, form="pdf")
    handed_in = form(viewer=SAVED[saved], a="987.65")
    run("grade", "hw", write("a.pdf", handed_in))
    assert "could not" not in run("export", "feedback", "hw").err
    back = PdfReader(io.BytesIO(feedback()), strict=True)
    assert "/AcroForm" not in back.root_object and not any(page.annotations for page in back.pages)
    assert "6 of 7" in pages(feedback())[0] and "Your a = 987.65 is not right" in text_of(feedback())
    sent, kept = (
        as_sheet(open_file("a.pdf", pdf), student("s001")[0].methods).typed for pdf in (handed_in, feedback())
    )
    assert kept == sent and kept[0]["a"] == "987.65"
    by_pdfium = pictures_by_pdfium(feedback())
    assert all(page.shape[0] > page.shape[1] or "printed" in saved for page in by_pdfium)
    script = viewers.SCRIPTS / "pdfjs_pictures.mjs"
    for command in (
        ["pdftoppm", "-gray", "-r", "72", "drawn/a.pdf", "drawn/a"],
        ["node", script, "drawn/a.pdf", "display"],
        ["node", script, "drawn/a.pdf", "print"],
    ):
        for one, other in zip(by_pdfium, pictures_by(feedback(), *command), strict=True):
            assert unmatched(one, other) + unmatched(other, one) < 10, command


def test_each_note_is_level_with_its_box_and_covers_nothing(run, issue):
    issue("midterm", count=1, form="pdf")
    handed_in = form(viewer=viewers.pdfium_flattened, **{"2.t": "987.65"})
    run("grade", "hw", write("a.pdf", handed_in), status=None)
    run("export", "feedback", "hw")
    (note, *_), (box,) = in_margin(feedback(), "987.65")
    assert abs(note - box) < 35
    for theirs, ours in zip(pictures_by_pdfium(handed_in), pictures_by_pdfium(feedback()), strict=False):
        assert unmatched(theirs, ours) == unmatched(ours[:, :590], theirs) == 0


@pytest.mark.parametrize("exercise", ["midterm", "sleep-and-mood", "floor-area-and-rent"])
def test_what_does_not_fit_in_the_margin_is_at_the_end(run, issue, exercise):
    issue(exercise, count=1, form="pdf")
    wrong = {label: re.sub(r"[\d.]+", "98", answer) for label, answer in key("s001").items()}
    run("grade", "hw", write("a.pdf", form(**wrong)), status=None)
    run("override", "hw", "s001", "total", "1", "--comment", "A long talk. " * 300 + "The end.", status=None)
    run("export", "feedback", "hw")
    text = squeezed(re.sub(r"[^.]{0,40} · s001 · Feedback \d", "", text_of(feedback())))
    assert "Moreattheend" in text and "Moreonyourwork" in text and "Theend." in text
    steps = [step for problem in results()["s001"]["problems"] for step in problem["steps"] if step["verdict"] == "wrong"]  # fmt: skip
    assert len(steps) > 5 and [step for step in steps if squeezed(step["feedback"]) not in text] == []


def test_a_step_whose_page_is_missing_and_a_long_answer_are_at_the_end(run, issue):
    issue("midterm", count=1, form="pdf")
    run("grade", "hw", write("a.pdf", changed(form(), lambda writer: writer.remove_page(1, clean=True))), status=None)
    run("export", "feedback", "hw")
    assert "Regression sum of squares" in " ".join(pages(feedback())[1:])
    run("assign", "hw", "a.pdf", "--ignore")
    run("grade", "hw", write("b.pdf", form(**{"2.conclusion": MARKUP + " and so on" * 60 + " at last"})), status=None)
    run("export", "feedback", "hw")
    assert squeezed(MARKUP) in squeezed(pages(feedback())[-1]) and "at last" in pages(feedback())[-1]


def test_the_students_own_notes_stay_and_scripts_do_not(run, issue):
    def annotate(writer):
        script = {"/S": NameObject("/JavaScript"), "/JS": TextStringObject("app.alert('hello')")}
        writer.root_object[NameObject("/OpenAction")] = DictionaryObject({NameObject(k): v for k, v in script.items()})
        writer.add_attachment("more.txt", b"attached")
        writer.add_annotation(0, Rectangle((300, 20, 400, 40)))
        for text, flags in (("My working", 4), ("Rubbed out", 2)):
            note = FreeText(text=text, rect=(100, 10, 250, 30))
            writer.add_annotation(0, note)[NameObject("/F")] = NumberObject(flags)

    issue(LINE, count=1, form="pdf")
    run("grade", "hw", write("a.pdf", changed(form(), annotate)), status=None)
    run("export", "feedback", "hw")
    back = PdfReader(io.BytesIO(feedback()))
    assert set(back.root_object) == {"/Type", "/Pages"} and "My working" in pages(feedback())[0]
    assert [one.get_object()["/Subtype"] for one in back.pages[0].annotations] == ["/Square"]
    assert "Rubbed out" not in text_of(feedback())


def test_a_form_that_was_flattened_with_its_fields_left_shows_each_answer_once(run, issue):
    issue(LINE, count=1, form="pdf")
    values = viewers.by_field(student("s001")[0], key("s001") | {"a": "987.65"})
    blank = Path("hw/students/s001/worksheet.pdf").read_bytes()
    run("grade", "hw", write("a.pdf", changed(blank, lambda w: w.update_page_form_field_values(None, values, flatten=True))))  # fmt: skip
    run("export", "feedback", "hw")
    assert sum(len(in_margin(feedback(), "987.65", page)[1]) for page in range(len(PdfReader("a.pdf").pages))) == 1


def no_room(writer):
    writer.pages[0].cropbox = RectangleObject([0, 0, 1, 1])


def broken_note(writer):
    note = writer.add_annotation(0, Rectangle((300, 20, 400, 40)))
    note[NameObject("/AP")] = DictionaryObject({NameObject("/N"): writer._add_object(DecodedStreamObject())})
    note["/AP"]["/N"][NameObject("/BBox")] = TextStringObject("nowhere")


@pytest.mark.parametrize("damage", [no_room, broken_note])
def test_a_form_that_cannot_be_marked_up_gets_the_ordinary_pdf(run, issue, damage):
    issue(LINE, count=2, form="pdf")
    run("grade", "hw", write("a.pdf", changed(form(), damage)), write("b.pdf", form("s002")), status=None)
    assert "PDF handed in by s001 could not be marked up" in run("export", "feedback", "hw").err
    assert unsaid("s001", text_of(feedback())) == [] and "Rounding" not in text_of(feedback())
    assert "Rounding" in text_of(feedback("s002"))


def test_a_classmates_form_is_never_handed_back(run, issue):
    issue(LINE, "--roster", write("class.csv", CANVAS), form="pdf")
    run("grade", "hw", write_zip("in.zip", {"simulatedada_311_900_a.pdf": form("s002")}), status=None)
    assert "bears a classmate's id" in run("export", "feedback", "hw").err
    assert "Ada" in text_of(feedback()) and not re.search("s002|Bo", text_of(feedback()))


def test_canvas_sends_nothing_to_the_account_of_a_classmate(run, issue):
    issue(LINE, "--roster", write("class.csv", CANVAS), form="pdf")
    sent = {"simulatedada_311_900_a.pdf": form("s002"), "simulatedcy_313_901_a.txt": sheet("s003")}
    run("grade", "hw", write_zip("in.zip", sent), status=None)
    run("assign", "hw", "in.zip/simulatedada_311_900_a.pdf", "s002")
    assert "No feedback for s002: their work came from a classmate's" in run("export", "canvas-feedback", "hw").err
    assert scores()["s002"] == 6 and list(unzipped("canvas")) == ["simulatedcy_313_901_a.txt"]


def typed_pdf(text):
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
    writer, lines = PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(595, 842)
    page[NameObject("/Resources")] = read_object(io.BytesIO(f"<< /Font << /F {font} >> >> ".encode()), None)
    shown = " ".join(f"({line}) Tj T*" for line in text.splitlines())
    lines.set_data(f"BT /F 12 Tf 20 TL 72 770 Td {shown} ET".encode("ascii"))
    page.replace_contents(lines)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def bare(who, **changes):
    return "\n".join(f"{label}: {answer}" for label, answer in (key(who) | changes).items())


def test_moodle_and_canvas_give_a_pdf_for_a_pdf(run, issue):
    issue(LINE, "--roster", write("class.csv", CANVAS), form="pdf")
    work = {
        "a.pdf": form(a="987.65"),
        "b.pdf": typed_pdf(bare("s002").replace("x̄", "mean_x").replace("ȳ", "mean_y")),
        "c.txt": sheet("s003"),
    }
    shutil.copytree("hw", "issued")
    for service, starts in {
        "moodle": [f"{name} Simulated_471{n}_assignsubmission_file/" for n, name in enumerate(["Ada", "Bo", "Cy"])],
        "canvas": ["simulatedada_311_901_", "simulatedbo_312_902_", "simulatedcy_313_903_"],
    }.items():
        shutil.rmtree("hw")
        shutil.copytree("issued", "hw")
        sent = {start + name: content for start, (name, content) in zip(starts, work.items(), strict=True)}
        run("grade", "hw", write_zip("in.zip", sent))
        run("export", f"{service}-feedback", "hw")
        in_moodle = [start + name for start, name in zip(starts, ["feedback.pdf"] * 2 + ["feedback.html"], strict=True)]
        names = in_moodle if service == "moodle" else list(sent)
        assert sorted(unzipped(service)) == names
        marked, ordinary, typed = map(unzipped(service).get, names)
        assert "Rounding" in text_of(marked) and "Ada Simulated 5 of 6" in text_of(marked)
        assert unsaid("s002", text_of(ordinary)) == [] and b"6 of 6" in typed


def test_a_pdf_under_a_text_files_name_gets_text_through_canvas(run, issue):
    issue(LINE, "--roster", write("class.csv", CANVAS), form="pdf")
    run("grade", "hw", write_zip("in.zip", {"simulatedada_311_900_a.txt": form()}))
    run("export", "canvas-feedback", "hw")
    assert unsaid("s001", unzipped("canvas")["simulatedada_311_900_a.txt"].decode()) == []


def converted(path, kind):
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "out", path], check=True, capture_output=True)  # fmt: skip
    return Path("out", Path(path).stem + "." + kind.partition(":")[0]).read_bytes()


@pytest.mark.parametrize(("kind", "start"), [("docx", b"PK"), ("odt", b"PK"), ("rtf", b"{\\rtf")])
def test_canvas_gives_a_document_of_the_kind_that_was_handed_in(run, issue, needs, kind, start):
    needs(shutil.which("soffice"), "LibreOffice")
    issue(LINE, "--roster", write("class.csv", CANVAS))
    name = f"simulatedada_311_900_a.{kind}"
    run(
        "grade", "hw", write_zip("in.zip", {name: converted(write("a.txt", "\ufeff" + bare("s001", a="987.65")), kind)})
    )
    run("override", "hw", "s001", "b", "0", "--comment", MARKUP + " & 😀")
    run("export", "canvas-feedback", "hw")
    assert unzipped("canvas")[name].startswith(start)
    text = converted(write(name, unzipped("canvas")[name]), "txt:Text (encoded):UTF8").decode()
    assert text.lstrip("\ufeff").startswith(student("s001")[0].title) and unsaid("s001", text) == []
