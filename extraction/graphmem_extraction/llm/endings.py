"""What a message's claims would end, and which may stand if that is too much."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import NOTED, Vocabulary
from graphmem_extraction.lexicon import key, listed
from graphmem_extraction.llm.grounding import occurs
from graphmem_extraction.llm.known import identity


@dataclass(frozen=True, slots=True)
class Endings:
    """`facts` are the candidates that the store gave for the message."""

    message: Message
    facts: Sequence[KnownFact]
    vocabulary: Vocabulary

    def ended(self, claims: Sequence[Claim]) -> set[KnownFact]:
        return {fact for claim in claims for fact in self._ended_by(claim)}

    def count(self, claims: Sequence[Claim]) -> int:
        """A note that goes with a fact from the same words is not counted again."""
        ended = self.ended(claims)
        words = {fact.words for fact in ended if fact.predicate != NOTED}
        return sum(fact.predicate != NOTED or fact.object not in words for fact in ended)

    def at_most(self, most: int, claims: Sequence[Claim]) -> list[Claim]:
        """For claims that end too many. What they may not end they follow, for a person to decide."""
        allowed = self._allowed(most, claims)
        ended = self.ended(allowed)
        spared = {
            identity(fact): _following(fact, claim)
            for claim in claims
            for fact in self._ended_by(claim)
            if fact not in ended
        }
        return [*allowed, *spared.values()]

    def _allowed(self, most: int, claims: Sequence[Claim]) -> list[Claim]:
        """The endings that the message spells out, if they are few, and else none."""
        harmless = [claim for claim in claims if not self.ended([claim])]
        values = Counter(key(claim.object or "") for claim in claims)
        spelt_out = [
            claim
            for claim in claims
            if claim in harmless
            or (values[key(claim.object or "")] == 1 and occurs(claim.object or "", self.message.text))
        ]
        return spelt_out if self.count(spelt_out) <= most else harmless

    def _ended_by(self, claim: Claim) -> Iterator[KnownFact]:
        if claim.kind in ("alias", "follow") or claim.past:
            return
        subject, predicate, value = self._triple(claim)
        rule = self.vocabulary.rule(predicate)
        for fact in self._about(subject):
            same, in_slot = key(fact.object) == value, fact.predicate == predicate
            if claim.kind != "assert":
                ends = same and in_slot and claim.scope in (None, fact.scope)
            else:
                displaced = not same and (rule.one or key(fact.object) == key(claim.replaces or ""))
                opposed = same and fact.predicate in rule.opposites
                ends = key(fact.scope or "") == key(claim.scope or "") and (
                    opposed or (in_slot and displaced)
                )
            if ends:
                yield fact

    def _about(self, subject: str) -> list[KnownFact]:
        return [each for each in self.facts if key(each.subject) == subject]

    def _triple(self, claim: Claim) -> tuple[str, str, str]:
        rule = self.vocabulary.rule(claim.predicate or "")
        subject, value = key(claim.subject), key(claim.object or "")
        return (value, rule.name, subject) if rule.inverted else (subject, rule.name, value)


def _following(fact: KnownFact, ending: Claim) -> Claim:
    return Claim(
        kind="follow",
        subject=fact.subject,
        predicate=fact.predicate,
        object=fact.object,
        scope=fact.scope,
        object_kind="literal" if fact.predicate in (*listed("naming"), NOTED) else None,
        confidence=ending.confidence,
        span=ending.quote,
        quote=ending.quote,
        resolved_through=fact.episode_ids[-1:],
    )
