"""Find one error that explains two wrong answers: a row left out or misread, x and y swapped, a slip in scratch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any

from handfit.core.formulas.formula import FAILURES
from handfit.core.marking.diagnosis import Cause, known_values
from handfit.core.marking.search.efforts import CUTTING, LONGER
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.pools import Pool, Span
from handfit.core.marking.search.replay_search import ReplaySearch, solve
from handfit.core.marking.search.suspects import scratch_behind
from handfit.core.model.problem import Values
from handfit.core.model.steps import Step

CLOSE = 0.03
"""How far rounding can move a sum from what the altered data give."""
CENTRES = ("n", "sum_x", "sum_y", "mean_x", "mean_y")


def shared_cause(own: ReplaySearch, earlier: Step, step: Step, named: bool) -> Cause | None:
    """An error that gives both wrong answers. If the earlier one is `named`, only the data can explain it better."""
    evidence, blame = own.evidence, frozenset([earlier.id])
    verified: list[Cause] = []
    for cause in _data_errors(own, earlier, step):
        if (not verified or cause.id == verified[0].id) and all(_gives(own, cause, s) for s in (earlier, step)):
            verified.append(cause)
    if verified:
        seeds: dict[str, Pool] = {}
        for cause in verified:
            for name, values in (cause.seeds or {}).items():
                seeds.setdefault(name, {}).update(dict.fromkeys(values, blame))
        return Cause(verified[0].id, seeds=seeds, detail=tuple(cause.detail for cause in verified))
    if not named:
        for cause in (*_two_points(evidence, earlier, step), *_scratch_slips(evidence, earlier, step)):
            if _gives(own, cause, step):
                return cause
    return None


def _gives(own: ReplaySearch, cause: Cause, step: Step) -> bool:
    branch = ReplaySearch(own.evidence, own, cause.seeds or {})
    window = own.evidence.window(step, own.evidence.written[step.id])
    return bool(branch.find(step, window, [CUTTING, LONGER]))


def _data_errors(own: ReplaySearch, earlier: Step, step: Step) -> Iterator[Cause]:
    """Altered data that come close to both answers, and to every other sum on the sheet."""
    evidence, truth = own.evidence, own.evidence.truth
    steps = truth.method.steps
    checks = [earlier, step, *(steps[name] for name in evidence.written if steps[name].from_data)]
    for id_, columns, kept, detail in _alterations(evidence, earlier, step):
        if own.exhausted:
            return
        evidence.spent += len(truth["x"])
        altered = Values(truth.method, truth.givens | columns | kept)
        if all(_close(evidence, check, altered) for check in checks):
            blame = frozenset(["data"])
            yield Cause(id_, seeds={name: {column: blame} for name, column in columns.items()}, detail=detail)


def _close(evidence: Evidence, step: Step, altered: Values) -> bool:
    written = evidence.written[step.id]
    window = evidence.window(step, written)
    try:
        share = 0 if step.id in CENTRES else CLOSE
        return bool(
            abs(altered[step.id] - written.value) <= share * abs(written.value) + 5 * (window.high - window.low)
        )
    except FAILURES:
        return False


Alteration = tuple[str, dict[str, Any], dict[str, Any], tuple[Any, ...]]


def _alterations(evidence: Evidence, earlier: Step, step: Step) -> Iterator[Alteration]:
    """Each is a mistake's id, the altered columns, the values that were found before the error, and its details."""
    truth = evidence.truth
    x, y = truth["x"], truth["y"]
    centres = {name: truth[name] for name in CENTRES}
    yield "x_y_swapped", {"x": y, "y": x}, {}, ()
    for row in range(len(x)):
        for kept in ({}, {"n": truth["n"]}, centres):
            yield "row_omitted", {"x": x[:row] + x[row + 1 :], "y": y[:row] + y[row + 1 :]}, kept, (row,)
    clue = next((s for s in (earlier, step) if s.from_data), None)
    for name in "xy" if clue else ():
        column = truth[name]
        decimals = next((d for d in range(8) if all(round(value, d) == value for value in column)), 8)
        for kept in ({}, centres) if clue and clue.id not in CENTRES else ({},):
            for row in range(len(x)):
                for value in _misreadings(evidence, clue or step, name, row, kept):
                    if (read := round(value, decimals)) != column[row]:
                        yield "datum_misread", {name: _with(column, row, read)}, kept, (row, name, read)


def _with(column: tuple[float, ...], row: int, value: float) -> tuple[float, ...]:
    return (*column[:row], value, *column[row + 1 :])


def _misreadings(evidence: Evidence, clue: Step, name: str, row: int, kept: Mapping[str, float]) -> list[float]:
    """The values of one datum that give the written sum. Each sum is at most quadratic in a datum."""
    truth = evidence.truth
    if name not in truth.method.sources[clue.id] or evidence.spent > evidence.budget:
        return []
    value = truth[name][row]
    evidence.spent += 2 * len(truth[name])
    below, above = (
        Values(truth.method, {**truth.givens, **kept, name: _with(truth[name], row, value + change)})[clue.id]
        for change in (-1, 1)
    )
    slope, bend = (above - below) / 2, (above + below) / 2 - truth[clue.id]
    gap = evidence.written[clue.id].value - truth[clue.id]
    if bend < 0.1:
        return [value + gap / slope] if abs(slope) > 1e-9 else []
    square = slope**2 + 4 * bend * gap
    return [value + (sign * square**0.5 - slope) / (2 * bend) for sign in (1, -1)] if square >= 0 else []


def _two_points(evidence: Evidence, earlier: Step, step: Step) -> Iterator[Cause]:
    """The line through any two points. So many slopes are on offer that the intercept must bear it out."""
    if (earlier.id, step.id) == ("b", "a"):
        window, blame = evidence.window(earlier, evidence.written["b"]), frozenset("b")
        intercepts = [
            y1 - slope * x1
            for (x1, y1), (x2, y2) in combinations(zip(evidence.truth["x"], evidence.truth["y"], strict=True), 2)
            if x1 != x2 and window.holds(exact := (y2 - y1) / (x2 - x1))
            for slope in (exact, evidence.written["b"].value)
            for x1, y1 in ((x1, y1), (x2, y2))
        ]
        if intercepts:
            yield Cause("slope_two_points", seeds={"a": dict.fromkeys(intercepts, blame)})


def _scratch_slips(evidence: Evidence, earlier: Step, step: Step) -> Iterator[Cause]:
    """For each piece of scratch work behind both steps, the wrong value of it that gives the earlier answer."""
    method = evidence.truth.method
    behind = [scratch_behind(method, s.routes[0], evidence.written) for s in (earlier, step)]
    known, window = known_values(evidence, earlier), evidence.window(earlier, evidence.written[earlier.id])

    def outcome(name: str, value: float) -> float:
        return float(Values(method, known | {name: value})[earlier.id])

    for name in sorted(behind[0] & behind[1], key=method.rank.__getitem__, reverse=True):
        if not method.steps[name].counts and not name.startswith("sum_"):
            evidence.spent += 20 * len(evidence.truth["x"])
            try:
                span = Span(*(solve(partial(outcome, name), end, evidence.truth[name]) for end in window))
            except FAILURES:
                continue
            yield Cause("", seeds={name: {span: frozenset([earlier.id])}})
