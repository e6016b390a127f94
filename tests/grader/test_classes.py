"""A real class: rosters, submissions and gradebooks as learning management systems give them. All are simulated."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import as_csv, flags, key, read_csv, results, scores, sheet, tree, write, write_zip

from handfit.core.tables.tables import read_tables, xlsx_bytes
from handfit.grader.results.scoring import mark_problem

EXERCISE = "title: HW1\nsteps: [mean_x, mean_y, ss_x, sp, b, a]\ndue: 2027-03-04 17:00\ntimezone: Europe/Dublin\n"
IDS = ["00123", "00456", "00789"]
PEOPLE = [("Zoë", "Simulated"), ("Sam", "Simulated"), ("Sam", "Simulated")]


def canvas(count, grades=("", "", "")):
    rows = [
        f'"{last}, {first}",{311 + i},{IDS[i]},user{i},Stats A,{grades[i]},"7,5"'
        for i, (first, last) in enumerate(PEOPLE[:count])
    ]
    head = [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (5501),Other (5502)",
        ",,,,,Manual Posting,",
        "    Points Possible,,,,,20,10",
    ]
    return (
        "\r\n".join([*head, *rows, '"Student, Test",999,,a1b2c3,Stats A,,', ""])
        .replace('"7,5"', "EX")
        .encode("utf-8-sig")
    )


def moodle(count, grades=("", "", "")):
    head = 'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"\n'
    rows = [
        f'"Participant {4711 + i}","{f} {n}",user{i}@example.edu,"No submission",{grades[i]},20.00,-,\n'
        for i, (f, n) in enumerate(PEOPLE[:count])
    ]
    return (head + "".join(rows)).encode("utf-8-sig")


def blackboard(count, grades=("", "", "")):
    rows = [["Last Name", "First Name", "Username", "Student ID", "Availability", "HW1 [Total Pts: 20 Score] |123456"]]
    rows += [[last, first, f"user{i}", IDS[i], "Yes", grades[i]] for i, (first, last) in enumerate(PEOPLE[:count])]
    return as_csv(
        [*rows, ["Simulated", "Preview", "staff_previewuser", "", "Yes", ""]], delimiter="\t", quoting=1
    ).encode("utf-16")


def brightspace(count, grades=("", "", "")):
    rows = [
        [
            "OrgDefinedId",
            "Username",
            "Last Name",
            "First Name",
            "HW1 Points Grade <Numeric MaxPoints:20 Weight:5>",
            "End-of-Line Indicator",
        ]
    ]
    return as_csv(
        rows
        + [[f"#{IDS[i]}", f"#user{i}", last, first, grades[i], "#"] for i, (first, last) in enumerate(PEOPLE[:count])]
    ).encode("cp1252")


def as_html(text):
    return (
        "<html><head><title>x: 1</title></head><body><p>"
        + text.replace("\n", "<br>").replace(": ", ":&nbsp;")
        + "</p></body></html>"
    )


def download(service, place, text):
    """A name and content, as the service's zip has them. The second student uses the text box."""
    if service is canvas:
        return (
            (f"simulated_{311 + place}_text.html", as_html(text))
            if place == 1
            else (f"simulated_{'LATE_' * (place == 2)}{311 + place}_9{place}_a.txt", text)
        )
    if service is moodle:
        folder = f"{' '.join(PEOPLE[place])}_{4711 + place}_assignsubmission_"
        return (f"{folder}onlinetext/onlinetext.html", as_html(text)) if place == 1 else (f"{folder}file/a.txt", text)
    day = 5 if place == 2 else 4
    if service is blackboard:
        return f"HW1_user{place}_attempt_2027-03-0{day}-10-00-00_a.txt", text
    return f"{10 + place}-99 - {' '.join(PEOPLE[place])} - Mar {day}, 2027 1000 AM/a.txt", text


@pytest.mark.parametrize("service", [canvas, moodle, blackboard, brightspace])
def test_a_terms_story(run, issue, service):
    first = issue(EXERCISE, "--roster", write("class.csv", service(2)))["students"]
    later = issue(EXERCISE, "--roster", write("class.csv", service(3)))["students"]
    one, two, three = (s["id"] for s in later)
    assert later[:2] == first and [s["name"] for s in later] == [" ".join(person) for person in PEOPLE]

    run(
        "grade",
        "hw",
        write_zip("1.zip", dict([download(service, 0, sheet(one)), download(service, 1, sheet(two, a="999"))])),
    )
    assert scores() == {one: 6, two: 5, three: None}
    Path("1.zip").unlink()
    assert (
        f"{three}: missing -> 6"
        in run("grade", "hw", write_zip("2.zip", dict([download(service, 2, sheet(three))]))).out
    )
    assert results()[three]["status"] == ("graded" if service is moodle else "late")

    assert (
        f"{two}: 5 -> 5.5"
        in run(
            "override",
            "hw",
            "USER1" + "@example.edu" * (service is moodle),
            "intercept",
            0.5,
            "--comment",
            "Right on paper",
        ).out
    )
    issue(EXERCISE + "points: {a: 5}\n", "--roster", "class.csv")
    assert f"{two}: 5.5 -> 7.5" in run("grade", "hw").out
    assert any("Right on paper" in page.read_text("utf-8") for page in Path("hw/results/feedback").iterdir())
    assert "Scores changed" not in run("grade", "hw").out

    assert "Scaled from 10 points" in run("export", "gradebook", "hw", "class.csv").err
    assert Path("hw/exports/class.csv").read_bytes() == service(3, ("20", "15", "20"))


@pytest.fixture
def small_class(issue):
    rows = "".join(f"{id_},Simulated {i},user{i}@example.edu\n" for i, id_ in enumerate(IDS))
    issue(EXERCISE, "--roster", write("r.csv", "id,name,email\n" + rows), form="md")


def row(who, **changes):
    return list((key(who) | changes).values())


@pytest.mark.parametrize("shape", ["plain", "semicolons", "workbook", "google", "microsoft", "utf-16"])
def test_a_response_table_as_it_comes(run, small_class, shape):
    labels, answers = list(key("00123")), row("00123")
    content = {
        "plain": as_csv([["id", *labels], ["00123", *answers], ["00456"]]),
        "semicolons": "HW 1;;\n\n" + as_csv([["ID", "Mean of X", "y bar", "SSX", "sp", "Slope (b)", "intercept"], ["123", *(a.replace(".", ",") for a in answers)]], delimiter=";"),
        "workbook": xlsx_bytes({"Notes": [["none"]], "Answers": [["id", *labels], [123, *map(float, answers)]]}),
        "google": as_csv([["Timestamp", "Username", "Total score", *labels, "a [Score]"], ["2027/03/04 5:30:09 PM GMT+1", "USER0@example.edu", "0 / 6", *answers, "0"]], quoting=1),
        "microsoft": xlsx_bytes({"Sheet1": [["ID", "Start time", "Completion time", "Email", "Name", "Student ID", *labels, "Points - b"], [456, "", "3/4/27 14:05:09", "anonymous", "", "00123", *answers, 0]]}),
        "utf-16": as_csv([["email", *labels], ["user0@example.edu", *answers]], delimiter="\t").encode("utf-16"),
    }[shape]  # fmt: skip
    run(
        "grade",
        "hw",
        write("t.xlsx" if shape in ("workbook", "microsoft") else "t.txt" if shape == "utf-16" else "t.csv", content),
    )
    assert scores() == {"00123": 6, "00456": None, "00789": None}
    assert [(r["score"], r["status"]) for r in read_csv("hw/results/grades.csv")][:2] == [
        ("6", "graded"),
        ("", "missing"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_answer_sheet_as_people_save_it(run, small_class, encoding):
    text = sheet("00123").replace("x̄", "X Bar").replace("ȳ", "MEAN_Y").replace("\n", " \r\n\r\n") + "# café\r\n"
    assert "Score: 6 of 6" in run("check", write("a.txt", text.encode(encoding))).out


def form(*rows):
    return write("form.csv", as_csv([["Timestamp", "Email Address", "id", *key("00123")], *rows]))


def test_the_latest_on_time_counts_and_late_work_never_replaces_it(run, small_class):
    who = ["user0@example.edu", "00123"]
    run("grade", "hw", form(
        ["2027-03-04 16:00", *who, *row("00123", a="999")], ["2027-03-01 09:00", *who, *row("00123")],
        ["2027-03-04 17:01", *who, *row("00123")], ["2027-03-09 10:00", "user1@example.edu", "00789", *row("00456")],
    ))  # fmt: skip
    assert (scores(), flags("00123")) == ({"00123": 5, "00456": 6, "00789": None}, ["late_not_counted"])
    assert (results()["00456"]["status"], flags("00456")) == ("late", ["id_mismatch"])


def test_nobody_can_lower_a_classmates_grade(run, small_class):
    run(
        "grade",
        "hw",
        form(["2027-03-01 09:00", "", "00123", *row("00123")], ["2027-03-02 09:00", "", "00123", *["1"] * 6]),
    )
    run("grade", "hw", write("forged.txt", "id: 00123\nb: 0"))
    assert (scores()["00123"], flags("00123")) == (6, ["repeated"])


def test_a_corrected_entry_workbook_replaces_its_rows(run, small_class):
    run("export", "entry", "hw")
    with zipfile.ZipFile("hw/exports/entry.xlsx") as book:
        assert re.search(b'numFmtId="49"|formatCode="@"', book.read("xl/styles.xml"))
    head, *rows = (row.cells for row in read_tables(Path("hw/exports/entry.xlsx"))[0].rows)
    assert head == ["id", "name", *key("00123")] and rows[0][:2] == ["00123", "Simulated 0"]
    for changes, score in (({}, 6), ({"a": "999"}, 5)):
        run(
            "grade",
            "hw",
            write("hw/exports/entry.xlsx", xlsx_bytes({"A": [head, rows[0][:2] + row("00123", **changes)]})),
        )
        assert (scores()["00123"], flags("00123")) == (score, [])
    assert "already exists" in run("export", "entry", "hw", status=2).err


def test_what_cannot_be_marked_is_listed_and_can_be_settled(run, small_class):
    members = {
        "photo.jpg": b"\xff\xd8\xff", "essay.pages": b"PK\x03\x04", "typed.txt": "{\\rtf1 b: 2", "big.txt": "#" * 1_000_001, "binary.txt": bytes(range(256)),
        "stranger.txt": sheet("00789").replace("00789", "999"), "notes.txt": "Sorry!", "../../up.txt": sheet("00123", a="1 or 2"),
        "__MACOSX/._a.txt": b"\0", "inner.zip": b"PK\x03\x04", "00456.txt": "Steigung: 4\nb: 2",
    }  # fmt: skip
    listed = run("grade", "hw", write_zip("in.zip", members), status=1).out
    for words in ("photo.jpg: it is a picture", "essay.pages: it is a", "typed.txt: the RTF file is cut short", "limit of 1 MB", "binary.txt: this is not",
                  "'999' is no student's", "notes.txt", "a: '1 or 2' cannot be read", "inner.zip", "'Steigung: 4'", "Needs a look (10)"):  # fmt: skip
        assert words in listed
    assert "photo.jpg" in Path("hw/results/report.html").read_text("utf-8")
    run("override", "hw", "00123", "a", "--answer", key("00123")["a"], status=1)
    run("assign", "hw", "stranger.txt", "00789", status=1)
    assert "photo.jpg" not in run("assign", "hw", "photo.jpg", "--ignore", status=1).out
    assert (scores()["00123"], scores()["00789"]) == (6, 6)


def test_a_zip_past_the_limit_is_refused_at_once(run, small_class, monkeypatch):
    monkeypatch.setattr("handfit.grader.intake.gathering.MAX_ZIP_BYTES", 10**6)
    assert "limit of 1 MB" in run("grade", "hw", write_zip("bomb.zip", {"a.txt": "0" * 1_000_001}), status=2).err
    assert "no such file" in run("grade", "hw", "nowhere", status=2).err
    assert not Path("hw/submissions").exists()


def test_copying_is_flagged_for_the_instructor_only_and_a_wrong_sheet_can_be_marked(run, small_class):
    run("grade", "hw", write("a.txt", sheet("00456").replace("id: 00456", "id: 00123")), write("b.txt", sheet("00456")))
    assert "copied" in flags("00123") and scores()["00123"] <= 1
    page = Path("hw/results/feedback/00123.html").read_text("utf-8")
    assert "00456" not in page and "copied" not in page and "00456" in Path("hw/results/report.html").read_text("utf-8")
    run("worked", "hw", "00123", "00456")
    assert (scores()["00123"], flags("00123")) == (6, [])


def test_handing_out_and_back_through_canvas(run, issue):
    issue(EXERCISE, "--roster", write("class.csv", canvas(3)), form="md")
    assert "--pattern" in run("export", "mailmerge", "hw", status=2).err
    run(
        "export",
        "mailmerge",
        "hw",
        "--emails",
        write("more.csv", "Student ID,Email\n456,sam@example.org\n"),
        "--pattern",
        "{login}@example.edu",
    )
    merge = read_csv("hw/exports/mail-merge.csv")
    assert [r["email"] for r in merge] == ["user0@example.edu", "sam@example.org", "user2@example.edu"] and Path(
        merge[0]["worksheet"]
    ).exists()
    run(
        "grade",
        "hw",
        write_zip(
            "1.zip",
            {
                "simulatedzoe_311_100_notes.txt": "b = 2",
                "simulatedzoe_311_101_my_hw-1.txt": sheet("00123", a="999"),
            },
        ),
    )
    run("export", "canvas-feedback", "hw")
    with zipfile.ZipFile("hw/exports/canvas-feedback.zip") as archive:
        assert "a: 999\r\n# >> a: 0/1. Your a = 999" in archive.read("simulatedzoe_311_101_my_hw-1.txt").decode()


def test_handing_out_and_back_through_moodle(run, issue):
    roster = "First name,Last name,Email address\n" + "".join(
        f"{f},{n},user{i}@example.edu\n" for i, (f, n) in enumerate(PEOPLE)
    )
    issue(EXERCISE, "--roster", write("class.csv", roster), form="pdf")
    run("export", "moodle-worksheets", "hw", write("grades.csv", moodle(3)))
    with zipfile.ZipFile("hw/exports/moodle-worksheets.zip") as archive:
        assert b"id: user2@example.edu" in archive.read("Sam Simulated_4713_assignsubmission_file_/answers.txt")
    bare = "\n".join(f"{label}: {answer}" for label, answer in key("user2@example.edu").items())
    assert (
        "could be"
        in run(
            "grade", "hw", write_zip("1.zip", {"Sam Simulated_4713_assignsubmission_file_a.txt": bare}), status=1
        ).out
    )
    run("grade", "hw", "grades.csv")
    assert scores()["user2@example.edu"] == 6
    run("export", "moodle-feedback", "hw")
    with zipfile.ZipFile("hw/exports/moodle-feedback.zip") as archive:
        assert archive.namelist() == ["Sam Simulated_4713_assignsubmission_file_/feedback.html"]


@pytest.mark.parametrize("fails_at", ["grades.csv", "report.html", "00123.html"])
def test_a_full_disk_leaves_the_last_good_state(run, small_class, monkeypatch, fails_at):
    run("grade", "hw", write("a.txt", sheet("00123")))
    write("hw/results/my notes.txt", "mine")
    before, write_bytes = tree("hw/results"), Path.write_bytes

    def full(path, content):
        if path.name == fails_at:
            raise OSError(28, "No space left on device", str(path))
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "No space left" in run("grade", "hw", write("b.txt", sheet("00456")), status=2).err
    assert tree("hw/results") == before
    run("grade", "hw")
    assert scores()["00456"] == 6 and Path("hw/results/my notes.txt").exists()


def test_a_kill_between_the_two_renames_is_recovered(run, small_class):
    run("grade", "hw", write("a.txt", sheet("00123")))
    Path("hw/results").rename("hw/.results.old")
    write("hw/.results.part/results.json", "{")
    assert "00456: missing -> 6" in run("grade", "hw", write("b.txt", sheet("00456"))).out


@pytest.mark.parametrize("spoilt", [b'{"id": "00123", "sco', b'{"id": "00123", "max_score": 6}', b"\xff\xfe"])
def test_spoilt_results_are_written_afresh(run, small_class, spoilt):
    run("grade", "hw", write("a.txt", sheet("00123")))
    Path("hw/results/results.json").write_bytes(spoilt)
    run("grade", "hw")
    assert scores()["00123"] == 6


def test_runs_at_once_lose_nothing(small_class):
    runs = [
        subprocess.Popen(
            [sys.executable, "-m", "handfit", "grade", "hw", write(f"{who}.txt", sheet(who))], stdout=subprocess.DEVNULL
        )
        for who in IDS
    ]
    assert [process.wait() for process in runs] == [0, 0, 0]
    assert scores() == dict.fromkeys(IDS, 6)


def test_grading_on_every_core_gives_the_same_bytes(run, small_class, monkeypatch):
    run("grade", "hw", *(write(f"{who}.txt", sheet(who, b="7")) for who in IDS))
    before = tree("hw/results")
    monkeypatch.setattr("handfit.grader.grading.SECONDS_EACH", 2)
    run("grade", "hw")
    assert tree("hw/results") == before


def test_a_record_from_a_later_handfit_is_refused(run, small_class):
    write("hw/assignment.json", json.dumps({"format": 2}))
    assert "Upgrade handfit" in run("grade", "hw", status=2).err


def test_an_assignment_by_hand_holds_for_that_content_only(run, small_class):
    run("grade", "hw", write("answers.txt", sheet("00123").replace("00123", "unknown")), status=1)
    run("assign", "hw", "answers.txt", "00123")
    run("grade", "hw", write("answers.txt", sheet("00456", a="999")))
    assert scores() == {"00123": 6, "00456": 5, "00789": None}


def test_a_mended_id_clears_the_listing(run, small_class):
    run("grade", "hw", write("a.txt", sheet("00123").replace("00123", "00132")), status=1)
    run("grade", "hw", write("a.txt", sheet("00123")))


@pytest.mark.parametrize("time", ["46451.5", "1804248000", "5 March 2027, 12:00 PM", "05.03.2027 12:00"])
def test_a_late_time_in_any_spelling(run, small_class, time):
    run("grade", "hw", form([time, "", "00123", *row("00123")]))
    assert results()["00123"]["submitted"] == "2027-03-05T12:00:00+00:00" and results()["00123"]["status"] == "late"


def test_a_missing_column_or_an_unreadable_time_is_listed(run, small_class):
    assert "no column is headed 'x̄'" in run("grade", "hw", write("t.csv", "id,b\n00123,2\n"), status=1).out
    assert "not a time" in run("grade", "hw", form(["week 9", "", "00123", *row("00123")]), status=1).out


def test_a_fault_in_marking_one_sheet_does_not_stop_the_class(run, small_class, monkeypatch):
    def faulty(exercise, problem, answers, *more, **options):
        return mark_problem(exercise, problem, answers, *more, **options) if answers["a"].text != "999" else 1 / 0

    monkeypatch.setattr("handfit.grader.students.marker.mark_problem", faulty)
    listed = run("grade", "hw", write("a.txt", sheet("00123", a="999")), write("b.txt", sheet("00456")), status=1).out
    assert "a.txt (00123): handfit failed to mark it" in listed and scores() == {
        "00123": None,
        "00456": 6,
        "00789": None,
    }


def test_no_file_stalls_the_class(run, small_class):
    members = {
        "tags.html": "<p " * 300_000, "comments.html": "<!--x>" * 150_000, "long.html": "<" + "a" * 900_000,
        "signs.txt": ":=" * 490_000, "quote.csv": '"' + "a" * 900_000, "_a" * 20_000 + ".txt": "b: 1",
        "strays.txt": "id: 00123\n" + ("1" * 6990 + "_\n") * 140, "commas.txt": "id: 00123\n" + ("b: " + "1, " * 2300 + "\n") * 140, "lines.txt": "id: 00456\n" + "b: 1\n" * 190_000, "digits.txt": "id: 00789\nb: " + "9" * 900_000, "a.txt": sheet("00123"),
    }  # fmt: skip
    run("grade", "hw", write_zip("in.zip", members), status=1)
    assert scores() == {"00123": 6, "00456": 0, "00789": 0}
