"""Which of `Memory`'s calls the service offers, and to whom. A call that is not listed here has no route."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from graphmem import Key
from graphmem.server.failures import ForbiddenError


class Right(Enum):
    READ = auto()
    WRITE = auto()
    # A write that corrects, holds or erases, which also goes into the audit log.
    AMEND = auto()


RIGHTS: Mapping[str, Right] = {
    "search": Right.READ,
    "context": Right.READ,
    "threads": Right.READ,
    "subscribe": Right.READ,
    "facts": Right.READ,
    "episodes": Right.READ,
    "get": Right.READ,
    "history": Right.READ,
    "why": Right.READ,
    "about": Right.READ,
    "profile": Right.READ,
    "doubts": Right.READ,
    "weakest": Right.READ,
    "stats": Right.READ,
    "settings": Right.READ,
    "namespaces": Right.READ,
    "now": Right.READ,
    "answer_score": Right.READ,
    "to_networkx": Right.READ,
    "export_file": Right.READ,
    "add": Right.WRITE,
    "add_many": Right.WRITE,
    "add_fact": Right.WRITE,
    "add_facts": Right.WRITE,
    "import_file": Right.WRITE,
    "access": Right.WRITE,
    "pin": Right.WRITE,
    "unpin": Right.WRITE,
    "restore": Right.WRITE,
    "set_goals": Right.WRITE,
    "decay_tick": Right.WRITE,
    "consolidate": Right.WRITE,
    "check": Right.WRITE,
    "update": Right.AMEND,
    "end_fact": Right.AMEND,
    "correct": Right.AMEND,
    "accept": Right.AMEND,
    "reject": Right.AMEND,
    "weaken": Right.AMEND,
    "alias": Right.AMEND,
    "unalias": Right.AMEND,
    "merge_entities": Right.AMEND,
    "configure": Right.AMEND,
    "reread": Right.AMEND,
    "refine": Right.AMEND,
    "hold": Right.AMEND,
    "release": Right.AMEND,
    "forget": Right.AMEND,
    "forget_entity": Right.AMEND,
    "forget_everywhere": Right.AMEND,
    "forget_all": Right.AMEND,
}

LEFT_OUT: Mapping[str, str] = {
    "close": "The connections are the service's.",
    "for_namespace": "Each body names its namespace.",
    "cypher": "It reaches every tenant.",
    "decay_tick_all": "It reaches every tenant.",
    "decay_tick_if_due": "It reaches every tenant. The service runs it on its schedule.",
    "reembed": "It reaches every tenant.",
}

# Arguments that a body cannot give: functions, and a file on the server.
WITHHELD = ("progress", "reranker", "path")
# Arguments that name namespaces, or patterns of them.
REACHING = ("namespace", "also", "within")


def has_right(key: Key, right: Right) -> bool:
    return right is Right.READ or not key.read_only


def require_right(key: Key, right: Right) -> None:
    if not has_right(key, right):
        raise ForbiddenError("This key is read-only.")


def require_reach(key: Key, arguments: Mapping[str, Any]) -> None:
    """It sees arguments before their types are checked, and leaves what is not text to that check."""
    for name in REACHING:
        given = arguments.get(name)
        for namespace in given if isinstance(given, list) else [given]:
            if isinstance(namespace, str) and not key.reaches(namespace):
                raise _outside(key, name)
    prefix = arguments.get("prefix")
    if isinstance(prefix, str) and not (
        key.reaches(prefix) or any(own.startswith(prefix) for own in key.namespaces)
    ):
        raise _outside(key, "prefix")


def _outside(key: Key, argument: str) -> ForbiddenError:
    return ForbiddenError(f"{argument} is outside this key's namespaces, which are {key.namespaces}.")
