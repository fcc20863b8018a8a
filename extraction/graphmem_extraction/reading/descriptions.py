"""Clauses with "be" that say what or where their subject is."""

from dataclasses import replace

from graphmem.core.vocabulary import predicate_name
from graphmem_extraction.lexicon import groups, words
from graphmem_extraction.reading.attributes import (
    attribute,
    in_named_slot,
    known_slot,
)
from graphmem_extraction.reading.nouns import relation, unwrapped
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import cue
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.timing import is_bygone
from graphmem_extraction.reading.values import kinds, topic
from graphmem_extraction.syntax.phrases import Phrase


def description(reading: Reading) -> list[Statement] | None:
    """ "I'm vegan." "The gate is shut." "I'm allergic to nuts." "She is a nurse at St Mary's." """
    complement = reading.clause.object
    if complement is None:
        return None
    if not complement.is_adjective and complement.split("of"):
        return _classed(reading, complement)
    found: list[Statement] = []
    for member in complement.members:
        described = member.is_adjective or (
            kinds(member.text) & words("kinds.predicates") and len(member.bare().words) == 1
        )
        found += _described(reading, member.part(0)) if described else _classed(reading, member.part(0))
    return found


def _described(reading: Reading, phrase: Phrase) -> list[Statement]:
    clause, subject, adjective = reading.clause, reading.subject, phrase.norms[-1]
    later = (each for each in clause.complements if each.words[0].index > phrase.words[-1].index)
    following = next(later, None)
    link = following.preposition if following and not following.infinitive else None
    if f"{adjective} {link}" in reading.scene.vocabulary:
        return reading.state(predicate_name(f"{adjective} {link}"), following)
    for kind in kinds(phrase.text) & words("kinds.predicates"):
        if not (subject.animate and kind in ("status", "color", "priority")):
            return reading.state(predicate_name(kind), phrase)
    if adjective in ("fluent", "native") and clause.subject and "language" in kinds(clause.subject.text):
        owner, language = reading.scene.possession(clause.subject)
        return replace(reading, subject=owner).state("speaks", language) if owner else []
    opinion = any(phrase.head.among(f"adjectives.{name}") for name in ("passing", "praising", "damning"))
    specific = subject.sort != "thing" or (clause.subject is not None and clause.subject.possessed)
    if (
        opinion
        or not specific
        or (following and following.infinitive)
        or clause.group is None
        or (clause.group.past and subject.sort != "person" and not is_bygone(clause))
    ):
        return []
    if link in ("of", "to", "at") or (link == "for" and following and not following.possessed):
        return reading.state(predicate_name(f"{adjective} {link}"), following)
    return [replace(each, confidence=0.7) for each in reading.state("is", phrase)]


def _classed(reading: Reading, phrase: Phrase) -> list[Statement]:
    clause, subject, scene = reading.clause, reading.subject, reading.scene
    if phrase.is_name and subject.sort == "speaker" and clause.complements == [phrase]:
        national = phrase.head.norm.endswith(
            ("ian", "can", "ish", "ese", "ch", "an")
        ) and scene.english.can_be("adj", phrase.head.norm)
        return reading.state("is" if national else "name", phrase)
    if (
        phrase.noun in words("nouns.vague") | words("nouns.frames") | words("nouns.units")
        or phrase.norms[0] == "your"
    ):
        return []
    agent_of = groups("nouns.agents").get(phrase.noun)
    if (
        agent_of
        and phrase.norms[0] != "the"
        and len(phrase.bare().words) == 2
        and phrase.words[-2].role == "name"
    ):
        return reading.state(agent_of, phrase.part(-2, -1))
    place = clause.after("at", "for", "with")
    if subject.sort != "thing" and _is_occupation(reading, phrase):
        return reading.state("works_as", phrase) + reading.state(
            "works_at", _employer(reading, phrase, place)
        )
    if (parts := phrase.split("of")) and unwrapped(phrase) is phrase:
        predicate = f"{parts[0].noun}_of"
        if predicate in scene.vocabulary or (
            len(parts[0].bare().words) == 1 and scene.is_named(parts[1].bare())
        ):
            return reading.state(predicate, replace(parts[1], others=phrase.others))
    if place and (predicate := predicate_name(f"{phrase.head.norm} {place.preposition}")) in scene.vocabulary:
        return reading.state(predicate, place) + (reading.state("is_a", phrase) if phrase.indefinite else [])
    determined = clause.subject is not None and (clause.subject.possessed or clause.subject.norms[0] == "the")
    over = clause.group is not None and (clause.group.past or clause.group.perfect) and not subject.animate
    if (
        over
        or phrase.norms[0] == "the"
        or (subject.sort == "thing" and not determined)
        or _is_verdict(phrase)
    ):
        return []
    return reading.state("is_a" if phrase.indefinite else "is", phrase)


def _is_verdict(phrase: Phrase) -> bool:
    """ "A great addition", "such a pain"."""
    lists = ("praising", "damning")
    return phrase.norms[0] == "such" or any(
        word.among(f"adjectives.{name}") for word in phrase.words for name in lists
    )


def _is_occupation(reading: Reading, phrase: Phrase) -> bool:
    if any(word.among("adjectives.former") or word.norm in ("retired", "aspiring") for word in phrase.words):
        return False
    # "She's a glazier now", said of somebody whose job is known.
    retrained = cue(reading.clause, reading.scene) and reading.scene.known.about(
        reading.subject.name, "works_as"
    )
    agentive = phrase.noun.endswith(("er", "or", "ist", "ian", "ant")) and not relation(phrase)
    return phrase.noun in words("nouns.occupations") or bool(
        retrained and agentive and phrase.noun not in words("nouns.hobbyists")
    )


def _employer(reading: Reading, job: Phrase, place: Phrase | None) -> Phrase | None:
    if place and reading.scene.is_named(place.bare()):
        return place
    parts = job.split("of")
    return parts[1] if parts and parts[1].is_name and parts[0].noun in ("ceo", "cto", "cfo", "coo") else None


def position(reading: Reading) -> list[Statement] | None:
    """ "Ana is on the payments team." "The app is on v4." "I'm from Kenya." "I've been to Peru." """
    clause, scene, subject = reading.clause, reading.scene, reading.subject
    place = next(
        (phrase for phrase in clause.complements if phrase.preposition and not phrase.infinitive), None
    )
    if place is None:
        return None
    if place.preposition == "to" and clause.group and clause.group.perfect:
        return [each.as_event() for each in reading.state("visited", place)]
    slot = attribute(clause.subject, scene) if clause.subject and not subject.animate else None
    names = [value for value in reading.values(place) if value.sort == "name"]
    unknown = not scene.known.has_subject(subject.name)
    fact = known_slot(slot, names[0], scene, loosely=False) if slot and names and unknown else None
    if fact and not (
        fact.scope and (fact.object.islower() or (place.preposition == "in" and fact.predicate == "uses"))
    ):
        # "Broadband is with Fibrenet", after "I'm with Vodatel for broadband".
        return [Statement(subject, None, names[0]).replacing(fact)]
    named = clause.subject
    general = (
        subject.sort == "thing"
        and named
        and not (named.possessed or named.norms[0] == "the" or named.has_name)
    )
    if general and not (scene.known.has_subject(subject.name) or place.has_name):
        return []
    found = (
        _placed_at(reading, member, value)
        for member in place.members
        for value in reading.values(member.part(0))
    )
    return [each for each in found if each]


def _placed_at(reading: Reading, place: Phrase, value: Referent) -> Statement | None:
    subject, scene, preposition = reading.subject, reading.scene, place.preposition
    if slotted := in_named_slot(subject, place, value, scene):
        return slotted
    if preposition == "from":
        return Statement(subject, "comes_from", value)
    if preposition not in ("on", "in", "at", "with", "in charge of") or place.noun in words(
        "nouns.occasions"
    ):
        return None
    somewhere = scene.english.is_place(value.name) if value.sort == "name" else False
    if preposition == "in" and somewhere is not False:
        if subject.sort == "thing":
            return Statement(subject, "located_in", value)
        settled = "for good" in reading.clause.adverbs or (
            cue(reading.clause, scene) and topic("move") <= scene.topic
        )
        if settled:
            return Statement(subject, "lives_in", value, confidence=0.7)
    scope = reading.scope(place)
    firm = (
        preposition in ("at", "with")
        and value.sort == "name"
        and not (somewhere or kinds(value.name) or scope)
    )
    if firm and _has_changed_jobs(reading, f"is_{preposition}"):
        return Statement(subject, "works_at", value, confidence=0.7)
    return Statement(subject, predicate_name(f"is {preposition}"), value, scope, confidence=0.8)


def _has_changed_jobs(reading: Reading, literal: str) -> bool:
    """ "I'm at Tessel now" is a new employer, if there was an old one and no other place that I was "at"."""
    known, name = reading.scene.known, reading.subject.name
    said = cue(reading.clause, reading.scene) or reading.clause.adverbs & {"full time", "full-time"}
    return bool(said and known.about(name, "works_at") and not known.about(name, literal))
