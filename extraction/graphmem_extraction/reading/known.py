"""The facts that a message may refer to: the stored ones, and those of the messages before it."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from graphmem.core.protocol import Claim, Context, Message
from graphmem_extraction.reading.values import key, same_value, topic

# A lookup sees only this many of the latest facts, which keeps the work on a long text linear.
_RECALL = 200


@dataclass(eq=False)
class Fact:
    subject: str
    predicate: str
    object: str
    scope: str | None
    current: bool
    # One episode that states it. Erasing that one has its dependants read again, through the next.
    episode: str | None
    since: datetime | None = None

    @cached_property
    def aspect(self) -> frozenset[str]:
        """The topic words of its slot, without the subject's."""
        return topic(self.predicate if self.predicate not in _SILENT else "") | topic(self.scope or "")

    @cached_property
    def slot_topic(self) -> frozenset[str]:
        return self.aspect | (topic(self.subject.rpartition("'s ")[2]) - {"user"})


_SILENT = ("equals", "scheduled_for")
_Index = defaultdict[object, deque[Fact]]


class Known:
    """A rough copy of the timeline's rules: enough to tell which values hold while a batch is read."""

    def __init__(self, context: Context) -> None:
        self._rule = cache(context.vocabulary.rule)
        self._by_subject, self._by_predicate, self._by_word, self._by_value = (_index() for _ in range(4))
        for fact in context.facts:
            episode = fact.episode_ids[-1] if fact.episode_ids else None
            self._add(Fact(fact.subject, fact.predicate, fact.object, fact.scope, fact.current, episode))

    def about(self, subject: str, predicate: str | None = None, *, ended: bool = False) -> list[Fact]:
        """The subject's current facts, or its ended ones, latest first."""
        if predicate is None:
            return _latest(self._by_subject.get(key(subject), ()), ended)
        return _latest(self._by_predicate.get((key(subject), self._rule(predicate).name), ()), ended)

    def on_topic(self, stems: Iterable[str]) -> list[Fact]:
        """Current facts whose slot has one of these topic words."""
        return _union(self._by_word, stems)

    def with_value(self, stems: Iterable[str]) -> list[Fact]:
        """Current facts whose object has one of these topic words."""
        return _union(self._by_value, stems)

    def order(self, fact: Fact) -> int:
        """Its place among its subject's facts, by when each was first stated."""
        return list(self._by_subject[key(fact.subject)]).index(fact)

    def once_held(self, fact: Fact, value: str) -> bool:
        """Whether the fact's slot had this value before."""
        earlier = self._by_value.get(min(topic(value), default=""), ())
        slot = (key(fact.subject), fact.predicate, fact.scope)
        return any(
            not each.current
            and (key(each.subject), each.predicate, each.scope) == slot
            and same_value(each.object, value)
            for each in earlier
        )

    def is_change(self, claim: Claim) -> bool:
        """Whether the claim ends a fact, repeats one, or fills a slot that holds one value."""
        if claim.kind == "alias":
            return False
        if claim.kind == "stop" or claim.replaces or not claim.predicate:
            return True
        rule = self._rule(claim.predicate)
        held = self.about(claim.subject, claim.predicate)
        return bool(rule.opposites) or any(
            key(fact.object) == key(claim.object or "") or (rule.one and fact.scope == claim.scope)
            for fact in held
        )

    def has_subject(self, name: str) -> bool:
        return key(name) in self._by_subject

    def learn(self, claim: Claim, message: Message) -> None:
        at = claim.valid_from or message.at
        if claim.kind == "alias":
            self._rename(claim.object or "", claim.subject)
        elif claim.kind == "stop":
            self._stop(claim, claim.predicate, claim.object)
        elif claim.predicate and claim.object:
            rule = self._rule(claim.predicate)
            subject, value = (claim.object, claim.subject) if rule.inverted else (claim.subject, claim.object)
            over = claim.past or (claim.valid_to is not None and claim.valid_to <= message.at)
            fact = Fact(subject, rule.name, value, claim.scope, not over and at <= message.at, message.id, at)
            if fact.current:
                self._displace(fact, rule.one)
                for opposite in rule.opposites:
                    self._stop(claim, opposite, claim.object)
                if claim.replaces and key(claim.replaces) != key(value):
                    self._stop(claim, rule.name, claim.replaces)
            if not self._confirm(fact):
                self._add(fact)

    def _slot(self, fact: Fact) -> list[Fact]:
        scope = key(fact.scope or "")
        return [held for held in self.about(fact.subject, fact.predicate) if key(held.scope or "") == scope]

    def _displace(self, fact: Fact, one: bool) -> None:
        for held in self._slot(fact) if one else ():
            if key(held.object) != key(fact.object):
                late = held.since is not None and fact.since is not None and fact.since < held.since
                (fact if late else held).current = False

    def _confirm(self, fact: Fact) -> bool:
        held = next((held for held in self._slot(fact) if key(held.object) == key(fact.object)), None)
        if held:
            held.episode = fact.episode
        return held is not None

    def _stop(self, claim: Claim, predicate: str | None, value: str | None) -> None:
        for fact in self.about(claim.subject, predicate):
            reached = not claim.scope or key(claim.scope) == key(fact.scope or "")
            if reached and (value is None or key(value) == key(fact.object)):
                fact.current = False

    def _rename(self, old: str, new: str) -> None:
        for fact in list(self._by_subject.pop(key(old), ())):
            self._add(
                Fact(new, fact.predicate, fact.object, fact.scope, fact.current, fact.episode, fact.since)
            )
            fact.current = False

    def _add(self, fact: Fact) -> None:
        self._by_subject[key(fact.subject)].append(fact)
        self._by_predicate[key(fact.subject), fact.predicate].append(fact)
        for stem in fact.slot_topic:
            self._by_word[stem].append(fact)
        for stem in topic(fact.object):
            self._by_value[stem].append(fact)


def _index() -> _Index:
    return defaultdict(lambda: deque(maxlen=_RECALL))


def _latest(facts: Iterable[Fact], ended: bool = False) -> list[Fact]:
    return [fact for fact in facts if fact.current != ended][::-1]


def _union(index: _Index, stems: Iterable[str]) -> list[Fact]:
    return list(dict.fromkeys(fact for stem in sorted(stems) for fact in _latest(index.get(stem, ()))))
