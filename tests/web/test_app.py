import time

import pytest
from fastapi.testclient import TestClient

from activedac.project import Store, queue, read_corpus
from activedac.web.app import build_app

TOKEN = "a-token-for-this-test"


@pytest.fixture
def store(project):
    with Store.open(project) as store:
        queue.add_batch(store, [5, 40, 77], "seed")
        yield store


@pytest.fixture
def client(store):
    return TestClient(build_app(store), base_url="http://127.0.0.1:8765")


def next_row(client, tab):
    item = client.post("/api/next", json={"tab": tab}).json()["item"]
    return item and item["row"]


def answer(client, row, act, by="a", **more):
    return client.post(
        "/api/answer", json={"tab": by, "annotator": by, "row": row, "act": act, **more}
    )


def test_an_item_stands_in_its_own_conversation(client, demo):
    turns = client.post("/api/next", json={"tab": "a"}).json()["item"]["conversation"]
    assert [turn["text"] for turn in turns] == demo.utterances.text[: len(turns)].tolist()
    assert [turn["speaker"] for turn in turns] == demo.utterances.speaker[: len(turns)].tolist()
    assert len(turns) > 6 and len({turn["dialogue"] for turn in turns}) == 1


def test_tabs_get_different_items_and_keep_them(client):
    assert [next_row(client, tab) for tab in "abab"] == [5, 40, 5, 40]
    client.post("/api/leave", json={"tab": "a"})
    assert next_row(client, "c") == 5


def test_an_abandoned_item_goes_to_someone_else_whose_answer_stands(client, store, monkeypatch):
    assert [next_row(client, tab) for tab in "ab"] == [5, 40]
    start = time.time()
    monkeypatch.setattr(time, "time", lambda: start + queue.HOLD_SECONDS / 2)
    client.post("/api/heartbeat", json={"tab": "b", "row": 40})
    monkeypatch.setattr(time, "time", lambda: start + queue.HOLD_SECONDS + 1)
    assert [next_row(client, tab) for tab in "cd"] == [5, 77]
    assert answer(client, 5, "thanks", by="c").is_success
    late = answer(client, 5, "apology", by="a")
    assert late.status_code == 409 and "thanks" in late.json()["detail"]
    assert answer(client, 5, "thanks", by="a").status_code == 409
    assert read_corpus(store.path).acts[5] == "thanks"


def test_undo_and_correction_only_add_to_the_log(client, store):
    first = answer(client, 5, "thanks").json()
    assert answer(client, 5, "thanks").json() == first
    second = answer(client, 5, "apology", replaces=first["answer"]).json()
    listed = client.get("/api/answers", params={"annotator": "a"}).json()
    assert [(a["act"], a["before"]["act"]) for a in listed] == [("apology", "thanks")]
    assert client.get("/api/answers", params={"annotator": "b"}).json() == []
    assert len(client.get("/api/answers", params={"find": "APOL"}).json()) == 1
    undone = answer(client, 5, None, status="pending", replaces=second["answer"]).json()
    assert undone["item"]["row"] == 5 and undone["status"]["progress"]["labelled"] == 0
    assert next_row(client, "b") == 40
    assert [a["act"] for a in store.run("SELECT * FROM answers")] == ["thanks", "apology", None]


def test_bad_answers_change_nothing(client, store):
    assert answer(client, 5, "thanx").status_code == 400
    assert answer(client, 5, None).status_code == 400
    assert answer(client, 6, "thanks").status_code == 404
    assert answer(client, 10**30, "thanks").status_code == 422
    assert answer(client, 5, "thanks", by=" ").status_code == 422
    assert answer(client, 5, "thanks", identity="another project's").status_code == 400
    assert store.run("SELECT * FROM answers") == []


def test_an_added_act_is_not_split_by_case_or_spaces(client):
    added = [client.post("/api/acts", json={"name": n}).json() for n in (" a  b", "A B", "THANKS")]
    assert [act["name"] for act in added] == ["a b", "a b", "thanks"]


def test_without_a_model_only_a_few_random_items_are_asked(client):
    asked = 0
    while (row := next_row(client, "a")) is not None:
        asked += answer(client, row, "thanks").is_success
    assert asked == 3 + queue.AUDIT_ADVANCE + 1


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
    ],
)
def test_other_sites_can_neither_read_nor_write(client, store, headers):
    client.headers.update(headers)
    assert client.get("/api/item?row=5").status_code == 403
    assert answer(client, 5, "thanks").status_code == 403
    assert store.run("SELECT * FROM answers") == []


def test_forms_huge_bodies_and_frames_are_refused(client):
    form = {"Content-Type": "text/plain"}
    assert client.post("/api/next", content='{"tab": "a"}', headers=form).status_code == 415
    assert client.post("/api/next", json={"tab": "a" * 100_000}).status_code == 413
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_a_token_guards_everything_private(store):
    app = build_app(store, token=TOKEN)
    client = TestClient(app, base_url="http://team.example")
    for route in (route for route in app.routes if getattr(route, "methods", None)):
        for given in ({}, {"Authorization": "Bearer wrong"}):
            assert client.request(*route.methods, route.path, headers=given).status_code == 401
    assert client.get("/api/item?row=5", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
