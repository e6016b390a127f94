"""Find one error that explains two wrong answers: a row left out or misread, x and y swapped, a slip in scratch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any

from handfit.core.declarations import Step
from handfit.core.efforts import CUTTING, LONGER
from handfit.core.formula import FAILURES
from handfit.core.pools import Pool, Span
from handfit.core.problem import Estimate
from handfit.core.search import Search, solve
from handfit.core.suspects import scratch_behind
from handfit.core.work import Work
from handfit.grader.diagnosis import Cause, known_values

CLOSE = 0.03
"""How far rounding can move a sum from what the altered data give."""
CENTRES = ("n", "sum_x", "sum_y", "mean_x", "mean_y")


def shared_cause(own: Search, earlier: Step, step: Step, named: bool) -> Cause | None:
    """An error that gives both wrong answers. If the earlier one is `named`, only the data can explain it better."""
    work, blame = own.work, frozenset([earlier.id])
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
        for cause in (*_two_points(work, earlier, step), *_scratch_slips(work, earlier, step)):
            if _gives(own, cause, step):
                return cause
    return None


def _gives(own: Search, cause: Cause, step: Step) -> bool:
    branch = Search(own.work, own, cause.seeds or {})
    window = own.work.window(step, own.work.written[step.id])
    return bool(branch.find(step, window, [CUTTING, LONGER]))


def _data_errors(own: Search, earlier: Step, step: Step) -> Iterator[Cause]:
    """Altered data that come close to both answers, and to every other sum on the sheet."""
    work, truth = own.work, own.work.truth
    steps = truth.method.steps
    checks = [earlier, step, *(steps[name] for name in work.written if steps[name].from_data)]
    for id_, columns, kept, detail in _alterations(work, earlier, step):
        if own.exhausted:
            return
        work.spent += len(truth["x"])
        altered = Estimate(truth.method, truth.givens | columns | kept)
        if all(_close(work, check, altered) for check in checks):
            blame = frozenset(["data"])
            yield Cause(id_, seeds={name: {column: blame} for name, column in columns.items()}, detail=detail)


def _close(work: Work, step: Step, altered: Estimate) -> bool:
    written = work.written[step.id]
    window = work.window(step, written)
    try:
        share = 0 if step.id in CENTRES else CLOSE
        return bool(
            abs(altered[step.id] - written.value) <= share * abs(written.value) + 5 * (window.high - window.low)
        )
    except FAILURES:
        return False


Alteration = tuple[str, dict[str, Any], dict[str, Any], tuple[Any, ...]]


def _alterations(work: Work, earlier: Step, step: Step) -> Iterator[Alteration]:
    """Each is a mistake's id, the altered columns, the values that were found before the error, and its details."""
    truth = work.truth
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
                for value in _misreadings(work, clue or step, name, row, kept):
                    if (read := round(value, decimals)) != column[row]:
                        yield "datum_misread", {name: _with(column, row, read)}, kept, (row, name, read)


def _with(column: tuple[float, ...], row: int, value: float) -> tuple[float, ...]:
    return (*column[:row], value, *column[row + 1 :])


def _misreadings(work: Work, clue: Step, name: str, row: int, kept: Mapping[str, float]) -> list[float]:
    """The values of one datum that give the written sum. Each sum is at most quadratic in a datum."""
    truth = work.truth
    if name not in truth.method.sources[clue.id] or work.spent > work.budget:
        return []
    value = truth[name][row]
    work.spent += 2 * len(truth[name])
    below, above = (
        Estimate(truth.method, {**truth.givens, **kept, name: _with(truth[name], row, value + change)})[clue.id]
        for change in (-1, 1)
    )
    slope, bend = (above - below) / 2, (above + below) / 2 - truth[clue.id]
    gap = work.written[clue.id].value - truth[clue.id]
    if bend < 0.1:
        return [value + gap / slope] if abs(slope) > 1e-9 else []
    square = slope**2 + 4 * bend * gap
    return [value + (sign * square**0.5 - slope) / (2 * bend) for sign in (1, -1)] if square >= 0 else []


def _two_points(work: Work, earlier: Step, step: Step) -> Iterator[Cause]:
    """The line through any two points. So many slopes are on offer that the intercept must bear it out."""
    if (earlier.id, step.id) == ("b", "a"):
        window, blame = work.window(earlier, work.written["b"]), frozenset("b")
        intercepts = [
            y1 - slope * x1
            for (x1, y1), (x2, y2) in combinations(zip(work.truth["x"], work.truth["y"], strict=True), 2)
            if x1 != x2 and window.holds(exact := (y2 - y1) / (x2 - x1))
            for slope in (exact, work.written["b"].value)
            for x1, y1 in ((x1, y1), (x2, y2))
        ]
        if intercepts:
            yield Cause("slope_two_points", seeds={"a": dict.fromkeys(intercepts, blame)})


def _scratch_slips(work: Work, earlier: Step, step: Step) -> Iterator[Cause]:
    """For each piece of scratch work behind both steps, the wrong value of it that gives the earlier answer."""
    method = work.truth.method
    behind = [scratch_behind(method, s.routes[0], work.written) for s in (earlier, step)]
    known, window = known_values(work, earlier), work.window(earlier, work.written[earlier.id])

    def outcome(name: str, value: float) -> float:
        return float(Estimate(method, known | {name: value})[earlier.id])

    for name in sorted(behind[0] & behind[1], key=method.rank.__getitem__, reverse=True):
        if not method.steps[name].counts and not name.startswith("sum_"):
            work.spent += 20 * len(work.truth["x"])
            try:
                span = Span(*(solve(partial(outcome, name), end, work.truth[name]) for end in window))
            except FAILURES:
                continue
            yield Cause("", seeds={name: {span: frozenset([earlier.id])}})
