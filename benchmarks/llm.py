"""A language model beside the default extractor, on a sample of Real text and Lives.

python benchmarks/llm.py FOLDER [--messages 50] [--checks 20] [--modes default both reader linker frugal]

The GRAPHMEM_LLM_ variables name the endpoint, and FOLDER holds `wild/` and `lives/`.
"""

import argparse
import random
import runpy
import sys
import time
from datetime import timedelta
from pathlib import Path

from extraction_data import fresh_memory, instant, lines, share
from lives import has, live

from graphmem import (
    Extraction,
    LLMError,
    LLMExtractor,
    LLMUsage,
    SpacyExtractor,
)
from graphmem_extraction.llm import environment

SAID = instant("2025-06-01")
MODES = {
    "both": {"stages": "both", "frugal": False},
    "reader": {"stages": "reader", "frugal": False},
    "linker": {"stages": "linker", "frugal": False},
    "frugal": {"stages": "both", "frugal": True},
}


class Metered:
    """Times an extractor. A message that the model fails on has no facts, and an outage ends the run."""

    def __init__(self, extractor):
        self.extractor, self.messages, self.seconds, self.failures = extractor, 0, 0.0, 0

    def extract(self, messages, context):
        start = time.perf_counter()
        try:
            return self.extractor.extract(messages, context)
        except LLMError as error:
            if not error.isolated:
                raise SystemExit(str(error)) from None
            print(error, file=sys.stderr)
            self.failures += sum(isinstance(each, LLMError) for each in error.results)
            return [Extraction() if isinstance(each, LLMError) else each for each in error.results]
        finally:
            self.messages += sum(message.role == "user" for message in messages)
            self.seconds += time.perf_counter() - start

    def cost(self):
        usage, count = getattr(self.extractor, "usage", LLMUsage()), self.messages
        return (
            f"{count} messages, {usage.sent} sent in {usage.requests} requests, {self.failures} failed, "
            f"{usage.discarded} claims or links discarded; a message took {usage.prompt_tokens / count:.0f} "
            f"tokens in, {usage.completion_tokens / count:.0f} out and {self.seconds / count:.2f} s"
        )


def shuffled(items):
    """A larger sample extends a smaller one."""
    return random.Random(0).sample(items, len(items))


def real_text(folder, size, extractor):
    """Earlier turns are context, and are not read themselves."""
    right, found = [], []
    matches = runpy.run_path(folder / "wild" / "score.py")["matches"]
    for message in shuffled(lines(folder / "wild" / "labelled.jsonl"))[:size]:
        facts, labels, speaker = facts_of(message, extractor), message["facts"], message["speaker"]
        right += [any(matches(fact, label, speaker) for label in labels) for fact in facts]
        needed = [label for label in labels if label["need"] == "must"]
        found += [any(matches(fact, label, speaker) for fact in facts) for label in needed]
    return f"precision {counted(right)}; recall {counted(found)}"


def facts_of(message, extractor):
    with fresh_memory(SAID, extractor=extractor) as memory:
        for number, turn in enumerate(message["context"]):
            unread = {} if turn["speaker"] == "assistant" else {"facts": []}
            memory.add(turn["text"], speaker=turn["speaker"], at=SAID + timedelta(minutes=number), **unread)
        memory.add(message["text"], speaker=message["speaker"], at=SAID + timedelta(hours=1))
        return memory.facts(include_history=True)


def lives(folder, size, extractor):
    results = [each for life in abridged_lives(folder, size) for each in live(life, extractor=extractor)]
    settled = [right for check, right, _ in results if check["stale"]]
    kept = [right for check, right, _ in results if not check["stale"]]
    return f"settled {counted(settled)}; kept {counted(kept)}"


def abridged_lives(folder, size):
    """Whole lives while `size` checks last, and then one cut to the messages that name its checks' values."""
    for life in shuffled(lines(folder / "lives" / "lives.jsonl")):
        checks = shuffled(life["checks"])[:size]
        size -= len(checks)
        values = [value for check in checks for value in (*check["current"], *check["stale"])]
        if len(checks) == len(life["checks"]):
            yield life
        elif checks:
            yield {"checks": checks, "messages": [m for m in life["messages"] if has(m["content"], values)]}


def counted(results):
    return share(results) if results else "0 of 0"


def compare(folder, messages, checks, modes):
    settings = environment.arguments("GRAPHMEM_LLM")
    if settings is None and modes != ["default"]:
        raise SystemExit("Set GRAPHMEM_LLM_MODEL and GRAPHMEM_LLM_URL.")
    for mode in modes:
        for title, measure, size in (("Real text", real_text, messages), ("Lives", lives, checks)):
            if size:
                meter = Metered(
                    SpacyExtractor() if mode == "default" else LLMExtractor(**settings | MODES[mode])
                )
                print(f"{title}, {mode}: {measure(folder, size, meter)}. {meter.cost()}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--messages", type=int, default=50, help="of Real text")
    parser.add_argument("--checks", type=int, default=20, help="of Lives")
    parser.add_argument("--modes", nargs="+", choices=["default", *MODES], default=["default", "both"])
    arguments = parser.parse_args()
    compare(arguments.folder, arguments.messages, arguments.checks, arguments.modes)
