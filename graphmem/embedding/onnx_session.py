"""Opening a graph in ONNX Runtime, for the embedder and the reader alike."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from graphmem.assets.telemetry import turn_off_telemetry

A = TypeVar("A")
B = TypeVar("B")
_THREADS = 4  # One short text has too little work for more.


def cores() -> int:
    """Those that we may use, or fewer if `OMP_NUM_THREADS` says so, as it would for torch."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(usable, int(wanted))) if wanted.isdecimal() else usable


def side_by_side(run: Callable[[A], B], inputs: Sequence[A]) -> list[B]:
    """Whole runs of a graph side by side keep the cores busier than threads within each operator do.

    The threads are this call's own, so that a short call never queues behind a long one.
    """
    threads = min(cores(), len(inputs))
    if threads <= 1:
        return list(map(run, inputs))
    with ThreadPoolExecutor(threads, "graphmem-model") as pool:
        return list(pool.map(run, inputs))


def open_session(graph: Path, *, rounded: bool) -> Any:
    """Its threads do not survive a fork, so keep it in a `PerProcess`."""
    turn_off_telemetry()
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For a program that imported it before.
    options = onnxruntime.SessionOptions()
    # In 8 bits an operator is so brief that waking a thread for it pays only if a core is free.
    options.intra_op_num_threads = min(_THREADS, max(1, cores() // 2) if rounded else cores())
    options.enable_mem_pattern = False  # It would keep a plan for every shape of input.
    # A spinning thread would take a core from Neo4j just when the vector is sent to it.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # That fused operator is several times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
