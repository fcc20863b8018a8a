"""Erasing one entity in many namespaces."""

from collections.abc import Callable, Iterable

from graphmem.core.results import ErasureReport, Result
from graphmem.errors import GraphMemError, NotFoundError, UnavailableError


class DatabaseErasureReport(Result):
    """The report of each namespace that named it, and the error of each one that failed."""

    namespaces: dict[str, ErasureReport]
    failed: dict[str, str]
    dry_run: bool


def erase_in_each(
    namespaces: Iterable[str], erase: Callable[[str], ErasureReport], *, dry_run: bool
) -> DatabaseErasureReport:
    """Each namespace is one transaction. One that fails does not stop the others, unless Neo4j is away."""
    reports: dict[str, ErasureReport] = {}
    failed: dict[str, str] = {}
    remaining = iter(namespaces)
    for name in remaining:
        try:
            reports[name] = erase(name)
        except NotFoundError:
            continue
        except UnavailableError as error:
            failed |= dict.fromkeys([name, *remaining], str(error))
        except GraphMemError as error:
            failed[name] = str(error)
    return DatabaseErasureReport(namespaces=reports, failed=failed, dry_run=dry_run)
