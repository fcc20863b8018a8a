"""This release's speed and memory beside an earlier one's, in one run.

python benchmarks/releases.py DATA PYTHON [--only PART ...]

DATA holds the folder locomo. PYTHON is that of an environment with that release and no torch. Each release
has a client process and a Neo4j of its own, with its default models and settings. The two take turns.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import retrieval_world as world
from peers.worker import Worker
from retrieval_data import locomo

FACTS, FEW_FACTS = 5000, 500
WARM_UP, ASKED, ROUND = 200, 200, 10


class Release:
    def __init__(self, python, stack):
        self._python, self._home = python, stack.enter_context(tempfile.TemporaryDirectory())
        self.client = stack.enter_context(self.new_client())
        stack.callback(self.client.call, "server", "stop")
        self.client.call("server", "start")

    def new_client(self):
        return Worker(self._python, "graphmem", self._home)

    def command_seconds(self, *arguments, given=""):
        """NaN if it fails, as in a release that lacks the command."""
        command, environment = [self._python, "-P", *arguments], os.environ | {"GRAPHMEM_HOME": self._home}
        start = time.perf_counter()
        done = subprocess.run(command, input=given.encode(), env=environment, capture_output=True)
        return math.nan if done.returncode else time.perf_counter() - start

    def seconds(self, *call):
        return self.client.call("timed", *call)[0]


def row(title, values, unit):
    new, old = values
    print(f"| {title} | {new:,.2f}{unit} | {old:,.2f}{unit} | {new / old:.2f} |", flush=True)


def in_turns(releases, items, measure, summary=statistics.median):
    """For each release, a summary of what `measure` gives for it and each item."""
    found = [[measure(release, item) for release in releases] for item in items]
    return [summary(column) for column in zip(*found, strict=True)]


def adding_turns(releases, chats):
    def add(release, chat):
        return release.seconds(chat.name, "add_many", chat.messages)

    turns = sum(len(chat.messages) for chat in chats[1:3])
    row(f"`add_many`, {turns:,} turns", in_turns(releases, chats[1:3], add, sum), " s")


def adding_facts(releases, chats):
    def add(count):
        def into(release, namespace):
            return release.seconds(f"{namespace} {count}", "add_facts", world.facts(count))

        return into

    in_turns(releases, ["warm-up"], add(2 * FEW_FACTS))
    few, many = in_turns(releases, "abc", add(FEW_FACTS)), in_turns(releases, "a", add(FACTS))
    row(f"`add_facts`, {FACTS:,}", many, " s")
    row(f"The same, over {FEW_FACTS}", [a / b for a, b in zip(many, few, strict=True)], "x")


def _questions(chat):
    """Of the facts and of the chat, by turns."""
    about_facts = world.questions(world.facts(FACTS), WARM_UP + ASKED)
    of_chat = [each.text for each in chat.questions]
    return [of_chat[n // 2 % len(of_chat)] if n % 2 else text for n, text in enumerate(about_facts)]


def searching(releases, chats):
    def search(release, questions):
        return [release.seconds("main", "search", text) for text in questions]

    def middle(rounds):
        return 1000 * statistics.median(each for times in rounds for each in times)

    in_turns(releases, [world.facts(FACTS)], lambda each, facts: each.seconds("main", "add_facts", facts))
    asked = _questions(chats[0])
    in_turns(releases, [asked[:WARM_UP]], search, middle)
    rounds = [asked[start : start + ROUND] for start in range(WARM_UP, WARM_UP + ASKED, ROUND)]
    row(f"A whole search, {FACTS:,} facts and a chat", in_turns(releases, rounds, search, middle), " ms")


def new_processes(releases, chats):
    def first(call):
        def seconds(release, text):
            with release.new_client() as client:
                return client.call("timed", "main", call, text)[0]

        return seconds

    def peak(release, chat):
        with release.new_client() as client:
            client.call("timed", "peak", "add_many", chat.messages)
            for question in chat.questions[:20]:
                client.call("timed", "peak", "search", question.text)
            return client.call("peak_megabytes")

    said = [f"I moved to {town} last week." for town in ("Graz", "Lund", "Porto", "Delft", "Cork")]
    row("A new process, up to its first `add`", in_turns(releases, said, first("add")), " s")
    asked = _questions(chats[0])[:5]
    row("A new process, up to its first `search`", in_turns(releases, asked, first("search")), " s")
    row("A client's peak memory", in_turns(releases, chats[3:4], peak), " MB")


def commands(releases, chats):
    def over_import(*arguments, given=""):
        def ratio(release, _):
            whole = release.command_seconds("-m", "graphmem.cli", *arguments, "-n", "main", given=given)
            return whole / release.command_seconds("-c", "import neo4j")

        return in_turns(releases, range(9), ratio)

    row("`graphmem search`, over importing the driver", over_import("search", "Who adopted a dog?"), "x")
    started = over_import("hook", "claude-code", given='{"hook_event_name": "SessionStart"}')
    row("The hook at `SessionStart`, over the same", started, "x")


def hindsight(releases, chats):
    def cpu(release, count):
        days = (datetime(2015, 1, 1, tzinfo=UTC) + timedelta(days=n) for n in range(count))
        fact = {"subject": "Ana", "predicate": "lives_in"}
        facts = [fact | {"object": f"Town {n}", "valid_from": day} for n, day in enumerate(days)]
        release.seconds(f"slot {count}", "add_facts", facts)
        call = f"slot {count}", "search", "Where does Ana live?", {"known_at": datetime.now(UTC)}
        return statistics.median(release.client.call("timed", *call)[1] for _ in range(3))

    few, many = in_turns(releases, [200], cpu), in_turns(releases, [2000], cpu)
    row("CPU of `known_at`, 2,000 values over 200", [a / b for a, b in zip(many, few, strict=True)], "x")


def restarting(releases, chats):
    def first_over_warm(release, call, texts):
        first, *later = (release.seconds("main", call, text) for text in texts)
        return first / statistics.median(later[-20:])

    def restart(release):
        release.client.call("server", "stop")
        start = release.client.call("seconds_to_start")
        said = [
            f"I moved to {fact['object']}." for fact in world.facts(1000) if fact["predicate"] == "lives_in"
        ]
        searched = first_over_warm(release, "search", _questions(chats[0])[:60])
        return start, searched, first_over_warm(release, "add", said[:60])

    start, searched, added = zip(*map(restart, releases), strict=True)
    row("The first search after the server starts, over a warm one", searched, "x")
    row("The first `add` after that, over a warm one", added, "x")
    row("Starting the server and connecting", start, " s")


PARTS = {
    each.__name__: each
    for each in (adding_turns, adding_facts, searching, new_processes, commands, hindsight, restarting)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("python")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    arguments = parser.parse_args()
    chats = list(locomo(arguments.data / "locomo"))
    with ExitStack() as stack:
        releases = [Release(python, stack) for python in (sys.executable, arguments.python)]
        for release in releases:
            release.seconds("main", "add_many", chats[0].messages)
        print("| | This release | The earlier | Ratio |\n|---|---|---|---|")
        for name in arguments.only:
            PARTS[name](releases, chats)


if __name__ == "__main__":
    main()
