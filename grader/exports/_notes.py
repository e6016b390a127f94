"""What the feedback exports say of the students whom they cannot reach."""

from __future__ import annotations

from handfit.core.errors import listed


def left_out(students: list[str], why: str) -> list[str]:
    return (
        [f"No feedback for {listed(students[:20])}{' and others' * (len(students) > 20)}: {why}."] if students else []
    )
