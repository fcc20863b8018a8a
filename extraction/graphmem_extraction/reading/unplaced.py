"""A change that means no known fact. It adds its value, and ends only the one that it names."""

from dataclasses import replace

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.attributes import assign, attribute
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.rule import scope_name
from graphmem_extraction.reading.statements import Statement
from graphmem_extraction.reading.targets import Change
from graphmem_extraction.reading.values import kinds, shape


def unplaced(change: Change) -> list[Statement]:
    statement = replace(change.statement, replaces=change.old.name if change.old else None, confidence=0.8)
    for read in (_move, _named_slot, _attribute, _adoption):
        if (found := read(change, statement)) is not None:
            return [replace(each, aspect="event", settled=True) for each in found]
    group = change.reading.clause.group
    if group is None or change.new.sort != "name":
        return []
    subject = change.thing or change.actor
    return [replace(statement, subject=subject, predicate=f"{group.main.norm}_to", replaces=None, scope=None)]


def _move(change: Change, statement: Statement) -> list[Statement] | None:
    """ "Moved to Graz." "Moved into a flat in Graz." "The office has relocated to Graz." """
    reading, scene = change.reading, change.scene
    if change.relocates:
        predicate = "address" if shape(change.new.name) == "street" else "lives_in"
        return [replace(statement, predicate=predicate, scope=None, confidence=0.9)]
    if change.verb not in words("verbs.relocating"):
        return None
    if change.theme is None and change.new_phrase.noun in words("nouns.dwellings"):
        city = reading.clause.after("in")
        named = city if city and scene.is_named(city.bare()) else None
        return reading.state("dwelling", change.new_phrase) + reading.state("lives_in", named)
    if (
        change.thing
        and change.new.sort == "name"
        and (change.verb != "move" or scene.english.is_place(change.new.name))
    ):
        return [replace(statement, subject=change.thing, predicate="located_in", scope=None)]
    return None


def _named_slot(change: Change, statement: Statement) -> list[Statement] | None:
    """ "Moved to the security team." "Reassigned to Bo." "Pushed to Friday." """
    thing = change.thing or change.actor
    if named := change.named_slot:
        return [replace(named, replaces=statement.replaces)]
    if change.verb in ("reassign", "hand") and not thing.animate:
        return [replace(statement, subject=thing, predicate="assigned_to", scope=None)]
    if shape(change.new.name) == "time" and not _is_abstract(change):
        return (
            []
            if thing.animate
            else [replace(statement, subject=thing, predicate="scheduled_for", scope=None)]
        )
    return None


def _attribute(change: Change, statement: Statement) -> list[Statement] | None:
    """ "Raised my day rate to 520 euros." """
    slot = attribute(change.theme, change.scene) if change.theme else None
    measured = shape(change.new.name) not in ("word", "version")
    if slot and (measured or _is_abstract(change) or change.verb in words("verbs.setting")):
        return assign(slot, [change.new], change.scene)
    return [] if measured else None


def _is_abstract(change: Change) -> bool:
    slot = attribute(change.theme, change.scene) if change.theme else None
    return slot is not None and (
        slot.noun.noun in words("nouns.attributes") or relation(slot.noun) in words("nouns.roles")
    )


def _adoption(change: Change, statement: Statement) -> list[Statement] | None:
    """ "Migrated the main service to Fastify." """
    clause, theme = change.reading.clause, change.theme
    gave_up = change.verb in words("verbs.exchanging") or clause.verb_in("verbs.ending")
    product = change.verb == "move" and (change.new.sort == "name" or kinds(change.new.name))
    if not (gave_up or product or change.verb in words("verbs.adopting_by_change")):
        return None
    actor = change.scene.speaker if theme is not None and theme is clause.subject else change.actor
    scope = change.scope or (scope_name(theme, clause) if theme else None)
    predicate = "has" if gave_up and change.new_phrase.indefinite else "uses"
    return [replace(statement, subject=actor, predicate=predicate, scope=scope)]
