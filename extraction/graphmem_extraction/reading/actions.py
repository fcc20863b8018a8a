"""Clauses with any other verb."""

import re
from dataclasses import replace

from graphmem.core.vocabulary import predicate_name
from graphmem_extraction.lexicon import gerund, third_person, words
from graphmem_extraction.reading.attributes import (
    in_named_slot,
    versioned,
)
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import Reading, scope_name
from graphmem_extraction.reading.slots import among
from graphmem_extraction.reading.statements import Aspect, Referent, Statement
from graphmem_extraction.reading.timing import is_bygone
from graphmem_extraction.reading.values import kinds, shape
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase

_DOSE = re.compile(r"(\d[\d.]* ?(?:mg|mcg|ml|iu|units))\b(?: of)?", re.IGNORECASE)


def any_verb(reading: Reading) -> list[Statement] | None:
    """ "Bo plays chess." "We ship orders with Parcelwren." "Chanel was founded by Coco Chanel." """
    clause, scene = reading.clause, reading.scene
    if clause.verb in words("verbs.empty") and not (clause.passive or _is_telling(reading)):
        return []
    target, link, scope = _arguments(reading)
    passing = clause.group and clause.passive and clause.group.main.among("adjectives.passing")
    if passing and verb_predicate(reading, link) not in scene.vocabulary:
        return []
    if (
        target is None
        or (link in ("with", "on") and clause.verb == "marry" and target.is_quantity)
        or _is_occasion(target)
    ):
        return _habit(reading)
    predicate = verb_predicate(reading, link)
    event = _is_event(reading, predicate)
    if _is_idle(reading, target, predicate, event=event):
        return []
    rule, listed = scene.vocabulary.rule(predicate), predicate in scene.vocabulary
    if (
        event
        or among(rule.name, "unscoped")
        or (rule.one and listed and not (_is_purpose(clause) or clause.object or rule.name == "works_from"))
    ):
        scope = None
    aspect: Aspect = (
        "event" if event or (clause.group and clause.group.past and "just" in clause.adverbs) else "state"
    )
    found = [
        replace(each, aspect=aspect, confidence=0.9 if listed else 0.75)
        for each in reading.state(predicate, target, scope)
    ]
    habit = (
        _habit(reading)
        if link and clause.verb in words("verbs.pastimes") and not listed and link in ("in", "at")
        else []
    )
    return habit + [each for statement in found for each in _refined(reading, statement, target)]


def _is_occasion(target: Phrase) -> bool:
    """ "For the record", but not "vinyl records"."""
    compound = not target.preposition and any(word.nominal for word in target.bare().words[:-1])
    return target.noun in words("nouns.occasions") and not (target.is_quantity or compound)


def _is_idle(reading: Reading, target: Phrase, predicate: str, *, event: bool) -> bool:
    """ "Had lunch", "made the leap" and "the docs need fixing" are not worth a fact."""
    clause, subject = reading.clause, reading.subject
    if (
        predicate in reading.scene.vocabulary
        or target.has_name
        or target.is_quantity
        or (target.words[-1].tag == "CD" and target.words[0].among("nouns.numbered"))
        or target.head.role == "literal"
    ):
        return False
    if event and clause.verb in words("verbs.light") and not target.preposition:
        return True
    owned = clause.subject is not None and (clause.subject.possessed or clause.subject.has_name)
    known = reading.scene.known.has_subject(subject.name)
    return (target.is_adjective and clause.verb not in ("eat", "drink", "cook", "vote")) or (
        subject.sort == "thing"
        and not (
            owned or known or clause.passive or kinds(target.text) or clause.verb in words("verbs.specifying")
        )
    )


def _refined(reading: Reading, statement: Statement, target: Phrase) -> list[Statement]:
    """Some values name a slot of their own: "Node 22", "a keto diet", "20 mg of citalopram"."""
    verb, value = reading.clause.verb, statement.value
    assert value
    if verb in ("run", "use") and shape(value.name) == "version" and not reading.subject.animate:
        return [versioned(reading.subject, value, reading.scene)]
    if verb in ("follow", "eat", "subscribe", "use") and target.bare().noun in ("diet", "plan", "tier"):
        return [in_named_slot(reading.subject, target, value, reading.scene) or statement]
    if verb in ("sit", "work", "play") and target.preposition == "on" and target.noun in ("floor", "shift"):
        return [in_named_slot(reading.subject, target, value, reading.scene) or statement]
    if verb == "take" and (dose := _DOSE.search(value.name)) and (drug := _DOSE.sub("", value.name).strip()):
        amount = Statement(reading.subject, "dose", replace(value, name=dose[1]), drug)
        return [replace(statement, value=replace(value, name=drug)), amount]
    return [statement]


def _is_telling(reading: Reading) -> bool:
    """ "I do yoga" and "I know Python" say something, though their verbs seldom do."""
    clause, target = reading.clause, reading.clause.object
    if clause.verb == "come":
        return clause.after("from") is not None and (not clause.happened or "back" in clause.adverbs)
    if target is None or target.is_pronoun or reading.subject.sort == "thing":
        return False
    if clause.verb == "know":
        return bool(kinds(target.text))
    return clause.verb in ("do", "make", "see") and target.noun not in words("nouns.occasions")


def _is_purpose(clause: Clause) -> bool:
    return any(
        phrase.preposition == "for" and not phrase.is_time for phrase in (*clause.fronted, *clause.phrases)
    )


def _arguments(reading: Reading) -> tuple[Phrase | None, str, str | None]:
    """The value, the preposition that joins it to the verb, and the scope."""
    clause = reading.clause
    direct = clause.object
    if (
        direct
        and clause.complements[1:]
        and (direct.is_adjective or (direct.is_pronoun and not clause.complements[1].preposition))
    ):
        direct = None if clause.complements[1].preposition else clause.complements[1]
    linked = [
        p
        for p in clause.complements
        if p.preposition and not p.infinitive and p.preposition not in words("grammar.asides")
    ]
    target = direct or next(iter(linked), None)
    if target is None:
        return None, "", None
    if clause.verb == "speak" and direct and (company := clause.after("with", "to")):
        return direct, "", scope_name(company, clause)
    means = next((p for p in linked if p is not target and _is_means(reading, target, p)), None)
    if means:
        return means, means.preposition or "", scope_name(target, clause)
    whole = reading.widened(target)
    absorbed = [phrase for phrase in clause.complements if phrase.words[-1] is whole.words[-1]]
    return whole, target.preposition or "", reading.scope(target, *absorbed)


def _is_means(reading: Reading, thing: Phrase, phrase: Phrase) -> bool:
    """In "I keep notes in Obsidian" the value is Obsidian, and the notes are its scope."""
    clause, scene = reading.clause, reading.scene
    supplied = phrase.preposition == "by" or (phrase.preposition == "from" and thing.possessed)
    specific = thing.has_name or thing.is_quantity or (kinds(thing.head.text) and not supplied)
    if clause.verb == "want" and phrase.preposition in ("in", "by", "as") and kinds(phrase.head.text):
        return True
    if (
        phrase.preposition not in words("grammar.instrumental")
        or specific
        or clause.verb in words("verbs.object_first")
    ):
        return False
    if clause.group and clause.group.past and not clause.group.governors:
        return False
    if phrase.preposition in ("by", "via", "using") or kinds(phrase.head.text):
        return True
    if scene.is_named(phrase.bare()):
        return not (thing.indefinite and phrase.preposition in ("in", "at"))
    material = phrase.preposition == "with" and not (
        phrase.possessed or relation(phrase) or phrase.is_pronoun
    )
    return material and not thing.preposition and thing.bare() is not thing and not thing.indefinite


def verb_predicate(reading: Reading, link: str) -> str:
    clause, vocabulary = reading.clause, reading.scene.vocabulary
    assert clause.group
    particle = next((each for each in ("up", "out", "down", "off") if each in clause.adverbs), "")
    present = predicate_name(f"{third_person(clause.verb)} {particle} {link}")
    as_said = predicate_name(f"{clause.group.main.norm} {particle} {link}")
    if clause.verb == "make" and clause.object and clause.object.is_quantity and not clause.group.past:
        return "salary"
    if (
        clause.verb == "live"
        and link == "on"
        and reading.subject.name.islower()
        and not reading.subject.animate
    ):
        return "hosted_on"
    if clause.verb == "marry":
        return "married_to"
    if clause.verb in ("come", "get") and "back" in clause.adverbs and link == "from":
        return "visited"
    if clause.group.passive:
        return as_said
    finished = (clause.group.past or clause.group.perfect) and not (
        clause.group.progressive or clause.group.governors
    )
    lasting = clause.verb in words("verbs.states") and clause.verb not in words("verbs.also_events")
    if not finished or (lasting and (present in vocabulary or clause.group.perfect)):
        return present
    # "From 2015 to 2020 I took montelukast" is the habit, and "I took a photo" is not.
    spanned = any(
        p.is_time and p.preposition in ("from", "until", "since", "for", "between")
        for p in (*clause.fronted, *clause.phrases)
    )
    return present if spanned or (is_bygone(clause) and clause.verb in words("verbs.states")) else as_said


def _is_event(reading: Reading, predicate: str) -> bool:
    """Whether the past tense leaves it true: "visited Peru" and "was born in Lima"."""
    clause = reading.clause
    if (
        clause.passive
        and is_bygone(clause)
        and among(reading.scene.vocabulary.rule(predicate).name, "technical")
    ):
        return False
    if clause.passive:
        lasting = clause.verb in words("verbs.lasting_events") or "just" in clause.adverbs
        return lasting or predicate not in reading.scene.vocabulary
    if clause.verb in ("marry", "subscribe") and clause.group and not clause.group.governors:
        return clause.group.past
    return predicate != "salary" and not predicate.startswith(third_person(clause.verb))


def _habit(reading: Reading) -> list[Statement]:
    """A verb with no value after it: "I smoke", "Borel pays monthly", "the gate is shut"."""
    clause, subject = reading.clause, reading.subject
    assert clause.group
    main = clause.group.main
    said = Referent(main.text, span=(main.start, main.end))
    resulting = clause.passive or (clause.happened and not subject.animate and main.norm.endswith("ed"))
    for kind in kinds(main.norm) & words("kinds.predicates") if resulting else ():
        return [Statement(subject, predicate_name(kind), said, aspect="event")]
    if clause.passive and subject.animate and main.among("adjectives.conditions"):
        return [Statement(subject, "is", said)]
    if clause.group.past and not clause.group.governors:
        return []
    if clause.verb in words("verbs.pastimes") | words("nouns.occupations") and not clause.passive:
        activity = replace(said, name=gerund(clause.verb))
        return [Statement(subject, "does", activity, confidence=0.75)] if subject.sort != "thing" else []
    days = clause.after("on", times=True)
    if days and days.is_time and days.words[-1].norm.endswith("days"):
        value = Referent(days.words[-1].text, span=days.span)
        return [Statement(subject, verb_predicate(reading, "on"), value, confidence=0.75)]
    often = reading.frequency()
    return [Statement(subject, verb_predicate(reading, ""), often)] if often else []
