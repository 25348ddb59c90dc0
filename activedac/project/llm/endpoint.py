"""Requests to an OpenAI-compatible server, at the address that the user gave and no other."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from importlib.util import find_spec
from textwrap import shorten
from typing import Any, Self

lazy import anyio
lazy import httpx2
lazy import openai
lazy from anyio.from_thread import start_blocking_portal

from activedac.errors import UserError

KEY_VARIABLE = "ACTIVEDAC_LLM_KEY"
_RETRIES = 4
_CONNECT_SECONDS = 10
# The client would add others from OPENAI_* variables, which are not meant for this address.
_HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}


class NoReply(Exception):
    """One request failed, for the reason given. Others may still succeed."""


class Endpoint:
    """One model at one address. The key is taken from `KEY_VARIABLE`."""

    def __init__(self, url: str, model: str, timeout: float) -> None:
        if not find_spec("openai"):
            raise UserError('Guessing needs the llm extra: pip install "activedac[llm]"')
        self.url, self.model, self._timeout = _checked_url(url), model.strip(), timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"${KEY_VARIABLE} holds a character that no key has. Set it again.")
        if not self.model:
            raise UserError("`llm_model` is empty. Give the model's name on that server.")
        self._unsupported: set[str] = set()
        self._paused_until = 0.0

    @contextmanager
    def connected(self) -> Iterator[Self]:
        """Allow `send`. An exception in the block, such as Ctrl+C, cancels the open requests."""
        http_client = openai.DefaultAsyncHttpxClient(
            follow_redirects=False,
            trust_env=self.url.startswith("https:"),  # A proxy could read plain HTTP.
            event_hooks={"request": [self._before_sending]},
        )
        self._client = openai.AsyncOpenAI(
            base_url=self.url,
            api_key="unused",
            timeout=openai.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_SECONDS)),
            max_retries=_RETRIES,
            on_retry=self._pause,
            http_client=http_client,
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(self._client):
            self._portal = portal
            yield self

    def send(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Future[str]:
        """The reply's text, or `NoReply`, or a `UserError` if it is no use to go on."""
        return self._portal.start_task_soon(self._ask, messages, schema)

    def _pause(self, retry: openai.RetryEvent) -> None:
        """A wait that the server asks of one request holds for all."""
        self._paused_until = max(self._paused_until, time.monotonic() + (retry.server_delay or 0))

    async def _before_sending(self, request: httpx2.Request) -> None:
        await anyio.sleep(max(0, self._paused_until - time.monotonic()))
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    async def _ask(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        layout = {"name": "guesses", "strict": True, "schema": schema}
        structured = {"type": "json_schema", "json_schema": layout}
        wanted = {"temperature": 0, "response_format": structured}
        options = {name: wanted[name] for name in wanted.keys() - self._unsupported}
        body = {"model": self.model, "messages": messages, **options}
        try:  # The reply is taken raw, since other makers' servers differ in small ways.
            reply = await self._client.post("/chat/completions", cast_to=httpx2.Response, body=body)
        except openai.APIError as error:
            # Reasoning models take no temperature, and some servers take no schema.
            rejected = {name for name in options if name in error.message}
            if not rejected or not isinstance(error, openai.BadRequestError):
                raise self._explained(error) from None  # The original may quote the key.
            self._unsupported |= rejected
            return await self._ask(messages, schema)
        return _text_of(reply)

    def _explained(self, error: openai.APIError) -> Exception:
        if isinstance(error, openai.APITimeoutError):
            return NoReply(f"no reply within {self._timeout:g} seconds (see `timeout`)")
        if not isinstance(error, openai.APIStatusError):
            return UserError(
                f"Can't reach {self.url}. Check `llm`, and that the server is running."
            )
        said = str(error.body.get("message") if isinstance(error.body, dict) else error.message)
        said = shorten(said.replace(self._key, "[key]") if self._key else said, 160)
        match error.status_code:
            case 401 | 403:
                problem = f"refuses the key for {self.model!r}" if self._key else "needs a key"
                return UserError(f"{self.url} {problem}. Set ${KEY_VARIABLE} to a valid one.")
            case 404 | 405:
                return UserError(
                    f"{self.url} has no model {self.model!r}, or is the wrong address: {said}\n"
                    "Check `llm_model`, and `llm`, which usually ends in /v1."
                )
            case 402 | 429:
                return UserError(
                    f"{self.url} takes no more requests for now: {said}\n"
                    "Check your quota, or run this again later with a lower `parallel`."
                )
            case status if status < 400:
                return UserError(
                    f"{self.url} redirects to another address. Give that one as `llm` if you "
                    "trust it with your data."
                )
        return NoReply(f"error {error.status_code}: {said}")


def _checked_url(url: str) -> str:
    """The base address. A wrong one is never quoted, since it may hold a password."""
    try:
        parts = httpx2.URL(url.strip())
    except httpx2.InvalidURL:
        parts = httpx2.URL()
    if parts.scheme not in ("http", "https") or not parts.host or (parts.port or 0) >= 2**16:
        raise UserError("`llm` must be an address such as http://localhost:8080/v1.")
    if parts.userinfo or parts.query or parts.fragment:
        raise UserError(f"`llm` can't hold a password or a query. Put a key in ${KEY_VARIABLE}.")
    return str(parts).rstrip("/").removesuffix("/chat/completions")


def _text_of(response: httpx2.Response) -> str:
    try:
        choices = response.json()["choices"]
    except ValueError, TypeError, KeyError:
        choices = None
    match choices:
        case [{"message": {"content": str(text)}}, *_] if text:
            return text
        case [{"message": {"refusal": str()}} | {"finish_reason": "content_filter"}, *_]:
            raise NoReply("refused by the model")
        case [{"finish_reason": "length"}, *_]:
            return ""
    raise NoReply("not a chat model's reply")
