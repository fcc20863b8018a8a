"""Reading with a language model."""

from graphmem_extraction.llm.extractor import LLMError, LLMExtractor

__all__ = ["LLMError", "LLMExtractor"]
