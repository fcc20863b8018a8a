"""What an extractor is handed and what it returns. `graphmem` exports the same names."""

from graphmem.core.protocol import MACHINE_ROLES, Claim, Context, Extraction, Extractor, KnownFact, Message

__all__ = ["MACHINE_ROLES", "Claim", "Context", "Extraction", "Extractor", "KnownFact", "Message"]
