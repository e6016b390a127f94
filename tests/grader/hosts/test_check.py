import base64
import os
import re
import subprocess
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import key, scores, sheet, write

CHOICES = "steps: [b, a, t_b, decision, meaning_b]\n"


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", check=False, **options)


def test_check_gives_feedback_but_no_answers(run, issue):
    issue(count=1)
    right = key("s001")
    out = run("check", write("a.txt", sheet("s001", SP="", b="", a="123.45", t="2 or 3") + "slpe: 4\n"), status=1).out
    assert (
        "Your a = 123.45 is not right" in out
        and "more than one answer" in out
        and "slpe: 4" in out
        and "Score: 4 of 8" in out
    )
    assert not any(re.search(rf"(?<![\d.]){re.escape(right[label])}(?![\d])", out) for label in ("SP", "a", "t"))
    assert "answers are not shown" in run("check", "a.txt", "--answers", status=2).err


def test_a_graded_check_cannot_tell_a_right_choice_from_a_wrong_one(run, issue):
    issue(CHOICES, count=1)
    outs = set()
    for decision, letter in (("reject", "A"), ("retain", "B"), ("reject", "C"), ("retain", "D")):
        out = run("check", write("a.txt", sheet("s001", **{"decision": decision, "meaning of slope": letter}))).out
        outs.add(out.replace(decision, "").replace(f"slope: {letter}", ""))
    assert (
        len(outs) == 1 and "3 of 3 points. That leaves out 2 points for answers that are not marked here" in outs.pop()
    )
    carried = zlib.decompress(base64.urlsafe_b64decode(Path("a.txt").read_text("utf-8").split()[-1]))
    assert not re.search(b"options|seed|slope", carried)


def test_practice_shows_all_and_an_exam_nothing(run, issue):
    issue(CHOICES + "mode: practice\n", count=1)
    out = run("check", write("a.txt", sheet("s001", a="")), "--answers", status=1).out
    assert f"Answer: {key('s001')['a']}" in out and "Score: 4 of 5" in out
    issue(CHOICES + "mode: exam\n", count=1)
    assert "exam sheet" in run("check", "hw/students/s001/answers.txt", status=2).err
    assert "no self-check" in run("export", "selfcheck", "hw", status=2).err


def token(record):
    return "# handfit-check: " + base64.urlsafe_b64encode(zlib.compress(record.encode())).decode()


@pytest.mark.parametrize(
    "text",
    [
        "b: 1", "# handfit-check: abc", token("[]"), token(" " * 10**7), token('{"format": 1, "title": "", "exercises": [], "students": []}'),
        token('{"format": 1, "title": "", "exercises": [{}], "students": [{"id": "", "problems": [{"x": ["1"], "y": ["a"]}]}]}'),
    ],
    ids=range(6),
)  # fmt: skip
def test_a_sheet_without_its_line_gets_a_clear_error(run, text):
    assert "handfit-check:" in run("check", write("a.txt", text + "\nb: 2"), status=2).err


def test_grading_never_trusts_the_data_in_a_sheet(run, issue):
    issue(count=2)
    run("grade", "hw", write("a.txt", sheet("s002").replace("id: s002", "id: s001")), status=1)
    assert scores()["s001"] <= 2


def test_reports_for_ci_keep_typed_text_as_text(run, issue, monkeypatch):
    issue(CHOICES, count=1)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    text = sheet("s001", a="::error::100%##[group]<b>|[x](y)\x1b[2J")
    out = run("check", write("a.txt", text), "--github", "--junit", "r.xml", status=1).out
    (command,) = (line for line in out.splitlines() if line.strip().startswith("::"))
    line = text.splitlines().index("# Intercept") + 2
    assert command.startswith(f"::error file=a.txt,line={line},title=a%3A unreadable::") and "100%25" in command
    assert "##[" not in out and "\x1b" not in out
    assert r"\<b\>\|\[x\](y)" in Path("summary.md").read_text("utf-8")
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["5", "1", "2"]
    assert "<b>" in suite.find("testcase[@name='a']/failure").text


def test_junit_for_a_class_has_grades_total(run, issue):
    issue(count=2)
    run("grade", "hw", write("a.txt", sheet("s001", t="")))
    run("export", "junit", "hw")
    assert (
        ElementTree.parse("hw/exports/junit.xml").find(".//property[@name='score']").get("value")
        == "7"
        == str(scores()["s001"])
    )


def test_the_pytest_plugin_shows_a_test_for_each_step(issue):
    issue(CHOICES, count=1)
    write(
        "test_other.py",
        "import sys\ndef test_idle(): assert not [m for m in sys.modules if m.startswith('handfit.grader')]",
    )
    out = python("-m", "pytest", "--handfit", write("answers.txt", sheet("s001", a="999"))).stdout
    assert "1 failed, 2 passed, 2 skipped" in out and "Your a = 999 is not right" in out
    assert "1 passed in" in python("-m", "pytest").stdout


def test_check_starts_without_the_heavy_libraries(issue):
    issue(count=1)
    imported = python("-X", "importtime", "-m", "handfit", "check", write("a.txt", sheet("s001")))
    assert imported.returncode == 0 and not re.search(r"\b(numpy|scipy|jinja2|yaml|typst)\b", imported.stderr)


def test_a_closed_pipe_ends_quietly(issue):
    command = [sys.executable, "-m", "handfit", "solve", write("d.csv", "1,2\n2,4\n3,5\n")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_interrupt_ends_quietly_and_leaves_nothing(run, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("handfit.generator.documents.pdf_form.compile_pdf", interrupted)
    assert run("generate", "dwarfs", "--count", 2, "--out", "hw", status=130).err == ""
    assert list(Path().iterdir()) == []


def test_the_bare_command_says_what_to_do_first(run):
    assert "handfit demo" in run().out
    assert "No such command" in run("grde", status=2).err


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C to a Unix process group")
def test_an_interrupt_ends_a_job_on_every_core_quietly(run):
    script = (
        "import os, signal; from handfit.cli import main, terminal; from contextlib import nullcontext;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "terminal.progress = lambda: nullcontext(lambda *_: os.killpg(0, signal.SIGINT));"
        "main.main('generate study-time --count 3000 --out hw'.split())"
    )
    done = python("-c", script, start_new_session=True)
    assert (done.returncode, done.stderr, list(Path().iterdir())) == (130, "", [])
