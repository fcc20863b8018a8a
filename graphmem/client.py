"""What a `Memory` and its `for_namespace` siblings share: a connection, the models and unwritten recalls."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache

from graphmem.core.protocol import Extractor
from graphmem.core.settings import Policy, Schema
from graphmem.embedding.checked import CheckedEmbedder
from graphmem.embedding.models import DEFAULT_MODEL, SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder
from graphmem.errors import InvalidInputError
from graphmem.store.connection import Connection
from graphmem.store.format import migrate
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
) -> Runtime:
    require_type(schema, Schema, "schema")
    require_type(policy, Policy, "policy")
    require_type(extractor, Extractor, "extractor")
    require_type(embedder, Embedder, "embedder")
    if clock is not None and not callable(clock):
        raise InvalidInputError("clock must be a function that returns a datetime with a time zone.")
    model = embedder or SentenceTransformerEmbedder(
        os.environ.get("GRAPHMEM_EMBEDDING_MODEL") or DEFAULT_MODEL
    )
    connection = Connection(*_address(uri, auth), database)
    try:
        migrate(connection)
    except BaseException:
        connection.close()
        raise
    reader = extractor or _default_extractor()
    return Runtime(
        connection, CheckedEmbedder(model), reader, clock or (lambda: datetime.now(UTC)), schema, policy
    )


def require_type(value: object, kind: type, what: str) -> None:
    if value is not None and not isinstance(value, kind):
        raise InvalidInputError(f"{what} must be a graphmem.{kind.__name__}, not {type(value).__name__}.")


def _address(uri: str | None, auth: tuple[str, str] | None) -> tuple[str, tuple[str, str] | None]:
    if uri is None and not (uri := os.environ.get("NEO4J_URI")):
        if auth is not None:
            raise InvalidInputError(
                "auth was given without a uri. Give both, or neither for the local server."
            )
        from graphmem.local import LocalServer

        local = LocalServer().start()
        return local.uri, (local.username, local.password)
    if auth is None:
        password = os.environ.get("NEO4J_PASSWORD")
        return uri, (os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None
    if not (
        isinstance(auth, tuple | list) and len(auth) == 2 and all(isinstance(each, str) for each in auth)
    ):
        raise InvalidInputError("auth must be a pair of strings: (username, password).")
    return uri, (auth[0], auth[1])


@cache
def _default_extractor() -> Extractor:
    from graphmem_extraction.spacy_extractor import SpacyExtractor

    def model() -> str:
        from graphmem.local import spacy_model

        return str(spacy_model())

    return SpacyExtractor(model)
