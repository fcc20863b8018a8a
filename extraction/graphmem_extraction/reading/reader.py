"""The default reader: the trained tagger, with the parse for dates, referents and plain sentences."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphmem.core.protocol import MACHINE_ROLES, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.parsing import Sentence, parse
from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.keeping.importance import message_importance
from graphmem_extraction.keeping.keeper import is_kept, weighed, without_rivals
from graphmem_extraction.reading.excerpts import ExcerptReader, Setting
from graphmem_extraction.reading.framing import Voice, blanked_outside, meant, voices
from graphmem_extraction.reading.grammar import ParsedSentence
from graphmem_extraction.reading.referents import Referent, Referents
from graphmem_extraction.stages import Excerpt, Reading, Statement

# A pronoun reaches this many messages back, and into this many characters of each.
_REACH, _REACH_CHARACTERS = 3, 2000
# About as much as the network takes at once.
_EXCERPT_CHARACTERS = 380


@dataclass(frozen=True, slots=True)
class _Turn:
    message: Message
    referents: Sequence[Referent]


class TrainedReader:
    def __init__(self, english: English) -> None:
        self._english = english

    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> list[Reading]:
        everything = [*_within_reach(recent, messages), *messages]
        said = [voices(message, self._english) for message in everything]
        texts = [blanked_outside(message.text, each) for message, each in zip(everything, said, strict=True)]
        sessions: defaultdict[str | None, deque[_Turn]] = defaultdict(lambda: deque(maxlen=_REACH))
        readings = []
        for number, sentences in enumerate(parse(texts, self._english)):
            message, earlier = everything[number], sessions[everything[number].session]
            parts = list(self._parts(message, said[number], sentences, earlier, vocabulary))
            if number >= len(everything) - len(messages):
                readings.append(_reading(message, sentences, parts))
            named = [each for setting, _ in reversed(parts) for each in setting.referents.latest_first()]
            earlier.append(_Turn(message, [replace(each, through=(message.id,)) for each in named]))
        return readings

    def _parts(
        self,
        message: Message,
        said: Sequence[Voice],
        sentences: Sequence[Sentence],
        earlier: Sequence[_Turn],
        vocabulary: Vocabulary,
    ) -> Iterator[tuple[Setting, list[ParsedSentence]]]:
        """Each voice's sentences, and what they are read against."""
        if message.role in MACHINE_ROLES:
            return
        people = {turn.message.speaker for turn in earlier if turn.message.role not in MACHINE_ROLES}
        named = [each for turn in reversed(earlier) for each in turn.referents]
        spoken = [turn.message for turn in earlier if turn.message.role not in ("system", "tool")]
        last = spoken[-1] if spoken and spoken[-1].speaker != message.speaker else None
        left = deque(meant(sentences, message.text))
        for voice in said:
            own = []
            while left and left[0][0].start < voice.end:
                own.append(left.popleft())
            if own:
                we = voice.speaker if {voice.speaker, *people} == {"user"} else "we"
                referents = Referents(voice.speaker, we, own, named)
                yield (
                    Setting(message, last, referents, self._english, vocabulary),
                    list(map(ParsedSentence, own)),
                )
                last = None


def _within_reach(recent: Sequence[Message], messages: Sequence[Message]) -> list[Message]:
    latest: dict[str | None, deque[Message]] = {each.session: deque(maxlen=_REACH) for each in messages}
    for message in recent:
        if message.session in latest:
            latest[message.session].append(
                message.model_copy(update={"text": message.text[-_REACH_CHARACTERS:]})
            )
    return [message for session in latest.values() for message in session]


def _reading(
    message: Message, sentences: Sequence[Sentence], parts: Sequence[tuple[Setting, list[ParsedSentence]]]
) -> Reading:
    statements: list[Statement] = []
    excerpts: list[Excerpt] = []
    for setting, parsed in parts:
        plain = not any(sentence.personal for sentence in parsed)
        for number, run in enumerate(_runs(parsed, message.text)):
            found, excerpt = ExcerptReader(
                replace(setting, previous=None) if number else setting, run, plain=plain
            ).read()
            statements += without_rivals(list(map(weighed, found)), setting.vocabulary)
            excerpts.append(excerpt)
    names = (word.text for sentence in sentences for word in sentence if word.role == "name")
    read = sum(sentence[-1].end - sentence[0].start for sentence in sentences)
    unread = 2 * read < sum(map(str.isalnum, message.text[:10_000]))
    facts = [each.importance or 0 for each in statements if is_kept(each)]
    return Reading(
        statements,
        excerpts,
        tuple(dict.fromkeys(name for name in names if 0 < len(name.strip()) <= 200)),
        message_importance(sentences, facts, unread=unread),
        unread,
    )


def _runs(sentences: Sequence[ParsedSentence], text: str) -> Iterator[list[ParsedSentence]]:
    """Sentences that the network reads together. It sees no line breaks, so an unstopped line ends a run."""
    run = [sentences[0]]
    for sentence in sentences[1:]:
        between = text[run[-1].span[1] : sentence.span[0]]
        apart = any(map(str.isalnum, between)) or ("\n" in between and not run[-1].words[-1].punctuation)
        if apart or sentence.span[1] - run[0].span[0] > _EXCERPT_CHARACTERS:
            yield run
            run = []
        run.append(sentence)
    yield run
