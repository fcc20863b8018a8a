"""JSON Lines, or a JSON list, of chat messages or of whole chats."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from graphmem import inputs
from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Fields, Read, Said, SourceFile, converted, field_name, share
from graphmem.transfer.json_records import json_records, sound_records
from graphmem.writing.chat import type_says_who, unwrapped
from graphmem.writing.chat_content import kind_of, listed
from graphmem.writing.chat_dialects import is_pydantic_ai

TEXT = ("content", "text", "message")
_TIME = ("at", "timestamp", "created_at", "create_time", "sent_at", "datetime", "date", "time", "ts")
_SESSION = ("session", "session_id", "conversation_id", "thread_id", "chat_id")
_SPEAKER = ("name", "speaker", "author", "sender")
# Beside a role these are an account or an address. With none, they are all that tells the speakers apart.
_ACCOUNT = ("sender_name", "author_name", "user_name", "from", "user")
_CALLS = ("tool_calls", "function_call")
# Words in a key that may say who spoke, or when.
_WHO = {"author", "sender", "creator", "speaker", "actor", "poster", "from", "by", "username", "nick", "bot"}
_WHEN = {"time", "timestamp", "date", "datetime", "created", "sent", "posted", "ts"}
_FEW_KEYS = 3


def read(source: SourceFile) -> Iterator[Read]:
    dated = source.with_dates(partial(_dates, source))
    return converted(json_records(source.file), partial(_record, dated))


def doubt(record: Mapping[str, Any]) -> str | None:
    """Why reading it as plain messages may be wrong. With a role, the other keys can only be metadata."""
    is_dated = Fields(record).has(*_TIME)
    return next(filter(None, (_doubt(each, is_dated) for each in _messages(record))), None)


def _doubt(message: Mapping[str, Any], is_dated: bool) -> str | None:
    fields = Fields(message)
    if fields.take("role") or type_says_who(message) or fields.take(*TEXT, "parts") is None:
        return None
    if str(kind := fields.take("type") or "text").casefold() not in ("text", "message"):
        return f"one has the unknown type {inputs.brief(kind)}"
    has_speaker, has_time = fields.take(*_SPEAKER, *_ACCOUNT), fields.take(*_TIME) or is_dated
    if isinstance(_name(has_speaker), Mapping):
        return f"a speaker with the unknown keys {inputs.brief(list(has_speaker))}"
    for names in (_SESSION, ("id", "message_id"), ("importance",), ("metadata",)):
        fields.take(*names)
    rest = fields.metadata()
    for key in rest:
        words = set(field_name(key).split("_"))
        if not has_speaker and (words & _WHO or words in ({"user", "id"}, {"level"}, {"severity"})):
            return f"{inputs.brief(key)} is no key for the speaker that graphmem knows"
        if not has_time and words & _WHEN:
            return f"{inputs.brief(key)} is no key for the time that graphmem knows"
    if not has_speaker and (len(rest) > _FEW_KEYS or any(isinstance(each, dict) for each in rest.values())):
        return f"no speaker, and the unknown keys {inputs.brief(list(rest))}"
    return None


def _messages(record: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    inner = listed(Fields(record).take("messages") or record)
    return [unwrapped(each) for each in inner if isinstance(each, Mapping)]


def _dates(source: SourceFile) -> Iterator[object]:
    records = sound_records(source.file)
    return (Fields(each).take(*_TIME) for record in records for each in (record, *_messages(record)))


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
    if is_pydantic_ai(item):
        return True
    kind = kind_of(item)
    has_text = fields.has(*TEXT, *_CALLS, "parts") and not isinstance(item.get("text"), Mapping)
    is_machinery = kind.endswith(("_call", "_output")) or kind in ("reasoning", "compaction", "remove")
    return bool(kind) and kind != "message" and (is_machinery or not has_text)


def _spoken(item: Mapping[str, Any], fields: Fields) -> dict[str, Any]:
    if not fields.has(*TEXT, *_CALLS, "parts"):
        raise InvalidInputError('It has no "content" or "text".')
    said = {name: fields.take(name) for name in (*_CALLS, "refusal")} | {
        "content": fields.take(*TEXT),
        "parts": fields.take("parts"),
        "toolInvocations": fields.take("toolInvocations"),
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
