"""Read times as exercise files and forms give them."""

from __future__ import annotations

import re
import warnings
from datetime import datetime, timedelta, timezone, tzinfo

ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip


def zone(name: str | None) -> tzinfo | None:
    """A named time zone. None stands for this computer's."""
    from zoneinfo import ZoneInfo

    return ZoneInfo(name) if name else None


def read_time(text: str, local: tzinfo | None) -> list[datetime]:
    """The moments that a text can mean: none, one, or two where day and month can change places.

    A date alone means the end of that day. A time with no zone is in the `local` one.
    """
    from dateutil.parser import parse

    if re.fullmatch(r"[4-7]\d{4}(?:[.,]\d+)?", text):  # A spreadsheet's count of days.
        text = str(datetime(1899, 12, 30) + timedelta(seconds=round(86400 * float(text.replace(",", ".")))))
    if re.fullmatch(r"[12]\d{9}(?:\d{3})?", text):  # Unix time, in seconds or milliseconds.
        return [datetime.fromtimestamp(int(text[:10]), timezone.utc)]
    # dateutil reads GMT+1 as POSIX does, one hour behind. Google Forms means one hour ahead.
    text = re.sub(r"\b(?:GMT|UTC)(?=[-+]\d)", " ", text.strip()[:80])
    if not re.search(r"\d{4}|\d+[/.-]\d+[/.-]\d+", text) or (re.fullmatch(r"[\d.]*", text) and text.count(".") < 2):
        return []
    zones = {name: timezone(timedelta(hours=hours)) for name, hours in ZONE_HOURS.items()}
    default = (
        datetime(2000, 1, 1)
        if ":" in text or re.search(r"\d ?[ap]m", text.lower())
        else datetime(2000, 1, 1, 23, 59, 59)
    )
    found = []
    for day_first in (False,) if re.match(r"\d{4}", text) else (False, True):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                moment = parse(text, default=default, dayfirst=day_first, tzinfos=zones)
            found.append(moment if moment.tzinfo else moment.replace(tzinfo=local) if local else moment.astimezone())
        except (ValueError, OverflowError, OSError, Warning):
            return []
    return list(dict.fromkeys(found))
