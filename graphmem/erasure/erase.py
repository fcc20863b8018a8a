"""Carrying out an erasure, in one transaction."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import Stored, StoredEpisode
from graphmem.core.results import ErasureReport
from graphmem.erasure.rereading import Rereader, dependents
from graphmem.erasure.targets import Target, matching, mentioning
from graphmem.erasure.words import Names, Span, blanked
from graphmem.errors import HeldError
from graphmem.ledger import committing, planning
from graphmem.ledger.log import find_claims
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import revised_facts
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.store.views import Write

# Past this many erased values, looking for other mentions of them says little and costs much.
_NAMES_LOOKED_FOR = 200


def erase(space: Space, find: Callable[[Write], Target], *, skip_held: bool, dry_run: bool) -> ErasureReport:
    rereader = Rereader(space)

    def work(write: Write) -> ErasureReport:
        target = find(write)
        if target.everything:
            # With no hold to respect, nothing is left to recompute.
            if wiped := write.run("store/wipe"):
                write.drop_if_empty()
                return ErasureReport(**wiped[0], dry_run=dry_run)
            target = matching(write, [])
        stated = find_claims(write, episodes=(episode.id for episode in target.episodes))
        held = _spare_held(write, target, stated)
        if held and not skip_held:
            raise HeldError(
                f"{held[0].id!r} is under a legal hold ({held[0].state.hold}), and this would erase it or "
                "its words. Release it first."
            )
        report = _Erasure(write, target, stated, rereader).run()
        return report.model_copy(update={"held": [each.id for each in held], "dry_run": dry_run})

    return space.write(work, dry_run=dry_run)


def _spare_held(write: Write, target: Target, stated: Sequence[LoggedClaim]) -> list[Stored]:
    """Take out of the target what a hold protects: the memory, a fact's sources, and an episode's claims."""
    claims = [*target.claims, *stated]
    facts = memories.read_facts(write, (claim.fact for claim in claims if claim.fact))
    sources = memories.read_episodes(write, (claim.episode for claim in target.claims if claim.episode))
    touched: list[Stored] = [*facts, *sources, *target.episodes, *target.mentioning]
    held = {each.id: each for each in touched if each.state.hold is not None}
    protected = {*held, *(claim.episode for claim in claims if claim.fact in held)}
    target.episodes = [episode for episode in target.episodes if episode.id not in protected]
    target.mentioning = [episode for episode in target.mentioning if episode.id not in protected]
    target.claims = [claim for claim in target.claims if claim.fact not in held and claim.episode not in held]
    return list(held.values())


class _Erasure:
    def __init__(
        self, write: Write, target: Target, stated: Sequence[LoggedClaim], rereader: Rereader
    ) -> None:
        self._write, self._target, self._rereader = write, target, rereader
        self._erased = {episode.id for episode in target.episodes}
        self._edit = Edit.of(old=[*target.claims, *(each for each in stated if each.episode in self._erased)])

    def run(self) -> ErasureReport:
        write, edit = self._write, self._edit
        blanks = self._blanks()
        self._read_dependents_again({after.id: after for _, after in blanks})
        self._drop_stranded_ends()
        plan = planning.plan(write, edit)
        if held := [fact for fact in plan.vanished if fact.state.hold is not None]:
            raise HeldError(
                f"The held fact {held[0].id!r} depends on what would be erased. Release it first."
            )
        committing.embed(write, plan)

        memories.embed_episodes(write, [after for _, after in blanks])
        memories.update(write, blanks)
        self._drop_mentions(plan)
        insights = committing.commit(write, plan)
        insights += memories.delete_insights(write, [*self._erased, *(after.id for _, after in blanks)])
        memories.delete_episodes(write, self._erased)

        names = self._target.names or [fact.object for fact in plan.vanished][:_NAMES_LOOKED_FOR]
        report = ErasureReport(
            episodes=list(dict.fromkeys([*(episode.id for episode in self._target.episodes), *insights])),
            facts=[fact.id for fact in plan.vanished],
            blanked=[after.id for _, after in blanks if after.id not in insights],
            reopened=revised_facts(write, plan, lambda each: each.reopened),
            still_mentioned_in=[episode.id for episode in mentioning(write, Names(names))] if names else [],
        )
        write.drop_if_empty()
        return report

    def _blanks(self) -> list[tuple[StoredEpisode, StoredEpisode]]:
        """Each surviving source of an erased claim, before and after."""
        erased = _by_episode(self._target.claims)
        sources = memories.read_episodes(self._write, erased.keys() - self._erased)
        episodes = {episode.id: episode for episode in (*sources, *self._target.mentioning)}
        kept = _by_episode(
            c for c in find_claims(self._write, episodes=episodes) if c.id not in self._edit.old
        )
        blanks = []
        for id, episode in episodes.items():
            text = _without(episode.text, erased[id], kept[id], self._target.names)
            if text != episode.text:
                blanks.append((episode, replace(episode, text=text, blanked=True)))
        return blanks

    def _read_dependents_again(self, blanked: Mapping[str, StoredEpisode]) -> None:
        # Erasing a fact leaves the other facts as they are, whatever they were resolved through.
        found = dependents(self._write, self._erased)
        episodes = [blanked.get(episode.id, episode) for episode in found]
        claims = find_claims(self._write, episodes=(episode.id for episode in episodes))
        texts = {id: episode.text for id, episode in blanked.items()}
        self._rereader.revise(self._edit, episodes, claims, self._erased, texts)

    def _drop_stranded_ends(self) -> None:
        """An `end_fact` names its fact's value, so it goes when the last assertion of that does."""
        edit = self._edit
        gone = [claim for claim in edit.old.values() if claim.kind == "assert" and claim.id not in edit.new]
        stored = find_claims(self._write, pairs=(claim.pair for claim in gone if claim.pair))
        rest = [*(claim for claim in stored if claim.id not in edit.old), *edit.new.values()]
        asserted = {(claim.pair, claim.slots[0]) for claim in rest if claim.kind == "assert" and claim.slots}
        for claim in stored:
            if claim.kind == "end" and not any((claim.pair, slot) in asserted for slot in claim.slots):
                edit.old[claim.id] = claim

    def _drop_mentions(self, plan: planning.Plan) -> None:
        """A surviving episode stops mentioning what only its erased claims named."""
        lost = _by_episode(c for c in plan.edit.old.values() if c.id not in plan.edit.new)
        survivors = lost.keys() - self._erased
        kept = _by_episode(
            c for c in find_claims(self._write, episodes=survivors) if c.id not in plan.edit.old
        )
        rows = [
            {"episode": id, "entities": list(_entities(lost[id]) - _entities(kept[id]))} for id in survivors
        ]
        self._write.each("store/delete_mentions", mentions=rows)


def _by_episode(claims: Iterable[LoggedClaim]) -> dict[str, list[LoggedClaim]]:
    grouped = defaultdict(list)
    for claim in claims:
        if claim.episode:
            grouped[claim.episode].append(claim)
    return grouped


def _entities(claims: Iterable[LoggedClaim]) -> set[str]:
    return {id for claim in claims for id in claim.entities}


def _without(
    text: str, erased: Sequence[LoggedClaim], kept: Sequence[LoggedClaim], names: Sequence[str]
) -> str:
    """Blank the erased claims' words, apart from those that a kept claim shares, and always their values."""

    def span(claim: LoggedClaim) -> Span:
        return (claim.span[0], claim.span[1]) if claim.span else (0, len(text))

    in_use = Names(name for claim in kept for name in (claim.subject, claim.object, claim.scope) if name)
    values = Names(claim.object for claim in erased if claim.object)
    result = blanked(text, map(span, erased), sparing=map(span, kept))
    shared = [(start, end) for start, end in in_use.spans(text) if result[start:end] == text[start:end]]
    result = blanked(result, values.spans(text), sparing=shared)
    return blanked(result, Names(names).spans(text))
