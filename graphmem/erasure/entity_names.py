"""Every name of the entity that is being erased, and what only resembles those."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import entity_key, name_key
from graphmem.core.protocol import MACHINE_ROLES
from graphmem.erasure.text_search import own_words
from graphmem.ledger.entities import Aliases
from graphmem.text.folding import fold, readings
from graphmem.text.names import Clue, Names, words_of

# What speakers are called for want of a name. An alias may lead to one, and in a text it is a plain word.
_ROLES = {"user", "we", *MACHINE_ROLES}
# Where words meet with nothing between them: sendAnaMail, ana42.
_SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d++\b)")
# A name of this many letters is seldom inside a longer word by chance.
_DISTINCTIVE = 5


class EntityNames:
    def __init__(self, name: str, aliases: Aliases) -> None:
        self.name, self._aliases, self._key = name, aliases, aliases.key(name)
        others = [spelling for key, spelling in aliases.spelling.items() if aliases.root(key) == self._key]
        self._spellings = [name, *(each for each in others if entity_key(each) not in _ROLES)]
        self._roles = {entity_key(each) for each in others} & _ROLES
        self.names = Names(self._spellings)
        self._parts = Names(part for each in self._spellings for part in (each, *_parts(each)))
        run_together = ("".join(words_of(name_key(fold(each)))) for each in self._spellings)
        self._distinctive = {each for each in run_together if len(each) >= _DISTINCTIVE}

    @property
    def clues(self) -> set[Clue]:
        """A whole name adds nothing to a part of it that is looked for alone."""
        clues = self._parts.clues | {(role,) for role in self._roles}
        return {clue for clue in clues if len(clue) == 1 or not any((word,) in clues for word in clue)}

    def may_concern(self, lines: str) -> bool:
        """A quick test of all a record's fields, which are joined by line breaks."""
        return self.may_be_in(lines) or bool(
            self._roles and self._roles & set(map(name_key, lines.split("\n")))
        )

    def is_called(self, name: str) -> bool:
        return self._aliases.key(name) == self._key

    def spare_namesakes(self, claims: Iterable[LoggedClaim]) -> None:
        """Leave a short name alone inside another entity's: "Dorian" in Dorian Gray."""
        asked, *others = self._spellings
        short = {each for each in others if any(_is_short_for(each, full) for full in self._spellings)}
        full, short_forms = Names([asked, *(set(others) - short)]), Names(short)
        said = {name for claim in claims for name in (claim.subject, claim.object) if name}
        namesakes = [
            longer
            for name in said
            if not self.is_called(name) and not full.occur_in(name)
            for longer in _capitalised_pairs(name)
            if short_forms.occur_in(longer) and not self.is_called(longer)
        ]
        self.names = Names(self._spellings, sparing=Names(namesakes))

    def is_named_by(self, claim: LoggedClaim) -> bool:
        return self.names.occur_in(claim.subject, claim.object, claim.scope) or self.is_in_predicate(claim)

    def is_in_predicate(self, claim: LoggedClaim) -> bool:
        return any(map(self.names_predicate, (claim.said_predicate, claim.predicate)))

    def names_predicate(self, predicate: str | None) -> bool:
        return self.names.occur_in(own_words(predicate))

    def may_be_in(self, *texts: str | None) -> bool:
        """Whether a text has a name, one word of a name, or a longer word around one."""
        return any(
            self._parts.occur_in(text, _SEAM.sub(" ", text))
            or any(name in reading.folded for reading in readings(text) for name in self._distinctive)
            for text in texts
            if text
        )


def _parts(name: str) -> list[str]:
    """Its words, but not initials, nor the "van" or "of" between capitalised ones."""
    words = [word for word in re.split(r"[\s_,.@-]+", name) if name_key(f"{word} x") != "x"]
    capitalised = [word for word in words if not word.islower()]
    return [word for word in capitalised or words if len(word) > 1 or not word.isascii()]


def _is_short_for(short: str, full: str) -> bool:
    return entity_key(short) != entity_key(full) and Names([short]).occur_in(full)


def _capitalised_pairs(name: str) -> Iterator[str]:
    for one, other in pairwise(name.split()):
        if one[0].isupper() and other[0].isupper() and not one.endswith(("'s", "\u2019s", ",")):
            yield f"{one} {other}"
