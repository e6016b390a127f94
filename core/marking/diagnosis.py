"""Name the mistake that reproduces a wrong number, at its step or in the scratch work behind it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from handfit.core.formulas.formula import FAILURES
from handfit.core.formulas.rounding import Window, Written, fixed, places
from handfit.core.marking.causes import Cause, PenSlip, WrongMethod
from handfit.core.marking.search.efforts import BOUNDING, CUTTING, LIKELY, LONGER
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.pools import Pool, extent, within
from handfit.core.marking.search.replay import Replay
from handfit.core.marking.search.replay_search import ReplaySearch
from handfit.core.marking.search.suspects import Suspect, scratch_behind, suspects
from handfit.core.model.steps import Kind, Route, Step

NEAR = 0.15
"""How far, as a share of the written number, rounding can move what a mistake gives."""
FAR_FROM_SLIPS = 0.12
"""A number this far from the right one is unlikely to be an arithmetic slip that meets a mistake by chance."""
LIKELIEST = 3
"""Nearer than that, only so many results of each route can show a mistake in scratch work."""


class Diagnosis(NamedTuple):
    """A cause, and as `seeds` the values that the student may have gone on with because of it, by step.

    It is `certain` if it was made at the step itself, and no arithmetic slip is likely to give the same number.
    """

    cause: Cause
    seeds: Mapping[str, Pool] = {}
    certain: bool = False


_route = cache(Route)


def known_values(evidence: Evidence, before: Step) -> dict[str, float]:
    """The student's own numbers for the steps before this one."""
    rank = evidence.truth.method.rank
    return {name: written.value for name, written in evidence.written.items() if rank[name] < rank[before.id]}


def diagnose(own: ReplaySearch, step: Step, written: Written) -> list[Diagnosis]:
    """Every known mistake that gives the written number, the likeliest first.

    A lost sign is likelier than a mistake in scratch work that happens to have the same effect.
    """
    methods, slips = _method_mistakes(own, step, written), list(_slips(own, step, written))
    if PenSlip.SIGN in slips:
        methods = [found for found in methods if isinstance(found.cause, WrongMethod) and found.cause.steps[0] is step]
    return methods + [Diagnosis(slip) for slip in slips]


def _method_mistakes(own: ReplaySearch, step: Step, written: Written) -> list[Diagnosis]:
    evidence, method = own.evidence, own.evidence.truth.method
    window, known = evidence.window(step, written), known_values(evidence, step)
    usual = evidence.truth.starting_from(known)
    try:
        right = usual[step.id]
    except FAILURES:
        right = 0.0
    reach = max(NEAR * abs(written.value) + 3 * (window.high - window.low), 0.03 * abs(right))
    far = abs(written.value - right) > FAR_FROM_SLIPS * abs(right)
    near = [
        suspect
        for suspect in suspects(method, step, frozenset(evidence.written))
        if far or not suspect.mistake.only_if_far
        if not suspect.routes or _plausible(own, suspect, step, far)
        if any(abs(value - written.value) <= reach for value in suspect.values(known, usual))
    ]
    cuts = far or _cuts_off(evidence)
    if not cuts and not step.is_count:
        window = written.window(method.decimals[step.id], step.figures, cut=False)
    direct = [suspect for suspect in near if not suspect.routes]
    attempts = [
        (LIKELY, window, near),
        (CUTTING, window, near if cuts else []),
        (LONGER, window, near if far else direct),
    ]
    if far:
        coarse = written.coarse_window(method.decimals[step.id], step.figures)
        attempts += [(BOUNDING, window, direct), (LIKELY, coarse or window, direct if coarse else [])]
    for effort, target, tried in attempts:
        found: dict[str, Diagnosis] = {}
        for suspect in tried if effort is LIKELY or not own.exhausted else ():
            if suspect.mistake.id not in found and (
                diagnosis := _reproduced(own.replay(effort), suspect, step, target, far)
            ):
                found[suspect.mistake.id] = diagnosis._replace(certain=far and effort is LIKELY and not suspect.routes)
        if found:
            return list(found.values())
    return []


def _plausible(own: ReplaySearch, suspect: Suspect, step: Step, far: bool) -> bool:
    """Whether a mistake in scratch work is worth suspecting: a wrong sum would have spoilt earlier answers too."""
    method, place = own.evidence.truth.method, suspect.step
    if own.exhausted or (not far and suspect.routes[0] is not step.routes[0]):
        return False
    if not suspect.mistake.separable and place.id not in step.formula.inputs and suspect.routes[0] is step.routes[0]:
        return False
    written = own.evidence.written
    return not place.from_data or not any(
        place.id in scratch_behind(method, method.steps[name].routes[0], written) for name in own.evidence.unrounded
    )


def _cuts_off(evidence: Evidence) -> bool:
    """Whether a right answer on the sheet was cut off where rounding would have raised it."""
    return any(
        (abs(value) - abs(evidence.written[name].value)) * 10.0 ** min(max(evidence.written[name].decimals, 1), 12)
        > 0.5001
        for name, value in evidence.unrounded.items()
    )


def _reproduced(replay: Replay, suspect: Suspect, step: Step, window: Window, far: bool) -> Diagnosis | None:
    blame = frozenset([step.id])
    seeds: dict[str, Pool] = {}
    for place, mistake in suspect.made:
        values = _outcomes(replay, place, mistake.routes)
        seeds[place.id] = replay.with_roundings(place, values if suspect.routes else _fitting(replay, values, window))
        seeds[place.id] = dict.fromkeys(seeds[place.id], blame)
    if suspect.routes:
        branch = Replay(replay.evidence, replay.effort, replay, seeds, unaware=True)
        reached = (islice(branch.follow(step, route).items(), None if far else LIKELIEST) for route in suspect.routes)
        if not any(within(dict(results), window) for results in reached):
            return None
    elif not seeds[step.id]:
        return None
    for name, text in suspect.mistake.also_spoils.items():
        spoilt = replay.method.steps[name]
        values = replay.base.follow(spoilt, _route(text)) if replay.base else {}
        seeds[name] = dict.fromkeys(values, blame)
    return Diagnosis(WrongMethod(suspect.mistake, tuple(place for place, _ in suspect.made)), seeds)


def _fitting(replay: Replay, values: Pool, window: Window) -> Pool:
    """The values that give the written number. Of extremes, all that is known is that it lies between them."""
    if replay.effort is BOUNDING and values:
        low, high = extent(values)
        if low <= window.high and high >= window.low and high - low < NEAR / 2 * abs(low):
            return {(window.low + window.high) / 2: frozenset()}
    return within(values, window)


def _outcomes(replay: Replay, step: Step, routes: Sequence[Route]) -> Pool:
    return {value: blame for route in routes for value, blame in replay.follow(step, route, whole=True).items()}


def _slips(own: ReplaySearch, step: Step, written: Written) -> Iterator[PenSlip]:
    """Slips of the pen, which can happen at any step."""
    if step.is_count or not written.value:
        return
    evidence = own.evidence
    results = _outcomes(own.replay(LIKELY), step, step.routes[:1])
    try:
        results[evidence.truth[step.id]] = frozenset()
    except FAILURES:
        return
    decimals = evidence.truth.method.decimals[step.id]
    flipped = evidence.window(step, written._replace(value=-written.value))
    if within(results, flipped) or any(search and search.match(step, flipped) for search in (own.base, own)):
        yield PenSlip.SIGN
    shown = max(written.decimals, places(written.value, 0, 2))
    for shift in (-3, -2, -1, 1, 2, 3):
        moved = Written(written.value * 10.0**shift, shown - shift)
        if within(results, moved.window(min(decimals, max(moved.decimals, 0)))) and step.kind is not Kind.PROBABILITY:
            yield PenSlip.DECIMAL_POINT
            break
    if written.decimals <= decimals + 4:
        shown = max(written.decimals, places(written.value, decimals, step.figures))
        typed = fixed(written.value, shown)
        rights = {
            fixed(value, shown) for value in (evidence.truth[step.id], next(iter(results))) if type(value) is float
        }
        if any(_transposed(typed, right) for right in rights):
            yield PenSlip.TRANSPOSED


def _transposed(typed: str, right: str) -> bool:
    if len(typed) != len(right) or typed.find(".") != right.find("."):
        return False
    one, other = typed.replace(".", ""), right.replace(".", "")
    differing = [i for i in range(len(one)) if one[i] != other[i]]
    return len(differing) == 2 and one[differing[0] : differing[0] + 2] == other[differing[0] : differing[0] + 2][::-1]
