"""One stored fact beside one message: the network's view of the pair, and what the linker weighs with it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphmem.core.protocol import KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.values import key, kinds, same_thing, shape, stems, terms
from graphmem_extraction.keeping.evidence import log_odds
from graphmem_extraction.networks import heads
from graphmem_extraction.networks.layout import encoded
from graphmem_extraction.networks.pieces import fact_pieces, message_pieces
from graphmem_extraction.networks.session import Floats, states_of
from graphmem_extraction.reading.quotes import Quote, quote
from graphmem_extraction.stages import Excerpt, Statement, overlap

_LONGEST_VALUE = 10


@dataclass(frozen=True, slots=True)
class Encounter:
    fact: KnownFact
    excerpt: Excerpt
    # The network's probability for each of `outputs.VERDICTS`, and its pick for the next value.
    verdicts: Floats
    pointed: Quote | None
    # The statements that name the fact's own value, and that would take its place.
    echo: Statement | None
    successor: Statement | None

    @property
    def change(self) -> float:
        return float(self.verdicts[2:].sum())


def compare(
    message: Message,
    excerpt: Excerpt,
    statements: Sequence[Statement],
    facts: Sequence[KnownFact],
    vocabulary: Vocabulary,
) -> Iterator[Encounter]:
    """One pass of the network serves all the facts."""
    text = message.text[slice(*excerpt.span)]
    pieces = message_pieces(text, excerpt.before)
    shown = [
        fact_pieces(
            _as_said(each.subject, excerpt.speaker, message.topic), each.predicate, each.object, each.scope
        )
        for each in facts
    ]
    ends = np.cumsum([len(pieces), *map(len, shown)])
    said, *stored, _ = np.split(states_of(encoded(pieces, shown)), ends)
    for fact, scores in zip(facts, heads.fact_scores(said, stored), strict=True):
        span, probability = heads.likeliest_span(scores.new, _LONGEST_VALUE)
        pointed = span and quote(pieces, span, text, excerpt.before, excerpt.span[0], probability)
        echoes = (each for each in statements if same_thing(each.value, fact.object))
        echo = max(
            echoes,
            key=lambda each: (key(each.value) == key(fact.object), key(each.subject) == key(fact.subject)),
            default=None,
        )
        yield Encounter(
            fact, excerpt, scores.verdicts, pointed, echo, _successor(fact, pointed, statements, vocabulary)
        )


def _as_said(subject: str, speaker: str, topic: str | None) -> str:
    """As the speaker would put it: "I", and "sister" for their sister. A note leaves its topic unsaid."""
    return (
        "I"
        if key(subject) in (key(speaker), "we", key(topic or ""))
        else subject.removeprefix(f"{speaker}'s ")
    )


def in_slot(statement: Statement, fact: KnownFact, vocabulary: Vocabulary) -> bool:
    return (
        key(statement.subject) == key(fact.subject)
        and vocabulary.rule(statement.predicate).name == fact.predicate
    )


def _successor(
    fact: KnownFact, pointed: Quote | None, statements: Sequence[Statement], vocabulary: Vocabulary
) -> Statement | None:
    def rank(each: Statement) -> tuple[bool, bool, float]:
        at_pointer = bool(pointed and overlap(pointed.span, each.value_span))
        return at_pointer, in_slot(each, fact, vocabulary), each.new + each.confidence

    fresh = [
        each
        for each in statements
        if not (each.over or each.timing.past or stems(each.value) <= stems(fact.subject))
        and not (key(each.value) == key(fact.object) and in_slot(each, fact, vocabulary))
    ]
    best = max(fresh, key=rank, default=None)
    return (
        best
        if best and (any(rank(best)[:2]) or (best.new and not (pointed and pointed.probability > 0.6)))
        else None
    )


def features(
    pair: Encounter, others: Sequence[Encounter], message: Message, vocabulary: Vocabulary
) -> Floats:
    """The shipped weights are for these figures in this order."""
    fact, echo, new = pair.fact, pair.echo, pair.successor
    said = stems(message.text[slice(*pair.excerpt.span)])
    own = _as_said(fact.subject, pair.excerpt.speaker, message.topic)
    named = len(stems(fact.object) & said) / max(len(stems(fact.object)), 1)
    rival = max((each.change for each in others if each is not pair), default=0.0)
    # How much better another fact that seems to change fits the message's words, part by part.
    fits = _fit(pair, message)
    rivals = [_fit(each, message) for each in others if each is not pair and each.change > 0.3]
    outdone = np.maximum(np.max(rivals, axis=0) - fits, 0) if rivals else np.zeros(len(fits))
    slot = bool(new and in_slot(new, fact, vocabulary))
    one = vocabulary.rule(fact.predicate).one
    scopes = bool(new and new.scope and fact.scope)
    figures = (
        *(math.log(max(float(each), 0.002)) for each in pair.verdicts),
        log_odds(pair.change),
        log_odds(pair.excerpt.changes) / 2,
        max(0.0, rival - pair.change) * 3,
        max(0.0, rival - pair.change) * 3 * (named == 0),
        named,
        named == 1,
        *outdone,
        fits[3],
        bool(
            new
            and any(
                each is not pair and each.successor is new and each.change > pair.change for each in others
            )
        ),
        not words("grammar.adding").isdisjoint(terms(message.text[slice(*pair.excerpt.span)])),
        own == "I",
        own != "I" and stems(own).isdisjoint(said),
        bool(fact.scope and stems(fact.scope) & said),
        one,
        fact.predicate in pair.excerpt.touches,
        fact.predicate.startswith(("plans_to", "considering", "wants")),
        pair.pointed.probability if pair.pointed else 0,
        *(_of_echo(echo, fact, vocabulary) if echo else [0] * 4),
        bool(new),
        bool(new and new.new),
        bool(new and key(new.subject) != key(fact.subject) and own == "I"),
        slot,
        slot
        and bool(new and new.new)
        and not any(new and each is not pair and in_slot(new, each.fact, vocabulary) for each in others),
        not slot and any(new and in_slot(new, each.fact, vocabulary) for each in others),
        bool(new) and not slot and _are_specific(fact.predicate, new.predicate if new else "", vocabulary),
        bool(new and not new.new) and not one and named == 0,
        not new and fits[:4].sum() == 0,
        fact.predicate in words("predicates.broad") and fits[:3].sum() + fits[5] == 0,
        slot and one and bool(new and key(new.scope or "") == key(fact.scope or "")),
        bool(new and kinds(new.value) & kinds(fact.object)),
        bool(new and kinds(new.value) and kinds(fact.object) and not kinds(new.value) & kinds(fact.object)),
        bool(new and shape(new.value) != shape(fact.object)),
        scopes and bool(new and stems(new.scope or "").isdisjoint(stems(fact.scope or ""))),
        bool(new and (new.brief or new.predicate.startswith(("plans_to", "considering", "wants")))),
    )
    return np.array(figures, np.float32)


def _are_specific(one: str, other: str, vocabulary: Vocabulary) -> bool:
    return all(each in vocabulary and each not in words("predicates.broad") for each in (one, other))


def _fit(pair: Encounter, message: Message) -> Floats:
    """How much of the fact's value, subject, scope and predicate is said, and what fits the new value."""
    fact, new = pair.fact, pair.successor
    said = stems(message.text[slice(*pair.excerpt.span)])
    subject = _as_said(fact.subject, pair.excerpt.speaker, message.topic)
    parts = (
        fact.object,
        "" if subject == "I" else subject,
        fact.scope or "",
        fact.predicate.replace("_", " "),
    )
    shares = [len(stems(part) & said) / max(len(stems(part)), 1) for part in parts]
    about = bool(new and key(new.subject) == key(fact.subject))
    return np.array([*shares, about, bool(new and kinds(new.value) & kinds(fact.object))], np.float32)


def _of_echo(echo: Statement, fact: KnownFact, vocabulary: Vocabulary) -> tuple[bool, ...]:
    same_subject, same_slot = key(echo.subject) == key(fact.subject), in_slot(echo, fact, vocabulary)
    gone = echo.over or echo.timing.past
    return (
        same_subject and gone,
        same_slot and not gone,
        same_subject and not (same_slot or gone),
        not same_subject,
    )
