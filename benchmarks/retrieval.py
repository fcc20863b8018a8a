"""Retrieval quality with and without the reranker, and without each part, beside Mem0 and YantrikDB.

python benchmarks/retrieval.py DATA [--parts] [--peers PYTHON] [--work FOLDER]

DATA holds the folders locomo, beam, lives, factconsolidation and longmemeval; any may be missing. PYTHON is
that of an environment with benchmarks/peers/requirements.txt. It starts a Neo4j of its own, and stops it.
With --work the stored chats are kept for the next run, so empty that folder after changing how they are read.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import answers_data
import retrieval_data
from peers.worker import Worker
from retrieval_data import TOP, Corpus, evidence_question
from retrieval_servers import server
from retrieval_world import RememberingEmbedder

from graphmem import CrossEncoderReranker, Memory
from graphmem.search.features import EVIDENCE, PRIORS
from graphmem.search.fetch.tries import fetch
from graphmem.search.hits import Loader
from graphmem.search.order.rules import order
from graphmem.search.parse import parse
from graphmem.search.request import Request
from graphmem.search.scoring import Scorer, fitted, score
from graphmem.store.passages import passages

PARTS = EVIDENCE | PRIORS
VARIANTS = {
    f"without {part}": Scorer({name: each for name, each in fitted().weights.items() if PARTS[name] != part})
    for part in dict.fromkeys(PARTS.values())
} | {"vector alone": Scorer({"vector": 1})}
PEERS = {"Mem0": "mem0", "YantrikDB": "yantrikdb"}
RERANKER = CrossEncoderReranker()
# These are also marked by their first hit alone.
FIRST_HIT = ("LoCoMo", "BEAM", "Lives")
TIMED = 10


def beam(folder):
    def ids(sources):
        if isinstance(sources, dict | list):
            return {
                id
                for each in (sources.values() if isinstance(sources, dict) else sources)
                for id in ids(each)
            }
        return {str(sources)}

    for chat in answers_data.beam(folder):
        probes = json.loads(
            (folder / chat.name.removeprefix("beam-") / "probing_questions.json").read_bytes()
        )
        evidence = {
            each["question"]: ids(each.get("source_chat_ids", []))
            for kind in probes.values()
            for each in kind
        }
        asked = [
            evidence_question(text, "BEAM", evidence[text]) for text, _, _ in chat.questions if evidence[text]
        ]
        yield Corpus(chat.name, chat.messages, asked)


READERS = retrieval_data.READERS | {"beam": beam}


def ask_graphmem(memory, question, variants):
    """The search as users call it, and then its candidates ranked again by each variant's scorer."""
    for name, reranker in (("graphmem", None), ("with the reranker", RERANKER)):
        yield name, memory.search(question.text, TOP, kind=question.kind, reinforce=False, reranker=reranker)
    if not variants:
        return
    request = Request.of(question.text, TOP, question.kind)
    fetched, loader = next(fetch(parse(memory._space, request))), Loader(request)
    for name, scorer in variants.items():
        found = loader.first(order([score(fetched.candidates, scorer)], scorer), TOP, [fetched])
        yield name, [hit for _, hit in found]


def reranker_cost(memory, questions):
    """A reranked search's median time over a plain one's. Both embed their query."""
    times = {None: [], RERANKER: []}
    for question in questions:
        for reranker, seconds in times.items():
            start = time.perf_counter()
            memory.search(question.text, TOP, reinforce=False, reranker=reranker)
            seconds.append(time.perf_counter() - start)
    return statistics.median(times[RERANKER]) / statistics.median(times[None])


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


def stored(memory, messages):
    """Their episodes. A namespace that an earlier run left half filled is filled anew."""
    if len(episodes := memory.episodes(include_archived=True)) == len(messages):
        return episodes
    memory.forget_all()
    return memory.add_many(messages).episodes


def measure(corpus, address, embedder, arguments):
    """Each row's marks, by the measure."""
    marks = defaultdict(lambda: defaultdict(list))

    def mark(row, question, hits):
        marks[row][question.measure].append(question.mark(hits))
        if question.measure in FIRST_HIT:
            marks[row][f"{question.measure}, first hit"].append(question.mark(hits[:1]))

    options = {
        "uri": address.uri,
        "auth": (address.username, address.password),
        "clock": lambda: corpus.asked_at,
    }
    with Memory(corpus.name, schema=corpus.schema, embedder=embedder, **options) as memory:
        episodes = stored(memory, corpus.messages)
        for question in corpus.questions:
            for name, hits in ask_graphmem(memory, question, VARIANTS if arguments.parts else {}):
                mark(name, question, hits)
    with Memory(memory.namespace, **options) as plain:
        cost = reranker_cost(plain, corpus.questions[:TIMED])
    print(f"{corpus.name}: a reranked search takes {cost:.1f} times a plain one", file=sys.stderr)
    # Without an LLM the peers have no facts to be asked for.
    if arguments.peers and (questions := [each for each in corpus.questions if each.kind == "episode"]):
        for name, peer in PEERS.items():
            for question, hits in ask_peer(arguments.peers, peer, episodes, questions, embedder):
                mark(name, question, hits[:TOP])
    return marks


def joined(by_corpus):
    marks = defaultdict(lambda: defaultdict(list))
    for rows in by_corpus.values():
        for row, measures in rows.items():
            for name, each in measures.items():
                marks[row][name] += each
    return marks


def report(marks):
    measures = list(marks["graphmem"])
    print("\n| |", " | ".join(f"{each} ({len(marks['graphmem'][each])})" for each in measures), "|")
    print("|---" * (len(measures) + 1) + "|")
    for row in marks:
        cells = (
            f"{statistics.mean(marks[row][each]):.3f}" if marks[row].get(each) else "" for each in measures
        )
        print(f"| {row} |", " | ".join(cells), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", action="store_true", help="also without each part of the score")
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--work", type=Path, help="keeps the store and the vectors, and gets the figures")
    parser.add_argument("--only", choices=READERS, nargs="+", default=list(READERS))
    arguments = parser.parse_args()
    folders = [name for name in arguments.only if (arguments.data / name).is_dir()]
    corpora = [corpus for name in folders for corpus in READERS[name](arguments.data / name)]
    if not corpora:
        parser.error(f"{arguments.data} holds none of the folders {', '.join(arguments.only)}")

    with tempfile.TemporaryDirectory() as scratch:
        work, by_corpus = arguments.work or Path(scratch), {}
        work.mkdir(parents=True, exist_ok=True)
        embedder = RememberingEmbedder(work / "vectors.sqlite")
        with server(work / "quality") as address:
            for corpus in corpora:
                print(f"{corpus.name}: {len(corpus.messages):,} messages", file=sys.stderr)
                by_corpus[corpus.name] = measure(corpus, address, embedder, arguments)
                (work / "marks.json").write_text(json.dumps(by_corpus))
        marks = joined(by_corpus)
        means = {row: {name: statistics.mean(each) for name, each in by.items()} for row, by in marks.items()}
        (work / "quality.json").write_text(json.dumps(means, indent=1))
    report(marks)


if __name__ == "__main__":
    main()
