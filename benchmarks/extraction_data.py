"""What the benchmarks of extraction share."""

import json
import re
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from graphmem import Memory

LONGEST_OBJECT = 8


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line]


def instant(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC)


@contextmanager
def fresh_memory(last_message, **options):
    with Memory(
        f"benchmark-{uuid.uuid4().hex}", clock=lambda: last_message + timedelta(days=1), **options
    ) as memory:
        try:
            yield memory
        finally:
            memory.forget_all()


def holds(fact, value):
    """A case-insensitive substring, in which a number must match whole."""
    before = r"(?<![\d.,])" if value[0].isdigit() else ""
    after = r"(?!\d|[.,]\d)" if value[-1].isdigit() else ""
    found = re.search(before + re.escape(value.casefold()) + after, fact.object.casefold())
    return bool(found) and len(fact.object.split()) <= LONGEST_OBJECT


def current_and_ended(memory):
    current = memory.facts()
    repeated = {(fact.subject, fact.predicate, fact.object) for fact in current}
    history = memory.facts(include_history=True)
    return current, [f for f in history if f.valid_to and (f.subject, f.predicate, f.object) not in repeated]


def share(results):
    return f"{sum(results)} of {len(results)} ({sum(results) / len(results):.1%})"
