"""From a statement and its links to the claims that are logged: facts where it is sure, and else a note."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import NOTED, Vocabulary
from graphmem.text.dates import is_time
from graphmem_extraction.lexicon import key, listed, same_thing, telling_stems
from graphmem_extraction.linking import identity, places
from graphmem_extraction.linking.linker import displaces
from graphmem_extraction.stages import CHANGES, Link, Span, Statement, Timing, Triple, overlap
from graphmem_extraction.wording import denied

_VITAL, _ENDED = 0.95, 0.4
_KINDS = {"follows": "follow", "corrects": "retract", "replaces": "stop", "ends": "stop"}
_LITERAL = re.compile(r"[~+($\u20ac\u00a3\u00a5]*\d.*|\S+@\S+|https?://\S+")


@dataclass(frozen=True, slots=True)
class ClaimWriter:
    """`facts` are all that are known around the statement."""

    message: Message
    statement: Statement
    facts: Sequence[KnownFact]
    # By the key of each other name, the name that it stands for.
    known_as: Mapping[str, str]
    vocabulary: Vocabulary

    def claims(self, links: Sequence[Link]) -> list[Claim]:
        statement = self.statement
        links = sorted(
            (each for each in links if not self._is_nested(each)), key=lambda each: -each.probability
        )
        gone = [each.fact for each in links if each.verdict in CHANGES]
        # By each triple that takes a stored fact's slot or repeats it, the link to that fact.
        placed = {each.successor: each for each in reversed(links) if each.successor and self._fits(each)}
        sure = [each for each in statement.triples if each.is_sure]
        free = [
            each
            for each in sure
            if not any(each is own or overlap(each.value_span, own.value_span) for own in placed)
        ]
        kept = [each for each in free if not self._is_a_guess(each, links)]
        stated = [self._in_its_slot(triple, link) for triple, link in placed.items()]
        for triple in (each for each in kept if not self._is_redundant(each, gone)):
            stated += self._beside_wider_places(self._claim(triple))
            stated += self._aliases(triple)
        if not statement.trusted and (statement.says_more or len(kept) < len(free) or not (kept or placed)):
            stated.append(self._note())
        replaced = [each for each in placed.values() if each.verdict == "replaces"]
        linked = [
            self._naming(each.fact, _KINDS[each.verdict], each.probability, each.timing)
            for each in links
            if each.verdict in _KINDS and each not in replaced
        ]
        return [
            *linked,
            *(end for claim in [*linked, *stated] for end in self._entailed(claim, gone)),
            *stated,
        ]

    def _quoting(self, **fields: Any) -> Claim:
        statement = self.statement
        through = tuple(sorted(set(fields.pop("resolved_through", ())) - {self.message.id}))
        fields = {"span": statement.span, "importance": statement.importance} | fields
        return Claim(quote=statement.span, category=statement.category, resolved_through=through, **fields)

    def _note(self) -> Claim:
        statement = self.statement
        return self._quoting(
            subject=statement.about or statement.speaker,
            predicate=NOTED,
            object=self.message.text[slice(*statement.span)],
            object_kind="literal",
            confidence=statement.confidence,
            valid_to=statement.expires,
            importance=_VITAL if statement.category == "instruction" else statement.importance,
        )

    def _claim(self, triple: Triple, replaces: str | None = None) -> Claim:
        rule, importance = self.vocabulary.rule(triple.predicate), self.statement.importance
        if importance:
            importance = (
                _ENDED if not triple.holds else _VITAL if rule.name in listed("vital") else importance
            )
        shaped = _LITERAL.fullmatch(triple.value) or is_time(triple.value)
        literal = rule.name in listed("naming") or (
            shaped and not rule.object_kind and rule.name != "address"
        )
        return self._quoting(
            subject=triple.called or triple.subject,
            predicate=triple.predicate if rule.inverted else rule.name,
            object=triple.value,
            scope=triple.scope,
            kind="stop" if triple.over else "assert",
            replaces=replaces,
            object_kind="literal" if literal else None,
            confidence=triple.confidence,
            importance=importance,
            span=self._span(triple),
            resolved_through=triple.through,
            **(_ending(triple.timing) if triple.over else asdict(triple.timing)),
        )

    def _span(self, triple: Triple) -> Span:
        """Erasing a fact blanks its statement if that states nothing else, and otherwise only its value."""
        return (len(self.statement.triples) > 1 and triple.value_span) or self.statement.span

    def _naming(self, fact: KnownFact, kind: str, probability: float, timing: Timing | None = None) -> Claim:
        """A claim that ends a stored fact, takes it back or follows it."""
        stops = (
            each.timing
            for each in self.statement.triples
            if each.over and same_thing(each.value, fact.object)
        )
        starts = (each.timing for each in self.statement.triples if each.is_sure and each.holds)
        timing = timing or next(stops, None) or replace(next(starts, self.statement.timing), valid_to=None)
        return self._quoting(
            subject=fact.subject,
            predicate=fact.predicate,
            object=fact.object,
            scope=fact.scope,
            kind=kind,
            object_kind="literal" if fact.predicate in (*listed("naming"), NOTED) else None,
            confidence=round(min(probability, 1), 3),
            importance=_ENDED,
            resolved_through=fact.episode_ids[-1:],
            **(_ending(_not_before(timing, fact)) if kind == "stop" else {}),
        )

    def _fits(self, link: Link) -> bool:
        """Whether the successor belongs in the fact's slot, however the message words it."""
        new, fact = link.successor, link.fact
        assert new
        rule = self.vocabulary.rule(new.predicate)
        if fact.predicate == NOTED or _stance(rule.name) != _stance(fact.predicate):
            return False
        if link.verdict == "confirms":
            # More words say more: "Postgres 17" is not just "Postgres".
            fuller = telling_stems(new.value) > telling_stems(fact.object)
            return key(new.subject) == key(fact.subject) and not fuller
        if key(new.value) == key(fact.object) or (
            "'s " in new.subject and key(new.subject) != key(fact.subject)
        ):
            return False
        # A home or a job is what it is, whatever it puts an end to.
        specific = new.is_sure and rule.one and rule.subject_kind == "person"
        return rule.name == fact.predicate or not specific

    def _in_its_slot(self, triple: Triple, link: Link) -> Claim:
        fact = link.fact
        timing = triple.timing if triple.timing != Timing() else replace(self.statement.timing, valid_to=None)
        if link.verdict == "corrects":
            timing = Timing(fact.valid_from)
        moved = replace(
            triple,
            subject=fact.subject,
            called=triple.called if key(triple.subject) == key(fact.subject) else None,
            predicate=fact.predicate,
            value=fact.object if link.verdict == "confirms" else triple.value,
            scope=fact.scope,
            through=(*triple.through, *fact.episode_ids[-1:]),
            timing=_not_before(timing, fact) if link.verdict == "replaces" else timing,
        )
        return self._claim(moved, fact.object if link.verdict == "replaces" else None)

    def _is_a_guess(self, triple: Triple, links: Sequence[Link]) -> bool:
        """It would end a fact that the linker only lets it follow."""
        return not self.statement.trusted and any(
            displaces(triple, each.fact, self.vocabulary)
            or (triple.over and same_thing(triple.value, each.fact.object))
            for each in links
            if each.verdict == "follows" and each.fact.predicate != NOTED
        )

    def _is_redundant(self, triple: Triple, gone: Sequence[KnownFact]) -> bool:
        """ "Sold the car" has ended the stored fact. That one has a sister says nothing beside her name."""
        if not triple.holds:
            return any(each.predicate != NOTED for each in gone)
        named = (each.value_tie for each in self.statement.triples if each.is_sure and each is not triple)
        return triple.predicate == "has" and key(triple.value) in named

    def _aliases(self, triple: Triple) -> Iterator[Claim]:
        found = identity.aliases(triple, self.facts, self.known_as, self.statement.speaker, self.vocabulary)
        for keep, other, through in found:
            # With the span of its fact, it stands and falls with that.
            yield Claim(
                kind="alias",
                subject=keep,
                object=other,
                span=self._span(triple),
                confidence=triple.confidence,
                resolved_through=through,
            )

    def _entailed(self, claim: Claim, gone: Sequence[KnownFact]) -> Iterator[Claim]:
        """What cannot stand beside a claim: a dose without its drug, or a fact beside its denial."""
        if claim.past or not claim.predicate or claim.kind == "follow":
            return
        ended = claim.replaces or (claim.object if claim.kind != "assert" else None)
        for fact in (
            each for each in self.facts if each not in gone and key(each.subject) == key(claim.subject)
        ):
            hangs = fact.predicate == "dose" and ended and key(ended) == key(fact.scope or "")
            same = key(fact.object) == key(claim.object or "") and claim.scope in (None, fact.scope)
            opposed = same and (
                claim.predicate == denied(fact.predicate, self.vocabulary)
                or fact.predicate == denied(claim.predicate, self.vocabulary)
            )
            moved = (fact.predicate, claim.predicate) == (places.WIDER, "lives_in") and not same
            abroad = moved and places.lies_in(claim.object or "", fact.object) is False
            if hangs or (claim.kind == "assert" and (opposed or abroad)):
                yield self._naming(fact, "retract" if claim.kind == "retract" else "stop", claim.confidence)

    def _is_nested(self, link: Link) -> bool:
        """Living in Porto and living in Portugal both hold."""
        homes = [each.value for each in self.statement.triples if each.predicate == "lives_in" and each.holds]
        return link.fact.predicate in ("lives_in", places.WIDER) and any(
            places.lies_in(link.fact.object, home) or places.lies_in(home, link.fact.object) for home in homes
        )

    def _beside_wider_places(self, claim: Claim) -> list[Claim]:
        """A home has one value, so the country that it lies in is kept in a slot of its own."""
        homes = (
            each
            for each in self.facts
            if each.predicate == "lives_in" and key(each.subject) == key(claim.subject)
        )
        home, place = next(homes, None), claim.object or ""
        if claim.predicate != "lives_in" or claim.kind != "assert" or claim.past or not home:
            return [claim]
        if places.lies_in(home.object, place):
            return [claim.model_copy(update={"predicate": places.WIDER})]
        if places.lies_in(place, home.object):
            country = {
                "predicate": places.WIDER,
                "object": home.object,
                "resolved_through": home.episode_ids[-1:],
            }
            return [claim.model_copy(update=country), claim]
        return [claim]


def _ending(timing: Timing) -> dict[str, Any]:
    """When an end takes effect: "until May" in May."""
    if timing.valid_to:
        return {"valid_from": timing.valid_to}
    return {"valid_from": timing.valid_from, "period_end": timing.period_end}


def _not_before(timing: Timing, fact: KnownFact) -> Timing:
    """A date from before the fact began is not the date of its end."""
    latest = timing.valid_to or timing.period_end or timing.valid_from
    return Timing() if latest and fact.valid_from and latest <= fact.valid_from else timing


def _stance(predicate: str) -> str:
    """A value takes a slot only from one that is held in the same way."""
    if predicate.startswith(("does_not_", "is_not", "dislikes", "avoids", "afraid_of")):
        return "against"
    return "ahead" if predicate.startswith(("plans_to", "considering", "trying", "wants")) else "for"
