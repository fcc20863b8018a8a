"""What Mem0's `get_all` returns, saved as JSON."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from graphmem import inputs, limits
from graphmem.core.identity import digest
from graphmem.transfer.entries import Entry, Fields, Read, Said, SourceFile, Stated, converted
from graphmem.transfer.files import Rejection, json_records


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.path), partial(_record, source, _sole_user(source)))


def _sole_user(source: SourceFile) -> str | None:
    """One user's memories become the namespace's own. Several users' must not replace each other's facts."""
    users = set()
    for found in json_records(source.path):
        if not isinstance(found, Rejection) and (user := Fields(found[1]).take_id("user_id")):
            users.add(str(user))
            if len(users) > 1:
                return None
    return users.pop() if users else None


def _record(source: SourceFile, sole_user: str | None, record: dict[str, Any]) -> Iterator[Entry]:
    def named(name: Any) -> Any:
        return "user" if name in (None, sole_user) else name

    fields = Fields(record)
    if fields.has("relationship"):
        subject, object = fields.require("source"), fields.require("target", "destination")
        yield Stated(subject=named(subject), predicate=fields.require("relationship"), object=named(object))
        return
    text = inputs.text(fields.require("memory"), "memory", limits.TEXT_CHARACTERS)
    id, user = fields.take_id("id"), fields.take_id("user_id")
    updated, created = (source.time(fields.take(name), name) for name in ("updated_at", "created_at"))
    fields.take("hash")
    yield Said(
        content=text,
        speaker="assistant" if fields.take("role") == "assistant" else named(user),
        at=updated or created,
        session=fields.take_id("run_id"),
        # Mem0 rewrites a memory under its id, and here each wording is an episode.
        id=id and f"mem0:{id}:{digest(text, str(updated or created))[:8]}",
        metadata=({"user_id": user} if user else {}) | fields.metadata(),
    )
