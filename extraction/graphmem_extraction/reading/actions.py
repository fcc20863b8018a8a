"""Clauses with any other verb."""

import re
from dataclasses import replace

from graphmem_extraction.lexicon import groups, singular, third_person, words
from graphmem_extraction.reading.attributes import (
    Attribute,
    assign,
    attribute,
    in_named_slot,
    named_facts,
    versioned,
)
from graphmem_extraction.reading.endings import stops
from graphmem_extraction.reading.rule import Reading, scope_name
from graphmem_extraction.reading.scene import relation, unwrapped
from graphmem_extraction.reading.slots import among
from graphmem_extraction.reading.statements import Aspect, Referent, Statement
from graphmem_extraction.reading.values import kinds, shape, terms
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.vocabulary import ATTRIBUTE, predicate_name

_DOSE = re.compile(r"(\d[\d.]* ?(?:mg|mcg|ml|iu|units))\b(?: of)?", re.IGNORECASE)


def consideration(reading: Reading) -> list[Statement] | None:
    """ "Evaluating Fastify." "Trying Hono for the edge service." "I'm thinking of moving to Graz." """
    clause = reading.clause
    assert clause.group
    if clause.group.under("verbs.considering"):
        return _tentative(reading, f"considering {clause.group.main.norm}")
    for name in ("considering", "trying"):
        if clause.verb_in(f"verbs.{name}") and (
            clause.group.progressive or clause.verb in ("consider", "evaluate")
        ):
            target = next(iter(clause.complements), None)
            if target is None or target.infinitive or clause.negated:
                return []
            return [
                replace(each, confidence=0.6, settled=True)
                for each in reading.state(name, target, reading.scope(target))
            ]
    return None


def intention(reading: Reading) -> list[Statement] | None:
    """ "I plan to move to Graz." """
    return _tentative(reading, f"plans to {reading.clause.verb}")


def _tentative(reading: Reading, predicate: str) -> list[Statement]:
    clause = reading.clause
    target = next((phrase for phrase in clause.complements if reading.values(phrase)), None)
    if clause.negated or reading.subject.sort == "thing":
        return []
    if target is None:
        assert clause.group
        main, (plan, _, _) = clause.group.main, predicate.rpartition(" ")
        telling = clause.verb in words("verbs.life_events")
        return [
            Statement(
                reading.subject,
                predicate_name(plan),
                Referent(main.text, span=(main.start, main.end)),
                aspect="description",
                confidence=0.6,
            )
        ] * telling
    if (
        clause.verb in words("verbs.empty") | {"keep"}
        or target.is_pronoun
        or (clause.verb == "be" and not _is_calling(target))
    ):
        return []
    name = predicate_name(f"{predicate} {target.preposition or ''}")
    return [
        replace(each, confidence=0.6, settled=True, aspect="description")
        for each in reading.state(name, target)
    ]


def _is_calling(phrase: Phrase) -> bool:
    return phrase.noun in words("nouns.occupations") or (phrase.preposition is not None and phrase.has_name)


def appointment(reading: Reading) -> list[Statement] | None:
    """ "Joined Borel." "Started a job at Borel." "Promoted to director." "Ana took over as tech lead." """
    clause = reading.clause
    promoted = clause.verb in words("verbs.appointing") and clause.passive
    took_over = clause.verb in ("take", "step") and bool(clause.particles & {"over", "in"})
    joined = clause.verb in words("verbs.joining") or clause.verb in ("get", "take", "do")
    if not (promoted or took_over or joined) or reading.subject.sort == "thing":
        return None
    if not (clause.happened or clause.verb == "start"):
        return None
    role = clause.after("as") or ((clause.after("to") or clause.object) if promoted else None)
    found = _office(reading, role, took_over=took_over)
    if not found and clause.verb in ("join", "rejoin"):
        found = _membership(reading, role)
    elif not found and not took_over:
        found = _hiring(reading, role, promoted=promoted)
    # "Did a stint at Borel" is over.
    return (found if clause.verb == "do" else [each.as_event() for each in found]) or None


def _office(reading: Reading, role: Phrase | None, *, took_over: bool) -> list[Statement]:
    """A role that has one holder at a time."""
    slot = attribute(role, reading.scene, reading.clause.after("at", "for", "on")) if role else None
    if slot is None or role is None or role.indefinite:
        return []
    held = relation(slot.noun) in words("nouns.roles") and named_facts(slot, reading.scene)
    definite = role.possessed or (role.split("of") and role.has_name)
    return (
        assign(slot, [reading.subject], reading.scene, changed=True) if took_over or held or definite else []
    )


def _membership(reading: Reading, role: Phrase | None) -> list[Statement]:
    group = reading.clause.object
    value = reading.scene.value(group) if group else None
    if group is None or value is None or value.animate:
        return []
    if named := in_named_slot(reading.subject, group, value, reading.scene):
        return [named]
    club = set(terms(value.name)) & words("nouns.associations") or kinds(value.name)
    firm = value.sort == "name" and (role or not club)
    return reading.state("works_at" if firm else "member_of", group) + reading.state("works_as", role)


def _hiring(reading: Reading, role: Phrase | None, *, promoted: bool) -> list[Statement]:
    clause, job = reading.clause, reading.clause.object
    if not (promoted or (job.noun in words("nouns.employment") if job else clause.verb == "start")):
        return []
    place = clause.after("at", "with", "by", "for")
    employer = place if place and reading.scene.is_named(place.bare()) else None
    predicate = _place_of_work(reading, employer, promoted=promoted)
    return reading.state(predicate, employer) + reading.state("works_as", role)


def _place_of_work(reading: Reading, place: Phrase | None, *, promoted: bool) -> str:
    """A child who "started at Ridgeway Academy" does not work there."""
    pupil = (
        place
        and kinds(place.text) & {"school", "university", "gym"}
        and not (promoted or reading.clause.object or reading.clause.after("as"))
    )
    if not (pupil and place):
        return "works_at"
    facts = reading.scene.known.about(reading.subject.name)
    earlier = next((fact for fact in facts if kinds(fact.object) & kinds(place.text)), None)
    reading.scene.announces_change = True
    return earlier.predicate if earlier else "attends"


def acquisition(reading: Reading) -> list[Statement] | None:
    """ "Bought a kayak." "We adopted a cat." "We chose Postgres for billing." """
    clause = reading.clause
    assert clause.group
    if not (clause.group.past or clause.group.perfect) or clause.group.passive:
        return None
    target = clause.object
    if clause.verb in ("go", "settle", "decide", "standardize", "standardise") and target is None:
        target = clause.after("with" if clause.verb == "go" else "on")
        if target is None or not (
            kinds(target.text) or (target.has_name and (clause.verb != "go" or clause.after("for")))
        ):
            return None
        predicate = "uses"
    elif target is None:
        return None
    elif (
        clause.verb in words("verbs.adopting")
        and (target.has_name or kinds(target.text))
        and not target.indefinite
    ):
        predicate = "uses"
    elif (
        clause.verb_in("verbs.acquiring")
        and not clause.after("for")
        and (clause.verb != "get" or target.indefinite)
    ):
        predicate = "has" if clause.verb in ("adopt", "get", "pick") else "owns"
    else:
        return None
    scope = reading.scope(target) if predicate == "uses" else None
    return [replace(each, aspect="event") for each in reading.state(predicate, target, scope)] + _names_given(
        reading
    )


def possession(reading: Reading) -> list[Statement] | None:
    """ "I have a dog named Rex." "The team has 7 members." "The pool has a timeout of 30 seconds." """
    clause = reading.clause
    assert clause.group
    target = clause.object
    if target is None or clause.verb not in words("verbs.counting") or clause.group.passive:
        return None
    if (clause.verb == "get" and clause.group.past) or clause.group.progressive:
        return None
    if clause.verb not in ("have", "own") and (not target.is_quantity or target.noun in words("nouns.units")):
        return None
    lasting = (
        target.noun in words("nouns.conditions") or target.noun in words("nouns.pets") or kinds(target.text)
    )
    if clause.verb == "have" and clause.group.past and not (clause.group.governors or lasting):
        return None
    found: list[Statement] = []
    for member in target.members:
        if member.norms[0] == "no" and len(member.words) > 1:
            found += [
                replace(each, predicate="does_not_have") for each in reading.state("has", member.part(1))
            ]
        else:
            found += _possessed(reading, member)
    return found + _names_given(reading)


def _possessed(reading: Reading, phrase: Phrase) -> list[Statement]:
    clause, scene, subject = reading.clause, reading.scene, reading.subject
    bare = unwrapped(phrase).bare()
    if (parts := bare.split("of")) and parts[1].is_quantity:
        return assign(Attribute(subject, parts[0]), reading.values(parts[1]), scene)
    uncounted = any(norm in ("more", "old", "other", "extra") or norm.endswith("-old") for norm in bare.norms)
    if bare.is_quantity and len(bare.words) > 1 and bare.head.nominal and not uncounted:
        return counted(reading, bare, _occasion(reading, phrase))
    if len(bare.words) > 1 and bare.head.among("nouns.properties") and bare.words[-2].tag == "JJ":
        return assign(Attribute(subject, bare.part(-1)), reading.values(bare.part(0, -1)), scene)
    if bare.noun in words("nouns.fondness") and (
        liked := clause.after("for", "in") or (parts[1] if parts else None)
    ):
        return reading.state("likes", liked)
    if bare.noun == "allergy":
        return reading.state(
            "allergic_to", clause.after("to") or (bare.part(0, -1) if bare.words[1:] else None)
        )
    if bare.noun in words("nouns.employment") and (employer := clause.after("at", "with")):
        return reading.state("works_at", employer)
    purpose = clause.after("for")
    scope = reading.scope() if purpose and clause.verb != "own" else None
    whole = reading.widened(phrase)
    return reading.state("owns" if clause.verb == "own" else "has", whole.part(0), scope)


def counted(reading: Reading, amount: Phrase, scope: str | None = None) -> list[Statement]:
    """ "7 members" fills the slot of the member count."""
    noun = [word.norm for word in amount.bare().words[1:] if not word.punctuation and word.tag != "CD"]
    if not noun:
        return []
    name = " ".join([*noun[:-1], groups("nouns.concepts").get(singular(noun[-1]), singular(noun[-1]))])
    return reading.state(predicate_name(f"{name} count") + ATTRIBUTE, amount, scope)


def _occasion(reading: Reading, taken: Phrase) -> str | None:
    """The "wedding" of "85 guests coming to the wedding"."""
    event = reading.clause.after("to", "for", "on", "at")
    return (
        scope_name(event, reading.clause) if event and event is not taken and event.noun != "home" else None
    )


def _names_given(reading: Reading) -> list[Statement]:
    """ "A dog named Rex"."""
    thing, name = reading.clause.object, reading.clause.after("named", "called")
    noun = thing and relation(thing.members[-1].bare())
    if not noun or name is None:
        return []
    named = [replace(value, sort="person") for value in reading.values(name)]
    reading.scene.note(named)
    related = [each for value in named for each in reading.scene.relate(reading.subject, noun, value)]
    return [each for each in related if len(named) == 1 or each.kind != "alias"]


def retention(reading: Reading) -> list[Statement] | None:
    """ "We keep logs for 30 days." """
    clause = reading.clause
    length = clause.after("for", times=True)
    if length is None or not length.is_time or clause.happened or clause.object is None:
        return None
    value, scope = Referent(length.text, span=length.span), scope_name(clause.object, clause)
    return (
        [Statement(reading.subject, f"{third_person(clause.verb)}_for", value, scope)]
        if clause.verb in ("keep", "retain", "store", "cache")
        else None
    )


def prescription(reading: Reading) -> list[Statement] | None:
    """ "The doctor took me off ibuprofen." "She put me back on lisinopril." """
    clause = reading.clause
    patient = (
        reading.scene.entity(clause.object) if clause.object else reading.subject if clause.passive else None
    )
    if (
        clause.verb not in words("verbs.prescribing")
        or not clause.happened
        or not (patient and patient.sort != "thing")
    ):
        return None
    theirs = replace(reading, subject=patient)
    if old := clause.after("off"):
        return stops(theirs, old, weak=True)
    new = clause.after("on", "onto") or (
        clause.complements[1] if clause.verb == "prescribe" and clause.complements[1:] else None
    )
    if new is None:
        return None
    values = theirs.values(new)
    slotted = [each for value in values if (each := in_named_slot(patient, new, value, reading.scene))]
    return [each.as_event() for each in slotted or theirs.state("takes", new, reading.scope(new))]


def occupation_of_time(reading: Reading) -> list[Statement] | None:
    """ "I spend my evenings knitting." "I'm training to be a nurse." """
    clause = reading.clause
    goal = next(
        (phrase for phrase in clause.phrases if phrase.infinitive and phrase.norms[0] in ("be", "become")),
        None,
    )
    if (
        goal
        and clause.verb in ("study", "train")
        and clause.phrases[-1].words[0].index >= goal.words[0].index
    ):
        later = clause.phrases[clause.phrases.index(goal) + 1 :]
        return reading.state(
            f"{third_person(clause.verb)}_to_be", goal.part(1) if goal.words[1:] else next(iter(later), None)
        )
    activity = next(
        (phrase for phrase in clause.complements if phrase.words[0].tag == "VBG" and not phrase.preposition),
        None,
    )
    if clause.verb != "spend" or activity is None or clause.happened:
        return None
    return reading.state("does", activity)


def commute(reading: Reading) -> list[Statement] | None:
    """ "I get to work by bike." "I take the tram to work." "I cycle to work." """
    clause = reading.clause
    assert clause.group
    goal = next(
        (p for p in clause.phrases if p.preposition in ("to", "into") and p.noun in ("work", "office")), None
    )
    if (
        goal is None
        or clause.verb not in words("verbs.travelling")
        or (clause.group.past and not clause.group.governors)
    ):
        return None
    if means := clause.after("by", "on", "via") or clause.object:
        return (
            reading.state("commutes_by", means)
            if "transport" in kinds(means.text) or clause.verb != "take"
            else None
        )
    main = clause.group.main
    return [
        Statement(
            reading.subject, "commutes_by", Referent(_gerund(clause.verb), span=(main.start, goal.span[1]))
        )
    ]


def _gerund(verb: str) -> str:
    doubled = verb + verb[-1] if verb in ("run", "swim", "jog", "shop", "knit") else verb
    return f"{doubled.removesuffix('e')}ing"


def residence_or_job(reading: Reading) -> list[Statement] | None:
    """ "I live in a flat in Porto." "She works as a nurse at Borel." "I'm based in Oaxaca." """
    clause, subject = reading.clause, reading.subject
    based = clause.verb == "base" and (subject.animate or reading.scene.known.about(subject.name, "lives_in"))
    if not (based or clause.verb in ("live", "reside", "work")) or (
        subject.sort == "thing" and not subject.plural
    ):
        return None
    found: dict[str, list[Statement]] = {}
    for phrase in clause.complements:
        predicate = _job_slot(phrase) if clause.verb == "work" else _home_slot(reading, phrase)
        if predicate is None and phrase.preposition:
            # In "working on a gift for Ana", Ana is no employer.
            if phrase.preposition != "in" or phrase is not clause.complements[0]:
                break
            predicate = _predicate(reading, "in") if clause.verb == "work" else None
        if predicate:
            stated = reading.state(predicate, phrase)
            found.setdefault(
                predicate, [each.as_event() for each in stated] if predicate == "worked_in" else stated
            )
    return [statement for statements in found.values() for statement in statements] or None


def _home_slot(reading: Reading, phrase: Phrase) -> str | None:
    if phrase.preposition == "with":
        return "lives_with"
    if phrase.preposition not in ("in", "at", "on", "out of"):
        return None
    place = unwrapped(phrase)
    if shape(place.bare().text) == "street" or (
        phrase.preposition != "in"
        and place.has_name
        and place.text.split()[-1].lower() in words("nouns.streets")
    ):
        return "address"
    named = reading.scene.is_named(place.bare()) or (
        place.bare() is place
        and place.noun not in words("nouns.dwellings")
        and place.head.nominal
        and reading.scene.english.is_place(place.text) is not False
    )
    return "lives_in" if named else "dwelling" if place.bare() is not place else None


def _job_slot(phrase: Phrase) -> str | None:
    if phrase.preposition in ("at", "from") and phrase.noun == "home":
        return "works_from"
    idle = (
        phrase.noun in words("nouns.occasions")
        or phrase.noun in words("nouns.workstations")
        or phrase.is_quantity
    )
    if (
        phrase.preposition in ("at", "for")
        and not idle
        and not phrase.is_pronoun
        and phrase.words[0].tag != "VBG"
    ):
        return "works_at"
    return "works_as" if phrase.preposition == "as" else None


def any_verb(reading: Reading) -> list[Statement] | None:
    """ "Bo plays chess." "We ship orders with Parcelwren." "Chanel was founded by Coco Chanel." """
    clause, scene = reading.clause, reading.scene
    if clause.verb in words("verbs.empty") and not (clause.passive or _is_telling(reading)):
        return []
    if clause.group and clause.passive and clause.group.main.among("adjectives.passing"):
        return []
    target, link, scope = _arguments(reading)
    if (
        target is None
        or (link in ("with", "on") and clause.verb == "marry" and target.is_quantity)
        or (target.noun in words("nouns.occasions") and not target.is_quantity)
    ):
        return _habit(reading)
    predicate = _predicate(reading, link)
    event = _is_event(reading, predicate)
    if _is_idle(reading, target, predicate, event=event):
        return []
    rule, listed = scene.vocabulary.rule(predicate), predicate in scene.vocabulary
    if event or among(rule.name, "unscoped") or (rule.one and listed and not _is_purpose(clause)):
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


def _is_idle(reading: Reading, target: Phrase, predicate: str, *, event: bool) -> bool:
    """ "Had lunch", "made the leap" and "the docs need fixing" are not worth a fact."""
    clause, subject = reading.clause, reading.subject
    if (
        predicate in reading.scene.vocabulary
        or target.has_name
        or target.is_quantity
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
    means = next((p for p in linked if p is not target and _is_means(reading, target, p)), None)
    if means:
        return means, means.preposition or "", scope_name(target, clause)
    whole = reading.widened(target)
    absorbed = [phrase for phrase in clause.complements if phrase.words[-1] is whole.words[-1]]
    return whole, target.preposition or "", reading.scope(target, *absorbed)


def _is_means(reading: Reading, thing: Phrase, phrase: Phrase) -> bool:
    """In "I keep notes in Obsidian" the value is Obsidian, and the notes are its scope."""
    clause, scene = reading.clause, reading.scene
    specific = thing.has_name or thing.is_quantity or kinds(thing.head.text)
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


def _predicate(reading: Reading, link: str) -> str:
    clause, vocabulary = reading.clause, reading.scene.vocabulary
    assert clause.group
    particle = next((each for each in ("up", "out", "down", "off") if each in clause.adverbs), "")
    present = predicate_name(f"{third_person(clause.verb)} {particle} {link}")
    as_said = predicate_name(f"{clause.group.main.norm} {particle} {link}")
    if clause.verb == "make" and clause.object and clause.object.is_quantity and not clause.group.past:
        return "salary"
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
    return present if spanned or clause.says("grammar.formerly") else as_said


def _is_event(reading: Reading, predicate: str) -> bool:
    group = reading.clause.group
    assert group
    if group.passive:
        return (
            predicate not in reading.scene.vocabulary
            or group.lemma in words("verbs.lasting_events")
            or "just" in reading.clause.adverbs
        )
    return (
        group.lemma in ("marry", "subscribe")
        and not group.governors
        and group.past
        or (not predicate.startswith(third_person(group.lemma)) and predicate != "salary")
    )


def _habit(reading: Reading) -> list[Statement]:
    """ "I smoke." "The gate is shut." """
    clause = reading.clause
    assert clause.group
    main = clause.group.main
    span = (main.start, main.end)
    for kind in kinds(main.norm) & words("kinds.predicates"):
        if clause.passive or (clause.happened and not reading.subject.animate and main.norm.endswith("ed")):
            return [
                Statement(
                    reading.subject, predicate_name(kind), Referent(main.text, span=span), aspect="event"
                )
            ]
    if clause.group.passive:
        lasting = reading.subject.animate and main.norm in words("adjectives.conditions")
        return [Statement(reading.subject, "is", Referent(main.text, span=span))] if lasting else []
    if (
        clause.verb in words("verbs.pastimes") | words("nouns.occupations")
        and reading.subject.sort != "thing"
        and (not clause.group.past or clause.group.governors)
    ):
        return [
            Statement(reading.subject, "does", Referent(_gerund(clause.verb), span=span), confidence=0.75)
        ]
    return []
