"""The OpenAI Agents SDK and Pydantic AI, each the real library with a scripted model."""

import asyncio
import io
import runpy
import sys
from pathlib import Path

import pytest
from agents import Agent as SdkAgent
from agents import RunConfig, Runner
from agents.testing import ScriptedModel, assistant_message, function_call
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRequest, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel

from graphmem.integrations.openai_agents import AgentMemory
from graphmem.integrations.pydantic_ai import MemoryCapability

EXAMPLES = Path(__file__).parents[2] / "examples"
TURNS = [
    ("user", "I live in Porto."),
    ("assistant", "Noted."),
    ("user", "Where do I live?"),
    ("assistant", "There."),
    ("user", "Thanks."),
    ("assistant", "Bye."),
]


class Town(BaseModel):
    name: str


@pytest.fixture
def chat(server, namespace, monkeypatch):
    """Two runs of an example, so that the second knows of the first only through the memory."""

    def run(name, model):
        for typed in ("I live in Porto.\n", "Where do I live?\nThanks.\n"):
            monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
            asyncio.run(runpy.run_path(str(EXAMPLES / name))["main"](namespace, model))

    return run


def stored(memory):
    return [(each.speaker, each.text) for each in memory.episodes()]


def test_the_openai_agents_example(chat, memory):
    recall = function_call("recall", {"query": "Where do I live?"}, call_id="c1")
    noted, there, bye = (assistant_message(text) for _, text in TURNS[1::2])
    model = ScriptedModel([[noted], [recall], [there], [bye]])
    chat("openai_agents_chat.py", model)

    first, asked, answered, _ = model.calls
    assert first.system_instructions == "You are a helpful assistant."
    assert all("I live in Porto." in each.system_instructions for each in (asked, answered))
    assert "Porto" in answered.input[-1]["output"]
    assert stored(memory) == TURNS


def test_the_pydantic_ai_example(chat, memory):
    noted, there, bye = (TextPart(text) for _, text in TURNS[1::2])
    steps, calls = iter([noted, ToolCallPart("recall", {"query": "Where do I live?"}), there, bye]), []

    def answer(messages, info):
        calls.append((info.instructions, messages[-1].parts[-1].content))
        return ModelResponse([next(steps)])

    chat("pydantic_ai_chat.py", FunctionModel(answer))

    first, asked, answered, _ = calls
    assert first[0] == "You are a helpful assistant."
    assert all("I live in Porto." in each for each in (asked[0], *answered))
    assert stored(memory) == TURNS


def test_a_streamed_run_of_the_agents_sdk_with_a_typed_output(scripted):
    async def run():
        chat = AgentMemory(scripted, speaker="Ana")
        agent = SdkAgent(
            "A", model=ScriptedModel([[assistant_message('{"name": "Graz"}')]]), output_type=Town
        )
        config = RunConfig(call_model_input_filter=chat.add_context, tracing_disabled=True)
        result = Runner.run_streamed(agent, "Pick a town.", run_config=config)
        async for _ in result.stream_events():
            pass
        await chat.store("Pick a town.", result)

    asyncio.run(run())
    assert stored(scripted) == [("Ana", "Pick a town."), ("assistant", '{"name":"Graz"}')]


def test_a_streamed_run_of_pydantic_ai_whose_prompt_ends_the_history(scripted):
    history = [
        ModelRequest.user_text_prompt("Hello."),
        ModelResponse([TextPart("Hi.")]),
        ModelRequest.user_text_prompt("Pick a town."),
    ]

    async def run():
        agent = Agent(TestModel(custom_output_args={"name": "Graz"}), output_type=Town)
        capability = MemoryCapability(scripted, speaker="Ana", tools=False)
        async with agent.run_stream(message_history=history, capabilities=[capability]) as result:
            await result.get_output()

    asyncio.run(run())
    assert stored(scripted) == [("Ana", "Pick a town."), ("assistant", '{"name":"Graz"}')]
