"""How well marking does on simulated students, beside fixed tolerances.

Usage: python benchmarks/accuracy.py [SHEETS_PER_MEASURE] [SEED]
"""

import random
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product

from students import COUNTS, EVERY, LONG, MISTAKES, SHORT, Stuck, Student, exact, invented

from handfit.core.model.problem import Problem
from handfit.core.model.settings import Variable
from handfit.core.regression.exercise import Clean, Exercise
from handfit.generator.data.drawing import Drawer
from handfit.grader.answers.sheets import Answer
from handfit.grader.results.scoring import mark_problem
from handfit.grader.students.copying import Classmates

SCALES = [
    (Variable("x", range=(1, 12)), Variable("y", range=(20, 100)), (1.5, 6)),
    (Variable("x", range=(10, 40)), Variable("y", range=(5, 60)), (0.4, 1.5)),
]
SETTINGS = list(product([Clean.NONE, Clean.LINE], [1, -1], [SHORT, LONG], range(len(SCALES))))
TOLERANCES = {"±0.01": (0.01, 0), "1%": (0, 0.01), "2%": (0, 0.02), "5%": (0, 0.05)}
CLASS_SIZE = 300
TARGETS = {
    "faultless sheets that lose any mark": (0, 0.001),
    "slips of 1–10% that get any credit": (0, 0.015),
    "method mistakes given their right name": (0.98, 1),
    "random slips blamed on a method mistake": (0, 0.01),
    "sheets with one error that lose a second step": (0, 0.01),
    "score of a classmate's right answers": (0, 0.2),
    "copied sheets flagged": (0.98, 1),
    "honest sheets flagged": (0, 0),
    "score of made-up, self-consistent numbers": (0, 0.1),
}
FAULTLESS, SLIPS, NAMED, BLAMED, SECOND, COPY_SCORE, COPY_FLAGGED, HONEST_FLAGGED, INVENTED = TARGETS
TWO_SLIPS = "sheets with two slips of 3–10% that lose only one step"
ANY_STEPS = "a random choice of steps"
ANY_SCALE = "data from hundredths to thousands"
X_SCALES = [(1, 10, 0), (150, 40, 0), (100, 900, 0), (1, 3, 1), (1.4, 0.4, 2)]
Y_SCALES = [(30, 0), (600, 0), (4, 1), (20, 2), (1, 2)]
PEN_SLIPS = {None, "digits_transposed", "decimal_point_slipped", "sign_flipped"}


def slipped(problem, asked, keys, rng):
    """One result is off by 1 to 10%, and is written more than 1% and 0.02 away from the exact value."""
    if not (open_to_slips := [s for s in asked if s not in COUNTS and s[:2] != "p_" and abs(keys[s]) > 0.25]):
        raise Stuck
    key = keys[name := rng.choice(open_to_slips)]
    sheet, factor = {name: key}, 1
    while min(abs(float(sheet[name]) - key), abs((factor - 1) * key)) <= max(0.02, 0.01 * abs(key)):
        factor = 1 + rng.choice([-1, 1]) * rng.uniform(0.01, 0.1)
        errors = {name: lambda _, right, factor=factor: right * factor}
        sheet = Student(problem.x, problem.y, asked, rng, errors, miscopied=rng.random() < 0.2).sheet()
    return name, sheet


def credited(slip, lost):
    """Where SSR is SSy − SSE, a slip in either leaves the same sheet, so charging either is right."""
    return slip not in lost and not (slip == "sse" and "ssr" in lost)


class Trial:
    """One class, with one kind of data, slope and sheet."""

    def __init__(self, setting, sheets, seed):
        clean, sign, self.asked, scale = setting
        x, y, slope = SCALES[scale]
        slope = tuple(sorted(sign * end for end in slope))
        self.exercise = Exercise(x=x, y=y, n=(6, 10), slope=slope, clean=clean, steps=tuple(self.asked))
        drawer = Drawer(self.exercise)
        self.problems = {str(i): drawer.draw(f"{seed}/{i}") for i in range(min(max(sheets, 20), CLASS_SIZE))}
        self.classmates = Classmates(self.exercise, self.problems)
        self.rng = random.Random(f"{seed}{setting}")
        self.seen = defaultdict(list)
        self.misses = []
        for number in range(sheets):
            self.student = str(number % len(self.problems))
            self.problem = self.problems[self.student]
            self.key = exact(self.problem.x, self.problem.y, self.asked, self.rng)
            for measure in (self.faultless, self.slip, self.two_slips, self.mistake, self.copied, self.made_up):
                with suppress(Stuck):
                    measure()

    def note(self, measure, value, grader="handfit", about=None):
        self.seen[measure, grader].append(float(value))
        if about and bool(value) != (TARGETS[measure][1] == 1):
            self.misses.append((measure, self.problem, about))

    def mark(self, sheet):
        answers = {step: Answer(text) for step, text in sheet.items()}
        result = mark_problem(self.exercise, self.problem, answers)
        return self.classmates.checked(self.student, answers, result)

    def lost(self, sheet):
        """The steps that lose a mark, under handfit and under each fixed tolerance."""
        result = self.mark(sheet)
        lost = {"handfit": {step.step for step in result.steps if step.score < step.max_score}}
        for name, (absolute, relative) in TOLERANCES.items():
            lost[name] = {
                step
                for step, text in sheet.items()
                if text[0] != "<" and step != "p_b"
                if abs(float(text) - self.key[step]) > absolute + relative * abs(self.key[step]) + 1e-9
            }
        return result, lost

    def working(self, **options):
        return Student(self.problem.x, self.problem.y, self.asked, self.rng, **options)

    def faultless(self):
        sheet = self.working().sheet()
        result, lost = self.lost(sheet)
        self.note(HONEST_FLAGGED, bool(result.flags), about=sheet)
        for grader, steps in lost.items():
            self.note(FAULTLESS, bool(steps), grader, grader == "handfit" and (steps, sheet))

    def one_error(self, sheet):
        result, lost = self.lost(sheet)
        self.note(HONEST_FLAGGED, bool(result.flags), about=sheet)
        return result, lost

    def slip(self):
        name, sheet = slipped(self.problem, self.asked, self.key, self.rng)
        result, lost = self.one_error(sheet)
        step = next(step for step in result.steps if step.step == name)
        self.note(BLAMED, step.mistake not in PEN_SLIPS, about=(name, step.mistake, sheet))
        for grader, steps in lost.items():
            passed = credited(name, steps) or (grader == "handfit" and 0 < step.score < 1)
            self.note(SLIPS, passed, grader, grader == "handfit" and (name, step.verdict.value, sheet))
            self.note(SECOND, len(steps) > 1, grader, grader == "handfit" and (name, steps, sheet))

    def two_slips(self):
        names = self.rng.sample([step for step in self.asked if step != "p_b" and abs(self.key[step]) > 0.7], 2)
        factors = {name: 1 + self.rng.choice([-1, 1]) * self.rng.uniform(0.03, 0.1) for name in names}
        errors = {name: lambda _, right, factor=factor: right * factor for name, factor in factors.items()}
        self.note(TWO_SLIPS, len(self.lost(self.working(errors=errors).sheet())[1]["handfit"]) < 2)

    def mistake(self):
        """A mistake counts if it reaches the sheet: some answer is off by more than the student's rounding."""
        mistake, name, wrongly = self.rng.choice(MISTAKES)
        changed = []

        def error(student, right):
            value = wrongly(student)
            changed.append(abs(value - right) > max(0.02 * abs(right), 0.002 if name == "p_b" else 0))
            return value

        student = self.working(errors={name: error})
        sheet = student.sheet()
        result, lost = self.one_error(sheet)
        if not any(changed) or (name not in self.asked and not lost["5%"]):
            return
        named = {found for step in result.steps for found in (step.mistake, *step.also)}
        self.note(NAMED, mistake in named, about=(mistake, name, named, lost["handfit"], sheet))
        for grader, steps in lost.items():
            self.note(SECOND, len(steps) > 1, grader, grader == "handfit" and (mistake, name, steps, sheet))

    def copied(self):
        other = self.problems[self.rng.choice([name for name in self.problems if name != self.student])]
        sheet = Student(other.x, other.y, self.asked, self.rng).sheet()
        result = self.mark(sheet)
        self.note(COPY_SCORE, result.score / len(self.asked))
        self.note(COPY_FLAGGED, any(flag.kind == "copied" for flag in result.flags), about=(other, sheet))

    def made_up(self):
        sheet = invented(self.problem.x, self.problem.y, self.asked, self.rng)
        self.note(INVENTED, self.mark(sheet).score / len(self.asked))


def any_steps(rng):
    share = rng.choice([0.15, 0.5])
    return [step for step in EVERY.split() if rng.random() < share] or ["b"]


def any_data(rng, n, x_scale, y_scale):
    (start, width, x_places), (height, y_places) = x_scale, y_scale
    shares, sign = [rng.random() for _ in range(n)], rng.choice([1, -1])
    x = tuple(f"{start + width * share:.{x_places}f}" for share in shares)
    return Problem(x, tuple(f"{height * rng.gauss(2 + sign * share, 0.17):.{y_places}f}" for share in shares))


def unusual(job):
    """Faultless sheets and slips, with any choice of steps or on data of any scale. No data is screened."""
    kind, sheets, seed = job
    rng, seen = random.Random(f"{kind}{seed}"), defaultdict(list)
    while len(seen[FAULTLESS]) < sheets:
        asked, scales = rng.choice([SHORT, LONG]), (rng.choice(X_SCALES), rng.choice(Y_SCALES))
        if kind == ANY_STEPS:
            asked, scales = any_steps(rng), (X_SCALES[0], Y_SCALES[0])
        exercise, problem = Exercise(steps=tuple(asked)), any_data(rng, rng.randint(5, 15), *scales)
        with suppress(Stuck):
            sheet = Student(problem.x, problem.y, asked, rng).sheet()
            seen[FAULTLESS].append(mark_problem(exercise, problem, sheet).score < len(asked))
            name, sheet = slipped(problem, asked, exact(problem.x, problem.y, asked, rng), rng)
            scores = {step.step: step.score for step in mark_problem(exercise, problem, sheet).steps}
            lost = {step for step, score in scores.items() if score < 1}
            seen[SLIPS].append(credited(name, lost) or 0 < scores[name] < 1)
            seen[SECOND].append(len(lost) > 1)
    return kind, seen


def run_trial(job):
    trial = Trial(*job)
    return trial.seen, trial.misses


def measure(sheets, seed, run=map):
    """Each measure's rate and count, by grader, and the sheets that handfit got wrong."""
    seen, misses = defaultdict(list), []
    for values, missed in run(run_trial, [(setting, -(-sheets // len(SETTINGS)), seed) for setting in SETTINGS]):
        misses += missed
        for key, more in values.items():
            seen[key] += more
    return {key: (sum(values) / len(values), len(values)) for key, values in seen.items()}, misses


def report(rates):
    print("| Measure | Sheets | Target | handfit |", " | ".join(TOLERANCES), "|")
    print("|---" * (4 + len(TOLERANCES)) + "|")
    met = True
    for name, (low, high) in TARGETS.items():
        rate, count = rates[name, "handfit"]
        met &= low <= rate <= high
        others = [f"{rates[name, other][0]:.1%}" if (name, other) in rates else "" for other in TOLERANCES]
        target = f"≥ {low:.0%}" if low else f"≤ {high:.1%}" if high else "none"
        missed = "" if low <= rate <= high else " (missed)"
        print(f"| {name} | {count:,} | {target} | {rate:.2%}{missed} |", " | ".join(others), "|")
    rate, count = rates[TWO_SLIPS, "handfit"]
    print(f"| {TWO_SLIPS} | {count:,} | | {rate:.2%} |", " ".join("|" * len(TOLERANCES)))
    return met


if __name__ == "__main__":
    sheets, seed = int(sys.argv[1]) if sys.argv[1:] else 8000, sys.argv[2] if sys.argv[2:] else "1"
    with ProcessPoolExecutor() as pool:
        met = report(measure(sheets, seed, pool.map)[0])
        print(f"\n| Setting | Sheets | {FAULTLESS} | {SLIPS} | {SECOND} |\n" + "|---" * 5 + "|")
        for kind, seen in pool.map(unusual, [(kind, sheets // 2, seed) for kind in (ANY_STEPS, ANY_SCALE)]):
            rates = [f"{sum(seen[name]) / len(seen[name]):.2%}" for name in (FAULTLESS, SLIPS, SECOND)]
            print(f"| {kind} | {len(seen[FAULTLESS]):,} |", " | ".join(rates), "|")
    sys.exit(not met)
