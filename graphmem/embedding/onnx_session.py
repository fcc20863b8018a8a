"""Opening a graph in ONNX Runtime, for the embedder and the reader alike."""

import os
from pathlib import Path
from typing import Any

from graphmem.interrupts import uninterrupted


def open_session(graph: Path, *, threads: int) -> Any:
    # The library reports usage to its makers unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    with uninterrupted():  # A native module that is half imported cannot be imported again.
        import onnxruntime

    onnxruntime.disable_telemetry_events()  # For a program that imported it before.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # It would keep a plan for every shape of input.
    # A spinning thread would take a core from Neo4j just when the vector is sent to it.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # That fused operator is several times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
