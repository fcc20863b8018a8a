"""Whom or what the words of a subject mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphmem_extraction.english.lexicon import groups, singular, words
from graphmem_extraction.english.parsing import Sentence
from graphmem_extraction.english.tokens import Word
from graphmem_extraction.english.values import key, kinds
from graphmem_extraction.reading.grammar import Place

_GENDERS = dict.fromkeys(("he", "him", "his"), "male") | dict.fromkeys(("she", "her"), "female")
_THINGS, _SEVERAL = ("it", "its"), ("they", "them", "their")


@dataclass(frozen=True, slots=True)
class Referent:
    name: str
    # Where it is named, and the earlier episode if that is not this one.
    start: int = 0
    through: tuple[str, ...] = ()
    # None for a bare name, which may be a person's, a firm's or a product's.
    person: bool | None = None
    gender: str | None = None
    subject: bool = False
    sentence: int = 0


def tie(noun: str) -> str | None:
    """The "sister" of "older sister" or "sis", if the words describe somebody by their tie to another."""
    last = key(noun).rpartition(" ")[2]
    last = groups("nouns.familiar").get(last, last)
    return (
        last
        if any(last in words(f"nouns.{name}") for name in ("kin", "pets", "acquaintances", "roles"))
        else None
    )


def owned(owner: str, noun: str) -> str:
    """With one user, "my car", "our car" and "the car" are one thing. A relative is always somebody's."""
    if relative := tie(noun):
        return f"{owner}'s {' '.join([*noun.lower().split()[:-1], relative])}"
    return noun if owner in ("user", "we") else f"{owner}'s {noun}"


class Referents:
    """What one voice of a message can refer to. `earlier` is from the turns before, the likeliest first."""

    def __init__(
        self, speaker: str, we: str, sentences: Sequence[Sentence], earlier: Sequence[Referent]
    ) -> None:
        self.speaker, self.we, self._earlier = speaker, we, earlier
        self.own = [
            replace(found, sentence=number)
            for number, sentence in enumerate(sentences)
            for found in self._named_in(sentence)
        ]

    def latest_first(self, before: int = 2**62) -> list[Referent]:
        said = [each for each in self.own if each.start < before][-40:]
        return sorted(said, key=lambda each: (-each.sentence, not each.subject, -each.start))

    def of(self, text: str, place: Place | None) -> Referent | None:
        """`place` is None for words of the turn before. None for a pronoun that nothing fits."""
        first = key(text).partition(" ")[0].partition("'")[0]
        if (first in words("grammar.first_person") and " " not in text) or key(text) in (
            "user",
            key(self.speaker),
        ):
            return Referent(self.speaker)
        if place and len(place.words) <= 2 and place.words[0].among("grammar.pronouns") and " " not in text:
            return self._pronoun(place.words[0])
        if place is None:
            return Referent(owned(self.speaker, text) if tie(text) else text)
        return self._described(text, place)

    def _described(self, text: str, place: Place) -> Referent | None:
        said = list(place.words)
        while len(said) > 1 and (
            said[0].among("grammar.determiners") or said[0].among("grammar.possessives")
        ):
            text, said = text[len(said[0].text) :].strip(), said[1:]
        marks = [index for index, word in enumerate(said[:-1]) if index and word.norm == "'s"]
        before = [
            word
            for word in place.sentence.words[: said[0].index][-4:]
            if not word.among("adjectives.incidental")
        ]
        holder: Word | None
        if marks:
            holder, text = said[marks[-1] - 1], text[said[marks[-1]].end - said[0].start :].strip()
        else:
            holder = (
                before[-2] if len(before) > 1 and before[-1].norm == "'s" else next(reversed(before), None)
            )
            holder = (
                holder
                if holder and (before[-1].norm == "'s" or holder.among("grammar.possessives"))
                else None
            )
            if said[-1].role == "name" and not tie(text):
                return Referent(text)
        if (
            said[0].index == 0
            and said[0].role == "word"
            and text.istitle()
            and not said[0].tag.startswith("NNP")
        ):
            text = text[0].lower() + text[1:]
        if holder is None:
            return Referent(
                owned(self.speaker, text) if tie(text) in words("nouns.kin") | words("nouns.pets") else text
            )
        owner = self._holder(holder)
        if owner and owner.name == "we" and tie(text):
            owner = Referent(self.speaker)
        return owner and Referent(owned(owner.name, text), through=owner.through)

    def _holder(self, word: Word) -> Referent | None:
        if word.among("grammar.possessives"):
            return self._pronoun(word)
        return Referent(owned(self.speaker, word.norm) if tie(word.norm) else word.text)

    def _pronoun(self, word: Word) -> Referent | None:
        if word.among("grammar.first_person"):
            return Referent(self.we if word.norm in ("we", "us", "our") else self.speaker)
        candidates = [*self.latest_first(word.start), *self._earlier]
        if gender := _GENDERS.get(word.norm):
            fitting = (
                each for each in candidates if each.person is not False and each.gender in (None, gender)
            )
        elif word.norm in _SEVERAL:
            fitting = (each for each in candidates if each.subject and each.person is None)
        else:
            fitting = (
                each for each in candidates if word.norm in (*_THINGS, "that", "which") and not each.person
            )
        return next(fitting, None)

    def _named_in(self, sentence: Sentence) -> Iterator[Referent]:
        for word in sentence:
            before = sentence[word.index - 1] if word.index else None
            after = sentence[word.index + 1] if word.index + 1 < len(sentence) else None
            subject = word.dep.startswith("nsubj")
            relative = tie(word.norm) if word.role == "word" else None
            if word.role == "name" and not is_vocative(word, sentence):
                noun = tie(before.norm) if before else None
                thing = kinds(word.text) or (before and before.norm in ("in", "at", "on", "the"))
                person = True if noun else False if thing else None
                subject = subject or bool(noun and before and before.dep.startswith("nsubj"))
                yield Referent(word.text, word.start, (), person, _gender(noun), subject)
            elif relative and not (after and after.role == "name"):
                if any(each.norm in ("my", "our") for each in sentence[max(0, word.index - 3) : word.index]):
                    yield Referent(
                        owned(self.speaker, relative), word.start, (), True, _gender(relative), subject
                    )
            elif word.tag == "NN" and word.role == "word" and not (after and after.tag.startswith("NN")):
                yield from self._thing(word, sentence)

    def _thing(self, noun: Word, sentence: Sentence) -> Iterator[Referent]:
        start = noun.index
        while start and sentence[start - 1].tag == "NN" and sentence[start - 1].role == "word":
            start -= 1
        opener = next((each.norm for each in reversed(sentence[:start]) if each.tag != "JJ"), "")
        name = " ".join(each.text for each in sentence[start : noun.index + 1])
        if opener in ("my", "our", "the", "a", "an") and singular(noun.norm) not in words("nouns.vague"):
            name = owned(self.speaker, name) if opener == "my" else name
            yield Referent(name, noun.start, (), False, None, noun.dep.startswith("nsubj"))


def _gender(noun: str | None) -> str | None:
    return next((gender for gender in ("female", "male") if noun in words(f"nouns.{gender}")), None)


def is_vocative(name: Word, sentence: Sequence[Word]) -> bool:
    """The "Ana" of "Thanks, Ana!" """
    before = sentence[name.index - 1] if name.index else None
    after = sentence[name.index + 1] if name.index + 1 < len(sentence) else None
    opened = before is None or before.norm == "," or before.among("grammar.fillers")
    return opened and (after is None or after.punctuation) and name.role == "name"
