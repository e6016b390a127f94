"""Time each job, through its command and its function, beside a baseline from the same run.

Usage: python benchmarks/speed.py [PART...]
Parts: marking, documents and commands (the default); downloads, forms, browser, scale.
Times are CPU time, of every process, unless they say wall. `scale` needs Unix, to read each command's peak memory.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path
from statistics import fmean, median

import typst
from accuracy import X_SCALES, Y_SCALES, any_data, any_steps
from browsers import small_web, started
from downloads import LAYOUTS, HandIn, Person, download, roster, table
from scipy import stats
from students import LONG, MISTAKES, Stuck, Student, invented, printed_rule
from viewers import VIEWERS, by_field

import handfit
from handfit.core.assignments.answer_sheet import answer_sheet
from handfit.core.assignments.assignment import Assignment
from handfit.core.files import disk
from handfit.core.files.rendering import Renderer
from handfit.core.model.reference import Reference
from handfit.core.regression.exercise import Exercise
from handfit.core.regression.steps import STEPS
from handfit.core.tables.tables import xlsx_bytes
from handfit.generator.data.drawing import Drawer
from handfit.generator.documents.student_files import Documents
from handfit.grader.answers.sheet_reading import read_sheet

EXERCISE = f"x: {{name: Dose, range: [3, 18]}}\ny: {{name: Effect, range: [30, 140]}}\nn: [7, 10]\nsteps: {LONG}\n"
RNG = random.Random(0)


def row(job, figure, target="", baseline=""):
    print(f"| {job} | {figure} | {target} | {baseline} |", flush=True)


def ms(seconds):
    return f"{1000 * seconds:.2f} ms" if seconds < 0.01 else f"{1000 * seconds:.0f} ms"


def timed(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def command(*arguments):
    """CPU seconds and wall seconds of a whole run."""
    before, start = os.times(), time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "handfit", *map(str, arguments)], capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), time.perf_counter() - start


def issue(name, count, more=""):
    Path(f"{name}.yaml").write_text(EXERCISE + more, encoding="utf-8")
    return handfit.generate(f"{name}.yaml", name, count=count, seed=name, formats=[]).assignment


def worked(assignment, student, mistaken):
    """A simulated student's answer sheet."""
    problem, rule = student.problems[0], printed_rule(assignment.exercises[0].scratch_figures)
    while True:
        _, name, wrongly = RNG.choice([mistake for mistake in MISTAKES if mistake[1] in LONG])
        errors = {name: lambda working, _, wrongly=wrongly: wrongly(working)} if mistaken else {}
        with suppress(Stuck):
            answers = Student(problem.x, problem.y, LONG, RNG, errors, scratch=rule).sheet().values()
            return answer_sheet(assignment, student, dict(zip(assignment.labels(), answers, strict=True)))


def read_and_mark(assignment, student, text):
    return handfit.mark_problem(
        assignment.exercises[0], student.problems[0], read_sheet(text, assignment.methods).answers[0]
    )


def with_tolerance(student, text):
    """The baseline: scipy's fit, and each number within 1% of one of its results."""
    fit = stats.linregress([float(v) for v in student.problems[0].x], [float(v) for v in student.problems[0].y])
    typed = [line.partition(": ")[2] for line in text.splitlines() if line[:1] not in "#i"]
    return [abs(float(number.lstrip("< ")) - fit.slope) <= 0.01 * abs(fit.slope) for number in typed]


def marking():
    for level in ("line", "none"):
        assignment = issue(f"marking-{level}", 2000, f"clean: {level}\n")
        for mistaken, job, target in (
            (False, "a faultless sheet", "median 0.4 ms"),
            (True, "a sheet with a mistake", "mean 10 ms"),
        ):
            sheets = [(student, worked(assignment, student, mistaken)) for student in assignment.students]
            times = [timed(read_and_mark, assignment, *pair) for pair in sheets * 2][len(sheets) :]
            baseline = fmean(timed(with_tolerance, *pair) for pair in sheets)
            figure = f"mean {ms(fmean(times))}, median {ms(median(times))}"
            row(f"read and mark {job}, 16 steps, `clean: {level}`", figure, target, f"linregress {ms(baseline)}")
    worst = 0
    numeric = [step.family or step.id for step in STEPS if step.askable and step.numeric]
    for n, steps in (
        (8, ["t_b"]),
        (30, ["b", "f", "p_a", "ci_b_low"]),
        (30, numeric),
        (200, LONG),
        (200, ["t_b", "t_a"]),
    ):
        x = [round(RNG.uniform(1, 40), 2) for _ in range(n)]
        Path("worst.yaml").write_text(
            f"data: {{x: {x}, y: {[round(v + RNG.gauss(9, 9), 2) for v in x]}}}\nsteps: {steps}"
        )
        exercise = handfit.read_exercise("worst.yaml").assignment.exercises[0]
        problem = Drawer(exercise).draw("")
        key = Reference(exercise.method, problem)
        for spread in (0.002, 0.002, 0.01, 0.05, 0.5) * 3:
            answers = {s.id: f"{float(key[s.id]) * RNG.gauss(1, spread):.2f}" for s in exercise.method.asked}
            worst = max(worst, min(timed(handfit.mark_problem, exercise, problem, answers) for _ in range(2)))
    row("the worst of 75 sheets that are a little wrong everywhere, up to 200 points", ms(worst), "200 ms")
    sheets = [sheet for _ in range(200) for sheet in slightly_wrong()]
    worst = max(min(timed(handfit.mark_problem, *sheet) for _ in range(2)) for sheet in sheets)
    row(
        f"the worst of {len(sheets)} sheets with tiny slips, on any steps and data, up to 200 points",
        ms(worst),
        "200 ms",
    )


def slightly_wrong():
    """Slips of about the size of rounding keep the search going longest."""
    asked = any_steps(RNG)
    exercise = Exercise(steps=tuple(asked))
    for n in (6, 30, 200):
        problem, spread = any_data(RNG, n, RNG.choice(X_SCALES), RNG.choice(Y_SCALES)), RNG.choice([0.001, 0.01])
        slips = dict.fromkeys(RNG.choices(asked, k=3), lambda _, right, spread=spread: right * RNG.gauss(1, spread))
        with suppress(Stuck):
            yield exercise, problem, Student(problem.x, problem.y, asked, RNG, slips).sheet()


def documents():
    for name, source in (("8 steps", "study-time"), ("16 steps", "advertising-and-sales")):
        assignment = handfit.generate(source, source, count=200, seed="d", formats=[]).assignment
        made, bare, students = Documents(assignment), typst.Compiler(ignore_system_fonts=True), assignment.students
        ours = fmean([timed(made.worksheet, student, "pdf", "w") for student in students[:100]][5:])
        sources = [
            Renderer("pdf")("worksheet.typ", **made.values(student, "pdf")).encode() for student in students[100:]
        ]
        alone = fmean([timed(bare.compile, source, format="pdf") for source in sources][5:])
        row(f"a PDF worksheet, {name}", ms(ours), "24 ms, and 1.3× Typst", f"Typst alone {ms(alone)}")
        row(f"an HTML worksheet, {name}", ms(fmean(timed(made.worksheet, s, "html", "w") for s in students)), "3 ms")
        row(f"a Moodle question, {name}", ms(timed(handfit.export_moodle, source) / len(students)), "5 ms")
    issue("messy", 200, "clean: none\n")
    row("a Moodle question, 16 steps, `clean: none`", ms(timed(handfit.export_moodle, "messy") / 200), "5 ms")
    exercise = handfit.read_exercise("study-time").assignment.exercises[0]
    row(
        "`line` data for 300 students",
        ms(timed(lambda: list(Drawer(exercise).draw_all([f"{i}" for i in range(300)])))),
        "1 s",
    )
    slowest = 0
    for level, n in [(level, n) for level in ("r2", "t", "all") for n in (5, 8, 11)] + [("line", 30)]:
        Path("level.yaml").write_text(f"clean: {level}\nn: {n}\n")
        slowest = max(slowest, timed(handfit.generate, "level.yaml", f"{level}{n}", count=300, seed=1, formats=[]))
    row("300 students at the slowest clean level", f"{slowest:.1f} s", "15 s")


def hand_in(assignment, folder):
    """Four in ten make a mistake, one in fifty copies, and one in fifty makes the numbers up."""
    Path(folder).mkdir()
    for student in assignment.students:
        text, chance, other = (
            worked(assignment, student, RNG.random() < 0.4),
            RNG.random(),
            RNG.choice(assignment.students),
        )
        if chance < 0.02:
            text = worked(assignment, other, False).replace(f"id: {other.id}", f"id: {student.id}")
        elif chance < 0.04:
            with suppress(Stuck):
                answers = invented(student.problems[0].x, student.problems[0].y, LONG, RNG).values()
                text = answer_sheet(assignment, student, dict(zip(assignment.labels(), answers, strict=True)))
        Path(folder, f"{student.id}.txt").write_text(text, encoding="utf-8")


def commands():
    def each(job, count, *arguments, target=""):
        cpu, wall = command(*arguments)
        row(job, f"{ms(cpu / count)} a student; {wall:.1f} s wall", target)

    for form in ("none", "html", "pdf"):
        options = ["--count", 300, "--format", form, "--out", form]
        each(f"`generate --format {form}`, 300 students", 300, "generate", "study-time", *options)
    hand_in(issue("class", 1000), "in")
    each("`grade`, 1,000 students, 16 steps", 1000, "grade", "class", "in", target="5 ms")
    for kind in ("pack", "moodle", "selfcheck", "github", "gradescope"):
        each(f"`export {kind}`, 300 students", 300, "export", kind, "pdf")
    for name, kind in (("kiln-and-glaze", "sums given"), ("backpack-and-pace", "output and a plot")):
        each(f"`generate --format pdf`, 300 students, {kind}", 300, "generate", name, "--count", 300, "--out", name)
    for job, *arguments in (
        ("`generate`, an exam of three problems in four versions", "generate", "midterm", "--out", "exam"),
        ("`export key` for that exam", "export", "key", "exam"),
    ):
        row(job, f"{command(*arguments)[1]:.1f} s wall")
    row("`practice`, five topics", f"{command('practice', '--no-open')[1]:.1f} s wall")
    bare = min(timed_process("-c", "pass") for _ in range(5))
    for job, sheet, target in (
        ("`check`", "pdf/students/s001/answers.txt", "0.2 s"),
        ("`check` with p", "in/s001.txt", "0.5 s"),
    ):
        if "pdf" in sheet:
            assignment = Assignment.load(Path("pdf"))
            problem = assignment.students[0].problems[0]
            answers = Student(problem.x, problem.y, assignment.exercises[0].steps, RNG).sheet().values()
            text = answer_sheet(
                assignment, assignment.students[0], dict(zip(assignment.labels(), answers, strict=True))
            )
            Path(sheet).write_text(text, encoding="utf-8")
        wall = median(command("check", sheet)[1] for _ in range(7))
        row(f"{job}, from a cold start", f"{wall:.2f} s wall", target, f"Python alone {bare:.2f} s")
    for rows in (10, 100_000):
        Path("d.csv").write_text("".join(f"{RNG.random():.4f},{RNG.random():.3f}\n" for _ in range(rows)))
        row(f"`solve`, {rows:,} rows", f"{command('solve', 'd.csv')[1]:.2f} s wall")


def downloads():
    """The same 1,000 sheets as each service lays them out. One student in five adds notes and a photo."""
    people = [Person(number) for number in range(1000)]
    Path("class.csv").write_text(roster(people), encoding="utf-8")
    Path("downloads.yaml").write_text(EXERCISE + "due: 2027-03-04 17:00\n", encoding="utf-8")
    assignment = handfit.generate("downloads.yaml", "issued", roster="class.csv", seed=1, formats=[]).assignment
    sheets = [worked(assignment, student, RNG.random() < 0.4) for student in assignment.students]
    extras = [{"notes.txt": "n = 8", "photo.jpg": RNG.randbytes(50_000)} if RNG.random() < 0.2 else {} for _ in people]
    hand_ins = [HandIn(p, {"answers.txt": text} | more) for p, text, more in zip(people, sheets, extras, strict=True)]
    given = {layout: download(layout, hand_ins, f"given/{layout}") for layout in LAYOUTS}
    lines = [[line.split(": ", 1) for line in text.splitlines() if line[:1] not in ("", "#")] for text in sheets]
    rows = [["Timestamp", "Username", *assignment.labels()]]
    rows += [
        ["2027/03/04 2:05:09 PM EST", p.email, *(v for _, v in own[1:])] for p, own in zip(people, lines, strict=True)
    ]
    Path("given/form.csv").write_text(table(rows), encoding="utf-8")
    Path("given/form.xlsx").write_bytes(xlsx_bytes({"Form": rows}))
    books = [HandIn(p, {"answers.xlsx": xlsx_bytes({"A": own})}) for p, own in zip(people, lines, strict=True)]
    given |= {"a form as CSV": ["given/form.csv"], "a form as xlsx": ["given/form.xlsx"]}
    given["canvas, each a workbook"] = download("canvas", books, "given/workbooks")
    for layout, paths in given.items():
        shutil.copytree("issued", layout)
        cpu, wall = command("grade", layout, *paths)
        row(f"`grade`, 1,000 students: {layout}", f"{ms(cpu / 1000)} a student; {wall:.1f} s wall")
    Path("book.csv").write_text(table([["id", "HW"], *([p.id, ""] for p in people)]), encoding="utf-8")
    for job, arguments in (
        ("`override`", ["override", "canvas", people[0].id, "b", 1]),
        ("`export gradebook`", ["export", "gradebook", "canvas", "book.csv", "--column", "HW", "--out-of", 20]),
    ):
        row(f"{job}, 1,000 students", f"{command(*arguments)[1]:.1f} s wall")


def forms():
    """The same 200 sheets as each viewer and LibreOffice saves them. One in five leaves a step blank."""
    with chdir(tempfile.mkdtemp(dir=".")):
        _forms()


def _forms():
    Path("forms.yaml").write_text(EXERCISE, encoding="utf-8")
    assignment = handfit.generate("forms.yaml", "blank", count=200, seed="f", solutions=[]).assignment
    filled = []
    for student in assignment.students:
        lines = worked(assignment, student, RNG.random() < 0.4).splitlines()
        answers = dict([line.split(": ", 1) for line in lines if line[:1] not in ("", "#")][1:])
        answers |= {RNG.choice(assignment.labels()): ""} if RNG.random() < 0.2 else {}
        disk.write(Path(f"txt/{student.id}.txt"), "\ufeff" + answer_sheet(assignment, student, answers))
        filled.append((Path(f"blank/students/{student.id}/worksheet.pdf").read_bytes(), by_field(assignment, answers)))
    for name, viewer in VIEWERS.items():
        for student, pdf in zip(assignment.students, viewer(filled), strict=True):
            disk.write(Path(f"{name}/{student.id}.pdf"), pdf)
    kinds = ["docx", "odt", "rtf", "pdf"]
    for kind in kinds:
        convert = ["soffice", "--headless", "--convert-to", kind, "--outdir", kind, *Path("txt").iterdir()]
        subprocess.run(convert, check=True, capture_output=True)
    for name in ["txt", *VIEWERS, *kinds]:
        shutil.copytree("blank", f"hw-{name}", ignore=shutil.ignore_patterns("students"))
        first, again = command("grade", f"hw-{name}", name)[1], command("grade", f"hw-{name}")[1]
        same = sum(ours == typed for ours, typed in zip(marks(f"hw-{name}"), marks("hw-txt"), strict=True))
        row(f"`grade`, 200 students: {name}", f"{first:.1f} s wall, then {again:.1f} s; {same} marked as typed")
    for name, options in (("txt", []), ("txt", ["--pack"]), ("pdfjs", [])):
        wall = command("export", "feedback", f"hw-{name}", *options)[1]
        row(f"`export feedback {' '.join(options)}`, 200 students: {name}", f"{wall:.1f} s wall")
    wall = median(command("check", "pdfjs/s001.pdf")[1] for _ in range(5))
    row("`check` of a PDF form with p, from a cold start", f"{wall:.2f} s wall")


def marks(folder):
    students = json.loads(Path(folder, "results/results.json").read_bytes())["students"]
    return [
        (s["status"], [(step["verdict"], step["score"]) for p in s["problems"] for step in p["steps"]])
        for s in students
    ]


def browser():
    """Needs Chromium and its driver, and the Pyodide that `make test` installs."""
    assignment = issue("page", 20)
    page_path = handfit.export_selfcheck("page").path.resolve()
    sheets = [worked(assignment, student, RNG.random() < 0.5) for student in assignment.students for _ in range(10)]
    with small_web() as web, started("chromium", web) as driver:
        start = time.perf_counter()
        driver.get(page_path.as_uri())
        driver.execute_script("return graderSettled")
        row("the self-check page's grader starts, from disk", f"{time.perf_counter() - start:.1f} s wall")
        timing = "(sheet) => { const at = performance.now(); grader.check(sheet); return performance.now() - at }"
        times = sorted(driver.execute_script(f"return arguments[0].map({timing})", sheets))
        driver.get(handfit.practice("study-time").path.resolve().as_uri())
        driver.execute_script("return graderSettled")
        for job in ("the first time", "after that"):
            seconds = timed_wall(driver.execute_script, "return openOwnData('1 2 4 7 9', '3 7 6 12 11')")
            row(f"the practice page sets a problem from pasted data, {job}", f"{seconds:.2f} s wall")
    figure = f"median {median(times):.0f} ms, 95% within {times[189]:.0f} ms, worst {times[-1]:.0f} ms"
    row("feedback in the browser, 200 sheets of 16 steps, half with a mistake", figure, "100 ms")


def timed_wall(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def timed_process(*arguments):
    return timed_wall(subprocess.run, [sys.executable, *arguments], check=True)


def peak(*arguments):
    """Wall seconds of a command, and the megabytes of its largest process."""
    start = time.perf_counter()
    code = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
    code += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    size = subprocess.check_output([sys.executable, "-c", code, sys.executable, "-m", "handfit", *map(str, arguments)])
    return time.perf_counter() - start, int(size) / (2**20 if sys.platform == "darwin" else 2**10)


def scale():
    Path("scale.yaml").write_text(EXERCISE, encoding="utf-8")
    for count in (300, 3000, 30_000):
        runs = {
            "generate --format none": peak(
                "generate", "scale.yaml", "--count", count, "--format", "none", "--out", count
            )
        }
        hand_in(Assignment.load(Path(str(count))), f"in{count}")
        runs["grade"] = peak("grade", count, f"in{count}")
        assert Path(str(count), "results/grades.csv").exists()
        for job, (wall, size) in runs.items():
            row(f"`{job}`, {count:,} students", f"{ms(wall / count)} wall a student; {size:.0f} MB", "no growth; 1 GB")


PARTS = {part.__name__: part for part in (marking, documents, commands, downloads, forms, browser, scale)}

if __name__ == "__main__":
    print("| Job | Measured | Target | Baseline |\n|---|---|---|---|")
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in sys.argv[1:] or ["marking", "documents", "commands"]:
            PARTS[part]()
        os.chdir(home)
