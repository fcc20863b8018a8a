"""From what the trained reader marked to a statement in the store's own terms."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from graphmem.core.vocabulary import ATTRIBUTE, Vocabulary, predicate_name
from graphmem_extraction.english.lexicon import singular, stem, third_person, words
from graphmem_extraction.english.predicates import denied, planned
from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.english.values import key, terms
from graphmem_extraction.networks import outputs
from graphmem_extraction.reading.grammar import Place
from graphmem_extraction.reading.referents import tie
from graphmem_extraction.reading.tagger import Tagged
from graphmem_extraction.reading.timing import Aspect, is_bygone, times, timing
from graphmem_extraction.stages import Statement

_NEAR = 6


@dataclass(frozen=True, slots=True)
class Phrasing:
    english: English
    vocabulary: Vocabulary
    now: datetime

    def statement(self, tagged: Tagged, subject: str, place: Place) -> Statement | None:
        """None for what cannot be worded without changing its sense."""
        flags = {flag for flag, probability in tagged.flags.items() if probability >= 0.5}
        predicate = self._predicate(tagged, place, past="past" in flags)
        if predicate is None:
            return None
        if place.before and place.before[-1].norm in ("instead of", "in place of"):
            flags = flags - {"new"} | {"over"}
        if place.is_denied and not flags & {"not", "over"} and not _carries_the_denial(predicate, place):
            return None
        if predicate in words("predicates.naming") and not tagged.subject.text and _is_anothers(place):
            return None
        scope = (
            tagged.scope.text
            if key(tagged.scope.text)
            not in ("", key(tagged.value.text), key(subject), key(tagged.relation.text))
            else None
        )
        if predicate in words("predicates.unscoped"):
            scope = None
        found = Statement(
            subject, predicate, tagged.value.text, scope, new="new" in flags, value_span=tagged.value.span
        )
        found = _by_its_shape(_naming(_without_label(found)))
        found = replace(
            found,
            hedged=bool(place.clause and place.clause.says("grammar.hedges")),
            simple=place.is_whole_statement,
        )
        if "not" in flags and "over" not in flags:
            denial = denied(found.predicate, self.vocabulary)
            return replace(found, predicate=denial) if denial else None
        return self._in_time(found, flags, place)

    def _predicate(self, tagged: Tagged, place: Place, *, past: bool) -> str | None:
        relation = [term for term in terms(tagged.relation.text) if term not in words("grammar.possessives")]
        said = {stem(word.verb or word.norm) for word in place.before[-_NEAR:]}
        # Between two likely predicates, the one whose word the text has.
        for name in sorted(
            tagged.predicates,
            key=lambda each: (
                -tagged.predicates[each] * (1 + 3 * (stem(each.partition("_")[0]) in said and each != "has"))
            ),
        ):
            relative = next(filter(None, (tie(word.norm) for word in place.before[:-4:-1])), None)
            if name in words("predicates.kin") and relative and relative not in words("nouns.roles"):
                return f"has_{predicate_name(relative)}"
            if name not in (outputs.VERB, outputs.ATTRIBUTE):
                return name
            if not relation or key(tagged.relation.text) == key(tagged.value.text):
                continue
            if name == outputs.ATTRIBUTE:
                # The pointer's ends can fall on two different nouns.
                relation = relation[-2:] if len(relation) > 4 else relation
                return self.attribute(" ".join(relation))
            if lemma := self.english.verb(relation[0]):
                if lemma == "try" and not past:
                    return "trying"
                as_said = past or (relation[0].endswith("ed") and relation[-1] == "by")
                links = [term for term in relation[1:3] if term not in words("grammar.determiners")]
                return predicate_name(" ".join([relation[0] if as_said else third_person(lemma), *links]))
        return None

    def attribute(self, noun: str) -> str:
        if (relative := tie(noun)) and relative not in words("nouns.roles"):
            return f"has_{predicate_name(relative)}"
        # "The capital of Peru" must not turn into a verb that happens to be listed, such as `plays`.
        listed = noun in self.vocabulary and self.vocabulary.is_noun(noun)
        return predicate_name(noun) + ("" if listed else ATTRIBUTE)

    def _in_time(self, found: Statement, flags: set[str], place: Place) -> Statement | None:
        clause, predicate = place.clause, found.predicate
        group = clause.group if clause else None

        def timed(aspect: Aspect, **changes: object) -> Statement:
            when = timing(clause, aspect, self.now, found.value_span)
            return replace(found, timing=when, **changes)  # type: ignore[arg-type]

        booked = bool(clause and clause.verb_in("verbs.booking") and times(clause, found.value_span))
        if (
            predicate == "stays_at"
            and not timed("change").timing.valid_from
            and times(clause, found.value_span)
        ):
            flags = flags - {"plan"} | {"brief"}
        if "over" in flags:
            return timed("bygone") if is_bygone(clause) else timed("change", over=True)
        if "plan" in flags or (booked and not found.new and timed("plan").timing.valid_to):
            start = timed("change").timing.valid_from
            if start and start > self.now and predicate in words("predicates.dated_in_advance"):
                return timed("change")
            return timed(
                "plan", predicate=predicate if "plan" not in flags else planned(predicate, self.vocabulary)
            )
        if "brief" in flags:
            predicate = "stays_at" if predicate in ("lives_in", "located_in", "address") else predicate
            lasting = predicate != "stays_at" and self.vocabulary.rule(predicate).one
            return None if lasting else timed("brief", predicate=predicate, brief=True)
        if predicate == "bought":
            return timed("change", predicate="owns")
        if "past" in flags and not self._outlasts(predicate):
            return timed("event")
        happened = found.new or "past" in flags or bool(group and (group.past or group.modal == "will"))
        return timed("change" if happened else "state")

    def _outlasts(self, predicate: str) -> bool:
        """What an event brought about still holds: "born in Lima", "founded by Ana"."""
        name = self.vocabulary.rule(predicate).name
        lasting = name.partition("_")[0] in words("predicates.outcomes") or name.endswith(("_by", ATTRIBUTE))
        return lasting or name in self.vocabulary


def _without_label(found: Statement) -> Statement:
    """`on_project` says already that "project Fir" is a project."""
    label, _, name = found.value.partition(" ")
    repeats = label.islower() and name[:1].isupper() and stem(label) in map(stem, found.predicate.split("_"))
    return replace(found, value=name) if repeats else found


def _is_anothers(place: Place) -> bool:
    """A name makes its bearer the speaker, so it takes the first person, or little but the name."""
    said = [word for word in place.sentence.words if not word.punctuation]
    personal = any(word.among("grammar.first_person") for word in said) or said[0].norm in (
        "this",
        "it",
        "name",
    )
    return not personal and (len(said) > len(place.words) + 3 or any(word.norm == "'s" for word in said))


def _carries_the_denial(predicate: str, place: Place) -> bool:
    """ "I don't like yoga" is a dislike, and "I haven't tried yoga" is not."""
    group = place.clause.group if place.clause else None
    return predicate in words("predicates.negative") and not (group and group.perfect)


def _naming(found: Statement) -> Statement:
    """ "My boss is called Aisha" says who the boss is."""
    owner, _, noun = found.subject.rpartition("'s ")
    relative = tie(noun) if found.predicate in ("name", "goes_by") else None
    if relative is None or not owner:
        return found
    predicate = f"{relative}{ATTRIBUTE}" if relative in words("nouns.roles") else f"has_{relative}"
    return replace(found, subject=owner, predicate=predicate_name(predicate))


def _by_its_shape(found: Statement) -> Statement:
    """A count and a version each hold one value, which a loose verb would not. "On project Elm" is Elm."""
    noun, _, rest = found.value.partition(" ")
    if rest[:1].isupper() and found.predicate == f"on_{noun}":
        return replace(found, value=rest)
    if found.predicate in ("works", "works_at", "works_in") and key(found.value) == "home":
        return replace(found, predicate="works_from")
    count = re.fullmatch(r"\d[\d,]* ([a-z]+s)", found.value)
    if count and found.predicate == "has" and count[1].removesuffix("s") not in words("nouns.units"):
        return replace(found, predicate=f"{singular(count[1])}_count{ATTRIBUTE}")
    return replace(found, predicate="version") if re.fullmatch(r"v\d[\d.]*", found.value) else found
