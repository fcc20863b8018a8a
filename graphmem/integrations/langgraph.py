"""A LangGraph store whose items are episodes, so that facts are read from them and searches rank them."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any
from urllib.parse import unquote

from graphmem import Episode, Memory, digest, limits
from graphmem.errors import InvalidInputError, NotFoundError
from graphmem.integrations.item_values import matches, wording

try:
    from langgraph.store import base
except ImportError as error:
    raise ImportError("LangGraphStore needs LangGraph: pip install 'graphmem[langgraph]'") from error

Labels = tuple[str, ...]
_ITEM = "langgraph"
_NAMES_PER_PAGE = 1000


class LangGraphStore(base.BaseStore):
    """Each LangGraph namespace is a namespace of its own below `memory`'s, so users' facts never meet.

    `fields` are the paths whose text is searched and read for facts. The default is the whole value.
    """

    def __init__(self, memory: Memory, *, fields: Sequence[str] | None = None) -> None:
        if not isinstance(memory, Memory):
            raise InvalidInputError(f"memory must be a graphmem.Memory, not {type(memory).__name__}.")
        if isinstance(fields, str):
            raise InvalidInputError(f"fields must be a list of paths, such as [{fields!r}].")
        self._memory, self._fields = memory, fields
        self._root = f"{memory.namespace}/"

    def memory(self, namespace: Labels) -> Memory:
        """The `Memory` behind a LangGraph namespace, for its facts, history and context."""
        path = ".".join(label.replace("%", "%25").replace("/", "%2F") for label in namespace)
        return self._memory.for_namespace(self._root + path)

    def batch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        """In order, so a read sees the writes before it."""
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: base.Op) -> base.Result:
        base.validate_op_namespace(op)
        if isinstance(op, base.GetOp):
            return next(self._items(op.namespace, op.key), None)
        if isinstance(op, base.PutOp):
            self._put(op)
            return None
        if isinstance(op, base.SearchOp):
            return list(islice(self._search(op), op.offset, op.offset + op.limit))
        return self._list(op)

    def _put(self, op: base.PutOp) -> None:
        """The new episode is stored before the old one goes, so a failure loses nothing."""
        memory = self.memory(op.namespace)
        stale = _versions(memory, op.key)
        for episode in stale:
            if episode.held:
                # This raises the HeldError, with the hold's reason, before anything is written.
                memory.forget(episode.id, dry_run=True)
        if op.value is not None:
            text = "" if op.index is False else wording(op.value, self._selected(op))
            created = _stored(stale[0])["created_at"] if stale else memory.now().isoformat()
            item = {"key": op.key, "value": op.value, "created_at": created, "indexed": bool(text)}
            # A tool's words state no fact.
            speaker = "user" if text else "tool"
            memory.add(text or "{}", speaker=speaker, session=_session(op.key), metadata={_ITEM: item})
            stale = _versions(memory, op.key)[:-1]
        for episode in stale:
            with suppress(NotFoundError):
                memory.forget(episode.id)

    def _selected(self, op: base.PutOp) -> list[str] | None:
        paths = self._fields if op.index is None else op.index
        if not paths or "$" in paths:
            return None
        return [text for path in paths for text in base.get_text_at_path(op.value, path)]

    def _items(self, namespace: Labels, key: str | None = None) -> Iterator[base.SearchItem]:
        """Oldest first. Of the versions that overlapping puts leave for a moment, the latest stands."""
        latest = {each.session: each for each in _versions(self.memory(namespace), key)}
        return (_item(namespace, _stored(each), each.recorded_at) for each in latest.values())

    def _search(self, op: base.SearchOp) -> Iterable[base.SearchItem]:
        spaces = sorted(self._namespaces(op.namespace_prefix))
        if not (op.query and op.query.strip()):
            return (item for each in spaces for item in self._items(each) if matches(item.value, op.filter))
        found = [item for each in spaces for item in self._hits(each, op)]
        return sorted(found, key=lambda item: -(item.score or 0))

    def _hits(self, namespace: Labels, op: base.SearchOp) -> list[base.SearchItem]:
        """Whatever is no match takes up a place among the hits, so the search widens until it has enough."""
        memory, wanted = self.memory(namespace), op.offset + op.limit
        top_k = min(max(wanted, 1), limits.TOP_K)
        reinforce = not op.filter
        while True:
            hits = memory.search(op.query or "", top_k, kind="episode", reinforce=reinforce)
            items = [
                _item(namespace, stored, hit.episode.recorded_at, hit.score)
                for hit in hits
                if hit.episode and (stored := hit.episode.metadata.get(_ITEM))
                if stored["indexed"] and matches(stored["value"], op.filter)
            ]
            if len(items) >= wanted or len(hits) < top_k or top_k == limits.TOP_K:
                return items
            top_k, reinforce = min(8 * top_k, limits.TOP_K), False

    def _list(self, op: base.ListNamespacesOp) -> list[Labels]:
        conditions = op.match_conditions or ()
        found = {
            each[: op.max_depth] for each in self._namespaces(()) if all(_fits(each, c) for c in conditions)
        }
        return sorted(found)[op.offset : op.offset + op.limit]

    def _namespaces(self, prefix: Labels) -> Iterator[Labels]:
        start, after = self.memory(prefix).namespace, None
        while names := self._memory.namespaces(prefix=start, limit=_NAMES_PER_PAGE, after=after):
            paths = (name.removeprefix(self._root) for name in names)
            labelled = (tuple(map(unquote, path.split("."))) for path in paths if path and "/" not in path)
            yield from (labels for labels in labelled if labels[: len(prefix)] == prefix)
            after = names[-1]


def _session(key: str) -> str:
    return f"item-{digest(key)}"


def _versions(memory: Memory, key: str | None) -> list[Episode]:
    """The episodes of one key or of all, in the order of their writes, on which all clients agree."""
    where = None if key is None else {"session": _session(key)}
    episodes = memory.episodes(where=where, include_archived=True)
    return sorted(filter(_stored, episodes), key=lambda each: each.sequence)


def _stored(episode: Episode) -> dict[str, Any]:
    item: dict[str, Any] = episode.metadata.get(_ITEM, {})
    return item


def _item(
    namespace: Labels, stored: Mapping[str, Any], updated: datetime, score: float | None = None
) -> base.SearchItem:
    created = datetime.fromisoformat(stored["created_at"])
    return base.SearchItem(namespace, stored["key"], stored["value"], created, updated, score)


def _fits(namespace: Labels, condition: base.MatchCondition) -> bool:
    size = len(condition.path)
    part = namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    return len(namespace) >= size and all(
        p in ("*", label) for p, label in zip(condition.path, part, strict=True)
    )
