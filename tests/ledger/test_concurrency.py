import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

WRITER = """
import sys
from graphmem import Memory

with Memory(sys.argv[1]) as memory:
    memory.for_namespace(sys.argv[1] + "-warm").add_fact("a", "likes", "b")
    for step in ("same", "fresh", "hub"):
        print("ready", flush=True)
        input()
        if step == "same":
            fact = memory.add_fact("Cy", "likes", "figs")
            memory.access((fact.added or fact.confirmed)[0].id)
        else:
            memory.add_fact(step, "lives_in", "Town " + sys.argv[2])
"""


def assert_one_timeline(memory, subject, length):
    history = memory.facts(subject, "lives_in", include_history=True)
    history.sort(key=lambda fact: (fact.valid_from, fact.valid_to is None, fact.valid_to))
    assert len(history) == length
    assert all(earlier.valid_to == later.valid_from for earlier, later in pairwise(history))
    assert history[-1].valid_to is None


def test_case_17_eight_processes(memory, namespace):
    memory.add_facts({"subject": "hub", "predicate": "owns", "object": f"hat {n}"} for n in range(200))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, namespace, str(n)], **pipes) for n in range(8)]
    for _ in range(3):
        assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 8
        for writer in writers:
            print(file=writer.stdin, flush=True)
    assert [(writer.communicate(timeout=120)[0], writer.returncode) for writer in writers] == [("", 0)] * 8

    assert [fact.access_count for fact in memory.facts("Cy", include_history=True)] == [8]
    assert_one_timeline(memory, "fresh", 8)
    assert_one_timeline(memory, "hub", 8)
    assert memory.check().ok


def test_threads_share_one_memory_beside_ticks_and_erasures(memory):
    counted = memory.add_fact("Cy", "likes", "figs").added[0]

    def work(number):
        memory.add(f"Ana lives in Town {number}.", at=f"2025-01-{number + 1:02}", session="one")
        memory.access(counted.id)
        memory.decay_tick()
        memory.forget(memory.add_fact("Ana", "owns", f"hat {number}").added[0].id)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(24)))

    assert memory.get(counted.id).access_count == 24
    assert_one_timeline(memory, "Ana", 24)
    assert memory.check().ok
