"""Finds what is only supposed, played or joked, within a sentence and across a message."""

from collections.abc import Iterator, Sequence

from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.tokens import Word

PAUSES = {",", ";", ":", "-", "--", "\u2013", "\u2014", "(", ")"}


def in_earnest(sentences: Sequence[Sequence[Word]]) -> Iterator[Sequence[Word]]:
    """A game lasts to the end of its message or to "in real life". "Just kidding" takes a sentence back."""
    playing = False
    for sentence, following in zip(sentences, [*sentences[1:], ()], strict=False):
        playing = playing and not _says(sentence[:4], "grammar.earnest")
        retracted = _says(sentence[-3:], "grammar.joking") or _says(following[:3], "grammar.joking")
        if not (playing or retracted):
            yield sentence
        playing = playing or _opens_game(sentence)


def supposition_start(sentence: Sequence[Word]) -> int:
    """ "Suppose we moved to Graz", "say the rent is 900", "in my novel I am a spy"."""
    for word in sentence:
        opens = word.index == 0 or sentence[word.index - 1].norm in PAUSES | {"just", "so", "now", "but"}
        if (word.among("grammar.suppositions") and (opens or word.adverb)) or (word.norm == "say" and opens):
            return word.index
        if opens and word.norm in ("in", "for") and _says(_frame(sentence[word.index :]), "nouns.fictions"):
            return word.index
    return len(sentence)


def _frame(rest: Sequence[Word]) -> Sequence[Word]:
    """The last two words of a fronted phrase. What is done "for my novel" is done in earnest."""
    ends = (
        i for i, word in enumerate(rest[:7]) if word.punctuation or word.among("grammar.subject_pronouns")
    )
    end = next(ends, 0)
    purpose = rest[0].norm == "for" and all(word.norm != "sake" for word in rest[:end])
    return () if purpose else rest[:end][-2:]


def _opens_game(sentence: Sequence[Word]) -> bool:
    """ "I want you to act as my coach." "Let's do a role play." But not "Imagine my surprise!" """
    said = [word for word in sentence if not (word.punctuation or word.among("grammar.fillers"))]
    invited = bool(said) and said[0].norm == "let's"
    if invited and _says(said[:6], "nouns.games"):
        return True
    asked = (
        next((word.index + 1 for word in said[:6] if word.norm == "to"), 0)
        if said[:1] and said[0].norm == "i"
        else 0
    )
    order = [word for word in said[invited:] if word.index >= asked]
    if asked and not any(word.norm == "you" for word in said[:5]):
        return False
    return len(order) > 3 and order[0].among("verbs.pretending")


def _says(run: Sequence[Word], name: str) -> bool:
    spoken = f" {' '.join(word.norm for word in run)} "
    return any(f" {entry} " in spoken for entry in words(name))
