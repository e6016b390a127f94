"""Read times as exercise files and services give them. None of it depends on this computer's zone."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

ZONE_HOURS: dict[str, list[float]] = {
    "UTC": [0], "GMT": [0], "Z": [0], "WET": [0], "BST": [1, 6], "WEST": [1], "CET": [1], "CEST": [2], "MEZ": [1],
    "MESZ": [2], "EET": [2], "EEST": [3], "IST": [5.5, 1, 2], "NST": [-3.5], "NDT": [-2.5], "AST": [-4, 3], "ADT": [-3],
    "EST": [-5], "EDT": [-4], "CST": [-6, 8], "CDT": [-5], "MST": [-7], "MDT": [-6], "PST": [-8, 8], "PDT": [-7],
    "AKST": [-9], "AKDT": [-8], "HST": [-10], "AWST": [8], "AEST": [10], "AEDT": [11], "NZST": [12], "NZDT": [13],
}  # fmt: skip
"""The hours from UTC that each short name is used for, the likeliest first."""
ANY_ZONE: list[float] = [0, -12, 14]
SHORT_NAME = re.compile(r"(?:\b(?![AP]M$)[A-Z]{2,5}|(?<=\d)Z)$")


class Moment(NamedTuple):
    """A time as it is likeliest meant, and the earliest and latest that the name of its zone allows."""

    likeliest: datetime
    earliest: datetime
    latest: datetime


def zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    return ZoneInfo(name)


def own_zone_name() -> str:
    """The name of this computer's zone, to be fixed in an assignment when it is issued."""
    from tzlocal import get_localzone_name

    return get_localzone_name() or "UTC"


def read_time(text: str, local: tzinfo) -> list[Moment]:
    """What a text can mean: nothing, one moment, or two (month first, day first) where those can change places.

    A date alone means the end of that day. A time with no zone is in the `local` one.
    """
    from dateutil.parser import parse

    if re.fullmatch(r"[4-7]\d{4}(?:[.,]\d+)?", text):  # A spreadsheet's count of days.
        text = str(datetime(1899, 12, 30) + timedelta(seconds=round(86400 * float(text.replace(",", ".")))))
    if re.fullmatch(r"[12]\d{9}(?:\d{3})?", text):  # Unix time, in seconds or milliseconds.
        text = datetime.fromtimestamp(int(text[:10]), timezone.utc).isoformat()
    # dateutil reads GMT+1 as POSIX does, one hour behind. Google Forms means one hour ahead.
    text = re.sub(r"\b(?:GMT|UTC)(?=[-+]\d)", " ", text.strip()[:80].upper())
    if not re.search(r"\d{4}|\d+[/.-]\d+[/.-]\d+", text) or (re.fullmatch(r"[\d.]*", text) and text.count(".") < 2):
        return []
    has_clock = ":" in text or re.search(r"\d ?[AP]M", text)
    named = SHORT_NAME.search(text) if has_clock else None
    default = datetime(2000, 1, 1) if has_clock else datetime(2000, 1, 1, 23, 59, 59)
    found = []
    for day_first in (False,) if re.match(r"\d{4}", text) else (False, True):
        try:
            written = parse(
                text[: named.start()] if named else text, default=default, dayfirst=day_first, tzinfos=_offset
            )
            found.append(_in_zone(written, named[0] if named else "", local))
        except (ValueError, OverflowError):
            return []
    return list(dict.fromkeys(found))


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    """Keeps dateutil from looking a name up among this computer's own."""
    if seconds is None and name:
        raise ValueError(f"{name} is not a zone")
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _in_zone(written: datetime, name: str, local: tzinfo) -> Moment:
    """A short name that the local zone goes by is the local zone: CST in Shanghai is not CST in Chicago."""
    at_home = written if written.tzinfo else written.replace(tzinfo=local)
    if written.tzinfo or name in ("", at_home.tzname()):
        return Moment(at_home, at_home, at_home)
    options = [written.replace(tzinfo=timezone(timedelta(hours=hours))) for hours in ZONE_HOURS.get(name, ANY_ZONE)]
    if name in ZONE_HOURS and at_home in options:
        options = [at_home]
    return Moment(options[0], min(options), max(options))
