"""A language model as the reader."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from graphmem.core.identity import name_key
from graphmem.core.protocol import MACHINE_ROLES, Claim, Message
from graphmem.core.vocabulary import Vocabulary, predicate_name
from graphmem_extraction.llm import prompts
from graphmem_extraction.llm.consultation import Consultation, LLMUsage
from graphmem_extraction.llm.dates import timing
from graphmem_extraction.llm.grounding import occurs, source_of, span_of, subject_of
from graphmem_extraction.llm.reply import RepliedClaim, RepliedReading
from graphmem_extraction.stages import Reader, Reading, Span, Statement, Timing, Triple, overlap

# For a claim whose confidence the model leaves out.
_CONFIDENCE = 0.9


class LLMReader:
    """With a `first` reader, the model is asked about those of its readings that are `wanted`."""

    def __init__(
        self,
        consultation: Consultation,
        concurrency: int,
        first: Reader | None = None,
        wanted: Callable[[Reading], bool] = lambda reading: True,
    ) -> None:
        self._consultation, self._concurrency = consultation, concurrency
        self._first, self._wanted = first, wanted

    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> list[Reading]:
        drafts = (
            self._first.read(messages, recent, vocabulary) if self._first else [Reading()] * len(messages)
        )
        with ThreadPoolExecutor(self._concurrency, "graphmem-llm") as threads:
            return list(threads.map(partial(self._reading, _predicates(vocabulary)), messages, drafts))

    def _reading(self, predicates: dict[str, str], message: Message, draft: Reading) -> Reading:
        if not (is_readable(message) and self._wanted(draft)):
            return draft
        earlier = self._consultation.earlier[message.id]
        chat = prompts.chat("reader", prompts.said(message, earlier), **predicates)
        reply = self._consultation.ask(message, chat, RepliedReading, prompts.READING)
        if reply is None:
            return draft
        claims = [
            (each, found) for each in reply.claims if each and (found := _stated(each, message, earlier))
        ]
        self._consultation.count(LLMUsage(discarded=len(reply.claims) - len(claims)))
        return _as_reading(reply, claims, message, draft)


def is_readable(message: Message) -> bool:
    return message.role not in MACHINE_ROLES and bool(message.text.strip())


def _predicates(vocabulary: Vocabulary) -> dict[str, str]:
    one = [name for name in vocabulary.predicates if vocabulary.rule(name).one]
    return {"one": " ".join(one), "many": " ".join(name for name in vocabulary.predicates if name not in one)}


def _stated(claim: RepliedClaim, message: Message, earlier: Sequence[Message]) -> Triple | None:
    """None unless the message has its value, the conversation has its subject, and its dates are dates."""
    subject, through = subject_of(claim.subject, message, earlier) or (None, ())
    if not (subject and occurs(claim.object, message.text)) or name_key(subject) == name_key(claim.object):
        return None
    if claim.kind == "assert" and not claim.predicate:
        return None
    try:
        when = timing(message.at, claim.valid_from, claim.period_end, claim.valid_to, bool(claim.past))
    except (ValueError, OverflowError):
        return None
    scoped = source_of(claim.scope, message, earlier) if claim.scope else None
    return Triple(
        subject,
        # A stop finds its fact by the value, whatever the predicate.
        predicate_name(claim.predicate or "has"),
        claim.object,
        None if scoped is None else claim.scope,
        over=claim.kind == "stop",
        timing=when,
        value_span=span_of(claim.object, message.text, _quote(claim, message)[0]),
        through=(*through, *(scoped or ())),
        confidence=_CONFIDENCE if claim.confidence is None else claim.confidence,
    )


def _quote(claim: RepliedClaim, message: Message) -> Span:
    """A quote without the value would leave the value behind when the fact is erased."""
    span = span_of(claim.quote, message.text) if occurs(claim.object, claim.quote or "") else None
    return span or (0, len(message.text))


def _as_reading(
    reply: RepliedReading, claims: Sequence[tuple[RepliedClaim, Triple]], message: Message, draft: Reading
) -> Reading:
    changes = bool(reply.changes) or any(
        each.kind == "stop" or each.replaces for each in reply.claims if each
    )
    quoted: dict[Span, list[Triple]] = {}
    for claim, found in (each for each in claims if each[0].kind != "alias"):
        triples = quoted.setdefault(_quote(claim, message), [])
        triples.append(found)
        if claim.replaces and _gives_way(claim.replaces, found, message):
            since = Timing(found.timing.valid_from, found.timing.period_end)
            where = span_of(claim.replaces, message.text)
            triples.append(replace(found, value=claim.replaces, value_span=where, over=True, timing=since))
    statements = [
        Statement(message.speaker, span, triples, changes=float(changes), trusted=True)
        for span, triples in quoted.items()
    ]
    # A change may be told in words that state no fact.
    statements += [
        replace(each, triples=(), changes=max(each.changes, changes), trusted=True)
        for each in draft.statements
        if not any(overlap(each.span, span) for span in quoted)
    ]
    if changes and not statements:
        statements = [Statement(message.speaker, (0, len(message.text)), changes=1.0, trusted=True)]
    return Reading(
        statements,
        tuple(name for name in dict.fromkeys(reply.mentions or ()) if occurs(name, message.text)),
        draft.importance if reply.importance is None else reply.importance,
        draft.unread,
        [_alias(found, _quote(claim, message)) for claim, found in claims if claim.kind == "alias"],
    )


def _gives_way(old: str, new: Triple, message: Message) -> bool:
    return not (new.over or new.timing.past or name_key(old) == name_key(new.value)) and occurs(
        old, message.text
    )


def _alias(found: Triple, span: Span) -> Claim:
    return Claim(
        kind="alias",
        subject=found.subject,
        object=found.value,
        span=span,
        confidence=found.confidence,
        resolved_through=found.through,
    )
