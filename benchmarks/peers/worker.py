"""A peer in a process of its own, since its packages live in another environment.

Calls and answers cross a pipe as pickles, between two processes that the benchmark itself started.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path


class Worker:
    """Calls the methods of the `Peer` in NAME_peer.py, which is made with these arguments."""

    def __init__(self, python, name, *arguments):
        script = Path(__file__).with_name(f"{name}_peer.py")
        self._process = subprocess.Popen([python, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.call("open", *arguments)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.communicate()

    def call(self, method, *arguments):
        pickle.dump((method, arguments), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def serve(peer_class):
    # What the peer prints must not reach the pipe.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    peer = None
    while sys.stdin.buffer.peek(1):
        method, arguments = pickle.load(sys.stdin.buffer)
        if method == "open":
            peer, answer = peer_class(*arguments), None
        else:
            answer = getattr(peer, method)(*arguments)
        pickle.dump(answer, answers)
        answers.flush()
