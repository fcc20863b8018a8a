"""An agent of the OpenAI Agents SDK that remembers its user from one run to the next.

pip install openai-agents
OPENAI_API_KEY=... python examples/openai_agents_chat.py ana
"""

import asyncio
import sys
from uuid import uuid4

from agents import Agent, Model, RunConfig, Runner

from graphmem import Memory
from graphmem.integrations.openai_agents import AgentMemory


async def main(user: str = "example-chat", model: Model | str | None = None) -> None:
    with Memory(user) as memory:
        chat = AgentMemory(memory, session=uuid4().hex)
        agent = Agent("Helper", instructions="You are a helpful assistant.", model=model, tools=chat.tools())
        # A trace would send the memories to OpenAI whatever the model.
        config = RunConfig(call_model_input_filter=chat.add_context, tracing_disabled=True)
        history = []
        for message in filter(None, map(str.strip, sys.stdin)):
            history.append({"role": "user", "content": message})
            result = await Runner.run(agent, history, run_config=config)
            await chat.store(history, result)
            history = result.to_input_list()
            print(result.final_output)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:3]))
