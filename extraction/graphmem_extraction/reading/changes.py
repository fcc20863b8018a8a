"""Clauses that say that one value took over from another."""

from dataclasses import dataclass, replace

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.attributes import assign, attribute, known_slot
from graphmem_extraction.reading.copulas import in_named_slot
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.rule import Reading, scope_name
from graphmem_extraction.reading.scene import Scene, relation
from graphmem_extraction.reading.slots import (
    among,
    best,
    cue,
    fit,
    holding,
    holding_anywhere,
    likeness,
    scopes_meet,
)
from graphmem_extraction.reading.statements import Referent, Statement, ending
from graphmem_extraction.reading.timing import lies_ahead
from graphmem_extraction.reading.values import key, kinds, shape, terms, topic, unit
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase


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
    def statement(self) -> Statement:
        return Statement(self.actor, None, self.new, self.scope, aspect="event", settled=True)


def exchange(reading: Reading) -> list[Statement] | None:
    """ "Replaced Jenkins with Woodpecker." "Dropped npm for Yarn." "Hono replaced Express." """
    clause = reading.clause
    assert clause.group
    new = clause.after("with", "for", "by") if clause.verb in words("verbs.exchanging") else None
    if (
        new is None
        and clause.object
        and (clause.verb_in("verbs.ending") or clause.verb in ("switch", "change"))
    ):
        new = clause.after("in favour of", "in favor of") or (
            clause.after("for") if clause.verb not in ("close", "finish", "lose", "end", "stop") else None
        )
        if new and (
            new.is_quantity or new.noun in words("nouns.occasions") or not _is_alternative(reading, new)
        ):
            return None
    old: Phrase | None = clause.subject if clause.group.passive else clause.object
    actor = reading.scene.speaker if clause.group.passive else reading.subject
    if (
        new is None
        and clause.verb in ("replace", "succeed")
        and clause.object
        and reading.subject.sort != "speaker"
    ):
        new, actor = clause.subject, reading.scene.speaker
    if (
        new is None
        and clause.verb == "take"
        and "over" in clause.particles
        and clause.after("from")
        and not clause.after("as")
    ):
        new, old, actor = clause.subject, clause.after("from"), reading.scene.speaker
    if new is None or old is None:
        return None
    return _settle(reading, actor, None, old, new)


def _is_alternative(reading: Reading, new: Phrase) -> bool:
    """ "Ditched the suitcase for a backpack", but not "dropped Redis for the gateway"."""
    if new.preposition != "for" or new.indefinite or new.has_name:
        return True
    old = reading.clause.object
    return bool(
        old
        and new.norms[0] != "the"
        and not new.possessed
        and (
            reading.clause.verb in ("ditch", "dump", "switch", "change")
            or likeness(reading.scene, old.bare().text, new.bare().text)
        )
    )


def transition(reading: Reading) -> list[Statement] | None:
    """ "Moved to Graz." "Switched from Emacs to Helix." "Rent went up to 1290." """
    clause, scene = reading.clause, reading.scene
    assert clause.group
    new = _destination(clause)
    if clause.verb not in words("verbs.changing"):
        return None
    if new is None:
        scene.announces_change |= (
            clause.verb in ("change", "switch", "move")
            and clause.group.past | clause.group.perfect
            and not clause.negated
        )
        return _departure(reading)
    marked = bool(clause.adverbs & {"back", "over", "up", "down"} or clause.after("from"))
    if clause.verb in words("verbs.weakly_changing") and not (
        marked or new.is_quantity or new.is_time or (clause.object and shape(new.text) == "version")
    ):
        return None
    if not (
        clause.group.past
        or clause.group.perfect
        or clause.group.passive
        or clause.group.progressive
        or clause.group.governors
        or clause.group.modal
        or clause.verb in ("cut", "set", "reset")
    ):
        return None
    actor, theme = reading.subject, clause.object
    if theme and (patient := scene.entity(theme)) and (patient.animate or theme.is_pronoun):
        actor, theme = patient, None
    elif theme is None and actor.sort == "thing" and clause.subject and not clause.subject.is_pronoun:
        theme = clause.subject
    elif theme and theme.noun in ("house", "home", "job", "country", "city") and len(theme.words) == 1:
        theme = None
    return _settle(reading, actor, theme, clause.after("from", "off", *words("grammar.displacing")), new)


def _destination(clause: Clause) -> Phrase | None:
    prepositions = (
        ["to", "into", "onto", "until"]
        if clause.verb in ("postpone", "extend", "delay", "push")
        else ["to", "into", "onto"]
    )
    if clause.verb in words("verbs.rebuilding"):
        prepositions += ["in", "with", "on", "using"]
    if clause.verb in ("reschedule", "rebook"):
        prepositions.append("for")
    found = [
        phrase
        for phrase in clause.phrases
        if phrase.preposition in prepositions and not (phrase.infinitive and len(phrase.words) > 1)
    ]
    return next(
        (phrase for phrase in found if not phrase.is_time or phrase.preposition in ("to", "until", "for")),
        None,
    )


def _departure(reading: Reading) -> list[Statement] | None:
    """ "We migrated off Heroku." """
    old = reading.clause.after("off", "out of") or (
        "away" in reading.clause.adverbs and reading.clause.after("from")
    )
    if not old or reading.clause.negated:
        return None
    return [
        ending(fact, value)
        for value in reading.values(old)
        for fact in holding_anywhere(reading.scene, reading.subject, value.name)
        if not among(fact.predicate, "outlasting")
    ] or None


def comeback(reading: Reading) -> list[Statement] | None:
    """ "I'm back on Firefox." "We're down to 84 kg." "It's back to Tuesdays." """
    clause = reading.clause
    if clause.verb not in ("be", "") or not clause.adverbs & {"back", "down", "up"}:
        return None
    new = next(
        (phrase for phrase in clause.phrases if phrase.preposition in ("to", "on", "with", "at", "in")), None
    )
    if new is None or (value := _new_value(reading.scene, new)) is None:
        return None
    returned = any(
        key(fact.object) == key(value.name)
        for fact in reading.scene.known.about(reading.subject.name, ended=True)
    )
    if not (
        new.is_quantity
        or returned
        or (new.preposition == "to" and "back" in clause.adverbs and not clause.object)
    ):
        return None
    theme = (
        clause.subject
        if reading.subject.sort == "thing" and clause.subject and not clause.subject.is_pronoun
        else None
    )
    return (
        _settle(
            reading,
            reading.subject,
            theme or (clause.object if not clause.group else None),
            None,
            new,
            add=False,
        )
        or None
    )


def displacement(reading: Reading) -> list[Statement] | None:
    """ "Customer wants email from now on, rather than phone": any verb, if the old value is known."""
    clause = reading.clause
    old = clause.after(*words("grammar.displacing"))
    if old is None:
        marker = next(iter(clause.adverbs & words("grammar.displacing") - {"not"}), None)
        old = clause.complements[-1] if marker and len(clause.complements) > 1 else None
    if old is None or clause.negated and old.preposition != "not":
        return None
    facts = [
        fact
        for value in reading.values(old)
        for fact in holding_anywhere(reading.scene, reading.subject, value.name)
    ]
    facts = [fact for fact in facts if not among(fact.predicate, "outlasting")]
    scope = reading.scope(old)
    facts = [fact for fact in facts if scopes_meet(fact.scope, scope)] or facts
    if len(facts) != 1:
        return None
    offered = [
        (phrase, value)
        for phrase in clause.complements
        if phrase is not old
        for value in reading.values(phrase)
    ]
    offered = [
        (phrase, value)
        for phrase, value in offered
        if fit(facts[0].object, value.name) and not scopes_meet(facts[0].scope, value.name)
    ]
    if not offered:
        return None
    _, new = max(
        offered,
        key=lambda pair: (likeness(reading.scene, facts[0].object, pair[1].name), pair[1].sort == "name"),
    )
    return [Statement(reading.subject, None, new, aspect="event").replacing(facts[0])]


def restated_amount(reading: Reading) -> list[Statement] | None:
    """ "Customers now get 60 days to ask for a refund", after "our refund window is 14 days"."""
    clause, scene = reading.clause, reading.scene
    amount = next(
        (
            phrase
            for phrase in clause.complements
            if phrase.is_quantity and phrase.preposition in (None, "at")
        ),
        None,
    )
    if (
        amount is None
        or clause.negated
        or not (cue(clause, scene) or (clause.verb == "be" and amount.preposition))
    ):
        return None
    value = scene.value(amount)
    if value is None or not unit(value.name):
        return None
    said = topic(" ".join(word.norm for word in clause.sentence[clause.start : clause.end])) - topic(
        value.name
    )
    same = [
        fact
        for fact in scene.known.with_value([unit(value.name)])
        if shape(fact.object) == "quantity" and unit(fact.object) == unit(value.name)
    ]
    own = [
        fact
        for fact in same
        if key(fact.subject) == key(reading.subject.name)
        or not reading.subject.animate
        or reading.subject.sort == "speaker"
        and "'s " not in fact.subject
    ]
    named = [
        fact
        for fact in own
        if not fact.subject[:1].isupper() or topic(fact.subject) <= said or scene.is_own(fact.subject)
    ]
    fact = best(named, lambda fact: len((fact.slot_topic - {unit(value.name)}) & said))
    return [Statement(reading.subject, None, value, aspect="event").replacing(fact)] if fact else None


def _new_value(scene: Scene, phrase: Phrase) -> Referent | None:
    if phrase.is_time:
        return Referent(phrase.words[-1].text, span=phrase.span)
    if phrase.words[0].norm in words("verbs.using") and len(phrase.words) > 1:
        phrase = phrase.part(1)
    return scene.value(phrase)


def _settle(
    reading: Reading,
    actor: Referent,
    theme: Phrase | None,
    old: Phrase | None,
    new: Phrase,
    *,
    add: bool = True,
) -> list[Statement]:
    clause, scene = reading.clause, reading.scene
    value = _new_value(scene, new)
    if clause.negated or value is None or not _is_decided(reading):
        return []
    change = Change(
        reading, actor, theme, old and _new_value(scene, old), value, new, reading.scope(new, old, theme)
    )
    fact = (
        _by_old_value(change)
        or _by_theme(change)
        or (None if theme and _is_other(change) else _by_new_value(change))
    )
    if fact:
        named = in_named_slot(actor, new, value, scene)
        statement = (
            replace(change.statement, value=named.value)
            if named and named.predicate == fact.predicate
            else change.statement
        )
        return [statement.replacing(fact)]
    return _unplaced(change) if add else []


def _is_decided(reading: Reading) -> bool:
    """ "I'm moving to Graz" is a plan until it has a date."""
    clause = reading.clause
    if (
        clause.group
        and clause.group.progressive
        and clause.verb in words("verbs.relocating")
        and not clause.group.perfect
    ):
        return (
            lies_ahead(clause, reading.scene.message.at)
            or clause.object is not None
            or bool(cue(clause, reading.scene))
        )
    return True


def _by_old_value(change: Change) -> Fact | None:
    if change.old is None:
        return None
    scene = change.reading.scene
    owner = change.theme and scene.entity(change.theme)
    facts = (holding(scene, owner, change.old.name) if owner else []) or holding_anywhere(
        scene, change.actor, change.old.name
    )
    context = change.scope or (change.theme.bare().text if change.theme else None)

    def score(fact: Fact) -> float:
        if among(fact.predicate, "outlasting") or (
            fact.scope and context and not scopes_meet(fact.scope, context) and len(facts) > 1
        ):
            return 0
        return (
            1
            + 2 * scopes_meet(fact.scope, context)
            + (not among(fact.predicate, "accumulating"))
            + 0.5 * (fact.predicate in scene.vocabulary)
        )

    return best(facts, score)


def _by_theme(change: Change) -> Fact | None:
    """The slot that "the rate limit", "the orders service" or "my number" names."""
    scene = change.reading.scene
    if change.theme is None:
        return None
    slot = attribute(change.theme, scene)
    if slot and (fact := known_slot(slot, change.new, scene, loosely=True)):
        return fact
    thing = scene.entity(change.theme)
    if thing is None:
        return None
    facts = scene.known.about(thing.name)
    facts += [
        fact
        for fact in scene.known.about(change.actor.name)
        if scopes_meet(fact.scope, change.theme.bare().text)
    ]
    owned = [
        fact
        for fact in holding(scene, change.actor, change.theme.bare().text)
        if likeness(scene, fact.object, change.new.name)
    ]
    return best(
        facts + owned, lambda fact: _affinity(change, fact, presumed=len(facts) == 1 or bool(fact.scope))
    )


def _is_other(change: Change) -> bool:
    """ "Moved the sofa to Graz" says nothing of where its speaker lives."""
    scene = change.reading.scene
    slot = change.theme and attribute(change.theme, scene)
    thing = change.theme and scene.entity(change.theme)
    if slot is None or thing is None or scene.known.has_subject(thing.name):
        return True
    return (
        bool(slot.owner and slot.owner.sort != "speaker")
        or change.reading.clause.verb in words("verbs.relocating")
        or not change.theme.possessed
        and change.actor.sort != "thing"
    )  # type: ignore[union-attr]


def _by_new_value(change: Change) -> Fact | None:
    """The slot of the actor's that the new value is an alternative for."""
    scene = change.reading.scene
    actor = scene.speaker if change.theme is not None and change.actor.sort == "thing" else change.actor
    if _is_relocation(change):
        homes = [fact for fact in scene.known.about(actor.name) if among(fact.predicate, "whereabouts")]
        return next(
            (
                fact
                for fact in homes
                if (fact.predicate == "address") == (shape(change.new.name) == "street")
                and fact.predicate != "lives_in"
            ),
            None,
        )
    if change.old or in_named_slot(actor, change.new_phrase, change.new, scene):
        return None
    facts = [
        fact
        for fact in scene.known.about(actor.name)
        if not among(fact.predicate, "personal") or _returns_to(change, fact) or _is_employer(change, fact)
    ]
    open_to_change = [fact for fact in facts if fit(fact.object, change.new.name) and _is_state(fact, scene)]
    presumed = len(open_to_change) == 1 and change.reading.clause.verb not in ("", "be")
    fact = best(
        open_to_change, lambda fact: _affinity(change, fact, presumed=presumed and _plausible(change, fact))
    )
    if fact or actor.sort != "speaker" or not kinds(change.new.name):
        return fact
    alternatives = (stem for kind in kinds(change.new.name) for stem in _members(kind))
    ours = [
        fact
        for fact in scene.known.with_value(alternatives)
        if among(fact.predicate, "hosting")
        and fact.subject[:1].islower()
        and "'s " not in fact.subject
        and not scene.is_own(fact.subject)
    ]
    return ours[0] if len(ours) == 1 and actor.name != "" and not change.scope else None


def _members(kind: str) -> frozenset[str]:
    from graphmem_extraction.lexicon import table

    return topic(table("kinds")["kinds"][kind])


def _is_state(fact: Fact, scene: Scene) -> bool:
    verb = fact.predicate.split("_")[0]
    return (
        fact.predicate in scene.vocabulary
        or not (verb.endswith("ed") and "_" not in fact.predicate)
        and not fact.predicate.startswith(("does_not", "is_not", "plans", "has_"))
    )


def _is_employer(change: Change, fact: Fact) -> bool:
    """ "I moved to Google"."""
    scene = change.reading.scene
    moved = change.reading.clause.verb in ("move", "transfer", "jump", "defect")
    return (
        fact.predicate == "works_at"
        and moved
        and change.new.sort == "name"
        and not kinds(change.new.name)
        and scene.english.is_place(change.new.name) is False
    )


def _plausible(change: Change, fact: Fact) -> bool:
    """With nothing else to go on, a sole fact is taken to be the one unless the two values are plainly apart."""
    if fact.predicate in ("has", "owns", "speaks") or (kinds(fact.object) and kinds(change.new.name)):
        return False
    if fact.object[:1].isupper() and change.new.name[:1].isupper():
        return not change.reading.scene.english.is_place(change.new.name) or bool(
            change.reading.scene.english.is_place(fact.object)
        )
    similarity = change.reading.scene.english.similarity(terms(fact.object), terms(change.new.name))
    return similarity is None or similarity > 0.2


def _returns_to(change: Change, fact: Fact) -> bool:
    ended = change.reading.scene.known.about(fact.subject, fact.predicate, ended=True)
    return any(
        key(earlier.object) == key(change.new.name) and earlier.scope == fact.scope for earlier in ended
    )


def _affinity(change: Change, fact: Fact, *, presumed: bool) -> float:
    scene, verb, new = change.reading.scene, change.reading.clause.verb, change.new.name
    if not fit(fact.object, new) or (
        change.scope
        and fact.scope
        and not scopes_meet(fact.scope, change.scope)
        and not _theme_is(change, fact.scope)
    ):
        return 0
    if key(fact.object) == key(new):
        return 10
    named = bool(
        change.scope
        and (scopes_meet(fact.scope, change.scope) or (fact.aspect and topic(change.scope) <= fact.aspect))
    )
    alike = likeness(scene, fact.object, new)
    if kinds(fact.object) and kinds(new) and not alike and not named:
        return 0
    place = scene.english.is_place(new)
    if among(fact.predicate, "whereabouts"):
        expected = verb in words("verbs.relocating") and place is not False and not kinds(new)
        return (3 if place else 0.5) * expected
    expected = (
        among(fact.predicate, "building" if verb in words("verbs.rebuilding") else "hosting")
        and change.theme is not None
        and not place
    )
    by_verb = bool(topic(verb.removeprefix("re")) & topic(fact.predicate))
    if (
        among(fact.predicate, "accumulating")
        and fact.predicate not in ("has", "owns")
        and not (named or presumed)
    ):
        alike = alike if alike == 2 else 0
    return 4 * named + 3 * _returns_to(change, fact) + 3 * by_verb + alike + expected + 0.5 * presumed


def _theme_is(change: Change, scope: str) -> bool:
    return change.theme is not None and scopes_meet(scope, change.theme.bare().text)


def _is_relocation(change: Change) -> bool:
    reading, new = change.reading, change.new
    if reading.clause.verb not in words("verbs.relocating") or change.theme is not None or kinds(new.name):
        return False
    if shape(new.name) == "street":
        return True
    if in_named_slot(change.actor, change.new_phrase, new, reading.scene) or shape(new.name) != "word":
        return False
    place = reading.scene.english.is_place(new.name)
    if new.sort != "name":
        return bool(place) and change.new_phrase.bare() is change.new_phrase
    return (
        place is not False
        or reading.clause.verb != "move"
        or not reading.scene.known.about(change.actor.name, "works_at")
        and change.scope is None
    )


def _unplaced(change: Change) -> list[Statement]:
    """No known fact is meant, so the change adds its value and ends only the one that it names."""
    reading, scene, new = change.reading, change.reading.scene, change.new
    clause, theme = reading.clause, change.theme
    thing = (theme and scene.entity(theme)) or change.actor
    statement = replace(change.statement, replaces=change.old and change.old.name, confidence=0.8)
    if _is_relocation(change):
        predicate = (
            "address"
            if shape(new.name) == "street"
            else "located_in"
            if thing.sort == "thing"
            else "lives_in"
        )
        return [replace(statement, predicate=predicate, scope=None, confidence=0.9)]
    if named := in_named_slot(thing, change.new_phrase, new, scene):
        return [
            replace(
                named,
                aspect="event",
                replaces=statement.replaces and statement.replaces.split(maxsplit=1)[-1]
                if named.value != new
                else statement.replaces,
            )
        ]
    if (
        clause.verb in words("verbs.relocating")
        and theme is None
        and change.new_phrase.noun in words("nouns.dwellings")
    ):
        city = clause.after("in")
        found = reading.state("dwelling", change.new_phrase) + (
            reading.state("lives_in", city) if city and scene.is_named(city.bare()) else []
        )
        return [replace(each, aspect="event") for each in found]
    if clause.verb in ("reassign", "hand") and theme is not None or clause.verb == "reassign":
        return [replace(statement, subject=thing, predicate="assigned_to", scope=None)]
    slot = theme and attribute(theme, scene)
    abstract = slot is not None and (
        slot.noun.noun in words("nouns.attributes") or relation(slot.noun) in words("nouns.roles")
    )
    if shape(new.name) == "time" and not abstract:
        return (
            [replace(statement, subject=thing, predicate="scheduled_for", scope=None)]
            if not thing.animate
            else []
        )
    if slot and (
        abstract or shape(new.name) != "word" or clause.verb in ("change", "set", "update", "reset")
    ):
        return [replace(each, aspect="event") for each in assign(slot, [new], scene)]
    if shape(new.name) == "quantity":
        return []
    if (
        clause.verb in words("verbs.adopting_by_change")
        or clause.verb in words("verbs.exchanging")
        or clause.verb_in("verbs.ending")
        or (
            clause.verb == "move"
            and not scene.english.is_place(new.name)
            and (new.sort == "name" or kinds(new.name))
        )
    ):
        scope = change.scope or (theme and scope_name(theme, clause))
        actor = scene.speaker if theme is clause.subject and theme is not None else change.actor
        return [replace(statement, subject=actor, predicate="uses", scope=scope)]
    return [
        replace(
            statement,
            subject=thing,
            predicate=f"{clause.group.main.norm if clause.group else 'went'}_to",
            replaces=None,
            scope=None,
        )
    ]
