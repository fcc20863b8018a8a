"""Erasing a name or some memories, after a preview from the dry run."""

from collections.abc import Callable
from contextlib import suppress

from starlette.responses import Response

from graphmem import Episode, ErasureReport, HeldError, InvalidInputError, NotFoundError
from graphmem.server.ui.rendering import counted
from graphmem.server.ui.visit import PAGE_SIZE, Visit

_LISTS = ("episodes", "facts", "blanked", "held", "still_mentioned_in")


def preview(visit: Visit) -> Response:
    report = _erased(visit, lambda call, **what: getattr(visit.memory, call)(**what, dry_run=True))
    shown = {name: visit.existing(getattr(report, name)[:PAGE_SIZE]) for name in _LISTS}
    return visit.show("erase", report=report, shown=shown)


def erase(visit: Visit) -> Response:
    report = _erased(visit, visit.audited)
    title = f"Erased {counted(len(report.facts), 'fact')} and {counted(len(report.episodes), 'message')}."
    for ids, what in ((report.blanked, "Words were blanked in"), (report.held, "A hold kept")):
        title += f" {what} {counted(len(ids), 'other')}." if ids else ""
    return visit.done(visit.url("profile"), title, report)


def _erased(visit: Visit, run: Callable[..., ErasureReport]) -> ErasureReport:
    if "name" in visit.query:
        return run("forget_entity", name=visit.given("name"))
    ids = list(dict.fromkeys(visit.query.getlist("id")))
    if not 0 < len(ids) <= PAGE_SIZE:
        raise InvalidInputError(f"Tick from 1 to {PAGE_SIZE} memories to erase.")
    # Facts go first. One that went with its message would not have its words blanked in the others.
    chosen = sorted(visit.existing(ids), key=lambda each: isinstance(each, Episode))
    if not chosen:
        raise NotFoundError("There is no such memory here. It may have been erased already.")
    reports = []
    for each in chosen:
        try:
            with suppress(NotFoundError):  # It went with an earlier one.
                reports.append(run("forget", id=each.id))
        except HeldError:
            reports.append(ErasureReport(held=[each.id]))
    return _together(reports)


def _together(reports: list[ErasureReport]) -> ErasureReport:
    ids = {name: dict.fromkeys(id for each in reports for id in getattr(each, name)) for name in _LISTS}
    gone = ids["episodes"] | ids["facts"]
    return ErasureReport(
        episodes=list(ids["episodes"]),
        facts=list(ids["facts"]),
        held=list(ids["held"]),
        blanked=[id for id in ids["blanked"] if id not in gone],
        still_mentioned_in=[id for id in ids["still_mentioned_in"] if id not in gone],
        reopened=list({f.id: f for each in reports for f in each.reopened if f.id not in gone}.values()),
    )
