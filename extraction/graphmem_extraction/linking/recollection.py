"""What a statement is held against: the store's candidates, as the batch's earlier messages left them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from graphmem.core.protocol import ALSO_CALLED, Claim, Context, KnownFact, Lookup, Message, speaker_lead
from graphmem.core.vocabulary import NOTED
from graphmem_extraction.lexicon import key, telling_stems, telling_words, tie
from graphmem_extraction.linking import places
from graphmem_extraction.stages import Reading, Statement, Triple

# Below this probability of bearing on anything earlier, a statement is only held against its own slots.
MAY_CHANGE = 0.02
_TEXT_CHARACTERS = 1000
# Of what the batch has stated, so many are found by each slot or word, by being the latest, and by vector.
_EACH, _LATEST, _NEAREST = 6, 3, 12

Identity = tuple[str, str, str, str]


def may_change(statement: Statement) -> bool:
    return statement.changes >= MAY_CHANGE or any(each.over for each in statement.triples)


def in_turn(*channels: Iterable[KnownFact]) -> list[KnownFact]:
    return list(dict.fromkeys(fact for fact in chain.from_iterable(zip_longest(*channels)) if fact))


class Recollection:
    def __init__(self, context: Context, readings: Sequence[tuple[Message, Reading]]) -> None:
        self._context, self._vocabulary = context, context.vocabulary
        self._lookups = {
            statement: self._lookup(message, statement)
            for message, reading in readings
            for statement in reading.statements
        }
        if context.candidates and self._lookups:
            found = context.candidates(list(self._lookups.values()))
            self._stored = dict(zip(self._lookups, found, strict=True))
        else:
            self._stored = {each: [fact for fact in context.facts if fact.current] for each in self._lookups}
        others = (fact for facts in self._stored.values() for fact in facts if fact.predicate == ALSO_CALLED)
        # By the key of each other name, the name that it stands for.
        self.aliases = {key(fact.object): fact.subject for fact in others}
        # What the batch has stated: in order, by slot and by word, and the vectors of the first so many.
        self._learnt: list[KnownFact] = []
        self._index: defaultdict[object, deque[KnownFact]] = defaultdict(lambda: deque(maxlen=_EACH))
        self._vectors = np.empty((0, 0), np.float32)
        self._embedded = 0
        self._ended: set[Identity] = set()
        # For each one-value slot that the batch has set, its value.
        self._settled: dict[tuple[str, str, str], str] = {}

    def _lookup(self, message: Message, statement: Statement) -> Lookup:
        triples, said = statement.triples, message.text[slice(*statement.span)][:_TEXT_CHARACTERS]
        slots = [slot for each in triples for slot in _slots(each)]
        names = [name for each in triples for name in (each.subject, each.value)]
        names += [name.partition(" ")[0] for name in names] + [message.topic or statement.speaker]
        found = Lookup(
            message.at,
            slots=tuple(dict.fromkeys(slots)),
            names=tuple(dict.fromkeys(name for name in names if name != statement.speaker)),
        )
        if not may_change(statement):
            return found
        # The write embeds the same texts, for the note, the facts and the episode.
        texts = [self._vocabulary.sentence(statement.about or statement.speaker, NOTED, said)]
        texts += [
            self._sentence(each.subject, each.predicate, each.value, each.scope) for each in triples[:2]
        ]
        texts += [speaker_lead(message.speaker) + message.text] * (len(message.text) <= _TEXT_CHARACTERS)
        return replace(found, texts=tuple(dict.fromkeys(texts)), words=tuple(telling_words(said)))

    def _sentence(self, subject: str, predicate: str, value: str, scope: str | None) -> str:
        return self._vocabulary.sentence(subject, self._vocabulary.rule(predicate).name, value, scope)

    def around(self, statement: Statement) -> list[KnownFact]:
        """The facts and notes that hold and may matter to it. Each way of finding one takes its turn."""
        lookup = self._lookups[statement]
        slots = [
            (self._key(subject), self._vocabulary.rule(predicate).name) for subject, predicate in lookup.slots
        ]
        said = telling_stems(" ".join([*lookup.words, *lookup.names]))
        learnt = [fact for each in (*slots, *said) for fact in self._index.get(each, ())]
        stored = [fact for fact in self._stored[statement] if fact.predicate != ALSO_CALLED]
        found = {self._identity(fact): fact for fact in (*stored, *learnt, *self._nearest_learnt(lookup))}
        facts = [
            replace(fact, subject=self.aliases.get(key(fact.subject), fact.subject))
            for identity, fact in reversed(found.items())
            if identity not in self._ended
            and self._settled.get((*identity[:2], identity[3]), identity[2]) == identity[2]
        ]
        if statement.about:
            # "Status: done" under one heading says nothing of what stands under another.
            named = {self._key(name) for name in lookup.names}
            facts = [
                fact for fact in facts if key(fact.subject) in named or telling_stems(fact.subject) <= said
            ]
        shared = {fact: len(_stems(fact) & said) / len(_stems(fact) or "-") ** 0.5 for fact in facts}
        nearest = sorted(facts, key=lambda fact: -(fact.closeness or 0))
        return in_turn(
            (fact for slot in slots for fact in facts if (key(fact.subject), fact.predicate) == slot),
            sorted(filter(shared.get, facts), key=lambda fact: -shared[fact]),
            nearest[::2],
            nearest[1::2],
        )

    def _nearest_learnt(self, lookup: Lookup) -> list[KnownFact]:
        embed, learnt = self._context.embed, self._learnt
        if not (lookup.texts and learnt):
            return []
        if embed is None:
            return learnt[-_NEAREST:]
        if fresh := learnt[self._embedded :]:
            vectors = embed(
                [self._sentence(each.subject, each.predicate, each.object, each.scope) for each in fresh]
            )
            if len(learnt) > len(self._vectors):
                self._vectors = np.resize(self._vectors, (2 * len(learnt), vectors.shape[1]))
            self._vectors[self._embedded : len(learnt)], self._embedded = vectors, len(learnt)
        cosines = (self._vectors[: len(learnt)] @ embed(lookup.texts).T).max(axis=1)
        places = [*range(len(learnt))[-_LATEST:], *np.argsort(-cosines)[:_NEAREST]]
        return [replace(learnt[place], closeness=float(cosines[place])) for place in sorted(places)]

    def learn(self, claim: Claim, message: Message) -> None:
        if claim.kind == "alias":
            other = key(claim.object or "")
            # A first name that is read as short for a second person stands for neither.
            rival = key(claim.subject).startswith(f"{other} ") and other in self.aliases
            self.aliases[other] = (claim.object or "") if rival else self.aliases.get(other, claim.subject)
            return
        if not (claim.predicate and claim.object) or claim.past or claim.kind == "follow":
            return
        rule = self._vocabulary.rule(claim.predicate)
        fact = KnownFact(
            claim.subject,
            rule.name,
            claim.object,
            claim.scope,
            episode_ids=(message.id,),
            valid_from=claim.valid_from or message.at,
            words=message.text[slice(*claim.quote)] if claim.quote else None,
            category=claim.category,
        )
        identity = self._identity(fact)
        if claim.replaces:
            self._ended.add(self._identity(replace(fact, object=claim.replaces)))
        if claim.kind != "assert":
            self._ended.add(identity)
            return
        self._ended.discard(identity)
        self._ended |= {(identity[0], opposite, *identity[2:]) for opposite in rule.opposites}
        self._learnt.append(fact)
        for each in (identity[:2], *_stems(fact)):
            self._index[each].append(fact)
        if rule.one and (claim.valid_from or message.at) <= message.at:
            self._settled[(*identity[:2], identity[3])] = identity[2]

    def _key(self, name: str) -> str:
        return key(self.aliases.get(key(name), name))

    def _identity(self, fact: KnownFact) -> Identity:
        return self._key(fact.subject), fact.predicate, key(fact.object), key(fact.scope or "")


def _slots(triple: Triple) -> list[tuple[str, str]]:
    """Its own, those that it may have instead, and those that say who its subject is or in which country."""
    owner, _, noun = triple.subject.rpartition("'s ")
    ties = [(owner, f"has_{noun}"), (owner, f"{noun}_is")] if owner and tie(noun) else []
    wider = [places.WIDER] * (triple.predicate == "lives_in")
    return [*((triple.subject, each) for each in (triple.predicate, *triple.alternatives, *wider)), *ties]


def _stems(fact: KnownFact) -> frozenset[str]:
    subject = "" if fact.subject in ("user", "we") else fact.subject.removeprefix("user's ")
    predicate = "" if fact.predicate == NOTED else fact.predicate
    return telling_stems(f"{subject} {predicate} {fact.object} {fact.scope or ''}")
