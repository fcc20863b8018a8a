"""The pairs that the linker learns from: a statement, and an earlier one that still stands."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from torch import Tensor

from graphmem.core.protocol import KnownFact
from graphmem.core.vocabulary import NOTED, Vocabulary
from graphmem.embedding.pieces import Pieces
from graphmem_extraction import network
from graphmem_extraction.network import Part
from graphmem_extraction.stages import CHANGES
from graphmem_training.labels import Chat, Fact, Span, Statement, Turn
from graphmem_training.targets import IGNORED, covering
from graphmem_training.variations import rewritten

# How many earlier statements one must leave alone, if it changes another and if it does not. The first kind
# is the one that ends true facts by mistake.
_NEAREST, _AT_RANDOM, _FROM_ELSEWHERE = (7, 3), (3, 0), 2
_VOCABULARY = Vocabulary()


@dataclass(frozen=True, eq=False)
class Earlier:
    """A statement as the store would hold it: as one of its facts, or as a note."""

    place: tuple[int, int]
    turn: Turn
    statement: Statement
    fact: Fact | None

    def known(self) -> KnownFact:
        turn, fact, words = self.turn, self.fact, self.turn.words(self.statement.span)
        if fact is None:
            return KnownFact(turn.speaker, NOTED, words)
        return KnownFact(
            turn.words(fact.subject) if fact.subject else turn.speaker,
            "not_" * ("not" in fact.flags) + fact.predicate,
            turn.words(fact.value),
            fact.scope and turn.words(fact.scope),
            # A fact that a caller stated has no words.
            words=None if random.random() < 0.15 else words,
        )


@dataclass(frozen=True)
class Linked:
    pieces: Pieces
    # The verdict, and the first and the last piece of the successor.
    wanted: list[int]


@dataclass(frozen=True)
class Pair:
    earlier: Earlier
    turn: Turn
    statement: Statement
    verdict: str

    def successor(self) -> Span | None:
        """The new value that belongs in the earlier fact's slot."""
        old = self.earlier.fact
        if not old or self.verdict not in ("replaces", "corrects"):
            return None
        stated = [each for each in self.statement.facts if not {"over", "not", "past"} & set(each.flags)]
        alike = [each for each in stated if each.predicate == old.predicate]
        if (
            not alike
            and len(stated) == 1
            and not {old.predicate, stated[0].predicate} <= {*network.PREDICATES}
        ):
            alike = stated
        return alike[0].value if alike else None

    def example(self) -> Linked:
        turn = self.turn
        pieces = network.pair_pieces(
            self.earlier.known(), turn.speaker, turn.text, self.statement.span, turn.before
        )
        value = covering(pieces, self.successor(), [Part.STATEMENT]) or [0]
        pointed = self.earlier.fact and self.verdict in CHANGES
        ends = [value[0], value[-1]] if pointed else [IGNORED] * 2
        return Linked(pieces, [network.VERDICTS.index(self.verdict), *ends])


def _held(place: tuple[int, int], turn: Turn, statement: Statement) -> list[Earlier]:
    facts = [each for each in statement.facts if "over" not in each.flags]
    return [Earlier(place, turn, statement, fact) for fact in (*facts, None)]


def _verdict(statement: Statement, earlier: Earlier) -> str | None:
    """None if the labels leave it open."""
    links = [link for link in statement.links if (link.turn, link.statement) == earlier.place]
    facts = earlier.statement.facts
    if not links:
        return "unrelated"
    named = {facts[link.fact]: link.verdict for link in links if link.fact is not None}
    if earlier.fact is None:
        untouched = [each for each in facts if named and each not in named and "over" not in each.flags]
        return links[0].verdict if not untouched or links[0].verdict not in CHANGES else None
    if named:
        return named.get(earlier.fact, "unrelated")
    restated = {each.predicate for each in statement.facts} & {each.predicate for each in facts}
    return links[0].verdict if not restated or earlier.fact.predicate in restated else None


def _in_chat(chat: Chat, vector: Callable[[str], Tensor]) -> Iterator[Pair]:
    standing: list[Earlier] = []
    # Statements that links join. What touches one of them may well touch the others, unlabelled.
    matters: dict[tuple[int, int], set[tuple[int, int]]] = defaultdict(set)
    for number, turn in enumerate(chat.turns):
        linked = {(link.turn, link.statement) for each in turn.statements for link in each.links}
        open_ended = linked.union(*(matters[each] for each in linked))
        # The reader sometimes marks a message that states nothing, which must then change nothing.
        idle = [Statement((0, len(turn.text)), "?", 1, [], [])] * (turn.speaker != "assistant")
        gone = set()
        for statement in turn.statements or idle:
            verdicts = {each: _verdict(statement, each) for each in standing}
            own = {(link.turn, link.statement) for link in statement.links}
            others = [
                each
                for each, verdict in verdicts.items()
                if verdict == "unrelated" and (each.place not in open_ended or each.place in own)
            ]
            new = vector(turn.words(statement.span))
            others.sort(key=lambda each: -(vector(each.turn.words(each.statement.span)) @ new))
            nearest = _NEAREST[not statement.links] if turn.statements else 1
            rest = others[nearest:] if turn.statements else []
            chosen = [
                *others[:nearest],
                *random.sample(rest, min(_AT_RANDOM[not statement.links], len(rest))),
            ]
            chosen += [each for each, verdict in verdicts.items() if verdict not in (None, "unrelated")]
            # The other facts of a statement that it changes are the easiest to end by mistake.
            chosen += [each for each in others if each.place in own] * 2
            yield from (Pair(each, turn, statement, verdicts[each]) for each in chosen)
            gone |= {each for each, verdict in verdicts.items() if verdict in (*CHANGES, None)}
        standing = [each for each in standing if each not in gone]
        for index, statement in enumerate(turn.statements):
            standing += _held((number, index), turn, statement)
            matter = {(number, index), *((link.turn, link.statement) for link in statement.links)}
            matter = matter.union(*(matters[each] for each in matter))
            matters |= dict.fromkeys(matter, matter)


def _may_touch(turn: Turn, statement: Statement, earlier: Earlier) -> bool:
    """Whether, in one life, the statement might well have changed or repeated the earlier one."""
    return any(
        turn.words(new.value).lower() == earlier.turn.words(old.value).lower()
        or (new.predicate == old.predicate and (statement.links or _VOCABULARY.rule(old.predicate).one))
        for new in statement.facts
        for old in earlier.statement.facts
    )


def _across_chats(chats: Sequence[Chat], vector: Callable[[str], Tensor]) -> Iterator[Pair]:
    """A short chat offers few facts to leave alone, so some come from other chats of the user's."""
    said = [(turn, each) for chat in chats for turn in chat.turns for each in turn.statements]
    said = [(turn, each) for turn, each in said if turn.speaker == "user" and (each.facts or each.links)]
    held = [each for turn, statement in said for each in _held((0, 0), turn, statement)]
    for turn, statement in (each for each in said if each[1].links):
        new = vector(turn.words(statement.span))
        drawn = random.sample(held, min(len(held), 30))
        rivals = [each for each in drawn if not _may_touch(turn, statement, each)]
        rivals.sort(key=lambda each: -(vector(each.turn.words(each.statement.span)) @ new))
        for each in rivals[:_FROM_ELSEWHERE]:
            yield Pair(each, turn, statement, "unrelated")


def _beside_another(linked: Sequence[Pair]) -> Iterator[Pair]:
    """Where one value is changed, another that was listed with it stays."""
    values = defaultdict(list)
    for earlier in (pair.earlier for pair in linked if pair.earlier.fact):
        values[earlier.fact.predicate].append(earlier.turn.words(earlier.fact.value))
    for pair in linked:
        turn, statement, fact = pair.earlier.turn, pair.earlier.statement, pair.earlier.fact
        if not fact or pair.verdict not in CHANGES or _VOCABULARY.rule(fact.predicate).one:
            continue
        own, other = turn.words(fact.value), random.choice(values[fact.predicate])
        if own.lower() not in pair.turn.text.lower() or other.lower() in pair.turn.text.lower():
            continue
        first, second = random.sample([own, other], 2)
        listed = rewritten(turn, fact.value, f"{first} and {second}")
        moved = listed.statements[turn.statements.index(statement)]
        whole = moved.facts[statement.facts.index(fact)]
        start, end = whole.value
        for value, span in ((first, (start, start + len(first))), (second, (end - len(second), end))):
            earlier = Earlier(pair.earlier.place, listed, moved, whole._replace(value=span))
            yield Pair(earlier, pair.turn, pair.statement, pair.verdict if value == own else "unrelated")


def pairs(chats: Sequence[Chat], embed: Callable[[Sequence[str]], Tensor]) -> list[Pair]:
    turns = [turn for chat in chats for turn in chat.turns if turn.speaker != "assistant"]
    texts = {turn.words(each.span) for turn in turns for each in turn.statements}
    ordered = sorted(texts | {turn.text for turn in turns if not turn.statements})
    vector = dict(zip(ordered, embed(ordered).cpu().numpy(), strict=True)).__getitem__
    found = [pair for chat in chats for pair in _in_chat(chat, vector)]
    return [*found, *_beside_another(found), *_across_chats(chats, vector)]
