"""Lengths of time, as options take them."""

import re
from datetime import timedelta

from graphmem.errors import InvalidInputError

DURATION = re.compile(r"\s*(\d{1,9}(?:\.\d+)?) ?([smhd])\s*", re.IGNORECASE)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def duration(text: str, option: str) -> timedelta:
    match = DURATION.fullmatch(text)
    seconds = float(match[1]) * _SECONDS[match[2].lower()] if match else 0
    if not 1 <= seconds <= 366 * _SECONDS["d"]:
        raise InvalidInputError(
            f"{option} takes a pause from a second to a year, such as 30s, 15m, 1h or 1d; got {text!r}."
        )
    return timedelta(seconds=seconds)
