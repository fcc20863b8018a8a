"""Joins each proper name into one word, so that a long title cannot mislead the parser."""

import re
from collections.abc import Sequence

from graphmem_extraction.english.lexicon import groups, words
from graphmem_extraction.english.prose import function_words
from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.english.tokens import Word, joined

_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_SUFFIX = re.compile(r"(?:[A-Z]\.){2}|(?:Jr|Sr|Inc|Ltd)\.?")


def join_names(sentence: list[Word], text: str, english: English) -> list[Word]:
    _mark_numerals(sentence)
    impersonal = not any(word.among("grammar.personal") and not word.text.istitle() for word in sentence)
    result: list[Word] = []
    index = 0
    while index < len(sentence):
        end = _title_end(sentence, index, english) if impersonal else None
        if end is None and _opens_name(sentence, index, english):
            end = _name_end(sentence, index)
        result.append(joined(sentence[index:end], text, "name", "Jordan") if end else sentence[index])
        index = end or index + 1
    return result


def _opens_name(sentence: Sequence[Word], index: int, english: English) -> bool:
    word = sentence[index]
    if not word.capitalised:
        return False
    following = sentence[index + 1] if index + 1 < len(sentence) else None
    titled = (
        word.among("nouns.roles") or word.among("nouns.occupations") or word.norm in groups("nouns.familiar")
    )
    if titled and not (following and (following.capitalised or (following.norm == "of" and index))):
        return False
    if index and sentence[index - 1].norm not in (":", "-", "(", "\u2014"):
        return not (
            word.text.isupper() and (word.among("grammar.adverbs") or word.among("grammar.negations"))
        )
    # A sentence's first word has a capital whatever it is.
    if (
        _is_grammar(word, english)
        or word.norm in words("nouns.speaker")
        or word.among("adjectives.incidental")
    ):
        return False
    if word.among("nouns.attributes") and not (following and following.capitalised):
        return False
    if following and (following.capitalised or _is_label(sentence, index + 1)):
        return word.verb not in words("verbs.commands")
    return not english.is_common(word.norm.split("-")[-1]) or not word.text[1:].islower()


def _is_grammar(word: Word, english: English) -> bool:
    lists = (
        "fillers",
        "adverbs",
        "replacing",
        "doubts",
        "suppositions",
        "negations",
        "formerly",
        "conditions",
    )
    adverb = word.norm.endswith("ly") and english.can_be("adv", word.norm)
    return adverb or word.norm in function_words() or any(word.among(f"grammar.{name}") for name in lists)


def _is_label(sentence: Sequence[Word], index: int) -> bool:
    """The number of "Gate 14" or "Python 3.13", but not of "owes Ana 20 euros"."""
    if sentence[index].role != "word" or not re.fullmatch(r"[#v]?\d[\w.]*", sentence[index].norm):
        return False
    following = sentence[index + 1] if index + 1 < len(sentence) else None
    return not following or following.norm.removesuffix("s") not in words("nouns.units")


def _name_end(sentence: Sequence[Word], start: int) -> int:
    """ "Ana Reis", "Bank of the West", "Node 22", "Washington, D.C."."""
    end = start + 1
    while end < len(sentence):
        ahead = end
        while ahead < min(end + 2, len(sentence) - 1) and sentence[ahead].among("grammar.name_links"):
            ahead += 1
        if ahead > end and (
            _is_office(sentence, start, end) or (sentence[end].norm == "the" and not _closes(sentence, ahead))
        ):
            break
        if sentence[end].norm == "," and _is_style(sentence[end + 1 : end + 3]):
            ahead += 1
        elif not (sentence[ahead].capitalised or (ahead == end and _is_label(sentence, end))):
            break
        end = ahead + 1
    return end


def _closes(sentence: Sequence[Word], index: int) -> bool:
    """The "Great" of "Peter the Great", but not the "API" of "gave Ana the API key"."""
    following = sentence[index + 1 : index + 2]
    return (
        not following
        or following[0].punctuation
        or following[0].norm in function_words()
        or following[0].norm.endswith("ed")
    )


def _mark_numerals(sentence: Sequence[Word]) -> None:
    """The "I" of "Elizabeth I was crowned" is no speaker."""
    for before, word, after in zip(sentence, sentence[1:], [*sentence[2:], None], strict=False):
        third = (
            after is None
            or after.norm in (".", "of", "is", "has", "'s")
            or bool(after.verb and re.search("[^s]s$", after.norm) and after.norm != "was")
        )
        opening = all(each.capitalised and each.norm not in function_words() for each in sentence[:2])
        if (
            word.text == "I"
            and before.capitalised
            and before.norm not in function_words()
            and (third or (opening and before is sentence[1]))
        ):
            word.norm = "1st"


def join_work(sentence: list[Word], text: str) -> list[Word]:
    """Before "was written by", title case is a title, whatever its words: "Let It Be", "My Fair Lady"."""
    end = next((i for i, word in enumerate(sentence) if word.text in ("was", "is")), 0)
    title, after = sentence[:end], sentence[end + 1 : end + 3]
    if end < 2 or len(after) < 2 or not after[0].verb or after[1].norm not in ("by", "in"):
        return sentence
    made = after[0].verb in words("verbs.making") and after[0].norm != after[0].verb
    capitals = [word for word in title if text[word.start].isupper()]
    small = all(word in capitals or word.norm in function_words() | {"not", "'s", "!"} for word in title)
    possessed = end == 2 and title[0].among("grammar.possessives")
    if (
        not (made and small and len(capitals) > 1)
        or possessed
        or title[-2].norm == "'s"
        or title[0].norm == "the"
    ):
        return sentence
    return [joined(title, text, "name", "Jordan"), *sentence[end:]]


def _is_office(sentence: Sequence[Word], start: int, end: int) -> bool:
    """ "The CEO of Borel" is a role and a name."""
    return (
        sentence[end - 1].norm in words("nouns.roles")
        and start > 0
        and sentence[start - 1].norm in ("the", "as", "is")
    )


def _title_end(sentence: Sequence[Word], start: int, english: English) -> int | None:
    """A title with small words in it is safe to join where it fills a whole side of "is" or "was".

    "Gone with the Wind was filmed in 1939." "Its author is Edward, Earl of Oxford."
    """
    first = sentence[start]
    if not first.capitalised or (
        start == 0 and _is_grammar(first, english) and first.norm not in ("a", "the")
    ):
        return None
    end = start + 1
    while (
        end < len(sentence)
        and _fits_title(sentence[end])
        and not _is_office(sentence, start + (first.norm == "the"), end)
    ):
        end += 1
    inner = [word.norm for word in sentence[start + 1 : end]]
    if not inner or not (sentence[end - 1].capitalised or sentence[end - 1].norm[0].isdigit()):
        return None
    if end < len(sentence) and sentence[end].norm in ("is", "was"):
        subject = start == 0 or (sentence[0].norm == "the" and sentence[start - 1].norm == "of")
        return end if subject and not (start == 0 and inner[0] == ",") else None
    before = [word.norm for word in sentence[:start]]
    closing = all(word.punctuation for word in sentence[end:]) and ("is" in before or "was" in before)
    loose = {"and", "or", "to", "at", "from", "for", "in", "with", "on", "by"}
    plain = any(word in loose and after != "the" for word, after in zip(inner, [*inner[1:], ""], strict=True))
    return end if closing and not plain and inner.count(",") < 2 else None


def _fits_title(word: Word) -> bool:
    linking = word.among("grammar.name_links") or word.among("grammar.title_links")
    return (
        word.capitalised
        or linking
        or word.norm in (",", "'s")
        or (word.role == "word" and word.norm.isdigit())
    )


def _is_style(words_after: Sequence[Word]) -> bool:
    """What follows a comma and is still the name: "D.C.", "Jr.", "2nd Earl"."""
    if words_after and _SUFFIX.fullmatch(words_after[0].text):
        return True
    return (
        len(words_after) == 2 and bool(_ORDINAL.fullmatch(words_after[0].text)) and words_after[1].capitalised
    )
