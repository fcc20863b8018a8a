"""ChatGPT's conversations.json: what the user saw on each conversation's live branch."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import in_utc
from graphmem.transfer.entries import Entry, Fields, Final, LeftOut, Read, Said, SourceFile, converted
from graphmem.transfer.json_records import json_records

_ROLES = ("user", "assistant", "system", "tool")
# What the page draws in place of words: its kind and its arguments, between characters of private use.
_WIDGET = re.compile(r"( ?)\ue200([^\ue200-\ue202]*)\ue202?([^\ue200\ue201]*)\ue201")
_ENTITY_NAME = re.compile(r'\[\s*"[^"]*",\s*"((?:[^"\\]|\\.)*)"')
_OTHER_MARKS = re.compile(r"[\ue200-\ue206]| ?\u3010\d+(?::\d+)?\u2020[^\u3010\u3011]*\u3011")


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
        written = _text(message) if role in ("user", "assistant") and _is_visible(message) else ""
        if (text := _OTHER_MARKS.sub("", _WIDGET.sub(_widget_words, written))).strip():
            # One that is stored with its marks is this same message, and no conflict.
            yield (Said if text == written else Final)(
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


def _widget_words(widget: re.Match[str]) -> str:
    """A name or a link is part of its sentence. A citation or a gallery is not."""
    space, kind, arguments = widget.groups()
    if kind.endswith("entity") and (name := _ENTITY_NAME.match(arguments)):
        return space + name[1].replace('\\"', '"')
    return space + arguments.partition("\ue202")[0] if kind in ("entity", "url", "link_title") else ""


def _text(message: Fields) -> str:
    """A part is text, a transcript of speech, or a picture."""
    parts = Fields(message.take("content") or {}, "content").take_list("parts")
    texts = (part.get("text") if isinstance(part, Mapping) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str) and text)
