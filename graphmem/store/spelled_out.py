"""What is stored only for analysts' Cypher and Browser, which can neither parse JSON nor run Python."""

from collections.abc import Iterator
from functools import lru_cache

from graphmem.core.settings import Rules, stored_rules
from graphmem.core.vocabulary import ATTRIBUTE, Vocabulary, predicate_name
from graphmem.store.connection import Connection, Row


@lru_cache(maxsize=256)
def rule_properties(rules: Rules) -> Row:
    """For the namespace's node: what facts_known_at.cypher and in_doubt.cypher need of its settings.

    A predicate that is in neither list takes the default cardinality, or holds one value if it ends in `_is`.
    """
    vocabulary = rules.vocabulary
    known = {rule.name: rule for rule in map(vocabulary.rule, sorted(vocabulary.predicates))}
    one_by_default = vocabulary.default_cardinality == "one"
    return {
        "confidence_half_life_days": rules.policy.confidence_half_life_days,
        "default_cardinality": vocabulary.default_cardinality,
        "one_valued": [name for name, rule in known.items() if rule.one],
        "many_valued": [
            name
            for name, rule in known.items()
            if not rule.one and (one_by_default or name.endswith(ATTRIBUTE))
        ],
        "symmetric": [name for name, rule in known.items() if rule.symmetric],
        "opposites": sorted(_opposites(vocabulary)),
        "inverses": sorted({name for name in _spellings(vocabulary) if vocabulary.rule(name).inverted}),
    }


def _opposites(vocabulary: Vocabulary) -> set[str]:
    """Each pair in both orders. No predicate's name has a space in it."""
    pairs = [
        (rule.name, other) for rule in map(vocabulary.rule, vocabulary.predicates) for other in rule.opposites
    ]
    return {text for one, other in pairs for text in (f"{one} {other}", f"{other} {one}")}


def _spellings(vocabulary: Vocabulary) -> Iterator[str]:
    for name, predicate in vocabulary.predicates.items():
        yield from map(predicate_name, (name, *predicate.synonyms, predicate.inverse or name))


def spell_out(connection: Connection, namespace: str | None = None) -> None:
    """Give what format 1 stored these properties, and its facts their `validity`. None is every namespace."""
    for row in connection.read("spelled_out/list_settings", namespace=namespace):
        properties = rule_properties(stored_rules(row["schema"], row["policy"]))
        connection.run("spelled_out/save_rules", properties=properties, **row)
    connection.run("spelled_out/caption_facts", namespace=namespace)
