"""A Discord channel, as DiscordChatExporter saves it in JSON."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from graphmem import inputs
from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Entry, Final, Import, LeftOut, Read, SourceFile, converted, numbered
from graphmem.transfer.files import InputFile
from graphmem.transfer.formats.members import distinct_names
from graphmem.transfer.json_records import Rejection, json_records, sound_records
from graphmem.writing.chat_content import listed, mapping

# The other types are notices, whose words the exporter wrote. It gives a number to a type that it does not
# know, such as a bot's answer to a command.
_SPOKEN = ("Default", "Reply", "0", "19", "20", "23")


def is_record(record: Mapping[str, Any]) -> bool:
    return "messages" in record and all(isinstance(record.get(key), Mapping) for key in ("guild", "channel"))


class Channels:
    """Reads the files of one import, in which each member has one name."""

    def __init__(self, whole: Import, files: Sequence[InputFile]) -> None:
        exports = (each for file in files for each in sound_records(file))
        messages = (each for export in exports for each in listed(export.get("messages")))
        authors = (each.get("author") for each in messages if isinstance(each, Mapping))
        self._names = distinct_names(dict(_member(each) for each in authors if isinstance(each, Mapping)))

    def __call__(self, source: SourceFile) -> Iterator[Read]:
        for found in json_records(source.file):
            if isinstance(found, Rejection):
                yield found
            elif not is_record(found[1]):
                yield Rejection(found[0], 'It lacks a "guild", a "channel" or "messages".')
            else:
                channel = found[1]["channel"].get("name") or "discord"
                messages = numbered(found[1]["messages"], "message")
                yield from converted(messages, partial(self._message, source, channel))

    def _message(self, source: SourceFile, channel: str, message: dict[str, Any]) -> Iterator[Entry]:
        is_spoken = str(message.get("type", "Default")) in _SPOKEN
        if not (is_spoken and (text := inputs.string(message.get("content") or "", "content").strip())):
            yield LeftOut("attachment or deleted message" if is_spoken else "notice")
            return
        if not (author := mapping(message.get("author") or {}, "Its author")):
            raise InvalidInputError("It has no author.")
        turn = {
            "role": "assistant" if author.get("isBot") else "user",
            "name": self._names[_member(author)[0]],
            "content": text,
            "at": source.time(message.get("timestamp"), "timestamp"),
            # An edit keeps its id, and here each wording is an episode.
            "id": f"discord:{digest(message.get('id'), text)}",
        }
        yield Final(content=[turn], session=f"#{channel}", metadata={"channel": channel})


def _member(author: Mapping[str, Any]) -> tuple[str, str]:
    id = str(author.get("id") or author.get("name"))
    return id, str(author.get("nickname") or author.get("name") or id)
