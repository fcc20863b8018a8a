"""One namespace of one database, and the reads and writes that run in it."""

import math
import secrets
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, TypeVar

from graphmem import inputs
from graphmem.core.identity import space_key
from graphmem.core.settings import Policy, Rules, Schema, stored_form, stored_rules
from graphmem.embedding.checked import Array
from graphmem.errors import ConflictError, EmbeddingError, InvalidInputError, UnavailableError
from graphmem.store import journal
from graphmem.store.connection import CommitUnknownError, Row, Run
from graphmem.store.header import Header, namespace_properties
from graphmem.store.pending import Pending
from graphmem.store.runtime import Runtime
from graphmem.store.vectors import Vectors

T = TypeVar("T")
_COMMIT_ATTEMPTS = 5
_PAGE = 2000


class View:
    """A namespace's settings at one moment, and the means to run its statements."""

    def __init__(self, space: "Space", run: Run, header: Header) -> None:
        self.space = space
        self.now = space.now()
        self.header = header
        self.rules = space.rules(header)
        self._run = run

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return self._run(name, space=self.space.key, namespace=self.space.name, **parameters)

    def each(self, name: str, /, **rows: list[Any]) -> list[Row]:
        """Run a statement over its one list, in slices that keep messages small. An empty list is free."""
        ((parameter, items),) = rows.items()
        slices = (items[start : start + _PAGE] for start in range(0, len(items), _PAGE))
        return [row for part in slices for row in self.run(name, **{parameter: part})]

    def pages(
        self, name: str, /, *, after: str = "", limit: int | None = None, **parameters: Any
    ) -> Iterator[list[Row]]:
        """All that a statement with `$after` and `$limit` returns, in order of `id`."""
        left = math.inf if limit is None else limit
        while left and (rows := self.run(name, after=after, limit=min(_PAGE, left), **parameters)):
            yield rows
            after, left = rows[-1]["id"], left - _PAGE if len(rows) == _PAGE else 0

    def page(self, name: str, /, after: str, size: int, **parameters: Any) -> tuple[list[Row], str | None]:
        """One such page, and what the next comes after, if there may be one."""
        rows = self.run(name, after=after, limit=size, **parameters)
        return rows, rows[-1]["id"] if len(rows) == size else None

    def require_model(self) -> None:
        self.header.require_model(self.space.runtime.encoder.name)


class Write(View):
    """A transaction that holds its namespace's lock."""

    def __init__(self, space: "Space", run: Run, header: Header, vectors: Vectors) -> None:
        super().__init__(space, run, header)
        self._vectors = vectors
        self.counter: int = header.counter or 0
        self.dropped_namespace = False
        # Kept only while an export watches the namespace.
        self.touched: set[str] = set()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        if self.header.watcher:
            self.touched.update(journal.entries(name, parameters))
        return super().run(name, **parameters)

    def next_number(self) -> int:
        """The counter that orders all that is recorded in a namespace."""
        self.space.runtime.connection.require_room()
        self.counter += 1
        return self.counter

    def drop_if_empty(self) -> None:
        """A namespace with no memory and no settings of its own leaves nothing behind."""
        defaults = {"schema": stored_form(Schema()), "policy": stored_form(Policy())}
        self.dropped_namespace = bool(self.run("store/drop_empty_namespace", **defaults))

    def vectors(self, texts: Sequence[str]) -> list[Array]:
        if not texts:
            return []
        self.space.runtime.connection.require_room()
        self.require_model()
        vectors = self._vectors.require(texts)
        name, size = self.space.runtime.encoder.name, len(vectors[0])
        if self.header.model is None:
            self.header.update(self.run("store/record_model", model=name, dimensions=size)[0])
            self.require_model()
        if size != self.header.dimensions:
            raise EmbeddingError(
                f"The embedder {name} gave {size} dimensions, and this database holds "
                f"{self.header.dimensions}. Give a changed model a new name, and run `graphmem reembed`."
            )
        return vectors


class Space:
    """A namespace as one client sees it. Creating one does no I/O."""

    def __init__(self, runtime: Runtime, name: str) -> None:
        self.runtime = runtime
        self.name = inputs.string(name, "The namespace")
        self.key = space_key(name)
        # Once the client's settings have matched, a later `configure` by anyone is followed.
        self._agreed = False
        self._initial = {
            "schema": stored_form(runtime.schema or Schema()),
            "policy": stored_form(runtime.policy or Policy()),
        }

    def now(self) -> datetime:
        now = self.runtime.clock()
        if not isinstance(now, datetime) or now.utcoffset() is None:
            raise InvalidInputError(f"clock must return a datetime with a time zone; it returned {now!r}.")
        return inputs.instant(now, "The clock's time")

    def rules(self, header: Header) -> Rules:
        """The stored schema and policy, or for a new namespace the client's."""
        if header.schema is None or header.policy is None:
            return stored_rules(self._initial["schema"], self._initial["policy"])
        rules = stored_rules(header.schema, header.policy)
        if not self._agreed:
            for kind in ("schema", "policy"):
                if getattr(self.runtime, kind) not in (None, getattr(rules, kind)):
                    raise ConflictError(
                        f"The namespace {self.name!r} is stored with another {kind}. Leave {kind}= out to "
                        f"use the stored one, and call configure({kind}=...) to change it."
                    )
            self._agreed = True
        return rules

    def set_up(self) -> None:
        """Store the client's schema and policy in a new namespace, or hold them against the stored ones."""
        if (self.runtime.schema or self.runtime.policy) and self.view().header.schema is None:
            self.write(lambda write: None)

    def follow_stored_settings(self) -> None:
        self._agreed = True

    def view(self) -> View:
        read = self.runtime.connection.read
        return View(self, read, Header(**read("store/read_namespace", space=self.key)[0]))

    def write(
        self, work: Callable[[Write], T], *, vectors: Vectors | None = None, dry_run: bool = False
    ) -> T:
        """Run `work` exactly once, all or nothing. A dry run does all of it and rolls back."""
        vectors = vectors or Vectors(self.runtime.encoder)
        attempts: list[tuple[Write, T]] = []
        token = secrets.randbits(63)

        def attempt(run: Run) -> T:
            row = run(
                "store/lock_namespace",
                space=self.key,
                namespace=self.name,
                token=token,
                created=namespace_properties(stored_rules(self._initial["schema"], self._initial["policy"])),
            )[0]
            header = Header(**row)
            write = Write(self, run, header, vectors)
            result = work(write)
            if write.counter != header.counter:
                write.run("store/save_namespace", properties={"counter": write.counter})
            if write.touched:
                write.run("transfer/note_touched", entries=list(write.touched), everything=journal.EVERYTHING)
            attempts.append((write, result))
            return result

        failures = 0
        while failures < _COMMIT_ATTEMPTS:
            try:
                return self.runtime.connection.transact(attempt, commit=not dry_run)
            except Pending as pending:
                pending.work()
            except CommitUnknownError:
                failures += 1
                write, result = attempts[-1]
                if self._was_committed(token, write):
                    return result
        raise UnavailableError("Neo4j failed each commit, and nothing was written. See the server's log.")

    def _was_committed(self, token: int, write: Write) -> bool:
        """Each write leaves a token on the namespace's node, which keeps the latest ones."""
        rows = self.runtime.connection.transact(
            lambda run: run("store/latest_writes", space=self.key), commit=False
        )
        if not rows:
            return write.dropped_namespace
        if token in rows[0]["tokens"]:
            return True
        if rows[0]["writes"] - write.header.writes >= len(rows[0]["tokens"]):
            raise UnavailableError(
                "The connection dropped at a commit, and it is unknown whether the write was stored. "
                "A write with an id is safe to repeat."
            )
        return False
