"""Places a statement among the known facts: which slot it means, and which value it takes over from."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import IntEnum

from graphmem_extraction.lexicon import singular, table, words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.timing import times
from graphmem_extraction.reading.values import (
    head,
    key,
    kinds,
    product,
    same_thing,
    shape,
    terms,
    topic,
    unit,
)
from graphmem_extraction.syntax.clauses import Clause

# Word vectors this close name alternatives: tea and coffee, a van and a truck.
_ALIKE = 0.6
_COMPATIBLE = ({"version", "word"}, {"version", "quantity"}, {"street", "word"}, {"phone", "quantity"})
_ALIKE_LINKS = ({"from", "out_of"}, {"with", "through", "via", "by", "using"}, {"in", "at", "on"})
_WRAPPERS = topic(" ".join(words("nouns.wrappers")))


class Cue(IntEnum):
    """How plainly a clause says that its value takes over."""

    NONE = 0
    WEAK = 1
    STRONG = 2


def cue(clause: Clause, scene: Scene) -> Cue:
    added = clause.object is not None and clause.object.words[0].among("grammar.adding")
    momentary = clause.verb == "have" and clause.group is not None and clause.group.progressive
    if added or momentary or clause.says("grammar.adding"):
        return Cue.NONE
    if clause.says("grammar.excluding") or "switch" in (clause.group.governors if clause.group else ()):
        return Cue.STRONG
    dated = any(phrase.preposition in words("time.opening") for phrase in times(clause))
    dated |= any(phrase.preposition == "as of" for phrase in (*clause.fronted, *clause.phrases))
    dated |= is_rearranged(clause, scene)
    fresh = any(
        "new" in phrase.norms
        for phrase in (clause.subject, clause.object)
        if phrase
        and (phrase.possessed or (phrase is clause.subject and phrase.noun in words("nouns.arrangements")))
    )
    return Cue(
        clause.says("grammar.replacing")
        or clause.verb == "become"
        or dated
        or fresh
        or scene.announces_change
    )


def is_rearranged(clause: Clause, scene: Scene) -> bool:
    """ "The conference will be in Graz" restates an arrangement that is already known."""
    group, subject = clause.group, clause.subject
    if group is None or subject is None or subject.is_pronoun or clause.verb != "be":
        return False
    if group.modal != "will" and group.governors != ["go"]:
        return False
    thing = scene.entity(subject)
    named = any(phrase.has_name for phrase in clause.complements[:1])
    return bool(named and thing and thing.sort == "thing" and scene.known.has_subject(thing.name))


def among(predicate: str | None, name: str) -> bool:
    return (predicate or "").replace("_", " ") in words(f"slots.{name}")


def best(facts: Iterable[Fact], score: Callable[[Fact], float]) -> Fact | None:
    """The one fact that scores highest, above 0. A tie is no answer: a wrong end costs more than none."""
    scored = sorted(((score(fact), fact) for fact in facts), key=lambda pair: -pair[0])
    if not scored or scored[0][0] <= 0 or (len(scored) > 1 and scored[1][0] == scored[0][0]):
        return None
    return scored[0][1]


def is_state(fact: Fact, scene: Scene) -> bool:
    """Whether it can stop holding. "Visited Peru" cannot, and "does not eat meat" is not stopped this way."""
    if fact.predicate in scene.vocabulary:
        return True
    if fact.predicate.startswith(("does_not", "is_not", "plans_to", "considering")):
        return False
    verb, _, rest = fact.predicate.partition("_")
    lemma = scene.english.verb(verb)
    return bool(rest) or lemma in (None, verb) or verb.endswith("s")


def is_ours(fact: Fact, scene: Scene) -> bool:
    """Whether it is about the speaker or a thing of theirs, rather than about somebody else."""
    owner = fact.subject.rpartition("'s ")[0]
    if owner:
        return scene.is_own(owner) and singular(fact.subject.split()[-1]) not in words("nouns.kin")
    words_of_name = fact.subject.split()
    return scene.is_own(fact.subject) or words_of_name[-1].islower() or words_of_name[-1].isupper()


def holding(scene: Scene, subject: Referent, value: str) -> list[Fact]:
    """The subject's current facts whose object is this thing, by its own name or else a near one."""
    subjects = {key(subject.name)}
    if subject.sort == "speaker" and scene.is_own(subject.name):
        subjects |= {key(scene.speaker.name), key(scene.we.name)}
    facts = [fact for fact in scene.known.with_value(topic(value)) if key(fact.subject) in subjects]
    exact = [fact for fact in facts if key(fact.object) == key(value)]
    near = [fact for fact in facts if same_thing(fact.object, value) and _names_same(fact.object, value)]
    return exact or (near if len({key(fact.object) for fact in near}) == 1 else [])


def _names_same(known: str, said: str) -> bool:
    """ "My Netflix subscription" is "Netflix", but "the car" is not "car insurance"."""
    if shape(known) == "quantity" and shape(said) != "quantity":
        return terms(said)[-1] == terms(known)[-1]
    wrapped = topic(said) ^ topic(known) <= _WRAPPERS
    distinctive = not said.islower() or any(character.isdigit() for character in said)
    return head(known) == head(said) or wrapped or (distinctive and topic(said) <= topic(known))


def holding_anywhere(scene: Scene, subject: Referent, value: str) -> list[Fact]:
    """ "We replaced Jenkins" reaches what our CI runs on, but not what my sister uses."""
    found = holding(scene, subject, value)
    if not found and subject.sort == "speaker":
        anywhere = [fact for fact in scene.known.with_value(topic(value)) if key(fact.object) == key(value)]
        if len(anywhere) == 1 and (is_ours(anywhere[0], scene) or among(anywhere[0].predicate, "technical")):
            return anywhere
    name, _, last = value.rpartition(" ")
    if not found and name and singular(last.lower()) in words("nouns.ties"):
        return holding_anywhere(scene, subject, name)
    return found


def scopes_meet(one: str | None, other: str | None) -> bool:
    """ "To prevent migraines" and "for migraine prevention"; not "work laptop" and "home laptop"."""
    return bool(one and other and same_thing(one, other))


def fit(known: str, new: str) -> bool:
    """Whether two values could fill one slot: a date does not replace a name."""
    shapes = {shape(known), shape(new)}
    return len(shapes) == 1 or shapes in _COMPATIBLE


def likeness(scene: Scene, known: str, new: str) -> float:
    """2 for listed alternatives and for values with one noun or unit, 1 for near word vectors, else 0."""
    if shape(known) == shape(new) == "quantity":
        return 2.0 * (unit(known) == unit(new) != "")
    if shape(known) == shape(new) != "word":
        return 2.0 * (
            shape(new) != "version" or product(known) == product(new) or bool(kinds(known) & kinds(new))
        )
    if kinds(known) & kinds(new) or (head(known) == head(new) and " " in known and " " in new):
        return 2.0
    if terms(known)[:1] == terms(new)[:1] == ["dr"]:
        return 2.0
    if kinds(known) and kinds(new):
        return 0.0
    if known[:1].isupper() and new[:1].isupper():
        # The model gives rare names the vector of some common one, so their nearness means little.
        return 0.0
    return float((scene.english.similarity(terms(known), terms(new)) or 0) >= _ALIKE)


def placed(statement: Statement, strength: Cue, scene: Scene) -> Statement:
    """The statement in the slot that it means, with the value that it replaces."""
    assert statement.predicate
    rule = scene.vocabulary.rule(statement.predicate)
    if rule.inverted:
        return statement
    statement = _in_known_scope(replace(statement, predicate=rule.name), scene)
    if rule.one and any(
        fact.scope == statement.scope for fact in scene.known.about(statement.subject.name, rule.name)
    ):
        return statement
    if strength == Cue.NONE and shape(statement.object) != "quantity":
        return statement
    others = [
        fact
        for fact in scene.known.about(statement.subject.name)
        if key(fact.object) != key(statement.object)
    ]
    rival = best(others, lambda fact: _rivalry(fact, statement, strength, scene)) or _resumed(
        statement, others, strength, scene
    )
    return statement.replacing(rival) if rival else statement


def _in_known_scope(statement: Statement, scene: Scene) -> Statement:
    if not statement.scope:
        return statement
    facts = scene.known.about(statement.subject.name, statement.predicate)
    if any(key(fact.scope or "") == key(statement.scope) for fact in facts):
        return statement
    same = next(
        (fact for fact in facts if topic(fact.scope or "") == topic(statement.scope) != frozenset()), None
    )
    return statement.into(same) if same else statement


def _rivalry(fact: Fact, statement: Statement, strength: Cue, scene: Scene) -> float:
    """The evidence that the statement takes over from `fact`."""
    same_scope = scopes_meet(fact.scope, statement.scope)
    if (fact.scope and statement.scope and not same_scope) or not fit(fact.object, statement.object):
        return 0
    if shape(fact.object) == "word" and same_thing(fact.object, statement.object):
        return 0
    alike = likeness(scene, fact.object, statement.object)
    if fact.predicate != statement.predicate:
        return _rivalry_across(fact, statement, alike) if strength and is_state(fact, scene) else 0
    if strength == Cue.NONE:
        # "I run 8 km" after "I run 5 km".
        same_measure = fact.scope == statement.scope and topic(fact.object) - _digits(fact.object) == topic(
            statement.object
        ) - _digits(statement.object)
        return alike * (same_measure and statement.aspect == "state" and not among(fact.predicate, "tastes"))
    if same_scope:
        return 4 + alike
    if statement.scope or (among(fact.predicate, "accumulating") and strength == Cue.WEAK):
        return 0
    if fact.predicate == "works_in" and not statement.subject.animate and kinds(fact.object):
        # "The plugin now works in Firefox".
        return 0
    single = among(fact.predicate, "usually_single") or scene.vocabulary.rule(fact.predicate).one
    # A verb with its preposition is specific enough: "trains at", "processed by".
    specific = "_" in fact.predicate and fact.predicate not in scene.vocabulary
    presumed = (single or specific or strength == Cue.STRONG) and not unlike(fact.object, statement.object)
    return 1 + alike if alike or presumed else 0


def _digits(value: str) -> frozenset[str]:
    return topic(terms(value)[0])


def unlike(one: str, other: str) -> bool:
    return bool(kinds(one) and kinds(other)) and not kinds(one) & kinds(other)


def _rivalry_across(fact: Fact, statement: Statement, alike: float) -> float:
    """ "I use Helix now", after "I write code in Emacs"."""
    predicates = {fact.predicate, statement.predicate}
    if _one_family(fact, statement):
        return 0.85
    gathers = any(among(each, "accumulating") for each in predicates - {"has", "owns"})
    if (
        gathers
        or (statement.aspect != "state" and statement.predicate not in ("uses", "takes"))
        or any(among(each, "personal") for each in predicates)
    ):
        return 0
    if statement.scope:
        if statement.predicate in ("is_at", "is_in") and statement.subject.animate:
            return 0
        named = scopes_meet(fact.scope, statement.scope) or (
            not fact.scope and topic(statement.scope) <= fact.aspect
        )
        return 0.9 * bool(named and not unlike(fact.object, statement.object))
    if alike == 2 and shape(statement.object) in ("word", "version"):
        return 0.8
    (verb, _, link), (old_verb, _, old_link) = ((each or "").partition("_") for each in predicates)
    if verb == old_verb != "is" and any({link, old_link} <= links for links in _ALIKE_LINKS):
        # "Ships out of Tulsa now", after "ships from Reno".
        return 0.75 * (not fact.scope and not unlike(fact.object, statement.object))
    if topic((statement.predicate or "").partition("_")[0]) & topic(fact.scope or ""):
        # "Shopping at Aldi now", after "I do my shopping at Tesco".
        return 0.7
    hosts = all(among(each, "hosting") for each in predicates) and not predicates & {"uses", "located_in"}
    return 0.5 * (hosts and statement.subject.sort == "thing" and not unlike(fact.object, statement.object))


def _one_family(fact: Fact, statement: Statement) -> bool:
    """ "Held in" and "is in" are two wordings of a venue."""
    said = {fact.predicate, statement.predicate}
    named = not (fact.object.islower() or statement.object.islower())
    if fact.scope or statement.scope or not named or unlike(fact.object, statement.object):
        return False
    families = table("slots")["personal_families" if statement.subject.animate else "families"]
    return any(said <= set(listed.split()) for listed in families.values())


def _resumed(statement: Statement, others: list[Fact], strength: Cue, scene: Scene) -> Fact | None:
    """ "I'm taking the bus again" goes back to the slot that the bus was displaced from."""
    resumable = statement.aspect == "state" or statement.predicate == "takes"
    passing = statement.predicate in ("is_in", "is_at") or among(statement.predicate, "outlasting")
    if not (strength and resumable) or passing or statement.scope:
        return None
    ended = [
        fact
        for fact in scene.known.about(statement.subject.name, ended=True)
        if key(fact.object) == key(statement.object)
    ]
    slots = {(fact.predicate, fact.scope) for fact in ended if not among(fact.predicate, "accumulating")}
    holders = [fact for fact in others if (fact.predicate, fact.scope) in slots]
    if len(holders) != 1:
        return None
    # "Using Slack again" says nothing of the Grafana that was there all along.
    holder, order = holders[0], scene.known.order
    return holder if all(order(holder) > order(fact) for fact in ended) or holder.scope else None
