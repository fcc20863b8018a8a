"""JSON Lines, or a JSON list, of chat messages or of whole chats."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Fields, Read, Said, SourceFile, converted, share
from graphmem.transfer.json_records import json_records
from graphmem.writing.chat import type_says_who, unwrapped
from graphmem.writing.chat_content import kind_of

TEXT = ("content", "text", "message")
_TIME = ("at", "timestamp", "created_at", "create_time", "sent_at", "datetime", "date", "time", "ts")
_SESSION = ("session", "session_id", "conversation_id", "thread_id", "chat_id")
_SPEAKER = ("name", "speaker", "author", "sender")
# Beside a role these are an account or an address. With none, they are all that tells the speakers apart.
_ACCOUNT = ("sender_name", "author_name", "user_name", "from", "user")
_CALLS = ("tool_calls", "function_call")


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.file), partial(_record, source))


def _record(source: SourceFile, record: dict[str, Any]) -> Iterator[Said]:
    chat = Fields(record)
    if not (messages := chat.take_list("messages")):
        yield _message(source, record, {})
        return
    # A chat with no name is known by its opening, which stays the same as it grows.
    session = chat.take_id(*_SESSION, "id") or f"chat-{digest(messages[:2])}"
    shared = {"session": session, "at": chat.take(*_TIME), "metadata": chat.metadata()}
    for number, message in enumerate(messages, 1):
        try:
            yield _message(source, message, shared)
        except InvalidInputError as error:
            raise InvalidInputError(f"In its message {number}: {error}") from None


def _message(source: SourceFile, record: object, chat: dict[str, Any]) -> Said:
    item = unwrapped(record) if isinstance(record, Mapping) else {}
    fields = Fields(item or record)
    is_item = _is_item(item, fields)
    message = dict(item) if is_item else _spoken(item, fields)
    at = source.time(fields.take(*_TIME) or chat.get("at"), "Its time")
    return Said(
        content=[message | {"id": fields.take_id("id", "message_id"), "at": at}],
        session=fields.take_id(*_SESSION) or chat.get("session"),
        importance=share(fields.take("importance")),
        metadata=chat.get("metadata", {}) | ({} if is_item else fields.metadata()),
    )


def _is_item(item: Mapping[str, Any], fields: Fields) -> bool:
    """One of an API's items that is no message: a tool's call or output, or what only the API reads."""
    kind = kind_of(item)
    has_text = fields.has(*TEXT, *_CALLS, "parts") and not isinstance(item.get("text"), Mapping)
    is_machinery = kind.endswith(("_call", "_output")) or kind in ("reasoning", "compaction", "remove")
    return bool(kind) and kind != "message" and (is_machinery or not has_text)


def _spoken(item: Mapping[str, Any], fields: Fields) -> dict[str, Any]:
    if not fields.has(*TEXT, *_CALLS, "parts"):
        raise InvalidInputError('It has no "content" or "text".')
    said = {name: fields.take(name) for name in (*_CALLS, "refusal")} | {
        "content": fields.take(*TEXT, "parts")
    }
    role, speaker = fields.take("role"), _name(fields.take_id(*_SPEAKER))
    if not role and type_says_who(item):
        return said | {"type": fields.take("type"), "name": speaker}
    if role:
        return said | {"role": role, "name": speaker}
    return said | {"role": speaker or _name(fields.take_id(*_ACCOUNT)) or "user"}


def _name(speaker: Any) -> Any:
    if isinstance(speaker, Mapping):
        return Fields(speaker).take_id("name", "display_name", "user_name", "role", "id") or speaker
    return speaker
