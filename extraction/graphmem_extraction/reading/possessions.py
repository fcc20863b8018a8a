"""Having things, and coming by them."""

from dataclasses import replace

from graphmem.core.vocabulary import ATTRIBUTE, predicate_name
from graphmem_extraction.lexicon import groups, singular, words
from graphmem_extraction.reading.attributes import (
    Attribute,
    assign,
    attribute,
)
from graphmem_extraction.reading.nouns import relation, unwrapped
from graphmem_extraction.reading.rule import Reading, scope_name
from graphmem_extraction.reading.statements import Statement
from graphmem_extraction.reading.tastes import activities
from graphmem_extraction.reading.values import kinds
from graphmem_extraction.syntax.phrases import Phrase


def acquisition(reading: Reading) -> list[Statement] | None:
    """ "Bought a kayak." "We adopted a cat." "We chose Postgres for billing." """
    clause = reading.clause
    assert clause.group
    if not (clause.group.past or clause.group.perfect) or clause.group.passive:
        return None
    target = clause.object
    if clause.verb in ("go", "settle", "decide", "standardize", "standardise") and target is None:
        target = clause.after("with" if clause.verb == "go" else "on")
        if target is None or not (
            kinds(target.text) or (target.has_name and (clause.verb != "go" or clause.after("for")))
        ):
            return None
        predicate = "uses"
    elif target is None:
        return None
    elif (
        clause.verb in words("verbs.adopting")
        and (target.has_name or kinds(target.text))
        and not (target.indefinite or "up" in clause.adverbs)
    ):
        predicate = "uses"
    elif (
        clause.verb_in("verbs.acquiring")
        and not clause.after("for")
        and (clause.verb != "get" or target.indefinite)
    ):
        predicate = "has" if clause.verb in ("adopt", "get", "pick") else "owns"
    else:
        return None
    scope = reading.scope(target) if predicate == "uses" else None
    return [replace(each, aspect="event") for each in reading.state(predicate, target, scope)] + _names_given(
        reading
    )


def possession(reading: Reading) -> list[Statement] | None:
    """ "I have a dog named Rex." "The team has 7 members." "The pool has a timeout of 30 seconds." """
    clause = reading.clause
    assert clause.group
    target = clause.object
    if target is None or clause.verb not in words("verbs.counting") or clause.group.passive:
        return None
    if (clause.verb == "get" and clause.group.past) or clause.group.progressive:
        return None
    if clause.verb not in ("have", "own") and (not target.is_quantity or target.noun in words("nouns.units")):
        return None
    lasting = (
        target.noun in words("nouns.conditions") or target.noun in words("nouns.pets") or kinds(target.text)
    )
    if clause.verb == "have" and clause.group.past and not (clause.group.governors or lasting):
        return None
    found: list[Statement] = []
    for member in target.members:
        if member.norms[0] == "no" and len(member.words) > 1:
            found += [
                replace(each, predicate="does_not_have") for each in reading.state("has", member.part(1))
            ]
        else:
            found += _possessed(reading, member)
    return found + _names_given(reading)


def _possessed(reading: Reading, phrase: Phrase) -> list[Statement]:
    clause, scene, subject = reading.clause, reading.scene, reading.subject
    bare = unwrapped(phrase).bare()
    if "new" in phrase.norms and relation(bare) in words("nouns.roles") and len(bare.words) == 1:
        # "I have a new dentist" only announces a name.
        return []
    if (parts := bare.split("of")) and parts[1].is_quantity:
        return assign(Attribute(subject, parts[0]), reading.values(parts[1]), scene)
    pot = clause.after("in")
    if (
        bare.is_quantity
        and bare.noun in words("nouns.units")
        and pot
        and pot.bare() is pot
        and not pot.has_name
    ):
        # "4000 euros in savings".
        return assign(Attribute(subject, pot), reading.values(bare), scene)
    uncounted = any(norm in ("more", "old", "other", "extra") or norm.endswith("-old") for norm in bare.norms)
    if bare.is_quantity and len(bare.words) > 1 and bare.head.nominal and not uncounted:
        return counted(reading, bare, _occasion(reading, phrase))
    if len(bare.words) > 1 and bare.head.among("nouns.properties") and bare.words[-2].tag == "JJ":
        return assign(Attribute(subject, bare.part(-1)), reading.values(bare.part(0, -1)), scene)
    if bare.noun in words("nouns.fondness") and (
        liked := clause.after("for", "in") or (parts[1] if parts else None)
    ):
        return reading.state("likes", liked)
    if bare.noun == "allergy":
        return reading.state(
            "allergic_to", clause.after("to") or (bare.part(0, -1) if bare.words[1:] else None)
        )
    if bare.noun in words("nouns.employment") and (employer := clause.after("at", "with")):
        return reading.state("works_at", employer)
    purpose = clause.after("for") or (clause.after("in") if bare.is_quantity else None)
    scope = reading.scope() if purpose and clause.verb != "own" else None
    whole = reading.widened(phrase)
    return reading.state("owns" if clause.verb == "own" else "has", whole.part(0), scope)


def inclusion(reading: Reading) -> list[Statement] | None:
    """ "My hobbies include pottery." "Took up archery." """
    clause = reading.clause
    if (
        clause.verb == "take"
        and "up" in clause.particles
        and reading.subject.sort != "thing"
        and clause.happened
    ):
        return [each.as_event() for each in reading.state("does", next(iter(clause.complements), None))]
    listed = clause.verb == "include" and clause.subject is not None and clause.subject.possessed
    slot = attribute(clause.subject, reading.scene) if clause.subject and listed else None
    if slot is None or slot.noun.head.tag != "NNS" or clause.object is None:
        return None
    verbal = clause.object.words[0].tag == "VBG"
    return assign(
        slot, activities(reading, clause.object) if verbal else reading.values(clause.object), reading.scene
    )


def counted(reading: Reading, amount: Phrase, scope: str | None = None) -> list[Statement]:
    """ "7 members" fills the slot of the member count."""
    noun = [word.norm for word in amount.bare().words[1:] if not word.punctuation and word.tag != "CD"]
    if not noun:
        return []
    name = " ".join([*noun[:-1], groups("nouns.concepts").get(singular(noun[-1]), singular(noun[-1]))])
    return reading.state(predicate_name(f"{name} count") + ATTRIBUTE, amount, scope)


def _occasion(reading: Reading, taken: Phrase) -> str | None:
    """The "wedding" of "85 guests coming to the wedding"."""
    event = reading.clause.after("to", "for", "on", "at")
    return (
        scope_name(event, reading.clause) if event and event is not taken and event.noun != "home" else None
    )


def _names_given(reading: Reading) -> list[Statement]:
    """ "A dog named Rex"."""
    thing, name = reading.clause.object, reading.clause.after("named", "called")
    noun = thing and relation(thing.members[-1].bare())
    if not noun or name is None:
        return []
    named = [replace(value, sort="person") for value in reading.values(name)]
    reading.scene.note(named)
    related = [each for value in named for each in reading.scene.relate(reading.subject, noun, value)]
    return [each for each in related if len(named) == 1 or each.kind != "alias"]
