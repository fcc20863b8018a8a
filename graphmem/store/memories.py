"""Loading and saving a namespace's facts and episodes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from reprlib import repr as brief
from typing import Any

from graphmem import inputs
from graphmem.core.properties import changes, present, with_text_times
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.core.results import Fact
from graphmem.embedding.checked import Array
from graphmem.errors import InvalidInputError, NotFoundError
from graphmem.store.connection import wire_vector
from graphmem.store.passages import passages
from graphmem.store.space import View, Write

# Some ids, and what the next page comes after. That is None at the end.
IdPage = tuple[list[str], str | None]
_FACT_TIMES = ("valid_from", "valid_to", "position", "recorded_at", "confirmed_at", "strength_since")
_ANY_FACT: dict[str, Any] = {"predicate": None, "begun_by": inputs.OPEN, "holds_at": None, "tags": []}


def read_both(
    view: View, facts: Iterable[str], episodes: Iterable[str]
) -> tuple[list[StoredFact], list[StoredEpisode]]:
    """Those that exist, in the order given."""
    asked = {"facts": list(dict.fromkeys(facts)), "episodes": list(dict.fromkeys(episodes))}
    if not any(asked.values()):
        return [], []
    row = view.run("store/read_memories", asked=asked)[0]
    return list(map(StoredFact.of, row["facts"])), list(map(StoredEpisode.of, row["episodes"]))


def read_facts(view: View, ids: Iterable[str]) -> list[StoredFact]:
    return read_both(view, ids, ())[0]


def read_episodes(view: View, ids: Iterable[str]) -> list[StoredEpisode]:
    return read_both(view, (), ids)[1]


def read_memories(view: View, ids: Iterable[str]) -> dict[str, Stored]:
    """By the id that was asked for, which may be one that a fact had before it was joined to another."""
    wanted = list(ids)
    facts, episodes = read_both(view, wanted, wanted)
    found: dict[str, Stored] = {fact.id: fact for fact in facts}
    found |= {each.id: each for each in episodes if each.id not in found}
    if missing := [id for id in wanted if id not in found]:
        now_called = {row["former"]: row["id"] for row in view.run("store/find_joined_facts", ids=missing)}
        joined = {fact.id: fact for fact in read_facts(view, now_called.values())}
        found |= {former: joined[id] for former, id in now_called.items() if id in joined}
    return found


def require_memory(view: View, id: str) -> Stored:
    found = read_memories(view, [inputs.string(id, "id")])
    if not found:
        raise NotFoundError(
            f"The namespace {brief(view.space.name)} has no fact or episode with the id {id!r}."
        )
    return found[id]


def require_fact(view: View, id: str) -> StoredFact:
    memory = require_memory(view, id)
    if isinstance(memory, StoredEpisode):
        raise InvalidInputError(f"{id!r} is an episode, and this call takes a fact's id. See facts().")
    return memory


def all_facts(view: View, *, archived: bool = True) -> Iterator[list[StoredFact]]:
    """Page by page."""
    for rows in view.pages("store/list_facts", archived=archived, **_ANY_FACT):
        yield read_facts(view, (row["id"] for row in rows))


def fact_ids(view: View, after: str, size: int) -> IdPage:
    rows, last = view.page("store/list_facts", after, size, archived=True, **_ANY_FACT)
    return [row["id"] for row in rows], last


def episode_ids(view: View, after: str, size: int) -> IdPage:
    rows, last = view.page("store/list_episodes", after, size, archived=True, insights=True, tags=[])
    return [row["episode"] for row in rows], last


def all_episodes(
    view: View, *, archived: bool = True, tags: Sequence[str] = ()
) -> Iterator[list[StoredEpisode]]:
    """Page by page, insights included."""
    for rows in view.pages("store/list_episodes", archived=archived, insights=True, tags=list(tags)):
        yield read_episodes(view, (row["episode"] for row in rows))


def totals(view: View) -> dict[str, int]:
    """How many records there are of each kind. It reads only indexes."""
    return view.run("store/count_records")[0]


def public_facts(view: View, facts: Iterable[StoredFact]) -> list[Fact]:
    return [fact.public(view.rules.policy, view.now) for fact in facts]


def create_facts(write: Write, facts: Sequence[StoredFact]) -> None:
    vectors = write.vectors([fact.text for fact in facts])
    rows = [
        {
            "properties": with_text_times(
                present(fact.properties(write.rules.policy, write.now)), _FACT_TIMES
            ),
            "object_id": fact.object_id,
            "embedding": wire_vector(vector),
        }
        for fact, vector in zip(facts, vectors, strict=True)
    ]
    write.each("store/create_facts", facts=rows)


def create_episodes(write: Write, episodes: Sequence[StoredEpisode]) -> None:
    rows = [present(episode.properties(write.rules.policy, write.now)) for episode in episodes]
    write.each("store/create_episodes", episodes=rows)
    write.each("store/link_episodes", ids=[episode.id for episode in episodes])
    embed_episodes(write, episodes)


def embed_facts(write: Write, facts: Sequence[StoredFact]) -> None:
    vectors = write.vectors([fact.text for fact in facts])
    rows = [
        {"id": fact.id, "embedding": wire_vector(each)} for fact, each in zip(facts, vectors, strict=True)
    ]
    write.each("store/embed_facts", facts=rows)


def embed_episodes(write: Write, episodes: Sequence[StoredEpisode]) -> None:
    reads_whole = write.space.runtime.encoder.reads_whole
    texts = [passages(episode.speaker, episode.titled_text, reads_whole) for episode in episodes]
    vectors = iter(write.vectors([text for parts in texts for text in parts]))
    rows = [
        {"id": episode.id, "embeddings": [wire_vector(next(vectors)) for _ in parts]}
        for episode, parts in zip(episodes, texts, strict=True)
    ]
    write.each("store/embed_episodes", episodes=rows)


def update(write: Write, pairs: Iterable[tuple[Stored, Stored]], *, always: Sequence[str] = ()) -> None:
    """Store what differs between each memory as it was and as it is, and the properties named in `always`."""
    policy, now = write.rules.policy, write.now
    facts: list[dict[str, object]] = []
    episodes: list[dict[str, object]] = []
    for before, after in pairs:
        properties = after.properties(policy, now)
        changed = changes(before.properties(policy, now), properties) | {
            name: properties[name] for name in always
        }
        (facts if isinstance(after, StoredFact) else episodes).append({"id": before.id, "changes": changed})
    write.each("store/update_facts", facts=facts)
    write.each("store/update_episodes", episodes=episodes)


def delete_episodes(write: Write, ids: Iterable[str]) -> None:
    """The episodes around them close ranks."""
    gone = set(ids)
    followers = write.each("store/delete_episodes", ids=list(gone))
    write.each("store/link_episodes", ids=[row["id"] for row in followers if row["id"] not in gone])
    unfuse(write, gone)


def fused_into(view: View, ids: Iterable[str]) -> list[Stored]:
    return list(
        read_memories(view, (row["id"] for row in view.each("store/list_fused", ids=list(ids)))).values()
    )


def unfuse(write: Write, ids: Iterable[str]) -> None:
    """The duplicates of memories that are gone stand for themselves again."""
    update(write, ((each, replace(each, state=each.state.unfused())) for each in fused_into(write, ids)))


def delete_insights(write: Write, source_ids: Iterable[str]) -> list[str]:
    """An insight repeats its sources' words, so it goes when one of them is erased or stops being true."""
    if not write.header.has_insights:
        return []
    ids = [row["id"] for row in write.each("store/find_insights", ids=list(source_ids))]
    delete_episodes(write, ids)
    return ids


def read_embeddings(view: View, ids: Iterable[str]) -> dict[str, Array]:
    rows = view.each("store/read_embeddings", ids=list(ids))
    return {row["id"]: row["embedding"].to_numpy().astype("float32") for row in rows}
