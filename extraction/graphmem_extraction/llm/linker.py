"""A language model as the linker."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from graphmem.core.protocol import KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.values import same_thing
from graphmem_extraction.keeping.keeper import is_kept
from graphmem_extraction.linking.recollection import may_change
from graphmem_extraction.llm import prompts
from graphmem_extraction.llm.consultation import Consultation, LLMUsage
from graphmem_extraction.llm.dates import timing
from graphmem_extraction.llm.grounding import span_of
from graphmem_extraction.llm.reply import RepliedLink, RepliedLinks
from graphmem_extraction.stages import Link, Reading, Statement, Timing

_TURNS, _STATEMENTS = 2, 40
# A model gives no probability for a link.
_PROBABILITY = 0.9


class LLMLinker:
    """It asks only about a message that may change something, and has candidates."""

    def __init__(self, consultation: Consultation) -> None:
        self._consultation = consultation

    def link(
        self, message: Message, reading: Reading, candidates: Sequence[KnownFact], vocabulary: Vocabulary
    ) -> list[Link]:
        if not (candidates and may_change(reading)):
            return []
        # Short ids cost fewer tokens than stored ones, which the facts of this batch do not have yet.
        facts = {f"f{number}": fact for number, fact in enumerate(candidates, 1)}
        holding = [
            each for each in reading.statements if is_kept(each) and not (each.over or each.timing.past)
        ]
        claims = {f"c{number}": each for number, each in enumerate(holding[:_STATEMENTS], 1)}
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
    facts: Mapping[str, KnownFact], claims: Mapping[str, Statement], vocabulary: Vocabulary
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
    reply: RepliedLink, fact: KnownFact, statement: Statement | None, message: Message, reading: Reading
) -> Link:
    verdict = "ends" if reply.verdict == "replaces" and not statement else reply.verdict
    stops = (each for each in reading.statements if each.over and same_thing(each.value, fact.object))
    when = next((each.timing for each in stops), Timing())
    with suppress(ValueError, OverflowError):
        when = timing(message.at, reply.on) if reply.on else when
    successor = None if verdict == "ends" else statement
    return Link(fact, verdict, _PROBABILITY, successor, span_of(reply.quote, message.text), when)
