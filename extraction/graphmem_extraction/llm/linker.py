"""A language model as the linker."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from graphmem.core.protocol import KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.linking.recollection import in_turn, may_change
from graphmem_extraction.llm import prompts
from graphmem_extraction.llm.consultation import Consultation, LLMUsage
from graphmem_extraction.llm.dates import timing
from graphmem_extraction.llm.grounding import span_of
from graphmem_extraction.llm.reply import RepliedLink, RepliedLinks
from graphmem_extraction.stages import Candidates, Link, Reading, Statement, Triple, overlap

_TURNS, _TRIPLES, _CANDIDATES = 2, 40, 14
# A model gives no probability for a link.
_PROBABILITY = 0.9


class LLMLinker:
    """It asks only about a message that may change something, and has candidates."""

    def __init__(self, consultation: Consultation) -> None:
        self._consultation = consultation

    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> list[Link]:
        shown = in_turn(*candidates.values())[:_CANDIDATES]
        if not (shown and any(map(may_change, reading.statements))):
            return []
        # Short ids cost fewer tokens than stored ones, which the facts of this batch do not have yet.
        facts = {f"f{number}": fact for number, fact in enumerate(shown, 1)}
        holding = [
            each for said in reading.statements for each in said.triples if each.is_sure and each.holds
        ]
        claims = {f"c{number}": each for number, each in enumerate(holding[:_TRIPLES], 1)}
        earlier = self._consultation.earlier[message.id][-_TURNS:]
        chat = prompts.chat("linker", _listed(facts, claims, vocabulary) | prompts.said(message, earlier))
        reply = self._consultation.ask(message, chat, RepliedLinks, prompts.LINKING)
        if reply is None:
            return []
        links = {
            each.fact: _link(each, facts[each.fact], claims.get(each.claim or ""), message, reading)
            for each in reply.links[::-1]
            if each and each.fact in facts
        }
        self._consultation.count(LLMUsage(discarded=len(reply.links) - len(links)))
        return list(links.values())[::-1]


def _listed(
    facts: Mapping[str, KnownFact], claims: Mapping[str, Triple], vocabulary: Vocabulary
) -> dict[str, Any]:
    sentence = vocabulary.sentence
    return {
        "facts": [
            {
                "id": id,
                "text": sentence(fact.subject, fact.predicate, fact.object, fact.scope),
                "since": fact.valid_from and fact.valid_from.date().isoformat(),
            }
            for id, fact in facts.items()
        ],
        "claims": [
            {"id": id, "text": sentence(each.subject, each.predicate, each.value, each.scope)}
            for id, each in claims.items()
        ],
    }


def _link(
    reply: RepliedLink, fact: KnownFact, triple: Triple | None, message: Message, reading: Reading
) -> Link:
    verdict = "ends" if reply.verdict == "replaces" and not triple else reply.verdict
    quote = span_of(reply.quote, message.text)

    def fit(statement: Statement) -> tuple[bool, bool, float]:
        return triple in statement.triples, overlap(statement.span, quote), statement.changes

    link = Link(
        max(reading.statements, key=fit), fact, verdict, _PROBABILITY, None if verdict == "ends" else triple
    )
    with suppress(ValueError, OverflowError):
        link = replace(link, timing=timing(message.at, reply.on)) if reply.on else link
    return link
