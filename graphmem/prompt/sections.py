"""The profile as data: what `Memory.profile` returns."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from graphmem.core.results import Fact, Result
from graphmem.prompt.answers import Answer
from graphmem.prompt.key_memories import KeyMemory
from graphmem.prompt.profile import in_turns
from graphmem.prompt.reading import Reading
from graphmem.prompt.results import Thread, threads

Section = Literal["instruction", "health", "lasting", "decision", "task", "event", "message"]


class Profile(Result):
    """The threads of each section that has any, foremost first. A `message` is there for being pinned."""

    sections: dict[Section, list[Thread]]


def sections(reading: Reading, limit: int) -> Profile:
    """The sections take turns for the `limit` places."""
    members: dict[Section, list[KeyMemory]] = defaultdict(list)
    for each in reading.key:
        members[_section(each)].append(each)
    chosen = {each.memory.id: each for each in in_turns(*members.values())[:limit]}
    answers = [Answer(each.quote, each.memory, member=True) for each in chosen.values()]
    found: dict[Section, list[Thread]] = defaultdict(list)
    for thread in threads(replace(reading, answers=answers), limit)[0]:
        found[_section(chosen[thread.memory.id])].append(thread)
    return Profile(sections=found)


def _section(key: KeyMemory) -> Section:
    if not isinstance(key.memory, Fact):
        return "message"
    if key.health:
        return "health"
    return "event" if key.category == "passing" else key.category or "lasting"
