"""What facts and the episodes that state them do to each other's scores."""

from collections.abc import Mapping

from graphmem.search.candidates import EpisodeCandidate, Pool
from graphmem.search.scores import AnyScored, ScoredEpisode, ScoredFact, Weights
from graphmem.text.echoes import is_echo

# What an episode takes of the graph's part in a fact that it states, and a fact of its source's lead.
_TO_SOURCE, _TO_FACT = 0.4, 0.15
# What an episode takes of the similarity that one of its facts has beyond its own.
_PLAINER = 1.25
# What a memory keeps of the score of the one that it gives way to.
_BEHIND = 0.85
# An ended fact is why an episode was found if it is this similar to the query, beside the episode's best.
_THE_POINT = 0.6
_ECHO = 0.4


def share(
    pool: Pool, facts: Mapping[str, ScoredFact], episodes: Mapping[str, ScoredEpisode], weights: Weights
) -> None:
    """An episode is found through its facts, and a fact by the words that it was said in."""
    said_in: dict[str, float] = {}
    for scored in episodes.values():
        # A fact says one thing plainly, which a message may bury among others.
        plainest = max((each.closeness for each in scored.memory.statements), default=0.0)
        gain = pool.similarity(plainest) - pool.similarity(scored.memory.closeness)
        scored.add("graph", weights.graph * _PLAINER * max(0.0, gain))
        stated = [facts[each.fact] for each in scored.memory.statements if each.fact in facts]
        if reached := [fact for fact in stated if fact.path]:
            walked = max(reached, key=lambda fact: fact.parts.get("graph", 0.0))
            scored.add("graph", _TO_SOURCE * walked.parts.get("graph", 0.0))
            scored.path = walked.path
        for fact in stated:
            said_in[fact.memory.id] = max(scored.own, said_in.get(fact.memory.id, 0.0))
    for id, own in said_in.items():
        facts[id].add("neighbours", weights.neighbours * _TO_FACT * max(0.0, own - facts[id].own))


def put_replacements_first(
    pool: Pool, facts: Mapping[str, ScoredFact], episodes: Mapping[str, ScoredEpisode]
) -> None:
    """What ended a fact takes over the relevance of what stated it, which then ranks below."""
    replaced_facts = [each for each in facts.values() if each.outdated and each.memory.superseded]
    current: dict[tuple[str, str], float] = {}
    for scored in facts.values() if replaced_facts else ():
        if not scored.outdated:
            current[scored.memory.slot] = max(scored.total, current.get(scored.memory.slot, 0.0))
    for scored in replaced_facts:
        if scored.memory.object_id not in pool.named:
            _keep_behind(scored, current.get(scored.memory.slot, scored.total), "outdated")

    outdated = sorted(
        (each for each in episodes.values() if each.outdated), key=lambda each: each.memory.said_at
    )
    replaced = [(old, episodes.get(id or "")) for old in outdated for id in _replacements(pool, old.memory)]
    for old, new in replaced:
        if new and new is not old:
            new.add("replacement", max(0.0, old.total - new.total))
    for old, new in reversed(replaced):
        if new is not old:
            _keep_behind(old, min(old.total, new.total) if new else old.total, "outdated")


def _replacements(pool: Pool, episode: EpisodeCandidate) -> set[str | None]:
    """A message on home and a cat is not outdated as an answer about the cat."""
    if episode.withdrawn:
        return {episode.replaced_by}
    nearest = max(episode.closeness, *(each.closeness for each in episode.statements))
    holding = max((each.closeness for each in episode.statements if not each.ended), default=0.0)
    return {
        each.replacement
        for each in episode.statements
        if each.ended
        and each.closeness >= holding
        and pool.similarity(each.closeness) >= _THE_POINT * pool.similarity(nearest)
    }


def put_originals_first(episodes: Mapping[str, ScoredEpisode], everything: Mapping[str, AnyScored]) -> None:
    """An insight ranks below the best of its sources, and `context`'s own output far below what it quotes."""
    for scored in episodes.values():
        episode = scored.memory
        if sources := [everything[id].total for id in episode.sources or () if id in everything]:
            _keep_behind(scored, max(sources), "repeat")
        elif episode.role != "user" and is_echo(episode.text):
            scored.add("repeat", (_ECHO - 1) * scored.total)


def _keep_behind(scored: AnyScored, leader: float, signal: str) -> None:
    scored.add(signal, min(0.0, _BEHIND * leader - scored.total))
