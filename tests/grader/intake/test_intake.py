"""Whose work it is, which of it counts, and what waits for a person. All students are simulated."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest
from downloads import LAYOUTS, HandIn, Person, canvas_roster, download, moodle, roster, table, zipped
from helpers import flags, key, results, scores, sheet, tree, write, write_zip
from xlsxwriter import Workbook

import handfit
from handfit.core.errors import HandfitError
from handfit.core.files.isolated import isolated
from handfit.core.tables.tables import xlsx_bytes

EXERCISE = "title: HW1\nsteps: [mean_x, mean_y, ss_x, sp, b, a]\ndue: 2027-03-04 17:00\ntimezone: Europe/Dublin\n"
ONE, TWO, THREE = PEOPLE = [Person(number) for number in range(3)]
PHOTO = b"\xff\xd8\xff photo"
BLANK = dict.fromkeys(["x̄", "ȳ", "SSx", "SP", "b", "a"], "")


@pytest.fixture(autouse=True)
def small_class(issue):
    issue(EXERCISE, "--roster", write("r.csv", roster(PEOPLE)), form="md")


def standing():
    return [(found["score"], found["status"]) for found in results().values()]


def fates():
    return {e["source"]: e["fate"] for e in json.loads(Path("hw/results/results.json").read_bytes())["account"]}


def bare(person, **changes):
    return "\n".join(f"{label}: {answer}" for label, answer in (key(person.id) | changes).items())


def row(person, **changes):
    return list((key(person.id) | changes).values())


def canvas(*hand_ins, name="in"):
    return download("canvas", hand_ins, name)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_service_says_who_and_when(run, layout):
    text = sheet if "anonymous" in layout else lambda who, **changes: bare(Person(int(who) - 1), **changes)
    hand_ins = [HandIn(ONE, {"answers.txt": text(ONE.id)}), HandIn(TWO, {}, 1, typed=text(TWO.id, a="999"))]
    run("grade", "hw", *download(layout, hand_ins, "in"))
    second = "graded" if layout in ("repositories", "loose") else "late"
    assert standing() == [(6, "graded"), (5, second), (None, "missing")]


@pytest.mark.parametrize("layout", [layout for layout in LAYOUTS if layout not in ("repositories", "loose")])
def test_the_latest_on_time_counts_across_downloads(run, layout):
    for minutes, changes in ((30, {}), (-600, {}), (-30, {"a": "999"})):
        run(
            "grade",
            "hw",
            *download(
                layout,
                [HandIn(ONE, {"a.txt": sheet(ONE.id, **changes) + f"#{'x' * abs(minutes)}"}, minutes)],
                f"at{minutes}/in",
            ),
        )
    assert (standing()[0], flags(ONE.id)) == ((5, "graded"), ["late_not_counted"])


@pytest.mark.parametrize(
    ("files", "expected", "words"),
    [
        (lambda: {"a.txt": sheet(ONE.id), "working.txt": "mean of x = 99", "z.jpg": PHOTO}, (6, "graded"), ""),
        (lambda: {"a.txt": bare(ONE), **{p.name: p.read_bytes() for p in Path("hw/students", ONE.id).iterdir()}}, (6, "graded"), ""),
        (lambda: {"a.txt": sheet(ONE.id), "copy.txt": bare(ONE)}, (6, "graded"), ""),
        (lambda: {"a.txt": sheet(ONE.id, a=""), "rest.txt": f"id: {ONE.id}\na: {key(ONE.id)['a']}"}, (6, "graded"), ""),
        (lambda: {"work.zip": zipped({"hw/inner.zip": zipped({"a.txt": sheet(ONE.id)}), "__MACOSX/a": ""})}, (6, "graded"), ""),
        (lambda: {"a.xlsx": xlsx_bytes({"Working": [["x", "y"], [1, 2]], "Answers": list(key(ONE.id).items())})}, (6, "graded"), ""),
        (lambda: {"a.csv": table([key(ONE.id), row(ONE)])}, (6, "graded"), ""),
        (lambda: {"a.txt": sheet(ONE.id, **BLANK)}, (0, "graded"), "(blank). in.zip"),
        (lambda: {"a.txt": sheet(ONE.id), "b.txt": sheet(ONE.id, a="999")}, (6, "pending"), "two answer sheets disagree on a"),
        (lambda: {"a.txt": sheet(ONE.id, a=""), "notes.txt": "a = 3"}, (5, "pending"), "answered only in"),
        (lambda: {"a.txt": sheet(ONE.id, **BLANK), "z.jpg": PHOTO}, (0, "pending"), "is blank, and it is a picture"),
        (lambda: {"a.txt": f"id: {ONE.id}\nb: {key(ONE.id)['b']}", "rest.pdf": "%PDF"}, (1, "pending"), "is mostly blank"),
        (lambda: {"a.txt": sheet(ONE.id, a=""), "z.jpg": PHOTO, "rest.txt": "about 12345"}, (5, "graded"), ""),
        (lambda: {"a.txt": sheet(ONE.id, a=""), "rest.txt": f"forgot one, it is {key(ONE.id)['a']}"}, (5, "pending"), "its right value stands in"),
        (lambda: {"a.txt": sheet(ONE.id, a=""), "rest.txt": f"a: {key(ONE.id)['a']} I think?"}, (5, "pending"), "its right value stands in"),
        (lambda: {"z.jpg": PHOTO}, (None, "pending"), "it is a picture"),
        (lambda: {"a.txt": "4\n10.2\n"}, (None, "pending"), "no answers under labels"),
        (lambda: {"a.zip": b"PK\x03\x04"}, (None, "pending"), "cannot be opened"),
    ],
    ids=range(18),
)  # fmt: skip
def test_an_attempt_is_all_of_its_files(run, files, expected, words):
    done = run("grade", "hw", *canvas(HandIn(ONE, files())), status=int(expected[1] == "pending"))
    assert standing()[0] == expected and words in done.out


def test_the_instructor_picks_between_two_sheets_for_every_download(run):
    both = HandIn(ONE, {"a.txt": sheet(ONE.id), "b.txt": sheet(ONE.id, a="999")})
    (listed,) = (look.source for look in handfit.grade("hw", *canvas(both)).looks if look.source.endswith("b.txt"))
    run("assign", "hw", listed, ONE.id)
    run("grade", "hw", *canvas(both, HandIn(TWO, {"a.txt": sheet(TWO.id)}), name="again"))
    assert standing()[:2] == [(5, "graded"), (6, "graded")]


def test_a_last_attempt_with_few_answers_is_not_taken_for_the_whole(run):
    hand_ins = [HandIn(ONE, {"a.txt": sheet(ONE.id, a="999")}, -90), HandIn(ONE, {"fix.txt": f"a: {key(ONE.id)['a']}"})]
    assert "blank, which" in run("grade", "hw", *download("brightspace", hand_ins, "in"), status=1).out
    assert standing()[0][1] == "pending"
    run("assign", "hw", "fix.txt", "--ignore")
    assert standing()[0] == (5, "graded")


@pytest.mark.parametrize("layout", ["anonymous canvas", "anonymous moodle"])
def test_a_typed_id_serves_only_if_one_sender_claims_it(run, layout):
    hand_ins = [HandIn(ONE, {"a.txt": sheet(ONE.id)}), HandIn(TWO, {"b.txt": sheet(TWO.id).replace(TWO.id, ONE.id, 1)})]
    looks = handfit.grade("hw", *download(layout, hand_ins, "in")).looks
    assert standing()[:2] == [(None, "pending"), (None, "missing")] and "gives the id '00001' too" in looks[0].reason
    run("assign", "hw", next(look.source for look in looks if look.source.endswith("b.txt")), TWO.id)
    assert standing()[:2] == [(6, "graded"), (6, "graded")]


def test_a_sender_who_is_not_on_the_roster_cannot_pass_for_a_student(run, issue):
    issue(EXERCISE, "--roster", write("c.csv", canvas_roster(PEOPLE)))
    assert (
        "is not that student" in run("grade", "hw", *canvas(HandIn(Person(9), {"a.txt": sheet(ONE.id)})), status=1).out
    )
    assert standing()[0] == (None, "missing")


@pytest.mark.parametrize(
    "name",
    [
        "hw_1_2_answers.txt",
        "stats_2027_03_ada.txt",
        "Essay_2027_1104_final.txt",
        "stats_101_2027_autumn/a.txt",
        "2.txt",
    ],
)
def test_a_name_that_happens_to_look_like_a_services_says_nothing(run, issue, name):
    issue(EXERCISE, "--roster", write("c.csv", canvas_roster(PEOPLE)))
    write(name, sheet(ONE.id))
    run("grade", "hw", name.partition("/")[0])
    assert (standing()[0], flags(ONE.id)) == ((6, "graded"), [])


def test_a_forged_name_among_loose_files_lowers_nobody(run):
    run("grade", "hw", *canvas(HandIn(ONE, {"a.txt": sheet(ONE.id)}, -600)))
    forged = LAYOUTS["canvas"]([HandIn(ONE, {"a.txt": sheet(ONE.id, a="0", b="0")})])
    run("grade", "hw", write_zip("mail.zip", forged | {"x.txt": sheet(TWO.id), "y.txt": sheet(THREE.id)}))
    assert (scores()[ONE.id], flags(ONE.id)) == (6, ["repeated"])


def test_moodles_worksheet_and_zip_can_come_in_either_order(run):
    archive, worksheet = download("moodle", [HandIn(ONE, {"a.txt": sheet(ONE.id)}, 60)], "in")
    assert "that no zip holds" in run("grade", "hw", worksheet, status=1).out and standing()[0] == (None, "pending")
    run("grade", "hw", archive)
    assert standing()[0] == (6, "late")


def test_moodle_work_that_cannot_be_matched_with_its_time_waits(run):
    hand_ins = [HandIn(ONE, {"a.txt": sheet(ONE.id, a="999")}), HandIn(ONE, {"a.txt": sheet(ONE.id)}, 60)]
    paths = [
        path for place, one in enumerate(hand_ins) for path in download("moodle", [one], f"in{place}", unzipped=True)
    ]
    assert "which work that was" in run("grade", "hw", *paths, status=1).out
    run("assign", "hw", "in0/" + next(iter(moodle(hand_ins[:1]))), ONE.id)
    assert standing()[0] == (5, "graded")


@pytest.mark.parametrize(
    ("headings", "cells", "counted"),
    [
        (["Timestamp", "Email Address"], lambda time: [time, ONE.email], 5),
        (["Timestamp", "Username", "What is your student ID?"], lambda time: [time, "home@example.org", ONE.id], 5),
        (["Id", "Start time", "Completion time", "Email", "Name"], lambda time: [2, time, time, ONE.email, ""], 5),
        (["Timestamp", "What is your email?"], lambda time: [time, ONE.email], 6),
        (["Timestamp", "1. Please enter your student number (5 digits)"], lambda time: [time, "1"], 6),
        (["ID", "Start time", "Completion time", "Email", "Name", "Name2"], lambda time: [2, time, time, "anonymous", "", ONE.name], 6),
    ],
    ids=range(6),
)  # fmt: skip
def test_only_an_address_that_a_form_collects_makes_a_later_row_count(run, headings, cells, counted):
    rows = [
        [*headings, *BLANK],
        [*cells("2027-03-04 10:00"), *row(ONE)],
        [*cells("2027-03-04 11:00"), *row(ONE, a="999")],
    ]
    run("grade", "hw", write("form.csv", table(rows)))
    assert (scores()[ONE.id], flags(ONE.id)) == (counted, ["repeated"] if counted == 6 else [])


@pytest.mark.parametrize(
    ("zone", "time", "status"),
    [
        ("Europe/Dublin", "2027/03/15 2:05:09 PM AST", "late"), ("Europe/Dublin", "2027/03/04 11:30:00 AM EST", "graded"),
        ("Europe/Dublin", "2027/03/04 12:30:00 PM EST", "late"), ("Europe/Dublin", "2027/03/04 4:30:00 PM AST", "pending"),
        ("Asia/Shanghai", "2027/03/04 4:30:00 PM CST", "graded"), ("America/Chicago", "2027/03/04 5:30:00 PM CST", "late"),
        ("Europe/Dublin", "2027/03/01 4:30:00 PM PETT", "graded"), ("Europe/Dublin", "2027/03/04 4:30:00 PM PETT", "pending"),
        ("Europe/Dublin", "06/07/2027 09:00", "late"), ("Europe/Dublin", "01/07/2027 09:00", "pending"), ("UTC", "week 9", "pending"),
    ],
)  # fmt: skip
def test_a_time_is_in_doubt_only_where_it_could_be_either_side_of_the_deadline(run, issue, zone, time, status):
    issue(EXERCISE.replace("Europe/Dublin", zone), "--roster", "r.csv")
    run("grade", "hw", write("form.csv", table([["Timestamp", "id", *BLANK], [time, ONE.id, *row(ONE)]])), status=None)
    assert standing()[0] == (6, status)


def test_the_zone_is_fixed_at_issue():
    def command(zone, *arguments):
        subprocess.run(
            [sys.executable, "-m", "handfit", *arguments],
            env=os.environ | {"TZ": zone},
            check=True,
            capture_output=True,
        )

    shutil.rmtree("hw")
    command(
        "Europe/Berlin",
        "generate",
        write("ex.yaml", EXERCISE.partition("timezone")[0]),
        "--count",
        "1",
        "--out",
        "hw",
        "--format",
        "none",
    )
    command("Asia/Tokyo", "generate", "ex.yaml", "--out", "hw")
    command(
        "America/Lima",
        "grade",
        "hw",
        write("f.csv", table([["Timestamp", "id", *BLANK], ["2027-03-04 16:30", "s001", "1"]])),
    )
    assert (results()["s001"]["submitted"], results()["s001"]["status"]) == ("2027-03-04T16:30:00+01:00", "graded")


def test_an_empty_row_of_a_form_is_handed_in_but_one_of_the_entry_workbook_is_not(run):
    form = write("form.csv", table([["Timestamp", "Username", *BLANK], ["2027-03-01 10:00", ONE.email]]))
    run("grade", "hw", form, write("entry.csv", table([["id", *BLANK], [TWO.id]])))
    assert standing()[:2] == [(0, "graded"), (None, "missing")] and flags(ONE.id) == ["blank"]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (lambda: [[ONE.id, *row(ONE, a="999")], [TWO.id]], [5, None, None]),
        (lambda: [[ONE.id, *row(ONE)]], [6, None, None]),
        (lambda: [[ONE.id, *row(ONE)], [THREE.id, *row(THREE)]], [6, None, 6]),
        (lambda: [[THREE.id, *row(THREE)]], [6, 6, 6]),
    ],
    ids=["cleared", "deleted", "replaced", "another section"],
)
def test_a_table_given_again_from_the_same_place(run, second, expected):
    run("grade", "hw", write("t.csv", table([["id", *BLANK], [ONE.id, *row(ONE)], [TWO.id, *row(TWO)]])))
    run("grade", "hw", write("t.csv", table([["id", *BLANK], *second()])))
    assert list(scores().values()) == expected


def test_a_mended_table_clears_its_looks(run):
    rows = [["id", *BLANK], ["typo", *row(ONE)], [TWO.id, *row(TWO)]]
    listed = run("grade", "hw", write("t.csv", table(rows).replace(",SP,", ",Produkt,")), status=1).out
    assert "no column is headed 'SP', and no step is labelled 'Produkt'" in listed and standing()[1] == (5, "pending")
    run("grade", "hw", write("t.csv", table(rows).replace("typo", ONE.id)))
    assert standing()[:2] == [(6, "graded"), (6, "graded")]


def test_files_of_one_name_from_different_places_are_different_files(run):
    run("grade", "hw", write("A/t.csv", table([["id", *BLANK], ["typo", *row(ONE)]])), status=1)
    run("grade", "hw", write("B/t.csv", table([["id", *BLANK], [TWO.id, *row(TWO)]])), status=1)
    run("assign", "hw", "t.csv, line 2", ONE.id)
    assert list(scores().values()) == [6, 6, None]


def test_a_row_whose_id_and_name_are_two_students_waits(run):
    listed = run(
        "grade", "hw", write("t.csv", table([["id", "name", *BLANK], [ONE.id, TWO.name, *row(TWO)]])), status=1
    ).out
    assert "it could be from '00001' or '00002'" in listed and standing()[:2] == [(None, "pending")] * 2


def test_every_tab_is_read(run):
    tabs = {name: [["id", *BLANK], [person.id, *row(person)]] for name, person in (("A", ONE), ("B", TWO))}
    listed = run("grade", "hw", write("t.xlsx", xlsx_bytes(tabs | {"C": [[THREE.id, *row(THREE)]]})), status=1).out
    assert list(scores().values()) == [6, 6, None] and "t.xlsx, tab C: it has no answers" in listed


def test_the_key_is_a_trial_and_never_anybodys_work(run):
    before = tree("hw")
    assert "Marked 3 of 3 students. Mean 6.0 of 6." in run("grade", "hw", "hw/instructor/key.csv").out
    assert tree("hw") == before
    shutil.copytree("hw", "in/backup")
    shutil.copy("hw/instructor/key.csv", "in/marks.csv")
    run("grade", "hw", "in", "hw/instructor/key.csv", write("a.txt", sheet(ONE.id, a="999")))
    assert standing() == [(5, "graded"), (None, "missing"), (None, "missing")]


def test_lines_with_no_known_label_are_settled_together(run):
    listed = run("grade", "hw", write("a.txt", sheet(ONE.id, a="") + "Achse: 12.5\nfertig um 17 Uhr\n"), status=1).out
    assert "'Achse: 12.5', and 1 more line, under no known label. It may answer a." in listed
    assert standing()[0] == (5, "pending") and "not final" in Path(f"hw/results/feedback/{ONE.id}.html").read_text(
        "utf-8"
    )
    run("assign", "hw", next(source for source, fate in fates().items() if fate == "needs a look"), "--ignore")
    assert standing()[0] == (5, "graded")


def test_working_beside_a_wrong_answer_holds_nothing_up(run):
    run("grade", "hw", write("a.txt", sheet(ONE.id, a="999") + "first I found 12345 and 0.0007\n"))
    assert standing()[0] == (5, "graded")


@pytest.mark.parametrize("decision", [["--answer", "999"], ["0"]])
def test_an_override_belongs_to_the_answer_that_it_was_made_on(run, decision):
    run("grade", "hw", *canvas(HandIn(ONE, {"a.txt": sheet(ONE.id, a="999 or so?", b="0")}, -600)), status=1)
    run("override", "hw", ONE.id, "a", *decision)
    run("override", "hw", ONE.id, "b", "0.5")
    listed = run("grade", "hw", *canvas(HandIn(ONE, {"a.txt": sheet(ONE.id, b="0")})), status=1).out
    assert "your override of a was made when the answer was '999 or so?'" in listed and standing()[0] == (
        5.5,
        "pending",
    )
    run("override", "hw", ONE.id, "a", "--remove")
    assert standing()[0] == (5.5, "graded")


def test_a_photo_is_settled_by_marking_every_step_by_hand(run):
    run("grade", "hw", *canvas(HandIn(ONE, {"z.jpg": PHOTO})), status=1)
    for place, (label, answer) in enumerate(key(ONE.id).items(), 1):
        run("override", "hw", ONE.id, label, "--answer", answer, status=int(place < 6))
    assert standing()[0] == (6, "graded")


def test_work_from_before_a_redraw_is_named_and_the_decision_comes_back_with_new_work(run):
    old = write(f"hw/students/{ONE.id}/answers.txt", sheet(ONE.id))
    assert "from before the redraw" in run("generate", "ex.yaml", "--out", "hw", "--redraw", ONE.id).err
    checked = run("check", old, status=1).out
    assert "from before the redraw" in run("grade", "hw", "hw", status=1).out
    assert f"Score: {scores()[ONE.id]} of 6" in checked and standing()[0][1] == "pending" and flags(ONE.id) == []
    run("worked", "hw", ONE.id, ONE.id, "--before-redraw")
    assert standing() == [(6, "graded"), (None, "missing"), (None, "missing")]
    run("assign", "hw", "hw", "--ignore")
    assert "as it is now" in run("grade", "hw", write("new.txt", sheet(ONE.id)), status=1).out
    run("worked", "hw", ONE.id, ONE.id)
    assert standing()[0] == (6, "graded")


def test_full_marks_are_the_maximum_whatever_the_points(run, issue):
    shutil.rmtree("hw")
    issue("points: 0.1666667\nproblems: [{steps: [table, b, a]}, {steps: [b]}]\n", count=1)
    run("grade", "hw", write("a.txt", sheet("s001")))
    assert results()["s001"]["score"] == results()["s001"]["max_score"] == 1.3333


def panicking_workbook():
    with Workbook("panic.xlsx") as book:
        book.add_worksheet().write(0, 0, -1e15, book.add_format({"num_format": "yyyy-mm-dd"}))
    return Path("panic.xlsx").read_bytes()


def damaged_zip():
    with zipfile.ZipFile("lzma.zip", "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("b.txt", "b: 1\n" * 300)
    content = bytearray(Path("lzma.zip").read_bytes())
    content[50:58] = b"\xff" * 8
    return bytes(content)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else zipped({"a.txt": "b: 1"})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", panicking_workbook), ("a.xls", lambda: b"\xd0\xcf\x11\xe0" + bytes(range(256)) * 9), ("a.zip", damaged_zip),
        ("a.zip", lambda: nested(9)), ("a.zip", lambda: zipped({str(n): "" for n in range(10_001)})), ("a.zip", lambda: zipped({})),
        ("a.csv", lambda: "id,b\n" + "1,2\n" * 300_000), ("a.zip", lambda: zipped({"./": "", "a/" * 3000 + "b": "?"})),
    ],
    ids=["panic", "old workbook", "damaged", "deep", "many", "empty", "long", "odd names"],
)  # fmt: skip
def test_a_file_that_breaks_a_reader_costs_only_its_sender_a_look(run, name, content):
    paths = canvas(
        HandIn(ONE, {name: content()}), HandIn(TWO, {"a.xlsx": xlsx_bytes({"A": list(key(TWO.id).items())})})
    )
    assert run("grade", "hw", *paths, status=1).err == ""
    run("grade", "hw", status=1)
    assert standing() == [(None, "pending"), (6, "graded"), (None, "missing")]


def hang(content):
    time.sleep(600)


def crash(content):
    os.abort()


def exhaust(content):
    return len(bytearray(8 * 10**9))


@pytest.mark.parametrize("reader", [hang, crash, *[exhaust] * (sys.platform == "linux")])
def test_a_reader_that_hangs_dies_or_fills_the_memory_is_only_an_error(monkeypatch, reader):
    monkeypatch.setattr("handfit.core.files.isolated.SECONDS", 0.3)
    with pytest.raises(HandfitError, match="too much time or memory"):
        isolated(reader, b"")
    assert isolated(len, b"next") == 4


def test_giving_the_same_again_stores_nothing_and_deleting_a_batch_undoes_its_run(run):
    write("in/a.txt", sheet(ONE.id))
    for _ in range(2):
        run("grade", "hw", "in")
    write("in/b.txt", sheet(TWO.id))
    run("grade", "hw", "in")
    first, second = sorted(Path("hw/submissions").iterdir())
    with zipfile.ZipFile(second) as archive:
        assert len(archive.namelist()) == 2
    first.unlink()
    run("grade", "hw")
    assert list(scores().values()) == [None, 6, None]


@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard"])
def test_a_downloads_entries_can_be_given_one_by_one(run, layout):
    files = {"answers.txt": sheet(ONE.id), "notes.txt": "\n".join(bare(ONE).splitlines()[:3]), "z.jpg": PHOTO}
    download(layout, [HandIn(ONE, files, typed="See my files.")], "in", unzipped=True)
    for entry in sorted(Path("in").iterdir()):
        run("grade", "hw", entry, status=None)
    assert (standing()[0], flags(ONE.id)) == ((6, "graded"), [])


def test_leaving_a_download_out_keeps_the_same_work_in_another(run):
    first = HandIn(ONE, {"a.txt": sheet(ONE.id)})
    run("grade", "hw", *canvas(first, HandIn(TWO, {"a.txt": sheet(TWO.id)}), name="old"), *canvas(first, name="new"))
    run("assign", "hw", "old.zip", "--ignore")
    assert list(scores().values()) == [6, None, None]


def test_the_instructor_can_count_late_work(run):
    hand_ins = [HandIn(ONE, {"first.txt": sheet(ONE.id, a="999")}), HandIn(ONE, {"second.txt": sheet(ONE.id)}, 60)]
    run("grade", "hw", *download("blackboard", hand_ins, "in"))
    run("assign", "hw", "second.txt", ONE.id)
    assert standing()[0] == (6, "late")
    run("assign", "hw", "first.txt", ONE.id)
    assert standing()[0] == (5, "graded")


def test_a_new_photo_comes_back_for_a_look_and_lateness_is_kept(run):
    run("grade", "hw", *canvas(HandIn(ONE, {"z.jpg": PHOTO}, 10)), status=1)
    for label in BLANK:
        handfit.override("hw", ONE.id, label, 0.5)
    assert standing()[0] == (3, "late")
    run("grade", "hw", *canvas(HandIn(ONE, {"z.jpg": PHOTO + b"new"}, 20)), status=1)
    assert standing()[0] == (3, "pending")


def test_a_second_sheet_does_not_slip_past_an_override(run):
    run("grade", "hw", write("a.txt", sheet(ONE.id)))
    run("override", "hw", ONE.id, "b", 0)
    run("grade", "hw", write("b.txt", sheet(ONE.id, b=f"b = {key(ONE.id)['b']}")), status=1)
    run("override", "hw", ONE.id, "b", 0)
    assert standing()[0] == (5, "graded")
    assert "cannot be read" in run("override", "hw", ONE.id, "b", "--answer", "4.5?", status=2).err


def test_a_moodle_zip_with_more_times_than_work_waits(run):
    _, early = download("moodle", [HandIn(ONE, {"a.txt": sheet(ONE.id, a="999")})], "early")
    late = download("moodle", [HandIn(ONE, {"a.txt": sheet(ONE.id)}, 60)], "late")
    assert "more hand-ins" in run("grade", "hw", early, *late, status=1).out and standing()[0][1] == "pending"


def test_blackboard_work_that_is_absent_or_for_another_item_is_noticed(run):
    members = LAYOUTS["blackboard"]([HandIn(ONE, {"a.txt": sheet(ONE.id)}, -600), HandIn(TWO, {"lost.txt": ""})])
    other = LAYOUTS["blackboard"]([HandIn(ONE, {"a.txt": sheet(ONE.id, b="1", a="2")})])
    members |= {name.replace("HW_1", "HW_2"): content for name, content in other.items()}
    run(
        "grade",
        "hw",
        write_zip("in.zip", {name: text for name, text in members.items() if "lost" not in name}),
        status=1,
    )
    assert standing()[:2] == [(6, "graded"), (None, "pending")] and flags(ONE.id) == ["repeated"]


@pytest.mark.parametrize("name", ["a.txt", f"{TWO.name}/a.txt"])
def test_a_classmates_id_typed_by_mistake_leaves_nobody_missing_in_silence(run, name):
    write(f"in/{name}", sheet(TWO.id).replace(TWO.id, ONE.id, 1))
    looks = handfit.grade("hw", "in", write("own.txt", sheet(ONE.id))).looks
    assert [(look.source, TWO.id in look.reason) for look in looks] == [(f"in/{name}", True)]
    run("assign", "hw", name, TWO.id)
    assert standing()[:2] == [(6, "graded"), (6, "graded")]


def test_a_students_own_zip_cannot_pass_for_a_download(run):
    run("grade", "hw", *canvas(HandIn(TWO, {"a.txt": sheet(TWO.id)}, -600)))
    forged = LAYOUTS["canvas"]([HandIn(TWO, {"a.txt": sheet(TWO.id, a="0")})])
    run("grade", "hw", write_zip(f"{ONE.id}.zip", forged | {"answers.txt": sheet(ONE.id)}), status=1)
    assert standing()[1] == (6, "graded")


def test_work_in_two_parts_waits(run):
    lines = sheet(ONE.id).split("# Slope")
    run("grade", "hw", write("1.txt", lines[0]), write("2.txt", f"id: {ONE.id}{lines[1]}"), status=1)
    assert standing()[0] == (4, "pending")


def test_the_worksheet_that_fits_is_found_after_two_redraws(run):
    run("grade", "hw", write("a.txt", sheet(ONE.id)))
    run("worked", "hw", ONE.id, ONE.id)
    for _ in range(2):
        run("generate", "ex.yaml", "--out", "hw", "--redraw", ONE.id)
    run("grade", "hw", status=1)
    run("worked", "hw", ONE.id, ONE.id, "--before-redraw")
    assert standing()[0] == (6, "graded")


@pytest.mark.parametrize("spoilt", [lambda: b"\0\1", lambda: sheet(ONE.id, a="999 or 2")])
def test_a_file_that_is_mended_where_it_lies_clears_its_look(run, spoilt):
    run("grade", "hw", write(f"in/{ONE.id}.txt", spoilt()), status=1)
    write(f"in/{ONE.id}.txt", sheet(ONE.id, a="999"))
    run("grade", "hw", "in")
    assert standing()[0] == (5, "graded")


def test_formulas_that_were_never_worked_out_are_not_blanks(run):
    book = openpyxl.Workbook()
    for cells in (["id", *BLANK], [ONE.id, *row(ONE, b="=E2/D2")]):
        book.active.append(cells)
    book.save("t.xlsx")
    assert "never worked out" in run("grade", "hw", "t.xlsx", status=1).out


def test_names_that_happen_to_match_lose_no_work(run):
    write("inbox/.git/HEAD", "")
    write("inbox/answers.txt", sheet(ONE.id))
    write(f"inbox/students/{TWO.id}/worksheet-answers.txt", sheet(TWO.id))
    write("inbox/late.txt", sheet(TWO.id))
    write("inbox/key.csv", table([["id", *BLANK], [THREE.id, *row(THREE)]]))
    assert "named as the answer key" in run("grade", "hw", "inbox", status=1).out
    assert list(scores().values()) == [6, 6, None] and list(fates().values()).count("passed over") == 1


def test_answers_beside_a_repositorys_blank_sheet_wait(run):
    files = {"answers.txt": sheet(ONE.id, **BLANK), "mine.txt": sheet(ONE.id)}
    run("grade", "hw", *download("repositories", [HandIn(ONE, files)], "in"), status=1)
    assert standing()[0] == (0, "pending")


@pytest.mark.parametrize("after", ["\nor 0.22", "\nCorrection: b should be 0.17"])
def test_a_hedge_or_a_retraction_below_a_right_answer_is_not_marked(run, after):
    right = key(ONE.id)["b"]
    run("grade", "hw", write("a.txt", sheet(ONE.id).replace(f"b: {right}", f"b: {right}{after}")), status=1)
    assert standing()[0] == (5, "pending")
