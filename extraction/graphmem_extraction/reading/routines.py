"""Everyday matters that have several wordings each: home, work, the commute, medication."""

from dataclasses import replace
from itertools import pairwise

from graphmem_extraction.lexicon import gerund, third_person, words
from graphmem_extraction.reading.actions import verb_predicate
from graphmem_extraction.reading.attributes import (
    in_named_slot,
)
from graphmem_extraction.reading.endings import stops
from graphmem_extraction.reading.nouns import unwrapped
from graphmem_extraction.reading.rule import Reading, scope_name
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.values import kinds, shape
from graphmem_extraction.syntax.phrases import Phrase


def residence_or_job(reading: Reading) -> list[Statement] | None:
    """ "I live in a flat in Porto." "She works as a nurse at Borel." "I'm based in Oaxaca." """
    clause, subject = reading.clause, reading.subject
    based = clause.verb == "base" and (subject.animate or reading.scene.known.about(subject.name, "lives_in"))
    if not (based or clause.verb in ("live", "reside", "work")) or (
        subject.sort == "thing" and not subject.plural
    ):
        return None
    found: dict[str, list[Statement]] = {}
    for phrase in clause.complements:
        predicate = _job_slot(phrase) if clause.verb == "work" else _home_slot(reading, phrase)
        if predicate is None and phrase.preposition:
            # In "working on a gift for Ana", Ana is no employer.
            if phrase.preposition != "in" or phrase is not clause.complements[0]:
                break
            predicate = verb_predicate(reading, "in") if clause.verb == "work" else None
        if predicate:
            stated = reading.state(
                predicate, phrase, reading.scope(phrase) if predicate == "works_from" else None
            )
            found.setdefault(
                predicate, [each.as_event() for each in stated] if predicate == "worked_in" else stated
            )
    return [statement for statements in found.values() for statement in statements] or None


def _home_slot(reading: Reading, phrase: Phrase) -> str | None:
    if phrase.preposition == "with":
        return "lives_with"
    if phrase.preposition not in ("in", "at", "on", "out of"):
        return None
    if (phrase.preposition == "out of" and not phrase.has_name) or (
        phrase.has_name and _is_host(reading, phrase)
    ):
        return None
    place = unwrapped(phrase)
    if shape(place.bare().text) == "street" or (
        phrase.preposition != "in"
        and place.has_name
        and place.text.split()[-1].lower() in words("nouns.streets")
    ):
        return "address"
    named = reading.scene.is_named(place.bare()) or (
        place.bare() is place
        and place.noun not in words("nouns.dwellings")
        and place.head.nominal
        and reading.scene.english.is_place(place.text) is not False
    )
    return "lives_in" if named else "dwelling" if place.bare() is not place else None


def _is_host(reading: Reading, phrase: Phrase) -> bool:
    """ "The repo lives on GitLab." """
    return phrase.preposition == "on" and not reading.subject.animate and bool(kinds(phrase.head.text))


def _job_slot(phrase: Phrase) -> str | None:
    if phrase.preposition in ("at", "from") and phrase.noun == "home":
        return "works_from"
    idle = (
        phrase.noun in words("nouns.occasions")
        or phrase.noun in words("nouns.workstations")
        or phrase.is_quantity
    )
    if (
        phrase.preposition in ("at", "for")
        and not idle
        and not phrase.is_pronoun
        and phrase.words[0].tag != "VBG"
    ):
        return "works_at"
    return "works_as" if phrase.preposition == "as" else None


def commute(reading: Reading) -> list[Statement] | None:
    """ "I get to work by bike." "I take the tram to work." "I cycle to work." """
    clause = reading.clause
    assert clause.group
    goal = next(
        (
            p
            for p in clause.phrases
            if p.preposition in ("to", "into") and p.noun in ("work", "office", "school")
        ),
        None,
    )
    if (
        goal is None
        or clause.verb not in words("verbs.travelling")
        or (clause.group.past and not clause.group.governors)
    ):
        return None
    if means := clause.after("by", "on", "via") or clause.object:
        return (
            reading.state("commutes_by", means)
            if "transport" in kinds(means.text) or clause.verb != "take"
            else None
        )
    main = clause.group.main
    return [
        Statement(
            reading.subject, "commutes_by", Referent(gerund(clause.verb), span=(main.start, goal.span[1]))
        )
    ]


def prescription(reading: Reading) -> list[Statement] | None:
    """ "The doctor took me off ibuprofen." "She put me back on lisinopril." """
    clause = reading.clause
    patient = (
        reading.scene.entity(clause.object) if clause.object else reading.subject if clause.passive else None
    )
    if (
        clause.verb not in words("verbs.prescribing")
        or not clause.happened
        or not (patient and patient.sort != "thing")
    ):
        return None
    if kinds(patient.name):
        # "Put Debian on the server".
        return None
    theirs = replace(reading, subject=patient)
    if old := clause.after("off"):
        return stops(theirs, old, weak=True)
    new = clause.after("on", "onto") or (
        clause.complements[1] if clause.verb == "prescribe" and clause.complements[1:] else None
    )
    if new is None:
        return None
    values = theirs.values(new)
    slotted = [each for value in values if (each := in_named_slot(patient, new, value, reading.scene))]
    return [each.as_event() for each in slotted or theirs.state("takes", new, reading.scope(new))]


def retention(reading: Reading) -> list[Statement] | None:
    """ "We keep logs for 30 days." """
    clause = reading.clause
    length = clause.after("for", times=True)
    if length is None or not length.is_time or clause.happened or clause.object is None:
        return None
    value, scope = Referent(length.text, span=length.span), scope_name(clause.object, clause)
    return (
        [Statement(reading.subject, f"{third_person(clause.verb)}_for", value, scope)]
        if clause.verb in ("keep", "retain", "store", "cache")
        else None
    )


def occupation_of_time(reading: Reading) -> list[Statement] | None:
    """ "I spend my evenings knitting." "I'm training to be a nurse." """
    clause = reading.clause
    goal = next(
        (phrase for phrase in clause.phrases if phrase.infinitive and phrase.norms[0] in ("be", "become")),
        None,
    )
    if (
        goal
        and clause.verb in ("study", "train")
        and clause.phrases[-1].words[0].index >= goal.words[0].index
    ):
        later = clause.phrases[clause.phrases.index(goal) + 1 :]
        return reading.state(
            f"{third_person(clause.verb)}_to_be", goal.part(1) if goal.words[1:] else next(iter(later), None)
        )
    activity = next(
        (phrase for phrase in clause.complements if phrase.words[0].tag == "VBG" and not phrase.preposition),
        None,
    )
    if clause.verb != "spend" or activity is None or clause.happened:
        return None
    # "Bird watching" is one activity, though its noun seems to belong to "my time".
    before = clause.sentence[activity.words[0].index - 1]
    compound = (
        before.nominal
        and before.norm.removesuffix("s") not in words("nouns.occasions") | words("nouns.units")
        and not before.norm.endswith("s")
    )
    return reading.state("does", Phrase([before, *activity.words]) if compound else activity)


def settling(reading: Reading) -> list[Statement] | None:
    """ "Settled in Graz last month." "Loving it in Graz, we moved here in May." """
    clause, scene = reading.clause, reading.scene
    if clause.negated or clause.object or reading.subject.sort == "thing":
        return None
    if clause.verb in ("settle", "resettle") and clause.happened:
        place = clause.after("in")
    elif (
        clause.verb in words("verbs.relocating")
        and "here" in clause.adverbs
        and clause.happened
        and not clause.complements
    ):
        earlier = (pair for each in reversed(scene.sentences) for pair in pairwise(each))
        place = next(
            (Phrase([word]) for link, word in earlier if link.norm == "in" and word.role == "name"), None
        )
    else:
        return None
    if place is None or not place.is_name or scene.english.is_place(place.text) is False:
        return None
    return [each.as_event() for each in reading.state("lives_in", place)]
