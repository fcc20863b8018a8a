"""Whether a heading names a thing ("Heron", "Marit"), or only a section of notes ("Preferences").

An unknown word is taken for a name. A wrong name costs a fact about the user; a wrong section would give the
user somebody else's allergy.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

USER = "user"
_ASSISTANT = "the assistant"
_NAME_WORDS = 5
_WORD = re.compile(r"\w(?:[\w'.+#/-]*[\w+#])?")
_NUMBERING = re.compile(r"^\W*\d{1,2}(?:\.\d+)*[.)]\s+")
_ASIDE = re.compile(r"\([^()]*\)")
_DIVIDER = re.compile(r":\s|\s[-\u2013\u2014|]\s|\u2014|,\s")
_POSSESSIVE = re.compile(r"(.+?)'s\s")
_FILE_NAME = re.compile(r"\.(?:md|txt)$", re.IGNORECASE)
# Abstract nouns and adjectives: "Observations", "Gardening", "Dietary".
_NOT_A_NAME = re.compile(r"[a-z]{3,}(?:tions?|sions?|ments?|ities|ings?|ness|ical|ional|ary|ed)")
_QUESTION = re.compile(r"(?:how|what|why|when|where|who)\b", re.IGNORECASE)


def topic(heading: str) -> str | None:
    """The name in it, `USER`, or None for a section."""
    text = _NUMBERING.sub("", _ASIDE.sub("", heading[:300].replace("\u2019", "'"))).strip()
    if _FILE_NAME.search(text):
        return None
    first, *rest = _DIVIDER.split(text)
    # An agent's files open with their own name, as in "USER.md - Who I work for".
    stem = _FILE_NAME.sub("", first)
    if stem != first and _is(stem, "assistant"):
        return _ASSISTANT
    if stem != first and stem.isupper() and not _is(stem, "user"):
        stem = ""
    return next(filter(None, map(_named, (stem, *rest))), None)


def _named(text: str) -> str | None:
    owned = _POSSESSIVE.match(text)
    words = _WORD.findall(owned[1] if owned else text)
    of_user = any(_is(word, "user") for word in words)
    name = None if text.endswith("?") or _QUESTION.match(text) else _name(words, of_user)
    return name or (USER if of_user else None)


def _name(words: list[str], of_user: bool) -> str | None:
    if not words or len(words) > _NAME_WORDS or _is(words[-1], "sections"):
        return None
    if len(words) == 2 and _is(words[0], "parts") and words[1].isdigit() and len(words[1]) < 4:
        return " ".join(words)
    kept = [index for index, word in enumerate(words) if _could_name(word)]
    if not kept:
        return None
    name = words[kept[0] : kept[-1] + 1 + (kept[-1] + 1 < len(words) and words[kept[-1] + 1].isdigit())]
    # In "My sister Marit" the name is the part with a capital.
    if of_user and name[0].islower() and not name[-1].islower():
        name = [word for word in name if not word.islower()]
    return " ".join(name)


def _could_name(word: str) -> bool:
    listed = any(_is(word, kind) for kind in ("sections", "parts", "fillers", "user"))
    return not (listed or _NOT_A_NAME.fullmatch(word.casefold())) and any(map(str.isalpha, word))


def _is(word: str, kind: str) -> bool:
    folded = re.split("/", word.casefold().replace("to-do", "todo"))[-1]
    singulars = (folded, folded.removesuffix("s"), folded.removesuffix("es"), re.sub("ies$", "y", folded))
    return not _words()[kind].isdisjoint(singulars)


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files("graphmem.transfer.formats").joinpath("headings.toml").read_text("utf-8"))
    return {kind: frozenset(words.split()) for kind, words in lists.items()}
