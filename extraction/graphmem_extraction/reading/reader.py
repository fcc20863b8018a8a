"""The default reader: the trained tagger, with the parse for dates, referents and plain sentences."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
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
from graphmem_extraction.reading.runs import Run, runs
from graphmem_extraction.reading.tagger import Tagging, taggings
from graphmem_extraction.stages import Excerpt, Reading, Statement

# A pronoun reaches this many messages back, and into this many characters of each.
_REACH, _REACH_CHARACTERS = 3, 2000


@dataclass(frozen=True, slots=True)
class _Part:
    """One voice's share of a message."""

    referents: Referents
    runs: Sequence[Run]


@dataclass(frozen=True, slots=True)
class _Turn:
    message: Message
    sentences: Sequence[Sentence]
    parts: Sequence[_Part]
    # What later turns can refer to, the likeliest first.
    referents: Sequence[Referent]


class TrainedReader:
    def __init__(self, english: English) -> None:
        self._english = english

    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> list[Reading]:
        context = _within_reach(recent, messages)
        turns = list(self._turns([*context, *messages]))[len(context) :]
        stretches = [run.stretch for turn in turns for part in turn.parts for run in part.runs]
        with closing(taggings(stretches)) as tagged:
            return [self._reading(turn, tagged, vocabulary) for turn in turns]

    def _turns(self, messages: Sequence[Message]) -> Iterator[_Turn]:
        said = [voices(message, self._english) for message in messages]
        texts = [blanked_outside(message.text, each) for message, each in zip(messages, said, strict=True)]
        sessions: defaultdict[str | None, deque[_Turn]] = defaultdict(lambda: deque(maxlen=_REACH))
        for message, own, sentences in zip(messages, said, parse(texts, self._english), strict=True):
            earlier = sessions[message.session]
            parts = list(_parts(message, own, sentences, earlier))
            named = [each for part in reversed(parts) for each in part.referents.latest_first()]
            earlier.append(
                _Turn(message, sentences, parts, [replace(each, through=(message.id,)) for each in named])
            )
            yield earlier[-1]

    def _reading(self, turn: _Turn, tagged: Iterator[Tagging], vocabulary: Vocabulary) -> Reading:
        """It takes one of `tagged` for each of the turn's runs."""
        statements: list[Statement] = []
        excerpts: list[Excerpt] = []
        for part in turn.parts:
            setting = Setting(turn.message, part.referents, self._english, vocabulary)
            plain = not any(sentence.personal for run in part.runs for sentence in run.sentences)
            for run in part.runs:
                found, excerpt = ExcerptReader(setting, run, next(tagged), plain=plain).read()
                statements += without_rivals(list(map(weighed, found)), vocabulary)
                excerpts.append(excerpt)
        names = (word.text for sentence in turn.sentences for word in sentence if word.role == "name")
        read = sum(sentence[-1].end - sentence[0].start for sentence in turn.sentences)
        unread = 2 * read < sum(map(str.isalnum, turn.message.text[:10_000]))
        facts = [each.importance or 0 for each in statements if is_kept(each)]
        return Reading(
            statements,
            excerpts,
            tuple(dict.fromkeys(name for name in names if 0 < len(name.strip()) <= 200)),
            message_importance(turn.sentences, facts, unread=unread),
            unread,
        )


def _parts(
    message: Message, said: Sequence[Voice], sentences: Sequence[Sentence], earlier: Sequence[_Turn]
) -> Iterator[_Part]:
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
            parsed = list(map(ParsedSentence, own))
            yield _Part(Referents(voice.speaker, we, own, named), list(runs(parsed, message.text, last)))
            last = None


def _within_reach(recent: Sequence[Message], messages: Sequence[Message]) -> list[Message]:
    latest: dict[str | None, deque[Message]] = {each.session: deque(maxlen=_REACH) for each in messages}
    for message in recent:
        if message.session in latest:
            latest[message.session].append(
                message.model_copy(update={"text": message.text[-_REACH_CHARACTERS:]})
            )
    return [message for session in latest.values() for message in session]
