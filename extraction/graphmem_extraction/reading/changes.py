"""Clauses that say that one value took over from another."""

from dataclasses import replace

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import among, fit, holding_anywhere, likeness, scopes_meet
from graphmem_extraction.reading.statements import Referent, Statement, ending
from graphmem_extraction.reading.targets import Change, target
from graphmem_extraction.reading.unplaced import unplaced
from graphmem_extraction.reading.values import key, kinds, same_value, shape, topic
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase


def exchange(reading: Reading) -> list[Statement] | None:
    """ "Replaced Jenkins with Woodpecker." "Dropped npm for Yarn." "Hono has replaced Express." """
    clause, speaker = reading.clause, reading.scene.speaker
    if clause.verb == "give" and clause.happened and clause.object and clause.object.norms == ["way"]:
        return _settle(reading, speaker, None, clause.subject, clause.after("to"), add=False) or None
    if not (clause.happened or clause.verb in ("replace", "succeed")) or clause.after("to"):
        return None
    if not clause.happened and clause.after("with", "by"):
        return None
    if clause.passive and clause.verb in words("verbs.exchanging"):
        return _settle(reading, speaker, None, clause.subject, clause.after("with", "by", "for"))
    if clause.passive and (new := clause.after("in favour of", "in favor of")):
        return _settle(reading, speaker, None, clause.subject, new, add=False) or None
    if clause.verb == "take" and "over" in clause.particles and not clause.after("as"):
        return _settle(reading, speaker, None, clause.after("from"), clause.subject, add=False) or None
    if clause.verb in ("replace", "succeed") and not clause.after("with", "by"):
        return _settle(reading, speaker, None, clause.object, clause.subject, add=False) or None
    new = clause.after("in favour of", "in favor of")
    if clause.verb in words("verbs.exchanging"):
        new = new or clause.after("with", "for", "by")
    elif clause.verb_in("verbs.ending") or clause.verb in ("switch", "change"):
        new = new or _alternative(reading)
    return _settle(reading, reading.subject, None, clause.object or clause.after("on"), new)


def _alternative(reading: Reading) -> Phrase | None:
    """ "Ditched the suitcase for a backpack", but not "dropped Redis for the gateway"."""
    clause = reading.clause
    old, new = clause.object, clause.after("for")
    if not (old and new) or new.is_quantity or new.noun in words("nouns.occasions"):
        return None
    if old.bare().text in words("nouns.wrappers"):
        return None
    alike = likeness(reading.scene, old.bare().text, new.bare().text)
    plain = clause.verb in words("verbs.forsaking") and new.norms[0] != "the" and not new.possessed
    if clause.verb_in("verbs.weakly_ending") and clause.verb not in ("leave", "drop"):
        return new if alike == 2 else None
    return new if alike or plain or new.indefinite or (new.has_name and old.has_name) else None


def transition(reading: Reading) -> list[Statement] | None:
    """ "Moved to Graz." "Switched from Emacs to Helix." "Rent went up to 1290." """
    clause = reading.clause
    new = _destination(clause)
    if new is None:
        return _departure(reading) if clause.verb in words("verbs.changing") else None
    if not clause.happened or not _changes_something(clause, new):
        return None
    old = clause.after("from", "off", *words("grammar.displacing"), times=True)
    actor, theme = _actor_and_theme(reading)
    # "Back to Tuesdays for the retro".
    return _settle(reading, actor, theme or (clause.after("for") if new.is_time else None), old, new)


def _actor_and_theme(reading: Reading) -> tuple[Referent, Phrase | None]:
    """Whose fact changes, and the words that say which: "they switched ME", "THE RENT went up"."""
    actor, subject, theme = reading.subject, reading.clause.subject, reading.clause.object
    if theme:
        seat = actor.sort == "name" and theme.bare().text in words("nouns.seats")
        if seat or theme.bare().text in words("nouns.changed_idly"):
            return actor, None
        patient = reading.scene.entity(theme)
        return (patient, None) if patient and (patient.animate or theme.is_pronoun) else (actor, theme)
    if subject is None or subject.is_pronoun or actor.animate:
        return actor, None
    known = reading.scene.known
    # "The internal API" may be what one of the speaker's tools is for.
    scope = any(key(fact.scope or "") == key(actor.name) for fact in known.about(reading.scene.speaker.name))
    named = actor.sort == "name" and ((subject.has_name and not scope) or known.has_subject(actor.name))
    return actor, None if named else subject


def _changes_something(clause: Clause, new: Phrase) -> bool:
    """ "Went back to tea" does, and "went to Rome" does not."""
    if clause.verb not in words("verbs.changing"):
        return False
    if clause.verb not in words("verbs.weakly_changing") or new.is_quantity or new.is_time:
        return True
    if clause.verb == "set" and clause.object and clause.object.noun in words("nouns.attributes"):
        return True
    if clause.object:
        return shape(new.text) == "version" or clause.object.noun in words("nouns.changed_idly")
    if clause.verb in ("jump", "hop") and new.is_name and shape(new.text) == "word":
        return True
    if clause.adverbs & {"up", "down"} and shape(new.text) == "version":
        return True
    return bool(clause.adverbs & {"back", "over"} or clause.after("from") or clause.verb == "return")


def _destination(clause: Clause) -> Phrase | None:
    prepositions = ["to", "into", "onto"]
    if clause.verb in words("verbs.rebuilding"):
        prepositions += ["in", "with", "on", "using"]
    if clause.verb in words("verbs.rescheduling"):
        prepositions += ["for", "until"]
    for phrase in clause.phrases:
        purpose = phrase.infinitive and len(phrase.words) > 1
        dates_the_change = phrase.is_time and phrase.preposition not in ("to", "until", "for")
        if phrase.preposition in prepositions and not (purpose or dates_the_change):
            return phrase
    return None


def _departure(reading: Reading) -> list[Statement] | None:
    """ "We migrated off Heroku." """
    clause = reading.clause
    old = clause.after("off", "out of") or (clause.after("from") if clause.adverbs & {"away", "on"} else None)
    if clause.negated or not clause.happened:
        return None
    return [
        ending(fact, value)
        for value in reading.values(old)
        for fact in holding_anywhere(reading.scene, reading.subject, value.name)
        if not among(fact.predicate, "outlasting")
    ] or None


def comeback(reading: Reading) -> list[Statement] | None:
    """ "I'm back on Firefox." "We're down to 84 kg." "Priority is back to low." """
    clause, subject = reading.clause, reading.subject
    new = clause.after("to", "on", "with", "at", "in", "under", times=True)
    value = new and _new_value(reading, new)
    if not (clause.adverbs & {"back", "down", "up"} and new and value):
        return None
    ended = reading.scene.known.about(subject.name, ended=True)
    returned = any(same_value(fact.object, value.name) for fact in ended)
    if not (new.is_quantity or returned or (new.preposition == "to" and "back" in clause.adverbs)):
        return None
    named = clause.subject and not (subject.animate or clause.subject.is_pronoun or clause.subject.has_name)
    theme = clause.subject if named else None if clause.group else clause.object
    return _settle(reading, subject, theme, None, new, add=False) or None


def again(reading: Reading) -> list[Statement] | None:
    """ "Vegetarian again." "So it's Firefox again." The value goes back to the one slot that lost it."""
    clause, scene = reading.clause, reading.scene
    returning = not clause.adverbs.isdisjoint({"again", "once again", "once more"})
    value = scene.value(clause.object) if clause.object and returning and not clause.negated else None
    if value is None or (clause.group and clause.group.past):
        return None
    holders = [
        fact
        for fact in scene.known.about(reading.subject.name)
        if scene.known.once_held(fact, value.name)
        and not (same_value(fact.object, value.name) or among(fact.predicate, "accumulating"))
    ]
    statement = Statement(reading.subject, None, value, aspect="event")
    return [statement.replacing(holders[0])] if len(holders) == 1 else None


def displacement(reading: Reading) -> list[Statement] | None:
    """ "Wants email from now on, rather than phone." "She got me to go from Brooks to Hoka."

    Any verb will do, so long as the old value is known.
    """
    clause, scene = reading.clause, reading.scene
    moved = clause.after("to") and clause.happened and clause.verb not in words("verbs.conveying")
    old = clause.after(*words("grammar.displacing")) or (clause.after("from") if moved else None)
    if clause.verb_in("verbs.taking_up") and clause.happened and clause.complements[1:]:
        # "Went with Zustand over Redux".
        old = old or clause.after("over")
    ousting = next((p for p in clause.complements[1:] if p.infinitive and p.norms[0] == "replace"), None)
    obtained = clause.verb_in("verbs.taking_up") or clause.verb in words("verbs.supplying")
    if ousting and ousting.words[1:] and obtained and clause.happened:
        # "Bought a van to replace the Audi".
        old = replace(ousting.part(1), preposition="instead of", infinitive=False)
    if old is None or clause.negated:
        return None
    subject = reading.subject if scene.known.has_subject(reading.subject.name) else scene.speaker
    facts = [fact for value in reading.values(old) for fact in holding_anywhere(scene, subject, value.name)]
    facts = [fact for fact in facts if not among(fact.predicate, "outlasting")]
    facts = [fact for fact in facts if scopes_meet(fact.scope, reading.scope(old))] or facts
    if len(facts) != 1 or (old.preposition == "from" and among(facts[0].predicate, "personal")):
        return None
    fact = facts[0]
    later = [p for p in clause.complements if p.preposition == "to" and not p.infinitive]
    phrases = (
        later if old.preposition == "from" else [p for p in clause.complements if p not in (old, ousting)]
    )
    offered = [value for phrase in phrases for value in reading.values(phrase) if not value.animate]
    offered = [
        each
        for each in offered
        if fit(fact.object, each.name)
        and not scopes_meet(fact.scope, each.name)
        and not topic(each.name) < topic(fact.object)
    ]
    new = max(
        offered, key=lambda each: (likeness(scene, fact.object, each.name), each.sort == "name"), default=None
    )
    return [Statement(subject, None, new, aspect="event").replacing(fact)] if new else None


def becoming(reading: Reading) -> list[Statement] | None:
    """ "I've gone vegan." "Bo turned 7." "Dyed my hair red." "The deal has entered the closing stage." """
    clause = reading.clause
    if not clause.happened or clause.object is None or clause.negated:
        return None
    last = clause.object
    if clause.verb in words("verbs.recolouring"):
        last = next((each for each in clause.complements if "color" in kinds(each.words[-1].text)), last)
    kind = next(iter(kinds(last.words[-1].text) & words("kinds.predicates")), None)
    if clause.verb == "turn" and last.is_quantity and reading.subject.sort != "thing":
        found = reading.state("age", last.part(0, 1))
    elif clause.verb in ("go", "turn", "get") and kind and len(last.words) == 1:
        found = reading.state(kind.replace(" ", "_"), last)
    elif clause.verb in words("verbs.recolouring") and kind == "color":
        named = clause.object.part(0, -1) if last is clause.object and last.words[1:] else clause.object
        thing = reading.subject if clause.passive else reading.scene.entity(named)
        found = [
            Statement(thing, kind, value) for value in reading.values(last.part(len(last.words) - 1)) if thing
        ]
    elif clause.verb in ("enter", "reach") and last.noun in words("nouns.slot_nouns"):
        return _settle(reading, reading.subject, None, None, last)
    else:
        return None
    return [each.as_event() for each in found]


def _new_value(reading: Reading, phrase: Phrase) -> Referent | None:
    """The "tea" of "switched to drinking tea"."""
    if phrase.is_time:
        return Referent(phrase.words[-1].text, span=phrase.span)
    if not phrase.words[0].among("verbs.using"):
        return reading.scene.value(phrase)
    if len(phrase.words) > 1:
        return reading.scene.value(phrase.part(1))
    later = (each for each in reading.clause.complements if each.span > phrase.span)
    return reading.frequency() or reading.scene.value(next(later, phrase))


def _settle(
    reading: Reading,
    actor: Referent,
    theme: Phrase | None,
    old: Phrase | None,
    new: Phrase | None,
    *,
    add: bool = True,
) -> list[Statement] | None:
    """Put the new value in its slot. If none is known, `add` it all the same."""
    if new is None:
        return None
    value = _new_value(reading, new)
    if value is None or reading.clause.negated:
        return []
    change = Change(
        reading,
        actor,
        theme,
        _new_value(reading, old) if old else None,
        value,
        new,
        reading.scope(new, old, theme),
    )
    if fact := target(change):
        return [change.statement.replacing(fact)]
    return unplaced(change) if add else []
