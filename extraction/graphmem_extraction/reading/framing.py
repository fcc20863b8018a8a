"""What a message is, before any fact is read from it: whose words are where, and which are only pasted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphmem.core.protocol import MACHINE_ROLES, Message
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.make_believe import in_earnest
from graphmem_extraction.english.parsing import Sentence
from graphmem_extraction.english.spacy_model import English

# Where a line has one of these in front, it is no part of what was said.
_STAMP = r"\[[^\]\n]{0,60}\d[:/.-]\d\d[^\]\n]{0,40}\][ \t]*"
_LABEL = re.compile(rf"^[ \t]*(?:{_STAMP})?\**(?P<name>[^\W\d][\w.' -]{{0,30}}?)\**:\**[ \t]+(?=\S)", re.M)
_STAMPED = re.compile(rf"^[ \t]*{_STAMP}", re.M)
_HEADERS = re.compile(r"(?:[ \t]*[A-Za-z][\w ()-]{0,30}:[ \t]*[^\n]{0,200}\n){1,12}[ \t\r]*\n(?=\s*\S)")
_MAIL = re.compile(
    r"^(?:From|To|Cc|Subject|Sent):[^\n]*\n(?:From|To|Cc|Subject|Sent|Date):|^-+ ?Forwarded", re.M
)
_SALUTATION = re.compile(r"(?:^|(?<=[:\"\u201c]))[ \t]*(?:Dear [^\n,]{1,40},|To whom it may concern)", re.M)
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|me|we|our|you)\b", re.I)


@dataclass(frozen=True, slots=True)
class Voice:
    """Characters of a message, and who says them."""

    speaker: str
    start: int
    end: int


def voices(message: Message, english: English) -> list[Voice]:
    """The parts of the message that somebody says in their own person."""
    text = message.text
    pasted = [mark.start() for pattern in (_MAIL, _SALUTATION) if (mark := pattern.search(text))]
    start, end = _body_start(text), min(pasted, default=len(text))
    labels = [each for each in _LABEL.finditer(text, start, end) if _is_speaker(each["name"], english)]
    if not _is_transcript(labels, message, end):
        return list(_unstamped(Voice(message.speaker, start, end), text))
    found = [Voice(message.speaker, start, labels[0].start())]
    for label, stop in zip(labels, [*(each.start() for each in labels[1:]), end], strict=True):
        name = label["name"].strip()
        if name.lower() not in MACHINE_ROLES | words("nouns.machines"):
            own = name.lower() in words("nouns.speaker")
            found.append(Voice(message.speaker if own else name, label.end(), stop))
    return found


def blanked_outside(text: str, said: Sequence[Voice]) -> str:
    """The text with line breaks in place of all else, so that offsets still hold."""
    parts, position = [], 0
    for voice in said:
        parts += ["\n" * (voice.start - position), text[voice.start : voice.end]]
        position = voice.end
    return "".join(parts)


def meant(sentences: Sequence[Sentence], text: str) -> Iterator[Sentence]:
    """Without what is played or joked, and without the material that a request hands over."""
    for sentence in in_earnest(sentences):
        yield list(sentence)
        asks = any(word.among("verbs.dictating") for word in sentence[:8])
        points = any(word.norm in ("this", "following", "below") for word in sentence)
        ends_line = "\n" in text[sentence[-1].end : sentence[-1].end + 2]
        if asks and (any(word.norm == ":" for word in sentence) or (points and ends_line)):
            return


def _body_start(text: str) -> int:
    """Past the header that a gateway puts before a message. A note's own "Key: value" lines stay."""
    headers = _HEADERS.match(text)
    if headers is None:
        return 0
    keys = {line.partition(":")[0].strip().lower().replace("_", " ") for line in headers.group().splitlines()}
    routed = not keys.isdisjoint(words("nouns.envelope")) or _STAMPED.match(text, headers.end())
    return headers.end() if routed else 0


def _is_speaker(label: str, english: English) -> bool:
    """ "Mira" and "Assistant", but not "Database" or "Update"."""
    parts = label.split()
    if label.lower() in MACHINE_ROLES | words("nouns.machines") | words("nouns.speaker"):
        return True
    plain = parts[0].lower()
    common = plain in words("grammar.fillers") or (
        english.is_common(plain) and plain not in words("nouns.given_names")
    )
    return len(parts) <= 3 and all(part.istitle() for part in parts) and not common


def _is_transcript(labels: Sequence[re.Match[str]], message: Message, end: int) -> bool:
    """Among several people, one name in front of a line is whoever it is addressed to."""
    if not labels or not _FIRST_PERSON.search(message.text, labels[0].end(), end):
        return False
    return len(labels) > 1 or (
        message.speaker == "user" and bool(_FIRST_PERSON.match(message.text, labels[0].end()))
    )


def _unstamped(voice: Voice, text: str) -> Iterator[Voice]:
    start = voice.start
    for stamp in _STAMPED.finditer(text, voice.start, voice.end):
        yield Voice(voice.speaker, start, stamp.start())
        start = stamp.end()
    yield Voice(voice.speaker, start, max(start, voice.end))
