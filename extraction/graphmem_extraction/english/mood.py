"""Tells what a sentence states from what it asks, supposes, wishes or reports as somebody's view."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from graphmem_extraction.english.clauses import Clause
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.make_believe import PAUSES, supposition_start
from graphmem_extraction.english.tokens import Word


def stated(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """The clauses of one sentence that its speaker holds true."""
    if not clauses:
        return
    clauses = _after_rhetoric(clauses)
    limit = min(_question_start(clauses), supposition_start(clauses[0].sentence), _dictation_start(clauses))
    previous, blocked = None, False
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        if (clause.group.start if clause.group else clause.start) >= limit or _opens_condition(clause):
            return
        if previous and _is_embedded(clause, previous):
            blocked = blocked or not _vouches_for(previous)
            _inherit(clause, previous)
        elif previous:
            blocked = blocked and _goes_on(clause, previous)
        conditional = following is not None and _is_condition(following) and not following.links & PAUSES
        if not (blocked or conditional or _is_unreal(clause, previous)):
            yield clause
        previous = clause


def is_surely_unstated(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """The cases that the parse is sure of: supposed, dictated, asked outright, or somebody else's view."""
    sentence, start = clause.sentence, clause.group.start if clause.group else clause.start
    if start >= min(supposition_start(sentence), _dictation_start(clauses)):
        return True
    opening = [word.norm for word in sentence[:2]]
    inverted = opening[1:] in (["i"], ["we"]) and sentence[0].among("grammar.auxiliaries")
    if inverted and start <= 3:
        return True
    if _is_only_imagined(clause):
        return True
    index = clauses.index(clause)
    if index and clauses[index - 1].verb_in("verbs.reporting") and _is_embedded(clause, clauses[index - 1]):
        return not _vouches_for(clauses[index - 1])
    conditional = any(map(_is_condition, clauses[index + 1 : index + 2]))
    advised = any(
        word.verb in ("suggest", "recommend") and word.past for word in sentence[clause.start : clause.end]
    )
    return advised or (conditional and bool(clause.group and clause.group.modal))


def is_asked_of_another(word: Word, clauses: Sequence[Clause]) -> bool:
    """ "Do you like football?" has no word for its speaker, and so says nothing of them."""
    start = _question_start(clauses)
    question = clauses[0].sentence[start:]
    return (
        word.index >= start
        and any(each.norm in ("?", "you") for each in question)
        and not any(each.among("grammar.first_person") for each in question)
    )


def _is_only_imagined(clause: Clause) -> bool:
    """ "I almost moved" and "I'd happily live there", but not "I'd rather walk", which is a taste."""
    group = clause.group
    if not group or group.governors or clause.negated:
        return False
    if group.past and clause.adverbs & {"almost", "nearly"}:
        return clause.verb != "be" and "always" not in clause.adverbs
    taste = "rather" in clause.adverbs or any(
        clause.verb_in(f"verbs.{name}") for name in ("liking", "disliking", "wishing")
    )
    return group.modal == "would" and not taste


def _after_rhetoric(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """ "Who was I kidding, I'm back on coffee." A question with no mark ends where "I" starts afresh."""
    sentence = clauses[0].sentence
    if not sentence[0].among("grammar.question_words") or sentence[0].norm == "when":
        return clauses
    if any(word.norm == "?" or word.among("grammar.conditions") for word in sentence):
        return clauses
    return next((clauses[i:] for i, clause in enumerate(clauses) if _resumes(clause)), clauses)


def _resumes(clause: Clause) -> bool:
    own = clause.subject is not None and clause.subject.norms in (["i"], ["we"])
    return own and clause.links == {","} and not clause.fronted


def _goes_on(clause: Clause, previous: Clause) -> bool:
    """The second wish of "I wish I lived in Seville and had a garden"."""
    coordinated = bool(clause.links) and clause.links <= {"and", "or"}
    return coordinated and (clause.continues or previous.links <= {"that"})


def _question_start(clauses: Sequence[Clause]) -> int:
    """ "My address is 4 Elm Road, can you print it?" asks only from the comma on."""
    sentence = clauses[0].sentence
    marked = any(word.norm == "?" for word in sentence[-3:])
    opening = True
    first = clauses[0].start if _resumes(clauses[0]) else 0
    for word, following in pairwise(sentence[first:]):
        if opening and _opens_question(word, following, sentence, marked):
            return word.index
        filler = word.among("grammar.fillers") or word.adverb
        opening = (
            word.norm in PAUSES
            or word.norm in ("so", "but")
            or (opening and filler)
            or (marked and word.norm == "and")
        )
    if not marked:
        return len(sentence)
    last = clauses[-1]
    return last.start if last.links & PAUSES and len(clauses) > 1 else 0


def _opens_question(word: Word, following: Word, sentence: Sequence[Word], marked: bool) -> bool:
    if word.among("grammar.question_words"):
        relative = word.index > 0 and word.norm in ("which", "who", "where")
        inverted = any(w.among("grammar.auxiliaries") for w in sentence[word.index + 1 : word.index + 3])
        return (
            (marked and not (relative and not inverted))
            or (not relative and word.norm != "when")
            or (not relative and following.among("grammar.auxiliaries"))
        )
    if not word.among("grammar.auxiliaries"):
        return False
    return following.among("grammar.subject_pronouns") or (
        following.norm != "not" and (marked or word.index == 0)
    )


def _is_condition(clause: Clause) -> bool:
    marks = clause.links | clause.adverbs | {phrase.preposition or "" for phrase in clause.fronted}
    return not marks.isdisjoint(words("grammar.conditions"))


def _opens_condition(clause: Clause) -> bool:
    """All that follows "if" depends on it, unless it is only manners: "if it helps"."""
    polite = clause.subject is not None and clause.subject.norms[0] in ("it", "that", "you")
    return _is_condition(clause) and not (polite and clause.verb_in("verbs.harmless_conditions"))


def _is_embedded(clause: Clause, previous: Clause) -> bool:
    """ "I wish | I lived in Seville"."""
    if previous.group is None or clause.group is None or previous.group is clause.group:
        return False
    if clause.subject and clause.subject.words[0].index < previous.group.start:
        return False
    return clause.links <= {"that", "how", "why", "what", "where"} and not _is_causal(clause, previous)


def _is_causal(clause: Clause, previous: Clause) -> bool:
    return not {"since", "as", "after", "now"}.isdisjoint(previous.adverbs) and not clause.links


def _vouches_for(governor: Clause) -> bool:
    assert governor.group is not None
    if governor.verb_in("verbs.unreal") or governor.group.under("verbs.wishing"):
        return False
    if not governor.verb_in("verbs.reporting"):
        # Two clauses run together with no punctuation, unless the first is an order: "write that I...".
        return not governor.group.imperative
    own = governor.subject is None or governor.subject.norms in (["i"], ["we"])
    if governor.says("grammar.mistakenly") or (not own and _is_stale(governor)):
        return False
    if governor.verb_in("verbs.opining") and (
        not own or (governor.group.past and not governor.group.governors)
    ):
        return False
    return not governor.negated or governor.verb in ("forget", "believe", "mention", "tell")


def _is_stale(report: Clause) -> bool:
    """ "My old CV says", "the wiki still shows"."""
    source = report.subject.words if report.subject else []
    aged = any(word.among("adjectives.stale") for word in source) and not source[-1].among(
        "nouns.acquaintances"
    )
    return aged or "still" in report.adverbs


def _inherit(clause: Clause, governor: Clause) -> None:
    """ "I used to think I liked it" is "I used to like it"."""
    if governor.group and clause.group and "used to" in governor.group.governors:
        clause.group.governors.append("used to")
    if governor.verb in words("grammar.hedges"):
        clause.adverbs.add(governor.verb)


def _is_unreal(clause: Clause, previous: Clause | None) -> bool:
    group = clause.group
    if clause.says("grammar.doubts") or "restrictive" in clause.links or _is_condition(clause):
        return True
    if group is None:
        return False
    if clause.subject and clause.subject.words[0].among("grammar.nobody"):
        return not clause.says("grammar.ceasing")
    if clause.continues and previous and previous.group and previous.group is not group:
        shares_auxiliary = not group.past and not group.singular and group.end - group.start == 1
        if shares_auxiliary and (previous.group.modal or previous.group.under("verbs.wishing")):
            return True
    waits = clause.links & {"when", "whenever", "once"} or (
        previous and not clause.links and previous.adverbs & {"until", "before"}
    )
    ruling = group.modal in ("should", "must") and clause.says("grammar.henceforth")
    return (group.modal in words("grammar.unreal_modals") and not ruling) or bool(waits and not group.past)


def _dictation_start(clauses: Sequence[Clause]) -> int:
    """What follows "translate this:" or "write a bio that says" is material, not the speaker's word."""
    for clause in clauses:
        opener = next((word for word in clause.sentence[clause.start : clause.end] if not word.adverb), None)
        if (
            opener
            and opener.among("verbs.dictating")
            and (clause.subject is None or clause.subject.words[0] is opener)
        ):
            rest = clause.sentence[opener.index + 1 :]
            marks = (word.index for word in rest if word.norm in (":", "that", "saying", "says", "where"))
            pause = next((word.index for word in rest if word.norm in PAUSES - {":"}), len(clause.sentence))
            if (mark := next(marks, pause)) < pause:
                return mark
    return len(clauses[0].sentence)
