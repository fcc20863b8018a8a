"""The labelled messages, from this project's chats and from the folder of real text."""

import json
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from graphmem_training.notation import Label, Turn, read_chats

ROOT = Path(__file__).parent.parent


def lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def held_out(text: str, share: float) -> bool:
    """A split that stays the same as examples are added."""
    return zlib.crc32(text.encode()) % 1000 < 1000 * share


def chats(*, held: bool) -> list[list[Turn]]:
    """The written chats. An eighth is held out, to fit the keeper and the linker on."""
    found = (chat for path in sorted((ROOT / "examples").glob("*.txt")) for chat in read_chats(path))
    return [chat for chat in found if held_out(chat[0].text, 0.125) == held]


def spans(wild: Path) -> dict[str, Turn]:
    """The labelled messages that come with the real text, by id."""
    turns = {}
    for row in (row for path in sorted((wild / "spans").glob("*.jsonl")) for row in lines(path)):
        last = row["context"][-1] if row["context"] else None
        before = last["text"] if last and last["speaker"] != row["speaker"] else ""
        labels = [Label(**span | {"flags": frozenset(span["flags"])}) for span in row["spans"]]
        turns[row["id"]] = Turn(row["speaker"], row["text"], before, labels)
    return turns


@cache
def pool(wild: Path) -> dict[str, Turn]:
    """Every turn of real text, unlabelled, by id."""
    turns = {}
    for row in (row for path in sorted((wild / "pool").glob("*.jsonl")) for row in lines(path)):
        for index, turn in enumerate(row["turns"]):
            last = row["turns"][index - 1]
            before = last["text"] if index and last["speaker"] != turn["speaker"] else ""
            turns[f"{row['id']}#{index}"] = Turn(turn["speaker"], turn["text"], before)
    return turns


def words_at(span: list[int] | None, turn: Turn) -> str | None:
    """Labels of outside text hold offsets only. A third number marks words of the turn before."""
    return (span and (turn.before if len(span) > 2 else turn.text)[span[0] : span[1]]) or None


def labelled_pool(wild: Path) -> dict[str, Turn]:
    """The turns of real text that labels/spans-*.jsonl label, by id."""
    turns = {}
    for row in (row for path in sorted((ROOT / "labels").glob("spans-*.jsonl")) for row in lines(path)):
        turn = pool(wild)[row["id"]]
        labels = [
            Label(
                words_at(subject, turn) or "I",
                predicate,
                words_at(value, turn) or "",
                words_at(scope, turn),
                frozenset(flags),
            )
            for subject, predicate, value, scope, flags in row["spans"]
        ]
        turns[row["id"]] = Turn(turn.speaker, turn.text, turn.before, labels)
    return turns
