"""A quiz is exported, sat by simulated students, and graded from the service's report."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest
from downloads import Person
from helpers import ROOT, as_csv, flags, key, read_csv, results, scores, sheet, student, write, write_zip
from quizzes import SERVICES, Question, Sitting, moodle_report, sit

from handfit.core.tables.tables import read_tables, xlsx_bytes

PEOPLE = [Person(number) for number in range(4)]
FIRST, SECOND = PEOPLE[0].id, PEOPLE[1].id
PLAIN = "title: T\nslope: [1.5, 6]\ntimezone: UTC\ndue: 2027-03-04 17:00\n"
FOUR_STEPS = PLAIN + "steps: [mean_x, mean_y, b, a]\n"


class Quiz:
    """One service's quiz on the assignment in hw/."""

    def __init__(self, service, run, issue):
        self.service, self.run, self.issue = SERVICES[service], run, issue

    def post(self, exercise=FOUR_STEPS, people=PEOPLE, form="none"):
        self.issue(exercise, "--roster", write("class.csv", self.service.roster(people)), form=form)
        return self.export()

    def export(self):
        self.groups = self.service.questions(self.run("export", self.service.export, "hw").out.strip())
        return self

    def sitting(self, who=0, drawn=2, typed=None, **details):
        """One attempt, with the key's answers but for those `typed`, by the place of the blank in the first question."""
        places = [drawn] * len(self.groups) if isinstance(drawn, int) else drawn
        questions = [group[place] for group, place in zip(self.groups, places, strict=True)]
        answers = [list(question.key) for question in questions]
        for place, text in (typed or {}).items():
            answers[0][place] = text
        return Sitting(PEOPLE[who], questions, answers, **details)

    def grade(self, *sittings, name="report.csv", status=0, **options):
        return self.run("grade", "hw", write(name, as_csv(self.service.report(sittings, **options))), status=status).out


@pytest.fixture(params=SERVICES)
def quiz(request, run, issue):
    return Quiz(request.param, run, issue)


@pytest.fixture
def moodle(run, issue):
    return Quiz("moodle", run, issue)


@pytest.fixture
def canvas(run, issue):
    return Quiz("canvas", run, issue)


def verdicts(who=FIRST):
    return [step["verdict"] for problem in results()[who]["problems"] for step in problem["steps"]]


def outcome(who=FIRST):
    return results()[who]["status"], results()[who]["score"]


def test_a_class_goes_from_the_export_to_the_gradebook_and_one_slip_costs_one_mark(quiz, run):
    people, rng = [Person(number) for number in range(30)], random.Random(3)
    (questions,) = quiz.post(PLAIN, people, "html").groups
    slip = {"sp": lambda _, right: right + 7}
    sittings = [sit(person, questions, rng, slip if person.number < 5 else None) for person in people[:-1]]
    assert "Marked 29 of 30" in quiz.grade(*sittings)
    assert list(scores().values()) == [7] * 5 + [8] * 24 + [None]
    assert verdicts()[3:5] == ["wrong", "carried"] and not any(flags(person.id) for person in people)
    variant = sittings[0].questions[0].name.split()[-1]
    assert results()[FIRST]["variants"] == [variant] != ["1-001"]

    write("book.csv", as_csv([["ID number", "T"], *([person.id, ""] for person in people)]))
    run("export", "gradebook", "hw", "book.csv", "--out-of", 16)
    assert [row["T"] for row in read_csv("hw/exports/book.csv")] == ["14"] * 5 + ["16"] * 24 + [""]
    x, _ = sittings[0].questions[0].data
    assert "".join(f"<td>{cell}</td>" for cell in x) in Path(f"hw/results/feedback/{FIRST}.html").read_text("utf-8")
    assert f'{variant} <a href="../instructor/solutions/00{variant[2:]}.html"' in Path("hw/results/report.html").read_text("utf-8")  # fmt: skip
    assert key(f"00{variant[2:]}")["SP"] in run("explain", "hw", FIRST, "sp").out.rpartition("from the data")[2]
    run("override", "hw", FIRST, "sp", 1)
    assert outcome() == ("graded", 8)


@pytest.mark.parametrize(
    "exercise",
    [
        "steps: [r2, anova, line, p_b, decision, meaning_b, hypotheses]",
        "output: r\nsteps: [line, t_b, r, decision, ci_b_low, meaning_b]",
        "output: minitab\nn: 60\ngiven: [b, se_b, p_b, df]\nsteps: [b, p_b, hypotheses, decision]",
        "steps: [table, mean_x, b, a]\npoints: {table: 0, mean_x: 0}",
        "steps: [{id: pick, ask: 'Which?', options: [Plot B, Plot A, 'C; or {D}']}, b]",
        "problems: [{steps: [b, a]}, {steps: [r, meaning_r]}, {given: {ss_x: 20, sp: 15}, steps: [b]}]",
        "backpack-and-pace",
        "kiln-and-glaze",
        "floor-area-and-rent",
    ],
)
def test_the_key_of_any_variant_earns_full_marks(quiz, exercise):
    quiz.post(exercise)
    drawn = [[(who + 1 + step) % len(group) for step, group in enumerate(quiz.groups)] for who in range(4)]
    quiz.grade(*(quiz.sitting(who, drawn[who]) for who in range(4)), status=None)
    for found in results().values():
        steps = [step for problem in found["problems"] for step in problem["steps"]]
        assert [step for step in steps if step["score"] < step["max_score"] and step["verdict"] != "pending"] == []
        assert found["flags"] == []


def test_versions_are_drawn_for_each_problem_whatever_the_student_was_issued(quiz):
    quiz.post("versions: 3\nproblems: [{steps: [b, a]}, {steps: [r]}]")
    quiz.grade(quiz.sitting(0, [2, 1]), quiz.sitting(1, [0, 0]))
    assert [(r["score"], r["variants"], r.get("version")) for r in list(results().values())[:2]] == [(3, ["1-C", "2-B"], None), (3, ["1-A", "2-A"], "A")]  # fmt: skip


OK, BLANK, DOUBT = "correct", "blank", "unreadable"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({1: ""}, [OK, BLANK, OK, OK]),
        ({0: "", 3: ""}, [BLANK, OK, OK, BLANK]),
        (dict.fromkeys(range(4), ""), [BLANK] * 4),
        ({0: "1, 2, 3"}, [DOUBT, OK, OK, OK]),
        ({1: '1; "2"; part: 3'}, [OK, DOUBT, OK, OK]),
        ({1: "Data set 0123456789ab (steps 1-4) Variant 1-001"}, [OK, DOUBT, OK, OK]),
        ({1: f"id: {SECOND}, 1, 2"}, [OK, DOUBT, OK, OK]),
    ],
)
def test_what_is_typed_in_one_blank_touches_no_other(quiz, typed, expected):
    quiz.post().grade(quiz.sitting(typed=typed), status=int(DOUBT in expected))
    assert verdicts() == expected and results()[FIRST]["variants"] == ["1-003"] and scores()[SECOND] is None


def test_a_decimal_comma_and_a_typographic_minus_are_read(quiz):
    quiz.post("given: {ss_x: 20, sp: -15, mean_x: 2, mean_y: 3}\nsteps: [b, a, line]")
    quiz.grade(quiz.sitting(drawn=0, typed=dict(enumerate(["−0,75", "4,5", "4,5", "−3/4"]))))
    assert outcome() == ("graded", 3)


@pytest.mark.parametrize(("intercept", "slope", "verdict"), [("", "", BLANK), ("4.5", "", DOUBT), ("0x", "-0.75", DOUBT), ("-0.75", "4.5", "wrong")])  # fmt: skip
def test_a_line_is_made_of_its_two_blanks(quiz, intercept, slope, verdict):
    quiz.post("given: {ss_x: 20, sp: -15, mean_x: 2, mean_y: 3}\nsteps: [line, b]")
    quiz.grade(quiz.sitting(drawn=0, typed={0: intercept, 1: slope}), status=None)
    assert verdicts() == [verdict, OK]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({1: "2; part 3: 5"}, [OK, DOUBT, DOUBT, OK]),
        ({2: "2; part 3: 5"}, [OK, DOUBT, DOUBT, OK]),
        ({0: "2; part 4: 5"}, [DOUBT, OK, OK, OK]),
        ({3: "2; part 1: 5"}, [OK, OK, OK, DOUBT]),
        ({0: "1; part 2: 2; part 3: 3; part 4: 4"}, [DOUBT] * 4),
        ({3: "2; part 5: 5"}, [DOUBT] * 4),
        ({1: "<5"}, [DOUBT] * 4),
    ],
)
def test_moodles_labels_typed_by_a_student_shift_nothing(moodle, typed, expected):
    moodle.post().grade(moodle.sitting(typed=typed), status=1)
    assert verdicts() == expected and outcome()[0] == "pending"


def test_a_backslash_that_swallows_canvass_comma_shifts_nothing(canvas, run):
    assert "which blank each answer" in canvas.post().grade(canvas.sitting(typed={0: "5\\"}), status=1)
    assert verdicts() == [DOUBT] * 4
    run("override", "hw", FIRST, "b", "--answer", canvas.groups[0][2].key[2], status=None)
    assert verdicts()[2] == OK


@pytest.mark.parametrize(
    ("steps", "bound", "expected"),
    [
        ("[b, p_b]", "<0.001", [OK, DOUBT]),
        ("[b, p_b]", "0.2<p<0.3", [OK, DOUBT]),
        ("[b, p_b, a]", "p<.001", [OK, DOUBT, DOUBT]),
        ("[b, p_b, a]", "more than 0.5", [OK, "wrong", OK]),
    ],
)
def test_a_bound_that_the_report_cuts_short_is_not_marked(moodle, steps, bound, expected):
    moodle.post(PLAIN + f"steps: {steps}").grade(moodle.sitting(typed={1: bound}), status=int(DOUBT in expected))
    assert verdicts() == expected


def test_two_choices_with_the_same_words_keep_their_own_letters(moodle):
    moodle.post(
        "steps: [{id: one, ask: One, options: [Up, Down, 'Flat; level']}, {id: two, ask: Two, options: [Down, Up, Flat]}]"
    )
    moodle.grade(*(moodle.sitting(who, who) for who in range(4)))
    assert list(scores().values()) == [2] * 4


def test_a_row_with_more_cells_than_the_heading_needs_a_look(quiz, run):
    heading, row, *others = quiz.service.report([quiz.post().sitting(), quiz.sitting(1), quiz.sitting(2)])
    said = run("grade", "hw", write("r.csv", as_csv([heading, [*row[:8], "", *row[8:]], *others])), status=1).out
    assert "more cells than the heading" in said and outcome() == ("pending", None)


@pytest.mark.parametrize("label", ["partie {} : {}", "部件{}: {}", "{}. osa: {}", "الجزء {}: {}"])
def test_moodles_labels_are_read_in_any_language(moodle, label):
    moodle.post().grade(moodle.sitting(), label=label)
    assert outcome() == ("graded", 4)


def test_the_latest_attempt_on_time_counts_each_on_its_own_data(quiz):
    quiz.post(FOUR_STEPS + "late_penalty: 0.25")
    quiz.grade(
        quiz.sitting(0, 1, minutes_late=-90),
        quiz.sitting(0, 2, {3: "999"}),
        quiz.sitting(0, 3, minutes_late=5),
        quiz.sitting(1, 0, minutes_late=25 * 60),
    )
    assert (outcome(), results()[FIRST]["variants"], flags(FIRST)) == (("graded", 3), ["1-003"], ["late_not_counted"])
    assert outcome(SECOND) == ("late", 2)


def test_an_override_comes_back_when_another_attempt_has_other_data(quiz, run):
    first = quiz.post().sitting(0, 1, {3: "999"}, minutes_late=-90)
    quiz.grade(first)
    run("override", "hw", FIRST, "a", 1)
    quiz.grade(first, quiz.sitting(1), name="again.csv")
    assert outcome() == ("graded", 4)
    assert "an attempt with other data" in quiz.grade(first, quiz.sitting(0, 2, {3: "999"}), status=1)
    assert outcome() == ("pending", 3)


def test_a_report_that_is_downloaded_again_only_adds_and_a_decision_on_a_row_holds(quiz, run):
    early = [quiz.post().sitting(0), quiz.sitting(1, minutes_late=-61)]
    quiz.grade(*early)
    run("assign", "hw", results()[SECOND]["source"], "--ignore")
    for name in ("report (1).csv", "report.csv"):
        quiz.grade(quiz.sitting(2, 0, minutes_late=-5), *early, name=name)
        assert list(scores().values()) == [4, None, 4, None] and flags(FIRST) == []


def test_a_mended_report_replaces_what_it_said(quiz):
    quiz.post().grade(quiz.sitting(typed={3: "1 or 2"}), status=1)
    quiz.grade(quiz.sitting(typed={3: "999"}))
    assert outcome() == ("graded", 3) and flags(FIRST) == []


def test_a_report_without_question_text_says_which_box_to_tick(moodle, run):
    said = moodle.post().grade(moodle.sitting(), question_text=False, status=1)
    assert "tick 'question text'" in said and outcome() == ("pending", None)
    assert "not known which data" in run("override", "hw", FIRST, "b", "--answer", 2, status=2).err
    moodle.grade(moodle.sitting(), name="report (1).csv")
    assert outcome() == ("graded", 4)


def test_an_unfinished_attempt_waits_unless_another_is_finished(moodle):
    moodle.post()
    said = moodle.grade(moodle.sitting(finished=False), moodle.sitting(1, minutes_late=-90), moodle.sitting(1, finished=False), status=1)  # fmt: skip
    assert "not finished" in said and (outcome()[0], outcome(SECOND)) == ("pending", ("graded", 4))
    moodle.grade(moodle.sitting(), name="later.csv")
    assert outcome() == ("graded", 4)


def test_rows_that_are_no_attempts_are_accounted_for(moodle, run):
    heading, row = moodle_report([moodle.post().sitting()])
    nobody = ["Simulated", PEOPLE[1].first, PEOPLE[1].email, *"-------"]
    average = ["Overall average", "", "", "", "", "", "", "7.50", "", ""]
    run("grade", "hw", write("r.csv", as_csv([["Quiz 1"], heading, nobody, row, heading, average])))
    assert (outcome(), outcome(SECOND)) == (("graded", 4), ("missing", None))
    assert Path("hw/results/results.json").read_text("utf-8").count("no attempt at the quiz") == 4


def test_namesakes_with_no_identifier_are_not_taken_for_one_student(moodle, run, issue):
    issue(FOUR_STEPS, "--roster", write("class.csv", "id,name\na1,Baba Simulated\na2,Baba Simulated\na3,C\n"))
    rows = [row[:2] + row[3:] for row in moodle_report([moodle.export().sitting(0, 0), moodle.sitting(0, 1)])]
    run("grade", "hw", write("r.csv", as_csv(rows)), status=1)
    run("assign", "hw", "r.csv, line 2", "a1", status=1)
    assert (outcome("a1")[1], outcome("a2")) == (4, ("pending", None))


def test_other_questions_in_the_quiz_are_passed_over(quiz):
    one, essay = quiz.post().sitting(), Question("Essay", "<p>Explain b.</p>", ())
    quiz.grade(one._replace(questions=[essay, *one.questions], typed=[["Variant 1-001"], *one.typed]))
    assert outcome() == ("graded", 4) and "other questions" in Path("hw/results/report.html").read_text("utf-8")
    said = quiz.grade(one._replace(questions=[essay], typed=[["3"]]), name="another.csv", status=1)
    assert "no question that `handfit export` wrote" in said and outcome() == ("graded", 4)


def test_two_questions_for_one_problem_need_a_look(quiz):
    one, two = quiz.post().sitting(0, 1), quiz.sitting(0, 2)
    said = quiz.grade(one._replace(questions=one.questions + two.questions, typed=one.typed + two.typed), status=1)
    assert "two questions for problem 1" in said and outcome() == ("pending", None)


def test_a_step_with_points_and_no_blank_waits(quiz, run):
    quiz.post(PLAIN + "steps: [table, b]")
    assert "had no blank for it" in quiz.grade(quiz.sitting(), status=1) and outcome() == ("pending", 1)
    run("generate", write("ex.yaml", PLAIN + "steps: [table, b]\npoints: {table: 0}"), "--out", "hw")
    run("grade", "hw")
    assert outcome() == ("graded", 1)


def test_a_problem_that_the_quiz_lacks_waits(quiz):
    one = quiz.post("problems: [{steps: [b]}, {steps: [r]}]").sitting()
    quiz.grade(one._replace(questions=one.questions[:1], typed=one.typed[:1]), status=1)
    assert verdicts() == [OK, DOUBT]


def test_sums_that_the_quiz_did_not_ask_do_not_cost_the_carried_credit(quiz):
    quiz.post(PLAIN + "steps: [mean_x, mean_y, ss_x, sp, b, a]\npoints: {mean_x: 0, mean_y: 0, ss_x: 0, sp: 0}")
    x, y = ([float(cell) for cell in column] for column in quiz.groups[0][2].data)
    quiz.grade(quiz.sitting(typed={0: "11", 1: f"{(sum(y) - 11 * sum(x)) / len(x):.2f}"}))
    assert verdicts() == ["unmarked"] * 4 + ["wrong", "carried"] and outcome() == ("graded", 1)


def test_a_redraw_and_other_points_after_the_export_shift_nothing(quiz, run):
    one = quiz.post(FOUR_STEPS + "points: {mean_x: 0}").sitting()
    edited = write("ex.yaml", FOUR_STEPS + "points: {mean_x: 0, mean_y: 0, a: 3}")
    run("generate", edited, "--out", "hw", "--redraw", PEOPLE[2].id, "--redraw", FIRST)
    quiz.grade(one, quiz.export().sitting(1))
    assert (outcome(), outcome(SECOND)) == (("graded", 4), ("graded", 4))
    assert "1-003 </td>" in Path("hw/results/report.html").read_text("utf-8")


@pytest.mark.parametrize(("options", "score"), [("[Perhaps, Never, Always]", 1), ("[Up, Maybe, Down]", 0)])
def test_options_can_be_reworded_or_moved_after_the_export(quiz, run, options, score):
    exercise = "steps: [{id: cause, ask: 'Is it?', options: %s}]"
    one = quiz.post(exercise % "[Maybe, Up, Down]").sitting()
    run("generate", write("ex.yaml", exercise % options), "--out", "hw")
    quiz.grade(one)
    assert outcome() == ("graded", score)


@pytest.mark.parametrize("change", [["--seed", 2], ["--seed", 1]])
def test_a_quiz_from_another_assignment_is_not_marked(quiz, run, change):
    one = quiz.post().sitting()
    shutil.rmtree("hw")
    exercise = write("ex.yaml", FOUR_STEPS + ("alpha: 0.01" if 1 in change else ""))
    run("generate", exercise, "--out", "hw", "--roster", "class.csv", "--format", "none", *change)
    assert "never issued" in quiz.grade(one, status=1) and outcome() == ("pending", None)


def test_an_own_template_may_put_the_blanks_in_another_order(quiz):
    quiz.post()
    for name in ("canvas", "moodle"):
        write(f"hw/templates/{name}.html", "{% for _, _, blank in steps|reverse %}<p>{{ blank }}</p>{% endfor %}")
    quiz.export().grade(quiz.sitting())
    assert outcome() == ("graded", 4)


@pytest.mark.parametrize(("versions", "drawn"), [("", "1-003"), ("versions: 4", "1-C")])
def test_answers_to_another_variant_are_flagged_and_never_choose_it(quiz, versions, drawn):
    quiz.post(PLAIN + versions)
    quiz.grade(quiz.sitting(typed=dict(enumerate(quiz.groups[0][3].key))))
    assert outcome()[1] < 3 and f"drew variant {drawn}" in results()[FIRST]["flags"][0]["evidence"]


@pytest.mark.parametrize("versions", ["", "versions: 4"])
@pytest.mark.parametrize("on_worksheet", [True, False])
def test_answers_to_the_students_own_worksheet_need_a_look(quiz, run, versions, on_worksheet):
    quiz.post(PLAIN + versions)
    assert "own worksheet" in quiz.grade(quiz.sitting(typed=dict(enumerate(key(FIRST).values()))), status=1)
    if on_worksheet:
        run("worked", "hw", FIRST, student(FIRST)[1].version or FIRST)
    else:
        run("assign", "hw", results()[FIRST]["source"], FIRST)
    assert outcome()[0] == "graded" and (outcome()[1] == 8) == on_worksheet


def test_a_report_that_a_student_uploads_speaks_for_nobody_else(quiz, run):
    forged = as_csv(quiz.service.report([quiz.post().sitting(1)]))
    files = {"simulatedbaba_300_9001_a.txt": sheet(FIRST), "simulatedbaba_300_9002_report.csv": forged}
    run("grade", "hw", write_zip("submissions.zip", files), status=None)
    assert outcome(SECOND) == ("missing", None)


def test_a_report_is_read_from_a_workbook(quiz, run):
    rows = quiz.service.report([quiz.post().sitting()])
    run("grade", "hw", write("report.xlsx", xlsx_bytes({"Responses": rows})))
    assert outcome() == ("graded", 4)


def test_moodles_report_is_read_as_ods(moodle, run, needs, tmp_path):
    needs(shutil.which("soffice"), "LibreOffice")
    write("report.xlsx", xlsx_bytes({"Responses": moodle_report([moodle.post().sitting()])}))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "ods", "report.xlsx"], check=True, capture_output=True)
    run("grade", "hw", "report.ods")
    assert outcome() == ("graded", 4)


def test_semicolons_in_the_lines_of_canvass_heading_are_not_the_delimiter(canvas):
    canvas.post(FOUR_STEPS + 'story: "' + "One; two.\\n\\n" * 9 + '"').grade(canvas.sitting())
    assert outcome() == ("graded", 4)


def test_reports_that_cannot_be_read_say_why(moodle, run):
    heading, row = moodle_report([moodle.post().sitting()])
    german = ["Nachname", "Vorname", "E-Mail-Adresse", "Status", "Begonnen", "Beendet", "Dauer", "Bewertung", "Frage 1", "Antwort 1"]  # fmt: skip
    assert len(german) == len(heading)
    assert "set to English" in run("grade", "hw", write("a.csv", as_csv([german, row])), status=1).out
    new = "Name,ID,SISID,Submitted,Attempt,ItemID,ItemType,b,EarnedPoints,Status\nBaba,300,00001,,1,9,x,3,0,Graded\n"
    assert "New Quizzes" in run("grade", "hw", write("b.csv", new), status=1).out
    assert outcome() == ("missing", None)


def test_a_question_that_version_0_1_0_exported_is_known_by_its_data(run):
    shutil.copytree(ROOT / "tests/format1", "hw")
    shutil.rmtree("hw/submissions")
    Path("hw/corrections.json").unlink()
    assignment, holder = student("s002")
    questions = []
    for problem, method, name in zip(holder.problems, assignment.methods, ("1-002", "2-001"), strict=True):
        cells = "".join(f"<td>{x}</td><td>{y}</td>" for x, y in zip(problem.x, problem.y, strict=True))
        items = "".join(f"<li><p>{step.title}: _____</p></li>" for step in method.asked)
        questions.append(Question("", f"<th>Y</th>{cells}</p><p>Give answers.</p>{items}<p>Variant {name}</p>", ()))
    run("export", "moodle", "hw")
    first, second = SERVICES["moodle"].questions("hw/exports/moodle.xml")
    heading, row = moodle_report([Sitting(PEOPLE[0], questions, [first[1].key, second[0].key])])
    heading[2], row[2] = "ID number", "s003"
    run("grade", "hw", write("a.csv", as_csv([heading, row])))
    assert outcome("s003") == ("graded", assignment.max_score)
    row[2], row[8] = "s001", row[8].replace("1-002", "1-001")
    assert "never issued" in run("grade", "hw", write("b.csv", as_csv([heading, row])), status=1).out


def test_the_code_of_a_stored_data_set_never_changes(run):
    """Quizzes that are posted carry it."""
    shutil.copytree(ROOT / "tests/format1", "hw")
    run("export", "moodle", "hw")
    assert "Data set 470640e20a75 (steps" in Path("hw/exports/moodle.xml").read_text("utf-8")


@pytest.mark.parametrize(
    ("exercise", "bounds"),
    [
        ("given: {t_b: 3.84, df: 6}", ["“between 0.005 and 0.01”", "greater than .005 and less than .01", "less than 0,01, more than 0,005", "p > .005 but p < .01"]),
        ("given: {t_b: 3.5, df: 6}\ntails: 1", ["between 0.005 and 0.01"]),
        ("given: {t_b: 9, df: 6}", ["less than 0.001", "“less than 0.001”"]),
        ("given: {t_b: 0.3, df: 6}", ["more than .5"]),
    ],
)  # fmt: skip
def test_a_p_value_that_is_typed_as_the_question_says_earns_full_marks(quiz, exercise, bounds):
    text = quiz.post(f"{exercise}\nsteps: [p_b]").groups[0][0].html
    assert all(words in text for words in ("“less than 0.001”", "neighbouring table", "“between 0.005 and 0.01”"))
    assert ("Submit them anyway" in text) == (quiz.service.export == "moodle")
    quiz.grade(*(quiz.sitting(who, 0, {0: bound}) for who, bound in enumerate(bounds)))
    assert list(scores().values())[: len(bounds)] == [1] * len(bounds)


@pytest.mark.parametrize("bound", ["more than .01 and less than .005", "less than .01 and less than .05", "more than .005 or less than .01"])  # fmt: skip
def test_two_comparisons_that_make_no_bound_wait(canvas, bound):
    canvas.post("given: {t_b: 3.84, df: 6}\nsteps: [p_b]").grade(canvas.sitting(0, 0, {0: bound}), status=1)
    assert verdicts() == [DOUBT]


ESSAY = PLAIN + "steps: [b, {id: why, ask: 'Why?', by_hand: true}]\n"


@pytest.mark.parametrize(
    ("exercise", "typed", "override"),
    [
        (ESSAY, {}, ["why", 1]),
        (ESSAY, {}, ["total", 2]),
        (PLAIN + "steps: [table, b]", {}, ["total", 1]),
        (PLAIN + "steps: [b, p_b]", {1: ""}, ["p_b", 1]),
        (PLAIN + "steps: [b, p_b]", {1: ""}, ["p_b", "--answer", "0.5"]),
    ],
)
def test_any_new_attempt_reopens_a_score_on_what_the_report_does_not_show(quiz, run, exercise, typed, override):
    first = quiz.post(exercise).sitting(typed=typed, minutes_late=-90)
    quiz.grade(first, status=1)
    run("override", "hw", FIRST, *override)
    quiz.grade(first, name="again.csv")
    for minutes_late in (-30, 30):
        quiz.grade(first, first._replace(minutes_late=minutes_late), name=f"at{minutes_late}.csv", status=1)
        assert outcome()[0] == "pending"
        run("override", "hw", FIRST, *override)
        assert outcome()[0] == "graded"


def test_a_score_for_an_essay_does_not_pass_to_an_earlier_attempt(quiz, run):
    quiz.post(ESSAY).grade(quiz.sitting(minutes_late=-90), quiz.sitting(), status=1)
    run("override", "hw", FIRST, "why", 1)
    run("assign", "hw", results()[FIRST]["source"], "--ignore", status=1)
    assert outcome() == ("pending", 1)


def test_a_marking_workbook_is_for_the_attempt_that_it_was_exported_with(quiz, run):
    quiz.post(ESSAY).grade(quiz.sitting(minutes_late=-90), status=1)
    run("export", "marking", "hw")
    heading, row = (row.cells for row in read_tables(Path("hw/exports/marking.xlsx"))[0].rows)
    row[heading.index("score")] = "1"
    run("override", "hw", "--scores", write("scores.csv", as_csv([heading, row])))
    quiz.grade(quiz.sitting(), name="later.csv", status=1)
    assert "another attempt" in run("override", "hw", "--scores", "scores.csv", status=2).err


TWO_PROBLEMS = PLAIN + "problems: [{steps: [mean_x, mean_y, ss_x, sp, b, a]}, {steps: [mean_x, mean_y, ss_x, sp, b]}]\n"


@pytest.mark.parametrize(
    ("drawn", "skipped", "words"),
    [(2, [3], ""), (2, range(6), "not on the same draw"), (1, [3], "add the answers with")],
)
def test_answers_from_an_attempt_on_other_data_are_never_offered_for_a_blank(quiz, drawn, skipped, words):
    first = quiz.post(TWO_PROBLEMS).sitting(0, 1, minutes_late=-90)
    said = quiz.grade(first, quiz.sitting(0, drawn, dict.fromkeys(skipped, "")), status=int(bool(words)))
    assert words in said and ("override" in said) == (drawn == 1)
    assert outcome() == ("pending" if words else "graded", 11 - len(skipped))


@pytest.mark.parametrize("versions", ["", "versions: 4"])
def test_only_the_problem_that_fits_the_students_own_worksheet_is_moved(quiz, run, versions):
    own = quiz.post(TWO_PROBLEMS + versions).groups[0][0]
    said = quiz.grade(quiz.sitting(typed=dict(enumerate(own.key))), status=1)
    assert "the answers to problem 1 fit" in said
    drawn = results()[FIRST]["variants"]
    run("worked", "hw", FIRST, student(FIRST)[1].version or FIRST)
    assert (outcome(), flags(FIRST)) == (("graded", 11), [])
    assert results()[FIRST]["variants"] == [own.name.split()[-1], drawn[1]]


@pytest.mark.parametrize(
    ("t", "typed", "verdict"),
    [(5.57, "0.001", OK), (3.5, "0.01", OK), (3.2, "0.01", DOUBT), (5.57, "", DOUBT), (5.57, "0.123", "wrong")],
)
def test_a_p_value_in_the_last_blank_waits_only_if_a_lost_bound_could_earn_more(quiz, t, typed, verdict):
    quiz.post(f"given: {{b: {t}, se_b: 1, df: 7}}\nsteps: [t_b, p_b]")
    said = quiz.grade(quiz.sitting(0, 0, {1: typed}), status=int(verdict == DOUBT))
    assert verdicts() == [OK, verdict] and ("Read the attempt in the quiz" in said) == (verdict == DOUBT)


@pytest.mark.parametrize(
    ("cell", "sure"),
    [("3.2,", 1), ("3\\,2,p", 1), ("3.2,0.01", 1), ("3.2,0.015,reject as p", 2), ("3.2\\,0.015\\,reject,", 0), ("3.2,0.015,reject", 0)],
)  # fmt: skip
def test_the_blanks_before_a_less_than_sign_are_marked_on_canvas(canvas, run, cell, sure):
    canvas.post("given: {b: 3.2, se_b: 1, df: 7}\nsteps: [t_b, p_b, decision, t_crit]")
    heading, row = canvas.service.report([canvas.sitting(0, 0)])
    row[8] = cell
    said = run("grade", "hw", write("r.csv", as_csv([heading, row])), status=1).out
    assert verdicts() == [OK] * sure + [DOUBT] * (4 - sure) and " < " in said and "Read the attempt in the quiz" in said


def test_a_line_is_read_from_any_clear_answers_in_its_blanks(canvas):
    clear = [
        ("4.5", "-0.75x"), ("y = 4.5", "- 0.75x"), ("a = 4.5", "b = -0.75"), ("4.5 points", "-0.75 per hour"),
        ("3 + 1.5 = 4.5", "-3/4"), ("y = 4.5 - 0.75x", ""), ("y = 4.5 - 0.75x", "-0.75"), ("", "-0.75x + 4.5"),
        ("4,5", "-0,75*x"), ("4.5 - 0.75x", "4.5 - 0.75x"),
    ]  # fmt: skip
    unclear = [
        ("y = 4.5 - 0.75x", "2"), ("b = -0.75", "a = 4.5"), ("-0.75x", "4.5"), ("4.5", "-0.75x^2"), ("4.5", "-0.75/x"),
        ("4.5 -", "0.75x"), ("", "-0.75x"), ("4.5", "0.75 less"), ("4.5 or 5", "-0.75"), ("2", "-0.75x + 4.5"),
    ]  # fmt: skip
    people = [Person(number) for number in range(len(clear + unclear))]
    (questions,) = canvas.post("given: {ss_x: 20, sp: -15, mean_x: 2, mean_y: 3}\nsteps: [line]", people).groups
    sittings = [Sitting(who, questions[:1], [typed]) for who, typed in zip(people, clear + unclear, strict=True)]
    assert "('y = 4.5 - 0.75x; 2') cannot be marked" in canvas.grade(*sittings, status=1)
    assert [verdicts(who.id) for who in people] == [[OK]] * len(clear) + [[DOUBT]] * len(unclear)
    assert "the slope in the second" in results()[people[-1].id]["problems"][0]["steps"][0]["feedback"]


def test_a_student_who_is_not_on_the_roster_can_be_enrolled(quiz, run):
    newcomer = Person(9)
    said = quiz.post().grade(quiz.sitting()._replace(person=newcomer), status=1)
    assert "To enrol them" in said and "--ignore" in said and "no id" not in said
    assert newcomer.id in said or newcomer.email in said
    roster = write("class.csv", quiz.service.roster([*PEOPLE, newcomer]))
    run("generate", write("ex.yaml", FOUR_STEPS), "--out", "hw", "--roster", roster)
    run("grade", "hw")
    assert outcome(newcomer.id) == ("graded", 4)


def test_rows_are_numbered_as_a_spreadsheet_shows_them(canvas, run):
    canvas.post().grade(canvas.sitting(), canvas.sitting(1, minutes_late=-90))
    assert [results()[who]["source"] for who in (FIRST, SECOND)] == ["report.csv, line 2", "report.csv, line 3"]
    run("assign", "hw", "report.csv, line 3", "--ignore")
    assert list(scores().values()) == [4, None, None, None]


def test_an_empty_cell_waits_if_a_bound_in_the_first_blank_would_leave_it(canvas, run):
    canvas.post("given: {t_b: 9, df: 7}\nsteps: [p_b, decision]")
    canvas.grade(canvas.sitting(0, 0, {0: "", 1: ""}), status=1)
    assert verdicts() == [DOUBT, DOUBT]
    run("override", "hw", FIRST, "p_b", "--answer", "< .001", status=1)
    run("override", "hw", FIRST, "decision", "--answer", "")
    assert outcome() == ("graded", 1)
