"""Fragments with no verb, as notes are written."""

from dataclasses import replace

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.actions import any_verb
from graphmem_extraction.reading.attributes import assign, attribute, named_facts
from graphmem_extraction.reading.changes import again, comeback, displacement
from graphmem_extraction.reading.descriptions import description, position
from graphmem_extraction.reading.endings import abstinence, last_day
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.updates import restated_amount
from graphmem_extraction.reading.values import kinds, shape
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase

# Labels that name a predicate with many values.
_LISTS = ("likes", "dislikes", "uses", "prefers", "speaks", "owns", "allergies")


def keyed_value(label: Clause, content: Clause, scene: Scene) -> list[Statement]:
    """ "Billing email: accounts@borel.example" """
    if (
        label.group
        or content.group
        or not label.phrases
        or not content.phrases
        or label.phrases[0].preposition
    ):
        return []
    key = label.phrases[0].through(label.phrases[-1], label.sentence)
    filled = [phrase for phrase in content.phrases if phrase.preposition is None][:1]
    if len(key.words) > 6 or not filled or key.is_time or key.bare().noun in words("nouns.frames"):
        return []
    if len(content.phrases) > 3 or content.after("of", "at"):
        return []
    reading = Reading(content, scene.speaker, scene)
    values = reading.values(filled[0]) + [
        value for later in _listed(content) for value in reading.values(later)
    ]
    if values and shape(values[0].name) == "street":
        # The town is part of the address.
        values = values[:1]
    scene.note([replace(value, sort="person") if relation(key.bare()) else value for value in values])
    if key.bare().norms[0] in _LISTS and len(key.words) == 1:
        return [Statement(scene.speaker, key.norms[0], value) for value in values]
    slot = attribute(key, scene)
    if slot is None or (
        key.is_name
        and len(key.words) == 1
        and slot.name not in scene.vocabulary
        and not filled[0].is_quantity
        and not scene.english.is_common(slot.name)
        and not key.text.isupper()
    ):
        return []
    if slot.noun.noun in words("nouns.record_labels") and len(slot.noun.words) == 1:
        return [Statement(value, "is_a", replace(value, name=slot.name, sort="thing")) for value in values]
    if slot.owner is None and len(slot.noun.words) == 1 and slot.noun.noun in ("base", "home", "location"):
        slot = replace(slot, owner=scene.speaker)
    return assign(slot, values, scene, changed="new" in key.norms)


def apposed_name(before: Clause, clause: Clause, scene: Scene) -> list[Statement]:
    """ "Send it to my manager, Ana Reis." A first name alone may be whoever is being spoken to."""
    if clause.links != {","} or len(clause.phrases) != 1 or not before.phrases:
        return []
    role, name = before.phrases[-1], clause.phrases[0]
    own = before.subject is not None and before.subject.norms in (["i"], ["we"]) and not before.negated
    fresh = role.norms[:2] in (["a", "new"], ["a", "different"]) and len(role.words) > 2
    if name.preposition or not name.is_name or not (role.norms[0] in ("my", "our") or (own and fresh)):
        return []
    role = role.part(2) if fresh else role
    if relation(role.bare()) not in words("nouns.roles") or not (
        fresh or " " in name.text or "new" in role.norms
    ):
        return []
    slot, former = attribute(role, scene), any(word.among("adjectives.former") for word in role.words)
    return (
        assign(slot, Reading(clause, scene.speaker, scene).values(name), scene) if slot and not former else []
    )


def _listed(content: Clause) -> list[Phrase]:
    """The rest of "Languages: Polish, German, Dutch"."""
    rest = content.sentence[content.end :]
    if (
        not rest
        or rest[0].norm != ","
        or any(word.tag.startswith(("VB", "IN", "PRP", "RB")) for word in rest)
    ):
        return []
    items: list[Phrase] = []
    for word in rest:
        if word.norm in (",", "and"):
            items.append(Phrase([]))
        elif not word.punctuation:
            items[-1].words.append(word)
    return [item for item in items if item.words] if all(len(item.words) <= 3 for item in items) else []


def fragment(clause: Clause, subject: Referent, scene: Scene) -> list[Statement]:
    """ "Down to 84 kg." "No more sugar." "New job at Borel!" "Now at Borel." """
    reading, first = Reading(clause, subject, scene), clause.object
    employer = clause.after("at", "with")
    if (
        first
        and "new" in first.norms
        and first.noun in words("nouns.employment")
        and employer
        and scene.is_named(employer.bare())
    ):
        return reading.state("works_at", employer)
    for rule in (comeback, again, _restated_key, last_day, abstinence, restated_amount):
        if found := rule(reading):
            return found
    if first and _is_new_standing(first, reading):
        return description(reading) or []
    if clause.says("grammar.replacing") and not first and clause.complements:
        return position(reading) or []
    return []


def _restated_key(reading: Reading) -> list[Statement] | None:
    """ "Timezone now CET", of a slot that is known."""
    clause, scene = reading.clause, reading.scene
    if "now" not in clause.adverbs or [each.preposition for each in clause.phrases] != [None, None]:
        return None
    label, content = clause.phrases
    slot = attribute(label, scene)
    if slot is None or not named_facts(slot, scene):
        return None
    return assign(slot, reading.values(content), scene, changed=True)


def _is_new_standing(phrase: Phrase, reading: Reading) -> bool:
    """ "Senior analyst as of Monday." "Fully vegan now." """
    clause = reading.clause
    dated = clause.says("grammar.settling") or clause.after("as of", times=True) is not None
    standing = phrase.noun in words("nouns.occupations") or "diet" in kinds(phrase.text)
    return (
        dated and standing and reading.subject.animate and phrase.bare() is phrase and len(phrase.words) <= 3
    )


def request(clause: Clause, scene: Scene) -> list[Statement]:
    """ "Call me Bo." "Put Ana down as my contact." "Set my rent to 900." Other orders state nothing."""
    reading, thing, role = Reading(clause, scene.speaker, scene), clause.object, clause.after("as")
    if thing is None or clause.negated:
        return []
    if clause.verb == "call" and thing.norms == ["me"] and len(clause.complements) == 2:
        name = clause.complements[1]
        return reading.state("goes_by", name) if name.is_name and not name.preposition else []
    if clause.verb == "make" and thing.is_name and len(clause.complements) == 2:
        role = clause.complements[1] if relation(clause.complements[1]) else None
    if (
        role
        and role.norms[0] in ("my", "our")
        and clause.verb in ("put", "set", "use", "list", "save", "record", "make")
    ):
        slot = attribute(role, scene)
        return assign(slot, reading.values(thing), scene, changed=True) if slot else []
    new = clause.after("to", times=True)
    if clause.verb == "add" and new and new.norms[0] == "my" and new.norms[-1] in _LISTS:
        return reading.state(new.norms[-1], thing)
    if (
        clause.verb in words("verbs.setting")
        and new
        and thing.norms[0] in ("my", "our")
        and (slot := attribute(thing, scene))
    ):
        return assign(slot, reading.values(new), scene, changed=True)
    if clause.says("grammar.henceforth"):
        return displacement(reading) or any_verb(reading) or []
    return []
