"""Chat messages as OpenAI's and Anthropic's APIs, and LangChain, write them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from graphmem import inputs, limits
from graphmem.core.protocol import MACHINE_ROLES
from graphmem.errors import InvalidInputError

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "developer": "system", "function": "tool"}
_UNSPOKEN = ("thinking", "redacted_thinking", "reasoning")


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
            plain = _with_role(_mapping(message, "A message"))
            found += _turns(plain, speaker, id and f"{id}:{index}", f"message {index}")
        except InvalidInputError as error:
            raise InvalidInputError(f"In message {index}: {error}") from None
    return found


def _with_role(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """LangChain's messages, and the items of OpenAI's Responses API, have a type instead."""
    kind = message.get("type")
    if "role" in message or not isinstance(kind, str):
        return message
    known = {name: message.get(name) for name in ("id", "at")}
    if kind.endswith("_call_output"):
        return known | {"role": "tool", "content": message.get("output")}
    if kind.endswith("_call"):
        return known | {"role": "assistant", "tool_calls": [{"name": kind, **message}]}
    if kind in _UNSPOKEN:
        return {"role": "assistant", "content": None}
    return {**message, "role": kind} if kind in _ROLES or kind in MACHINE_ROLES else message


def _turns(message: Mapping[str, Any], speaker: str, numbered: str | None, label: str) -> Iterator[Turn]:
    if "role" not in message or not message.keys() & {"content", "tool_calls", "function_call"}:
        raise InvalidInputError('A message needs a "role" and a "content".')
    given = inputs.text(message["role"], "role", limits.ID_CHARACTERS).strip()
    role = _ROLES.get(given.casefold(), given.casefold())
    if role != "user" and role not in MACHINE_ROLES:
        role, speaker = "user", given
    name = inputs.optional_text(message.get("name") or None, "name", limits.ID_CHARACTERS)
    id = inputs.optional_text(message.get("id"), "id", limits.ID_CHARACTERS) or numbered
    at = inputs.optional_instant(message.get("at"), "at")

    # Anthropic puts a tool's answer in the user's message, and it is not the user's word.
    parts = _parts(message.get("content") or message.get("refusal") or None)
    results = "\n".join(_text(part.get("content")) for part in parts if _is_tool_result(part))
    calls = [*_listed(message.get("tool_calls")), *_listed(message.get("function_call"))]
    own = [_part_text(part) for part in parts if not _is_tool_result(part)]
    words = "\n".join(filter(None, [*own, *(_call(_mapping(call, "A tool call")) for call in calls)]))
    for text in (results, words):
        inputs.string(text, "content", limits.TEXT_CHARACTERS)
    if results.strip():
        yield Turn(results, "tool", "tool", f"{id}:tool" if id and words.strip() else id, at, label)
    if words.strip():
        yield Turn(words, role, name or (speaker if role == "user" else role), id, at, label)


def _mapping(value: object, what: str) -> Mapping[str, Any]:
    if isinstance(value, BaseModel):
        return value.model_dump()
    if not isinstance(value, Mapping):
        raise InvalidInputError(f"{what} must be a dict, not {type(value).__name__}.")
    return value


def _listed(value: object) -> Sequence[object]:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _parts(content: object) -> list[Mapping[str, Any]]:
    return [
        {"text": part} if isinstance(part, str) else _mapping(part, "Content that is not text")
        for part in _listed(content)
    ]


def _is_tool_result(part: Mapping[str, Any]) -> bool:
    return str(part.get("type")).endswith("tool_result")


def _text(content: object) -> str:
    return "\n".join(filter(None, map(_part_text, _parts(content))))


def _part_text(part: Mapping[str, Any]) -> str:
    """Images, audio and files have no text to keep."""
    if str(part.get("type")).endswith("tool_use"):
        return _call(part)
    if part.get("type") in _UNSPOKEN:
        return ""
    return inputs.string(part.get("text") or part.get("refusal") or "", "A part's text")


def _call(call: Mapping[str, Any]) -> str:
    function = _mapping(call.get("function") or call.get("custom") or call, "A tool call's function")
    arguments = next((function[name] for name in ("arguments", "input", "args") if name in function), "")
    written = (
        arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
    )
    return f"{function.get('name')}({written})"
