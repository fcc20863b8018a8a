"""Import as an upload and export as a download. No request names a path on the server, and no answer does."""

import hashlib
import os
import shutil
from collections.abc import Awaitable, Callable, Iterator, Mapping
from functools import partial
from inspect import Parameter
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from fastapi import File, Request, Response, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, create_model
from starlette.datastructures import UploadFile as FormFile

from graphmem import ImportReport, Memory
from graphmem.server import scratch
from graphmem.server.backend import Backend
from graphmem.server.rights import require_reach
from graphmem.server.signatures import Call

_MEDIA_TYPE = "application/x-ndjson"
_CHUNK_BYTES = 1 << 20

DOWNLOAD: Mapping[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {_MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}},
}


def upload(backend: Backend, call: Call) -> Callable[..., Awaitable[Response]]:
    async def endpoint(request: Request, form: Any) -> Response:
        arguments = {name: getattr(form, name) for name in form.model_fields_set}
        require_reach(request.state.key, arguments)
        memory = backend.memory_for(request.state.key, arguments.pop("namespace"))
        report = await backend.run(partial(imported, memory, arguments.pop("file"), arguments))
        return Response(report.model_dump_json(), media_type="application/json")

    fields: dict[str, Any] = {"namespace": (str, ...), "file": (UploadFile, ...)}
    for name, (kind, default) in call.parameters.items():
        fields[name] = kind, ... if default is Parameter.empty else default
    form = create_model(call.model_name, __config__=ConfigDict(extra="forbid"), **fields)
    endpoint.__annotations__["form"] = Annotated[form, File()]
    return endpoint


async def download(backend: Backend, request: Request, body: dict[str, Any]) -> Response:
    """The file is whole before it is sent, so that a slow reader does not hold the namespace's lock."""
    memory = backend.memory_for(request.state.key, body.pop("namespace"))
    file = await backend.run(partial(_exported, memory, body))
    headers = {
        "Content-Length": str(os.fstat(file.fileno()).st_size),
        "Content-Disposition": 'attachment; filename="graphmem.jsonl"',
    }
    return StreamingResponse(_chunks(file), headers=headers, media_type=_MEDIA_TYPE)


def imported(memory: Memory, file: FormFile, arguments: Mapping[str, Any]) -> ImportReport:
    with scratch.path_of(file.file) as path:
        # With a source, neither the episodes nor the report name the temporary file.
        options = {**arguments, "source": arguments.get("source") or _own_source(file, path)}
        return memory.import_file(path, **options)


def _own_source(file: FormFile, path: Path) -> str:
    """A source's new content replaces its old, and two files of one name need not be one document."""
    with path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    # The name stays, since it may give a format, a title or a date. Windows' rules know both kinds of slash.
    name = PureWindowsPath(file.filename or "").name.strip(". ") or "upload"
    return f"upload-{digest[:12]}://{name}"


def _exported(memory: Memory, arguments: Mapping[str, Any]) -> IO[bytes]:
    """A file with no name, which is gone however the download ends."""
    with scratch.folder() as folder:
        memory.export_file(path := folder / "export.jsonl", **arguments)
        copy = TemporaryFile()  # noqa: SIM115
        with path.open("rb") as written:
            shutil.copyfileobj(written, copy)
    copy.seek(0)
    return copy


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
