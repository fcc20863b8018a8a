"""Reads one sentence: tries the rules on each clause, then settles what they found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmem.core.protocol import Claim
from graphmem_extraction.lexicon import words
from graphmem_extraction.reading import (
    actions,
    changes,
    copulas,
    descriptions,
    endings,
    handovers,
    jobs,
    lapses,
    notes,
    plans,
    possessions,
    routines,
    tastes,
    updates,
)
from graphmem_extraction.reading.claims import claims
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import Reading, Rule
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.slots import is_rearranged
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.succession import succession
from graphmem_extraction.reading.timing import lies_ahead
from graphmem_extraction.reading.values import kinds, shape
from graphmem_extraction.syntax.clauses import Clause, clauses
from graphmem_extraction.syntax.mood import stated
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.syntax.tokens import Word

# The first rule that recognises a clause reads it.
_COPULAR: tuple[Rule, ...] = (
    endings.last_day,
    tastes.liking_adjective,
    changes.comeback,
    endings.expiry,
    endings.abstinence,
    handovers.handover,
    copulas.role_holder,
    copulas.named_attribute,
    tastes.opinion,
    updates.restated_amount,
    changes.displacement,
    copulas.dated,
    copulas.age_or_amount,
    descriptions.description,
    descriptions.position,
)
_VERBAL: tuple[Rule, ...] = (
    plans.consideration,
    tastes.liking_verb,
    tastes.liking_adjective,
    tastes.going_off,
    tastes.opinion,
    tastes.preference,
    endings.last_day,
    endings.abstinence,
    lapses.letting_go,
    lapses.non_renewal,
    lapses.long_untouched,
    lapses.passive_ceasing,
    lapses.extraction,
    lapses.discontinued,
    lapses.redundancy,
    lapses.bare_ceasing,
    routines.settling,
    tastes.acquired_taste,
    updates.new_status,
    jobs.elevation,
    jobs.recruitment,
    handovers.reassignment,
    changes.exchange,
    changes.transition,
    changes.displacement,
    changes.becoming,
    updates.successor,
    updates.introduction,
    routines.prescription,
    jobs.appointment,
    handovers.handover,
    endings.parting,
    endings.giving_up,
    endings.expiry,
    copulas.dated,
    updates.restated_amount,
    updates.restated_contact,
    possessions.possession,
    possessions.acquisition,
    possessions.inclusion,
    routines.retention,
    routines.occupation_of_time,
    routines.commute,
    routines.residence_or_job,
    actions.any_verb,
)


def read(sentence: Sequence[Word], scene: Scene) -> Iterator[Claim]:
    """Each claim is learnt before the next clause is read, so that a sentence can correct itself."""
    found = clauses(sentence)
    held_true = set(stated(found))
    supposed = any(
        word.among("grammar.suppositions") or word.among("grammar.conditions") for word in sentence
    )
    scene.begin(sentence)
    for previous, clause in zip([None, *found], found, strict=False):
        subjects = _subjects(clause, previous, scene)
        statements = []
        if clause in held_true:
            statements = updates.announced_value(clause, scene) or _statements(
                clause, previous, subjects, scene
            )
            updates.announced(clause, statements, scene)
        _note_referents(clause, subjects, scene)
        # "Does my sister Ana like figs?" still says who Ana is.
        asides, scene.asides = scene.asides if clause in held_true or not supposed else [], []
        shared = clause.group is not None and sum(each.group is clause.group for each in found) > 1
        made = list(claims([*asides, *statements], clause, scene, alone=not shared))
        if clause in held_true and not any(scene.known.is_change(claim) for claim in made):
            reading = Reading(clause, subjects[0] if subjects else scene.speaker, scene)
            if len(subjects) <= 1 and (late := succession(reading) or updates.presupposed(reading)):
                made = list(claims([*asides, *late], clause, scene, alone=not shared))
        for claim in made:
            scene.known.learn(claim, scene.message)
            yield claim


def _subjects(clause: Clause, previous: Clause | None, scene: Scene) -> list[Referent]:
    subject = clause.subject
    if subject is None:
        return []
    runs_on = subject.words[0].role == "implied" and clause.links <= {",", "and"}
    earlier = _subjects(previous, None, scene) if previous and runs_on else []
    if people := [each for each in earlier if each.sort != "thing"]:
        # "Ana lives in Oslo, works at Borel".
        return people
    ours = clause.object is not None and clause.object.words[0].among("grammar.first_person")
    if subject.norms == ["they"] and ours and clause.verb != "be":
        # "They've moved my flight": nobody in particular.
        return []
    return [found for part in subject.split("and") or (subject,) if (found := scene.entity(part))]


def _statements(
    clause: Clause, previous: Clause | None, subjects: list[Referent], scene: Scene
) -> list[Statement]:
    group = clause.group
    if group is None:
        keyed = notes.keyed_value(previous, clause, scene) if previous and clause.links & {":", "="} else []
        keyed = keyed or (notes.apposed_name(previous, clause, scene) if previous else [])
        inherited = _subjects(previous, None, scene) if previous else []
        return keyed or notes.fragment(clause, inherited[0] if inherited else scene.speaker, scene)
    if group.imperative:
        return notes.request(clause, scene)
    if group.under("verbs.wishing") or (
        "have" in group.governors and not (group.past or group.perfect or clause.verb == "be")
    ):
        return []
    if previous and "restrictive" in previous.links and clause.verb == "be":
        return copulas.specified(clause, previous, scene)
    if _is_own_detail(clause, scene) and (
        restated := updates.restated_contact(Reading(clause, scene.speaker, scene))
    ):
        return restated
    dummy = clause.verb == "be" and clause.subject is not None and clause.subject.norms == ["it"]
    if dummy and (returned := changes.again(Reading(clause, scene.speaker, scene))):
        return returned
    if clause.subject and not subjects:
        return _unnamed_subject(clause, previous, scene)
    if _is_plan(clause, scene):
        rules: Sequence[Rule] = (plans.intention,)
    else:
        rules = _COPULAR if clause.verb in ("be", "become") else _VERBAL
    found = [each for subject in subjects for each in _apply(rules, Reading(clause, subject, scene))]
    return [each.as_event() for each in found] if clause.verb == "become" else found


def _is_own_detail(clause: Clause, scene: Scene) -> bool:
    """The "it" of "update my email, it's bo@borel.example now", with nobody else in view."""
    others = (each.sort != "thing" or "'s " in each.name for each in (*scene.salient, *scene.earlier[:1]))
    return (
        clause.verb == "be"
        and clause.subject is not None
        and clause.subject.norms == ["it"]
        and not any(others)
    )


def _apply(rules: Sequence[Rule], reading: Reading) -> list[Statement]:
    if _is_generic(reading):
        rules = (updates.restated_amount,)
    found = next((found for rule in rules if (found := rule(reading)) is not None), [])
    return [_of_the_whole(each, reading) for each in found if _is_trusted(each, reading)]


def _is_trusted(statement: Statement, reading: Reading) -> bool:
    """A vague subject with a vague value is a remark, not a fact: "it takes practice", "music has power"."""
    phrase, subject = reading.clause.subject, reading.subject
    if phrase is None or statement.kind != "assert" or statement.replaces or statement.subject != subject:
        return True
    abstract = (
        subject.sort == "thing" and phrase.bare() is phrase and not (phrase.possessed or phrase.has_name)
    )
    unheard_of = abstract and not (reading.clause.passive or reading.scene.known.has_subject(subject.name))
    if not (unheard_of or phrase.norms in (["it"], ["they"])):
        return True
    precise = statement.value is not None and (
        not statement.object.islower()
        or shape(statement.object) != "word"
        or reading.clause.says("grammar.adding")
        or (subject.sort == "name" and reading.clause.says("grammar.settling"))
    )
    return (
        precise
        or bool(kinds(statement.object))
        or reading.scene.vocabulary.rule(statement.predicate or "is").one
    )


def _of_the_whole(statement: Statement, reading: Reading) -> Statement:
    """What holds of "the headquarters of Borel" is kept on Borel, with the part as its scope."""
    parts = reading.clause.subject.split("of") if reading.clause.subject else None
    if (
        not parts
        or statement.subject != reading.subject
        or statement.scope
        or statement.settled
        or not parts[1].is_name
    ):
        return statement
    whole = reading.scene.entity(parts[1])
    partial = whole and parts[0].norms[0] == "the" and not relation(parts[0])
    return replace(statement, subject=whole, scope=parts[0].bare().text) if whole and partial else statement


def _is_generic(reading: Reading) -> bool:
    """ "Life is short", "every day counts" and "losing my keys was bad" are about nothing in particular."""
    phrase = reading.clause.subject
    if phrase is None or phrase.is_pronoun or reading.subject.sort != "thing":
        return False
    bare = phrase.bare()
    framing = len(bare.words) == 1 and bare.noun in words("nouns.frames") | words("nouns.vague")
    gerund = phrase.words[0].tag == "VBG" and any(word.tag in ("DT", "PRP$") for word in phrase.words[1:2])
    return framing or gerund or phrase.indefinite or phrase.words[0].among("grammar.unspecific")


def _is_plan(clause: Clause, scene: Scene) -> bool:
    """What lies ahead is a plan, unless it has a date or holds "from now on"."""
    assert clause.group
    if is_rearranged(clause, scene):
        return False
    if clause.group.under("verbs.intending"):
        return True
    dated = lies_ahead(clause, scene.message.at) and clause.verb in words("verbs.dated_in_advance")
    moving = (
        clause.group.progressive
        and not clause.group.perfect
        and clause.verb in words("verbs.relocating")
        and not clause.object
        and not ((when := clause.after("to", times=True)) and when.is_time)
    )
    pending = clause.group.modal == "will" or (moving and not clause.says("grammar.replacing"))
    return pending and not (dated or clause.says("grammar.replacing"))


def _unnamed_subject(clause: Clause, previous: Clause | None, scene: Scene) -> list[Statement]:
    """ "Friday was my last day." "They've moved my flight to Monday." "There are 7 people on the team." """
    assert clause.subject
    reading, subject = Reading(clause, scene.speaker, scene), clause.subject.norms
    if subject == ["they"] and clause.object:
        rules = (changes.transition, routines.prescription, jobs.elevation, lapses.confiscation)
        return next((found for rule in rules if (found := rule(reading))), [])
    if subject in (["someone"], ["somebody"]) and clause.verb == "steal":
        return lapses.confiscation(reading) or []
    if subject == ["you"]:
        return (
            (updates.restated_contact(reading) or updates.contact(reading))
            if clause.object and clause.object.norms == ["me"]
            else []
        )
    if found := endings.last_day(reading) or updates.restated_amount(
        replace(reading, subject=Referent(subject[0]))
    ):
        return found
    if clause.verb != "be" or clause.object is None:
        return []
    pointed = _pointed_at(previous, scene) if subject in (["that"], ["this"], ["it"]) else None
    if pointed and clause.object.possessed:
        return copulas.role_holder(replace(reading, subject=pointed)) or []
    place = clause.after("in", "on", "at")
    owner = scene.entity(place) if place and subject == ["there"] and clause.object.is_quantity else None
    return possessions.counted(replace(reading, subject=owner), clause.object) if owner else []


def _pointed_at(previous: Clause | None, scene: Scene) -> Referent | None:
    specific = (
        p
        for p in (previous.complements if previous else ())
        if p.is_quantity or p.head.role in ("literal", "name")
    )
    phrase: Phrase | None = next(specific, None)
    return scene.value(phrase) if phrase else None


def _note_referents(clause: Clause, subjects: list[Referent], scene: Scene) -> None:
    found = [replace(subject, subject=True) for subject in subjects]
    for phrase in clause.complements[:3]:
        # A name on its own is whoever is being spoken to: "Thanks, Ana!"
        addressed = clause.group is None and phrase.has_name and not (phrase.preposition or phrase.possessed)
        referring = (
            phrase.has_name
            or phrase.possessed
            or (phrase.preposition in (None, "out of", "off") and phrase.head.nominal)
        )
        if referring and not (addressed or phrase.is_pronoun) and (referent := scene.entity(phrase)):
            place = phrase.preposition in ("in", "at", "on") and referent.sort == "name"
            found.append(replace(referent, sort="thing") if place else referent)
    scene.note(found)
