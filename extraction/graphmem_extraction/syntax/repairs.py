"""Makes a sentence easier to parse. The model learnt from edited prose, and people type notes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from graphmem_extraction.lexicon import words
from graphmem_extraction.syntax.dates import time_spans
from graphmem_extraction.syntax.english import English
from graphmem_extraction.syntax.proper_names import join_names, join_work
from graphmem_extraction.syntax.prose import function_words
from graphmem_extraction.syntax.tokens import Role, Word, joined, tokenise

_FIXED_TAGS = {
    "name": "NNP",
    "literal": "NNP",
    "time": "NN",
    "adverb": "RB",
    "preposition": "IN",
    "quotation": "PRP",
}
_NUMBER = re.compile(r"[$\u20ac\u00a3\u00a5~]?\d[\d,.]*[%k]?")
_BREAKS = (",", ":", ";", "-", "--", "\u2013", "\u2014")


def prepare(text: str, start: int, end: int, english: English) -> list[Word]:
    sentence = tokenise(text, start, end)
    if len(sentence) > 3 and text[start:end].isupper():
        for word in sentence:
            word.text = word.text.lower()
    sentence = _join_set_phrases(_join_times(sentence, text, start, end), text)
    for word in sentence:
        word.verb = english.verb(word.norm) if word.role == "word" else None
    _spell_out_apostrophe_s(sentence)
    return join_names(_restore_subjects(join_work(sentence, text), english), text, english)


def correct_tags(sentence: Sequence[Word]) -> None:
    """Overrule the tagger where the word's class is certain."""
    for word in sentence:
        if word.role in _FIXED_TAGS:
            word.tag, word.verb = _FIXED_TAGS[word.role], None
        elif word.norm == "'s" and word.tag == "VBZ":
            word.norm, word.verb = "is", "be"
        else:
            word.tag = _certain_tag(word, sentence) or word.tag
            word.verb = word.verb or (word.norm if word.tag in ("VB", "VBP") else None)
    _lift_causatives(sentence)


def _lift_causatives(sentence: Sequence[Word]) -> None:
    """ "They made us switch" and "she got me to switch" say that we switched."""
    for cause, patient in pairwise(sentence):
        if not (cause.among("verbs.caused") and patient.norm in ("me", "us")):
            continue
        rest = sentence[patient.index + 1 : patient.index + 3]
        verb = next((word for word in rest if word.norm != "to"), None)
        if verb and verb.norm == verb.verb and _is_active(verb):
            patient.norm, verb.tag, verb.dep = "i" if patient.norm == "me" else "we", "VBD", "ROOT"
            cause.norm, cause.tag, cause.verb = "so", "CC", None
            if rest[0] is not verb:
                rest[0].norm, rest[0].tag = "then", "RB"


def _certain_tag(word: Word, sentence: Sequence[Word]) -> str | None:
    before = sentence[word.index - 1].norm if word.index else ""
    after = sentence[word.index + 1].norm if word.index + 1 < len(sentence) else ""
    if word.among("grammar.interjections"):
        return "UH"
    if word.among("grammar.adverbs") and not word.tag.startswith("JJ"):
        return "RB"
    if word.norm in ("up", "down", "back", "over") and after == "to":
        return "RB"
    if before == ":" and after in ("", ".") and word.tag.startswith("VB"):
        return "JJ"
    if (
        word.tag in ("VB", "VBP")
        and _is_past(word)
        and not word.among("verbs.unmarked_past")
        and not word.among("grammar.auxiliaries")
    ):
        return "VBD"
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


def _join_times(sentence: list[Word], text: str, start: int, end: int) -> list[Word]:
    """ "Two weeks ago" and "3 May 2024" are one word each."""
    for first, last in time_spans(text[start:end]):
        inside = [
            i for i, word in enumerate(sentence) if start + first <= word.start and word.end <= start + last
        ]
        if inside and not _is_part_of_name(sentence, inside[0], inside[-1]):
            time = joined(sentence[inside[0] : inside[-1] + 1], text, "time", "yesterday")
            time.norm = time.text.lower()
            if inside[0] and sentence[inside[0] - 1].norm in words("grammar.prepositions") | {"is", "was"}:
                time.stand_in = "Monday"
            sentence[inside[0] : inside[-1] + 1] = [time]
    return sentence


def _is_part_of_name(sentence: Sequence[Word], first: int, last: int) -> bool:
    """ "Saturday Night Live", "my Monday class", "the 9am standup"."""
    before = sentence[first - 1].norm if first else ""
    after = sentence[last + 1] if last + 1 < len(sentence) else None
    if not after or after.punctuation or after.norm in function_words():
        return False
    is_year = sentence[last].norm.isdigit()
    titled = first > 0 and first == last and sentence[first].capitalised and after.capitalised and not is_year
    return titled or (before in ("the", "a", "my", "our") and not after.among("grammar.replacing"))


def _join_set_phrases(sentence: list[Word], text: str) -> list[Word]:
    """ "No longer" is one adverb, and "instead of" one preposition."""
    kinds: tuple[tuple[str, Role, str], ...] = (
        ("grammar.adverbials", "adverb", "now"),
        ("grammar.compound_prepositions", "preposition", "without"),
    )

    norms = [word.norm for word in sentence]
    result, index = [], 0
    while index < len(sentence):
        size, word = 1, sentence[index]
        qualifies = index > 0 and norms[index - 1] in ("a", "an", "the", "my")
        for length in (4, 3, 2):
            phrase, following = (
                " ".join(norms[index : index + length]),
                norms[index + length : index + length + 1],
            )
            for name, role, stand_in in kinds:
                if size == 1 and phrase in words(name) and following != ["of"] and not qualifies:
                    size, word = length, joined(sentence[index : index + length], text, role, stand_in)
        if word.norm == "as well as":
            word.norm, word.role, word.stand_in = "and", "word", "and"
        result.append(word)
        index += size
    return result


def _spell_out_apostrophe_s(sentence: Sequence[Word]) -> None:
    """ "She's moved" is "has", "the rent's now 900" is "is", and "Ana's car" stays."""
    for index, word in enumerate(sentence[1:-1], 1):
        if word.norm != "'s":
            continue
        following = sentence[index + 1]
        verb = next((w for w in sentence[index + 1 :] if not _is_adverb(w)), following)
        pronoun = sentence[index - 1].among("grammar.pronouns")
        perfect = verb.norm in ("been", "got", "gone", "had") or (_is_past(verb) and _is_active(verb))
        opener = (
            following.norm in function_words()
            or following.norm in ("back", "not", "due")
            or _is_adverb(following)
        )
        moved = perfect and sentence[index + 2 : index + 3] and sentence[index + 2].norm in function_words()
        if pronoun or moved or verb.norm in ("been", "got") or (opener and following.text.islower()):
            word.norm = word.stand_in = "has" if perfect else "is"
            word.verb = "have" if perfect else "be"
        else:
            word.stand_in = "'s"


def _is_past(word: Word) -> bool:
    if word.among("verbs.unmarked_past"):
        return True
    return bool(word.verb) and word.verb != word.norm and not word.norm.endswith(("s", "ing"))


def _is_active(word: Word) -> bool:
    lists = ("changing", "ending", "acquiring", "starting", "joining")
    return any(word.verb in words(f"verbs.{name}") for name in lists)


def _restore_subjects(sentence: list[Word], english: English) -> list[Word]:
    """ "Prefers tabs" is parsed as "She prefers tabs", and "big news, moved to Graz" with its "I"."""
    result: list[Word] = []
    opening = True
    for index, word in enumerate(sentence):
        if opening and (not _is_preamble(word, english) or _denies_a_taste(word, sentence[index + 1 :])):
            opening = False
            first = not any(before.norm in _BREAKS for before in result)
            if subject := _missing_subject(word, sentence[index + 1 :], english, first):
                word.stand_in, word.text = word.stand_in or word.norm, word.text.lower()
                result += [
                    Word("", word.start, word.start, part.lower(), "word" if position else "implied", part)
                    for position, part in enumerate(subject.split())
                ]
                result[-1].verb = english.verb(result[-1].norm) if " " in subject else None
        result.append(word)
        opening = opening or word.norm in _BREAKS
    return result


def _is_preamble(word: Word, english: English) -> bool:
    adverb = word.norm.endswith("ly") and english.can_be("adv", word.norm) and not word.verb
    listed = any(word.among(f"grammar.{name}") for name in ("fillers", "adverbs", "adding", "formerly"))
    return (
        adverb
        or listed
        or word.role in ("adverb", "time")
        or word.norm in ("now", "never", "not")
        or word.punctuation
    )


def _missing_subject(word: Word, rest: Sequence[Word], english: English, first: bool) -> str | None:
    if not rest or rest[0].punctuation or word.role != "word":
        return None
    if word.among("grammar.auxiliaries"):
        return _subject_of_auxiliary(word, rest[0], english)
    if _has_own_verb(rest) or rest[0].norm in ("of", "'s"):
        return None
    if word.among("adjectives.opening_a_note") and rest[0].among("grammar.prepositions"):
        return "I am"
    if _denies_a_taste(word, rest):
        return "I am"
    if word.norm in ("big", "huge") and rest[0].among("nouns.fans"):
        return "I am"
    if not word.verb or word.norm in function_words() or word.among("verbs.seldom_opening"):
        return None
    habitual = any(word.verb in words(f"verbs.{name}") for name in ("states", "liking", "disliking"))
    if word.norm.endswith("ing") and word.norm != word.verb:
        if rest[0].norm in ("you", "them", "him", "her"):
            return None
        tentative = word.verb in words("verbs.considering") | words("verbs.trying") | words("verbs.ongoing")
        updates = any(
            w.among("grammar.replacing") or w.among("grammar.ceasing") or w.norm in words("grammar.ceasing")
            for w in rest
        )
        return (
            "I am" if (updates or (first and (habitual or tentative))) and word.norm != "starting" else None
        )
    if _is_past(word):
        named = rest[0].capitalised and not (habitual or _is_active(word) or word.norm.endswith("ed"))
        return None if named else "I"
    if word.norm != word.verb:
        return "She" if habitual and not (_is_past(rest[0]) and _is_active(rest[0])) else None
    feeling = word.verb in words("verbs.liking") | words("verbs.disliking") | {"prefer"}
    return (
        "I"
        if feeling or (word.norm, rest[0].norm) in (("live", "in"), ("work", "at"), ("work", "as"))
        else None
    )


def _subject_of_auxiliary(word: Word, following: Word, english: English) -> str | None:
    """ "Has two cats" and "can't stand celery", but not the question "Has Ana left"."""
    if following.norm == "not" and word.norm in ("can", "does"):
        return "She" if word.norm == "does" else "I"
    asks = (
        following.among("grammar.pronouns") or following.among("grammar.possessives") or following.capitalised
    )
    if asks or following.norm == "the":
        return None
    if word.norm in ("has", "is"):
        return "She"
    return "I" if word.norm in ("had", "am", "was") or (word.norm == "have" and _is_past(following)) else None


def _has_own_verb(rest: Sequence[Word]) -> bool:
    """ "Reports are due Friday" and "Preferred name: Bo" have a subject already."""
    for index, word in enumerate(rest):
        if word.among("grammar.auxiliaries") or (word.norm == ":" and index < 3):
            return rest[index - 1].norm != "to" if index else True
        if word.punctuation or word.norm in _CLAUSE_OPENERS:
            break
    return len(rest) > 1 and rest[0].verb in words("verbs.empty") and bool(re.search("[^s]s$", rest[0].norm))


_CLAUSE_OPENERS = (
    words("grammar.subject_pronouns") | words("grammar.subordinators") | words("grammar.coordinators")
)


def _denies_a_taste(word: Word, rest: Sequence[Word]) -> bool:
    """ "Not a fan of olives"."""
    return word.norm == "not" and any(w.among("nouns.fans") or w.norm in ("into", "keen") for w in rest[:4])


def _is_adverb(word: Word) -> bool:
    return (
        word.norm in ("now", "fully")
        or word.role == "adverb"
        or (word.among("grammar.adverbs") and not word.among("nouns.frequencies"))
    )
