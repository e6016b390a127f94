"""What the commands print: results on standard output, progress and notes on standard error."""

import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from textwrap import fill

import click
lazy from click._termui_impl import ProgressBar

from handfit.core.text.phrases import counted
from handfit.core.text.safe import loggable
lazy from handfit.core.assignments.exported import Exported
lazy from handfit.core.files.parallel import Progress
lazy from handfit.grader.explaining import Explained
lazy from handfit.grader.grading import Graded
lazy from handfit.grader.hosts.checking import Checked
lazy from handfit.grader.reports.class_report import FLAG_NAMES, commonest_mistakes, first_errors, step_name

COLOURS = {
    "correct": "green", "carried": "green", "imprecise": "yellow", "blank": "yellow", "unchecked": "cyan",
    "pending": "cyan", "unmarked": "cyan",
}  # fmt: skip
LONG_RUN_SECONDS = 0.7


def say(line: str = "", err: bool = False) -> None:
    """Print a line that may hold users' text, which must not pass for a terminal's or a CI runner's command."""
    click.echo(loggable(line), err=err)


def notes(lines: Iterable[str]) -> None:
    for line in lines:
        say(f"Note: {line}", err=True)


@contextmanager
def progress() -> Iterator[Progress]:
    """A progress bar that appears on a terminal once a run turns out to be long."""
    start, shown = time.monotonic(), ""
    bar: ProgressBar[int] | None = None
    with ExitStack() as stack:

        def update(task: str, done: int, total: int) -> None:
            nonlocal bar, shown
            if time.monotonic() - start < LONG_RUN_SECONDS or not sys.stderr.isatty():
                return
            if bar is None or task != shown or bar.finished:
                stack.close()
                bar, shown = stack.enter_context(click.progressbar(range(total), label=task, file=sys.stderr)), task
            bar.update(done - bar.pos)

        yield update


def show_exported(exported: Exported) -> None:
    say(str(exported.path))
    notes(exported.notes)


def show_checked(checked: Checked, answers: bool) -> None:
    result = checked.result
    steps = list(result.labelled_steps())
    key = checked.answers() if answers else [""] * len(steps)
    say(f"Checked: {checked.assignment.title}")
    say()
    for (label, step), right in zip(steps, key, strict=True):
        outcome = click.style(f"{step.outcome:<11}", fg=COLOURS.get(step.outcome, "red"), bold=True)
        click.echo(outcome + loggable(f"{label}: {step.answer[:60]}"))
        for words in filter(None, (step.explanation, right and f"Answer: {right}")):
            for line in fill(words, 89).splitlines():
                say(f"{'|':>10} {line}")
    say()
    for stray in checked.strays[:10]:
        if stray.doubt:
            say(f"Not read: {stray.doubt}.")
        elif stray.on_page:
            say(f"Page {stray.line} has text outside the boxes: {stray.text[:60]}")
        else:
            say(f"Line {stray.line} has no label that this sheet knows: {stray.text[:60]}")
    say(f"Score: {result.total}")


def show_explained(explained: Explained) -> None:
    step = explained.result
    say(f"{explained.student} {explained.name}".strip() + f", from {explained.source}")
    say(f"{step.label}: {step.answer[:200] or '(no answer)'}")
    say(f"{step.outcome}, {step.points}")
    for words in filter(None, (step.explanation, step.override and f"Your comment: {step.override}")):
        for line in fill(words, 100).splitlines():
            say(line)
    if step.calculation:
        heading, *lines = step.calculation
        say()
        say(f"{heading}:")
        for line in lines:
            say(f"  {line}")
    say()
    say("The right answer, from the data:")
    say(f"  {explained.right_answer}")


def _listing(title: str, lines: list[str], most: int | None = None) -> None:
    if lines:
        say(f"{title} ({len(lines):,}):")
        for line in lines[:most]:
            say(f"  - {line}")
        if more := len(lines) - len(lines[:most]):
            say(f"  - and {more:,} more")


def show_graded(graded: Graded, most_changes: int | None = None) -> None:
    def score(value: float | None) -> str:
        return "missing" if value is None else f"{value:g}"

    marked = [student for student in graded.students if student.in_figures]
    so_far = " so far" if any(student.pending for student in marked) else ""
    statuses = Counter(student.status for student in graded.students)
    parts = [f"Marked {len(marked):,} of {counted(len(graded.students), 'student')}"]
    parts += [f"{statuses[status]:,} {status}" for status in ("late", "pending", "missing") if statuses[status]]
    waiting = sum(student.pending for student in marked)
    overlap = f" Those marked include {waiting:,} who wait only for a part that you mark by hand." if waiting else ""
    mean = (
        f" Mean{so_far} {sum(s.score or 0 for s in marked) / len(marked):.1f} of {graded.assignment.max_score:g}."
        if marked
        else ""
    )
    say(f"{', '.join(parts)}.{overlap}{mean}")
    if fates := Counter(entry.fate.value for entry in graded.account):
        say("Files, tabs and rows: " + ", ".join(f"{count:,} {fate}" for fate, count in sorted(fates.items())) + ".")
    if firsts := first_errors(marked).most_common(3):
        say("First lost a mark at " + "; ".join(f"{step_name(graded.assignment, at)}: {n}" for at, n in firsts))
    if mistakes := commonest_mistakes(graded.assignment, marked)[:3]:
        say("Commonest mistakes: " + "; ".join(f"{m.name} ({len(m.students)})" for m in mistakes))
    changes = [f"{student}: {score(old)} -> {score(new)}" for student, old, new in graded.changes]
    _listing("Scores changed", changes, most_changes)
    flags = ((student.id, flag) for student in graded.students for flag in student.all_flags)
    _listing("Flags", [f"{who}: {FLAG_NAMES[flag.kind]} ({flag.kind}). {flag.evidence}" for who, flag in flags])
    _listing("Needs a look", [f"{k.source}{f' ({k.student})' if k.student else ''}: {k.reason}" for k in graded.looks])
    if graded.trial:
        say("This is the answer key, so it was only a trial. Nothing was stored.")
    else:
        say(f"Open {graded.folder / 'results' / 'report.html'}. Beside it are grades.csv and the feedback pages.")
