"""A simulated class's work, laid out as each service's download has it. It shares no code with handfit's readers."""

import csv
import html
import io
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

DUE = datetime(2027, 3, 4, 17)
SYLLABLES = ["ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "pu"]


class Person(NamedTuple):
    number: int

    @property
    def id(self):
        return f"{self.number + 1:05}"

    @property
    def first(self):
        return "".join(SYLLABLES[int(digit)] for digit in f"{self.number:02}").title()

    @property
    def name(self):
        return f"{self.first} Simulated"

    @property
    def login(self):
        return f"sim_{self.number}"

    @property
    def github(self):
        return f"sim-{self.first.lower()}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


class HandIn(NamedTuple):
    """`files` maps names to contents, and `typed` is what went into a text box."""

    person: Person
    files: dict
    minutes_late: int = -60
    typed: str = ""

    @property
    def time(self):
        return DUE + timedelta(minutes=self.minutes_late)

    @property
    def page(self):
        return "<p>" + html.escape(self.typed).replace("\n", "<br>") + "</p>"


def table(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


def zipped(members, time=DUE):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, time.timetuple()[:6]), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def roster(people):
    return table(
        [["id", "name", "email", "login", "github"], *([p.id, p.name, p.email, p.login, p.github] for p in people)]
    )


def canvas_roster(people):
    rows = [[f"Simulated, {p.first}", 300 + p.number, p.id, p.login, "A"] for p in people]
    return table([["Student", "ID", "SIS User ID", "SIS Login ID", "Section"], *rows])


def canvas(hand_ins, anonymous=False):
    members = {}
    for one in hand_ins:
        person, late = one.person, "LATE_" if one.minutes_late > 0 else ""
        who = (
            f"{late}anon_{person.id[::-1]}"
            if anonymous
            else f"simulated{person.first.lower()}_{late}{300 + person.number}"
        )
        for place, (name, content) in enumerate(one.files.items()):
            attachment = 10**9 + (one.minutes_late * 100_000 + person.number) * 10 + place + 10**10
            members[f"{who}_{attachment}_{name.replace('/', '_')}"] = content
        if one.typed:
            members[f"{who}_text.html"] = (
                f"<html><body>\n<h1>Homework 1: {person.name}</h1>\n<div>{one.page}</div></body>"
            )
    return members


def moodle(hand_ins, anonymous=False, flat=False):
    members = {}
    for one in hand_ins:
        folder = f"{'Participant' if anonymous else one.person.name}_{700 + one.person.number}_assignsubmission_"
        joint = "_" if flat else "/"
        members |= {f"{folder}file{joint}{name}": content for name, content in one.files.items()}
        if one.typed:
            members[f"{folder}onlinetext{joint}onlinetext.html"] = one.page
    return members


def moodle_worksheet(hand_ins, anonymous=False):
    rows = [
        ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade", "Last modified (submission)"]
    ]
    for one in hand_ins:
        person, time = one.person, f"{one.time:%A, %d %B %Y, %I:%M %p}"
        rows.append(
            [f"Participant {700 + person.number}", person.name, person.email, "Submitted for grading", "", 100, time]
        )
    return table([row[:1] + row[3:] for row in rows] if anonymous else rows)


def blackboard(hand_ins):
    members = {}
    for one in hand_ins:
        stem = f"HW_1_{one.person.login}_attempt_{one.time:%Y-%m-%d-%H-%M-%S}"
        members |= {f"{stem}_{name}": content for name, content in one.files.items()}
        typed = one.page if one.typed else "There is no student submission text data for this assignment."
        members[f"{stem}.txt"] = (
            f"Name: {one.person.name} ({one.person.login})\nAssignment: HW_1\nDate Submitted: {one.time:%c}\n\n"
            f"Submission Field:\n{typed}\n\nComments:\nThere are no student comments for this assignment.\n\n"
            "Files:\n" + "".join(f"\tOriginal filename: {name}\n" for name in one.files)
        )
    return members


def brightspace(hand_ins):
    members = {"index.html": "<html><body>Submitted: 1</body></html>"}
    for one in hand_ins:
        time = f"{one.time:%b} {one.time.day}, {one.time:%Y} {one.time.hour % 12 or 12}{one.time:%M %p}"
        files = one.files | ({"Text Submission.html": one.page} if one.typed else {})
        members |= {
            f"{900 + one.person.number}-5001 - {one.person.name} - {time}/{name}": files[name] for name in files
        }
    return members


def repositories(hand_ins):
    members = {}
    for one in hand_ins:
        files = {".git/HEAD": "ref: refs/heads/main"} | one.files | ({"answers.txt": one.typed} if one.typed else {})
        members |= {f"hw-1-{one.person.github}/{name}": content for name, content in files.items()}
    return members


def own_folders(hand_ins):
    files = ((one, one.files | ({"typed.txt": one.typed} if one.typed else {})) for one in hand_ins)
    return {f"{one.person.id}/{name}": content for one, own in files for name, content in own.items()}


LAYOUTS = {
    "canvas": canvas,
    "anonymous canvas": lambda hand_ins: canvas(hand_ins, anonymous=True),
    "moodle": moodle,
    "flat moodle": lambda hand_ins: moodle(hand_ins, flat=True),
    "anonymous moodle": lambda hand_ins: moodle(hand_ins, anonymous=True),
    "blackboard": blackboard,
    "brightspace": brightspace,
    "repositories": repositories,
    "loose": own_folders,
}


def download(layout, hand_ins, path, unzipped=False):
    """Write a download, as a zip or a folder, with Moodle's worksheet beside it. Returns what to give to `grade`."""
    members, path = LAYOUTS[layout](hand_ins), Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    for name, content in members.items() if unzipped else ():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    paths = [path if unzipped else path.with_suffix(".zip")]
    if not unzipped:
        paths[0].write_bytes(zipped(members, max(one.time for one in hand_ins)))
    if "moodle" in layout:
        paths.append(path.with_suffix(".csv"))
        paths[1].write_text(moodle_worksheet(hand_ins, "anonymous" in layout), encoding="utf-8", newline="")
    return paths
