"""Taking up a job, an office or a membership."""

from dataclasses import replace

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.attributes import (
    assign,
    attribute,
    in_named_slot,
    named_facts,
)
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import among
from graphmem_extraction.reading.statements import Statement
from graphmem_extraction.reading.values import kinds, terms
from graphmem_extraction.syntax.phrases import Phrase


def appointment(reading: Reading) -> list[Statement] | None:
    """ "Joined Borel." "Started a job at Borel." "Promoted to director." "Ana took over as tech lead." """
    clause = reading.clause
    promoted = clause.verb in words("verbs.appointing") and clause.passive
    took_over = clause.verb in ("take", "step") and bool(clause.particles & {"over", "in"})
    joined = clause.verb in words("verbs.joining") or clause.verb in ("get", "take", "do")
    if not (promoted or took_over or joined) or reading.subject.sort == "thing":
        return None
    if not (clause.happened or clause.verb == "start"):
        return None
    role = clause.after("as") or (next(iter(clause.complements), None) if promoted else None)
    if role and role.preposition in ("at", "by"):
        role = None
    found = _office(reading, role, took_over=took_over)
    if not found and clause.verb in ("join", "rejoin"):
        found = _membership(reading, role)
    elif not found and not took_over:
        found = _hiring(reading, role, promoted=promoted)
    # "Did a stint at Borel" and "started out as a clerk" are over.
    over = clause.verb == "do" or bool(clause.adverbs & {"out", "off"})
    return (found if over else [each.as_event() for each in found]) or None


def _office(reading: Reading, role: Phrase | None, *, took_over: bool) -> list[Statement]:
    """A role that has one holder at a time."""
    slot = attribute(role, reading.scene, reading.clause.after("at", "for", "on")) if role else None
    if slot is None or role is None or role.indefinite:
        return []
    held = relation(slot.noun) in words("nouns.roles") and named_facts(slot, reading.scene)
    definite = role.possessed or (role.split("of") and role.has_name)
    return (
        assign(slot, [reading.subject], reading.scene, changed=True) if took_over or held or definite else []
    )


def _membership(reading: Reading, role: Phrase | None) -> list[Statement]:
    group = reading.clause.object
    value = reading.scene.value(group) if group else None
    if group is None or value is None or value.animate:
        return []
    if named := in_named_slot(reading.subject, group, value, reading.scene):
        return [named]
    facts = reading.scene.known.about(reading.subject.name) if "instead" in reading.clause.adverbs else []
    if len(left := [fact for fact in facts if among(fact.predicate, "joined")]) == 1:
        return [Statement(reading.subject, None, value).replacing(left[0])]
    club = set(terms(value.name)) & words("nouns.associations") or kinds(value.name)
    firm = value.sort == "name" and (role or not club)
    return reading.state("works_at" if firm else "member_of", group) + reading.state("works_as", role)


def _hiring(reading: Reading, role: Phrase | None, *, promoted: bool) -> list[Statement]:
    clause, job = reading.clause, reading.clause.object
    if not (
        promoted
        or (job.noun in words("nouns.employment") if job else clause.verb in ("start", "retrain", "qualify"))
    ):
        return []
    place = clause.after("at", "with", "by", "for")
    employer = place if place and reading.scene.is_named(place.bare()) else None
    predicate = _place_of_work(reading, employer, promoted=promoted)
    return reading.state(predicate, employer) + reading.state("works_as", role)


def _place_of_work(reading: Reading, place: Phrase | None, *, promoted: bool) -> str:
    """A child who "started at Ridgeway Academy" does not work there."""
    pupil = (
        place
        and kinds(place.text) & {"school", "university", "gym"}
        and not (promoted or reading.clause.object or reading.clause.after("as"))
    )
    if not (pupil and place):
        return "works_at"
    facts = reading.scene.known.about(reading.subject.name)
    earlier = next((fact for fact in facts if kinds(fact.object) & kinds(place.text)), None)
    reading.scene.announces_change = True
    return earlier.predicate if earlier else "attends"


def elevation(reading: Reading) -> list[Statement] | None:
    """ "They made me team lead." "Idris was named CEO." """
    clause, scene = reading.clause, reading.scene
    if clause.verb not in words("verbs.naming") or not clause.happened or clause.negated:
        return None
    phrases = [each for each in clause.complements if each.preposition in (None, "as")]
    if len(phrases) != (1 if clause.passive else 2):
        return None
    role, holder = phrases[-1], reading.subject if clause.passive else scene.entity(phrases[0])
    if (
        holder is None
        or holder.sort == "thing"
        or role.noun not in words("nouns.occupations") | words("nouns.roles")
    ):
        return None
    theirs = replace(reading, subject=holder)
    office = _office(theirs, role, took_over=False) if holder.sort != "speaker" else []
    return [each.as_event() for each in office or theirs.state("works_as", role)]


def recruitment(reading: Reading) -> list[Statement] | None:
    """ "Borel hired me." "I hired Bo as my accountant." """
    clause, firm = reading.clause, reading.subject
    if clause.verb not in words("verbs.recruiting") or clause.passive or not clause.happened:
        return None
    if clause.object and clause.object.is_name and (hired := reading.scene.entity(clause.object)):
        office = _office(replace(reading, subject=hired), clause.after("as"), took_over=False)
        return [each.as_event() for each in office] or None
    if (
        clause.object is None
        or clause.object.norms != ["me"]
        or firm.sort != "name"
        or clause.after("to", "for")
    ):
        return None
    own = replace(reading, subject=reading.scene.speaker)
    found = own.state("works_at", clause.subject) + own.state("works_as", clause.after("as"))
    return [each.as_event() for each in found]
