"""The forms that add and change memories. Each leads to a page that says what it changed."""

from typing import Any

from starlette.responses import Response

from graphmem import Fact, InvalidInputError
from graphmem.server.ui.visit import Visit

MARKS = {
    "pin": "Pinned. It no longer fades, and an agent always sees it.",
    "unpin": "Unpinned. It fades again from now.",
    "access": "Refreshed, as if it had just been useful.",
    "restore": "Restored at full strength.",
}


def adding(visit: Visit) -> Response:
    return visit.show("add")


def add(visit: Visit) -> Response:
    category: Any = visit.given("category") or None
    speaker = visit.given("speaker").strip() or "user"
    result = visit.memory.add(visit.given("text"), speaker=speaker, at=visit.day("at"), category=category)
    read = result.added or result.confirmed or result.ended
    title = "Remembered." if read else "Kept as a message that can be searched. No fact was read from it."
    return visit.done(visit.url("add"), title, result)


def add_fact(visit: Visit) -> Response:
    parts = map(visit.given, ("subject", "predicate", "object"))
    result = visit.memory.add_fact(*parts, valid_from=visit.day("valid_from"))
    return visit.done(visit.url("add"), "Remembered.", result)


def correct(visit: Visit) -> Response:
    """Only what the form changed is passed on, so a time that it shows as a day keeps its hour."""
    fact = visit.memory.get(visit.given("id"))
    if not isinstance(fact, Fact):
        raise InvalidInputError("Only a fact can be corrected. A message stays as it was said.")
    changes: dict[str, object] = {
        name: visit.given(name)
        for name in ("subject", "predicate", "object", "scope")
        if name in visit.form and visit.given(name).split() != (getattr(fact, name) or "").split()
    }
    for name, stored in zip(("valid_from", "valid_to"), fact.local_interval, strict=True):
        if (day := visit.day(name)) and day != (stored and stored.date()):
            changes[name] = day
    if not changes:
        return visit.done(_own_page(visit), "Nothing was different, so nothing has changed.")
    result = visit.audited("correct", id=fact.id, **changes)
    right = next(iter([*result.added, *result.confirmed]), fact)
    return visit.done(visit.url("memory", id=right.id), "Corrected.", result)


def end(visit: Visit) -> Response:
    result = visit.audited("end_fact", id=visit.given("id"), at=visit.day("at"))
    return visit.done(_own_page(visit), "Ended. It stays as history.", result)


def retract(visit: Visit) -> Response:
    visit.audited("weaken", id=visit.given("id"), signal="wrong")
    return visit.done(_own_page(visit), "Marked as never true.")


def mark(call: str, visit: Visit) -> Response:
    getattr(visit.memory, call)(visit.given("id"))
    return visit.done(visit.back(_own_page(visit)), MARKS[call])


def hold(visit: Visit) -> Response:
    visit.audited("hold", id=visit.given("id"), reason=visit.given("reason"))
    return visit.done(_own_page(visit), "Held. Nobody can erase it until it is released.")


def release(visit: Visit) -> Response:
    visit.audited("release", id=visit.given("id"))
    return visit.done(_own_page(visit), "Released.")


def merge(visit: Visit) -> Response:
    result = visit.audited("merge_entities", keep=visit.given("name"), other=visit.given("other"))
    return visit.done(visit.url("entity", name=visit.given("name")), "The two names are now one.", result)


def answer(call: str, visit: Visit) -> Response:
    result = visit.audited(call, id=visit.given("id"))
    return visit.done(visit.back(visit.url("doubts")), f"{call.title()}ed.", result)


def tick(visit: Visit) -> Response:
    archived = visit.memory.decay_tick().archived
    title = f"Strengths are up to date. {archived.facts + archived.episodes:,} went into the archive."
    return visit.done(visit.back(visit.url("fading")), title)


def _own_page(visit: Visit) -> str:
    return visit.url("memory", id=visit.given("id"))
