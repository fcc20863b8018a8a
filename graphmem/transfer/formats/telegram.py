"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timezone
from functools import partial
from typing import Any

from graphmem import inputs
from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Entry, Final, LeftOut, Read, SourceFile, converted, numbered
from graphmem.transfer.formats.members import distinct_names
from graphmem.transfer.json_records import Rejection, json_records
from graphmem.writing.chat_content import kind_of, listed, mapping

_CHAT_TYPES = ("_chat", "_group", "_supergroup", "_channel", "saved_messages")
_SIGNS = {"from_id", "actor_id"}


def is_record(record: Mapping[str, Any]) -> bool:
    first = next(iter(listed(record.get("messages"))), None)
    if isinstance(first, Mapping):
        return "date_unixtime" in first or ("date" in first and not _SIGNS.isdisjoint(first))
    is_account = isinstance(chats := record.get("chats"), Mapping) and "list" in chats
    return is_account or ("messages" in record and kind_of(record).endswith(_CHAT_TYPES))


def read(source: SourceFile) -> Iterator[Read]:
    for found in json_records(source.file):
        if isinstance(found, Rejection):
            yield found
            continue
        chats = _chats(found[1])
        names = _names(found[1], chats)
        for chat in chats:
            messages = numbered(chat.get("messages"), f"{inputs.brief(chat.get('name'))}, message")
            yield from converted(messages, partial(_message, source, chat, names))


def _chats(export: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    if "messages" in export:
        return [export]
    if "chats" not in export:
        raise InvalidInputError('An export of Telegram has "messages" or "chats", and this has neither.')
    lists = (mapping(export.get(key) or {}, key).get("list") for key in ("chats", "left_chats"))
    return [mapping(chat, "A chat") for each in lists for chat in listed(each)]


def _names(export: Mapping[str, Any], chats: list[Mapping[str, Any]]) -> dict[str, str]:
    """A deleted account has no name. The export of an account says whose it is."""
    messages = (each for chat in chats for each in listed(chat.get("messages")) if isinstance(each, Mapping))
    names = {_sender(each): str(each.get("from") or _sender(each)) for each in messages if _sender(each)}
    owner = mapping(export.get("personal_information") or {}, "personal_information").get("user_id")
    return distinct_names(names) | ({f"user{owner}": "user", str(owner): "user"} if owner else {})


def _sender(message: Mapping[str, Any]) -> str:
    return str(message.get("from_id") or message.get("from") or "")


def _message(
    source: SourceFile, chat: Mapping[str, Any], names: Mapping[str, str], message: dict[str, Any]
) -> Iterator[Entry]:
    is_spoken = kind_of(message) != "service"
    if not (is_spoken and (text := "".join(map(_shown, listed(message.get("text")))).strip())):
        yield LeftOut("attachment or deleted message" if is_spoken else "notice")
        return
    if not (sender := _sender(message)):
        raise InvalidInputError('It has no "from".')
    role, name, at = "user", names[sender], _time(source, message)
    if "forwarded_from" in message:
        role, name = "tool", "forwarded"
    elif chat.get("type") == "bot_chat" and sender == f"user{chat.get('id')}":
        role = "assistant"
    # An edit keeps its number, and here each wording is an episode.
    id = f"telegram:{digest(chat.get('id'), message.get('id'), sender, text)}"
    yield Final(
        content=[{"role": role, "name": name, "content": text, "at": at, "id": id}],
        session=chat.get("name") or f"telegram-{chat.get('id')}",
    )


def _shown(piece: object) -> str:
    """A text with any formatting is a list of pieces."""
    if isinstance(piece, str):
        return piece
    entity = mapping(piece, "A piece of its text")
    text = inputs.string(entity.get("text") or "", "text")
    if kind_of(entity) == "blockquote":
        return "".join(f"> {line}" for line in text.splitlines(keepends=True))
    if kind_of(entity) == "strikethrough":
        return f"~~{text}~~"
    return f"{text} ({entity['href']})" if entity.get("href") else text


def _time(source: SourceFile, message: Mapping[str, Any]) -> datetime | None:
    """`date` is the clock of the computer that exported it, with no zone. Old exports have only that."""
    clock, at = (source.time(message.get(key), key) for key in ("date", "date_unixtime"))
    if clock and at:
        with suppress(ValueError):
            return at.astimezone(timezone(clock.replace(tzinfo=UTC) - at))
    return at or clock
