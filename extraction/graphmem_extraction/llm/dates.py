"""The dates of a reply. A year or a month is a period, and all are on the speaker's clock."""

import re
from datetime import datetime

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta

from graphmem_extraction.stages import Timing

_PERIODS = {r"\d{4}": relativedelta(years=1), r"\d{4}-\d\d": relativedelta(months=1)}


def timing(
    now: datetime, start: str | None, start_by: str | None = None, end: str | None = None, past: bool = False
) -> Timing:
    """ValueError or OverflowError if one is no date, or if they are in the wrong order."""
    valid_from, period_end = _period(start, now)
    period_end = _period(start_by, now)[0] or period_end
    valid_to, end_by = _period(end, now)
    if valid_from and valid_to and valid_to <= valid_from:
        # "From 2019 to 2019" lasted some of that year.
        valid_to = end_by or valid_to + relativedelta(days=1)
        if valid_to <= valid_from:
            raise ValueError("It ends before it starts.")
    if valid_from and not period_end and valid_from.date() == now.date() and valid_from < now:
        # Today's midnight would put it before what was said this morning.
        valid_from = None
    return Timing(valid_from, period_end if valid_from else None, valid_to, past)


def _period(text: str | None, now: datetime) -> tuple[datetime | None, datetime | None]:
    if text is None:
        return None, None
    start = isoparse(text)
    start = start if start.tzinfo else start.replace(tzinfo=now.tzinfo)
    length = next((length for form, length in _PERIODS.items() if re.fullmatch(form, text)), None)
    return start, start + length if length else None
