import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from handfit.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the real command in an empty folder, and insist on an exit status."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        done = Run(ended.value.code, *capsys.readouterr())
        assert status is None or done.status == status, done
        return done

    return command


@pytest.fixture
def issue(run):
    """Issue an exercise, given as YAML or by bundled name, into hw/. Returns the record."""

    def issued(exercise="study-time", *options, count=3, form="none"):
        if ":" in exercise:
            Path("ex.yaml").write_text(exercise, encoding="utf-8")
            exercise = "ex.yaml"
        who = [] if "--roster" in options else ["--count", count]
        run("generate", exercise, "--out", "hw", "--seed", "1", "--format", form, *who, *options)
        return json.loads(Path("hw/assignment.json").read_bytes())

    return issued


@pytest.fixture(scope="session")
def needs():
    """Skip a test whose outside program is missing, and say so. CI never skips."""

    def need(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")

    return need
