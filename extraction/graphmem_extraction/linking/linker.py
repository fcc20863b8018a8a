"""The default linker: the network weighs each statement against each of its candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from graphmem.core.protocol import KnownFact, Message
from graphmem.core.vocabulary import NOTED, Vocabulary
from graphmem_extraction import decoding, network
from graphmem_extraction.decoding import Weighing
from graphmem_extraction.lexicon import key, listed, same_thing, telling_stems
from graphmem_extraction.linking.recollection import may_change
from graphmem_extraction.stages import CHANGES, Candidates, Link, Reading, Statement, Triple, Verdict, overlap

# A statement is weighed against many candidates if it is likely to change something, and else against few.
_LIKELY, _MANY, _FEW = 0.6, 16, 4
# The probability of a change at which a fact ends: any fact, a note, and one of home, work or health.
_ENDS = (0.7, 0.78, 0.88)
# The same where the statement has another value with that predicate.
_ENDS_BY_ANOTHER = (0.5, 0.65, 0.75)
# The same where a triple says so too: the value is over, or a one-value slot has another.
_ENDS_AS_STATED = (0.2, 0.3, 0.3)
_FOLLOWS, _CONFIRMS, _SUCCEEDS = 0.5, 0.6, 0.6
_MOST_FOLLOWED = 2


@dataclass(frozen=True, slots=True, eq=False)
class Pair:
    statement: Statement
    fact: KnownFact
    weighing: Weighing
    # The statement's triple that would end the fact if it were stored.
    rival: Triple | None

    @property
    def change(self) -> float:
        """The verdicts take for granted that the words are a statement at all."""
        return self.statement.confidence * sum(self.weighing.verdicts[each] for each in CHANGES)

    @property
    def bar(self) -> float:
        # A note may say several things, and one that is only followed is still shown with its news.
        note = self.fact.predicate == NOTED and self.fact.category != "task"
        guarded = 2 if self.fact.predicate in listed("guarded") else int(note)
        if self.rival:
            return _ENDS_AS_STATED[guarded]
        stated = (each.predicate for each in self.statement.triples if each.is_sure and each.holds)
        return (_ENDS_BY_ANOTHER if self.fact.predicate in stated else _ENDS)[guarded]


class TrainedLinker:
    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> list[Link]:
        return links(message, weighed(message, candidates, vocabulary), vocabulary)


def displaces(triple: Triple, fact: KnownFact, vocabulary: Vocabulary) -> bool:
    """Whether it has another value for the fact's slot, which holds one."""
    rule = vocabulary.rule(triple.predicate)
    slot = (key(triple.subject), rule.name, key(triple.scope or ""))
    same_slot = slot == (key(fact.subject), fact.predicate, key(fact.scope or ""))
    return rule.one and same_slot and triple.holds and key(triple.value) != key(fact.object)


def rival_of(statement: Statement, fact: KnownFact, vocabulary: Vocabulary) -> Triple | None:
    for triple in (each for each in statement.triples if each.is_sure and fact.predicate != NOTED):
        # "We dropped Express" is said of whatever is built with it.
        own = key(triple.subject) == key(fact.subject) or fact.predicate in listed("shared")
        named = own and same_thing(triple.value, fact.object)
        if displaces(triple, fact, vocabulary) or (triple.over and named):
            return triple
    return None


def weighed(message: Message, candidates: Candidates, vocabulary: Vocabulary) -> list[Pair]:
    chosen = []
    for statement, facts in candidates.items():
        most = _MANY if statement.changes >= _LIKELY else _FEW if may_change(statement) else 0
        rivals = (rival_of(statement, fact, vocabulary) for fact in facts)
        chosen += [
            (statement, fact, rival)
            for place, (fact, rival) in enumerate(zip(facts, rivals, strict=True))
            if rival or place < most
        ]
    pieces = [
        network.pair_pieces(
            fact,
            statement.about or statement.speaker,
            message.text,
            statement.span,
            statement.before.text if statement.before else "",
        )
        for statement, fact, _ in chosen
    ]
    weighings = map(decoding.weighing, pieces, network.NETWORK.run(pieces, network.LINKING))
    return [Pair(*each[:2], weighing, each[2]) for each, weighing in zip(chosen, weighings, strict=True)]


def links(message: Message, pairs: Sequence[Pair], vocabulary: Vocabulary) -> list[Link]:
    found = [(pair, link) for pair in pairs if (link := _link(message, pair, vocabulary))]
    return [
        link
        for _, own in groupby(found, key=lambda each: each[0].statement)
        for link in _chosen(message, list(own))
    ]


def _chosen(message: Message, found: Sequence[tuple[Pair, Link]]) -> Iterator[Link]:
    """The network weighs each pair alone, so one statement can seem to change several things that are alike.

    It changes those that it names, or else the likeliest. It only follows the rest.
    """
    said = telling_stems(message.text[slice(*found[0][0].statement.span)])

    def is_named(pair: Pair) -> bool:
        return bool(pair.rival) or (pair.fact.predicate != NOTED and telling_stems(pair.fact.object) <= said)

    changed = [pair for pair, link in found if link.verdict in CHANGES]
    changed.sort(key=lambda pair: (is_named(pair), pair.change), reverse=True)
    meant = [pair for pair in changed if pair is changed[0] or is_named(pair)]
    # A note and the one changed fact that has its words go together.
    meant += [pair for pair in changed if pair.fact.object in [each.fact.words for each in meant]]
    for note in [each.fact.object for each in meant if each.fact.predicate == NOTED]:
        stated = [pair for pair in changed if pair.fact.predicate != NOTED and pair.fact.words == note]
        meant += stated * (len(stated) == 1)
    followed = 0
    for pair, link in sorted(found, key=lambda each: -each[1].probability):
        if pair in meant or pair.rival or link.verdict == "confirms":
            yield link
        elif (followed := followed + 1) <= _MOST_FOLLOWED:
            yield Link(link.statement, link.fact, "follows", link.probability)


def _link(message: Message, pair: Pair, vocabulary: Vocabulary) -> Link | None:
    statement, fact, verdicts, rival = pair.statement, pair.fact, pair.weighing.verdicts, pair.rival
    stated = [each for each in statement.triples if each.is_sure and each.holds]
    if any(_restates(each, fact, vocabulary) for each in stated):
        return None
    by_schema = rival and rival.holds and (statement.trusted or _is_the_callers_rule(fact, vocabulary))
    if pair.change >= pair.bar or by_schema:
        # Taking a fact back erases it from history too, so that needs a clear lead.
        verdict: Verdict = "corrects" if verdicts["corrects"] > 0.6 else "replaces"
        successor = rival if rival and rival.holds else _successor(message, pair)
        return Link(
            statement, fact, verdict if successor or verdict == "corrects" else "ends", pair.change, successor
        )
    repeated = next((each for each in stated if each is rival or same_thing(each.value, fact.object)), None)
    if verdicts["confirms"] >= _CONFIRMS and repeated and fact.predicate != NOTED:
        return Link(statement, fact, "confirms", verdicts["confirms"], repeated)
    related = 1 - verdicts["unrelated"]
    return Link(statement, fact, "follows", related) if rival or related >= _FOLLOWS else None


def _restates(triple: Triple, fact: KnownFact, vocabulary: Vocabulary) -> bool:
    said = (triple.subject, vocabulary.rule(triple.predicate).name, triple.value, triple.scope or "")
    return [*map(key, said)] == [*map(key, (fact.subject, fact.predicate, fact.object, fact.scope or ""))]


def _is_the_callers_rule(fact: KnownFact, vocabulary: Vocabulary) -> bool:
    """Whether it is a schema that gives the slot one value."""
    return fact.predicate in vocabulary.own or vocabulary.default_cardinality == "one"


def _successor(message: Message, pair: Pair) -> Triple | None:
    """The words that the network puts in the fact's slot, however the statement is worded."""
    span, fact = pair.weighing.successor, pair.fact
    if not span or fact.predicate == NOTED or pair.weighing.successor_probability < _SUCCEEDS:
        return None
    confidence = round(pair.change * pair.weighing.successor_probability, 3)
    marked = next((each for each in pair.statement.triples if overlap(each.value_span, span)), None)
    found = marked or Triple(fact.subject, fact.predicate, message.text[slice(*span)], value_span=span)
    if not found.holds or key(found.value) in (key(fact.object), key(fact.subject), *listed("pronouns")):
        return None
    return found if found.is_sure and marked else replace(found, confidence=max(confidence, 0.5))
