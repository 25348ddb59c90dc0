"""Refusing requests from other web sites, without the token, or of too great a size."""

import hmac
import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 65_536
MAX_UPLOAD_BYTES = 100_000_000
AUDIO_COOKIE = "activedac-audio"
_UPLOADS, _AUDIO = "/api/upload/", "/api/audio"
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        # For the report, which brings its own styles and images.
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    """Whether this name or address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def audio_pass(token: str) -> str:
    """A cookie that opens the recordings and nothing else. An audio element can't send a token."""
    return hmac.new(token.encode(), b"audio", "sha256").hexdigest()


class Guard:
    """ASGI middleware. Only paths that start with `private` hold data, and `limit` is in bytes."""

    def __init__(
        self, app: ASGIApp, token: str | None, private: str = "/api/", limit: int = MAX_BODY_BYTES
    ) -> None:
        self._app, self._token, self._private, self._limit = app, token, private, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        # A chunked body declares no length, so its bytes are counted as they come.
        async def receive_up_to_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(scope, received, self._limit)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        try:
            if scope["type"] == "http":
                self._check(scope, Headers(scope=scope))
        except HTTPException as refusal:
            app = JSONResponse({"detail": refusal.detail}, refusal.status_code)
        await app(scope, receive_up_to_limit, send_with_headers)

    def _check(self, scope: Scope, headers: Headers) -> None:
        if self._token is None and not _is_from_this_machine(headers):
            raise HTTPException(
                403, "Use the address that activedac printed. Behind a proxy it needs a token."
            )
        if not scope["path"].startswith(self._private):
            return
        if not self._is_from_our_page(headers):
            raise HTTPException(
                403, "Other sites may not use this server. A proxy must pass on the Host header."
            )
        if self._token and not _knows(self._token, scope, headers):
            raise HTTPException(
                401, "The token is missing or has changed. Use the one that activedac printed."
            )
        if scope["method"] == "POST":
            # A browser sends these types to another site only if that site agrees.
            expected = "octet-stream" if scope["path"].startswith(_UPLOADS) else "json"
            if headers.get("content-type", "").split(";")[0].strip() != f"application/{expected}":
                raise HTTPException(415, f"Send application/{expected}.")
            _check_size(scope, int(headers.get("content-length", 0)), self._limit)

    def _is_from_our_page(self, headers: Headers) -> bool:
        host, origin = headers.get("host", ""), headers.get("origin")
        site = headers.get("sec-fetch-site", "none")
        if site not in ("same-origin", "none"):
            return False
        if origin in (None, f"http://{host}", f"https://{host}"):
            return True
        # Proxies often rewrite the host or drop its port. Another site still lacks the token.
        same_name = _hostname(str(origin).partition("//")[2]) == _hostname(host)
        return self._token is not None and (site == "same-origin" or same_name)


def _knows(token: str, scope: Scope, headers: Headers) -> bool:
    given, expected = headers.get("authorization", ""), f"Bearer {token}"
    if scope["path"] == _AUDIO and not given.startswith("Bearer "):
        given = cookie_parser(headers.get("cookie", "")).get(AUDIO_COOKIE, "")
        expected = audio_pass(token)
    return secrets.compare_digest(given.encode(), expected.encode())


def _is_from_this_machine(headers: Headers) -> bool:
    """A site can point its own name at this machine, and a proxy can bring in other people."""
    clients = headers.get("x-forwarded-for", "localhost").split(",")
    return all(map(is_loopback, [_hostname(headers.get("host", "")), *map(str.strip, clients)]))


def _check_size(scope: Scope, size: int, limit: int) -> None:
    limit = MAX_UPLOAD_BYTES if scope["path"].startswith(_UPLOADS) else limit
    if size > limit:
        raise HTTPException(413, f"That is over the limit of {limit:,} bytes.")


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
