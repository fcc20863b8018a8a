"""Everything that a first run fetches."""

from pathlib import Path

from graphmem.assets import conda
from graphmem.assets.folders import cache_folder
from graphmem.local.jars import Release


def setup(*, server: bool = True) -> Path:
    """Fetch the models and, with `server`, Java and Neo4j. Returns the cache, which then needs no network."""
    from graphmem.embedding.models import SentenceTransformerEmbedder
    from graphmem.embedding.tuned import word_vectors

    if server:
        conda.java_program("java")
        Release.read().libraries()
    word_vectors()
    SentenceTransformerEmbedder().embed_query("Is the model complete?")
    return cache_folder()
