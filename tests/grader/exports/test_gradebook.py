"""A gradebook export changes only the cells that it reports. All students are simulated."""

from pathlib import Path

import pytest
from downloads import HandIn, Person, download, roster
from helpers import read_csv, sheet, write
from openpyxl import load_workbook
from xlsxwriter import Workbook

ONE, TWO, THREE = PEOPLE = [Person(number) for number in range(3)]
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (55)\n    Points Possible,,,,,{}\n"


@pytest.fixture(autouse=True)
def marked(run, issue):
    """The first student has 3 of 4 points, and the second 4."""
    issue("title: HW1\nsteps: [ss_x, sp, b, a]\n", "--roster", write("r.csv", roster(PEOPLE)))
    run("grade", "hw", write("1.txt", sheet(ONE.id, a="999")), write("2.txt", sheet(TWO.id)))


@pytest.fixture
def fill(run):
    def filled(content, *options, status=0):
        done = run("export", "gradebook", "hw", write("book.csv", content), "--out", "out.csv", *options, status=status)
        return (Path("out.csv").read_bytes().decode() if status < 2 else None), done.err

    return filled


def test_a_gradebook_keeps_its_own_manner(fill):
    before = f'Email address;"Assignment: Quiz (Real)";"Assignment: Own (Real)"\n"{ONE.email}";"a\n;b";-\n{THREE.email};3,50;4,00\n{TWO.email}'
    assert "'Quiz' and 'Own'" in fill(before, status=2)[1]
    assert fill(before, "--column", "own", "--out-of", 7)[0] == before.replace(";-", ";5,25") + ";;7"


@pytest.mark.parametrize(
    ("points", "options", "grade"),
    [
        ('"1,000.00"', [], "750"),
        ("20", ["--out-of", 20], "15"),
        ("", ["--out-of", 4], "3"),
        ('"1,000"', ["--out-of", 1000], "750"),
    ],
)
def test_scores_are_scaled_to_the_items_points(fill, points, options, grade):
    assert fill(CANVAS.format(points) + f"S,1,{ONE.id},,A,\n", *options)[0].endswith(f",A,{grade}\n")


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (CANVAS.format("") + "S,1,00001,,A,\n", [], "--out-of"), (CANVAS.format('"1,000"') + "S,1,00001,,A,\n", [], "--out-of"),
        (CANVAS.format("20") + "S,1,00001,,A,\n", ["--out-of", 10], "is out of 20, not 10"), ("id,HW1\n00001,\n", ["--out-of", 0], "above zero"),
        ("id,HW1 [Total Pts: 20 Percentage] |1\n00001,\n", [], "not shown in points"), ("id,HW1\n9,\n", ["--out-of", 4], "no grade can be filled"),
    ],
    ids=range(6),
)  # fmt: skip
def test_nothing_is_written_on_a_guess(fill, content, options, words):
    assert words in fill(content, *options, status=2)[1] and not Path("out.csv").exists()


def test_a_section_called_1_comma_2_is_no_decimal_comma(fill):
    assert fill(CANVAS.format("10.00") + f'S,1,{ONE.id},,"1,2",\n')[0].endswith(",7.5\n")


def test_each_grade_that_is_replaced_is_listed(fill):
    after, notes = fill("id,HW1\n00001,2.5\n00002,4.00\n00003,1\n", "--out-of", 4)
    assert after == "id,HW1\n00001,3\n00002,4\n00003,1\n"
    assert notes.count("Replaced") == 1 and "Replaced the grade of 00001: '2.5' -> 3." in notes


@pytest.mark.parametrize(
    ("heading", "rows", "grades", "status"),
    [
        ("name,section", [f"{ONE.name},A", f"{ONE.name},B"], ["", ""], 1),
        ("id,email", [f"{ONE.id},{THREE.email}"], [""], 1),
        ("id,name", [f"{ONE.id},{ONE.name}", f"{ONE.id},Somebody Else"], ["", ""], 1),
        ("id,name", [f"77,{ONE.name}", f"1,{ONE.name}"], ["", "3"], 0),
        ("id,section", [f"{ONE.id},A", f"{ONE.id},B"], ["3", "3"], 0),
    ],
    ids=["namesakes", "two students", "two names", "a namesake from elsewhere", "two sections"],
)
def test_a_row_that_could_be_two_people_is_left(fill, heading, rows, grades, status):
    second = {"name,section": f"{TWO.name},A"}.get(heading, f"{TWO.id},")
    _, notes = fill(
        "\n".join([f"{heading},HW1", *(f"{row}," for row in [*rows, second])]), "--out-of", 4, status=status
    )
    assert [row["HW1"] for row in read_csv("out.csv")] == [*grades, "4"]
    assert ("could be another person: 00001" in notes) == bool(status)


def test_pending_students_are_left_and_unplaced_work_is_named(run, fill):
    run("grade", "hw", write("3.txt", sheet(THREE.id, a="1 or 2")), write("unsigned.txt", "b: 2"), status=1)
    book = "id,HW1\n00001,\n00003,\n"
    after, notes = fill(book, "--out-of", 4, status=1)
    assert after == "id,HW1\n00001,3\n00003,\n"
    assert all(
        words in notes
        for words in ("--anyway): 00003.", "with a student: unsigned.txt.", "not in the gradebook: 00002.")
    )
    assert fill(book, "--out-of", 4, "--anyway")[0] == "id,HW1\n00001,3\n00003,3\n"


def test_moodles_worksheet_is_filled_under_anonymous_marking(run):
    paths = download("anonymous moodle", [HandIn(THREE, {"a.txt": sheet(THREE.id, a="999")})], "in")
    run("grade", "hw", *paths)
    assert "before any zip of feedback" in run("export", "gradebook", "hw", paths[1]).err
    assert read_csv("hw/exports/in.csv")[0]["Grade"] == "75"
    assert "before any zip of feedback" in run("export", "moodle-feedback", "hw").err


@pytest.mark.parametrize("chart", [False, True])
def test_a_workbook_keeps_its_numbers_formulas_and_tabs_or_is_refused(run, chart):
    with Workbook("book.xlsx") as book:
        for name, person in (("A", ONE), ("B", TWO)):
            tab = book.add_worksheet(name)
            tab.write_row("B3", ["id", "HW1", "Quiz", "Total"], book.add_format({"bold": True}))
            tab.write_row("B4", [person.id, None, 7.5, "=C4+D4"])
        book.add_worksheet("Notes").write("A1", "keep me")
        if chart:
            bars = book.add_chart({"type": "bar"})
            bars.add_series({"values": "=A!$D$4:$D$4"})
            tab.insert_chart("G1", bars)
    done = run("export", "gradebook", "hw", "book.xlsx", "--out-of", 4, status=2 * chart)
    if chart:
        assert "would lose" in done.err and not Path("hw/exports").exists()
        return
    filled = load_workbook("hw/exports/book.xlsx")
    assert [[cell.value for cell in filled[name][4][1:]] for name in "AB"] == [
        [ONE.id, 3, 7.5, "=C4+D4"],
        [TWO.id, 4, 7.5, "=C4+D4"],
    ]
    assert filled["Notes"]["A1"].value == "keep me" and filled["A"]["B3"].font.bold
