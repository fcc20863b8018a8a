"""`AsyncMemory`: every call of `Memory`, awaited while it runs in a worker thread."""

import asyncio
import copy
from collections.abc import Callable, Coroutine
from datetime import datetime
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from graphmem import Embedder, Extractor, Memory, Policy, Schema, Subscription, inputs
from graphmem.integrations.async_subscription import AsyncSubscription
from graphmem.integrations.opening import LazyMemory

P = ParamSpec("P")
R = TypeVar("R")


def _threaded(
    method: Callable[Concatenate[Memory, P], R],
) -> Callable[Concatenate["AsyncMemory", P], Coroutine[Any, Any, R]]:
    """The method with its own signature and docstring, as a coroutine."""

    @wraps(method)
    async def call(self: "AsyncMemory", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.to_thread(lambda: method(self._memory.get(), *args, **kwargs))

    return call


def _subscribing(
    method: Callable[Concatenate[Memory, P], Subscription],
) -> Callable[Concatenate[Memory, P], AsyncSubscription]:
    @wraps(method)
    def subscribe(memory: Memory, /, *args: P.args, **kwargs: P.kwargs) -> AsyncSubscription:
        return AsyncSubscription(method(memory, *args, **kwargs))

    return subscribe


class AsyncMemory:
    """`Memory` for asyncio, with the same arguments. It connects at `async with`, or at its first call.

    Cancelling a call stops the wait for it. A write that has begun still happens whole or not at all.
    """

    def __init__(
        self,
        namespace: str = "default",
        *,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        schema: Schema | None = None,
        policy: Policy | None = None,
        extractor: Extractor | None = None,
        refiner: Extractor | None = None,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        self._namespace = inputs.string(namespace, "The namespace")
        self._memory = LazyMemory(
            partial(
                Memory,
                namespace,
                uri=uri,
                auth=auth,
                database=database,
                schema=schema,
                policy=policy,
                extractor=extractor,
                refiner=refiner,
                embedder=embedder,
                clock=clock,
            )
        )

    @property
    def namespace(self) -> str:
        return self._namespace

    def __repr__(self) -> str:
        return f"AsyncMemory({self.namespace!r})"

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(self._memory.get)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Write pending reinforcement. The connections close with the `AsyncMemory` that opened them."""
        await asyncio.to_thread(self._memory.close)

    def for_namespace(self, name: str) -> Self:
        """Another namespace, with this one's connections and arguments. It does no I/O."""
        other = copy.copy(self)
        other._namespace = inputs.string(name, "The namespace")
        other._memory = LazyMemory(lambda: self._memory.get().for_namespace(name))
        return other

    namespaces = _threaded(Memory.namespaces)
    now = _threaded(Memory.now)
    add = _threaded(Memory.add)
    add_many = _threaded(Memory.add_many)
    update = _threaded(Memory.update)
    add_fact = _threaded(Memory.add_fact)
    add_facts = _threaded(Memory.add_facts)
    end_fact = _threaded(Memory.end_fact)
    correct = _threaded(Memory.correct)
    alias = _threaded(Memory.alias)
    merge_entities = _threaded(Memory.merge_entities)
    configure = _threaded(Memory.configure)
    settings = _threaded(Memory.settings)
    answer_score = _threaded(Memory.answer_score)
    search = _threaded(Memory.search)
    context = _threaded(Memory.context)
    threads = _threaded(Memory.threads)
    subscribe = _threaded(_subscribing(Memory.subscribe))
    facts = _threaded(Memory.facts)
    episodes = _threaded(Memory.episodes)
    get = _threaded(Memory.get)
    history = _threaded(Memory.history)
    stats = _threaded(Memory.stats)
    cypher = _threaded(Memory.cypher)
    access = _threaded(Memory.access)
    weaken = _threaded(Memory.weaken)
    pin = _threaded(Memory.pin)
    unpin = _threaded(Memory.unpin)
    hold = _threaded(Memory.hold)
    release = _threaded(Memory.release)
    restore = _threaded(Memory.restore)
    set_goals = _threaded(Memory.set_goals)
    decay_tick = _threaded(Memory.decay_tick)
    decay_tick_if_due = _threaded(Memory.decay_tick_if_due)
    decay_tick_all = _threaded(Memory.decay_tick_all)
    reembed = _threaded(Memory.reembed)
    unalias = _threaded(Memory.unalias)
    why = _threaded(Memory.why)
    about = _threaded(Memory.about)
    profile = _threaded(Memory.profile)
    doubts = _threaded(Memory.doubts)
    accept = _threaded(Memory.accept)
    reject = _threaded(Memory.reject)
    weakest = _threaded(Memory.weakest)
    reread = _threaded(Memory.reread)
    refine = _threaded(Memory.refine)
    consolidate = _threaded(Memory.consolidate)
    forget = _threaded(Memory.forget)
    forget_entity = _threaded(Memory.forget_entity)
    forget_everywhere = _threaded(Memory.forget_everywhere)
    forget_all = _threaded(Memory.forget_all)
    check = _threaded(Memory.check)
    to_networkx = _threaded(Memory.to_networkx)
    export_file = _threaded(Memory.export_file)
    import_file = _threaded(Memory.import_file)
