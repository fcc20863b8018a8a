from datetime import UTC, datetime, timedelta

import pytest

from graphmem.core.protocol import Context, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.extractor import SpacyExtractor

# A Wednesday.
NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)


@pytest.fixture(scope="session")
def extractor():
    return SpacyExtractor()


@pytest.fixture
def extract(extractor):
    """The extraction of the last of these texts. They are said an hour apart, and their ids are m0, m1..."""

    def run(*texts, at=NOW, vocabulary=None, **fields):
        first = at - timedelta(hours=len(texts) - 1)
        messages = [
            Message(id=f"m{number}", text=text, at=first + timedelta(hours=number), **fields)
            for number, text in enumerate(texts)
        ]
        return extractor.extract(messages, Context(vocabulary or Vocabulary()))[-1]

    return run


@pytest.fixture
def read(extract):
    """The last text's facts and ends, as `subject | predicate | object | @scope | <replaced`."""

    def written(claim):
        parts = [claim.subject, claim.predicate or "*", claim.object]
        parts += [f"@{claim.scope}"] * bool(claim.scope) + [f"<{claim.replaces}"] * bool(claim.replaces)
        mark = "past " if claim.past else "" if claim.kind == "assert" else f"{claim.kind} "
        return mark + " | ".join(parts)

    def run(*texts, **options):
        claims = extract(*texts, **options).claims
        return [
            written(each)
            for each in claims
            if each.predicate != "noted" and each.kind not in ("alias", "follow")
        ]

    return run
