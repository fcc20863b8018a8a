"""Whether the words of a reply are the message's own. A model may invent, or be told to."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from graphmem.core.identity import name_key
from graphmem.core.protocol import KnownFact, Message
from graphmem.text.dates import is_time, period
from graphmem.text.periods import told_of
from graphmem_extraction.lexicon import telling_words
from graphmem_extraction.stages import Span

_SELF = ("i", "me", "my", "myself", "user", "speaker")
# How alike a word and its misspelling are, at the least.
_ALIKE = 0.75
# The fewest letters by which the start of a word stands for it.
_SHORTEST = 4


def occurs(words: str, text: str) -> bool:
    """From the start of a word, whatever its ending: "Oslo" is in "Oslos", but "5" is not in "50"."""
    wanted = name_key(words).strip(" .,\"'")
    if not any(map(str.isalnum, wanted)):
        return False
    # Other scripts join words, or their prefixes, without a space.
    spaced = unicodedata.name(wanted[0], "").startswith(("LATIN", "CYRILLIC", "GREEK"))
    before = r"(?<!\d)" if wanted[0].isdigit() else r"(?<![a-z\u0370-\u052f])" if spaced else ""
    after = r"(?!\d)" if wanted[-1].isdigit() else ""
    # The dash keeps an article that the text opens with.
    return bool(re.search(before + re.escape(wanted) + after, name_key(f"- {text}")))


def span_of(words: str | None, text: str, start: int = 0) -> Span | None:
    found = re.compile(re.escape(words), re.I).search(text, start) if words else None
    return found.span() if found else None


def quoted(quote: str, text: str) -> Span | None:
    """Where the words stand, whatever a model did to the spaces and marks between them."""
    words = re.findall(r"[^\W_]+", quote)
    if not words:
        return None
    loose = re.search(r"[\W_]*".join(map(re.escape, words)), text, re.I)
    return span_of(quote, text) or (loose.span() if loose else None)


def resembles(words: str, text: str) -> bool:
    """Whether the text has one of the words in some form: "101" for "101k", or misspelt, or cut short."""
    said = set(telling_words(text))
    starts = tuple(word for word in said if len(word) >= _SHORTEST)
    return not _numbers(words).isdisjoint(_numbers(text)) or any(
        word.startswith(starts) or get_close_matches(word, said, 1, _ALIKE)
        for word in telling_words(words)
        if word.isalpha()
    )


def is_named_day(value: str, message: Message) -> bool:
    """Whether the value is a date that the message gives from its own day, as "next Friday" does."""
    day = period(value, message.at, ahead=True) if is_time(value) else None
    return day is not None and any(
        said.start <= day.start and day.end <= said.end for said in told_of(message.text, message.at)
    )


def _numbers(text: str) -> set[str]:
    """Without their zeros and separators, so that "1.5k" is "1,500"."""
    return {re.sub(r"\D", "", each).strip("0") for each in re.findall(r"\d+(?:[.,]\d+)*", text)}


class Sources:
    """What the model was shown up to one message."""

    def __init__(self, message: Message, earlier: Sequence[Message], facts: Sequence[KnownFact]) -> None:
        self._message = message
        self._texts: list[tuple[tuple[str, ...], str]] = [
            ((), f"{message.speaker}\n{message.topic or ''}\n{message.text}"),
            *(((each.id,), f"{each.speaker}\n{each.text}") for each in reversed(earlier)),
            *(
                (each.episode_ids[-1:], f"{each.subject}\n{each.object}\n{each.scope or ''}")
                for each in facts
            ),
        ]

    def of(self, words: str) -> tuple[str, ...] | None:
        """The episode that they are taken from: none if the message has them, and None if nothing has."""
        found = (ids for test in (occurs, resembles) for ids, text in self._texts if test(words, text))
        return () if is_named_day(words, self._message) else next(found, None)

    def subject(self, name: str) -> tuple[str, tuple[str, ...] | None]:
        """With its source. Of "Ana's sister" only the owner must be there: the noun may be translated."""
        owner, mark, noun = name.replace("\u2019", "'").partition("'s ")
        if name_key(owner) in _SELF:
            owner = self._message.speaker
        return owner + mark + noun, () if name_key(owner) == "we" else self.of(owner)
