"""What the model is shown, and the schemas of its replies."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from graphmem.core.protocol import Message
from graphmem_extraction.llm.endpoint import Chat

_TEXT = {"type": "string"}
_TEXT_OR_NULL = {"type": ["string", "null"]}


def _record(**fields: Mapping[str, Any]) -> dict[str, Any]:
    """Strict structured output wants every field required. Some providers refuse bounds and formats."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _list_of(item: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


READING = _record(
    claims=_list_of(
        _record(
            quote=_TEXT,
            subject=_TEXT,
            predicate=_TEXT,
            object=_TEXT,
            scope=_TEXT_OR_NULL,
            kind=_TEXT | {"enum": ["assert", "stop", "alias"]},
            replaces=_TEXT_OR_NULL,
            past={"type": "boolean"},
            valid_from=_TEXT_OR_NULL,
            period_end=_TEXT_OR_NULL,
            valid_to=_TEXT_OR_NULL,
            confidence={"type": "number"},
        )
    ),
    changes={"type": "boolean"},
    mentions=_list_of(_TEXT),
    importance={"type": "number"},
)
LINKING = _record(
    links=_list_of(
        _record(
            quote=_TEXT,
            fact=_TEXT,
            verdict=_TEXT | {"enum": ["confirms", "replaces", "ends", "corrects"]},
            claim=_TEXT_OR_NULL,
            on=_TEXT_OR_NULL,
        )
    )
)


def chat(stage: Literal["reader", "linker"], question: Mapping[str, Any], **terms: str) -> Chat:
    """All but the last turn is the same for every message, so that a server can cache it."""
    instructions, *examples = _script(stage)
    return [
        {"role": "system", "content": instructions.format(**terms)},
        *({"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(examples)),
        {"role": "user", "content": _as_data(question)},
    ]


def said(message: Message, earlier: Sequence[Message]) -> dict[str, Any]:
    topic = {"topic": message.topic} if message.topic else {}
    return {
        "earlier": [{"speaker": each.speaker, "text": each.text} for each in earlier],
        "message": {
            "speaker": message.speaker,
            "at": f"{message.at:%a %Y-%m-%d}",
            **topic,
            "text": message.text,
        },
    }


@cache
def _script(stage: str) -> list[str]:
    """The instructions and, below a rule, examples: a line for a question, and one for its reply."""
    instructions, examples = (files(__package__) / f"{stage}.txt").read_text("utf-8").split("\n---\n")
    return [instructions.strip(), *filter(None, examples.splitlines())]


def _as_data(question: Mapping[str, Any]) -> str:
    """Some servers take `<|im_end|>` or `[INST]` in a text for the end of a turn. So those are escaped."""
    text = json.dumps(question, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return text.replace("INST]", "INST\\u005d")
