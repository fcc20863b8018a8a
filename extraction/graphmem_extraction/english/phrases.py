"""Cuts the words round a verb into phrases.

The parser often hangs a prepositional phrase on the wrong word, so phrases are kept flat and in their
order, and the rules decide what each one belongs to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from graphmem_extraction.english.lexicon import singular, words
from graphmem_extraction.english.tokens import Word


@dataclass(slots=True, eq=False)
class Phrase:
    words: list[Word]
    preposition: str | None = None
    # "to prevent migraines"
    infinitive: bool = False
    # It follows "and", or a comma in a list.
    coordinated: bool = False
    # The other members of its list.
    others: list["Phrase"] = field(default_factory=list)

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end

    @property
    def norms(self) -> list[str]:
        return [word.norm for word in self.words]

    @property
    def members(self) -> list["Phrase"]:
        return [self, *self.others]

    @property
    def head(self) -> Word:
        """The last word before any preposition."""
        inner = (i for i, word in enumerate(self.words) if i and word.among("grammar.prepositions"))
        return self.words[next(inner, 0) - 1]

    @property
    def noun(self) -> str:
        return singular(self.head.norm)

    @property
    def is_time(self) -> bool:
        return self.words[-1].role == "time" and len(self.bare().words) == 1

    @property
    def is_name(self) -> bool:
        return all(word.tag.startswith("NNP") for word in self.bare().words) and not self.possessed

    @property
    def has_name(self) -> bool:
        return any(word.role == "name" for word in self.words)

    @property
    def is_pronoun(self) -> bool:
        return len(self.words) == 1 and self.words[0].among("grammar.pronouns")

    @property
    def is_adjective(self) -> bool:
        last = self.words[-1]
        return last.tag.startswith(("JJ", "VBN", "VBD")) and not self.words[0].among("grammar.determiners")

    @property
    def possessed(self) -> bool:
        return (len(self.words) > 1 and self.words[0].among("grammar.possessives")) or "'s" in self.norms

    @property
    def indefinite(self) -> bool:
        return self.words[0].norm in ("a", "an", "another", "some")

    @property
    def is_quantity(self) -> bool:
        bare = self.bare()
        first = bare.words[0]
        number = first.tag == "CD" or first.norm.lstrip("$\u20ac\u00a3\u00a5~")[:1].isdigit()
        return first.role == "word" and number and bare.norms[:2] not in (["one", "of"], ["one", "thing"])

    def part(self, start: int, end: int | None = None) -> "Phrase":
        return replace(self, words=self.words[start:end], others=[])

    def bare(self) -> "Phrase":
        """Without "the", "my" or "new" in front."""
        skipped = ("grammar.determiners", "grammar.possessives", "adjectives.incidental")
        start = 0
        while start < len(self.words) - 1 and any(self.words[start].among(name) for name in skipped):
            start += 1
        return self.part(start) if start else self

    def split(self, *links: str) -> "tuple[Phrase, Phrase] | None":
        """The parts on either side of the first of these words."""
        inner = (i for i, word in enumerate(self.words[:-1]) if i and word.norm in links)
        index = next(inner, None)
        return None if index is None else (self.part(0, index), self.part(index + 1))

    def through(self, other: "Phrase", sentence: Sequence[Word]) -> "Phrase":
        """This phrase, extended to the end of a later one."""
        return replace(self, words=list(sentence[self.words[0].index : other.words[-1].index + 1]), others=[])

    @property
    def text(self) -> str:
        pieces = [self.words[0].text]
        for before, word in zip(self.words, self.words[1:], strict=False):
            pieces.append(word.text if word.start == before.end else f" {word.text}")
        return "".join(pieces)


def chunk(run: Sequence[Word]) -> tuple[list[Phrase], set[str]]:
    """The phrases of a run of words, and the adverbs and stranded particles between them."""
    phrases: list[Phrase] = []
    adverbs: set[str] = set()
    current = Phrase([])

    def close(following: Phrase) -> Phrase:
        if current.words:
            phrases.append(current)
        elif current.preposition:
            adverbs.add(current.preposition)
        following.coordinated |= current.coordinated and not current.words
        return following

    for position, word in enumerate(run):
        after = run[position + 1] if position + 1 < len(run) else None
        if _continues(current, word, after):
            current.words.append(word)
        elif word.norm in (",", "and", "or", "&", "plus"):
            current = close(Phrase([], coordinated=True))
        elif (
            current.preposition in words("grammar.displacing")
            and not current.words
            and word.among("grammar.prepositions")
        ):
            continue
        elif _is_preposition(word, current, after):
            infinitive = (
                word.norm == "to" and after is not None and _is_infinitive(after, run[position + 2 :])
            )
            current = close(Phrase([], word.norm, infinitive))
        elif word.punctuation or word.adverb or word.tag == "RP":
            adverbs.add(word.norm)
            current = close(Phrase([])) if current.words else current
        elif current.words and _opens_phrase(current, word):
            current = close(Phrase([word]))
        else:
            current.words.append(word)
    close(Phrase([]))
    return phrases, adverbs


def _continues(current: Phrase, word: Word, after: Word | None) -> bool:
    """ "A cup of tea", "600 requests per minute", "900 euros a month", "a very old car"."""
    if current.words and word.tag == "RB" and "of" in current.norms and current.words[0].norm == "the":
        # "The rank of power forward" ends in no adverb.
        return word.role == "word" and not word.norm.endswith("ly") and not _is_listed_adverb(word)
    if not current.words or after is None or current.words[-1].role == "time":
        return False
    if current.words[-1].norm == "of" and after.tag == "CD":
        # "A collection of over 1000 hats".
        return True
    if word.norm == "of":
        return not current.is_adjective and after.role != "time"
    if word.norm in ("per", "a", "an", "/") and current.is_quantity:
        return word.norm == "per" or after.norm in words("nouns.units")
    inside = current.words[-1].tag in ("DT", "PRP$") and not current.is_pronoun
    return (
        word.adverb and word.role == "word" and (inside or current.words[-1].norm in ("a", "an", "the", "my"))
    )


def _is_preposition(word: Word, current: Phrase, after: Word | None) -> bool:
    if word.role == "preposition" or (word.norm == "not" and current.coordinated):
        return True
    if word.norm in ("named", "called", "using", "starting", "effective") and after:
        return after.role == "time" or (word.norm in ("named", "called", "using") and bool(current.words))
    if (
        word.norm in ("about", "around", "over", "under")
        and after
        and after.tag == "CD"
        and not current.words
    ):
        word.tag = "RB"
        return False
    return word.among("grammar.prepositions")


def _is_infinitive(verb: Word, rest: Sequence[Word]) -> bool:
    """ "To prevent migraines", but not "to project Fir" or "to work"."""
    noun = verb.norm in words("nouns.slot_nouns") or verb.norm in ("work", "school", "version")
    return verb.tag == "VB" and bool(verb.verb) and not noun and (bool(rest) or verb.dep == "xcomp")


def _opens_phrase(current: Phrase, word: Word) -> bool:
    last = current.words[-1]
    if last.norm in ("of", "per", "all", "both", "'s") or (current.infinitive and len(current.words) == 1):
        return False
    if "time" in (word.role, last.role):
        return last.norm != "the"
    if last.tag == "VBG" and len(current.words) == 1:
        return False
    participle = (
        word.tag in ("VBG", "VBN") and word.dep in ("acl", "advcl", "xcomp", "ccomp", "oprd") and last.nominal
    )
    determiner = word.among("grammar.determiners") or word.among("grammar.possessives")
    amount = word.tag == "CD" and last.role == "name"
    return participle or determiner or amount or "PRP" in (last.tag, word.tag)


def frames(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """Gather lists, and part what shares only the verb: "Django for the backend and Flutter for the app"."""
    result: list[list[Phrase]] = [[]]
    for position, phrase in enumerate(phrases):
        frame = result[-1]
        after = phrases[position + 1] if position + 1 < len(phrases) else None
        if not phrase.coordinated or not frame or (phrase.is_time != frame[-1].is_time and not after):
            frame.append(phrase)
        elif after and not after.coordinated and _repeats(frame, phrase, after):
            result.append([replace(phrase, preposition=phrase.preposition or frame[0].preposition)])
        elif phrase.preposition in (None, frame[-1].preposition) and phrase.is_time == frame[-1].is_time:
            phrase.preposition = frame[-1].preposition
            frame[-1].others.append(phrase)
        else:
            frame.append(phrase)
    return result


def _repeats(frame: Sequence[Phrase], phrase: Phrase, after: Phrase) -> bool:
    parallel = len(frame) > 1 and frame[-1].preposition is not None and after.preposition is not None
    return parallel and phrase.preposition in (None, frame[0].preposition)


def _is_listed_adverb(word: Word) -> bool:
    return any(
        word.among(f"grammar.{name}") for name in ("adverbs", "replacing", "adding", "fillers", "negations")
    )
