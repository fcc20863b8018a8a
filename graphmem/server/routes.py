"""`POST /v1/<name>` for each of `Memory`'s calls that the table of rights offers."""

import json
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Request, Response
from fastapi.security import HTTPBearer
from pydantic_core import to_json

from graphmem import Key, Memory
from graphmem.errors import InvalidInputError
from graphmem.server import files, logs, subscriptions
from graphmem.server.backend import Backend
from graphmem.server.bodies import is_upload
from graphmem.server.failures import Failure
from graphmem.server.rights import Right, require_reach, require_right
from graphmem.server.signatures import Call, calls

Endpoint = Callable[..., Awaitable[Response]]
# The gate checks the key. This only has OpenAPI say that one is needed.
_BEARER = HTTPBearer(auto_error=False, description="A key from `graphmem keys create`.")
_FAILURES = {each: {"model": Failure, "description": "The call failed."} for each in ("4XX", "5XX")}


def add_routes(app: FastAPI, backend: Backend) -> list[str]:
    """Returns their paths."""
    paths = []
    for call in calls():
        endpoint, described = _route(backend, call)
        paths.append(f"/v1/{call.name}")
        app.add_api_route(
            paths[-1],
            endpoint,
            methods=["POST"],
            operation_id=call.name,
            summary=call.name,
            description=described.pop("description", call.description),
            tags=["read" if call.right is Right.READ else "write"],
            dependencies=[Depends(_BEARER), Depends(_permission(backend, call))],
            responses=described.pop("responses", {}) | _FAILURES,
            **described,
        )
    return paths


def _route(backend: Backend, call: Call) -> tuple[Endpoint, dict[str, Any]]:
    """A call's endpoint, and how OpenAPI describes its answer."""
    match call.name:
        case "import_file":
            return files.upload(backend, call), {"response_model": call.result()}
        case "export_file":
            return _taking(call, partial(files.download, backend)), dict(files.DOWNLOAD)
        case "subscribe":
            return _taking(call, partial(subscriptions.events, backend)), dict(subscriptions.EVENTS)
        case "to_networkx":
            return _taking(call, partial(_answer, backend, call, _node_links)), {
                "response_model": dict[str, Any],
                "description": f"{call.description} The answer is in NetworkX's node-link form.",
            }
    method = partial(_called, call.name)
    return _taking(call, partial(_answer, backend, call, method)), {"response_model": call.result()}


def _permission(backend: Backend, call: Call) -> Callable[[Request], Awaitable[None]]:
    """It runs before the arguments are checked, so a wrong key learns nothing but 403."""

    async def permit(request: Request) -> None:
        require_right(request.state.key, call.right)
        given = await _arguments(call, request)
        require_reach(request.state.key, given)
        backend.require_short_texts(given)
        if isinstance(namespace := given.get("namespace"), str):
            request.state.namespace = namespace

    return permit


async def _arguments(call: Call, request: Request) -> dict[str, Any]:
    if call.name == "import_file":
        if not is_upload(request.headers):
            raise InvalidInputError("Upload the file as multipart/form-data, with its `namespace`.")
        return dict(await request.form())
    if "json" in request.headers.get("content-type", "json").lower() and await request.body():
        try:
            given = await request.json()
        except (ValueError, RecursionError):
            given = None
        if isinstance(given, dict):
            return given
    raise InvalidInputError("The body must be a JSON object, sent with `Content-Type: application/json`.")


def _taking(call: Call, handle: Callable[[Request, dict[str, Any]], Awaitable[Response]]) -> Endpoint:
    async def endpoint(request: Request, body: dict[str, Any]) -> Response:
        return await handle(request, body)

    endpoint.__annotations__["body"] = Annotated[call.body(), Body()]
    return endpoint


async def _answer(
    backend: Backend, call: Call, method: Callable[..., object], request: Request, body: dict[str, Any]
) -> Response:
    key: Key = request.state.key
    if call.spans_namespaces and body.get("within") is None:
        body["within"] = key.namespaces
    arguments = {name: value for name, value in body.items() if name != "namespace"}
    work = partial(method, backend.memory_for(key, body.get("namespace", "")), arguments)
    if call.right is Right.AMEND:
        # The thread writes the line, so it is there even if the request is given up meanwhile.
        work = partial(logs.audited, work, key, call.name, body)
    return Response(await backend.run(lambda: _as_json(work())), media_type="application/json")


def _called(name: str, memory: Memory, arguments: Mapping[str, Any]) -> object:
    return getattr(memory, name)(**arguments)


def _node_links(memory: Memory, arguments: Mapping[str, Any]) -> object:
    import networkx

    return networkx.node_link_data(memory.to_networkx(**arguments), edges="edges")


def _as_json(result: object) -> bytes:
    content = to_json(result)
    if b"Infinity" not in content:
        return content
    # JSON has no infinite number, so such a half-life becomes the string "Infinity", as in the CLI.
    return json.dumps(json.loads(content, parse_constant=str)).encode()
