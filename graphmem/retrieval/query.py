"""What a query asks for, read from its words alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from graphmem.core.identity import entity_key
from graphmem.inputs import OPEN
from graphmem.retrieval.words import WORD, forms, listed, listed_stems, stem, words
from graphmem_extraction.syntax.dates import Period, period, time_spans

DAWN = datetime(1, 1, 1, tzinfo=UTC)
# Lucene refuses more than 1,024 clauses, and a pasted page is found by its vector anyway.
_TERMS = 64
_READ_CHARACTERS = 1000
_NAME_WORDS = 8
_LIGHT_WEIGHT = 0.25
_ASKS_WHEN = re.compile(r"\b(?:when|how long|(?:what|which) (?:date|day|month|year))\b")
# "In the past few weeks" is about the present.
_LATELY = re.compile(r"past (?:\w+ ){0,2}(?:day|week|month|year)")
_PIVOT = re.compile(r"\b(?:before|prior to|after)\b", re.IGNORECASE)
_MAY_BE_DATED = re.compile(
    r"\d|day|week|month|year|night|morning|\b(?:in|last|this|next|since|during|before|after)\b"
)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    # Its folded words, with a space on both sides of each.
    spaced: str
    # By stem: the word, and how much it counts before its rarity is known.
    terms: dict[str, tuple[str, float]]
    # The key of each run of words that may be a name, with its place in the text.
    names: dict[str, tuple[int, int]]
    period: Period | None
    # For "before Graz" or "after Porto": whether it is "after", and where in the text the name may start.
    pivot: tuple[bool, int] | None
    # It names a time that is over, or asks what used to be.
    asks_history: bool
    past_tense: bool
    present_tense: bool
    asks_when: bool

    @classmethod
    def read(cls, text: str, now: datetime) -> Self:
        said = words(text)
        spaced = f" {' '.join(said)} "
        start = text[:_READ_CHARACTERS]
        past_tense = not listed("past_tense").isdisjoint(said)
        present = not past_tense and not listed("present_tense").isdisjoint(said)
        named = _period(start, now, ahead=present)
        markers = listed("history") if present else listed("history") | listed("history_unless_present")
        history = _says_any(_LATELY.sub("", spaced), markers)
        # "Where does my former manager work now?"
        history = history and not (present and _says_any(spaced, listed("latest")))
        pivot = None if present or named else _PIVOT.search(start)
        return cls(
            text=text,
            spaced=spaced,
            terms=_terms(said),
            names=dict(_names(start)) | _speakers(said),
            period=named,
            pivot=(pivot.group().lower() == "after", pivot.end()) if pivot else None,
            asks_history=(named.start < now and (named.end <= now or past_tense)) if named else history,
            past_tense=past_tense,
            present_tense=present,
            asks_when=bool(_ASKS_WHEN.match(spaced, 1)),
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

    def lucene(self, space_key: str) -> str:
        """Only letters and digits reach Lucene, quoted, so nothing that a user types is syntax to it."""
        heavy = [word for word, weight in self.terms.values() if weight == 1]
        spelled = {
            *(form for word in heavy or [word for word, _ in self.terms.values()] for form in forms(word)),
            # The index keeps the accents that terms lose.
            *(word for word in WORD.findall(self.text[:_READ_CHARACTERS].lower()) if not word.isascii()),
        }
        quoted = " ".join(f'"{word[:40].rstrip("+#")}"' for word in sorted(spelled)[: 2 * _TERMS])
        return quoted and f"+space:{space_key}^0 +text:({quoted})"


def _says_any(spaced: str, phrases: Iterable[str]) -> bool:
    return any(f" {phrase} " in spaced for phrase in phrases)


def _terms(said: list[str]) -> dict[str, tuple[str, float]]:
    content = [word for word in said if word not in listed("function")]
    terms = {}
    for word in list(dict.fromkeys(content or said))[:_TERMS]:
        terms[stem(word)] = word, _LIGHT_WEIGHT if stem(word) in listed_stems("light") or not content else 1.0
    return terms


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


def _speakers(said: list[str]) -> dict[str, tuple[int, int]]:
    pronouns = {"user": "first_person", "we": "group"}
    return {key: (0, 0) for key, name in pronouns.items() if not listed(name).isdisjoint(said)}


def _period(text: str, now: datetime, *, ahead: bool) -> Period | None:
    """From the first time that the query names to the last. "Before" and "since" leave one side open."""
    lower = re.sub(r"(?<=[a-z]),\s*(?=\d{4})", " ", text.lower())
    if not _MAY_BE_DATED.search(lower):
        return None
    found = []
    for start, end in time_spans(lower):
        before = lower[:start].split()[-2:]
        # "The author of 1984" names a book, and "for two years" no date.
        if before[-1:] == ["for"] or (
            before[-1:] == ["of"] and before[0] != "as" and lower[start:end].isdigit()
        ):
            continue
        if named := period(lower[start:end], now, ahead=ahead):
            if before[-1:] in (["before"], ["until"]) and not {"week", "day", "month"} & {before[0]}:
                named = Period(DAWN, named.start)
            elif before[-1:] in (["after"], ["since"]):
                named = Period(named.start, OPEN)
            found.append(named)
    return Period(min(each.start for each in found), max(each.end for each in found)) if found else None
