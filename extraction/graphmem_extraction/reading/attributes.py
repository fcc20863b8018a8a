"""Slots that a noun names: "my rent", "the capital of Peru", "the worker pool timeout"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphmem_extraction.lexicon import singular, words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.scene import Scene, relation
from graphmem_extraction.reading.slots import among, best, fit
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.values import key, product, shape, topic
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.vocabulary import ATTRIBUTE, predicate_name


@dataclass(frozen=True, slots=True)
class Attribute:
    owner: Referent | None
    noun: Phrase
    scope: str | None = None

    @property
    def name(self) -> str:
        return " ".join(word.norm for word in self.noun.words if not word.punctuation) or self.noun.text


def attribute(phrase: Phrase, scene: Scene, context: Phrase | None = None) -> Attribute | None:
    """`context` is a phrase elsewhere in the clause that says whose it is: "At Borel the contact is Bo"."""
    if phrase.is_pronoun or phrase.words[0].role == "implied":
        return None
    if parts := phrase.split("of", "for", "on", "at", "in"):
        phrase, context = parts
        if (
            (inner := context.split("in", "for", "on", "at", "of"))
            and not inner[0].has_name
            and inner[1].has_name
            and phrase.noun in ("name", "head")
        ):
            phrase, context = _widened(phrase, context, inner[0]), inner[1]
    owner, noun = scene.possession(phrase)
    if phrase.possessed and owner is None:
        return None
    if noun.noun == "name" and context and len(noun.words) == 1 and owner is None and not context.possessed:
        return attribute(context, scene) if context.split("of") else Attribute(scene.entity(context), noun)
    if owner:
        return Attribute(owner, noun, context.bare().text if context else None)
    if context is None:
        return Attribute(None, noun)
    owner = scene.entity(context)
    return Attribute(owner, noun) if owner else None


def _widened(phrase: Phrase, context: Phrase, inner: Phrase) -> Phrase:
    """ "The head | of state in Peru" belongs to Peru, and "the name of" adds nothing to it."""
    link = replace(
        inner.words[0], text="of", norm="of", start=inner.words[0].start - 3, end=inner.words[0].start - 1
    )
    return inner if phrase.noun == "name" else Phrase([*phrase.words, link, *inner.words])


def assign(
    slot: Attribute, values: Sequence[Referent], scene: Scene, *, changed: bool = False
) -> list[Statement]:
    """State that the attribute has these values."""
    noun, owner = slot.noun, slot.owner
    if not values or (noun.noun in words("nouns.frames") and len(noun.words) == 1):
        return []
    tie = relation(noun)
    if tie and tie not in words("nouns.roles") and all(value.sort != "thing" for value in values):
        described = " ".join(
            [*(word.norm for word in noun.words[:-1] if word.among("adjectives.distinguishing")), tie]
        )
        return [each for value in values for each in scene.relate(owner or scene.speaker, described, value)]
    if (
        noun.noun == "name"
        and len(noun.words) == 1
        and owner
        and owner.sort == "person"
        and "'s " in owner.name
    ):
        holder, _, described = owner.name.rpartition("'s ")
        return scene.relate(replace(owner, name=holder), described, values[0])
    if noun.noun == "favorite" or singular(slot.name) in words("nouns.pastimes"):
        return [Statement(owner or scene.speaker, "likes", value) for value in values]
    if len(values) > 1 or (
        noun.head.tag == "NNS" and slot.name not in scene.vocabulary and shape(values[0].name) == "word"
    ):
        predicate = (
            slot.name
            if slot.name in scene.vocabulary and not scene.vocabulary.rule(slot.name).one
            else f"{slot.name} include"
        )
        return [
            Statement(owner or scene.speaker, predicate_name(predicate), value, slot.scope)
            for value in values
        ]
    statement = _fresh(slot, values[0], scene)
    if scene.known.about(statement.subject.name, statement.predicate) and not slot.scope:
        return [statement]
    fact = known_slot(slot, values[0], scene, loosely=changed)
    return [statement.replacing(fact) if fact else statement]


def known_slot(slot: Attribute, value: Referent, scene: Scene, *, loosely: bool) -> Fact | None:
    """The fact that holds this attribute under other words. `loosely`, some of them may be left out."""
    owner = slot.owner
    own = owner is None or owner.sort == "speaker"
    stems = (
        topic(slot.name) | topic(slot.scope or "") | (topic(owner.name) if owner and not own else frozenset())
    )

    def score(fact: Fact) -> float:
        words_of_fact = _words_of(fact, scene) if own else fact.aspect | topic(fact.subject)
        if not fit(fact.object, value.name) or among(fact.predicate, "accumulating"):
            return 0
        if words_of_fact == stems:
            return 3 if _is_attribute(fact, scene) or fact.scope else 0
        foreign = own and "'s " in fact.subject and not scene.is_own(fact.subject.rpartition("'s ")[0])
        if foreign or not (_is_attribute(fact, scene) or fact.scope):
            return 0
        counted = shape(value.name) == "quantity" and stems <= words_of_fact | topic(fact.object)
        shorter = (
            stems < words_of_fact
            and (owner is None or loosely)
            and topic(slot.noun.head.norm) <= words_of_fact
        )
        others = own and fact.subject[:1].isupper() and not scene.is_own(fact.subject) and owner is not None
        return 0 if others else 2 if shorter else float(counted and (loosely or owner is None))

    return best(scene.known.on_topic(stems), score)


def _words_of(fact: Fact, scene: Scene) -> frozenset[str]:
    stems = fact.aspect if scene.is_own(fact.subject) else fact.slot_topic
    return (
        topic(fact.scope)
        if fact.scope and not _is_attribute(fact, scene) and scene.is_own(fact.subject)
        else stems
    )


def _is_attribute(fact: Fact, scene: Scene) -> bool:
    return scene.vocabulary.rule(fact.predicate).one and (
        fact.predicate.endswith(ATTRIBUTE) or not among(fact.predicate, "personal")
    )


def _fresh(slot: Attribute, value: Referent, scene: Scene) -> Statement:
    noun, owner = slot.noun, slot.owner
    ours = owner is None or owner.name in ("user", "we")
    if (
        ours
        and len(noun.words) > 1
        and noun.head is noun.words[-1]
        and noun.head.among("nouns.properties")
        and slot.name not in scene.vocabulary
    ):
        thing = scene.entity(noun.part(0, -1)) if noun.words[-2].nominal else None
        if thing:
            return Statement(thing, attribute_predicate(noun.head.norm, value, scene), value, slot.scope)
    if owner is None and slot.name not in scene.vocabulary and not relation(noun):
        return Statement(Referent(noun.text), "equals", value)
    return Statement(owner or scene.speaker, attribute_predicate(slot.name, value, scene), value, slot.scope)


def attribute_predicate(noun: str, value: Referent, scene: Scene) -> str:
    if noun in ("home", "base"):
        return (
            "address" if shape(value.name) == "street" else "lives_in" if value.sort == "name" else "dwelling"
        )
    if noun in ("phone", "mobile", "cell") and shape(value.name) in ("phone", "quantity"):
        return "phone_number"
    if noun in scene.vocabulary:
        return scene.vocabulary.rule(noun).name
    return predicate_name(noun) + ATTRIBUTE


def versioned(subject: Referent, value: Referent, scene: Scene) -> Statement:
    """ "Runs on Node 22" is the slot of the Node version, and "is on v4" that of the subject's own."""
    name = product(value.name)
    if name:
        return Statement(subject, predicate_name(f"{name} version") + ATTRIBUTE, value)
    versions = [
        fact
        for fact in scene.known.about(subject.name)
        if "version" in fact.predicate and key(fact.object) != key(value.name)
    ]
    statement = Statement(subject, "version", value)
    return (
        statement.replacing(versions[0])
        if len(versions) == 1 and versions[0].predicate != "version"
        else statement
    )
