"""Peak memory of import and export, at one size and at ten times that size.

python benchmarks/transfer.py [--facts 1000] [--messages 250]

Each step is a `graphmem` process of its own, with the real models. The data is synthetic, and goes into new
namespaces of the configured database, which are erased at the end. It needs Linux or macOS.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

CITIES = ("Porto", "Graz", "Riga", "Bern", "Lima", "Oslo", "Kyoto")
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def write_facts(path: Path, count: int) -> None:
    """Each customer moves once, so half of the facts are history."""
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["subject", "predicate", "object", "valid_from"])
        table.writerows([f"Customer {n // 2}", "lives_in", CITIES[n % 7], 2020 + n % 2] for n in range(count))


def write_messages(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for n in range(count):
            said = {"speaker": f"Guest {n}", "text": f"I moved to {CITIES[n % 7]}.", "session": str(n // 20)}
            print(json.dumps(said), file=file)


def measure(namespace: str, *arguments: object) -> tuple[float, float]:
    """The command's peak resident megabytes, and its seconds."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "graphmem.cli", *map(str, arguments), "--namespace", namespace]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return usage.ru_maxrss / MEGABYTE, time.perf_counter() - started


def run(folder: Path, facts: int, messages: int) -> dict[str, tuple[float, float]]:
    source, copy = (f"benchmark-{uuid.uuid4().hex}" for _ in range(2))
    write_facts(folder / "facts.csv", facts)
    write_messages(folder / "messages.jsonl", messages)
    results = {
        "Import of CSV facts": measure(source, "import", folder / "facts.csv"),
        "Import of messages": measure(source, "import", folder / "messages.jsonl"),
        "Export of both": measure(source, "export", folder / "export.jsonl"),
        "Import of that export": measure(copy, "import", folder / "export.jsonl"),
    }
    print(f"{facts:,} facts and {messages:,} messages: {results}", file=sys.stderr)
    for name in (source, copy):
        measure(name, "forget", "--everything")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--facts", type=int, default=1000)
    parser.add_argument("--messages", type=int, default=250)
    sizes = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = (run(Path(folder), sizes.facts * times, sizes.messages * times) for times in (1, 10))
    print("| Step | Peak MB | At 10 times | Ratio | Seconds | At 10 times |\n|---|---|---|---|---|---|")
    for step, (memory, seconds) in small.items():
        more, longer = large[step]
        print(f"| {step} | {memory:.0f} | {more:.0f} | {more / memory:.2f} | {seconds:.0f} | {longer:.0f} |")


if __name__ == "__main__":
    main()
