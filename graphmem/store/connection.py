"""The one module that talks to the driver."""

import os
import re
import sys
import weakref
from asyncio import CancelledError
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
import tenacity
from neo4j import exceptions
from neo4j.vector import Vector

from graphmem.assets.folders import home_folder
from graphmem.errors import InvalidInputError, ServerError
from graphmem.forks import PerProcess
from graphmem.interrupts import interrupt_behind, uninterrupted
from graphmem.local import disk, health
from graphmem.store.driver_errors import explained, is_passing

T = TypeVar("T")
Row = dict[str, Any]
Run = Callable[..., list[Row]]
Login = tuple[str, tuple[str, str] | None]

# The first release whose vector index filters inside the index.
OLDEST_NEO4J = (2026, 2)
# As many as Neo4j has threads for by default. A search takes two, and each is opened only when needed.
POOL_SIZE = 400
_CONNECT_SECONDS = 5.0
_STATEMENT_SECONDS = 1800.0


class CommitUnknownError(Exception):
    """The connection dropped between sending a commit and hearing its answer."""


@cache
def statement(name: str) -> str:
    """The text of cypher/NAME.cypher."""
    return files("graphmem_cypher").joinpath(f"{name}.cypher").read_text("utf-8")


def wire_vector(array: Any) -> Vector:
    """A float32 array in the form that crosses the wire as raw bytes."""
    return Vector.from_numpy(array)


class _Pool:
    """The driver's connections. Once replaced, they close when the last call that uses them has ended."""

    def __init__(self, login: Login) -> None:
        try:
            self.driver = neo4j.GraphDatabase.driver(
                login[0],
                auth=login[1],
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                max_connection_pool_size=POOL_SIZE,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise InvalidInputError(f"Cannot use the URI {login[0]!r}: {error}") from None
        self.close = weakref.finalize(self, _close_own, self.driver, os.getpid())
        self.close.atexit = False  # Recalls are still written then.


def _close_own(driver: neo4j.Driver, owner: int) -> None:
    """A child that closed inherited sockets would cut off its parent."""
    if os.getpid() == owner:
        with suppress(Exception):  # An interrupted connection may be in any state.
            driver.close()


class Connection:
    """A pool of connections to one database. Every call is retried on passing faults until a deadline.

    Only the local server has `revive`, which starts it again if it has died and gives its login, or None.
    """

    def __init__(
        self,
        uri: str,
        auth: tuple[str, str] | None,
        database: str | None,
        revive: Callable[[], Login | None] | None = None,
    ) -> None:
        self._login: Login = _checked_uri(uri), auth
        self._database = database
        self._revive = revive
        self._home = home_folder() if revive else None
        self._patience = _patience()
        self._closed = False
        self._renew_pool()
        self._reset_bookmarks()
        try:
            with self._translated():
                self._check_version()
        except BaseException:
            self.close()
            raise

    @property
    def uri(self) -> str:
        return self._login[0]

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._pool.get().close()

    def require_room(self) -> None:
        """Refuse to store more on a disk that is nearly full. Only the local server's can be seen."""
        if self._home:
            disk.require_room(self._home)

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run one statement on a reader, in one round trip."""
        return self.run_text(statement(name), parameters, write=False)

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run one idempotent statement that writes, or that commits its own batches."""
        return self.run_text(statement(name), parameters, write=True)

    def run_text(self, text: str, parameters: Row, *, write: bool) -> list[Row]:
        query = neo4j.Query(text, timeout=_STATEMENT_SECONDS)
        return self._retried(write, lambda session: _rows(session.run(query, parameters)))

    def table(self, text: str, parameters: Row, *, write: bool) -> tuple[list[str], list[Row]]:
        """Run a user's statement once, since it may not be safe to repeat. Returns its columns and rows."""

        def attempt(session: neo4j.Session) -> tuple[list[str], list[Row]]:
            result = session.run(neo4j.Query(text, timeout=_STATEMENT_SECONDS), parameters)
            return list(result.keys()), _rows(result)

        if self._revive:
            self.read("schema/server_version")  # Safe to repeat, so it can wait for a dead server's restart.
        with self._translated():
            return self._in_session(write, attempt)

    def transact(self, work: Callable[[Run], T], *, commit: bool = True) -> T:
        """Run `work` in one transaction, again from the start after a passing fault."""

        def attempt(session: neo4j.Session) -> T:
            tx = session.begin_transaction(timeout=_STATEMENT_SECONDS)
            result = work(lambda name, /, **parameters: _rows(tx.run(statement(name), parameters)))
            # Interrupted at a transaction's end, the driver waits for ever for bytes that it has dropped.
            uninterrupted(partial(_commit, tx) if commit else tx.close)
            return result

        return self._retried(True, attempt)

    def _retried(self, write: bool, attempt: Callable[[neo4j.Session], T]) -> T:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: is_passing(error) or self._is_revivable(error)),
            wait=tenacity.wait_random_exponential(multiplier=0.02, max=1),
            # A server that can be revived is, however short the patience.
            stop=tenacity.stop_after_delay(self._patience)
            & tenacity.stop_after_attempt(2 if self._revive else 1),
            before_sleep=self._reconnect,
            reraise=True,
        )
        with self._translated():
            result: T = retrying(self._in_session, write, attempt)
            return result

    def _in_session(self, write: bool, attempt: Callable[[neo4j.Session], T]) -> T:
        if self._closed:
            raise ServerError("This Memory is closed. Open a new one.")
        handled, pool = sys.exception(), self._pool.get()
        session = pool.driver.session(
            database=self._database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks.get(),
            fetch_size=-1,
        )
        try:
            try:
                result = attempt(session)
            except Exception as error:
                if interrupt_behind(error, handled) is None:
                    uninterrupted(session.close)  # It rolls back.
                raise
            session.close()
            return result
        except BaseException as error:
            if (interrupt := interrupt_behind(error, handled)) is None:
                raise
            # The connection may be half way through a message, so nothing more is said on it. This is the
            # driver's way to hang up, which makes the server roll back and free the namespace's lock.
            self._renew_pool()
            session.__exit__(CancelledError, None, None)  # type: ignore[no-untyped-call]
            raise interrupt from None

    def _is_revivable(self, error: BaseException | None) -> bool:
        return self._revive is not None and health.is_database_down(error)

    def _reconnect(self, retry: tenacity.RetryCallState) -> None:
        error = retry.outcome.exception() if retry.outcome else None
        lost = isinstance(error, exceptions.DriverError) or self._is_revivable(error)
        if not lost or not self.uri.startswith("bolt"):  # With routing, the driver turns to other members.
            return
        if self._revive and (login := self._revive()):
            self._login = login
        self._renew_pool()
        # The server may come back with a restored store, which would never reach the old bookmarks.
        self._reset_bookmarks()

    def _renew_pool(self) -> None:
        self._pool = PerProcess(partial(_Pool, self._login))

    def _reset_bookmarks(self) -> None:
        """Bookmarks make a reader in a cluster wait for this client's writes, and for its parent's."""
        latest: deque[neo4j.Bookmarks] = deque([neo4j.Bookmarks.from_raw_values(())], maxlen=1)
        self._bookmarks = PerProcess(
            lambda: neo4j.GraphDatabase.bookmark_manager(latest[0], bookmarks_consumer=latest.append)
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            raise explained(error, self.uri) from None
        except (exceptions.DriverError, exceptions.Neo4jError, OSError) as error:
            raise explained(error, self.uri) from error

    def _check_version(self) -> None:
        query = neo4j.Query(statement("schema/server_version"), timeout=_CONNECT_SECONDS * 6)
        try:
            rows = self._in_session(False, lambda session: _rows(session.run(query)))
        except InvalidInputError:
            raise
        except ValueError as error:
            # The driver's way to say that the host's name does not resolve.
            raise exceptions.ServiceUnavailable(f"{error}.") from None
        require_supported(rows[0]["version"])


def _commit(tx: neo4j.Transaction) -> None:
    try:
        tx.commit()
    except (exceptions.DriverError, exceptions.TransientError, exceptions.DatabaseError) as error:
        raise CommitUnknownError from error


def require_supported(version: str) -> None:
    # Aura reports a version of its own, and is always current.
    if "aura" not in version and tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_NEO4J:
        raise ServerError(
            f"This server is Neo4j {version}, and graphmem needs {OLDEST_NEO4J[0]}.{OLDEST_NEO4J[1]:02} "
            "or later. Upgrade it, or give no URI to use the local server."
        )


def _rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


def _checked_uri(uri: object) -> str:
    if not isinstance(uri, str) or "@" in uri:
        raise InvalidInputError(
            "The URI must be a string with no username or password in it. "
            "Pass those as auth=(username, password), or set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if not uri.startswith(("bolt", "neo4j")) or not urlsplit(uri).netloc:
        raise InvalidInputError(
            f"{uri!r} is not a Neo4j URI. Write it as neo4j://host:7687 or bolt://host:7687."
        )
    return uri


def _patience() -> float:
    value = os.environ.get("GRAPHMEM_RETRY_SECONDS", "60")
    if not re.fullmatch(r"\d+(\.\d+)?", value):
        raise InvalidInputError(f"GRAPHMEM_RETRY_SECONDS must be a number of seconds; got {value!r}.")
    return float(value)
