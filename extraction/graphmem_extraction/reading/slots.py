"""Places a statement among the known facts: which slot it means, and which value it takes over from."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import IntEnum

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.timing import times
from graphmem_extraction.reading.values import head, key, kinds, same_thing, shape, terms, topic, unit
from graphmem_extraction.syntax.clauses import Clause

# Word vectors this close name alternatives: tea and coffee, a van and a truck.
_ALIKE = 0.6


class Cue(IntEnum):
    """How plainly a clause says that its value takes over."""

    NONE = 0
    WEAK = 1
    STRONG = 2


def cue(clause: Clause, scene: Scene) -> Cue:
    added = clause.object is not None and clause.object.words[0].among("grammar.adding")
    if added or clause.says("grammar.adding"):
        return Cue.NONE
    if clause.says("grammar.excluding") or "switch" in (clause.group.governors if clause.group else ()):
        return Cue.STRONG
    dated = any(phrase.preposition in words("time.opening") for phrase in times(clause))
    fresh = any(
        "new" in phrase.norms for phrase in (clause.subject, clause.object) if phrase and phrase.possessed
    )
    return Cue(clause.says("grammar.replacing") or dated or fresh or scene.announces_change)


def among(predicate: str | None, name: str) -> bool:
    return (predicate or "").replace("_", " ") in words(f"slots.{name}")


def best(facts: Iterable[Fact], score: Callable[[Fact], float]) -> Fact | None:
    """The one fact that scores highest, above nought. A tie is no answer: a wrong end costs more than none."""
    scored = sorted(((score(fact), fact) for fact in facts), key=lambda pair: -pair[0])
    if not scored or scored[0][0] <= 0 or (len(scored) > 1 and scored[1][0] == scored[0][0]):
        return None
    return scored[0][1]


def holding(scene: Scene, subject: Referent, value: str) -> list[Fact]:
    """The subject's current facts whose object is this thing, by its own name or else a near one."""
    facts = scene.known.about(subject.name)
    if subject.sort == "speaker":
        facts += (
            scene.known.about(scene.speaker.name if subject.plural else scene.we.name)
            if scene.several_speakers
            else []
        )
    exact = [fact for fact in facts if key(fact.object) == key(value)]
    near = [fact for fact in facts if same_thing(fact.object, value) and _names_same(fact.object, value)]
    return exact or (near if len({key(fact.object) for fact in near}) == 1 else [])


def _names_same(known: str, said: str) -> bool:
    """ "The car" is not "car insurance". "My Netflix subscription" is "Netflix", and one cat is not "two cats"."""
    if shape(known) == "quantity" and shape(said) != "quantity":
        return terms(said)[-1] == terms(known)[-1]
    rest = topic(said) ^ topic(known)
    wrapped = all(any(rest_stem in topic(noun) for noun in words("nouns.wrappers")) for rest_stem in rest)
    return head(known) == head(said) or wrapped or (known[:1].isupper() and said[:1].isupper())


def holding_anywhere(scene: Scene, subject: Referent, value: str) -> list[Fact]:
    """ "We replaced Jenkins" reaches what our CI runs on, but not what my sister uses."""
    if own := holding(scene, subject, value):
        return own
    if subject.sort != "speaker":
        return []
    found = [fact for fact in scene.known.with_value(topic(value)) if key(fact.object) == key(value)]
    ours = [
        fact
        for fact in found
        if among(fact.predicate, "hosting") or fact.subject[:1].islower() or fact.predicate == "equals"
    ]
    return [fact for fact in ours if "'s " not in fact.subject] if len(found) == 1 else []


def scopes_meet(one: str | None, other: str | None) -> bool:
    """ "To prevent migraines" and "for migraine prevention"; not "work laptop" and "home laptop"."""
    return bool(one and other and same_thing(one, other))


def fit(known: str, new: str) -> bool:
    """Whether two values could fill one slot: a date does not replace a name."""
    first, second = shape(known), shape(new)
    if first == second == "quantity":
        return True
    return first == second or {first, second} in (
        {"version", "word"},
        {"version", "quantity"},
        {"street", "word"},
        {"phone", "quantity"},
    )


def likeness(scene: Scene, known: str, new: str) -> float:
    """2 for listed alternatives and for values with one noun or unit, 1 for near word vectors, else 0."""
    if shape(known) == shape(new) == "quantity":
        return 2.0 * (unit(known) == unit(new) != "")
    if shape(known) == shape(new) != "word":
        return 2.0 * (shape(new) != "version" or terms(known)[0] == terms(new)[0])
    if kinds(known) & kinds(new) or (head(known) == head(new) and " " in known and " " in new):
        return 2.0
    if kinds(known) and kinds(new):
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
    rival = best(others, lambda fact: _rivalry(fact, statement, strength, scene))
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
    same_predicate = fact.predicate == statement.predicate
    same_scope = scopes_meet(fact.scope, statement.scope)
    if (fact.scope and statement.scope and not same_scope) or not fit(fact.object, statement.object):
        return 0
    alike = likeness(scene, fact.object, statement.object)
    if strength == Cue.NONE:
        # "I take 20 mg" after "I take 10 mg".
        return (
            alike
            if same_predicate and fact.scope == statement.scope and not among(fact.predicate, "tastes")
            else 0
        )
    if not same_predicate:
        return _rivalry_across(fact, statement, same_scope, alike)
    if same_scope:
        return (
            0 if among(fact.predicate, "tastes") and not alike and fact.predicate != "prefers" else 4 + alike
        )
    if statement.scope:
        return 0
    if among(fact.predicate, "accumulating") and strength == Cue.WEAK:
        return 0
    single = among(fact.predicate, "usually_single") or scene.vocabulary.rule(fact.predicate).one
    specific = "_" in fact.predicate and fact.predicate not in scene.vocabulary
    unlike = bool(kinds(fact.object) and kinds(statement.object)) and not alike
    return 1 + alike if alike or ((single or specific or strength == Cue.STRONG) and not unlike) else 0


def _rivalry_across(fact: Fact, statement: Statement, same_scope: bool, alike: float) -> float:
    """ "I use Helix now" after "I write code in Emacs"."""
    for predicate in (fact.predicate, statement.predicate):
        gathers = among(predicate, "accumulating") and predicate not in ("has", "owns")
        if (
            gathers
            or among(predicate, "personal")
            or (predicate or "").startswith(("does_not", "is_not", "plans"))
        ):
            return 0
    if statement.aspect != "state":
        return 0
    hosts = (
        among(fact.predicate, "hosting")
        and among(statement.predicate, "hosting")
        and statement.subject.sort == "thing"
    )
    located = "located_in" in (fact.predicate, statement.predicate)
    unlike = bool(kinds(fact.object) and kinds(statement.object)) and not alike
    weak = hosts and not (located or unlike) and "uses" not in (fact.predicate, statement.predicate)
    return 0.9 if same_scope else 0.8 if alike == 2 and not statement.scope else 0.5 * weak
