"""Predicates: their names, and the rules that their slots follow."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

Cardinality = Literal["one", "many"]
# A person and a place of one name are two entities. A literal is a value: a number, a date, a version.
Kind = Literal["person", "place", "literal"]
# "My locker code is ZX41" gives `locker_code_is`. The singular says that it holds one value.
ATTRIBUTE = "_is"
# A note is a fact with this predicate. Its subject is the speaker, and its object is their words.
NOTED = "noted"
# What sort of statement a fact or a note comes from. A passing one holds for days or weeks.
Category = Literal["lasting", "instruction", "decision", "task", "event", "passing"]


class Predicate(BaseModel):
    """The rules of one predicate. A cardinality of None takes the schema's default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    cardinality: Cardinality | None = None
    synonyms: tuple[str, ...] = ()
    opposite: str | None = None
    # The name that reads the other way: `employs` for `works_at`.
    inverse: str | None = None
    symmetric: bool = False
    subject_kind: Kind | None = None
    object_kind: Kind | None = None
    # Its facts read "Ana's manager is Bo".
    noun: bool = False


class Rule(NamedTuple):
    """What a predicate's name, in any spelling, stands for."""

    name: str
    inverted: bool
    one: bool
    opposites: frozenset[str]
    symmetric: bool
    subject_kind: Kind | None
    object_kind: Kind | None


@lru_cache(maxsize=10_000)
def predicate_name(words: str) -> str:
    """`Lives in` and `lives-in` are `lives_in`."""
    return re.sub(r"[\s_-]+", "_", words.strip().casefold())


@cache
def built_in() -> Mapping[str, Predicate]:
    table = tomllib.loads((files(__package__) / "predicates.toml").read_text("utf-8"))
    return {name: Predicate(**rules) for name, rules in table.items()}


class Vocabulary:
    """The built-in predicates, extended by a schema's own, which win wherever the two disagree."""

    def __init__(
        self, own: Mapping[str, Predicate] | None = None, default_cardinality: Cardinality = "many"
    ) -> None:
        self.default_cardinality = default_cardinality
        self.own = {predicate_name(name): rules for name, rules in (own or {}).items()}
        self.predicates = dict(built_in())
        for name, rules in self.own.items():
            given = rules.model_dump(exclude_unset=True)
            self.predicates[name] = self.predicates.get(name, Predicate()).model_copy(update=given)
        self._spellings = self._spell(self.predicates) | self._spell(self.own)
        self._opposites: dict[str, set[str]] = {}
        for name, rules in self.predicates.items():
            if rules.opposite:
                one, other = self._canonical(name)[0], self._canonical(rules.opposite)[0]
                self._opposites.setdefault(one, set()).add(other)
                self._opposites.setdefault(other, set()).add(one)

    @staticmethod
    def _spell(predicates: Mapping[str, Predicate]) -> dict[str, tuple[str, bool]]:
        spellings = {name: (name, False) for name in predicates}
        for name, rules in predicates.items():
            spellings |= {predicate_name(synonym): (name, False) for synonym in rules.synonyms}
            if rules.inverse:
                spellings[predicate_name(rules.inverse)] = (name, True)
        return spellings

    def _canonical(self, words: str) -> tuple[str, bool]:
        name = predicate_name(words)
        if name not in self._spellings and name.removesuffix(ATTRIBUTE) in self._spellings:
            name = name.removesuffix(ATTRIBUTE)
        name, inverted = self._spellings.get(name, (name, False))
        # A schema may make a built-in predicate a synonym of its own; the built-in's synonyms follow it.
        name, again = self._spellings.get(name, (name, False))
        return name, inverted != again

    def __contains__(self, words: str) -> bool:
        return predicate_name(words) in self._spellings

    def _rules(self, name: str) -> Predicate:
        return self.predicates.get(name, _ATTRIBUTE if name.endswith(ATTRIBUTE) else _UNKNOWN)

    def is_noun(self, words: str) -> bool:
        return self._rules(self._canonical(words)[0]).noun

    def rule(self, words: str) -> Rule:
        name, inverted = self._canonical(words)
        rules = self._rules(name)
        return Rule(
            name=name,
            inverted=inverted,
            one=(rules.cardinality or self.default_cardinality) == "one",
            opposites=frozenset(self._opposites.get(name, ())),
            symmetric=rules.symmetric,
            subject_kind=rules.subject_kind,
            object_kind=rules.object_kind,
        )

    def sentence(self, subject: str, predicate: str, object: str, scope: str | None = None) -> str:
        """A fact as text: what people read, and what is embedded and searched."""
        if predicate == NOTED:
            return object if subject == "user" else f"{subject}: {object}"
        if self._rules(predicate).noun:
            text = f"{subject}'s {predicate.removesuffix(ATTRIBUTE).replace('_', ' ')} is {object}"
        else:
            text = f"{subject} {_WORDING.get(predicate) or predicate.replace('_', ' ')} {object}"
        return f"{text} for {scope}" if scope else text


_UNKNOWN = Predicate()
_ATTRIBUTE = Predicate(cardinality="one", noun=True)
_WORDING = {"equals": "is", "lives_in_country": "lives in"}
