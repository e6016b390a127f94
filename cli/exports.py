"""`handfit export KIND DIR`. Each kind calls the function `handfit.export_KIND` with its options."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import handfit
from handfit.cli import terminal

PATH = click.Path(path_type=Path)


@click.group()
def export() -> None:
    """Write something from an assignment folder, by default into its exports/."""


def kind(name: str, summary: str, *parameters: click.Parameter, long: bool = False) -> None:
    """Add a kind of export. A `long` one shows its progress."""

    def run(**options: Any) -> None:
        with terminal.progress() as progress:
            function = getattr(handfit, f"export_{name.replace('-', '_')}")
            exported = function(**options, **({"progress": progress} if long else {}))
        terminal.show_exported(exported)

    common = [
        click.Argument(["folder"], metavar="DIR", type=PATH),
        click.Option(["--out"], type=PATH, help="Where to write it."),
    ]
    export.add_command(
        click.Command(name, callback=run, params=[*common, *parameters], help=summary, short_help=summary)
    )


PYODIDE = click.Option(
    ["--pyodide"], metavar="DIR", type=PATH, help="Copy this Pyodide beside the page, in place of its CDN."
)

kind("selfcheck", "One static page on which every student gets and checks their worksheet.", PYODIDE, long=True)
kind("practice", "A page of fresh problems with solutions.", PYODIDE)
kind("pack", "The class's worksheets in a few PDFs, for printing.", long=True)
kind("entry", "A workbook for typing in paper hand-ins.")
kind(
    "mailmerge",
    "A table of each student's address and files.",
    click.Option(["--emails"], metavar="FILE", type=PATH, help="A second roster that has the addresses."),
    click.Option(["--pattern"], help="How to make an address, such as {login}@example.edu."),
)
kind(
    "gradebook",
    "Your LMS's GRADEBOOK export with the grades filled in.",
    click.Argument(["gradebook"], type=PATH),
    click.Option(["--column"], help="The grade item, if it is not called as the assignment is."),
    click.Option(["--anyway"], is_flag=True, help="Go on although unreadable answers cost marks."),
)
kind(
    "moodle-worksheets",
    "Worksheets as a feedback zip, from Moodle's grading WORKSHEET.",
    click.Argument(["worksheet"], type=PATH),
)
kind("moodle-feedback", "Feedback pages as a zip to upload to Moodle.")
kind("canvas-feedback", "Marked answer sheets as a zip to re-upload to Canvas.")
kind("moodle", "A Moodle question bank, with a cloze question for each data set.", long=True)
kind("gradescope", "A Gradescope autograder.")
kind(
    "github",
    "A starter repository for each student.",
    click.Option(["--prefix"], help="Starts each repository's name.  [default: DIR's name]"),
)
kind("classroom50", "A Classroom 50 autograder and template.", long=True)
kind("junit", "The class's results as JUnit XML.")
