"""When a clause says that its statement holds."""

import re
from dataclasses import dataclass
from datetime import datetime

from graphmem_extraction.lexicon import words
from graphmem_extraction.reading.statements import Statement
from graphmem_extraction.syntax.clauses import Clause
from graphmem_extraction.syntax.dates import period
from graphmem_extraction.syntax.phrases import Phrase


@dataclass(slots=True)
class Timing:
    valid_from: datetime | None = None
    period_end: datetime | None = None
    valid_to: datetime | None = None
    past: bool = False


def timing(clause: Clause, statement: Statement, now: datetime) -> Timing:
    found = Timing()
    if statement.aspect == "description":
        return found
    group = clause.group
    in_past = bool(group and (group.past or "used to" in group.governors))
    over = statement.aspect == "state" and ((in_past and not _began(clause)) or is_bygone(clause))
    over = over and not _is_fresh_reading(clause, statement)
    for phrase in times(clause):
        if not (statement.value and statement.value.span and _overlap(phrase.span, statement.value.span)):
            _apply(
                found, phrase, clause, now, in_past=in_past, state=statement.aspect == "state" and not in_past
            )
    if found.valid_from and found.valid_to and found.valid_to < found.valid_from:
        found = Timing()
    if statement.kind == "stop":
        return Timing(found.valid_to) if found.valid_to else Timing(found.valid_from, found.period_end)
    found.past = over
    if over and any(moment and moment > now for moment in (found.valid_to, found.period_end)):
        found.valid_to, found.period_end = None, None
    return found


def _is_fresh_reading(clause: Clause, statement: Statement) -> bool:
    """ "My pulse was 58 this morning" is the latest that is known."""
    today = any(phrase.words[-1].norm in words("time.today") for phrase in times(clause))
    return today and statement.object[:1].isdigit()


def times(clause: Clause) -> list[Phrase]:
    return [
        member for phrase in (*clause.fronted, *clause.phrases) for member in phrase.members if member.is_time
    ]


def is_bygone(clause: Clause) -> bool:
    """ "As a kid I...", "previously"."""
    group = clause.group
    if (
        group
        and group.perfect
        and not group.progressive
        and clause.verb in ("live", "work")
        and not times(clause)
    ):
        # "I've also lived in Chile".
        return not clause.adverbs.isdisjoint({"also", "before", "too"}) or clause.says("grammar.formerly")
    if group and not group.past and not clause.says("grammar.formerly"):
        return False
    phrases = (*clause.fronted, *clause.phrases)
    return clause.says("grammar.formerly") or any(
        p.preposition and p.noun in words("time.life_stages") for p in phrases
    )


def lies_ahead(clause: Clause, now: datetime) -> bool:
    periods = (
        period(phrase.bare().text, now, ahead=True)
        for phrase in times(clause)
        if phrase.preposition != "since"
    )
    return any(each and each.start > now for each in periods)


def _began(clause: Clause) -> bool:
    """ "Started playing" is in the past tense, and goes on."""
    return bool(clause.group and clause.group.governors and "used to" not in clause.group.governors)


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _apply(
    found: Timing, phrase: Phrase, clause: Clause, now: datetime, *, in_past: bool, state: bool
) -> None:
    text, preposition = phrase.words[-1].norm, phrase.preposition
    perfect = bool(clause.group and clause.group.perfect)
    if preposition == "for":
        if perfect and (lasted := period(f"{text} ago", now, ahead=False)):
            found.valid_from, found.period_end = lasted.start, now
        return
    closing = preposition in words("time.closing") or (phrase.coordinated and preposition == "between")
    ahead = not in_past and (closing or not (perfect or preposition in ("since", "as of")))
    named = period(text, now, ahead=ahead and bool(clause.group or closing))
    if named is None or preposition in ("before", "by", "of"):
        return
    if closing:
        # "Until March" ends as March begins; "through March" and "until Friday" include it.
        inclusive = preposition == "through" or (named.end - named.start).days <= 1
        found.valid_to = named.end if inclusive else named.start
    elif preposition == "since":
        found.valid_from, found.period_end = named.start, now
    elif state and preposition not in words("time.opening"):
        # "I work at Borel on Monday" does not say when the job began.
        if clause.group and clause.group.modal == "will":
            found.valid_from = named.start
    elif named.start <= now < named.end and not re.search(r"\d", text):
        # "Today" and "this week" happened by now at the latest, and that is all that is sure.
        if in_past and (named.end - named.start).days > 1:
            found.valid_from, found.period_end = named.start, now
    else:
        found.valid_from = named.start
        found.period_end = min(named.end, now) if named.start < now else None
