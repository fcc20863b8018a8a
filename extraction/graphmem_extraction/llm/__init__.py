"""Reading and linking with a language model."""

from graphmem_extraction.llm.consultation import LLMUsage
from graphmem_extraction.llm.errors import LLMError
from graphmem_extraction.llm.extractor import LLMExtractor

__all__ = ["LLMError", "LLMExtractor", "LLMUsage"]
