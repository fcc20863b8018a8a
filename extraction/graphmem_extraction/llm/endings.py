"""What a model's claims may end: only facts that were found for the message, and only a few."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.lexicon import key, same_thing
from graphmem_extraction.llm.grounding import occurs


@dataclass(frozen=True, slots=True)
class Endings:
    """`facts` are the candidates that the store gave for the message."""

    message: Message
    facts: Sequence[KnownFact]
    vocabulary: Vocabulary

    def aimed(self, claims: Sequence[Claim]) -> list[Claim]:
        """Each stop names a candidate exactly. One that fits none is left out."""
        found: dict[object, Claim] = {}
        for claim in claims:
            if claim.kind not in ("stop", "retract"):
                found[claim] = claim
                continue
            for fact in self._meant_by(claim):
                found.setdefault(fact, self._naming(fact, claim))
        return list(found.values())

    def ended(self, claims: Sequence[Claim]) -> set[KnownFact]:
        return {fact for claim in claims for fact in self._ended_by(claim)}

    def at_most(self, most: int, claims: Sequence[Claim]) -> list[Claim]:
        """For claims that end too many: those that the message spells out, if they are few, and else none."""
        harmless = [claim for claim in claims if not self.ended([claim])]
        values = Counter(key(claim.object or "") for claim in claims)
        spelt_out = [
            claim
            for claim in claims
            if claim in harmless
            or (values[key(claim.object or "")] == 1 and occurs(claim.object or "", self.message.text))
        ]
        return spelt_out if len(self.ended(spelt_out)) <= most else harmless

    def _meant_by(self, stop: Claim) -> list[KnownFact]:
        """The best fits: by the very value before a like one, and in the slot before another."""
        subject, predicate, value = self._triple(stop)
        own = [
            each
            for each in self._about(subject)
            if not stop.scope or key(each.scope or "") == key(stop.scope)
        ]
        exact = [each for each in own if key(each.object) == value]
        alike = [each for each in own if same_thing(each.object, value)]
        in_slot = ([each for each in facts if each.predicate == predicate] for facts in (exact, alike))
        # "No longer likes tea" does not end "dislikes tea", but an unlisted predicate is only a wording.
        loose = predicate in ("has", "uses") or predicate not in self.vocabulary
        return next(filter(None, in_slot), exact if loose and len(exact) == 1 else [])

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

    def _naming(self, fact: KnownFact, stop: Claim) -> Claim:
        names = {name: getattr(fact, name) for name in ("subject", "predicate", "object", "scope")}
        through = {*stop.resolved_through, *fact.episode_ids[-1:]} - {self.message.id}
        return stop.model_copy(update=names | {"resolved_through": tuple(sorted(through))})
