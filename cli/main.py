"""The `handfit` command. Each subcommand is a thin call of a function of the `handfit` package."""

import io
import json
import os
import sys
from pathlib import Path
from typing import Any
lazy import webbrowser

import click

import handfit
from handfit.cli import terminal
from handfit.cli.exports import export
from handfit.cli.terminal import say
from handfit.core.errors import HandfitError
from handfit.core.text.phrases import counted, listed
lazy from handfit.core.files.disk import replace
lazy from handfit.grader.grading import Graded
lazy from handfit.grader.hosts import ci_reports

FIRST_STEPS = """\
handfit gives each student their own regression problem, and marks it step by step.

See it work:   handfit demo
Instructors:   handfit new hw1.yaml
               handfit generate hw1.yaml --roster class.csv --out hw1
               handfit grade hw1 submissions.zip
Students:      handfit check answers.txt (or worksheet.pdf)
               handfit practice

`handfit --help` lists every command."""
PATH = click.Path(path_type=Path)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="handfit")
@click.pass_context
def commands(context: click.Context) -> None:
    """Simple linear regression by hand: own data for each student, worksheets, and step-by-step marking."""
    if context.invoked_subcommand is None:
        click.echo(FIRST_STEPS)


commands.add_command(export)


@commands.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="handfit-demo")
def demo(folder: Path) -> None:
    """Run the whole job on a small simulated class."""
    graded = handfit.demo(folder)
    terminal.show_graded(graded)
    say()
    for what, path in (
        ("A worksheet", "students/s001/worksheet.pdf"),
        ("Its answer sheet", "students/s001/answers.txt"),
        ("Its solution", "instructor/solutions/s001.pdf"),
        ("Some feedback", "results/feedback/s003.html"),
        ("The self-check page (id s001)", "exports/selfcheck/index.html"),
    ):
        say(f"{what + ':':<31}{folder / path}")


@commands.command()
@click.argument("file", type=PATH, required=False)
@click.option("--from", "start", metavar="NAME", help="The bundled exercise to start from.")
def new(file: Path | None, start: str | None) -> None:
    """Start an exercise FILE from a bundled one. With no FILE, list them."""
    if file:
        path = handfit.new(file, start)
        say(f"Wrote {path}. Edit it, then run: handfit generate {path} --roster class.csv --out {path.stem}")
        return
    for name, assignment in handfit.library().items():
        size = (
            counted(len(assignment.exercises), "problem")
            if assignment.exercises[1:]
            else counted(len(assignment.labels()), "step")
        )
        say(f"{name:<27}{assignment.title} ({size})")
    say()
    say("Start one with: handfit new hw1.yaml --from NAME")


def _forms(context: click.Context, option: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else [] if value.lower() == "none" else value.lower().replace(" ", "").split(",")


@commands.command()
@click.argument("exercise")
@click.option("--out", metavar="DIR", type=PATH, required=True, help="The assignment folder: new, or one to update.")
@click.option(
    "--roster",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="A class list or LMS export. Further ones add sections, or emails and the like.",
)
@click.option("--count", type=int, help="A number of students, s001 and on, in place of a roster.")
@click.option("--seed", help="Makes the same data again. Random unless given.")
@click.option(
    "--format", "formats", metavar="FORMATS", callback=_forms, help="Any of pdf,html,md, or none.  [default: pdf]"
)
@click.option(
    "--solutions", metavar="FORMATS", callback=_forms, help="The same, for worked solutions.  [default: html]"
)
@click.option("--redraw", metavar="ID", multiple=True, help="Give this student new data.")
@click.option("--templates", metavar="DIR", type=PATH, help="Your own templates, which override the bundled ones.")
@click.option("--url", help="The self-check page's address, for a QR code on each worksheet.")
def generate(exercise: str, out: Path, **options: Any) -> None:
    """Issue EXERCISE, a file or a bundled name, to a class. Run it again to add students or apply edits."""
    with terminal.progress() as progress:
        issued = handfit.generate(exercise, out, progress=progress, **options)
    kept = len(issued.assignment.students) - len(issued.drawn)
    drawn = counted(len(issued.drawn), "student")
    if letters := issued.assignment.version_letters:
        say(f"Versions {listed(letters)} are in {out / 'versions'}, with blank lines for a name and an id.")
        if issued.assignment.students:
            say(f"Gave a version to {drawn}; {kept:,} had one." if kept else f"Gave a version to {drawn}.")
            say(f"Hand out those, or each folder in {out / 'students'}, and keep the rest private.")
        else:
            say("Keep the rest private. Before you grade, run this again with --roster FILE.")
    else:
        say(f"Drew data for {drawn}; {kept:,} keep theirs." if kept else f"Drew data for {drawn}.")
        say(f"Hand out each folder in {out / 'students'}, and keep the rest private.")
    terminal.notes(issued.notes)


def _finish(graded: Graded, most_changes: int | None = None) -> int:
    terminal.show_graded(graded, most_changes)
    return 1 if graded.looks else 0


@commands.command()
@folder_argument
@click.argument("paths", metavar="[PATH]...", type=PATH, nargs=-1)
def grade(folder: Path, paths: tuple[Path, ...]) -> int:
    """Mark sheets, tables, folders and zips. With no PATH, mark again all that DIR was given."""
    with terminal.progress() as progress:
        graded = handfit.grade(folder, *paths, progress=progress)
    return _finish(graded)


@commands.command()
@folder_argument
@click.argument("student")
@click.argument("step")
def explain(folder: Path, student: str, step: str) -> None:
    """Show the calculation that gives a STUDENT's answer to a STEP, or the nearest one."""
    terminal.show_explained(handfit.explain(folder, student, step))


@commands.command()
@folder_argument
@click.argument("student", required=False)
@click.argument("step", required=False)
@click.argument("score", type=float, required=False)
@click.option("--comment", default="", help="Shown to the student.")
@click.option("--answer", help="Mark this in place of what was typed.")
@click.option("--remove", is_flag=True, help="Remove the override.")
@click.option("--scores", metavar="FILE", type=PATH, help="Take many scores from a table with id, step and score.")
def override(folder: Path, remove: bool, scores: Path | None, **options: Any) -> int:
    """Set the SCORE of one student's STEP by hand, or retype its answer. It holds while that answer does.

    In place of a STEP, `total` scores the whole of their work, and `late` gives the number of days that it was late.
    """
    if scores:
        if remove or any(options.values()):
            raise click.UsageError("Give --scores alone, with no STUDENT or other option.")
        return _finish(handfit.override_many(folder, scores), most_changes=10)
    if options["step"] is None:
        raise click.UsageError("Give a STUDENT and a STEP, or --scores FILE.")
    if remove != (options["score"] is None and options["answer"] is None):
        raise click.UsageError("Give a SCORE, --answer or --remove.")
    return _finish(handfit.override(folder, **options))


@commands.command()
@folder_argument
@click.argument("source")
@click.argument("student", required=False)
@click.option("--ignore", is_flag=True, help="Leave it out, and stop listing it.")
def assign(folder: Path, source: str, student: str | None, ignore: bool) -> int:
    """Say which STUDENT a SOURCE (a file or row, as `grade` lists it) belongs to, and that it is their sheet."""
    if ignore == (student is not None):
        raise click.UsageError("Give either a STUDENT or --ignore.")
    return _finish(handfit.assign(folder, source, student))


@commands.command()
@folder_argument
@click.argument("student")
@click.argument("worksheet")
@click.option("--before-redraw", is_flag=True, help="The worksheet as it was before its last redraw.")
def worked(**options: Any) -> int:
    """Mark a STUDENT on the WORKSHEET with that id, which they got by mistake, or on the version with that letter."""
    return _finish(handfit.worked(**options))


@commands.command()
@click.argument("sheet", type=PATH)
@click.option("--answers", is_flag=True, help="Show the right answers, on a practice sheet.")
@click.option("--junit", metavar="FILE", type=PATH, help="Also write JUnit XML.")
@click.option("--github", is_flag=True, help="Also write GitHub annotations and a step summary.")
def check(sheet: Path, answers: bool, junit: Path | None, github: bool) -> int:
    """Check your own answer SHEET or filled PDF worksheet, without being given the answers."""
    checked = handfit.check(sheet)
    terminal.show_checked(checked, answers)
    if junit or github:
        if junit:
            replace(junit, ci_reports.junit(checked.assignment.title, [checked.result]))
        if github:
            ci_reports.report_to_github(checked.assignment.title, checked.result, sheet.as_posix())
    return 0 if checked.full_marks else 1


@commands.command()
@click.argument("data", type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "pdf", "html", "md"], False),
    help="By default the ending of --out, else text.",
)
@click.option(
    "--out", metavar="FILE", type=PATH, help="Where to write it. A PDF goes beside DATA, and text is printed."
)
@click.option("--x", metavar="HEADING", help="The column of x.")
@click.option("--y", metavar="HEADING", help="The column of y.")
@click.option("--tab", metavar="NAME", help="The tab of a workbook.")
@click.option("--decimals", type=click.IntRange(0, 12), default=4, show_default=True)
@click.option("--alpha", type=click.FloatRange(0.0001, 0.4), default=0.05, show_default=True)
@click.option("--tails", type=click.IntRange(1, 2), default=2, show_default=True)
@click.option("--notation", default="sociology", show_default=True)
@click.option("--paper", type=click.Choice(["a4", "letter"], False), default="a4", show_default=True)
def solve(data: Path, form: str | None, out: Path | None, paper: str, **options: Any) -> None:
    """Work out the regression of any two-column CSV, TSV or xlsx file."""
    ending = out.suffix[1:].lower() if out else ""
    form = form or (ending if ending in ("json", "pdf", "html", "md") else "text")
    if form in ("pdf", "md") and not out:
        out = data.with_name(f"{data.stem}-solution.{form}")
        if out.exists():
            raise HandfitError("this file already exists. Name it with --out to replace it.", out)
    if out and out.resolve() == data.resolve():
        raise HandfitError("this is the data file. Give another name with --out.", out)
    solved = handfit.solve(data, **options)
    terminal.notes(solved.notes)
    if form == "json":
        made: dict[str, str | bytes] = {
            "": json.dumps({"steps": solved.steps, "undefined": solved.undefined}, indent=1) + "\n"
        }
    else:
        made = solved.files(form, out.stem if out else "solution", paper)
    first, *pictures = made
    if out is None:
        click.echo(made[first], nl=False)
        return
    for path, name in ((out, first), *((out.with_name(name), name) for name in pictures)):
        replace(path, made[name])
    say(str(out))


@commands.command()
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
@click.option("--out", metavar="FILE", type=PATH, default="handfit-practice.html", show_default=True)
@click.option("--open/--no-open", "show", default=True, help="Open the page in a browser.")
@click.option("--pyodide", metavar="FOLDER", type=PATH, help="Copy this Pyodide beside the page, in place of its CDN.")
def practice(exercises: tuple[str, ...], out: Path, show: bool, pyodide: Path | None) -> None:
    """Open a page of practice problems, with hints and solutions."""
    exported = handfit.practice(*exercises, out=out, pyodide=pyodide)
    terminal.show_exported(exported)
    if show and not pyodide:
        webbrowser.open(exported.path.resolve().as_uri())


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and exit: 0 done, 1 marks were lost or input needs a look, 2 could not run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # No matrix here is large, and starting BLAS threads costs more than a whole `check`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with commands.make_context("handfit", sys.argv[1:] if arguments is None else list(arguments)) as context:
            status = commands.invoke(context) or 0
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        status = done.exit_code
    except click.ClickException as error:
        error.show()
        status = 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except KeyboardInterrupt:
        status = 130
    except (HandfitError, OSError) as error:
        cause = (
            error if isinstance(error, HandfitError) else HandfitError(f"{error.strerror or error}.", error.filename)
        )
        say(f"Error: {cause}", err=True)
        status = 2
    sys.exit(status)
