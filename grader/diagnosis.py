"""Name the mistake that reproduces a wrong number, at its step or in the scratch work behind it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from handfit.core.declarations import Kind, Route, Step
from handfit.core.problem import Estimate
from handfit.core.replay import FAILURES, LIKELY, STEADY, Effort, Pool, Replay, Work, within
from handfit.core.rounding import Window, Written, fixed, places
from handfit.core.search import Search
from handfit.core.suspects import Suspect, suspects

NEAR = 0.15
"""How far, as a share of the written number, rounding can move what a mistake gives."""
FAR_FROM_SLIPS = 0.12
"""A number this far from the right one is unlikely to be an arithmetic slip that meets a mistake by chance."""


class Cause(NamedTuple):
    """A mistake found in the work, with the values that the student may have gone on with because of it."""

    id: str
    suspect: Suspect | None = None
    seeds: dict[str, Pool] | None = None
    detail: tuple[Any, ...] = ()


def known_values(work: Work, before: Step) -> dict[str, Any]:
    """The data, and the student's own numbers for the steps before this one."""
    rank = work.truth.method.rank
    earlier = {name: written.value for name, written in work.written.items() if rank[name] < rank[before.id]}
    return work.truth.givens | earlier


def diagnose(own: Search, step: Step, written: Written) -> list[Cause]:
    """Every known mistake that gives the written number, the likeliest first."""
    return _method_mistakes(own, step, written) + list(_slips(own, step, written))


def _method_mistakes(own: Search, step: Step, written: Written) -> list[Cause]:
    work, method = own.work, own.work.truth.method
    window = work.window(step, written)
    known = known_values(work, step)
    usual = Estimate(method, known)
    reach = NEAR * abs(written.value) + 3 * (window.high - window.low)
    try:
        right = usual[step.id]
    except FAILURES:
        right = 0.0
    reach = max(reach, 0.03 * abs(right))
    near = [
        suspect
        for suspect in suspects(method, step, frozenset(work.written))
        if any(abs(value - written.value) <= reach for value in suspect.values(known, usual))
        or (not suspect.routes and own.seeds)
    ]
    attempts: list[tuple[Effort, Window]] = [(LIKELY, window)]
    if abs(written.value - right) > FAR_FROM_SLIPS * abs(right):
        attempts += [(effort, window) for effort in STEADY[:4]]
        if coarse := written.coarse_window(method.decimals[step.id], step.figures):
            attempts.append((LIKELY, coarse))
    elif _cuts_off(work):
        attempts.append((STEADY[1], window))
    for effort, target in attempts:
        if not near or (effort.thorough and own.exhausted):
            break
        replay = own.replay(effort)
        if found := [cause for suspect in near if (cause := _reproduced(replay, suspect, step, target))]:
            return list({cause.id: cause for cause in reversed(found)}.values())[::-1] if len(found) > 1 else found
    return []


def _cuts_off(work: Work) -> bool:
    """Whether some right answer on the sheet was cut off where rounding would have raised it."""
    return any(
        abs(value) - abs(work.written[name].value) > 0.5001 * 10.0 ** -max(work.written[name].decimals, 1)
        for name, value in work.behind.items()
    )


def _reproduced(replay: Replay, suspect: Suspect, step: Step, window: Window) -> Cause | None:
    blame = frozenset([step.id])
    seeds: dict[str, Pool] = {}
    for place, mistake in suspect.made:
        values = _outcomes(replay, place, mistake.routes)
        seeds[place.id] = replay.with_roundings(place, values if suspect.routes else within(values, window))
        seeds[place.id] = dict.fromkeys(seeds[place.id], blame)
    if suspect.routes:
        branch = Replay(replay.work, replay.effort, replay, seeds)
        if not any(within(branch.follow(step, route), window) for route in suspect.routes):
            return None
    elif not seeds[step.id]:
        return None
    for name, text in suspect.mistake.drags.items():
        dragged = replay.method.steps[name]
        values = replay.base.follow(dragged, Route(text)) if replay.base else {}
        seeds[name] = dict.fromkeys(values, blame)
    return Cause(suspect.mistake.id, suspect, seeds)


def _outcomes(replay: Replay, step: Step, routes: Sequence[Route]) -> Pool:
    return {value: blame for route in routes for value, blame in replay.follow(step, route, whole=True).items()}


def _slips(own: Search, step: Step, written: Written) -> Iterator[Cause]:
    """Slips of the pen, which can happen at any step."""
    if step.kind is Kind.COUNT or not written.value:
        return
    work = own.work
    results = _outcomes(own.replay(LIKELY), step, step.routes[:1])
    try:
        results[work.truth[step.id]] = frozenset()
    except FAILURES:
        return
    decimals = work.truth.method.decimals[step.id]
    flipped = work.window(step, written._replace(value=-written.value))
    if within(results, flipped) or own.base and own.base.match(step, flipped) or own.match(step, flipped):
        yield Cause("sign_flipped")
    shown = max(written.decimals, places(written.value, 0, 2))
    for shift in (-3, -2, -1, 1, 2, 3):
        moved = Written(written.value * 10.0**shift, shown - shift)
        if within(results, moved.window(min(decimals, max(moved.decimals, 0)))) and step.kind is not Kind.PROBABILITY:
            yield Cause("decimal_point_slipped")
            break
    if written.decimals <= decimals + 4:
        shown = max(written.decimals, places(written.value, decimals, step.figures))
        typed = fixed(written.value, shown)
        rights = {fixed(value, shown) for value in (work.truth[step.id], next(iter(results))) if type(value) is float}
        if any(_transposed(typed, right) for right in rights):
            yield Cause("digits_transposed")


def _transposed(typed: str, right: str) -> bool:
    if len(typed) != len(right) or typed.find(".") != right.find("."):
        return False
    one, other = typed.replace(".", ""), right.replace(".", "")
    differing = [i for i in range(len(one)) if one[i] != other[i]]
    return len(differing) == 2 and one[differing[0] : differing[0] + 2] == other[differing[0] : differing[0] + 2][::-1]
