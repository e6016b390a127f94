"""Equations from an equation editor, written on one line as a student would type them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from handfit.grader.answers.sheet_layout import Unread
from handfit.grader.documents.typed.blocks import raised

OFFICE = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
BAR, HAT = "\u0304", "\u0302"
ACCENTS = dict.fromkeys("\u0304\u0305¯‾ˉ_", BAR) | dict.fromkeys("\u0302^ˆ", HAT)


class _Unknown(Exception):
    """The equation has a part whose meaning is not known here."""


def office_equation(equation: Element) -> str:
    """Word's."""
    try:
        return _office(equation)
    except _Unknown:
        return Unread.EQUATION.sign


def mathml_equation(equation: Element) -> str:
    """LibreOffice's."""
    try:
        return _mathml(equation)
    except _Unknown:
        return Unread.EQUATION.sign


def _office(node: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(_office, node.findall(OFFICE + name)))

    def setting(name: str, usual: str) -> str:
        found = node.find(f"./*/{OFFICE}{name}")
        return usual if found is None else found.get(f"{OFFICE}val", "")

    name = node.tag.replace(OFFICE, "m:") if node.tag.startswith(OFFICE) else _name(node)
    if name.endswith("Pr") or name in ("del", "moveFrom", "bookmarkStart", "bookmarkEnd", "proofErr"):
        if any(_name(inner) in ("strike", "dstrike", "vanish") or "strike" in inner.tag for inner in node.iter()):
            raise _Unknown
        return ""
    if name == "m:t":
        return node.text or ""
    if name in (
        "m:oMath",
        "m:r",
        "m:e",
        "m:num",
        "m:den",
        "m:sub",
        "m:sup",
        "m:deg",
        "m:box",
        "m:borderBox",
        "ins",
        "moveTo",
    ):
        return "".join(map(_office, node))
    if name == "m:f" and setting("type", "bar") != "noBar":
        return _fraction(part("num"), part("den"))
    if name in ("m:sSup", "m:sSub", "m:sSubSup"):
        return _scripts(part("e"), part("sub"), part("sup"))
    if name == "m:rad" and not part("deg"):
        return f"√({part('e')})"
    if name == "m:d":
        inside = setting("sepChr", "|").join(map(_office, node.findall(f"{OFFICE}e")))
        return setting("begChr", "(") + inside + setting("endChr", ")")
    if name in ("m:acc", "m:bar"):
        return _accented(part("e"), setting("chr", HAT) if name == "m:acc" else BAR)
    if name == "m:nary":
        return setting("chr", "∫") + part("e")
    raise _Unknown


def _mathml(node: Element) -> str:
    name = _name(node)
    if name in ("annotation", "mspace"):
        return " " * (name == "mspace")
    if name in ("mi", "mn", "mo", "mtext") and not len(node):
        return (node.text or "").strip()
    parts = [_mathml(inner) for inner in node]
    if name in ("math", "semantics", "mrow", "mstyle"):
        return _in_a_row(parts)
    if name == "mfrac":
        return _fraction(*parts)
    if name in ("msub", "msubsup"):
        return _scripts(*parts)
    if name == "msup":
        return _scripts(parts[0], "", parts[1])
    if name == "msqrt":
        return f"√({_in_a_row(parts)})"
    if name == "mover":
        return _accented(*parts)
    raise _Unknown


def _name(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _in_a_row(parts: Iterable[str]) -> str:
    """Two numbers side by side stay two."""
    text = ""
    for part in parts:
        text += f" {part}" if text[-1:].isdigit() and part[:1].isdigit() else part
    return text


def _fraction(top: str, bottom: str) -> str:
    """The spaces keep 2 and a half from becoming 21/2."""
    top, bottom = (part if re.fullmatch(r"[-−]?[\w.]+", part) else f"({part})" for part in (top, bottom))
    return f" {top}/{bottom} "


def _scripts(base: str, below: str, above: str = "") -> str:
    return base + (f"_{below}" if below and base[-1:].isdigit() else below) + raised(above)


def _accented(base: str, accent: str) -> str:
    """A bar over a digit makes it recur, which is not read."""
    if accent not in ACCENTS or not base.isalpha():
        raise _Unknown
    return base + ACCENTS[accent]
