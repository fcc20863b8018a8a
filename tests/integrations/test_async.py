"""AsyncMemory is Memory, off the event loop."""

import asyncio
import inspect
import socket
import threading

import pytest

from graphmem import AsyncMemory, Extraction, Memory, NotFoundError, ServerError


def test_it_has_every_method_with_the_same_signature():
    public = {name for name in vars(Memory) if not name.startswith("_")}
    assert {name for name in vars(AsyncMemory) if not name.startswith("_")} == public
    for name in ["__init__", *(public - {"namespace"})]:
        ours, theirs = (inspect.signature(getattr(kind, name)) for kind in (AsyncMemory, Memory))
        assert ours.parameters == theirs.parameters, name
        assert inspect.iscoroutinefunction(getattr(AsyncMemory, name)) != (
            name in ("__init__", "for_namespace")
        )


def test_concurrent_calls_and_namespaces(server, namespace):
    async def scenario():
        async with AsyncMemory(namespace) as memory:
            other = memory.for_namespace(f"{namespace}-other")
            await asyncio.gather(
                memory.add_fact("Bo", "lives_in", "Riga", valid_from="2025-01-01"),
                memory.add_fact("Bo", "lives_in", "Bern", valid_from="2021-01-01"),
                other.add_fact("Bo", "lives_in", "Lima"),
            )
            assert [fact.object for fact in await other.facts()] == ["Lima"]
            await other.close()
            assert [hit.fact.object for hit in await memory.search("Where does Bo live?")] == ["Riga"]
            with pytest.raises(NotFoundError):
                await memory.get("nothing")
        with pytest.raises(ServerError, match="closed"):
            await memory.facts()

    asyncio.run(scenario())


def test_the_loop_runs_while_a_call_is_stuck(server, namespace):
    entered, released = threading.Event(), threading.Event()

    class Stuck:
        def extract(self, messages, context):
            entered.set()
            assert released.wait(120), "only the event loop releases this"
            return [Extraction() for _ in messages]

    async def scenario():
        async with AsyncMemory(namespace, extractor=Stuck()) as memory:
            adding = asyncio.create_task(memory.add("Hello there."))
            while not (entered.is_set() or adding.done()):
                await asyncio.sleep(0.01)
            assert await memory.episodes() == []
            released.set()
            assert (await adding).episodes[0].text == "Hello there."

    asyncio.run(scenario())


def test_it_connects_only_when_awaited():
    async def scenario(memory):
        with pytest.raises(ServerError, match="Cannot reach"):
            await memory.stats()
        await memory.close()

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        memory = AsyncMemory("ana", uri=f"bolt://127.0.0.1:{deaf.getsockname()[1]}")
        assert memory.for_namespace("bo").namespace == "bo"
        asyncio.run(scenario(memory))


def test_a_subscription_loses_nothing_to_a_cancelled_wait(server, namespace):
    async def scenario():
        async with AsyncMemory(namespace) as memory, await memory.subscribe("Bo lives in Riga") as news:
            assert await news.get(0) is None
            await memory.add_fact("Bo", "lives_in", "Riga")
            waiting = asyncio.create_task(news.get())
            await asyncio.sleep(0)
            waiting.cancel()
            assert (await news.get(60)).fact.object == "Riga"
            news.close()
            assert [hit async for hit in news] == []

    asyncio.run(scenario())
