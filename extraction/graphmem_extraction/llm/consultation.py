"""One batch's dealings with the model: a request for each stretch, and what a failure leads to."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from graphmem.core.protocol import MACHINE_ROLES, Context, Extraction, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction import pipeline
from graphmem_extraction.llm import prompts
from graphmem_extraction.llm.endpoint import Chat
from graphmem_extraction.llm.errors import AccessError, FormError, LLMError, RefusalError, RejectionError
from graphmem_extraction.llm.known import Known
from graphmem_extraction.llm.reply import Reply
from graphmem_extraction.llm.statements import Statements
from graphmem_extraction.llm.stretch import Answered
from graphmem_extraction.llm.usage import LLMUsage, Meter
from graphmem_extraction.stages import Linker, Reading

Stages = Literal["both", "reader", "linker"]

_EARLIER_TURNS, _MOST_EARLIER, _CHARACTERS_PER_MESSAGE = 6, 18, 300
# After this many failures in a row the endpoint counts as down, and the rest of the batch is not sent.
_FAILURES = 3


class Options(BaseModel):
    """How to read. `LLMExtractor` has the defaults."""

    model_config = ConfigDict(strict=True, frozen=True)

    instructions: str | None
    stretch: int = Field(ge=1)
    stages: Stages
    frugal: bool
    max_endings: int = Field(ge=0)


def is_readable(message: Message) -> bool:
    return message.role not in MACHINE_ROLES and bool(message.text.strip())


class Consultation:
    """Stretches go one at a time, since each must see what the one before it stated and ended."""

    def __init__(
        self, ask: Callable[[Chat], Reply], meter: Meter, options: Options, context: Context
    ) -> None:
        self._ask, self._meter, self._options = ask, meter, options
        self._system = prompts.system_prompt(context.vocabulary, options.instructions)
        self._known = Known(context)
        self._turns = list(context.recent)
        self._drafts: dict[str, Reading] = {}
        self._in_a_row = 0
        self._outage: LLMError | None = None

    def read(self, messages: Sequence[Message]) -> list[Extraction | LLMError]:
        self._meter.count(LLMUsage(messages=sum(map(is_readable, messages))))
        if self._options.frugal or self._options.stages == "linker":
            # Only these modes pay for importing the small network.
            from graphmem_extraction.reader import TrainedReader

            drafts = TrainedReader().read(messages, self._turns, self._known.context.vocabulary)
            self._drafts = {each.id: draft for each, draft in zip(messages, drafts, strict=True)}
        results: list[Extraction | LLMError] = []
        for stretch in _stretches(messages, self._options.stretch):
            people = sum(map(is_readable, stretch))
            if not people:
                results += self._passed(stretch, [Extraction(importance=0.1)] * len(stretch))
            elif self._is_wanted(stretch):
                before = self._meter.usage.requests
                results += self._read(stretch)
                self._meter.count(LLMUsage(sent=people * (self._meter.usage.requests > before)))
            else:
                results += self._passed(stretch, self._by_small_network(stretch))
        return results

    def _read(self, stretch: Sequence[Message]) -> list[Extraction | LLMError]:
        if self._outage:
            return [self._outage] * len(stretch)
        people = [each for each in stretch if is_readable(each)]
        earlier, shown = self._earlier(stretch), self._known.around(people)
        try:
            reply = self._ask(prompts.chat(self._system, shown, earlier, stretch))
        except LLMError as error:
            if len(people) > 1 and _may_be_a_messages_fault(error):
                middle = stretch.index(people[len(people) // 2])
                return [*self._read(stretch[:middle]), *self._read(stretch[middle:])]
            return self._passed(stretch, [self._failed(error, len(people))] * len(stretch))
        self._in_a_row = 0
        statements = Statements(reply, stretch, earlier, shown)
        drafts = self._drafts if self._options.stages == "linker" else None
        answered = Answered(statements, shown, self._known, self._options.max_endings, drafts)
        linker = _small_linker() if self._options.stages == "reader" else answered
        found = pipeline.extract(stretch, self._known.context, answered, linker, answered.vet)
        self._meter.count(LLMUsage(discarded=sum(map(len, statements.discards.values()))))
        return self._passed(
            stretch,
            [
                extraction.model_copy(update={"warnings": tuple(statements.discards[message.id])})
                for message, extraction in zip(stretch, found, strict=True)
            ],
        )

    def _failed(self, error: LLMError, people: int) -> Extraction | LLMError:
        if isinstance(error, RefusalError):
            self._in_a_row = 0
            return Extraction(warnings=(str(error),), refused=True)
        self._in_a_row = 0 if error.isolated else self._in_a_row + people
        if isinstance(error, AccessError) or self._in_a_row >= _FAILURES:
            self._outage = error
        elif _may_be_a_messages_fault(error):
            # Until it happens to several, the message is a likelier cause than the settings.
            error.isolated = True
        return error

    def _passed(
        self, stretch: Sequence[Message], results: Sequence[Extraction | LLMError]
    ) -> list[Extraction | LLMError]:
        """A turn that the model would not have is not shown again, or the next would be refused for it."""
        read = zip(stretch, results, strict=True)
        self._turns += [
            each for each, result in read if isinstance(result, Extraction) and not result.refused
        ]
        return list(results)

    def _earlier(self, stretch: Sequence[Message]) -> list[Message]:
        sessions = dict.fromkeys(each.session for each in stretch)
        by_session = ([each for each in self._turns if each.session == session] for session in sessions)
        return [each for turns in by_session for each in turns[-_EARLIER_TURNS:]][-_MOST_EARLIER:]

    def _is_wanted(self, stretch: Sequence[Message]) -> bool:
        if not self._drafts:
            return True
        from graphmem_extraction.llm.frugality import is_doubtful, needs_linking

        stages = self._options.stages
        return any(
            (stages != "linker" and is_doubtful(draft)) or (stages != "reader" and needs_linking(draft))
            for draft in (self._drafts[each.id] for each in stretch if is_readable(each))
        )

    def _by_small_network(self, stretch: Sequence[Message]) -> list[Extraction]:
        found = pipeline.extract(stretch, self._known.context, _Drafted(self._drafts), _small_linker())
        for message, extraction in zip(stretch, found, strict=True):
            self._known.learn(message, extraction.claims, ())
        return found


@dataclass(frozen=True, slots=True)
class _Drafted:
    drafts: Mapping[str, Reading]

    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> list[Reading]:
        return [self.drafts[each.id] for each in messages]


def _small_linker() -> Linker:
    from graphmem_extraction.llm.frugality import EnglishLinker

    return EnglishLinker()


def _may_be_a_messages_fault(error: LLMError) -> bool:
    return error.isolated or isinstance(error, RejectionError | FormError)


def _stretches(messages: Sequence[Message], most: int) -> Iterator[list[Message]]:
    """A message that is too long for a stretch goes alone."""
    stretch: list[Message] = []
    size = 0
    for message in messages:
        length = len(prompts.shown_text(message))
        if stretch and (len(stretch) == most or size + length > most * _CHARACTERS_PER_MESSAGE):
            yield stretch
            stretch, size = [], 0
        stretch.append(message)
        size += length
    if stretch:
        yield stretch
