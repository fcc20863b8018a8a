"""More messages made from the labelled ones, with labels that follow from theirs."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from graphmem_training.labels import Fact, Span, Statement, Turn

# Several values of these may stand in a list.
_LISTED = (
    "likes",
    "dislikes",
    "allergic_to",
    "speaks",
    "uses",
    "plays",
    "takes",
    "eats",
    "owns",
    "visited",
    "avoids",
)
# The values of these are too unlike to stand for each other.
_VAGUE = ("has", "is", "is_a", "does", "wants")


def _moved(statements: Sequence[Statement], move: Callable[[Span], Span]) -> list[Statement]:
    def fact(old: Fact) -> Fact:
        subject, scope = (each and move(each) for each in (old.subject, old.scope))
        return old._replace(subject=subject, value=move(old.value), scope=scope)

    return [each._replace(span=move(each.span), facts=[*map(fact, each.facts)]) for each in statements]


def joined(turns: Sequence[Turn]) -> Turn:
    """Several messages as one, so that the network also learns to read far into a text."""
    whole = Turn(turns[0].speaker, "")
    for turn in turns:
        whole.statements += _moved(turn.statements, lambda span: tuple(at + len(whole.text) for at in span))
        whole.text += turn.text + (" " if turn.text[-1] in ".?!" else random.choice([". ", ". ", "\n"]))
    return whole


def rewritten(turn: Turn, place: Span, words: str) -> Turn:
    growth = len(words) - (place[1] - place[0])
    statements = _moved(turn.statements, lambda span: tuple(at + growth * (at >= place[1]) for at in span))
    return Turn(turn.speaker, turn.text[: place[0]] + words + turn.text[place[1] :], turn.before, statements)


def with_other_values(turns: Sequence[Turn]) -> Iterator[Turn]:
    """Each with one value swapped for another of its predicate, or for a list of them."""
    values = defaultdict(list)
    for turn in turns:
        for fact in (fact for each in turn.statements for fact in each.facts):
            values[fact.predicate].append(turn.words(fact.value))
    for turn in turns:
        places = [(s, f) for s, each in enumerate(turn.statements) for f in range(len(each.facts))]
        statement, index = random.choice(places)
        fact = turn.statements[statement].facts[index]
        spans = [
            span for each in turn.statements for f in each.facts for span in (f.subject, f.value, f.scope)
        ]
        if sum(bool(span and span[0] < fact.value[1] and fact.value[0] < span[1]) for span in spans) > 1:
            continue
        if fact.predicate in _VAGUE:
            continue
        count = random.choice([1, 1, 2, 2, 3]) if fact.predicate in _LISTED else 1
        items = random.choices(values[fact.predicate], k=count)
        joints = [*[", "] * (count - 2), *[" and "] * (count > 1), ""]
        varied = rewritten(turn, fact.value, "".join(map(str.__add__, items, joints)))
        facts, start = varied.statements[statement].facts, fact.value[0]
        fact = facts.pop(index)
        for item, joint in zip(items, joints, strict=True):
            facts.append(fact._replace(value=(start, start + len(item))))
            start += len(item + joint)
        yield varied
