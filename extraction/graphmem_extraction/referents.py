"""Whom or what the words of a subject mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphmem.core.protocol import Message
from graphmem_extraction.lexicon import FIRST_PERSON, is_common, key, listed, tie
from graphmem_extraction.stages import Span

_CAPITALISED = re.compile(r"(?<![\w'\u2019])[A-Z\u00c0-\u00de][\w-]*(?: [A-Z\u00c0-\u00de][\w-]*)*")
# What stands before a noun, and says whose it is.
_HOLDER = re.compile(
    r"\b(?:(my|our|his|her)|((?:(?:my|our) )?[\w-]+)['\u2019]s) (?:(?:new|old|own) )?$", re.I
)
_PLACED = re.compile(r"\b(?:in|at|on|the|from|near) $")
_REACH_CHARACTERS = 600


@dataclass(frozen=True, slots=True)
class Referent:
    name: str
    # The earlier episodes that it took to know whom the words mean.
    through: tuple[str, ...] = ()
    # What they are to the speaker, if their name comes with it.
    tie: str | None = None


def owned(owner: str, noun: str) -> str:
    """With one user, "my car", "our car" and "the car" are one thing. A relative is always somebody's."""
    if relative := tie(noun):
        return f"{owner}'s {' '.join([*noun.lower().split()[:-1], relative])}"
    return noun if owner in ("user", "we") else f"{owner}'s {noun}"


def names(text: str) -> Iterator[Span]:
    """Runs of capitalised words, less a common word that only opens its sentence."""
    for found in _CAPITALISED.finditer(text):
        (start, end), first = found.span(), found.group().partition(" ")[0]
        opens = not text[max(0, start - 3) : start].strip(" -*\"'(")[-1:].strip(".!?:\n")
        if first == "I" or (opens and is_common(first)):
            start += len(first) + 1
        if start < end and text[start:end] != "I":
            yield start, end


def tie_before(text: str, start: int) -> str | None:
    """The "sister" of "my sister Ana" and of "my sister, Ana"."""
    return tie(text[max(0, start - 30) : start].rstrip(" ,"))


@dataclass(frozen=True, slots=True)
class Referents:
    """What a speaker's words can refer to: `text`, and the `earlier` turns of its session, oldest first."""

    speaker: str
    text: str
    earlier: Sequence[Message]

    def of(self, span: Span) -> Referent | None:
        """None for a pronoun that could mean several, or nobody."""
        said, before = self.text[slice(*span)], self.text[max(0, span[0] - 60) : span[0]]
        if FIRST_PERSON.fullmatch(said) or key(said) in ("user", key(self.speaker)):
            return Referent(self.speaker)
        if key(said).partition("'")[0] in listed("pronouns"):
            return self._pronoun(key(said).partition("'")[0], span[0])
        if mark := re.search(r"['\u2019]s (?=[a-z])", said):
            owner, said = self.of((span[0], span[0] + mark.start())), said[mark.end() :]
        elif not said.islower() and not tie(said) and not is_common(said.split()[-1]):
            return Referent(said, tie=tie_before(self.text, span[0]))
        elif holder := _HOLDER.search(before):
            start, end = (span[0] - len(before) + each for each in holder.span(holder.lastindex or 0))
            owner = self.of((start + len(re.sub(r"\S+$", "", self.text[start:end])), end))
        elif tie(said) in listed("kin"):
            owner = Referent(self.speaker)
        else:
            return Referent(said, tie=tie_before(self.text, span[0]))
        return owner and Referent(owned(owner.name, said), owner.through)

    def _pronoun(self, word: str, position: int) -> Referent | None:
        """The one that fits, in the nearest text that names any."""
        gender = next((each for each in ("female", "male") if word in listed(each)), None)
        if not gender and word not in ("it", "its"):
            return None
        texts: list[tuple[str, str, tuple[str, ...]]] = [(self.speaker, self.text[:position], ())]
        texts += [(each.speaker, each.text, (each.id,)) for each in reversed(self.earlier)]
        for speaker, text, through in texts:
            found = (
                _people(speaker, text[-_REACH_CHARACTERS:]) if gender else _things(text[-_REACH_CHARACTERS:])
            )
            other = listed("male" if gender == "female" else "female")
            fitting = {name: noun for name, noun in found.items() if noun not in other}
            # "Her" is rather the sister than a name that could be anybody's, or a town's.
            fitting = {name: noun for name, noun in fitting.items() if noun} or fitting
            if fitting:
                name = next(iter(fitting))
                return Referent(name, through, fitting[name]) if len(fitting) == 1 else None
        return None


def _people(speaker: str, text: str) -> dict[str, str | None]:
    """Each with their tie to the speaker. Whoever is only addressed is left out."""
    found: dict[str, str | None] = {}
    for start, end in names(text):
        addressed = re.search(r"(?:^|, )$", text[:start]) and re.match(r"[,!.?]|$", text[end:])
        noun = tie_before(text, start)
        if noun or not (addressed or _PLACED.search(text, 0, start) or tie(text[start:end])):
            found[text[start:end]] = noun
    for each in re.finditer(r"\b(?:my|our)(?= ([\w-]+)(?: ([\w-]+))?)", text, re.I):
        noun = tie(each[1]) or tie(each[2] or "")
        if noun and noun not in found.values():
            found[owned(speaker, noun)] = noun
    return found


def _things(text: str) -> dict[str, str | None]:
    return dict.fromkeys(text[start:end] for start, end in names(text) if not tie_before(text, start))
