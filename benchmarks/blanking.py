"""How many secrets the default policy misses, and how much other text it blanks.

python benchmarks/blanking.py [--beam FOLDER] [--show]

The messages in blanking.txt are model-written and model-labelled, and were written after the patterns. Keys
and card numbers in them are made up at random. With --beam, every message of BEAM's chats is scanned too,
which are full of source code. It needs no server and no model.
"""

import argparse
import json
import random
import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from graphmem.text.blanks import BLANK, blanked
from graphmem.text.secrets import secret_spans

RANDOM = random.Random(0)
ALPHABETS = {
    "mixed": string.ascii_letters + string.digits,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + "234567",
    "digits": string.digits,
}


def card_number(start: str, length: int) -> str:
    """With a right check digit."""
    digits = [*map(int, start), *RANDOM.choices(range(10), k=length - len(start) - 1)]
    total = sum(sum(divmod(digit * (2 - place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return "".join(map(str, [*digits, -total % 10]))


def filled(placeholder: re.Match[str]) -> str:
    kind, length, start = placeholder.groups()
    if kind in ALPHABETS:
        return "".join(RANDOM.choices(ALPHABETS[kind], k=int(length)))
    number = card_number(start, int(length))
    return " ".join(re.findall("....", number)) if kind == "fours" else number


def cases() -> Iterator[tuple[str, str, list[range]]]:
    """Each message with its kind, and the places of its secrets."""
    kind = ""
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("## "):
            kind = line[3:]
        elif line and kind:
            parts = re.split("[«»]", re.sub(r"%(\w+):(\d+):?(\d*)%", filled, line).replace("↵", "\n"))
            ends = [len("".join(parts[: index + 1])) for index in range(len(parts))]
            yield (
                kind,
                "".join(parts),
                [range(start, end) for start, end in zip(ends[::2], ends[1::2], strict=False)],
            )


def contents(value: object) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("content"), str):
        yield value["content"]
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from contents(each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--beam", type=Path)
    parser.add_argument("--show", action="store_true", help="list each error")
    arguments = parser.parse_args()

    total, wrong = Counter[str](), Counter[str]()
    for kind, text, secrets in cases():
        result = blanked(text, secret_spans(text))
        missed = any(result[at] != BLANK for secret in secrets for at in secret)
        total[kind] += 1
        if missed or (not secrets and result != text):
            wrong[kind] += 1
            if arguments.show:
                print(f"  {result!r}")
    for kind, count in total.items():
        print(f"{kind}: {wrong[kind]} of {count} {'blanked' if kind.startswith('no secret') else 'missed'}")

    if arguments.beam:
        texts = [
            text
            for path in arguments.beam.glob("*/chat.json")
            for text in contents(json.loads(path.read_bytes()))
        ]
        found = [(text, spans) for text in texts if (spans := sorted(set(secret_spans(text))))]
        for text, spans in found if arguments.show else ():
            print(*(f"  {text[max(0, a - 30) : a]!r} {text[a:b]!r}" for a, b in spans), sep="\n")
        print(f"BEAM: something is blanked in {len(found)} of {len(texts):,} messages")


if __name__ == "__main__":
    main()
