"""Find a student's problem in a public file without listing anyone: by a slow, salted hash of their identifier."""

from __future__ import annotations

from functools import cache
from hashlib import pbkdf2_hmac

from handfit.core.assignments.directory import fold

ITERATIONS = 100_000
SECONDS_EACH = 0.02


def hashed_id(identifier: str, salt: str) -> str:
    return pbkdf2_hmac("sha256", fold(identifier).encode(errors="replace"), salt.encode(), ITERATIONS, 16).hex()


@cache
def public_salt(seed: str) -> str:
    """A salt that is the same on every export, and does not give the seed back."""
    return hashed_id(seed, "handfit salt")
