"""Reads messages in order, each against those before it."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.protocol import MACHINE_ROLES, Context, Extraction, Message
from graphmem_extraction.importance import importance
from graphmem_extraction.reading.known import Known
from graphmem_extraction.reading.reader import read
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent
from graphmem_extraction.syntax.english import English
from graphmem_extraction.syntax.make_believe import in_earnest
from graphmem_extraction.syntax.parsing import Sentence, parse

# A pronoun reaches this many messages back.
REACH = 3


class Conversation:
    def __init__(self, english: English, context: Context) -> None:
        self._english, self._context = english, context
        self._known = Known(context)
        self._referents: defaultdict[str | None, deque[list[Referent]]] = defaultdict(
            lambda: deque(maxlen=REACH)
        )
        self._speakers: defaultdict[str | None, deque[str]] = defaultdict(lambda: deque(maxlen=REACH))

    def read(self, messages: Sequence[Message]) -> list[Extraction]:
        recent = self._within_reach(messages)
        parsed = parse([message.text for message in (*recent, *messages)], self._english)
        # The store already holds what the recent messages stated; they are read only for whom they name.
        scratch = Known(self._context)
        for message, sentences in zip(recent, parsed, strict=False):
            self._read(message, sentences, scratch)
        return [
            self._read(each, sentences, self._known)
            for each, sentences in zip(messages, parsed[len(recent) :], strict=True)
        ]

    def _within_reach(self, messages: Sequence[Message]) -> list[Message]:
        latest: dict[str | None, deque[Message]] = {
            message.session: deque(maxlen=REACH) for message in messages
        }
        for message in self._context.recent:
            if message.session in latest:
                latest[message.session].append(message)
        return [
            each.model_copy(update={"text": _ending(each.text)})
            for session in latest.values()
            for each in session
        ]

    def _read(self, message: Message, sentences: list[Sentence], known: Known) -> Extraction:
        names = tuple(
            dict.fromkeys(
                word.text
                for sentence in sentences
                for word in sentence
                if word.role == "name" and 0 < len(word.text.strip()) <= 200
            )
        )
        if message.role in MACHINE_ROLES:
            self._referents[message.session].append([])
            self._speakers[message.session].append("user")
            return Extraction(mentions=names, importance=importance(message.text, sentences, ()))
        scene = self._scene(message, known)
        claims = tuple(claim for sentence in in_earnest(sentences) for claim in read(sentence, scene))
        self._referents[message.session].append(
            [replace(each.via(message.id), span=None) for each in scene.salient]
        )
        self._speakers[message.session].append(message.speaker)
        return Extraction(
            claims=claims, mentions=names, importance=importance(message.text, sentences, claims)
        )

    def _scene(self, message: Message, known: Known) -> Scene:
        earlier = [
            referent for referents in reversed(self._referents[message.session]) for referent in referents
        ]
        several = {message.speaker, *self._speakers[message.session]} != {"user"} or known.has_subject("we")
        return Scene(message, self._english, self._context.vocabulary, known, earlier, several)


def _ending(text: str) -> str:
    """A pronoun refers to the end of a long message, so the rest need not be parsed again."""
    return text if len(text) <= 2000 else text[-2000:].partition(" ")[2]
