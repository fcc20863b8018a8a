"""ChatGPT's conversations.json: what the user saw on each conversation's live branch."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import in_utc
from graphmem.transfer.entries import Entry, Fields, LeftOut, Read, Said, SourceFile, converted
from graphmem.transfer.json_records import json_records

_ROLES = ("user", "assistant", "system", "tool")


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.file), partial(_conversation, source))


def _conversation(source: SourceFile, record: dict[str, Any]) -> Iterator[Entry]:
    conversation = Fields(record)
    title, at = conversation.take("title"), source.time(conversation.take("create_time"), "create_time")
    session = conversation.take_id("conversation_id", "id") or digest(title, str(in_utc(at)))
    nodes = conversation.require("mapping")
    # A conversation that was opened and never used has no current node.
    for id, message in _live_branch(nodes, conversation.require("current_node")) if nodes else ():
        # A message with no time of its own was said with the one before it.
        at = source.time(message.take("create_time"), f"create_time of the message {id}") or at
        role = str(Fields(message.take("author") or {}, "An author").take("role")).strip().casefold()
        if role not in _ROLES:
            yield LeftOut(f"message with the role {role[:50]}")
        if role in ("user", "assistant") and _is_visible(message) and (text := _text(message)).strip():
            yield Said(
                content=text,
                speaker=role,
                at=at,
                session=session,
                # A branched conversation repeats the ids of the one that it came from.
                id=f"chatgpt:{session}:{id}",
                metadata={"title": title} if title else None,
            )


def _live_branch(nodes: object, id: object) -> list[tuple[str, Fields]]:
    """Edited prompts and regenerated answers leave other branches in the tree."""
    if not isinstance(nodes, Mapping):
        raise InvalidInputError(f"mapping must be a JSON object, not {type(nodes).__name__}.")
    branch: dict[str, Any] = {}
    while id is not None:
        if not isinstance(id, str) or id not in nodes or id in branch:
            raise InvalidInputError(f"Its chain of messages is broken at {id!r}.")
        node = Fields(nodes[id], f"The node {id}")
        branch[id] = node.take("message")
        id = node.take("parent")
    return [(id, Fields(each, f"The message {id}")) for id, each in reversed(branch.items()) if each]


def _is_visible(message: Fields) -> bool:
    """A message to a tool names it as its recipient."""
    hidden = Fields(message.take("metadata") or {}, "metadata").take("is_visually_hidden_from_conversation")
    return not hidden and str(message.take("recipient") or "all").casefold() == "all"


def _text(message: Fields) -> str:
    """A part is text, a transcript of speech, or a picture."""
    parts = Fields(message.take("content") or {}, "content").take_list("parts")
    texts = (part.get("text") if isinstance(part, Mapping) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str) and text)
