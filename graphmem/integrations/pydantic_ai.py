"""Memory for Pydantic AI."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from pydantic_ai import AgentRunResult, DeferredToolRequests, FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessage, TextContent, UserPromptPart

from graphmem import Memory
from graphmem.integrations.turns import TurnMemory


class MemoryCapability(AbstractCapability[Any]):
    """Adds context to the instructions, offers the tools, and stores each run that finishes.

    With no `session`, it is the run's `conversation_id`.
    """

    def __init__(
        self,
        memory: Memory,
        *,
        session: str | None = None,
        speaker: str = "user",
        max_tokens: int = 2000,
        tools: bool = True,
    ) -> None:
        super().__init__()
        self._turns, self._session, self._has_tools = TurnMemory(memory, speaker, max_tokens), session, tools

    @classmethod
    def get_serialization_name(cls) -> None:
        """An agent's spec cannot hold a `Memory`."""

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        async def known(context: RunContext[Any]) -> str:
            said = _texts(context.prompt) or _said(context.messages)[-1:]
            return await self._turns.context(said)

        return known

    def get_toolset(self) -> FunctionToolset[Any] | None:
        tools = [self._tool(**schema) for schema in self._turns.schemas()]
        return FunctionToolset(tools) if self._has_tools else None

    def _tool(self, name: str, description: str, input_schema: dict[str, Any]) -> Tool[Any]:
        async def call(**arguments: object) -> str:
            return await self._turns.call(name, arguments)

        return Tool.from_schema(call, name, description, input_schema)

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        output = None if isinstance(result.output, DeferredToolRequests) else result.output
        said = _texts(ctx.prompt) or _said(_of_this_run(result.all_messages(), ctx.run_id))
        await self._turns.store(said, output, self._session or ctx.conversation_id)
        return result


def _of_this_run(messages: Sequence[ModelMessage], run_id: str | None) -> list[ModelMessage]:
    """A UI adapter passes no prompt, but a history that ends in it."""
    return [each for each in messages if each.run_id == run_id]


def _said(messages: Sequence[ModelMessage]) -> list[str]:
    parts = (part for message in messages for part in message.parts if isinstance(part, UserPromptPart))
    return [text for part in parts for text in _texts(part.content)]


def _texts(prompt: str | Sequence[object] | None) -> list[str]:
    pieces = [prompt] if isinstance(prompt, str) else prompt or ()
    texts = (each.content if isinstance(each, TextContent) else each for each in pieces)
    return [each for each in texts if isinstance(each, str)]
