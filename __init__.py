"""Simple linear regression by hand: clean data for each student, worksheets, and step-by-step marking.

Each name is imported when it is first used, so that checking a sheet never waits for numpy or Jinja.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from handfit.cli.demo import demo as demo
    from handfit.core.errors import HandfitError as HandfitError
    from handfit.generator.exercise_files import read_exercise as read_exercise
    from handfit.generator.exports.bundles import export_classroom50 as export_classroom50
    from handfit.generator.exports.bundles import export_github as export_github
    from handfit.generator.exports.bundles import export_gradescope as export_gradescope
    from handfit.generator.exports.handouts import export_entry as export_entry
    from handfit.generator.exports.handouts import export_mailmerge as export_mailmerge
    from handfit.generator.exports.handouts import export_moodle_worksheets as export_moodle_worksheets
    from handfit.generator.exports.handouts import export_pack as export_pack
    from handfit.generator.exports.moodle import export_moodle as export_moodle
    from handfit.generator.exports.pages import export_practice as export_practice
    from handfit.generator.exports.pages import export_selfcheck as export_selfcheck
    from handfit.generator.exports.pages import practice as practice
    from handfit.generator.issuing import generate as generate
    from handfit.generator.library import library as library
    from handfit.generator.library import new as new
    from handfit.generator.solving import solve as solve
    from handfit.grader.checking import check as check
    from handfit.grader.grading import assign as assign
    from handfit.grader.grading import grade as grade
    from handfit.grader.grading import override as override
    from handfit.grader.grading import worked as worked
    from handfit.grader.handback import export_canvas_feedback as export_canvas_feedback
    from handfit.grader.handback import export_gradebook as export_gradebook
    from handfit.grader.handback import export_junit as export_junit
    from handfit.grader.handback import export_moodle_feedback as export_moodle_feedback
    from handfit.grader.marking import mark_problem as mark_problem

_HOMES = {
    "cli.demo": "demo",
    "core.errors": "HandfitError",
    "generator.exercise_files": "read_exercise",
    "generator.exports.bundles": "export_classroom50 export_github export_gradescope",
    "generator.exports.handouts": "export_entry export_mailmerge export_moodle_worksheets export_pack",
    "generator.exports.moodle": "export_moodle",
    "generator.exports.pages": "export_practice export_selfcheck practice",
    "generator.issuing": "generate",
    "generator.library": "library new",
    "generator.solving": "solve",
    "grader.checking": "check",
    "grader.grading": "assign grade override worked",
    "grader.handback": "export_canvas_feedback export_gradebook export_junit export_moodle_feedback",
    "grader.marking": "mark_problem",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'handfit' has no attribute {name!r}")
    return getattr(import_module(f"handfit.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
