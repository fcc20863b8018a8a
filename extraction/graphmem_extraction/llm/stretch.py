"""One reply as the pipeline's reader and linker, and the last word on the claims that come of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from graphmem.core.claims import Source, logged
from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import NOTED, Vocabulary
from graphmem.errors import InvalidInputError
from graphmem_extraction.lexicon import key
from graphmem_extraction.llm.endings import Endings
from graphmem_extraction.llm.known import Known, distinct, identity
from graphmem_extraction.llm.statements import CONFIDENCE, Said, Statements
from graphmem_extraction.stages import CHANGES, Candidates, Link, Reading, Statement, Triple, overlap


class Answered:
    """With `drafts`, those are the readings, and the reply only links them."""

    def __init__(
        self,
        statements: Statements,
        shown: Mapping[str, KnownFact],
        known: Known,
        max_endings: int,
        drafts: Mapping[str, Reading] | None = None,
    ) -> None:
        self._statements, self._known, self._max_endings = statements, known, max_endings
        self._drafts = drafts
        # What each id names. A statement's is added once its message has its claims.
        self._named = {id: [fact] for id, fact in shown.items()}

    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> list[Reading]:
        if self._drafts is None:
            return [self._statements.reading(each) for each in messages]
        return [self._with_linking_words(self._drafts[each.id], each) for each in messages]

    def _with_linking_words(self, draft: Reading, message: Message) -> Reading:
        """A change may be told in words that the small reader passed over."""
        linking = (each.statement for each in self._statements.said[message.id] if each.links)
        missed = [
            replace(each, triples=())
            for each in linking
            if not any(overlap(each.span, own.span) for own in draft.statements)
        ]
        return replace(draft, statements=[*draft.statements, *missed])

    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> list[Link]:
        links: dict[tuple[object, bool], Link] = {}
        for said in self._statements.said[message.id]:
            for link in self._links(said, message, reading, vocabulary):
                links.setdefault((identity(link.fact), link.verdict in CHANGES), link)
        return [link for (fact, ends), link in links.items() if ends or (fact, True) not in links]

    def _links(
        self, said: Said, message: Message, reading: Reading, vocabulary: Vocabulary
    ) -> Iterator[Link]:
        span = said.statement.span
        for replied in said.links:
            statement = max(reading.statements, key=lambda own: (own.span == span, overlap(own.span, span)))
            if replied.to not in self._named:
                own = any(each.id == replied.to for each in self._statements.said[message.id])
                if not own:
                    self._statements.discard(message, f"a link to {replied.to[:20]!r}, which names no memory")
            for fact in self._named.get(replied.to, ()):
                successor = _successor(statement, said, fact, vocabulary)
                if successor and key(successor.value) == key(fact.object):
                    continue
                if replied.verdict not in ("replaces", "corrects"):
                    successor = None
                verdict = "ends" if replied.verdict == "replaces" and not successor else replied.verdict
                yield Link(statement, fact, verdict, CONFIDENCE, successor)

    def vet(self, message: Message, claims: Sequence[Claim], facts: Sequence[KnownFact]) -> Sequence[Claim]:
        sound = [claim for claim in claims if _can_be_stored(claim, message)]
        if len(sound) < len(claims):
            self._statements.discard(message, "a claim that cannot be stored, and the message's endings")
            sound = [claim for claim in sound if claim.kind not in ("stop", "retract")]
        named = (fact for each in self._named.values() for fact in each)
        endings = Endings(message, distinct([*named, *facts]), self._known.context.vocabulary)
        if (wanted := endings.count(sound)) > self._max_endings:
            sound = endings.at_most(self._max_endings, sound)
            self._statements.discards[message.id].append(
                f"The model would have ended {wanted} facts, and max_endings is {self._max_endings}. "
                f"It ended {endings.count(sound)}, and the others are in doubt."
            )
        self._known.learn(message, sound, endings.ended(sound))
        for said in self._statements.said[message.id]:
            if said.id:
                own = (each for each in sound if self._comes_from(each, said))
                self._named.setdefault(said.id, [self._known.as_fact(each, message) for each in own])
        return sound

    def _comes_from(self, claim: Claim, said: Said) -> bool:
        if claim.kind != "assert" or claim.past:
            return False
        if self._drafts is not None:
            return overlap(claim.quote, said.statement.span)
        values = [key(each.value) for each in said.statement.triples]
        own = said.note if claim.predicate == NOTED else key(claim.object or "") in values
        return own and claim.quote == said.statement.span


def _successor(statement: Statement, said: Said, fact: KnownFact, vocabulary: Vocabulary) -> Triple | None:
    """The statement's value for the fact's slot."""
    values = [key(each.value) for each in said.statement.triples]
    slot = (key(fact.subject), fact.predicate, key(fact.scope or ""))
    fitting = [
        each
        for each in statement.triples
        if each.holds
        and (key(each.subject), vocabulary.rule(each.predicate).name, key(each.scope or "")) == slot
    ]
    return max(fitting, key=lambda each: key(each.value) in values, default=None)


def _can_be_stored(claim: Claim, message: Message) -> bool:
    try:
        logged(claim, Source(message.at))
    except (InvalidInputError, OverflowError):
        return False
    return True
