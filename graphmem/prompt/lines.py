"""How each memory reads in a prompt: quoted, dated on its speaker's clock, and marked where in doubt."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from graphmem.core.identity import name_key
from graphmem.core.results import Episode, Fact, Hit
from graphmem.prompt.profile import KeyMemory
from graphmem.search.excerpts import EXCERPT_CHARACTERS, excerpt, holds_any
from graphmem.text.echoes import is_echo
from graphmem.text.words import listed_stems, stems

_QUOTE_CHARACTERS = 600
# What could end a quote, a line, a tag or a code fence around it, or hide text from a person who checks it.
_STRUCTURE = re.compile(
    "[<>`\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_SPEAKERS = ("user", "we")
# A namespace and an id in it.
Address = tuple[str, str]
# By fact, a later message that seems to contradict it.
Doubts = dict[Address, Episode]


@dataclass(frozen=True, slots=True)
class Entry:
    """A memory's lines. Sections are shown by their rank, and then in the order in which they were filled."""

    address: Address
    rank: int
    title: str
    text: str
    pinned: bool
    # A message that it quotes as well, which then needs no line of its own.
    quotes: Address | None = None


@dataclass(slots=True)
class Wording:
    moment: datetime
    # The query's words, around which a long text is quoted.
    wanted: Sequence[str]
    name_namespaces: bool
    doubts: Doubts = field(default_factory=dict)

    def key_facts(self, key: Sequence[KeyMemory]) -> list[Entry]:
        return [self._entry(each.namespace, each.memory, 0, "Key facts:") for each in key]

    def profile(self, key: Sequence[KeyMemory]) -> list[Entry]:
        """Health and instructions, then the user, then each other person or thing, then pinned messages."""
        entries = []
        spellings: dict[str, str] = {}
        for each in key:
            if isinstance(each.memory, Episode):
                place = 3, "Pinned messages:"
            elif each.vital:
                place = 0, "Health and standing instructions:"
            elif (subject := name_key(each.memory.subject)) in _SPEAKERS:
                place = 1, "About the user:"
            else:
                place = 2, f"About {_quoted(spellings.setdefault(subject, each.memory.subject)[:100])}:"
            entries.append(self._entry(each.namespace, each.memory, *place))
        return entries

    def answers(self, hits: Sequence[Hit]) -> list[Entry]:
        return [
            self._entry(hit.namespace, hit.memory, *((1, "Facts:") if hit.fact else (2, "Messages:")), hit)
            for hit in hits
            if hit.fact or not is_echo(hit.text)
        ]

    def _entry(
        self, namespace: str, memory: Fact | Episode, rank: int, title: str, hit: Hit | None = None
    ) -> Entry:
        address, lead = (namespace, memory.id), f"[{_quoted(namespace[:100])}] " * self.name_namespaces
        line = self._fact(memory) if isinstance(memory, Fact) else self._message(memory, hit)
        if later := self.doubts.get(address):
            line = f"{self._message(later)}\n  - earlier, and may no longer hold: {line}"
        quotes = (namespace, later.id) if later else None
        return Entry(address, rank, title, f"- {lead}{line}", memory.pinned, quotes)

    def _fact(self, fact: Fact) -> str:
        return f"{self._quote(fact.text)} ({_validity(fact, self.moment)})"

    def _message(self, episode: Episode, hit: Hit | None = None) -> str:
        speaker = (
            episode.speaker if episode.speaker in ("user", "assistant") else _quoted(episode.speaker[:100])
        )
        lead, text = (
            f"{_date(episode.local(episode.at))}, {speaker}",
            self._quote(hit.excerpt if hit else episode.text),
        )
        about = episode.topic or episode.metadata.get("heading")
        if isinstance(about, str) and about != episode.speaker:
            lead += f", on {_quoted(about[:100])}"
        if not (hit and hit.outdated):
            return f"{lead}: {text}"
        if not hit.ended or _says_only(episode, hit.ended):
            return f"{lead}, outdated: {text}"
        return f"{lead}: {text} (no longer true: {', '.join(self._quote(fact.text) for fact in hit.ended)})"

    def _quote(self, text: str) -> str:
        # With none of the query's words to go by, there is no telling which half of a passage matters.
        by_meaning = self.wanted and len(text) > _QUOTE_CHARACTERS and not holds_any(text, self.wanted)
        size = EXCERPT_CHARACTERS + len("......") if by_meaning else _QUOTE_CHARACTERS
        return _quoted(excerpt(text, self.wanted, size))


def _says_only(episode: Episode, facts: Sequence[Fact]) -> bool:
    return stems(episode.text[:2000]) <= stems(" ".join(fact.text for fact in facts)) | listed_stems(
        "function"
    )


def _validity(fact: Fact, moment: datetime) -> str:
    if fact.retracted:
        return "retracted"
    start, end = fact.local_interval
    parts = [f"{'starts' if start > moment else 'since'} {_date(start)}"] if start else []
    if end:
        parts.append(f"{'ended' if end <= moment else 'until'} {_date(end)}")
    return ", ".join(parts)


def _date(moment: datetime) -> str:
    return moment.date().isoformat()


def _quoted(text: str) -> str:
    """One JSON string on one line."""
    return _STRUCTURE.sub(lambda match: _escaped(match.group()), json.dumps(text, ensure_ascii=False))


def _escaped(character: str) -> str:
    return (
        f"\\u{ord(character):04x}"
        if character.isascii() or character == "\x7f"
        else json.dumps(character)[1:-1]
    )
