"""The speed of search and of `add_many`, each as a ratio to something timed in the same run.

python benchmarks/retrieval_speed.py DATA WORK [--peers PYTHON]

DATA holds the folder locomo. WORK keeps a loaded Neo4j of each size, so only the first run loads them.
PYTHON is that of an environment with benchmarks/peers/requirements.txt. The sides take turns.
"""

import argparse
import json
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import retrieval_world as world
from retrieval_data import TOP, locomo
from retrieval_servers import FEW, NOW, graphiti_with, graphmem_with, server

from graphmem import Context, Memory, Message, SentenceTransformerEmbedder, SpacyExtractor, Vocabulary
from graphmem.inputs import OPEN
from graphmem.search.fetch.tries import fetch
from graphmem.search.parse import parse
from graphmem.search.request import Request
from graphmem.store.connection import wire_vector
from graphmem.store.passages import passages

# A fresh JVM needs about this many calls to compile what it runs.
WARM_UP = 1500
WARM_UP_SECONDS = 20
ASKED = 200
ROUND = 10
BARE = """CYPHER 25 MATCH ()-[f:FACT]->() SEARCH f IN (VECTOR INDEX graphmem_fact_vector FOR $vector
WHERE f.space = $space AND f.position <= $now AND f.valid_to > $now AND f.archived = false LIMIT 50)
SCORE AS score RETURN f.id AS id, f.text AS text, score"""
CURRENT = """MATCH ()-[f:FACT]->() WHERE f.space = $space AND f.id IS NOT NULL AND f.valid_to = $open
RETURN f.id AS id, f.text AS text"""


def timed(call):
    def seconds(question):
        start = time.perf_counter()
        call(question)
        return time.perf_counter() - start

    return seconds


def searching(memory):
    return timed(lambda question: memory.search(question, TOP, reinforce=False))


def bare(memory, embedder):
    space = memory._space

    def query(question):
        parameters = {"vector": wire_vector(embedder.embed_query(question)), "space": space.key, "now": NOW}
        return space.runtime.connection.run_text(BARE, parameters, write=False)

    return timed(query)


def medians(sides, embedder, asked=ASKED):
    """Each side is a call that gives its seconds, and its questions. Those after `ASKED` warm it up."""
    for seconds, questions in sides.values():
        for question in questions:
            embedder.embed_query(question)
        deadline, others = time.monotonic() + WARM_UP_SECONDS, questions[ASKED:] or questions
        for number in range(WARM_UP):
            if time.monotonic() < deadline:
                seconds(others[number % len(others)])
    times = {name: [] for name in sides}
    for start in range(0, asked, ROUND):
        for name, (seconds, questions) in sides.items():
            times[name] += [seconds(questions[n % len(questions)]) for n in range(start, start + ROUND)]
    return {name: 1000 * statistics.median(each) for name, each in times.items()}


def questions(size):
    return world.questions(world.facts(min(size, world.REAL)), ASKED + 100)


def nearest_found(memory, size, embedder):
    """The mean share of the exact 10 nearest current facts that are among a search's candidates."""
    stated = world.facts(size)
    vectors = dict(zip(map(world.sentence, stated), world.vectors(stated, embedder), strict=True))
    space = memory._space
    rows = space.runtime.connection.run_text(CURRENT, {"space": space.key, "open": OPEN}, write=False)
    current = [row for row in rows if row["text"] in vectors]
    matrix, shares = np.array([vectors[row["text"]] for row in current]), []
    for question in questions(size)[:ASKED]:
        found = next(fetch(parse(space, Request.of(question, TOP)))).candidates.facts
        nearest = np.argpartition(-(matrix @ embedder.embed_query(question)), TOP)[:TOP]
        shares.append(np.mean([current[row]["id"] in found for row in nearest]))
    return float(np.mean(shares))


def at_size(size, work, embedder, python):
    """Against Graphiti, and at the largest size against the bare query and a server with five facts too."""
    with ExitStack() as stack:
        memory, asked = stack.enter_context(graphmem_with(size, work, embedder)), questions(size)
        sides, figures = {"graphmem": (searching(memory), asked)}, {}
        if size == 100_000:
            alone = stack.enter_context(graphmem_with(0, work, embedder))
            about_few = [f"What about {fact['subject']}, who {fact['predicate']}?" for fact in FEW]
            about_few = [each.replace("_", " ") for each in about_few]
            others = {
                "bare query": (bare(memory, embedder), asked),
                "5 beside": (searching(memory.for_namespace("few")), about_few),
                "5 alone": (searching(alone.for_namespace("few")), about_few),
            }
            figures = medians({"search": sides["graphmem"]} | others, embedder)
            figures["nearest found"] = nearest_found(memory, size, embedder)
        if python:
            peer = stack.enter_context(graphiti_with(size, work, embedder, python))
            sides["Graphiti"] = lambda text: peer.call("search", text, embedder.embed_query(text))[0], asked
        # Graphiti's time grows with the size, so it is asked less.
        return figures | medians(sides, embedder, min(ASKED, max(3 * ROUND, 1_000_000 // size)))


def growth(work, embedder):
    with graphmem_with(2000, work, embedder) as small, graphmem_with(20_000, work, embedder) as large:
        sides = {
            "2,000": (searching(small), questions(2000)),
            "20,000": (searching(large), questions(20_000)),
        }
        return medians(sides, embedder)


def adding(corpora):
    """Seconds for `add_many`, and for the extractor and the embedder alone. The first chat is a warm-up."""
    embedder = SentenceTransformerEmbedder()

    def models(corpus):
        messages = [Message(text=each["content"], **each) for each in corpus.messages]
        SpacyExtractor().extract(messages, Context(Vocabulary()))
        embedder.embed_documents(
            [t for each in corpus.messages for t in passages(each["speaker"], each["content"])]
        )

    with (
        tempfile.TemporaryDirectory() as home,
        server(Path(home)) as address,
        Memory(uri=address.uri, auth=(address.username, address.password)) as memory,
    ):
        add = timed(lambda corpus: memory.for_namespace(corpus.name).add_many(corpus.messages))
        times = [(add(corpus), timed(models)(corpus)) for corpus in corpora][1:]
    turns = sum(len(corpus.messages) for corpus in corpora[1:])
    return {
        "add_many": sum(each for each, _ in times),
        "models": sum(each for _, each in times),
        "turns": turns,
    }


def report(figures):
    def row(title, part, one, other, unit="ms"):
        if {one, other} <= figures.get(part, {}).keys():
            first, second = figures[part][one], figures[part][other]
            print(f"| {title} | {first:,.1f} {unit} | {second:,.1f} {unit} | {first / second:.2f} |")

    print("\n| | First | Second | Ratio |\n|---|---|---|---|")
    for size in (1000, 10_000, 100_000):
        row(f"Graphiti against graphmem, {size:,} facts", str(size), "Graphiti", "graphmem")
    row("Search against the bare index query, 100,000 facts", "100000", "search", "bare query")
    row("20,000 facts against 2,000", "growth", "20,000", "2,000")
    row("5 facts beside 100,000 against 5 alone", "100000", "5 beside", "5 alone")
    row("`add_many` against the extractor and the embedder", "adding", "add_many", "models", "s")
    if "100000" in figures:
        print(f"\nExact 10 nearest among the candidates at 100,000: {figures['100000']['nearest found']:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parts = ["1000", "10000", "100000", "growth", "adding"]
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    embedder = world.RememberingEmbedder(work / "vectors.sqlite")
    figures = {}
    for part in arguments.only:
        if part == "adding":
            figures[part] = adding(list(locomo(arguments.data / "locomo")))
        elif part == "growth":
            figures[part] = growth(work, embedder)
        else:
            figures[part] = at_size(int(part), work, embedder, arguments.peers)
    kept = work / "speed.json"
    kept.write_text(json.dumps((json.loads(kept.read_text()) if kept.exists() else {}) | figures, indent=1))
    report(figures)


if __name__ == "__main__":
    main()
