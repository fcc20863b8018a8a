"""A reply that picks from its question by position: "yes, the second one"."""

import re

_PLACES = {
    "first": 0,
    "1st": 0,
    "former": 0,
    "second": 1,
    "2nd": 1,
    "third": 2,
    "3rd": 2,
    "last": -1,
    "latter": -1,
}
_PICK = re.compile(
    rf"(?:\w+[,.!]? ){{0,2}}?(?:the )?({'|'.join(_PLACES)})(?: one| option)?(?:,? (?:please|pls|thanks))?\W*"
)
_BETWEEN = re.compile(r",? or |, ")


def chosen(question: str, reply: str) -> tuple[str, str] | None:
    """The question without its alternatives, and the words of the one that the reply picks."""
    pick = _PICK.fullmatch(reply.lower())
    asked = re.split(r"[.!?:]\s", question.rstrip("?! "))[-1]
    if not pick or " or " not in asked:
        return None
    opening, *others = _BETWEEN.split(asked)
    # The first one has the question's own words in front. It is about as long as the second.
    size = len(others[0].split())
    stem, options = opening.split()[:-size], [" ".join(opening.split()[-size:]), *others]
    return (
        (f"{' '.join(stem)} which?", options[_PLACES[pick[1]]]) if _PLACES[pick[1]] < len(options) else None
    )
