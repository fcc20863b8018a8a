"""Which memories say the same thing. Words decide, since vectors put "gate 14" right beside "gate 15"."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeVar

from graphmem.core.identity import name_key
from graphmem.core.records import StoredEpisode, StoredFact

M = TypeVar("M", StoredFact, StoredEpisode)
# Words, and the symbols that make one value differ from another: C and C++, 5 and -5, a question.
_TOKEN = re.compile(r"\d+(?:[.,:/]\d+)*|[^\W\d_]+(?:'\w+)?|-(?=\d)|[^\w\s.,;:!'\"()-]")
# Each memory is compared with this many of the wordier ones that state the same facts.
_COMPARED = 50


@cache
def _filler() -> frozenset[str]:
    lines = files(__package__).joinpath("filler.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def wording(text: str) -> tuple[str, ...]:
    """The words that carry meaning, in order. A lone capital stays, since it may be a value: "plan A"."""
    said = _TOKEN.findall(text.replace("\u2019", "'"))
    words = [(word, word.lower() if word.isascii() else name_key(word)) for word in said]
    kept = [key for index, (word, key) in enumerate(words) if key not in _filler() or (index and word == "A")]
    return tuple(kept) or (text,)


def _value(name: str) -> tuple[str, ...]:
    """A plural of a common noun is the same value. Of a name it is not: Adam and Adams."""
    words = wording(name)
    if name.islower() and len(words[-1]) > 3 and re.search(r"[^su\d]s$", words[-1]):
        return (*words[:-1], words[-1][:-1])
    return words


def fact_likeness(fact: StoredFact) -> Hashable:
    """What duplicates share, here and below."""
    return tuple(fact.slots[:1]), _value(fact.object)


def episode_likeness(episode: StoredEpisode, stated: frozenset[str]) -> Hashable:
    return episode.speaker, episode.metadata, tuple(sorted(stated)), () if stated else wording(episode.text)


def duplicate_facts(facts: Iterable[StoredFact]) -> list[list[StoredFact]]:
    """Groups of one slot's facts that differ only in how the value is worded, the first said leading."""
    ordered = sorted(facts, key=lambda fact: (fact.position, fact.id))
    return [group for group in _grouped(ordered, fact_likeness) if len(group) > 1]


def duplicate_episodes(
    episodes: Sequence[StoredEpisode], stated: Mapping[str, frozenset[str]]
) -> list[list[StoredEpisode]]:
    """Groups in which one speaker says nothing beyond the leader: the fullest wording, then the latest."""
    words = {episode.id: wording(episode.text) for episode in episodes}
    ordered = sorted(episodes, key=lambda each: (len(words[each.id]), each.at, each.seq), reverse=True)
    found: list[list[StoredEpisode]] = []
    for candidates in _grouped(ordered, lambda each: episode_likeness(each, stated[each.id])):
        groups: list[list[StoredEpisode]] = []
        for episode in candidates:
            fuller = (each for each in groups[-_COMPARED:] if _within(words[episode.id], words[each[0].id]))
            if group := next(fuller, None):
                group.append(episode)
            else:
                groups.append([episode])
        found += [group for group in groups if len(group) > 1]
    return found


def _within(words: Sequence[str], fuller: Sequence[str]) -> bool:
    rest = iter(fuller)
    return len(fuller) - len(words) <= 2 and all(word in rest for word in words)


def _grouped(items: Iterable[M], key: Callable[[M], Hashable]) -> list[list[M]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
