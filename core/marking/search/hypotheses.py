"""The one search: over accounts of errors and habits of rounding, for the cheapest that gives a student's number."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from handfit.core.formulas.rounding import Window, Written
from handfit.core.marking.causes import Blame
from handfit.core.marking.search.accounts import FAULTLESS, Account, Working
from handfit.core.marking.search.calculations import blame_of, unrounded
from handfit.core.marking.search.candidates import LARGEST, Candidate, Work
from handfit.core.marking.search.evidence import Evidence
from handfit.core.marking.search.habits import (
    ANY_COARSE_MIX,
    ANY_ROUTES,
    EACH_ACCOUNT,
    LESS_CREDIT,
    NO_ROUNDING,
    PRINTED_RULE,
    Habit,
)
from handfit.core.marking.search.narrowing import Narrowed, approaching
from handfit.core.marking.search.plans import Source
from handfit.core.model.steps import Step
from handfit.core.model.verdicts import Verdict

BUDGET = 32_000
"""Formulas that may be worked out for one problem. Past it, only the likeliest hypotheses are tried."""
SHARE = 6
"""One hypothesis may use at most this fraction of the budget on one number."""
MOST_ACCOUNTS = 6
CLOSE = 0.0002
"""Splitting stops when a calculation comes this close to the number, as a share of it, and others lie around it."""
UNDECIDED = 0.005
"""If splitting runs out of budget, work by the printed rule that has come this close gets the benefit of the doubt."""


class Explanation(NamedTuple):
    """A calculation that gives the number. It has `drifted` if its habit has moved it too far to be forgiven."""

    calculation: Candidate
    account: Account
    habit: Habit
    blame: Blame
    drifted: bool = False


class Search:
    """`accounts` are the stories of the student's errors that are worth trying so far, the likeliest first."""

    def __init__(self, evidence: Evidence, budget: int = BUDGET) -> None:
        self.evidence, self.method, self.work = evidence, evidence.truth.method, Work(budget)
        self.accounts = [FAULTLESS]
        self._workings: dict[tuple[Account, Habit], Working] = {}
        self._fits: dict[tuple[str, Account, Habit], bool] = {}

    @property
    def exhausted(self) -> bool:
        return self.work.left <= 0

    def working(self, account: Account, habit: Habit) -> Working:
        if (account, habit) not in self._workings:
            self._workings[account, habit] = Working(self.evidence, account, habit, self.work)
        return self._workings[account, habit]

    def prefer(self, account: Account) -> None:
        """Try this account first from now on. The faultless one is never dropped."""
        others = [other for other in self.accounts if other is not account]
        spare = [other for other in others if other is not FAULTLESS][MOST_ACCOUNTS:]
        self.accounts = [account, *(other for other in others if other not in spare)]

    def forget(self, name: str) -> None:
        """Drop what was worked out for a step before it was judged."""
        for working in self._workings.values():
            if Source(name) in working or self.method.rank[name] in self.method.looked_ahead_to:
                start, rank = self.method.rank[name], self.method.rank
                for source in [s for s in working if s.excluded or rank.get(s.name, -1) >= start]:
                    del working[source]

    def explain(
        self, step: Step, number: Written | Window, habits: Sequence[Habit], accounts: Sequence[Account] = ()
    ) -> Explanation | None:
        """The cheapest explanation of a number, or of any number in a window. Failing that, one that has drifted."""
        drifted = None
        for account, habit in self._hypotheses(habits, accounts or self.accounts):
            for calculation in self._calculations(step, self._window(step, number, account, habit), account, habit):
                blame = blame_of(calculation) if account is not FAULTLESS else frozenset[str]()
                found = Explanation(calculation, account, habit, blame)
                if habit.steady and not self._is_steady(account, habit):
                    break
                if habit.drift == math.inf or self._allowed(step, unrounded(calculation), habit.drift).holds(
                    calculation.value
                ):
                    return found
                if habit.steady:
                    drifted = drifted or found._replace(drifted=True)
        return drifted

    def _is_steady(self, account: Account, habit: Habit) -> bool:
        """Whether a habit also gives each earlier answer that is not wrong."""
        for name, finding in self.evidence.findings.items():
            step = self.method.steps[name]
            if (name, account, habit) not in self._fits:
                window = self._window(step, finding.written, account, habit)
                counts = finding.verdict in (Verdict.CORRECT, Verdict.CARRIED) and account.goes_on_with(finding.blame)
                self._fits[name, account, habit] = not counts or any(self._calculations(step, window, account, habit))
            if not self._fits[name, account, habit]:
                return False
        return True

    def _hypotheses(self, habits: Sequence[Habit], accounts: Sequence[Account]) -> Iterator[tuple[Account, Habit]]:
        credit = self.method.credit
        following = LESS_CREDIT if credit[Verdict.CARRIED] < credit[Verdict.CORRECT] else 0

        def cost(hypothesis: tuple[Account, Habit]) -> float:
            account, habit = hypothesis
            return habit.cost + EACH_ACCOUNT * accounts.index(account) + following * account.follows

        for account, habit in sorted(product(accounts, habits), key=cost):
            if not self.exhausted or habit is NO_ROUNDING or (habit.cost <= PRINTED_RULE and account is accounts[0]):
                yield account, habit

    def _window(self, step: Step, number: Written | Window, account: Account, habit: Habit) -> Window:
        """Rounding gives so many results that one of them counts only if it has all the digits that were written."""
        if isinstance(number, Window):
            window = number
        elif habit.rounds and not step.is_count:
            window = number.full_window(self.method.precision[step.id])
        else:
            window = self.evidence.window(step, number)
        if habit.steady and isinstance(number, Written):
            return window.shared_with(number.rounded_from(self.method.precision[step.id], habit.steady))
        if habit is ANY_COARSE_MIX:
            right = self.likeliest(step, account).value if account.follows else self.evidence.truth[step.id]
            allowed = self._allowed(step, right, habit.drift)
            return (
                window.shared_with(allowed)
                if isinstance(number, Window) or allowed.holds(number.value)
                else Window(1, 0)
            )
        return window

    def _allowed(self, step: Step, right: float, share: float) -> Window:
        """How far a habit may move a value. A value near zero may move by a unit, however large a share that is."""
        unit = 10.0 ** -self.method.precision[step.id].places(right) if abs(right) < LARGEST else 0
        return Window.around(right, max(share * abs(right), 1.5 * unit))

    def likeliest(self, step: Step, account: Account) -> Candidate:
        """A step by its usual route, with no rounding but what the sheet shows."""
        usual = next(self.working(account, NO_ROUNDING).results(Source(step.id)))
        return Narrowed(usual, self.work).likeliest() if usual.ends else usual

    def comes_near(self, step: Step, window: Window, account: Account, share: float) -> bool:
        """A quick test: whether any routes at all, with no rounding, come within this share of a window."""
        margin = self._allowed(step, max(map(abs, window)), share)
        return any(self._calculations(step, window.widened((margin.high - margin.low) / 2), account, ANY_ROUTES))

    def nearest(self, step: Step, value: float, own: Account) -> Candidate | None:
        """Of a step's routes from the sheet's numbers, the first that comes about as near to a value as any does."""
        results = [
            found for found in self.working(own, NO_ROUNDING).results(Source(step.id)) if abs(found.value) < LARGEST
        ]
        least = min((abs(found.value - value) for found in results), default=0)
        near = (found for found in results if abs(found.value - value) <= 2 * least)
        return next((Narrowed(found, self.work).likeliest() for found in near), None)

    def _calculations(self, step: Step, window: Window, account: Account, habit: Habit) -> Iterator[Candidate]:
        if window.low > window.high:
            return
        if habit.drift < math.inf and not habit.steady and not self.comes_near(step, window, account, habit.drift):
            return
        close = CLOSE * min(map(abs, window))
        if step.from_data or window.high - window.low > 2 * close:
            close = 0
        stop = self.work.left - BUDGET // SHARE // (10 if self.exhausted else 1)
        nearest, nearest_gap = None, UNDECIDED * min(map(abs, window))
        for gap, found in approaching(self.working(account, habit).results(Source(step.id)), window, self.work):
            if gap <= close:
                yield found.likeliest()
            elif gap < nearest_gap:
                nearest, nearest_gap = found, gap
            if self.work.left < stop:
                if nearest and habit.cost == PRINTED_RULE:
                    yield nearest.likeliest()
                return
