"""How a quote reads in a prompt: as data, and dated on its speaker's clock."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from graphmem.core.results import Episode, Fact
from graphmem.prompt import spans
from graphmem.prompt.quotes import Ending, Quote
from graphmem.text.dates import WEEKDAY

# What could start a tag, make a code fence, end a line, or hide text from a person who checks it.
_STRUCTURE = re.compile(
    r"<(?![=\d]| +[^\s/])|(?<=``)`"
    "|[\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_NAME_CHARACTERS, _FACT_CHARACTERS = 100, 600
_NAMES_A_DAY = re.compile(rf"\b(?:{WEEKDAY}|weekend)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Printed:
    """A line in its parts. A fact that a caller stated has only `said`."""

    said: str
    date: str = ""
    speaker: str = ""
    # The day of the week, if the words name one: "next Friday" is counted from it.
    weekday: str = ""
    namespace: str = ""

    def alone(self, *, weekday: bool = False) -> str:
        parts = self.namespace, self.date, self.weekday * weekday, self.speaker, self.said
        return " ".join(filter(None, parts))

    def shares_day(self, first: "Printed") -> bool:
        """Whether the date of that line will do for this one."""
        same = (self.namespace, self.date) == (first.namespace, first.date)
        return same and bool(self.date) and self.weekday in ("", first.weekday)

    def after(self, previous: "Printed") -> str:
        return self.said if self.speaker == previous.speaker else f"{self.speaker} {self.said}"


def line(parts: Sequence[Quote], endings: Iterable[Ending], moment: datetime, *, current: bool) -> Printed:
    """For parts of one memory. `current` says that a stated fact took over from another."""
    memory = parts[0].memory
    if isinstance(memory, Fact):
        text = spans.quoted(memory.text, [spans.matching(memory.text, (), _FACT_CHARACTERS)])
        remarks = _validity(memory, moment, current)
        return Printed(f"{quoted(text)} ({', '.join(remarks)})")
    text, at = spans.quoted(memory.text, (each.span for each in parts)), memory.local(memory.at)
    remarks = list(dict.fromkeys(_remark(memory, each) for each in endings))
    said = f"{quoted(text)} ({'; '.join(remarks)})" if remarks else quoted(text)
    # Unlike `strftime`, `ctime` is English in any locale.
    weekday = at.ctime()[:3] if _NAMES_A_DAY.search(text) else ""
    return Printed(said, _date(at), f"{_speaker(memory)}:", weekday)


def name(text: str) -> str:
    return quoted(text[:_NAME_CHARACTERS])


def quoted(text: str) -> str:
    """One JSON string on one line."""
    return _STRUCTURE.sub(lambda match: _escaped(match.group()), json.dumps(text, ensure_ascii=False))


def _speaker(episode: Episode) -> str:
    speaker = episode.speaker if episode.speaker in ("user", "assistant") else name(episode.speaker)
    about = episode.topic or episode.metadata.get("heading")
    return f"{speaker}, on {name(about)}" if isinstance(about, str) and about != episode.speaker else speaker


def _remark(episode: Episode, ending: Ending) -> str:
    # An end that was given as a bare date stays that date.
    at = ending.at and (ending.at if ending.at.time() == time() else episode.local(ending.at))
    return " ".join(
        filter(None, (ending.what and quoted(ending.what), ending.how, _date(at) if at else None))
    )


def _validity(fact: Fact, moment: datetime, current: bool) -> list[str]:
    if fact.retracted:
        return ["retracted"]
    start, end = fact.local_interval
    parts = [f"{'starts' if start > moment else 'since'} {_date(start)}"] if start else []
    if end:
        parts.append(f"{'ended' if end <= moment else 'until'} {_date(end)}")
    holds = (start is None or start <= moment) and (end is None or moment < end)
    return parts + ["current"] * (current and holds)


def _date(moment: datetime) -> str:
    return moment.date().isoformat()


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04x}" if character.isascii() else json.dumps(character)[1:-1]
