"""What a `Memory` and its `for_namespace` siblings share: a connection, the models and unwritten recalls."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import cache

from graphmem.core.protocol import Extractor
from graphmem.core.settings import Policy, Schema
from graphmem.embedding.checked import CheckedEmbedder
from graphmem.embedding.models import DEFAULT_MODEL, SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder
from graphmem.errors import GraphMemError, InvalidInputError
from graphmem.ledger.migration import migrate
from graphmem.store.connection import Connection, Login
from graphmem.store.format import read_stored
from graphmem.store.runtime import Runtime


def open_runtime(
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    schema: Schema | None = None,
    policy: Policy | None = None,
    extractor: Extractor | None = None,
    embedder: Embedder | None = None,
    clock: Callable[[], datetime] | None = None,
    refiner: Extractor | None = None,
) -> Runtime:
    require_type(schema, Schema, "schema")
    require_type(policy, Policy, "policy")
    require_type(extractor, Extractor, "extractor")
    require_type(refiner, Extractor, "refiner")
    require_type(embedder, Embedder, "embedder")
    if clock is not None and not callable(clock):
        raise InvalidInputError("clock must be a function that returns a datetime with a time zone.")
    model = embedder or SentenceTransformerEmbedder(
        os.environ.get("GRAPHMEM_EMBEDDING_MODEL") or DEFAULT_MODEL
    )
    reader = extractor or _default_extractor()
    refiner = refiner or _refiner_from_environment()
    uri = os.environ.get("NEO4J_URI") or None if uri is None else uri
    connection = _connect(uri, auth, database)
    runtime = Runtime(connection, CheckedEmbedder(model), reader, clock or _now, schema, policy, refiner)
    try:
        migrate(runtime)
        if uri is None:
            _warm_if_cold(runtime)
    except BaseException:
        connection.close()
        raise
    return runtime


def warm_local_server() -> None:
    """Have the local server plan a search and an add now, unless it has since it started."""
    with suppress(GraphMemError), closing(_connect_locally(None)) as connection:
        # A migration is left to the first client, so that there is time for a backup.
        if read_stored(connection).is_up_to_date():
            _warm_if_cold(
                Runtime(
                    connection, CheckedEmbedder(SentenceTransformerEmbedder()), _default_extractor(), _now
                )
            )


def _warm_if_cold(runtime: Runtime) -> None:
    from graphmem.local import LocalServer

    if LocalServer().needs_warming():
        from graphmem.maintenance.warm_up import warm_up

        with suppress(GraphMemError):  # The call that meets the same fault reports it.
            warm_up(runtime)


def _now() -> datetime:
    return datetime.now(UTC)


def require_type(value: object, kind: type, what: str) -> None:
    if value is not None and not isinstance(value, kind):
        raise InvalidInputError(f"{what} must be a graphmem.{kind.__name__}, not {type(value).__name__}.")


def _connect(uri: str | None, auth: tuple[str, str] | None, database: str | None) -> Connection:
    if uri is None:
        if auth is not None:
            raise InvalidInputError(
                "auth was given without a uri. Give both, or neither for the local server."
            )
        return _connect_locally(database)
    return Connection(uri, _auth(auth), database or os.environ.get("NEO4J_DATABASE") or None)


def _connect_locally(database: str | None) -> Connection:
    """The NEO4J_ variables describe another server, so none of them applies."""
    from graphmem.local import Address, LocalServer

    def login(address: Address) -> Login:
        return address.uri, (address.username, address.password)

    def revive() -> Login | None:
        address = server.revive()
        return login(address) if address else None

    server = LocalServer()
    return Connection(*login(server.start()), database, revive)


def _auth(auth: tuple[str, str] | None) -> tuple[str, str] | None:
    if auth is None:
        password = os.environ.get("NEO4J_PASSWORD")
        return (os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None
    if not (
        isinstance(auth, tuple | list) and len(auth) == 2 and all(isinstance(each, str) for each in auth)
    ):
        raise InvalidInputError("auth must be a pair of strings: (username, password).")
    return auth[0], auth[1]


def _refiner_from_environment() -> Extractor | None:
    if not any(name.startswith("GRAPHMEM_REFINER_") for name in os.environ):
        return None
    from graphmem_extraction.llm import LLMExtractor

    return LLMExtractor.from_environment("GRAPHMEM_REFINER")


@cache
def _default_extractor() -> Extractor:
    from graphmem_extraction.extractor import SpacyExtractor

    return SpacyExtractor()
