"""Logging in and out, and choosing a namespace."""

from starlette.responses import RedirectResponse, Response

from graphmem.server.ui import rendering
from graphmem.server.ui.visit import PAGE_SIZE, Visit


async def log_in(visit: Visit) -> Response:
    return await _admitted(visit, str(visit.form.get("key", "")), visit.back("/ui/"))


async def enter(visit: Visit) -> Response:
    """The one-time address. A key is never taken from an address."""
    address = visit.url("profile", ns=visit.given("open")) if "open" in visit.query else "/ui/"
    if visit.door.takes_keys or visit.key.id:
        return RedirectResponse(address, 303)
    return await _admitted(visit, visit.given("token"), address)


def log_out(visit: Visit) -> Response:
    response = RedirectResponse("/ui/", 303)
    visit.set_cookie(response, "login", "", 0)
    return response


def namespaces(visit: Visit) -> Response:
    prefix, after = visit.given("prefix"), visit.query.get("after")
    names = visit.memory.namespaces(
        prefix=prefix, after=after, limit=PAGE_SIZE + 1, within=visit.key.namespaces
    )
    return visit.show("namespaces", names=names, prefix=prefix)


def asset(name: str, visit: Visit) -> Response:
    """Its address changes with its content."""
    lasting = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(rendering.asset(name), headers=lasting, media_type=rendering.ASSETS[name])


async def _admitted(visit: Visit, given: str, address: str) -> Response:
    response = RedirectResponse(address, 303)
    visit.set_cookie(response, "login", await visit.door.admit(given))
    return response
