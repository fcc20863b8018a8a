"""Words, each with its place in the source text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from graphmem_extraction.english.lexicon import table, words

Role = Literal["word", "name", "literal", "time", "adverb", "preposition", "quotation"]


@dataclass(slots=True, eq=False)
class Word:
    """One word, or several that are read as one: a name, a date, "no longer"."""

    text: str
    start: int
    end: int
    # Lower case, with contractions spelt out.
    norm: str
    role: Role = "word"
    # What the parser is shown, where that is not the word itself.
    stand_in: str | None = None
    index: int = 0
    tag: str = ""
    dep: str = ""
    head: int = 0
    # Its lemma as a verb, if it can be one.
    verb: str | None = None

    def among(self, name: str) -> bool:
        return self.role != "name" and self.norm in words(name)

    @property
    def capitalised(self) -> bool:
        return self.role == "word" and self.norm != "i" and self.text[:2] != self.text[:2].lower()

    @property
    def punctuation(self) -> bool:
        return self.role == "word" and self.norm not in "&%" and not any(c.isalnum() for c in self.norm)

    @property
    def adverb(self) -> bool:
        return self.role == "adverb" or self.tag in ("RB", "RBR", "UH")

    @property
    def past(self) -> bool:
        """By its form alone, before any tagging."""
        inflected = self.verb not in (None, self.norm) and not self.norm.endswith(("s", "ing"))
        return inflected or self.among("verbs.unmarked_past")

    @property
    def nominal(self) -> bool:
        return self.tag.startswith(("NN", "CD", "FW", "ADD", "XX")) and self.role != "time"


_TOKEN = re.compile(
    r"""(?P<literal>https?://\S*[\w/] | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
        | (?:\+\d{1,3}[ ]?)?\(\d{2,4}\)[ ]?\d[\d -]{4,12}\d | (?:\+|\b0)\d{1,4}(?:[ ]\d{2,6}){2,4}\b)
    | `(?P<code>[^`]{1,60})`
    | ["\u201c](?P<quoted>[^"\u201c\u201d]{1,400})["\u201d]
    | (?<!\w)['\u2018](?P<title>[A-Z][^'\u2018\u2019]{0,60})['\u2019](?!\w)
    | (?:[A-Za-z]\.){2,} | [A-Z]\.(?=[ ][A-Z]) | (?:Dr|Mr|Mrs|Ms|Prof|St|Jr|Sr|Inc|Ltd|Co|Corp|Bros)\.(?=.)
    | w/(?=\s) | [-=]> | --+
    | (?:[$\u20ac\u00a3\u00a5#@~]|(?<!\S)[-./])?
      \w+(?:(?:[-./'\u2019&\u2013]|(?<=\d)[,:](?=\d))\w+)*(?:\+\+|[#%+])?
    | \S""",
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?<=\w)(?:n't|'(?:s|m|re|ve|ll|d))$")


def tokenise(text: str, start: int, end: int) -> list[Word]:
    found: list[Word] = []
    for match in _TOKEN.finditer(text, start, end):
        if match.lastgroup:
            found.append(_verbatim(match, match.lastgroup))
        elif match.group() in "'\u2019" and found and found[-1].end == match.start():
            found.append(Word(match.group(), *match.span(), "'s"))
        elif match.group().isascii() or match.group()[-1].isalnum() or match.group() in "\u2013\u2014\u2192":
            found.extend(_spelt_out(match.group(), *match.span()))
    return [word for word in found if word.text not in ("*", '"', "_", "`")]


def joined(parts: Sequence[Word], text: str, role: Role, stand_in: str) -> Word:
    start, end = parts[0].start, parts[-1].end
    return Word(text[start:end], start, end, " ".join(part.norm for part in parts), role, stand_in)


def _verbatim(match: re.Match[str], group: str) -> Word:
    """An address, or what stands between quotes: a title if it is short, else somebody's words."""
    content = match.group(group).rstrip(",.") or match.group(group)
    said = content.lower().replace("'", " ").split()
    speech = len(said) > 8 or (
        len(said) > 2 and not content.istitle() and words("grammar.personal") & set(said)
    )
    role: Role = "literal" if group == "literal" else "quotation" if speech else "name"
    start = match.start(group)
    return Word(content, start, start + len(content), content.lower(), role, "that" if speech else "Jordan")


def _spelt_out(token: str, start: int, end: int) -> Iterator[Word]:
    norm = token.lower().replace("\u2019", "'")
    if spelling := table("grammar")["spellings"].get(norm):
        for part in spelling.split():
            yield Word(token if part.lower() == norm else part, start, end, part.lower(), stand_in=part)
    elif clitic := _CLITIC.search(norm):
        cut = len(token) - len(clitic.group())
        full = table("grammar")["contractions"].get(clitic.group(), "'s")
        yield from _spelt_out(token[:cut], start, start + cut)
        yield Word(token[cut:], start + cut, end, full, stand_in=full)
    else:
        yield Word(token, start, end, norm)
