"""Adding messages: text to claims, and both to the store in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC

from graphmem.core.claims import LoggedClaim
from graphmem.core.protocol import Extraction, Message
from graphmem.core.records import TOLD, StoredEpisode, titled
from graphmem.core.results import AddResult
from graphmem.core.strength import Strength
from graphmem.errors import ConflictError, EmbeddingError, ExtractionError
from graphmem.inputs import OPEN
from graphmem.ledger import committing, planning
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import add_result
from graphmem.store import erased_ids, memories
from graphmem.store.passages import passages
from graphmem.store.pending import Pending
from graphmem.store.relevance import with_relevance
from graphmem.store.space import Space, View, Write
from graphmem.store.vectors import Vectors
from graphmem.text.blanks import BLANK, same_but_for_blanks
from graphmem.writing.batches import at_item, erased_warning
from graphmem.writing.blanking import secret_warning
from graphmem.writing.conversation import UNSTORED, Place, earlier_versions, place_of
from graphmem.writing.extracting import Outcome, extractor_name, is_same_kind
from graphmem.writing.facts import likely_texts
from graphmem.writing.messages import Draft
from graphmem.writing.replacing import with_stored_values
from graphmem.writing.rereading import link_later_changes
from graphmem.writing.surroundings import Readings, Rewind, read_in_context


def add_episodes(space: Space, drafts: Sequence[Draft], *, go_on: bool = False) -> AddResult:
    """With `go_on`, a failure of the extractor that only its own message causes is a warning."""
    if not drafts:
        return AddResult()
    addition = Addition(space, drafts)
    addition.prepare()
    result = space.write(addition.store, vectors=addition.vectors)
    addition.raise_failure(go_on=go_on)
    result = result.model_copy(update={"warnings": addition.warnings()})
    if not (addition.late and result.added):
        return result
    # A change that was stored first, and said after these messages, is shown their facts now.
    linked = [] if addition.split else [each.id for each in result.episodes]
    ended = {fact.id: fact for fact in link_later_changes(space, result.added, linked)}
    return result.model_copy(update={"added": [ended.get(fact.id, fact) for fact in result.added]})


def draft_weight(draft: Draft) -> float:
    """A batch is 256 messages, or fewer long ones."""
    return max(1 / 256, len(draft.message.text) / 250_000)


def read_again(space: Space) -> list[str]:
    """Give the extractor the episodes that it failed on. Returns the others that failed on some."""
    view = space.view()
    unread = memories.read_episodes(view, (row["id"] for row in view.run("store/list_unread_episodes")))
    name = extractor_name(space.runtime.extractor)
    others = {each.read_by for each in unread if each.read_by and not is_same_kind(each.read_by, name)}
    add_episodes(space, [_draft_of(episode) for episode in unread if episode.read_by not in others])
    return sorted(others)


def _draft_of(episode: StoredEpisode) -> Draft:
    return Draft(episode.message, "", episode.metadata, None, False, f"episode {episode.id!r}")


class Addition:
    """One write of drafts: `prepare` outside a transaction, then `store` inside one."""

    def __init__(
        self, space: Space, drafts: Sequence[Draft], *, replacing: StoredEpisode | None = None
    ) -> None:
        self._space, self._replacing = space, replacing
        self._drafts = _distinct(drafts)
        self._erased: set[str] = set()
        self._readings: dict[str, Outcome] = {}
        # Stored episodes that the readings depend on.
        self._cited: set[str] = set()
        self.late = self.split = False
        self.vectors = Vectors(space.runtime.encoder)

    def prepare(self) -> None:
        """Run the models, which never run inside a transaction."""
        view = self._space.view()
        view.require_model()
        self._drafts = [draft.without_secrets(view.rules.policy) for draft in self._drafts]
        self._drafts = _matched_with_unread(view, self._drafts)
        stored = self._stored(view, [draft.message.id for draft in self._drafts if draft.has_own_id])
        fresh = self._fresh(view, stored)
        self._readings = {
            draft.message.id: Outcome(Extraction(claims=draft.told))
            for draft in fresh
            if draft.told is not None
        }
        if unread := [draft for draft in fresh if draft.told is None]:
            self.vectors.start(text for draft in fresh for text in _passages(view, draft))
            try:
                readings = self._read(view, unread, stored)
            except EmbeddingError:
                # The search for candidates embeds the whole batch. This names the item that it fails on.
                self._embed(view, fresh)
                raise
            self._readings |= readings.outcomes
            self._cited, self.split = readings.cited, readings.split
            self.late = readings.late or readings.split
        self._embed(view, fresh)

    def _read(self, view: View, drafts: Sequence[Draft], stored: Mapping[str, StoredEpisode]) -> Readings:
        """In the order in which they were said. A new text is read where the one that it replaces stood."""
        places = _places(drafts) | {id: place_of(view, each) for id, each in stored.items() if each.unread}
        rewind = None
        if old := self._replacing:
            places = dict.fromkeys(places, place_of(view, old))
            rewind = Rewind(UNSTORED, hidden={each.id for each in (*earlier_versions(view, old), old)})
        messages = sorted((_message(draft, stored) for draft in drafts), key=lambda each: places[each.id])
        return read_in_context(view, messages, self.vectors, places, rewind)

    def _fresh(self, view: View, stored: Mapping[str, StoredEpisode]) -> list[Draft]:
        """Those that are neither stored and read, nor were erased."""
        absent = (
            each.message.id for each in self._drafts if each.has_own_id and each.message.id not in stored
        )
        self._erased = erased_ids.among(view, absent)
        done = self._erased | {id for id, episode in stored.items() if not episode.unread}
        return [draft for draft in self._drafts if draft.message.id not in done]

    def _embed(self, view: View, drafts: Sequence[Draft]) -> None:
        def texts(draft: Draft) -> list[str]:
            outcome = self._readings.get(draft.message.id)
            claims = outcome.extraction.claims if outcome else ()
            return _passages(view, draft) + likely_texts(view, claims)

        self.vectors.prepare_each([(draft.label, texts(draft)) for draft in drafts])

    def _stored(self, view: View, ids: Sequence[str]) -> dict[str, StoredEpisode]:
        stored = {episode.id: episode for episode in memories.read_episodes(view, ids)}
        for draft in self._drafts:
            if episode := stored.get(draft.message.id):
                _require_same(draft, episode.message, episode.dated)
        return stored

    def store(self, write: Write) -> AddResult:
        own_ids = [draft.message.id for draft in self._drafts if draft.has_own_id]
        stored = self._stored(write, [*own_ids, *self._cited])
        fresh = self._fresh(write, stored)
        if not self._cited <= stored.keys() or any(draft.message.id not in self._readings for draft in fresh):
            # An episode was erased since the messages were read.
            raise Pending(self.prepare)

        episodes, claims = {}, []
        for draft in fresh:
            reading = self._readings[draft.message.id]
            episode = _episode(write, draft, reading, stored.get(draft.message.id))
            episodes[episode.id] = episode
            claims += [
                replace(claim, seq=episode.seq, part=part, recorded_at=write.now)
                for part, claim in enumerate(reading.claims(episode))
            ]
        named = {
            id: [*self._readings[id].extraction.mentions, *filter(None, [each.topic])]
            for id, each in episodes.items()
        }
        plan = planning.plan(write, Edit.of(new=with_stored_values(write, claims)), named)
        committing.embed(write, plan)

        episodes = _with_half_lives(write, episodes, plan)
        created = with_relevance(write, [each for each in episodes.values() if each.id not in stored])
        memories.create_episodes(write, created)
        memories.update(write, ((stored[id], each) for id, each in episodes.items() if id in stored))
        committing.commit(write, plan)

        final = stored | episodes | {episode.id: episode for episode in created}
        ids = (draft.message.id for draft in self._drafts if draft.message.id not in self._erased)
        return add_result(write, plan, [final[id].public(write.rules.policy, write.now) for id in ids])

    def warnings(self) -> list[str]:
        new = (draft for draft in self._drafts if draft.message.id in self._readings)
        return [
            *erased_warning(sorted(self._erased)),
            *(secret_warning(f"Episode {draft.message.id!r}") for draft in new if draft.had_secret),
            *(warning for id, reading in self._readings.items() for warning in reading.warnings(id)),
        ]

    @property
    def refused(self) -> bool:
        return any(reading.extraction.refused for reading in self._readings.values())

    def raise_failure(self, *, go_on: bool = False) -> None:
        for draft in self._drafts:
            reading = self._readings.get(draft.message.id)
            if reading and reading.failure and not (go_on and reading.is_isolated_failure):
                problem = (
                    f"The extractor failed: {reading.failure!r}. The text is stored as episode "
                    f"{draft.message.id!r}, without facts. Add it again, or run `graphmem check --repair` "
                    "with the same extractor."
                )
                raise ExtractionError(at_item(draft.label, problem)) from reading.failure


def _passages(view: View, draft: Draft) -> list[str]:
    message = draft.message
    text = titled(message.text, message.speaker, message.topic, draft.metadata)
    return passages(message.speaker, text, view.space.runtime.encoder.reads_whole)


def _places(drafts: Sequence[Draft]) -> dict[str, Place]:
    """A message with no time of its own stays ahead of the dated ones that follow it."""
    places, following = {}, OPEN
    for draft in reversed(drafts):
        following = draft.message.at if draft.dated else min(following, draft.message.at)
        places[draft.message.id] = following, UNSTORED
    return places


def _message(draft: Draft, stored: Mapping[str, StoredEpisode]) -> Message:
    return stored[draft.message.id].message if draft.message.id in stored else draft.message


def _distinct(drafts: Sequence[Draft]) -> list[Draft]:
    first: dict[str, Draft] = {}
    for draft in drafts:
        earlier = first.setdefault(draft.message.id, draft)
        _require_same(draft, earlier.message, earlier.dated)
    return list(first.values())


def _require_same(draft: Draft, stored: Message, dated: bool) -> None:
    """Blanked characters match anything. A time is compared only if both were given."""

    def differs(name: str) -> bool:
        new, old = getattr(draft.message, name), getattr(stored, name)
        if not (isinstance(new, str) and isinstance(old, str)):
            return bool(new != old)
        # Erasure numbers the sessions whose names have become the same.
        old = old[: len(new)] if name == "session" and BLANK in old else old
        return new != old and not same_but_for_blanks(new, old)

    if differing := list(
        filter(differs, ["speaker", "role", "session", "text", *["at"] * (dated and draft.dated)])
    ):
        problem = (
            f"The id {stored.id!r} already belongs to an episode with another {' and '.join(differing)}. "
            "Use a new id, or change that episode's text with update()."
        )
        raise ConflictError(at_item(draft.label, problem))


def _matched_with_unread(view: View, drafts: list[Draft]) -> list[Draft]:
    """A message with no id that repeats one on which the extractor failed is a second try at that one."""
    if not view.header.has_unread:
        return drafts

    def said(message: Message) -> tuple[object, ...]:
        return message.text, message.speaker, message.session

    unread = memories.read_episodes(view, (row["id"] for row in view.run("store/list_unread_episodes")))
    waiting = {said(episode.message): episode.message for episode in unread}
    return [
        draft if draft.has_own_id else replace(draft, message=waiting.pop(said(draft.message), draft.message))
        for draft in drafts
    ]


def _episode(write: Write, draft: Draft, reading: Outcome, stored: StoredEpisode | None) -> StoredEpisode:
    message, inferred = draft.message, reading.extraction.importance
    unread = True if reading.failure else None
    read_by = extractor_name(write.space.runtime.extractor) if draft.told is None else TOLD
    may_change = reading.extraction.may_change or None
    if stored:
        state = stored.state if stored.rated else replace(stored.state, stated_importance=inferred)
        return replace(stored, unread=unread, read_by=read_by, may_change=may_change, state=state)
    offset = message.at.utcoffset()
    return StoredEpisode(
        **dict(message.model_copy(update={"at": message.at.astimezone(UTC)})),
        utc_offset=int(offset.total_seconds()) if offset else None,
        source=draft.source,
        recorded_at=write.now,
        metadata=draft.metadata,
        seq=write.next_number(),
        position=draft.position,
        dated=draft.dated,
        blanked=draft.blanked or None,
        rated=draft.importance is not None,
        unread=unread,
        read_by=read_by,
        may_change=may_change,
        state=Strength(
            strength_since=message.at.astimezone(UTC),
            stated_importance=inferred if draft.importance is None else draft.importance,
            usual_half_life=write.rules.policy.half_life_days,
        ),
    )


def _with_half_lives(
    write: Write, episodes: Mapping[str, StoredEpisode], plan: planning.Plan
) -> dict[str, StoredEpisode]:
    """An episode lasts as long as the entities that it mentions, or the predicates that it states."""
    mentions = plan.mentions()
    stated: dict[str | None, list[LoggedClaim]] = {}
    for claim in plan.edit.new.values():
        stated.setdefault(claim.episode, []).append(claim)

    def lasting(episode: StoredEpisode) -> StoredEpisode:
        names = [plan.entities.by_id[id].name for id in mentions[episode.id]]
        predicates = [claim.predicate for claim in stated.get(episode.id, ()) if claim.predicate]
        days = write.rules.usual_half_life(names, predicates)
        return replace(episode, state=replace(episode.state, usual_half_life=days))

    return {id: lasting(episode) for id, episode in episodes.items()}
