"""Texts that were edited or taken back: they stay as history, and what only they stated ends."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from graphmem import inputs, limits
from graphmem.core.claims import LoggedClaim, ending
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.results import AddResult
from graphmem.errors import ExtractionError, HeldError, InvalidInputError
from graphmem.ledger import planning
from graphmem.ledger.log import claims_of, find_claims
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import add_result, combined
from graphmem.store import memories
from graphmem.store.space import Space, View, Write
from graphmem.writing import amendments
from graphmem.writing.episodes import Addition
from graphmem.writing.messages import Draft, drafts


def update(
    space: Space,
    id: str,
    text: str,
    at: inputs.Time | None,
    metadata: Mapping[str, Any] | None,
    facts: Sequence[Mapping[str, Any]] | None,
) -> AddResult:
    """The new text takes over the id, so a caller's own id goes on naming the document."""
    text = inputs.text(text, "text", limits.TEXT_CHARACTERS)
    view = space.view()
    stored = _editable(view, id)
    draft = _next_version(view, stored, text, at, metadata, facts).without_secrets(view.rules.policy)

    def changes_nothing(episode: StoredEpisode) -> bool:
        same = (episode.text, episode.metadata) == (draft.message.text, draft.metadata)
        return same and facts is None and not episode.withdrawn_at

    if changes_nothing(stored):
        return AddResult(episodes=[stored.public(view.rules.policy, view.now)])
    addition = _prepared(space, draft, stored)

    def store(write: Write) -> AddResult:
        old = _editable(write, id)
        if changes_nothing(old):
            return AddResult(episodes=[old.public(write.rules.policy, write.now)])
        added = addition.store(write)
        ended = withdraw(write, [old], max(old.at, inputs.instant(draft.message.at, "at")))
        new = _take_over(write, old, draft.message.id)
        return _as_stored(write, new, combined([added, ended]))

    result = space.write(store, vectors=addition.vectors)
    warnings = [each.replace(repr(draft.message.id), repr(id), 1) for each in addition.warnings()]
    return result.model_copy(update={"warnings": warnings})


def withdraw(write: Write, episodes: Sequence[StoredEpisode], at: datetime) -> AddResult:
    """Mark them outdated, and end the facts that nothing else states."""

    def withdrawn(episode: StoredEpisode) -> StoredEpisode:
        state = episode.state
        if state.pinned:
            state = state.with_pin(write.rules.policy, write.now, pinned=False)
        # One that the extractor failed on must not be read later, and state its facts then.
        return replace(episode, state=state, unread=None, withdrawn_at=episode.withdrawn_at or at)

    ids = [episode.id for episode in episodes]
    memories.update(write, ((episode, withdrawn(episode)) for episode in episodes))
    memories.delete_insights(write, ids)
    memories.unfuse(write, ids)

    ends, results = [], []
    for fact, claims in _unsupported(write, episodes, at):
        # A fact that starts in the future ends at its start.
        moment = max(at, fact.position)
        if claims[0].on_timeline:
            last_said = max(claim.latest for claim in claims)
            end = replace(
                ending(fact, moment, write.now), period_end=last_said if last_said > moment else None
            )
            ends.append(end)
        else:
            results.append(add_result(write, amendments.end(write, fact, moment)))
    plan = amendments.applied(write, Edit.of(new=planning.stamped(write, ends))) if ends else None
    return combined([*results, *([add_result(write, plan)] if plan else [])])


def reinstate(write: Write, episodes: Sequence[StoredEpisode]) -> None:
    """Undo `withdraw`. A dated text needs this: added anew, it would be older than the end of its facts."""
    times = {episode.withdrawn_at for episode in episodes}
    claims = claims_of(write, _asserted(write, episodes))
    memories.update(write, ((each, replace(each, withdrawn_at=None)) for each in episodes))
    if ends := [claim for claim in claims if claim.kind == "end" and claim.recorded_at in times]:
        amendments.applied(write, Edit.of(old=ends))


def _asserted(view: View, episodes: Sequence[StoredEpisode]) -> list[StoredFact]:
    claims = find_claims(view, episodes=(episode.id for episode in episodes))
    return memories.read_facts(
        view, (claim.fact for claim in claims if claim.fact and claim.kind == "assert")
    )


def _unsupported(
    write: Write, episodes: Sequence[StoredEpisode], at: datetime
) -> list[tuple[StoredFact, list[LoggedClaim]]]:
    """Their facts that outlast `at` and that only withdrawn texts assert, each with those assertions."""
    facts = [fact for fact in _asserted(write, episodes) if fact.valid_to > max(at, fact.position)]
    assertions: dict[str | None, list[LoggedClaim]] = {}
    for claim in claims_of(write, facts):
        if claim.kind == "assert":
            assertions.setdefault(claim.fact, []).append(claim)
    sources = memories.read_episodes(write, (id for fact in facts for id in fact.episode_ids))
    gone = {episode.id for episode in sources if episode.withdrawn_at}
    return [
        (fact, assertions[fact.id])
        for fact in facts
        if all(claim.episode in gone for claim in assertions[fact.id])
    ]


def _editable(view: View, id: str) -> StoredEpisode:
    memory = memories.require_memory(view, id)
    if isinstance(memory, StoredFact):
        raise InvalidInputError(f"{id!r} is a fact. Change it with correct() or add_fact().")
    if memory.sources:
        raise InvalidInputError(f"{id!r} is an insight, which quotes its sources. Update those.")
    if memory.replaced_by:
        raise InvalidInputError(f"{id!r} is an earlier text of {memory.replaced_by!r}. Update that one.")
    if memory.state.hold is not None:
        raise HeldError(f"{id!r} is under a legal hold ({memory.state.hold}). Release it first.")
    return memory


def _next_version(
    view: View,
    old: StoredEpisode,
    text: str,
    at: inputs.Time | None,
    metadata: Mapping[str, Any] | None,
    facts: Sequence[Mapping[str, Any]] | None,
) -> Draft:
    if at is not None and inputs.instant(at, "at") < old.at:
        raise InvalidInputError(f"at is before the text that it replaces, which is of {old.at.isoformat()}.")
    (draft,) = drafts(
        max(view.now, old.at),
        content=text,
        speaker=old.role,
        at=at,
        session=old.session,
        topic=old.topic,
        importance=old.state.stated_importance if old.rated else None,
        metadata=json.loads(old.metadata) if metadata is None else metadata,
        facts=facts,
    )
    return replace(
        draft, message=draft.message.model_copy(update={"speaker": old.speaker}), source=old.source
    )


def _prepared(space: Space, draft: Draft, old: StoredEpisode) -> Addition:
    addition = Addition(space, [draft], replacing=old)
    addition.prepare()
    try:
        addition.raise_failure()
    except ExtractionError as error:
        # Stored unread, it would end all that the old text stated.
        problem = f"The extractor failed: {error.__cause__!r}. The episode keeps its old text."
        raise ExtractionError(problem) from error.__cause__
    if addition.refused:
        raise ExtractionError(f"The episode keeps its old text. {' '.join(addition.warnings())}")
    return addition


def _take_over(write: Write, old: StoredEpisode, added: str) -> StoredEpisode:
    """The two texts exchange their ids, and their places in the list of episodes."""
    spare = f"{added}-old"
    for before, after, position in (
        (old.id, spare, spare),
        (added, old.id, old.position),
        (spare, added, added),
    ):
        write.run("transfer/rename_episode", old=before, new=after, position=position)
    earlier, new = memories.read_episodes(write, [added, old.id])
    state = new.state.with_pin(write.rules.policy, write.now, pinned=True) if old.state.pinned else new.state
    current = replace(new, state=state, other_sources=old.other_sources, edited=True)
    memories.update(write, [(earlier, replace(earlier, replaced_by=old.id)), (new, current)])
    return current


def _as_stored(write: Write, episode: StoredEpisode, result: AddResult) -> AddResult:
    """The result with the ids that the texts have now."""
    facts = {
        outcome: memories.public_facts(write, memories.read_facts(write, (each.id for each in listed)))
        for outcome, listed in (
            ("added", result.added),
            ("confirmed", result.confirmed),
            ("ended", result.ended),
        )
    }
    return result.model_copy(update={"episodes": [episode.public(write.rules.policy, write.now)], **facts})
