"""Keeping transcripts from other web sites and other people."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 65_536
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Everything private is under /api/. The page itself holds no data."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._refusal(scope, Headers(scope=scope))):
            app = JSONResponse({"detail": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        # A site can point its own name at this machine, and so become the same origin.
        if self._token is None and not is_loopback(_hostname(host)):
            return 403, "Use the address that activedac printed."
        if not scope["path"].startswith("/api/"):
            return None
        same_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if not same_origin or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return 403, "Other sites may not use this server."
        given = headers.get("authorization", "").encode()
        if self._token and not secrets.compare_digest(given, f"Bearer {self._token}".encode()):
            return 401, "This page needs its token. Open the whole link that activedac printed."
        if scope["method"] == "POST":
            # A browser sends JSON to another site only if that site agrees.
            if headers.get("content-type", "").split(";")[0].strip() != "application/json":
                return 415, "Send JSON."
            if int(headers.get("content-length", MAX_BODY_BYTES + 1)) > MAX_BODY_BYTES:
                return 413, f"Send a Content-Length of at most {MAX_BODY_BYTES:,} bytes."
        return None


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
