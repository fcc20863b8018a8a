"""Every Python example in the docs runs: those of a page in order, as one program, on an empty database.

One that cannot run unattended has `<!-- not run: REASON -->` on the line above, and is only compiled.
"""

import ast
import asyncio
import inspect
import io
import json
import re
import sys
import threading
import zipfile
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from graphmem import AsyncSubscription, Context, Memory, Message, SpacyExtractor, Subscription, Vocabulary

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^(<!-- not run: .+ -->\n)?```python\n((?s:.*?))^```", re.MULTILINE)
# The comment lines right below a `print` are its output.
SHOWN = re.compile(r"^ *print\(.*\n((?:# .*\n)+)", re.MULTILINE)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```python" in page.read_text("utf-8")
]


def examples(page):
    """Compiled with the page's own line numbers, so that a failure points into it."""
    text = page.read_text("utf-8")
    for found in EXAMPLE.finditer(text):
        source = "\n" * text.count("\n", 0, found.start(2)) + found[2]
        code = compile(source, str(page), "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if not found[1]:
            yield code, source


def chat_client():
    """An OpenAI client whose model calls the first tool that takes a query."""

    def create(model, messages, tools=()):
        names = [
            each["function"]["name"]
            for each in tools
            if "query" in each["function"]["parameters"]["properties"]
        ]
        calls = [
            SimpleNamespace(id="1", function=SimpleNamespace(name=name, arguments='{"query": "home"}'))
            for name in names[:1]
        ]
        return SimpleNamespace(
            choices=[SimpleNamespace(message=SimpleNamespace(content="Fine.", tool_calls=calls))]
        )

    return SimpleNamespace(chat=SimpleNamespace(completions=SimpleNamespace(create=create)))


def taken_for_granted():
    """What an example may use without making it: the reader has these from elsewhere."""
    said = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["I like figs."]}}
    node = {"id": "m", "message": said | {"id": "m", "create_time": 1.7e9}, "parent": None, "children": []}
    chats = [{"id": "c", "title": "Figs", "current_node": "m", "mapping": {"m": node}}]
    with zipfile.ZipFile("chatgpt-export.zip", "w") as export:
        export.writestr("conversations.json", json.dumps(chats))
    names = {
        "__name__": "__main__",
        "json": json,
        "Path": Path,
        "messages": [{"role": "user", "content": "I live in Porto."}],
        "client": chat_client(),
        "model": "a-model",
        "builder": StateGraph(MessagesState).add_node("idle", lambda state: {}).add_edge(START, "idle"),
        "mem0": SimpleNamespace(get_all=lambda **filters: {"results": []}),
        "memory": Memory("reader"),
    }
    names["memory"].add_facts(
        {"subject": subject, "predicate": predicate, "object": object, "valid_from": "2025-01-01"}
        for subject, predicate, object in (
            ("user", "has_sister", "Lena"),
            ("Lena", "works_at", "Borel"),
            ("Borel", "has_office_in", "Graz"),
        )
    )
    return names


@pytest.fixture
def surroundings(database, tmp_path, monkeypatch):
    """Closes what an example leaves open: a subscription that it loops over soon, and a `Memory` last."""
    monkeypatch.setenv("NEO4J_URI", database.login["uri"])
    monkeypatch.setenv("NEO4J_PASSWORD", database.login["auth"][1])
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.chdir(tmp_path)

    def after(cls, name, step):
        usual = getattr(cls, name)

        def patched(self, *arguments, **options):
            result = usual(self, *arguments, **options)
            step(self)
            return result

        monkeypatch.setattr(cls, name, patched)

    def close_soon(_):
        threading.Timer(2, subscriptions[-1].close).start()

    subscriptions = []
    with ExitStack() as stack:
        after(Memory, "__init__", lambda memory: stack.callback(memory.close))
        after(Subscription, "__init__", subscriptions.append)
        after(Subscription, "__iter__", close_soon)
        after(AsyncSubscription, "__aiter__", close_soon)
        yield taken_for_granted()


def run(code, names):
    if inspect.iscoroutine(outcome := eval(code, names)):
        asyncio.run(outcome)


@pytest.mark.parametrize(
    "page", sorted(Path(__file__).parent.glob("released/*.examples")), ids=lambda page: page.stem
)
def test_the_examples_of_the_last_release_still_run(page, surroundings):
    """What they print may differ, as the changelog says."""
    codes = [code for code, _ in examples(page)]
    assert codes
    for code in codes:
        run(code, surroundings)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, surroundings, capsys):
    for code, source in list(examples(page)):
        run(code, surroundings)
        printed = capsys.readouterr().out.splitlines()
        if shown := re.findall(r"# (.*)", "".join(SHOWN.findall(source))):
            # Facts are listed in the order of their ids, which a page cannot know.
            assert sorted(printed) == sorted(shown)


def test_the_default_extractor_works_when_made_by_hand(server, namespace):
    message = Message(id="1", text="I live in Porto.", at=datetime(2025, 1, 10, tzinfo=UTC))
    (extraction,) = SpacyExtractor().extract([message], Context(Vocabulary()))
    assert [claim.object for claim in extraction.claims] == ["Porto"]
    with Memory(namespace, extractor=SpacyExtractor()) as memory:
        assert [fact.object for fact in memory.add(message.text).added] == ["Porto"]
