"""Slack's export: a folder for each channel, with a file for each day, and the members in users.json."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from graphmem import inputs
from graphmem.core.identity import digest, name_key
from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Entry, Fields, Final, Import, LeftOut, Read, SourceFile, converted
from graphmem.transfer.files import InputFile
from graphmem.transfer.formats.members import distinct_names
from graphmem.transfer.json_records import json_records, sound_records
from graphmem.writing.chat_content import listed, mapping

_STAMP = re.compile(r"\d{9,10}\.\d+")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d")
_MEMBER_FILES = ("users.json", "org_users.json")
# The other subtypes are notices: somebody joined, a topic was set.
_SPOKEN = (None, "bot_message", "file_share", "me_message", "thread_broadcast", "reply_broadcast")
_MARKUP = re.compile(r"<([@#!]|(?=[a-z]+:))([^<>|]*)(?:\|([^<>]*))?>")


def is_record(record: Mapping[str, Any]) -> bool:
    """A message, or a page of them from Slack's API."""
    if isinstance(page := record.get("messages"), list) and page and isinstance(page[0], Mapping):
        record = page[0]
    has_stamp = isinstance(record.get("ts"), str) and bool(_STAMP.fullmatch(record["ts"]))
    return has_stamp and "role" not in record and bool(record.keys() & {"user", "bot_id", "subtype"})


class Workspace:
    """Reads the files of one import, with the names that any of them gives to the members."""

    def __init__(self, whole: Import, files: Sequence[InputFile]) -> None:
        self._whole = whole
        self._members: dict[str, Mapping[str, Any]] = {}
        self._speakers: set[str] = set()
        for record in (each for file in files for page in sound_records(file) for each in _messages(page)):
            if isinstance(user := record.get("user"), str):
                self._speakers.add(user)
                self._learn(user, record.get("user_profile"))
        for file in whole.beside:
            for record in sound_records(file) if file.path.name in _MEMBER_FILES else ():
                self._learn(str(record.get("id")), record.get("profile"))
                self._learn(str(record.get("id")), record)
        self._names = self._distinct_names()
        if unnamed := sorted(id for id in self._speakers if self._names[id] == id):
            whole.warnings.append(
                f"Some speakers have only an id ({', '.join(unnamed[:5])}). Their names are in users.json: "
                "import the whole export, as a folder or a zip."
            )

    def __call__(self, source: SourceFile) -> Iterator[Read]:
        return converted(json_records(source.file), partial(self._record, source))

    def _learn(self, id: str, profile: object) -> None:
        if isinstance(profile, Mapping):
            texts = {key: value for key, value in profile.items() if isinstance(value, str) and value.strip()}
            self._members[id] = {**self._members.get(id, {}), **texts}

    def _distinct_names(self) -> dict[str, str]:
        """`me` may be any name of a member."""
        spellings = {
            id: [*filter(None, map(self._members.get(id, {}).get, ("real_name", "display_name", "name"))), id]
            for id in {*self._members, *self._speakers}
        }
        names = distinct_names({id: each[0] for id, each in spellings.items()})
        me = name_key(self._whole.me or "").lstrip("@")
        mine = sorted(id for id, each in spellings.items() if me in map(name_key, each))
        if len(mine) > 1:
            raise InvalidInputError(
                f"Several members are called {self._whole.me!r}. Give one of {', '.join(mine)}."
            )
        return names | dict.fromkeys(mine, "user")

    def _record(self, source: SourceFile, record: dict[str, Any]) -> Iterator[Entry]:
        # The API lists the newest first.
        for message in sorted(_messages(record), key=lambda each: str(each.get("ts"))):
            yield self._message(source, Fields(message))

    def _message(self, source: SourceFile, message: Fields) -> Entry:
        subtype, stamp = message.take("subtype"), str(message.require("ts"))
        written = inputs.string(message.take("text") or "", "text")
        if subtype not in _SPOKEN or not written.strip():
            return LeftOut("notice" if subtype not in _SPOKEN else "attachment or deleted message")
        user, bot = message.take_id("user"), message.take("bot_id") or subtype == "bot_message"
        if not (user or bot):
            raise InvalidInputError("It has no user.")
        name = self._names.get(str(user)) or message.take("username") or user
        channel, thread = (
            message.take("channel_name", "channel") or _channel(source.file),
            message.take("thread_ts"),
        )
        turn = {
            "role": "assistant" if bot or user == "USLACKBOT" else "user",
            "name": name,
            "content": self._plain(written),
            "at": self._local(source.time(stamp, "ts"), str(user)),
            # An edit keeps its stamp, and here each wording is an episode.
            "id": f"slack:{stamp}:{digest(user, written)[:12]}",
        }
        session = f"#{channel or 'slack'}" + (f"/{thread}" if thread else "")
        where = {"channel": channel, "thread": thread}
        return Final(
            content=[turn], session=session, metadata={key: each for key, each in where.items() if each}
        )

    def _local(self, at: datetime | None, user: str) -> datetime | None:
        with suppress(KeyError, ValueError, OSError):
            return at and at.astimezone(ZoneInfo(self._members[user]["tz"]))
        return at

    def _plain(self, text: str) -> str:
        def shown(match: re.Match[str]) -> str:
            kind, target, label = match.groups()
            if kind == "@":
                name = self._names.get(target)
                return (self._whole.me if name == "user" else name) or label or target
            if kind:
                return f"#{label or target}" if kind == "#" else label or f"@{target}"
            return f"{label} ({target})" if label and label not in target else target.removeprefix("mailto:")

        return _MARKUP.sub(shown, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _messages(record: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [mapping(each, "A message") for each in listed(record.get("messages", record))]


def _channel(file: InputFile) -> str | None:
    folders = file.source.split("/")[:-1]
    return folders[-1] if folders and _DAY_FILE.fullmatch(file.path.stem) else None
