"""A namespace as one read or one write sees it."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from graphmem.core.settings import Policy, Schema, stored_form
from graphmem.embedding.checked import Array
from graphmem.errors import EmbeddingError
from graphmem.store import journal
from graphmem.store.connection import Row, Run
from graphmem.store.header import Header
from graphmem.store.vectors import Vectors

if TYPE_CHECKING:
    from graphmem.store.space import Space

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
