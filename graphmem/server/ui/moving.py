"""Import and export. The browser keeps the file between the preview and the import, and sends it twice."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import Response, StreamingResponse

from graphmem import GraphMemError, InvalidInputError
from graphmem.server import files
from graphmem.server.ui.visit import Visit

_PROGRESS_SECONDS = 0.25


def transfer(visit: Visit) -> Response:
    return visit.show("transfer")


async def export_file(visit: Visit) -> Response:
    return await files.download(visit.backend, visit.request, {"namespace": visit.namespace})


async def import_file(visit: Visit) -> Response:
    """Lines of JSON: `done` and `total` while it runs, and at last the report's `html`."""
    if not isinstance(file := visit.form.get("file"), UploadFile):
        raise InvalidInputError("Choose a file to import.")
    latest: dict[str, int | None] = {}
    options = {
        "progress": lambda done, total: latest.update(done=done, total=total),
        "dry_run": bool(visit.given("dry_run")),
        "skip_bad": bool(visit.given("skip_bad")),
        "me": visit.given("me") or None,
        "day_first": {"day": True, "month": False}.get(visit.given("first")),
    }
    work = asyncio.create_task(visit.backend.run(partial(_report, visit, file, options)))
    # The import goes on if the browser leaves, and its file must stay open until it has ended.
    visit.closing.push_async_callback(asyncio.wait, [work])
    return StreamingResponse(_lines(work, latest), media_type="application/x-ndjson")


async def _lines(work: asyncio.Task[str], latest: dict[str, int | None]) -> AsyncIterator[str]:
    while not (await asyncio.wait([work], timeout=_PROGRESS_SECONDS))[0]:
        yield f"{json.dumps(dict(latest))}\n"
    yield f"{json.dumps({'html': work.result()})}\n"


def _report(visit: Visit, file: UploadFile, options: dict[str, Any]) -> str:
    try:
        return visit.html("import_report", report=files.imported(visit.memory, file, options), problem=None)
    except GraphMemError as error:
        return visit.html("import_report", report=None, problem=str(error))
