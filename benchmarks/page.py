"""How long each page of /ui takes at 1,000 facts and at a larger size, in one run.

python benchmarks/page.py [FACTS]
"""

import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

from own_server import RandomVectors, medians, own_server
from starlette.testclient import TestClient

from graphmem import Claim, Extraction, Keys
from graphmem.server.app import create_app
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity

SMALL, DOUBTS, RARE = 1000, 30, "Imogen Vale"


class Doubting:
    """Reads "N" as an unsure fact, and as a suspected change of a stated one."""

    def extract(self, messages, context):
        return [Extraction(claims=list(self.claims(int(each.text)))) for each in messages]

    def claims(self, number):
        yield Claim(subject="Bo", predicate="plays", object=f"game {number}", confidence=0.4)
        yield Claim(subject="user", predicate="likes", object=f"thing {2 * number}", kind="follow")


def fill(memory, size):
    """Half of the facts are on "user", and the others on people with ten each. A fifth are unimportant.

    One fact of each person has the same value.
    """
    memory.add_facts(
        {
            "subject": f"person {n // 20}" if n % 2 else "user",
            "predicate": "likes",
            "object": "tea" if n % 20 == 19 else f"thing {n}",
            "importance": 0.1 if n % 5 == 1 else 0.6,
        }
        for n in range(size)
    )
    memory.add_facts({"subject": RARE, "predicate": "likes", "object": f"thing {2 * n}"} for n in range(10))
    memory.add_many({"content": str(n)} for n in range(DOUBTS))


def pages(memory):
    id = memory.facts("person 3", limit=1)[0].id
    return {
        "profile": ("profile", {}),
        "search": ("search", {"q": "Who likes thing 77?"}),
        "a name with 10 facts": ("entity", {"name": "person 3"}),
        "a name with half of all facts": ("entity", {"name": "user"}),
        "a name, as known on a day": ("entity", {"name": "person 3", "was": "known", "on": "2999-01-01"}),
        "a name that is the value of a twentieth of all facts": ("entity", {"name": "tea"}),
        "a name with half of all facts, as known on a day": (
            "entity",
            {"name": "user", "was": "known", "on": "2999-01-01"},
        ),
        "a fact": ("memory", {"id": id}),
        "a fact in a slot with half of all facts": (
            "memory",
            {"id": memory.about("user", limit=1).facts[0].id},
        ),
        "in doubt": ("doubts", {}),
        "fading": ("fading", {}),
        "archive": ("fading", {"archived": 1}),
        "everything": ("everything", {}),
        "preview of erasing a fact": ("erase", {"id": id}),
        "preview of erasing a name": ("erase", {"name": RARE}),
        "the same, if a fifth of all facts have its words": ("erase", {"name": "person 3"}),
        "search, as known on a day": ("search", {"q": "thing 78", "was": "known", "on": "2999-01-01"}),
    }


def measure(backend, key, sizes):
    client = TestClient(create_app(backend), "http://localhost")
    client.post("/ui/login", data={"key": key}).raise_for_status()

    def opening(size, path, query):
        return lambda _: client.get(f"/ui/{path}", params={"ns": f"page/{size}", **query}).raise_for_status()

    asked = {size: pages(backend.memory.for_namespace(f"page/{size}")) for size in sizes}
    print(f"| Median ms | {sizes[0]:,} facts | {sizes[1]:,} | Ratio |\n|---|---|---|---|")
    for name in asked[SMALL]:
        small, large = medians({size: opening(size, *asked[size][name]) for size in sizes}, 7, 2).values()
        print(f"| {name} | {1000 * small:.0f} | {1000 * large:.0f} | {large / small:.1f} |", flush=True)


def main(size=100_000):
    sizes, now = (SMALL, int(size)), datetime.now(UTC)
    with own_server() as (login, _), Keys(**login) as keys:
        options = {"embedder": RandomVectors(), "extractor": Doubting(), "clock": lambda: now, **login}
        with closing(Backend(Capacity(), **options)) as backend:
            for each in sizes:
                fill(backend.memory.for_namespace(f"page/{each}"), each)
            now += timedelta(days=100)
            backend.memory.decay_tick_all()
            measure(backend, keys.create(["page/*"]).key, sizes)


if __name__ == "__main__":
    main(*sys.argv[1:])
