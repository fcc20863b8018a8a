"""Retrieval quality on public data, with each signal turned off in turn, beside Mem0 and YantrikDB.

python benchmarks/retrieval.py DATA [--peers PYTHON] [--work FOLDER] [--reranker]

DATA holds the folders locomo, factconsolidation and longmemeval; any may be missing. PYTHON is that of an
environment with benchmarks/peers/requirements.txt. It starts a Neo4j of its own, and stops it.
"""

import argparse
import json
import statistics
import sys
import tempfile
import uuid
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

from peers.worker import Worker
from retrieval_data import READERS, TOP
from retrieval_learned import candidates, learned_marks
from retrieval_servers import server
from retrieval_world import RememberingEmbedder

from graphmem import CrossEncoderReranker, Memory
from graphmem.search.asking import Breadth
from graphmem.search.request import Request
from graphmem.search.scores import Weights
from graphmem.search.search import Search
from graphmem.store.passages import passages

SIGNALS = [name for name in asdict(Weights()) if name not in ("chance", "reranker")]
VARIANTS = {f"without {signal}": Weights(**{signal: 0}) for signal in SIGNALS} | {
    "vector alone": Weights(**dict.fromkeys(set(SIGNALS) - {"vector"}, 0))
}
# The cross-encoder is slow, so it gets one question in this many.
RERANKED, RERANKING = 5, ("without the reranker", "with the reranker")
PEERS = {"Mem0": "mem0", "YantrikDB": "yantrikdb"}


def ask_graphmem(memory, question, reranker, lessons):
    """The search as users call it, and then its candidates ranked again under each variant's weights."""
    yield "graphmem", memory.search(question.text, TOP, kind=question.kind, reinforce=False)
    if reranker and question.measure == "Evidence recall":
        for name, used in zip(RERANKING, (None, reranker), strict=True):
            yield name, memory.search(question.text, TOP, kind=question.kind, reinforce=False, reranker=used)
    search = Search(memory._space, Request.of(question.text, TOP, question.kind))
    search.by_index(Breadth.of(TOP))
    if question.measure == "Evidence recall":
        lessons[memory.namespace].append(candidates(search, question))
    for name, weights in VARIANTS.items():
        search.request = replace(search.request, weights=weights)
        yield name, search.hits(search.scored_facts())


def ask_peer(python, peer, episodes, questions, embedder):
    """A peer gets the text that graphmem embeds, and the same vectors."""
    texts = [passages(episode.speaker, episode.text)[0] for episode in episodes]
    vectors = embedder.embed_documents(texts)
    with Worker(python, peer, vectors.shape[1]) as worker:
        worker.call(
            "add", [{"id": e.id, "text": text} for e, text in zip(episodes, texts, strict=True)], vectors
        )
        for question in questions:
            ids = worker.call("search", question.text, embedder.embed_query(question.text))
            yield question, [SimpleNamespace(id=id) for id in ids]


def measure(corpus, address, embedder, python, reranker, marks, lessons):
    with Memory(
        f"{corpus.name}-{uuid.uuid4().hex}",
        uri=address.uri,
        auth=(address.username, address.password),
        schema=corpus.schema,
        embedder=embedder,
        clock=lambda now=corpus.asked_at: now,
    ) as memory:
        episodes = memory.add_many(corpus.messages).episodes
        for number, question in enumerate(corpus.questions):
            for name, hits in ask_graphmem(
                memory, question, None if number % RERANKED else reranker, lessons
            ):
                marks[name][question.measure].append(question.mark(hits))
                if name == "graphmem":
                    marks[corpus.name][question.measure].append(question.mark(hits))
    # Without an LLM the peers have no facts to be asked for.
    if python and (questions := [each for each in corpus.questions if each.kind == "episode"]):
        for name, peer in PEERS.items():
            for question, hits in ask_peer(python, peer, episodes, questions, embedder):
                marks[name][question.measure].append(question.mark(hits))


def report(marks, rows):
    measures = list(marks["graphmem"])
    print("\n| |", " | ".join(f"{each} ({len(marks['graphmem'][each])})" for each in measures), "|")
    print("|---" * (len(measures) + 1) + "|")
    for row in rows:
        cells = (
            f"{statistics.mean(marks[row][each]):.3f}" if marks[row].get(each) else "" for each in measures
        )
        print(f"| {row} |", " | ".join(cells), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--work", type=Path, help="keeps the vectors for the next run, and the figures")
    parser.add_argument(
        "--reranker", action="store_true", help="also with the cross-encoder, which needs torch"
    )
    parser.add_argument("--only", choices=READERS, nargs="+", default=list(READERS))
    arguments = parser.parse_args()
    folders = [name for name in arguments.only if (arguments.data / name).is_dir()]
    corpora = [corpus for name in folders for corpus in READERS[name](arguments.data / name)]
    if not corpora:
        parser.error(f"{arguments.data} holds none of the folders {', '.join(arguments.only)}")

    marks, lessons = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    reranker = CrossEncoderReranker() if arguments.reranker else None
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch) / "home") as address:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        embedder = RememberingEmbedder(work / "vectors.sqlite")
        for corpus in corpora:
            print(f"{corpus.name}: {len(corpus.messages):,} messages", file=sys.stderr)
            measure(corpus, address, embedder, arguments.peers, reranker, marks, lessons)
        if len(lessons) > 1:
            marks["learned weights"]["Evidence recall"] = list(learned_marks(lessons))
        means = {row: {name: statistics.mean(each) for name, each in by.items()} for row, by in marks.items()}
        (work / "quality.json").write_text(json.dumps(means, indent=1))
    rows = ["graphmem", *VARIANTS, "learned weights", *RERANKING, *PEERS]
    report(marks, [row for row in rows if row in marks])
    report(marks, [corpus.name for corpus in corpora])


if __name__ == "__main__":
    main()
