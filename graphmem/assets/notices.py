"""Telling the user that something slow is happening."""

import sys


def say(message: str) -> None:
    """Tell the user, on stderr: stdout belongs to the program that uses graphmem."""
    print(f"graphmem: {message}", file=sys.stderr, flush=True)
