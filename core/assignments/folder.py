"""Where things lie in an assignment folder."""

from __future__ import annotations

from pathlib import Path

from handfit.core.files.disk import safe_name

RECORD = "assignment.json"
STUDENTS = "students"
VERSIONS = "versions"
INSTRUCTOR = "instructor"
SOLUTIONS = "solutions"
RESULTS = "results"
EXPORTS = "exports"
SUBMISSIONS = "submissions"
CORRECTIONS = "corrections.json"
OWN_TEMPLATES = "templates"
FEEDBACK = "feedback"
ANSWERS = "answers.txt"
FORM = "worksheet.pdf"
KEY = "key.csv"
HANDED_OUT = rf"(?:{STUDENTS}|{VERSIONS})/[^/]+/(?:worksheet(?:\.(?:pdf|html|md)|-[^/]*\.svg)|data(?:-\d+)?\.csv)"
"""The pattern of the files that a student is issued beside their answer sheet."""


def version_solution(letter: str) -> str:
    """The name of a version's worked solution, among the instructor's."""
    return f"version-{letter}"


def feedback_file(results: Path, student: str) -> Path:
    return results / FEEDBACK / f"{safe_name(student)}.html"
