"""What all namespaces of one client share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from graphmem.core.protocol import Extractor
from graphmem.core.settings import Policy, Schema
from graphmem.embedding.checked import CheckedEmbedder
from graphmem.store.connection import Connection


@dataclass(frozen=True)
class Runtime:
    """The schema and policy set up those that are new."""

    connection: Connection
    encoder: CheckedEmbedder
    extractor: Extractor
    clock: Callable[[], datetime]
    schema: Schema | None = None
    policy: Policy | None = None
