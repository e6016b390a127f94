"""Construct one data set: choose x, choose clean answers that fit it, then build a y that has them."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from handfit.core.model.problem import Problem
from handfit.core.model.settings import Variable
from handfit.core.regression.exercise import Clean, Exercise
from handfit.generator.data.targets import Ints, clean_targets

X_DRAWS = 6000
MOST_SS_X = 500
WIDEST_SD = 0.38
"""The largest standard deviation of y, as a share of its range, that can still be fitted into the range."""
LARGEST_RESIDUAL = 2.5
"""In standard deviations of the residuals. Beyond it a point looks like an outlier."""


class Grid(NamedTuple):
    """The values that a variable can take: whole multiples of its step, from `low` to `high` steps."""

    low: int
    high: int
    step: Decimal

    @classmethod
    def of(cls, variable: Variable) -> Grid:
        step = Decimal(variable.step)
        low, high = (Decimal(str(end)) / step for end in variable.range or (0, 0))
        return cls(math.ceil(low), math.floor(high), step)

    @property
    def span(self) -> int:
        return self.high - self.low

    def texts(self, steps: Ints) -> tuple[str, ...]:
        return tuple(f"{value * self.step:f}" for value in steps.tolist())


def slope_range(exercise: Exercise) -> tuple[float, float]:
    """The slopes that the exercise asks for. If none are given, rising ones that use a fair part of the range of y."""
    x, y = exercise.x.range or (0, 1), exercise.y.range or (0, 1)
    diagonal = (y[1] - y[0]) / (x[1] - x[0] or 1)
    return exercise.slope or (0.15 * diagonal, 0.75 * diagonal)


class Builder:
    """Builds data sets of n points with R² in a range. Everything inside is in whole steps of each variable."""

    def __init__(self, exercise: Exercise, n: int, r2: tuple[float, float]) -> None:
        self.level, self.n, self.r2 = exercise.clean, n, r2
        self.x, self.y = Grid.of(exercise.x), Grid.of(exercise.y)
        low, high = (end * float(self.x.step / self.y.step) for end in slope_range(exercise))
        self.slope = (low, high)
        self.most_ss_y = n * (WIDEST_SD * self.y.span) ** 2
        self.xs = self._designs() if self.x.span >= 3 and self.y.span >= 2 else np.zeros((0, n), np.int64)
        self.possible = len(self.xs) > 0 and r2[0] <= r2[1]
        if self.possible and self.level is not Clean.NONE:
            self.ss_x = ((self.xs - self.xs.sum(1, keepdims=True) // n) ** 2).sum(1)
            sums = np.unique(self.ss_x)
            sums = sums[np.argsort(-np.gcd(sums, 2 * 10**4), kind="stable")[:MOST_SS_X]]
            self.targets = clean_targets(self.level, n, self.slope, r2, sums, self.most_ss_y)
            self.possible = len(self.targets.weights) > 0

    def _designs(self) -> Ints:
        """Sets of x values that spread over the range, with few repeats and no lone point far from the rest."""
        n, grid, rng = self.n, self.x, np.random.default_rng(0)
        xs = rng.integers(grid.low, grid.high + 1, (X_DRAWS, n))
        if self.level is not Clean.NONE:
            xs -= np.arange(n) < xs.sum(1, keepdims=True) % n
            xs += rng.integers(0, 2, (X_DRAWS, 1))
        xs.sort(1)
        gaps, spread = np.diff(xs), xs[:, -1] - xs[:, 0]
        distinct = (gaps > 0).sum(1) + 1
        good = (xs[:, 0] >= grid.low) & (xs[:, -1] <= grid.high) & (distinct >= max(4, min(0.65 * n, 0.6 * grid.span)))
        repeats = 2 + n // grid.span
        good &= (xs[:, repeats:] > xs[:, :-repeats]).all(1)
        return np.unique(xs[good & (spread >= 0.5 * grid.span) & (gaps.max(1) <= 0.5 * spread)], axis=0)

    def build(self, rng: np.random.Generator) -> Problem | None:
        """One try at a data set."""
        if self.level is Clean.NONE:
            x, slope, ss_y = self.xs[rng.integers(len(self.xs))], rng.uniform(*self.slope), 0
        else:
            targets = self.targets
            chosen = np.searchsorted(targets.weights, rng.random() * targets.weights[-1])
            designs = np.flatnonzero(self.ss_x == targets.ss_x[chosen])
            x, slope = self.xs[designs[rng.integers(len(designs))]], targets.hundredths[chosen] / 100
            ss_y = int(targets.ss_y[chosen])
        dy = self._deviations(x - x.sum() / self.n, slope, ss_y, rng)
        if dy is None:
            return None
        y = dy + rng.integers(self.y.low - dy.min(), self.y.high - dy.max() + 1)
        order = rng.permutation(self.n)
        return Problem(self.x.texts(x[order]), self.y.texts(y[order]))

    def _deviations(self, dx: np.ndarray, slope: float, ss_y: int, rng: np.random.Generator) -> Ints | None:
        """Whole deviations of y with this slope, and with this SSy unless it is 0."""
        ss_x = float(dx @ dx)
        ssr = slope**2 * ss_x
        weakest = max(self.r2[0], ssr / self.most_ss_y, 1e-3)
        if weakest > self.r2[1] or not ssr:
            return None
        sse = ss_y - ssr if ss_y else ssr * (1 / rng.uniform(weakest, self.r2[1]) - 1)
        noise = rng.standard_normal((400 if ss_y else 8, self.n))
        noise -= noise.mean(1, keepdims=True) + np.outer(noise @ dx / ss_x, dx)
        noise *= np.sqrt(max(sse - self.n / 12, sse / 2) / (noise**2).sum(1, keepdims=True))
        dy = self._whole(slope * dx + noise, dx, round(slope * ss_x), rng)
        centred = dy - dy.mean(1, keepdims=True)
        slopes, totals = centred @ dx / ss_x, (centred**2).sum(1)
        squares = (centred - np.outer(slopes, dx)) ** 2
        left = squares.sum(1)
        good = (left > 1e-6) & (dy.max(1) - dy.min(1) <= self.y.span) & (np.abs(slopes) > 1e-9)
        good &= (left >= (1 - self.r2[1] - 1e-12) * totals) & (left <= (1 - self.r2[0] + 1e-12) * totals)
        good &= (squares.max(1) * self.n <= LARGEST_RESIDUAL**2 * left) & (2 * (squares < 1e-9).sum(1) < self.n)
        if self.level is Clean.NONE:
            good &= (slopes >= self.slope[0] - 1e-12) & (slopes <= self.slope[1] + 1e-12)
        else:
            good &= (dy @ dx == round(slope * ss_x)) & (totals == ss_y if ss_y else True)
        found: Ints | None = dy[good.argmax()] if good.any() else None
        return found

    def _whole(self, unrounded: np.ndarray, dx: np.ndarray, sp: int, rng: np.random.Generator) -> Ints:
        """Round each row so that it still sums to zero, then move one unit between two points to restore SP."""
        dy: Ints = np.floor(unrounded).astype(np.int64)
        dy += (dy - unrounded).argsort(1).argsort(1) < -dy.sum(1, keepdims=True)
        if self.level is not Clean.NONE:
            pairs = rng.permutation(self.n**2)
            moves = (dx[:, None] - dx).ravel()[pairs]
            rows = np.arange(len(dy))
            for _ in range(2):
                up, down = np.divmod(pairs[np.abs((sp - dy @ dx)[:, None] - moves).argmin(1)], self.n)
                needed = dy @ dx != sp
                dy[rows, up] += needed
                dy[rows, down] -= needed
        return dy
