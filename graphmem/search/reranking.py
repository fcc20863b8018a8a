"""A second opinion on a search's best hits, from a model that reads the query with each text."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from graphmem.assets.folders import cache_folder
from graphmem.core.results import Hit
from graphmem.embedding.checked import Array
from graphmem.embedding.tuned import TunedNetwork
from graphmem.errors import EmbeddingError, GraphMemError
from graphmem.search.candidates import FactCandidate
from graphmem.search.excerpts import excerpt
from graphmem.search.order.rules import Opinion
from graphmem.search.query import Query
from graphmem.search.reranker_input import question_pieces, reranked_text
from graphmem.search.scored import AnyScored
from graphmem.search.scoring import Scorer
from graphmem.text.words import stems

# How many of the best hits a reranker reads.
RERANKED = 24
# As much of a text as the default reranker reads.
_CHARACTERS = 450
_NETWORK = TunedNetwork(Path(__file__).parent / "weights" / "reranker.onnx")


@runtime_checkable
class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        """One number for each text, on any scale, higher for a better answer."""
        ...


class CrossEncoderReranker:
    """graphmem's own reranker, which was trained on conversation and gives log odds.

    With `model`, a sentence-transformers cross-encoder instead, by its name on the Hugging Face hub or its
    folder. That needs the extra `torch`, and runs on `device`.
    """

    def __init__(self, model: str | None = None, *, device: str | None = None) -> None:
        self.name, self._device = model, device
        self._model: Any = None
        # Each call sets the shared tokenizer's options.
        self._lock = threading.Lock()

    def score(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        if self.name is None:
            outputs = _NETWORK.run([question_pieces(query, text) for text in texts], ["score"])
            return [each["score"].item() for each in outputs]
        with self._lock:
            self._model = self._model or self._load(self.name)
            pairs = [(query, text) for text in texts]
            return [float(each) for each in self._model.predict(pairs, batch_size=8, show_progress_bar=False)]

    def _load(self, name: str) -> Any:
        try:
            from sentence_transformers import CrossEncoder
        except ImportError:
            raise EmbeddingError(
                f"The reranker {name} needs the extra `torch`: pip install sentence-transformers. "
                "CrossEncoderReranker() with no model needs nothing more."
            ) from None
        return CrossEncoder(name, device=self._device, cache_folder=str(cache_folder() / "models"))


def can_read(reranker: Reranker, query: Query) -> bool:
    """The default one knows English, so of a query in another script it would only make noise."""
    letters = [each.isascii() for each in query.text[:_CHARACTERS] if each.isalpha()]
    return not _is_default(reranker) or 2 * sum(letters) >= len(letters)


def _is_default(reranker: Reranker) -> bool:
    return isinstance(reranker, CrossEncoderReranker) and reranker.name is None


def shown(query: Query, row: AnyScored, text: str, words: str | None = None) -> str:
    """A memory with this text or excerpt, as a reranker reads it.

    A fact has the facts that lead to it, or else the `words` that state it: a triple leaves much out.
    """
    memory = row.memory
    if not isinstance(memory, FactCandidate):
        part = excerpt(text, query.weighty_words, _CHARACTERS)
        return reranked_text(memory.speaker[:100], part, memory.replies_to)
    if memory.is_note:
        speaker = memory.subject[:100]
        return reranked_text(speaker, text.removeprefix(f"{memory.subject}: "))
    said = [words[:_CHARACTERS]] if words and not stems(words) <= stems(text) else []
    return reranked_text("user", ". ".join(row.path or [text, *said]))


def read(reranker: Reranker, query: Query, texts: Sequence[str]) -> Array:
    """It is not shown when a text was said, so it is not asked about the query's time."""
    try:
        scores = np.asarray(reranker.score(query.timeless, texts), dtype=np.float32)
    except GraphMemError:
        raise
    except Exception as error:  # A reranker is the user's code.
        raise EmbeddingError(f"The reranker failed: {error!r}") from error
    if scores.shape != (len(texts),) or not np.isfinite(scores).all():
        raise EmbeddingError(f"The reranker must give one finite number for each of {len(texts)} texts.")
    return scores


def weighed(scorer: Scorer, rows: Sequence[AnyScored], odds: Array) -> Opinion:
    """The default reranker's opinion, from its log odds."""
    factors = np.exp(scorer.reranker_slope * odds + scorer.reranker_offset)
    return Opinion(_by_address(rows, factors), float(odds.max()))


def opinion(
    reranker: Reranker, scorer: Scorer, query: Query, found: Sequence[tuple[AnyScored, Hit]]
) -> Opinion:
    """Another model's scale is unknown, so its favourite doubles and its least liked stays."""
    texts = [shown(query, row, hit.excerpt, hit.fact.words if hit.fact else None) for row, hit in found]
    scores = read(reranker, query, texts)
    rows = [row for row, _ in found]
    if _is_default(reranker):
        return weighed(scorer, rows, scores)
    return Opinion(_by_address(rows, 1 + (scores - scores.min()) / (np.ptp(scores) or 1.0)))


def _by_address(rows: Sequence[AnyScored], factors: Array) -> dict[tuple[str, str], float]:
    return {row.address: float(factor) for row, factor in zip(rows, factors, strict=True)}
