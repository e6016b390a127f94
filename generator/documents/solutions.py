"""What a worked solution says, for any format."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Any

from markupsafe import Markup

from handfit.core.files.rendering import Renderer
from handfit.core.formulas.exact import ends_within
from handfit.core.formulas.rounding import fixed, minus
from handfit.core.formulas.typeset import TEXT
from handfit.core.limits import MAX_FIXED_POINTS
from handfit.core.model.problem import Reference
from handfit.core.model.steps import Kind, Step
from handfit.core.model.worked_steps import chain, digits, is_exact, stated, work_out
from handfit.core.regression.exercise import Side
from handfit.core.regression.meanings import option_texts
from handfit.core.regression.steps import TABLES
from handfit.generator.documents.stories import story_paragraphs
from handfit.generator.documents.worksheets import column_heading, working_columns
from handfit.generator.regression import plots
from handfit.generator.regression.software import software

ROWS_OF_A_LONG_TABLE = 20
ROUNDED = "≈ "


class Solution:
    """One problem, solved as far as its exercise asks. A part that the data do not allow is left out."""

    def __init__(self, reference: Reference, render: Renderer, number: int = 1) -> None:
        self.reference, self.exercise, self.method, self.problem = (
            reference,
            reference.exercise,
            reference.method,
            reference.problem,
        )
        self.render, self.number, self.labels = render, number, self.method.labels
        self.why_not = cache(self.reference.why_not)

    def values(self) -> dict[str, Any]:
        """What the solution template is given."""
        needed, reference, own = self.method.needed, self.reference, self.render.own
        steps = [step for step in self.method.steps.values() if step.id in needed]
        line = not self.why_not("a")
        fit = bool(needed & {"ssr", "sse", "r2"}) and not self.why_not("r2")
        tests = bool(needed & {"mse"}) and not self.why_not("t_b")
        tables = list(self._tables(fit))
        return {
            "number": self.number,
            "title": self.exercise.title,
            "story": story_paragraphs(self.exercise, len(self.problem.x)),
            "tables": tables,
            "sums_are_rounded": any(cell.startswith(ROUNDED) for table in tables for cell in table[-1]),
            "rows_left_out": len(self.problem.x) - self._rows,
            "steps": [self._step(step) for step in steps if step.kind is not Kind.COLUMN],
            "scatter": plots.scatter(reference, self.number, own) if line else None,
            "variation": plots.variation(reference, self.number, own) if fit else None,
            "t_curve": plots.t_curve(reference, self.number, own) if tests else None,
            "anova": self._anova() if fit and not self.why_not("mse") else None,
            "coefficients": self._coefficients() if line and "mse" in needed else None,
            "words": list(self._words(fit, tests)) if line else [],
            "software": software(self.exercise, self.problem) if line else None,
        }  # fmt: skip

    def shown(self, name: str) -> str:
        return minus(self.reference.answer(self.method.steps[name]))

    def stated(self, name: str) -> str:
        return stated(self.reference, self.method.steps[name])

    def _cell(self, name: str) -> str:
        """A value in a table. A rounded one says so, since the cells around it are worked out from the exact one."""
        if self.why_not(name):
            return "–"
        return ROUNDED + self.shown(name) if self._is_rounded(name) else self.shown(name)

    def _about(self, name: str) -> str:
        return "about " if self._is_rounded(name) else ""

    def _is_rounded(self, name: str) -> bool:
        """A bound, such as `< 0.001`, is true as it stands."""
        answer = self.reference.answer(self.method.steps[name])
        return not answer.startswith("<") and not is_exact(self.reference[name], answer)

    @cached_property
    def _rows(self) -> int:
        return len(self.problem.x) if len(self.problem.x) <= MAX_FIXED_POINTS else ROWS_OF_A_LONG_TABLE

    def _tables(self, fit: bool) -> Iterator[list[list[Any]]]:
        form, method, reference = self.render.format, self.method, self.reference
        tables = working_columns(method)
        if fit and list(TABLES["residuals"]) not in tables:
            tables.append(list(TABLES["residuals"]))
        for columns in (columns for columns in tables if not self.why_not(columns[0])):
            head = [
                "Row",
                *(form.symbol(method.symbols[v]) for v in "xy"),
                *(column_heading(method, c, form) for c in columns),
            ]
            cells = [[*map(str, range(1, self._rows + 1)), "Sum"]]
            for name in "xy":
                texts = getattr(self.problem, name)[: self._rows]
                cells.append([*texts, fixed(reference[name].total(), 30, trim=True)])
            cells += [self._column(name) for name in columns]
            yield [head, *([minus(cell) for cell in row] for row in zip(*cells, strict=True))]

    def _column(self, name: str) -> list[str]:
        """A column and its sum, to as many decimals as make it exact, within two more than are asked."""
        column, asked = self.reference[name], self.method.decimals[name]
        cells = [*islice(column, self._rows), column.total()]
        most = max(asked + 2, len(digits(max(map(abs, cells[:-1])), 0).partition(".")[2]))
        most = min(most, 4) if asked >= 4 and max(map(abs, cells)) > 1 else most
        decimals = next((d for d in range(most) if all(ends_within(cell, d) for cell in cells)), most)
        *texts, total = (fixed(cell, decimals) for cell in cells)
        return [*texts, total if all(ends_within(cell, decimals) for cell in cells) else ROUNDED + total]

    def _step(self, step: Step) -> dict[str, Any]:
        reference, form = self.reference, self.render.format
        number = self.method.numbers.get(step.id)
        view: dict[str, Any] = {"name": f"{number}. {step.title}" if number else step.title, "asked": bool(number)}
        if reason := self.why_not(step.id):
            return view | {"links": [], "note": f"Cannot be found: {reason}."}
        if step.routes:
            working = work_out(reference, step)
            links = chain(reference, step, working, form.dialect)
            words = chain(reference, step, working, TEXT) if form.suffix == "typ" else links
            return view | {"links": [Markup(form.maths(*pair)) for pair in zip(links, words, strict=True)], "note": ""}
        if step.kind is Kind.LINE:
            note = self.stated(step.id)
        elif step.kind is Kind.MEANING:
            note = f"{self.shown(step.id)}: {option_texts(self.exercise, step, [0])[0]}"
        else:
            note = self._decision(step)
        return view | {"links": [], "note": note}

    def _decision(self, step: Step) -> str:
        statistic, yardstick = step.tests[0]
        value, limit = self.reference[statistic], self.reference[yardstick]
        found, critical = self.stated(statistic), self.shown(yardstick)
        if self.shown(statistic).lstrip("−") == critical:
            decimals = next((d for d in range(12) if fixed(abs(value), d) != fixed(limit, d)), 12)
            found, critical = f"{self.labels[statistic]} ≈ {minus(fixed(value, decimals))}", fixed(limit, decimals)
        if statistic == "t_b":
            signs = plots.rejecting_signs(self.exercise, value)
            critical = {(-1, 1): "±", (-1,): "−", (1,): ""}[signs] + critical
        elif statistic == "t_a":
            critical = f"±{critical}"
        if self.reference[step.id]:
            return f"{found} is beyond the critical value {critical}, so reject the null hypothesis."
        return f"{found} is not beyond the critical value {critical}, so do not reject the null hypothesis."

    def _anova(self) -> list[list[str]]:
        cell, exercise = self._cell, self.exercise
        p = "–"
        if not self.why_not("f"):
            area = 2 * self.reference["distributions"].t_above(abs(self.reference["t_b"]), self.reference["df"])
            p = "< 0.001" if area < 0.001 else ROUNDED + fixed(area, exercise.method.decimals["p_b"])
        return [
            ["Source", "Sum of squares", "df", "Mean square", "F", "p"],
            ["Regression", cell("ssr"), "1", cell("msr"), cell("f"), p],
            ["Error", cell("sse"), cell("df"), cell("mse"), "", ""],
            ["Total", cell("ss_y"), cell("df_total"), "", "", ""],
        ]

    def _coefficients(self) -> list[list[str]]:
        return [["Term", "Estimate", "Standard error", "t", "p" + " (one tail)" * (self.exercise.tails == 1)]] + [
            [f"{term} ({self.labels[c]})", *(self._cell(name) for name in (c, f"se_{c}", f"t_{c}", f"p_{c}"))]
            for term, c in (("Intercept", "a"), ("Slope", "b"))
        ]

    def _words(self, fit: bool, tests: bool) -> Iterator[str]:
        """The results in the story's words."""
        exercise, reference, show, about = self.exercise, self.reference, self.shown, self._about
        x, y = exercise.x, exercise.y
        unit = y.unit if y.unit in ("", "%") else f" {y.unit}"
        change = f"{about('b')}{show('b').lstrip('−')}{unit} {'higher' if reference['b'] > 0 else 'lower'}"
        yield (
            f"{self.stated('b')}: where {x.in_sentence}{f' ({x.unit})' * bool(x.unit)} is higher by 1, "
            f"predicted {y.in_sentence} is {change if reference['b'] else 'the same'}."
        )
        low, high = (minus(end(self.problem.x, key=float)) for end in (min, max))
        outside = not min(reference["x"].tops) <= 0 <= max(reference["x"].tops)
        yield (
            f"{self.stated('a')}: where {x.in_sentence} is 0, "
            f"predicted {y.in_sentence} is {about('a')}{show('a')}{unit}."
            + (f" Take care: the data run only from {low} to {high}, so this extends the line beyond them." * outside)
        )
        if fit:
            share = fixed(100 * reference["r2"], 1, trim=True)
            share = share if is_exact(100 * reference["r2"], share) else f"about {share}"
            yield f"{self.stated('r2')}: the line accounts for {share}% of the variation in {y.in_sentence}."
        if tests:
            sides = {Side.POSITIVE: "high", Side.NEGATIVE: "low"} if exercise.tails == 1 else {}
            extreme = sides.get(exercise.side, "extreme")
            yield (
                f"{self.stated('p_b')}: that is the chance of a {self.labels['t_b']} at least this {extreme} if "
                f"{y.in_sentence} had no linear relation to {x.in_sentence}. "
                f"At α = {exercise.alpha:g} the slope is {'not ' * (not reference['decision'])}significant."
            )
