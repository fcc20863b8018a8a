"""Reads one sentence: tries the rules on each clause, then settles what they found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmem_extraction.lexicon import words
from graphmem_extraction.protocol import Claim
from graphmem_extraction.reading import actions, changes, copulas, endings, notes, tastes
from graphmem_extraction.reading.claims import claims
from graphmem_extraction.reading.rule import Reading, Rule
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.timing import lies_ahead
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
    copulas.role_holder,
    copulas.named_attribute,
    changes.restated_amount,
    changes.displacement,
    copulas.dated,
    copulas.age_or_amount,
    copulas.description,
    copulas.position,
)
_VERBAL: tuple[Rule, ...] = (
    actions.consideration,
    tastes.liking_verb,
    tastes.liking_adjective,
    tastes.going_off,
    tastes.preference,
    endings.last_day,
    changes.exchange,
    changes.transition,
    changes.displacement,
    actions.appointment,
    endings.giving_up,
    endings.expiry,
    copulas.dated,
    changes.restated_amount,
    actions.possession,
    actions.acquisition,
    actions.commute,
    actions.residence_or_job,
    actions.any_verb,
)


def read(sentence: Sequence[Word], scene: Scene) -> Iterator[Claim]:
    """Each claim is learnt before the next clause is read, so that a sentence can correct itself."""
    found = clauses(sentence)
    held_true = set(stated(found))
    for previous, clause in zip([None, *found], found, strict=False):
        subjects = _subjects(clause, scene)
        statements = _statements(clause, previous, subjects, scene) if clause in held_true else []
        _note_referents(clause, subjects, scene)
        shared = previous is not None and previous.group is clause.group is not None
        statements, scene.asides = [*scene.asides, *statements], []
        if clause in held_true or not any(word.among("grammar.suppositions") for word in sentence):
            for claim in claims(statements, clause, scene, alone=not shared):
                scene.known.learn(claim, scene.message)
                yield claim


def _subjects(clause: Clause, scene: Scene) -> list[Referent]:
    if clause.subject is None:
        return []
    parts = clause.subject.split("and") or (clause.subject,)
    return [subject for part in parts if (subject := scene.entity(part))]


def _statements(
    clause: Clause, previous: Clause | None, subjects: list[Referent], scene: Scene
) -> list[Statement]:
    group = clause.group
    if group is None:
        keyed = previous and clause.links & {":", "="} and notes.keyed_value(previous, clause, scene)
        return keyed or notes.fragment(clause, scene)
    if group.imperative:
        return notes.request(clause, scene)
    if group.under("verbs.wishing") and not (group.past and set(group.governors) == {"have"}):
        return []
    if previous and "restrictive" in previous.links and clause.verb == "be":
        return copulas.specified(clause, previous, scene)
    if clause.verb == "be" and clause.subject and not subjects:
        return _unnamed_subject(clause, previous, scene)
    rules = (
        (actions.intention,)
        if _is_plan(clause, scene)
        else _COPULAR
        if clause.verb in ("be", "become")
        else _VERBAL
    )
    return [statement for subject in subjects for statement in _apply(rules, Reading(clause, subject, scene))]


def _apply(rules: Sequence[Rule], reading: Reading) -> list[Statement]:
    if _is_generic(reading):
        rules = (changes.restated_amount,)
    return next((found for rule in rules if (found := rule(reading)) is not None), [])


def _is_generic(reading: Reading) -> bool:
    """ "Life is short" and "things take time" are about nothing in particular."""
    phrase = reading.clause.subject
    if phrase is None or reading.subject.sort != "thing":
        return False
    bare = phrase.bare()
    framing = len(bare.words) == 1 and (
        bare.noun in words("nouns.frames") or bare.noun in words("nouns.vague")
    )
    return (
        framing
        or phrase.norms[0] in ("your", "some", "every", "each", "any", "no", "such")
        or phrase.indefinite
    )


def _is_plan(clause: Clause, scene: Scene) -> bool:
    """What lies ahead is a plan, unless it has a date or holds "from now on"."""
    assert clause.group
    if clause.group.under("verbs.intending"):
        return True
    dated = lies_ahead(clause, scene.message.at) and clause.verb in words("verbs.dated_in_advance")
    moving = (
        clause.group.progressive
        and not clause.group.perfect
        and clause.verb in words("verbs.relocating")
        and not clause.object
    )
    pending = clause.group.modal == "will" or (moving and not clause.says("grammar.replacing"))
    return pending and not (dated or clause.says("grammar.replacing"))


def _unnamed_subject(clause: Clause, previous: Clause | None, scene: Scene) -> list[Statement]:
    """ "Friday was my last day." "Use 555-0142, that's my number." "There are 7 people on the team." """
    assert clause.subject
    if found := endings.last_day(Reading(clause, scene.speaker, scene)):
        return found
    pointed = _pointed_at(previous, scene) if clause.subject.norms in (["that"], ["this"], ["it"]) else None
    if pointed and clause.object and clause.object.possessed:
        return copulas.role_holder(Reading(clause, pointed, scene)) or []
    place = clause.after("in", "on", "at")
    if clause.subject.norms == ["there"] and clause.object and clause.object.is_quantity and place:
        if owner := scene.entity(place):
            return actions.counted(Reading(clause, owner, scene), clause.object)
    return []


def _pointed_at(previous: Clause | None, scene: Scene) -> Referent | None:
    specific = (
        p
        for p in (previous.complements if previous else ())
        if p.is_quantity or p.head.role in ("literal", "name")
    )
    phrase: Phrase | None = next(specific, None)
    return phrase and scene.value(phrase)


def _note_referents(clause: Clause, subjects: list[Referent], scene: Scene) -> None:
    named = [
        p
        for p in clause.complements
        if not p.is_pronoun and (p.has_name or p.possessed or p.preposition is None and p.head.nominal)
    ]
    others = [(phrase, scene.entity(phrase)) for phrase in named[:3]]
    places = ("in", "at", "on")
    found = [
        replace(each, sort="thing") if phrase.preposition in places and each.sort == "name" else each
        for phrase, each in others
        if each
    ]
    scene.note(subjects + found)
