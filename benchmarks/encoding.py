"""The default embedder against plain `SentenceTransformer.encode`: speed, and evidence recall on LoCoMo.

python benchmarks/encoding.py FOLDER    # a folder with LoCoMo's JSON file in it

The two take turns on the same texts, so a busy machine slows both alike.
"""

import argparse
import json
import re
import statistics
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from graphmem.assets.folders import cache_folder
from graphmem.embedding.models import DEFAULT_MODEL, SentenceTransformerEmbedder

TOP = 10
ROUND = 10  # Questions a turn: torch's threads spin on after a call, which would slow the other's next one.


class Plain:
    """The same model, called as its card shows."""

    def __init__(self):
        from sentence_transformers import SentenceTransformer

        self.model = SentenceTransformer(
            DEFAULT_MODEL, device="cpu", cache_folder=str(cache_folder() / "models")
        )

    def embed_documents(self, texts):
        return self.model.encode([f"passage: {text}" for text in texts], normalize_embeddings=True)

    def embed_query(self, text):
        return self.model.encode(f"query: {text}", normalize_embeddings=True)


def turns_of(sample):
    """Each turn's text by its id, with its speaker and its photo's caption."""
    sessions = [value for value in sample["conversation"].values() if isinstance(value, list)]
    return {
        turn["dia_id"]: f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".strip()
        for session in sessions
        for turn in session
    }


def questions_of(sample):
    """The questions of categories 1 to 4 that name evidence, each with the ids of those turns."""
    asked = [question for question in sample["qa"] if question["category"] <= 4]
    pairs = [(each["question"], set(re.findall(r"D\d+:\d+", " ".join(each["evidence"])))) for each in asked]
    return [(question, evidence) for question, evidence in pairs if evidence]


def timed(seconds, call, argument):
    start = time.perf_counter()
    result = call(argument)
    seconds.append(time.perf_counter() - start)
    return result


def measure(sides, turns, questions):
    """Adds one conversation's times, recalls and vectors to each side's results."""
    ids = np.array(list(turns))
    matrices = [
        timed(results["batch"], each.embed_documents, list(turns.values())) for each, results in sides
    ]
    for documents, (_, results) in zip(matrices, sides, strict=True):
        results["documents"].extend(documents)
    for start in range(0, len(questions), ROUND):
        for documents, (embedder, results) in zip(matrices, sides, strict=True):
            for question, evidence in questions[start : start + ROUND]:
                query = timed(results["query"], embedder.embed_query, question)
                found = set(ids[np.argsort(-(documents * query).sum(axis=1))[:TOP]])
                results["recall"].append(len(found & evidence) / len(evidence))


def report(plain, ours):
    query = [statistics.median(each["query"]) * 1000 for each in (plain, ours)]
    batch = [len(each["documents"]) / sum(each["batch"]) for each in (plain, ours)]
    recall = [statistics.mean(each["recall"]) for each in (plain, ours)]
    cosines = np.sum(np.array(plain["documents"]) * np.array(ours["documents"]), axis=1)
    print(f"{len(plain['documents'])} turns, {len(plain['query'])} questions\n")
    print("| | sentence-transformers | graphmem | |\n|---|---|---|---|")
    print(f"| One query, median ms | {query[0]:.1f} | {query[1]:.1f} | {query[0] / query[1]:.1f}x faster |")
    print(f"| Batch, turns a second | {batch[0]:.0f} | {batch[1]:.0f} | {batch[1] / batch[0]:.1f}x faster |")
    print(f"| Evidence recall at {TOP} | {recall[0]:.4f} | {recall[1]:.4f} | {recall[1] - recall[0]:+.4f} |")
    print(f"\nLowest cosine between the two vectors of a turn: {cosines.min():.6f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--conversations", type=int, help="only the first so many")
    arguments = parser.parse_args()
    samples = [
        each for file in sorted(arguments.folder.glob("*.json")) for each in json.loads(file.read_bytes())
    ]
    if not samples:
        parser.error(f"{arguments.folder} holds no LoCoMo JSON file")
    sides = [(embedder, defaultdict(list)) for embedder in (Plain(), SentenceTransformerEmbedder())]
    for embedder, _ in sides:
        embedder.embed_query("Loading is not timed.")
    for sample in samples[: arguments.conversations]:
        measure(sides, turns_of(sample), questions_of(sample))
    report(*(results for _, results in sides))


if __name__ == "__main__":
    main()
