"""A predicate's name when it is denied or only planned."""

import re

from graphmem.core.vocabulary import Vocabulary

_IRREGULAR = {"has": "have", "is": "be", "does": "do", "goes": "go", "bought": "buy", "won": "win"}
_IRREGULAR |= {"visited": "visit", "experienced": "experience"}
_DENIED = {"likes": "dislikes", "rule": "does_not_want", "dislikes": "does_not_mind", "is": "is_not"}
_DENIED |= {"is_a": "is_not_a", "has_pet": "does_not_have", "has_child": "does_not_have"}
_PLANNED = {"lives_in": "plans_to_move_to", "married_to": "plans_to_marry", "rule": "rule"}
_PLANNED |= dict.fromkeys(("has", "has_pet", "owns", "drives"), "plans_to_get")
# These speak of the future as they are.
_AHEAD = ("wants", "considering", "scheduled_for", "deadline", "engaged_to")


def _infinitive(predicate: str) -> str | None:
    """`eats` is `eat` and `works_at` is `work_at`. None if it opens with no such verb."""
    verb, _, rest = predicate.partition("_")
    if verb not in _IRREGULAR and not re.search("[^su]s$", verb):
        return None
    plain = re.sub("(?<=..)ies$", "y", verb)
    plain = _IRREGULAR.get(verb) or re.sub("(?<=ch|sh|ss|.x|zz)es$|s$", "", plain)
    return f"{plain}_{rest}" if rest else plain


def denied(predicate: str, vocabulary: Vocabulary) -> str | None:
    """None for an attribute: that one's manager is not Bo is no fact to keep."""
    if predicate in _DENIED:
        return _DENIED[predicate]
    if vocabulary.is_noun(predicate):
        return None
    verb = _infinitive(predicate)
    return f"does_not_{verb}" if verb else f"is_not_{predicate}"


def planned(predicate: str, vocabulary: Vocabulary) -> str:
    if predicate in _AHEAD or predicate.startswith(("plans", "wants", "trains_for", "saves_for")):
        return predicate
    if predicate in _PLANNED:
        return _PLANNED[predicate]
    if vocabulary.is_noun(predicate):
        return f"next_{predicate.removesuffix('_is')}_is"
    return f"plans_to_{_infinitive(predicate) or f'be_{predicate}'}"
