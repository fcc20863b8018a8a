"""Who and what a message's words refer to."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import ATTRIBUTE, Vocabulary
from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.known import Fact, Known
from graphmem_extraction.reading.nouns import (
    apposed,
    common_name,
    first_name,
    gender_of,
    is_listed,
    is_tie,
    kinship,
    relation,
    unwrapped,
)
from graphmem_extraction.reading.statements import Referent, Sort, Statement
from graphmem_extraction.reading.values import head, key, kinds, shape, topic
from graphmem_extraction.syntax.english import English
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.syntax.tokens import Word

_GENDERS = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female"}
_OF_THINGS = ("lives_in", "works_at", "uses", "visited", "located_in", "studies_at", "owns", "drives")
_LONGEST_VALUE = 8
_LONGEST_NAME = 200


@dataclass(slots=True)
class Scene:
    """One message, and all that it is read against."""

    message: Message
    english: English
    vocabulary: Vocabulary
    known: Known
    # What earlier messages of the session spoke of, the likeliest antecedent first.
    earlier: list[Referent]
    # Whether "we" is more than the speaker.
    several_speakers: bool
    # The same for this message, and what naming things has stated in passing: "my sister Ana".
    salient: deque[Referent] = field(default_factory=lambda: deque(maxlen=12))
    asides: list[Statement] = field(default_factory=list)
    # The message has said that something changed, without saying to what.
    announces_change: bool = False
    # The fact that it has said is changing: "I've changed dentists".
    changing: Fact | None = None
    # The fact that it has just ended, whose slot the next clause may fill.
    vacated: Fact | None = None
    sentences: deque[Sequence[Word]] = field(default_factory=lambda: deque(maxlen=2))

    @property
    def speaker(self) -> Referent:
        return Referent(self.message.speaker, "speaker")

    @property
    def we(self) -> Referent:
        return Referent("we", "speaker", plural=True) if self.several_speakers else self.speaker

    def begin(self, sentence: Sequence[Word]) -> None:
        self.sentences.append(sentence)

    @property
    def topic(self) -> frozenset[str]:
        """The topic words of the sentence being read, and of the one before it."""
        return topic(" ".join(word.text for each in self.sentences for word in each if word.role != "time"))

    def is_own(self, name: str) -> bool:
        return key(name) in (key(self.speaker.name), key(self.we.name))

    def entity(self, phrase: Phrase) -> Referent | None:
        """The referent of a noun phrase, as a subject."""
        found = self._entity(phrase)
        return found.at(phrase) if found and len(found.name) <= _LONGEST_NAME else None

    def value(self, phrase: Phrase) -> Referent | None:
        """The referent of a phrase as an object: it keeps the speaker's own words."""
        phrase = unwrapped(phrase)
        if phrase.is_pronoun or phrase.words[0].role == "implied":
            return self.entity(phrase)
        if (
            phrase.possessed
            and (relation(self.possession(phrase)[1]) or apposed(phrase.bare()))
            and phrase.head is phrase.words[-1]
            and phrase.norms[0] != "your"
        ):
            return self.entity(phrase)
        bare = phrase.bare()
        vague = (bare.head.among("nouns.vague") and bare.head is bare.words[-1]) or bare.head.among(
            "grammar.pronouns"
        )
        pointed = (
            phrase.norms[0] in ("this", "that", "these", "those", "such", "your")
            and len(bare.words) == 1
            and not bare.has_name
        )
        if (
            (vague and not bare.is_quantity)
            or pointed
            or any(word.role == "quotation" for word in bare.words)
        ):
            return None
        if len(bare.words) > _LONGEST_VALUE or not 0 < len(bare.text.strip()) <= _LONGEST_NAME:
            return None
        if bare.words[0].among("grammar.pronouns") and not bare.is_quantity:
            return self.value(bare.part(1))
        if bare.words[-1].among("grammar.determiners"):
            return None
        return Referent(bare.text, "name" if self.is_named(bare) else "thing", span=phrase.span)

    def is_named(self, phrase: Phrase) -> bool:
        """Capitals tell, or in lower case the tagger and the dictionary do."""
        if phrase.possessed or phrase.is_quantity or phrase.is_time:
            return False
        last = phrase.head
        if last.role == "name" or (len(phrase.words) == 1 and self.known.about(last.text, "lives_in")):
            return True
        if (
            last.tag == "NNP"
            and (last.capitalised or self.english.is_place(last.text))
            and not is_listed(phrase)
        ):
            return True
        return (
            last.nominal
            and last.norm.isalpha()
            and not self.english.is_common(last.norm)
            and not is_listed(phrase)
        )

    def possession(self, phrase: Phrase) -> tuple[Referent | None, Phrase]:
        """ "My sister's car" is her and "car"."""
        marks = [i for i, word in enumerate(phrase.words[:-1]) if i and word.norm == "'s"]
        if marks:
            return self.entity(phrase.part(0, marks[-1])), phrase.part(marks[-1] + 1).bare()
        first = next((word for word in phrase.words[:-1][:2] if word.among("grammar.possessives")), None)
        return self._pronoun(first.norm) if first else None, phrase.bare()

    def note(self, referents: list[Referent]) -> None:
        """Remember a clause's referents, its subject first."""
        for referent in reversed(referents):
            if referent.sort != "speaker" and shape(referent.name) == "word":
                self.salient.appendleft(referent)

    def relate(self, owner: Referent, noun: str, other: Referent) -> list[Statement]:
        """ "Ana is my sister". Unless there is another, "my sister" becomes her other name."""
        owner = self.speaker if owner.name == "we" and is_tie(noun.split()[-1]) else owner
        predicate = f"has_{noun}"
        statements = [Statement(owner, predicate, other, settled=False)]
        last = noun.split()[-1]
        holders = self.known.about(owner.name, predicate) + self.known.about(
            owner.name, predicate, ended=True
        )
        related = any(aside.predicate == predicate for aside in self.asides)
        ours = (
            owner.sort == "speaker" or "'s " in owner.name or self.known.has_subject(f"{owner.name}'s {noun}")
        )
        if ours and last in words("nouns.kin") | words("nouns.pets") and not holders and not related:
            description = replace(other, name=f"{owner.name}'s {noun}")
            statements.append(Statement(other, None, description, kind="alias", aspect="description"))
        return statements

    def _entity(self, phrase: Phrase) -> Referent | None:
        first = phrase.words[0]
        if first.role == "implied":
            return self.speaker
        if phrase.is_pronoun:
            return self._pronoun(first.norm)
        if first.role == "quotation" or phrase.is_time or phrase.head.among("grammar.pronouns"):
            return None
        if phrase.words[0].role == "name" and (parts := phrase.split(",", "aka")):
            return self._described_name(*parts, alias="aka" in phrase.norms)
        owner, rest = self.possession(phrase)
        if phrase.possessed and owner is None:
            return None
        if parts := apposed(rest):
            return self._introduce(owner, *parts) if owner or relation(parts[0]) else self._name(rest)
        if owner:
            return self._possessed(owner, rest)
        if rest.norms[0] in words("nouns.speaker") and len(rest.words) == 1:
            return Referent("user", "speaker")
        if len(rest.words) == 1 and rest.head.among("nouns.served") and not phrase.indefinite:
            return Referent(rest.head.norm, "person")
        if relation(rest) in words("nouns.kin") and not phrase.indefinite:
            return self._possessed(self.speaker, rest)
        return self._name(rest) if self.is_named(rest) else self._thing(rest, definite=first.norm == "the")

    def _pronoun(self, pronoun: str) -> Referent | None:
        if pronoun in words("grammar.first_person") and pronoun != "mine":
            return self.we if pronoun in ("we", "us", "our", "ourselves") else self.speaker
        candidates = [*self.salient, *self.earlier]
        if gender := _GENDERS.get(pronoun):
            people = (
                each for each in candidates if each.gender in (None, gender) and self._may_be_person(each)
            )
            found = next(people, None)
            return found and replace(found, sort="person")
        if pronoun in ("they", "them", "their"):
            subjects = (each for each in candidates if each.subject and (each.plural or each.sort == "name"))
            return next(subjects, None)
        if pronoun in ("it", "its"):
            things = (
                each for each in candidates if not (each.animate or each.plural or self.is_person(each.name))
            )
            return next(things, None)
        return None

    def _may_be_person(self, referent: Referent) -> bool:
        if referent.sort != "name":
            return referent.sort == "person" and not referent.plural
        if self.is_person(referent.name):
            return True
        known = self.known.with_value(topic(referent.name))
        thing = any(key(fact.object) == key(referent.name) and fact.predicate in _OF_THINGS for fact in known)
        return not (thing or kinds(referent.name) or self.english.is_place(referent.name))

    def is_person(self, name: str) -> bool:
        """Whether a known fact says so."""
        if any(self.known.about(name, predicate) for predicate in ("lives_in", "works_at", "works_as")):
            return True
        holding = (fact for fact in self.known.with_value(topic(name)) if key(fact.object) == key(name))
        nouns = (fact.predicate.removesuffix(ATTRIBUTE).rpartition("_")[2] for fact in holding)
        return any(
            noun in words(f"nouns.{each}") for noun in nouns for each in ("kin", "roles", "acquaintances")
        )

    def _described_name(self, name: Phrase, description: Phrase, *, alias: bool) -> Referent:
        """ "Bo, my manager", "Ana Reis, also known as Nita"."""
        owner, noun = self.possession(description)
        if owner and relation(noun):
            return self._introduce(owner, noun, name)
        named = self._name(name)
        if alias:
            other = Referent(description.words[-1].text, span=description.span)
            self.asides.append(Statement(named, None, other, kind="alias", aspect="description"))
        return named

    def _introduce(self, owner: Referent | None, description: Phrase, name: Phrase) -> Referent:
        """ "My sister Ana", "our app Driftnote"."""
        noun = relation(description)
        named = replace(self._name(name), sort="person" if noun else "name", gender=gender_of(noun)).at(name)
        if noun in words("nouns.roles"):
            stated = [Statement(owner or self.speaker, f"{description.text} is", named)]
        else:
            stated = self.relate(owner or self.speaker, kinship(description), named)
        self.asides += [replace(statement, aspect="description") for statement in stated]
        return named

    def _possessed(self, owner: Referent, thing: Phrase) -> Referent:
        noun = relation(thing)
        owner = self.speaker if owner.name == "we" and noun and noun not in words("nouns.roles") else owner
        plural = thing.head.tag == "NNS"
        description = kinship(thing) if noun and not plural else thing.text
        sort: Sort = "person" if noun else "thing"
        predicate = f"{description} is" if noun in words("nouns.roles") else f"has_{description}"
        holders = [] if plural else self.known.about(owner.name, predicate)
        if holders:
            mentioned = {key(each.name) for each in [*self.salient, *self.earlier]}
            holder = next((fact for fact in holders if key(fact.object) in mentioned), holders[0])
            if len(holders) == 1 or key(holder.object) in mentioned:
                return Referent(holder.object, sort, (*owner.through, holder.episode), gender_of(noun))
        # With one user, "my car", "our car" and "the car" are one thing.
        if (not noun and owner.name == "user") or owner.name == "we":
            return self._thing(thing, definite=False)
        return Referent(f"{owner.name}'s {description}", sort, owner.through, gender_of(noun), plural)

    def _name(self, phrase: Phrase) -> Referent:
        """ "Henrike" is the one Henrike Solvang that is known."""
        name = phrase.text
        if key(name) == key(self.speaker.name):
            return self.speaker
        if " " not in name and not self.known.has_subject(name):
            facts = (
                fact for fact in self.known.on_topic(topic(name)) if first_name(fact.subject) == key(name)
            )
            fuller = list({key(fact.subject): fact for fact in facts}.values())
            # Only somebody in the speaker's life goes by a first name.
            if len(fuller) == 1 and self.known.about(fuller[0].subject, "works_as") + self._ties(
                fuller[0].subject
            ):
                return Referent(fuller[0].subject, "name", (fuller[0].episode,))
        return Referent(name, "name")

    def _ties(self, name: str) -> list[Fact]:
        return [
            fact
            for fact in self.known.with_value(topic(name))
            if fact.object == name and self.is_own(fact.subject)
        ]

    def _thing(self, phrase: Phrase, *, definite: bool) -> Referent:
        """ "My Oslo flight" is the known "flight to Oslo", and so is "the flight" if there is no other."""
        name, plural = common_name(phrase), phrase.head.tag == "NNS"
        if not self.known.has_subject(name):
            stems, noun = topic(name), head(name)
            facts = {
                key(fact.subject): fact for fact in self.known.on_topic([noun]) if head(fact.subject) == noun
            }
            same = [fact for fact in facts.values() if topic(fact.subject) == stems]
            wider = [
                fact
                for fact in facts.values()
                if definite and stems < topic(fact.subject) and self._is_ours(fact.subject)
            ]
            if len(matches := same or wider) == 1:
                return Referent(matches[0].subject, "thing", (matches[0].episode,), plural=plural)
        return Referent(name, "thing", plural=plural)

    def _is_ours(self, name: str) -> bool:
        owner = name.rpartition("'s ")[0]
        return not owner or self.is_own(owner)
