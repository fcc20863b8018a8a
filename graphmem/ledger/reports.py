"""Telling the caller what a committed plan did."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from graphmem.core.reconcile import Revision
from graphmem.core.results import AddResult, ChangeReport, Episode, Fact
from graphmem.ledger.planning import Plan
from graphmem.store.memories import public_facts, read_facts
from graphmem.store.space import Write


def revised_facts(
    write: Write, plan: Plan, wanted: Callable[[Revision], bool], episodes: Sequence[Episode] = ()
) -> list[Fact]:
    texts = {episode.id: episode.text for episode in episodes}
    facts = [
        replace(fact, words=texts[fact.episode_ids[0]][slice(*fact.quote)])
        if fact.quote and fact.episode_ids[0] in texts
        else fact
        for fact in (revision.fact for revision in plan.revisions if wanted(revision))
    ]
    # Only the store knows which fact took over, and the words of an earlier episode.
    partial = (fact.id for fact in facts if fact.successor or (fact.quote and not fact.words))
    whole = {each.id: each for each in read_facts(write, partial)}
    return public_facts(write, (whole.get(fact.id, fact) for fact in facts))


def add_result(write: Write, plan: Plan, episodes: Sequence[Episode] = ()) -> AddResult:
    return AddResult(
        episodes=list(episodes),
        warnings=plan.warnings,
        added=revised_facts(write, plan, lambda each: each.newly_stated and not each.origins, episodes),
        confirmed=revised_facts(write, plan, lambda each: each.newly_stated and bool(each.origins)),
        ended=revised_facts(write, plan, lambda each: each.ended),
        not_found=[
            claim.object or ""
            for id, claim in plan.edit.new.items()
            if claim.part_of and claim.alone and id not in plan.edit.old
        ],
    )


def change_report(write: Write, plan: Plan) -> ChangeReport:
    def only_changed(each: Revision) -> bool:
        return each.before not in (None, each.fact) and not (each.ended or each.reopened)

    return ChangeReport(
        added=revised_facts(write, plan, lambda each: each.before is None),
        ended=revised_facts(write, plan, lambda each: each.before is not None and each.ended),
        reopened=revised_facts(write, plan, lambda each: each.before is not None and each.reopened),
        changed=revised_facts(write, plan, only_changed),
        joined=[fact.id for fact in plan.dropped],
    )


def combined(results: Iterable[AddResult]) -> AddResult:
    """Several batches' results as if they had been one: each fact as it is at the end."""
    episodes: dict[str, Episode] = {}
    latest: dict[str, Fact] = {}
    ids: dict[str, dict[str, None]] = {"added": {}, "confirmed": {}, "ended": {}}
    not_found: list[str] = []
    warnings: list[str] = []
    for result in results:
        not_found += result.not_found
        warnings += result.warnings
        episodes |= {episode.id: episode for episode in result.episodes}
        for outcome, members in ids.items():
            for fact in getattr(result, outcome):
                latest[fact.id] = fact
                if fact.id not in ids["added"]:
                    members[fact.id] = None
    facts = {outcome: [latest[id] for id in members] for outcome, members in ids.items()}
    return AddResult(episodes=list(episodes.values()), not_found=not_found, warnings=warnings, **facts)
