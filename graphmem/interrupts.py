"""Letting Ctrl-C reach the caller through libraries that were not written to be interrupted."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def interrupt_behind(error: BaseException, handled: BaseException | None) -> BaseException | None:
    """The KeyboardInterrupt or SystemExit that this error is, or that a failed clean-up replaced with it.

    `handled` is what `sys.exception()` gave before the call: the caller is dealing with that one already.
    """
    link: BaseException | None = error
    while isinstance(link, Exception) and link is not handled:
        link = link.__context__
    return None if link is handled else link


def uninterrupted(step: Callable[[], object]) -> None:
    """Finish a short step before a Ctrl-C is raised. A second one comes through at once."""
    main = threading.main_thread()
    # Only the main thread is interrupted. Once it has ended, as in an exit handler, no other can start.
    if threading.current_thread() is main and main.is_alive():
        with ThreadPoolExecutor(1) as thread:
            thread.submit(step).result()
    else:
        step()
