"""A `Memory` that was used before a fork, as under gunicorn's preload or multiprocessing."""

import os
import subprocess
import sys

PROGRAM = """
import multiprocessing, os, signal, sys, threading
from graphmem import Memory

def work(number):
    signal.alarm(240)
    own = memory.for_namespace(f"{memory.namespace}-{number}")
    own.add(f"Parcel {number} has arrived.")
    for _ in range(3):
        assert own.search("parcel", kind="episode")[0].text == f"Parcel {number} has arrived."
        assert [fact.object for fact in memory.facts("Ana")] == ["figs"]

def keep_busy():
    try:
        while not done.is_set():
            assert memory.search("figs", kind="fact")[0].fact.object == "figs"
    except BaseException as error:
        print(repr(error))

memory, done = Memory(sys.argv[1]), threading.Event()
memory.add_fact("Ana", "likes", "figs")
memory.add("The bus was late.")
(busy := threading.Thread(target=keep_busy)).start()

# These end as a server's workers do, with every exit handler and destructor.
children = []
for task in (lambda: work(1), memory.close, lambda: None):
    if (child := os.fork()) == 0:
        signal.alarm(240)
        task()
        sys.exit()
    children.append(child)
(worker := multiprocessing.get_context("fork").Process(target=work, args=[0])).start()
done.set()
busy.join()
worker.join()
codes = [worker.exitcode, *(os.waitpid(child, 0)[1] for child in children)]
print(codes, len(memory.facts("Ana")))
"""


def test_children_and_their_parent_all_go_on_working(memory):
    # With one thread the model would have no pool of threads to lose.
    environment = os.environ | {"OMP_NUM_THREADS": "2", "GRAPHMEM_RETRY_SECONDS": "0"}
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PROGRAM, memory.namespace]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout == "[0, 0, 0, 0] 1\n", done.stderr

    # Each child wrote the reinforcement from its searches as it ended.
    for number in range(2):
        (episode,) = memory.for_namespace(f"{memory.namespace}-{number}").episodes()
        assert episode.access_count == 3


def test_a_child_ends_though_the_parent_s_model_has_threads():
    program = """
import os, signal, sys
from graphmem import SentenceTransformerEmbedder
SentenceTransformerEmbedder(full_precision=True).embed_query("In full precision it uses every core.")
if (child := os.fork()) == 0:
    signal.alarm(60)
    sys.exit()
print(os.waitpid(child, 0)[1])
"""
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout == "0\n", done.stderr
