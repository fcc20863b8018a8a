"""An agent of Pydantic AI that remembers its user from one run to the next.

pip install pydantic-ai
python examples/pydantic_ai_chat.py ana PROVIDER:MODEL
"""

import asyncio
import sys

from pydantic_ai import Agent
from pydantic_ai.models import Model

from graphmem import Memory
from graphmem.integrations.pydantic_ai import MemoryCapability


async def main(user: str, model: Model | str) -> None:
    with Memory(user) as memory:
        agent = Agent(
            model, instructions="You are a helpful assistant.", capabilities=[MemoryCapability(memory)]
        )
        history = []
        for message in filter(None, map(str.strip, sys.stdin)):
            result = await agent.run(message, message_history=history)
            history = result.all_messages()
            print(result.output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
