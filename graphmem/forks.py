"""What a forked child cannot share with its parent: sockets, threads, and locks that a thread may hold."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """A value that each process makes for itself, once, when one of its threads first asks."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        # By process id, since some servers fork without running Python's hooks.
        self._values: dict[int, T] = {}
        self._making: dict[int, threading.Lock] = {}
        _all.add(self)

    def get(self) -> T:
        process = os.getpid()
        if process not in self._values:
            with self._making.setdefault(process, threading.Lock()):
                if process not in self._values:
                    self._values[process] = self._make()
        return self._values[process]


_all: "weakref.WeakSet[PerProcess[Any]]" = weakref.WeakSet()


def _abandon_inherited() -> None:
    """Never free the parent's values: a model's destructor would wait for threads that were not copied.

    Keeping them in a list is not enough. Python frees that as it exits, and the child then hangs.
    """
    for each in _all:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(each._values))
        each._values, each._making = {}, {}


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_inherited)
