"""Endings that no verb of ending states: a thing is let go, not renewed, or long untouched."""

from dataclasses import replace
from datetime import timedelta

from graphmem_extraction.lexicon import stem, third_person, words
from graphmem_extraction.reading.endings import stops
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import holding_anywhere
from graphmem_extraction.reading.statements import Statement, ending
from graphmem_extraction.reading.timing import times
from graphmem_extraction.syntax.dates import period
from graphmem_extraction.syntax.phrases import Phrase

# Going without for less than this is a pause.
_LONG = timedelta(days=21)


def letting_go(reading: Reading) -> list[Statement] | None:
    """ "I let my membership lapse." "We let the cleaner go." "Borel let me go." """
    clause = reading.clause
    if clause.verb != "let" or clause.negated or clause.group is None:
        return None
    rest = clause.sentence[clause.group.end : clause.group.end + 7]
    end = next((i for i, word in enumerate(rest) if i and word.among("verbs.lapsing")), None)
    if end is None or any(
        not (word.punctuation or word.adverb or word.role == "time") for word in rest[end + 1 :][:1]
    ):
        return None
    if [word.norm for word in rest[: end + 1]] == ["me", "go"]:
        jobs = reading.scene.known.about(reading.scene.speaker.name, "works_at")
        return [ending(job, reading.subject) for job in jobs if job.object == reading.subject.name] or None
    return stops(reading, Phrase(list(rest[:end])), weak=True) or None


def non_renewal(reading: Reading) -> list[Statement] | None:
    """ "Borel did not renew the support contract." """
    clause = reading.clause
    if not (clause.negated and clause.verb == "renew" and clause.object and clause.group):
        return None
    pending = clause.group.perfect or "yet" in clause.adverbs
    return None if pending else stops(reading, clause.object, weak=True) or None


def long_untouched(reading: Reading) -> list[Statement] | None:
    """ "I haven't touched meat since March." """
    clause, now = reading.clause, reading.scene.message.at
    if not (clause.negated and clause.group and clause.group.perfect and clause.object):
        return None
    if clause.verb not in words("verbs.consuming"):
        return None
    starts = (
        period(each.words[-1].norm + " ago" * (each.preposition != "since"), now, ahead=False)
        for each in times(clause)
        if each.preposition in ("since", "for", "in")
    )
    if not any(each and now - each.start >= _LONG for each in starts):
        return None
    habits = stops(reading, clause.object, weak=True)
    return [each for each in habits if each.predicate in words("slots.consumed")] or None


def passive_ceasing(reading: Reading) -> list[Statement] | None:
    """ "XML is no longer supported." """
    clause, scene = reading.clause, reading.scene
    if not (clause.passive and clause.says("grammar.ceasing")) or clause.complements:
        return None
    facts = holding_anywhere(scene, scene.speaker, reading.subject.name)
    return [
        ending(fact, reading.subject)
        for fact in facts
        if stem(fact.predicate.partition("_")[0]) == stem(clause.verb)
        or (clause.verb in ("use", "need", "require") and fact.predicate in ("uses", "depends_on"))
    ] or None


def confiscation(reading: Reading) -> list[Statement] | None:
    """ "They took away my parking space." """
    clause = reading.clause
    taken = clause.verb_in("verbs.confiscating") and clause.happened and not clause.negated
    return stops(reading, clause.object, weak=True) if taken and clause.object else None


def extraction(reading: Reading) -> list[Statement] | None:
    """ "We took Spark out of the pipeline." """
    clause, source = reading.clause, reading.clause.after("out of", "off", "from")
    if clause.verb not in words("verbs.extracting") or clause.negated or not clause.happened:
        return None
    owner = reading.scene.entity(source) if source else None
    if owner is None or owner.animate or clause.object is None:
        return None
    return stops(replace(reading, subject=owner), clause.object, weak=True) or None


def discontinued(reading: Reading) -> list[Statement] | None:
    """ "Ibuprofen stopped." Only what is taken ends this way: a car that stopped is still mine."""
    clause, scene = reading.clause, reading.scene
    if (
        clause.object
        or clause.negated
        or not clause.happened
        or clause.verb not in words("verbs.stopping") | {"discontinue"}
    ):
        return None
    facts = holding_anywhere(scene, scene.speaker, reading.subject.name)
    return [ending(fact, reading.subject) for fact in facts if fact.predicate == "takes"] or None


def redundancy(reading: Reading) -> list[Statement] | None:
    """ "I was made redundant." """
    clause = reading.clause
    if clause.negated or not (clause.passive and clause.object and clause.object.norms == ["redundant"]):
        return None
    jobs = reading.scene.known.about(reading.subject.name, "works_at")
    return [ending(fact, replace(reading.subject, span=None)) for fact in jobs] or None


def bare_ceasing(reading: Reading) -> list[Statement] | None:
    """ "I don't work there any more" ends the one thing that is known under its verb."""
    clause = reading.clause
    if (
        clause.passive
        or clause.complements
        or "there" not in clause.adverbs
        or not clause.says("grammar.ceasing")
    ):
        return None
    facts = [
        fact
        for fact in reading.scene.known.about(reading.subject.name)
        if fact.predicate in (f"{third_person(clause.verb)}_{link}" for link in ("at", "in", "to"))
    ]
    return [ending(facts[0], replace(reading.subject, span=None))] if len(facts) == 1 else None
