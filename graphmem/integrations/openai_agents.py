"""Memory for the OpenAI Agents SDK."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import Any

from agents import FunctionTool, Tool, TResponseInputItem
from agents.result import RunResultBase
from agents.run import CallModelData, ModelInputData

from graphmem import AddResult, Memory
from graphmem.integrations.turns import TurnMemory


class AgentMemory:
    """One conversation's memory. Making one does no I/O."""

    def __init__(
        self, memory: Memory, *, session: str | None = None, speaker: str = "user", max_tokens: int = 2000
    ) -> None:
        self._turns, self._session = TurnMemory(memory, speaker, max_tokens), session

    def tools(self) -> list[Tool]:
        """For `Agent(tools=...)`."""
        return [self._tool(**schema) for schema in self._turns.schemas()]

    def _tool(self, name: str, description: str, input_schema: dict[str, Any]) -> Tool:
        async def invoke(context: object, arguments: str) -> str:
            return await self._turns.call(name, arguments or "{}")

        return FunctionTool(name, description, input_schema, invoke, strict_json_schema=False)

    async def add_context(self, call: CallModelData[Any]) -> ModelInputData:
        """For `RunConfig(call_model_input_filter=...)`: adds what bears on the user's last message."""
        given = call.model_data
        latest = dropwhile(lambda item: not _is_users(item), reversed(given.input))
        known = await self._turns.context(_said(latest))
        return ModelInputData(given.input, "\n\n".join(filter(None, (given.instructions, known))) or None)

    async def store(self, input: str | Sequence[TResponseInputItem], result: RunResultBase) -> AddResult:
        """Keep a finished run. Of a whole history as `input`, only the user's messages at its end are new."""
        said = [input] if isinstance(input, str) else _said(reversed(input))
        return await self._turns.store(said, result.final_output, self._session)


def _is_users(item: Any) -> bool:
    return isinstance(item, dict) and item.get("role") == "user"


def _said(newest_first: Iterator[Any]) -> list[str]:
    texts: list[str] = []
    for message in reversed(list(takewhile(_is_users, newest_first))):
        content = message["content"]
        texts += [content] if isinstance(content, str) else (part.get("text", "") for part in content)
    return texts
