"""Reads a few sentences: the tagger proposes statements, and the rules read what is plain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.clauses import Clause
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.english.values import key
from graphmem_extraction.keeping.evidence import evidence
from graphmem_extraction.reading.bygones import bygones
from graphmem_extraction.reading.grammar import ParsedSentence, Place, clause_span, place_of
from graphmem_extraction.reading.plain_sentences import Triple, is_plain, tells_of_change, triples
from graphmem_extraction.reading.referents import Referent, Referents, is_vocative
from graphmem_extraction.reading.runs import Run
from graphmem_extraction.reading.second_opinion import with_second_opinion
from graphmem_extraction.reading.tagger import Tagged, Tagging
from graphmem_extraction.reading.timing import is_bygone, timing
from graphmem_extraction.reading.wording import Phrasing
from graphmem_extraction.stages import Excerpt, Statement, overlap

_LONGEST_WORDS, _LONGEST_CHARACTERS = 8, 200
# What the rules read is about this often true.
_RULE_CONFIDENCE, _RULE_IMPORTANCE, _BYGONE_IMPORTANCE = 0.9, 0.6, 0.4
_FIELD = re.compile(r"(?P<label>\w+(?: \w+){0,2}): +(?P<value>.+?)\.?")


@dataclass(frozen=True, slots=True)
class Setting:
    message: Message
    referents: Referents
    english: English
    vocabulary: Vocabulary


class ExcerptReader:
    """`plain`: nobody in the message speaks of themselves or to anybody."""

    def __init__(self, setting: Setting, run: Run, tagging: Tagging, *, plain: bool) -> None:
        self._setting, self._run, self._tagging, self._plain = setting, run, tagging, plain
        self._sentences, self._span, self._before = run.sentences, run.span, run.before
        self._wording = Phrasing(setting.english, setting.vocabulary, setting.message.at)

    def read(self) -> tuple[list[Statement], Excerpt]:
        tagged = list(filter(_is_whole, filter(None, map(self._proposed, self._with_shared_subjects()))))
        ruled: list[Statement] = []
        for sentence in self._sentences:
            read = [*self._field(sentence, tagged)] or [
                *self._ruled(sentence, tagged),
                *self._bygones(sentence, tagged),
            ]
            found = list(filter(_is_whole, read))
            # A plain sentence says nothing beyond what its rule read.
            taken = [sentence.span] if self._plain and found else [each.value_span for each in found]
            tagged = [each for each in tagged if not any(overlap(each.value_span, span) for span in taken)]
            ruled += found
        statements = self._joined(sorted([*tagged, *ruled], key=lambda each: each.value_span or (0, 0)))
        return self._with_spans(statements), self._excerpt(static=self._plain and bool(ruled) and not tagged)

    def _excerpt(self, *, static: bool) -> Excerpt:
        """`static`: the rules read all of it. Unless it tells of a deed, it is taken for no change."""
        clauses = [clause for sentence in self._sentences for clause in sentence.clauses]
        now = self._setting.message.at
        timings = [(span, timing(each, "change", now)) for each in clauses if (span := clause_span(each))]
        deed = any(
            each.group and (each.group.past or each.group.perfect) and not each.passive for each in clauses
        )
        changes = 0.0 if static and not deed and len(self._sentences) == 1 else self._tagging.changes
        speaker = self._setting.referents.speaker
        disowned = all(sentence.is_disowned for sentence in self._sentences)
        return Excerpt(speaker, self._span, self._before, changes, self._tagging.touches(), timings, disowned)

    def _with_shared_subjects(self) -> Iterator[Tagged]:
        """ "The api runs on Fly.io, and uses arq" says nothing of the speaker."""
        last, text = None, self._setting.message.text
        for each in self._tagging.values():
            if last and last.subject.text and last.value.span and each.value.span and not each.subject.text:
                between = text[last.value.span[1] : each.value.span[0]]
                if re.fullmatch(r",? and \w+s(?: \w+){0,2} ", between) and not re.search(
                    r"\b(?:i|my|we|our)\b", between, re.I
                ):
                    each = replace(each, subject=last.subject)
            last = each
            yield each

    def _field(self, sentence: ParsedSentence, tagged: Sequence[Statement]) -> Iterator[Statement]:
        """ "Status: blocked", in a note on a topic, is that topic's status."""
        message = self._setting.message
        field = _FIELD.fullmatch(message.text, *sentence.span) if message.topic else None
        if not (message.topic and field) or sentence.personal:
            return
        if any(each.value_span == field.span("value") and not each.over for each in tagged):
            yield Statement(
                message.topic,
                self._wording.attribute(field["label"].lower()),
                field["value"],
                value_span=field.span("value"),
                confidence=_RULE_CONFIDENCE,
                importance=_RULE_IMPORTANCE,
            )

    def _bygones(self, sentence: ParsedSentence, tagged: Sequence[Statement]) -> Iterator[Statement]:
        speaker, text = self._setting.referents.speaker, self._setting.message.text
        for predicate, span in bygones(sentence, self._setting.vocabulary):
            if not any(each.timing.valid_from and overlap(each.value_span, span) for each in tagged):
                found = Statement(speaker, predicate, text[slice(*span)], over=True, value_span=span)
                yield replace(found, confidence=_RULE_CONFIDENCE, importance=_BYGONE_IMPORTANCE)

    def _proposed(self, tagged: Tagged) -> Statement | None:
        place = place_of(tagged.value.span or self._span, self._sentences)
        if self._is_no_value(tagged, place):
            return None
        tagged = with_second_opinion(tagged, place, self._setting.message.text, self._setting.vocabulary)
        if not tagged.subject.span and "?" not in self._before:
            # Only a question lends its subject to the next turn.
            tagged = replace(tagged, subject=replace(tagged.subject, text=""))
        subject = self._subject(tagged, place)
        found = subject and self._wording.statement(tagged, subject.name, place)
        if not (subject and found):
            return None
        previous, through = self._run.previous, subject.through
        if previous and any(
            each.text and not each.span for each in (tagged.value, tagged.subject, tagged.scope)
        ):
            through += (previous.id,)
        weighed = evidence(tagged, place, found, self._setting.referents.speaker, self._tagging.changes)
        return replace(found, through=through, evidence=weighed)

    def _is_no_value(self, tagged: Tagged, place: Place) -> bool:
        if tagged.value.span is None:
            return not self._run.borrows
        addressed = (
            place.before and "?" not in self._before and is_vocative(place.words[0], place.sentence.words)
        )
        return place.is_unreal or bool(
            addressed and next(iter(tagged.predicates)) in words("predicates.naming")
        )

    def _subject(self, tagged: Tagged, place: Place) -> Referent | None:
        referents, topic = self._setting.referents, self._setting.message.topic
        if tagged.subject.text:
            span = tagged.subject.span
            return referents.of(tagged.subject.text, place_of(span, self._sentences) if span else None)
        if topic and not any(word.among("grammar.first_person") for word in place.sentence.words):
            return Referent(topic)
        together = place.clause and place.clause.subject and place.clause.subject.norms[0] in ("we", "our")
        # "We moved to Ghent" is said of the speaker's own home, whoever else "we" are.
        shared = together and next(iter(tagged.predicates)) in words("predicates.shared")
        return Referent(referents.we if shared else referents.speaker)

    def _ruled(self, sentence: ParsedSentence, tagged: Sequence[Statement]) -> Iterator[Statement]:
        """What the rules read where the sentence is plain, or has a predicate of the schema's own."""
        vocabulary = self._setting.vocabulary
        for triple, clause in triples(sentence, vocabulary) if self._plain or vocabulary.own else ():
            rivals = [each for each in tagged if overlap(each.value_span, clause_span(clause))]
            own = vocabulary.rule(triple.predicate).name in vocabulary.own
            if not tells_of_change(clause) and (own or (self._plain and is_plain(triple, clause, sentence))):
                yield from self._of_triple(triple, clause, rivals if own else ())

    def _of_triple(self, triple: Triple, clause: Clause, rivals: Sequence[Statement]) -> Iterator[Statement]:
        setting = self._setting
        subject = setting.referents.of(triple.subject.text, place_of(triple.subject.span, self._sentences))
        if subject:
            yield Statement(
                subject.name,
                triple.predicate,
                triple.value.text,
                triple.scope.bare().text if triple.scope else None,
                new=any(each.new for each in rivals),
                timing=timing(
                    clause, "bygone" if is_bygone(clause) else "state", setting.message.at, triple.value.span
                ),
                value_span=triple.value.span,
                through=subject.through,
                confidence=_RULE_CONFIDENCE,
                importance=_RULE_IMPORTANCE,
            )

    def _joined(self, statements: Sequence[Statement]) -> list[Statement]:
        """Where only one value fits, "Trinidad and Tobago" is no list."""
        found: list[Statement] = []
        for each in statements:
            last, text = found[-1] if found else None, self._setting.message.text
            if (
                last
                and last.value_span
                and each.value_span
                and (last.subject, last.predicate) == (each.subject, each.predicate)
            ):
                span = last.value_span[0], each.value_span[1]
                if (
                    text[slice(*span)] == f"{last.value} and {each.value}"
                    and self._setting.vocabulary.rule(each.predicate).one
                ):
                    found[-1] = replace(last, value=text[slice(*span)], value_span=span)
                    continue
            found.append(each)
        return found

    def _with_spans(self, statements: Sequence[Statement]) -> list[Statement]:
        """A statement's span is its clause if that states nothing else, and otherwise only its value."""
        found = []
        for statement in statements:
            value = statement.value_span or self._span
            clause = place_of(value, self._sentences).clause
            whole = clause_span(clause) if clause else None
            shared = any(overlap(other.value_span, whole) for other in statements if other is not statement)
            span = (min(whole[0], value[0]), max(whole[1], value[1])) if whole and not shared else value
            found.append(replace(statement, span=span))
        return found


def _is_whole(statement: Statement) -> bool:
    parts = (statement.subject, statement.predicate, statement.value, statement.scope or "-")
    sized = all(0 < len(part.strip()) <= _LONGEST_CHARACTERS and "\u2588" not in part for part in parts)
    worded = any(map(str.isalnum, statement.value)) and key(statement.value) not in words("grammar.pronouns")
    rambling = statement.evidence is not None and len(statement.value.split()) > _LONGEST_WORDS
    return sized and worded and not rambling and key(statement.subject) != key(statement.value)
