"""What the model is shown, and the schema of its reply."""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any, get_args

from graphmem.core.protocol import MACHINE_ROLES, KnownFact, Message
from graphmem.core.vocabulary import NOTED, Category, Vocabulary
from graphmem_extraction.llm.endpoint import Chat
from graphmem_extraction.llm.reply import LinkVerdict

WHAT_MATTERS = "What matters here, from the owner of this memory:\n"
_TEXT = {"type": "string"}
_TEXT_OR_NULL = {"type": ["string", "null"]}
_FLAG = {"type": "boolean"}
_ASSISTANT_CHARACTERS, _TOOL_CHARACTERS, _EARLIER_CHARACTERS, _NOTE_CHARACTERS = 1200, 200, 1000, 300


def record(**fields: Mapping[str, Any]) -> dict[str, Any]:
    """Strict structured output wants every field required. Some providers refuse bounds and formats."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


_FACT = record(subject=_TEXT, predicate=_TEXT, value=_TEXT, scope=_TEXT_OR_NULL, past=_FLAG)
REPLY = record(
    statements=list_of(
        record(
            id=_TEXT,
            message={"type": "integer"},
            quote=_TEXT,
            category=_TEXT | {"enum": list(get_args(Category))},
            importance={"type": "number"},
            fact={"anyOf": [_FACT, {"type": "null"}]},
            note=_FLAG,
            **{"from": _TEXT_OR_NULL},
            until=_TEXT_OR_NULL,
            changes=_FLAG,
            links=list_of(record(to=_TEXT, verdict=_TEXT | {"enum": list(get_args(LinkVerdict))})),
        )
    )
)


def system_prompt(vocabulary: Vocabulary, instructions: str | None) -> str:
    """It is the same for every stretch of a namespace, so that a server can cache it."""
    names = [name for name in vocabulary.predicates if name != NOTED]
    parts = [
        (files(__package__) / "prompt.txt").read_text("utf-8"),
        "Predicates with one value at a time: " + " ".join(n for n in names if vocabulary.rule(n).one),
        "Predicates with many: " + " ".join(n for n in names if not vocabulary.rule(n).one),
    ]
    if vocabulary.own:
        own = {
            name: each.model_dump(exclude_defaults=True, mode="json") for name, each in vocabulary.own.items()
        }
        parts.append(f"This memory's own predicates, to use wherever they fit: {as_data(own)}")
    if vocabulary.default_cardinality == "one":
        parts.append("Here, any other predicate has one value at a time.")
    if instructions:
        parts.append(WHAT_MATTERS + instructions)
    return "\n".join(parts)


def chat(
    system: str, facts: Mapping[str, KnownFact], earlier: Sequence[Message], messages: Sequence[Message]
) -> Chat:
    chats: dict[str | None, int] = {}
    for each in (*earlier, *messages):
        chats.setdefault(each.session, len(chats) + 1)
    question = {
        "memories": [_memory(id, fact) for id, fact in facts.items()],
        "earlier": [
            turn | {"text": clipped(turn["text"], _EARLIER_CHARACTERS)} for turn in _turns(earlier, chats)
        ],
        "messages": [{"id": number} | turn for number, turn in enumerate(_turns(messages, chats), 1)],
    }
    return [{"role": "system", "content": system}, {"role": "user", "content": as_data(question)}]


def shown_text(message: Message) -> str:
    """A person's words are shown whole."""
    if message.role not in MACHINE_ROLES:
        return message.text
    return clipped(message.text, _ASSISTANT_CHARACTERS if message.role == "assistant" else _TOOL_CHARACTERS)


def as_data(question: Mapping[str, Any]) -> str:
    """Some servers take `<|im_end|>` or `[INST]` in a text for the end of a turn. So those are escaped."""
    text = json.dumps(question, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return text.replace("INST]", "INST\\u005d")


def _memory(id: str, fact: KnownFact) -> dict[str, Any]:
    lead = {"id": id, "since": fact.valid_from and fact.valid_from.date().isoformat()}
    if fact.predicate == NOTED:
        return lead | {"by": fact.subject, "note": clipped(fact.object, _NOTE_CHARACTERS)}
    value = clipped(fact.object, _NOTE_CHARACTERS)
    return lead | {"fact": [fact.subject, fact.predicate, value, *filter(None, [fact.scope])]}


def _turns(messages: Sequence[Message], chats: Mapping[str | None, int]) -> Iterator[dict[str, Any]]:
    last: dict[str, Any] = {} if len(chats) > 1 else {"chat": 1}
    for message in messages:
        setting = {"at": f"{message.at:%a %Y-%m-%d}", "chat": chats[message.session]}
        turn = {name: value for name, value in setting.items() if value != last.get(name)}
        turn["speaker"] = message.speaker
        if message.role in MACHINE_ROLES and message.role != message.speaker:
            turn["role"] = message.role
        if message.topic:
            turn["topic"] = message.topic
        yield turn | {"text": shown_text(message)}
        last = setting


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} [...] {text[-most // 2 :]}"
