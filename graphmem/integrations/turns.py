"""What an agent framework needs around each turn: context before it, the tools in it, and a write after."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from graphmem import AddResult, Memory, MemoryTools, limits


class TurnMemory:
    """`speaker` is the person who talks to the agent, and `max_tokens` is as in `Memory.context`."""

    def __init__(self, memory: Memory, speaker: str, max_tokens: int) -> None:
        self._tools = MemoryTools(memory, speaker=speaker)
        self._memory, self._speaker, self._max_tokens = memory, speaker, max_tokens

    def schemas(self) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and `input_schema`."""
        return self._tools.schemas("anthropic")

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> str:
        return await asyncio.to_thread(self._tools.call, name, arguments)

    async def context(self, said: Sequence[str]) -> str:
        """For a turn with no words, such as a picture, it is the profile."""
        query = "\n".join(said).strip()[-limits.QUERY_CHARACTERS :] or None
        return await asyncio.to_thread(self._memory.context, query, max_tokens=self._max_tokens)

    async def store(self, said: Sequence[str], output: object, session: str | None) -> AddResult:
        """Tools' results are left out, since those of `recall` would store the memory a second time."""
        if not isinstance(output, str | None):
            output = to_json(output, bytes_mode="base64", serialize_unknown=True).decode()
        turn: list[dict[str, object]] = [
            {"role": "user", "content": list(said)},
            {"role": "assistant", "content": output},
        ]
        return await asyncio.to_thread(self._memory.add, turn, speaker=self._speaker, session=session)
