"""Reading and linking with a language model."""

from graphmem_extraction.llm.errors import LLMError
from graphmem_extraction.llm.extractor import LLMExtractor
from graphmem_extraction.llm.usage import LLMUsage

__all__ = ["LLMError", "LLMExtractor", "LLMUsage"]
