"""When a clause says that something holds, began or ended."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from graphmem.text.dates import period
from graphmem_extraction.english.clauses import Clause
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.phrases import Phrase
from graphmem_extraction.stages import Span, Timing

# How a statement lies in time. A change is the start or the end of a state.
Aspect = Literal["state", "change", "event", "bygone", "plan", "brief"]

# How long "I have a cold" holds, and the least that "today" does.
_BRIEF, _BRIEFEST = timedelta(days=7), timedelta(days=2)


def times(clause: Clause | None, value: Span | None) -> list[Phrase]:
    """The clause's times. A value is not its own time."""
    if clause is None:
        return []
    found = [
        member for phrase in (*clause.fronted, *clause.phrases) for member in phrase.members if member.is_time
    ]
    return [each for each in found if not (value and each.span[0] < value[1] and value[0] < each.span[1])]


def is_bygone(clause: Clause | None) -> bool:
    """A state in the past tense: "I worked at Borel"."""
    return bool(
        clause
        and clause.group
        and clause.group.past
        and not clause.passive
        and clause.verb in words("verbs.states")
    )


def timing(clause: Clause | None, aspect: Aspect, now: datetime, value: Span | None = None) -> Timing:
    found = Timing()
    for phrase in times(clause, value):
        assert clause
        found = _with(found, phrase, clause, aspect, now)
    if found.valid_from and found.valid_to and found.valid_to < found.valid_from:
        found = Timing()
    if aspect == "brief" and now.year < 9999:
        start = max(found.valid_from or now, now)
        return replace(found, valid_to=max(found.valid_to or start + _BRIEF, start + _BRIEFEST))
    if aspect not in ("event", "bygone"):
        return found
    began, loosely, end = (
        each if each and each <= now else None
        for each in (found.valid_from, found.period_end, found.valid_to)
    )
    return Timing(began, loosely, end, past=True)


def _with(found: Timing, phrase: Phrase, clause: Clause, aspect: Aspect, now: datetime) -> Timing:
    text, preposition, group = phrase.words[-1].norm, phrase.preposition, clause.group
    if preposition == "for" and (lasted := period(f"{text} ago", now, ahead=False)):
        if aspect == "brief" and now.year < 9000:
            return replace(found, valid_to=now + (now - lasted.start))
        return replace(found, valid_from=lasted.start, period_end=now) if group and group.perfect else found
    closing = preposition in words("time.closing") or (phrase.coordinated and preposition == "between")
    done = aspect in ("event", "bygone") or (group.past or group.perfect if group else aspect == "change")
    ahead = aspect == "plan" or (closing and not done) or not (done or preposition in ("since", "as of"))
    named = period(text, now, ahead=ahead)
    if named is None or (preposition in ("before", "by", "of", "for") and aspect != "plan"):
        return found
    if aspect == "plan":
        # A plan stands from now until its date has passed.
        return replace(found, valid_to=named.end) if named.end > now else found
    if closing:
        # "Until March" ends as March begins; "through March" and "until Friday" include it.
        inclusive = preposition == "through" or (named.end - named.start).days <= 1
        return replace(found, valid_to=named.end if inclusive else named.start)
    if preposition == "since":
        return replace(found, valid_from=named.start, period_end=now)
    if aspect == "brief":
        return replace(found, valid_to=named.end) if named.end > now else found
    if aspect == "state" and preposition not in words("time.opening"):
        # "I work at Borel on Monday" does not say when the job began.
        return found
    if named.start <= now < named.end and not re.search(r"\d", text):
        # "Today" and "this week" happened by now at the latest, and that is all that is sure.
        dated = aspect == "event" or (done and (named.end - named.start).days > 1)
        return replace(found, valid_from=named.start, period_end=now) if dated else found
    return replace(
        found, valid_from=named.start, period_end=min(named.end, now) if named.start < now else None
    )
