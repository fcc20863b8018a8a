"""What a query asks for, read from its words alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Self

from graphmem.core.identity import entity_key
from graphmem.text.dates import Period
from graphmem.text.kinds import members_asked_for
from graphmem.text.periods import named_time, spellings
from graphmem.text.words import WORD, forms, listed, listed_stems, stem, words

# Lucene refuses more than 1,024 clauses, and a pasted page is found by its vector anyway.
_TERMS = 64
_READ_CHARACTERS = 1000
_NAME_WORDS = 8
_LIGHT_WEIGHT = 0.25
_ASKS_WHEN = re.compile(r"\b(?:when|how long|(?:what|which) (?:date|day|month|year))\b")
# "In the past few weeks" is about the present.
_LATELY = re.compile(r"past (?:\w+ ){0,2}(?:day|week|month|year)")
# "What did you tell me?" asks for the assistant's words, and "Can you tell me?" does not.
_ADDRESSED = re.compile(r"(?<!can )(?<!could )(?<!would )(?<!will )(?<!do )\b(?:you|your|assistant)\b")
_PIVOT = re.compile(r"\b(?:before|prior to|after)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    # Its folded words, with a space on both sides of each.
    spaced: str
    # By stem: the word, and how much it counts before its rarity is known.
    terms: dict[str, tuple[str, float]]
    # The key of each run of words that may be a name, with its place in the text.
    names: dict[str, tuple[int, int]]
    # Neighbouring words that make a name, spaced: " bay 31 ".
    phrases: frozenset[str]
    # By each word for a thing of a kind that it names, the terms that the word answers.
    members: dict[str, frozenset[str]]
    # The stems that say what it is about, apart from a time.
    topic: frozenset[str]
    period: Period | None
    # Its text without the words that name the period.
    timeless: str
    # The period is not over, and the query is not in the past tense: it asks what is planned.
    looks_ahead: bool
    # For "before Graz" or "after Porto": whether it is "after", and where in the text the name may start.
    pivot: tuple[bool, int] | None
    # It names a time that is over, or asks what used to be.
    asks_history: bool
    past_tense: bool
    present_tense: bool
    asks_when: bool
    asks_all: bool
    asks_assistant: bool

    @classmethod
    def read(cls, text: str, now: datetime) -> Self:
        said = words(text)
        spaced = f" {' '.join(said)} "
        start = text[:_READ_CHARACTERS]
        past_tense = not listed("past_tense").isdisjoint(said)
        present = not past_tense and _says_any(spaced, listed("present_tense"))
        time = named_time(
            start, now, ahead=present or (not past_tense and _says_any(spaced, listed("planned")))
        )
        named, beyond = time and time.period, text[_READ_CHARACTERS:]
        timeless = words(time.rest + beyond) if time else said
        markers = listed("history") if present else listed("history") | listed("history_unless_present")
        history = _says_any(_LATELY.sub("", spaced), markers)
        # "Where does my former manager work now?"
        history = history and not (present and _says_any(spaced, listed("latest")))
        pivot = None if present or named else _PIVOT.search(start)
        return cls(
            text=text,
            spaced=spaced,
            terms=_terms(words(time.matchable + beyond) if time else said),
            names=dict(_names(start)) | _speakers(said),
            phrases=frozenset(_phrases(start, set(timeless))),
            members=members_asked_for(said[:_TERMS]),
            topic=_topic(timeless, dated=bool(time)),
            period=named,
            timeless=" ".join(time.rest.split()) + beyond if time else text,
            looks_ahead=bool(named and named.end > now and not past_tense),
            pivot=(pivot.group().lower() == "after", pivot.end()) if pivot else None,
            asks_history=(named.start < now and (named.end <= now or past_tense)) if named else history,
            past_tense=past_tense,
            present_tense=present,
            asks_when=bool(_ASKS_WHEN.match(spaced, 1)),
            asks_all=_says_any(spaced, listed("every")),
            asks_assistant=bool(_ADDRESSED.search(spaced)),
        )

    def says_any(self, phrases: Iterable[str]) -> bool:
        return _says_any(self.spaced, phrases)

    @property
    def relations(self) -> int:
        """How many of its words are no part of a name, and so may each ask for a hop."""
        capitalised = {
            word.lower() for word in WORD.findall(self.text[:_READ_CHARACTERS]) if word[0].isupper()
        }
        return sum(word not in capitalised for word, _ in self.terms.values())

    @property
    def weighty_words(self) -> list[str]:
        """Its words without the light ones, unless it has no others."""
        heavy = [word for word, weight in self.terms.values() if weight == 1]
        return heavy or [word for word, _ in self.terms.values()]

    def lucene(self, space_key: str) -> str:
        spelled = {
            *(form for word in self.weighty_words for form in forms(word)),
            # The index keeps the accents that terms lose.
            *(word for word in WORD.findall(self.text[:_READ_CHARACTERS].lower()) if not word.isascii()),
        }
        dates = spellings(self.period) if self.period and (self.looks_ahead or not self.topic) else []
        return lucene(space_key, [*sorted(self.phrases), *dates, *sorted(spelled), *self.members])


def lucene(space_key: str, wanted: Iterable[str]) -> str:
    """For any of these words or phrases. Only letters and digits reach Lucene, quoted, so none is syntax."""
    plain = (" ".join(word[:40].rstrip("+#") for word in each.split()) for each in wanted)
    quoted = " ".join(f'"{each}"' for each in list(dict.fromkeys(plain))[: 3 * _TERMS])
    return quoted and f"+space:{space_key}^0 +text:({quoted})"


def _says_any(spaced: str, phrases: Iterable[str]) -> bool:
    return any(f" {phrase} " in spaced for phrase in phrases)


def _terms(said: list[str]) -> dict[str, tuple[str, float]]:
    content = [word for word in said if word not in listed("function")]
    terms = {}
    for word in list(dict.fromkeys(content or said))[:_TERMS]:
        terms[stem(word)] = word, _LIGHT_WEIGHT if stem(word) in listed_stems("light") or not content else 1.0
    return terms


def _topic(said: list[str], *, dated: bool) -> frozenset[str]:
    weighty = frozenset(term for term, (_, weight) in _terms(said).items() if weight == 1)
    framing = ("happening", "planned", "records") if dated else ("happening",)
    return weighty.difference(*map(listed_stems, framing))


def _names(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """A name starts and ends with a word of content, or with a capital: "Our Town"."""
    found = list(WORD.finditer(text))[:_TERMS]
    edges = [
        word.group().lower() not in listed("function") or (index > 0 and word.group().istitle())
        for index, word in enumerate(found)
    ]
    for first, opening in enumerate(found):
        for last in range(first, min(first + _NAME_WORDS, len(found)) if edges[first] else 0):
            start, end = opening.start(), found[last].end()
            if edges[last] and text[start:end] != "I":
                yield entity_key(text[start:end]), (start, end)
                if text[end : end + 1] in (".", "!", ")"):
                    yield entity_key(text[start : end + 1]), (start, end + 1)


def _phrases(text: str, allowed: set[str]) -> Iterator[str]:
    """A word with its number, or two words with capitals: "bay 31", "T-1", "Blue Team"."""
    for first, second in pairwise(list(WORD.finditer(text))[:_TERMS]):
        gap, pair = text[first.end() : second.start()], words(f"{first.group()}-{second.group()}")
        if gap not in (" ", "-", ".", " #") or not allowed.issuperset(pair):
            continue
        labelled = gap != " " or first.group().lower() not in listed("function")
        capitals = first.start() and first.group()[0].isupper() and second.group()[0].isupper()
        if labelled and (capitals or any(map(str.isdigit, second.group()))):
            yield f" {' '.join(pair)} "


def _speakers(said: list[str]) -> dict[str, tuple[int, int]]:
    """What "we" use is what I use, and the other way round."""
    return dict.fromkeys(("user", "we") if listed("first_person").intersection(said) else (), (0, 0))
