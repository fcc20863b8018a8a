"""The page as ASGI middleware: what each request passes on the way to its route."""

from functools import partial
from inspect import iscoroutinefunction
from typing import cast

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem import InvalidInputError, Key, NotFoundError, ServerError, UnavailableError
from graphmem.server import failures
from graphmem.server.backend import Backend
from graphmem.server.gate import Gate
from graphmem.server.rights import require_reach, require_right
from graphmem.server.ui import guards
from graphmem.server.ui.doors import STRANGER, Door, same
from graphmem.server.ui.routes import ROUTES, Route
from graphmem.server.ui.visit import Visit

_FORM_FIELDS = 20


class Page:
    """It answers all that is under /ui, and passes the rest on to `app`."""

    def __init__(self, app: ASGIApp, backend: Backend, door: Door) -> None:
        self._app, self._gate = app, _PageGate(backend, door)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in guards.HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "http" and f"{scope['path']}/".startswith("/ui/"):
            await self._gate(scope, receive, guarded)
        else:
            await self._app(scope, receive, send)


class _PageGate(Gate):
    """The service's limits and log, with the key taken from a cookie and each refusal as a page."""

    def __init__(self, backend: Backend, door: Door) -> None:
        super().__init__(self._serve, backend, ())
        self._door = door

    async def _key(self, headers: Headers) -> Key:
        guards.require_own_host(headers)
        secret = Request({"type": "http", "headers": headers.raw}).cookies.get(guards.cookie_name(headers))
        return await self._door.key(secret) if secret else STRANGER

    def _call(self, scope: Scope) -> str:
        return f"ui/{_name(scope)}" if (scope["method"], _name(scope)) in ROUTES else "unknown"

    def _refusal(self, scope: Scope, error: Exception) -> Response:
        visit, status = Visit(Request(scope), self._backend, self._door), failures.status_of(error)
        if isinstance(error, ServerError) and visit.key is STRANGER:
            # Its own message has the database's address.
            error = UnavailableError("The key cannot be checked, since Neo4j does not answer.")
        template = "login" if status == 401 else "error"
        page = visit.html(template, status=status, message=failures.failure(error).message, outcome=None)
        return HTMLResponse(page, status, failures.HEADERS.get(status))

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit = Visit(Request(scope, receive), self._backend, self._door)
        async with visit.closing:
            response = await _answer(visit, ROUTES.get((scope["method"], _name(scope))))
            await response(scope, receive, send)


def _name(scope: Scope) -> str:
    path: str = scope["path"]
    return path.removeprefix("/ui").removeprefix("/")


async def _answer(visit: Visit, route: Route | None) -> Response:
    if visit.key is STRANGER and (route is None or route.right):
        raise failures.UnauthorizedError("")
    if route is None:
        raise NotFoundError("The page has nothing at this address.")
    if route.right:
        require_right(visit.key, route.right)
    if route.in_namespace:
        if "ns" not in visit.query:
            return RedirectResponse("/ui/", 303)
        require_reach(visit.key, {"namespace": visit.query["ns"]})
        visit.namespace = visit.request.state.namespace = visit.query["ns"]
    if visit.request.method == "POST":
        await _read_form(visit, route)
    else:
        await visit.request.body()  # With that, the request counts against the shared limit.
    if iscoroutinefunction(route.answer):
        return cast(Response, await route.answer(visit))
    return cast(Response, await visit.backend.run(partial(route.answer, visit)))


async def _read_form(visit: Visit, route: Route) -> None:
    guards.require_own_origin(visit.request.headers)
    try:
        form = visit.request.form(
            max_files=1, max_fields=_FORM_FIELDS, max_part_size=visit.backend.capacity.body
        )
        visit.form = await visit.closing.enter_async_context(form)
    except (HTTPException, MultiPartException):
        raise InvalidInputError("The form could not be read. Reload its page, and send it again.") from None
    if route.right and not same(str(visit.form.get("token", "")), visit.token):
        raise failures.ForbiddenError("This form is from an earlier login. Reload its page, and try again.")
    visit.backend.require_short_texts(dict(visit.form))
