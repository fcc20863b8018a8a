"""The word lists in lists/, and the little morphology that compares words."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from Stemmer import Stemmer


@cache
def table(file: str) -> Mapping[str, Any]:
    return tomllib.loads((files(__package__) / "lists" / f"{file}.toml").read_text("utf-8"))


def entries(listed: str) -> list[str]:
    """A list is words between spaces; an underscore joins the words of one entry."""
    return [entry.replace("_", " ") for entry in listed.split()]


@cache
def words(name: str) -> frozenset[str]:
    """One list, as `file.key`: `words("verbs.liking")`."""
    file, key = name.split(".")
    listed = table(file)[key]
    return frozenset(listed.split() if file == "predicates" else entries(listed))


@cache
def groups(name: str) -> Mapping[str, str]:
    """A table of lists, turned round: each word to the key of the first list that holds it."""
    file, key = name.split(".")
    return {word: group for group, listed in reversed(table(file)[key].items()) for word in entries(listed)}


def third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def singular(noun: str) -> str:
    if irregular := groups("nouns.irregular_plurals").get(noun):
        return irregular
    if len(noun) < 4 or not noun.endswith("s") or noun.endswith(("ss", "us", "is")):
        return noun
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("ches", "shes", "sses", "xes")) else noun[:-1]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A key that the forms of a word share: smoke, smokes, smoked and smoking."""
    # A stemmer keeps the word that it works on, so threads cannot share one.
    return str(Stemmer("english", 0).stemWord(singular(word)))
