"""From a message's statements and links to the claims that are logged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.predicates import denied
from graphmem_extraction.english.values import key, same_thing, shape, stems
from graphmem_extraction.keeping.keeper import is_kept
from graphmem_extraction.linking import places
from graphmem_extraction.linking.comparison import in_slot
from graphmem_extraction.linking.identity import aliases
from graphmem_extraction.linking.recollection import tie_predicates
from graphmem_extraction.reading.referents import owned, tie
from graphmem_extraction.stages import Link, Statement, Timing


@dataclass(frozen=True, slots=True)
class Settlement:
    """`facts` are all that are known around the message."""

    message: Message
    facts: Sequence[KnownFact]
    # By the key of each other name, the name that it stands for.
    known_as: Mapping[str, str]
    vocabulary: Vocabulary

    def claims(self, statements: Sequence[Statement], links: Sequence[Link]) -> list[Claim]:
        links = sorted(
            (
                each
                for each in links
                if not (self._is_nested(each) or self._is_contradicted(each, statements))
            ),
            key=lambda each: -each.probability,
        )
        placed: dict[Statement, Claim] = {}
        endings: list[Claim] = []
        for link in links:
            endings += self._linked(link, placed)
        gone = [link.fact for link in links if link.verdict != "confirms"]
        stated: list[Claim] = []
        for statement in dict.fromkeys([*statements, *placed]):
            if statement in placed:
                stated.append(placed[statement])
            elif (
                is_kept(statement)
                and not _repeats_an_end(statement, gone)
                and not self._is_implied(statement, statements)
            ):
                stated += self._beside_wider_places(self._claim(statement))
            else:
                continue
            said = replace(statement, subject=stated[-1].subject, predicate=stated[-1].predicate or "")
            stated += aliases(said, self.facts, self.known_as, self.message.speaker, self.vocabulary)
        endings += [end for claim in [*endings, *stated] for end in self._entailed(claim, gone)]
        return list({_said(claim): claim for claim in [*endings, *stated]}.values())

    def _linked(self, link: Link, placed: dict[Statement, Claim]) -> list[Claim]:
        """The claims that end the link's fact. Its statement goes into `placed`, unless it is there."""
        fact, statement = link.fact, link.statement
        free = statement is not None and statement not in placed
        if link.verdict == "confirms":
            if statement and free and self._restates(statement, fact):
                placed[statement] = self._claim(self._into(replace(statement, value=fact.object), link))
            return []
        if statement and free:
            sure = replace(statement, confidence=max(statement.confidence, 0.9 * link.probability), worth=1.0)
            if self._fills(statement, fact):
                if link.verdict == "replaces":
                    placed[statement] = self._claim(self._into(sure, link), replaces=fact.object)
                    return []
                start = Timing(fact.valid_from) if statement.timing == Timing() else statement.timing
                placed[statement] = self._claim(self._into(replace(sure, timing=start), link))
            elif statement.confidence >= 0.3:
                placed[statement] = self._claim(sure)
        timing = (
            statement.timing
            if statement and link.verdict == "replaces" and not statement.timing.valid_to
            else link.timing
        )
        kind = "retract" if link.verdict == "corrects" else "stop"
        return [
            self._end(
                fact,
                Claim(
                    subject="-",
                    kind=kind,
                    span=link.span,
                    confidence=round(link.probability, 3),
                    **_start(timing) if kind == "stop" else {},
                ),
            )
        ]

    def _restates(self, statement: Statement, fact: KnownFact) -> bool:
        """In fewer words, or the same. More words say more: "Postgres 17" is not just "Postgres"."""
        about = key(statement.subject) == key(fact.subject) and not (statement.over or statement.timing.past)
        return (
            about
            and stems(statement.value) <= stems(fact.object)
            and _stance(statement.predicate) == _stance(fact.predicate)
        )

    def _fills(self, statement: Statement, fact: KnownFact) -> bool:
        """Whether the new value belongs in the old one's slot, however the message words it."""
        rule = self.vocabulary.rule(statement.predicate)
        if (
            key(statement.value) == key(fact.object)
            or _stance(rule.name) != _stance(fact.predicate)
            or statement.brief
        ):
            return False
        if "'s " in statement.subject and key(statement.subject) != key(fact.subject):
            return False
        # A home or a job is what it is, whatever it puts an end to.
        specific = rule.one and rule.subject_kind == "person"
        return rule.name == fact.predicate or not (specific and key(statement.subject) == key(fact.subject))

    @staticmethod
    def _into(statement: Statement, link: Link) -> Statement:
        fact = link.fact
        through = (*statement.through, *fact.episode_ids[-1:])
        called = statement.called if key(statement.subject) == key(fact.subject) else None
        return replace(
            statement,
            subject=fact.subject,
            called=called,
            predicate=fact.predicate,
            scope=fact.scope,
            through=through,
        )

    def _claim(self, statement: Statement, replaces: str | None = None) -> Claim:
        rule = self.vocabulary.rule(statement.predicate)
        literal = rule.name in words("predicates.naming") or (
            shape(statement.value) != "word" and not rule.object_kind and rule.name != "address"
        )
        timing = statement.timing
        return Claim(
            subject=statement.called or statement.subject,
            predicate=statement.predicate if rule.inverted else rule.name,
            object=statement.value,
            scope=statement.scope,
            kind="stop" if statement.over else "assert",
            replaces=replaces,
            object_kind="literal" if literal else None,
            confidence=round(statement.confidence, 3),
            importance=statement.importance,
            span=statement.span,
            resolved_through=tuple(sorted(set(statement.through) - {self.message.id})),
            **(_start(timing) if statement.over else asdict(timing)),
        )

    def _end(self, fact: KnownFact, like: Claim) -> Claim:
        """A claim with the kind, time and words of `like` that names the fact."""
        names = {
            "subject": fact.subject,
            "predicate": fact.predicate,
            "object": fact.object,
            "scope": fact.scope,
        }
        kind = "literal" if fact.predicate in words("predicates.naming") else None
        through = tuple(each for each in fact.episode_ids[-1:] if each != self.message.id)
        return like.model_copy(
            update=names | {"resolved_through": through, "object_kind": kind, "importance": 0.3}
        )

    def _entailed(self, claim: Claim, gone: Sequence[KnownFact]) -> Iterator[Claim]:
        """What cannot stand beside a claim: a dose without its drug, or a fact beside its denial."""
        ended = claim.replaces or (claim.object if claim.kind in ("stop", "retract") else None)
        kind = "retract" if claim.kind == "retract" else "stop"
        stop = Claim(
            subject="-",
            kind=kind,
            span=claim.span,
            confidence=claim.confidence,
            valid_from=claim.valid_from,
            period_end=claim.period_end,
        )
        for fact in self.facts:
            if fact in gone or claim.past or not claim.predicate:
                continue
            own = key(fact.subject) == key(claim.subject)
            hangs = (
                fact.predicate == "dose"
                and ended
                and key(ended) in (key(fact.scope or ""), key(fact.subject))
            )
            opposed = claim.predicate == denied(fact.predicate, self.vocabulary) or fact.predicate == denied(
                claim.predicate, self.vocabulary
            )
            same = (
                claim.kind == "assert"
                and key(fact.object) == key(claim.object or "")
                and claim.scope in (None, fact.scope)
            )
            abroad = (
                fact.predicate == places.WIDER
                and claim.predicate == "lives_in"
                and claim.kind == "assert"
                and places.lies_in(claim.object or "", fact.object) is False
            )
            if (hangs and (own or key(fact.subject) == key(ended or ""))) or (
                own and ((opposed and same) or (abroad and not same))
            ):
                yield self._end(fact, stop)

    def _is_contradicted(self, link: Link, statements: Sequence[Statement]) -> bool:
        """The message only weighs a change, states the very fact, or is about another thing."""
        fact, new = link.fact, link.statement
        if link.verdict == "confirms":
            return False
        kept = [each for each in statements if is_kept(each)]
        if (
            kept
            and all(each.predicate in ("considering", "trying") for each in kept)
            and _stance(fact.predicate) == "for"
        ):
            # What is only weighed ends nothing.
            return True
        for each in statements:
            holds = is_kept(each) and not (each.over or each.timing.past)
            if (
                holds
                and key(each.value) == key(fact.object)
                and in_slot(each, fact, self.vocabulary)
                and each.scope in (None, fact.scope)
            ):
                return True
        speakers = key(self.message.speaker), "we"
        others = new and key(new.subject) not in speakers and key(fact.subject) not in speakers
        return bool(
            new
            and others
            and not same_thing(new.subject, fact.subject)
            and not stems(fact.subject) <= stems(self.message.text)
            and new.subject != new.subject.lower()
            and fact.subject != fact.subject.lower()
        )

    def _is_implied(self, statement: Statement, statements: Sequence[Statement]) -> bool:
        """That somebody has a sister says nothing beside her name, or beside another fact about her."""
        if statement.predicate not in ("has", "owns") or statement.over:
            return False
        relative = tie(statement.value)
        held: list[KnownFact | Statement] = [*self.facts, *statements]
        own = [each.predicate for each in held if key(each.subject) == key(statement.subject)]
        if relative and not set(own).isdisjoint(tie_predicates(relative)):
            return True
        said = self.message.text[: (statement.value_span or (0, 0))[0]].lower().split()
        if {"my", "our"}.isdisjoint(said[-2:]):
            return False
        name = key(owned(statement.subject, statement.value))
        return any(
            is_kept(each) and f"{key(each.subject)}'s ".startswith(f"{name}'s ") for each in statements
        )

    def _is_nested(self, link: Link) -> bool:
        new = link.statement
        if not (new and link.fact.predicate in ("lives_in", places.WIDER) and link.verdict != "confirms"):
            return False
        inside = places.lies_in(link.fact.object, new.value), places.lies_in(new.value, link.fact.object)
        return True in inside or (None in inside and not new.new)

    def _beside_wider_places(self, claim: Claim) -> list[Claim]:
        """A home has one value, so the country that it lies in is kept in a slot of its own."""
        homes = [
            each
            for each in self.facts
            if each.predicate == "lives_in" and key(each.subject) == key(claim.subject)
        ]
        if claim.predicate != "lives_in" or claim.kind != "assert" or claim.past or not homes:
            return [claim]
        home, place = homes[-1], claim.object or ""
        if places.lies_in(home.object, place) is not False:
            return [claim.model_copy(update={"predicate": places.WIDER})]
        if places.lies_in(place, home.object) is not False:
            country = {
                "predicate": places.WIDER,
                "object": home.object,
                "resolved_through": home.episode_ids[-1:],
            }
            return [claim.model_copy(update=country), claim]
        return [claim]


def _start(timing: Timing) -> dict[str, object]:
    """When an end takes effect: "until May" in May."""
    return (
        {"valid_from": timing.valid_to}
        if timing.valid_to
        else {"valid_from": timing.valid_from, "period_end": timing.period_end}
    )


def _stance(predicate: str) -> str:
    """A value takes a slot only from one that is held in the same way."""
    if predicate.startswith(("does_not_", "is_not", "dislikes", "avoids", "afraid_of")):
        return "against"
    return "ahead" if predicate.startswith(("plans_to", "next_", "considering", "trying", "wants")) else "for"


def _repeats_an_end(statement: Statement, gone: Sequence[KnownFact]) -> bool:
    """ "Sold the car" has ended the stored fact, and is not a second one."""
    return (statement.over or statement.timing.past) and any(
        same_thing(statement.value, fact.object)
        or (statement.value.islower() and statement.predicate == fact.predicate)
        for fact in gone
    )


def _said(claim: Claim) -> tuple[object, ...]:
    return claim.kind, key(claim.subject), claim.predicate, key(claim.object or ""), claim.scope, claim.past
