"""Where a claim stands in its episode's text, and whether two claims are about the same words."""

from graphmem.core.claims import LoggedClaim
from graphmem.core.vocabulary import NOTED
from graphmem.text.blanks import Span
from graphmem.text.names import Names


def is_note(claim: LoggedClaim) -> bool:
    return claim.kind == "assert" and claim.said_predicate == NOTED


def is_link(claim: LoggedClaim) -> bool:
    """It points at an earlier statement, so its value is that statement's words and not its own message's."""
    return claim.kind == "follow" or (claim.kind != "assert" and claim.said_predicate == NOTED)


def span_of(claim: LoggedClaim, text: str) -> Span:
    start, end = claim.span or claim.quote or (0, len(text))
    return start, end


def value_spans(claim: LoggedClaim, text: str) -> list[Span]:
    """Where its value stands within its span, or the whole span if the text words it otherwise."""
    start, end = span_of(claim, text)
    found = [
        (start + one, start + other) for one, other in Names([claim.object or ""]).spans(text[start:end])
    ]
    return found or ([] if is_link(claim) else [(start, end)])


def share_words(one: LoggedClaim, other: LoggedClaim, text: str) -> bool:
    return any(a < d and c < b for a, b in value_spans(one, text) for c, d in value_spans(other, text))


def same_value(one: LoggedClaim, other: LoggedClaim) -> bool:
    """One value is the other or has it as whole words: "ripe figs" has "figs", and "peanuts" lacks "nuts"."""
    return Names([one.object or ""]).occur_in(other.object) or Names([other.object or ""]).occur_in(
        one.object
    )
