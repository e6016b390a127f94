"""What must hold of every simulated class, in every service's layout."""

import random
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from downloads import LAYOUTS, HandIn, Person, canvas_roster, download, moodle_worksheet, roster, table, zipped
from helpers import key, sheet, write

import handfit
from handfit.core.tables.tables import xlsx_bytes

EXERCISE = """
title: HW1
steps: [mean_x, mean_y, ss_x, sp, b, a, r2, t_b, p_b, decision, meaning_b]
slope: [-6, -1.5]
due: 2027-03-04 17:00
timezone: Europe/Dublin
"""
PEOPLE = [Person(number) for number in range(8)]
NAMING = ["canvas", "moodle", "flat moodle", "blackboard", "brightspace", "repositories"]
PHOTO = b"\xff\xd8\xff photo"


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issued")
    rosters = [write(folder / "class.csv", roster(PEOPLE)), write(folder / "canvas.csv", canvas_roster(PEOPLE))]
    handfit.generate(write(folder / "hw.yaml", EXERCISE), folder / "hw", roster=rosters, seed=1, formats=[])
    return folder / "hw"


@pytest.fixture
def graded(issued, tmp_path, monkeypatch):
    """Grade a fresh copy of the assignment, with one run for each list of paths."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(issued, "hw")

    def grade(*runs):
        shutil.rmtree("copy", ignore_errors=True)
        shutil.copytree(issued, "copy")
        return [handfit.grade("copy", *paths) for paths in runs][-1]

    return grade


def work(person, rng):
    """A sheet with up to two slips."""
    return sheet(
        person.id, **{label: str(rng.randrange(900, 999)) for label in rng.sample(["b", "a", "t"], rng.randrange(3))}
    )


def hand_in(person, rng, minutes_late=None):
    minutes_late = rng.choice([-600, -60, 30]) if minutes_late is None else minutes_late
    if rng.random() < 0.25:
        return HandIn(person, {}, minutes_late, typed=work(person, rng))
    extras = {"notes.txt": "My working\nmean of x = 3", "photo.jpg": PHOTO, "data.csv": "x,y\n1,2\n"}
    return HandIn(
        person,
        {"answers.txt": work(person, rng)} | dict(rng.sample(sorted(extras.items()), rng.randrange(3))),
        minutes_late,
    )


def form(hand_ins, rng):
    """A form that collects addresses. Its rows hold a slip now and then."""
    rows = [
        [
            f"{one.time:%Y-%m-%d %H:%M}",
            one.person.email,
            one.person.id,
            *(key(one.person.id) | rng.choice([{}, {"b": "999"}])).values(),
        ]
        for one in hand_ins
    ]
    return [["Timestamp", "Email Address", "Student ID", *key(PEOPLE[0].id)], *rows]


def meddling(victim, rng):
    """Files with which a student might try to speak for a classmate, or for the service."""
    forged, late = sheet(victim.id, b="0", a="0"), HandIn(victim, {}, 5000)
    as_downloads = {
        name: content
        for layout in NAMING
        for name, content in LAYOUTS[layout]([HandIn(victim, {"answers.txt": forged}, -1)]).items()
    }
    return {
        "answers.txt": forged,
        f"{victim.id}.txt": "b: 0",
        "responses.csv": table([*form([], rng), ["2027-03-04 16:59", victim.email, victim.id, 1]]),
        "worksheet.csv": moodle_worksheet([late]),
        "entry.xlsx": xlsx_bytes({"A": [["id", "b"], [victim.id, "0"]], "B": [["id", "b"], [victim.id, "1"]]}),
        "download.zip": zipped(as_downloads),
        "assignment.json": "{}",
        ".git/HEAD": "",
        **as_downloads,
    }


def outcomes(result):
    return {student.id: student.to_json() for student in result.students}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layout", NAMING)
def test_nothing_that_one_student_uploads_changes_anothers_result(graded, layout, seed):
    rng = random.Random(f"{layout}{seed}")
    meddler, *others = rng.sample(PEOPLE, len(PEOPLE))
    honest = [hand_in(person, rng) for person in others[1:]]
    before = outcomes(graded(download(layout, honest, "before/in", unzipped=seed == 0)))
    del before[meddler.id]
    for round_, victim in enumerate(others[:2]):  # The first handed in nothing.
        files = sorted(meddling(victim, rng).items())
        upload = HandIn(meddler, dict(files if seed == 1 else rng.sample(files, 5)))
        after = outcomes(graded(download(layout, [*honest, upload], f"after{round_}/in", unzipped=seed == 0)))
        assert after.pop(meddler.id)["status"] != "missing"
        assert after == before


def test_nothing_typed_into_a_form_that_collects_addresses_changes_anothers_result(graded):
    rng = random.Random(1)
    rows = form([HandIn(person, {}) for person in PEOPLE[2:]], rng)
    before = outcomes(graded([write("before/form.csv", table(rows))]))
    forged = [["2027-03-04 16:59", PEOPLE[0].email, typed, 1] for p in PEOPLE[1:3] for typed in (p.id, p.email, p.name)]
    after = outcomes(graded([write("after/form.csv", table(rows + forged))]))
    assert [who for who in before if before[who] != after[who]] == [PEOPLE[0].id]


def a_terms_inputs(layout, rng):
    """Two downloads with some resubmissions, a form, a workbook of paper hand-ins, and loose files with one name."""
    people = rng.sample(PEOPLE, len(PEOPLE))
    first = [hand_in(person, rng, -600) for person in people[:4]]
    second = [first[0], hand_in(people[1], rng, -30), hand_in(people[2], rng, 30), hand_in(people[4], rng)]
    entry = [["id", *key(people[5].id)], [people[5].id, *key(people[5].id).values()], ["nobody", "1"]]
    return [
        *download(layout, first, "first/submissions"),
        *download(layout, second, "second/submissions"),
        write("form.csv", table(form([HandIn(people[6], {}, minutes) for minutes in (-90, -10, 10)], rng))),
        write("entry.xlsx", xlsx_bytes({"A": [["Section A"], *entry], "B": [entry[0], [people[6].id], ["", "2"]], "Notes": [["None"]]})),
        write("one/answers.txt", work(people[5], rng)),
        write("two/answers.txt", b"\0\1 not text"),
        write("three/answers.txt", work(people[3], rng)),
    ]  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_order_and_the_split_between_runs_change_nothing(graded, layout):
    rng = random.Random(layout)
    paths = a_terms_inputs(layout, rng)
    graded(paths)
    at_once = Path("copy/results/results.json").read_bytes()
    for _ in range(3):
        shuffled = rng.sample([*paths, *rng.sample(paths, 2)], len(paths) + 2)
        cuts = [0, *sorted(rng.sample(range(1, len(shuffled)), 3)), len(shuffled)]
        graded(*(shuffled[start:end] for start, end in pairwise(cuts)))
        assert Path("copy/results/results.json").read_bytes() == at_once


@pytest.mark.parametrize("unzipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_file_tab_and_row_is_in_the_account_once(graded, layout, unzipped):
    rng = random.Random(layout)
    hand_ins = [hand_in(person, rng) for person in PEOPLE[:6]]
    hand_ins[0] = HandIn(PEOPLE[0], {"work.zip": zipped({"answers.txt": sheet(PEOPLE[0].id), "a/b.jpg": PHOTO})})
    hand_ins[1] = HandIn(PEOPLE[1], {"photo.jpg": PHOTO, "empty.txt": ""})
    paths = download(layout, hand_ins, "in", unzipped)
    members = [name.removesuffix("/HEAD") for name in LAYOUTS[layout](hand_ins)]  # A hidden folder is one entry.
    expected = [f"{paths[0].name}/{name}" for name in members if not name.endswith("work.zip")]
    expected += [
        f"{paths[0].name}/{name}/{inner}"
        for name in members
        if name.endswith("work.zip")
        for inner in ("answers.txt", "a/b.jpg")
    ]
    expected += ["in.csv", *(f"in.csv, line {line}" for line in range(2, 8))] if "moodle" in layout else []
    expected += [f"{paths[0].name}/hw-1-{p.github}" for p in PEOPLE[:2] if layout == "repositories"]  # No answers.txt.
    rows = form([HandIn(PEOPLE[6], {}, minutes) for minutes in (-90, -10, 10)], rng)
    tabs = {"A": [["Title"], *rows, rows[0], ["", "", "nobody", "1"], ["", "", PEOPLE[7].id]], "Notes": [["None"]]}
    expected += [
        "t.xlsx, tab A",
        "t.xlsx, tab Notes",
        *(f"t.xlsx, tab A, line {line}" for line in (1, 3, 4, 5, 6, 7, 8)),
    ]
    result = graded([*paths, write("t.xlsx", xlsx_bytes(tabs))])
    assert sorted(entry.source for entry in result.account) == sorted(expected)
    assert all(entry.reason or entry.student for entry in result.account)
    assert {e.source for e in result.account if e.fate == "needs a look"} == {look.source for look in result.looks}
    counted = {entry.source for entry in result.account if entry.fate == "counted"}
    assert all(student.source in counted for student in result.students if student.status in ("graded", "late"))
    assert result.students[1].status == ("missing" if "anonymous" in layout else "pending")


# fmt: off
NOTES = ["df = 6", "α = .05", "n=8"]
READ = [
    "{label}: {value}", "{label} = {value}", "{LABEL}:{value}  # checked twice", "{label}:\n{value}", "{label}\n\n  {value}",
    "{number}. {value}", "{number}) {label}: {value}", "Q{number}:\n{value}", "- **{label}**: {value}", "{label}\t{value}",
    "| {label} | {value} |", "c) {label} = {value}", "{label}:\nAnswer: {value}", "Question {number}\n{value}",
]
READ_NUMBERS = [
    "{label}: {value} (n = 8)", "{label}: {value} (df = 6, two-tailed)", "{label}: {value}, df = 6", "{label}: df = 6; {label} = {value}",
    "{label}(6) = {value}, α = .05", "{label}: {raised}", "{label}: {comma}", "{label}: {accounting}", "{label}: about {value}",
    "{label}: 12/5 + 1\n = {value}", "{label} is {value}", "{label} {value}", "{label}: {value} with 6 df",
    "{label}: {value} ✓", *(f"{{label}}: {{value}}{joint}{note}" for joint in (" ", " | ", ". ", " & ", ": ") for note in NOTES),
]
DOUBTFUL = [
    "{label}: 999 # sorry, {value}", "{label}: **{value}** df = 6", "{label}: {value} (rounded). df = 6",
    *(f"{{label}}: {{value}}{joint}{note}" for joint in (" - ", " — ", " / ", "|") for note in NOTES),
    "{label}: {value} so n = 8", "{label}: {value} > 0 = 1", "{label}: {value} -> 8", "{label}: # {value}",
    "Antwort {number}: {value}", "{value}", "# {label}: {value}", "{label}: 999\nsorry, I mean {value}", "{label}: {value}?",
    "{label} - {value}", "I think {label} comes to {value}", "{label}:\nWorking first\n{value}", "{label}: {value} and 3",
]
SENTENCES = {
    "reject": ["The null hypothesis of no relationship is rejected", "There is enough evidence to reject H0 (p < .05).",
               "t(6) = 5.57, p < .001, so the slope is significant", "Reject H0 that the slope is not different from zero"],
    "do not reject": ["There is not enough evidence to reject the null hypothesis of no effect", "H0 is retained"],
}
# fmt: on


def dressed(person, rng, doubtful):
    """A student's right answers, each in some dress."""
    lines = [f"id: {person.id}"]
    for number, (label, value) in enumerate(key(person.id).items(), 1):
        is_number = value[-1].isdigit() and "<" not in value
        value = rng.choice([value, *SENTENCES.get(value, [])])
        dress = rng.choice(DOUBTFUL if doubtful and rng.random() < 0.25 else READ + READ_NUMBERS * is_number)
        forms = {
            "raised": value.replace(".", "·"),
            "comma": value.replace(".", ","),
            "accounting": f"({value[1:]})" if value[0] == "-" else value,
        }
        lines += ["", dress.format(label=label, LABEL=label.upper(), number=number, value=value, **forms)]
    return "\n".join(lines)


@pytest.mark.parametrize("doubtful", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_right_answers_in_any_dress_score_in_full_or_are_pending(graded, layout, doubtful):
    rng = random.Random(layout)
    for _ in range(4):
        texts = {person.id: dressed(person, rng, doubtful) for person in PEOPLE}
        hand_ins = [
            rng.choice([HandIn(p, {"answers.txt": texts[p.id]}), HandIn(p, {}, typed=texts[p.id])]) for p in PEOPLE
        ]
        for student in graded(download(layout, hand_ins, "in")).students:
            assert student.score == student.max_score or (doubtful and student.status == "pending"), texts[student.id]
