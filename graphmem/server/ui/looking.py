"""The pages that only read. Looking counts as no use, so it never keeps a memory from fading."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from starlette.responses import Response

from graphmem import NOTED, Episode, Fact, Thread, limits
from graphmem.analysis.forgetting_curve import forgetting_curve
from graphmem.server.ui import pictures
from graphmem.server.ui.visit import PAGE_SIZE, Visit

_FADING_BELOW = 0.5
_ENTITY_FACTS = 60
# Of a fact's messages, and of a message's facts.
_SOURCES = 10
_NAMES = 16


def profile(visit: Visit) -> Response:
    sections = visit.memory.profile().sections
    memories = (thread.memory for threads in sections.values() for thread in threads)
    doubts = len(visit.memory.doubts(limit=3))
    statements = {name: _by_words(threads) for name, threads in sections.items()}
    return visit.show("profile", sections=statements, names=_names(memories)[:_NAMES], doubts=doubts)


def search(visit: Visit) -> Response:
    query, memory = visit.given("q").strip(), visit.memory
    if not query:
        return visit.show("search", query="")
    options = {"reinforce": False, **visit.moment}
    start, everything = visit.window["offset"], bool(visit.given("all"))
    top_k = min(start + PAGE_SIZE + 1, limits.TOP_K)
    hits = memory.search(query, top_k, include_history=everything, include_archived=everything, **options)
    prompt = memory.context(query, **options)
    return visit.show("search", query=query, hits=hits[start:], prompt=prompt, good=memory.answer_score())


def entity(visit: Visit) -> Response:
    moment, after = visit.moment, visit.query.get("after")
    # A timeline of what was true shows all time, with the day marked. One of what was known stops there.
    about = visit.memory.about(
        visit.given("name"), known_at=moment.get("known_at"), limit=_ENTITY_FACTS + 1, after=after
    )
    name, facts = about.name, about.facts[:_ENTITY_FACTS]
    then = next((datetime.fromisoformat(each).replace(tzinfo=UTC) for each in moment.values()), visit.now)
    holding = [fact for fact in facts if pictures.holds(fact, then)]
    return visit.show(
        "entity",
        name=name,
        aliases=about.aliases,
        known=bool(facts),
        drawings=pictures.neighbourhoods(name, [fact for fact in holding if fact.predicate != NOTED]),
        timeline=pictures.timeline(name, [fact for fact in facts if fact.predicate != NOTED], then),
        notes=[fact for fact in holding if fact.predicate == NOTED],
        after=facts[-1].id if len(about.facts) > _ENTITY_FACTS else None,
    )


def memory(visit: Visit) -> Response:
    found = visit.memory.get(visit.given("id"))
    curve = pictures.curve(forgetting_curve(visit.memory, found.id))
    if isinstance(found, Episode):
        threads = visit.memory.threads(ids=[found.id], reinforce=False)
        facts = visit.existing([id for thread in threads for id in thread.line.fact_ids][:_SOURCES])
        later = [line for thread in threads for line in thread.later]
        return visit.show("episode", memory=found, curve=curve, facts=facts, later=later)
    why = visit.memory.why(found.id)
    claims = [*why.claims[:1], *why.claims[1:][-_SOURCES:]]
    quoted = (*claims, *why.ended_by[-_SOURCES:], *why.followed_by[-_SOURCES:])
    episodes = visit.existing({claim.episode_id for claim in quoted if claim.episode_id})
    return visit.show(
        "fact",
        memory=found,
        curve=curve,
        why=why,
        claims=claims,
        most=_SOURCES,
        episodes={each.id: each for each in episodes},
        successors=visit.existing(filter(None, [found.superseded_by])),
    )


def doubts(visit: Visit) -> Response:
    return visit.show("doubts", doubts=visit.memory.doubts(**visit.window))


def fading(visit: Visit) -> Response:
    archived, messages = bool(visit.given("archived")), bool(visit.given("messages"))
    kind: Any = "episode" if messages else "fact"
    found = visit.memory.weakest(kind, archived=archived, limit=PAGE_SIZE, offset=visit.window["offset"])
    shown = [each for each in found if archived or each.strength < _FADING_BELOW]
    policy = visit.memory.settings().policy
    more = bool(shown) and len(found) == PAGE_SIZE
    return visit.show("fading", memories=shown, archived=archived, more=more, policy=policy)


def everything(visit: Visit) -> Response:
    page: dict[str, Any] = {"limit": PAGE_SIZE + 1, "after": visit.query.get("after")}
    if visit.given("messages"):
        return visit.show("everything", memories=visit.memory.episodes(include_archived=True, **page))
    facts = visit.memory.facts(include_history=True, include_archived=True, **page)
    return visit.show("everything", memories=facts)


def _by_words(threads: Iterable[Thread]) -> dict[str, list[Thread]]:
    """One statement may give several facts."""
    found = defaultdict(list)
    for each in threads:
        found[getattr(each.memory, "words", None) or each.line.text].append(each)
    return found


def _names(memories: Iterable[Fact | Episode]) -> list[str]:
    facts = [each for each in memories if isinstance(each, Fact)]
    objects = (fact.object for fact in facts if fact.predicate != NOTED)
    return list(dict.fromkeys([*(fact.subject for fact in facts), *objects]))
