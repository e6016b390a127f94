"""The class report: who needs attention, where marks were lost, and links to each student's pages."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from handfit.core.assignments.assignment import Assignment
from handfit.core.assignments.folder import FEEDBACK, INSTRUCTOR, SOLUTIONS, version_solution
from handfit.core.assignments.quiz_variants import Variant
from handfit.core.feedback.advice import mistake_name
from handfit.core.files.disk import safe_name
from handfit.core.files.rendering import Renderer
from handfit.core.model.verdicts import Verdict
from handfit.core.text.phrases import counted
from handfit.grader.answers.sheets import Place
from handfit.grader.reports.groups import group_tables
from handfit.grader.reports.parts_by_hand import PartByHand, parts_by_hand
from handfit.grader.results.records import (
    OVERRIDDEN,
    UNMARKED,
    Entry,
    Fate,
    FlagKind,
    Look,
    StudentResult,
    placed_steps,
    shown_score,
)
from handfit.grader.students.marker import BY_HAND

BANDS = 10
MOST_NAMES = 60
MOST_LISTED = 2000
HEADLINES = 3
FLAG_NAMES = {
    FlagKind.COPIED: "fits a classmate's data",
    FlagKind.NO_OWN_WORK: "few right means and sums",
    FlagKind.ID_MISMATCH: "gives another id",
    FlagKind.REPEATED: "handed in more than once",
    FlagKind.LATE_NOT_COUNTED: "late work not counted",
    FlagKind.BLANK: "handed in blank",
    FlagKind.OTHER_VERSION: "not the roster's version",
}


class MadeMistake(NamedTuple):
    """A mistake, the places where it was made, who made it, and the feedback that one of them got."""

    id: str
    name: str
    example: str
    places: set[Place]
    students: list[StudentResult]


def commonest_mistakes(assignment: Assignment, results: Sequence[StudentResult]) -> list[MadeMistake]:
    """A student counts once for a mistake, at however many steps they made it."""
    found: dict[str, MadeMistake] = {}
    for result in results:
        for place, step in placed_steps(result.problems):
            if not step.mistake:
                continue
            if step.mistake not in found:
                name = mistake_name(assignment.methods[place[0]], step.mistake)
                found[step.mistake] = MadeMistake(step.mistake, name, step.feedback, set(), [])
            made = found[step.mistake]
            made.places.add(place)
            if not made.students or made.students[-1] is not result:
                made.students.append(result)
    return sorted(found.values(), key=lambda made: -len(made.students))


def _first_losses(result: StudentResult) -> Iterator[Place]:
    """The first step of each problem to lose marks. One that only follows from another's error is not the first."""
    for index, problem in enumerate(result.problems):
        if lost := [step for step in problem.steps if step.lost]:
            yield index, min(lost, key=lambda step: step.borrowed).step


def _has_lost_marks(result: StudentResult) -> bool:
    if result.total_by_hand is not None:
        return result.total_by_hand < result.max_score
    return bool(result.penalty) or any(_first_losses(result))


def first_errors(results: Sequence[StudentResult]) -> Counter[Place]:
    """How many students lost their first mark of a problem at each step."""
    return Counter(place for result in results for place in _first_losses(result))


def step_name(assignment: Assignment, place: Place) -> str:
    """A step as the worksheet has it, such as `step 5 (slope)` or `problem 2, step 5 (slope)`."""
    index, step = place
    method = assignment.methods[index]
    where = f"step {method.step_numbers[step]}" if step in method.step_numbers else "the table"
    name = f"{where} ({method.steps[step].name})"
    return f"problem {index + 1}, {name}" if len(assignment.exercises) > 1 else name


def _named(result: StudentResult) -> Markup:
    """A student's name and id, as a link to their feedback if they have any."""
    name = f"{result.name} ({result.id})" if result.name and result.name != result.id else result.id
    if not result.has_score:
        return Markup.escape(name)
    return Markup('<a href="{}/{}.html">{}</a>').format(FEEDBACK, quote(safe_name(result.id)), name)


def _who(students: Sequence[StudentResult]) -> Markup:
    names = [_named(student) for student in students[:MOST_NAMES]]
    more = [f"and {len(students) - MOST_NAMES:,} more"] if len(students) > MOST_NAMES else []
    return Markup(", ").join([*names, *more])


def _solution_links(assignment: Assignment, worksheet: str | None) -> Markup:
    link = Markup('<a href="../{}/{}/{}.{}">{}</a>')
    return Markup(" ").join(
        link.format(INSTRUCTOR, SOLUTIONS, quote(safe_name(worksheet)), form, form.upper())
        for form in assignment.solutions
        if worksheet is not None
    )


def _drawn_links(assignment: Assignment, drawn: Sequence[Variant], redraws: Mapping[str, int]) -> Markup:
    """Each variant of a quiz, with the solution that has its data. A redraw leaves none for the old data."""
    links = []
    for variant in drawn:
        worksheet = variant.worksheet
        solution = worksheet.id if redraws.get(worksheet.id) == worksheet.redraws else None
        solution = version_solution(worksheet.version) if worksheet.version else solution
        links.append(Markup("{} {}").format(variant.name, _solution_links(assignment, solution)))
    return Markup("; ").join(links)


def _student_rows(
    assignment: Assignment,
    results: Sequence[StudentResult],
    names: Mapping[str | None, str],
    worksheets: Mapping[str, str | None],
) -> list[list[str]]:
    """Pending students come first, then the rest from the lowest score up, and last those who handed in nothing."""
    ranked = sorted(results, key=lambda r: (not r.pending, r.score is None, r.score or 0, r.name or r.id))
    redraws = {student.id: student.redraws for student in assignment.students}
    rows = []
    for result in ranked[:MOST_LISTED]:
        notes = [result.status] if result.status != "graded" else []
        notes += ["no sheet, only the marks that you entered"] if result.source == BY_HAND else []
        notes += ["total set by hand"] if result.total_by_hand is not None else []
        notes += [f"{counted(result.days_late, 'day')} late, −{shown_score(result.penalty)}"] if result.penalty else []
        notes += dict.fromkeys(FLAG_NAMES[flag.kind] for flag in result.all_flags)
        first = next(_first_losses(result), None) if result.in_figures else None
        solution = worksheets.get(result.id, result.id)
        if assignment.versions:
            solution = version_solution(result.version) if result.version else None
        rows.append([
            names[result.id], "" if result.score is None else shown_score(result.score), "; ".join(notes),
            step_name(assignment, first) if first else "",
            _drawn_links(assignment, result.drawn, redraws) or _solution_links(assignment, solution),
            *([result.version] if assignment.versions else []),
        ])  # fmt: skip
    return rows


def _by_step(assignment: Assignment, marked: Sequence[StudentResult]) -> tuple[list[str], list[dict[str, Any]]]:
    """The outcomes that anyone got, and a row for each step with its count of each."""
    outcomes: Counter[tuple[Place, str]] = Counter()
    losses: Counter[Place] = Counter()
    judged: Counter[Place] = Counter()
    for result in marked:
        for place, step in placed_steps(result.problems):
            outcomes[place, step.outcome] += 1
            losses[place] += step.lost
            judged[place] += not step.is_open
    seen = {outcome for _, outcome in outcomes}
    columns = [
        outcome for outcome in (*(verdict.value for verdict in Verdict), OVERRIDDEN, UNMARKED) if outcome in seen
    ]
    firsts = first_errors(marked)
    return columns, [
        {
            "label": assignment.label(*place), "name": assignment.methods[place[0]].steps[place[1]].name,
            "where": step_name(assignment, place), "first": firsts[place],
            "points": assignment.methods[place[0]].points[place[1]],
            "success": min(round(100 - 100 * lost / judged[place]), 99 if lost else 100) if judged[place] else 0,
            "judged": judged[place],
            "verdicts": [outcomes[place, outcome] for outcome in columns],
        }
        for place, lost in losses.items()
    ]  # fmt: skip


def _by_fate(account: Sequence[Entry], names: Mapping[str | None, str]) -> list[dict[str, Any]]:
    groups = {fate: [entry for entry in account if entry.fate is fate] for fate in Fate}
    return [
        {
            "fate": fate.value, "count": len(entries), "unlisted": max(0, len(entries) - MOST_LISTED),
            "rows": [[entry.source, names.get(entry.student, ""), entry.reason] for entry in entries[:MOST_LISTED]],
        }
        for fate, entries in groups.items()
        if entries
    ]  # fmt: skip


def _mistake(assignment: Assignment, made: MadeMistake) -> dict[str, Any]:
    places = sorted(made.places, key=lambda place: (place[0], assignment.methods[place[0]].rank[place[1]]))
    return {
        "id": made.id, "name": made.name, "example": made.example,
        "label": ", ".join(assignment.label(*place) for place in places),
        "where": [step_name(assignment, place) for place in places],
        "count": len(made.students), "who": _who(made.students),
    }  # fmt: skip


def _by_hand(part: PartByHand, names: Mapping[str | None, str]) -> dict[str, Any]:
    """Those who wait come first."""
    rows = [
        [names[result.id], found.answer, found.points if found.set_by_hand else found.outcome]
        for result, found in sorted(part.results, key=lambda pair: not pair[1].waits)[:MOST_LISTED]
    ]
    return {
        "label": part.label, "question": part.step.title, "guide": part.step.guide, "waiting": part.waiting,
        "points": counted(part.points, "point"), "rows": rows, "unlisted": len(part.results) - len(rows),
    }  # fmt: skip


def class_report(
    render: Renderer,
    assignment: Assignment,
    results: Sequence[StudentResult],
    looks: Sequence[Look],
    account: Sequence[Entry],
    worksheets: Mapping[str, str | None],
) -> str:
    """`worksheets` has, for each student who is marked on other data, the id whose solution fits, if any.

    The `label`, `name` and `id` of steps and mistakes are all given, since an instructor's own template may use them.
    """
    marked = [result for result in results if result.in_figures]
    scores, most = [result.score or 0 for result in marked], assignment.max_score
    bands = Counter(min(int(BANDS * score / (most or 1) + 1e-9), BANDS - 1) for score in scores)
    verdicts, steps = _by_step(assignment, marked)
    names: dict[str | None, str] = {result.id: _named(result) for result in results}
    flags = [[names[r.id], FLAG_NAMES[flag.kind], flag.evidence] for r in results for flag in r.all_flags]
    low = sorted((r for r in marked if not r.pending and (r.score or 0) < most / 2), key=lambda r: r.score or 0)
    return render(
        "report.html", title=assignment.title, students=len(results), marked=len(marked), max_score=most,
        mean=round(fmean(scores), 2) if scores else None, median=round(median(scores), 2) if scores else None,
        bands=[(f"{100 * band // BANDS}–{100 * (band + 1) // BANDS}%", bands[band]) for band in range(BANDS)],
        steps=steps, verdicts=verdicts, problems=len(assignment.exercises),
        lost_marks=sum(map(_has_lost_marks, marked)), low=_who(low),
        reteach=sorted((step for step in steps if step["first"]), key=lambda step: -step["first"])[:HEADLINES],
        mistakes=[_mistake(assignment, made) for made in commonest_mistakes(assignment, marked)],
        flags=flags[:MOST_LISTED], looks=[[k.source, names.get(k.student, ""), k.reason] for k in looks[:MOST_LISTED]],
        unlisted=max(0, len(flags) - MOST_LISTED) + max(0, len(looks) - MOST_LISTED),
        roll=_student_rows(assignment, results, names, worksheets),
        missing=_who([r for r in results if r.status == "missing"]), late=_who([r for r in marked if r.late]),
        pending=_who([r for r in results if r.pending and not r.in_figures]), account=_by_fate(account, names),
        so_far=sum(result.pending for result in marked), has_versions=bool(assignment.versions),
        groups=group_tables(results), by_hand=[_by_hand(part, names) for part in parts_by_hand(assignment, results)],
    )  # fmt: skip
