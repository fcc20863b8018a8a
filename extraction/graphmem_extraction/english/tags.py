"""Corrects the tagger where a word's class is certain."""

import re
from collections.abc import Sequence

from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.english.tokens import Word

_FIXED_TAGS = {
    "name": "NNP",
    "literal": "NNP",
    "time": "NN",
    "adverb": "RB",
    "preposition": "IN",
    "quotation": "PRP",
}
_NUMBER = re.compile(r"[$\u20ac\u00a3\u00a5~]?\d[\d,.]*[%k]?")


def correct_tags(sentence: Sequence[Word], english: English) -> None:
    """Overrule the tagger where the word's class is certain."""
    for word in sentence:
        if word.role in _FIXED_TAGS:
            word.tag, word.verb = _FIXED_TAGS[word.role], None
        elif word.norm == "'s" and word.tag == "VBZ":
            word.norm, word.verb = "is", "be"
        elif word.tag == "RB" and _is_unheard_of(word, english):
            word.tag = "NN"
        else:
            word.tag = _certain_tag(word, sentence) or word.tag
            word.verb = word.verb or (word.norm if word.tag in ("VB", "VBP") else None)


def _is_unheard_of(word: Word, english: English) -> bool:
    """A new word, such as a drug's name, is a noun far more often than an adverb."""
    shaped = len(word.norm) > 6 and word.norm.isalpha() and not word.norm.endswith("ly")
    return shaped and not (english.is_common(word.norm) or word.among("grammar.adverbs"))


def _certain_tag(word: Word, sentence: Sequence[Word]) -> str | None:
    before = sentence[word.index - 1].norm if word.index else ""
    after = sentence[word.index + 1].norm if word.index + 1 < len(sentence) else ""
    if word.among("grammar.interjections"):
        return "UH"
    if (
        after in ("is", "was")
        and word.norm == word.verb
        and word.index
        and sentence[word.index - 1].tag == "NN"
        and word.tag in ("VB", "VBP")
    ):
        # "Our team lead is Bo".
        return "NN"
    if word.among("grammar.adverbs") and not word.tag.startswith("JJ"):
        return "RB"
    if word.norm in ("up", "down", "back", "over", "out", "across") and after == "to":
        return "RB"
    if before == ":" and after in ("", ".") and word.tag.startswith("VB"):
        return "JJ"
    if (
        word.tag in ("VB", "VBP")
        and word.past
        and not word.among("verbs.unmarked_past")
        and not word.among("grammar.auxiliaries")
    ):
        return "VBD"
    if (
        word.norm in ("both", "all")
        and before in ("are", "were")
        and after not in ("the", "about", "of", "my", "our")
    ):
        return "RB"
    if _NUMBER.fullmatch(word.norm):
        return "CD"
    if word.norm == "like" and before in ("i", "we", "do", "does", "not", "really", "also", "quite"):
        subjects = (each for each in sentence[: word.index] if each.verb == "be")
        return (
            None
            if next(subjects, None) and before not in ("i", "we")
            else "VBP"
            if before in ("i", "we", "really", "also", "quite")
            else "VB"
        )
    if word.tag.startswith(("VB", "RB", "UH")) and _follows_article(word, sentence):
        return "RB" if word.adverb and word.dep == "advmod" else "JJ" if word.dep == "amod" else "NN"
    if word.tag == "RB" and word.dep in ("amod", "nsubj", "compound") and not word.among("grammar.pronouns"):
        return "JJ" if word.dep == "amod" else "NN"
    if word.tag.startswith("VB") and not word.verb and not word.norm.endswith(("ed", "ing", "s")):
        return None if before in ("i", "we", "can") else "NN"
    return "NN" if word.tag == "JJ" and word.among("nouns.acquaintances") else None


def _follows_article(word: Word, sentence: Sequence[Word]) -> bool:
    before = sentence[word.index - 1].norm if word.index else ""
    return before in ("the", "a", "an", "my", "our", "their", "its") and not word.among("grammar.auxiliaries")
