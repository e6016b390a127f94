"""The numbers and letters of automatic lists, which Word and OpenDocument files do not store."""

from __future__ import annotations

from collections import defaultdict
from string import ascii_lowercase


class Counters:
    """Counts the items of each list, at each depth."""

    def __init__(self) -> None:
        self._counts: dict[object, dict[int, int]] = defaultdict(dict)

    def next(self, which: object, depth: int, start: int, restarts: bool = False) -> int:
        """The number of an item. It starts the deeper levels afresh."""
        counts = {level: count for level, count in self._counts[which].items() if level <= depth}
        counts[depth] = start if restarts or depth not in counts else counts[depth] + 1
        self._counts[which] = counts
        return counts[depth]


def letter(number: int) -> str:
    return ascii_lowercase[(number - 1) % len(ascii_lowercase)]
