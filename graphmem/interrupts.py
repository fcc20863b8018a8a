"""Letting Ctrl-C reach the caller through libraries that were not written to be interrupted."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


def interrupt_behind(error: BaseException, handled: BaseException | None) -> BaseException | None:
    """The KeyboardInterrupt or SystemExit that this error is, or that a failed clean-up replaced with it.

    `handled` is what `sys.exception()` gave before the call: the caller is dealing with that one already.
    """
    link: BaseException | None = error
    while isinstance(link, Exception) and link is not handled:
        link = link.__context__
    return None if link is handled else link


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put one Ctrl-C off until the end of a short step. A second one comes through at once."""
    usual = signal.getsignal(signal.SIGINT) if threading.current_thread() is threading.main_thread() else None
    if not callable(usual):
        yield
        return
    waiting: list[FrameType | None] = []

    def put_off(_: int, frame: FrameType | None) -> None:
        waiting.append(frame)
        signal.signal(signal.SIGINT, usual)

    try:
        signal.signal(signal.SIGINT, put_off)
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if waiting:
            usual(signal.SIGINT, waiting[0])
