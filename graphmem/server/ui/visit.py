"""One request to the page: who asks, in which namespace and with what, and the ways to answer."""

import base64
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from datetime import date, datetime
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from graphmem import Episode, Fact, InvalidInputError, Key, Memory, NotFoundError
from graphmem.server import logs
from graphmem.server.backend import Backend
from graphmem.server.ui import guards
from graphmem.server.ui.doors import STRANGER, Door
from graphmem.server.ui.rendering import TEMPLATES

PAGE_SIZE = 20
_LAST_PAGE = 100_000
# A cookie holds 4 kB.
_IDS_TOLD, _WARNINGS_TOLD = 8, 3


class Outcome(BaseModel):
    """What a form changed. A cookie takes it to the next page, so it has ids and no stored text."""

    title: str
    facts: dict[str, list[str]] = Field(default_factory=dict)
    more: int = 0
    warnings: list[str] = Field(default_factory=list)


class Visit:
    def __init__(self, request: Request, backend: Backend, door: Door) -> None:
        self.request, self.backend, self.door = request, backend, door
        self.key: Key = request.scope.get("state", {}).get("key", STRANGER)
        self.query, self.form = request.query_params, FormData()
        # What is closed once the answer has been sent.
        self.closing = AsyncExitStack()
        # Set once the key is known to reach it.
        self.namespace: str | None = request.scope.get("state", {}).get("namespace")

    @cached_property
    def memory(self) -> Memory:
        return self.backend.memory_for(self.key, self.namespace or "")

    @cached_property
    def now(self) -> datetime:
        return self.memory.now()

    @property
    def token(self) -> str:
        return guards.form_token(self.request.cookies.get(guards.cookie_name(self.request.headers), ""))

    @property
    def here(self) -> str:
        scope = self.request.scope
        return f"{scope['path']}?{scope['query_string'].decode('latin-1')}".removesuffix("?")

    def given(self, name: str) -> str:
        """From the form, or else the address. A form sends a line break as two characters."""
        value = self.form.get(name, self.query.get(name, ""))
        return value.replace("\r\n", "\n") if isinstance(value, str) else ""

    def day(self, name: str) -> date | None:
        try:
            return date.fromisoformat(self.given(name)) if self.given(name) else None
        except ValueError:
            raise InvalidInputError("That is not a date. Write it as 2025-06-02.") from None

    @cached_property
    def moment(self) -> dict[str, Any]:
        """`as_of` or `known_at`, at the end of the day that was set."""
        day, name = self.day("on"), "known_at" if self.given("was") == "known" else "as_of"
        return {name: f"{day}T23:59:59"} if day else {}

    @cached_property
    def page(self) -> int:
        given = self.given("page") or "1"
        if not (given.isdecimal() and len(given) < 10 and 1 <= int(given) <= _LAST_PAGE):
            raise InvalidInputError(f"A page's number is from 1 to {_LAST_PAGE:,}.")
        return int(given)

    @property
    def window(self) -> dict[str, Any]:
        """One more than a page holds, which shows whether another follows."""
        return {"limit": PAGE_SIZE + 1, "offset": (self.page - 1) * PAGE_SIZE}

    def existing(self, ids: Iterable[str]) -> list[Fact | Episode]:
        found = []
        for id in ids:
            with suppress(NotFoundError):
                found.append(self.memory.get(id))
        return found

    def audited(self, call: str, **arguments: Any) -> Any:
        """Make a call that corrects, holds or erases, with its line in the audit log."""
        work = partial(getattr(self.memory, call), **arguments)
        return logs.audited(work, self.key, call, {"namespace": self.namespace, **arguments})

    def url(self, path: str, /, **parameters: object) -> str:
        given = {"ns": self.namespace} | parameters
        query = urlencode({name: value for name, value in given.items() if value is not None}, doseq=True)
        return f"/ui/{path}?{query}".removesuffix("?")

    def varied(self, **parameters: object) -> str:
        """This address with some parameters changed."""
        return self.url(self.request.scope["path"].removeprefix("/ui/"), **(dict(self.query) | parameters))

    def back(self, otherwise: str) -> str:
        """Where the form asks to return to, if that is on this page."""
        given = self.given("back")
        return given if given.startswith("/ui/") else otherwise

    def html(self, template: str, /, **values: object) -> str:
        return TEMPLATES.get_template(f"{template}.html").render(visit=self, size=PAGE_SIZE, **values)

    def show(self, template: str, /, **values: object) -> Response:
        name, outcome = guards.cookie_name(self.request.headers, "outcome"), None
        with suppress(KeyError, ValueError):
            outcome = Outcome.model_validate_json(base64.urlsafe_b64decode(self.request.cookies[name]))
        told = outcome.facts.items() if outcome and self.namespace is not None else ()
        changes = [(how, each) for how, ids in told for each in self.existing(ids[:_IDS_TOLD])]
        response = HTMLResponse(self.html(template, outcome=outcome, changes=changes, **values))
        if name in self.request.cookies:
            response.delete_cookie(name, path="/ui")
        return response

    def done(self, address: str, title: str, result: object = None) -> Response:
        """Go there, and say what the `result` of a call lists as changed."""
        outcome = Outcome(title=title)
        for how in ("added", "confirmed", "ended", "reopened", "changed"):
            ids = [fact.id for fact in getattr(result, how, ())]
            outcome.facts[how] = ids[:_IDS_TOLD]
            outcome.more += len(ids[_IDS_TOLD:])
        outcome.warnings = [each[:200] for each in getattr(result, "warnings", ())][:_WARNINGS_TOLD]
        response = RedirectResponse(address, 303)
        self.set_cookie(
            response, "outcome", base64.urlsafe_b64encode(outcome.model_dump_json().encode()).decode(), 60
        )
        return response

    def set_cookie(self, response: Response, purpose: str, value: str, seconds: int | None = None) -> None:
        headers = self.request.headers
        # Behind a proxy, only the browser knows that it speaks TLS.
        secure = headers.get("origin", "").startswith("https:")
        name = guards.cookie_name(headers, purpose)
        response.set_cookie(name, value, seconds, path="/ui", secure=secure, httponly=True, samesite="lax")
