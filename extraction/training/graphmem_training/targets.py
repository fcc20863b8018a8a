"""A labelled message as the pieces that the network should mark and point at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graphmem_extraction.networks import outputs
from graphmem_extraction.networks.layout import Encoded, encoded
from graphmem_extraction.networks.pieces import Part, Pieces, fact_pieces, message_pieces, prompting
from graphmem_training.notation import Label, Turn
from graphmem_training.pairs import Pair

UNKNOWN = -100  # torch's losses pass over this target.
Span = tuple[int, int]
_NONE, _UNSURE = (0, 0), (UNKNOWN, UNKNOWN)
_PRONOUN = re.compile(r"\b(?:she|he|it|they|her|his|him|its|their|them|shes|hes)\b", re.I)
# Labels that say what a listed predicate says.
_SAME = {
    "moved_to": "lives_in",
    "moving_to": "lives_in",
    "moves_to": "lives_in",
    "lived_in": "lives_in",
    "visiting": "visits",
    "will_visit": "visits",
    "wants_to_visit": "visits",
    "plans": "wants",
    "has_symptom": "has",
    "height_is": "height",
    "pronouns_are": "pronouns",
}


@dataclass(frozen=True)
class ValueTarget:
    span: Span
    predicate: int
    flags: list[float]
    pointers: list[Span]


@dataclass(frozen=True)
class LinkTarget:
    span: Span
    verdict: int
    new: Span


@dataclass(frozen=True)
class Target:
    input: Encoded
    tags: list[int]
    values: list[ValueTarget]
    # Whether the message changes an earlier fact, where that is labelled.
    changes: bool | None
    links: list[LinkTarget]


def target(turn: Turn, pairs: Sequence[Pair] = ()) -> Target:
    before = prompting(turn.before, turn.text)
    pieces = message_pieces(turn.text, before)
    finder = _Finder(pieces, turn.text, before)
    tags, values = [outputs.OUTSIDE] * len(pieces), []
    for label in sorted(turn.labels, key=lambda each: "may" in each.flags):
        free = [span for span in finder.all(label.object) if not any(tags[span[0] : span[1] + 1])]
        if free:
            first, last = free[0]
            tags[first : last + 1] = [outputs.BEGIN] + [outputs.INSIDE] * (last - first)
            values.append(_value(label, free[0], finder))
    changes = any(link.verdict != "confirms" for link in turn.links)
    cued = any(label.flags & {"over", "new"} for label in turn.labels)
    known = changes or cued or bool(turn.known) or not turn.labels
    tags = [UNKNOWN if inner else tag for tag, inner in zip(tags, pieces.inner, strict=True)]
    facts = [fact_pieces(*pair.fact) for pair in pairs]
    links, first = [], len(pieces)
    for pair, fact in zip(pairs, facts, strict=True):
        new = (finder.all(pair.new) or [_UNSURE])[-1] if pair.new else _UNSURE if pair.untouched else _NONE
        links.append(LinkTarget((first, first + len(fact) - 1), outputs.VERDICTS.index(pair.verdict), new))
        first += len(fact)
    return Target(encoded(pieces, facts), tags, values, (changes or cued) if known else None, links)


def _value(label: Label, span: Span, finder: "_Finder") -> ValueTarget:
    name = _SAME.get(label.predicate, label.predicate)
    if name in outputs.PREDICATES:
        kind, relation = name, _UNSURE
    else:
        noun = re.fullmatch("has_(.+)|(.+)_(?:is|are)", name)
        kind = outputs.ATTRIBUTE if noun else outputs.VERB
        relation = finder.relation((noun[1] or noun[2] if noun else name).split("_"), span)
    subject = _NONE if label.subject == "I" else finder.subject(label.subject, span)
    scope = (finder.nearest(finder.all(label.scope), span) or _UNSURE) if label.scope else _NONE
    flags = [float(flag in label.flags) for flag in outputs.FLAGS]
    return ValueTarget(span, outputs.PREDICATES.index(kind), flags, [subject, scope, relation or _NONE])


@dataclass(frozen=True)
class _Finder:
    pieces: Pieces
    text: str
    before: str

    def all(self, words: str) -> list[Span]:
        quoted = re.escape(words)
        return self._matching(rf"(?<!\w){quoted}(?!\w)") or self._matching(rf"(?<!\w){quoted}")

    def _matching(self, pattern: str) -> list[Span]:
        for text, part in ((self.text, Part.MESSAGE), (self.before, Part.BEFORE)):
            spans = (self.pieces.covering(found.span(), part) for found in re.finditer(pattern, text, re.I))
            if found := [span for span in spans if span]:
                return found
        return []

    @staticmethod
    def nearest(spans: list[Span], value: Span) -> Span | None:
        """Words before the value count as nearer than words after it."""
        return min(spans, key=lambda span: max(value[0] - span[0], 3 * (span[0] - value[0])), default=None)

    def subject(self, words: str, value: Span) -> Span:
        return self.nearest(self.all(words) or self._matching(_PRONOUN.pattern), value) or _UNSURE

    def relation(self, words: list[str], value: Span) -> Span | None:
        """The predicate's words in any inflection, or failing that its main one."""
        stems = [re.escape(re.sub("(?<=...)(?:ies|es|s|ed|ing|e|y)$", "", word)) for word in words]
        shorter = [stems[:end] for end in range(len(stems), 0, -1)] + [stems[-1:]] * (len(stems[-1]) > 3)
        for kept in shorter:
            pattern = r"\b" + r"[\s'-]+".join(stem + r"\w{0,4}" * (len(stem) > 2) for stem in kept) + r"\b"
            if found := self.nearest(self._matching(pattern), value):
                return found
        return None
