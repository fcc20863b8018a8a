"""Repeats one kind of write and a search until told to stop, and prints each acknowledged number."""

import itertools
import json
import logging
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graphmem import Claim, Extraction, Memory


class Words:
    """Reads "subject predicate object", which spares each worker the network."""

    def extract(self, messages, context):
        triples = (
            dict(zip(("subject", "predicate", "object"), m.text.split(), strict=True)) for m in messages
        )
        return [Extraction(claims=(Claim(**triple),)) for triple in triples]


def add(memory, n, folder):
    memory.add([{"role": "user", "content": f"Ana {verb} x{n}"} for verb in ("lives_in", "owns")])


def tick(memory, n, folder):
    memory.add_facts({"subject": f"s{n}", "predicate": "owns", "object": f"hat {k}"} for k in range(5))
    advance()
    memory.decay_tick()


def consolidate(memory, n, folder):
    memory.add([{"role": "user", "content": f"Ana owns x{n}"}] * 3)
    advance()
    memory.consolidate()


def erase(memory, n, folder):
    secret = memory.add(f"Ana lives_in secret{n}x").episodes[0]
    later = memory.add(f"Ana lives_in x{n}").episodes[0]
    memory.forget(secret.id)
    memory.forget(later.id)


def load(memory, n, folder):
    path = folder / f"{n}.jsonl"
    path.write_text(
        "".join(json.dumps({"role": "user", "content": f"s{n} owns x{k}"}) + "\n" for k in range(5))
    )
    memory.import_file(path)


def search(memory):
    for each in (memory, memory.for_namespace(f"{memory.namespace}-empty")):
        each.search("What does Ana own?", reinforce=False)


def refuse_failed_index(record):
    """The search would go on without it. Slowness is no failure here, where the server is being killed."""
    message = record.getMessage()
    assert "search index" not in message or "no answer" in message, message
    return True


now = [datetime(2026, 1, 1, tzinfo=UTC)]


def advance():
    now[0] += timedelta(days=400)


if __name__ == "__main__":
    kind, namespace, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    logging.getLogger("graphmem").addFilter(refuse_failed_index)
    with Memory(namespace, extractor=Words(), clock=lambda: now[0]) as opened:
        for number in itertools.takewhile(lambda _: not (folder / "stop").exists(), itertools.count()):
            globals()[kind](opened, number, folder)
            print(number, flush=True)
            search(opened)
