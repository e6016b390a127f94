"""Find the students of a class by any identifier or name."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from handfit.core.assignments.assignment import Student
from handfit.core.errors import HandfitError
from handfit.core.files.disk import safe_name
from handfit.core.text.safe import quote

INTERCHANGEABLE = ("id", "login", "email", "github")
"""What one list calls a login, another may call an id."""


def fold(identifier: str) -> str:
    """An identifier as it is compared. The self-check page does the same in JavaScript."""
    return unicodedata.normalize("NFKC", identifier).strip().lstrip("#'").lower()


def loosely(identifier: str) -> str:
    """An identifier without spaces, apostrophes, accents or leading zeros. The self-check page does the same."""
    return re.sub(r"[\s'‘’ʼ`\u0300-\u036f]", "", unicodedata.normalize("NFKD", fold(identifier))).lstrip("0")


def _unpadded(identifier: str) -> str:
    """An identifier without the leading zeros that a spreadsheet may have dropped."""
    return fold(identifier).lstrip("0")


def _words(name: str) -> list[str]:
    """A name's words, without the accents and apostrophes that services drop."""
    plain = re.sub(r"[\u0300-\u036f'’.]", "", unicodedata.normalize("NFKD", name).casefold())
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def names_agree(one: str, other: str) -> bool:
    """Whether two names share a word, or one is not known. Either may be run together, as Canvas has them."""
    first, second = _words(one), _words(other)
    pairs = ((first, "".join(second)), (second, "".join(first)))
    return not (first and second) or any(word in joined for words, joined in pairs for word in words if len(word) > 1)


def identifiers_of(student: Student) -> dict[str, str]:
    """A student's identifiers by kind. An id that only repeats their name or another identifier is not one."""
    borrowed = student.id in (student.name, *student.known_as.values())
    return {**({} if borrowed else {"id": student.id}), **student.known_as}


def typed_identifiers(student: Student) -> list[str]:
    """What a student may type to say who they are."""
    return [student.id, *(student.known_as[kind] for kind in INTERCHANGEABLE if kind in student.known_as)]


def contradicts(student: Student, identifiers: Mapping[str, str], kinds: Collection[str] | None = None) -> bool:
    """Whether a student has another identifier of the same kind. Moodle's participant numbers change with the task."""
    return any(
        kind in identifiers and _unpadded(value) != _unpadded(identifiers[kind])
        for kind, value in identifiers_of(student).items()
        if (kind != "participant" if kinds is None else kind in kinds)
    )


def distinct(students: Iterable[Student]) -> list[Student]:
    return list({student.id: student for student in students}.values())


class Directory:
    """The students of a class, by each of their identifiers."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._known: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            for kind, value in {*student.known_as.items(), ("id", student.id)}:
                self._known[kind, fold(value)].append(student)
            self._known["unpadded", _unpadded(student.id)].append(student)
            if not student.id.isalnum() or not student.id.isascii():
                self._known["file_name", fold(safe_name(student.id))].append(student)

    @cached_property
    def _names(self) -> dict[str, list[Student]]:
        """Each name run together, starting from each of its words, since either the first or the last can lead."""
        names = defaultdict(list)
        for student in self._students:
            words = _words(student.name)
            for joined in {"".join(words[start:] + words[:start]) for start in range(len(words))}:
                names[joined].append(student)
        return names

    @cached_property
    def _loosely(self) -> dict[str, list[Student]]:
        known = defaultdict(list)
        for student in self._students:
            for key in set(map(loosely, typed_identifiers(student))):
                known[key].append(student)
        return known

    def spelt_like(self, value: str) -> list[Student]:
        return self._loosely.get(key, []) if (key := loosely(value)) else []

    def by(self, kind: str, value: str) -> list[Student]:
        key = _unpadded(value) if kind == "unpadded" else fold(value)
        return self._known.get((kind, key), []) if key else []

    def named(self, name: str) -> list[Student]:
        return self._names.get("".join(_words(name)), []) if name else []

    def typed(self, value: str) -> list[Student]:
        """Who an identifier of unknown kind can be."""
        found = (self.by(kind, value) for kind in (*INTERCHANGEABLE, "unpadded", "lms_id"))
        return next(filter(None, found), None) or self.named(value) or self.spelt_like(value)

    def one(self, value: str) -> Student:
        if not (found := self.typed(value)):
            raise HandfitError(f"{quote(value)} is no student of this assignment. Give an id.")
        if len(found) > 1:
            raise HandfitError(f"{quote(value)} is more than one student of this assignment. Give an id.")
        return found[0]

    def matching(self, identifiers: Mapping[str, str]) -> list[Student]:
        """Who has these very identifiers. Where they point to different students, it is all of those."""
        found = [students for kind, value in identifiers.items() if (students := self.by(kind, value))]
        if not found:
            values = [value for kind, value in identifiers.items() if kind in INTERCHANGEABLE]
            crossed = (student for value in values for kind in INTERCHANGEABLE for student in self.by(kind, value))
            return distinct(student for student in crossed if not contradicts(student, identifiers))
        everyone = distinct(student for students in found for student in students)
        return [student for student in everyone if all(student in students for students in found)] or everyone

    def same_as(self, identifiers: Mapping[str, str], name: str) -> list[Student]:
        """Who an entry of another list can be. An id without its zeros, or a name, serves if nothing contradicts it."""
        if found := self.matching(identifiers):
            return found
        unpadded = [s for s in self.by("unpadded", identifiers.get("id", "")) if names_agree(s.name, name)]
        return [student for student in unpadded or self.named(name) if not contradicts(student, identifiers)]
