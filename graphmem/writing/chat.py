"""Chat messages as the models' APIs and the agent frameworks write them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem import inputs, limits
from graphmem.errors import InvalidInputError
from graphmem.inputs import MACHINE_ROLES
from graphmem.writing.chat_content import (
    UNSPOKEN,
    call_result,
    call_text,
    kind_of,
    listed,
    mapping,
    result_text,
    sort_content,
)
from graphmem.writing.chat_dialects import content_of, is_pydantic_ai, plain_parts, pydantic_ai_messages

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "developer": "system", "function": "tool"}
_CONTENT = ("content", "parts", "tool_calls", "function_call")
# Where each of OpenAI's built-in tools has what it was asked to do.
_ACTIONS = ("action", "actions", "queries", "code", "operation", "revised_prompt")
# The OpenAI Agents SDK gives this to every item that a Chat Completions model wrote.
_NO_ID = "__fake_id__"
# LangChain makes up one of these whenever a message is built, so a rebuilt history has new ones.
_MADE_UP_ID = re.compile(r"lc_[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    role: str
    speaker: str
    id: str | None
    at: datetime | None
    label: str = ""


def turns(messages: object, speaker: str, id: str | None) -> list[Turn]:
    """A message with no text gives no turn. Without ids of their own, messages are numbered under `id`."""
    if isinstance(messages, bytes) or not isinstance(messages, Sequence):
        raise InvalidInputError(f"content must be text or a list of messages, not {type(messages).__name__}.")
    if len(messages) > limits.MESSAGES_PER_ADD:
        raise InvalidInputError(
            f"content has {len(messages):,} messages; the limit is {limits.MESSAGES_PER_ADD:,}. Use add_many."
        )
    found: list[Turn] = []
    for index, message in enumerate(messages):
        try:
            item = unwrapped(mapping(message, "A message"))
            for plain, ending in _with_roles(item):
                found += _turns(plain, speaker, id and f"{id}:{index}{ending}", f"message {index}")
        except InvalidInputError as error:
            raise InvalidInputError(f"In message {index}: {error}") from None
    return found


def unwrapped(item: Mapping[str, Any]) -> Mapping[str, Any]:
    """LangChain's serialisers, and agents' logs, put a message inside a record of their own."""
    if "role" not in item and "content" not in item:
        for name in ("data", "kwargs", "message"):
            if isinstance(inner := item.get(name), Mapping) and "content" in inner:
                return {key: value for key, value in item.items() if key not in (name, "id", "lc")} | {
                    **inner
                }
    return item


def type_says_who(item: Mapping[str, Any]) -> bool:
    """LangChain's messages, and the items of OpenAI's Responses API, have a type instead of a role."""
    kind = kind_of(item)
    is_item = kind in UNSPOKEN or kind.endswith(("_call", "_output"))
    return bool(_role_of(kind)) or is_item or is_pydantic_ai(item)


def _role_of(kind: str) -> str | None:
    name = kind.removesuffix("Chunk").removesuffix("Message").casefold()
    return _ROLES.get(name, name if name == "user" or name in MACHINE_ROLES else None)


def _with_roles(item: Mapping[str, Any]) -> list[tuple[Mapping[str, Any], str]]:
    """The messages in it, each with what tells its id from the others'."""
    if is_pydantic_ai(item):
        return [(each, f":{each['role']}") for each in pydantic_ai_messages(item)]
    return [(_with_role(item), "")]


def _with_role(item: Mapping[str, Any]) -> Mapping[str, Any]:
    kind = kind_of(item)
    if not kind or ("role" in item and (kind == "message" or item.keys() & {*_CONTENT})):
        return item
    if role := _role_of(kind):
        return {**item, "role": role}
    if kind.endswith("_output"):
        # The output of a local shell has the id of its call.
        id = item.get("id") and f"{item['id']}:tool" if kind == "local_shell_call_output" else item.get("id")
        return {"id": id, "at": item.get("at"), "role": "tool", "content": result_text(item)}
    if kind.endswith("_call") or kind == "program":
        return _call(item)
    if kind not in UNSPOKEN and any(_is_text(item.get(name)) for name in ("content", "text", "message")):
        raise InvalidInputError(f'It has text and the type {inputs.brief(kind)}, but no "role". Give it one.')
    return {"role": "assistant", "content": None}


def _is_text(value: object) -> bool:
    return isinstance(value, str | list | tuple) and bool(value)


def _call(item: Mapping[str, Any]) -> Mapping[str, Any]:
    action = next(({"input": item[name]} for name in _ACTIONS if item.get(name)), {})
    return {
        "id": item.get("id"),
        "at": item.get("at"),
        "role": "assistant",
        "content": [{"type": "tool_result", "content": call_result(item)}],
        "tool_calls": [{"name": kind_of(item), **action, **item}],
        "id_ending": ":call" if action else "",
    }


def _turns(message: Mapping[str, Any], speaker: str, numbered: str | None, label: str) -> Iterator[Turn]:
    if "role" not in message or not message.keys() & {*_CONTENT}:
        raise InvalidInputError('A message needs a "role" and a "content".')
    given = inputs.text(message["role"], "role", limits.ID_CHARACTERS).strip()
    role = _ROLES.get(given.casefold(), given.casefold())
    if role != "user" and role not in MACHINE_ROLES:
        role, speaker = "user", given
    name = inputs.optional_text(message.get("name") or None, "name", limits.ID_CHARACTERS)
    id = _id(inputs.optional_text(message.get("id"), "id", limits.ID_CHARACTERS), numbered)
    at = None if message.get("at") is None else inputs.zoned(message["at"], "at")

    content = sort_content(plain_parts(content_of(message)))
    calls = [*listed(message.get("tool_calls")), *listed(message.get("function_call"))]
    # LangChain lists a call under `tool_calls` and keeps the provider's block for it in the content too.
    unseen = (
        call
        for call in (mapping(each, "A tool call") for each in calls)
        if call.get("id") not in content.call_ids
    )
    words = _joined([*content.words, *map(call_text, unseen)])
    if results := _joined(content.results):
        yield Turn(results, "tool", "tool", f"{id}:tool" if id and words else id, at, label)
    if attached := _joined(content.attachments):
        yield Turn(attached, "tool", "attachment", id and f"{id}:attachment", at, label)
    if words:
        own_id = id and f"{id}{message.get('id_ending', '')}"
        yield Turn(words, role, name or (speaker if role == "user" else role), own_id, at, label)


def _id(own: str | None, numbered: str | None) -> str | None:
    if own is None or own == _NO_ID:
        return numbered
    return numbered or own if _MADE_UP_ID.fullmatch(own) else own


def _joined(texts: Sequence[str]) -> str:
    text = inputs.string("\n".join(filter(None, texts)), "content", limits.TEXT_CHARACTERS)
    return text if text.strip() else ""
