"""A Canvas quiz, as a QTI 1.2 zip: for each problem, a group that draws one question of blanks at random."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.exported import Exported, destination
from handfit.core.assignments.quiz_variants import Variant, blanks_of
from handfit.core.files import disk
from handfit.core.files.disk import PathLike
from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.formulas.rounding import fixed, minus
from handfit.core.model.choices import REJECT, RETAIN
from handfit.core.model.problem import is_bound, sign_and_number
from handfit.core.model.reference import Reference
from handfit.core.model.steps import Kind, Step
from handfit.generator.documents.quiz_questions import (
    QuestionWriter,
    left_out_notes,
    quiz_variants,
    xml_text,
)
from handfit.generator.regression.plots import Picture

NAME = "canvas-quiz.zip"
HOLDS_DATA = (NAME,)
SECONDS_EACH = 0.002
SERVICE = "Canvas"
MOST_QUESTIONS = 1000
"""For each problem. Canvas's report has two columns for each drawn question in every row, so it grows as a square."""
ESCAPES = {"[": "[\u2060"}
"""Canvas decodes an entity before it looks for blanks, but a word joiner stays, and cannot be seen."""
HINTS = {Kind.DECISION: f" (type “{REJECT}” or “{RETAIN}”)", Kind.MEANING: " (type the letter)"}
QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
DESCRIPTION = (
    "<p>Your answers are marked after the quiz has closed, with credit for steps that follow from an earlier error. "
    "Any score that Canvas shows before then is not your grade.</p>"
)
OWN_SCORE = (
    "Canvas's own score only counts the blanks whose text matches the key, so post this quiz's grades manually. "
    "The grade of record comes from giving `handfit grade` the quiz's Student Analysis. Keep it a Classic Quiz."
)


class Written(NamedTuple):
    """`accepted` has the texts that Canvas takes for right, by the name of each blank, in the order of the blanks."""

    html: str
    accepted: dict[str, list[str]]
    pictures: list[Picture]


def _writer(assignment: Assignment, own: Path | None) -> Callable[[Variant], Written]:
    write = QuestionWriter(assignment, "canvas.html", own)

    def written(variant: Variant) -> Written:
        question, key = write(variant), Reference(assignment.methods[variant.index], variant.problem)
        accepted: dict[str, list[str]] = {}

        def blanks(step: Step) -> str:
            boxes = []
            for part in blanks_of(key.method, step):
                name = f"blank{len(accepted) + 1:03}"
                accepted[name] = _spellings(key, part)
                boxes.append(f"[{name}]" if part is step else f"{part.name} [{name}]")
            return " ".join(boxes) + HINTS.get(step.kind, "")

        return Written(question.with_blanks(blanks, ESCAPES), accepted, question.pictures)

    return written


def _spellings(key: Reference, step: Step) -> list[str]:
    """The right answer, and other usual ways to type it. Canvas compares text, so 1.5 is not 1.50."""
    right = key.answer(step)
    if step.kind.is_choice:
        return [right]
    number = sign_and_number(right)[1]
    numbers = [number] if is_bound(right) else [number, fixed(key.number(step.id), max(0, key.decimals(step.id)))]
    numbers += [text.replace("0.", ".", 1) for text in numbers if text.lstrip("-").startswith("0.")]
    texts = [f"less than {text}" for text in numbers] if is_bound(right) else [*numbers, *map(minus, numbers)]
    return list(dict.fromkeys(texts))


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add the elements of a path such as `material/mattext`, one inside the other, and return the last."""
    *outer, last = path.split("/")
    for tag in outer:
        parent = SubElement(parent, tag)
    element = SubElement(parent, last, attributes)
    element.text = text and xml_text(text)
    return element


def _add_item(group: Element, ident: str, title: str, points: str, written: Written) -> None:
    """Canvas's report lists the answers in the order of the `response_lid` elements."""
    item = _add(group, "item", ident=ident, title=xml_text(title))
    metadata = _add(item, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", "fill_in_multiple_blanks_question"), ("points_possible", points)):
        field = _add(metadata, "qtimetadatafield")
        _add(field, "fieldlabel", label)
        _add(field, "fieldentry", entry)
    presentation, scoring = _add(item, "presentation"), _add(item, "resprocessing")
    _add(presentation, "material/mattext", written.html, texttype="text/html")
    _add(scoring, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    numbers = count(1001)
    for name, texts in written.accepted.items():
        response = _add(presentation, "response_lid", ident=f"response_{name}")
        _add(response, "material/mattext", name)
        choices, labels = _add(response, "render_choice"), [str(next(numbers)) for _ in texts]
        for label, text in zip(labels, texts, strict=True):
            _add(_add(choices, "response_label", ident=label), "material/mattext", text, texttype="text/plain")
        condition = _add(scoring, "respcondition")
        _add(condition, "conditionvar/varequal", labels[0], respident=f"response_{name}")
        _add(condition, "setvar", f"{100 / len(written.accepted):.2f}", varname="SCORE", action="Add")


def _add_group(section: Element, ident: str, title: str, points: str) -> Element:
    group = _add(section, "section", ident=ident, title=title)
    selection = _add(group, "selection_ordering/selection")
    _add(selection, "selection_number", "1")
    _add(selection, "selection_extension/points_per_item", points)
    return group


def _settings(ident: str, title: str, points: float) -> Element:
    """Students are not shown what Canvas makes of their answers, since it refuses many that earn marks."""
    quiz = Element("quiz", identifier=ident, xmlns=CANVAS)
    settings = {
        "title": title, "description": DESCRIPTION, "quiz_type": "assignment", "points_possible": f"{points:g}",
        "allowed_attempts": "1", "scoring_policy": "keep_latest", "shuffle_answers": "false",
        "hide_results": "always", "show_correct_answers": "false",
    }  # fmt: skip
    for tag, text in settings.items():
        _add(quiz, tag, text)
    return quiz


def _manifest(ident: str, questions: str, settings: str, pictures: Iterable[str]) -> Element:
    manifest = Element("manifest", identifier=f"{ident}_manifest", xmlns=PACKAGE)
    _add(manifest, "organizations")
    resources = _add(manifest, "resources")
    quiz = _add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    _add(quiz, "file", href=questions)
    _add(quiz, "dependency", identifierref=f"{ident}_settings")
    others = [(f"{ident}_settings", "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings)]
    others += [(f"{ident}_picture{number}", "webcontent", path) for number, path in enumerate(pictures, 1)]
    for identifier, kind, path in others:
        _add(_add(resources, "resource", identifier=identifier, type=kind, href=path), "file", href=path)
    return manifest


def _identifier(assignment: Assignment, variants: Sequence[Variant]) -> str:
    """Canvas overwrites a quiz that it has imported under the same identifier, so any other quiz gets another."""
    described = [assignment.title, [variant.code for variant in variants], [m.points for m in assignment.methods]]
    return "handfit" + sha256(repr(described).encode(errors="replace")).hexdigest()[:16]


def export_canvas_quiz(folder: PathLike, out: PathLike | None = None, *, progress: Progress = quietly) -> Exported:
    """A Canvas quiz, in which each student draws a data set at random. Import it as a "QTI .zip file".

    Give the quiz's Student Analysis to `handfit grade`. Canvas's own score only matches text.
    """
    assignment = Assignment.load(Path(folder))
    groups = quiz_variants(assignment, SERVICE, folder)
    notes = [OWN_SCORE, *left_out_notes(assignment, SERVICE)]
    if any(len(variants) > MOST_QUESTIONS for variants in groups.values()):
        notes.append(f"Each problem draws from its first {MOST_QUESTIONS:,} data sets, to keep Canvas's report small.")
        groups = {index: variants[:MOST_QUESTIONS] for index, variants in groups.items()}
    ident = _identifier(assignment, [variant for variants in groups.values() for variant in variants])
    make = partial(_writer, assignment.without_class(), Assignment.templates(Path(folder)))
    quiz = Element("questestinterop", xmlns=QTI)
    section = _add(_add(quiz, "assessment", ident=ident, title=xml_text(assignment.title)), "section", ident="root")
    points = {index: sum(assignment.methods[index].points.values()) for index in groups}
    pictures: dict[str, str] = {}
    for index, variants in groups.items():
        worth = f"{points[index]:g}"
        group = _add_group(section, f"{ident}_{index + 1}", f"Problem {index + 1}", worth)
        questions = in_parallel(make, variants, SECONDS_EACH, "Writing questions", progress)
        for variant, written in zip(variants, questions, strict=True):
            title = f"{assignment.exercises[index].title} {variant.name}"
            _add_item(group, f"{ident}_{variant.code}", title, worth, written)
            pictures |= {f"images/{picture.name}": picture.svg for picture in written.pictures}
    quiz_file, settings_file = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    documents = {
        "imsmanifest.xml": _manifest(ident, quiz_file, settings_file, pictures),
        quiz_file: quiz,
        settings_file: _settings(ident, assignment.title, sum(points.values())),
    }
    files = {name: tostring(root, "UTF-8", xml_declaration=True) for name, root in documents.items()}
    disk.replace(path := destination(folder, out, NAME), disk.zipped(files | pictures))
    return Exported(path, notes)
