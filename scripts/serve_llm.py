"""Serve a SmolLM2 model on this machine with conda-forge's llama.cpp, until Ctrl-C.

python scripts/serve_llm.py [HuggingFaceTB/SmolLM2-1.7B-Instruct] [--quantisation Q4_0] [--threads 1]

The server and the model are fetched into graphmem's cache. It prints the `base_url`.
"""

import argparse
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from convert_to_gguf import QUANTISATIONS, converted

from graphmem.assets import conda

LLAMA_CPP = "9222.*"
SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
_START_SECONDS = 300


def fetch(model: str = SMALLEST, quantisation: str = "Q8_0") -> tuple[Path, Path]:
    """The server's program, and the model's file."""
    return conda.program("llama.cpp", LLAMA_CPP, "llama-server"), converted(model, quantisation)


@contextmanager
def serving(model: str = SMALLEST, quantisation: str = "Q8_0", threads: int = 1) -> Iterator[str]:
    program, file = fetch(model, quantisation)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Two slots, so that the reader's prompt and the linker's both stay cached.
    options = f"--host 127.0.0.1 --port {port} --threads {threads} --ctx-size 8192 --parallel 2"
    command = [program, "--model", file, *options.split(), "--no-webui", "--no-warmup", "--cache-ram", "0"]
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            if not _becomes_ready(server, f"http://127.0.0.1:{port}/health"):
                log.seek(0)
                raise RuntimeError(f"llama-server did not start:\n{log.read()[-2000:]}")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _becomes_ready(server: subprocess.Popen, health: str) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(health).is_success:
                    return True
            time.sleep(0.2)
    return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", nargs="?", default=SMALLEST)
    parser.add_argument("--quantisation", choices=QUANTISATIONS, default=QUANTISATIONS[0])
    parser.add_argument("--threads", type=int, default=1)
    # So that `kill` stops the server too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(**vars(parser.parse_args())) as url:
        print(url, flush=True)
        threading.Event().wait()
