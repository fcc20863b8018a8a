"""Bringing back from the archive what a prompt has shown."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from graphmem.errors import GraphMemError
from graphmem.store import memories
from graphmem.store.space import Space, Write

_log = logging.getLogger("graphmem")


def revive(space: Space, ids: Sequence[str]) -> None:
    """Each counts as accessed. A store that takes no writes must still answer, so a failure is logged."""

    def access(write: Write) -> None:
        stored = memories.read_memories(write, ids).values()
        # A duplicate stays behind the memory that it was fused into.
        archived = (each for each in stored if each.state.archived_at and not each.state.fused_into)
        policy, now = write.rules.policy, write.now
        memories.update(
            write, ((each, replace(each, state=each.state.accessed(policy, now))) for each in archived)
        )
        if not stored:
            write.drop_if_empty()

    try:
        space.write(access)
    except GraphMemError as error:
        _log.warning("Could not bring what a prompt showed back from the archive: %s", error)
