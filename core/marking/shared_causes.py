"""Find one error that explains two wrong answers: a row left out or misread, x and y swapped, a slip in scratch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from handfit.core.formulas.formula import FAILURES
from handfit.core.marking.causes import Cause, Change, DataSlip, WrongData
from handfit.core.marking.diagnosis import known_values
from handfit.core.marking.search.efforts import CUTTING, LONGER
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.pools import Pool, Span
from handfit.core.marking.search.replay_search import ReplaySearch
from handfit.core.marking.search.suspects import scratch_behind
from handfit.core.model.method import Method, per_method
from handfit.core.model.steps import Step, Summary
from handfit.core.model.values import Floats, Values

CLOSE = 0.03
"""How far rounding can move a sum from what the altered data give."""


class SharedCause(NamedTuple):
    """`seeds` are the wrong values that the error leads to, by step. A slip in scratch work has no named `cause`."""

    cause: Cause | None
    seeds: Mapping[str, Pool]


class _Alteration(NamedTuple):
    """An error in the data, the `columns` as it leaves them, and the values that were `found_before` it was made."""

    error: WrongData
    columns: Mapping[str, Floats]
    found_before: Mapping[str, float]


def shared_cause(own: ReplaySearch, earlier: Step, step: Step, named: bool) -> SharedCause | None:
    """An error that gives both wrong answers. If the earlier one is `named`, only the data can explain it better."""
    if wrong_data := _wrong_data(own, earlier, step):
        return wrong_data
    if named:
        return None
    others = (*_joint_mistakes(own.evidence, earlier, step), *_scratch_slips(own.evidence, earlier, step))
    return next((shared for shared in others if _gives(own, shared.seeds, step)), None)


def _gives(own: ReplaySearch, seeds: Mapping[str, Pool], step: Step) -> bool:
    branch = ReplaySearch(own.evidence, own, seeds)
    window = own.evidence.window(step, own.evidence.written[step.id])
    return bool(branch.find(step, window, [CUTTING, LONGER]))


def _wrong_data(own: ReplaySearch, earlier: Step, step: Step) -> SharedCause | None:
    """The first kind of error in the data that gives both answers, with every place where it could have been made."""
    errors: list[WrongData] = []
    seeds: dict[str, Pool] = {}
    for error, columns, _ in _close_alterations(own, earlier, step):
        trial: dict[str, Pool] = {name: {column: frozenset(["data"])} for name, column in columns.items()}
        if (not errors or error.slip is errors[0].slip) and all(_gives(own, trial, s) for s in (earlier, step)):
            errors.append(error)
            for name, column in columns.items():
                seeds.setdefault(name, {})[column] = frozenset([earlier.id])
    changes = tuple(change for error in errors for change in error.changes)
    return SharedCause(WrongData(errors[0].slip, changes), seeds) if errors else None


def _close_alterations(own: ReplaySearch, earlier: Step, step: Step) -> Iterator[_Alteration]:
    """Altered data that come close to both answers, and to every other sum on the sheet."""
    evidence, truth = own.evidence, own.evidence.truth
    steps = truth.method.steps
    checks = [earlier, step, *(steps[name] for name in evidence.written if steps[name].from_data)]
    for alteration in _alterations(evidence, earlier, step):
        if own.exhausted:
            return
        evidence.spent += len(truth.x)
        altered = truth.starting_from(alteration.found_before, **alteration.columns)
        if all(_close(evidence, check, altered) for check in checks):
            yield alteration


@per_method
def _centres(method: Method) -> frozenset[str]:
    """The means, and the count and totals that they come from. A student finds these first."""
    return frozenset(
        name for mean in method.summaries[Summary.MEAN] for name in (mean.id, *mean.formula.inputs)
    ).intersection(method.steps)


def _close(evidence: Evidence, step: Step, altered: Values) -> bool:
    written = evidence.written[step.id]
    window = evidence.window(step, written)
    share = 0 if step.id in _centres(altered.method) else CLOSE
    try:
        return abs(altered[step.id] - written.value) <= share * abs(written.value) + 5 * (window.high - window.low)
    except FAILURES:
        return False


def _alterations(evidence: Evidence, earlier: Step, step: Step) -> Iterator[_Alteration]:
    truth, method = evidence.truth, evidence.truth.method
    x, y = truth.x, truth.y
    count = {counted.id: truth[counted.id] for counted in method.summaries[Summary.ROW_COUNT]}
    centres = {name: truth[name] for name in _centres(method)}
    yield _Alteration(WrongData(DataSlip.SWAPPED), {"x": y, "y": x}, {})
    for row in range(len(x)):
        shorter = {"x": x[:row] + x[row + 1 :], "y": y[:row] + y[row + 1 :]}
        for found_before in ({}, count, centres):
            yield _Alteration(WrongData(DataSlip.ROW_OMITTED, (Change(row),)), shorter, found_before)
    if not (clue := next((s for s in (earlier, step) if s.from_data), None)):
        return
    for name, column in (("x", x), ("y", y)):
        decimals = next((d for d in range(8) if all(round(value, d) == value for value in column)), 8)
        for found_before in ({},) if clue.id in centres else ({}, centres):
            for row in range(len(x)):
                for value in _misreadings(evidence, clue, name, row, found_before):
                    if (read := round(value, decimals)) != column[row]:
                        error = WrongData(DataSlip.MISREAD, (Change(row, name, read),))
                        yield _Alteration(error, {name: _with(column, row, read)}, found_before)


def _with(column: Floats, row: int, value: float) -> Floats:
    return (*column[:row], value, *column[row + 1 :])


def _misreadings(evidence: Evidence, clue: Step, name: str, row: int, found_before: Mapping[str, float]) -> list[float]:
    """The values of one datum that give the written sum. Each sum is at most quadratic in a datum."""
    truth = evidence.truth
    if name not in truth.method.sources[clue.id] or evidence.spent > evidence.budget:
        return []
    column = truth.x if name == "x" else truth.y
    value = column[row]
    evidence.spent += 2 * len(column)
    below, above = (
        truth.starting_from(found_before, **{name: _with(column, row, value + change)})[clue.id] for change in (-1, 1)
    )
    slope, bend = (above - below) / 2, (above + below) / 2 - truth[clue.id]
    gap = evidence.written[clue.id].value - truth[clue.id]
    if bend < 0.1:
        return [value + gap / slope] if abs(slope) > 1e-9 else []
    square = slope**2 + 4 * bend * gap
    return [value + (sign * square**0.5 - slope) / (2 * bend) for sign in (1, -1)] if square >= 0 else []


def _joint_mistakes(evidence: Evidence, earlier: Step, step: Step) -> Iterator[SharedCause]:
    truth, written = evidence.truth, evidence.written[earlier.id]
    for mistake in (mistake for mistake in step.joint_mistakes if mistake.earlier == earlier.id):
        if outcomes := mistake.outcomes(truth.x, truth.y, written.value, evidence.window(earlier, written)):
            yield SharedCause(mistake, {step.id: dict.fromkeys(outcomes, frozenset([earlier.id]))})


def _scratch_slips(evidence: Evidence, earlier: Step, step: Step) -> Iterator[SharedCause]:
    """For each piece of scratch work behind both steps, the wrong value of it that gives the earlier answer."""
    truth, method = evidence.truth, evidence.truth.method
    behind = [scratch_behind(method, s.routes[0], evidence.written) for s in (earlier, step)]
    known, window = known_values(evidence, earlier), evidence.window(earlier, evidence.written[earlier.id])

    def outcome(name: str, value: float) -> float:
        return truth.starting_from(known | {name: value})[earlier.id]

    for name in sorted(behind[0] & behind[1], key=method.rank.__getitem__, reverse=True):
        if not method.steps[name].is_count and method.steps[name].summary is not Summary.TOTAL:
            evidence.spent += 20 * len(truth.x)
            try:
                span = Span(*(_solve(partial(outcome, name), end, truth[name]) for end in window))
            except FAILURES:
                continue
            yield SharedCause(None, {name: {span: frozenset([earlier.id])}})


def _solve(function: Callable[[float], float], target: float, start: float) -> float:
    """Where a smooth function reaches a target, by secants from a nearby start. Raises `ArithmeticError` if not."""
    before, after = start, start * 1.01 + 1e-9
    miss = function(before) - target
    for _ in range(12):
        miss, earlier = function(after) - target, miss
        if abs(miss) <= 1e-9 * abs(target):
            return after
        before, after = after, after - miss * (after - before) / (miss - earlier)
    raise ArithmeticError("no solution nearby")
