"""One namespace of one database: it opens views, and runs writes one at a time and exactly once."""

import secrets
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from graphmem import inputs
from graphmem.core.identity import space_key
from graphmem.core.settings import Policy, Rules, Schema, stored_form, stored_rules
from graphmem.errors import ConflictError, InvalidInputError, UnavailableError
from graphmem.store import journal
from graphmem.store.connection import CommitUnknownError, Run
from graphmem.store.header import Header, namespace_properties
from graphmem.store.pending import Pending
from graphmem.store.runtime import Runtime
from graphmem.store.vectors import Vectors
from graphmem.store.views import View, Write

T = TypeVar("T")
_COMMIT_ATTEMPTS = 5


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
