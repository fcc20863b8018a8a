"""What keeps other sites away from the page: its headers, and the checks of a request's host and origin."""

import hmac
import os
import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from graphmem.server.failures import ForbiddenError

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # What was erased must not live on in the browser's cache.
    "Cache-Control": "no-store",
}
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def require_own_host(headers: Headers) -> None:
    """Another site can point its own name at this machine, and the browser would then let it read."""
    host = re.sub(r":\d{1,5}$", "", headers.get("host", "")).lower()
    if host not in (*_LOOPBACK, *os.environ.get("GRAPHMEM_UI_HOSTS", "").lower().split()):
        raise ForbiddenError(
            "The page is not served under this host name. If the name is yours, add it to GRAPHMEM_UI_HOSTS."
        )


def require_own_origin(headers: Headers) -> None:
    """A browser says where a form came from. Another port of this host is another origin."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    own = site == "same-origin" if site else not origin or urlsplit(origin).netloc == headers["host"]
    if not own:
        raise ForbiddenError("This form was sent from another site, so nothing was done.")


def form_token(secret: str) -> str:
    """What each form must carry. Only a page that was made for this cookie has it."""
    return hmac.new(secret.encode(), b"form", "sha256").hexdigest()


def cookie_name(headers: Headers, purpose: str = "login") -> str:
    """Cookies know nothing of ports, so two pages on one host would otherwise log each other out."""
    port = re.search(r":(\d+)$", headers.get("host", ""))
    return f"graphmem-{purpose}-{port[1] if port else ''}"
