"""A Moodle question bank: a cloze question for each data set, whose blanks accept the honest roundings."""

import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.assignments.quiz_variants import Variant
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.generator.documents.quiz_questions import (
    QuestionWriter,
    asks_probability,
    left_out_notes,
    quiz_variants,
    xml_text,
)
from handfit.generator.exports._cloze import Cloze, weight_scale
from handfit.generator.regression.plots import Picture

HOLDS_DATA = ("moodle.xml",)
SECONDS_EACH = 0.004
SERVICE = "Moodle"
ESCAPES = {"{": "&#123;"}
OWN_SCORE = (
    "Moodle marks each blank alone, so it gives no credit for following from an earlier error. For that credit, give "
    "`handfit grade` the quiz's Responses report, downloaded with the box 'question text' ticked."
)
BOUNDS = (
    "Students may give a p-value as a bound in words, which Moodle scores 0 and only `handfit grade` marks. "
    "Set the quiz to 'Deferred feedback', so that they can submit one."
)


def _writer(assignment: Assignment, own: Path | None) -> Callable[[Variant], tuple[str, list[Picture]]]:
    """A function that gives a question's text, and the pictures that it shows."""
    write, scale = QuestionWriter(assignment, "moodle.html", own), weight_scale(assignment.methods)

    def cloze_question(variant: Variant) -> tuple[str, list[Picture]]:
        question, cloze = write(variant), Cloze(assignment.methods[variant.index], variant.problem, scale)
        return question.with_blanks(cloze.blank, ESCAPES), question.pictures

    return cloze_question


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> ElementTree.Element:
    """Moodle wraps each text in an element of its own."""
    element = ElementTree.SubElement(parent, tag, attributes)
    ElementTree.SubElement(element, "text").text = xml_text(text)
    return element


def export_moodle(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """A Moodle question bank, with a cloze question for each data set.

    Each problem has a category. Draw one random question from each category into a quiz.
    """
    assignment = Assignment.load(Path(folder))
    make = partial(_writer, assignment.without_class(), Assignment.templates(Path(folder)))
    quiz = ElementTree.Element("quiz")
    for index, variants in quiz_variants(assignment, SERVICE, folder).items():
        names = [assignment.title, f"Problem {index + 1}"] if len(assignment.exercises) > 1 else [assignment.title]
        category = "/".join(["$course$/top", *(name.replace("/", "-") for name in names)])
        _add_text(ElementTree.SubElement(quiz, "question", type="category"), "category", category)
        written = in_parallel(make, variants, SECONDS_EACH, "Writing questions", progress)
        for variant, (text, pictures) in zip(variants, written, strict=True):
            question = ElementTree.SubElement(quiz, "question", type="cloze")
            _add_text(question, "name", f"{assignment.exercises[index].title} {variant.name}")
            body = _add_text(question, "questiontext", text, format="html")
            for picture in pictures:
                file = ElementTree.SubElement(body, "file", name=picture.name, path="/", encoding="base64")
                file.text = base64.b64encode(picture.svg.encode()).decode()
    ElementTree.indent(quiz)
    path = destination(folder, out, "moodle.xml")
    disk.replace(path, ElementTree.tostring(quiz, "UTF-8", xml_declaration=True))
    bounds = [BOUNDS] if any(map(asks_probability, assignment.methods)) else []
    return Exported(path, [OWN_SCORE, *bounds, *left_out_notes(assignment, SERVICE)])
