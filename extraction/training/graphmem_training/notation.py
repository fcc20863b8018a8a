"""Reads the chats in examples/, in the notation of LABELS.md. Run it on files to check them."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FLAGS = frozenset({"may", "over", "not", "new", "past", "plan", "brief"})
_LINK = re.compile(r"(replaces|ends|corrects|confirms) (.+?)(?: > (.+))?")
_SPEAKER = re.compile(r"@([^:]{1,30}): (.*)", re.S)


@dataclass(frozen=True, eq=False)
class Label:
    """One statement of a message, in the message's own words."""

    subject: str
    predicate: str
    object: str
    scope: str | None = None
    flags: frozenset[str] = frozenset()


@dataclass(frozen=True)
class LinkLabel:
    verdict: str
    old: Label
    new: str | None


@dataclass
class Turn:
    speaker: str
    text: str
    before: str = ""
    labels: list[Label] = field(default_factory=list)
    links: list[LinkLabel] = field(default_factory=list)
    # The facts that held before it, each with its speaker.
    known: list[tuple[str, Label]] = field(default_factory=list)


def locate(words: str, text: str) -> tuple[int, int] | None:
    """Where the words first stand, as whole words if they do."""
    quoted = re.escape(words)
    found = re.search(rf"(?<!\w){quoted}(?!\w)", text, re.I) or re.search(rf"(?<!\w){quoted}", text, re.I)
    return found.span() if found else None


def parse_labels(written: str, text: str, before: str) -> list[Label]:
    labels = []
    for part in filter(None, map(str.strip, written.split(" ; "))):
        fields = [each.strip() for each in part.split("|")]
        if not 3 <= len(fields) <= 5 or not all(fields[:3]):
            raise ValueError(f"{part!r} is not subject | predicate | object | scope | flags")
        subject, predicate, value, scope, flags = (*fields, "", "")[:5]
        if not FLAGS.issuperset(flags.split()) or not re.fullmatch("[a-z0-9_]+", predicate):
            raise ValueError(f"{part!r} has an unknown flag or a malformed predicate")
        for words in (value, scope, "" if subject == "I" else subject):
            if words and not (locate(words, text) or locate(words, before)):
                raise ValueError(f"{words!r} is not in the message")
        labels.append(Label(subject, predicate, value, scope or None, frozenset(flags.split())))
    return labels


def _links(written: str, turn: Turn) -> Iterator[LinkLabel]:
    for part in filter(None, map(str.strip, written.split(" ; "))):
        if not (link := _LINK.fullmatch(part)):
            raise ValueError(f"{part!r} is not a link")
        verdict, name, new = link.groups()
        named = [old for _, old in turn.known if name.lower() in _names(old)]
        if not named:
            raise ValueError(f"no fact that still holds in this chat has the object {name!r}")
        if (verdict == "replaces" and not new) or (new and not locate(new, turn.text)):
            raise ValueError(f"{part!r} needs '> NEW' in the words of the message")
        yield from (LinkLabel(verdict, old, new) for old in named)


def _names(label: Label) -> set[str]:
    return {f"{prefix}{label.object}".lower() for prefix in ("", f"{label.predicate}:", f"{label.subject}:")}


def _turn(line: str, earlier: list[Turn]) -> Turn:
    text, labels, links = (*map(str.strip, line.replace("\\n", "\n").split("##")), "", "")[:3]
    named = _SPEAKER.fullmatch(text)
    turn = Turn(*named.groups()) if named else Turn("user", text)
    if earlier:
        last = earlier[-1]
        gone = [link.old for link in last.links]
        stated = [label for label in last.labels if "over" not in label.flags]
        # A confirmed fact stays, unless the message stated it again in full.
        kept = [link.old for link in last.links if link.verdict == "confirms"]
        kept = [old for old in kept if all(old.object.lower() != new.object.lower() for new in stated)]
        turn.known = [(who, old) for who, old in last.known if old not in gone or old in kept]
        turn.known += [(last.speaker, label) for label in stated]
        turn.before = last.text if last.speaker != turn.speaker else ""
    turn.labels = parse_labels(labels, turn.text, turn.before)
    turn.links = list(_links(links, turn))
    return turn


def read_chats(path: Path) -> list[list[Turn]]:
    """Raises ValueError, with every wrong line, if there is any."""
    chats: list[list[Turn]] = [[]]
    faults = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.strip() == "=":
            chats.append([])
        elif line.strip():
            try:
                chats[-1].append(_turn(line, chats[-1]))
            except ValueError as fault:
                faults.append(f"{path.name}:{number}: {fault}")
    if faults:
        raise ValueError("\n".join(faults))
    return [chat for chat in chats if chat]


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        try:
            turns = [turn for chat in read_chats(file) for turn in chat if turn.speaker != "assistant"]
        except ValueError as faults:
            print(faults)
        else:
            counts = (sum(len(turn.labels) for turn in turns), sum(len(turn.links) for turn in turns))
            print(f"{file.name}: {len(turns)} messages, {counts[0]} statements, {counts[1]} links")
