"""A duty passes from one person to another."""

from graphmem_extraction.lexicon import stem, words
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import among, cue
from graphmem_extraction.reading.statements import Referent, Statement, ending
from graphmem_extraction.reading.values import key, same_thing, shape, topic

_DUTIES = topic(" ".join(words("verbs.responsible")))


def handover(reading: Reading) -> list[Statement] | None:
    """ "Farah handles the US region now", after "the US region is handled by Bo" or "Bo handles it"."""
    clause, scene, subject = reading.clause, reading.scene, reading.subject
    took = clause.verb == "take" and "over" in clause.particles
    duty = next(iter(clause.complements), None)
    responsible = clause.verb in words("verbs.responsible") or (
        duty is not None and duty.preposition == "in charge of"
    )
    if (
        duty is None
        or clause.negated
        or subject.sort == "thing"
        or not (took or (responsible and cue(clause, scene)))
    ):
        return None
    name = duty.bare().text
    for fact in scene.known.on_topic(topic(name)):
        rest = fact.slot_topic - topic(name)
        role = all(stem(each.removesuffix("er")) in _DUTIES or each in _DUTIES for each in rest)
        if topic(name) <= fact.slot_topic and rest and role and shape(fact.object) == "word":
            return [Statement(subject, None, subject, aspect="event").replacing(fact)]
    holders = [
        fact
        for fact in scene.known.with_value(topic(name))
        if same_thing(fact.object, name)
        and topic(fact.predicate) & _DUTIES
        and key(fact.subject) != key(subject.name)
    ]
    if (
        len(holders) != 1
        or among(holders[0].predicate, "outlasting")
        or (clause.verb == "own" and duty.indefinite)
    ):
        return None
    value = Referent(holders[0].object, span=duty.span)
    taken = Statement(
        subject, holders[0].predicate, value, aspect="event", settled=True, through=(holders[0].episode,)
    )
    return [ending(holders[0], value), taken]


def reassignment(reading: Reading) -> list[Statement] | None:
    """ "The account was handed to Bo", after "the account is managed by Ana"."""
    clause, scene = reading.clause, reading.scene
    duty, heir = clause.subject if clause.passive else clause.object, clause.after("to")
    if clause.verb not in words("verbs.reassigning") or clause.negated or not clause.happened:
        return None
    thing = scene.entity(duty) if duty and heir and heir.is_name else None
    holders = [
        fact
        for fact in (scene.known.about(thing.name) if thing else ())
        if fact.predicate == "assigned_to"
        or (fact.predicate.endswith("_by") and topic(fact.predicate) & _DUTIES)
    ]
    if len(holders) != 1:
        return None
    return [
        Statement(each, None, each, aspect="event").replacing(holders[0]) for each in reading.values(heir)
    ]
