"""Give each student data of their own, or say which setting cannot be met and what would work."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from hashlib import sha256

import numpy as np

from handfit.core.files.parallel import Progress, in_parallel, quietly
from handfit.core.formulas.distributions import COMPUTED
from handfit.core.limits import MAX_GENERATED_POINTS
from handfit.core.model.problem import Problem
from handfit.core.model.settings import Variable
from handfit.core.model.steps import Kind
from handfit.core.regression.exercise import Clean, Exercise
from handfit.core.text.phrases import paragraph
from handfit.generator.data.construction import Builder, slope_range
from handfit.generator.data.screening import DECISION_MARGIN, Screen

SECONDS_EACH = 0.002
TRIES = 4000
TRIAL_TRIES = 120
THOROUGH_TRIES = 5
Key = tuple[tuple[str, str], ...]


class Impossible(Exception):
    """No data meets the exercise's settings. `key` is the setting to change."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(key, message)
        self.key, self.message = key, message


def _key(problem: Problem) -> Key:
    return tuple(sorted(zip(problem.x, problem.y, strict=True)))


class Drawer:
    """Draws one problem for a class. Data depends on the draw's name alone, unless it would repeat a classmate's."""

    def __init__(self, exercise: Exercise, issued: Iterable[Problem] = ()) -> None:
        self.exercise = exercise
        self.taken = {hash(_key(problem)) for problem in issued}
        self._builders: dict[tuple[int, bool | None], Builder] = {}

    def check(self) -> None:
        """Raise `Impossible` at once if the settings cannot be met."""
        if not self.exercise.data and not self.works():
            raise _advice(self.exercise)

    def works(self) -> bool:
        share = self.exercise.significant
        outcomes = (
            [None]
            if share is None
            else [significant for significant, part in ((True, share), (False, 1 - share)) if part]
        )
        return all(self._find(np.random.default_rng(0), significant, TRIAL_TRIES, 0) for significant in outcomes)

    def draw_all(self, names: Sequence[str], progress: Progress = quietly) -> Iterator[Problem]:
        """What `draw` gives for each name in turn, found on every core if there are many."""
        self.check()
        seconds = 1e-5 if self.exercise.data else SECONDS_EACH
        make = partial(_first_choices, self.exercise)
        for name, problem in zip(names, in_parallel(make, names, seconds, "Drawing", progress), strict=True):
            repeated = not self.exercise.data and hash(_key(problem)) in self.taken
            self.taken.add(hash(_key(problem)))
            yield self.draw(name) if repeated else problem

    def draw(self, name: str, remember: bool = True) -> Problem:
        exercise, seed = self.exercise, sha256(name.encode(errors="replace")).digest()
        if exercise.data:
            problem = Problem(*exercise.data)
        else:
            rng = np.random.default_rng(int.from_bytes(seed[:16], "big"))
            significant = None if exercise.significant is None else bool(rng.random() < exercise.significant)
            if not (found := self._find(rng, significant, TRIES, THOROUGH_TRIES)):
                raise Impossible(
                    "x",
                    f"these settings allow only about {len(self.taken):,} different data sets, too few for the class. "
                    "Widen the ranges of `x` and `y`, or raise `n`.",
                )
            problem = found
            if remember:
                self.taken.add(hash(_key(problem)))
        questions = [step for step in exercise.method.asked if step.kind is Kind.MEANING]
        options = {s.id: tuple(random.Random(seed + s.id.encode()).sample(range(4), 4)) for s in questions}
        return replace(problem, option_order=options) if options else problem

    def _builder(self, n: int, significant: bool | None) -> Builder:
        if (n, significant) not in self._builders:
            low, high = self.exercise.r2
            if significant is not None:
                t = COMPUTED.t_point(self.exercise.alpha / self.exercise.tails, n - 2)
                t *= DECISION_MARGIN if significant else 1 / DECISION_MARGIN
                edge = t**2 / (t**2 + n - 2)
                low, high = (max(low, edge), high) if significant else (low, min(high, edge))
            self._builders[n, significant] = Builder(self.exercise, n, (low, min(high, 0.99999)))
        return self._builders[n, significant]

    def _find(
        self, rng: np.random.Generator, significant: bool | None, tries: int, thorough_tries: int
    ) -> Problem | None:
        exercise = self.exercise
        sizes = list(range(exercise.n[0], exercise.n[1] + 1))
        builder = None
        for attempt in range(tries):
            while sizes and (attempt % 25 == 0 or not builder):
                builder = self._builder(sizes[rng.integers(len(sizes))], significant)
                if builder.possible:
                    break
                sizes.remove(builder.n)
                builder = None
            if not builder:
                return None
            if (problem := builder.build(rng)) and hash(_key(problem)) not in self.taken:
                screen = Screen(exercise, problem)
                thorough_tries -= 1
                if (
                    (significant is None or significant == exercise.is_significant(screen.truth))
                    and screen.is_decisive()
                    and screen.exposes_mistakes(thorough_tries >= 0)
                ):
                    return problem
        return None


def _first_choices(exercise: Exercise) -> Callable[[str], Problem]:
    return partial(Drawer(exercise).draw, remember=False)


def _advice(exercise: Exercise) -> Impossible:
    trouble = f"no suitable data fit these ranges with `clean: {exercise.clean.value}`."
    if exercise.clean is Clean.ALL and exercise.n[0] == exercise.n[1]:
        why = f"R² = t²/(t² + n − 2), so few values of t and R² are both exact when n = {exercise.n[0]}."
        trouble = paragraph(trouble, why)
    for key, text, changed in _changes(exercise):
        if changed != exercise and Drawer(changed).works():
            return Impossible(key, f"{trouble} It works with `{text}`.")
    return Impossible("x", f"{trouble} It works with `x: {{range: [1, 12]}}`, `y: {{range: [10, 100]}}`, `clean: line` "
                           "and no `slope`, `r2` or `significant`: start from there.")  # fmt: skip


def _regridded(variable: Variable) -> Variable:
    """The variable with a step that gives it some tens of values, if it has very few or very many."""
    low, high = variable.range or (0, 0)
    if 5 <= (high - low) / float(variable.step) <= 1000:
        return variable
    return replace(variable, step=f"{Decimal(10) ** math.floor(math.log10((high - low or 1) / 10)):f}")


def _changes(exercise: Exercise) -> Iterator[tuple[str, str, Exercise]]:
    """Single changes that may make data possible, the likeliest first."""
    x, y = exercise.x, exercise.y
    regridded = {name: _regridded(variable) for name, variable in (("x", x), ("y", y))}
    for name, variable in regridded.items():
        yield name, f"step: {variable.step}` under `{name}", replace(exercise, **{name: variable})  # type: ignore[arg-type]
    both = f"step: {regridded['x'].step}` under `x` and `step: {regridded['y'].step}` under `y"
    yield "x", both, replace(exercise, x=regridded["x"], y=regridded["y"])
    low, high = (float(f"{end:.2g}") for end in slope_range(replace(exercise, slope=None)))
    falling = exercise.slope is not None and exercise.slope[1] < 0
    slope = (-high, -low) if falling else (low, high)
    slope_change = "slope", f"slope: [{slope[0]:g}, {slope[1]:g}]", replace(exercise, slope=slope)
    if exercise.slope and min(map(abs, exercise.slope)) > high:
        yield slope_change
    if exercise.clean in (Clean.T, Clean.ALL):
        for n in sorted(range(5, 15), key=lambda n: abs(n - exercise.n[1] - 0.1))[:5]:
            yield "n", f"n: {n}", replace(exercise, n=(n, n))
    yield "r2", "r2: [0.05, 0.95]", replace(exercise, r2=(0.05, 0.95))
    if exercise.slope:
        yield slope_change
    levels = list(Clean)
    for level in reversed(levels[: levels.index(exercise.clean)]):
        yield "clean", f"clean: {level.value}", replace(exercise, clean=level)
    if exercise.significant is not None:
        yield "significant", "significant` left out, and `n: 8", replace(exercise, significant=None, n=(8, 8))
    yield "decimals", "decimals: 4", replace(exercise, decimals={"default": 4})
    n = min(exercise.n[1] + 2, MAX_GENERATED_POINTS)
    yield "n", f"n: {n}", replace(exercise, n=(n, n))
