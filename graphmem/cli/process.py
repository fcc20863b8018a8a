"""Tuning for a process that is graphmem's own. A program that imports graphmem is left as it is."""

import atexit
import gc

# About as many objects as a command's imports make.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_seldom() -> None:
    """Imports make many objects and little garbage, and there is no need to look for any at the exit."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
