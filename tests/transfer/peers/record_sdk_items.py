"""Writes sdk-items.jsonl: samples of every item and content block in OpenAI's and Anthropic's SDKs.

Run it in an environment with `openai` and `anthropic`. Each string is its own place, such as <output.stdout>.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, NotRequired, Required, Union, get_args, get_origin

from anthropic.types import ContentBlockParam
from anthropic.types.beta import BetaContentBlockParam
from openai.types import responses
from openai.types.chat import ChatCompletionContentPartParam
from pydantic import BaseModel
from typing_extensions import get_type_hints, is_typeddict

UNIONS = {
    "item": (responses.ResponseInputItemParam, responses.ResponseOutputItem),
    "block": (
        responses.ResponseInputContentParam,
        ChatCompletionContentPartParam,
        ContentBlockParam,
        BetaContentBlockParam,
    ),
}
# Settings and schemas, which are large and hold nobody's words.
LEFT_OUT = (
    "tools",
    "cache_control",
    "citations",
    "annotations",
    "logprobs",
    "environment",
    "caller",
    "tool_changes",
)


def samples(kind, place=()):
    """As many values as it takes for each member of each union to be in one."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, Required, NotRequired):
        return samples(arguments[0], place)
    if origin in (Union, UnionType):
        return [value for each in arguments if each is not type(None) for value in samples(each, place)]
    if origin is Literal:
        return [arguments[0]]
    if arguments and origin is not dict and issubclass(origin, Iterable):
        return [[value] for value in samples(arguments[0], place)]
    if is_typeddict(kind) or (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return records(kind, place) if len(place) < 5 else []
    return [f"<{'.'.join(place)}>" if kind is str else {int: 1, float: 1.0, bool: True}.get(kind, {})]


def records(kind, place):
    hints = (
        get_type_hints(kind)
        if is_typeddict(kind)
        else {k: f.annotation for k, f in kind.model_fields.items()}
    )
    fields = {name: [] if name in LEFT_OUT else samples(each, (*place, name)) for name, each in hints.items()}
    count = max(map(len, fields.values()), default=1)
    return [{name: each[n % len(each)] for name, each in fields.items() if each} for n in range(count)]


if __name__ == "__main__":
    lines = {
        json.dumps({"is": what, "value": value}, sort_keys=True) + "\n"
        for what, unions in UNIONS.items()
        for union in unions
        for value in samples(union)
        if isinstance(value, dict)
    }
    Path(__file__).with_name("sdk-items.jsonl").write_text("".join(sorted(lines)), "utf-8")
