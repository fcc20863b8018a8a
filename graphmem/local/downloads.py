"""Everything that a first run fetches."""

from importlib.util import find_spec
from pathlib import Path

from graphmem.local import conda
from graphmem.local.folders import cache_folder
from graphmem.local.jars import Release


def spacy_model() -> str:
    """What to give `spacy.load`: the model's name if it is installed, else its folder in the cache."""
    if find_spec(conda.SPACY_MODEL) is not None:
        return conda.SPACY_MODEL
    return str(conda.spacy_model_folder())


def setup(*, server: bool = True) -> Path:
    """Fetch the models and, with `server`, Java and Neo4j. Returns the cache, which then needs no network."""
    from graphmem.embedding import SentenceTransformerEmbedder

    if server:
        conda.java_program("java")
        Release.read().libraries()
    spacy_model()
    SentenceTransformerEmbedder().embed_query("Is the model complete?")
    return cache_folder()
