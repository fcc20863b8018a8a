import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from graphmem import HeldError, InvalidInputError, LangGraphStore

ANA = ("users", "ana")


@pytest.fixture
def store(memory):
    return LangGraphStore(memory)


class State(TypedDict, total=False):
    user: str
    message: str
    recalled: list[str]


def test_in_a_compiled_graph(store):
    def recall(state: State, *, store: BaseStore) -> State:
        found = store.search(("users", state["user"]), query=state["message"], limit=1)
        return {"recalled": [item.value["text"] for item in found]}

    def remember(state: State, *, store: BaseStore) -> State:
        store.put(("users", state["user"]), state["message"], {"text": state["message"]})
        return {}

    graph = StateGraph(State).add_sequence([recall, remember]).add_edge(START, "recall").compile(store=store)
    for user, message in (("ana", "I live in Porto."), ("ana", "I like figs."), ("bo", "I live in Riga.")):
        graph.invoke({"user": user, "message": message})
    answer = asyncio.run(graph.ainvoke({"user": "ana", "message": "Where do I live?"}))
    assert answer["recalled"] == ["I live in Porto."]
    assert [fact.object for fact in store.memory(ANA).facts("user", "lives_in")] == ["Porto"]


def test_put_replaces_the_episode(store, clock, stored_text):
    store.put(ANA, "home", {"text": "I live in Porto."})
    created = clock.now
    clock.advance(days=1)
    store.put(ANA, "home", {"text": "I live in Graz."})
    item = asyncio.run(store.aget(ANA, "home"))
    assert (item.value, item.created_at, item.updated_at) == ({"text": "I live in Graz."}, created, clock.now)
    assert "porto" not in stored_text(store.memory(ANA).namespace)

    with pytest.raises(InvalidInputError, match="JSON cannot hold"):
        store.put(ANA, "home", {"text": {1, 2}})
    (episode,) = store.memory(ANA).episodes()
    store.memory(ANA).hold(episode.id, "audit")
    with pytest.raises(HeldError):
        store.put(ANA, "home", {"text": "I live in Lima."})
    assert store.get(ANA, "home").value == item.value

    store.memory(ANA).release(episode.id)
    store.delete(ANA, "home")
    assert (store.get(ANA, "home"), store.list_namespaces()) == (None, [])


def test_overlapping_puts_leave_one_value(store):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: store.put(ANA, "count", {"n": n}), range(4)))
    assert len(store.memory(ANA).episodes()) == 1
    assert store.get(ANA, "count").value["n"] in range(4)


def test_it_answers_as_langgraphs_own_store_does(store, memory):
    LangGraphStore(memory.for_namespace(f"{memory.namespace}/users")).put(("other",), "k", {"n": 9})
    own = InMemoryStore()
    for each in (store, own):
        each.put(ANA, "a", {"n": 1, "tags": ["x"], "deep": {"ok": True}})
        each.put(ANA, "b", {"n": 5, "deep": {"ok": False}}, index=False)
        each.put(("users", "anabel"), "a", {"n": 7})
        each.put(("x/y", "50%", "ana"), "", {"n": 0})

    def found(store, prefix, **options):
        return [(item.namespace, item.key, item.value) for item in store.search(prefix, **options)]

    filters = ({"n": {"$gte": 5, "$ne": 7}}, {"tags": ["x"]}, {"deep": {"ok": False}}, {"missing": 1})
    for prefix, options in [
        (ANA, {}),
        ((), {"offset": 1, "limit": 2}),
        *(((), {"filter": f}) for f in filters),
    ]:
        assert found(store, prefix, **options) == found(own, prefix, **options)
    for options in ({}, {"max_depth": 1}, {"suffix": ("ana",)}, {"prefix": ("*", "ana")}, {"offset": 2}):
        assert store.list_namespaces(**options) == own.list_namespaces(**options)
    assert [item.key for item in store.search(ANA, query="n 5")] == ["a"]


def test_only_the_chosen_fields_are_read(memory):
    store = LangGraphStore(memory, fields=["note"])
    store.put(ANA, "k", {"note": "I like figs.", "draft": "I live in Porto."})
    assert [fact.text for fact in store.memory(ANA).facts()] == ["user likes figs"]
    assert store.search(ANA, query="fruit", filter={"draft": "other"}) == []
