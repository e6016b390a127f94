"""The record of what was issued: the exercises, and each student's problems."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone, tzinfo
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from handfit.core.assignments.folder import OWN_TEMPLATES, RECORD
from handfit.core.errors import HandfitError
from handfit.core.model.labels import place_label
from handfit.core.model.method import Method
from handfit.core.model.problem import Problem
from handfit.core.model.settings import Mode
from handfit.core.model.steps import Kind
from handfit.core.regression.exercise import Exercise
from handfit.core.text.phrases import suggest
from handfit.core.text.safe import quote
from handfit.core.text.times import zone

FORMAT = 1


@dataclass(frozen=True)
class Student:
    """`known_as` holds the student's other identifiers by kind. `redraws` counts the times that they were redrawn.

    `version` is the letter on their worksheet, if there are versions. Unless it is `version_fixed` by the roster, it
    was only their turn, and on paper they may have sat another. A version itself is a student with no id.
    """

    id: str
    name: str = ""
    known_as: Mapping[str, str] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    redraws: int = 0
    version: str = ""
    version_fixed: bool = False
    section: str = ""

    def to_json(self) -> dict[str, Any]:
        """The problems of a student's version are stored once, with that version."""
        record: dict[str, Any] = {"id": self.id, "name": self.name}
        if not (self.id and self.version):
            record["problems"] = [problem.to_json() for problem in self.problems]
        optional = ("known_as", "redraws", "version", "version_fixed", "section")
        return record | {name: value for name in optional if (value := getattr(self, name))}

    @classmethod
    def from_json(cls, record: Mapping[str, Any], versions: Mapping[str, Student] = {}) -> Student:
        if versions:
            return cls(**record, problems=versions[record["version"]].problems)
        return cls(**{**record, "problems": tuple(map(Problem.from_json, record["problems"]))})


@dataclass(frozen=True)
class Assignment:
    """`due` is an ISO time with its offset. `url` is the address of the posted self-check page.

    `replaced` keeps the data that redrawn students had before, in case they worked on them. `first_title` is
    the title at issue, by which students' browsers know the assignment however it is renamed. `versions` has
    the `version_count` shared worksheets, once they are drawn. `late_penalty` is a share of the points for each day.
    """

    title: str
    exercises: tuple[Exercise, ...]
    students: tuple[Student, ...] = ()
    replaced: tuple[Student, ...] = ()
    seed: str = ""
    due: str | None = None
    timezone: str | None = None
    paper: str = "a4"
    formats: tuple[str, ...] = ("pdf",)
    solutions: tuple[str, ...] = ("html",)
    url: str | None = None
    first_title: str | None = None
    compact: bool = False
    version_count: int = 0
    late_penalty: float = 0
    versions: tuple[Student, ...] = ()

    @property
    def version_letters(self) -> tuple[str, ...]:
        return tuple(ascii_uppercase[: self.version_count])

    @property
    def worksheets(self) -> tuple[Student, ...]:
        """One holder of each set of problems: the versions, or else the students."""
        return self.versions or self.students

    @property
    def methods(self) -> list[Method]:
        return [exercise.method for exercise in self.exercises]

    @property
    def by_hand(self) -> list[tuple[int, str]]:
        """The index of the problem, and the id, of each part that is marked by hand."""
        return [
            (index, step.id)
            for index, exercise in enumerate(self.exercises)
            for step in exercise.method.asked
            if step.kind is Kind.BY_HAND
        ]

    @property
    def max_score(self) -> float:
        return sum(sum(exercise.method.points.values()) for exercise in self.exercises)

    @property
    def mode(self) -> Mode:
        return self.exercises[0].mode

    @property
    def due_time(self) -> datetime | None:
        return datetime.fromisoformat(self.due) if self.due else None

    @property
    def zone(self) -> tzinfo:
        """Where times that name no zone are. A record from version 0.1.0 may have only the offset of its due time."""
        return zone(self.timezone) if self.timezone else (self.due_time and self.due_time.tzinfo) or timezone.utc

    def without_class(self) -> Assignment:
        """What a worker process is sent, since each job brings its own student."""
        return replace(self, students=(), replaced=())

    def label(self, problem: int, step: str) -> str:
        """A step's label on the answer sheet: `b`, or `2.b` in a problem set."""
        label = self.exercises[problem].method.labels[step]
        return f"{problem + 1}.{label}" if len(self.exercises) > 1 else label

    def place_of(self, label: str) -> tuple[int, str]:
        """The index of the problem, and the id of the asked step, that an instructor's label names."""
        index, name = place_label(label, self.methods) or (0, "")
        if name not in self.methods[index].asked_ids:
            raise HandfitError(f"{quote(label)} is not a step of this assignment. {suggest(label, self.labels())}")
        return index, name

    def labels(self) -> list[str]:
        return [self.label(i, step.id) for i, exercise in enumerate(self.exercises) for step in exercise.method.asked]

    def to_json(self) -> dict[str, Any]:
        names = ("exercises", "versions", "students", "replaced")
        lists = {name: [item.to_json() for item in getattr(self, name)] for name in names}
        return {"format": FORMAT} | {name: value for name, value in vars(self).items() if name not in lists} | lists

    @classmethod
    def from_json(cls, record: Mapping[str, Any], name: object = None) -> Assignment:
        if record["format"] != FORMAT:
            raise HandfitError(f"this is format {record['format']}, from a later handfit. Upgrade handfit.", name)
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in record.items()
        }
        del values["format"]
        values["exercises"] = tuple(map(Exercise.from_json, record["exercises"]))
        values["versions"] = tuple(map(Student.from_json, record.get("versions", ())))
        versions = {version.version: version for version in values["versions"]}
        for key in ("students", "replaced"):
            values[key] = tuple(Student.from_json(student, versions) for student in record.get(key, ()))
        return cls(**values)

    def dumps(self) -> str:
        return json.dumps(self.to_json()) + "\n"

    @staticmethod
    def templates(folder: Path) -> Path | None:
        """The instructor's own templates, which the assignment folder keeps."""
        return (folder / OWN_TEMPLATES).resolve() if (folder / OWN_TEMPLATES).is_dir() else None

    @staticmethod
    def check_folder(folder: Path) -> None:
        if not (folder / RECORD).is_file():
            raise HandfitError(f"there is no {RECORD} here. Give the folder that `handfit generate` wrote.", folder)

    @classmethod
    def load(cls, folder: Path) -> Assignment:
        cls.check_folder(folder)
        path = folder / RECORD
        try:
            return cls.from_json(json.loads(path.read_bytes()), path)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            message = f"the record is damaged ({error}). Restore it from a backup."
            raise HandfitError(message, path, getattr(error, "lineno", None)) from None

    @classmethod
    def load_with_class(cls, folder: Path) -> Assignment:
        """For a job that needs students. Versions can be issued before there are any."""
        assignment = cls.load(folder)
        if not assignment.students:
            message = "there are versions, but no students yet. Run `handfit generate` again with --roster FILE."
            raise HandfitError(message, folder)
        return assignment
