"""What Mem0's `get_all` returns, saved as JSON."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from graphmem import inputs, limits
from graphmem.core.identity import digest
from graphmem.transfer.dates import in_utc
from graphmem.transfer.entries import Entry, Fields, Final, Import, Read, Said, SourceFile, Stated, converted
from graphmem.transfer.files import InputFile
from graphmem.transfer.json_records import envelope, json_records, sound_records

_DEFAULT_TOP_K = 20
_MACHINES = {"assistant": "assistant", "agent": "assistant", "system": "system", "tool": "tool"}


class Pages:
    """Reads the files of one import, which may be the pages of one answer."""

    def __init__(self, whole: Import, files: Sequence[InputFile]) -> None:
        users, count = set(), 0
        for fields in (Fields(each) for file in files for each in sound_records(file)):
            if fields.has("memory"):
                count += 1
                users.add(str(fields.take_id("user_id") or ""))
        # One user's memories become the namespace's own. Several users' must not replace each other's facts.
        users.discard("")
        self._sole_user = users.pop() if len(users) == 1 else None
        whole.warnings.extend(_incompleteness(files, count))

    def __call__(self, source: SourceFile) -> Iterator[Read]:
        return converted(json_records(source.file), partial(self._record, source))

    def _named(self, name: Any) -> Any:
        return "user" if name in (None, self._sole_user) else name

    def _record(self, source: SourceFile, record: dict[str, Any]) -> Iterator[Entry]:
        fields = Fields(record)
        if fields.has("relationship"):
            subject, object = fields.require("source"), fields.require("target", "destination")
            predicate = fields.require("relationship")
            yield Stated(subject=self._named(subject), predicate=predicate, object=self._named(object))
            return
        text = inputs.text(fields.require("memory"), "memory", limits.TEXT_CHARACTERS)
        id, user = fields.take_id("id"), fields.take_id("user_id")
        updated, created = (source.time(fields.take(name), name) for name in ("updated_at", "created_at"))
        fields.take("hash")
        yield (Final if id else Said)(
            content=text,
            speaker=self._speaker(fields, Fields(record).metadata(), user),
            at=updated or created,
            session=fields.take_id("run_id"),
            # Mem0 rewrites a memory under its id, and here each wording is an episode.
            id=id and f"mem0:{id}:{digest(text, str(in_utc(updated or created)))[:8]}",
            metadata=({"user_id": user} if user else {}) | fields.metadata(),
        )

    def _speaker(self, fields: Fields, known: dict[str, Any], user: Any) -> Any:
        """`known` has its metadata too, where some versions keep who said it."""
        fields.take("role")
        role, source, actor = map(Fields(known).take_id, ("role", "attributed_to", "actor_id"))
        for each in (source, role):
            if machine := _MACHINES.get(str(each).casefold()):
                return machine
        return self._named(actor or (source if str(source).casefold() != "user" else None) or user)


def _incompleteness(files: Sequence[InputFile], count: int) -> list[str]:
    pages = [envelope(file).values for file in files]
    total = max((page["count"] for page in pages if isinstance(page.get("count"), int)), default=0)
    is_paged = any(page.get("next") or page.get("previous") for page in pages)
    if is_paged and (total > count or all(page.get("next") for page in pages)):
        share = f"{count:,} of its {total:,}" if total > count else "only some of its"
        return [
            f"These are {share} memories: Mem0 has more pages. Follow each `next` link, and import those too."
        ]
    if count == _DEFAULT_TOP_K and not total:
        return [f"These are exactly {count} memories, where Mem0's get_all stops unless top_k is higher."]
    return []
