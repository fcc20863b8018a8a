"""What is being weighed or planned. It keeps a tentative predicate, and ends nothing."""

from dataclasses import replace

from graphmem.core.vocabulary import predicate_name
from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.statements import Referent, Statement
from graphmem_extraction.syntax.phrases import Phrase


def consideration(reading: Reading) -> list[Statement] | None:
    """ "Evaluating Fastify." "Trying Hono for the edge service." "I'm thinking of moving to Graz." """
    clause = reading.clause
    assert clause.group
    if clause.group.under("verbs.considering"):
        return _tentative(reading, f"considering {clause.group.main.norm}")
    for name in ("considering", "trying"):
        if clause.verb_in(f"verbs.{name}") and (
            clause.group.progressive or clause.verb in ("consider", "evaluate")
        ):
            target = next(iter(clause.complements), None)
            if target is None or target.infinitive or clause.negated:
                return []
            return [
                replace(each, confidence=0.6, settled=True)
                for each in reading.state(name, target, reading.scope(target))
            ]
    return None


def intention(reading: Reading) -> list[Statement] | None:
    """ "I plan to move to Graz." """
    return _tentative(reading, f"plans to {reading.clause.verb}")


def _tentative(reading: Reading, predicate: str) -> list[Statement]:
    clause = reading.clause
    target = next((phrase for phrase in clause.complements if reading.values(phrase)), None)
    if clause.negated or reading.subject.sort == "thing":
        return []
    if target is None:
        assert clause.group
        main, (plan, _, _) = clause.group.main, predicate.rpartition(" ")
        telling = clause.verb in words("verbs.life_events")
        return [
            Statement(
                reading.subject,
                predicate_name(plan),
                Referent(main.text, span=(main.start, main.end)),
                aspect="description",
                confidence=0.6,
            )
        ] * telling
    if (
        clause.verb in words("verbs.empty") | {"keep"}
        or target.is_pronoun
        or (clause.verb == "be" and not _is_calling(target))
    ):
        return []
    name = predicate_name(f"{predicate} {target.preposition or ''}")
    return [
        replace(each, confidence=0.6, settled=True, aspect="description")
        for each in reading.state(name, target)
    ]


def _is_calling(phrase: Phrase) -> bool:
    return phrase.noun in words("nouns.occupations") or (phrase.preposition is not None and phrase.has_name)
