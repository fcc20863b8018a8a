"""Carrying out an erasure, in one transaction."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import is_stated_claim_id
from graphmem.core.records import StoredEpisode
from graphmem.core.results import ErasureReport
from graphmem.erasure.blanking import without_claims
from graphmem.erasure.configuration import Reconfiguration
from graphmem.erasure.corrections import follow_corrections
from graphmem.erasure.entity_names import EntityNames
from graphmem.erasure.holds import Spared, spare_held
from graphmem.erasure.leftovers import leftovers
from graphmem.erasure.rereading import Rereader, dependents
from graphmem.erasure.scrubbing import Change, Scrubber
from graphmem.erasure.targets import Target, by_episode, matching, quoting_notes
from graphmem.erasure.text_search import episodes_with
from graphmem.errors import HeldError, NotFoundError
from graphmem.ledger import committing, planning
from graphmem.ledger.log import find_claims, implied_stops
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import revised_facts
from graphmem.store import erased_ids, memories
from graphmem.store.space import Space, Write
from graphmem.text.names import Names
from graphmem.writing.claim_places import is_link, is_note, span_of

# Past this many erased values, looking for other mentions of them says little and costs much.
_VALUES_LOOKED_FOR = 200


def erase(space: Space, find: Callable[[Write], Target], *, skip_held: bool, dry_run: bool) -> ErasureReport:
    rereader, reconfiguration = Rereader(space), Reconfiguration()

    def work(write: Write) -> ErasureReport:
        target = find(write)
        if target.everything:
            write.run("store/clear_erased")
            # With no hold to respect, nothing is left to recompute.
            if wiped := write.run("store/wipe"):
                write.drop_if_empty()
                return ErasureReport(**wiped[0])
            target = replace(matching(write, []), everything=True)
        stated = find_claims(write, episodes=(episode.id for episode in target.episodes))
        target.quoting = quoting_notes(write, target.claims)
        spared = spare_held(write, target, stated)
        if spared.held and not skip_held:
            raise HeldError(
                f"{spared.held[0].id!r} is under a legal hold ({spared.held[0].state.hold}), and this would "
                "erase it or its words. Release it first."
            )
        erasure = _Erasure(write, target, stated, spared, rereader)
        if target.entity:
            return erasure.of_entity(target.entity, reconfiguration)
        return erasure.of_memories()

    return space.write(work, dry_run=dry_run).model_copy(update={"dry_run": dry_run})


class _Erasure:
    def __init__(
        self, write: Write, target: Target, stated: Sequence[LoggedClaim], spared: Spared, rereader: Rereader
    ) -> None:
        self._write, self._target, self._spared, self._rereader = write, target, spared, rereader
        self._erased = {episode.id for episode in target.episodes}
        in_erased = (each for each in stated if each.episode in self._erased)
        self._edit = Edit.of(
            old=[*target.claims, *target.quoting, *implied_stops(write, target.quoting), *in_erased]
        )

    def of_memories(self) -> ErasureReport:
        changes = self._changes(lambda episode, text: replace(episode, text=text))
        self._follow(changes)
        plan, report = self._commit(changes)
        values = Names([fact.object for fact in plan.vanished][:_VALUES_LOOKED_FOR])
        left = episodes_with(self._write, values, report.blanked)
        self._write.drop_if_empty()
        return report.model_copy(update={"still_mentioned_in": left, "reasons": dict.fromkeys(left, "value")})

    def of_entity(self, entity: EntityNames, reconfiguration: Reconfiguration) -> ErasureReport:
        write, target = self._write, self._target
        reconfiguration.prepare(write, entity)
        scrubber = Scrubber(write, target, entity)
        changes = self._changes(scrubber.episode)
        self._follow(changes)
        scrubber.claims(self._edit, changes)
        _, report = self._commit(changes)
        scrubber.relink_sessions()
        stated = (claim.fact for claim in target.carrying if claim.fact and not claim.episode)
        blanked = [
            *report.blanked,
            *(each.id for each in memories.read_facts(write, stated)),
            *scrubber.holds_and_ids(),
        ]
        # A held fact must go on following its predicate's rules.
        in_use = any(entity.is_in_predicate(c) for c in target.matches.claims if c.id not in self._edit.old)
        settings = reconfiguration.apply(write, entity, keep_schema=in_use)
        left = leftovers(write, entity, target.matches)
        write.drop_if_empty()

        report = report.model_copy(
            update={
                "blanked": list(dict.fromkeys(blanked)),
                "still_mentioned_in": list(left),
                "reasons": left,
                "settings": settings,
                "in_namespace_name": entity.may_be_in(write.space.name) and not write.dropped_namespace,
            }
        )
        if report == ErasureReport() and not self._edit.old:
            raise NotFoundError(f"Nothing in this namespace names {entity.name!r}.")
        return report

    def _changes(self, rewrite: Callable[[StoredEpisode, str], StoredEpisode]) -> list[Change]:
        """Each surviving episode that loses words. `rewrite` is given its text without the erased claims."""
        erased = by_episode(self._target.claims)
        sources = memories.read_episodes(self._write, erased.keys() - self._erased - self._spared.protected)
        episodes = {episode.id: episode for episode in (*sources, *self._target.mentioning)}
        kept = by_episode(
            c for c in find_claims(self._write, episodes=episodes) if c.id not in self._edit.old
        )
        changes = []
        for episode in sorted(episodes.values(), key=lambda each: each.seq):
            after = rewrite(episode, without_claims(episode.text, erased[episode.id], kept[episode.id]))
            if after != episode:
                changes.append(
                    (
                        episode,
                        replace(after, blanked=after.blanked or after.message != episode.message or None),
                    )
                )
        return changes

    def _follow(self, changes: Sequence[Change]) -> None:
        """Add to the edit the claims that depend on what is erased."""
        self._read_dependents_again({after.id: after for _, after in changes})
        edit, asked = self._edit, {claim.id for claim in self._target.claims}
        unsaid = [claim for id, claim in edit.old.items() if id not in edit.new and id not in asked]
        follow_corrections(self._write, edit, unsaid)
        self._drop_stranded_links()
        self._drop_wordless_follows(changes)

    def _commit(self, changes: Sequence[Change]) -> tuple[planning.Plan, ErasureReport]:
        write = self._write
        plan = planning.plan(write, self._edit)
        if held := [fact for fact in plan.vanished if fact.state.hold is not None]:
            raise HeldError(
                f"The held fact {held[0].id!r} depends on what would be erased. Release it first."
            )
        committing.embed(write, plan)

        reworded = [
            new for old, new in changes if (old.speaker, old.titled_text) != (new.speaker, new.titled_text)
        ]
        memories.embed_episodes(write, reworded)
        memories.update(write, changes)
        self._drop_mentions(plan)
        insights = committing.commit(write, plan)
        insights += memories.delete_insights(write, [*self._erased, *(each.id for each in reworded)])
        memories.delete_episodes(write, self._erased)
        if not self._target.everything:
            erased_ids.remember(write, self._callers_ids(plan))
        return plan, ErasureReport(
            episodes=list(dict.fromkeys([*(each.id for each in self._target.episodes), *sorted(insights)])),
            facts=sorted(fact.id for fact in plan.vanished),
            blanked=[after.id for _, after in changes],
            reopened=revised_facts(write, plan, lambda each: each.reopened),
            held=[each.id for each in self._spared.held],
        )

    def _callers_ids(self, plan: planning.Plan) -> list[str]:
        """The erased ids that a caller or a file can send again."""
        episodes = [
            each.id for each in self._target.episodes if each.id != each.position and not each.sources
        ]
        return [*episodes, *filter(is_stated_claim_id, plan.edit.old.keys() - plan.edit.new.keys())]

    def _read_dependents_again(self, blanked: Mapping[str, StoredEpisode]) -> None:
        # Erasing a fact leaves the other facts as they are, whatever they were resolved through.
        found = dependents(self._write, self._erased)
        episodes = [blanked.get(episode.id, episode) for episode in found]
        claims = find_claims(self._write, episodes=(episode.id for episode in episodes))
        texts = {id: episode.text for id, episode in blanked.items()}
        self._rereader.revise(self._write, self._edit, episodes, claims, self._erased, texts)

    def _drop_stranded_links(self) -> None:
        """An end, a follow or a stop of a note repeats its value, and so goes with its last assertion."""
        edit = self._edit
        gone = [claim for claim in edit.old.values() if claim.kind == "assert" and claim.id not in edit.new]
        notes = {claim.pair for claim in gone if is_note(claim)}
        stored = find_claims(self._write, pairs=(claim.pair for claim in gone if claim.pair))
        rest = [*(claim for claim in stored if claim.id not in edit.old), *edit.new.values()]
        asserted = {
            (claim.pair, slot) for claim in rest if claim.kind == "assert" for slot in ("", *claim.slots)
        }
        for claim in stored:
            points = claim.kind == "end" or is_link(claim) or (claim.kind != "assert" and claim.pair in notes)
            if points and not any((claim.pair, slot) in asserted for slot in claim.slots or [""]):
                self._drop(claim)

    def _drop_wordless_follows(self, changes: Sequence[Change]) -> None:
        """A follow shows its message's words as later news, and has none to show once they are erased."""
        texts = {after.id: after.text for _, after in changes}
        for claim in find_claims(self._write, episodes=texts):
            text = texts[claim.episode or ""]
            if claim.kind == "follow" and not any(map(str.isalnum, text[slice(*span_of(claim, text))])):
                self._drop(claim)

    def _drop(self, claim: LoggedClaim) -> None:
        self._edit.old.setdefault(claim.id, claim)
        self._edit.new.pop(claim.id, None)

    def _drop_mentions(self, plan: planning.Plan) -> None:
        """A surviving episode stops mentioning what only its erased claims named."""
        lost = by_episode(c for c in plan.edit.old.values() if c.id not in plan.edit.new)
        survivors = lost.keys() - self._erased
        kept = by_episode(
            c for c in find_claims(self._write, episodes=survivors) if c.id not in plan.edit.old
        )
        rows = [
            {"episode": id, "entities": list(_entities(lost[id]) - _entities(kept[id]))} for id in survivors
        ]
        self._write.each("store/delete_mentions", mentions=rows)


def _entities(claims: Iterable[LoggedClaim]) -> set[str]:
    return {id for claim in claims for id in claim.entities}
