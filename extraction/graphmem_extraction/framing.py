"""What a message is, before anything is read from it: whose words are where, and which are not prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphmem.core.protocol import MACHINE_ROLES, Message
from graphmem.text.echoes import HEADING, is_echo
from graphmem_extraction.lexicon import FIRST_PERSON, is_common, listed

# The network reads this much at a time.
_WINDOW = 700
_BREAKS = (r"\n\s*\n", r"\n|[.!?]\s", r"[;,]\s", r"\s")

_STAMP = r"\[[^\]\n]{0,60}\d[:/.-]\d\d[^\]\n]{0,40}\][ \t]*"
_LABEL = re.compile(rf"^[ \t]*(?:{_STAMP})?\**(?P<name>[^\W\d][\w.' -]{{0,30}}?)\**:\**[ \t]+(?=\S)", re.M)
_HEADERS = re.compile(r"(?:[ \t]*[A-Za-z][\w ()-]{0,30}:[ \t]*[^\n]{0,200}\n){1,12}[ \t\r]*\n(?=\s*\S)")
# From one of these on, the message is a pasted mail or letter.
_PASTED = re.compile(
    r"^(?:From|To|Cc|Subject|Sent):[^\n]*\n(?:From|To|Cc|Subject|Sent|Date):|^-+ ?Forwarded"
    r"|(?:^|(?<=[:\"\u201c]))[ \t]*(?:Dear [^\n,]{1,40},|To whom it may concern)",
    re.M,
)
_NOT_PROSE = re.compile(
    # A block of code, and what a program has wrapped in tags.
    r"(?s:(```|~~~).*?(?:\1|\Z)|<([A-Za-z][\w-]{2,40})(?:\s[^<>]{0,200})?>(?:(?!<\2\b).){0,20000}?</\2>)"
    # A time stamp, and what is too long to be a word.
    rf"|^[ \t]*{_STAMP}|(?<!\S)\S{{100,}}"
    # A quoted line, or a line of code, of a log or of a stack trace.
    r"|^(?:[ \t]*(?:>|\$ |//|/\*|[{}]|(?:def|class) \w+[(:]|import \w+$|from \S+ import "
    r"|\w[\w.]{0,80} ?[+:]?= ?[\"'\[{(])"
    r"|.{0,40}\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b[\]:]?\s|[ \t]+(?:at \S+\(|File \")"
    r"|Traceback \(|[\w.]{1,80}(?:Error|Exception): |.*(?:[{}]|\);)[ \t\r]*$).*",
    re.M,
)
_WORD = re.compile(r"(?<!\w)\w{2,30}(?!\w)")


@dataclass(frozen=True, slots=True)
class Voice:
    """Characters of a message, and who says them."""

    speaker: str
    start: int
    end: int


def windows(message: Message) -> list[Voice]:
    """The prose that somebody says in their own person, in stretches that the network can read."""
    if message.role in MACHINE_ROLES:
        return []
    text = message.text
    return [
        Voice(voice.speaker, start, end)
        for voice in _voices(message)
        for stretch in _prose(text, voice.start, voice.end)
        for start, end in _cut(text, *stretch)
        if _WORD.search(text[start:end])
    ]


def _voices(message: Message) -> Iterator[Voice]:
    text = message.text
    pasted = _PASTED.search(text)
    start, end = _body_start(text), pasted.start() if pasted else len(text)
    if is_echo(text):
        end = min(end, text.index(HEADING.partition("{")[0]))
    labels = [each for each in _LABEL.finditer(text, start, end) if _is_speaker(each["name"])]
    if not _is_transcript(labels, message, end):
        yield Voice(message.speaker, start, end)
        return
    yield Voice(message.speaker, start, labels[0].start())
    for label, stop in zip(labels, [*(each.start() for each in labels[1:]), end], strict=True):
        name = label["name"].strip()
        if name.lower() not in MACHINE_ROLES | listed("machines"):
            yield Voice(message.speaker if name.lower() in listed("speaker") else name, label.end(), stop)


def _body_start(text: str) -> int:
    """Past the header that a gateway puts before a message. A note's own "Key: value" lines stay."""
    headers = _HEADERS.match(text)
    if headers is None:
        return 0
    keys = {line.partition(":")[0].strip().lower().replace(" ", "_") for line in headers.group().splitlines()}
    routed = not keys.isdisjoint(listed("envelope")) or re.compile(_STAMP).match(text, headers.end())
    return headers.end() if routed else 0


def _is_speaker(label: str) -> bool:
    """ "Mira" and "Assistant", but not "Database" or "Update"."""
    parts = label.split()
    if label.lower() in MACHINE_ROLES | listed("machines") | listed("speaker"):
        return True
    return len(parts) <= 3 and all(part.istitle() for part in parts) and not is_common(parts[0])


def _is_transcript(labels: Sequence[re.Match[str]], message: Message, end: int) -> bool:
    """Among several people, one name in front of a line is whoever it is addressed to."""
    if not labels or not FIRST_PERSON.search(message.text, labels[0].end(), end):
        return False
    return len(labels) > 1 or (
        message.speaker == "user" and bool(FIRST_PERSON.match(message.text, labels[0].end()))
    )


def _prose(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for other in _NOT_PROSE.finditer(text, start, end):
        yield start, other.start()
        start = other.end()
    yield start, end


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """At the widest break in the second half of each window."""
    while end - start > _WINDOW:
        middle, limit = start + _WINDOW // 2, start + _WINDOW
        breaks = ([each.end() for each in re.compile(mark).finditer(text, middle, limit)] for mark in _BREAKS)
        cut = next(filter(None, breaks), [limit])[-1]
        yield start, cut
        start = cut
    yield start, end
