"""Class lists drop, merge and add nobody without saying so. All students are simulated."""

import pytest
from helpers import write

import handfit
from handfit.core.assignments.rosters import read_roster
from handfit.core.tables.tables import xlsx_bytes


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,Zoë Simulated\n012,Sam Simulated\n",
        "Stats A\n\nNAME;Student ID\nZoë Simulated;007\n;\nSam Simulated;012\n".encode("cp1252"),
        "007\tZoë Simulated\r\n012\tSam Simulated".encode("utf-16"),
        "Zoë,Simulated,007\nSam,Simulated,012\n",
        "First name,Surname,ID number\nZoë,Simulated,007\nSam,Simulated, 012 \nSam,Simulated,012\n",
        xlsx_bytes({"Class": [["Student number", "Full name"], ["007", "Zoë Simulated"], ["012", "Sam Simulated"]]}),
    ],
    ids=range(6),
)
def test_a_roster_as_people_save_it(tmp_path, content):
    assert [(s.id, s.name) for s in read_roster(write(tmp_path / "r", content)).students] == [
        ("007", "Zoë Simulated"),
        ("012", "Sam Simulated"),
    ]


def test_a_name_keeps_its_joiners_but_no_control_characters(tmp_path):
    roster = write(tmp_path / "r", "id,name\n1,شبیه\u200cسازی\n2,Sam\u202eSimulated\n")
    assert [student.name for student in read_roster(roster).students] == ["شبیه\u200cسازی", "Sam Simulated"]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("Sam Simulated\nZoë Simulated\n", ["Sam Simulated", "Zoë Simulated"]),
        ("Simulated, Sam\nSimulated, Zoë\n", ["Simulated, Sam", "Simulated, Zoë"]),
        ("a@example.edu\nb@example.edu\n", ["a@example.edu", "b@example.edu"]),
        ("Vorname,Nachname,E-Mail-Adresse\nSam,Simulated,a@example.edu\n", ["a@example.edu"]),
    ],
)
def test_a_plain_list(tmp_path, content, ids):
    assert [s.id for s in read_roster(write(tmp_path / "r", content)).students] == ids


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("id,name\nA1,One\na1,Two\n", "line 3: 'a1' is also on line 2"), ("Sam Simulated\nSam Simulated\n", "line 2"),
        ("id\n", "from 1 student"), ("id\n1.2E+11\n", "a spreadsheet has turned"), ("\n".join(map(str, range(100_001))), "limit of 100,000"),
    ],
    ids=range(5),
)  # fmt: skip
def test_a_bad_roster_is_refused(run, content, words):
    assert words in run("generate", "dwarfs", "--roster", write("r.csv", content), "--out", "hw", status=2).err


@pytest.mark.parametrize(
    ("content", "ids", "note"),
    [
        ("ann\nbob\nsid\ntom\n", "ann bob sid tom", ""),
        ("sid\ntom\n", "sid tom", ""),
        ("001,Sid\n002,Tom\n", "001 002", ""),
        ("Stats A\nlogin\nann\nbob\n", "ann bob", "line 1 'Stats A' (above the list)"),
        ("Nummer\n001\n002\n", "001 002", "'Nummer' is taken for a heading"),
        ("id,name\n1,A Simulated\n2,Sum\nTotal,2\n", "1 2", "line 4"),
        ("id,name\n1,A Simulated\n1,A Simulated\n", "1", "(listed twice)"),
        ("id,name,section\n1,A Simulated,X\n,,Y\n", "1", "line 3 'Y' (no id or name)"),
        ("Matrikel;Nachname;E-Mail\n0371;Simulated;s@example.edu\n", "s@example.edu", "did not use 'Matrikel' and 'Nachname'"),
        ("Last Name,First Name,Email Address,HW\nDate,,,12 Feb\nPoints,,,7\nSimulated,A,a@example.edu,\n", "a@example.edu", "line 2 'Date' and line 3 'Points'"),
        ("username,github_id,role\nsim-one,58,student\nsim-two,59,teacher\n", "sim-one", "(staff)"),
        (xlsx_bytes({"A": [["id"], ["s1"]], "B": [["id"], ["s2"], ["s3"]], "Notes": [["Room 4"]]}), "s1 s2 s3", "tab Notes is left out"),
    ],
    ids=range(12),
)  # fmt: skip
def test_what_is_not_a_student_is_named(tmp_path, content, ids, note):
    roster = read_roster(write(tmp_path / "r", content))
    assert [student.id for student in roster.students] == ids.split()
    assert note in " ".join(roster.notes) and bool(note) == bool(roster.notes)


FIRST = "id,name,email\n0042,Ada Simulated,ada@example.edu\n"


@pytest.mark.parametrize(
    ("later", "further", "ids", "note"),
    [
        ("id,name,email\n42,Zed Other,zed@example.edu\n", False, "0042 42", ""),
        ("id,name,email\n43,Ada Simulated,ada2@example.edu\n", False, "0042 43", ""),
        ("id,name,email\n42,Ada Simulated,ada@example.edu\n", False, "0042", ""),
        ("id,name\n42,Ada Simulated\n", False, "0042", "took '42' (Ada Simulated) for '0042'"),
        ("login,name\nada7,Ada Simulated\n", False, "0042", "with no identifier in common"),
        ("id,name,email\n0042,Ada Simulated,new@example.edu\n", False, "0042", "with other details"),
        ("id,name\n0050,Bo Simulated\n", True, "0042 0050", "1 student of its own"),
        ("id,github\n0042,ada\n0050,bo\n", True, "0042", "left out '0050'"),
        ("github\nada\n", True, "0042", "left out 'ada'"),
    ],
    ids=range(9),
)
def test_a_later_or_further_roster(run, later, further, ids, note):
    first, second = write("first.csv", FIRST), write("second.csv", later)
    handfit.generate("dwarfs", "hw", roster=first, formats=[])
    issued = handfit.generate("dwarfs", "hw", roster=[first, second] if further else second)
    assert [student.id for student in issued.assignment.students] == ids.split()
    assert issued.assignment.students[0].name == "Ada Simulated"
    assert note in " ".join(issued.notes) and bool(note) == bool(issued.notes)


def test_a_later_roster_brings_ids(run):
    handfit.generate(
        "dwarfs", "hw", roster=[write("first.csv", "ada@example.edu\n"), write("second.csv", FIRST)], formats=[]
    )
    assert handfit.grade("hw", write("a.txt", "id: 0042\nb: 1.22")).students[0].score == 1


def test_two_sections_that_are_both_numbered_from_1_are_refused(run):
    rosters = ["--roster", write("a.csv", "1,Ada Simulated\n"), "--roster", write("b.csv", "1,Zed Other\n")]
    assert "shares an identifier" in run("generate", "dwarfs", *rosters, "--out", "hw", status=2).err


def test_addresses_on_one_line_are_not_one_student(run):
    roster = write("r.txt", "a@example.edu; b@example.edu; c@example.edu")
    assert "several addresses" in run("generate", "dwarfs", "--roster", roster, "--out", "hw", status=2).err


def test_two_people_who_share_an_identifier_are_refused(run):
    handfit.generate("dwarfs", "hw", roster=write("first.csv", FIRST), formats=[])
    late = write("late.csv", "id,name,email\n0042,Zed Other,zed@example.edu\n")
    assert "shares an identifier" in run("generate", "dwarfs", "--roster", late, "--out", "hw", status=2).err
