"""Ctrl-C anywhere in a call reaches the caller, and leaves the `Memory` working."""

import random
import signal
import sys
import threading
from itertools import count

import pytest

from graphmem import Memory, NotFoundError


@pytest.fixture(autouse=True)
def usual_handler():
    """A shell starts a background job with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def press_ctrl_c(call, at):
    """Send SIGINT as the call enters its `at`-th function of the driver. Returns how many it entered."""
    entered = count()

    def trace(frame, event, argument):
        # Python drops what a destructor raises.
        in_driver = frame.f_globals.get("__name__", "").startswith("neo4j") and not is_in_destructor(frame)
        if in_driver and next(entered) == at:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before = sys.gettrace()
    sys.settrace(trace)
    threading.settrace(trace)
    try:
        call()
    finally:
        threading.settrace(before)
        sys.settrace(before)
    return next(entered)


def is_in_destructor(frame):
    return frame is not None and (
        frame.f_code.co_name in ("__del__", "_close_own") or is_in_destructor(frame.f_back)
    )


def test_ctrl_c_at_any_point_of_a_read_or_a_write(scripted, monkeypatch):
    (fact,) = scripted.add_fact("Ana", "likes", "figs").added
    rng, kept = random.Random(4), []
    for call in (lambda: scripted.get(fact.id), lambda: scripted.access(fact.id)):
        points = min(press_ctrl_c(call, None) for _ in range(2))
        # The end of a write is its commit.
        for at in [*rng.sample(range(points), 20), *rng.sample(range(points - 100, points), 15)]:
            before = scripted.access(fact.id).access_count
            with pytest.raises(KeyboardInterrupt) as interrupt:
                press_ctrl_c(call, at)
            kept.append(interrupt)  # As a REPL keeps it, and with it all that the call had open.
            assert scripted.access(fact.id).access_count - before in (1, 2)
    assert scripted.check().ok


def test_ctrl_c_does_not_wait_for_a_write_that_is_blocked(scripted, driver):
    (fact,) = scripted.add_fact("Ana", "likes", "figs").added
    with driver.session() as session, session.begin_transaction() as other:
        other.run(
            "MATCH (n:Namespace {namespace: $name}) SET n.busy = true", name=scripted.namespace
        ).consume()
        threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            scripted.access(fact.id)
        assert scripted.get(fact.id).access_count == 0
        other.rollback()
    assert scripted.access(fact.id).access_count == 1


def test_a_write_leaves_the_program_s_signal_handlers_alone(scripted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(signal, "signal")
        assert scripted.add_fact("Ana", "likes", "figs").added


def test_a_handler_of_ctrl_c_gets_its_own_errors(server, namespace):
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        with Memory(namespace) as memory, pytest.raises(NotFoundError):
            memory.access("nothing")
