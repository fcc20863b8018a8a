"""From a reply to the statements that their messages bear out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from graphmem.core.identity import name_key
from graphmem.core.protocol import MACHINE_ROLES, KnownFact, Message
from graphmem.core.vocabulary import NOTED, predicate_name
from graphmem_extraction.llm.dates import timing
from graphmem_extraction.llm.grounding import Sources, quoted, span_of
from graphmem_extraction.llm.reply import RepliedFact, RepliedLink, RepliedStatement, Reply
from graphmem_extraction.stages import Reading, Span, Statement, Timing, Triple

# A model gives no probability.
CONFIDENCE = 0.9
_ORDINARY, _CHATTER = 0.5, 0.1
_PASSING = timedelta(days=30)
# An assistant repeats what tools and pages tell it, so its words set no rule and state no lasting fact.
_OF_AN_ASSISTANT = ("task", "event", "decision")


@dataclass(frozen=True, slots=True)
class Said:
    """One statement of a reply, with what it is to do to earlier ones."""

    id: str | None
    statement: Statement
    note: bool
    links: Sequence[RepliedLink]


class Statements:
    """`said` and `discards` are by the message's id."""

    def __init__(
        self,
        reply: Reply,
        messages: Sequence[Message],
        earlier: Sequence[Message],
        facts: Mapping[str, KnownFact],
    ) -> None:
        self.said: defaultdict[str, list[Said]] = defaultdict(list)
        self.discards: defaultdict[str, list[str]] = defaultdict(list)
        first = next(each for each in messages if each.role not in MACHINE_ROLES)
        for replied in reply.statements:
            if replied is None or not 1 <= replied.message <= len(messages):
                self.discard(first, "a malformed statement about this or a following message")
                continue
            *before, message = messages[: replied.message]
            self._take(replied, message, Sources(message, [*earlier, *before], list(facts.values())))

    def discard(self, message: Message, what: str) -> None:
        self.discards[message.id].append(f"Discarded {what}.")

    def reading(self, message: Message) -> Reading:
        """Facts from the same words share a statement, so that erasing one blanks only its value."""
        own = self.said[message.id]
        by_span: dict[Span, Statement] = {}
        for statement in (each.statement for each in own):
            first = by_span.setdefault(statement.span, replace(statement, triples=()))
            by_span[statement.span] = replace(
                first,
                triples=(*first.triples, *statement.triples),
                changes=max(first.changes, statement.changes),
            )
        notes = {
            each.statement.span: replace(each.statement, triples=(), changes=0.0, trusted=False)
            for each in own
            if each.note
        }
        importance = max((each.statement.importance or 0 for each in own), default=_CHATTER)
        return Reading([*by_span.values(), *notes.values()], importance=importance)

    def _take(self, replied: RepliedStatement, message: Message, sources: Sources) -> None:
        span = quoted(replied.quote, message.text)
        if span is None:
            self.discard(message, f"a statement, since the message lacks its quote {replied.quote[:80]!r}")
            return
        if message.role in MACHINE_ROLES:
            if message.role != "assistant" or replied.category not in _OF_AN_ASSISTANT:
                self.discard(message, "a statement that no person made")
                return
            replied = replied.model_copy(update={"fact": None, "note": True, "links": None})
        when = self._timing(replied, message)
        triple = replied.fact and self._triple(replied.fact, message, span, when, sources)
        links = list(filter(None, replied.links or ()))
        if len(links) < len(replied.links or ()):
            self.discard(message, "a malformed link")
        if replied.fact and not triple:
            # With the new value lost, ending the old one would leave neither.
            links = [each.model_copy(update={"verdict": "follows"}) for each in links]
        expires = when.valid_to if when.valid_to and when.valid_to > message.at else message.at + _PASSING
        statement = Statement(
            message.speaker,
            span,
            [triple] if triple else [],
            CONFIDENCE,
            changes=float(bool(replied.changes or links)),
            category=replied.category,
            importance=_ORDINARY if replied.importance is None else replied.importance,
            timing=Timing(when.valid_from, when.period_end),
            expires=expires if replied.category == "passing" else None,
            trusted=True,
        )
        self.said[message.id].append(Said(replied.id, statement, bool(replied.note) or not triple, links))

    def _timing(self, replied: RepliedStatement, message: Message) -> Timing:
        past = bool(replied.fact and replied.fact.past)
        try:
            return timing(message.at, replied.start, end=replied.until, past=past)
        except (ValueError, OverflowError):
            self.discard(message, f"the dates {replied.start!r:.40} to {replied.until!r:.40}")
            return Timing(past=past)

    def _triple(
        self, fact: RepliedFact, message: Message, span: Span, when: Timing, sources: Sources
    ) -> Triple | None:
        predicate = predicate_name(fact.predicate or NOTED)
        if not (fact.subject and fact.value) or predicate == NOTED:
            self.discard(message, "a malformed fact, and kept its words as a note")
            return None
        subject, named_in = sources.subject(fact.subject)
        valued_in = sources.of(fact.value)
        if named_in is None or valued_in is None or name_key(subject) == name_key(fact.value):
            stated = f"{subject} {predicate} {fact.value}"
            self.discard(message, f"{stated!r}, which the words do not bear out, and kept them as a note")
            return None
        # A fact's text puts "for" before its scope.
        scope = fact.scope and fact.scope.removeprefix("for ")
        return Triple(
            subject,
            predicate,
            fact.value,
            scope,
            timing=when,
            value_span=span_of(fact.value, message.text[: span[1]], span[0]),
            through=(*named_in, *valued_in, *((scope and sources.of(scope)) or ())),
            confidence=CONFIDENCE,
        )
