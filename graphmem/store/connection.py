"""The one module that talks to the driver."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
import tenacity
from neo4j import exceptions
from neo4j.vector import Vector

from graphmem.errors import InvalidInputError, ServerError, UnavailableError

T = TypeVar("T")
Row = dict[str, Any]
Run = Callable[..., list[Row]]

# The first release whose vector index filters inside the index.
OLDEST_NEO4J = (2026, 2)
_CONNECT_SECONDS = 5.0
_STATEMENT_SECONDS = 1800.0
# Met when another client deletes or creates what a statement was about to write.
_RACES = ("Statement.EntityNotFound", "Schema.EquivalentSchemaRuleAlreadyExists")


class CommitUnknownError(Exception):
    """The connection dropped between sending a commit and hearing its answer."""


@cache
def statement(name: str) -> str:
    """The text of cypher/NAME.cypher."""
    return files("graphmem_cypher").joinpath(f"{name}.cypher").read_text("utf-8")


def wire_vector(array: Any) -> Vector:
    """A float32 array in the form that crosses the wire as raw bytes."""
    return Vector.from_numpy(array)


class Connection:
    """A pool of connections to one database. Every call is retried on passing faults until a deadline."""

    def __init__(self, uri: str, auth: tuple[str, str] | None, database: str | None) -> None:
        self.uri = _checked_uri(uri)
        self._database = database
        self._patience = _patience()
        self._closed = False
        # Bookmarks make a reader in a cluster wait for this client's own writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=auth,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise InvalidInputError(f"Cannot use the URI {uri!r}: {error}") from None
        try:
            with self._translated():
                self._check_version()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        self._driver.close()

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run one statement on a reader, in one round trip."""
        return self.run_text(statement(name), parameters, write=False)

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run one idempotent statement that writes, or that commits its own batches."""
        return self.run_text(statement(name), parameters, write=True)

    def run_text(self, text: str, parameters: Row, *, write: bool) -> list[Row]:
        def attempt() -> list[Row]:
            with self._session(write) as session:
                return _rows(session.run(neo4j.Query(text, timeout=_STATEMENT_SECONDS), parameters))

        return self._retried(attempt)

    def table(self, text: str, parameters: Row, *, write: bool) -> tuple[list[str], list[Row]]:
        """Run a user's statement once, since it may not be safe to repeat. Returns its columns and rows."""
        with self._translated(), self._session(write) as session:
            result = session.run(neo4j.Query(text, timeout=_STATEMENT_SECONDS), parameters)
            return list(result.keys()), _rows(result)

    def transact(self, work: Callable[[Run], T], *, commit: bool = True) -> T:
        """Run `work` in one transaction, again from the start after a passing fault."""

        def attempt() -> T:
            with self._session(True) as session, session.begin_transaction(timeout=_STATEMENT_SECONDS) as tx:
                result = work(lambda name, /, **parameters: _rows(tx.run(statement(name), parameters)))
                if not commit:
                    tx.rollback()
                    return result
                try:
                    tx.commit()
                except (exceptions.DriverError, exceptions.TransientError, exceptions.DatabaseError) as error:
                    raise CommitUnknownError from error
                return result

        return self._retried(attempt)

    def _session(self, write: bool) -> neo4j.Session:
        if self._closed:
            raise ServerError("This Memory is closed. Open a new one.")
        return self._driver.session(
            database=self._database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )

    def _retried(self, attempt: Callable[[], T]) -> T:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_passing),
            wait=tenacity.wait_random_exponential(multiplier=0.02, max=1),
            stop=tenacity.stop_after_delay(self._patience),
            reraise=True,
        )
        with self._translated():
            return retrying(attempt)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError:
            raise ServerError(
                f"Neo4j at {self.uri} refused the username or password. "
                "Pass auth=(username, password), or set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except (exceptions.DriverError, OSError) as error:
            raise UnavailableError(
                f"Cannot reach Neo4j at {self.uri}: {str(error).splitlines()[0]} Check the URI and that the "
                "server is running. For the local one, run `graphmem server start`."
            ) from error
        except exceptions.Neo4jError as error:
            kind = UnavailableError if _is_passing(error) else ServerError
            raise kind(f"Neo4j at {self.uri} answered: {error.message}") from error

    def _check_version(self) -> None:
        query = neo4j.Query(statement("schema/server_version"), timeout=_CONNECT_SECONDS * 6)
        try:
            with self._session(False) as session:
                require_supported(_rows(session.run(query))[0]["version"])
        except ValueError as error:
            # The driver's way to say that the host's name does not resolve.
            raise exceptions.ServiceUnavailable(f"{error}.") from None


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


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, exceptions.Neo4jError):
        return error.is_retryable() or (error.code or "").endswith(_RACES)
    return isinstance(error, exceptions.DriverError) and error.is_retryable()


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
