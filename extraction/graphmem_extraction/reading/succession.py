"""The last resort for a clause that tells of a change, but whose own words replaced nothing.

Its value takes over from the one known fact that the message points at in some other way.
"""

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import (
    among,
    best,
    fit,
    is_ours,
    is_state,
    likeness,
    scopes_meet,
    unlike,
)
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.timing import times
from graphmem_extraction.reading.values import key, kinds, same_thing, shape, terms, topic
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase

# Word vectors this close name things of one field: soup and salad.
_RELATED = 0.4


def succession(reading: Reading) -> list[Statement]:
    clause = reading.clause
    if clause.negated or clause.says("grammar.ceasing") or clause.says("grammar.adding"):
        return []
    if not _tells_of_change(clause, reading.scene):
        return []
    for rule in (_new_agent, _in_named_scope, _after_the_old, _of_one_kind):
        if found := rule(reading):
            fact, value = found
            return [Statement(reading.subject, None, value, aspect="event").replacing(fact)]
    return []


def _tells_of_change(clause: Clause, scene: Scene) -> bool:
    group = clause.group
    if group and (group.imperative or not words("verbs.starting").issuperset(group.governors)):
        return False
    if group and group.progressive and _links(clause) and clause.verb not in ("use", "run"):
        # "I'm having coffee now" is of the moment.
        return False
    if group and (group.past or group.perfect) and not group.progressive:
        switched = clause.verb in words("verbs.adopting_by_change") and not group.passive
        taken = clause.verb_in("verbs.taking_up") and (scene.vacated is not None or _says_now(clause))
        return switched or taken or (clause.verb_in("verbs.choosing") and "so" in clause.links)
    return _says_now(clause) or (scene.vacated is not None and _is_in(clause))


def _says_now(clause: Clause) -> bool:
    return clause.says("grammar.settling") or any(each.preposition == "as of" for each in times(clause))


def _is_in(clause: Clause) -> bool:
    """The second half of "Bugzilla is out, YouTrack is in"."""
    return clause.verb == "be" and "in" in clause.adverbs and not clause.complements


def _links(clause: Clause) -> bool:
    """Its verb says only that the value is in place."""
    return (
        clause.group is None
        or clause.passive
        or clause.verb in words("verbs.linking") | words("verbs.adopting_by_change")
        or clause.verb_in("verbs.taking_up")
    )


def _offered(reading: Reading) -> list[tuple[Phrase, Referent]]:
    clause = reading.clause
    phrases = [clause.subject] if clause.subject and _is_in(clause) else clause.complements[:3]
    values = (
        (phrase, reading.scene.value(phrase))
        for phrase in phrases
        if phrase.preposition in (None, "with", "on", "in", "by", "via", "through", "using")
        or (phrase.preposition == "to" and clause.verb in words("verbs.adopting_by_change"))
        or (phrase.preposition in ("to", "onto") and clause.verb == "be")
        or (phrase.preposition == "for" and f"{clause.verb} for" in words("verbs.taking_up"))
        if not (phrase.preposition == "in" and reading.scene.english.is_place(phrase.text) is not False)
        if not (phrase.is_pronoun or phrase.others or phrase.infinitive or phrase.is_adjective)
    )
    return [(phrase, value) for phrase, value in values if value and not value.animate and _links(clause)]


def _said(clause: Clause, without: Phrase) -> frozenset[str]:
    inside = clause.sentence[clause.start : clause.end]
    return topic(" ".join(word.text for word in inside if word not in without.words and word.role != "time"))


def _is_open(fact: Fact, reading: Reading) -> bool:
    """It can be replaced, and is about the clause's subject or, if that is nobody known, the speaker."""
    scene, subject = reading.scene, reading.subject
    if among(fact.predicate, "personal") or among(fact.predicate, "tentative") or not is_state(fact, scene):
        return False
    if key(fact.subject) == key(subject.name):
        return True
    ours = subject.sort == "speaker" or not (
        subject.animate
        or scene.known.has_subject(subject.name)
        or (subject.sort == "name" and not _is_in(reading.clause))
    )
    # "Auth is handled by Okta" has its capital only from opening the sentence.
    common = any(word.text == fact.subject.lower() for word in reading.clause.sentence)
    return ours and (common or is_ours(fact, scene))


def _could_follow(fact: Fact, value: Referent, scene: Scene) -> bool:
    old, new = fact.object, value.name
    if not fit(old, new) or same_thing(old, new) or unlike(old, new) or shape(new) == "quantity":
        return False
    if likeness(scene, old, new):
        return True
    if old[:1].isupper() or value.sort == "name":
        placed = scene.english.is_place(new) and not scene.english.is_place(old)
        return old[:1].isupper() and value.sort == "name" and not (placed or scene.is_person(new))
    return (scene.english.similarity(terms(old), terms(new)) or 0) >= _RELATED


def _new_agent(reading: Reading) -> tuple[Fact, Referent] | None:
    """ "Piet is reviewing the draft now", after "the draft is reviewed by Anouk"."""
    clause, subject = reading.clause, reading.subject
    if clause.subject is None or subject.sort not in ("name", "person") or clause.passive:
        return None
    said = _said(clause, clause.subject)
    facts = [
        fact
        for fact in reading.scene.known.on_topic(said)
        if fact.predicate.endswith("_by")
        and fact.slot_topic <= said
        and key(fact.object) != key(subject.name)
    ]
    return (facts[0], subject) if len(facts) == 1 else None


def _in_named_scope(reading: Reading) -> tuple[Fact, Referent] | None:
    """ "Travel goes on my Mastercard now", after "I use Amex for travel"."""
    scene = reading.scene
    for phrase, value in _offered(reading):
        said = _said(reading.clause, phrase)
        facts = [
            fact
            for fact in scene.known.on_topic(said)
            if _is_open(fact, reading) and _could_follow(fact, value, scene)
        ]
        scores = {fact: _named(fact, said, reading) for fact in facts}
        if fact := best(facts, scores.__getitem__):
            return fact, value
    return None


def _named(fact: Fact, said: frozenset[str], reading: Reading) -> int:
    """How many words name the fact's scope, or else the thing that it is about."""
    if fact.scope:
        return len(topic(fact.scope)) * (topic(fact.scope) <= said)
    if among(fact.predicate, "accumulating") or reading.scene.is_own(fact.subject):
        return 0
    named = topic(fact.subject) <= said and key(fact.subject) != key(reading.subject.name)
    return len(topic(fact.subject)) * named


def _after_the_old(reading: Reading) -> tuple[Fact, Referent] | None:
    """ "Mailchimp got too dear, so we're on Buttondown now." """
    scene, clause = reading.scene, reading.clause
    facts = [scene.vacated] if scene.vacated else []
    if not facts and "so" in clause.links:
        before = topic(" ".join(word.text for word in clause.sentence[: clause.start + 1]))
        facts = [
            fact
            for fact in scene.known.with_value(before)
            if topic(fact.object) <= before
            and not among(fact.predicate, "accumulating")
            and _is_open(fact, reading)
        ]
    if len(facts) != 1 or not _is_open(facts[0], reading):
        return None
    fact = facts[0]
    purpose = clause.after("for")
    if purpose and fact.scope and not scopes_meet(fact.scope, purpose.bare().text):
        return None
    value = next((value for _, value in _offered(reading) if _could_follow(fact, value, scene)), None)
    return (fact, value) if value else None


def _of_one_kind(reading: Reading) -> tuple[Fact, Referent] | None:
    """ "Borel has opted for email instead", after "Borel gets its invoices by post"."""
    scene, clause = reading.scene, reading.clause
    for phrase, value in _offered(reading):
        bought = clause.verb_in("verbs.acquiring") or clause.verb == "have"
        if (
            reading.scope(phrase)
            or not _says_now(clause)
            or (bought and not clause.says("grammar.excluding"))
        ):
            continue
        facts = [
            fact
            for fact in scene.known.about(reading.subject.name)
            if _is_open(fact, reading)
            and not among(fact.predicate, "accumulating")
            and _could_follow(fact, value, scene)
            and likeness(scene, fact.object, value.name) == 2
            and not kinds(value.name) & {"system", "language"}
        ]
        if len(facts) == 1:
            return facts[0], value
    return None
