"""How a transaction asks for a model, which never runs inside one."""

from collections.abc import Callable


class Pending(Exception):
    """A transaction needs a model's answer. It is rolled back, `work` is done, and it runs again."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.work = work
