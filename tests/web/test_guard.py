import pytest

from activedac.web import guard

TOKEN = "a-token-for-this-test"
JSON = {"Content-Type": "application/json"}
ANSWER = {"tab": "a", "annotator": "a", "row": 5, "act": "thanks"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "site.example:8765"},
        {"Host": "127.0.0.1.site.example", "Origin": "http://127.0.0.1.site.example"},
        {"X-Forwarded-For": "127.0.0.1, 192.0.2.7"},
    ],
)
def test_other_sites_and_machines_can_neither_read_nor_write(client, project, headers):
    client.headers.update(headers)
    assert client.get("/api/item?row=5").status_code == 403
    assert client.post("/api/answer", json=ANSWER).status_code == 403
    assert project.annotators() == ["earlier"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "team.example", "Origin": "http://team.example:8080"}, 200),
        ({"Origin": "https://team.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "team.example", "Origin": "https://site.example"}, 403),
    ],
)
def test_with_a_token_a_proxy_may_rewrite_the_host(client, site, project, headers, status):
    site.serve(project, TOKEN)
    client.headers.update({**headers, "Authorization": f"Bearer {TOKEN}"})
    assert client.post("/api/answer", json=ANSWER).status_code == status


def test_a_token_guards_every_call(client, site, project):
    site.serve(project, TOKEN)
    for path, methods in site.calls().items():
        for method in methods:
            for given in ({}, {"Authorization": "Bearer wrong"}):
                assert client.request(method, path, headers=given).status_code == 401


def test_forms_and_frames_are_refused(client):
    for path in ("/api/next", "/api/upload/data?name=a.csv"):
        form = client.post(path, content='{"tab": "a"}', headers={"Content-Type": "text/plain"})
        assert form.status_code == 415
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 413), (5_000_000, 413)])
def test_the_size_limit_holds_with_or_without_a_stated_length(client, is_chunked, excess, status):
    body = b'{"tab": "a"}'.ljust(guard.MAX_BODY_BYTES + excess)
    content = iter([body[:40_000], body[40_000:]]) if is_chunked else body
    assert client.post("/api/next", content=content, headers=JSON).status_code == status


def test_a_chunked_body_cannot_hide_behind_a_short_stated_length(client):
    headers = {**JSON, "Content-Length": "12", "Transfer-Encoding": "chunked"}
    body = iter([b'{"tab": "a"}', b" " * guard.MAX_BODY_BYTES])
    assert client.post("/api/next", content=body, headers=headers).is_client_error


def test_uploads_have_a_limit_of_their_own(client, monkeypatch):
    monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 100_000)
    client.headers["Content-Type"] = "application/octet-stream"
    rows = b"text\n" + (b"Some words. " * 70 + b"\n") * 100
    assert client.post("/api/upload/data?name=a.csv", content=iter([rows, rows])).status_code == 413
    assert client.post("/api/upload/data?name=a.csv", content=rows).status_code == 200
