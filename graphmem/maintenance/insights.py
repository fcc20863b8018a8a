"""An insight: what some memories say together, in their own words or a model's."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from graphmem.core.duplicates import wording
from graphmem.core.identity import digest
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.core.settings import Policy
from graphmem.core.strength import Strength
from graphmem.writing.messages import new_position

MIN_SOURCES = 3
_QUOTES, _QUOTE_CHARACTERS, _SENTENCES_READ = 3, 300, 20
_SENTENCE_END = re.compile(r"(?<=[.!?\u3002])\s+|\n+")


def insight_id(sources: Sequence[Stored]) -> str:
    return f"i-{digest(sorted(source.id for source in sources))}"


def insight(
    sources: Sequence[Stored], cited: Sequence[Stored], text: str | None, policy: Policy, now: datetime
) -> StoredEpisode:
    """It goes with any of its `sources`. With no text it quotes the `cited`, given most important first."""
    ids = sorted(source.id for source in sources)
    at = max(map(_said_at, sources))
    importance = raised(max(source.state.stated_importance for source in sources), policy)
    return StoredEpisode(
        id=insight_id(sources),
        text=text or " ".join(_quotes(cited)),
        speaker="insight",
        role="insight",
        at=at,
        recorded_at=now,
        metadata=json.dumps({"sources": sorted(each.id for each in cited)}, ensure_ascii=False),
        seq=0,
        position=new_position(),
        sources=ids,
        state=Strength(
            strength_since=at, stated_importance=importance, usual_half_life=policy.half_life_days
        ),
    )


def shown(source: Stored) -> str:
    """As a model reads it."""
    lead = f"{source.speaker}: " if isinstance(source, StoredEpisode) else ""
    return f"{_said_at(source):%Y-%m-%d} {lead}{source.text}"


def _said_at(source: Stored) -> datetime:
    return source.confirmed_at if isinstance(source, StoredFact) else source.at


def raised(importance: float, policy: Policy) -> float:
    return min(1.0, importance + policy.insight_importance_boost)


def _quotes(sources: Sequence[Stored]) -> list[str]:
    """Oldest first, the sentence of each leading source that has most in common with the others."""
    shared = Counter(word for source in sources for word in set(wording(source.text[:5000])) if len(word) > 3)
    quotes: dict[tuple[str, ...], tuple[datetime, str]] = {}
    for source in sources:
        sentences = [each for each in _SENTENCE_END.split(source.text, _SENTENCES_READ) if each.strip()]
        best = max(
            sentences[:_SENTENCES_READ], key=lambda each: sum(shared[word] for word in set(wording(each)))
        )
        quote = best.strip() if len(best) <= _QUOTE_CHARACTERS else best[:_QUOTE_CHARACTERS] + "..."
        lead = f"{source.speaker}: " if isinstance(source, StoredEpisode) and source.speaker != "user" else ""
        quotes.setdefault(wording(quote), (_said_at(source), lead + quote + "." * quote[-1].isalnum()))
        if len(quotes) == _QUOTES:
            break
    return [quote for _, quote in sorted(quotes.values(), key=lambda each: each[0])]
