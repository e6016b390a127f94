"""Narrow a candidate down to the calculations that give a number, by making its choices one at a time.

A choice, once made, holds wherever its value is used. So each calculation that is found is one that a student could
have made.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import Any

from handfit.core.formulas.rounding import Window
from handfit.core.marking.candidates import LARGEST, Budget, Candidate, Ends, Worked

EACH_CHOICE = 2
"""With each choice that is made in it, a candidate must come this many times nearer to be narrowed next."""


class Narrowed:
    """A candidate with some of its choices `made`. The others are taken to be the likeliest."""

    def __init__(self, candidate: Candidate, budget: Budget, made: Mapping[Candidate, Candidate] = {}) -> None:
        self.candidate, self.budget, self.made = candidate, budget, made
        self._ends: dict[Candidate, Ends] = {}
        self._values: dict[Candidate, Any] = {}
        self.ends = self._ends_of(candidate) if made else candidate.ends

    @property
    def value(self) -> float:
        found: float = self._value_of(self.candidate) if self.made else self.candidate.value
        return found

    def meets(self, window: Window) -> bool:
        return bool(self.ends) and self.ends[0] <= window.high and self.ends[-1] >= window.low

    def parts(self) -> list[Narrowed]:
        """Each way of making the choice that moves the result the most."""
        at = self.candidate
        while (chosen := self.made.get(at, at)).inputs:
            at = self._least_settled(chosen)
        return [Narrowed(self.candidate, self.budget, {**self.made, at: option}) for option in chosen.options]

    def likeliest(self) -> Candidate:
        """One whole calculation, with no choice left in it."""
        return self._settled(self.candidate)

    def _ends_of(self, candidate: Candidate) -> Ends:
        chosen = self.made.get(candidate, candidate)
        if not chosen.inputs:
            return chosen.ends
        if (ends := self._ends.get(chosen)) is None:
            inputs = tuple(map(self._ends_of, chosen.inputs))
            ends = self._ends[chosen] = chosen.ends_from(inputs)
        return ends

    def _chosen(self, candidate: Candidate) -> Candidate:
        chosen = self.made.get(candidate, candidate)
        while chosen.about is None and chosen.options:
            chosen = chosen.options[0]
        return chosen

    def _value_of(self, candidate: Candidate) -> Any:
        chosen = self._chosen(candidate)
        if not chosen.inputs:
            return chosen.value
        if (value := self._values.get(chosen)) is None:
            self.budget.left -= 1
            value = self._values[chosen] = chosen.value_from([*map(self._value_of, chosen.inputs)])
        return value

    def _settled(self, candidate: Candidate) -> Candidate:
        chosen = self._chosen(candidate)
        if isinstance(chosen, Worked):
            return Worked(chosen.formula, [*map(self._settled, chosen.inputs)], chosen.about, self.budget)
        return self._settled(chosen.inputs[0]) if chosen.inputs else Candidate(chosen.value, chosen.about)

    def _least_settled(self, worked: Candidate) -> Candidate:
        """The input to make a choice in: one that has no value yet, or else the one that moves the result the most."""
        inputs = worked.inputs
        for one in inputs:
            if (value := self._value_of(one)) != value:
                return one
        ends = [*map(self._ends_of, inputs)]
        unsettled = [place for place, some in enumerate(ends) if len(some) > 1]
        if len(unsettled) < 2:
            return inputs[unsettled[0] if unsettled else -1]
        held = [some[-1:] for some in ends]

        def moved_by(place: int) -> float:
            reach = worked.ends_from((*held[:place], ends[place], *held[place + 1 :]))
            return float(reach[-1] - reach[0]) if reach else 0

        return inputs[max(unsettled, key=moved_by)]


def approaching(candidates: Iterable[Candidate], window: Window, budget: Budget) -> Iterator[tuple[float, Narrowed]]:
    """The candidates that may reach a window, then the parts of the nearest, and so on, each with its value's gap."""
    waiting: list[tuple[float, int, Narrowed]] = []
    order = count()
    parts: Iterable[Narrowed] = (Narrowed(candidate, budget) for candidate in candidates)
    while True:
        for part in parts:
            if part.meets(window):
                value = part.value
                gap = max(window.low - value, value - window.high, 0) if abs(value) < LARGEST else LARGEST
                yield gap, part
                if len(part.ends) > 1 or gap:
                    heappush(waiting, (gap * EACH_CHOICE ** len(part.made), next(order), part))
        if not waiting:
            return
        parts = heappop(waiting)[2].parts()
