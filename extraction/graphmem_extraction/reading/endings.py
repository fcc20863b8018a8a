"""Clauses that say that something no longer holds."""

from dataclasses import replace

from graphmem_extraction.lexicon import groups, stem, words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import relation
from graphmem_extraction.reading.slots import among, holding, holding_anywhere, scopes_meet
from graphmem_extraction.reading.statements import Referent, Statement, ending
from graphmem_extraction.reading.values import key, topic
from graphmem_extraction.syntax.phrases import Phrase


def giving_up(reading: Reading) -> list[Statement] | None:
    """ "Sold the kayak." "I quit smoking." "We removed XML from the export API." """
    clause = reading.clause
    assert clause.group
    if not clause.verb_in("verbs.ending") or not _has_happened(reading):
        return None
    if clause.negated:
        return []
    source = (
        clause.after("from", "of", "at", "on", "with", "off", "out of", "to")
        if clause.verb != "sell"
        else None
    )
    target = clause.object or source or clause.after("as")
    if target is None or clause.group.passive and not clause.object:
        return expiry(reading) if not source else stops(reading, source, weak=True)
    if (
        clause.verb in ("sell", "close", "return", "finish")
        and not clause.group.past
        and not clause.group.perfect
    ):
        return None
    if clause.object and source and (owner := reading.scene.entity(source)):
        if found := stops(replace(reading, subject=owner), clause.object, weak=True):
            return found
    weak = clause.verb in words("verbs.weakly_ending") or clause.verb_in("verbs.weakly_ending")
    if (
        weak
        and clause.object
        and clause.after("at", "in", "on", "to", "with")
        and not clause.object.has_name
        and clause.object.noun not in words("nouns.employment")
    ):
        return None
    found = stops(reading, target, weak=weak)
    if not found and source and source is not target:
        found = stops(reading, source, weak=True)
    return found or (None if weak else [])


def _has_happened(reading: Reading) -> bool:
    group = reading.clause.group
    assert group
    return (
        group.past
        or group.perfect
        or group.passive
        or group.progressive
        or group.lemma == "quit"
        or bool(group.governors)
        or not group.singular
        and group.main.norm == group.lemma
        and group.lemma in ("cut", "let")
    )


def expiry(reading: Reading) -> list[Statement] | None:
    """ "My lounge pass expired." "Our hamster died." "Ana quit." """
    clause, scene, subject = reading.clause, reading.scene, reading.subject
    assert clause.group
    gone = clause.verb == "be" and any(
        p.norms[-1] in words("adjectives.gone") for p in clause.complements[:1] if not p.preposition
    )
    ended = (
        clause.verb_in("verbs.expiring")
        or clause.verb_in("verbs.ending")
        or (clause.verb == "go" and clause.group.passive)
    )
    if clause.negated or not (gone or (ended and _has_happened(reading) and clause.object is None)):
        return None
    if clause.verb in words("verbs.resigning") or (clause.verb == "let" and clause.group.passive):
        jobs = [
            fact for fact in scene.known.about(subject.name) if fact.predicate in ("works_at", "works_as")
        ]
        if jobs and not clause.complements:
            return [
                ending(fact, subject)
                for fact in jobs
                if fact.predicate == "works_at" or clause.verb == "retire"
            ]
    if clause.verb in ("divorce", "separate") or clause.verb_in("verbs.parting"):
        return [
            ending(fact, subject)
            for fact in scene.known.about(subject.name)
            if among(fact.predicate, "romantic")
        ]
    if (
        subject.sort == "speaker"
        or clause.subject is None
        or (clause.verb in ("leave", "break") and not clause.group.passive and subject.sort != "name")
    ):
        return None
    owner, thing = scene.possession(clause.subject)
    name = subject.name if clause.subject.is_pronoun or thing.has_name else thing.text
    facts = holding_anywhere(scene, owner or scene.speaker, name) or holding(
        scene, owner or scene.speaker, subject.name
    )
    kept = [
        fact
        for fact in facts
        if not among(fact.predicate, "outlasting")
        and relation(thing) not in words("nouns.kin")
        and not fact.predicate.startswith(("has_s", "has_b", "has_m", "has_f"))
    ]
    return [ending(fact, subject) for fact in kept] or None


def last_day(reading: Reading) -> list[Statement] | None:
    """ "Friday was my last day at Corvane." "Today is my first day at Borel." """
    clause = reading.clause
    day = next(
        (
            p
            for p in (clause.subject, *clause.complements)
            if p and p.noun in ("day", "shift", "week") and {"last", "final", "first"} & set(p.norms)
        ),
        None,
    )
    if day is None or (clause.group and clause.group.modal):
        return None
    parts = day.split("at", "with")
    place = parts[1] if parts else clause.after("at", "with")
    if place is None or not reading.scene.is_named(place.bare()):
        return None
    owner = replace(
        reading, subject=reading.scene.possession(parts[0] if parts else day)[0] or reading.scene.speaker
    )
    if "first" in day.norms:
        return (
            [replace(each, aspect="event") for each in owner.state("works_at", place)]
            if not reading.scene.english.is_place(place.text)
            else None
        )
    return [
        each
        for each in stops(owner, place, weak=True)
        if each.predicate in ("works_at", "studies_at", "is_at")
    ]


def stops(reading: Reading, phrase: Phrase, *, weak: bool) -> list[Statement]:
    """End the subject's facts about this thing. Unless `weak`, say so even if none is known."""
    found: list[Statement] = []
    for member in phrase.members:
        value = reading.scene.value(member)
        facts = _ended_by(reading, member, value) if value else []
        found += [ending(fact, value) for fact in facts if value]
        if value and not facts and not weak:
            predicate = groups("verbs.ended_predicates").get(reading.clause.verb)
            found.append(
                Statement(
                    reading.subject,
                    predicate,
                    value,
                    kind="stop",
                    aspect="event",
                    settled=True,
                    confidence=0.7,
                )
            )
    return found


def _ended_by(reading: Reading, phrase: Phrase, value: Referent) -> list[Fact]:
    scene, subject = reading.scene, reading.subject
    facts = holding_anywhere(scene, subject, value.name)
    if not facts and (parts := phrase.split("of")):
        facts = holding(scene, subject, parts[1].bare().text)
    if not facts and phrase.noun in words("nouns.employment"):
        employer = reading.clause.after("at", "with")
        facts = (
            holding(scene, subject, employer.bare().text)
            if employer
            else scene.known.about(subject.name, "works_at")
        )
    if not facts:
        facts = _by_activity(reading, phrase)
    scope = reading.scope(phrase)
    scoped = [fact for fact in facts if scopes_meet(fact.scope, scope)]
    if not scoped and scope and reading.clause.after("for"):
        facts = [fact for fact in facts if not fact.scope]
    return [
        fact
        for fact in scoped or facts
        if not among(fact.predicate, "outlasting")
        and not fact.predicate.split("_")[0].endswith("ed")
        or scene.vocabulary.rule(fact.predicate).one
        and not among(fact.predicate, "outlasting")
        or fact.predicate.startswith(("subscri", "diagnosed"))
    ]


def _by_activity(reading: Reading, phrase: Phrase) -> list[Fact]:
    """ "Smoking" ends "smokes cigarettes", and "my gym membership" ends "member of the gym"."""
    bare = phrase.bare()
    facts = reading.scene.known.about(reading.subject.name)
    if bare.words[0].norm.endswith("ing") and len(bare.words) > 1:
        return holding(reading.scene, reading.subject, bare.part(1).bare().text)
    if len(bare.words) == 1 and bare.norms[0].endswith("ing"):
        doing = [fact for fact in facts if stem(fact.predicate.split("_")[0]) == stem(bare.norms[0])]
        return doing if len(doing) == 1 or bare.norms[0] != "drinking" else []
    by_slot = [
        fact
        for fact in facts
        if topic(fact.predicate) == topic(bare.text) and key(fact.predicate) != key(bare.text) + "s"
    ]
    return by_slot if len(by_slot) == 1 else []
