"""`handfit export KIND DIR`, made from the functions `handfit.export_KIND`.

A function's docstring is the command's help. Its parameters without a default are arguments, and the rest are
options, each with the help that it is `Annotated` with. One that takes `progress` gets a progress bar.
An option that is a sequence of ids can be given more than once.
"""

from collections.abc import Callable, Sequence
from inspect import signature
from pathlib import Path
from typing import Any, get_args, get_type_hints

import click

import handfit
from handfit.cli import terminal
from handfit.core.text.phrases import suggest
from handfit.core.text.safe import quote

PREFIX = "export_"
PATH = click.Path(path_type=Path)


class Exports(click.Group):
    """A kind is imported only when it is run or listed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name.removeprefix(PREFIX).replace("_", "-") for name in dir(handfit) if name.startswith(PREFIX)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            ctx.fail(f"{quote(cmd_name)} is not a kind of export. {suggest(cmd_name, self.list_commands(ctx))}")
        return _command(cmd_name, getattr(handfit, PREFIX + cmd_name.replace("-", "_")))


export = Exports("export", help="Write something from an assignment folder, by default into its exports/.")


def _command(kind: str, function: Callable[..., Any]) -> click.Command:
    declared, hints = signature(function).parameters, get_type_hints(function, include_extras=True)

    def run(**options: Any) -> int:
        with terminal.progress() as progress:
            exported = function(**options, **({"progress": progress} if "progress" in declared else {}))
        terminal.show_exported(exported)
        return 0 if exported.complete else 1

    parameters: list[click.Parameter] = [click.Option(["--out"], type=PATH, help="Where to write it.")]
    for name in (name for name in declared if name not in ("out", "progress")):
        if declared[name].default is declared[name].empty:
            parameters.append(click.Argument([name], metavar="DIR" if name == "folder" else None, type=PATH))
        else:
            parameters.append(_option(name, hints[name]))
    summary = (function.__doc__ or "").split("\n")[0].split(". ")[0].removesuffix(".") + "."
    return click.Command(kind, callback=run, params=parameters, help=function.__doc__, short_help=summary)


def _option(name: str, hint: Any) -> click.Option:
    kind, words = get_args(hint)
    flag = f"--{name.replace('_', '-')}"
    if kind is bool:
        return click.Option([flag], is_flag=True, help=words)
    if kind == Sequence[str]:
        return click.Option([flag], multiple=True, metavar="ID", help=words)
    return click.Option([flag], type={str | None: str, float | None: float}.get(kind, PATH), help=words)
