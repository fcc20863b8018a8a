"""What a name or a value is like: its words, its shape and its kind."""

import re
from functools import lru_cache
from typing import Literal

from graphmem.core.identity import name_key
from graphmem.text.dates import is_time
from graphmem_extraction.english.lexicon import entries, groups, singular, stem, table
from graphmem_extraction.english.prose import function_words

Shape = Literal["time", "address", "number", "word"]

_TERM = re.compile(r"[^\W_]+(?:[.,]\d+)*[+#]*")

key = lru_cache(maxsize=50_000)(name_key)


def terms(text: str) -> list[str]:
    return _TERM.findall(key(text).replace("'s", ""))


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    """The words that tell one thing from another."""
    found = terms(text)
    return frozenset(map(stem, [term for term in found if term not in function_words()] or found))


@lru_cache(maxsize=50_000)
def shape(value: str) -> Shape:
    """An address is one for mail or the web. A number is an amount, or a phone's."""
    folded = key(value)
    if is_time(folded) and not folded.isdigit():
        return "time"
    if re.fullmatch(r"\S+@\S+|https?://\S+", folded):
        return "address"
    return "number" if re.match(r"[~+($\u20ac\u00a3\u00a5]*\d", folded) else "word"


@lru_cache(maxsize=50_000)
def kinds(value: str) -> frozenset[str]:
    """The listed sets of alternatives that a value belongs to: Emacs is an editor."""
    listed, found = groups("kinds.kinds"), terms(value)
    forms = [key(value), *found, *map(singular, found)] if len(found) <= 3 else []
    return frozenset(listed[form].replace("_", "-") for form in forms if form in listed)


def alternatives(value: str) -> list[str]:
    return [
        other
        for kind in sorted(kinds(value))
        for other in entries(table("kinds")["kinds"][kind.replace("-", "_")])
    ]


def same_thing(one: str, other: str) -> bool:
    """ "The estate" is "diesel estate". "Gate 14" is not "Gate 15"."""
    first, second = stems(one), stems(other)
    return bool(first and second) and (first <= second or second <= first)
