"""A redraw leaves nothing stale, wherever it is cut short."""

import shutil
from itertools import count
from pathlib import Path

import pytest
from helpers import sheet, tree, write

import handfit
from handfit.core.files import disk

HOLDING_DATA = ["selfcheck", "pack", "moodle", "gradescope", "github", "classroom50"]


@pytest.fixture
def exported(run, issue):
    issue("steps: [b, a]\n", count=2, form="pdf,md")
    for kind in [*HOLDING_DATA, "entry"]:
        run("export", kind, "hw")
    run("export", "moodle-worksheets", "hw", write("w.csv", "Identifier,id\nParticipant 1,s001\n"))
    write("hw/students/s001/answers.txt", sheet("s001").encode("utf-16"))
    write("hw/students/s001/my notes.txt", "mine")


def typed_in(contents):
    return contents["students/s001/answers.txt"].decode("utf-16").partition("# handfit-check")[0]


def holding_old_data():
    """What differs between this issue and the next, leaving aside the record."""
    before = tree("hw")
    shutil.copytree("hw", "next")
    handfit.generate("ex.yaml", "next", redraw=["s001"])
    for kind in HOLDING_DATA:
        getattr(handfit, f"export_{kind}")("next", **({"prefix": "hw"} if kind == "github" else {}))
    handfit.export_moodle_worksheets("next", "w.csv")
    after = tree("next")
    return {name: content for name, content in before.items() if after[name] != content and name != "assignment.json"}


def test_a_redraw_in_another_format_leaves_no_old_data(run, exported):
    old = holding_old_data()
    assert {"students/s001/worksheet.pdf", "students/s001/answers.txt", "exports/pack/class-pack-001.pdf"} < old.keys()
    notes = run("generate", "ex.yaml", "--out", "hw", "--redraw", "s001", "--format", "html").err
    now = tree("hw")
    assert [name for name, content in old.items() if now.get(name) == content] == []
    assert "no longer issued" in notes and "moodle-worksheets, pack and selfcheck. Export them again" in notes
    assert {"exports/entry.xlsx", "students/s001/my notes.txt"} < now.keys()
    assert typed_in(now) == typed_in(old)


def test_a_kill_at_any_moment_leaves_each_file_right_or_missing(run, exported, monkeypatch):
    old = holding_old_data()
    handfit.generate("ex.yaml", "hw", formats=["md"])
    shutil.copytree("hw", "before")
    move, outcomes = disk.move, set()
    for moves_allowed in count():
        moves = count()

        def dying(draft, path, moves=moves, moves_allowed=moves_allowed):
            if ".draft" not in path.parts and next(moves) == moves_allowed:
                raise KeyboardInterrupt
            move(draft, path)

        shutil.rmtree("hw")
        shutil.copytree("before", "hw")
        monkeypatch.setattr(disk, "move", dying)
        status = run("generate", "ex.yaml", "--out", "hw", "--redraw", "s001", status=None).status
        now = tree("hw")
        redrawn = b'"redraws"' in now["assignment.json"]
        assert not redrawn or [name for name, content in old.items() if now.get(name) == content] == []
        assert typed_in(now) == typed_in(old)
        outcomes.add(redrawn)
        if status == 0:
            break
    assert outcomes == {False, True}


def test_an_exam_hands_out_no_data_file(issue):
    issue("mode: graded\n", count=1, form="md")
    issue("mode: exam\n", count=1, form="md")
    assert [name for name in tree("hw/students") if name.endswith(".csv")] == []


@pytest.mark.parametrize(
    ("command", "held"), [(["grade", "hw"], "results/grades.xlsx"), (["export", "junit", "hw"], "exports/junit.xml")]
)
def test_a_file_that_is_open_on_windows_is_named(run, issue, monkeypatch, command, held):
    issue()
    run(*command)
    held, before = Path("hw", held).resolve(), tree("hw")

    def as_on_windows(method, blocked):
        def call(path, *arguments, **options):
            if blocked(path.resolve(), *arguments):
                raise PermissionError(13, "Access is denied", str(path))
            return method(path, *arguments, **options)

        monkeypatch.setattr(Path, method.__name__, call)

    as_on_windows(Path.rename, lambda path, target: path == held.parent)
    as_on_windows(Path.replace, lambda path, target: target.resolve() == held)
    as_on_windows(Path.open, lambda path, mode="r", *_: path == held and "+" in mode)
    assert f"{held.name}: it cannot be replaced. Close it" in run(*command, status=2).err
    assert tree("hw") == before
