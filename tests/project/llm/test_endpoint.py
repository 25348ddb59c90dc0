import time
import traceback

import pytest

from activedac.errors import UserError
from activedac.project.llm import endpoint
from activedac.project.llm.endpoint import Endpoint, NoReply

KEY = "sk-very-secret"
MESSAGES = [{"role": "system", "content": '{"codebook": []}'}, {"role": "user", "content": "[]"}]
SOON = ("retry-after-ms", "1")


def ask(url, timeout=30):
    with Endpoint(url, "small", timeout).connected() as connected:
        return connected.send(MESSAGES, {}).result()


def failing(status, message="No.", *headers):
    return lambda _: (status, {"error": {"message": message}}, *headers)


@pytest.mark.parametrize("key", ["", KEY])
def test_only_the_given_address_and_key_are_used(server, serve, monkeypatch, key):
    other = serve()
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: private")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("ACTIVEDAC_LLM_KEY", f"{key}\n")
    assert ask(f"{server.url}/chat/completions") == "{}"
    assert not other.bodies
    assert "private" not in str(server.headers)
    assert server.headers[0].get("authorization", "") == (key and f"Bearer {key}")


def test_a_redirect_is_not_followed(server, serve):
    other = serve()
    server.script = [failing(307, "", ("location", f"{other.url}/chat/completions"))]
    with pytest.raises(UserError, match="redirects"):
        ask(server.url)
    assert not other.bodies


@pytest.mark.parametrize(
    ("status", "kind", "words"),
    [
        (401, UserError, "refuses the key"),
        (404, UserError, "no model 'small'"),
        (429, UserError, "again later"),
        (400, NoReply, "error 400: Not with"),
        (500, NoReply, "error 500"),
    ],
)
def test_an_error_names_its_cause_and_never_the_key(server, monkeypatch, status, kind, words):
    monkeypatch.setenv("ACTIVEDAC_LLM_KEY", KEY)
    server.script = [failing(status, f"Not with {KEY}.\n{'More. ' * 99}", SOON)]
    with pytest.raises(kind, match=words) as raised:
        ask(server.url)
    assert KEY not in "".join(traceback.format_exception(raised.value))
    assert len(str(raised.value)) < 350


def test_a_rate_limit_holds_back_other_requests_too(server):
    times = []

    def limited(_):
        times.append(time.monotonic())
        return 429, {}, ("retry-after", "0.2")

    server.script = [limited, lambda _: times.append(time.monotonic()) or "late"]
    with Endpoint(server.url, "small", 30).connected() as connected:
        first = connected.send(MESSAGES, {})
        while not connected._paused_until:
            time.sleep(0.005)
        assert connected.send(MESSAGES, {}).result() == first.result() == "late"
    assert min(times[1:]) - times[0] >= 0.2


def test_options_that_the_server_rejects_are_left_out(server):
    rejections = [failing(400, f"Unsupported: {one}") for one in ("temperature", "response_format")]
    server.script[:0] = rejections
    assert ask(server.url) == "{}"
    assert server.bodies[0]["response_format"]["json_schema"]["strict"]
    assert set(server.bodies[-1]) == {"model", "messages"}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"choices": [{"message": {"content": None, "refusal": "I can't."}}]}, "refused"),
        ({"choices": [{"finish_reason": "content_filter"}]}, "refused"),
        ({"choices": []}, "not a chat"),
        ("<html>", "not a chat"),
    ],
)
def test_a_reply_without_text(server, body, words):
    server.script = [lambda _: (200, body)]
    with pytest.raises(NoReply, match=words):
        ask(server.url)


def test_a_server_that_is_silent_or_hangs_up(server, monkeypatch):
    monkeypatch.setattr(endpoint, "_RETRIES", 0)
    server.script = [lambda _: 1 / 0, server.hang]
    with pytest.raises(UserError, match="Can't reach"):
        ask(server.url)
    with pytest.raises(NoReply, match=r"within 0\.05 seconds"):
        ask(server.url, timeout=0.05)


@pytest.mark.parametrize(
    "url", ["", "host:80/v1", "ftp://host", "http://h:x", f"http://a:{KEY}@h", f"http://h?k={KEY}"]
)
def test_a_bad_address_is_refused_and_not_quoted(url):
    with pytest.raises(UserError, match="`llm`") as raised:
        Endpoint(url, "small", 1)
    assert KEY not in str(raised.value)


def test_a_missing_extra_is_named(server, monkeypatch):
    monkeypatch.setattr(endpoint, "find_spec", lambda _: None)
    with pytest.raises(UserError, match=r"activedac\[llm\]"):
        ask(server.url)
