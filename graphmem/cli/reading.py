"""Commands that read."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graphmem.cli.options import (
    After,
    Also,
    AsJson,
    AsOf,
    FactId,
    Id,
    IncludeArchived,
    IncludeHistory,
    KnownAt,
    Limit,
    MinConfidence,
    MinScore,
    Namespace,
    Reinforce,
    Rerank,
    Since,
    Until,
    Where,
    open_memory,
    where_filter,
)
from graphmem.cli.output import heading, print_json, say, show, table
from graphmem.cli.tables import show_episodes, show_facts, show_hits, show_memory

if TYPE_CHECKING:
    from graphmem import Reranker


def search(
    query: str,
    top_k: Annotated[int, typer.Option("--top-k", "-k", min=1, help="How many hits.")] = 10,
    kind: Annotated[Literal["fact", "episode"] | None, typer.Option(help="Default: both.")] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    include_history: IncludeHistory = False,
    include_archived: IncludeArchived = False,
    min_confidence: MinConfidence = None,
    min_score: MinScore = None,
    also: Also = None,
    rerank: Rerank = False,
    reinforce: Reinforce = True,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each signal's part, and the path.")
    ] = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Find the facts and episodes that best answer a query."""
    with open_memory(namespace) as memory:
        hits = memory.search(
            query,
            top_k,
            kind=kind,
            as_of=as_of,
            known_at=known_at,
            where=where_filter(where),
            since=since,
            until=until,
            include_history=include_history,
            include_archived=include_archived,
            min_confidence=min_confidence,
            min_score=min_score,
            also=also or (),
            reranker=_reranker() if rerank else None,
            reinforce=reinforce,
        )
    show_hits(hits, as_json, explain=explain, name_namespaces=bool(also))


def context(
    query: Annotated[str | None, typer.Argument(help="What the prompt is about. Default: a profile.")] = None,
    max_tokens: Annotated[int, typer.Option(min=1, help="The budget.")] = 2000,
    kind: Annotated[Literal["fact", "episode"] | None, typer.Option(help="Default: both.")] = None,
    key_facts: Annotated[
        bool, typer.Option(help="Show instructions, health and what is pinned, whatever the query.")
    ] = True,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    include_history: IncludeHistory = False,
    include_archived: Annotated[
        bool | None, typer.Option(help="Archived memories too. Default: only those that answer the query.")
    ] = None,
    min_confidence: MinConfidence = None,
    min_score: MinScore = None,
    also: Also = None,
    rerank: Rerank = True,
    reinforce: Reinforce = True,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Print dated quotes to put in a prompt."""
    with open_memory(namespace) as memory:
        text = memory.context(
            query,
            max_tokens=max_tokens,
            kind=kind,
            key_facts=key_facts,
            as_of=as_of,
            known_at=known_at,
            where=where_filter(where),
            since=since,
            until=until,
            include_history=include_history,
            include_archived=include_archived,
            min_confidence=min_confidence,
            min_score=min_score,
            also=also or (),
            rerank=rerank,
            reinforce=reinforce,
        )
    show({"context": text}, text, as_json)


def _reranker() -> "Reranker":
    from graphmem import CrossEncoderReranker

    return CrossEncoderReranker()


def facts(
    subject: Annotated[str | None, typer.Argument(help="Only about this entity.")] = None,
    predicate: Annotated[str | None, typer.Option(help="Only this predicate, such as lives_in.")] = None,
    object: Annotated[str | None, typer.Option(help="Only with this value.")] = None,
    category: Annotated[
        Literal["lasting", "instruction", "decision", "task", "event", "passing"] | None,
        typer.Option(help="Only from statements of this sort."),
    ] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    include_history: IncludeHistory = False,
    include_archived: IncludeArchived = False,
    limit: Limit = None,
    after: After = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """List what is true now, or was then."""
    with open_memory(namespace) as memory:
        found = memory.facts(
            subject,
            predicate,
            object,
            category=category,
            as_of=as_of,
            known_at=known_at,
            where=where_filter(where),
            since=since,
            until=until,
            include_history=include_history,
            include_archived=include_archived,
            limit=limit,
            after=after,
        )
    show_facts(found, as_json)


def episodes(
    where: Where = None,
    since: Since = None,
    until: Until = None,
    include_archived: IncludeArchived = False,
    limit: Limit = None,
    after: After = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """List what was said, in the order it was added."""
    with open_memory(namespace) as memory:
        found = memory.episodes(
            where=where_filter(where),
            since=since,
            until=until,
            include_archived=include_archived,
            limit=limit,
            after=after,
        )
    show_episodes(found, as_json)


def get(id: Id, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Show one memory in full."""
    with open_memory(namespace) as memory:
        show_memory(memory.get(id), as_json)


def history(id: FactId, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """List every value that a fact's slot has had, oldest first."""
    with open_memory(namespace) as memory:
        show_facts(memory.history(id), as_json)


def stats(namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Count what a namespace holds."""
    with open_memory(namespace) as memory:
        found = memory.stats()
    if as_json:
        return print_json(found)
    tiers = {name: getattr(found, name) for name in ("total", "archived", "pinned", "held")}
    table((namespace, "facts", "episodes"), ((name, n.facts, n.episodes) for name, n in tiers.items()))
    say(f"\nCurrent facts: {found.current_facts:,}. Entities: {found.entities:,}. Claims: {found.claims:,}.")
    if found.backlog is not None:
        say(f"Episodes that wait to be refined: {found.backlog:,}.")
    if found.unconfirmed:
        heading("Strong, but long unconfirmed")
        show_facts(found.unconfirmed, as_json=False)
    return None


def namespaces(
    prefix: Annotated[str, typer.Option(help="Only names that start with this.")] = "",
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List the database's namespaces."""
    with open_memory("default") as memory:
        names = memory.namespaces(prefix=prefix, limit=limit, after=after)
    if names or as_json:
        show(names, "\n".join(name.replace("\n", "\\n") for name in names), as_json)
