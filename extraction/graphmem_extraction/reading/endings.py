"""Clauses that say that something no longer holds."""

from dataclasses import replace

from graphmem_extraction.lexicon import groups, stem, words
from graphmem_extraction.reading.known import Fact
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import among, holding, holding_anywhere, is_state, scopes_meet
from graphmem_extraction.reading.statements import Referent, Statement, ending
from graphmem_extraction.reading.values import topic
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase


def giving_up(reading: Reading) -> list[Statement] | None:
    """ "Sold the kayak." "I quit smoking." "We removed XML from the export API." """
    clause, direct = reading.clause, reading.clause.object
    if not clause.happened or not (clause.verb_in("verbs.ending") or _parts_with(clause)):
        return None
    if clause.negated:
        return []
    if direct is None and f"{clause.verb} in" in words("verbs.ending"):
        direct = clause.after("in")
    if direct and direct.noun in words("nouns.farewells"):
        named = clause.after("to", "at")
        return (stops(reading, named, weak=True) if named else []) or None
    source = clause.after("from", "of", "at", "on", "with", "off", "out of", "for")

    owner = reading.scene.entity(source) if source else None
    if direct and owner and (found := stops(replace(reading, subject=owner), direct, weak=True)):
        return found
    if direct and _ends_nothing(clause, direct):
        return None
    for target in (direct, source, clause.after("as")):
        if target and (found := stops(reading, target, weak=True)):
            return found
    target = direct or clause.after("from", "of", "on", "off")
    plain = clause.verb_in("verbs.ending") and not clause.verb_in("verbs.weakly_ending")
    return stops(reading, target, weak=False) if target and plain and not clause.passive else None


def _parts_with(clause: Clause) -> bool:
    """ "Gave my Kindle to Bo", "got my braces off", "said goodbye to the van"."""
    thing = clause.object
    if thing is None or not (thing.possessed or thing.norms[0] == "the"):
        return thing is not None and thing.noun in words("nouns.farewells")
    if clause.verb == "put":
        return thing.noun in words("nouns.pets") and (
            ("down" in clause.adverbs and len(clause.complements) == 1)
            or clause.complements[-1].norms == ["sleep"]
        )
    if clause.verb in ("get", "have"):
        removed = any(
            word.norm in ("removed", "out", "off") for word in clause.sentence[clause.start : clause.end]
        )
        return removed and not clause.after("off", "out of")
    return clause.verb in ("give", "hand") and clause.after("to") is not None


def _ends_nothing(clause: Clause, thing: Phrase) -> bool:
    """ "Left my laptop at home", "dropped the car at the garage", "finished my painting"."""
    if thing.has_name or thing.noun in words("nouns.employment") | words("nouns.ties"):
        return False
    somewhere = clause.after("at", "in", "on", "to", "with") is not None or "off" in clause.adverbs
    return (clause.verb in ("leave", "drop") and somewhere) or (
        clause.verb_in("verbs.completing") and not thing.split("of")
    )


def expiry(reading: Reading) -> list[Statement] | None:
    """ "My lounge pass expired." "Our hamster died." "Jenkins is gone." """
    clause, scene, subject = reading.clause, reading.scene, reading.subject
    state = (
        clause.object.norms[-1]
        if clause.object
        else next(iter(clause.adverbs & words("adjectives.gone")), "")
    )
    gone = (
        clause.verb == "be"
        and state in words("adjectives.gone")
        and len(clause.complements) <= bool(clause.object)
    )
    gone |= (
        clause.group is not None
        and clause.group.main.norm == "gone"
        and not (clause.phrases or clause.particles)
    )
    ended = clause.verb_in("verbs.expiring") or (
        clause.passive and (clause.verb_in("verbs.ending") or clause.verb in words("verbs.lost"))
    )
    if (
        clause.subject is None
        or clause.negated
        or not (gone or (ended and clause.happened and (clause.passive or not clause.object)))
    ):
        return None
    if subject.sort == "speaker" or (
        clause.verb in ("leave", "break")
        and subject.sort != "name"
        and not (clause.passive or "up" in clause.adverbs)
    ):
        return None
    owner, thing = scene.possession(clause.subject)
    owner = owner or scene.speaker
    facts = holding_anywhere(scene, owner, subject.name) or holding_anywhere(scene, owner, thing.text)
    if not facts and thing.noun in words("nouns.wrappers") and len(thing.words) > 1:
        facts = holding_anywhere(scene, owner, thing.part(0, -1).text)
    if (
        not facts
        and thing.head.among("nouns.stints")
        and (parts := thing.split("with", "on", "at", "to", "as"))
    ):
        facts = holding_anywhere(scene, owner, parts[1].bare().text)
    return [
        ending(fact, subject) for fact in facts if _can_end(fact, reading) and not _is_kinship(fact)
    ] or None


def _is_kinship(fact: Fact) -> bool:
    noun = fact.predicate.rpartition("_")[2]
    return among(fact.predicate, "romantic") or noun in words("nouns.kin") or noun == "friend"


def parting(reading: Reading) -> list[Statement] | None:
    """ "I quit." "Ana retired." "Got laid off." "We broke up." """
    clause, subject = reading.clause, reading.subject
    if clause.negated or not clause.happened or clause.object:
        return None
    facts = reading.scene.known.about(subject.name)
    if clause.verb_in("verbs.parting"):
        facts = [fact for fact in facts if among(fact.predicate, "romantic")]
    elif clause.verb == "graduate" or clause.verb_in("verbs.leaving_school"):
        facts = [fact for fact in facts if fact.predicate in ("studies_at", "studies")]
    elif clause.verb in words("verbs.resigning") and not clause.after("from", "as", "on", "of"):
        if clause.passive != (clause.verb not in ("quit", "resign", "retire")) and clause.verb != "retire":
            return None
        jobs = ("works_at", "works_as") if clause.verb == "retire" else ("works_at",)
        facts = [fact for fact in facts if fact.predicate in jobs]
    else:
        return None
    return [ending(fact, replace(subject, span=None)) for fact in facts] or None


def last_day(reading: Reading) -> list[Statement] | None:
    """ "Friday was my last day at Corvane." "First day at Borel!" """
    clause, scene = reading.clause, reading.scene
    phrases = (phrase for phrase in (clause.subject, *clause.complements) if phrase)
    day = next(
        (
            p
            for p in phrases
            if p.noun in words("nouns.sessions") and {"last", "final", "first"} & set(p.norms)
        ),
        None,
    )
    if day is None or clause.negated or (clause.group and clause.group.modal):
        return None
    parts = day.split("at", "with", "of", "on")
    place = parts[1] if parts else clause.after("at", "with", "on")
    owner = scene.possession(parts[0] if parts else day)[0] or scene.speaker
    theirs = replace(reading, subject=owner)
    if "first" not in day.norms:
        named = place or (day.bare().part(1, -1) if len(day.bare().words) > 2 else None)
        found = stops(theirs, named, weak=True) if named else []
        return [
            each for each in found if not among(each.predicate, "whereabouts") or day.noun == "night"
        ] or None
    employer = (
        place
        and day.noun == "day"
        and scene.is_named(place.bare())
        and not scene.english.is_place(place.text)
    )
    return (
        [each.as_event() for each in theirs.state("works_at", place)]
        if employer and clause.after("at", "with")
        else None
    )


def abstinence(reading: Reading) -> list[Statement] | None:
    """ "No more sugar." "Three weeks without coffee." "I'm off dairy." "I'm no longer the treasurer." """
    thing = _abstained_from(reading.clause)
    found = stops(reading, thing, weak=True) if thing else []
    if len(found) == 1 and thing and thing.preposition == "off":
        # "Off ECS and on Kubernetes".
        old, successors = found[0], reading.values(reading.clause.after("on", "onto"))
        return [
            replace(old, kind="assert", value=value, replaces=old.object) for value in successors
        ] or found
    return found or None


def _abstained_from(clause: Clause) -> Phrase | None:
    first = clause.object
    if clause.negated:
        return first if clause.verb == "be" and first and first.norms[0] == "the" else None
    if first and first.norms[:2] == ["no", "more"] and len(first.words) > 2:
        return first.part(2)
    if first and first.norms[0] == "no" and first.words[1:] and clause.says("grammar.ceasing"):
        return first.part(1)
    if clause.verb == "be" and "through" in clause.adverbs and not first:
        return clause.after("with")
    state = first.head if first else clause.group.main if clause.group else None
    if state and state.among("adjectives.finished") and (clause.verb == "be" or clause.passive):
        return clause.after("with")
    if first and first.noun in ("week", "month", "year"):
        return clause.after("without")
    return clause.after("off") if clause.verb == "be" and not first else None


def stops(reading: Reading, phrase: Phrase, *, weak: bool) -> list[Statement]:
    """End the subject's facts about this thing. Unless `weak`, say so even if none is known."""
    found: list[Statement] = []
    for member in phrase.members:
        if (value := reading.scene.value(member)) is None:
            continue
        facts = _ended_by(reading, member, value)
        found += [ending(fact, value) for fact in facts]
        if not facts and not weak:
            predicate = groups("verbs.ended_predicates").get(reading.clause.verb)
            found.append(
                Statement(reading.subject, predicate, value, kind="stop", aspect="event", settled=True)
            )
    return found


def _can_end(fact: Fact, reading: Reading) -> bool:
    clause = reading.clause
    if (
        fact.predicate == "uses"
        and clause.verb in ("close", "shut")
        and clause.object
        and clause.object.is_name
    ):
        # "Closed Jira and went for lunch".
        return "down" in clause.adverbs
    theirs = clause.subject is not None and clause.subject.norms == ["they"]
    if (
        fact.predicate in ("has", "owns", "drives")
        and clause.verb_in("verbs.handling")
        and reading.subject.animate
        and not theirs
    ):
        return False
    return is_state(fact, reading.scene) and not among(fact.predicate, "outlasting")


def _ended_by(reading: Reading, phrase: Phrase, value: Referent) -> list[Fact]:
    scene, subject = reading.scene, reading.subject
    facts = holding_anywhere(scene, subject, value.name) or _by_description(reading, phrase)
    scope = reading.scope(phrase)
    scoped = [fact for fact in facts if scopes_meet(fact.scope, scope)]
    if scope and reading.clause.after("for") and not scoped:
        facts = [fact for fact in facts if not fact.scope]
    if any(fact.predicate == "does" for fact in facts):
        facts += _by_description(reading, phrase)
    return [fact for fact in scoped or facts if _can_end(fact, reading)]


def _by_description(reading: Reading, phrase: Phrase) -> list[Fact]:
    """ "Smoking" is "smokes cigarettes", "my job" is where I work, and "my seat on the board" the board."""
    scene, subject, bare = reading.scene, reading.subject, phrase.bare()
    facts = scene.known.about(subject.name)
    if parts := bare.split("of", "to"):
        return holding(scene, subject, parts[1].bare().text)
    if bare.noun in words("nouns.employment") and not reading.clause.after("at", "with"):
        return [fact for fact in facts if fact.predicate == "works_at"]
    if bare.norms[0].endswith("ing") and len(bare.words) > 1:
        return holding(scene, subject, bare.part(1).bare().text)
    if bare.norms[0].endswith("ing") and not phrase.possessed:
        doing = [fact for fact in facts if stem(fact.predicate.split("_")[0]) == stem(bare.norms[0])]
        return (
            doing
            if len({fact.object for fact in doing}) == 1
            else [
                fact
                for fact in doing
                if bare.norms[0] not in ("drinking", "eating", "using", "taking", "playing")
            ]
        )
    named = [fact for fact in facts if topic(bare.text) in (topic(fact.predicate), topic(fact.scope or ""))]
    return named if len(named) == 1 and topic(bare.text) else []
