"""Whether the words of a reply are the message's own. A model may invent, or be told to."""

import re
import unicodedata
from collections.abc import Sequence

from graphmem.core.identity import name_key
from graphmem.core.protocol import Message
from graphmem_extraction.stages import Span

_SELF = ("i", "me", "my", "myself", "user", "speaker")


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


def source_of(name: str, message: Message, earlier: Sequence[Message]) -> tuple[str, ...] | None:
    """The earlier episode that a name is taken from: none if the message has it, and None if nothing has."""
    if occurs(name, f"{message.speaker}\n{message.topic or ''}\n{message.text}"):
        return ()
    return next(((each.id,) for each in earlier[::-1] if occurs(name, f"{each.speaker}\n{each.text}")), None)


def subject_of(name: str, message: Message, earlier: Sequence[Message]) -> tuple[str, tuple[str, ...]] | None:
    """With its source. Of "Ana's sister" only the owner must be there, since the noun may be translated."""
    owner, mark, noun = name.replace("\u2019", "'").partition("'s ")
    if name_key(owner) in _SELF:
        owner = message.speaker
    source = () if name_key(owner) == "we" else source_of(owner, message, earlier)
    return None if source is None else (owner + mark + noun, source)
