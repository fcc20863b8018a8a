"""Slots that a noun names: "my rent", "the capital of Peru", "the worker pool timeout"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphmem.core.vocabulary import ATTRIBUTE, predicate_name
from graphmem_extraction.lexicon import groups, singular, table, words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.nouns import common_name, relation
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import among, best, fit, is_ours
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.values import key, product, shape, topic
from graphmem_extraction.syntax.phrases import Phrase

_LINKS = ("of", "for", "on", "at", "in")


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
    parts = phrase.split("of")
    if parts and parts[0].norms == ["the", "name"] and parts[1].split(*_LINKS):
        return attribute(parts[1], scene, context)
    if parts := _noun_and_context(phrase):
        phrase, context = parts
    owner, noun = scene.possession(phrase)
    if phrase.possessed and owner is None:
        return None
    if owner:
        return Attribute(owner, noun, context.bare().text if context and not context.is_pronoun else None)
    if context is None:
        return Attribute(None, noun)
    owner = scene.entity(context)
    return Attribute(owner, noun) if owner else None


def _noun_and_context(phrase: Phrase) -> tuple[Phrase, Phrase] | None:
    """Cut before the name if there is one, so that "the head of sales | at Borel" is Borel's."""
    links = [i for i, word in enumerate(phrase.words[:-1]) if i and word.norm in _LINKS]
    named = next(
        (i for i, word in enumerate(phrase.words) if word.role == "name" and links and i > links[0]), 0
    )
    cut = max((link for link in links if link < named), default=links[0] if links else 0)
    return (phrase.part(0, cut), phrase.part(cut + 1)) if cut else None


def assign(
    slot: Attribute, values: Sequence[Referent], scene: Scene, *, changed: bool = False
) -> list[Statement]:
    """State that the attribute has these values. `changed`, it may be a known one under fewer words."""
    noun, owner = slot.noun, slot.owner or scene.speaker
    if not values or (noun.noun in words("nouns.frames") and len(noun.words) == 1):
        return []
    if found := _relatives(slot, values, scene):
        return found
    if noun.norms == ["name"] and owner.sort == "person":
        # "Her name is Bo" is said of somebody who has no name yet, so the pronoun was misread.
        return []
    if noun.noun == "favorite" or noun.noun in words("nouns.pastimes"):
        return [Statement(owner, "likes", value) for value in values]
    listed = slot.name in scene.vocabulary
    if len(values) > 1 or (noun.head.tag == "NNS" and not listed and shape(values[0].name) == "word"):
        predicate = (
            slot.name if listed and not scene.vocabulary.rule(slot.name).one else f"{slot.name} include"
        )
        return [Statement(owner, predicate_name(predicate), value, slot.scope) for value in values]
    statement = _fresh(slot, values[0], scene)
    same_slot = (
        fact.scope == statement.scope
        for fact in scene.known.about(statement.subject.name, statement.predicate)
    )
    fact = None if any(same_slot) else known_slot(slot, values[0], scene, loosely=changed)
    return [statement.replacing(fact) if fact else statement]


def _relatives(slot: Attribute, values: Sequence[Referent], scene: Scene) -> list[Statement]:
    """ "My sister is Ana." "My sister's name is Ana." """
    noun, owner = slot.noun, slot.owner
    if noun.norms == ["name"] and owner and owner.sort == "person" and "'s " in owner.name:
        holder, _, described = owner.name.rpartition("'s ")
        return scene.relate(
            scene.speaker if scene.is_own(holder) else replace(owner, name=holder), described, values[0]
        )
    tie = relation(noun)
    if not tie or tie in words("nouns.roles") or any(value.sort == "thing" for value in values):
        return []
    described = " ".join(
        [*(word.norm for word in noun.words[:-1] if word.among("adjectives.distinguishing")), tie]
    )
    related = [each for value in values for each in scene.relate(owner or scene.speaker, described, value)]
    return [each for each in related if len(values) == 1 or each.kind != "alias"]


def known_slot(slot: Attribute, value: Referent, scene: Scene, *, loosely: bool) -> Fact | None:
    """The fact that holds this attribute under other words. `loosely`, some of them may be left out."""
    facts = scene.known.on_topic(_stems(slot))
    return best(
        (fact for fact in facts if fit(fact.object, value.name)),
        lambda fact: _match(slot, fact, scene, loosely),
    )


def named_facts(slot: Attribute, scene: Scene) -> list[Fact]:
    """The facts that "dentists" or "a new number" may mean."""
    owner = slot.owner or scene.speaker
    noun = singular(slot.name)
    listed = scene.known.about(owner.name, noun) if noun in scene.vocabulary else []
    wordings = table("slots")["personal_families"].get(noun, "").split()
    listed = listed or [fact for each in wordings for fact in scene.known.about(owner.name, each)]
    return listed or [fact for fact in scene.known.on_topic(_stems(slot)) if _match(slot, fact, scene, True)]


def _stems(slot: Attribute) -> frozenset[str]:
    foreign = slot.owner.name if slot.owner and slot.owner.sort != "speaker" else ""
    return topic(slot.noun.text) | topic(slot.scope or "") | topic(foreign)


def _match(slot: Attribute, fact: Fact, scene: Scene, loosely: bool) -> float:
    own = slot.owner is None or slot.owner.sort == "speaker"
    attributive = scene.vocabulary.rule(fact.predicate).one and not among(fact.predicate, "personal")
    gathers = among(fact.predicate, "accumulating") or among(fact.predicate, "tentative")
    if gathers or not (attributive or fact.scope):
        return 0
    if not own:
        theirs = fact.aspect | topic(fact.subject)
    elif scene.is_own(fact.subject):
        theirs = fact.aspect if attributive else topic(fact.scope or "")
    elif "'s " in fact.subject and not is_ours(fact, scene):
        return 0
    else:
        theirs = fact.slot_topic
    stems = _stems(slot)
    if stems == theirs:
        return 3
    # "The timeout" may be any thing's, but "my email" is not my work email, nor Borel's.
    vague = slot.owner is None or (loosely and (not own or is_ours(fact, scene)))
    if vague and stems < theirs and (own or key(fact.subject) == key(slot.owner.name if slot.owner else "")):
        return 2 if is_ours(fact, scene) or loosely or topic(fact.subject) <= stems else 0
    return float(
        vague
        and shape(fact.object) == "quantity"
        and stems <= theirs | topic(fact.object)
        and is_ours(fact, scene)
    )


def _fresh(slot: Attribute, value: Referent, scene: Scene) -> Statement:
    noun, owner = slot.noun, slot.owner
    listed = (
        slot.name in scene.vocabulary
        or slot.name in groups("nouns.personal_attributes")
        or slot.name in ("home", "base")
    )
    compound = len(noun.words) > 1 and noun.words[-1].among("nouns.properties") and noun.words[-2].nominal
    if (
        compound
        and not listed
        and (owner is None or owner.name in ("user", "we"))
        and (thing := scene.entity(noun.part(0, -1)))
    ):
        return Statement(
            thing, attribute_predicate(noun.words[-1].norm, thing, value, scene), value, slot.scope
        )
    if owner is None and (not listed or slot.name in words("nouns.properties")) and not relation(noun):
        return Statement(Referent(common_name(noun)), "equals", value)
    owner = owner or scene.speaker
    return Statement(owner, attribute_predicate(slot.name, owner, value, scene), value, slot.scope)


def attribute_predicate(noun: str, owner: Referent, value: Referent, scene: Scene) -> str:
    if noun in ("home", "base") or (noun == "location" and owner.animate):
        return (
            "address" if shape(value.name) == "street" else "lives_in" if value.sort == "name" else "dwelling"
        )
    if noun in ("phone", "mobile", "cell") and shape(value.name) in ("phone", "quantity"):
        return "phone_number"
    if owner.animate and (predicate := groups("nouns.personal_attributes").get(noun)):
        return predicate
    # "The capital of Peru" must not turn into a verb that happens to be listed, such as `plays`.
    if noun in scene.vocabulary and (
        noun in scene.vocabulary.own
        or noun not in scene.vocabulary.predicates
        or scene.vocabulary.is_noun(noun)
    ):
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


def in_named_slot(subject: Referent, phrase: Phrase, value: Referent, scene: Scene) -> Statement | None:
    """A value that names its own slot: "the Growth tier", "project Elm", "Node 22", "a keto diet"."""
    first, _, rest = value.name.partition(" ")
    if rest and phrase.bare().noun in words("nouns.slot_nouns"):
        noun = phrase.bare().noun
    elif shape(value.name) == "version" and first.lower() not in words("nouns.slot_nouns") | words(
        "nouns.numbered"
    ):
        return None if subject.animate else versioned(subject, value, scene)
    elif rest and first.lower() in words("nouns.slot_nouns") and not rest.islower():
        noun, value = first.lower(), replace(value, name=rest) if rest[0].isalpha() else value
    elif rest and first.lower() in words("nouns.numbered") and rest[0].isdigit():
        return Statement(subject, first.lower() + ATTRIBUTE, value)
    else:
        return None
    return Statement(subject, scene.vocabulary.rule(noun if noun == "diet" else f"on_{noun}").name, value)
