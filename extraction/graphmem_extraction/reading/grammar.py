"""What the parse says of any place in a message: its word, its clause, and whether that is stated."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from graphmem_extraction.english.clauses import Clause, clauses
from graphmem_extraction.english.mood import is_asked_of_another, is_surely_unstated, stated
from graphmem_extraction.english.parsing import Sentence
from graphmem_extraction.english.tokens import Word
from graphmem_extraction.stages import Span

_DENIAL_REACH = 4


class ParsedSentence:
    """One sentence."""

    def __init__(self, words: Sentence) -> None:
        self.words = words
        self.span = words[0].start, words[-1].end

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses(self.words)

    @cached_property
    def stated(self) -> list[Clause]:
        return list(stated(self.clauses))

    @property
    def is_disowned(self) -> bool:
        """ "Rumour has it...", "Maybe we...", "Nobody has agreed to...", with nothing stated beside it."""
        first = self.clauses[0] if self.clauses and not self.stated else None
        return first is not None and (first.says("grammar.doubts") or self.words[0].among("grammar.nobody"))

    @property
    def personal(self) -> bool:
        return any(word.among("grammar.personal") for word in self.words)


@dataclass(frozen=True, slots=True)
class Place:
    """Some words, and what is round them."""

    sentence: ParsedSentence
    words: Sequence[Word]
    clause: Clause | None

    @property
    def before(self) -> Sequence[Word]:
        return self.sentence.words[: self.words[0].index]

    @property
    def is_stated(self) -> bool:
        return self.clause in self.sentence.stated

    @property
    def is_whole_statement(self) -> bool:
        """ "I use Jira.": the parse sees a subject, a verb and this value, and nothing else."""
        clause = self.clause
        if not (
            clause and clause.group and clause.subject and self.is_stated and len(self.sentence.clauses) == 1
        ):
            return False
        marked = clause.group.past or clause.group.modal or clause.negated
        return (
            not marked
            and clause.subject.norms in (["i"], ["we"])
            and len(self.sentence.words) - len(self.words) <= 5
        )

    @property
    def is_unreal(self) -> bool:
        """Even a question takes for granted what it calls "my dog"."""
        granted = (
            any(word.norm in ("my", "our") for word in self.before[-2:])
            and self.sentence.words[-1].norm == "?"
        )
        if self.clause is None or granted:
            return False
        every = self.sentence.clauses
        return (
            self.sentence.is_disowned
            or is_surely_unstated(self.clause, every)
            or is_asked_of_another(self.words[0], every)
        )

    @property
    def is_denied(self) -> bool:
        """A denial stands just before the words, with no pause or new clause between."""
        for word in reversed(self.before[-_DENIAL_REACH:]):
            if word.among("grammar.denials"):
                following = self.sentence.words[word.index + 1].norm
                return (
                    following not in ("only", "just", "i", "we", "it", "my") and not word.capitalised
                ) or (word.index == 0 and following not in ("i", "we", "it", "my"))
            if word.punctuation or word.among("grammar.subordinators") or word.norm in ("but", "and", "i"):
                break
        return False


def clause_span(clause: Clause) -> Span | None:
    inside = [word for word in clause.sentence[clause.start : clause.end] if not word.punctuation]
    while inside[1:] and (
        inside[0].among("grammar.coordinators") or inside[0].among("grammar.subordinators")
    ):
        inside.pop(0)
    return (inside[0].start, inside[-1].end) if inside else None


def place_of(span: Span, sentences: Sequence[ParsedSentence]) -> Place:
    sentence = sentences[max(0, bisect_right(sentences, span[0], key=lambda each: each.span[0]) - 1)]
    words = [word for word in sentence.words if word.start < span[1] and word.end > span[0]]
    words = words or [min(sentence.words, key=lambda word: abs(word.start - span[0]))]
    holding = (each for each in sentence.clauses if each.start <= words[-1].index < each.end)
    return Place(sentence, words, next(holding, None))
