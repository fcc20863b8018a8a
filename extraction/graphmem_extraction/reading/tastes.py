"""Likes, dislikes and preferences."""

from dataclasses import replace

from graphmem_extraction.lexicon import singular, words
from graphmem_extraction.reading.rule import Reading
from graphmem_extraction.reading.slots import among, holding
from graphmem_extraction.reading.statements import Referent, Statement, ending
from graphmem_extraction.reading.values import key, terms, topic
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.phrases import Phrase
from graphmem_extraction.syntax.tokens import Word

_ATTACHED = ("about", "with", "in", "from", "by", "on", "at")


def liking_verb(reading: Reading) -> list[Statement] | None:
    """ "I love olives." "Can't stand celery." "I like to go hiking." """
    clause = reading.clause
    assert clause.group
    governor = next((verb for verb in clause.group.governors if verb in words("verbs.liking")), None)
    if (
        clause.verb in words("verbs.bearing")
        and clause.negated
        and (clause.group.modal or clause.after("for"))
    ):
        return _taste(reading, clause.object or clause.after("for"), likes=True)
    if clause.verb == "look" and clause.negated and clause.group.modal and "even" in clause.adverbs:
        # "I can't even look at sushi" only takes back a liking.
        spoilt = _taste(reading, clause.after("at"), likes=True)
        return [each for each in spoilt if holding(reading.scene, reading.subject, each.object)]
    if clause.verb == "get" and clause.negated and clause.group.modal and (craved := _enough_of(clause)):
        values = _liked(reading, craved)
        return [Statement(reading.subject, "likes", value, settled=True) for value in values]
    if clause.group.passive or not (
        governor or clause.verb in words("verbs.liking") | words("verbs.disliking")
    ):
        return None
    return _taste(reading, _first(clause), likes=clause.verb not in words("verbs.disliking"))


def _enough_of(clause: Clause) -> Phrase | None:
    if clause.object and clause.object.norms[:2] == ["enough", "of"]:
        return clause.object.part(2)
    enough = "enough" in clause.adverbs or (clause.object is not None and clause.object.norms == ["enough"])
    return clause.after("of") if enough else None


def liking_adjective(reading: Reading) -> list[Statement] | None:
    """ "I'm into jazz." "I'm sick of sushi." "Not a fan of night trains." """
    clause = reading.clause
    if clause.group and clause.group.main.norm == "got" and clause.complements[:1] == [clause.after("into")]:
        # "I've got into jazz", but not "I got into Yale" or "into trouble".
        keen = not clause.adverbs.isdisjoint({"really", "very", "properly", "back", "super"})
        if keen and clause.group.perfect:
            return _taste(reading, clause.after("into"), likes=True)
    if not clause.group or not (
        clause.verb in ("be", "get", "become", "grow", "feel") or clause.group.passive
    ):
        return None
    before = clause.group.main.norm if clause.group.passive else ""
    for phrase in clause.complements:
        if phrase.preposition == "into" and phrase.noun in ("phase", "stage"):
            return None
        link = phrase.preposition or ""
        forms = {
            f"{before} {link}".strip(),
            *(f"{before} {adverb} {link}".strip() for adverb in clause.adverbs),
        }
        if forms & words("adjectives.liking") or (
            before in words("adjectives.degrees") and link in words("adjectives.liking")
        ):
            return _taste(reading, phrase, likes=True)
        if forms & words("adjectives.disliking") and not phrase.is_quantity:
            return _taste(reading, phrase, likes=False)
        if not link and phrase.noun in words("nouns.fans"):
            parts = phrase.split("of")
            return _taste(reading, parts[1] if parts else clause.after("for") or _fandom(phrase), likes=True)
        if not link and phrase.split("of") and f"{phrase.head.norm} of" in words("adjectives.liking"):
            return _taste(reading, phrase.split("of")[1], likes=True)  # type: ignore[index]
        before = f"{link} {phrase.norms[-1]}".strip()
    return None


def going_off(reading: Reading) -> list[Statement] | None:
    """ "I've gone off spicy food." "I lost interest in chess." "I've fallen out of love with Go." """
    clause, first = reading.clause, next(iter(reading.clause.complements), None)
    if first is None or not reading.subject.animate or clause.negated:
        return None
    soured = f"{clause.verb} {first.preposition}" in words("verbs.souring")
    lost = (clause.verb, first.noun) in (("lose", "interest"), ("lose", "taste")) or (
        first.preposition,
        first.noun,
    ) == ("out of", "love")
    if not (lost or (soured and not clause.after("to"))):
        return None
    target = clause.after("in", "for", "with") if lost else first
    stops = [each for value in _liked(reading, target) for each in _stops(reading, "likes", value)]
    return stops if clause.verb == "lose" else stops + _taste(reading, target, likes=False)


def acquired_taste(reading: Reading) -> list[Statement] | None:
    """ "I've developed a taste for whisky." "Developed an aversion to eggs." """
    clause, feeling = reading.clause, reading.clause.object
    if clause.verb not in words("verbs.developing") or feeling is None or clause.negated:
        return None
    likes = feeling.noun in words("nouns.fondness")
    if not (likes or feeling.noun in words("nouns.aversions")):
        return None
    parts = feeling.split("of")
    return (
        _taste(reading, parts[1] if parts else clause.after("for", "to", "in", "with"), likes=likes) or None
    )


def preference(reading: Reading) -> list[Statement] | None:
    """ "Prefers tabs over spaces." "Prefers a window seat on trains." "Prefers to be contacted by phone." """
    clause = reading.clause
    if clause.verb not in ("prefer", "favor", "favour") or (first := _first(clause)) is None:
        return None
    if first.infinitive and (means := clause.after(*words("grammar.instrumental"))):
        activity = first.words[-1].text
        return reading.state(
            "prefers", means, None if first.words[-1].among("grammar.auxiliaries") else activity
        )
    lesser = clause.after("over", "to", *words("grammar.displacing"))
    statements = reading.state("prefers", first, reading.scope(first, lesser))
    for old in reading.values(lesser):
        for fact in holding(reading.scene, reading.subject, old.name):
            if fact.predicate == "prefers" and statements:
                statements[0] = statements[0].replacing(fact)
    return statements


def _first(clause: Clause) -> Phrase | None:
    first = next(iter(clause.complements), None)
    return (
        first
        if first and (first.preposition is None or first.infinitive or first.preposition == "to")
        else None
    )


def _fandom(phrase: Phrase) -> Phrase | None:
    """The "Arsenal" of "a big Arsenal fan"."""
    named = [
        word for word in phrase.bare().words[:-1] if not word.among("adjectives.degrees") and not word.adverb
    ]
    return Phrase(named) if named else None


def opinion(reading: Reading) -> list[Statement] | None:
    """ "Coriander is disgusting." "I find opera tedious." "Jazz has grown on me." "I've warmed to Go." """
    clause, speaker = reading.clause, replace(reading, subject=reading.scene.speaker)
    onto_me = any(phrase.norms == ["me"] for phrase in clause.complements)
    if clause.verb_in("verbs.warming") and reading.subject.animate and clause.happened:
        return _taste(reading, clause.after("to", "on", "for", "with"), likes=True) or None
    if onto_me and (clause.verb_in("verbs.appealing") or clause.verb_in("verbs.repelling")):
        return _taste(speaker, clause.subject, likes=clause.verb_in("verbs.appealing")) or None
    if (
        clause.verb == "be"
        and clause.says("grammar.ceasing")
        and onto_me
        and clause.complements == [clause.after("for")]
    ):
        # "Horror is not for me any more".
        return _taste(speaker, clause.subject, likes=True) or None
    if onto_me and clause.verb in ("put", "turn") and clause.after("off") and not clause.negated:
        return _taste(speaker, clause.after("off"), likes=False) or None
    mood = clause.complements[-1].head if clause.verb == "make" and onto_me and not clause.happened else None
    if (
        mood
        and (mood.among("adjectives.pleased") or mood.among("adjectives.upset"))
        and clause.subject
        and not clause.subject.is_pronoun
    ):
        return _taste(speaker, clause.subject, likes=mood.among("adjectives.pleased"))
    found = clause.verb == "find" and len(clause.complements) == 2
    judged = [each for each in clause.complements if each.norms != ["me"]]
    verdict = judged[-1].head if judged and (found or clause.verb in words("verbs.seeming")) else None
    if not (found or clause.verb in ("be", "become")) and (reading.subject.animate or len(judged) > 1):
        return None
    if verdict is None or not (verdict.among("adjectives.praising") or verdict.among("adjectives.damning")):
        return None
    if clause.negated or (clause.group and clause.group.past and clause.verb != "become"):
        return []
    likes = verdict.among("adjectives.praising") != ("less" in clause.adverbs)
    statements = (
        _taste(reading, clause.object, likes=likes) if found else _taste(speaker, clause.subject, likes=likes)
    )
    # Praise is too freely given to be a liking, unless it takes back a dislike.
    known = reading.scene.known.about(speaker.subject.name, "dislikes" if likes else "likes")
    reversing = [each for each in statements if any(key(fact.object) == key(each.object) for fact in known)]
    general = (
        clause.subject is not None
        and clause.subject.bare() is clause.subject
        and not clause.subject.is_pronoun
    )
    return reversing or (
        statements if not likes and (found or general) and not reading.subject.animate ^ found else []
    )


def _taste(reading: Reading, phrase: Phrase | None, *, likes: bool) -> list[Statement]:
    clause, subject = reading.clause, reading.subject
    if subject.sort == "thing" and not subject.plural and subject.name.islower():
        return []
    values = _liked(reading, phrase)
    stops = [each for value in values for each in _stops(reading, "likes" if likes else "dislikes", value)]
    if clause.group and ("used to" in clause.group.governors or clause.group.under("verbs.stopping")):
        return [] if clause.negated else stops
    denied = clause.negated or clause.says("grammar.ceasing")
    if denied and not likes:
        return stops
    predicate = "likes" if likes and not denied else "dislikes"
    # "I loved the film" is still a liking.
    found = [
        _as_known(reading, Statement(subject, predicate, value, aspect="event", settled=True))
        for value in values
    ]
    return [*stops, *found] if clause.says("grammar.ceasing") else found


def _liked(reading: Reading, phrase: Phrase | None) -> list[Referent]:
    clause = reading.clause
    if phrase is None:
        return []
    dropped_i = (
        clause.subject is not None
        and clause.subject.words[0].role == "implied"
        and clause.subject.norms == ["i"]
    )
    if (
        dropped_i
        and clause.verb in words("verbs.liking")
        and phrase.norms[0] == "the"
        and not (phrase.has_name or clause.negated)
    ):
        # "Love the photo!" is a compliment.
        return []
    if phrase.is_pronoun or phrase.norms == ["the", "stuff"]:
        return _liked_antecedent(reading, phrase)
    found = (_thing_liked(reading, each, last=each is phrase.members[-1]) for each in phrase.members)
    return [value for value in found if value] + reading.values(clause.after("such as"))


def _liked_antecedent(reading: Reading, pronoun: Phrase) -> list[Referent]:
    """ "I love it!" mostly answers another speaker, so "it" must be in this message, or judged before."""
    scene = reading.scene
    facts = [fact for fact in scene.known.with_value(scene.topic) if among(fact.predicate, "tastes")]
    named = [
        fact for fact in facts if fact.subject == reading.subject.name and topic(fact.object) <= scene.topic
    ]
    if len(named) == 1 and pronoun.norms[0] in ("it", "them", "the"):
        return [Referent(named[0].object, through=(named[0].episode,), span=pronoun.span)]
    return [
        value
        for value in reading.values(pronoun)
        if (not value.through and (value.sort == "name" or value.subject))
        or any(among(fact.predicate, "tastes") for fact in holding(scene, reading.subject, value.name))
    ]


def _thing_liked(reading: Reading, phrase: Phrase, *, last: bool) -> Referent | None:
    """With the phrase that narrows it: "books about Rome". Without what only frames it: "the idea of"."""
    clause = reading.clause
    if phrase.words[0].norm in ("your", "how", "that", "what"):
        return None
    later = [
        each for each in clause.phrases if each.words[0].index > phrase.words[-1].index and not each.is_time
    ]
    following = later[0] if later and last else None
    if phrase.norms[0] in ("go", "going") and len(phrase.words) > 1:
        phrase = phrase.part(1)
    elif phrase.norms == ["go"] and following and following.preposition:
        return reading.scene.value(following)
    verbal = phrase.infinitive or phrase.words[-1].tag == "VBG"
    if following and not following.is_pronoun and following.words[0].index - phrase.words[-1].index <= 2:
        continues = verbal and following.preposition in (None, "to", "for")
        narrowing = following.preposition is None and following.words[0].tag == "VBN" and later[1:]
        following = later[1] if narrowing else following
        if continues or narrowing or following.preposition in _ATTACHED:
            whole = phrase.through(following.members[-1], clause.sentence)
            phrase = whole if len(whole.bare().words) <= 7 else phrase
    if (parts := phrase.split("'s")) and parts[0].has_name and parts[1].noun in words("nouns.media"):
        phrase = parts[0]
    value = reading.scene.value(phrase)
    # "New cities" is not every city.
    return replace(value, name=phrase.text) if value and phrase.norms[0] == "new" else value


def _gist(value: str) -> frozenset[str]:
    kept = [term for term in terms(value) if singular(term) not in words("nouns.media")]
    return topic(" ".join(kept)) - _MEDIA or topic(value)


_MEDIA = topic(" ".join(words("nouns.media")))


def _as_known(reading: Reading, statement: Statement) -> Statement:
    """ "I hate olive" meets "I like olives"."""
    assert statement.value
    facts = [
        fact
        for fact in reading.scene.known.with_value(topic(statement.object))
        if fact.subject == reading.subject.name
    ]
    same = [
        fact
        for fact in facts
        if fact.predicate in ("likes", "dislikes") and topic(fact.object) == topic(statement.object)
    ]
    if not same or any(fact.object == statement.object for fact in same):
        return statement
    return replace(statement, value=replace(statement.value, name=same[0].object), through=(same[0].episode,))


def _stops(reading: Reading, predicate: str, value: Referent) -> list[Statement]:
    """End every wording of the taste: "Le Guin", "Le Guin's novels", "reading Le Guin"."""
    gist = _gist(value.name)
    facts = [
        fact
        for fact in reading.scene.known.about(reading.subject.name)
        if among(fact.predicate, "tastes") or fact.predicate.startswith("favorite")
    ]
    same = [
        fact
        for fact in facts
        if (fact.predicate == "dislikes") == (predicate == "dislikes") and gist and _gist(fact.object) == gist
    ]
    stop = Statement(reading.subject, predicate, value, kind="stop", aspect="event", settled=True)
    return [ending(fact, value) for fact in same] or [stop]


def activities(reading: Reading, first: Phrase) -> list[Referent]:
    """ "Listening to music and playing chess" is two, though the list hangs from "music"."""
    clause = reading.clause
    rest = clause.sentence[first.words[0].index : clause.end]
    runs: list[list[Word]] = [[]]
    for word, following in zip(rest, [*rest[1:], None], strict=True):
        if word.norm in ("and", ",") and following and following.norm.endswith("ing"):
            runs.append([])
        elif not word.punctuation:
            runs[-1].append(word)
    return [value for run in runs if run and (value := reading.scene.value(Phrase(run)))]
