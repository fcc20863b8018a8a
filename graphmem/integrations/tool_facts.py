"""The facts that a call of `remember` states exactly, and which stored values those end."""

from typing import Any

from graphmem import NOTED, Fact, Memory, Vocabulary, inputs
from graphmem.errors import InvalidInputError
from graphmem.integrations.tool_schemas import Remember
from graphmem.text.words import listed, words

_SELF = ("i", "me", "myself", "user", "the user")
# The most values that an answer lists as still holding.
_BESIDE = 5


def own_name(subject: str | None, speaker: str) -> str:
    return subject if subject and subject.casefold() not in _SELF else speaker


def stated_facts(
    memory: Memory, call: Remember, speaker: str, at: inputs.Time | None
) -> tuple[list[dict[str, Any]] | None, list[Fact]]:
    """The `facts` of `add`, or None to leave the text to the reader; and other values that will still hold.

    The text is their source, so that forgetting either takes the other's words along.
    """
    if call.kind and not (call.predicate or call.object):
        note = {"subject": speaker, "predicate": NOTED, "object": call.text}
        return [note | {"replaces": call.replaces or None}], []
    if not any((call.subject, call.predicate, call.object, call.scope, call.replaces)):
        return None, []
    if not (call.predicate and call.object):
        raise InvalidInputError("An exact fact needs both predicate and object. Or give only the text.")
    subject, scope = own_name(call.subject, speaker), call.scope or None
    fact: dict[str, Any] = {
        "subject": subject,
        "predicate": call.predicate,
        "object": call.object,
        "scope": scope,
    }
    schema = memory.settings().schema
    vocabulary = Vocabulary(schema.predicates, schema.default_cardinality)
    if call.replaces or vocabulary.rule(call.predicate).one:
        return [fact | {"replaces": call.replaces or None}], []

    moment = memory.now() if at is None else inputs.instant(at, "at")
    rivals = [
        each
        for each in memory.facts(subject, call.predicate, include_history=True, include_archived=True)
        if _same(each.scope, scope) and not _same(each.object, call.object) and not each.retracted
    ]
    starts = [each.valid_from for each in rivals if each.valid_from and each.valid_from > moment]
    holding = [f for f in rivals if f.valid_from not in starts and (not f.valid_to or f.valid_to > moment)]
    guess = call.predicate not in vocabulary and _names_a_setting(call.predicate, vocabulary)
    if not (guess if call.only_value is None else call.only_value):
        return [fact], sorted(holding, key=lambda each: each.recorded_at)[-_BESIDE:]
    # A value that is told late holds only until the next one.
    fact |= {"valid_to": min(starts, default=None)}
    return [fact | {"replaces": each.object} for each in holding] or [fact], []


def _same(one: str | None, other: str | None) -> bool:
    return (one or "").casefold().split() == (other or "").casefold().split()


def _names_a_setting(predicate: str, vocabulary: Vocabulary) -> bool:
    """A compound noun in the singular, such as test_framework: not has_pet, test_tools or food_allergy.

    A bare noun, such as hobby or medication, too often has several values to be guessed at.
    """
    parts = words(predicate)
    if len(parts) < 2 or (parts[-1] in vocabulary and not vocabulary.rule(parts[-1]).one):
        return False
    inflected = any(part.endswith("s") and not part.endswith("ss") for part in (parts[0], parts[-1]))
    return not inflected and listed("function").isdisjoint((parts[0], parts[-1]))
