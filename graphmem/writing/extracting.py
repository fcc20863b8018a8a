"""Having the extractor read messages, and turning what it read into claims of the log."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from graphmem.core.claims import LoggedClaim, Source, logged, with_aliases_tied
from graphmem.core.protocol import MACHINE_ROLES, Context, Extraction, Extractor, Message, ReadingError
from graphmem.core.records import TOLD, StoredEpisode
from graphmem.errors import EmbeddingError, InvalidInputError, ServerError
from graphmem.store.space import View
from graphmem.text.blanks import BLANK
from graphmem.writing.conversation import RECENT_TURNS

_VERSION = re.compile(r"/\d+\b")


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the extractor made of one message, or why it made nothing."""

    extraction: Extraction = field(default_factory=Extraction)
    failure: Exception | None = None

    @property
    def cited(self) -> set[str]:
        return {id for claim in self.extraction.claims for id in claim.resolved_through}

    @property
    def is_isolated_failure(self) -> bool:
        """The message itself is the cause, as when it is too long for a model."""
        return isinstance(self.failure, ReadingError) and self.failure.isolated

    @property
    def problem(self) -> str | None:
        """Why it must not take the place of an earlier reading."""
        if self.failure:
            return repr(self.failure)
        return (" ".join(self.extraction.warnings) or "It was refused.") if self.extraction.refused else None

    def warnings(self, id: str) -> list[str]:
        failed = f"It is stored without facts until `graphmem check --repair` reads it. {self.failure}"
        return [
            f"Episode {id!r}: {each}" for each in ([failed] if self.failure else self.extraction.warnings)
        ]

    def claims(self, episode: StoredEpisode, *, with_blanks: bool = False) -> list[LoggedClaim]:
        """A message states nothing about a value that was blanked, unless `with_blanks` asks for that too."""
        if episode.role in MACHINE_ROLES:
            return []
        importance = episode.state.stated_importance
        source = Source(episode.local_at, importance, episode.id, json.loads(episode.metadata), episode.tags)
        said = [
            logged(claim.model_copy(update={"importance": None}) if episode.rated else claim, source)
            for claim in self.extraction.claims
        ]
        if episode.blanked and not with_blanks:
            said = [
                [each for each in parts if not has_blank(each)] for parts in said if not has_blank(parts[-1])
            ]
        extractor = None if episode.read_by == TOLD else episode.read_by
        return with_aliases_tied([replace(each, extractor=extractor) for parts in said for each in parts])


def has_blank(claim: LoggedClaim) -> bool:
    return BLANK in f"{claim.subject}{claim.said_predicate}{claim.object}{claim.scope}"


def extractor_name(extractor: Extractor) -> str:
    name = getattr(extractor, "name", None)
    return name if isinstance(name, str) and name else type(extractor).__name__


def is_same_kind(name: str, other: str) -> bool:
    """Whether two names are one extractor's, whatever follows its version: `SpacyExtractor/2` and `/3`."""
    return _VERSION.split(name)[0] == _VERSION.split(other)[0]


def read(view: View, messages: Sequence[Message], context: Context) -> list[Outcome]:
    """If the batch fails, each message is read alone. After three failures in a row the rest fail unread."""
    try:
        return _extracted(view, messages, context)
    except (EmbeddingError, ServerError):
        raise
    except Exception as error:  # An extractor is the user's code, and its failure must not lose the text.
        if isinstance(error, ReadingError) and len(error.results) == len(messages):
            return [
                Outcome(failure=each) if isinstance(each, Exception) else Outcome(each)
                for each in error.results
            ]
        if len(messages) == 1:
            return [Outcome(failure=error)]
    readings: list[Outcome] = []
    for index, message in enumerate(messages):
        if len(readings) >= 3 and all(reading.failure for reading in readings[-3:]):
            readings.append(readings[-1])
            continue
        recent = [*context.recent, *messages[max(0, index - RECENT_TURNS) : index]]
        readings += read(view, [message], replace(context, recent=recent))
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
