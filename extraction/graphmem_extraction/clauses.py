"""A statement is quoted in whole clauses where it nearly is one, since half a clause can mislead."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graphmem_extraction.decoding import Run
from graphmem_extraction.stages import Span

_WORD = r"[\w'\u2019]+"
_OPENING = re.compile(rf"(?:^|(?<=[.!?,;:] )|(?<=\n))(?:{_WORD} ){{0,3}}\w*\Z|\b\w+\Z")
_AT_JOINT = r" (?:and|but|so) "
_CLOSING = re.compile(
    rf"(?<! and)(?<! but)(?<! so)(?!{_AT_JOINT})(?: {_WORD}){{1,5}}?(?=[.!?,;:]+(?:\s|$)|\s*$|\n|{_AT_JOINT})"
)
# What only joins a statement to its neighbours is no part of it.
_JOINTS = re.compile(r"(?:[\s.,;:!?-]|(?:and|but|so)\s)*(\S.*?)(?:[\s.,;:-]|\s(?:and|but|so))*", re.I | re.S)


def rounded_off(runs: Sequence[Run], text: str) -> list[Run]:
    """Two runs that then overlap become one, unless each has values of its own."""
    found: list[Run] = []
    for place, run in enumerate(runs):
        start, end = run.span
        if opening := _OPENING.search(text, found[-1].span[1] if found else 0, start):
            start = opening.start()
        if closing := _CLOSING.match(text, end):
            taken = any(each.values and each.span[0] < closing.end() for each in runs[place + 1 : place + 6])
            end = end if taken and run.values else closing.end()
        run = replace(run, span=(start, end))
        found.append(_joined(found.pop(), run) if found and start < found[-1].span[1] else run)
    trimmed = ((run, _JOINTS.fullmatch(text, *run.span)) for run in found)
    return [replace(run, span=words.span(1)) for run, words in trimmed if words]


def stands_alone(text: str, span: Span) -> bool:
    """Whether it has a clause to itself, as "passed" has in "passed. what next"."""
    before, after = text[max(0, span[0] - 9) : span[0]].rstrip(" "), text[span[1] : span[1] + 9].lstrip(" ")
    return not (before[-1:].isalnum() or after[:1].isalnum())


def _joined(one: Run, other: Run) -> Run:
    return replace(
        max(one, other, key=lambda each: each.probability),
        span=(one.span[0], max(one.span[1], other.span[1])),
        changes=max(one.changes, other.changes),
        values=one.values + other.values,
    )
