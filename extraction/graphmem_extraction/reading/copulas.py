"""Clauses with "be" that equate a slot and its value."""

from graphmem.core.vocabulary import ATTRIBUTE, predicate_name
from graphmem_extraction.lexicon import groups, third_person, words
from graphmem_extraction.reading.attributes import (
    Attribute,
    assign,
    attribute,
    named_facts,
)
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import cue, likeness
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.tastes import activities
from graphmem_extraction.reading.values import kinds, shape, terms, unit
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase

_DATING = (None, "on", "at", "by", "for", "in")


def role_holder(reading: Reading) -> list[Statement] | None:
    """ "Kwabena is my manager." "Ana is the tech lead on Marigold." "Lima is the capital of Peru." """
    clause, subject = reading.clause, reading.subject
    returned = clause.after("as") if "back" in clause.adverbs else None
    role = said = clause.object or returned
    if role is None or role.is_quantity or role.indefinite or role.head.among("adjectives.damning"):
        return None
    if role.norms[0] == "my" and role.norms[-2:] == ["favorite", "thing"] and not clause.after("to", "about"):
        pronoun = clause.subject is None or clause.subject.is_pronoun
        return None if pronoun else [Statement(reading.scene.speaker, "likes", subject)]
    office = clause.subject and clause.subject.possessed and relation(clause.subject) in words("nouns.roles")
    if role.noun in words("nouns.vague") or (office and relation(role) in words("nouns.kin")):
        return None
    if role.norms[:2] == ["one", "of"] and len(role.words) > 2:
        role = role.part(2)
        if not (role.possessed and {"favorite", "favorites"} & set(role.norms)):
            return []
    if role.possessed and (role.noun == "favorite" or role is not said):
        owner = reading.scene.possession(role)[0]
        return [Statement(owner, "likes", subject)] if owner else []
    if role.is_adjective or role.is_name:
        return None
    context = clause.after("on", "at", "for", "in")
    definite = role.norms[0] == "the"
    specified = (context is not None and (definite or context.has_name)) or role.split("of") is not None
    if role.possessed:
        listed = (
            not {"favorite", "preferred"}.isdisjoint(role.norms)
            or role.noun in words("nouns.attributes") | words("nouns.pastimes")
            or relation(role.bare())
        )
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
        filled = reading.scene.known.about(role.bare().text, "equals")
        holds = definite and bool(filled or role.split("of")) and subject.sort == "name"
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
        or (
            slot.noun.head.role == "name"
            and not (slot.owner and (named.norms[0] == "the" or _is_acronym(slot)))
            and not (_is_acronym(slot) and slot.noun.noun in words("nouns.attributes"))
        )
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
        else single or reading.values(reading.widened(value))
    )
    changed = bool(cue(clause, scene))
    for fact in scene.known.about(reading.subject.name, "is_a") if changed and len(values) == 1 else ():
        if likeness(scene, fact.object, values[0].name) == 2:
            return [Statement(reading.subject, None, values[0]).replacing(fact)]
    return assign(slot, values, scene, changed=changed)


def _is_acronym(slot: Attribute) -> bool:
    """The "CRM" of "our CRM" is a common noun."""
    return slot.noun.head.text.isupper() and slot.noun.head.text.isalpha()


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
    if value.is_time or (kinds(value.text) & words("kinds.predicates") and " " not in value.text):
        return False
    if named or value.is_quantity or value.head.role == "literal":
        return reading.subject.sort == "thing" or bool(named_facts(slot, scene)) or slot.owner is not None
    return slot.owner is not None and not (value.is_adjective or value.indefinite or value.infinitive)


def _filler(clause: Clause) -> Phrase | None:
    first = next(iter(clause.phrases), None)
    if first is None or (first.is_time and clause.object):
        return clause.object
    if first.infinitive:
        return first.through(clause.complements[-1], clause.sentence)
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
        return [Statement(_with_deadline(reading), "deadline", value)]
    if subject.animate:
        return _routine(reading, value) if when.preposition == "at" else None
    planned = clause.verb in ("be", "schedule", "book", "plan", "set", "hold") and not clause.after(
        "in", "to", "with"
    )
    if not (planned or (clause.verb in words("verbs.scheduling") and not clause.group.past)):
        return None
    closing = clause.verb in ("end", "close", "expire", "renew", "finish", "arrive", "land")
    return [Statement(subject, f"{clause.verb}_date{ATTRIBUTE}" if closing else "scheduled_for", value)]


def _with_deadline(reading: Reading) -> Referent:
    """In "got an extension, it's due in May", "it" is whatever had a deadline."""
    scene, named = reading.scene, reading.clause.subject
    if named is None or named.norms != ["it"] or reading.subject.name not in words("nouns.respites"):
        return reading.subject
    earlier = (each for each in (*scene.salient, *scene.earlier) if scene.known.about(each.name, "deadline"))
    return next(earlier, reading.subject)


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
        owner, predicate = scene.entity(inner.subject) if inner.subject else None, f"{verb} {link}"
    empty = inner.verb in words("verbs.empty") | {"be"} and not inner.object
    if owner is None or empty or noun.among("nouns.frames"):
        return []
    return Reading(clause, owner, scene).state(predicate_name(predicate), clause.object)
