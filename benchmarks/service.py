"""`graphmem serve` on a Neo4j of its own: what HTTP costs, a steady load, and one tenant beside another.

python benchmarks/service.py [--earlier PYTHON] [--seconds 300] [--clients 32] [--namespaces 1000]

With the Python of an environment that has an earlier release, its service then takes the same load.
With --only-load, the other two parts are left out.
"""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import httpx
import load
import psutil
from own_server import medians, own_server

from graphmem import Keys, Memory

SEARCHED = "searched"


class Client:
    """One connection. It is the standard library's, which takes the least of the cores that all share."""

    def __init__(self, url, key):
        self.url, self.headers = url, {"Authorization": f"Bearer {key}"}
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)
        self.close = self.connection.close

    def call(self, name, namespace, **arguments):
        body = json.dumps({"namespace": namespace, **arguments}).encode()
        self.connection.request("POST", f"/v1/{name}", body, self.headers)
        response = self.connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise http.client.HTTPException(f"{name}: {response.status} {answer}")
        return answer


@contextmanager
def service(login):
    """Yields its address and its process."""
    names = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD")
    environment = os.environ | dict(zip(names, (login["uri"], *login["auth"]), strict=True))
    command = [sys.executable, "-P", "-m", "graphmem.cli", "serve", "--port=0", "--json"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        try:
            yield json.loads(run.stdout.readline())["url"], psutil.Process(run.pid)
        finally:
            run.terminate()


def question(number):
    return f"Which orders went to {load.TOWNS[number % len(load.TOWNS)]} before order {number}?"


def cost_of_http(login, connect, given):
    rng = random.Random(0)
    with Memory(SEARCHED, **login) as memory:
        memory.add_many({"content": load.note(rng)} for _ in range(given.notes))
        with closing(connect([SEARCHED])) as client:
            searches = {
                "in process": lambda number: memory.search(question(number)),
                "over HTTP": lambda number: client.call("search", SEARCHED, query=question(number)),
            }
            near, far = medians(searches, given.searches, warm_up=given.searches // 4 + 1).values()
    print(f"\nA search: {near * 1000:.1f} ms in process, {far * 1000:.1f} ms by HTTP, ratio {far / near:.2f}")


def work(client, seed, end, namespaces):
    rng, timings, errors, added = random.Random(seed), defaultdict(list), [], Counter()
    with closing(client):
        while (start := time.monotonic()) < end:
            (kind,) = rng.choices(list(load.MIX), list(load.MIX.values()))
            namespace = f"user {rng.randrange(namespaces)}"
            name, arguments = load.call_of(kind, rng)
            try:
                client.call(name, namespace, **arguments)
                timings[kind].append(time.monotonic() - start)
                added[namespace] += kind == "add"
            except (http.client.HTTPException, OSError) as error:
                errors.append(repr(error))
                client.close()
    return timings, errors, added


def steady_load(login, connect, process, given):
    """Returns the adds a second, and all that went wrong."""
    rng = random.Random(0)
    with closing(connect(["warm-up"])) as client:
        for name, arguments in (load.call_of(kind, rng) for kind in list(load.MIX) * 5):
            client.call(name, "warm-up", **arguments)
    clients = [connect(["user *"]) for _ in range(given.clients)]
    end, resident = time.monotonic() + given.seconds, []
    with ThreadPoolExecutor(given.clients) as pool:
        jobs = [pool.submit(work, each, seed, end, given.namespaces) for seed, each in enumerate(clients)]
        for _ in range(5):
            time.sleep(given.seconds / 5)
            resident.append(f"{process.memory_info().rss / 1e6:.0f}")
    timings, errors, added = zip(*(job.result() for job in jobs), strict=True)
    found = load.rates(timings, given.seconds)
    faults = [*(error for own in errors for error in own), *load.damage(login, sum(added, Counter()))]
    print(f"{given.clients} clients over {given.namespaces:,} namespaces for {given.seconds} s:")
    load.print_rates(found)
    print(f"The service's resident memory after each fifth: {', '.join(resident)} MB")
    print(f"{len(faults)} errors, lost writes and problems in the check", *faults[:10], sep="\n")
    return found["add"]["per_second"], faults


def beside_an_import(connect, given):
    rng, importer = random.Random(1), connect(["importer"])
    messages = [
        {"role": "user", "content": f"{load.note(rng)} {load.note(rng)}"} for _ in range(given.imported)
    ]

    def upload():
        httpx.post(
            f"{importer.url}/v1/import_file",
            headers=importer.headers,
            data={"namespace": "importer"},
            files={"file": ("chat.json", json.dumps(messages))},
            timeout=3600,
            trust_env=False,
        ).raise_for_status()

    def timed_search(number):
        start = time.perf_counter()
        client.call("search", SEARCHED, query=question(number))
        return time.perf_counter() - start

    with closing(connect([SEARCHED])) as client, ThreadPoolExecutor(1) as pool:
        alone = [timed_search(number) for number in range(given.searches)]
        importing, beside = pool.submit(upload), []
        while not importing.done():
            beside.append(timed_search(given.searches + len(beside)))
        importing.result()
    quiet, busy = statistics.median(alone), statistics.median(beside)
    print(
        f"\nA median search: {quiet * 1000:.1f} ms alone, and {busy * 1000:.1f} ms while another tenant "
        f"imports {given.imported:,} messages ({sum(beside):.0f} s), ratio {busy / quiet:.2f}"
    )


def under_earlier(given):
    """Returns its adds a second. It runs this file, so the steady load uses only what every service has."""
    options = [f"--{name}={getattr(given, name)}" for name in ("clients", "seconds", "namespaces")]
    command = [given.earlier, __file__, *options, "--only-load"]
    report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    print(f"\nThe earlier release:\n{report}")
    return float(re.search(r"^add: ([\d.]+)/s", report, re.MULTILINE)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--earlier", metavar="PYTHON")
    parser.add_argument("--only-load", action="store_true")
    for name, default, meaning in (
        ("seconds", 300, "of each steady load"),
        ("clients", 32, "of the service, each with its own key"),
        ("namespaces", 1000, "under load"),
        ("notes", 500, "in the namespace that is searched"),
        ("searches", 200, "for each median"),
        ("imported", 2000, "messages in the other tenant's file"),
    ):
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{meaning} (default: {default})")
    given = parser.parse_args()

    with own_server() as (login, _), Keys(**login) as keys, service(login) as (url, process):

        def connect(namespaces):
            return Client(url, keys.create(namespaces).key)

        # First, so that it meets a Neo4j as cold as an earlier release does.
        adds, faults = steady_load(login, connect, process, given)
        if not given.only_load:
            cost_of_http(login, connect, given)
            beside_an_import(connect, given)
    if given.earlier:
        print(f"The service's adds a second, over the earlier one's: {adds / under_earlier(given):.2f}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
