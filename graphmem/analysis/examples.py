"""Values for the library's parameters, with which each query finds something in a namespace."""

import math
from datetime import date, datetime, timedelta
from typing import Any

from graphmem.analysis.library import library
from graphmem.core.vocabulary import NOTED
from graphmem.memory import Memory

_SAMPLE = 200
_WEEK = 7
# A fact said more lately than this is not unconfirmed in any useful sense.
_LEAST_UNSAID_DAYS = 30


def general_examples(today: date) -> dict[str, Any]:
    """The defaults, and a guess for each parameter that has none."""
    month = today.replace(day=1).isoformat()
    guesses = {
        "name": "user",
        "subject": "user",
        "predicate": "lives_in",
        "words": "live",
        "id": "a fact's id",
    }
    guesses |= {"as_of": month, "known_at": month, "since": month}
    parameters = (each for query in library().values() for each in query.parameters)
    return {each.name: each.default for each in parameters} | guesses


def examples_from(memory: Memory) -> dict[str, Any]:
    """Taken from its strongest facts, and from the week in which the latest of them was learned."""
    now = memory.now()
    values = general_examples(now.date())
    rows = memory.cypher(library()["graph"].text, {"limit": _SAMPLE}).rows
    if not rows:
        return values
    # A note's object is a sentence, which makes a poor example of a name.
    latest = max(rows, key=lambda row: (row["fact"]["predicate"] != NOTED, row["fact"]["recorded_at"]))
    fact, value = latest["fact"], latest["object"]["name"]
    day_after = (max(fact["valid_from"], fact["recorded_at"]) + timedelta(days=1)).date().isoformat()
    days = max(0, (now - fact["recorded_at"]).days) + _WEEK
    return values | {
        "subject": latest["subject"]["name"],
        "predicate": fact["predicate"],
        "name": value,
        "words": value,
        "id": fact["id"],
        "as_of": day_after,
        "known_at": day_after,
        "days": days,
        "since": (now - timedelta(days=days)).date().isoformat(),
        **_unconfirmed(rows, now, values["unsaid_days"], values["above"]),
    }


def _unconfirmed(rows: list[dict[str, Any]], now: datetime, unsaid_days: int, above: float) -> dict[str, Any]:
    """The defaults, lowered just enough to admit a fact. `rows` has the strongest first."""
    ages = [((now - row["fact"]["confirmed_at"]).days, row["strength"]) for row in rows]
    for least in (unsaid_days, _LEAST_UNSAID_DAYS):
        for age, strength in ages:
            if age >= least:
                # Rounded down with room to spare, since it goes on fading.
                return {
                    "unsaid_days": min(unsaid_days, age),
                    "above": min(above, math.floor(strength * 9) / 10),
                }
    return {}
