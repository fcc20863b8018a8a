"""What an embedder must offer. Importing this does not load numpy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@runtime_checkable
class Embedder(Protocol):
    """What `Memory(embedder=...)` takes. The database records `name`, and refuses another.

    It may also have `reads_whole(text) -> bool`. A passage that it would cut is then split further.
    """

    name: str

    def embed_documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each text."""

    def embed_query(self, text: str) -> NDArray[np.float32]:
        """One vector, to be compared with those rows by cosine."""


def reads_whole(embedder: Embedder, text: str) -> bool:
    """Whether the model reads a document to its end. An embedder need not say."""
    ask = getattr(embedder, "reads_whole", None)
    return ask is None or bool(ask(text))
