"""Read numbers as people type them. Text is matched against patterns, and never evaluated."""

from __future__ import annotations

import re
from collections.abc import Sequence

from handfit.core.formulas.rounding import EXACT, Written
from handfit.core.limits import MAX_ANSWER_CHARACTERS, MAX_EXPONENT
from handfit.core.marking.readings import Bound
from handfit.core.model.steps import Kind
from handfit.core.text.digits import invisible, normalised, ungrouped
from handfit.grader.answers import reasons


class Unreadable(ValueError):
    """A typed answer that cannot be understood. The message is one of the `reasons`."""


ORDINARY = Kind.NUMBER
PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.([0-9]{1,15}))?")
DIGITS = r"(?:\d+(?:(?:[.,']|[ ](?=\d{3}(?!\d|/)))\d+)*\.?|[.,]\d+)"
NUMBER = re.compile(
    rf"""(?P<sign>[-+±]?)\ ?[$€£¥₹]?\ ?(?P<late_sign>-?)(?:
        (?:(?P<whole>\d+)\ )?(?P<top>\d+)\ ?/\ ?(?P<under_sign>-?)(?P<under>\d+)(?![.,]?\d)
      | (?P<digits>{DIGITS})(?:(?:e|\ ?[x×*·]\ ?10\ ?(?:\^|\*\*)\ ?)\(?(?P<exponent>[-+]?\d+)\)?)?
    )(?:\.{{2,}})?\ ?(?P<percent>%|per\ ?cent\b)?""",
    re.VERBOSE,
)
HEDGE = re.compile(r"\b(?:or|maybe|either|perhaps|possibly)\b|\d[,;] +[a-z]|\d and ")
OTHER_FORM = re.compile(r",? or (-?[\d.,/]+ ?%?)$")
RESULT_FOLLOWS = re.compile(r"=>|->|[=≈≃≅→⇒~]")
ROUGHLY = re.compile(r"^(?:about|approx(?:imately|\.)?|roughly|ca\.) ?")
PRECISION_NOTE = re.compile(r" ?\(?(?:rounded )?(?:to )?\b\d ?(?:d\.? ?p\.?|s\.? ?f\.?|decimals?(?: places?)?)\)?$")
UNIT = re.compile(r"(?:[^\W\d_]|[ ./°%$€£¥₹()'·]|(?<=[^\W\d])(?:\^?-?[123]\b|-(?=[^\W\d])))*")
NOT_A_UNIT = re.compile(
    r"\b(?:not|to|and|plus|minus|neg(?:ative)?|sqrt|root|over|divided|times|half|hundred|thousand|million|billion|pi"
    r"|decreas\w+|declin\w+|drops?|falls?|down|lower|less|fewer|loss|below)s?\b|^(?:k|bn|squared)$"
)
"""Words that change the number which they follow."""
STATEMENT = re.compile(r"\d(?: ?%)?\** +(?!x\b)[^\W\d]|[<>;]|, |\d.*(?:[^*×·+ ] +|[|&:])[^\W\d]\w*$")
"""What a calculation does not hold, once its brackets are taken out."""
COMPARISON = re.compile(r" ?([<>])=? ?")
ONE_END = r"(?:p(?:[- ]value)? ?(?:is )?)?([<>])=? ?(\d*[.,]?\d+%?)"
BOTH_ENDS = re.compile(rf"{ONE_END}(?:[,;]? (?:and|but|&) |[,;] ?| ){ONE_END}\.?")


def tidy(text: str) -> str:
    """An answer's text, normalised, unless it is past the limit of length."""
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise Unreadable(reasons.TOO_LONG.format(limit=MAX_ANSWER_CHARACTERS))
    return normalised(text)


def is_blank(text: str) -> bool:
    return not text[-1:].isalnum() and all(c.isspace() or invisible(c) or c in "\\_-–—" for c in set(text))


def read_number(text: str, kind: Kind = ORDINARY, units: Sequence[str] = ()) -> list[Written]:
    """Every number that the text can mean, the likeliest first.

    >>> [written.value for written in read_number("1,234")]
    [1.234, 1234.0]
    >>> read_number("SP/SSx = 73/60 ≈ 1.22 cm")
    [Written(value=1.22, decimals=2)]

    A number in brackets is negative, as in accounts.
    """
    if plain := PLAIN.fullmatch(text):
        meanings, percent, both_signs = [Written(float(text), len(plain[1] or ""))], False, False
    else:
        meanings, percent, both_signs = _read_result(_result(text, units))
    if kind is ORDINARY and not both_signs:
        return meanings
    if kind is Kind.CRITICAL:
        return [Written(abs(value), decimals) for value, decimals in meanings]
    if both_signs:
        raise Unreadable(reasons.BOTH_SIGNS)
    if percent and kind in (Kind.PROPORTION, Kind.PROBABILITY):
        return [_from_percent(written) for written in meanings]
    if 1 < meanings[0].value <= 100 and kind is Kind.PROPORTION:
        return [*meanings, _from_percent(meanings[0])]
    return meanings


def other_meanings(text: str, meanings: Sequence[Written]) -> list[Written]:
    """What a few people would mean instead: 1.272 for 1272, (1.22) for 1.22, and 94% for 0.94 or 0.94% for 94%."""
    if "(" in text and re.search(r"\(\D?[\d.,]+\)$", text.strip()):
        return [Written(abs(value), decimals) for value, decimals in meanings]
    if "%" in text:
        return [other for w in meanings for other in (_from_percent(w), Written(w.value * 100, w.decimals - 2))]
    return [Written(w.value * 1000, 0) for w in meanings if w.decimals == 3 and 1 <= abs(w.value) < 1000]


def _from_percent(written: Written) -> Written:
    return Written(written.value / 100, written.decimals + 2)


def _result(text: str, units: Sequence[str]) -> str:
    """The text without the working before the result, or a note on rounding and a known unit after it."""
    text = tidy(text).replace("+/-", "±").replace("+-", "±").replace("(±)", "±")
    text = OTHER_FORM.sub(r" (\1)", text) if re.search("[%/]", text) else text
    if HEDGE.search(text):
        raise Unreadable(reasons.SEVERAL_ANSWERS)
    parts = RESULT_FOLLOWS.split(text)
    if len(parts) == 2 and re.fullmatch(r" ?[^\W\d]{1,4}", parts[1]):
        parts.pop()
    *working, result = parts
    for part in working:
        _check_working(part.strip(), result.strip())
    text = PRECISION_NOTE.sub("", ROUGHLY.sub("", result.strip(" *\"'`_")))
    for unit in sorted((tidy(unit[:MAX_ANSWER_CHARACTERS]) for unit in units), key=len, reverse=True):
        if not UNIT.fullmatch(unit) or NOT_A_UNIT.search(unit):
            text = text.replace(f" {unit}", " unit")
    text = re.sub(r"^(?:minus|negative) ", "-", text).rstrip(",;")
    text = re.sub(r"^([$€£¥₹]?)\(([$€£¥₹]?[\d.,]+)\)", r"-\1\2", text)
    return text[1:-1].strip() if text[:1] + text[-1:] in ("()", "[]") else text


def _check_working(part: str, result: str) -> None:
    """What stands before an equals sign must lead to the result. In `5.57 df = 7` it is the answer itself."""
    outside = re.sub(r"\([^()]*\)", "", part)
    if STATEMENT.search(outside) or part.count("(") != part.count(")"):
        raise Unreadable(reasons.SEVERAL_NUMBERS)
    earlier, last = NUMBER.fullmatch(part), NUMBER.match(result)
    if earlier and last and not earlier["top"] and not _same_number(earlier, last):
        raise Unreadable(reasons.SEVERAL_NUMBERS)


def _read_result(text: str) -> tuple[list[Written], bool, bool]:
    match = NUMBER.match(text)
    if not match or (match["sign"] and match["late_sign"]):
        raise Unreadable(reasons.NOT_A_NUMBER)
    meanings, rest = _meanings(match), text[match.end() :].strip()
    if (not UNIT.fullmatch(rest) or NOT_A_UNIT.search(rest)) and not _restates(match, rest):
        if re.match(r"[-+*/×÷·^(]", rest):
            raise Unreadable(reasons.CALCULATION)
        raise Unreadable(reasons.SEVERAL_NUMBERS if re.search(r"\d", rest) else reasons.MORE_THAN_A_NUMBER)
    return meanings, bool(match["percent"]), match["sign"] == "±"


def _restates(first: re.Match[str], rest: str) -> bool:
    """Whether what follows a number is the same number in another form, in brackets, as in 0.816 (81.6%)."""
    again = NUMBER.fullmatch(rest[1:-1]) if rest[:1] + rest[-1:] == "()" else None
    if not again or bool(first["percent"] or first["top"]) == bool(again["percent"] or again["top"]):
        return False
    return _same_number(first, again)


def _same_number(*matches: re.Match[str]) -> bool:
    """Whether two numbers agree as far as the shorter one goes."""
    one, other = ([_from_percent(w) if match["percent"] else w for w in _meanings(match)] for match in matches)
    return any(abs(a.value - b.value) < 10.0 ** -min(a.decimals, b.decimals, 12) for a in one for b in other)


def _meanings(match: re.Match[str]) -> list[Written]:
    sign = -1 if "-" in (match["sign"], match["late_sign"]) else 1
    if match["top"]:
        if not int(match["under"]):
            raise Unreadable(reasons.DIVIDES_BY_ZERO)
        size = int(match["whole"] or 0) + int(match["top"]) / int(match["under"])
        return [Written(sign * (-size if match["under_sign"] else size), EXACT)]
    exponent = int(match["exponent"] or 0)
    found = [
        Written(sign * float(f"{digits}e{exponent}"), len(digits.partition(".")[2]) - exponent)
        for digits in ungrouped(match["digits"])
    ]
    if not found:
        raise Unreadable(reasons.ODD_GROUPING)
    if abs(exponent) > MAX_EXPONENT or any(w.value and not 1e-301 < abs(w.value) < 1e301 for w in found):
        raise Unreadable(reasons.LARGE_EXPONENT.format(limit=MAX_EXPONENT))
    return found


def read_bound(text: str) -> Bound | None:
    """A p-value given as `< .001`, `.01 < p < .02` or `between .01 and .02`. None if the text is no bound."""
    if PLAIN.fullmatch(text):
        return None
    text = _with_signs(text)
    if between := re.fullmatch(r"(?:p[a-z_ -]*?=? ?)?(?:between )?([\d.,%]+)(?: and | to | ?- ?)([\d.,%]+)", text):
        return Bound(*sorted(_probability(end) for end in between.groups()))
    parts = COMPARISON.split(text)
    if len(parts) == 1 or HEDGE.search(text) or "=" in parts[-1]:
        return None
    if len(parts) == 5 and parts[1] == parts[3] and not re.search(r"\d\d", parts[2]):
        return Bound(*sorted(_probability(end) for end in parts[::4]))
    if len(parts) != 3:
        raise Unreadable(reasons.SEVERAL_COMPARISONS)
    left, sign, right = parts
    if re.search(r"(?<![a-z])\d", left):
        if not re.match(r"p|sig", right):
            return None
        right, sign = left, ">" if sign == "<" else "<"
    return Bound(0, _probability(right)) if sign == "<" else Bound(_probability(right), 1)


def read_both_ends(text: str) -> Bound | None:
    """A bound that is given as two comparisons. None if they leave nothing between them.

    >>> read_both_ends("greater than .005 and less than .01")
    Bound(low=0.005, high=0.01)
    """
    if PLAIN.fullmatch(text) or not (found := BOTH_ENDS.fullmatch(_with_signs(text))) or found[1] == found[3]:
        return None
    ends = {found[1]: _probability(found[2]), found[3]: _probability(found[4])}
    return Bound(ends[">"], ends["<"]) if ends[">"] < ends["<"] else None


def _with_signs(text: str) -> str:
    """A bound with signs for its words, and without the quotation marks in which instructions show one."""
    text = re.sub(r"(?:less|smaller|lower) than|below|under", "<", tidy(text).strip('"“”'))
    return re.sub(r"(?:greater|more|larger|higher) than|above", ">", text)


def before_comparison(text: str) -> str:
    """A p-value without the comparison that follows it, as in `0.03 < 0.05`."""
    parts = COMPARISON.split(tidy(text))
    return parts[0] if len(parts) == 3 and "=" not in parts[2] else text


def _probability(text: str) -> float:
    if not 0 <= (value := read_number(text, Kind.PROBABILITY)[0].value) <= 1:
        raise Unreadable(reasons.NOT_A_PROBABILITY)
    return value


def split_cells(text: str, rows: int) -> list[str]:
    """The cells of a table column, typed on one line with semicolons, bars, commas or spaces between them."""
    if len(text) > MAX_ANSWER_CHARACTERS * rows:
        raise Unreadable(reasons.CELLS_TOO_LONG.format(limit=MAX_ANSWER_CHARACTERS))
    text = text.strip().strip("[]")
    for separator in (r"[;|\t\n]", r",\s+", r"\s+", ","):
        cells = [cell.strip() for cell in re.split(separator, text)]
        if len(cells) == rows or (len(cells) == rows + 1 and not cells[-1]):
            return cells[:rows]
    raise Unreadable(reasons.WRONG_ROWS.format(rows=rows))
