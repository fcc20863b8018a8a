"""What a message is held against: the store's candidates, as the batch's earlier messages left them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from graphmem.core.protocol import ALSO_CALLED, Claim, Context, KnownFact, Lookup, Message, speaker_lead
from graphmem.core.vocabulary import predicate_name
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.prose import function_words
from graphmem_extraction.english.values import alternatives, key, kinds, stems, terms
from graphmem_extraction.keeping.keeper import is_kept
from graphmem_extraction.reading.referents import tie
from graphmem_extraction.stages import Reading, Statement

# A message with a lower chance of changing anything is only held against the slots that it states.
_MAY_CHANGE = 0.01
# As many as the linker is shown, whatever the size of the store.
_CANDIDATES = 14
_STATEMENTS, _TEXTS, _TEXT_CHARACTERS = 40, 3, 1000

Identity = tuple[str, str, str, str]


def may_change(reading: Reading) -> bool:
    return reading.changes >= _MAY_CHANGE or any(each.new or each.over for each in reading.statements)


class Recollection:
    def __init__(self, context: Context, readings: Sequence[tuple[Message, Reading]]) -> None:
        self._context, self._vocabulary = context, context.vocabulary
        lookups = {
            message.id: found for message, reading in readings if (found := self._lookup(message, reading))
        }
        self._lookups = lookups
        if context.candidates:
            self._stored = dict(zip(lookups, context.candidates(list(lookups.values())), strict=True))
        else:
            self._stored = dict.fromkeys(lookups, tuple(fact for fact in context.facts if fact.current))
        self._learnt: dict[Identity, KnownFact] = {}
        self._ended: set[Identity] = set()
        # For each one-value slot that the batch has set, its value.
        self._settled: dict[tuple[str, str, str], str] = {}
        others = (fact for facts in self._stored.values() for fact in facts if fact.predicate == ALSO_CALLED)
        # By the key of each other name, the name that it stands for.
        self.aliases = {key(fact.object): fact.subject for fact in others}

    def _lookup(self, message: Message, reading: Reading) -> Lookup | None:
        changing = may_change(reading)
        statements = [each for each in reading.statements if changing or is_kept(each)][:_STATEMENTS]
        if not (changing or statements):
            return None
        slots = [slot for each in statements for slot in _slots(each)]
        names = [name for each in statements for name in (each.subject, each.value)]
        names = [each for name in names for each in (name, name.partition(" ")[0]) if each != message.speaker]
        if not changing:
            return Lookup(message.at, slots=tuple(dict.fromkeys(slots)), names=tuple(dict.fromkeys(names)))
        for excerpt in reading.excerpts[:_STATEMENTS]:
            slots += [
                (owner, predicate) for predicate in excerpt.touches for owner in (excerpt.speaker, "we")
            ]
        said = (
            " ".join(message.text[slice(*each.span)] for each in reading.excerpts)[:_TEXT_CHARACTERS]
            or message.text[:_TEXT_CHARACTERS]
        )
        fresh = sorted((each for each in statements if not each.over), key=lambda each: -each.confidence)
        texts = [self._sentence(each) for each in fresh[: _TEXTS - 1]]
        telling = [term for term in terms(said) if term not in function_words()]
        # As the episode itself is embedded, so that one vector serves both.
        whole = speaker_lead(message.speaker) + (
            message.text if len(message.text) <= _TEXT_CHARACTERS else said
        )
        return Lookup(
            message.at,
            (whole, *texts),
            (*telling, *(other for each in fresh for other in alternatives(each.value))),
            tuple(dict.fromkeys(slots)),
            tuple(dict.fromkeys([*names, *reading.mentions[:_STATEMENTS], *filter(None, [message.topic])])),
        )

    def _sentence(self, fact: Statement | KnownFact) -> str:
        value = fact.value if isinstance(fact, Statement) else fact.object
        return self._vocabulary.sentence(
            fact.subject, self._vocabulary.rule(fact.predicate).name, value, fact.scope
        )

    def around(self, message: Message) -> list[KnownFact]:
        """All that is known to hold and may matter to the message, oldest first."""
        if message.id not in self._lookups:
            return []
        facts = {
            self._identity(fact): fact for fact in self._stored[message.id] if fact.predicate != ALSO_CALLED
        } | self._learnt
        return [
            replace(fact, subject=self.aliases.get(key(fact.subject), fact.subject))
            for identity, fact in facts.items()
            if identity not in self._ended
            and self._settled.get((*identity[:2], identity[3]), identity[2]) == identity[2]
        ]

    def shortlist(self, message: Message, reading: Reading, facts: Sequence[KnownFact]) -> list[KnownFact]:
        """Each way of finding a fact takes its turn, so that none crowds out the others."""
        latest = facts[::-1]
        name = self._vocabulary.rule
        slots = {(key(each.subject), name(each.predicate).name) for each in reading.statements}
        stated = [fact for fact in latest if (key(fact.subject), fact.predicate) in slots]
        values = [stems(each.value) for each in reading.statements]
        if not may_change(reading):
            if all(each.evidence is None for each in reading.statements) and not reading.changes:
                # The rules read it, and the schema says what it replaces.
                return []
            one = (fact for fact in stated if name(fact.predicate).one)
            return _in_turn(
                one, (fact for fact in latest if any(stems(fact.object) & each for each in values))
            )[:4]
        said = stems(
            " ".join([*(message.text[slice(*each.span)] for each in reading.excerpts), message.topic or ""])
        )
        sorts = {kind for each in reading.statements for kind in kinds(each.value)}
        touches = [predicate for excerpt in reading.excerpts for predicate in excerpt.touches]
        by_slot = [
            [fact for fact in latest if fact.predicate == predicate] for predicate in dict.fromkeys(touches)
        ]
        return _in_turn(
            _best(latest, lambda fact: len(stems(fact.object) & said) / max(len(stems(fact.object)), 1)),
            _best(latest, lambda fact: len(_aspect(fact) & said)),
            (
                fact
                for fact in latest
                if kinds(fact.object) & (sorts | {kind for kind in kinds(fact.object) if stems(kind) <= said})
            ),
            stated,
            _in_turn(*by_slot),
            self._nearest(message, latest),
            latest if len(latest) <= _CANDIDATES else (),
        )[:_CANDIDATES]

    def _nearest(self, message: Message, facts: Sequence[KnownFact]) -> list[KnownFact]:
        texts, embed = self._lookups[message.id].texts, self._context.embed
        closeness = {fact: fact.closeness for fact in facts if fact.closeness is not None}
        unstored = [fact for fact in facts if fact.id is None]
        if embed and texts and unstored and len(facts) > _CANDIDATES:
            cosines = (embed([self._sentence(fact) for fact in unstored]) @ embed(texts).T).max(axis=1)
            closeness |= dict(zip(unstored, map(float, cosines), strict=True))
        return sorted(closeness, key=lambda fact: -closeness[fact])

    def learn(self, claim: Claim, message: Message) -> None:
        if claim.kind == "alias":
            other = key(claim.object or "")
            # A first name that is read as short for a second person stands for neither.
            rival = key(claim.subject).startswith(f"{other} ") and other in self.aliases
            self.aliases[other] = (claim.object or "") if rival else self.aliases.get(other, claim.subject)
            return
        if not (claim.predicate and claim.object) or claim.past:
            return
        rule = self._vocabulary.rule(claim.predicate)
        fact = KnownFact(
            claim.subject,
            rule.name,
            claim.object,
            claim.scope,
            True,
            (message.id,),
            valid_from=claim.valid_from or message.at,
        )
        identity = self._identity(fact)
        if claim.replaces:
            self._ended.add(self._identity(replace(fact, object=claim.replaces)))
        if claim.kind != "assert":
            self._ended.add(identity)
            return
        self._ended -= {identity}
        self._ended |= {(identity[0], opposite, *identity[2:]) for opposite in rule.opposites}
        self._learnt.pop(identity, None)
        self._learnt[identity] = fact
        if rule.one and (claim.valid_from or message.at) <= message.at:
            self._settled[(*identity[:2], identity[3])] = identity[2]

    def _identity(self, fact: KnownFact) -> Identity:
        subject = self.aliases.get(key(fact.subject), fact.subject)
        return key(subject), fact.predicate, key(fact.object), key(fact.scope or "")


def tie_predicates(noun: str) -> list[str]:
    """The predicates under which somebody's "sister" or "dentist" is stored."""
    name = predicate_name(noun)
    return [f"{name}_is"] if tie(noun) in words("nouns.roles") else [f"has_{name}"]


def _slots(statement: Statement) -> list[tuple[str, str]]:
    """Its own slot, and those that say who its subject is, or in which country."""
    owner, _, noun = statement.subject.rpartition("'s ")
    ties = [(owner, each) for each in tie_predicates(noun)] if owner and tie(noun) else []
    wider = [(statement.subject, "lives_in_country")] if statement.predicate == "lives_in" else []
    return [(statement.subject, statement.predicate), *ties, *wider]


def _aspect(fact: KnownFact) -> frozenset[str]:
    """The words that name its slot."""
    subject = "" if fact.subject in ("user", "we") else fact.subject.removeprefix("user's ")
    return stems(f"{subject} {fact.predicate.replace('_', ' ')} {fact.scope or ''}") - function_words()


def _best(facts: Sequence[KnownFact], score: Callable[[KnownFact], float]) -> list[KnownFact]:
    return sorted((fact for fact in facts if score(fact)), key=lambda fact: -score(fact))


def _in_turn(*channels: Iterable[KnownFact]) -> list[KnownFact]:
    return list(dict.fromkeys(fact for fact in chain.from_iterable(zip_longest(*channels)) if fact))
