"""What all namespaces of one client share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from graphmem.core.protocol import Extractor
from graphmem.core.settings import Policy, Schema
from graphmem.embedding.checked import CheckedEmbedder
from graphmem.store.connection import Connection

_REMEMBERED = 10_000


@dataclass(frozen=True)
class Runtime:
    """The schema and policy set up those that are new."""

    connection: Connection
    encoder: CheckedEmbedder
    extractor: Extractor
    clock: Callable[[], datetime]
    schema: Schema | None = None
    policy: Policy | None = None
    refiner: Extractor | None = None
    # The keys of namespaces that had no episode when last searched. No result depends on it.
    episodeless: set[str] = field(default_factory=set)

    def note_episodes(self, space: str, has_some: bool) -> None:
        if len(self.episodeless) >= _REMEMBERED:
            self.episodeless.clear()
        (self.episodeless.discard if has_some else self.episodeless.add)(space)
