"""`subscribe`: new memories that match, from anyone."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor


def drained(subscription):
    return [hit.text for hit in iter(lambda: subscription.get(0), None)]


def test_it_gives_what_is_new_and_matches_once_and_in_order(scripted):
    scripted.add("The old deployment failed.")
    with scripted.subscribe("deployment failures") as subscription:
        assert subscription.get(0.05) is None
        scripted.add("The nightly deployment failed twice.")
        scripted.add("Lunch was soup and bread.")
        scripted.for_namespace(scripted.namespace + "-b").add("Their deployment failed.")
        scripted.add_fact("deployment 7", "status", "failed")

        assert drained(subscription) == [
            "The nightly deployment failed twice.",
            "deployment 7's status is failed",
        ]
        scripted.add("The nightly deployment failed twice.")
        assert drained(subscription) == ["The nightly deployment failed twice."]
    assert subscription.closed
    assert list(subscription) == []


def test_a_burst_is_delivered_whole_and_filters_apply(scripted):
    everything = scripted.subscribe("failed builds", kind="episode")
    one_team = scripted.subscribe("failed builds", where={"team": "red"})
    said = [f"Build {number} failed." for number in range(130)]
    scripted.add_many({"content": text} for text in said[:-1])
    scripted.add(said[-1], metadata={"team": "red"})
    scripted.forget(scripted.add("Build 999 failed.").episodes[0].id)

    assert drained(everything) == said
    assert drained(one_team) == said[-1:]


def test_it_sees_another_process_and_closing_ends_a_wait(memory, clock):
    clock.set("2100-01-01")
    subscription = memory.subscribe("Where does Bo live?")
    code = f"import graphmem; graphmem.Memory({memory.namespace!r}).add_fact('Bo', 'lives_in', 'Riga')"
    with ThreadPoolExecutor() as pool, subscription:
        waiting = pool.submit(next, subscription)
        subprocess.run([sys.executable, "-c", code], check=True)
        assert waiting.result(60).fact.object == "Riga"
        rest = pool.submit(list, subscription)
    assert rest.result() == []
