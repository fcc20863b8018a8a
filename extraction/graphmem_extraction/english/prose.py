"""Finds the sentences of a text, leaving out code, logs and quoted lines."""

import re
from collections.abc import Iterator

from graphmem_extraction.english.lexicon import words

Span = tuple[int, int]

# Longer runs are cut, which keeps the work on any text linear.
LONGEST_SENTENCE = 600

# A line goes on where it was only wrapped: it ends in a word, and the next opens with a small function word.
_LINE = re.compile(r"(?:[^\n\r]|(?<=[a-z,])\r?\n(?=(?:in|at|of|to|for|with|and|on|the|a|an|from|by|is) ))+")
_FENCE = re.compile(r"```|~~~")
_BULLET = re.compile(r"\s*(?:[-*\u2022+]|#{1,6}|\d{1,3}[.)])\s+")
_CODE = re.compile(
    r"^\s*(?:>|\$ |//|/\*|<\w|[{}\[\]]|(?:def|class) \w+[(:]|import \w+$|from \S+ import "
    r"|\w[\w.]* ?[+:]?= ?[\"'\[{(])"
    r"|[{}]\s*$|\);\s*$"
    # A line of a log, or of a stack trace.
    r"|^.{0,40}\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b[\]:]?\s|^\s+(?:at \S+\(|File \")"
    r"|^Traceback \(|^[\w.]+(?:Error|Exception): "
)
_STOP = re.compile(r"(?<![.!?\u2026])[.!?\u2026]+[\"'\u201d\u2019)]*(?:\s+|$)|[\u3002\uff01\uff1f]")
_LAST_WORD = re.compile(r"[\w.]*$")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")


def sentences(text: str) -> Iterator[Span]:
    for start, end in _prose_lines(text):
        for sentence in _split(text, start, end):
            yield from _cut(text, *sentence)


def function_words() -> frozenset[str]:
    return _FUNCTION_WORDS


_CLOSED = "determiners possessives pronouns auxiliaries prepositions coordinators subordinators"
_FUNCTION_WORDS = frozenset().union(*(words(f"grammar.{name}") for name in _CLOSED.split()))


def _prose_lines(text: str) -> Iterator[Span]:
    position, fenced = 0, False
    for boundary in [*(fence.start() for fence in _FENCE.finditer(text)), len(text)]:
        if not fenced:
            for line in _LINE.finditer(text, position, boundary):
                if not _CODE.search(line.group()[:LONGEST_SENTENCE]):
                    bullet = _BULLET.match(text, line.start(), line.end())
                    yield (bullet.end() if bullet else line.start()), line.end()
        position, fenced = boundary + 3, not fenced


def _split(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in _STOP.finditer(text, start, end):
        runs_on = (
            stop.group() == "! " and text.startswith(("was ", "is "), stop.end()) and text[start].isupper()
        )
        if stop.end() < end and not (runs_on or _is_abbreviation(text, start, stop)):
            yield start, stop.end()
            start = stop.end()
    yield start, end


def _is_abbreviation(text: str, start: int, stop: re.Match[str]) -> bool:
    """ "Dr. Okafor" and "Ursula K. Le Guin" go on; "I write C. It is fast" does not."""
    if stop.group().strip() != ".":
        return False
    before = _LAST_WORD.search(text[max(start, stop.start() - 12) : stop.start()])
    word = before.group() if before else ""
    following = _WORD.match(text, stop.end(), stop.end() + 20)
    if following and following.group().istitle() and following.group().lower() in _FUNCTION_WORDS:
        return len(following.group()) == 1 and text[following.end() : following.end() + 1] == "."
    return word.lower() in words("grammar.abbreviations") or bool(
        re.fullmatch(r"[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]", word)
    )


def _cut(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        breaks = (text.rfind(mark, start + LONGEST_SENTENCE // 2, limit) for mark in ("; ", ", ", " "))
        cut = next((position + 1 for position in breaks if position > 0), limit)
        yield start, cut
        start = cut
    yield start, end
