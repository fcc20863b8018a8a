"""What every rule is handed."""

from collections.abc import Callable
from dataclasses import dataclass

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.nouns import relation
from graphmem_extraction.reading.scene import Scene
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.reading.values import kinds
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
        members = phrase.members if phrase else []
        if len(members) == 3 and members[0].bare().norms[0] == "two" and not members[1].is_quantity:
            # "Two libraries, tinyquill and fernparse".
            members = members[1:]
        found = (self.scene.value(member) for member in members)
        return [value for value in found if value and value.name != self.subject.name]

    def state(self, predicate: str, phrase: Phrase | None, scope: str | None = None) -> list[Statement]:
        values = self.values(phrase)
        if phrase and len(values) > 1 and self.scene.vocabulary.rule(predicate).one:
            values = self.one_value(phrase) or values
        return [Statement(self.subject, predicate, value, scope) for value in values]

    def widened(self, phrase: Phrase) -> Phrase:
        """With what tells it from others of its kind: "a flat in Leeds", "a band called Low"."""
        phrases = self.clause.complements
        following = (
            phrases[phrases.index(phrase) + 1 :][:1] if phrase in phrases and not phrase.others else []
        )
        if not following or following[0].is_pronoun or following[0].others:
            return phrase
        link, rest = following[0].preposition, following[0]
        placed = (
            link in ("in", "at")
            and phrase.indefinite
            and (self.scene.is_named(rest.bare()) or phrase.noun in words("nouns.qualifications"))
        )
        # "Pizza with olives".
        topped = (
            link == "with"
            and self.clause.verb == "be"
            and rest.bare() is rest
            and not (rest.has_name or phrase.has_name)
        )
        if not (
            placed
            or topped
            or link == "about"
            or (link == "for" and phrase.noun in ("school", "college", "university"))
            or (link in ("called", "named") and not relation(phrase))
        ):
            return phrase
        whole = phrase.through(rest, self.clause.sentence)
        return whole if len(whole.bare().words) <= 6 else phrase

    def frequency(self) -> Referent | None:
        """The "monthly" of "pays monthly"."""
        inside = self.clause.sentence[self.clause.start : self.clause.end]
        word = next((word for word in inside if word.adverb and "frequency" in kinds(word.text)), None)
        return Referent(word.text, span=(word.start, word.end)) if word else None

    def one_value(self, phrase: Phrase) -> list[Referent]:
        """Where only one value fits, "Trinidad and Tobago" and "black and white" are no lists."""
        whole = self.scene.value(phrase.through(phrase.members[-1], self.clause.sentence))
        return [whole] if whole else []

    def scope(self, *taken: Phrase | None) -> str | None:
        """The first phrase not yet used that says where, when or what for: "at work", "on weekdays"."""
        phrases = [phrase for phrase in (*self.clause.phrases, *self.clause.fronted) if phrase not in taken]
        for phrase in phrases:
            scoping = phrase.preposition in words("grammar.scoping") and (
                phrase.preposition != "to" or phrase.infinitive
            )
            idle = phrase.is_time or phrase.noun in words("nouns.occasions")
            if scoping and not idle and (name := scope_name(phrase, self.clause)):
                return name
        habits = (
            p for p in phrases if p.is_time and p.preposition == "on" and p.words[-1].norm.endswith("s")
        )
        return next((phrase.bare().text for phrase in habits), None)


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
