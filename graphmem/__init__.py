"""Long-term memory for AI agents: what is true now, what was true then, and what has stopped mattering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphmem.embedding.models import SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder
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
    from graphmem.client import warm_local_server
    from graphmem.core.identity import digest
    from graphmem.core.protocol import Claim, Context, Extraction, Extractor, KnownFact, Lookup, Message
    from graphmem.core.results import (
        AddResult,
        ChangeReport,
        CheckReport,
        ConsolidationReport,
        Counts,
        DatabaseTickReport,
        Episode,
        ErasureReport,
        Explanation,
        Fact,
        Grounds,
        Hit,
        RefineReport,
        RereadReport,
        Stats,
        Testimony,
        TickReport,
    )
    from graphmem.core.settings import Policy, Schema, Settings
    from graphmem.core.vocabulary import NOTED, Predicate, Vocabulary
    from graphmem.embedding.batching import BatchingEmbedder
    from graphmem.erasure.everywhere import DatabaseErasureReport
    from graphmem.integrations.async_memory import AsyncMemory
    from graphmem.integrations.async_subscription import AsyncSubscription
    from graphmem.integrations.langgraph import LangGraphStore as LangGraphStore
    from graphmem.integrations.tools import MemoryTools
    from graphmem.integrations.upkeep import Upkeep
    from graphmem.keys import Keys, NewKey
    from graphmem.listing.about import About
    from graphmem.listing.doubts import Doubt
    from graphmem.memory import Memory
    from graphmem.prompt.quotes import Ending
    from graphmem.prompt.results import Line, Thread
    from graphmem.prompt.sections import Profile
    from graphmem.search.reranking import CrossEncoderReranker, Reranker
    from graphmem.search.subscription import Subscription
    from graphmem.store.keys import Key
    from graphmem.store.user_cypher import CypherResult
    from graphmem.transfer.reports import ExportReport, ImportReport
    from graphmem_extraction.extractor import SpacyExtractor
    from graphmem_extraction.llm import LLMError, LLMExtractor, LLMUsage

# LangGraphStore is public too. It needs an extra, so `import *` leaves it out.
__all__ = [
    "NOTED",
    "About",
    "AddResult",
    "AsyncMemory",
    "AsyncSubscription",
    "BatchingEmbedder",
    "ChangeReport",
    "CheckReport",
    "Claim",
    "ConflictError",
    "ConsolidationReport",
    "Context",
    "Counts",
    "CrossEncoderReranker",
    "CypherResult",
    "DatabaseErasureReport",
    "DatabaseTickReport",
    "Doubt",
    "Embedder",
    "EmbeddingError",
    "Ending",
    "Episode",
    "ErasureReport",
    "Explanation",
    "ExportReport",
    "Extraction",
    "ExtractionError",
    "Extractor",
    "Fact",
    "FormatError",
    "GraphMemError",
    "Grounds",
    "HeldError",
    "Hit",
    "ImportReport",
    "InvalidInputError",
    "Key",
    "Keys",
    "KnownFact",
    "LLMError",
    "LLMExtractor",
    "LLMUsage",
    "Line",
    "Lookup",
    "Memory",
    "MemoryTools",
    "Message",
    "NewKey",
    "NotFoundError",
    "Policy",
    "Predicate",
    "Profile",
    "RefineReport",
    "Reranker",
    "RereadReport",
    "Schema",
    "SentenceTransformerEmbedder",
    "ServerError",
    "Settings",
    "SpacyExtractor",
    "Stats",
    "Subscription",
    "Testimony",
    "Thread",
    "TickReport",
    "UnavailableError",
    "Upkeep",
    "Vocabulary",
    "digest",
    "warm_local_server",
]

# Each module is imported on the first use of one of its names, which keeps `import graphmem` quick.
# The results that are not listed are in graphmem.core.results.
_MODULES = {
    "graphmem.search.reranking": ("CrossEncoderReranker", "Reranker"),
    "graphmem.prompt.quotes": ("Ending",),
    "graphmem.prompt.results": ("Line", "Thread"),
    "graphmem.prompt.sections": ("Profile",),
    "graphmem.listing.about": ("About",),
    "graphmem.listing.doubts": ("Doubt",),
    "graphmem.client": ("warm_local_server",),
    "graphmem.core.identity": ("digest",),
    "graphmem.integrations.async_memory": ("AsyncMemory",),
    "graphmem.integrations.async_subscription": ("AsyncSubscription",),
    "graphmem.integrations.langgraph": ("LangGraphStore",),
    "graphmem.integrations.tools": ("MemoryTools",),
    "graphmem.integrations.upkeep": ("Upkeep",),
    "graphmem.embedding.batching": ("BatchingEmbedder",),
    "graphmem.erasure.everywhere": ("DatabaseErasureReport",),
    "graphmem.keys": ("Keys", "NewKey"),
    "graphmem.store.keys": ("Key",),
    "graphmem.memory": ("Memory",),
    "graphmem.store.user_cypher": ("CypherResult",),
    "graphmem.search.subscription": ("Subscription",),
    "graphmem.core.settings": ("Policy", "Schema", "Settings"),
    "graphmem.transfer.reports": ("ExportReport", "ImportReport"),
    "graphmem_extraction.llm": ("LLMError", "LLMExtractor", "LLMUsage"),
    "graphmem.core.protocol": (
        "Claim",
        "Context",
        "Extraction",
        "Extractor",
        "KnownFact",
        "Lookup",
        "Message",
    ),
    "graphmem_extraction.extractor": ("SpacyExtractor",),
    "graphmem.core.vocabulary": ("NOTED", "Predicate", "Vocabulary"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in (*__all__, "LangGraphStore"):
            raise AttributeError(f"module 'graphmem' has no attribute {name!r}")
        module = next(
            (module for module, names in _MODULES.items() if name in names), "graphmem.core.results"
        )
        return globals().setdefault(name, getattr(import_module(module), name))

    def __dir__() -> list[str]:
        return __all__
