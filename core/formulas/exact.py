"""Exact arithmetic on single values and on whole columns of data."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from operator import add, mul

Real = Fraction | float


@dataclass(frozen=True)
class Column:
    """Rational numbers over one denominator, so that arithmetic on a long column is integer arithmetic."""

    tops: Sequence[int]
    bottom: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> Column:
        ratios = [Decimal(text).as_integer_ratio() for text in texts]
        bottom = math.lcm(*{under for _, under in ratios})
        return cls([over * (bottom // under) for over, under in ratios], bottom)

    def __len__(self) -> int:
        return len(self.tops)

    def __getitem__(self, row: int) -> Fraction:
        return Fraction(self.tops[row], self.bottom)

    def __iter__(self) -> Iterator[Fraction]:
        return (Fraction(top, self.bottom) for top in self.tops)

    def __add__(self, other: Column | Fraction) -> Column:
        if isinstance(other, Column):
            tops, bottom = [top * self.bottom for top in other.tops], other.bottom
        else:
            tops, bottom = [other.numerator * self.bottom] * len(self), other.denominator
        return Column(list(map(add, map(mul, self.tops, repeat(bottom)), tops)), self.bottom * bottom)

    def __mul__(self, other: Column | Fraction) -> Column:
        if isinstance(other, Column):
            return Column(list(map(mul, self.tops, other.tops)), self.bottom * other.bottom)
        return Column(list(map(mul, self.tops, repeat(other.numerator))), self.bottom * other.denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Column:
        return self * Fraction(-1)

    def __sub__(self, other: Column | Fraction) -> Column:
        return self + -other

    def __pow__(self, power: int) -> Column:
        return Column([top**power for top in self.tops], self.bottom**power)

    def total(self) -> Fraction:
        return Fraction(sum(self.tops), self.bottom)


def root(value: Real) -> Real:
    """The square root, as a fraction where it is one."""
    if isinstance(value, Fraction):
        near = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if near * near == value:
            return near
    return math.sqrt(value)


def ends_within(value: Real, decimals: int) -> bool:
    return isinstance(value, Fraction) and 10**decimals % value.denominator == 0
