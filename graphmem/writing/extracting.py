"""Having the extractor read messages, with what was known before them."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from graphmem.core.claims import LoggedClaim, Source, logged
from graphmem.core.identity import entity_key, thread_key
from graphmem.core.properties import time
from graphmem.core.protocol import MACHINE_ROLES, Context, Extraction, KnownFact, Message
from graphmem.core.records import StoredEpisode
from graphmem.errors import InvalidInputError, ServerError
from graphmem.store.views import View

_RECENT_TURNS, _RECENT_CHARACTERS = 4, 2000
_FACTS_PER_SPEAKER, _FACTS_PER_NAME = 100, 12
_LATEST_FACTS = 30
_NAME_WORDS, _NAMES = 4, 20_000
_WORD = re.compile(r"\w(?:[\w+#.-]*[\w+#])?")
BLANK = "\u2588"


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the extractor made of one message, or why it made nothing."""

    extraction: Extraction = field(default_factory=Extraction)
    failure: Exception | None = None

    def claims(self, episode: StoredEpisode) -> list[LoggedClaim]:
        if episode.role in MACHINE_ROLES:
            return []
        importance = episode.state.stated_importance
        source = Source(episode.local_at, importance, episode.id, json.loads(episode.metadata), episode.tags)
        said = [
            claim.model_copy(update={"importance": None}) if episode.rated else claim
            for claim in self.extraction.claims
            if not (
                episode.blanked and BLANK in f"{claim.subject}{claim.predicate}{claim.object}{claim.scope}"
            )
        ]
        return [each for claim in said for each in logged(claim, source)]


def phrases(text: str) -> Iterable[str]:
    """Each run of words that could be an entity's key."""
    words = _WORD.findall(entity_key(text) if len(text) < 500 else " ".join(map(entity_key, text.split())))
    for start in range(len(words)):
        for end in range(start + 1, min(start + _NAME_WORDS, len(words)) + 1):
            yield " ".join(words[start:end])[:600]


def context_for(view: View, messages: Sequence[Message], *, before: int = 2**62) -> Context:
    """Recent turns come from before the counter's value `before`."""
    people = [message for message in messages if message.role not in MACHINE_ROLES]
    names = dict.fromkeys(islice((name for message in people for name in phrases(message.text)), 4 * _NAMES))
    row = view.run(
        "store/read_context",
        threads=list({thread_key(message.session) for message in people}),
        before=before,
        turns=_RECENT_TURNS,
        characters=_RECENT_CHARACTERS,
        speakers=list({"we", *(entity_key(message.speaker) for message in people)}),
        per_speaker=_FACTS_PER_SPEAKER,
        keys=list(names)[:_NAMES],
        per_name=_FACTS_PER_NAME,
        latest=_LATEST_FACTS,
        now=view.now,
    )[0]
    recent = [
        Message(id=id, text=text, at=time(at), speaker=speaker, role=role, session=session)
        for id, text, at, speaker, role, session in row["recent"]
    ]
    facts = [
        KnownFact(s, p, o, scope, current, tuple(ids)) for _, s, p, o, scope, current, ids in row["facts"]
    ]
    return Context(view.rules.vocabulary, recent, facts, view.space.runtime.encoder.documents)


def read(view: View, messages: Sequence[Message], context: Context) -> list[Outcome]:
    """A failure is narrowed down to the messages that cause it, until several have failed in a row."""
    try:
        return _extracted(view, messages, context)
    except ServerError:
        raise
    except Exception as error:  # An extractor is the user's code, and its failure must not lose the text.
        if len(messages) == 1:
            return [Outcome(failure=error)]
    readings: list[Outcome] = []
    for index, message in enumerate(messages):
        if len(readings) >= 3 and all(reading.failure for reading in readings[-3:]):
            readings.append(readings[-1])
            continue
        recent = [*context.recent, *messages[max(0, index - _RECENT_TURNS) : index]]
        readings += read(view, [message], Context(context.vocabulary, recent, context.facts, context.embed))
    return readings


def _extracted(view: View, messages: Sequence[Message], context: Context) -> list[Outcome]:
    extractions = [
        Extraction.model_validate(each) for each in view.space.runtime.extractor.extract(messages, context)
    ]
    if len(extractions) != len(messages):
        raise InvalidInputError(f"It returned {len(extractions)} extractions for {len(messages)} messages.")
    for message, extraction in zip(messages, extractions, strict=True):
        for claim in extraction.claims:
            logged(claim, Source(message.at))
    return [Outcome(extraction) for extraction in extractions]
