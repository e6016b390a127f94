"""Read data as people paste them: two lists, two rows, two columns or pairs.

The text is only cut into cells here. The reader of data files says what each cell means.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from handfit.core.errors import HandfitError
from handfit.core.limits import MAX_FIXED_POINTS
from handfit.core.tables.datasets import (
    Ambiguous,
    DataSet,
    Wanted,
    column_values,
    data_in,
    is_price,
    readings,
    row_of_sums,
)
from handfit.core.tables.tables import Row, Table, text_table
from handfit.core.text.phrases import counted
from handfit.core.text.safe import quote

LONGEST = 20_000
NAME = "Your data"
WIDE_SIGNS = str.maketrans("，、；：（）", ",,;:()")
LOOSE_COMMA = r"(?<!\d),|,(?!\d)"
"""A comma that cannot be part of a number."""
SEPARATORS = (rf"[;|\t\n]|{LOOSE_COMMA}", rf"[;|\s]|{LOOSE_COMMA}", r"[;|\s,]")
"""Ways to cut a list: so that a value may hold spaces and commas, only commas, or neither."""
LABELS = (
    re.compile(r"([^\W\d][^\n:=\t]{0,60}?) ?(?:[:=]|<-)"),  # Sales in 2020 = 4, 7
    re.compile(r"([^\W\d][^\n\t|]{0,60}?) ?[\t|]"),  # The first cell of a row.
    re.compile(r"([^\W\d](?:[^\d\n]|(?<=[^\W\d])\d){0,60}?)[ ,;]+(?=[(\[{]?[-−+$€£¥]?\.?\d)"),  # CO2 (x) 4 7
)
WRAPPED = re.compile(r"[A-Za-z.]* ?[(\[{]{1,3}([^()\[\]{}]*)[)\]}]{1,3}")
"""A list in brackets, as in `{1, 2}` or `c(1, 2)`."""
BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
NEXT_LIST = re.compile(r"\n[ \t|]*(?=[^\W\d])|(?<=[\d,;)\]}]) (?!and )(?=[^\W\d][^\n]{0,40}\d)", re.IGNORECASE)
EMPTY_CELL = re.compile(r"([\t;,|]) ?\1")
THOUSANDS_ALONE = re.compile(r"0\d\d")
"""What is left of 12,000 or 12 050 if it is cut in two."""


class Pasted(NamedTuple):
    """Each way to read the text. Unless it is `sure`, the student must say which they mean."""

    readings: list[DataSet]
    sure: bool


class Cut(NamedTuple):
    """One way to cut a list. It is `doubtful` if a comma stands both between values and in them, as in `4, 5,6`."""

    cells: tuple[str, ...]
    doubtful: bool = False


def read_pasted(first: str, second: str = "") -> Pasted:
    """The values of x and of y, or both in one text.

    >>> read_pasted("x: 1, 2, 3,4", "{5; 7; 6; 9}").readings[0].x
    ('1', '2', '3', '4')
    """
    if len(first) + len(second) > LONGEST:
        raise HandfitError(f"the text is longer than the limit of {LONGEST:,} characters.")
    texts = [text for text in map(_tidied, (first, second)) if text.strip()]
    if not texts:
        raise HandfitError("type or paste your data first.")
    return _from_lists(*texts) if len(texts) == 2 else _from_one_text(texts[0])


def _tidied(text: str) -> str:
    text = re.sub(r"[^\S\t\n]+", " ", "\n".join(text.translate(WIDE_SIGNS).splitlines()))
    return re.sub(r"(?<=\d) (?=%)|(?<=[$£¥]) (?=\d)", "", text).strip(" \n")


def _has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))


def _cells(text: str, separator: str = SEPARATORS[-1]) -> tuple[str, ...]:
    return tuple(filter(None, (cell.strip() for cell in re.split(separator, text))))


def _from_one_text(text: str) -> Pasted:
    if rows := _pairs(text):
        return _either_mark([partial(_from_table, Table(NAME, rows))])
    as_table = partial(_from_table, text_table(text, NAME))
    lines = text.splitlines()
    if len(lines) > 2 and all(map(_is_heading, lines)):  # As in `Jan 2` over `Feb 4`.
        raise HandfitError("no row holds two numbers. Both x and y must be numbers.")
    if halves := _halves(text):
        try:
            return _from_lists(*halves)
        except HandfitError as error:
            with suppress(HandfitError):
                return _either_mark([as_table])
            raise error
    first, *rest = lines
    is_wrapped = first.endswith(",") and not text.endswith(",") and sum(map(_has_digit, _cells(first))) > 1
    if is_wrapped or all(len(_cells(line)) < 2 for line in rest):
        raise HandfitError("there is only one list. Give the values of y too.")
    return _either_mark([as_table])


def _pairs(text: str) -> list[Row]:
    """The rows of a text such as `(1, 2), (3, 4)`, or none if it is not one."""
    rows = []
    for number, pair in enumerate(filter(_has_digit, BRACKETED.findall(text)), 1):
        cuts = (_cells(pair, separator) for separator in SEPARATORS)
        rows.append(Row(number, list(next((cells for cells in cuts if len(cells) > 1), ()))))
    if len(rows) < 3 or _has_digit(BRACKETED.sub("", text)):
        return []
    if odd := next((row for row in rows if len(row.cells) != 2), None):
        raise HandfitError(f"pair {odd.line} does not hold just two values. Write each like (3, 4.5).")
    return rows


def _halves(text: str) -> tuple[str, str] | None:
    """The two lists of a text such as `x: 1 2 3` over `y: 4 5 6`, or of two bare rows."""
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    if len(lines) == 3 and _numbers_the_cases(lines[0]):
        del lines[0]
    if len(lines) == 2 and not lines[0].endswith(","):
        return lines[0], lines[1]
    digits = [found.start() for found in re.finditer(r"\d", text)]
    starts = [found for found in NEXT_LIST.finditer(text) if digits and digits[0] < found.start() < digits[-1]]
    return (text[: starts[-1].start()], text[starts[-1].end() :]) if starts else None


def _numbers_the_cases(line: str) -> bool:
    """Whether a row is like `Student 1 2 3 4`."""
    numbers = [cell for cell in _cells(line) if _has_digit(cell)]
    name = _cells(line)[0].lower().strip(":")
    return name.isalpha() and name != "x" and len(numbers) > 2 and numbers == [str(n + 1) for n in range(len(numbers))]


def _from_table(table: Table, mark: str) -> DataSet:
    headings = _cells(table.delimiter.join(table.rows[0].cells)) if table.rows else ()
    if len(headings) > 3 and headings[:2] == headings[2:4] and not _has_digit("".join(headings)):
        raise HandfitError("the table is in parts that stand side by side. Paste one part under the other.")
    return data_in([table], NAME, MAX_FIXED_POINTS, Wanted("paste only those two", mark=mark))


def _from_lists(first: str, second: str) -> Pasted:
    if (numbered := re.match(r"([^\W\d]+) 1 ", first)) and second.startswith(f"{numbered[1]} 2 "):  # Exam 1, Exam 2.
        first, second = (f"{text[: numbered.end()]}: {text[numbered.end() :]}" for text in (first, second))
    (x_name, x_text), (y_name, y_text) = _with_x_first(_labelled(first), _labelled(second))
    xs, ys = _cuts(x_text, "x"), _cuts(y_text, "y")
    fitting = [(x, y) for x, y in product(xs, ys) if len(x.cells) == len(y.cells)]
    if not fitting:
        x_count, y_count = (len(min(cuts, key=lambda cut: cut.doubtful).cells) for cuts in (xs, ys))
        raise HandfitError(f"there are {counted(x_count, 'value')} of x and {y_count} of y. Give as many of each.")
    if max(len(x.cells) for x, _ in fitting) > MAX_FIXED_POINTS:
        raise HandfitError(f"there are more values than the limit of {MAX_FIXED_POINTS}.")

    def read(x: Cut, y: Cut, mark: str) -> DataSet:
        rows = [Row(number, list(pair)) for number, pair in enumerate(zip(x.cells, y.cells, strict=True), 1)]
        x_values, y_values = column_values(NAME, rows, (0, 1), mark)
        return DataSet(x_values, y_values, x_name or "x", y_name or "y")

    found = _either_mark([partial(read, x, y) for x, y in fitting]).readings
    for data in list(found):
        if end := row_of_sums(data.x, data.y):
            found.append(data._replace(x=data.x[:end], y=data.y[:end]))
    return Pasted(found, sure=len(found) == 1 and not any(cut.doubtful for cut in fitting[0]))


def _with_x_first(*lists: tuple[str, str]) -> Sequence[tuple[str, str]]:
    """Two named lists as they came, unless a name such as `Y` or `Hours (x)` says otherwise."""

    def place(named: tuple[str, str]) -> int:
        letter = re.fullmatch(r"(?:.*[ (])?([xy])\)?", named[0].lower())
        return {"x": -1, "y": 1}[letter[1]] if letter else 0

    return sorted(lists, key=place)


def _labelled(text: str) -> tuple[str, str]:
    """A list's name, from a heading or a label, and its values without any brackets around them."""
    lines = text.strip(" \n|").split("\n")
    start = next((i for i, line in enumerate(lines[:-1]) if line.strip() and not _is_heading(line)), len(lines) - 1)
    name = next((line.strip(" \t:=") for line in reversed(lines[:start]) if line.strip()), "")
    text = "\n".join(lines[start:]).lstrip(" |")
    if not WRAPPED.fullmatch(text) and (label := next(filter(None, (form.match(text) for form in LABELS)), None)):
        name, text = label[1], text[label.end() :]
    text = text.strip(" \n,;|").removesuffix(".")
    inside = WRAPPED.fullmatch(text)
    return name[:60], re.sub(r",? and |&", ";", inside[1] if inside else text)


def _is_heading(line: str) -> bool:
    """Whether a line is words, with at most one number among them, as in `Sales in 2020` but not `x: 5`."""
    starts_a_list = re.search(r"[:=(\[{] ?[-−]?\d", line)
    return bool(re.match(r"\W*[^\W\d]", line)) and sum(map(_has_digit, _cells(line))) < 2 and not starts_a_list


def _cuts(text: str, variable: str) -> list[Cut]:
    """Each way to cut a list into numbers."""
    _refuse_table(text, variable)
    cuts = [
        cells
        for cells in dict.fromkeys(_cells(text, separator) for separator in SEPARATORS)
        if len(cells) > 1 and all(map(readings, cells)) and not any(map(THOUSANDS_ALONE.fullmatch, cells))
    ]
    if not cuts:
        raise HandfitError(_why_no_list(text, variable))
    with_commas = [cells for cells in cuts if "," in "".join(cells)]
    values = [cell for cells in with_commas for cell in cells if "," in cell]
    has_loose_commas = bool(re.search(LOOSE_COMMA, text))
    has_decimal_commas = not has_loose_commas and any(re.search(r",(?!\d{3}\b)", value) for value in values)
    if has_decimal_commas or (values and all(map(is_price, values))):
        return list(map(Cut, with_commas))
    return [Cut(cells, doubtful=has_loose_commas and cells in with_commas) for cells in cuts]


def _why_no_list(text: str, variable: str) -> str:
    if word := next((cell for cell in _cells(text) if not readings(cell)), None):
        return f"{quote(word)}, among the values of {variable}, is not a number. Correct or delete it."
    if any(map(THOUSANDS_ALONE.fullmatch, _cells(text))):
        return f"it is not clear where each value of {variable} ends. Put a semicolon after each."
    return f"give at least two values of {variable}."


def _refuse_table(text: str, variable: str) -> None:
    """Refuse what would pair the wrong values if it were read as one list."""
    lines = [line.strip(" ") for line in text.split("\n")]
    if len(lines) > 2 and all(len(line.split()) == 2 and not readings(line) and ", " not in line for line in lines):
        raise HandfitError(f"the values of {variable} are in two columns. Paste one, or both with the other box empty.")
    has_empty_line = "" in lines and any(lines[1::2]) and all(len(_cells(line, SEPARATORS[1])) < 2 for line in lines)
    if has_empty_line or EMPTY_CELL.search(text.rstrip()) or text.startswith("\t"):
        raise HandfitError(
            f"a value of {variable} is missing. Fill it in, or delete the gap and that point's other value."
        )


def _either_mark(readers: Sequence[Callable[[str], DataSet]]) -> Pasted:
    """What the readers give. Where 1,234 can be read in two ways, each gives both."""
    found: dict[tuple[tuple[str, ...], ...], DataSet] = {}
    for read in readers:
        try:
            both = [read("")]
        except Ambiguous:
            both = [read("."), read(",")]
        found |= {(data.x, data.y): data for data in both}
    return Pasted(list(found.values()), sure=len(found) == 1)
