"""Clauses with "be"."""

from dataclasses import replace

from graphmem_extraction.lexicon import groups, third_person, words
from graphmem_extraction.reading.attributes import assign, attribute, versioned
from graphmem_extraction.reading.endings import stops
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene, relation, unwrapped
from graphmem_extraction.reading.slots import cue
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.values import kinds, shape
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.vocabulary import predicate_name


def role_holder(reading: Reading) -> list[Statement] | None:
    """ "Kwabena is my manager." "Ana is the tech lead on Marigold." "Lima is the capital of Peru." """
    clause, subject = reading.clause, reading.subject
    role = clause.object
    if role is None or role.is_adjective or role.is_name or role.is_quantity or role.indefinite:
        return None
    context = clause.after("on", "at", "for", "in")
    titled = relation(role.bare()) in words("nouns.roles") and (context or role.split("of"))
    owned = role.possessed and not (role.bare().has_name and not role.split("'s"))
    if not (owned or titled or (role.norms[0] == "the" and role.split("of") and subject.sort == "name")):
        return None
    if subject.sort == "speaker" and not owned:
        return None
    described = clause.subject is not None and clause.subject.possessed and subject.sort == "thing"
    if (described and "favorite" not in role.norms) or role.noun in words("nouns.vague"):
        return None
    slot = attribute(role, reading.scene, context)
    return assign(slot, [subject], reading.scene) if slot else []


def named_attribute(reading: Reading) -> list[Statement] | None:
    """ "My rent is 900 euros." "The venue for the offsite is Cloudberry Farm." """
    clause, scene = reading.clause, reading.scene
    named, value = clause.subject, _filler(clause)
    if (
        named is None
        or value is None
        or reading.subject.sort == "speaker"
        or named.is_pronoun
        or named.is_name
    ):
        return None
    context = next(
        (
            phrase
            for phrase in clause.fronted
            if phrase.preposition in ("at", "for", "on") and phrase.has_name
        ),
        None,
    )
    slot = attribute(named, scene, context)
    if slot is None or (slot.owner is None and slot.noun.has_name and slot.noun.head.role == "name"):
        return None
    specific = (
        value.is_time
        or value.is_quantity
        or scene.is_named(value.bare())
        or value.head.role == "literal"
        or value.has_name
    )
    abstract = (
        slot.noun.noun in words("nouns.attributes")
        or "favorite" in slot.noun.norms
        or slot.name in scene.vocabulary
    )
    if reading.subject.sort != "thing" and relation(slot.noun) not in words("nouns.roles"):
        if not (relation(slot.noun) and scene.is_named(value.bare())):
            return None
    elif value.is_adjective or value.indefinite:
        if (
            not abstract
            and not (value.indefinite and value.has_name)
            or value.head.among("adjectives.passing")
        ):
            return None
    elif not (specific or abstract or slot.owner) or (
        kinds(value.text) & words("kinds.predicates") and not abstract
    ):
        return None
    if value.is_time and not abstract:
        return None
    if _is_age(value, clause):
        return None
    return assign(slot, reading.values(value), scene, changed=bool(cue(clause, scene)))


def _filler(clause: Clause) -> Phrase | None:
    first = next(iter(clause.phrases), None)
    if first is None or (first.is_time and clause.object):
        return clause.object
    if first.preposition in ("at", "to") and first.is_quantity and not first.is_time:
        return first
    return first if first.preposition is None and first.norms[0] != "due" else None


def _is_age(phrase: Phrase, clause: Clause) -> bool:
    return phrase.is_quantity and (
        "old" in phrase.norms or any(each.norms == ["old"] for each in clause.phrases)
    )


def age_or_amount(reading: Reading) -> list[Statement] | None:
    """ "I'm 34." "Bo is 7 years old." """
    amount = reading.clause.object
    if amount is None or not amount.is_quantity or reading.subject.sort == "thing":
        return None
    number = amount.bare().part(0, 1)
    if _is_age(amount, reading.clause) or (
        len(amount.words) == 1 and reading.subject.animate and not reading.clause.complements[1:]
    ):
        months = amount.bare().norms[1:2] in (["months"], ["month"], ["weeks"])
        return reading.state("age", amount.bare().part(0, 2) if months else number)
    measure = next(
        (
            groups("nouns.measures").get(norm.lstrip("0123456789."))
            for norm in amount.norms
            if groups("nouns.measures").get(norm.lstrip("0123456789."))
        ),
        None,
    )
    return reading.state(measure or ("is" if reading.subject.animate else "equals"), amount)


def dated(reading: Reading) -> list[Statement] | None:
    """ "The retro is on Fridays." "The report is due 16 May." "My flight leaves on 3 June." """
    clause = reading.clause
    when = next(
        (p for p in clause.phrases if p.is_time and p.preposition in (None, "on", "at", "by", "for", "in")),
        None,
    )
    due = any(phrase.norms[0] == "due" for phrase in clause.phrases) or "due" in clause.adverbs
    if due and when is None and clause.object and len(clause.object.words) > 1:
        when = clause.object.part(1)
    if (
        when is None
        or (reading.subject.animate and not due)
        or (clause.complements and not due and clause.object)
    ):
        return None
    assert clause.group
    scheduled = clause.verb in ("be", "schedule", "book", "plan", "set", "hold") and not clause.complements
    if not (due or scheduled or (clause.verb in words("verbs.scheduling") and not clause.group.past)):
        return None
    if reading.subject.name in words("nouns.frames"):
        return []
    value = Referent(when.words[-1].text, span=when.span)
    if (
        clause.subject
        and (slot := attribute(clause.subject, reading.scene))
        and slot.noun.noun in words("nouns.attributes")
        and not due
    ):
        return assign(slot, [value], reading.scene)
    closing = clause.verb in ("end", "close", "expire", "renew", "finish", "arrive", "land")
    predicate = "deadline" if due else f"{clause.verb} date is" if closing else "scheduled_for"
    return [Statement(reading.subject, predicate_name(predicate), value)]


def description(reading: Reading) -> list[Statement] | None:
    """ "I'm vegan." "The gate is shut." "I'm allergic to nuts." "She is a nurse at St Mary's." """
    clause = reading.clause
    if clause.object is None:
        return None
    found: list[Statement] = []
    for member in clause.object.members:
        found += (
            _described(reading, member)
            if member.is_adjective or kinds(member.text) & words("kinds.predicates")
            else _classed(reading, member)
        )
    return found


def _described(reading: Reading, phrase: Phrase) -> list[Statement]:
    clause, subject, adjective = reading.clause, reading.subject, phrase.norms[-1]
    following = next(
        (each for each in clause.complements if each.words[0].index > phrase.words[-1].index), None
    )
    if adjective in words("adjectives.finished") and following and following.preposition == "with":
        return stops(reading, following, weak=True)
    if following and following.preposition and not following.infinitive:
        predicate = predicate_name(f"{adjective} {following.preposition}")
        if predicate in reading.scene.vocabulary or (
            not phrase.head.among("adjectives.passing")
            and following.preposition in ("of", "for", "to", "with", "at")
            and not kinds(adjective)
        ):
            return reading.state(predicate, following)
    for kind in kinds(phrase.text) & words("kinds.predicates"):
        if kind == "status" and subject.animate:
            break
        return reading.state(predicate_name(kind), phrase)
    if adjective in ("fluent", "native") and clause.subject and "language" in kinds(clause.subject.text):
        owner, language = reading.scene.possession(clause.subject)
        return [Statement(owner, "speaks", value) for value in reading.values(language)] if owner else []
    opinion = any(phrase.head.among(f"adjectives.{name}") for name in ("passing", "praising", "damning"))
    specific = subject.sort != "thing" or (clause.subject is not None and clause.subject.possessed)
    if opinion or not specific or following:
        return []
    return [replace(each, confidence=0.7) for each in reading.state("is", phrase)]


def _classed(reading: Reading, phrase: Phrase) -> list[Statement]:
    clause, subject = reading.clause, reading.subject
    if phrase.is_name and subject.sort == "speaker" and clause.complements == [phrase]:
        return reading.state(
            "is"
            if phrase.head.norm.endswith(("an", "ish", "ese", "ch"))
            and reading.scene.english.can_be("adj", phrase.head.norm)
            else "name",
            phrase,
        )
    if phrase.noun in words("nouns.vague") | words("nouns.frames") or phrase.norms[0] == "your":
        return []
    place = clause.after("at", "for", "with")
    named_place = place if place and reading.scene.is_named(place.bare()) else None
    if phrase.noun in words("nouns.occupations") and subject.sort != "thing":
        job = reading.state("works_as", phrase)
        if phrase.bare().words[0].among("adjectives.former") or phrase.bare().norms[0] in (
            "retired",
            "aspiring",
        ):
            return reading.state("is_a", phrase)
        parts = phrase.split("of")
        employer = named_place or (
            parts[1] if parts and parts[1].is_name and parts[0].noun in ("ceo", "cto", "cfo", "coo") else None
        )
        return job + reading.state("works_at", employer)
    if (
        (parts := phrase.split("of"))
        and unwrapped(phrase) is phrase
        and len(parts[0].bare().words) == 1
        and reading.scene.is_named(parts[1].bare())
    ):
        return reading.state(f"{parts[0].noun}_of", replace(parts[1], others=phrase.others))
    if place and (predicate := f"{phrase.noun}_{place.preposition}") in reading.scene.vocabulary:
        return reading.state(predicate, place) + (reading.state("is_a", phrase) if phrase.indefinite else [])
    if phrase.norms[0] == "the" or (
        subject.sort == "thing"
        and not (clause.subject and (clause.subject.possessed or clause.subject.norms[0] == "the"))
    ):
        return []
    return reading.state("is_a" if phrase.indefinite else "is", phrase)


def position(reading: Reading) -> list[Statement] | None:
    """ "Ana is on the payments team." "The app is on v4." "I'm from Kenya." "I've been to Peru." """
    clause = reading.clause
    assert clause.group
    place = next(
        (phrase for phrase in clause.complements if phrase.preposition and not phrase.infinitive), None
    )
    if place is None:
        return None
    if place.preposition == "to" and clause.group.perfect:
        return [replace(each, aspect="event") for each in reading.state("visited", place)]
    if place.preposition == "off":
        return stops(reading, place, weak=True)
    scope = reading.scope(place)
    found = [
        placed_at(reading.subject, member, value, scope, reading.scene, bool(cue(clause, reading.scene)))
        for member in place.members
        for value in reading.values(member.part(0))
    ]
    general = (
        reading.subject.sort == "thing"
        and clause.subject is not None
        and not (
            clause.subject.possessed
            or clause.subject.norms[0] == "the"
            or clause.subject.has_name
            or reading.scene.known.has_subject(reading.subject.name)
        )
    )
    return [] if general else [each for each in found if each]


def placed_at(
    subject: Referent, place: Phrase, value: Referent, scope: str | None, scene: Scene, changed: bool
) -> Statement | None:
    preposition = place.preposition
    if slotted := in_named_slot(subject, place, value, scene):
        return slotted
    if preposition == "from":
        return Statement(subject, "comes_from", value)
    if preposition not in ("on", "in", "at", "with", "in charge of") or place.noun in words(
        "nouns.occasions"
    ):
        return None
    if preposition in ("at", "with") and changed and value.sort == "name" and subject.sort != "thing":
        if (
            scene.known.about(subject.name, "works_at")
            and not scene.english.is_place(value.name)
            and (preposition == "at" or not scene.known.about(subject.name, "is_with"))
        ):
            return Statement(subject, "works_at", value, confidence=0.7)
    if (
        preposition == "in"
        and value.sort == "name"
        and subject.sort == "thing"
        and scene.english.is_place(value.name)
    ):
        return Statement(subject, "located_in", value)
    return Statement(subject, predicate_name(f"is {preposition}"), value, scope, confidence=0.8)


def in_named_slot(subject: Referent, phrase: Phrase, value: Referent, scene: Scene) -> Statement | None:
    """A value that names its own slot: "the Growth tier", "project Elm", "Node 22", "a keto diet"."""
    bare = phrase.bare()
    if len(bare.words) > 1 and bare.noun in words("nouns.slot_nouns"):
        noun = bare.noun
    elif (
        bare.norms[0].split()[0] in words("nouns.slot_nouns")
        and " " in bare.text
        and shape(bare.text) != "version"
    ):
        noun = bare.norms[0].split()[0]
        value = replace(value, name=bare.text.split(maxsplit=1)[1])
    elif shape(value.name) == "version" and not subject.animate:
        return versioned(subject, value, scene)
    else:
        return None
    return Statement(subject, noun if noun == "diet" else f"on_{noun}", value)


def specified(clause: Clause, inner: Clause, scene: Scene) -> list[Statement]:
    """ "The instrument that Bo plays is the oboe." "The firm that makes Zed is Borel." """
    assert inner.group and clause.subject
    reading = Reading(clause, Referent(""), scene)
    verb = inner.group.main.norm if inner.group.past or inner.group.passive else third_person(inner.verb)
    if inner.object:
        owner, predicate = scene.entity(inner.object), f"{clause.subject.bare().head.norm} that {verb} is"
    else:
        link = (
            "at" if "where" in inner.links else next(iter(inner.adverbs & words("grammar.prepositions")), "")
        )
        owner, predicate = inner.subject and scene.entity(inner.subject), f"{verb} {link}"
    if (
        owner is None
        or inner.verb in words("verbs.empty") | {"be"}
        and not inner.object
        or clause.subject.noun in words("nouns.frames")
    ):
        return []
    return [Statement(owner, predicate_name(predicate), value) for value in reading.values(clause.object)]
