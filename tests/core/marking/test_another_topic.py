"""A toy topic of three steps is read, marked, diagnosed and reported on from its declarations alone."""

from types import SimpleNamespace

import pytest
from helpers import parsed

from handfit.core.assignments.assignment import Assignment
from handfit.core.files.rendering import Renderer
from handfit.core.model.method import Method
from handfit.core.model.problem import Problem
from handfit.core.model.reference import Reference
from handfit.core.model.settings import Mode, Settings
from handfit.core.model.steps import JointMistake, Kind, Mistake, Route, Step, Summary
from handfit.generator.documents.quiz_questions import step_heading
from handfit.generator.exports._cloze import Cloze
from handfit.grader.answers.sheet_reading import read_sheet
from handfit.grader.answers.sheets import Answer
from handfit.grader.reports.class_report import class_report
from handfit.grader.results.hints import hints
from handfit.grader.results.records import StudentResult
from handfit.grader.results.scoring import mark_problem

BEFORE_AND_AFTER = Problem(("12", "15", "11", "18", "14", "16", "13"), ("19", "17", "24", "21", "23", "31", "25"))
STEPS = (
    Step("pupils", "number of pupils", "k", (Route("count(x)"),), kind=Kind.COUNT, summary=Summary.ROW_COUNT),
    Step(
        "gain", "total gain", "G", (Route("S(y - x)"), Route("S(y) - S(x)")),
        (Mistake("scores_added", "the scores added", "S(y + x)", "Take the first score from the second"),),
        summary=Summary.TOTAL,
    ),
    Step(
        "average", "mean gain", "g", (Route("gain / pupils"),),
        (Mistake("one_too_few", "dividing by one too few", "gain / (pupils - 1)", "Divide by all {pupils} pupils"),),
        (JointMistake("doubled", "a doubled total", "gain", lambda x, y, gain, _: [gain / 14], "{answer} counts each twice."),),
        summary=Summary.MEAN, other_labels=("average gain",),
    ),
)  # fmt: skip


def exercise(*asked, **settings):
    return SimpleNamespace(method=Method(STEPS, Settings(asked or ("pupils", "gain", "average"), **settings)))


# The gains add up to 61, and 61/7 is 8.714.
SHEETS = [
    ("pupils=7 gain=61 average=8.71", "correct correct correct", None, "Correct."),
    ("pupils=7 gain=61 average=8.7", "correct correct imprecise", None, "Your g = 8.7 is right as far as it goes, but has too few digits. Give 2 decimal places."),
    ("pupils=7 gain=61 average=9.3", "correct correct wrong", None, "Your g = 9.3 is not right. Use g = G/k. Your G and k are right."),
    ("pupils=7 gain=61 average=10.17", "correct correct wrong", "one_too_few", "Your g = 10.17 is G/(k − 1). Divide by all k pupils: g = G/k."),
    ("pupils=7 gain=61 average=8.17", "correct correct wrong", "digits_transposed", "Your g = 8.17 has two neighbouring digits the wrong way round."),
    ("pupils=7 gain=259 average=37", "correct wrong carried", "scores_added", "Your g = 37 follows correctly from your G = 259. You lose no further marks for it."),
    ("pupils=7 gain=64 average=9.14", "correct wrong carried", None, "Your g = 9.14 follows correctly from your G = 64. You lose no further marks for it."),
    ("pupils=7 gain=120 average=8.57", "correct wrong carried", "doubled", "Your g = 8.57 comes from the same error as your G = 120. You lose no further marks for it."),
    ("pupils=6 gain=46", "wrong carried", "row_omitted", "Your G = 46 comes from the same error as your k = 6. You lose no further marks for it."),
    ("average=37", "wrong", "scores_added", "Your g = 37 comes from working in which G is Σ(y + x). Take the first score from the second: G = the total of the y − x column."),
    ("gain= average=8or9", "blank unreadable", None, "'8or9' could not be read: it holds more than one number. Type one number, such as -12.34."),
]  # fmt: skip


@pytest.mark.parametrize(("answers", "verdicts", "mistake", "last_feedback"), SHEETS)
def test_it_is_marked_and_diagnosed(answers, verdicts, mistake, last_feedback):
    typed = parsed(answers)
    steps = mark_problem(exercise(*typed), BEFORE_AND_AFTER, typed).steps
    assert [step.verdict for step in steps] == verdicts.split()
    assert next((step.mistake for step in steps if step.mistake), None) == mistake
    assert steps[-1].feedback == last_feedback


def test_its_mistakes_have_plain_names():
    found = mark_problem(exercise("average", shows_formulas=False), BEFORE_AND_AFTER, {"average": "10.17"}).steps[0]
    assert found.feedback == "Your g = 10.17 comes from a known mistake: dividing by one too few."


def test_the_class_report_names_its_steps_and_mistakes():
    toy, sheets = exercise(), ["pupils=7 gain=120 average=8.57", "pupils=7 gain=61 average=10.17"]
    problems = [mark_problem(toy, BEFORE_AND_AFTER, parsed(sheet)) for sheet in sheets]
    results = [StudentResult(f"s{number}", "", 3, (problem,)) for number, problem in enumerate(problems)]
    page = class_report(Renderer("html"), Assignment("Gains", (toy,)), results, [], [], {})
    assert all(words in page for words in ("step 2 (total gain)", "a doubled total", "dividing by one too few"))


@pytest.mark.parametrize(("typed", "verdict"), [("the gain is 61", "correct"), ("the slope is 61", "unreadable")])
def test_an_answer_may_name_its_own_step(typed, verdict):
    assert mark_problem(exercise("gain"), BEFORE_AND_AFTER, {"gain": typed}).steps[0].verdict == verdict


def test_its_sheet_is_read_by_its_own_labels():
    sheet = read_sheet("k: 7\nTotal gain = 61\naverage gain: 8.71\nslope: 2", [exercise().method])
    assert sheet.typed == [{"pupils": "7", "gain": "61", "average": "8.71"}]
    assert [line.text for line in sheet.strays] == ["slope: 2"]


def test_it_has_a_key_hints_and_quiz_blanks():
    method = exercise(mode=Mode.PRACTICE).method
    key = Reference(method, BEFORE_AND_AFTER)
    assert [key.answer(step) for step in method.asked] == ["7", "61", "8.71"]
    assert hints(key, method.steps["average"], {"gain": Answer("60")}) == [
        "You need G and k.",
        "g = G/k.",
        "With your numbers: g = 60/k",
        "Answer: g = G/k = 61/7 ≈ 8.71",
    ]
    assert step_heading(method, method.asked[-1]) == ("Mean gain", "g = G/k")
    blank = Cloze(method, BEFORE_AND_AFTER, 1).blank(method.asked[-1])
    assert blank.startswith("{1:NUMERICAL:=8.71:0.005~") and "Divide by all k pupils" in blank
