"""What an import holds, in figures, and a few of the facts that it would add."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from graphmem.core.protocol import Claim
from graphmem.errors import ExtractionError
from graphmem.store.space import View
from graphmem.store.vectors import Vectors
from graphmem.transfer.reading import Item
from graphmem.writing.blanking import blank_claim
from graphmem.writing.facts import likely_texts
from graphmem.writing.messages import Draft
from graphmem.writing.surroundings import read_in_context

SAMPLE_FACTS = 10
_SAMPLE_MESSAGES, _SAMPLE_CHARACTERS = 100, 5000


@dataclass(slots=True)
class Overview:
    records: int = 0
    speakers: Counter[str] = field(default_factory=Counter)
    people: set[str] = field(default_factory=set)
    first_at: datetime | None = None
    last_at: datetime | None = None
    _drafts: list[Draft] = field(default_factory=list)
    _claims: list[Claim] = field(default_factory=list)

    def add(self, item: Item) -> None:
        self.records += 1
        record = item.record
        if isinstance(record, Draft):
            self._add_draft(record)
        elif len(self._claims) < SAMPLE_FACTS:
            self._claims.append(record.claim)
        at = record.message.at if isinstance(record, Draft) else record.claim.valid_from
        if item.dated and at:
            self.saw(at)

    def saw(self, at: datetime) -> None:
        at = at.astimezone(UTC)
        self.first_at, self.last_at = min(at, self.first_at or at), max(at, self.last_at or at)

    def _add_draft(self, draft: Draft) -> None:
        message = draft.message
        self.speakers[message.speaker] += 1
        if message.role != "user":
            return
        self.people.add(message.speaker)
        if draft.told is not None:
            self._claims += draft.told[: SAMPLE_FACTS - len(self._claims)]
        elif len(self._drafts) < _SAMPLE_MESSAGES and len(message.text) <= _SAMPLE_CHARACTERS:
            self._drafts.append(draft)

    def sample_facts(self, view: View) -> list[str]:
        """The extractor reads the first messages, and nothing is kept."""
        policy = view.rules.policy
        messages = [draft.without_secrets(policy).message for draft in self._drafts]
        vectors = Vectors(view.space.runtime.encoder)
        outcomes = read_in_context(view, messages, vectors).outcomes.values()
        if failure := next((each.failure for each in outcomes if each.failure), None):
            raise ExtractionError(f"The extractor failed: {failure!r}. Nothing was written.") from failure
        claims = [claim for each in outcomes for claim in each.extraction.claims]
        stated = [blank_claim(policy, claim) for claim in self._claims]
        return list(dict.fromkeys(likely_texts(view, [*claims, *stated])))[:SAMPLE_FACTS]
