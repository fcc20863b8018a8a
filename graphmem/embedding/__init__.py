"""Text to vectors."""

from graphmem.embedding.models import DEFAULT_MODEL, SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder

__all__ = ["DEFAULT_MODEL", "Embedder", "SentenceTransformerEmbedder"]
