"""What a name or a value is like: its topic words, its shape and its kind."""

import re
from functools import lru_cache
from typing import Literal

from graphmem.core.identity import name_key
from graphmem_extraction.lexicon import groups, singular, stem, table, words
from graphmem_extraction.syntax.dates import is_time
from graphmem_extraction.syntax.prose import function_words

Shape = Literal["time", "version", "email", "url", "phone", "street", "quantity", "word"]

_TERM = re.compile(r"[^\W_]+(?:[.,][^\W_]+)*[+#]*")
_VERSION = re.compile(
    r"(?:(?:version |release |v)\d+|(?P<product>[a-z][\w.+# -]*?) v?\d+)"
    r"(?:\.[\dx]+)*(?: lts)?|\d+(?:\.\d+){2,}"
)
_AMOUNT = re.compile(r"[~$\u20ac\u00a3\u00a5]*\d[\d.,]*(?P<unit>.*)")
_PATTERNS: tuple[tuple[Shape, re.Pattern[str]], ...] = (
    ("email", re.compile(r"\S+@\S+")),
    ("url", re.compile(r"https?://\S+")),
    ("phone", re.compile(r"[+(]?\d[\d)]*(?:[ -]\(?\d+\)?)+(?<=[\d -]{7})|\+\d{7,}")),
    ("version", _VERSION),
)

key = lru_cache(maxsize=50_000)(name_key)


def terms(text: str) -> list[str]:
    return _TERM.findall(key(text).replace("'s", ""))


@lru_cache(maxsize=50_000)
def topic(text: str) -> frozenset[str]:
    """The words that tell one slot or thing from another, so that "due" meets "deadline"."""
    concepts = groups("nouns.concepts")
    # "The US region" and "plan A" are told apart by what would otherwise be function words.
    labels = {word.lower() for word in text.split() if word.isupper()}
    content = [term for term in terms(text) if term not in function_words() or term in labels]
    telling = [term for term in content if term not in words("nouns.light")] or content
    return frozenset(stem(concepts.get(term) or concepts.get(singular(term), term)) for term in telling)


@lru_cache(maxsize=50_000)
def head(text: str) -> str:
    """The stem of the noun that a name is built round: the "flight" of "flight to Oslo"."""
    found = terms(text)
    end = next(
        (
            i
            for i, term in enumerate(found)
            if i and (term in words("grammar.prepositions") or term in ("called", "named"))
        ),
        len(found),
    )
    return next(iter(topic(found[end - 1])), "") if found else ""


@lru_cache(maxsize=50_000)
def shape(value: str) -> Shape:
    folded = key(value)
    if not folded:
        return "word"
    if is_time(folded) and not folded.isdigit():
        return "time"
    for name, pattern in _PATTERNS:
        if pattern.fullmatch(folded):
            return name
    if re.match(r"\d+[a-z]? ", folded) and (
        value.split()[1].istitle() or terms(value)[-1] in words("nouns.streets")
    ):
        return "street"
    return "quantity" if _AMOUNT.match(folded) or folded.split()[0] in words("nouns.numbers") else "word"


def unit(quantity: str) -> str:
    """The "kg" of "84 kg", or "" for a bare number."""
    amount = _AMOUNT.match(key(quantity))
    rest = terms(amount["unit"]) if amount else terms(quantity)[1:]
    return head(rest[0]) if rest and rest[0] not in function_words() else ""


def product(version: str) -> str:
    """The "node" of "Node 22", or "" for "v4"."""
    match = _VERSION.fullmatch(key(version))
    return (match and match["product"]) or ""


@lru_cache(maxsize=50_000)
def kinds(value: str) -> frozenset[str]:
    """The listed sets of alternatives that a value belongs to: Emacs is an editor."""
    listed = groups("kinds.kinds")
    found = terms(value)
    forms = [key(value), *found, *map(singular, found)] if len(found) <= 3 else []
    return frozenset(listed[form].replace("_", " ") for form in forms if form in listed)


def members(kind: str) -> frozenset[str]:
    """The topic words of one listed set."""
    return topic(table("kinds")["kinds"][kind.replace(" ", "_")])


def same_thing(one: str, other: str) -> bool:
    """ "The estate" is "diesel estate", and "XML support" is "XML". "Gate 14" is not "Gate 15"."""
    if key(one) == key(other):
        return True
    first, second = topic(one), topic(other)
    return bool(first and second) and (first <= second or second <= first)


def same_value(known: str, said: str) -> bool:
    """ "Pro" is the "Pro plan" without the noun that names its slot."""
    rest, _, noun = key(known).rpartition(" ")
    return key(known) == key(said) or (noun in words("nouns.slot_nouns") and rest == key(said))
