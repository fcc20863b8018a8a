"""Gives a note back the subject that its writer left out."""

import re
from collections.abc import Sequence

from graphmem_extraction.lexicon import words
from graphmem_extraction.syntax.english import English
from graphmem_extraction.syntax.prose import function_words
from graphmem_extraction.syntax.tokens import Word

_BREAKS = (",", ":", ";", "-", "--", "\u2013", "\u2014")
_CLAUSE_OPENERS = (
    words("grammar.subject_pronouns") | words("grammar.subordinators") | words("grammar.coordinators")
)


def restore_subjects(sentence: list[Word], english: English) -> list[Word]:
    """ "Prefers tabs" is parsed as "She prefers tabs", and "big news, moved to Graz" with its "I"."""
    result: list[Word] = []
    opening, sentence = True, _without_riddle(sentence)
    for index, word in enumerate(sentence):
        if opening and (not _is_preamble(word, english) or _denies_a_taste(word, sentence[index + 1 :])):
            opening = False
            first = not any(before.norm in _BREAKS for before in result)
            subject = _missing_subject(word, sentence[index + 1 :], english, first)
            if subject and not _is_apposition(result):
                word.stand_in, word.text = word.stand_in or word.norm, word.text.lower()
                result += [
                    Word("", word.start, word.start, part.lower(), "word" if position else "implied", part)
                    for position, part in enumerate(subject.split())
                ]
                result[-1].verb = english.verb(result[-1].norm) if " " in subject else None
        result.append(word)
        opening = opening or word.norm in _BREAKS
    return result


def _without_riddle(sentence: list[Word]) -> list[Word]:
    """ "Guess who got promoted!" is the speaker's own news, so it is read as a note."""
    norms, news = [word.norm for word in sentence], sentence[2:]
    if norms[:2] != ["guess", "who"] or not {"?", "me"}.isdisjoint(norms):
        return sentence
    told = any(word.past for word in news[:2]) and not news[0].among("grammar.subject_pronouns")
    return news if told and any(word.verb in words("verbs.own_news") for word in news[:4]) else sentence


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


def _is_apposition(before: Sequence[Word]) -> bool:
    """ "My sister, Ana," and "Ana, also known as Nita," are the subject of whatever comes next."""
    commas = [index for index, word in enumerate(before) if word.norm == ","]
    if len(commas) != 2 or commas[1] != len(before) - 1 or len(before) > 10:
        return False
    first, second = before[0], before[commas[0] + 1]
    if first.among("grammar.possessives"):
        return second.capitalised
    return first.capitalised and not first.among("grammar.fillers") and second.norm in ("my", "our", "aka")


def _missing_subject(word: Word, rest: Sequence[Word], english: English, first: bool) -> str | None:
    if not rest or rest[0].punctuation or word.role != "word":
        return None
    if word.norm == "do" and rest[0].norm == "not" and any(w.norm in words("grammar.ceasing") for w in rest):
        return "I"
    if word.norm == "let" and rest[0].norm in ("my", "our") and any(w.among("verbs.lapsing") for w in rest):
        return "I"
    if rest[0].norm == "not" and any(w.among("grammar.subject_pronouns") for w in rest[1:2]):
        return None
    if word.norm == "been":
        return "I have"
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
    if word.past:
        named = rest[0].capitalised and not (habitual or word.eventive or word.norm.endswith("ed"))
        return None if named else "I"
    if word.norm != word.verb:
        noted = habitual or word.verb in words("verbs.noted")
        return "She" if noted and not (rest[0].past and rest[0].eventive) else None
    feeling = word.verb in words("verbs.liking") | words("verbs.disliking") | words("verbs.stative")
    return (
        "I"
        if feeling or (word.norm, rest[0].norm) in (("live", "in"), ("work", "at"), ("work", "as"))
        else None
    )


def _subject_of_auxiliary(word: Word, following: Word, english: English) -> str | None:
    """ "Has two cats" and "can't stand celery", but not the question "Has Ana left"."""
    if following.norm in ("not", "no longer") and word.norm in ("can", "does"):
        return "She" if word.norm == "does" else "I"
    if following.norm == "not" and word.norm in ("did", "have", "has"):
        return "She" if word.norm == "has" else "I"
    if word.norm == "have" and following.norm in ("become", "come", "run"):
        return "I"
    if word.norm == "had" and following.norm in ("my", "our"):
        return "I"
    asks = (
        following.among("grammar.pronouns") or following.among("grammar.possessives") or following.capitalised
    )
    if asks or following.norm == "the":
        return None
    if word.norm in ("has", "is"):
        return "She"
    return "I" if word.norm in ("had", "am", "was") or (word.norm == "have" and following.past) else None


def _has_own_verb(rest: Sequence[Word]) -> bool:
    """ "Reports are due Friday" and "Preferred name: Bo" have a subject already."""
    for index, word in enumerate(rest):
        if word.among("grammar.auxiliaries") or (word.norm == ":" and index < 3):
            return rest[index - 1].norm != "to" if index else True
        if word.punctuation or word.norm in _CLAUSE_OPENERS:
            break
    if len(rest) > 2 and rest[0].among("nouns.attributes") and rest[1].past and rest[1].eventive:
        return True
    return len(rest) > 1 and rest[0].verb in words("verbs.empty") and bool(re.search("[^s]s$", rest[0].norm))


def _denies_a_taste(word: Word, rest: Sequence[Word]) -> bool:
    """ "Not a fan of olives"."""
    return word.norm == "not" and any(w.among("nouns.fans") or w.norm in ("into", "keen") for w in rest[:4])
