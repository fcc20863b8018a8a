"""Claude's conversations.json: what the user saw on each conversation's live branch."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from graphmem import inputs, limits
from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Entry, Fields, LeftOut, Read, Said, SourceFile, converted
from graphmem.transfer.json_records import json_records
from graphmem.writing.chat_content import kind_of, mapping

_SPEAKERS = {"human": "user", "user": "user", "assistant": "assistant", "system": "system"}


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.file), partial(_conversation, source))


def _conversation(source: SourceFile, record: dict[str, Any]) -> Iterator[Entry]:
    conversation = Fields(record)
    if not conversation.has("chat_messages"):
        raise InvalidInputError("It has no chat_messages.")
    title, at = conversation.take("name", "title"), source.time(conversation.take("created_at"), "created_at")
    messages = [mapping(each, "A message") for each in conversation.take_list("chat_messages")]
    session = conversation.take_id("uuid", "id") or digest(messages[:1])
    live = _live_branch(messages, conversation.take("current_leaf_message_uuid"))
    yield from [LeftOut("message on an abandoned branch")] * (len(messages) - len(live))
    for number, message in enumerate(map(Fields, live), 1):
        at = source.time(message.take("created_at"), f"created_at of its message {number}") or at
        id = f"claude:{session}:{message.take_id('uuid', 'id') or number}"
        for said in _message(message, id, at):
            yield Said(said, session=session, metadata={"title": title} if title else None)


def _live_branch(messages: Sequence[Mapping[str, Any]], leaf: object) -> Sequence[Mapping[str, Any]]:
    """Newer exports hold edited prompts and retried answers too, each with the id of its parent."""
    if not all(isinstance(each.get("parent_message_uuid"), str) for each in messages[1:]):
        return messages
    left = {str(each.get("uuid")): each for each in messages}
    id = str(leaf) if str(leaf) in left else next(reversed(left), "")
    branch = []
    while message := left.pop(id, None):
        branch.append(message)
        id = str(message.get("parent_message_uuid"))
    # A chain that does not end at the root is broken, and says nothing about what was abandoned.
    return branch[::-1] if branch and id == str(messages[0].get("parent_message_uuid")) else messages


def _message(message: Fields, id: str, at: datetime | None) -> Iterator[dict[str, Any]]:
    sender = str(message.require("sender")).strip().casefold()
    if sender not in _SPEAKERS:
        raise InvalidInputError(f"A message's sender is {inputs.brief(sender)}, and not human or assistant.")
    if not message.has("text", "content"):
        raise InvalidInputError('A message has no "text" or "content".')
    for number, text in enumerate(_attached(message), 1):
        turn = {"role": "tool", "name": "attachment", "content": text, "at": at}
        yield {"content": [turn], "id": f"{id}:attachment-{number}"}
    # `text` repeats the blocks, with the model's thinking and a placeholder for each tool call.
    blocks = [mapping(each, "A block") for each in message.take_list("content")]
    words = [each for each in blocks if kind_of(each) in ("text", "voice_note") and each.get("text")]
    # A person's has neither, so it stands in for a block of a kind that is not known here.
    if not words and (not blocks or _SPEAKERS[sender] == "user"):
        words = message.take("text")
    yield {"content": [{"role": _SPEAKERS[sender], "content": words, "id": id, "at": at}]}


def _attached(message: Fields) -> Iterator[str]:
    for attachment in message.take_list("attachments"):
        text = inputs.string(Fields(attachment).take("extracted_content") or "", "An attachment")
        for start in range(0, len(text), limits.TEXT_CHARACTERS):
            yield text[start : start + limits.TEXT_CHARACTERS]
