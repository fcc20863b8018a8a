"""The facts and notes that a stretch is read against: the store's, as the batch so far has left them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from graphmem.core.protocol import ALSO_CALLED, Claim, Context, KnownFact, Lookup, Message
from graphmem_extraction.lexicon import key
from graphmem_extraction.linking.recollection import Recollection, in_turn
from graphmem_extraction.stages import Reading, Statement

# A request shows so many memories, and more for each message, up to the most.
_LEAST, _EACH, _MOST = 14, 6, 100
_LEARNT = 500

Identity = tuple[str, ...]


def identity(fact: KnownFact) -> Identity:
    return key(fact.subject), fact.predicate, key(fact.object), key(fact.scope or "")


def distinct(facts: Iterable[KnownFact]) -> list[KnownFact]:
    first: dict[Identity, KnownFact] = {}
    for fact in facts:
        first.setdefault(identity(fact), fact)
    return list(first.values())


class Known:
    """`context` is the one that it was given, with the batch's own facts among the candidates."""

    def __init__(self, context: Context) -> None:
        self._stored = context
        self.context = replace(context, candidates=self._candidates)
        self._learnt: list[KnownFact] = []
        self._ended: set[Identity] = set()

    def around(self, messages: Sequence[Message]) -> dict[str, KnownFact]:
        """By short ids, oldest first. The messages take turns to choose, and the latest fill what is left."""
        whole = [Statement(each.speaker, (0, len(each.text)), changes=1.0) for each in messages]
        readings = [(message, Reading([each])) for message, each in zip(messages, whole, strict=True)]
        recollection = Recollection(self.context, readings)
        latest = self._holding([*(each for each in self._stored.facts if each.current), *self._learnt])[::-1]
        found = distinct([*in_turn(*map(recollection.around, whole), latest), *latest])
        shown = found[: min(_LEAST + _EACH * len(messages), _MOST)]
        shown.sort(key=lambda fact: fact.valid_from or messages[0].at)
        return {f"f{number}": fact for number, fact in enumerate(shown, 1)}

    def learn(self, message: Message, claims: Sequence[Claim], ended: Iterable[KnownFact]) -> None:
        stated = [self.as_fact(each, message) for each in claims if each.kind == "assert" and not each.past]
        self._ended = (self._ended | set(map(identity, ended))) - set(map(identity, stated))
        self._learnt = self._holding([*self._learnt, *stated])[-_LEARNT:]

    def as_fact(self, claim: Claim, message: Message) -> KnownFact:
        rule = self._stored.vocabulary.rule(claim.predicate or "")
        sides = [claim.subject, claim.object or ""]
        subject, value = sides[::-1] if rule.inverted else sides
        return KnownFact(
            subject,
            rule.name,
            value,
            claim.scope,
            episode_ids=(message.id,),
            valid_from=claim.valid_from or message.at,
            words=message.text[slice(*claim.quote)] if claim.quote else None,
            category=claim.category,
        )

    def _holding(self, facts: Iterable[KnownFact]) -> list[KnownFact]:
        return [each for each in facts if each.predicate == ALSO_CALLED or identity(each) not in self._ended]

    def _candidates(self, lookups: Sequence[Lookup]) -> list[list[KnownFact]]:
        stored = self._stored
        if stored.candidates:
            found = stored.candidates(lookups)
        else:
            found = [[each for each in stored.facts if each.current]] * len(lookups)
        return [self._holding([*facts, *self._learnt]) for facts in found]
