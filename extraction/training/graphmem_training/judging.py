"""Judgements of what the reader proposes, which the keeper is fitted on.

python -m graphmem_training.judging propose WILD COUNT FOLDER
python -m graphmem_training.judging record FOLDER/N.json FOLDER/N.answers OUT

`propose` reads turns that the encoder was not trained on, and writes sheets of the statements that have no
judgement yet. An answer is a line `NUMBER GRADE`, with a grade of LABELS.md. `record` stores them by id and
offset, with a hash in place of each statement's words.
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from graphmem.core.identity import digest, name_key
from graphmem_extraction.networks.pieces import prompting
from graphmem_extraction.stages import Statement
from graphmem_training import corpus
from graphmem_training.notation import Turn
from graphmem_training.proposals import VOCABULARY, readings

GRADES = ("F", "0", "1", "2", "3")
_SHEET = 400
_PERSONAL = re.compile(r"\b(?:i|im|ive|my|we|our)\b", re.I)


def unseen_turns(wild: Path) -> dict[str, Turn]:
    """By id: the held-out chats' turns, and the real turns that have no spans."""
    trained = {turn.text for turn in (*corpus.spans(wild).values(), *corpus.labelled_pool(wild).values())}
    real = {id: turn for id, turn in corpus.pool(wild).items() if turn.text not in trained}
    written = {f"written:{digest(turn.text)}": turn for chat in corpus.chats(held=True) for turn in chat}
    return {id: turn for id, turn in (written | real).items() if turn.speaker != "assistant"}


def signature(statement: Statement) -> str:
    """Two statements of one turn with the same signature deserve the same grade."""
    names = map(name_key, (statement.subject, statement.value, statement.scope or ""))
    return digest(*names, VOCABULARY.rule(statement.predicate).name, statement.over, statement.timing.past)[
        :8
    ]


def judgements() -> dict[tuple[str, str], str]:
    rows = (
        row for path in sorted((corpus.ROOT / "labels").glob("judged-*.jsonl")) for row in corpus.lines(path)
    )
    return {(row["id"], row["statement"]): row["grade"] for row in rows}


def proposed(turns: dict[str, Turn]) -> Iterator[tuple[str, Statement]]:
    for id, reading in zip(turns, readings(list(turns.values())), strict=True):
        yield from ((id, statement) for statement in reading.statements if statement.evidence)


def written_out(statement: Statement) -> str:
    marks = {
        "no longer": statement.over,
        "in the past": statement.timing.past,
        "for a few days": statement.brief,
    }
    parts = [
        statement.subject,
        statement.predicate,
        statement.value,
        *[f"for {statement.scope}"] * bool(statement.scope),
    ]
    return " | ".join(parts) + "".join(f" [{mark}]" for mark, applies in marks.items() if applies)


def write_sheets(found: list[tuple[str, Statement]], turns: dict[str, Turn], folder: Path) -> None:
    first = len(list(folder.glob("*.json"))) + 1
    for number, start in enumerate(range(0, len(found), _SHEET), first):
        rows, lines, last = [], [], None
        for index, (id, statement) in enumerate(found[start : start + _SHEET]):
            turn = turns[id]
            if id != last:
                before = prompting(turn.before, turn.text)[-120:]
                lines.append(
                    " ".join(f"{f'[after: {before}] ' * bool(before)}{turn.speaker}: {turn.text}".split())
                )
            lines.append(f"   {index} {written_out(statement)}")
            rows.append({"id": id, "value": statement.value_span, "statement": signature(statement)})
            last = id
        (folder / f"{number}.txt").write_text("\n".join(lines) + "\n", "utf-8")
        (folder / f"{number}.json").write_text(json.dumps(rows), "utf-8")


def propose(wild: Path, count: int, folder: Path) -> None:
    turns, judged = unseen_turns(wild), judgements()
    seen = {id for id, _ in judged}
    personal = [id for id, turn in turns.items() if _PERSONAL.search(turn.text) and len(turn.text) < 500]
    drawn = random.Random(len(judged)).sample([id for id in personal if id not in seen], count)
    chosen = {
        id: turns[id]
        for id in (*drawn, *(id for id in turns if id.startswith("written:") and id not in seen))
    }
    write_sheets(
        [each for each in proposed(chosen) if (each[0], signature(each[1])) not in judged], turns, folder
    )


def record(sheet: Path, answers: Path, out: Path) -> None:
    rows = json.loads(sheet.read_text("utf-8"))
    grades = {
        int(number): grade for number, grade in re.findall(r"(\d+)[ :]([F0-3])\b", answers.read_text("utf-8"))
    }
    if missing := [number for number in range(len(rows)) if number not in grades]:
        sys.exit(f"No grade for {missing}.")
    graded = (
        json.dumps(row | {"grade": grades[number]}, separators=(",", ":")) for number, row in enumerate(rows)
    )
    out.write_text("\n".join(graded) + "\n", "utf-8")


if __name__ == "__main__":
    if sys.argv[1] == "propose":
        propose(Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
    else:
        record(*map(Path, sys.argv[2:]))
