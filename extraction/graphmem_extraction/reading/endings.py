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
    clause = reading.clause
    farewell = clause.object is not None and clause.object.noun in words("nouns.farewells")
    definite = clause.object is not None and (clause.object.possessed or clause.object.norms[0] == "the")
    parted = definite and (
        (clause.verb in ("give", "hand") and clause.after("to"))
        or (clause.verb in ("get", "have") and _is_taken_away(clause))
    )
    if not (clause.verb_in("verbs.ending") or farewell or parted) or not clause.happened:
        return None
    if clause.negated:
        return []
    source = (
        clause.after("to")
        if farewell
        else clause.after("from", "of", "at", "on", "with", "off", "out of", "for")
    )
    direct = None if farewell else clause.object
    if direct and source and (owner := reading.scene.entity(source)):
        if found := stops(replace(reading, subject=owner), direct, weak=True):
            return found
    weak = farewell or bool(parted) or clause.verb_in("verbs.weakly_ending")
    if direct and _is_only_left_behind(reading, direct):
        return None
    if clause.verb_in("verbs.completing") and direct and not direct.has_name and not direct.split("of"):
        return None
    for target in (direct, source, clause.after("as")):
        if target and (found := stops(reading, target, weak=True)):
            return found
    target = direct or (source if source and source.preposition in ("from", "of", "on", "off") else None)
    return stops(reading, target, weak=False) if target and not weak and not clause.passive else None


def _is_only_left_behind(reading: Reading, thing: Phrase) -> bool:
    """ "Left my laptop at home", "dropped the car at the garage"."""
    clause = reading.clause
    somewhere = clause.after("at", "in", "on", "to", "with") is not None or "off" in clause.adverbs
    return (
        clause.verb in ("leave", "drop")
        and somewhere
        and not thing.has_name
        and thing.noun not in words("nouns.employment")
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
    ended = clause.verb_in("verbs.expiring") or (
        clause.passive and (clause.verb_in("verbs.ending") or clause.verb in words("verbs.lost"))
    )
    if (
        clause.subject is None
        or clause.negated
        or not (gone or (ended and clause.happened and not clause.object))
    ):
        return None
    if subject.sort == "speaker" or (
        clause.verb in ("leave", "break") and subject.sort != "name" and not clause.passive
    ):
        return None
    owner, thing = scene.possession(clause.subject)
    owner = owner or scene.speaker
    facts = holding_anywhere(scene, owner, subject.name) or holding_anywhere(scene, owner, thing.text)
    if not facts and thing.noun in words("nouns.wrappers") and len(thing.words) > 1:
        facts = holding_anywhere(scene, owner, thing.part(0, -1).text)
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
    """ "No more sugar." "Three weeks without coffee." "I'm off dairy." "I'm done with Twitter." """
    clause, first = reading.clause, reading.clause.object
    done = "done" in clause.adverbs or (
        clause.group and clause.group.main.norm in words("adjectives.finished")
    )
    done = done or (first and first.norms[-1] in words("adjectives.finished"))
    lasted = first is not None and first.noun in words("nouns.units") and first.noun not in ("day", "hour")
    if first and first.norms[:2] == ["no", "more"] and len(first.words) > 2:
        thing: Phrase | None = first.part(2)
    elif done or lasted:
        thing = clause.after("with" if done else "without")
    else:
        thing = clause.after("off") if clause.verb == "be" and not first else None
    found = stops(reading, thing, weak=True) if thing and not clause.negated else []
    # "Off ECS and on Kubernetes".
    successors = (
        reading.values(clause.after("on", "onto"))
        if len(found) == 1 and thing and thing.preposition == "off"
        else []
    )
    return (
        [replace(found[0], kind="assert", value=value, replaces=found[0].object) for value in successors]
        or found
        or None
    )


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


def _is_taken_away(clause: Clause) -> bool:
    """ "Got my braces off", "had the cast removed"."""
    last = clause.phrases[-1].words[-1] if clause.phrases else None
    removed = any(
        word.norm in ("removed", "out", "off") for word in clause.sentence[clause.start : clause.end]
    )
    return removed and last is not None and not clause.after("off", "out of")
