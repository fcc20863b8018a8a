"""The stages in order: read the statements, find their candidates, link them, and write the claims."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from graphmem.core.protocol import Claim, Context, Extraction, KnownFact, Message
from graphmem_extraction.lexicon import key
from graphmem_extraction.linking.claims import ClaimWriter
from graphmem_extraction.linking.identity import identified
from graphmem_extraction.linking.recollection import Recollection, in_turn
from graphmem_extraction.stages import Candidates, Linker, Reader, Reading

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
        candidates = _candidates(reading, recollection)
        reading = replace(reading, statements=list(candidates))
        links = linker.link(message, reading, candidates, context.vocabulary)
        written = [
            claim
            for statement, facts in candidates.items()
            for claim in ClaimWriter(
                message, statement, facts, recollection.aliases, context.vocabulary
            ).claims([each for each in links if each.statement is statement])
        ]
        claims = [*{_gist(claim): claim for claim in written}.values(), *reading.aliases]
        if vet:
            claims = list(vet(message, claims, in_turn(*candidates.values())))
        for claim in claims:
            recollection.learn(claim, message)
        found[index] = Extraction(
            claims=tuple(claims),
            mentions=reading.mentions,
            importance=max(
                [reading.importance, *(each.importance or 0 for each in claims if each.kind == "assert")]
            ),
            may_change=reading.changes >= _SPEAKS_OF_CHANGE,
        )
    return [found[index] for index in range(len(messages))]


def _candidates(reading: Reading, recollection: Recollection) -> Candidates:
    """Each statement has its subjects under the names that the store knows them by."""
    found = {}
    for statement in reading.statements:
        facts = recollection.around(statement)
        triples = [
            identified(each, facts, recollection.aliases, statement.speaker) for each in statement.triples
        ]
        found[replace(statement, triples=triples)] = facts
    return found


def _gist(claim: Claim) -> tuple[object, ...]:
    return claim.kind, key(claim.subject), claim.predicate, key(claim.object or ""), claim.scope, claim.past
