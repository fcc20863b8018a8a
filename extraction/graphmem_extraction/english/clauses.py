"""Reads a parsed sentence as clauses: a subject, a verb, and the phrases round them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.phrases import Phrase, chunk, frames
from graphmem_extraction.english.tokens import Word
from graphmem_extraction.english.verb_groups import VerbGroup, verb_groups


@dataclass(slots=True, eq=False)
class Clause:
    """A fragment ("down to 84 kg") is a clause with no verb."""

    sentence: Sequence[Word]
    start: int
    end: int
    group: VerbGroup | None = None
    subject: Phrase | None = None
    phrases: list[Phrase] = field(default_factory=list)
    # Phrases before the subject: "For holidays I fly with Lumo".
    fronted: list[Phrase] = field(default_factory=list)
    adverbs: set[str] = field(default_factory=set)
    # The conjunctions and punctuation that lead into it.
    links: set[str] = field(default_factory=set)
    # Its subject is that of the clause before.
    continues: bool = False

    @property
    def verb(self) -> str:
        return self.group.lemma if self.group else ""

    @property
    def object(self) -> Phrase | None:
        first = next((phrase for phrase in self.phrases if phrase.preposition or not phrase.is_time), None)
        return first if first and first.preposition is None else None

    @property
    def complements(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if not phrase.is_time]

    @property
    def negated(self) -> bool:
        return self.says("grammar.negations")

    @property
    def passive(self) -> bool:
        return self.group is not None and self.group.passive

    def says(self, name: str) -> bool:
        return not self.adverbs.isdisjoint(words(name))

    def verb_in(self, name: str) -> bool:
        """Whether the verb is listed, alone or with its particle or first preposition."""
        listed = words(name)
        return self.verb in listed or any(f"{self.verb} {particle}" in listed for particle in self.particles)

    @property
    def particles(self) -> set[str]:
        first = self.phrases[0] if self.phrases else None
        opening = {(first.preposition or first.words[0].norm).split()[0]} if first else set()
        return opening | (self.adverbs & words("grammar.particles"))


def clauses(sentence: Sequence[Word]) -> list[Clause]:
    found: list[Clause] = []
    for group in verb_groups(sentence):
        found.append(_with_subject(sentence, group, found))
    result: list[Clause] = []
    position = 0
    for clause, following in zip(found, [*found[1:], None], strict=False):
        result += _read_front(clause, position)
        limit = len(sentence) if following is None else following.start
        last = following is None or not following.links.isdisjoint({"who", "which", "that"})
        position = _read_tail(clause, max(limit, clause.end), last=last)
        result.append(clause)
    result += _fragments(sentence, position, len(sentence))
    return [replace(clause, phrases=phrases) for clause in result for phrases in frames(clause.phrases)]


def _is_break(word: Word) -> bool:
    return word.punctuation and word.norm not in ("/", "+", "=", "$")


def _is_link(word: Word) -> bool:
    if word.norm == "that":
        return word.tag != "DT"
    return _is_break(word) or word.among("grammar.coordinators") or word.among("grammar.subordinators")


def _with_subject(sentence: Sequence[Word], group: VerbGroup, earlier: Sequence[Clause]) -> Clause:
    floor = earlier[-1].end if earlier else 0
    end = group.start
    while end > floor and (sentence[end - 1].adverb or sentence[end - 1].norm in ("both", "all")):
        end -= 1
    clause = Clause(sentence, end, group.end, group)
    clause.adverbs = group.adverbs | {word.norm for word in sentence[end : group.start]}
    before = sentence[end - 1] if end > floor else None
    if group.imperative:
        return clause
    demonstrative = (
        before is not None and before.norm == "that" and (before.tag == "DT" or _is_link(sentence[end - 2]))
    )
    if (
        end < group.start
        and sentence[group.start - 1].norm in ("here", "there")
        and (before is None or _is_link(before))
    ):
        clause.subject = Phrase([sentence[group.start - 1]])
    elif before and before.norm in ("who", "which", "that") and not demonstrative and end - 1 > floor:
        clause.subject, clause.start = _antecedent(sentence, end - 1, floor), end - 1
        clause.links.add(before.norm)
    elif outer := _subject_across_clause(sentence, group, earlier):
        clause.subject = outer
    elif before and before.norm == "," and (apposed := _subject_across_apposition(sentence, end - 1, floor)):
        clause.subject, clause.start = apposed, apposed.words[0].index
    elif before and (not _is_link(before) or before.norm == "that"):
        clause.start = _subject_start(sentence, end, floor, group)
        clause.subject = Phrase(list(sentence[clause.start : end]))
    elif earlier and before and (before.among("grammar.coordinators") or before.norm in (",", "then", "so")):
        clause.subject, clause.continues = earlier[-1].subject, True
    return clause


def _noun_phrase_start(sentence: Sequence[Word], end: int, floor: int) -> int:
    start = end - 1
    if (
        sentence[start].tag in ("PRP", "EX")
        or sentence[start].role == "time"
        or sentence[start].among("grammar.subject_pronouns")
    ):
        return start
    while start > floor and not (
        sentence[start].among("grammar.determiners") or sentence[start].among("grammar.possessives")
    ):
        word = sentence[start - 1]
        stops = word.adverb or word.tag in ("PRP", "IN", "TO", "RP") or word.role == "time"
        if stops or _is_link(word) or word.among("grammar.prepositions"):
            break
        start -= 1
    return start


def _subject_start(sentence: Sequence[Word], end: int, floor: int, group: VerbGroup) -> int:
    """The noun phrase before the verb, with whatever it hangs from: "the venue for the offsite"."""
    start = _noun_phrase_start(sentence, end, floor)
    parsed = _parsed_subject(sentence, group)
    if (
        start > floor
        and sentence[start - 1].tag == "VBG"
        and sentence[start].tag != "PRP"
        and group.lemma == "be"
    ):
        # "Losing my job was hard".
        return start - 1
    while start - 1 > floor and not _is_link(sentence[start - 2]):
        link = sentence[start - 1]
        wider = _noun_phrase_start(sentence, start - 1, floor)
        opens = wider == 0 or _is_link(sentence[wider - 1])
        if link.norm == "and":
            joins = (
                opens
                and (floor == 0 or wider > floor + 1)
                and not group.singular
                and sentence[start - 2].nominal
            )
        elif link.among("grammar.prepositions") and not sentence[end - 1].among("grammar.subject_pronouns"):
            hangs = parsed is not None and floor <= parsed.index < start
            joins = sentence[start - 2].nominal and (hangs or link.norm == "of" or opens)
        else:
            joins = False
        if not joins:
            break
        start = wider
    return start


def _parsed_subject(sentence: Sequence[Word], group: VerbGroup) -> Word | None:
    subjects = (
        w for w in sentence[: group.start] if w.dep.startswith("nsubj") and group.start <= w.head < group.end
    )
    return next(subjects, None)


def _antecedent(sentence: Sequence[Word], pronoun: int, floor: int) -> Phrase | None:
    """The "Ana" of "Ana, who lives in Oslo"."""
    end = pronoun - (sentence[pronoun - 1].norm == ",")
    if end <= floor or not sentence[end - 1].nominal:
        return None
    return Phrase(list(sentence[_noun_phrase_start(sentence, end, floor) : end]))


def _subject_across_clause(
    sentence: Sequence[Word], group: VerbGroup, earlier: Sequence[Clause]
) -> Phrase | None:
    """A relative clause stands between subject and verb: "Ana, who lives in Oslo, works at Borel"."""
    if not earlier or not (inner := earlier[-1]).group:
        return None
    relatives = (
        w.index for w in sentence[1 : inner.group.start] if w.norm in ("who", "which", "that", "where")
    )
    opener = next(relatives, None)
    parsed = _parsed_subject(sentence, group)
    if opener is None:
        reduced = parsed and parsed.index < inner.start and inner.group.main.dep == "relcl"
        opener = inner.start if reduced else None
    if opener is None or any(clause.end <= opener for clause in earlier):
        return None
    between = sentence[inner.end : group.start]
    if any(word.among("grammar.coordinators") or word.among("grammar.subject_pronouns") for word in between):
        return None
    if sentence[opener - 1].norm == "," or sentence[opener].norm == "who":
        return _antecedent(sentence, opener, 0)
    inner.links.add("restrictive")
    return Phrase(
        list(
            sentence[
                _noun_phrase_start(sentence, opener, 0)
                if opener > 1 and sentence[0].norm != "the"
                else 0 : group.start
            ]
        )
    )


def _subject_across_apposition(sentence: Sequence[Word], comma: int, floor: int) -> Phrase | None:
    """ "My sister, Ana, lives in Oslo"."""
    inner = _noun_phrase_start(sentence, comma, floor) if comma > floor else 0
    inner -= inner > 0 and sentence[inner - 1].norm == "aka"
    if floor or inner < 2 or sentence[inner - 1].norm != "," or not sentence[inner - 2].nominal:
        return None
    return Phrase(list(sentence[_noun_phrase_start(sentence, inner - 1, floor) : comma]))


def _read_front(clause: Clause, position: int) -> list[Clause]:
    """Take the links and fronted phrases before the subject. What is left over is fragments."""
    sentence, start = clause.sentence, clause.start
    while start > position:
        end = start
        while end > position and _is_link(sentence[end - 1]):
            end -= 1
        piece = end
        while piece > position and not _is_link(sentence[piece - 1]):
            piece -= 1
        clause.links |= {word.norm for word in sentence[end:start]}
        if piece < end < start and not _is_adjunct(sentence[piece:end]):
            start = end
            break
        phrases, adverbs = chunk(sentence[piece:end])
        clause.fronted += phrases
        clause.adverbs |= adverbs - words("grammar.negations") | adverbs & {"no longer"}
        start = piece
    clause.start = min(start, clause.start)
    return list(_fragments(sentence, position, start))


def _is_adjunct(piece: Sequence[Word]) -> bool:
    """ "In 2019", "starting today", "not tea": unlike "down to 84 kg", it needs a clause."""
    first = next((word for word in piece if not word.adverb or word.norm == "not"), None)
    if first is None or first.role in ("time", "preposition"):
        return True
    if any(word.norm in ("down", "up", "back", "now") for word in piece[: first.index - piece[0].index]):
        return piece[-1].role == "time" and len(piece) <= 3
    opener = first.among("grammar.prepositions") or first.among("time.opening")
    return opener or (first.norm == "not" and len(piece) < 5)


def _read_tail(clause: Clause, limit: int, *, last: bool) -> int:
    """Take the words after the verb, up to the link that opens something else."""
    sentence, end = clause.sentence, clause.end
    while end < limit:
        if _is_link(sentence[end]) and not _is_inside_phrase(sentence, end):
            stop = next((i for i in range(end + 1, limit) if _is_link(sentence[i])), limit)
            leads_on = stop == limit and not last
            if leads_on or not _extends(sentence, end, stop, limit):
                break
        end += 1
    clause.phrases, adverbs = chunk(sentence[clause.end : end])
    # "Is not" denies, and "hate not knowing" does not.
    reach = (
        3 if clause.verb in ("be", "have", "do") or (clause.group and clause.group.main.tag == "MD") else 0
    )
    early = {word.norm for word in sentence[clause.end : min(end, clause.end + reach)]}
    clause.adverbs |= adverbs - (words("grammar.negations") - early)
    clause.end = end
    return end


def _is_inside_phrase(sentence: Sequence[Word], index: int) -> bool:
    if sentence[index].norm == "so" and index and sentence[index - 1].verb == "be":
        return True
    return (
        sentence[index].norm == "so"
        and sentence[index].dep == "advmod"
        and sentence[sentence[index].head].tag[:2] in ("JJ", "RB")
    )


def _extends(sentence: Sequence[Word], link: int, stop: int, limit: int) -> bool:
    """Whether the words after a comma or "and" still belong to the verb before it."""
    piece, word = sentence[link + 1 : stop], sentence[link].norm
    if word in ("and", "or", "&", "plus"):
        verbal = bool(piece) and (
            piece[0].tag in ("VB", "VBD", "VBP", "PRP") or (piece[0].tag == "VBN" and len(piece) == 1)
        )
        return bool(piece) and not verbal
    if word != ",":
        return False
    if not piece:
        return (
            stop + 1 < limit
            and sentence[stop].norm in ("and", "or")
            and any(w.norm == "," for w in sentence[max(0, link - 4) : link])
        )
    if _is_adjunct(piece):
        return piece[0].norm not in ("about", "like", "with")
    listed = any(w.norm in ("and", "or") for w in sentence[stop : limit - 1]) and sentence[stop].norm in (
        ",",
        "and",
        "or",
    )
    apposed = (
        len(piece) == 1
        and piece[0].role == "name"
        and sentence[link - 1].norm in words("nouns.kin") | words("nouns.pets")
    )
    return apposed or (listed and len(piece) <= 4 and piece[-1].nominal)


def _fragments(sentence: Sequence[Word], start: int, end: int) -> Iterator[Clause]:
    links: set[str] = set()
    while start < end:
        stop = next((i for i in range(start, end) if _is_break(sentence[i])), end)
        while start < stop and _is_link(sentence[start]):
            links.add(sentence[start].norm)
            start += 1
        if start < stop:
            phrases, adverbs = chunk(sentence[start:stop])
            yield Clause(sentence, start, stop, phrases=phrases, adverbs=adverbs, links=links)
            links = set()
        links |= {sentence[stop].norm} if stop < end else set()
        start = stop + 1
