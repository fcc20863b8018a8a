"""Errors as HTTP answers: a status, the error's name and its message."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from graphmem import errors


class UnauthorizedError(errors.GraphMemError):
    """The request has no key that works."""


class ForbiddenError(errors.GraphMemError):
    """The request is outside its key's namespaces or rights."""


class TooLargeError(errors.GraphMemError):
    """A body, or a text in it, is over the service's limit."""


class TooSlowError(errors.GraphMemError):
    """A body did not arrive in time. Nothing was done."""


class BusyError(errors.GraphMemError):
    """Too many requests are in flight. Nothing was done, so it is safe to try again."""


class Failure(BaseModel):
    """Why a call failed. `error` is a name such as NotFoundError."""

    error: str
    message: str


# The first that fits. docs/service.md lists them.
STATUSES: Mapping[type[errors.GraphMemError], int] = {
    errors.InvalidInputError: 400,
    errors.FormatError: 400,
    UnauthorizedError: 401,
    ForbiddenError: 403,
    errors.NotFoundError: 404,
    TooSlowError: 408,
    errors.ConflictError: 409,
    errors.HeldError: 409,
    TooLargeError: 413,
    BusyError: 429,
    errors.UnavailableError: 503,
    errors.GraphMemError: 500,
}
HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "5"},
}
_PROBLEMS_SHOWN = 10
# JSON-RPC's codes.
_INVALID_REQUEST, _INTERNAL_ERROR = -32600, -32603


def failure(error: Exception) -> Failure:
    if isinstance(error, errors.GraphMemError):
        return Failure(error=type(error).__name__, message=str(error))
    return Failure(error="InternalError", message="The service failed. Its log says where.")


def status_of(error: Exception) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)


def answer(error: Exception) -> Response:
    status = status_of(error)
    return _response(dict(failure(error)), status, HEADERS.get(status))


def rpc_answer(error: Exception, id: object) -> Response:
    """The same status, with a JSON-RPC error as its body. An MCP client shows the reason of no other."""
    status, told = status_of(error), failure(error)
    code = _INTERNAL_ERROR if status >= HTTPStatus.INTERNAL_SERVER_ERROR else _INVALID_REQUEST
    body = {"code": code, "message": told.message, "data": {"error": told.error}}
    return _response({"jsonrpc": "2.0", "id": id, "error": body}, status, HEADERS.get(status))


async def bad_arguments(request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    lines = [
        f"{'.'.join(map(str, each['loc'][1:])) or 'The body'}: {each['msg'].removeprefix('Value error, ')}"
        if each["type"] != "json_invalid"
        else f"The body is not JSON: {each['ctx']['error']}, at character {each['loc'][-1]}"
        for each in error.errors()[:_PROBLEMS_SHOWN]
    ]
    return answer(errors.InvalidInputError("\n  ".join(["The request has bad arguments:", *lines])))


async def bad_request(request: Request, error: Exception) -> Response:
    """What the framework refuses by itself: an unknown path or method, or a body that it cannot read."""
    assert isinstance(error, HTTPException)
    if isinstance(error.__cause__, errors.GraphMemError):
        return answer(error.__cause__)
    name = "NotFoundError" if error.status_code == HTTPStatus.NOT_FOUND else "InvalidInputError"
    message = f"{error.detail.rstrip('.')}. /docs describes each call."
    return _response(dict(Failure(error=name, message=message)), error.status_code, error.headers)


def _response(body: Mapping[str, object], status: int, headers: Mapping[str, str] | None) -> Response:
    # A message may quote a lone surrogate, which only an escape can carry.
    return Response(json.dumps(body), status, headers, "application/json")
