"""From the values that the network marked in a statement to triples in the store's own terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction import network, timing, wording
from graphmem_extraction.decoding import Run, Value
from graphmem_extraction.lexicon import FIRST_PERSON, key, listed, telling_words, tie
from graphmem_extraction.referents import Referent, Referents, owned, tie_before
from graphmem_extraction.stages import Span, Triple

_PREDICATE_WORDS, _LONGEST_WORDS, _LONGEST_CHARACTERS = 5, 12, 200
_WE = re.compile(r"\b(?:we|our|us)\b", re.I)


@dataclass(frozen=True, slots=True)
class Setting:
    """One window of a message. Its offsets count from the window's start, as the network's do."""

    message: Message
    speaker: str
    start: int
    # The turn that it answers, and the last few of its session.
    before: Message | None
    earlier: Sequence[Message]
    # Who "we" are: the speaker, unless several people are talking.
    we: str
    vocabulary: Vocabulary

    def placed(self, span: Span) -> Span:
        return span[0] + self.start, span[1] + self.start

    def about(self, run: Run) -> str | None:
        return None if FIRST_PERSON.search(self.words(run.span)) else self.message.topic

    def words(self, span: Span | None) -> str:
        if span and span[0] < 0 and self.before:
            return f"{self.before.text}\n"[slice(*span)]
        return self.message.text[slice(*self.placed(span))] if span else ""


def triples(run: Run, times: Sequence[timing.Time], setting: Setting) -> Iterator[Triple]:
    """A value that cannot be put as a triple without changing its sense gives none."""
    spans = [setting.placed(value.span) for value in run.values]
    own = wording.schema_predicates(setting.message.text, setting.placed(run.span), spans, setting.vocabulary)
    for value, span in zip(run.values, spans, strict=True):
        predicate = own.get(span) or _predicate(value, setting)
        subject = predicate and _subject(value, predicate, run, setting)
        if not (predicate and subject):
            continue
        borrowed = setting.before and any(
            each and each[0] < 0 for each in (value.subject, value.scope, value.relation)
        )
        triple = Triple(
            subject.name,
            predicate,
            setting.words(value.span),
            None if predicate in listed("unscoped") else setting.words(value.scope) or None,
            value_span=span,
            through=subject.through + ((setting.before.id,) if setting.before and borrowed else ()),
            confidence=round(value.probability * (1 if span in own else value.of_predicate), 3),
            alternatives=tuple(each for each in value.predicates if not each.startswith("<")),
            subject_tie=subject.tie,
            value_tie=tie_before(setting.message.text, span[0]),
        )
        dated = _in_time(_tidied(triple), value, _times_of(value, run, times, setting), setting)
        if dated and _is_whole(dated):
            yield dated


def _predicate(value: Value, setting: Setting) -> str | None:
    name, said = value.predicates[0], setting.words(value.relation)
    if name not in (network.NOUN, network.VERB, network.UNWORDED):
        return "owns" if name == "bought" else name
    if name == network.UNWORDED or not any(map(str.isalpha, said)) or len(said.split()) > _PREDICATE_WORDS:
        return None
    if name == network.NOUN:
        return wording.attribute(said, setting.vocabulary)
    return wording.verb(said, first_person=value.subject is None)


def _subject(value: Value, predicate: str, run: Run, setting: Setting) -> Referent | None:
    if value.subject is None:
        if topic := setting.about(run):
            return Referent(topic)
        shared = _WE.search(setting.words(run.span)) and (
            predicate in listed("shared") or predicate not in setting.vocabulary
        )
        return Referent(setting.we if shared else setting.speaker)
    if value.subject[0] < 0:
        asked = setting.words(value.subject)
        if key(asked) in listed("pronouns"):
            return None
        return Referent(owned(setting.speaker, asked) if tie(asked) else asked)
    return Referents(setting.speaker, setting.message.text, setting.earlier).of(setting.placed(value.subject))


def _tidied(triple: Triple) -> Triple:
    owner, _, noun = triple.subject.rpartition("'s ")
    if triple.predicate == "name" and owner and (relative := tie(noun)):
        # "My dog is called Rex" says who the dog is.
        predicate = f"has_{relative}" if relative in listed("kin") else f"{relative}_is"
        return replace(triple, subject=owner, predicate=predicate, value_tie=relative)
    label, _, name = triple.value.partition(" ")
    if name[:1].isupper() and label in triple.predicate.split("_"):
        # `on_project` says already that "project Fir" is a project.
        triple = replace(triple, value=name)
    repeated = key(triple.scope or "") in (key(triple.value), key(triple.subject), triple.predicate)
    return replace(triple, scope=None) if repeated else triple


def _times_of(value: Value, run: Run, times: Sequence[timing.Time], setting: Setting) -> list[timing.Time]:
    """A time belongs to the nearest value, and to the others of its predicate."""

    def nearest(time: timing.Time) -> Value:
        return min(run.values, key=lambda each: abs(setting.placed(each.span)[0] - time.span[0]))

    return [time for time in times if nearest(time).predicates[0] == value.predicates[0]]


def _in_time(triple: Triple, value: Value, times: Sequence[timing.Time], setting: Setting) -> Triple | None:
    flags, now, vocabulary = value.flags, setting.message.at, setting.vocabulary
    when = timing.interval(times, now, plan="plan" in flags, over="over" in flags)
    if "over" in flags:
        # "In 2019 I worked at Borel" dates the job, where "I left Borel in 2019" dates its end.
        bygone = bool(when.valid_from and (when.valid_to or "past" in flags))
        return replace(triple, over=not bygone, timing=replace(when, past=bygone))
    if "plan" in flags and not (
        when.valid_from and when.valid_from > now and vocabulary.rule(triple.predicate).one
    ):
        return None
    if "past" in flags and triple.predicate not in vocabulary and value.subject is None:
        return None
    predicate = wording.denied(triple.predicate, vocabulary) if "not" in flags else triple.predicate
    return replace(triple, predicate=predicate, timing=when) if predicate else None


def _is_whole(triple: Triple) -> bool:
    parts = (triple.subject, triple.predicate, triple.value, triple.scope or "-")
    sized = all(0 < len(part.strip()) <= _LONGEST_CHARACTERS and "\u2588" not in part for part in parts)
    # "US" and "May" are values, though "us" and "may" are not.
    telling = telling_words(triple.value) or triple.value != triple.value.lower()
    worded = bool(telling) and key(triple.value) not in listed("pronouns") - {"one"}
    # That one is on a "project" says nothing, while that one has a "child" does.
    empty = key(triple.value) in triple.predicate.split("_") and not triple.predicate.startswith("has_")
    return (
        sized
        and worded
        and not empty
        and len(triple.value.split()) <= _LONGEST_WORDS
        and key(triple.subject) != key(triple.value)
    )
