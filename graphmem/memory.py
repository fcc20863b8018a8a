"""`Memory`: one namespace of long-term memory. docs/api.md describes each call."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args

from graphmem import inputs, limits
from graphmem.client import open_runtime, require_type
from graphmem.core import patterns
from graphmem.core.protocol import Extractor
from graphmem.core.results import (
    AddResult,
    ChangeReport,
    CheckReport,
    ConsolidationReport,
    Counts,
    DatabaseTickReport,
    Episode,
    ErasureReport,
    Fact,
    Grounds,
    Hit,
    Progress,
    RefineReport,
    RereadReport,
    Signal,
    Stats,
    TickReport,
)
from graphmem.core.settings import Policy, Schema, Settings
from graphmem.core.strength import Strength
from graphmem.core.vocabulary import Category
from graphmem.embedding.protocol import Embedder
from graphmem.erasure import targets
from graphmem.erasure.erase import erase
from graphmem.erasure.everywhere import DatabaseErasureReport, erase_in_each
from graphmem.erasure.filtered import erasure_filter, filtered_target
from graphmem.errors import InvalidInputError
from graphmem.inputs import Time
from graphmem.ledger.grounds import grounds
from graphmem.ledger.reports import add_result, change_report
from graphmem.listing import lists, totals
from graphmem.listing.about import About, about
from graphmem.listing.doubts import Doubt, doubts
from graphmem.listing.weakest import weakest
from graphmem.maintenance import lease, refinement, tick
from graphmem.maintenance.recalls import Recalls, Returned
from graphmem.maintenance.revival import revive
from graphmem.prompt import reading
from graphmem.prompt.context import hits_for, lines_for, prompt
from graphmem.prompt.results import Thread, threads
from graphmem.prompt.sections import Profile, sections
from graphmem.search.request import Kind, Request
from graphmem.search.reranking import CrossEncoderReranker, Reranker
from graphmem.search.search import Found, find, with_others
from graphmem.search.selection import Selection
from graphmem.search.subscription import MIN_SCORE, Subscription
from graphmem.store import memories, namespaces
from graphmem.store.space import Space, View, Write
from graphmem.store.user_cypher import CypherResult, run_cypher
from graphmem.writing import amendments, configuring, goals, revising, use, verdicts
from graphmem.writing.batches import in_batches
from graphmem.writing.blanking import blank_text
from graphmem.writing.episodes import add_episodes, draft_weight
from graphmem.writing.facts import Value, add_statements, begin_statements, checked_predicate, statement
from graphmem.writing.messages import Content, drafts
from graphmem.writing.refining import backlog
from graphmem.writing.rereading import reread

if TYPE_CHECKING:
    import networkx

    from graphmem.transfer.reports import ExportReport, ImportReport

T = TypeVar("T")
Where = Mapping[str, Any]
_FACTS_PER_BATCH = 1000


class Memory:
    """Facts and episodes in one namespace of a Neo4j database. Safe to share between threads.

    With no `uri` it takes NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD, and without those the local server.
    `schema` and `policy` set up a new namespace. A time without a zone is UTC.
    """

    def __init__(
        self,
        namespace: str = "default",
        *,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        schema: Schema | None = None,
        policy: Policy | None = None,
        extractor: Extractor | None = None,
        refiner: Extractor | None = None,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        inputs.string(namespace, "The namespace")
        runtime = open_runtime(uri, auth, database, schema, policy, extractor, embedder, clock, refiner)
        self._space = Space(runtime, namespace)
        self._recalls = Recalls()
        self._owns_connection = True
        try:
            self._space.set_up()
        except BaseException:
            self.close()
            raise

    @property
    def namespace(self) -> str:
        return self._space.name

    def answer_score(self) -> float:
        """Below this score a hit is seldom an answer, so `context` says that nothing matched well."""
        return reading.answer_score(self._space)

    def now(self) -> datetime:
        """The time by this memory's clock, in UTC."""
        return self._space.now()

    def __repr__(self) -> str:
        return f"Memory({self.namespace!r}, uri={self._space.runtime.connection.uri!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Write pending reinforcement. The connections close with the `Memory` that opened them."""
        if not self._owns_connection:
            self._recalls.flush(self._space)
            return
        try:
            self._recalls.close()
        finally:
            self._space.runtime.connection.close()

    def for_namespace(self, name: str) -> Self:
        """Another namespace, with this one's connections and arguments. It does no I/O."""
        other = copy.copy(self)
        other._space, other._owns_connection = Space(self._space.runtime, name), False
        return other

    def namespaces(
        self,
        *,
        prefix: str = "",
        limit: int | None = None,
        after: str | None = None,
        within: Sequence[str] | None = None,
    ) -> list[str]:
        """The names in this database, sorted. `within` keeps to some, such as `["acme/*", "handbook"]`."""
        return namespaces.names(
            self._space.runtime.connection,
            patterns.EVERYWHERE if within is None else patterns.checked(within, "within"),
            prefix=inputs.string(prefix, "prefix"),
            limit=_limit(limit),
            after=_after(after),
        )

    # Writing

    def add(
        self,
        content: Content,
        *,
        speaker: str = "user",
        at: Time | None = None,
        session: str | None = None,
        topic: str | None = None,
        id: str | None = None,
        importance: float | None = None,
        metadata: Mapping[str, Any] | None = None,
        facts: Sequence[Mapping[str, Any]] | None = None,
        category: Category | None = None,
    ) -> AddResult:
        """Keep a text or a list of chat messages, and the facts that they state, in one transaction.

        With `facts`, each a dict of `add_fact`'s arguments, a text states exactly those and is not read.
        Nor is it with a `category`, which those facts get. Without facts it is then one note.
        """
        said = drafts(
            self.now(),
            content=content,
            speaker=speaker,
            at=at,
            session=session,
            topic=topic,
            id=id,
            importance=importance,
            metadata=metadata,
            facts=facts,
            category=category,
        )
        return add_episodes(self._space, said).model_copy(update={"skipped": said.skipped})

    def add_many(self, items: Iterable[Mapping[str, Any]]) -> AddResult:
        """`add` for each dict of its arguments, one transaction for each batch."""
        return in_batches(
            self._space, items, drafts, lambda *batch: partial(add_episodes, *batch), weight=draft_weight
        )

    def update(
        self,
        id: str,
        text: str,
        *,
        at: Time | None = None,
        metadata: Mapping[str, Any] | None = None,
        facts: Sequence[Mapping[str, Any]] | None = None,
    ) -> AddResult:
        """Replace an episode's text, and end what only the old text stated. The old text stays as history."""
        self._recalls.flush(self._space)
        return revising.update(self._space, id, text, at, metadata, facts)

    def add_fact(
        self,
        subject: str,
        predicate: str,
        object: Value,
        *,
        scope: str | None = None,
        valid_from: Time | None = None,
        valid_to: Time | None = None,
        replaces: Value | None = None,
        importance: float | None = None,
        metadata: Mapping[str, Any] | None = None,
        id: str | None = None,
    ) -> AddResult:
        """State a fact with no extraction. `id` names the statement, so that repeating it changes nothing."""
        stated = statement(
            self.now(),
            subject=subject,
            predicate=predicate,
            object=object,
            scope=scope,
            valid_from=valid_from,
            valid_to=valid_to,
            replaces=replaces,
            importance=importance,
            metadata=metadata,
            id=id,
        )
        return add_statements(self._space, stated)

    def add_facts(self, items: Iterable[Mapping[str, Any]]) -> AddResult:
        """`add_fact` for each dict of its arguments, one transaction for each batch."""
        return in_batches(
            self._space,
            items,
            statement,
            begin_statements,
            weight=lambda _: 1 / _FACTS_PER_BATCH,
            overlap=self._space.runtime.encoder.works_in_any_thread,
        )

    def end_fact(self, id: str, *, at: Time | None = None) -> AddResult:
        """The fact stopped being true, now or at `at`."""
        moment = inputs.optional_instant(at, "at")

        def end(write: Write) -> AddResult:
            return add_result(
                write, amendments.end(write, memories.require_fact(write, id), moment or write.now)
            )

        return self._write(end)

    def correct(
        self,
        id: str,
        *,
        subject: str | None = None,
        predicate: str | None = None,
        object: Value | None = None,
        scope: str | None = None,
        valid_from: Time | None = None,
        valid_to: Time | None = None,
    ) -> AddResult:
        """The fact was recorded wrongly: retract it, and state it again with these parts changed.

        An empty `scope` takes its scope away.
        """
        value = None if object is None else inputs.value(object, "object")
        start, end = (
            inputs.optional_instant(valid_from, "valid_from"),
            inputs.optional_instant(valid_to, "valid_to"),
        )
        names = {
            "subject": inputs.optional_text(subject, "subject"),
            "predicate": None if predicate is None else checked_predicate(predicate),
            "scope": None if scope is None else inputs.string(scope, "scope", limits.NAME_CHARACTERS),
        }
        if not (value or start or end or any(name is not None for name in names.values())):
            raise InvalidInputError(
                "Give the right subject, predicate, object, scope, valid_from or valid_to. "
                "To retract it, weaken it as 'wrong'."
            )

        def correct(write: Write) -> AddResult:
            fact = memories.require_fact(write, id)
            return add_result(
                write, amendments.correct(write, fact, object=value, valid_from=start, valid_to=end, **names)
            )

        return self._write(correct)

    def accept(self, id: str) -> AddResult:
        """Answer a doubt with yes: the suspected change ends its fact, or the unsure fact becomes sure."""
        inputs.string(id, "id")
        return self._write(lambda write: verdicts.accept(write, id))

    def reject(self, id: str) -> AddResult:
        """Answer a doubt with no: the suspected change is dropped, or the unsure fact is retracted."""
        inputs.string(id, "id")
        return self._write(lambda write: verdicts.reject(write, id))

    def alias(self, name: str, alias: str) -> ChangeReport:
        """`alias` is another name of `name`, in what is stored and from now on."""
        names = inputs.text(name, "name"), inputs.text(alias, "alias")
        return self._write(lambda write: change_report(write, amendments.alias(write, *names)))

    def unalias(self, alias: str) -> ChangeReport:
        """`alias` is no longer another name of anything, whether a caller or a message made it one."""
        inputs.text(alias, "alias")
        return self._write(lambda write: change_report(write, amendments.unalias(write, alias)))

    def merge_entities(self, keep: str, other: str) -> ChangeReport:
        """Two existing entities are one, which is called `keep`."""
        names = inputs.text(keep, "keep"), inputs.text(other, "other")
        return self._write(lambda write: change_report(write, amendments.merge(write, *names)))

    def configure(self, *, schema: Schema | None = None, policy: Policy | None = None) -> ChangeReport:
        """Replace the stored schema or policy, and recompute the facts and half-lives that it touches."""
        require_type(schema, Schema, "schema")
        require_type(policy, Policy, "policy")
        self._space.follow_stored_settings()
        return self._write(lambda write: configuring.configure(write, schema, policy))

    def settings(self) -> Settings:
        """The schema, policy and goals in force."""
        view = self._space.view()
        return Settings(view.rules.schema, view.rules.policy, tuple(view.header.goals or ()))

    # Reading

    def search(
        self,
        query: str,
        top_k: int = 10,
        *,
        kind: Kind | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        where: Where | None = None,
        include_history: bool = False,
        include_archived: bool = False,
        min_confidence: float | None = None,
        reinforce: bool = True,
        since: Time | None = None,
        until: Time | None = None,
        also: Sequence[str] = (),
        min_score: float | None = None,
        reranker: Reranker | None = None,
    ) -> list[Hit]:
        """The facts and episodes that best answer the query, best first."""
        selection = Selection.of(as_of, known_at, where, include_history, include_archived, since, until)
        request = Request.of(query, top_k, kind, selection, min_confidence, min_score, reranker)
        found = find(with_others(self._space, also), request)
        if reinforce:
            self._recall(found)
        return found.hits

    def context(
        self,
        query: str | None = None,
        *,
        max_tokens: int = 2000,
        top_k: int | None = None,
        kind: Kind | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        where: Where | None = None,
        include_history: bool = False,
        include_archived: bool | None = None,
        min_confidence: float | None = None,
        reinforce: bool = True,
        since: Time | None = None,
        until: Time | None = None,
        also: Sequence[str] = (),
        min_score: float | None = None,
        reranker: Reranker | None = None,
        rerank: bool = True,
        key_facts: bool = True,
    ) -> str:
        """Dated quotes for a prompt: the key facts and the query's threads, or with no query a profile.

        The query's hits come from the archive too, unless `include_archived` is False.
        """
        archived, lines = bool(include_archived), lines_for(max_tokens)
        selection = Selection.of(as_of, known_at, where, include_history, archived, since, until)
        request = Request.of(
            "-" if query is None else query,
            hits_for(lines) if top_k is None else top_k,
            kind,
            selection,
            min_confidence,
            min_score,
            self._reranker(reranker, rerank),
        )
        spaces, archive = with_others(self._space, also), include_archived is None
        if query is None:
            read = reading.without_query(spaces, request, lines)
        else:
            read = reading.with_query(spaces, request, lines, archive=archive, key_facts=key_facts)
        text, used = prompt(read, max_tokens, selection.as_of)
        if reinforce:
            self._use(read.views, used)
        return text

    def threads(
        self,
        query: str | None = None,
        top_k: int = 10,
        *,
        ids: Sequence[str] | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        where: Where | None = None,
        include_history: bool = False,
        include_archived: bool = True,
        reinforce: bool = True,
        since: Time | None = None,
        until: Time | None = None,
        also: Sequence[str] = (),
        min_score: float | None = None,
        reranker: Reranker | None = None,
        rerank: bool = True,
    ) -> list[Thread]:
        """What `context` shows for a query, as data and best first; or the threads of these `ids`."""
        selection = Selection.of(as_of, known_at, where, include_history, False, since, until)
        if (query is None) == (ids is None):
            raise InvalidInputError("Give either a query or ids.")
        if query is None:
            if not isinstance(ids, list | tuple) or len(ids) > limits.TOP_K:
                raise InvalidInputError(f"ids must be a list of at most {limits.TOP_K:,} ids.")
            wanted = [inputs.string(id, "An id") for id in ids]
            return threads(reading.of_ids(self._view(), selection, wanted), len(wanted))[0]
        count, reranker = inputs.count(top_k, "top_k", limits.TOP_K), self._reranker(reranker, rerank)
        # A fact and its message are two hits, and one thread.
        hits = min(limits.TOP_K, 4 * count)
        request = Request.of(query, hits, None, selection, None, min_score, reranker)
        spaces = with_others(self._space, also)
        read = reading.with_query(spaces, request, hits, archive=include_archived, key_facts=False)
        found, used = threads(read, count)
        if reinforce:
            self._use(read.views, used)
        return found

    def profile(self, *, limit: int = 60) -> Profile:
        """What `context` shows with no query, as data. It counts no access."""
        request = Request.of("-", inputs.count(limit, "limit", limits.TOP_K), None, Selection.of())
        self._recalls.flush(self._space)
        return sections(reading.without_query([self._space], request, limit), limit)

    def subscribe(
        self,
        query: str,
        *,
        kind: Kind | None = None,
        where: Where | None = None,
        min_score: float = MIN_SCORE,
    ) -> Subscription:
        """The memories that any process adds from now on and that match the query."""
        return Subscription(self._space, Request.of(query, 1, kind, Selection.of(where=where)), min_score)

    def facts(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        object: Value | None = None,
        *,
        category: Category | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        where: Where | None = None,
        include_history: bool = False,
        include_archived: bool = False,
        limit: int | None = None,
        after: str | None = None,
        since: Time | None = None,
        until: Time | None = None,
    ) -> list[Fact]:
        """The facts that hold now or at `as_of`, in a stable order. `after` is the last id already seen."""
        names = inputs.optional_text(subject, "subject"), inputs.optional_text(predicate, "predicate")
        selection = Selection.of(as_of, known_at, where, include_history, include_archived, since, until)
        view = self._view()
        found = lists.list_facts(
            view,
            *names,
            selection,
            _limit(limit),
            _after(after) or "",
            object=None if object is None else inputs.value(object, "object"),
            category=inputs.choice(category, "category", (*get_args(Category), None)),
        )
        return memories.public_facts(view, found)

    def about(
        self, name: str, *, known_at: Time | None = None, limit: int = 60, after: str | None = None
    ) -> About:
        """The facts that name it on either side, latest first, with the ended and archived ones."""
        inputs.text(name, "name")
        known = inputs.optional_instant(known_at, "known_at")
        return about(self._view(), name, known, inputs.count(limit, "limit", limits.TOP_K), _after(after))

    def episodes(
        self,
        *,
        where: Where | None = None,
        include_archived: bool = False,
        limit: int | None = None,
        after: str | None = None,
        since: Time | None = None,
        until: Time | None = None,
    ) -> list[Episode]:
        """The episodes in the order they were added. `after` is the previous page's last id."""
        selection = Selection.of(where=where, include_archived=include_archived, since=since, until=until)
        view = self._view()
        found = lists.list_episodes(view, selection, _limit(limit), _after(after))
        return [episode.public(view.rules.policy, view.now) for episode in found]

    def get(self, id: str) -> Fact | Episode:
        """One memory. Reading it this way does not count as an access."""
        view = self._view()
        return memories.require_memory(view, id).public(view.rules.policy, view.now)

    def history(self, fact_id: str) -> list[Fact]:
        """Every value that the fact's slot has had, oldest first."""
        view = self._view()
        return memories.public_facts(view, lists.slot_history(view, memories.require_fact(view, fact_id)))

    def why(self, fact_id: str) -> Grounds:
        """The claims that state the fact and those that ended it, with their words, and what it replaced."""
        view = self._view()
        return grounds(view, memories.require_fact(view, fact_id))

    def doubts(self, *, limit: int = 20, offset: int = 0) -> list[Doubt]:
        """Changes that were only suspected, latest first, and then unsure facts, least sure first."""
        return doubts(self._view(), *_page(limit, offset))

    def weakest(
        self, kind: Kind = "fact", *, archived: bool = False, limit: int = 20, offset: int = 0
    ) -> list[Fact | Episode]:
        """What is nearest to the archive as of the last tick, or what is in it, weakest first."""
        inputs.choice(kind, "kind", get_args(Kind))
        return weakest(self._view(), kind, bool(archived), *_page(limit, offset))

    def stats(self) -> Stats:
        """Totals, and the strong facts that have long gone unconfirmed."""
        view = self._view()
        return totals.stats(view).model_copy(update={"backlog": backlog(view)})

    def cypher(
        self, statement: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> CypherResult:
        """Run your own Cypher, with `$namespace` and `$now` set. It is not confined to the namespace."""
        self._recalls.flush(self._space)
        return run_cypher(self._space, statement, parameters, write)

    # Strength

    def access(self, id: str) -> Fact | Episode:
        """The memory was useful: strengthen it fully, and bring it back from the archive."""
        return self._change(id, Strength.accessed)

    def weaken(self, id: str, signal: Signal) -> Fact | Episode:
        """Lower its strength. "outdated" also ends a fact, and "wrong" retracts it."""
        inputs.choice(signal, "signal", get_args(Signal))
        return self._write(lambda write: use.weaken(write, id, signal))

    def pin(self, id: str) -> Fact | Episode:
        """Stop its decay."""
        return self._change(id, partial(Strength.with_pin, pinned=True))

    def unpin(self, id: str) -> Fact | Episode:
        """Let it decay again, from now."""
        return self._change(id, partial(Strength.with_pin, pinned=False))

    def hold(self, id: str, reason: str) -> Fact | Episode:
        """Forbid its deletion, by `forget` too."""
        inputs.text(reason, "reason")
        return self._change(id, lambda state, policy, _: replace(state, hold=blank_text(policy, reason)))

    def release(self, id: str) -> Fact | Episode:
        """Lift its hold."""
        return self._change(id, lambda state, *_: replace(state, hold=None))

    def restore(self, id: str) -> Fact | Episode:
        """Bring it back from the archive at full strength."""
        return self._change(id, Strength.restored)

    def set_goals(self, texts: Sequence[str], *, progress: Progress | None = None) -> None:
        """Replace the namespace's goals. Memories that are relevant to one fade more slowly."""
        if isinstance(texts, str) or not isinstance(texts, Sequence) or len(texts) > limits.GOALS:
            raise InvalidInputError(f"texts must be a list of at most {limits.GOALS} strings.")
        goals.set_goals(self._space, [inputs.text(text, "A goal") for text in texts], progress)

    def decay_tick(self, *, dry_run: bool = False, progress: Progress | None = None) -> TickReport:
        """Refresh stored strengths and archive what has faded. How often it runs never changes a curve."""
        self._recalls.flush(self._space)
        return tick.dry_tick(self._space.view()) if dry_run else tick.tick(self._space, progress)

    def decay_tick_all(self) -> DatabaseTickReport:
        """The tick in every namespace of the database. One that fails does not stop the others."""
        self._recalls.flush(self._space)
        return tick.tick_all(self._space)

    def decay_tick_if_due(self, every: timedelta) -> DatabaseTickReport | None:
        """`decay_tick_all`, unless another caller of this is running it or began it within `every`."""
        return lease.if_due(self._space.runtime.connection, every, self.decay_tick_all)

    def consolidate(self, *, dry_run: bool = False, progress: Progress | None = None) -> ConsolidationReport:
        """Fuse near-duplicates, cap clusters of related memories, and draw an insight from each."""
        from graphmem.maintenance.consolidation import consolidate

        return consolidate(self._view(), dry_run=dry_run, progress=progress)

    # Erasure

    def forget(self, id: str, *, dry_run: bool = False) -> ErasureReport:
        """Erase an episode as if it had never been added, or a fact along with its words in its sources."""
        return erase(
            self._space, lambda write: targets.memory_target(write, id), skip_held=False, dry_run=dry_run
        )

    def forget_entity(self, name: str, *, dry_run: bool = False) -> ErasureReport:
        """Erase the facts that name it and the episodes that it spoke, and blank its name in the others."""
        inputs.text(name, "name")
        return erase(
            self._space, lambda write: targets.entity_target(write, name), skip_held=True, dry_run=dry_run
        )

    def forget_everywhere(
        self, name: str, *, within: Sequence[str] | None = None, dry_run: bool = False
    ) -> DatabaseErasureReport:
        """`forget_entity` in every namespace, or in those `within` some, such as `["acme/*"]`."""
        inputs.text(name, "name")

        def forget(namespace: str) -> ErasureReport:
            other = self.for_namespace(namespace)
            other._space.follow_stored_settings()
            return other.forget_entity(name, dry_run=dry_run)

        return erase_in_each(self.namespaces(within=within), forget, dry_run=dry_run)

    def forget_all(self, *, where: Where | None = None, dry_run: bool = False) -> ErasureReport:
        """Erase everything in the namespace, or all that matches `where`, apart from what is held."""
        filter = erasure_filter(where)
        return erase(
            self._space, lambda write: filtered_target(write, filter), skip_held=True, dry_run=dry_run
        )

    # Upkeep

    def check(self, *, repair: bool = False, progress: Progress | None = None) -> CheckReport:
        """Verify the graph's invariants, and with `repair` rebuild the facts from the claims."""
        from graphmem.maintenance.check import check

        return check(self._space, repair=repair, progress=progress)

    def reread(
        self, *, force: bool = False, dry_run: bool = False, progress: Progress | None = None
    ) -> RereadReport:
        """Have this memory's extractor read the stored episodes again, in the order they were said.

        It passes over what that extractor has read, unless `force`. So a second call resumes the first.
        """
        self._recalls.flush(self._space)
        return reread(self._space, force=force, dry_run=dry_run, progress=progress)

    def refine(
        self,
        *,
        max_tokens: int | None = None,
        force: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> RefineReport:
        """Have the refiner read what it has not yet, and put its reading in the place of the first.

        It stops before a request that would take it past `max_tokens`. A second call resumes the first.
        """
        self._recalls.flush(self._space)
        return refinement.refine(
            self._space, force=force, dry_run=dry_run, max_tokens=max_tokens, progress=progress
        )

    def reembed(self, *, progress: Progress | None = None) -> Counts:
        """Move the whole database to this memory's embedder. Called again, it resumes."""
        from graphmem.maintenance.reembed import reembed

        return reembed(self._space.runtime, progress)

    def to_networkx(
        self, *, as_of: Time | None = None, include_history: bool = False, include_archived: bool = False
    ) -> "networkx.MultiDiGraph[str]":
        """Entities as nodes, and the facts that hold now or at `as_of` as edges."""
        from graphmem.listing.network import to_networkx

        selection = Selection.of(as_of, include_history=include_history, include_archived=include_archived)
        return to_networkx(self._view(), selection)

    def export_file(self, path: str | PathLike[str], *, progress: Progress | None = None) -> "ExportReport":
        """Write the whole namespace as JSON Lines."""
        from graphmem.transfer.exporting import export_file

        self._recalls.flush(self._space)
        return export_file(self._space, path, progress)

    def import_file(
        self,
        path: str | PathLike[str] | Sequence[str | PathLike[str]],
        *,
        format: str | None = None,
        source: str | None = None,
        me: str | None = None,
        day_first: bool | None = None,
        skip_bad: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> "ImportReport":
        """Add an export, chats, facts or notes from files, folders or zips. Importing again adds nothing.

        `source` names a file whose path is temporary, and `me` is the speaker who is the user.
        """
        from graphmem.transfer.importing import import_file

        return import_file(
            self._space,
            path,
            format,
            source=source,
            me=me,
            day_first=day_first,
            skip_bad=skip_bad,
            dry_run=dry_run,
            progress=progress or (lambda *_: None),
        )

    def _recall(self, found: Found) -> None:
        for view in found.views:
            ids = [hit.id for hit in found.hits if hit.namespace == view.space.name]
            if ids and view.rules.policy.reinforce:
                self._recalls.note(view.space, Returned(ids, view.now))

    def _use(self, views: Sequence[View], used: reading.Used) -> None:
        for view in (view for view in views if view.rules.policy.reinforce):
            own = [memory for (namespace, _), memory in used.items() if namespace == view.space.name]
            if active := [each.id for each in own if not each.archived]:
                self._recalls.note(view.space, Returned(active, view.now))
            if archived := [each.id for each in own if each.archived]:
                revive(view.space, archived)

    def _reranker(self, given: Reranker | None, rerank: bool) -> Reranker | None:
        return (given or CrossEncoderReranker()) if rerank else None

    def _view(self) -> View:
        self._recalls.flush(self._space)
        return self._space.view()

    def _write(self, work: Callable[[Write], T]) -> T:
        self._recalls.flush(self._space)
        return self._space.write(work)

    def _change(self, id: str, step: use.Step) -> Fact | Episode:
        return self._write(lambda write: use.change_state(write, id, step))


def _limit(limit: int | None) -> int | None:
    return None if limit is None else inputs.count(limit, "limit")


def _page(limit: int, offset: int) -> tuple[int, int]:
    return inputs.count(limit, "limit", limits.TOP_K), 0 if offset == 0 else inputs.count(offset, "offset")


def _after(after: str | None) -> str | None:
    return None if after is None else inputs.string(after, "after")
