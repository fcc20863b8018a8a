"""What every rule is handed."""

from collections.abc import Callable
from dataclasses import dataclass

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase


@dataclass(frozen=True, slots=True)
class Reading:
    """A clause, with one of its subjects resolved."""

    clause: Clause
    subject: Referent
    scene: Scene

    def values(self, phrase: Phrase | None) -> list[Referent]:
        """The members of a list, or the one value."""
        found = (self.scene.value(member) for member in phrase.members) if phrase else ()
        return [value for value in found if value and value.name != self.subject.name]

    def state(self, predicate: str, phrase: Phrase | None, scope: str | None = None) -> list[Statement]:
        return [Statement(self.subject, predicate, value, scope) for value in self.values(phrase)]

    def scope(self, *taken: Phrase | None) -> str | None:
        """The first phrase not yet used that says where or what for: "at work", "to prevent migraines"."""
        for phrase in (*self.clause.complements, *self.clause.fronted):
            if phrase in taken or phrase.preposition not in words("grammar.scoping") or phrase.is_time:
                continue
            if phrase.preposition == "with" or (phrase.preposition == "to" and not phrase.infinitive):
                continue
            if (name := scope_name(phrase, self.clause)) and phrase.noun not in words("nouns.occasions"):
                return name
        return None


def scope_name(phrase: Phrase, clause: Clause) -> str | None:
    bare = phrase.bare()
    if phrase.infinitive and len(phrase.words) == 1:
        following = clause.phrases[clause.phrases.index(phrase) + 1 :][:1] if phrase in clause.phrases else []
        if following and following[0].preposition is None and not following[0].is_time:
            return f"{phrase.text} {following[0].bare().text}"
    vague = bare.is_pronoun or bare.head.among("nouns.vague") or bare.is_quantity
    return None if vague or len(bare.words) > 6 or len(bare.text) > 200 else bare.text


# None leaves the clause to the next rule; an empty list says that it states nothing.
Rule = Callable[[Reading], list[Statement] | None]
