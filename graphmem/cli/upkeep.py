"""Commands that look after a database: `maintain`, `refine`, `check` and `reembed`."""

import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphmem.cli.durations import duration
from graphmem.cli.options import AsJson, DryRun, Everywhere, Namespace, open_memory
from graphmem.cli.output import cell, counted, print_json, progress, say, show, warn
from graphmem.cli.tables import both_kinds, changed_facts, fact_totals, tick_line
from graphmem.errors import GraphMemError, InvalidInputError, UnavailableError
from graphmem.integrations.upkeep import RefiningRounds, all_namespaces, repeat

if TYPE_CHECKING:
    from graphmem import CheckReport, Memory, RefineReport


def maintain(
    every: Annotated[
        str | None, typer.Option(metavar="PAUSE", help="Go on until stopped: 30s, 15m, 1h or 1d.")
    ] = None,
    everywhere: Everywhere = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Run the decay tick and, if there is a refiner, refine: once, or on a schedule.

    It goes on past a namespace that fails, and with --every it outlasts a server that is down.
    """
    failures: list[object] = []

    def tell(job: str, name: str | None, report: Any) -> None:
        if isinstance(report, Exception) or report.failed:
            failures[:] = [report]
        _tell_refined(name, report, as_json)

    rounds = RefiningRounds(tell)

    def once() -> bool:
        """It connects afresh each time, since the server may have restarted. True if nothing failed."""
        with open_memory(namespace) as memory:
            ticked = _tick(memory, everywhere, as_json)
            rounds.run(memory, None if everywhere else [namespace])
        return ticked and not failures

    def patiently() -> None:
        try:
            once()
        except InvalidInputError:
            raise
        except GraphMemError as error:
            warn(f"{error} Trying again in {every}.")

    if every is None:
        raise typer.Exit(0 if once() else 1)
    pause = duration(every, "--every").total_seconds()
    with _until_stopped():
        repeat(patiently, pause, time.sleep)


def _tell_refined(name: str | None, report: "RefineReport | Exception", as_json: bool) -> None:
    if isinstance(report, Exception):
        warn(f"Refining {name or 'the database'!r} failed: {report}")
        return
    _warn_of(report)
    now = datetime.now(UTC).replace(microsecond=0)
    if as_json:
        counts = report.model_dump(include={"read", "counts", "failed", "requests", "tokens", "backlog"})
        print_json({"at": now, "namespace": name, "refined": counts}, indent=None)
    else:
        say(f"{now.isoformat()} {cell(name or '')}: {_refine_line(report)}")


def refine(
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="Stop before spending more than this.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Also what has been refined before.")] = False,
    dry_run: DryRun = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Have your language model read what it has not yet. Run again, it resumes."""
    with open_memory(namespace) as memory, progress("Refining") as advance:
        report = memory.refine(max_tokens=max_tokens, force=force, dry_run=dry_run, progress=advance)
    _warn_of(report)
    changes = [f"{kind}: {cell(fact.text)}" for kind, fact in changed_facts(report)]
    show(report, "\n".join([*(changes if dry_run else ()), _refine_line(report)]), as_json)
    raise typer.Exit(1 if report.failed else 0)


def _warn_of(report: "RefineReport") -> None:
    for problem, count in Counter(report.failed.values()).items():
        warn(f"The first reading stays for {counted(count, 'episode')}: {problem}")
    for line in report.warnings:
        warn(line)
    if report.stopped and report.stopped not in report.failed.values():
        warn(f"Stopped. {report.stopped}")


def _refine_line(report: "RefineReport") -> str:
    facts = fact_totals(report) or "unchanged"
    return (
        f"{'Would refine' if report.dry_run else 'Refined'} {counted(report.read, 'episode')}, with "
        f"{counted(report.requests, 'request')} and {counted(report.tokens, 'token')}. Facts: {facts}. "
        f"Backlog: {report.backlog:,}."
    )


def check(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild the facts from the claims.")] = False,
    everywhere: Everywhere = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Verify the graph's invariants. Exits with 1 if one is broken.

    With --all --json it prints a report under each namespace's name.
    """
    with open_memory(namespace) as memory:
        if everywhere:
            reports = {name: _checked(memory.for_namespace(name), repair) for name in all_namespaces(memory)}
        else:
            with progress("Checking") as advance:
                reports = {namespace: memory.check(repair=repair, progress=advance)}
    broken = sum(not report.ok for report in reports.values())
    lines = [
        f"{name}: {lead}{line}"
        for name, report in reports.items()
        for lead, found in (("repaired ", report.repaired), ("", report.problems))
        for line in found
    ]
    advice = "" if repair else " Mend them with --repair."
    verdict = f"{broken:,} with problems.{advice}" if broken else "no problems."
    lines.append(f"Checked {counted(len(reports), 'namespace')}: {verdict}")
    show(reports if everywhere else reports[namespace], "\n".join(lines), as_json)
    raise typer.Exit(1 if broken else 0)


def reembed(
    model: Annotated[str, typer.Option(help="A sentence-transformers model, by name or folder.")],
    as_json: AsJson = False,
) -> None:
    """Move the whole database to another embedding model. Run again, it resumes."""
    from graphmem import Memory, SentenceTransformerEmbedder, inputs

    embedder = SentenceTransformerEmbedder(inputs.text(model, "--model"))
    with Memory(embedder=embedder) as memory, progress("Embedding") as advance:
        counts = memory.reembed(progress=advance)
    advice = (
        ""
        if model == SentenceTransformerEmbedder().name
        else f" From now on, set GRAPHMEM_EMBEDDING_MODEL={model}"
    )
    show({"model": model, **dict(counts)}, f"Embedded {both_kinds(counts)} with {model}.{advice}", as_json)


def _tick(memory: "Memory", everywhere: bool, as_json: bool) -> bool:
    """True if no namespace failed."""
    with progress("Decaying") as advance:
        report = memory.decay_tick_all() if everywhere else memory.decay_tick(progress=advance)
    failures = getattr(report, "failed", {})
    for name, error in failures.items():
        warn(f"The namespace {name!r} failed: {error}")
    now = datetime.now(UTC).replace(microsecond=0)
    if as_json:
        print_json({"at": now, **dict(report), "failed": failures}, indent=None)
    else:
        say(f"{now.isoformat()} {tick_line(report)}")
    return not failures


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Ctrl-C, or SIGTERM from a supervisor, is how a schedule ends. A tick is safe to cut short."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        pass
    finally:
        signal.signal(signal.SIGTERM, previous)


def _checked(memory: "Memory", repair: bool) -> "CheckReport":
    """One namespace that cannot be checked does not stop the others."""
    from graphmem import CheckReport

    try:
        return memory.check(repair=repair)
    except UnavailableError:
        raise
    except GraphMemError as error:
        return CheckReport(problems=[f"could not be checked: {error}"])
