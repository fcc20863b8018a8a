"""Updates that no verb gives away. They are known by the facts that their words point at."""

import re
from dataclasses import replace
from itertools import pairwise

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.attributes import Attribute, assign, attribute, named_facts
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import among, best, cue, fit, is_ours, is_state, likeness, scopes_meet
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.timing import times
from graphmem_extraction.reading.values import key, kinds, shape, topic, unit
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase


def restated_amount(reading: Reading) -> list[Statement] | None:
    """ "Customers now get 60 days to ask for a refund", after "our refund window is 14 days"."""
    clause, scene = reading.clause, reading.scene
    phrases = [clause.subject] if clause.subject and _is_remainder(clause) and not clause.object else []
    # "An SLA of 99.9%".
    phrases += [parts[1] for each in clause.phrases if each.indefinite and (parts := each.split("of"))]
    amount = next((p for p in reversed(phrases + clause.phrases) if _is_amount(p, clause)), None)
    if amount is None or clause.negated or clause.says("grammar.adding") or "more" in amount.norms:
        return None
    reached = clause.verb in words("verbs.reaching") or (
        clause.verb == "be" and amount.preposition == "at" and not amount.is_time
    )
    value = Referent(amount.words[-1].text, span=amount.span) if amount.is_time else scene.value(amount)
    reached = (
        reached
        or _is_remainder(clause)
        or (clause.verb in words("verbs.gauging") and amount.preposition == "at")
    )
    if value is None or not (
        cue(clause, scene) or reached or amount.preposition == "to" or clause.says("grammar.correcting")
    ):
        return None
    spoken = (word.text for word in clause.sentence[clause.start : clause.end] if word.role != "time")
    near = topic(" ".join(spoken)) - {unit(value.name)}
    said = near | (scene.topic - topic(value.name))
    known = scene.known
    facts = dict.fromkeys(
        [*known.on_topic(said), *known.with_value([unit(value.name)]), *known.about(reading.subject.name)]
    )
    fact = best(facts, lambda fact: _pointed_at(fact, value, near, said, reading))
    return [Statement(reading.subject, None, value, aspect="event").replacing(fact)] if fact else None


def restated_contact(reading: Reading) -> list[Statement] | None:
    """ "You can reach me at bo@borel.example now", when one address of that sort is known."""
    clause, scene = reading.clause, reading.scene
    if (
        clause.negated
        or not (clause.says("grammar.correcting") or cue(clause, scene))
        or reading.scope(*clause.complements[:2])
        or clause.after("for")
    ):
        return None
    values = (value for phrase in clause.complements for value in reading.values(phrase))
    value = next((each for each in values if shape(each.name) in ("email", "phone", "street")), None)
    if value is None:
        return None
    facts = [
        fact for fact in scene.known.about(reading.subject.name) if shape(fact.object) == shape(value.name)
    ]
    return (
        [Statement(reading.subject, None, value).as_event().replacing(facts[0])] if len(facts) == 1 else None
    )


def contact(reading: Reading) -> list[Statement]:
    """ "You can reach me on 555-0110", when no number is known."""
    clause, known = reading.clause, reading.scene.known
    if clause.negated or clause.verb not in words("verbs.contacting"):
        return []
    values = reading.values(clause.after("on", "at"))
    predicates = {"email": "email", "phone": "phone_number"}
    return [
        Statement(reading.subject, predicate, value)
        for value in values[:1]
        if (predicate := predicates.get(shape(value.name)))
        and not known.about(reading.subject.name, predicate)
    ]


def _is_remainder(clause: Clause) -> bool:
    """ "Only 2500 left", "which leaves 22 students"."""
    subject = clause.subject
    if clause.group is None or clause.verb not in ("leave", "remain"):
        return False
    if clause.object:
        return subject is None or subject.norms in (["that"], ["which"], ["this"]) or "which" in clause.links
    return subject is not None and subject.is_quantity and "only" in clause.adverbs


def _is_amount(phrase: Phrase, clause: Clause) -> bool:
    if phrase.is_time:
        return phrase.preposition == "to" and not clause.after("from", times=True)
    return phrase.is_quantity and (
        phrase.preposition in (None, "at", "to", "for")
        or (phrase.preposition in ("with", "on") and clause.verb == "be")
    )


def _pointed_at(
    fact: Fact, value: Referent, near: frozenset[str], said: frozenset[str], reading: Reading
) -> float:
    """How plainly the clause's words (`near`), and those round it (`said`), name the fact's slot."""
    scene, subject, verb = reading.scene, reading.subject, reading.clause.verb
    units = {unit(fact.object), unit(value.name)} if shape(value.name) == "quantity" else {""}
    if (
        shape(fact.object) != shape(value.name)
        or key(fact.object) == key(value.name)
        or len(units - {""}) > 1
    ):
        return 0
    own, scope = key(fact.subject) == key(subject.name), reading.scope()
    another = subject.sort != "speaker" and scene.known.has_subject(subject.name)
    if not own and (another or not (is_ours(fact, scene) or topic(fact.subject) <= said)):
        return 0
    if (scope and fact.scope and not scopes_meet(scope, fact.scope)) or not is_state(fact, scene):
        return 0
    telling, same_unit = fact.slot_topic - units, len(units) == 1 and units != {""}
    if telling & near or (same_unit and telling & said):
        return 2 * len(telling & near) + len(telling & said) + same_unit
    unspecific = verb in words("verbs.changing") | words("verbs.reaching") | {"be", "", "get", "do"}
    # "Followers" say what they count, and "hours" do not.
    group = not subject.animate or (
        reading.clause.subject is not None and reading.clause.subject.norms == ["we"]
    )
    counts = fact.predicate.endswith("_count_is") and not topic(fact.object) & _UNITS and group
    comparable = same_unit or (own and units == {""} and _is_near(fact.object, value.name))
    return float(comparable and (unspecific or _is_remainder(reading.clause)) and (own or counts))


def _is_near(one: str, other: str) -> bool:
    """Large amounts within a factor of two, written alike: "52,000" and "58,000", but no two years."""
    pattern = r"([$\u20ac\u00a3]?)(\d{1,3}(?:,\d{3})+|\d+(?=k))(k?)"
    first, second = re.fullmatch(pattern, one), re.fullmatch(pattern, other)
    if not (first and second) or first[3] != second[3]:
        return False
    low, high = sorted(int(each[2].replace(",", "")) for each in (first, second))
    return high <= 2 * low


def announced(clause: Clause, statements: list[Statement], scene: Scene) -> None:
    """Note a change that has yet to name its value: "I've changed dentists", "we ripped out Redux"."""
    thing = clause.object
    if clause.group is None and thing and thing.text.lower() in words("nouns.announcements"):
        scene.announces_change = True
    if len(statements) == 1 and statements[0].kind == "stop" and statements[0].predicate:
        stop = statements[0]
        ended = scene.known.about(stop.subject.name, stop.predicate)
        scene.vacated = next((fact for fact in ended if key(fact.object) == key(stop.object)), None)
    shifted = clause.verb in words("verbs.changing") and clause.group and not clause.complements
    if shifted and clause.subject and not (statements or clause.negated) and clause.happened:
        # "The rent has gone up."
        slot = attribute(clause.subject, scene)
        facts = named_facts(slot, scene) if slot and not relation(slot.noun) else []
        scene.changing = facts[0] if len(facts) == 1 else None
    if thing is None or clause.negated or any(statement.replaces for statement in statements):
        return
    changed = (
        clause.verb in words("verbs.setting") | {"switch", "move"}
        and clause.happened
        and not clause.after("to")
    )
    obtained = thing.possessed or clause.verb in ("", "have", "find", "start", "be")
    obtained = obtained or clause.verb_in("verbs.acquiring")
    if changed or ("new" in thing.norms[:2] and obtained):
        scene.announces_change = True
        slot = attribute(thing, scene)
        owner = scene.entity(clause.subject) if clause.subject else None
        facts = named_facts(replace(slot, owner=slot.owner or owner), scene) if slot else []
        scene.changing = facts[0] if len(facts) == 1 else None


def introduction(reading: Reading) -> list[Statement] | None:
    """ "Started seeing a new therapist called Milo." """
    role, name = reading.clause.object, reading.clause.after("called", "named")
    if (
        role is None
        or name is None
        or relation(role.bare()) not in words("nouns.roles")
        or reading.clause.negated
    ):
        return None
    own = "new" in role.norms or reading.clause.verb in ("have", "see")
    slot = Attribute(reading.subject, role.bare())
    return [each.as_event() for each in assign(slot, reading.values(name), reading.scene)] if own else None


def successor(reading: Reading) -> list[Statement] | None:
    """The second half of "ripped out Redux and put in Zustand" takes the slot that the first emptied."""
    clause, fact = reading.clause, reading.scene.vacated
    if (
        fact is None
        or clause.negated
        or not clause.verb_in("verbs.taking_up")
        or among(fact.predicate, "personal")
    ):
        return None
    phrase = next((each for each in clause.complements if not each.is_pronoun), None)
    value = reading.scene.value(phrase) if phrase else None
    if (
        value is None
        or not fit(fact.object, value.name)
        or (reading.subject.sort == "person") == is_ours(fact, reading.scene)
    ):
        return None
    both_named = value.sort == "name" and not fact.object.islower()
    if not (both_named or likeness(reading.scene, fact.object, value.name)) or reading.scope(phrase):
        return None
    reading.scene.vacated = None
    return [Statement(reading.subject, None, value, aspect="event").replacing(fact)]


def announced_value(clause: Clause, scene: Scene) -> list[Statement]:
    """The "Dr. Marsh" of "I've changed dentists, I see Dr. Marsh now"."""
    fact = scene.changing
    personal = clause.subject is not None and (
        clause.subject.is_pronoun
        or clause.subject.words[0].role == "implied"
        or clause.subject.norms in (["her", "name"], ["his", "name"], ["the", "new", "one"])
    )
    if (
        fact is None
        or clause.negated
        or (clause.group and not (personal and (clause.verb == "be" or clause.says("grammar.replacing"))))
    ):
        return []
    for phrase in clause.complements[:2] if clause.group else clause.complements[:1]:
        value = scene.value(phrase)
        specific = value and (
            value.sort == "name" or shape(value.name) != "word" or any(map(str.isdigit, value.name))
        )
        if (
            value
            and specific
            and fit(fact.object, value.name)
            and (clause.group or phrase.preposition is None)
        ):
            scene.changing = None
            return [Statement(scene.speaker, None, value, aspect="event").replacing(fact)]
    return []


def new_status(reading: Reading) -> list[Statement] | None:
    """ "Reopened ticket 77", of a thing whose status is known."""
    clause, scene = reading.clause, reading.scene
    if clause.group is None or clause.object is None or clause.negated or clause.passive:
        return None
    main = clause.group.main
    thing = scene.entity(clause.object) if main.past and "status" in kinds(main.norm) else None
    if thing is None or not scene.known.about(thing.name, "status"):
        return None
    return [Statement(thing, "status", Referent(main.norm, span=(main.start, main.end)), aspect="event")]


def presupposed(reading: Reading) -> list[Statement]:
    """ "Greetings from my new home in Graz." "Loving my new job at Borel." """
    clause, scene = reading.clause, reading.scene
    group = clause.group
    if (group and (group.modal or group.governors or group.imperative or group.past)) or times(clause):
        return []
    for thing, place in pairwise(clause.complements):
        if thing.norms[:2] not in (["my", "new"], ["our", "new"]) or not place.is_name:
            continue
        home = thing.noun in words("nouns.homes") and place.preposition == "in" and len(thing.words) == 3
        job = thing.noun in words("nouns.employment") and place.preposition == "at"
        if (home or job) and not any(each.infinitive for each in clause.phrases) and clause.verb != "move":
            own = replace(reading, subject=scene.speaker)
            return [each.as_event() for each in own.state("lives_in" if home else "works_at", place)]
    return []


_UNITS = topic(" ".join(words("nouns.units")))
