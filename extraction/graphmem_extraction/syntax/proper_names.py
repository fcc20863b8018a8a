"""Joins each proper name into one word, so that a long title cannot mislead the parser."""

import re
from collections.abc import Sequence

from graphmem_extraction.lexicon import words
from graphmem_extraction.syntax.english import English
from graphmem_extraction.syntax.prose import function_words
from graphmem_extraction.syntax.tokens import Word, joined


def join_names(sentence: list[Word], text: str, english: English) -> list[Word]:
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
    """ "Ana Reis", "Bank of the West", "Node 22"."""
    end = start + 1
    while end < len(sentence):
        ahead = end
        while ahead < min(end + 2, len(sentence) - 1) and sentence[ahead].among("grammar.name_links"):
            ahead += 1
        if ahead > end and (
            _is_office(sentence, start, end)
            or (sentence[end].norm == "the" and ahead + 1 < len(sentence) and sentence[ahead + 1].nominal)
        ):
            break
        if not (sentence[ahead].capitalised or (ahead == end and _is_label(sentence, end))):
            break
        end = ahead + 1
    return end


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
