"""Turns a clause's statements into claims: negation, slot, time, confidence and span."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from graphmem.core.protocol import Claim
from graphmem.core.vocabulary import ATTRIBUTE
from graphmem_extraction.lexicon import stem, words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import (
    Cue,
    among,
    cue,
    holding,
    holding_anywhere,
    is_ours,
    is_state,
    placed,
    scopes_meet,
)
from graphmem_extraction.reading.statements import Statement, ending
from graphmem_extraction.reading.timing import timing
from graphmem_extraction.reading.values import key, shape, topic
from graphmem_extraction.syntax.clauses import Clause

_HEDGED = 0.7
_LASTING = 0.95


def claims(statements: list[Statement], clause: Clause, scene: Scene, *, alone: bool) -> Iterator[Claim]:
    """`alone` says that no other clause shares this one's words."""
    settled = [each for statement in statements for each in _settle(statement, clause, scene)]
    settled = [each for statement in settled for each in (*_decided(statement, clause, scene), statement)]
    spans = {statement.value.span for statement in settled if statement.value}
    seen = set()
    for statement in settled:
        said = (
            statement.kind,
            statement.subject.name,
            statement.predicate,
            statement.object,
            statement.scope,
        )
        if said not in seen and key(statement.subject.name) != key(statement.object):
            seen.add(said)
            yield _claim(statement, clause, scene, whole=alone and len(spans) == 1)


def _settle(statement: Statement, clause: Clause, scene: Scene) -> list[Statement]:
    if statement.kind != "assert" or statement.aspect == "description":
        return [statement]
    statement = _with_own_home(statement, scene)
    group = clause.group
    formerly = bool(group and ("used to" in group.governors or group.under("verbs.stopping")))
    if statement.settled:
        return [] if statement.replaces and (formerly or clause.negated) else [statement]
    if formerly and clause.negated:
        return []
    if formerly or clause.says("grammar.ceasing"):
        return _stops(statement, clause, scene) or [
            replace(statement, kind="stop", replaces=None, aspect="event")
        ]
    if clause.negated:
        return _negated(statement, clause, scene)
    if timing(clause, statement, scene.message.at).past:
        return [placed(statement, Cue.NONE, scene)]
    statement = placed(statement, cue(clause, scene), scene)
    return [*_withdrawn(statement, scene), statement]


def _negated(statement: Statement, clause: Clause, scene: Scene) -> list[Statement]:
    """What did not happen says nothing, unless it never has: "I've never been to Japan"."""
    group = clause.group
    if statement.aspect == "event":
        never = (
            group is not None and group.perfect and "never" in clause.adverbs and statement.subject.animate
        )
        return (
            [replace(statement, predicate=f"has_never_{statement.predicate}", replaces=None)] if never else []
        )
    if group and (group.past or group.perfect or group.modal == "will"):
        return []
    # "I'm not renewing it" ends what it names, but tells of no habit.
    return _stops(statement, clause, scene) or (
        [] if group and group.progressive else _denial(statement, scene)
    )


def _with_own_home(statement: Statement, scene: Scene) -> Statement:
    """ "We moved to Ghent" is said of the speaker's own home, whoever else "we" are."""
    personal = statement.predicate and scene.vocabulary.rule(statement.predicate).subject_kind == "person"
    return (
        replace(statement, subject=scene.speaker)
        if personal and statement.subject.name == "we"
        else statement
    )


def _stops(statement: Statement, clause: Clause, scene: Scene) -> list[Statement]:
    """The known facts that a denial ends: "I don't use the kayak" leaves "I own a kayak"."""
    together = clause.subject is not None and clause.subject.norms == ["we"]
    predicate, scope = scene.vocabulary.rule(statement.predicate or "").name, statement.scope
    facts = holding(scene, statement.subject, statement.object)
    facts = [fact for fact in facts if not (fact.scope and scope) or scopes_meet(fact.scope, scope)]
    found = [fact for fact in facts if fact.predicate == predicate]
    if not (found or facts) and together:
        # "We stopped stocking tea", after "our shop stocks tea".
        ours = holding_anywhere(scene, statement.subject, statement.object)
        found = [fact for fact in ours if fact.predicate == predicate and not fact.scope]
    if not found and predicate in ("sees", "goes_to") and statement.object in words("nouns.roles"):
        # "I've stopped going to physio".
        found = scene.known.about(statement.subject.name, f"{statement.object} is")
    if not found and among(predicate, "vague"):
        kept = ("owns", "has") if predicate == "uses" else ()
        found = [
            fact
            for fact in facts
            if topic(fact.object) == topic(statement.object)
            and is_state(fact, scene)
            and not (fact.predicate in kept or among(fact.predicate, "outlasting"))
        ]
    if scope and predicate == "uses" and not any(fact.scope for fact in found):
        return []
    return [ending(fact, statement.value) for fact in found if statement.value]


def _negative(predicate: str, scene: Scene) -> str:
    verb, _, rest = predicate.partition("_")
    lemma = scene.english.verb(verb)
    if verb == "is":
        return f"is_not_{rest}".rstrip("_")
    return f"does_not_{lemma}_{rest}".rstrip("_") if lemma and verb.endswith("s") else f"is_not_{predicate}"


def _denial(statement: Statement, scene: Scene) -> list[Statement]:
    """ "I don't eat meat" is worth keeping, and it also ends an "I eat meat" that has yet to arrive."""
    assert statement.predicate
    if (
        statement.predicate.endswith(ATTRIBUTE)
        or statement.predicate == "equals"
        or statement.subject.sort == "thing"
    ):
        return []
    predicate = "is" if scene.vocabulary.is_noun(statement.predicate) else statement.predicate
    return [replace(statement, predicate=_negative(predicate, scene), replaces=None)]


def _withdrawn(statement: Statement, scene: Scene) -> list[Statement]:
    """ "I eat meat now" ends "I don't eat meat"."""
    denials = scene.known.about(statement.subject.name, _negative(statement.predicate or "", scene))
    same = (fact for fact in denials if key(fact.object) == key(statement.object))
    return [ending(fact, statement.value) for fact in same if statement.value]


def _decided(statement: Statement, clause: Clause, scene: Scene) -> list[Statement]:
    """ "Migrated to Fastify" ends "evaluating Fastify"."""
    predicate, value = statement.predicate or "", statement.value
    if statement.kind != "assert" or value is None or not (statement.replaces or among(predicate, "adopted")):
        return []
    facts = [
        fact
        for fact in scene.known.with_value(topic(value.name))
        if key(fact.object) == key(value.name)
        and _leads_to(fact.predicate, predicate, scene)
        and (key(fact.subject) == key(statement.subject.name) or _acts_for(fact, statement, scene))
        and (not (fact.scope and statement.scope) or scopes_meet(fact.scope, statement.scope))
    ]
    if not facts or timing(clause, statement, scene.message.at).past:
        return []
    return [ending(fact, value) for fact in facts]


def _acts_for(fact: Fact, statement: Statement, scene: Scene) -> bool:
    """The speaker weighs what a thing of theirs then takes on."""
    subject = statement.subject
    ours = is_ours(Fact(subject.name, "", "", None, True, None), scene) and subject.sort != "person"
    return scene.is_own(fact.subject) and ours


def _leads_to(tentative: str, predicate: str, scene: Scene) -> bool:
    """A plan to buy a van leads to owning it, and a plan to sell it does not."""
    if among(tentative, "tentative"):
        return True
    plan = tentative.removeprefix("plans_to_").removeprefix("considering_")
    if plan == tentative:
        return False
    word, _, link = plan.partition("_")
    verb = scene.english.verb(word) or word
    if verb in words("verbs.changing"):
        return link == "to"
    return verb in words("verbs.taking_up") or stem(verb) == stem(predicate.partition("_")[0])


def _claim(statement: Statement, clause: Clause, scene: Scene, *, whole: bool) -> Claim:
    value = statement.value
    rule = scene.vocabulary.rule(statement.predicate) if statement.predicate else None
    predicate = rule.name if rule and not rule.inverted else statement.predicate
    through = {*statement.through, *statement.subject.through, *(value.through if value else ())}
    literal = (
        value is not None
        and shape(value.name) not in ("word", "street", "version")
        and not (rule and rule.object_kind)
    )
    return Claim(
        subject=statement.subject.name,
        predicate=predicate,
        object=value and value.name,
        scope=statement.scope,
        kind=statement.kind,
        replaces=statement.replaces
        if statement.replaces and key(statement.replaces) != key(statement.object)
        else None,
        object_kind="literal" if literal and statement.kind != "alias" else None,
        confidence=round(statement.confidence * (_HEDGED if clause.says("grammar.hedges") else 1), 2),
        importance=_LASTING if among(predicate, "lasting") else None,
        span=_span(statement, clause, whole=whole),
        resolved_through=tuple(sorted(each for each in through if each and each != scene.message.id)),
        **asdict(timing(clause, statement, scene.message.at)),
    )


def _span(statement: Statement, clause: Clause, *, whole: bool) -> tuple[int, int] | None:
    """The clause, if it states nothing else; otherwise only the value's words."""
    own = statement.value and statement.value.span
    if own and (not whole or statement.aspect == "description"):
        return own
    last = max(
        (member.words[-1].index for phrase in clause.phrases for member in phrase.members),
        default=clause.end - 1,
    )
    inside = [
        word
        for word in clause.sentence[clause.start : last + 1]
        if word.end > word.start and not word.punctuation
    ]
    while inside[1:] and (
        inside[0].among("grammar.coordinators") or inside[0].among("grammar.subordinators")
    ):
        inside.pop(0)
    start, end = (inside[0].start, inside[-1].end) if inside else own or (0, 0)
    return (min(start, own[0]), max(end, own[1])) if own else (start, end)
