"""A floor on the quality of search, on lives that neither the scorer nor the reranker was trained on."""

import json
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

import pytest

from graphmem import CrossEncoderReranker, Memory

LIVES = Path(__file__).parents[2] / "benchmarks" / "data" / "lives" / "lives.jsonl"
UNANSWERED = ("What is my blood type?", "Which telescope do I own?", "Who won the battle of Hastings?")


@pytest.fixture(scope="module")
def lived(server):
    """Each life's memory, and its questions with the values that answer them."""
    found = []
    for life in map(json.loads, LIVES.read_bytes().splitlines()[:5]):
        now = datetime.fromisoformat(life["messages"][-1]["at"]) + timedelta(days=1)
        memory = Memory(f"quality-{life['id']}", clock=lambda now=now: now)
        memory.add_many(
            {
                "content": [{"role": each["role"], "content": each["content"]}],
                "at": each["at"],
                "session": each["session"],
            }
            for each in life["messages"]
        )
        found.append(
            (memory, [(each["question"], each["current"]) for each in life["checks"] if each["current"]])
        )
    yield found
    for memory, _ in found:
        memory.forget_all()
        memory.close()


@pytest.mark.parametrize(
    ("reranker", "first", "within_ten", "silent"),
    [(None, 0.55, 0.87, 0.5), (CrossEncoderReranker(), 0.65, 0.9, 0.8)],
    ids=["plain", "reranked"],
)
def test_answers_come_first_and_a_question_with_none_scores_low(lived, reranker, first, within_ten, silent):
    marks, kept, empty = [], [], []
    for memory, questions in lived:
        for question, values in questions:
            hits = memory.search(question, reinforce=False, reranker=reranker)
            marks.append([any(value.lower() in hit.text.lower() for value in values) for hit in hits])
            kept += [
                hit.score >= memory.answer_score()
                for hit, right in zip(hits, marks[-1], strict=True)
                if right
            ][:1]
        empty += [
            not memory.search(question, reinforce=False, reranker=reranker, min_score=memory.answer_score())
            for question in UNANSWERED
        ]

    assert mean(each[0] for each in marks) >= first
    assert mean(map(any, marks)) >= within_ten
    assert mean(kept) >= 0.85
    assert mean(empty) >= silent
