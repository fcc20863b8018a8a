"""Reads the notation of LABELS.md. Run it on files of chats to check them."""

import re
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from graphmem_training.labels import Chat, Fact, Link, Question, Span, Statement, Turn

FLAGS = frozenset({"not", "over", "plan", "past", "new", "may"})

STATEMENT = re.compile(r"\{\{([LIDTEP?])([123]) (.+?)(?: :: (.*?))?\}\}(?!\})", re.S)
_LINK = re.compile(r"(replaces|ends|corrects|confirms|follows) (\d+)(?: (.+))?")
_MESSAGE = re.compile(r"(\d+) (?:@([^:]{1,30}): )?(.+)", re.S)


def locate(words: str, text: str, start: int = 0, end: int = sys.maxsize) -> Span | None:
    """Where the words first stand, as whole words if they do."""
    quoted = re.escape(words).replace("'", "['\u2019]").replace(r"\ ", r"\s+")
    for pattern in (rf"(?<!\w){quoted}(?!\w)", quoted):
        if found := re.compile(pattern, re.I).search(text, start, end):
            return found.span()
    return None


def predicate_span(predicate: str, text: str, value: Span) -> Span | None:
    """The words nearest to the value that an unlisted predicate was made from."""
    words = predicate.removesuffix("_is").split("_")
    stems = [re.escape(re.sub(r"(?<=\w{3})(ies|es|ed|s|e|y)$", "", word)) for word in words]
    found = re.finditer(
        r"(?<!\w)" + r"\W+".join(rf"{stem}\w{{0,4}}" for stem in stems) + r"(?!\w)", text, re.I
    )
    return min((each.span() for each in found), key=lambda span: abs(span[0] - value[0]), default=None)


def parse_fact(written: str, turn: Turn, within: Span) -> Fact:
    fields = [each.strip() for each in written.split("|")]
    if not 3 <= len(fields) <= 5 or not all(fields[:3]):
        raise ValueError(f"{written!r} is not subject|predicate|value|scope|flags")
    subject, predicate, value, scope, flags = (*fields, "", "")[:5]
    if not FLAGS.issuperset(flags.split()) or not re.fullmatch("[a-z0-9_]+", predicate):
        raise ValueError(f"{written!r} has an unknown flag or a malformed predicate")

    def find(words: str) -> Span:
        if span := locate(words, turn.text, *within) or locate(words, turn.text):
            return span
        if span := locate(words, turn.before):
            return span[0] - len(turn.before) - 1, span[1] - len(turn.before) - 1
        raise ValueError(f"{words!r} is not in the message")

    if not (place := locate(value, turn.text, *within)):
        raise ValueError(f"the value {value!r} is not in its statement")
    who = None if subject == "I" else find(subject)
    return Fact(who, predicate, place, find(scope) if scope else None, tuple(sorted(flags.split())))


def _links(written: str, chat: Chat, places: Mapping[int, int]) -> list[Link]:
    if not (link := _LINK.fullmatch(written)):
        raise ValueError(f"{written!r} is neither a fact nor a link")
    verdict, number, words = link.groups()
    if int(number) not in places:
        raise ValueError(f"{written!r} names no earlier message of this chat")
    place = places[int(number)]
    turn = chat.turns[place]
    meant = [i for i, each in enumerate(turn.statements) if not words or locate(words, turn.words(each.span))]
    if not meant:
        raise ValueError(f"{written!r}: message {number} has no such statement")
    if len(meant) > 1 and not words:
        raise ValueError(f"{written!r}: message {number} has several statements, so add words of one")
    values = [turn.words(fact.value) for fact in turn.statements[meant[0]].facts]
    facts = [i for i, value in enumerate(values) if words and (locate(words, value) or locate(value, words))]
    return [Link(verdict, place, meant[0], fact) for fact in facts or [None]]


def parse_statement(
    marked: re.Match[str], span: Span, turn: Turn, chat: Chat, places: Mapping[int, int]
) -> Statement:
    """`places` gives the place in the chat of each earlier message's number."""
    parts = [part.strip() for part in (marked[4] or "").replace(" :: ", " ; ").split(" ; ") if part.strip()]
    facts = [parse_fact(part, turn, span) for part in parts if "|" in part]
    links = [link for part in parts if "|" not in part for link in _links(part, chat, places)]
    return Statement(span, marked[1], int(marked[2]), facts, links)


def parse_question(line: str, places: Mapping[int, int]) -> Question:
    text, _, answers = line.removeprefix("?").rpartition("=>")
    numbers = [int(number) for number in re.findall(r"\d+", answers)]
    if not text.strip() or not (numbers or answers.strip() == "none") or not set(numbers) <= places.keys():
        raise ValueError("a question needs '=>' and then numbers of this chat's messages, or 'none'")
    return Question(text.strip(), [places[number] for number in numbers])


def _add_message(line: str, chat: Chat, places: dict[int, int], last: Turn | None) -> None:
    if not (message := _MESSAGE.fullmatch(line.replace("\\n", "\n"))):
        raise ValueError("a message opens with its number")
    speaker, written = message[2] or "user", message[3]
    turn = Turn(speaker, STATEMENT.sub(r"\3", written), last.text if last and last.speaker != speaker else "")
    try:
        if re.search(r"\{\{[A-Z]\d", turn.text):
            raise ValueError("a statement is not written as {{KN words :: parts}}")
        for marked in STATEMENT.finditer(written):
            start = len(STATEMENT.sub(r"\3", written[: marked.start()]))
            span = start, start + len(marked[3])
            turn.statements.append(parse_statement(marked, span, turn, chat, places))
    finally:
        places[int(message[1])] = len(chat.turns)
        chat.turns.append(turn)


def read_chats(path: Path) -> list[Chat]:
    """Raises ValueError, with every wrong line, if there is any."""
    chats, faults = [], []
    for number, line in enumerate(map(str.strip, path.read_text("utf-8").split("\n")), 1):
        if line == "=" or not chats:
            chats.append(Chat(f"{path.stem}:{len(chats)}"))
            places: dict[int, int] = {}
        chat = chats[-1]
        try:
            if line in ("=", "-"):
                session_start = len(chat.turns)
            elif line.startswith("?"):
                chat.questions.append(parse_question(line, places))
            elif line:
                last = chat.turns[-1] if len(chat.turns) > session_start else None
                _add_message(line, chat, places, last)
        except ValueError as fault:
            faults.append(f"{path.name}:{number}: {fault}")
    if faults:
        raise ValueError("\n".join(faults))
    return chats


def summary(chats: list[Chat]) -> str:
    turns = [turn for chat in chats for turn in chat.turns if turn.speaker != "assistant"]
    statements = [each for turn in turns for each in turn.statements]
    links = Counter(link.verdict for each in statements for link in each.links)
    words = sum(len(turn.text.split()) for turn in turns) // max(len(turns), 1)
    return (
        f"{len(turns)} messages of {words} words, "
        f"{sum(not turn.statements for turn in turns)} unmarked; {len(statements)} statements, "
        f"links {dict(links)}, {sum(len(chat.questions) for chat in chats)} questions"
    )


if __name__ == "__main__":
    try:
        for file in map(Path, sys.argv[1:]):
            print(f"{file.name}: {summary(read_chats(file))}")
    except ValueError as faults:
        sys.exit(str(faults))
