"""The three stages in order: read, keep, link."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from graphmem.core.protocol import Claim, Context, Extraction, KnownFact, Message
from graphmem_extraction.linking.claims import Settlement
from graphmem_extraction.linking.identity import identified
from graphmem_extraction.linking.recollection import Recollection
from graphmem_extraction.stages import Linker, Reader, Reading

# Above this, the message is read again if an earlier one arrives late.
_SPEAKS_OF_CHANGE = 0.3

# Given a message's claims and the facts around it, the claims that may stand.
Vetting = Callable[[Message, Sequence[Claim], Sequence[KnownFact]], Sequence[Claim]]


def extract(
    messages: Sequence[Message], context: Context, reader: Reader, linker: Linker, vet: Vetting | None = None
) -> list[Extraction]:
    """Messages are read in the order given, which is the conversation's, and linked in the order of time."""
    readings = list(zip(messages, reader.read(messages, context.recent, context.vocabulary), strict=True))
    recollection = Recollection(context, readings)
    found = {}
    for index, (message, reading) in sorted(enumerate(readings), key=lambda each: each[1][0].at):
        found[index] = _linked(message, reading, recollection, context, linker, vet)
    return [found[index] for index in range(len(messages))]


def _linked(
    message: Message,
    reading: Reading,
    recollection: Recollection,
    context: Context,
    linker: Linker,
    vet: Vetting | None,
) -> Extraction:
    vocabulary, facts = context.vocabulary, recollection.around(message)
    statements = [identified(each, facts, recollection.aliases, vocabulary) for each in reading.statements]
    reading = replace(reading, statements=statements)
    links = linker.link(message, reading, recollection.shortlist(message, reading, facts), vocabulary)
    claims = Settlement(message, facts, recollection.aliases, vocabulary).claims(statements, links)
    claims += reading.aliases
    if vet:
        claims = list(vet(message, claims, facts))
    for claim in claims:
        recollection.learn(claim, message)
    return Extraction(
        claims=tuple(claims),
        mentions=reading.mentions,
        importance=reading.importance,
        may_change=reading.changes >= _SPEAKS_OF_CHANGE,
    )
