"""WhatsApp's exported chat: "3/14/24, 09:10 - Mira: Hi" from Android, "[14.03.24, 09:10:00] ..." from iOS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import HOW_TO_SAY
from graphmem.transfer.entries import Entry, Final, LeftOut, Read, SourceFile
from graphmem.transfer.json_records import Rejection

# Marks of direction, which WhatsApp puts around names, numbers and its own notices.
_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_DAY_AND_MINUTE = (
    rf"(?P<a>\d{{1,4}})(?P<mark>[./-])[{_MARKS} ]?(?P<b>\d\d?)[./-][{_MARKS} ]?"
    r"(?P<c>\d{1,4})\.? ?[,;\u060c\s]\s?(?P<before>[^\W\d]{1,10})?\s?(?P<hour>\d\d?)[:.](?P<minute>\d\d)"
)
_STAMP = re.compile(
    rf"[{_MARKS}\s]*(?P<bracket>\[)?{_DAY_AND_MINUTE}(?:[:.](?P<second>\d\d))?\s?"
    r"(?P<after>[^\W\d]{1,10}\.?(?:\s?m\.)?)?(?(bracket)\]\s|\s[-\u2013]\s)",
    re.IGNORECASE,
)
# Older iPhones wrote no brackets. A diary has no seconds, and a log starts with the year or names a level.
_BARE_STAMP = re.compile(
    rf"[{_MARKS}\s]*(?!\d{{4}}){_DAY_AND_MINUTE}[:.](?P<second>\d\d)(?:\s?(?P<after>[AP]M|[ap]\.?\s?m\.?))?:?\s"
    r"(?!\W*(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b)"
)
# A notice such as 'Mira changed the subject to "Plan: June"' has a colon too, inside its quotation marks.
_QUOTES = '"\u201c\u201d\u201e'
_SPEAKER = re.compile(
    rf"(?=[^:]{{1,100}}:)((?:[^:{_QUOTES}\n]|[{_QUOTES}][^:{_QUOTES}\n]*[{_QUOTES}])+):(?:\s|$)"
)
_MORNING = ("am", "vorm", "\u4e0a\u5348", "\u5348\u524d", "\uc624\uc804", "\u0635")
_AFTERNOON = ("pm", "nachm", "\u4e0b\u5348", "\u5348\u5f8c", "\uc624\ud6c4", "\u0645")
_NOT_SAID = re.compile(
    r"\A<[^<>\n]*>$|\s*\u200e<[^<>\n]*>|\s*<This message was edited>"
    # In any language, iOS puts its mark and a few words after a caption: "image omitted".
    r"|(?:\A|\s+)\u200e[^\W\d]+(?: [^\W\d]+){1,2}$"
    # And Android has a file's name and a word in brackets, and then the caption.
    r"|\A(?:\u200e.*?\.\w+|[A-Z]{3}-\d{8}-WA\d+\.\w+) \([^()\n]+\)"
    r"|\A.*\(file attached\) *$|\A(?:This message was deleted|You deleted this message|null)\.?\Z",
    re.MULTILINE,
)
_CHAT_NAME = re.compile(r"WhatsApp.Chat (?:with|-) (.+?)(?: ?\(\d+\))?(?:\.txt|\.zip|/|$)")
# The places of the year, the month and the day among a date's three numbers.
Order = tuple[int, int, int]
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = (2, 1, 0), (2, 0, 1), (0, 1, 2)


@dataclass(slots=True)
class _Entry:
    line: int
    stamp: re.Match[str] | None
    lines: list[str]


def is_chat(lines: Sequence[str]) -> bool:
    stamps = [_stamp(line) for line in lines]
    spoken = sum(bool(stamp and _SPEAKER.match(stamp.string, stamp.end())) for stamp in stamps)
    return spoken >= 1 if stamps[0] else spoken >= 2 and any(stamps[:3])


def _stamp(line: str) -> re.Match[str] | None:
    return _STAMP.match(line) or _BARE_STAMP.match(line)


def read(source: SourceFile) -> Iterator[Read]:
    order = _order(source)
    named = _CHAT_NAME.findall(source.file.name)
    session, minute, repeats = named[-1] if named else None, None, dict[str, int]()
    for entry in _entries(source):
        label = f"line {entry.line}"
        try:
            at = entry.stamp and _time(entry.stamp, order)
        except InvalidInputError as error:
            yield Rejection(label, str(error))
            continue
        speaker, text = _said("".join(entry.lines)) if at else (None, "")
        if not (speaker and text):
            yield label, [LeftOut("attachment or deleted message" if speaker else "notice")]
            continue
        if at != minute:
            minute, repeats = at, {}
        key = digest(speaker, text, str(at))
        repeats[key] = repeats.get(key, 0) + 1
        session = session or f"whatsapp-{key[:12]}"
        message = {"role": "user", "name": speaker, "content": text, "at": at}
        said: Entry = Final(content=[message | {"id": f"whatsapp:{key}:{repeats[key]}"}], session=session)
        yield label, [said]


def _entries(source: SourceFile) -> Iterator[_Entry]:
    """A message runs to the next stamp. One of the other kind is in a chat that somebody pasted."""
    entry, kind = None, None
    for number, line in enumerate(source.file.lines(), 1):
        stamp = _stamp(line)
        form = stamp and (stamp.re, stamp.groupdict().get("bracket"), stamp["mark"])
        kind = kind or form
        if stamp and form == kind:
            if entry:
                yield entry
            entry = _Entry(number, stamp, [line[stamp.end() :]])
        elif entry:
            entry.lines.append(line)
        elif line.strip():
            entry = _Entry(number, None, [])
    if entry:
        yield entry


def _said(text: str) -> tuple[str | None, str]:
    """The speaker, unless it is a notice, and what they wrote."""
    if not (speaker := _SPEAKER.match(text)):
        return None, ""
    name = " ".join(re.sub(f"[{_MARKS}]", "", speaker[1]).lstrip("~").split())
    words = _NOT_SAID.sub("", text[speaker.end() :].strip())
    # iOS files its notices under a name, and starts each with this mark.
    if words.startswith("\u200e"):
        return None, ""
    return name, re.sub("[\u2068\u2069]", "", words).strip()


def _order(source: SourceFile) -> Order:
    """The file does not say how its phone wrote dates, but they all exist, and they run forwards."""
    dates = (entry.stamp.group("a", "b", "c", "mark") for entry in _entries(source) if entry.stamp)
    stamps = list(dict.fromkeys(dates))
    if not stamps:
        raise InvalidInputError(f"{source.file} has no line such as '3/14/24, 09:10 - Mira: Hello'.")
    if len(stamps[0][0]) == 4:
        return _YEAR_FIRST
    if source.day_first is not None:
        return _DAY_FIRST if source.day_first else _MONTH_FIRST
    written = [each[:3] for each in stamps]
    # A date with dots starts with the day, unless that cannot be.
    is_plain = stamps[0][3] == "." and all(_day(each, _DAY_FIRST) for each in written)
    orders = [_DAY_FIRST] if is_plain else [_DAY_FIRST, _MONTH_FIRST]
    readings = {order: [_day(each, order) for each in written] for order in (*orders, _YEAR_FIRST)}
    best = min(orders, key=lambda order: _faults(readings[order]))
    if _is_likelier(readings[_YEAR_FIRST], readings[best]):
        return _YEAR_FIRST
    if any(
        _faults(readings[each]) == _faults(readings[best]) and readings[each] != readings[best]
        for each in orders
    ):
        raise InvalidInputError(
            f"The dates of {source.file}, such as {stamps[0][3].join(written[0])}, could start with the "
            f"day or the month. {HOW_TO_SAY}"
        )
    return best


def _faults(days: Sequence[datetime | None]) -> tuple[int, int]:
    """How many do not exist, and how many go back by more than a change of time zone explains."""
    real = [day for day in days if day]
    back = sum(later < earlier - timedelta(days=1) for earlier, later in pairwise(real))
    return len(days) - len(real), back


def _is_likelier(year_first: Sequence[datetime | None], other: Sequence[datetime | None]) -> bool:
    """24/03/14 and 24/03/15 are two days in a row, and not one day in 2014 and 2015."""
    if _faults(year_first) != (0, 0):
        return False
    if _faults(other) != (0, 0):
        return True
    near, far = ([day for day in days if day] for days in (year_first, other))
    return (near[-1] - near[0]) * 20 < far[-1] - far[0]


def _day(numbers: Sequence[str], order: Order) -> datetime | None:
    year, month, day = (int(numbers[place]) for place in order)
    try:
        return datetime(year + 2000 * (year < 100), month, day, tzinfo=UTC)
    except ValueError:
        return None


def _time(stamp: re.Match[str], order: Order) -> datetime:
    """The export has no zone, so the phone's clock is taken for UTC."""
    hour, minute, second = (int(stamp[name] or 0) for name in ("hour", "minute", "second"))
    before, after = (re.sub(r"\W", "", stamp[name] or "").casefold() for name in ("before", "after"))
    if half := next((word for word in (after, before) if word in (*_MORNING, *_AFTERNOON)), None):
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    # Some languages put a word for "at" before the time.
    is_known = half or not (after or not before.isascii())
    day = _day(stamp.group("a", "b", "c"), order)
    if not (day and is_known and hour < 24 and max(minute, second) < 60):
        raise InvalidInputError(
            f"{stamp[0].strip(' -[]' + _MARKS)!r} is not a time in the form of the file's others, or has an "
            "unknown word for AM or PM. Export the chat with the phone on a 24-hour clock."
        )
    return day.replace(hour=hour, minute=minute, second=second)
