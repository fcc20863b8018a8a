"""Long-term memory for AI agents: what is true now, what was true then, and what has stopped mattering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphmem.embedding import Embedder, SentenceTransformerEmbedder
from graphmem.errors import (
    ConflictError,
    EmbeddingError,
    ExtractionError,
    FormatError,
    GraphMemError,
    HeldError,
    InvalidInputError,
    NotFoundError,
    ServerError,
    UnavailableError,
)

if TYPE_CHECKING:
    from graphmem_extraction.llm import LLMExtractor

    from graphmem.memory import Memory
    from graphmem.models import (
        AddResult,
        ChangeReport,
        CheckReport,
        ConsolidationReport,
        Counts,
        Episode,
        ErasureReport,
        Explanation,
        Fact,
        Hit,
        Stats,
        TickReport,
    )
    from graphmem.settings import Policy, Schema, Settings
    from graphmem_extraction.protocol import Claim, Context, Extraction, Extractor, KnownFact, Message
    from graphmem_extraction.spacy_extractor import SpacyExtractor
    from graphmem_extraction.vocabulary import Predicate

__all__ = [
    "AddResult",
    "ChangeReport",
    "CheckReport",
    "Claim",
    "ConflictError",
    "ConsolidationReport",
    "Context",
    "Counts",
    "Embedder",
    "EmbeddingError",
    "Episode",
    "ErasureReport",
    "Explanation",
    "Extraction",
    "ExtractionError",
    "Extractor",
    "Fact",
    "FormatError",
    "GraphMemError",
    "HeldError",
    "Hit",
    "InvalidInputError",
    "KnownFact",
    "LLMExtractor",
    "Memory",
    "Message",
    "NotFoundError",
    "Policy",
    "Predicate",
    "Schema",
    "SentenceTransformerEmbedder",
    "ServerError",
    "Settings",
    "SpacyExtractor",
    "Stats",
    "TickReport",
    "UnavailableError",
]

# Searched in this order on a name's first use, lightest first, which keeps `import graphmem` quick.
_MODULES = (
    "graphmem.models",
    "graphmem.settings",
    "graphmem_extraction.protocol",
    "graphmem.memory",
    "graphmem_extraction.spacy_extractor",
    "graphmem_extraction.llm",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'graphmem' has no attribute {name!r}")
        module = next(module for module in map(import_module, _MODULES) if hasattr(module, name))
        return globals().setdefault(name, getattr(module, name))

    def __dir__() -> list[str]:
        return __all__
