"""Long lives after `refine`, with a model that answers through files.

    python benchmarks/refining.py FOLDER [--lives FILE] [--only 0 1] [--usual-server]

A relay on loopback writes each request to FOLDER/requests/NAME.txt, and waits for the reply's JSON in
FOLDER/replies/NAME.json. Whoever answers must see that one request, and nothing else. The lives go side by
side, each with one request open at a time. A name holds its request's hash, so a second run takes up the
replies that are there. FOLDER/facts.jsonl gets 200 facts to judge, each with its messages.

benchmarks/data/long/FORMAT.md defines the measures. Tokens are counted with SmolLM2's tokenizer.
"""

import argparse
import hashlib
import json
import random
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

from data.long import score as scoring
from own_server import medians, own_server
from tokenizers import Tokenizer

from graphmem import LLMExtractor, Memory

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
DAY_SECONDS, JUDGED, TIMED_ADDS = 86_400, 200, 60


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = "\n\n".join(f"[{turn['role']}]\n{turn['content']}" for turn in body["messages"])
        name = f"{body['model']}-{hashlib.sha256(request.encode()).hexdigest()[:8]}"
        reply = self.reply_to(name, request)
        read, written = (len(self.server.tokenizer.encode(each)) for each in (request, reply))
        completion = {
            "id": name,
            "object": "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": [
                {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
            ],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(completion).encode())

    def reply_to(self, name, request):
        """A file that is not JSON yet is still being written."""
        folder = self.server.folder
        (folder / "requests" / f"{name}.txt").write_text(request, "utf-8")
        print(f"Waiting for replies/{name}.json", flush=True)
        while True:
            with suppress(FileNotFoundError, ValueError):
                reply = json.loads((folder / "replies" / f"{name}.json").read_bytes())
                return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
            time.sleep(0.5)

    def log_message(self, *arguments):
        pass


@contextmanager
def relay(folder):
    """Yields its base URL."""
    for part in ("requests", "replies"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.folder, server.tokenizer = folder, Tokenizer.from_pretrained(TOKENIZER)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def refined(number, life, url, login):
    """The life's memory, its clock, and the report."""
    now = Now([None])
    refiner = LLMExtractor(f"life{number}", base_url=url, timeout=DAY_SECONDS, attempts=1)
    memory = scoring.lived(life["messages"], now, refiner=refiner, **login)
    report = memory.refine()
    print(f"Life {number} is refined: {report.counts}, with a backlog of {report.backlog}.", flush=True)
    return memory, now, report


def scored(lives, results):
    """The scorer is handed the refined memories, in place of living the lives again."""
    waiting = iter(results)

    def lived(messages, now):
        memory, clock, _ = next(waiting)
        now[0] = clock[0]
        # From here on the scorer moves the clock.
        clock.follow = now
        return memory

    with patch.object(scoring, "lived", lived):
        return scoring.score(lives)


class Now(list):
    """A clock's one time, until it is told to `follow` another."""

    follow = None

    def __getitem__(self, index):
        return self.follow[index] if self.follow else super().__getitem__(index)


def write_sample(file, results):
    facts = [
        (memory, fact) for memory, _, _ in results for fact in memory.facts() if fact.predicate != "noted"
    ]
    with file.open("w", encoding="utf-8") as out:
        for memory, fact in random.Random(0).sample(facts, min(JUDGED, len(facts))):
            messages = [memory.get(id).text for id in fact.episode_ids]
            print(json.dumps({"fact": fact.text, "messages": messages}, ensure_ascii=False), file=out)


def add_ratio(life, url, login):
    texts = [each["content"] for each in life["messages"] if each["role"] == "user"]
    refiner = LLMExtractor("unused", base_url=url)
    with (
        Memory(uuid.uuid4().hex, **login) as plain,
        Memory(uuid.uuid4().hex, refiner=refiner, **login) as refining,
    ):
        # Each goes first in every other round, since the second finds the text's vectors cached.
        def add(turn, number):
            (plain, refining)[turn].add(texts[number % len(texts)])

        one = medians({turn: partial(add, turn) for turn in (0, 1)}, TIMED_ADDS // 2)
        texts.reverse()
        other = medians({turn: partial(add, turn) for turn in (1, 0)}, TIMED_ADDS // 2)
    return (one[1] + other[1]) / (one[0] + other[0])


def main(folder, file, only, usual_server):
    lives = dict(enumerate(map(json.loads, file.read_bytes().splitlines())))
    lives = {number: lives[number] for number in only or lives}
    server = nullcontext(({}, None)) if usual_server else own_server()
    with server as (login, _), relay(folder) as url:
        with ThreadPoolExecutor(len(lives)) as threads:
            results = list(threads.map(partial(refined, url=url, login=login), lives, lives.values()))
        reports = [report for _, _, report in results]
        problems = [line for each in reports for line in (*each.warnings, *each.failed.values())]
        (folder / "warnings.txt").write_text("\n".join(problems), "utf-8")
        write_sample(folder / "facts.jsonl", results)
        messages = [each for life in lives.values() for each in life["messages"]]
        for who, count in (
            ("any", len(messages)),
            ("a person's", sum(m["role"] == "user" for m in messages)),
        ):
            requests, tokens = (sum(getattr(r, name) for r in reports) for name in ("requests", "tokens"))
            print(
                f"for {who} message: {requests / count:.3f} requests, {tokens / count:.0f} tokens", flush=True
            )
        print(f"discarded or failed: {len(problems)}")
        for name, share in scored(lives.values(), results).items():
            print(f"{name}: {share:.3f}", flush=True)
        ratio = add_ratio(next(iter(lives.values())), url, login)
        print(f"an add with a refiner, over one without: {ratio:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lives", type=Path, default=Path(__file__).parent / "data" / "long" / "long.jsonl")
    parser.add_argument("--only", type=int, nargs="+", help="the lives to take, counted from 0")
    parser.add_argument("--usual-server", action="store_true", help="the one that Memory() opens")
    arguments = parser.parse_args()
    main(arguments.folder, arguments.lives, arguments.only, arguments.usual_server)
