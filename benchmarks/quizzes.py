"""A simulated class sits an exported quiz, and its answers are laid out as each service's report has them.

It shares no code with handfit's readers. Run by itself, it times the exports and the grading of their reports.

Usage: python benchmarks/quizzes.py [STUDENTS ...]
"""

import html
import os
import random
import re
import sys
import tempfile
import zipfile
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from downloads import DUE, Person, canvas_roster, roster, table
from moodle import ALTERNATIVE, BLANK, decoded
from students import SHORT, Student, printed_rule

import handfit

CANVAS_BLANK = re.compile(r"\[([\w.-]+)]")


class Question(NamedTuple):
    """`key` has a right answer for each blank, in the order in which the service lists them."""

    name: str
    html: str
    key: tuple

    @property
    def data(self):
        """The columns of its table of data, as a student reads them."""
        return list(zip(*re.findall(r"<tr><td>(.*?)</td><td>(.*?)</td></tr>", self.html), strict=True))


class Sitting(NamedTuple):
    """`typed` has the text of each blank, for each of the `questions`."""

    person: Person
    questions: list
    typed: list
    minutes_late: int = -60
    finished: bool = True

    @property
    def time(self):
        return DUE + timedelta(minutes=self.minutes_late)


def canvas_questions(path):
    """The questions of each group."""
    with zipfile.ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        quiz = ElementTree.fromstring(package.read(manifest.find(".//*[@type='imsqti_xmlv1p2']/{*}file").get("href")))

    def question(item):
        key = (blank.find(".//{*}response_label//{*}mattext").text for blank in item.iterfind(".//{*}response_lid"))
        return Question(item.get("title"), item.find("{*}presentation/{*}material/{*}mattext").text, tuple(key))

    return [list(map(question, group.findall("{*}item"))) for group in quiz.findall(".//{*}section/{*}section")]


def _alternatives(blank):
    return [ALTERNATIVE.fullmatch(part) for part in blank[3].split("~")]


def _right_answer(blank):
    right = decoded(next(one for one in _alternatives(blank) if one[1] == "=")[3])
    return right.partition(":")[0] if blank[2] == "NUMERICAL" else html.unescape(right)


def moodle_questions(path):
    """The questions of each category."""
    categories = []
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            categories.append([])
        else:
            text = question.find("questiontext/text").text
            key = tuple(map(_right_answer, BLANK.finditer(text)))
            categories[-1].append(Question(question.find("name/text").text, text, key))
    return categories


def canvas_report(sittings):
    """The rows of a Student Analysis. It has the questions that anyone drew, and only attempts that were submitted."""
    sittings = sorted((one for one in sittings if one.finished), key=lambda one: one.time, reverse=True)
    drawn = list(dict.fromkeys(question for one in sittings for question in one.questions))
    columns = {question: 2 * place for place, question in enumerate(drawn)}
    rows = [["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"]]
    for number, question in enumerate(drawn, 5001):
        text = re.sub(r"&\w+;", "", re.sub(r"</?[^<>\n]*>?", "", CANVAS_BLANK.sub("", question.html)))
        rows[0] += [f"{number}: {text}", "8.0"]
    rows[0] += ["n correct", "n incorrect", "score"]
    for one in sittings:
        cells, person = [""] * 2 * len(drawn), one.person
        for question, typed in zip(one.questions, one.typed, strict=True):
            cell = ",".join(text.replace(",", "\\,") for text in typed) if any(typed) else ""
            cells[columns[question] : columns[question] + 2] = cell, "0.0"
        who = [person.name, 300 + person.number, person.id, "A", 7, ""]
        rows.append([*who, f"{one.time:%Y-%m-%d %H:%M:%S} UTC", 1, *cells, 0, len(one.questions), "0.0"])
    return rows


def _downloaded(text):
    """Moodle strips tags from a cell, and to PHP a tag is all that follows a less-than sign with no space after it."""
    return re.sub(r"<(?!\s)[^>]*>?", "", text.strip().replace("\n", "   "))


def _summary(question):
    def shown(blank):
        options = "; ".join(decoded(one[3]) for one in _alternatives(blank))
        return "_____" if blank[2] == "NUMERICAL" else f"{{{options}}}"

    text = re.sub(r"<li[^>]*>", "\t* ", BLANK.sub(shown, question.html))
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"<t[dh][^>]*>|</p>", "\n\t", text)))


def moodle_report(sittings, question_text=True, label="part {}: {}"):
    """The rows of a Responses report."""
    kinds = ("Question", "Response") if question_text else ("Response",)
    slots = [f"{kind} {slot}" for slot in range(1, len(sittings[0].questions) + 1) for kind in kinds]
    rows = [["Last name", "First name", "Email address", "Status", "Started", "Completed", "Duration", "Grade/10.00"]]
    rows[0] += slots
    for one in sittings:
        started, completed = (f"{t.day} {t:%B %Y  %I:%M %p}" for t in (one.time - timedelta(minutes=20), one.time))
        state = ["Finished", started, completed, "20 mins", "0.00"]
        row = ["Simulated", one.person.first, one.person.email]
        row += state if one.finished else ["In progress", started, "-", "-", "-"]
        for question, typed in zip(one.questions, one.typed, strict=True):
            row += [_downloaded(_summary(question))] if question_text else []
            response = "; ".join(label.format(number, text) for number, text in enumerate(typed, 1))
            row.append(_downloaded(response) if one.finished else "-")
        rows.append(row)
    return rows


class Service(NamedTuple):
    export: str
    roster: object
    questions: object
    report: object


SERVICES = {
    "canvas": Service("canvas-quiz", canvas_roster, canvas_questions, canvas_report),
    "moodle": Service("moodle", roster, moodle_questions, moodle_report),
}


def sit(person, questions, rng, errors=None, figures=4):
    """A student draws one of the questions on the `SHORT` steps, and works it from the quiz alone."""
    question = rng.choice(questions)
    sheet = Student(*question.data, SHORT, rng, errors, scratch=printed_rule(figures)).sheet()
    return Sitting(person, [question], [[sheet[step] for step in SHORT]])


def cpu_seconds():
    """Of this process and its workers."""
    return sum(os.times()[:4])


def timed(service, students):
    """The CPU seconds to export and to grade, the report's megabytes, and how many faultless students lose a mark."""
    people, rng = [Person(number) for number in range(students)], random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder, report = Path(name, "hw"), Path(name, "report.csv")
        Path(name, "class.csv").write_text(service.roster(people), encoding="utf-8")
        issued = handfit.generate(
            "study-time", folder, roster=Path(name, "class.csv"), seed="1", formats=[], solutions=[]
        )
        start = cpu_seconds()
        exported = getattr(handfit, f"export_{service.export.replace('-', '_')}")(folder)
        exporting = cpu_seconds() - start
        (questions,) = service.questions(exported.path)
        figures = issued.assignment.exercises[0].scratch_figures
        rows = service.report([sit(person, questions, rng, figures=figures) for person in people])
        report.write_text(table(rows), encoding="utf-8", newline="")
        start = cpu_seconds()
        results = handfit.grade(folder, report).students
        grading = cpu_seconds() - start
        short = sum(result.status != "graded" or result.score < result.max_score for result in results)
        return exporting, grading, report.stat().st_size / 1e6, short


if __name__ == "__main__":
    print("| Service | Students | Export, CPU | Grade, CPU | Report | Faultless, marks lost |")
    print("|---|---|---|---|---|---|")
    for title, service in SERVICES.items():
        for students in map(int, sys.argv[1:] or (500, 2000, 4000)):
            figures = "{:.1f} s | {:.1f} s | {:.1f} MB | {}".format(*timed(service, students))
            print(f"| {title.title()} | {students:,} | {figures} |", flush=True)
