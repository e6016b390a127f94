"""The sizes past which input is refused. `docs/instructors.md` lists them for users."""

from __future__ import annotations

MAX_GENERATED_POINTS = 30
MAX_FIXED_POINTS = 200
MAX_PROBLEMS = 50
MAX_STUDENTS = 100_000
MAX_SOLVE_ROWS = 100_000
MAX_ANSWER_CHARACTERS = 200
MAX_EXPONENT = 300
MAX_DATA_DIGITS = 30
MAX_SHEET_BYTES = 10**6
MAX_TABLE_BYTES = 10**8
MAX_ZIP_BYTES = 2 * 10**9
