"""Real conversations, whose text may not be committed, and their labels by id and offset.

python -m graphmem_training.pool sheets WILD FOLDER    writes the conversations as sheets to label
python -m graphmem_training.pool store SHEET ANSWERS OUT

On a sheet, a message's number is its line's. ANSWERS has a line `N {{...}} {{...}}` for each message that
states something, in which a statement's words may be cut to `first words ~ last words`, and questions.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphmem_training.labels import Chat, Fact, Link, Question, Span, Statement, Turn
from graphmem_training.notation import STATEMENT, locate, parse_question, parse_statement, summary

_SHEET_CHARACTERS = 55_000
# Of an assistant's turn, which is only context.
_ASSISTANT_CHARACTERS = 300


def lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def _chat(row: dict[str, Any]) -> Chat:
    chat = Chat(row["id"])
    for last, turn in zip([None, *row["turns"]], row["turns"], strict=False):
        before = last["text"] if last and last["speaker"] != turn["speaker"] else ""
        chat.turns.append(Turn(turn["speaker"], turn["text"], before))
    return chat


def conversations(wild: Path) -> dict[str, Chat]:
    """Every conversation of the pool, unlabelled, by id."""
    return {row["id"]: _chat(row) for path in sorted(wild.glob("pool/*.jsonl")) for row in lines(path)}


def statement_of(row: list[Any]) -> Statement:
    span, kind, importance, facts, links = row
    facts = [Fact(*(tuple(part) if isinstance(part, list) else part for part in fact)) for fact in facts]
    return Statement(tuple(span), kind, importance, facts, [Link(*link) for link in links])


def labelled(pool: dict[str, Chat], row: dict[str, Any]) -> Chat:
    """The conversation that a stored row labels."""
    turns = [
        Turn(turn.speaker, turn.text, turn.before, [*map(statement_of, row["turns"].get(str(place), ()))])
        for place, turn in enumerate(pool[row["id"]].turns)
    ]
    return Chat(row["id"], turns, [Question(*each) for each in row.get("questions", ())])


def write_sheets(wild: Path, folder: Path) -> None:
    rows = [row for path in sorted(wild.glob("pool/*.jsonl")) for row in lines(path)]
    random.Random(0).shuffle(rows)
    folder.mkdir(parents=True, exist_ok=True)
    number = 0
    while rows:
        number += 1
        shown: list[str] = []
        taken = []
        while rows and sum(map(len, shown)) < _SHEET_CHARACTERS:
            taken.append(rows.pop() | {"line": len(shown) + 1})
            for turn in taken[-1]["turns"]:
                cut = _ASSISTANT_CHARACTERS if turn["speaker"] == "assistant" else None
                shown.append(f"{turn['speaker']}: {' '.join(turn['text'].split())[:cut]}")
            shown.append("")
        (folder / f"{number}.txt").write_text("\n".join(shown), "utf-8")
        (folder / f"{number}.json").write_text(json.dumps(taken), "utf-8")


def _run(words: str, text: str) -> Span:
    first, _, last = words.partition(" ~ ")
    start = locate(first, text)
    end = start and (locate(last, text, start[1]) if last else start)
    if not (start and end):
        raise ValueError(f"{words!r} is not in the message")
    return start[0], end[1]


def store(sheet: Path, answers: Path, out: Path) -> None:
    """A conversation with a wrong line is left out, so that it is not taken to state nothing."""
    owners: dict[int, tuple[Chat, dict[int, int]]] = {}
    for row in json.loads(sheet.with_suffix(".json").read_text("utf-8")):
        places = {row["line"] + place: place for place in range(len(row["turns"]))}
        owners |= dict.fromkeys(places, (_chat(row), places))
    chats = {chat.id: chat for chat, _ in owners.values()}
    for line in filter(None, map(str.strip, answers.read_text("utf-8").splitlines())):
        chat = None
        try:
            number = int((line.rpartition("=>")[2] if line.startswith("?") else line).split()[0])
            if line.startswith("?"):
                owners[number][0].questions.append(parse_question(line, owners[number][1]))
                continue
            chat, places = owners[number]
            turn = chat.turns[places[number]]
            if not STATEMENT.search(line):
                raise ValueError("a statement is not written as {{KN words :: parts}}")
            for marked in STATEMENT.finditer(line):
                turn.statements.append(
                    parse_statement(marked, _run(marked[3], turn.text), turn, chat, places)
                )
        except (ValueError, KeyError) as fault:
            print(f"{line[:30]}: {fault!r}")
            chats.pop(chat.id if chat else "", None)
    with out.open("w", encoding="utf-8") as file:
        for chat in chats.values():
            turns = {place: turn.statements for place, turn in enumerate(chat.turns) if turn.statements}
            row = {"id": chat.id, "turns": turns} | ({"questions": chat.questions} if chat.questions else {})
            print(json.dumps(row, separators=(",", ":")), file=file)
    print(f"{out.name}: {summary(list(chats.values()))}")


if __name__ == "__main__":
    {"sheets": write_sheets, "store": store}[sys.argv[1]](*map(Path, sys.argv[2:]))
