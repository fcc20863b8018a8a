"""The text in the content of a chat message, and whose it is."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from pydantic import BaseModel

from graphmem import inputs, limits
from graphmem.errors import InvalidInputError

UNSPOKEN = ("thinking", "redacted_thinking", "reasoning", "reasoning_text", "compaction")
_DOCUMENTS = ("text-plain", "document", "search_result", "file", "input_file")
_MEDIA = ("image", "audio", "video", "screenshot", "base64")
# Where the SDKs put the readable parts of a result. The rest is ids, encrypted content and pictures.
_READABLE = (
    *("title", "filename", "url", "source", "tool_name", "tool_references", "text", "snippet", "content"),
    *("output", "outputs", "result", "results", "lines", "logs", "stdout", "stderr"),
    *("error", "error_code", "error_message", "message"),
)
_CALL_RESULTS = ("output", "outputs", "results", "error")


@dataclass(slots=True)
class MessageTexts:
    """A message's texts. Only `words` are its speaker's own."""

    words: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    # Of the tool calls that are among the words.
    call_ids: list[object] = field(default_factory=list)


def mapping(value: object, what: str) -> Mapping[str, Any]:
    if isinstance(value, BaseModel):
        try:
            return value.model_dump()
        except (ValueError, RecursionError):
            raise InvalidInputError(f"{what} is nested too deeply, or contains itself.") from None
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if not isinstance(value, Mapping):
        raise InvalidInputError(f"{what} must be a dict, not {type(value).__name__}.")
    return value


def listed(value: object) -> Sequence[object]:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def kind_of(item: Mapping[str, Any]) -> str:
    kind = item.get("type")
    return kind if isinstance(kind, str) else ""


def sort_content(content: object) -> MessageTexts:
    found = MessageTexts()
    for given in listed(content):
        part = mapping({"text": given} if isinstance(given, str) else given, "Content that is not text")
        if kind_of(part) == "non_standard" and isinstance(part.get("value"), Mapping):
            part = part["value"]
        kind = kind_of(part)
        if kind.endswith(("tool_result", "_call_output")):
            found.results.append(result_text(part))
        elif kind.endswith("_call"):
            found.results.append(call_result(part))
        elif kind.endswith("tool_use"):
            found.words.append(call_text(part))
            found.call_ids += filter(None, [part.get("id")])
        elif kind in _DOCUMENTS or "mime_type" in part:
            found.attachments.append(readable(part))
        elif kind not in UNSPOKEN and not part.get("thought"):
            found.words.append(inputs.string(part.get("text") or part.get("refusal") or "", "A part's text"))
    return found


def call_text(call: Mapping[str, Any]) -> str:
    function = mapping(call.get("function") or call.get("custom") or call, "A tool call's function")
    arguments = next((function[name] for name in ("arguments", "input", "args") if name in function), "")
    return f"{inputs.string(function.get('name') or 'tool', 'The name of a tool')}({written(arguments)})"


def call_result(call: Mapping[str, Any]) -> str:
    """A tool that ran on the provider's side has its result in the call."""
    return readable([call.get(name) for name in _CALL_RESULTS])


def result_text(item: Mapping[str, Any]) -> str:
    """A tool may also answer with data of its own shape, which is kept as JSON."""
    result = next((item[name] for name in ("content", "output", "result") if item.get(name)), None)
    is_data = isinstance(result, Mapping) and "type" not in result
    return written(result) if is_data else readable(result)


def readable(value: object) -> str:
    return "\n".join(_texts(value, limits.RECORD_DEPTH))


def _texts(value: object, depth: int) -> Iterator[str]:
    if not depth:
        raise InvalidInputError(f"Its content is nested deeper than the limit of {limits.RECORD_DEPTH}.")
    if isinstance(value, str):
        if value and not (value.startswith("data:") and ";base64," in value[:200]):
            yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item, depth - 1)
    elif isinstance(value, Mapping | BaseModel):
        part = mapping(value, "Its content")
        if not any(word in kind_of(part) for word in _MEDIA):
            is_text = "text" in (kind_of(part), part.get("source_type"))
            for name in (*_READABLE, *["data"] * is_text):
                yield from _texts(part.get(name), depth - 1)


def written(value: object) -> str:
    if isinstance(value, str):
        return value
    try:
        return json.dumps(value, ensure_ascii=False, default=_as_json)
    except (TypeError, ValueError, RecursionError):
        raise InvalidInputError(
            "A tool's input or output cannot be written as JSON: it is nested too deeply, contains itself, "
            "or has a key that is not text or a number that is too long."
        ) from None


def _as_json(value: object) -> object:
    """A tool may return objects, and files among them, which are no text."""
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    return (
        mapping(value, "A tool's output")
        if isinstance(value, BaseModel) or is_dataclass(value)
        else str(value)
    )
