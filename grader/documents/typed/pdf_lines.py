"""Put a page's letters together as lines, and as the rows of tables. Lengths are in ems unless they say otherwise."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from handfit.grader.answers.sheet_layout import NEW_PARAGRAPH, Unread, unread_in
from handfit.grader.documents.document import Rect
from handfit.grader.documents.typed.blocks import Look, Run, shown_text, withdrawn_text
from handfit.grader.documents.typed.pdf_letters import THIN, Drawn, Letter, unread_at

SAME_LINE = 0.75
OFF_LINE = 0.08
WORD_GAP = 0.17
CELL_GAP = 0.75
NEXT_LINE = 1.6
"""The most from one line to the next, where no space is left between them."""
NEXT_ROW = 4
STRIKES = (0.12, 0.55)
"""Between these heights, a rule strikes a letter out."""
AXIS = 0.27
"""How far a fraction's bar lies above its line."""
BASE = attrgetter("base")
BULLET = re.compile(r"[•◦▪●○■·‣]")
LIST_NUMBER = re.compile(r"\d{1,2}[.)]")


class Cell(NamedTuple):
    text: str
    left: float
    right: float


@dataclass
class Line:
    """`borders` are those of a table that it crosses. It needs `first_word` points to begin on the line above."""

    cells: list[Cell]
    base: float
    size: float
    borders: tuple[int, ...]
    first_word: float
    withdrawn: str
    in_margin: bool
    is_row: bool = False

    @property
    def text(self) -> str:
        return "\t".join(cell.text for cell in self.cells)


def lines_on(drawn: Drawn) -> list[Line]:
    """From the top of the page."""
    letters = sorted(drawn.letters, key=BASE)
    reach = 2 * max((letter.size for letter in letters), default=0)

    def change(rect: Rect, changed: Callable[[list[Letter], Rect], list[Letter]]) -> None:
        """Only the letters that are about level with something can be changed by it."""
        level = slice(bisect(letters, rect[1] - reach, key=BASE), bisect(letters, rect[3] + reach, key=BASE))
        letters[level] = sorted(changed(letters[level], rect), key=BASE)

    for rule in drawn.rules:
        change(rule, partial(_ruled, borders=drawn.borders))
    for rect in [*drawn.annotations.marks, *(typed.rect for typed in drawn.annotations.typed)]:
        change(rect, _covered)
    for picture in drawn.pictures:
        change(picture, _with_picture)
    lines = (_line(group, drawn.borders) for group in _by_line(letters))
    return [line for line in lines if line.cells or line.withdrawn]


def _ruled(letters: list[Letter], rule: Rect, borders: Sequence[Rect]) -> list[Letter]:
    """A rule may strike letters out, or be the bar of a fraction, whose parts would pass for lines of their own."""
    left, height, right = rule[0], (rule[1] + rule[3]) / 2, rule[2]
    level = [one for one in letters if abs(one.base - height) < 1.25 * one.size and not unread_in(one.text)]
    near = [one for one in level if left <= one.middle <= right]
    if struck := {id(one) for one in near if STRIKES[0] < (height - one.base) / one.size < STRIKES[1]}:
        return [replace(one, struck=True) if id(one) in struck else one for one in letters]
    near = [one for one in near if one.text.strip()]
    meets = (abs(side[0] - left) <= THIN and side[1] - THIN <= height <= side[3] + THIN for side in borders)
    if not _is_fraction(near, left, right, height) or any(meets):
        return letters
    size, gone = max(one.size for one in near), set(map(id, near))
    # What the bar cuts out of a longer line was no part of the fraction, and must be missed there.
    beside = {one.base for one in level if id(one) not in gone and left - size < one.right and one.left < right + size}
    cut = {one.base: unread_at(Unread.EQUATION, rule, one) for one in near if one.base in beside}
    fraction = Letter(Unread.EQUATION.sign, left, right, height - AXIS * size, size)
    return [*(one for one in letters if id(one) not in gone), fraction, *cut.values()]


def _is_fraction(letters: Sequence[Letter], left: float, right: float, height: float) -> bool:
    """A bar has letters centred above and below it, and is as wide as the wider. An underline lies closer."""
    top, bottom = [one for one in letters if one.base > height], [one for one in letters if one.base < height]
    if not top or not bottom:
        return False
    size = max(one.size for one in letters)
    spare = [(min(one.left for one in part) - left, right - max(one.right for one in part)) for part in (top, bottom)]
    if any(abs(before - after) > 0.3 * size for before, after in spare) or min(map(sum, spare)) > 0.6 * size:
        return False
    return min(one.base for one in top) - height > 0.2 * size or height - bottom[0].base < 0.85 * size


def _covered(letters: list[Letter], rect: Rect) -> list[Letter]:
    """What has been drawn or typed over may be withdrawn. The sign goes after it, where a line has its answer."""
    under = {round(one.base): one for one in letters if one.text.strip() and one.lies_in(rect)}
    ends = [max((one for one in letters if round(one.base) == base), key=lambda one: one.right) for base in under]
    places = [*under.values(), *ends]
    return letters + [unread_at(Unread.DRAWN_OVER, (one.right, 0, one.right, 0), one) for one in places]


def _with_picture(letters: list[Letter], picture: Rect) -> list[Letter]:
    """A small picture that touches a line is part of it."""
    left, bottom, right, top = picture
    for one in letters:
        is_level = bottom - 0.4 * one.size <= one.base <= top and top - bottom < 4 * one.size
        if is_level and min(abs(left - one.right), abs(one.left - right)) < one.size and not one.lies_in(picture):
            return [*letters, unread_at(Unread.PICTURE, picture, one)]
    return letters


def _by_line(letters: Sequence[Letter]) -> Iterator[list[Letter]]:
    group: list[Letter] = []
    for letter in sorted(letters, key=lambda one: -one.base):
        if group and group[-1].base - letter.base > SAME_LINE * max(group[-1].size, letter.size):
            yield group
            group = []
        group.append(letter)
    if group:
        yield group


def _line(letters: list[Letter], borders: Sequence[Rect]) -> Line:
    letters.sort(key=lambda one: one.left)
    shown = [one for one in letters if one.text.strip()] or letters
    main = _main(shown)
    crossed = sorted({round(rect[0]) for rect in borders if rect[1] <= main.base + 0.3 * main.size <= rect[3]})
    edges = tuple(edge for before, edge in pairwise([-(10**9), *crossed]) if edge - before > THIN + 1)
    groups: list[list[Letter]] = [[]]
    for before, letter in pairwise([letters[0], *letters]):
        is_apart = letter.left - before.right > CELL_GAP * main.size
        if is_apart or bisect(edges, before.middle) != bisect(edges, letter.middle):
            groups.append([])
        groups[-1].append(letter)
    runs = [_runs(group) for group in groups]
    cells = [
        Cell(text, group[0].left, max(one.right for one in group if one.text.strip()))
        for group, own in zip(groups, runs, strict=True)
        if (text := shown_text(own).strip())
    ]
    if len(cells) > 1 and len(edges) < 3 and BULLET.fullmatch(cells[0].text):
        del cells[0]
    if len(cells) == 2 and len(edges) < 3 and LIST_NUMBER.fullmatch(cells[0].text):
        cells = [Cell(f"{cells[0].text} {cells[1].text}", cells[0].left, cells[1].right)]
    word_ends = (one for one, after in pairwise(shown) if after.left - one.right > WORD_GAP * main.size)
    first_word = next(word_ends, shown[-1]).right - shown[0].left
    withdrawn = withdrawn_text(run for own in runs for run in own)
    return Line(cells, main.base, main.size, edges, first_word, withdrawn, all(one.in_margin for one in shown))


def _main(letters: Sequence[Letter]) -> Letter:
    """A letter of the largest size, on the line that most of those stand on."""
    largest = max(one.size for one in letters)
    large = [one for one in letters if one.size > 0.9 * largest]
    usual = Counter(round(one.base) for one in large).most_common(1)[0][0]
    return next(one for one in large if round(one.base) == usual)


def _runs(letters: Sequence[Letter]) -> list[Run]:
    """One cell's text. Where its letters stand one above another, their order is not known."""
    shown = [one for one in letters if one.text.strip()]
    if not shown:
        return []
    main = _main(shown)
    for one, after in pairwise(shown):
        if abs(one.base - after.base) > SAME_LINE * main.size and after.left < one.middle:
            return [Run(Unread.EQUATION.sign)]
    runs = []
    for before, letter in pairwise([letters[0], *letters]):
        if letter.left - before.right > WORD_GAP * main.size and before.text.strip() and letter.text.strip():
            runs.append(Run(" "))
        shift = (letter.base - main.base) / main.size
        least = OFF_LINE if letter.size < 0.9 * main.size else 3 * OFF_LINE
        runs.append(Run(letter.text, Look((shift > least) - (shift < -least), letter.struck)))
    return runs


def with_rows(lines: Sequence[Line], rules: Sequence[Rect]) -> list[Line]:
    """The lines, with those of each table as its rows: wrapped cells are joined, and empty ones are put in."""
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and _same_table(blocks[-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return [line for block in blocks for line in (_rows(block, rules) if _is_row(block[0]) else block)]


def _is_row(line: Line) -> bool:
    return len(line.cells) > 1 or len(line.borders) > 2


def _same_table(block: Sequence[Line], line: Line) -> bool:
    above = block[-1]
    if not _is_row(block[0]) or not line.cells or above.borders != line.borders:
        return False
    if not line.borders and above.base - line.base > NEXT_ROW * line.size:
        return False
    is_close = above.base - line.base < NEXT_LINE * line.size
    return _is_row(line) or (is_close and line.cells[0].left > block[0].cells[0].right)


def _rows(block: Sequence[Line], rules: Sequence[Rect]) -> Iterator[Line]:
    has_borders = len(block[0].borders) > 2
    edges: Sequence[float] = block[0].borders[1:-1] if has_borders else _gutters(block)
    in_columns = all(len(_by_column(line, edges)) == len(line.cells) for line in block)
    if not has_borders and not (in_columns and len(edges) + 1 == max(len(line.cells) for line in block)):
        edges = []  # The cells are not in columns, as where tabs follow labels of unlike lengths.
    rows: list[tuple[Line, list[str]]] = []
    for above, line in pairwise([block[0], *block]):
        is_new = any(line.base < rule[1] < above.base for rule in rules) if has_borders else len(line.cells) > 1
        if is_new or not rows:
            rows.append((replace(line, withdrawn=""), [""] * (len(edges) + 1 if edges else len(line.cells))))
        row, texts = rows[-1]
        row.withdrawn = f"{row.withdrawn} {line.withdrawn}".strip()
        in_order = enumerate((cell.text for cell in line.cells), len(texts) - len(line.cells))
        for column, text in _by_column(line, edges).items() if edges else in_order:
            texts[column] += NEW_PARAGRAPH + text if texts[column] else text
    for row, texts in rows:
        left, right = (row.cells[0].left, row.cells[-1].right) if row.cells else (0, 0)
        yield replace(row, cells=[Cell(text, left, right) for text in texts], is_row=True)


def _by_column(line: Line, edges: Sequence[float]) -> dict[int, str]:
    texts: dict[int, str] = {}
    for cell in line.cells:
        column = bisect(edges, (cell.left + cell.right) / 2)
        texts[column] = f"{texts[column]} | {cell.text}" if column in texts else cell.text
    return texts


def _gutters(block: Sequence[Line]) -> list[float]:
    """Where the columns of a table with no borders part: at each strip that no cell reaches into."""
    cells = sorted((cell for line in block for cell in line.cells), key=lambda cell: cell.left)
    gutters, reach = [], cells[0].right
    for cell in cells:
        if cell.left > reach:
            gutters.append(reach)
        reach = max(reach, cell.right)
    return gutters
