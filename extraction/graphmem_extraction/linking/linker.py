"""The trained linker: which stored facts a message confirms, replaces, ends or corrects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from graphmem.core.protocol import KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.values import kinds, same_thing, shape, stems, terms
from graphmem_extraction.linking.comparison import Encounter, compare, features
from graphmem_extraction.networks import heads, outputs
from graphmem_extraction.networks.session import Floats
from graphmem_extraction.stages import Excerpt, Link, Reading, Span, Statement, Timing, Verdict, overlap

# Below these it abstains. A wrongly ended fact is worse than a stale one.
CHANGES, _CONFIRMS, _CORRECTS = 0.72, 0.6, 0.6
_EXCERPTS = 40


def verdicts(figures: Floats) -> Floats:
    """The probability of each of `outputs.VERDICTS`."""
    return heads.softmax(heads.linear(figures, "verdict", "linker"))


class TrainedLinker:
    def link(
        self, message: Message, reading: Reading, candidates: Sequence[KnownFact], vocabulary: Vocabulary
    ) -> list[Link]:
        links: dict[KnownFact, Link] = {}
        for pair, figures in comparisons(message, reading, candidates, vocabulary):
            link = _decided(pair, verdicts(figures), message)
            if link and (pair.fact not in links or link.verdict != "confirms"):
                links[pair.fact] = link
        return [link for link in links.values() if not _is_outbid(link, list(links.values()), message)]


def _is_outbid(link: Link, links: Sequence[Link], message: Message) -> bool:
    """A fact that the message does not name gives way to one that it names, or to a likelier rival."""
    said, fact = stems(message.text), link.fact
    if link.verdict == "confirms" or stems(fact.object) <= said:
        return False
    others = [
        each for each in links if each.verdict != "confirms" and not same_thing(each.fact.object, fact.object)
    ]
    siblings = (
        each.fact
        for each in others
        if (each.fact.subject, each.fact.predicate) == (fact.subject, fact.predicate)
    )
    if any(stems(each.object) <= said for each in siblings):
        return True
    rivals = (each for each in others if link.statement and each.statement == link.statement)
    return stems(fact.object).isdisjoint(said) and any(each.probability > link.probability for each in rivals)


def comparisons(
    message: Message, reading: Reading, candidates: Sequence[KnownFact], vocabulary: Vocabulary
) -> Iterator[tuple[Encounter, Floats]]:
    """Of a long text, only the excerpts that are likeliest to change something are compared."""
    likeliest = sorted(reading.excerpts, key=lambda each: -each.changes)[:_EXCERPTS]
    for excerpt in sorted(likeliest, key=lambda each: each.span) if candidates else ():
        statements = [each for each in reading.statements if overlap(each.span, excerpt.span)]
        pairs = list(compare(message, excerpt, statements, candidates, vocabulary))
        yield from ((pair, features(pair, pairs, message, vocabulary)) for pair in pairs)


def _decided(pair: Encounter, shares: Floats, message: Message) -> Link | None:
    chance = dict(zip(outputs.VERDICTS, map(float, shares), strict=True))
    if chance["confirms"] >= _CONFIRMS:
        return Link(pair.fact, "confirms", chance["confirms"], pair.echo) if pair.echo else None
    change = chance["replaces"] + chance["ends"] + chance["corrects"]
    if pair.successor and re.search(
        rf"\b(?:instead of|in place of) {re.escape(pair.fact.object)}\b", message.text, re.I
    ):
        change = max(change, pair.successor.confidence)
        chance["replaces"] = change
    if change < CHANGES or pair.excerpt.disowned or _stands_beside(pair, message):
        return None
    wrong = chance["corrects"] >= _CORRECTS * change
    successor = pair.successor or _from_pointer(pair, change)
    if not wrong and chance["ends"] > 3 * chance["replaces"]:
        successor = None
    verdict = "corrects" if wrong else "replaces" if successor else "ends"
    span, timing = _cue(pair, message)
    return Link(pair.fact, cast(Verdict, verdict), change, successor, span, timing)


def _stands_beside(pair: Encounter, message: Message) -> bool:
    """Some new values take no old one's place, unless the message names that one."""
    new = pair.successor
    if new is None or not stems(pair.fact.object).isdisjoint(stems(message.text)):
        return False
    sorts = kinds(pair.fact.object), kinds(new.value)
    other_tool = all(each & words("kinds.tools") for each in sorts) and sorts[0].isdisjoint(sorts[1])
    added = not words("grammar.adding").isdisjoint(terms(message.text[slice(*new.span or (0, 0))]))
    elsewhere = bool(new.scope and pair.fact.scope) and stems(new.scope or "").isdisjoint(
        stems(pair.fact.scope or "")
    )
    return (
        other_tool
        or added
        or elsewhere
        or (pair.fact.predicate in words("predicates.gathering") and not new.new)
    )


def _from_pointer(pair: Encounter, probability: float) -> Statement | None:
    """The next value, where the reader made no statement of it: "rent went up to 950"."""
    fact, pointed = pair.fact, pair.pointed
    if not (pointed and pointed.span and pointed.probability >= 0.6 and any(map(str.isalnum, pointed.text))):
        return None
    if (
        same_thing(pointed.text, fact.object)
        or stems(pointed.text) <= stems(fact.subject)
        or (shape(pointed.text) == "word") != (shape(fact.object) == "word")
    ):
        return None
    span, timing = _clause_at(pointed.span, pair.excerpt)
    found = Statement(
        fact.subject, fact.predicate, pointed.text, fact.scope, new=True, value_span=pointed.span
    )
    return replace(
        found, timing=timing, span=span or pointed.span, confidence=probability * pointed.probability
    )


def _cue(pair: Encounter, message: Message) -> tuple[Span, Timing]:
    """The clause that names what ended, or else the one with a date, or else the whole excerpt."""
    about = stems(f"{pair.fact.object} {pair.fact.scope or ''}")
    clauses = pair.excerpt.timings
    naming = [each for each in clauses if about & stems(message.text[slice(*each[0])])]
    dated = [each for each in clauses if each[1].valid_from and each[1].valid_from <= message.at]
    return naming[0] if naming else dated[0] if len(dated) == 1 else (pair.excerpt.span, Timing())


def _clause_at(span: Span, excerpt: Excerpt) -> tuple[Span | None, Timing]:
    return next(
        (each for each in excerpt.timings if each[0][0] <= span[0] and span[1] <= each[0][1]),
        (None, Timing()),
    )
