"""Clauses with "be"."""

from dataclasses import replace

from graphmem_extraction.lexicon import groups, third_person, words
from graphmem_extraction.reading.attributes import (
    Attribute,
    assign,
    attribute,
    in_named_slot,
    known_slot,
    named_facts,
)
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene, relation, unwrapped
from graphmem_extraction.reading.slots import cue
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.tastes import activities
from graphmem_extraction.reading.values import kinds, shape, terms, unit
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.vocabulary import ATTRIBUTE, predicate_name

_DATING = (None, "on", "at", "by", "for", "in")


def role_holder(reading: Reading) -> list[Statement] | None:
    """ "Kwabena is my manager." "Ana is the tech lead on Marigold." "Lima is the capital of Peru." """
    clause, subject = reading.clause, reading.subject
    role = clause.object
    if role is None or role.is_quantity or role.indefinite or role.noun in words("nouns.vague"):
        return None
    if role.norms[:2] == ["one", "of"] and len(role.words) > 2:
        role = role.part(2)
        if not (role.possessed and {"favorite", "favorites"} & set(role.norms)):
            return []
    if role.possessed and (role.noun == "favorite" or role is not clause.object):
        owner = reading.scene.possession(role)[0]
        return [Statement(owner, "likes", subject)] if owner else []
    if role.is_adjective or role.is_name:
        return None
    context = clause.after("on", "at", "for", "in")
    definite = role.norms[0] == "the"
    specified = (context is not None and (definite or context.has_name)) or role.split("of") is not None
    if role.possessed:
        listed = "favorite" in role.norms or role.noun in words("nouns.attributes") or relation(role.bare())
        holds = bool(listed) or (
            subject.sort == "name" and clause.subject is not None and not clause.subject.is_pronoun
        )
    elif relation(role.bare()) in words("nouns.roles"):
        known = (
            named_facts(Attribute(None, role.bare()), reading.scene)
            if subject.sort != "speaker" or definite
            else []
        )
        holds = subject.sort != "thing" and (
            bool(known)
            or (specified and definite)
            or (specified and subject.sort == "name" and role.noun not in words("nouns.occupations"))
        )
    else:
        holds = definite and role.split("of") is not None and subject.sort == "name"
    slot = attribute(role, reading.scene, context) if holds else None
    return assign(slot, [subject], reading.scene, changed=bool(cue(clause, reading.scene))) if slot else None


def named_attribute(reading: Reading) -> list[Statement] | None:
    """ "My rent is 900 euros." "The venue for the offsite is Cloudberry Farm." """
    clause, scene = reading.clause, reading.scene
    named, value = clause.subject, _filler(clause)
    if named is None or value is None or named.is_pronoun or reading.subject.sort == "speaker":
        return None
    fronted = (phrase for phrase in clause.fronted if phrase.preposition in ("at", "for", "on"))
    slot = attribute(named, scene, next((phrase for phrase in fronted if phrase.has_name), None))
    if (
        slot is None
        or (slot.noun.head.role == "name" and not (slot.owner and named.norms[0] == "the"))
        or _is_age(value, clause)
    ):
        return None
    if not _is_value_of(slot, value, reading):
        return None
    single = (
        reading.one_value(value) if value.others and slot.noun.head.tag != "NNS" and value.has_name else []
    )
    if "VBG" in (value.words[0].tag, value.words[-1].tag) and not value.has_name:
        single = activities(reading, value)
    values = (
        [Referent(value.words[-1].text, span=value.span)]
        if value.is_time
        else single or reading.values(value)
    )
    return assign(slot, values, scene, changed=bool(cue(clause, scene)))


def _is_value_of(slot: Attribute, value: Phrase, reading: Reading) -> bool:
    """ "My manager is Bo" fills a slot, and "my manager is strict" describes her."""
    scene, noun = reading.scene, slot.noun
    named = scene.is_named(value.bare()) or value.has_name
    if relation(noun):
        return (named and not value.indefinite) or (
            value.possessed and relation(noun) in words("nouns.roles")
        )
    if noun.noun in words("nouns.attributes") or "favorite" in noun.norms or slot.name in scene.vocabulary:
        return (
            not any(
                value.head.among(f"adjectives.{name}")
                for name in ("passing", "praising", "damning", "degrees")
            )
            or noun.noun == "priority"
        )
    if value.is_time or (kinds(value.text) & words("kinds.predicates")):
        return False
    if named or value.is_quantity or value.head.role == "literal":
        return reading.subject.sort == "thing" or bool(named_facts(slot, scene)) or slot.owner is not None
    return slot.owner is not None and not (value.is_adjective or value.indefinite)


def _filler(clause: Clause) -> Phrase | None:
    first = next(iter(clause.phrases), None)
    if first is None or (first.is_time and clause.object):
        return clause.object
    if first.norms[0] == "worth" and len(first.words) > 1:
        return first.part(1)
    if first.preposition in ("at", "to", "for") and first.is_quantity and not first.is_time:
        return first
    return first if first.preposition is None and first.norms[0] != "due" else None


def _is_age(phrase: Phrase, clause: Clause) -> bool:
    return phrase.is_quantity and (
        "old" in phrase.norms or any(each.norms == ["old"] for each in clause.phrases)
    )


def age_or_amount(reading: Reading) -> list[Statement] | None:
    """ "I'm 34." "Bo is 7 years old." "Rex is 14 kg." """
    clause, amount = reading.clause, reading.clause.object
    if amount is None or not amount.is_quantity or shape(amount.bare().text) != "quantity":
        return None
    if (
        clause.group
        and clause.group.past
        and reading.subject.sort != "thing"
        and not clause.phrases[1:]
        and unit(amount.text) in ("", "year")
    ):
        # "When I was ten" dates something else.
        return []
    bare = amount.bare()
    alone = len(amount.words) == 1 and len(clause.complements) == 1 and not unit(amount.text)
    if _is_age(amount, clause) or (
        alone
        and reading.subject.sort != "thing"
        and len(amount.text) <= 12
        and not amount.text[3:4].isdigit()
        and amount.text.isalnum()
    ):
        young = bare.norms[1:2] in (["months"], ["month"], ["weeks"])
        described = reading.state("is_a", amount) if amount.indefinite and bare.norms[-1] != "old" else []
        return reading.state("age", bare.part(0, 2 if young else 1)) + described
    measures = (groups("nouns.measures").get(term.lstrip("0123456789.")) for term in terms(amount.text))
    return reading.state(next(filter(None, measures), "is" if reading.subject.animate else "equals"), amount)


def dated(reading: Reading) -> list[Statement] | None:
    """ "The retro is on Fridays." "The report is due 16 May." "My flight leaves on 3 June." """
    clause, subject = reading.clause, reading.subject
    when = next((p for p in clause.phrases if p.is_time and p.preposition in _DATING), None)
    due = "due" in clause.adverbs or any(phrase.norms[0] == "due" for phrase in clause.phrases)
    if when is None or clause.group is None or (clause.object and not due):
        return None
    value = Referent(when.words[-1].text, span=when.span)
    if due:
        return [Statement(subject, "deadline", value)]
    if subject.animate:
        return _routine(reading, value) if when.preposition == "at" else None
    planned = clause.verb in ("be", "schedule", "book", "plan", "set", "hold") and not clause.after(
        "in", "to", "with"
    )
    if not (planned or (clause.verb in words("verbs.scheduling") and not clause.group.past)):
        return None
    closing = clause.verb in ("end", "close", "expire", "renew", "finish", "arrive", "land")
    return [Statement(subject, f"{clause.verb}_date{ATTRIBUTE}" if closing else "scheduled_for", value)]


def _routine(reading: Reading, time: Referent) -> list[Statement] | None:
    """ "On weekdays I wake up at 6am." """
    clause = reading.clause
    if (
        clause.happened
        or clause.verb == "be"
        or [p for p in clause.complements if p.noun not in ("bed", "work")]
    ):
        return None
    activity = " ".join([clause.verb, *(clause.adverbs & {"up"}), *(p.noun for p in clause.complements)])
    return [Statement(reading.subject, predicate_name(f"{activity} time") + ATTRIBUTE, time, reading.scope())]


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
        or (clause.group.past and subject.sort != "person")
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
    if slot and (values := reading.values(place)) and not scene.known.has_subject(subject.name):
        # "Broadband is with Fibrenet", after "I'm with Vodatel for broadband".
        if values[0].sort == "name" and (fact := known_slot(slot, values[0], scene, loosely=False)):
            return [Statement(subject, None, values[0]).replacing(fact)]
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
    if preposition == "in" and subject.sort == "thing" and somewhere is not False:
        return Statement(subject, "located_in", value)
    scope = reading.scope(place)
    if (
        preposition in ("at", "with")
        and value.sort == "name"
        and not (somewhere or kinds(value.name) or scope)
    ):
        employed = scene.known.about(subject.name, "works_at") and not scene.known.about(
            subject.name, f"is_{preposition}"
        )
        if employed and (cue(reading.clause, scene) or reading.clause.adverbs & {"full time", "full-time"}):
            return Statement(subject, "works_at", value, confidence=0.7)
    return Statement(subject, predicate_name(f"is {preposition}"), value, scope, confidence=0.8)


def specified(clause: Clause, inner: Clause, scene: Scene) -> list[Statement]:
    """ "The instrument that Bo plays is the oboe." "The firm that makes Zed is Borel." """
    assert inner.group
    assert clause.subject
    noun = clause.subject.bare().words[0]
    verb = inner.group.main.norm if inner.group.past or inner.passive else third_person(inner.verb)
    if inner.object:
        owner, predicate = scene.entity(inner.object), f"{noun.norm} that {verb} is"
    else:
        link = (
            "at" if "where" in inner.links else min(inner.adverbs & words("grammar.prepositions"), default="")
        )
        owner, predicate = inner.subject and scene.entity(inner.subject), f"{verb} {link}"
    empty = inner.verb in words("verbs.empty") | {"be"} and not inner.object
    if owner is None or empty or noun.among("nouns.frames"):
        return []
    return Reading(clause, owner, scene).state(predicate_name(predicate), clause.object)


def _is_verdict(phrase: Phrase) -> bool:
    """ "A great addition", "such a pain"."""
    lists = ("praising", "damning")
    return phrase.norms[0] == "such" or any(
        word.among(f"adjectives.{name}") for word in phrase.words for name in lists
    )
