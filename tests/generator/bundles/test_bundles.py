"""Each CI bundle is really run, by a Python that cannot see the installed handfit."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from filling import filled
from helpers import key, scores, sheet, tree, write

import handfit

EXERCISE = "steps: [mean_x, mean_y, ss_x, sp, b, a, t_b, p_b]\n"
ROSTER = "id,name,email,github\n001,Simulated One,one@example.edu,sim-one\n002,Simulated Two,two@example.edu,one\n"
pytestmark = pytest.mark.skipif(os.name == "nt", reason="the bundles' scripts are for Linux runners")


@pytest.fixture
def shell(issue, tmp_path):
    """Run bash with a bare python3: the one in HANDFIT_RUNNER_PYTHON, or else this one without its packages."""
    issue(EXERCISE, "--roster", write("r.csv", ROSTER))
    python = os.environ.get("HANDFIT_RUNNER_PYTHON", sys.executable)
    write(tmp_path / "bin/python3", f'#!/bin/sh\nexec "{python}" -S "$@"\n').chmod(0o755)
    author = {
        f"GIT_{who}_{what}": "simulated@example.edu" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }

    def bash(script, cwd=".", status=0, **more):
        environment = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "HOME": str(tmp_path), **author, **more}
        done = subprocess.run(
            ["bash", "-ec", script], cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == status and "Traceback" not in done.stderr, done
        return done.stdout

    return bash


def half_right(who):
    """A sheet with one imprecise answer, if its t allows, and one wrong one."""
    return sheet(who, t=f"{float(key(who)['t']):.1f}", a="999")


@pytest.mark.parametrize(
    ("email", "files", "score", "words"),
    [
        ("ONE@example.edu", lambda: {"answers.txt": sheet("001")}, 8, "worksheet of 001"),
        ("one@example.edu", lambda: {"hw/my work.txt": sheet("001", a="999").encode("utf-16")}, 7, ""),
        ("one@example.edu", lambda: {"answers.txt": sheet("002")}, None, "worksheet of 001"),
        ("one@example.edu", lambda: {"a.txt": sheet("001"), "notes.txt": "b = 1"}, 8, ""),
        ("one@example.edu", lambda: {"a.txt": sheet("001", a="1 or 2")}, 7, "not final"),
        ("one@example.edu", dict, 0, "No answers were found"),
        ("one@example.edu", lambda: {"scan.pdf": "%PDF"}, 0, "the PDF is cut short"),
        (
            "three@example.edu",
            lambda: {"answers.txt": sheet("001")},
            0,
            "No worksheet is issued to 'three@example.edu'",
        ),
        (None, lambda: {"answers.txt": sheet("001")}, 0, "names no student"),
    ],
    ids=["right", "wrong", "tampered", "notes", "pending", "missing", "unreadable", "unknown", "no users"],
)
def test_gradescope(run, shell, email, files, score, words):
    run("export", "gradescope", "hw")
    with zipfile.ZipFile("hw/exports/gradescope.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall("autograder/source")
    write("autograder/submission_metadata.json", json.dumps({"users": [{"email": email, "id": 1}] if email else []}))
    Path("autograder/submission").mkdir()
    for name, content in files().items():
        write(f"autograder/submission/{name}", content)
    shell("bash source/setup.sh; cp source/run_autograder .; chmod +x run_autograder; ./run_autograder", "autograder")
    report = json.loads(Path("autograder/results/results.json").read_bytes())
    assert report["score"] == score if score is not None else report["score"] <= 2
    assert words in report["output"] and report["output_format"] == "text"
    assert sum(test["score"] for test in report["tests"]) == report["score"]


FAKE_GH = """#!/bin/bash
# Stands in for GitHub: an organisation is a folder of bare repositories.
case "$1 $2" in
  "repo view") test -d "$HOME/$3" ;;
  "repo create") git clone --quiet --bare "$6" "$HOME/$3" ;;
  "repo list") ls "$HOME/$3" ;;
  "repo clone") git clone --quiet "$HOME/$3" "$4" ;;
  "api --silent") echo "$5" >> "$HOME/invited" ;;
  *) exit 9 ;;
esac
"""


def commands(workflow):
    (job,) = yaml.safe_load(Path(workflow).read_bytes())["jobs"].values()
    return [step["run"] for step in job["steps"] if "run" in step]


def test_github_from_publishing_to_the_grade_of_record(run, shell, tmp_path):
    run("export", "github", "hw", "--prefix", "hw1", "--out", "out")
    write(tmp_path / "bin/gh", FAKE_GH).chmod(0o755)
    shell(
        "bash out/publish.sh org; bash out/publish.sh org; git clone -q org/hw1-sim-one one; git clone -q org/hw1-one two"
    )
    assert "repos/org/hw1-sim-one/collaborators/sim-one" in Path("invited").read_text()
    starter = b"".join(
        content for name, content in tree("one").items() if not name.startswith(".git/") and not name.endswith(".pyz")
    )
    assert (
        not any(secret in starter for secret in (b"seed", b"Simulated Two", b"example.edu")) and b"Rounding" in starter
    )

    (check,) = commands("one/.github/workflows/check.yml")
    write("one/answers.txt", half_right("001"))
    log = shell(check, "one", 1, GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY=str(tmp_path / "summary.md"))
    assert "::error file=answers.txt,line=22,title=a%3A wrong::Your a = 999" in log
    shell(yaml.safe_load(Path("out/gitlab-ci.yml").read_bytes())["check"]["script"], "one", 1)
    reported = float(ElementTree.parse("one/report.xml").find(".//property[@name='score']").get("value"))

    # The second student swaps in the first one's data, id and answers, and gets a green tick.
    shutil.copy("one/.handfit/assignment.json", "two/.handfit")
    write("two/answers.txt", sheet("001"))
    assert "Score: 8 of 8" in shell(check, "two")
    shell("for r in one two; do git -C $r commit -qam work; git -C $r push -q; done")

    _, collect, grade = commands("out/grade.yml")
    shutil.copytree("hw", "staff/assignment")
    shutil.copy("out/collect.sh", "staff")
    write(tmp_path / "staff/.venv/bin/handfit", f'#!/bin/sh\nexec "{sys.executable}" -m handfit "$@"\n').chmod(0o755)
    shell(f"{collect}; {grade}", "staff", GITHUB_REPOSITORY_OWNER="org")
    final = scores("staff/assignment")
    assert final["001"] == reported and final["002"] <= 2
    assert f"Score: {reported:g} of 8" in Path("summary.md").read_text("utf-8")


def test_the_workflows_pass_actionlint(run, shell, needs):
    needs(shutil.which("actionlint"), "actionlint")
    run("export", "github", "hw", "--out", "out")
    assert shell("actionlint out/grade.yml out/hw-one/.github/workflows/check.yml") == ""


def test_classroom50(run, shell):
    run("export", "classroom50", "hw", "--out", "out")
    public = Path("out/autograder/class.json").read_bytes()
    assert not any(secret in public for secret in (b"seed", b"Simulated", b"sim-one", b'"001"'))
    environment = {"CLASSROOM": "c", "ASSIGNMENT": "a", "SUBMISSION_TAG": "submit/1", "ASSIGNMENT_TYPE": "individual"}

    def submit(owner):
        shell("python3 ../autograder/autograder.py", "out/template", OWNER=owner, **environment)
        return json.loads(Path("out/template/result.json").read_bytes()), Path(
            "out/template/release-body.md"
        ).read_text("utf-8")

    result, body = submit("Sim-One")
    assert (result["score"], result["max-score"]) == (0, 8) and "Data and working table" in body
    write("out/template/answers.txt", half_right("001"))
    write("out/template/json.py", "raise SystemExit('a student file was imported')")
    result, body = submit("sim-one")
    run("grade", "hw", "out/template/answers.txt")
    assert result["score"] / result["max-score"] == scores()["001"] / 8 and "Your a = 999" in body
    assert all(isinstance(test[name], int) for test in result["tests"] for name in ("score", "max-score"))
    required = "schema classroom assignment assignment_type owner submission commit release review datetime score max-score tests"
    assert set(result) == set(required.split())
    result, body = submit("stranger")
    assert "No worksheet is issued" in body and [test["passed"] for test in result["tests"]] == [False]


def test_classroom50s_own_roster_and_repositories(run, shell, tmp_path):
    roster = "username,first_name,last_name,email,github_id,role\nsim-one,One,Simulated,,583231,student\nstaff,T,Simulated,,5,teacher\n"
    run("generate", "ex.yaml", "--roster", write("roster.csv", roster), "--out", "c50", "--format", "none")
    run("export", "classroom50", "c50", "--out", "out")
    write(tmp_path / "bin/gh", FAKE_GH).chmod(0o755)
    write("org/stats-hw1-sim-one/answers.txt", sheet("sim-one", "c50").replace("id: sim-one", "id:"))
    shell(
        "git init -q; git add .; git commit -qm work; python3 ../../out/autograder/autograder.py",
        "org/stats-hw1-sim-one",
        OWNER="sim-one",
    )
    assert json.loads(Path("org/stats-hw1-sim-one/result.json").read_bytes())["score"] == 8
    shell("bash out/collect.sh org stats-hw1")
    run("grade", "c50", "collected")
    assert scores("c50") == {"sim-one": 8}


def test_publishing_again_mends_a_failed_push_and_a_redraw(run, shell, tmp_path):
    run("export", "github", "hw", "--prefix", "hw1")
    write(tmp_path / "bin/gh", FAKE_GH).chmod(0o755)
    shell(
        "git init -q --bare -b main org/hw1-sim-one; bash hw/exports/github/publish.sh org; git clone -q org/hw1-sim-one one"
    )
    write("one/answers.txt", Path("one/answers.txt").read_text("utf-8").replace("b: ", "b: 4"))
    shell("git commit -qam work; git push -q", "one")
    run("generate", "ex.yaml", "--out", "hw", "--redraw", "001")
    run("export", "github", "hw", "--prefix", "hw1")
    shell("bash hw/exports/github/publish.sh org; git -C one pull -q")
    assert Path("one/README.md").read_bytes() == Path("hw/exports/github/hw1-sim-one/README.md").read_bytes()
    assert Path("one/answers.txt").read_text("utf-8") == Path("hw/students/001/answers.txt").read_text("utf-8").replace(
        "b: ", "b: 4"
    )


def test_every_kind_of_export_is_listed_with_help(run):
    kinds = [name.removeprefix("export_").replace("_", "-") for name in dir(handfit) if name.startswith("export_")]
    assert {"selfcheck", "gradescope", "github", "classroom50", "moodle"} < set(kinds)
    listing = run("export", "--help").out
    assert [
        kind for kind in kinds if f"\n  {kind} " not in listing or "--out" not in run("export", kind, "-h").out
    ] == []
    assert "Did you mean 'moodle'?" in run("export", "modle", "hw", status=2).err


@pytest.mark.parametrize("kind", ["selfcheck", "github", "gradescope", "classroom50"])
def test_versions_with_no_class_yet_ask_for_a_roster(run, kind):
    run("generate", write("e.yaml", "versions: 2\n"), "--out", "hw", "--format", "none")
    assert "again with --roster" in run("export", kind, "hw", status=2).err


@pytest.mark.parametrize("viewer", ["pdfium", "pdfium_flattened"])
def test_each_ci_grader_reads_the_pdf_form(run, issue, shell, viewer):
    issue(EXERCISE, "--roster", "r.csv", form="pdf")
    form = filled("001", viewer, a="999")
    for kind in ("gradescope", "github", "classroom50"):
        run("export", kind, "hw")
    zipfile.ZipFile("hw/exports/gradescope.zip").extractall("autograder/source")
    write("autograder/submission_metadata.json", json.dumps({"users": [{"email": "one@example.edu"}]}))
    write("autograder/submission/My homework.pdf", form)
    shell("bash source/run_autograder", "autograder")
    assert json.loads(Path("autograder/results/results.json").read_bytes())["score"] == 7

    repository = write(Path("hw/exports/github/hw-sim-one/worksheet.pdf"), form).parent
    assert "7 of 8" in shell("python3 .handfit/checker.pyz", repository, status=1)
    autograder = Path("hw/exports/classroom50/autograder/autograder.py").resolve()
    shell(f"python3 {autograder}", repository, OWNER="sim-one")
    assert json.loads((repository / "result.json").read_bytes())["score"] == 7
    shutil.copytree(repository, "collected/hw-sim-one")
    run("grade", "hw", "collected")
    assert scores()["001"] == 7

    write(repository / "answers.txt", sheet("001"))
    assert "different answers" in shell("python3 .handfit/checker.pyz", repository, status=1)
