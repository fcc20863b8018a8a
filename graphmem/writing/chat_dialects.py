"""The messages of Pydantic AI, and the tool parts of Gemini and the Vercel AI SDK, in Anthropic's form."""

from collections.abc import Iterator, Mapping
from typing import Any

from graphmem import inputs
from graphmem.writing.chat_content import kind_of, listed, mapping, readable, written

Part = Mapping[str, Any]
_PYDANTIC_RESULTS = ("tool-return", "builtin-tool-return", "retry-prompt", "retry-feedback")


def is_pydantic_ai(item: Mapping[str, Any]) -> bool:
    return item.get("kind") in ("request", "response") and "parts" in item


def pydantic_ai_messages(item: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A request has the words of the system, of tools and of the user side by side."""
    by_role: dict[str, dict[str, Any]] = {}
    for part in (mapping(each, "A part") for each in listed(item["parts"])):
        role, blocks = _pydantic_ai_part(part)
        at = part.get("timestamp") or item.get("at") or item.get("timestamp")
        if blocks:
            by_role.setdefault(role, {"role": role, "content": [], "at": at})["content"] += blocks
    return list(by_role.values())


def _pydantic_ai_part(part: Part) -> tuple[str, list[object]]:
    kind, content = part.get("part_kind"), part.get("content")
    if kind == "user-prompt":
        pieces = (each if isinstance(each, str) else mapping(each, "A prompt") for each in listed(content))
        texts = (each if isinstance(each, str) else each.get("content") for each in pieces)
        return "user", [each for each in texts if isinstance(each, str)]
    if kind == "speech":
        return "user" if part.get("speaker") == "user" else "assistant", [part.get("transcript") or ""]
    if kind in ("system-prompt", "text"):
        return "assistant" if kind == "text" else "system", [inputs.string(content, "A part's content")]
    if kind in ("tool-call", "builtin-tool-call"):
        return "assistant", [_call(part.get("tool_name"), part.get("args"))]
    return "tool", [_result(content)] if kind in _PYDANTIC_RESULTS else []


def content_of(message: Mapping[str, Any]) -> object:
    """Version 4 of the Vercel AI SDK has only the words in `content`, and its tools beside that."""
    words, parts = message.get("content"), listed(message.get("parts"))
    if any(isinstance(each, Mapping) and "toolInvocation" in each for each in parts):
        return parts
    if invocations := listed(message.get("toolInvocations")):
        return [*listed(words), *invocations]
    return words or parts or message.get("refusal") or None


def plain_parts(content: object) -> list[object]:
    return [
        plain
        for part in listed(content)
        for plain in ([part] if isinstance(part, str) else _plain(mapping(part, "Content that is not text")))
    ]


def _plain(part: Part) -> list[Part]:
    part = mapping(part.get("toolInvocation") or part, "A tool invocation")
    return [*(_vercel(part) if "toolCallId" in part else _gemini(part))] or [part]


def _vercel(part: Part) -> Iterator[Part]:
    """A part for the model is a call or a result. One for the page is both, and has a state."""
    kind, output = kind_of(part), part.get("output", part.get("result"))
    if "state" in part or kind == "tool-call":
        yield _call(part.get("toolName") or kind.removeprefix("tool-"), part.get("input", part.get("args")))
        yield _result(part.get("errorText") or output)
    elif kind == "tool-result" and isinstance(wrapped := part.get("output"), Mapping) and "type" in wrapped:
        value = wrapped.get("value", wrapped.get("reason"))
        yield _result(readable(value) if kind_of(wrapped) == "content" else value)
    elif kind in ("tool-result", "tool-error"):
        yield _result(part.get("error") or output)


def _gemini(part: Part) -> Iterator[Part]:
    """Its REST API spells the keys in camel case, and its Python SDK with underscores."""

    def field(*names: str) -> Part:
        return {} if "type" in part else mapping(next(filter(None, map(part.get, names)), {}), names[0])

    if call := field("functionCall", "function_call", "toolCall", "tool_call"):
        yield _call(call.get("name"), call.get("args"))
    if answer := field("functionResponse", "function_response", "toolResponse", "tool_response"):
        yield _result(answer.get("response"))
    if code := field("executableCode", "executable_code"):
        yield _call("code_execution", code.get("code"))
    if ran := field("codeExecutionResult", "code_execution_result"):
        yield _result(ran.get("output"))


def _call(name: object, arguments: object) -> Part:
    return {"type": "tool_use", "name": name, "input": "" if arguments is None else arguments}


def _result(value: object) -> Part:
    """Whatever is not text is the tool's own data, and is kept as JSON."""
    return {"type": "tool_result", "content": "" if value is None else written(value)}
