"""Read data as people paste them: two lists, two rows, two columns or pairs.

The text is only cut into cells here. The reader of data files says what each cell means.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from handfit.core.datasets import Ambiguous, DataSet, Wanted, column_values, data_in, readings
from handfit.core.errors import MAX_FIXED_POINTS, HandfitError, counted, quote
from handfit.core.tables import Row, Table, text_table

LONGEST = 20_000
NAME = "Your data"
LOOSE_COMMA = r"(?<!\d),|,(?!\d)"
"""A comma that cannot be part of a number."""
SEPARATORS = (rf"[;|\t\n]|{LOOSE_COMMA}", rf"[;|\s]|{LOOSE_COMMA}", r"[;|\s,]")
"""Ways to cut a list: so that a value may hold spaces and commas, only commas, or neither."""
LABEL = re.compile(r"([^\n:=]*?[^\W\d][^\n:=]*?)(?:[:=]|<-)|([^\W\d][^\d\n]*?)[ \t,;|]+(?=[(\[{]?[-−+$€£¥]?\.?\d)")
"""As in `x:`, `Sales in 2020 =`, `x <-` or `Hours (x)`."""
WRAPPED = re.compile(r"[A-Za-z.]*\s*[(\[{]+([^()\[\]{}]*)[)\]}]+")
"""A list in brackets, as in `{1, 2}` or `c(1, 2)`."""
BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*\d[^()\[\]{}]*)[)\]}]")
NEXT_LIST = re.compile(r"\n[ \t|]*(?=[^\W\d])|[ ,;](?=[xy] ?[:=])", re.IGNORECASE)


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
    texts = [text for text in map(_tidied, (first, second)) if text]
    if not texts:
        raise HandfitError("type or paste your data first.")
    return _from_lists(*texts) if len(texts) == 2 else _from_one_text(texts[0])


def _tidied(text: str) -> str:
    text = re.sub(r"[^\S\t\n]+", " ", unicodedata.normalize("NFKC", "\n".join(text.splitlines())))
    return re.sub(r"(?<=\d) (?=%)|(?<=[$£¥]) (?=\d)", "", text).strip(" \n")


def _from_one_text(text: str) -> Pasted:
    if rows := _pairs(text):
        return _either_mark([partial(_from_table, Table(NAME, rows))])
    as_table = partial(_from_table, text_table(text, NAME))
    if halves := _halves(text):
        try:
            return _from_lists(*halves)
        except HandfitError as error:
            with suppress(HandfitError):
                return _either_mark([as_table])
            raise error
    lines = text.splitlines()
    if len(lines) == 1 or all(len(_cells(line, SEPARATORS[-1])) < 2 for line in lines):
        raise HandfitError("there is only one list. Give the values of y too.")
    return _either_mark([as_table])


def _pairs(text: str) -> list[Row]:
    """The rows of a text such as `(1, 2), (3, 4)`, or none if it is not one."""
    rows = []
    for number, pair in enumerate(BRACKETED.findall(text), 1):
        cuts = (_cells(pair, separator) for separator in SEPARATORS)
        rows.append(Row(number, list(next((cells for cells in cuts if len(cells) > 1), ()))))
    if len(rows) < 3 or re.search(r"\d", BRACKETED.sub("", text)):
        return []
    if odd := next((row for row in rows if len(row.cells) != 2), None):
        raise HandfitError(f"pair {odd.line} does not hold just two values. Write each like (3, 4.5).")
    return rows


def _halves(text: str) -> tuple[str, str] | None:
    """The two lists of a text such as `x: 1 2 3` over `y: 4 5 6`, or of two bare rows."""
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    if len(lines) == 2:
        return lines[0], lines[1]
    starts = [found for found in NEXT_LIST.finditer(text) if re.search(r"\d", text[found.end() :])]
    if starts and re.search(r"\d", text[: starts[-1].start()]):
        return text[: starts[-1].start()], text[starts[-1].end() :]
    return None


def _from_table(table: Table, mark: str) -> DataSet:
    return data_in([table], NAME, MAX_FIXED_POINTS, Wanted("paste only those two", mark=mark))


def _from_lists(first: str, second: str) -> Pasted:
    lists = [_labelled(first), _labelled(second)]
    if _letter(lists[0][0]) == "y" and _letter(lists[1][0]) == "x":
        lists.reverse()
    (x_name, x_text), (y_name, y_text) = lists
    xs, ys = list(_cuts(x_text, "x")), list(_cuts(y_text, "y"))
    fitting = [(x, y) for x, y in product(xs, ys) if len(x.cells) == len(y.cells)]
    if not fitting:
        x_count, y_count = (len(next((c for c in cuts if not c.doubtful), cuts[0]).cells) for cuts in (xs, ys))
        raise HandfitError(f"there are {counted(x_count, 'value')} of x and {y_count} of y. Give as many of each.")
    if len(fitting[0][0].cells) > MAX_FIXED_POINTS:
        raise HandfitError(f"there are more values than the limit of {MAX_FIXED_POINTS}.")

    def read(x: Cut, y: Cut, mark: str) -> DataSet:
        rows = [Row(number, list(pair)) for number, pair in enumerate(zip(x.cells, y.cells, strict=True), 1)]
        x_values, y_values = column_values(NAME, rows, (0, 1), mark)
        return DataSet(x_values, y_values, x_name or "x", y_name or "y")

    pasted = _either_mark([partial(read, x, y) for x, y in fitting])
    return pasted._replace(sure=pasted.sure and not any(cut.doubtful for cut in fitting[0]))


def _letter(label: str) -> str:
    """The x of `X` or of `Hours (x)`."""
    found = re.fullmatch(r"([xy])|.*\(([xy])\)", label.lower())
    return found[1] or found[2] if found else ""


def _labelled(text: str) -> tuple[str, str]:
    """A list's name, from a heading or a label, and its values without any brackets around them."""
    name, (top, *rest) = "", text.strip(" \t\n|").split("\n")
    while rest and (not top.strip() or _is_heading(top)):
        name, top, rest = top.strip(" \t:=") or name, rest[0].strip(" \t|"), rest[1:]
    text = "\n".join([top, *rest])
    if not WRAPPED.fullmatch(text) and (label := LABEL.match(text)):
        name, text = (label[1] or label[2]).strip(), text[label.end() :]
    text = text.strip(" \t\n,;|").removesuffix(".")
    inside = WRAPPED.fullmatch(text)
    return name[:60], re.sub(r"\band\b|&", ";", inside[1] if inside else text)


def _is_heading(line: str) -> bool:
    """Whether a line is words, with at most one number among them, as in `Sales in 2020`."""
    words = [word for word in re.split(SEPARATORS[-1], line) if word]
    numbers = [word for word in words if re.search(r"\d", word)]
    return bool(re.match(r"\W*[^\W\d]", line)) and len(numbers) < 2 and not re.search(r"[:=(\[{] ?[-−]?[\d.]+,?$", line)


def _cells(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, (cell.strip() for cell in re.split(separator, text))))


def _cuts(text: str, variable: str) -> Iterator[Cut]:
    """Each way to cut a list into numbers."""
    _refuse_table(text, variable)
    spaced, by_spaces, by_commas = (_cells(text, separator) for separator in SEPARATORS)
    has_loose_commas = bool(re.search(LOOSE_COMMA, text))
    whole = [cells for cells in dict.fromkeys((by_spaces, spaced)) if len(cells) > 1 and all(map(readings, cells))]
    with_commas = [cell for cells in whole for cell in cells if "," in cell]
    # A comma is taken to be in a number if it is in a price, or is a decimal comma in a list without other commas.
    is_settled = any(len(readings(cell)) == 1 and cell.count(",") == 1 for cell in with_commas) and (
        not has_loose_commas or all(re.search("[$£¥]", cell) for cell in with_commas)
    )
    for cells in whole:
        yield Cut(cells, doubtful=bool(with_commas) and has_loose_commas and not is_settled)
    is_grouped = whole and any(re.fullmatch(r"0\d\d", cell) for cell in by_commas)  # As in 12,000.
    if by_commas in whole or is_settled or is_grouped:
        return
    if word := next((cell for cell in by_commas if not readings(cell)), None):
        if not whole:
            raise HandfitError(f"{quote(word)}, among the values of {variable}, is not a number. Correct or delete it.")
    else:
        yield Cut(by_commas)


def _refuse_table(text: str, variable: str) -> None:
    """Refuse what would pair the wrong values if it were read as one list."""
    lines = [line.strip() for line in text.split("\n")]
    if len(lines) > 2 and all(line.count("\t") == 1 for line in lines):
        raise HandfitError(
            f"the values of {variable} are in two columns. Paste both into the first box, and empty the second."
        )
    if len(lines) > 2 and "" in lines and any(lines[1::2]) and not any(re.search(r"[\s;]", line) for line in lines):
        raise HandfitError(
            f"the column of {variable} has an empty line. Delete it, or paste both columns together into the first box."
        )


def _either_mark(readers: list[Callable[[str], DataSet]]) -> Pasted:
    """What the readers give. Where 1,234 can be read in two ways, each gives both."""
    found: dict[tuple[tuple[str, ...], ...], DataSet] = {}
    for read in readers:
        try:
            both = [read("")]
        except Ambiguous:
            both = [read("."), read(",")]
        found |= {(data.x, data.y): data for data in both}
    return Pasted(list(found.values()), sure=len(found) == 1)
