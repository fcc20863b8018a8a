"""What a namespace's node holds, as each read and write begins by loading it.

The node has more, which only the statements that need it load:
- `tokens` marks the last 64 writes, so that a client can tell whether its own was committed.
- `import_counts` and `import_writes` say how far an unfinished import got.
- `touched` is what was written during an export, which watches until `watched_until`.
- `refine_holder` and `refine_held_until` are the lease of the client that is refining.

On the database's node, `move` marks an unfinished re-embedding, `ticked_at` is when the last whole tick
began, and `tick_holder` and `tick_held_until` are the lease on a running one. `indexes` names those of
cypher/schema/added_indexes.cypher that have been built.
"""

from dataclasses import dataclass
from typing import Self

from graphmem.core.settings import Rules, stored_form
from graphmem.errors import EmbeddingError
from graphmem.store.connection import Row
from graphmem.store.spelled_out import rule_properties


@dataclass(slots=True)
class Header:
    """A namespace that is not stored yet has no schema. What a statement leaves out has its default."""

    schema: str | None = None
    policy: str | None = None
    goals: list[str] | None = None
    # Orders all that is recorded.
    counter: int | None = None
    # The whole database's embedding model.
    model: str | None = None
    moving_to: str | None = None
    dimensions: int | None = None
    # How far the memories have been weighed against new goals, until all have.
    reweighed: list[str] | None = None

    # Loaded by reads only.
    has_unread: bool = False
    has_episodes: bool = False

    # Loaded by writes only.
    writes: int = 0
    # The goals' vectors end to end, and their similarity to unrelated text.
    goal_vectors: list[float] | None = None
    goal_baselines: list[float] | None = None
    has_insights: bool | None = None
    # How far a re-embedding has come, and the checksum of an export that is half restored.
    reembedded: list[str] | None = None
    importing: str | None = None
    # The mark of an export that needs to know what is written.
    watcher: str | None = None

    @classmethod
    def of(cls, row: Row) -> Self:
        """From a row that has other columns too."""
        return cls(**{name: row[name] for name in cls.__dataclass_fields__.keys() & row.keys()})

    def update(self, properties: Row) -> None:
        """Follow what this transaction has stored."""
        for name, value in properties.items():
            setattr(self, name, value)

    def require_model(self, name: str) -> None:
        """Vectors of two models cannot be compared, even at one size."""
        if self.moving_to:
            raise EmbeddingError(
                f"This database is being moved to the embedding model {self.moving_to}. "
                f"Wait for that to end, or resume it with `graphmem reembed --model {self.moving_to}`."
            )
        if self.model not in (None, name):
            raise EmbeddingError(
                f"This database was written with the embedding model {self.model}, not {name}. Open it with "
                "that model (embedder= or GRAPHMEM_EMBEDDING_MODEL), or move it with "
                f"`graphmem reembed --model {name}`."
            )


def namespace_properties(rules: Rules) -> Row:
    """The settings as stored, with the values that the procedures read spelled out."""
    policy = rules.policy
    points = ((0.0, 1.0), *policy.curve_points)
    return {
        "schema": stored_form(rules.schema),
        "policy": stored_form(policy),
        "curve": policy.curve,
        "stretch": policy.stretch,
        "curve_x": [x for x, _ in points],
        "curve_y": [y for _, y in points],
        "archive_below": policy.archive_below,
        "min_age_days": policy.min_age_days,
        "max_active": policy.max_active,
        "forget_after_days": policy.forget_after_days,
        **rule_properties(rules),
    }
