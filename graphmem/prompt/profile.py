"""The sections of a prompt that has no query."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from graphmem.core.identity import name_key
from graphmem.core.results import Episode
from graphmem.prompt import lines
from graphmem.prompt.key_memories import KeyMemory
from graphmem.prompt.packing import Page

T = TypeVar("T")
_INSTRUCTIONS, _HEALTH, _USER = "Instructions and conventions:", "Health:", "About the user:"
_DECISIONS, _TASKS, _EVENTS, _PINNED = "Decisions:", "Open tasks and plans:", "Events:", "Pinned messages:"
_BY_CATEGORY = {"decision": _DECISIONS, "task": _TASKS, "event": _EVENTS, "passing": _EVENTS}
# What is pinned or vital comes first, but leaves some room for the rest.
_FIRST_SHARE = 0.6


def profile(page: Page, key: Sequence[KeyMemory]) -> str:
    """`key` is in order of precedence. The sections take turns, so that none crowds out the others."""
    spellings: dict[str, str] = {}
    entries = [(_title(each, spellings), each) for each in key]
    subjects = [_about(name) for name in spellings.values()]
    kinds: dict[str, list[tuple[str, KeyMemory]]] = {}
    for title, each in entries:
        kinds.setdefault("others" if title in subjects else title, []).append((title, each))
    first = [entry for entry in entries if entry[1].memory.pinned]
    first += in_turns(kinds.get(_HEALTH, ()), kinds.get(_INSTRUCTIONS, ()))
    page.fill(((title, each.quote) for title, each in first), _FIRST_SHARE)
    page.fill((title, each.quote) for title, each in in_turns(*kinds.values()))
    return page.text([_INSTRUCTIONS, _HEALTH, _USER, *subjects, _DECISIONS, _TASKS, _EVENTS, _PINNED])


def in_turns(*lists: Iterable[T]) -> list[T]:
    return [each for turn in zip_longest(*lists) for each in turn if each is not None]


def _title(key: KeyMemory, spellings: dict[str, str]) -> str:
    if isinstance(key.memory, Episode):
        return _PINNED
    if key.category == "instruction":
        return _INSTRUCTIONS
    if key.health:
        return _HEALTH
    if key.category in _BY_CATEGORY:
        return _BY_CATEGORY[key.category]
    subject = name_key(key.memory.subject)
    return _USER if subject in ("user", "we") else _about(spellings.setdefault(subject, key.memory.subject))


def _about(subject: str) -> str:
    return f"About {lines.name(subject)}:"
