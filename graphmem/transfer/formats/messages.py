"""JSON Lines, or a JSON list, of chat messages or of whole chats."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Fields, Read, Said, SourceFile, converted
from graphmem.transfer.files import json_records

TEXT = ("content", "text", "message")
_TIME = ("at", "timestamp", "created_at", "create_time", "sent_at", "datetime", "date", "time", "ts")
_SESSION = ("session", "session_id", "conversation_id", "thread_id", "chat_id")


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.path), partial(_record, source))


def _record(source: SourceFile, record: dict[str, Any]) -> Iterator[Said]:
    chat = Fields(record)
    if not (messages := chat.take_list("messages")):
        yield _message(source, Fields(record), {})
        return
    # A chat with no name is known by its opening, which stays the same as it grows.
    session = chat.take_id(*_SESSION, "id") or f"chat-{digest(messages[:2])}"
    shared = {"session": session, "at": chat.take(*_TIME), "metadata": chat.metadata()}
    for number, message in enumerate(messages, 1):
        try:
            yield _message(source, Fields(message), shared)
        except InvalidInputError as error:
            raise InvalidInputError(f"In its message {number}: {error}") from None


def _message(source: SourceFile, fields: Fields, chat: dict[str, Any]) -> Said:
    if not fields.has(*TEXT, "tool_calls", "function_call"):
        raise InvalidInputError('It has no "content" or "text".')
    said = {name: fields.take(name) for name in ("tool_calls", "function_call")}
    said["content"] = fields.take(*TEXT)
    role, speaker = fields.take("role"), fields.take("name", "speaker", "author", "sender")
    message = said | {
        "role": role or speaker or "user",
        "name": speaker if role else None,
        "id": fields.take_id("id", "message_id"),
        "at": source.time(fields.take(*_TIME) or chat.get("at"), "Its time"),
    }
    return Said(
        content=[message],
        session=fields.take_id(*_SESSION) or chat.get("session"),
        importance=fields.take("importance"),
        metadata=chat.get("metadata", {}) | fields.metadata(),
    )
