"""What the keeper weighs of one statement: the reader's own doubts, and the parse as a second opinion."""

import math

from graphmem_extraction.english.lexicon import stem, words
from graphmem_extraction.english.values import kinds, shape, stems
from graphmem_extraction.networks import outputs
from graphmem_extraction.reading.grammar import Place
from graphmem_extraction.reading.tagger import Tagged
from graphmem_extraction.stages import Statement


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 0.002), 0.998)
    return math.log(bounded / (1 - bounded))


def evidence(
    tagged: Tagged, place: Place, statement: Statement, speaker: str, changes: float
) -> tuple[float, ...]:
    """The shipped weights are for these figures in this order. The predicate and the state come last."""
    name, sure = next(iter(tagged.predicates.items()))
    open_class = name in (outputs.VERB, outputs.ATTRIBUTE)
    doubts = (
        tagged.value.probability,
        tagged.peak,
        tagged.spill,
        sure,
        tagged.subject.probability,
        tagged.scope.probability,
        tagged.relation.probability if open_class else 0.99,
        min(max(each, 1 - each) for flag, each in tagged.flags.items() if flag in ("over", "not", "plan")),
        changes,
        *tagged.flags.values(),
    )
    own = statement.subject in (speaker, "we")
    marks = (
        name == outputs.VERB,
        name == outputs.ATTRIBUTE,
        own,
        *_of_value(statement, place),
        *_of_clause(place, own),
    )
    # A predicate that the sentence has no word of is the reader's own guess.
    wording = stems(statement.predicate.replace("_", " "))
    said = not wording.isdisjoint(stem(word.verb or word.norm) for word in place.sentence.words)
    lost = any(word.among("verbs.loss") for word in place.sentence.words)
    unreal = any(
        word.among("grammar.unreal_modals") or word.norm in ("if", "wish") for word in place.sentence.words
    )
    broad = name in words("predicates.broad")
    guess = (
        said,
        broad,
        log_odds(sure) * said,
        log_odds(sure) * broad,
        speaker == "user",
        lost,
        lost and name in ("has", "owns", "has_pet"),
        unreal,
        math.log(len(place.sentence.words)),
    )
    which = (float(each == name) for each in outputs.PREDICATES)
    return (*map(log_odds, doubts), *map(float, (*marks, *guess)), *which, *tagged.state.tolist())


def _of_value(statement: Statement, place: Place) -> tuple[bool, ...]:
    first, last = place.words[0], place.words[-1]
    following = place.sentence.words[last.index + 1 : last.index + 2]
    start, end = statement.value_span or (first.start, last.end)
    return (
        statement.value_span is None,
        any(word.role == "name" for word in place.words),
        last.nominal,
        shape(statement.value) != "word",
        bool(kinds(statement.value)),
        last.among("nouns.vague"),
        len(statement.value.split()) > 3,
        # It stops short of its phrase, or cuts a name.
        any(word.nominal for word in following),
        first.start < start or last.end > end,
        any(
            each.among("grammar.prepositions") or each.among("grammar.determiners") for each in (first, last)
        ),
        statement.scope is not None,
        statement.predicate in words("predicates.vital"),
    )


def _of_clause(place: Place, own: bool) -> tuple[bool, ...]:
    clause = place.clause
    group = clause.group if clause else None
    subject = clause.subject.norms if clause and clause.subject else []
    first_person = subject[:1] in (["i"], ["we"])
    return (
        place.is_stated,
        place.sentence.words[-1].norm == "?",
        bool(clause and clause.negated),
        bool(clause and clause.says("grammar.hedges")),
        bool(group and group.past),
        bool(group and group.modal),
        bool(group and group.imperative),
        bool(group and group.under("verbs.wishing")),
        group is None,
        own and first_person,
        own and bool(subject) and not first_person and subject[0] not in ("my", "our"),
        not own and first_person,
        subject[:1] in (["you"], ["your"]),
        any(word.among("grammar.first_person") for word in place.sentence.words),
    )
