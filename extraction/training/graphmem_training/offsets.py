"""Stores labels of real text by id and offset, since the text itself may not be committed.

python -m graphmem_training.offsets WILD SHEET ANSWERS OUT

A SHEET has a JSON list of the ids of the turns that were read. ANSWERS has a line `N ## statements`, in the
notation of LABELS.md, for each turn N, from 0, that states something.
"""

import json
import sys
from pathlib import Path

from graphmem_training import corpus
from graphmem_training.notation import Label, Turn, locate, parse_labels


def offsets(words: str | None, turn: Turn) -> list[int] | None:
    """`corpus.words_at` reads them back."""
    if not words or words == "I":
        return None
    own = locate(words, turn.text)
    return [*own] if own else [*(locate(words, turn.before) or (0, 0)), 1]


def row(label: Label, turn: Turn) -> list[object]:
    subject, value, scope = (offsets(each, turn) for each in (label.subject, label.object, label.scope))
    return [subject, label.predicate, value, scope, sorted(label.flags)]


def main(wild: Path, sheet: Path, answers: Path, out: Path) -> None:
    ids = json.loads(sheet.read_text("utf-8"))
    spans: dict[str, list[list[object]]] = {id: [] for id in ids}
    faults = []
    for line in filter(str.strip, answers.read_text("utf-8").splitlines()):
        number, _, written = line.partition("##")
        try:
            id = ids[int(number)]
            turn = corpus.pool(wild)[id]
            spans[id] = [row(label, turn) for label in parse_labels(written, turn.text, turn.before)]
        except (ValueError, IndexError) as fault:
            faults.append(f"{number.strip()}: {fault}")
    if faults:
        sys.exit("\n".join(faults))
    rows = (json.dumps({"id": id, "spans": found}, separators=(",", ":")) for id, found in spans.items())
    out.write_text("\n".join(rows) + "\n", "utf-8")
    print(f"{out.name}: {len(spans)} turns, {sum(map(len, spans.values()))} statements")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
