"""What ended a fact takes over the relevance of what stated it, which then ranks below."""

from graphmem.search.candidates import EpisodeCandidate
from graphmem.search.scored import AnyScored, Table

# What a memory keeps of the score of the one that it gives way to.
_BEHIND = 0.85
# An ended fact is why an episode was found if it is this similar to the query, beside the episode itself.
# That is little, since a triple leaves out the words around it.
_THE_POINT = 0.3
# Of several that have ended, only those count that have this share of the nearest one's similarity.
_AS_NEAR = 0.85


def put_replacements_first(table: Table) -> None:
    query = table.candidates.query
    # "When did I move to Porto?" is answered by the old message, whatever came later.
    if not (query.asks_history or query.pivot or (query.asks_when and query.past_tense)):
        _order_facts(table)
        _order_episodes(table)


def keep_behind(row: AnyScored, leader: float, name: str) -> None:
    row.add(name, min(0.0, _BEHIND * leader - row.total))


def _order_facts(table: Table) -> None:
    current: dict[tuple[str, str], float] = {}
    for row in table.facts.values():
        if not row.outdated:
            current[row.memory.slot] = max(row.total, current.get(row.memory.slot, 0.0))
    for row in table.facts.values():
        if row.outdated and row.memory.superseded and row.memory.object_id not in table.candidates.named:
            keep_behind(row, current.get(row.memory.slot, row.total), "outdated")


def _order_episodes(table: Table) -> None:
    episodes = table.episodes
    outdated = sorted((row for row in episodes.values() if row.outdated), key=lambda row: row.memory.said_at)
    replaced = [(old, episodes.get(id or "")) for old in outdated for id in replacements(old.memory)]
    for old, new in replaced:
        if new and new is not old:
            new.add("replacement", max(0.0, old.total - new.total))
    for old, new in reversed(replaced):
        if new is not old:
            keep_behind(old, min(old.total, new.total) if new else old.total, "outdated")


def replacements(episode: EpisodeCandidate) -> set[str | None]:
    """A message on home and a cat is not outdated as an answer about the cat."""
    if episode.withdrawn:
        return {episode.replaced_by}
    nearest = max([episode.similarity, *(fact.similarity for fact in episode.stated)])
    holding = max((fact.similarity for fact in episode.stated if not fact.ended), default=0.0)
    ended = max((fact.similarity for fact in episode.stated if fact.ended), default=0.0)
    least = max(holding, _THE_POINT * nearest, _AS_NEAR * ended)
    return {fact.replacement for fact in episode.stated if fact.ended and fact.similarity >= least}
