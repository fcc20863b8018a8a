"""Finds the known fact that a change takes over from."""

from dataclasses import dataclass

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.attributes import attribute, in_named_slot, known_slot
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import (
    among,
    best,
    fit,
    holding,
    holding_anywhere,
    is_ours,
    is_state,
    likeness,
    scopes_meet,
)
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.values import key, kinds, members, shape, terms, topic
from graphmem_extraction.syntax.phrases import Phrase

# Word vectors further apart than this name things that have nothing to do with each other.
_UNRELATED = 0.2


@dataclass(frozen=True, slots=True)
class Change:
    """ "I moved | the gateway | from Express | to Fastify": who, what, the old value and the new."""

    reading: Reading
    actor: Referent
    theme: Phrase | None
    old: Referent | None
    new: Referent
    new_phrase: Phrase
    scope: str | None

    @property
    def scene(self) -> Scene:
        return self.reading.scene

    @property
    def verb(self) -> str:
        return self.reading.clause.verb

    @property
    def thing(self) -> Referent | None:
        return self.scene.entity(self.theme) if self.theme else None

    @property
    def named_slot(self) -> Statement | None:
        return in_named_slot(self.thing or self.actor, self.new_phrase, self.new, self.scene)

    @property
    def statement(self) -> Statement:
        named = self.named_slot
        return Statement(
            self.actor, None, named.value if named else self.new, self.scope, aspect="event", settled=True
        )

    @property
    def relocates(self) -> bool:
        """Whether its actor has moved house."""
        new, known = self.new, self.scene.known
        if self.verb not in words("verbs.relocating") or self.theme is not None or kinds(new.name):
            return False
        if self.named_slot or shape(new.name) != "word":
            return shape(new.name) == "street"
        if self.new_phrase.preposition not in ("to", "into") or (
            self.reading.clause.passive and new.name.islower()
        ):
            return False
        place = key(new.name) in words("kinds.namesakes") or self.scene.english.is_place(new.name)
        if place is not None:
            return place and (new.sort == "name" or self.new_phrase.bare() is self.new_phrase)
        if new.sort != "name":
            return len(self.new_phrase.words) == 1 and bool(known.about(self.actor.name, "lives_in"))
        # "Moved to Tessel for payroll" names the slot that it means.
        return not any(scopes_meet(fact.scope, self.scope) for fact in known.about(self.actor.name))


def target(change: Change) -> Fact | None:
    return _by_old_value(change) or _by_theme(change) or _by_new_value(change)


def _by_old_value(change: Change) -> Fact | None:
    if change.old is None:
        return None
    scene, old, thing = change.scene, change.old.name, change.thing
    facts = (holding(scene, thing, old) if thing else []) or holding_anywhere(scene, change.actor, old)
    context = change.scope or (change.theme.bare().text if change.theme else None)

    def score(fact: Fact) -> float:
        elsewhere = fact.scope and context and not scopes_meet(fact.scope, context) and len(facts) > 1
        if elsewhere or among(fact.predicate, "outlasting") or not is_state(fact, scene):
            return 0
        exclusive = not among(fact.predicate, "accumulating")
        return (
            1 + 2 * scopes_meet(fact.scope, context) + exclusive + 0.5 * (fact.predicate in scene.vocabulary)
        )

    return best(facts, score)


def _by_theme(change: Change) -> Fact | None:
    """The slot that "the rate limit", "the orders service" or "my number" names."""
    scene, theme, thing = change.scene, change.theme, change.thing
    if theme is None or thing is None:
        return None
    slot = attribute(theme, scene)
    if slot and (fact := known_slot(slot, change.new, scene, loosely=True)):
        return fact
    owner = scene.speaker if not change.actor.animate or theme.norms[0] in ("my", "our") else change.actor
    name = theme.bare().text
    facts = scene.known.about(thing.name)
    facts += [fact for fact in scene.known.about(owner.name) if scopes_meet(fact.scope, name)]
    facts = [fact for fact in facts if fit(fact.object, change.new.name) and is_state(fact, scene)]
    facts = [fact for fact in facts if not among(fact.predicate, "tentative")]
    presumed = len(facts) == 1 and not among(facts[0].predicate, "descriptive")
    # "Upgraded my Pixel to an iPhone": the theme is the old value itself.
    facts += [fact for fact in holding(scene, owner, name) if likeness(scene, fact.object, change.new.name)]
    return best(facts, lambda fact: _affinity(change, fact, presumed=presumed or bool(fact.scope)))


def _by_new_value(change: Change) -> Fact | None:
    """The slot of the actor's that the new value is an alternative for."""
    scene = change.scene
    if change.relocates:
        return (
            next(iter(scene.known.about(change.actor.name, "located_in")), None)
            if shape(change.new.name) == "word"
            else None
        )
    if change.old or (change.named_slot and shape(change.new.name) != "version"):
        return None
    if _concerns_another(change):
        thing = change.thing
        unheard_of = (
            thing
            and thing.sort == "thing"
            and "'s " not in thing.name
            and not scene.known.has_subject(thing.name)
        )
        return (
            _by_kind(change) if unheard_of and change.theme and len(change.theme.bare().words) == 1 else None
        )
    actor = scene.speaker if change.theme is not None and not change.actor.animate else change.actor
    facts = [
        fact
        for fact in scene.known.about(actor.name)
        if fit(fact.object, change.new.name) and is_state(fact, scene) and _may_change(change, fact)
    ]
    sole = len(facts) == 1 and change.verb not in ("", "be")
    found = best(facts, lambda fact: _affinity(change, fact, presumed=sole and _plausible(change, fact)))
    return found or (_by_kind(change) if actor.sort == "speaker" and not change.scope else None)


def _by_kind(change: Change) -> Fact | None:
    """ "We switched to Postgres" reaches the one system of ours that has a database."""
    scene = change.scene
    alternatives = [stem for kind in kinds(change.new.name) for stem in members(kind)]
    ours = [
        fact
        for fact in scene.known.with_value(alternatives)
        if is_ours(fact, scene) and not scene.is_own(fact.subject)
    ]
    return ours[0] if len(ours) == 1 else None


def _concerns_another(change: Change) -> bool:
    """ "Moved the sofa to Graz" and "switched Ana's laptop to Linux" say nothing of their speaker."""
    if change.theme is None:
        return False
    slot, thing = attribute(change.theme, change.scene), change.thing
    if slot is None or thing is None or change.scene.known.has_subject(thing.name):
        return True
    if slot.owner:
        return slot.owner.sort != "speaker" or change.verb in words("verbs.relocating")
    return shape(change.new.name) == "word" and slot.noun.noun not in words("nouns.attributes")


def _may_change(change: Change, fact: Fact) -> bool:
    if among(fact.predicate, "tentative"):
        return False
    if not among(fact.predicate, "personal") or _returns_to(change, fact):
        return True
    # "I moved to Google".
    firm = (
        change.new.sort == "name"
        and not kinds(change.new.name)
        and change.scene.english.is_place(change.new.name) is False
    )
    return fact.predicate == "works_at" and firm and change.verb in words("verbs.changing_jobs")


def _plausible(change: Change, fact: Fact) -> bool:
    """With nothing else to go on, a sole fact is the one unless the two values are plainly apart."""
    english, new = change.scene.english, change.new.name
    if fact.predicate in ("has", "owns", "speaks") or (kinds(fact.object) and kinds(new)):
        return False
    if fact.object[:1].isupper() and new[:1].isupper():
        return (
            change.verb not in words("verbs.relocating")
            or not english.is_place(new)
            or english.is_place(fact.object) is not False
        )
    similarity = english.similarity(terms(fact.object), terms(new))
    return similarity is None or similarity > _UNRELATED


def _returns_to(change: Change, fact: Fact) -> bool:
    return change.scene.known.once_held(fact, change.new.name)


def _affinity(change: Change, fact: Fact, *, presumed: bool) -> float:
    """The evidence for `fact`: its scope is named, it held the value before, or the values are alike."""
    scene, new, scope = change.scene, change.new.name, change.scope
    named = bool(scope and (scopes_meet(fact.scope, scope) or (topic(scope) and topic(scope) <= fact.aspect)))
    alike = likeness(scene, fact.object, new)
    if not named and _is_ruled_out(change, fact, alike):
        return 0
    if key(fact.object) == key(new):
        return 10
    place = scene.english.is_place(new)
    if among(fact.predicate, "whereabouts") and not _returns_to(change, fact):
        moves = change.verb in words("verbs.relocating") and place is not False and not kinds(new)
        return (3 if place else 0.5) * moves
    if among(fact.predicate, "accumulating") and alike < 2:
        alike = 0
    usual = "building" if change.verb in words("verbs.rebuilding") else "hosting"
    expected = among(fact.predicate, usual) and change.theme is not None and not place
    by_verb = bool(topic(change.verb.removeprefix("re")) & topic(fact.predicate))
    return 4 * named + 3 * _returns_to(change, fact) + 3 * by_verb + alike + expected + 0.5 * presumed


def _is_ruled_out(change: Change, fact: Fact, alike: float) -> bool:
    """It is for something else, or its value is of another kind."""
    if change.theme is not None and scopes_meet(fact.scope, change.theme.bare().text):
        return False
    if change.scope and fact.scope:
        return alike < 2 or change.reading.clause.after("for") is not None
    return bool(kinds(fact.object) and kinds(change.new.name)) and not alike
